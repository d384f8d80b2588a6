"""Finding the least squares line or equation, and each group's line."""

from reportgen.config.worksheet import QuestionKeys
from reportgen.document.drafts import Draft, FittedEquation, Statement, lead_in, worked
from reportgen.exercises.derivation import UnanswerableError
from reportgen.exercises.question import Part, Question
from reportgen.exercises.slips import SlippedLine, slipped_lines
from reportgen.exercises.solver import Solver
from reportgen.fitting.design import Factor
from reportgen.fitting.moments import ONE, Y
from reportgen.fitting.summarised import lacking
from reportgen.maths.expression import Expression, Quantity, Variable, total
from reportgen.maths.formula import upright
from reportgen.maths.markup import formula


def likely_slips(solver: Solver) -> dict[str, SlippedLine]:
    """They are slips in working from the five sums."""
    has_sums = solver.kind in ("rows", "sums") and not lacking(solver.context.result)
    return slipped_lines(solver.context) if has_sums else {}


def _part(solver: Solver, index: int) -> Part:
    context, words, stated = solver.context, solver.words, solver.stated(index)
    lines, unit = likely_slips(solver), context.names.unit(context.design.response)
    if index == ONE:
        slips, rarer = {cause: line.intercept for cause, line in lines.items()}, {}
        if context.design.is_line and not solver.is_given(stated):
            cause = words.plain("the slope times the mean of x added, not taken off")
            rarer[cause] = 2 * solver.fit.mean(Y) - stated.value
        return Part(stated, words.plain("Intercept"), slips, unit=unit, rarer_slips=rarer)
    if context.design.has_one_x:
        return Part(stated, words.plain("Slope"), {cause: line.slope for cause, line in lines.items()}, unit=unit)
    return Part(stated, context.names.regressor(context.design.regressors[index - 1]), unit=unit)


def line(solver: Solver, _: QuestionKeys) -> Question:
    say, design = solver.words.say, solver.design
    parts = [_part(solver, index) for index in reversed(solver.fit.indices)]
    equation: list[Draft] = [
        lead_in(say("The fitted line is:") if design.has_one_x else say("The fitted equation is:")),
        worked(FittedEquation()),
    ]
    if solver.is_given(parts[0].quantity):
        credits = [say("the coefficients"), say("an equation for $ŷ$, with each variable in its place")]
        return Question(say("Write down the fitted equation."), points=2, room=2, solution=equation, credits=credits)
    if not design.intercept:
        text = say("Find the least squares fit for $y$, with no intercept.")
    elif design.has_one_x:
        text = say("Find the least squares line of $y$ on $x$.")
    else:
        text = say("Find the least squares equation for $y$.")
    order = [solver.stated(index) for index in (*solver.q.xs, *[ONE] * design.intercept)]
    return Question(text, 4, 8, [*solver.working(*order), *equation], solver.needs(*order), parts)


def _group_and_x(solver: Solver) -> tuple[str, Factor]:
    design = solver.design
    numeric = {factor for each in design.regressors for factor in each.factors if factor.level is None}
    if len(design.levels) != 1 or len(numeric) != 1:
        raise UnanswerableError("needs a model with one category and one numeric term")
    return next(iter(design.levels)), numeric.pop()


def _coefficient(solver: Solver, level: str, name: str, symbol: str, *, of_x: bool) -> Quantity | None:
    """The sum of those that apply in this group."""
    terms = [
        solver.stated(index)
        for index, regressor in zip(solver.fit.indices, solver.design.coefficients, strict=True)
        if all(factor.level in (None, level) for factor in regressor.factors)
        and any(factor.level is None for factor in regressor.factors) == of_x
    ]
    if len(terms) < 2:
        return next(iter(terms), None)
    return solver.derive(name, upright(symbol), total(terms), is_main=True)


def group_lines(solver: Solver, _: QuestionKeys) -> Question:
    words, names = solver.words, solver.context.names
    column, x = _group_and_x(solver)
    levels = solver.design.levels[column]
    coefficients = list(map(solver.stated, solver.fit.indices))
    solution, parts = solver.working(*coefficients), []
    for number, level in enumerate(levels, 1):
        group = names.factor(Factor(column, level=level))
        symbols = words.term("symbol", "intercept"), words.term("symbol", "slope")
        intercept = _coefficient(solver, level, f"group_{number}_intercept", symbols[0], of_x=False)
        slope = _coefficient(solver, level, f"group_{number}_slope", symbols[1], of_x=True)
        terms: list[Expression] = [intercept] if intercept else []
        terms += [slope * Variable(upright(names.factor(x)))] if slope else []
        labels = words.plain("Intercept for {group}", group=group), words.plain("Slope for {group}", group=group)
        sums = [
            Part(each, label, unit=names.unit(solver.design.response))
            for each, label in zip((intercept, slope), labels, strict=True)
            if each and each not in coefficients
        ]
        parts += sums
        solution += [
            lead_in(words.say("For {group}:", group=group)),
            *solver.working(*(part.quantity for part in sums)),
            worked(Statement(formula("ŷ"), (total(solver.q.notation.ordered(terms)),))),
        ]
    return Question(
        words.say(
            "Find the fitted line of {y} on {x} for each {group}.",
            y=names.y,
            x=names.factor(x),
            group=names.column(column),
        ),
        points=len(parts) or len(levels),
        room=2 * len(levels),
        solution=solution,
        given=solver.needs(*coefficients),
        parts=parts,
        credits=[]
        if parts
        else [words.say("the line for {group}", group=names.answer(column, level) or level) for level in levels],
    )
