"""The t tests of a coefficient and of the correlation, and a coefficient's interval."""

from dataclasses import replace
from fractions import Fraction

from reportgen.config.worksheet import Alternative, QuestionKeys
from reportgen.document.blocks import Paragraph
from reportgen.document.drafts import Draft
from reportgen.exercises.critical import critical_t
from reportgen.exercises.meanings import stated
from reportgen.exercises.question import Part, Question
from reportgen.exercises.questions.strength import check_line
from reportgen.exercises.solver import Solver
from reportgen.exercises.terms import coefficient_index
from reportgen.fitting.distributions import t_tails
from reportgen.fitting.moments import ONE
from reportgen.i18n.text import Text, Words, joined
from reportgen.maths import reals
from reportgen.maths.expression import Quantity
from reportgen.maths.formula import Formula, upright
from reportgen.maths.markup import formula

_SIGNS: dict[Alternative, str] = {"two-sided": "≠", "greater": ">", "less": "<"}


def conclusion(solver: Solver, finding: Words, p_value: float, *, rejects: bool) -> Text:
    words, values = solver.words, {"level": solver.context.significance, "finding": finding}
    verdict = (
        words.say("We reject $H_0$ at the {level} level: there is evidence of {finding}.", **values)
        if rejects
        else words.say(
            "We do not reject $H_0$ at the {level} level: there is too little evidence of {finding}.", **values
        )
    )
    return joined(verdict, words.say("A student who uses a p-value gets {p}.", p=words.p(p_value)))


def _t_test(solver: Solver, parameter: Formula, side: Alternative, t: Quantity, finding: Words) -> list[Draft]:
    words, df = solver.words, solver.context.result.inference.df
    critical = critical_t(solver, is_one_sided=side != "two-sided")
    toward = {"two-sided": abs(t.value), "greater": t.value, "less": -t.value}[side]
    tail = t_tails(float(t.value), df)
    p_value = tail if side == "two-sided" else tail / 2 if toward > 0 else 1 - tail / 2
    region = {"two-sided": "|t| > {limit}", "greater": "t > {limit}", "less": "t < −{limit}"}[side]
    rule = words.say_count(
        "With {count} degree of freedom, the critical region is {region}. Here {statistic}.",
        "With {count} degrees of freedom, the critical region is {region}. Here {statistic}.",
        df,
        region=formula(region, limit=words.numeral(critical.short)),
        statistic=stated(solver, t),
    )
    hypotheses = words.say(
        "The hypotheses are $H_0: {parameter} = 0$ and $H_1: {alternative}$.",
        parameter=parameter,
        alternative=formula(f"{{parameter}} {_SIGNS[side]} 0", parameter=parameter),
    )
    verdict = conclusion(solver, finding, p_value, rejects=toward > critical.value)
    return [Paragraph(hypotheses), *solver.working(t), Paragraph(joined(rule, verdict))]


def _relation(solver: Solver, side: Alternative) -> Text:
    say, values = solver.words.say, {"x": solver.context.names.x, "y": solver.context.names.y}
    return {
        "two-sided": say("a linear relation between {x} and {y}", **values),
        "greater": say("a positive linear relation between {x} and {y}", **values),
        "less": say("a negative linear relation between {x} and {y}", **values),
    }[side]


def _term(solver: Solver, index: int) -> str:
    return solver.context.names.regressor(solver.design.coefficients[index - solver.fit.indices[0]])


def _finding(solver: Solver, index: int, side: Alternative) -> Text:
    say, values = solver.words.say, {"term": _term(solver, index), "y": solver.context.names.y}
    if index == ONE:
        phrases = say("an intercept other than zero"), say("a positive intercept"), say("a negative intercept")
    elif solver.design.has_one_x:
        return _relation(solver, side)
    else:
        phrases = (
            say("a relation between {term} and {y}, given the other terms", **values),
            say("a positive relation between {term} and {y}, given the other terms", **values),
            say("a negative relation between {term} and {y}, given the other terms", **values),
        )
    return phrases[list(_SIGNS).index(side)]


def _asked(solver: Solver, parameter: Formula, side: Alternative) -> Text:
    say = solver.words.say
    values: dict[str, Words] = {"level": solver.context.significance, "parameter": parameter}
    return {
        "two-sided": say("Test at the {level} level whether ${parameter}$ differs from zero.", **values),
        "greater": say("Test at the {level} level whether ${parameter}$ is greater than zero.", **values),
        "less": say("Test at the {level} level whether ${parameter}$ is less than zero.", **values),
    }[side]


