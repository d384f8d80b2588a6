"""What the coefficients say, in the data's units and at the digits of the working."""

from dataclasses import replace
from fractions import Fraction

from reportgen.fitting.design import Factor
from reportgen.i18n.text import Text, joined
from reportgen.prose.by_group import by_group
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Effect, Effects, Move
from reportgen.prose.subject import Subject
from reportgen.working.estimates import Estimates

MOST_CONDITIONS = 4


def meaning(subject: Subject, estimates: Estimates, column: str) -> list[Text]:
    """Of one predictor's coefficients, with the other predictors held fixed."""
    changes = Changes(subject, Effects(subject.result, estimates, is_literal=True))
    effect = changes.effects.of(column)
    if effect.split_by:
        return [by_group(changes, effect)]
    if effect.kind == "curve":
        return [shape(changes, effect)]
    told = [spread_of_levels(changes, effect)] if effect.is_long else list(map(changes.sentence, effect.changes))
    return [*told[:-1], joined(told[-1], averaging(subject, effect))]


def averaging(subject: Subject, effect: Effect) -> Text | None:
    if not effect.averaged_over:
        return None
    return subject.words.say(
        "That is an average: in this model, the link with {x} varies with {others}.",
        x=subject.names.column(effect.column),
        others=subject.names.listed(effect.averaged_over),
    )


def spread_of_levels(changes: Changes, effect: Effect) -> Text:
    gap = changes.extremes(effect)
    assert isinstance(gap.by, Move)
    return changes.words.say(
        "On average, {y} is highest where {x} is {high} and lowest where it is {low}. "
        "The first is {size} above the second{interval}.",
        interval=changes.interval(gap),
        y=changes.response(gap.scale),
        x=changes.names.column(effect.column),
        high=changes.value(effect.column, gap.by.end),
        low=changes.value(effect.column, gap.by.start),
        size=changes.size(gap),
    )


def shape(changes: Changes, effect: Effect) -> Text:
    """Of a predictor that enters as a curve."""
    subject, column = changes.subject, effect.column
    say, result = subject.words.say, subject.result
    values: dict[str, str] = {
        "x": subject.names.column(column),
        "y": subject.names.column(subject.design.response.column),
    }
    turn = changes.effects.turning_point(column)
    if turn is None or result.crosses_pole(subject.design.response):
        return say("The fit is a curve in {x}, so it has no single slope.", **values)
    if not has_clear_bend(changes, column):
        return say("The fit is a curve in {x}, though the data shows no clear bend.", **values)
    (low, high), contrasts = result.extent(Factor(column)), changes.effects.contrasts
    is_cup = (contrasts.value(contrasts.change(column, turn, high, {})) > 0) != subject.design.response.is_decreasing
    if low < turn < high:
        values["value"] = changes.turn(column, turn)
        if is_cup:
            return say("The fitted {y} falls and then rises, and is lowest where {x} is {value}.", **values)
        return say("The fitted {y} rises and then falls, and peaks where {x} is {value}.", **values)
    return _one_way(changes, effect, turn)


def has_clear_bend(changes: Changes, column: str) -> bool:
    """True also where that cannot be tested."""
    inference = changes.result.inference
    powers = [at for at, each in enumerate(inference.coefficients) if column in each.regressor.columns][1:]
    test = inference.joint_test(powers)
    return test is None or inference.is_clear(test.p_value)


def along(changes: Changes, column: str) -> Text:
    """How a sentence about a curve's course starts."""
    if changes.is_time(column):
        return changes.words.say("Over time,")
    return changes.words.say("As {x} rises,", x=changes.names.column(column))


def _one_way(changes: Changes, effect: Effect, turn: Fraction) -> Text:
    """Of a parabola with nearly all the rows on one side of its turn."""
    subject, say, factor = changes.subject, changes.words.say, Factor(effect.column)
    values = {"x": subject.names.column(effect.column)}
    is_cup = changes.effects.contrasts.value(changes.effects.contrasts.change(effect.column, turn, turn + 1, {})) > 0
    if subject.design.response.transform:  # it bends on the transform's scale, and perhaps not on its own
        return say("The fit is a curve in {x}, so it has no single slope.", **values)
    start = along(changes, effect.column)
    match is_cup, turn < subject.result.spread(factor).mean:
        case True, True:
            return say("{along} the fitted curve climbs ever more steeply.", along=start)
        case True, False:
            return say("{along} the fitted curve falls, but ever more slowly.", along=start)
        case False, True:
            return say("{along} the fitted curve falls ever more steeply.", along=start)
    return say("{along} the fitted curve climbs, but ever more slowly.", along=start)


def intercept_meaning(subject: Subject, estimates: Estimates) -> Text:
    words, design, names = subject.words, subject.design, subject.names
    effects = Effects(subject.result, estimates, is_literal=True)
    factors = list({factor.column: factor.base for each in design.regressors for factor in each.factors}.values())
    shown = subject.rounded(effects.contrasts.coefficients[0])
    values = {"value": names.about(replace(shown, is_exact=False) if effects.is_rounded else shown, design.response)}
    has_no_zero = any(factor.transform and len(effects.factors(factor.column)) > 1 for factor in factors)
    if len(factors) > MOST_CONDITIONS or has_no_zero:
        first = words.say("The intercept, {value}, is the fitted {name} where every term is 0.", name=names.y, **values)
    else:
        first = words.say(
            "The intercept, {value}, is the fitted {name} where {conditions}.",
            name=names.y,
            conditions=words.listing([at_zero(subject, factor) for factor in factors]),
            **values,
        )
    ranges = [subject.result.extent(factor) for factor in factors if factor.level is None]
    if all(low <= 0 <= high for low, high in ranges):
        return first
    return joined(
        first, words.say("That point lies outside the data, so the intercept serves only to position the fit.")
    )


def at_zero(subject: Subject, factor: Factor) -> str:
    names = subject.names
    if factor.level is not None:
        return names.factor(replace(factor, level=subject.design.levels[factor.column][0]))
    if factor.natural_logs:
        return f"{names.column(factor.column)} = 1"
    return f"{names.factor(factor)} = {(not factor.transform and names.origin(factor.column)) or 0}"
