"""Saying what a coefficient, r, R² or s means."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from reportgen.config.worksheet import QuestionKeys
from reportgen.document.blocks import Paragraph
from reportgen.exercises.derivation import UnanswerableError
from reportgen.exercises.meanings import amount, association, share_explained
from reportgen.exercises.question import Question
from reportgen.exercises.questions.strength import check_line
from reportgen.exercises.solver import Solver
from reportgen.exercises.terms import coefficient_index, is_term
from reportgen.fitting.design import Factor, Regressor
from reportgen.fitting.moments import ONE
from reportgen.i18n.text import Text, Words, joined
from reportgen.maths import reals
from reportgen.maths.expression import Quantity
from reportgen.maths.formula import upright
from reportgen.maths.markup import formula


def interpret(solver: Solver, keys: QuestionKeys) -> Question:
    if keys.term and not is_term(solver.context, keys.term[0]):
        match keys.term[0].lower():
            case "r":
                return _r(solver)
            case "r_squared" | "r2" | "r²" | "r^2":
                return _r_squared(solver)
            case "s" | "sigma":
                return _sigma(solver)
    index = coefficient_index(solver.context, keys, ("r", "r_squared", "s"))
    return _intercept(solver) if index == ONE else _slope(solver, index)


def _question(solver: Solver, text: Words, uses: Sequence[Quantity], answer: Words, credits: list[Text]) -> Question:
    solution = [*solver.working(*uses), Paragraph(answer)]
    return Question(text, len(credits), 3, solution, solver.needs(*uses), credits=credits)


def _r(solver: Solver) -> Question:
    check_line(solver)
    say = solver.words.say
    text = say("Interpret the correlation coefficient, $r$, in context.")
    credits = [say("the strength of the linear association"), say("its direction, in context")]
    return _question(solver, text, [solver.r()], association(solver), credits)


def _r_squared(solver: Solver) -> Question:
    say = solver.words.say
    text = say("Interpret the coefficient of determination, $R^2$, in context.")
    credits = [say("a share of the variation that the model accounts for"), say("naming the response")]
    return _question(solver, text, [solver.r_squared()], share_explained(solver), credits)


def _sigma(solver: Solver) -> Question:
    say, sigma, y = solver.words.say, solver.sigma(), solver.context.names.y
    answer = say(
        "An observed value of {y} typically differs from its predicted value by about {size}.",
        y=y,
        size=amount(solver, sigma),
    )
    weighted = say("That is for a row of weight 1.") if solver.design.weights else None
    credits = [say("a typical distance between observed and predicted values"), say("its size, in context")]
    text = say("Interpret the residual standard deviation, $s$, in context.")
    return _question(solver, text, [sigma], joined(answer, weighted), credits)


def _intercept(solver: Solver) -> Question:
    context, design, say = solver.context, solver.design, solver.words.say
    names, intercept = context.names, solver.stated(ONE)
    factors = dict.fromkeys(each.base for term in design.regressors for each in term.factors if each.level is None)
    settings = [
        f"{names.factor(each)}\u00a0=\u00a0{(each == Factor(each.column) and names.origin(each.column)) or 0}"
        for each in factors
    ]
    settings += [names.factor(Factor(column, level=levels[0])) for column, levels in design.levels.items()]
    meaning = say(
        "At {point}, the predicted {y} is about {value}.",
        point=solver.words.listing(settings, 13),
        y=names.y,
        value=amount(solver, intercept),
    )
    if factors and solver.kind != "rows":
        sense = say("That has a practical meaning only if such a case is possible, and lies within or near the data.")
    elif all(low <= 0 <= high for low, high in map(context.result.extent, factors)):
        sense = say("That lies within the range of the data, so it has a practical meaning.")
    else:
        sense = say("That lies outside the range of the data, so it is an extrapolation and may mean little.")
    text = say("Interpret the intercept in context, and say whether it has a practical meaning.")
    credits = [say("the predicted value at zero, in context"), say("a reasoned comment on its meaning")]
    return _question(solver, text, [intercept], joined(meaning, sense), credits)


def _slope(solver: Solver, index: int) -> Question:
    context, design, say = solver.context, solver.design, solver.words.say
    regressor, (_, slope) = design.regressors[index - 1], _per_step(solver, index)
    sentences, uses = [_effect(solver, index)], [slope]
    if set(design.columns) - {name for each in _sharing(solver, index) for name in each.columns}:
        sentences.append(say("That is with the other predictors held fixed."))
    transform = design.response.transform
    if transform and transform.natural_logs and len(regressor.factors) == 1 and abs(slope.value) < 10:
        uses.append(solver.derive(f"{solver.q.step_id(index)}_factor", "k", transform.undone(slope)))
        factor, y = solver.words.number(uses[-1].short), context.names.column(design.response.column)
        sentences.append(say("So the typical value of {y} is multiplied by about {factor}.", y=y, factor=factor))
    if design.has_one_x:
        text = say("Interpret the slope in context.")
    else:
        symbol, term = formula(solver.q.symbol(index)), context.names.regressor(regressor)
        text = say("Interpret ${symbol}$, the coefficient of {term}, in context.", symbol=symbol, term=term)
    credits = [say("its size and direction, in context"), say("saying that it is predicted, or an average")]
    return _question(solver, text, uses, joined(*sentences), credits)


def _per_step(solver: Solver, index: int) -> tuple[Quantity, Quantity]:
    """The step of `labels.X.per`, and the change that goes with it."""
    slope, (factor, *others) = solver.stated(index), solver.design.regressors[index - 1].factors
    label = solver.context.analysis.labels.get(factor.column)
    if others or factor != Factor(factor.column) or not (label and label.per):
        return solver.q.number("1", Fraction(1)), slope
    step = solver.q.datum(formula("{delta}x", delta=upright("Δ")), reals.typed(label.per))
    change = solver.derive(f"{solver.q.step_id(index)}_per_step", formula("{delta}ŷ", delta=upright("Δ")), slope * step)
    return step, change


def _increase(solver: Solver, factor: Factor, step: Quantity) -> dict[str, str]:
    """The `step` and the `x` of "each increase of 1 kg in body weight"."""
    names, words, number = solver.context.names, solver.words, solver.words.number(step.short)
    if names.unit(factor) == "%":  # an increase of 1% would read as relative
        count = Decimal(step.short.plain)
        points = words.say_count("{number} percentage point", "{number} percentage points", count, number=number)
        return {"step": str(points), "x": names.factor(factor)}
    if not names.unit(factor) or names.origin(factor.column):
        return {"step": number, "x": names.with_unit(factor)}
    return {"step": names.amount(number, factor), "x": names.factor(factor)}


def _sharing(solver: Solver, index: int) -> list[Regressor]:
    """The regressors that have a column in common with this one, itself included."""
    columns = set(solver.design.regressors[index - 1].columns)
    return [each for each in solver.design.regressors if columns & set(each.columns)]


def _effect(solver: Solver, index: int) -> Text:
    design, names, say = solver.design, solver.context.names, solver.words.say
    regressor, slope, sharing = design.regressors[index - 1], solver.stated(index), _sharing(solver, index)
    factors = {factor for each in sharing for factor in each.factors}
    numeric = [factor for factor in factors if factor.level is None]
    groups = {factor.column for factor in factors if factor.level is not None}
    level = next((factor for factor in regressor.factors if factor.level is not None), None)
    reference = next((Factor(name, level=design.levels[name][0]) for name in groups), None)
    if len(numeric) > 1 or len(groups) > 1 or reference in factors or any(each.power > 1 for each in numeric):
        raise UnanswerableError(
            f"has no plain answer for '{regressor.name}', which cannot change while the other terms stay fixed. "
            "Choose another term, or write the question with 'text' and 'answer'"
        )
    values: dict[str, Words] = {"y": names.y, "size": amount(solver, slope, is_size=True)}
    values |= {"x": names.factor(numeric[0])} if numeric else {}
    values |= {"reference": names.factor(reference)} if reference else {}
    if level is None:
        step, change = _per_step(solver, index)
        values |= _increase(solver, numeric[0], step) | {"size": amount(solver, change, is_size=True)}
        effect = (
            say("For each increase of {step} in {x}, the predicted {y} falls by about {size}.", **values)
            if slope.value < 0
            else say("For each increase of {step} in {x}, the predicted {y} rises by about {size}.", **values)
        )
        return joined(effect, say("That is for {reference}.", **values) if reference else None)
    values["group"] = names.factor(level)
    if len(regressor.factors) > 1:
        values["size"] = solver.words.number(slope.short)
        return say("The slope of {y} on {x} for {group}, less the slope for {reference}, is about {size}.", **values)
    gap = (
        say("The predicted {y} is about {size} lower for {group} than for {reference}.", **values)
        if slope.value < 0
        else say("The predicted {y} is about {size} higher for {group} than for {reference}.", **values)
    )
    return joined(gap, say("That is where {x} is 0.", **values) if numeric else None)