def how_to_test(solver: Solver) -> Text:
    return solver.words.say("State the hypotheses, the test statistic and your conclusion in context.")


def written_credits(solver: Solver) -> list[Text]:
    """They take the points only where an earlier question has asked for the statistic."""
    return [solver.words.say("the hypotheses"), solver.words.say("a conclusion in context")]


def _part(solver: Solver, keys: QuestionKeys, index: int, quantity: Quantity, name: str) -> Part:
    label = solver.words.plain("{answer} ({term})", answer=name, term=_term(solver, index)) if keys.term else name
    return Part(quantity, label, is_delicate=True, unit=solver.context.names.unit(solver.design.response))


def _error_part(solver: Solver, keys: QuestionKeys, index: int) -> Part:
    words, error, fit = solver.words, solver.std_error(index), solver.fit
    slips = {}
    for name, divisor in (("n − 1", fit.n - 1), ("n", fit.n)):
        cause = words.plain("divided by {divisor}, not by n − {lost}", divisor=name, lost=fit.p)
        slips[cause] = error.value * reals.sqrt(Fraction(fit.df, divisor))
    return replace(_part(solver, keys, index, error, words.plain("Std. error")), rarer_slips=slips)


def test(solver: Solver, keys: QuestionKeys) -> Question:
    words, side, index = solver.words, keys.alternative, coefficient_index(solver.context, keys)
    parameter, t, error = formula(solver.q.symbol(index, is_estimate=False)), solver.t(index), solver.std_error(index)
    asks_error = not solver.is_given(error)
    parts = [_error_part(solver, keys, index)] if asks_error else []
    return Question(
        joined(
            _asked(solver, parameter, side),
            words.say("State the hypotheses, the standard error, the test statistic and your conclusion in context.")
            if asks_error
            else how_to_test(solver),
        ),
        points=4,
        room=9 if asks_error else 6,
        solution=_t_test(solver, parameter, side, t, _finding(solver, index, side)),
        given=solver.needs(t, critical_t(solver)),
        parts=[*parts, replace(_part(solver, keys, index, t, "t"), unit=None)],
        credits=written_credits(solver),
    )


def correlation_test(solver: Solver, keys: QuestionKeys) -> Question:
    check_line(solver)
    words, side, t = solver.words, keys.alternative, solver.correlation_t()
    meaning = words.say("Let $ρ$ be the correlation in the population.")
    return Question(
        joined(meaning, _asked(solver, formula("ρ"), side), how_to_test(solver)),
        points=3,
        room=6,
        solution=_t_test(solver, formula("ρ"), side, t, _relation(solver, side)),
        given=solver.needs(t, critical_t(solver)),
        parts=[Part(t, words.plain("t for ρ"), is_delicate=True)],
        credits=written_credits(solver),
    )


def limits(solver: Solver, name: str, centre: Quantity, error: Quantity) -> list[Quantity]:
    words, critical = solver.words, critical_t(solver)
    lead = words.say_count(
        "With {count} degree of freedom the table gives {critical}, so the limits are:",
        "With {count} degrees of freedom the table gives {critical}, so the limits are:",
        solver.context.result.inference.df,
        critical=stated(solver, critical),
    )
    lower, upper = words.term("limit of an interval", "lower"), words.term("limit of an interval", "upper")
    return [
        solver.derive(f"{name}_low", upright(lower), centre - critical * error, spread=centre.spread, lead=lead),
        solver.derive(f"{name}_high", upright(upper), centre + critical * error, spread=centre.spread),
    ]


def interval(solver: Solver, keys: QuestionKeys) -> Question:
    context, words = solver.context, solver.words
    index = coefficient_index(context, keys)
    parameter = formula(solver.q.symbol(index, is_estimate=False))
    low, high = limits(solver, f"{solver.q.step_id(index)}_conf", solver.estimate(index), solver.std_error(index))
    values: dict[str, Words] = {"level": context.confidence, "parameter": parameter}
    meaning = words.say(
        "We are {level} confident that ${parameter}$ lies between {low} and {high}.",
        low=words.number(low.short),
        high=words.number(high.short),
        **values,
    )
    names = words.term("limit of an interval", "Lower"), words.term("limit of an interval", "Upper")
    return Question(
        words.say("Find a {level} confidence interval for ${parameter}$.", **values),
        points=3,
        room=4 if solver.kind == "output" else 7,
        solution=[*solver.working(low, high), Paragraph(meaning)],
        given=solver.needs(low),
        parts=[_part(solver, keys, index, limit, name) for limit, name in zip((low, high), names, strict=True)],
    )
