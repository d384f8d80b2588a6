"""What the data shows, where page one tells a predictor as a straight line that does not fit."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from reportgen.fitting.breaks import ADDED, Break, Place, best_place, broken
from reportgen.fitting.causes import PLAIN_PATTERN
from reportgen.fitting.design import Factor
from reportgen.fitting.findings import LEVEL
from reportgen.i18n.text import Text, joined
from reportgen.maths import reals
from reportgen.maths.rounding import brief
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Change, Effect, Effects, Step
from reportgen.prose.steps import tidied
from reportgen.prose.two_slopes import TwoSlopes, groups_told, slope_of

# The gap between two slopes, as a share of the steeper.
SLIGHT, SHARP = Fraction(3, 10), Fraction(1, 2)
FEW, FAR_OFF = 0.15, Fraction(1, 3)  # a share of the rows; a slope's gap from the overall one
ALIKE = Fraction(1, 10)  # that gap, where it is not worth a second figure
FIRST_YEAR = 1000
SMALLEST_STEP = Fraction(1, 5)  # of the line's whole rise or fall


class Bend(NamedTuple):
    text: Text | None  # None if it is slight
    line: Break
    is_sharp: bool = False  # so that one figure would mislead
    is_marginal: bool = False  # though only for a few of the rows
    slopes: TwoSlopes | None = None  # None for a step


def bend_in(changes: Changes, effect: Effect, least_strength: float = 0) -> Bend | None:
    """None if it is not told by one slope, or no one break describes it."""
    result = changes.result
    step = effect.changes[0].by if effect.changes else None
    if not isinstance(step, Step) or not result.design.intercept or not (place := best_place(result, step.factor)):
        return None
    if place.strength < least_strength:
        return None
    assert result.rows is not None
    at = _value_at(changes, step, place.position)
    if effect.column in result.design.origins:
        where = changes.names.moment(result.rows.table, effect.column, place.position)
    else:
        at = at if place.is_step else tidied(result, effect.column, at)
        where = changes.value(effect.column, at)
        period = changes.period(Step(step.factor, Fraction(1)))
        if period and at < FIRST_YEAR and not changes.names.unit(step.factor):  # "month 13", but "1977"
            where = f"{period}\u00a0{where}"
    if place.is_step and changes.effects.partners(effect.column):  # it would upset the groups' own slopes
        return None
    line = broken(result, step.factor, at, is_step=place.is_step)
    if line is None:
        return None
    test, is_uneven = (
        Effects(line.result).contrasts.test(ADDED),
        line.result.inference.is_robust != result.inference.is_robust,
    )
    if test and test.p_value > (PLAIN_PATTERN if is_uneven else LEVEL):
        return None
    return (
        _of_a_step(changes, line, step, where) if place.is_step else _of_two_slopes(changes, line, step, where, place)
    )


def _value_at(changes: Changes, step: Step, position: int) -> Fraction:
    assert changes.result.rows is not None
    return reals.typed(changes.result.rows.data.base_values(Factor(step.factor.column))[position])


def _of_a_step(changes: Changes, line: Break, step: Step, where: str) -> Bend:
    words, has_slope = changes.words, True
    if not slope_of(line, step).size.excludes_zero:
        level = broken(changes.result, step.factor, line.at, is_step=True, is_level=True)
        line, has_slope = level or line, level is None
    jump = Effects(line.result).for_steps(step, {Factor(ADDED): Fraction(1)})
    (low, high), contrasts = changes.result.extent(step.factor), changes.effects.contrasts
    climb = contrasts.value(contrasts.rate(step.factor, high - low, {}))
    if abs(line.result.fit.estimates[-1]) < SMALLEST_STEP * abs(climb):
        return Bend(None, line)
    size = _size(changes, jump)
    values = {
        "y": changes.response(jump.scale),
        "jump": words.plain("a step up of {size}", size=size)
        if jump.size.value > 0
        else words.plain("a step down of {size}", size=size),
        "where": words.term("a time", "around {time}", time=where)
        if changes.period(step)
        else words.plain("where {x} reaches about {value}", x=changes.names.column(step.factor.column), value=where),
    }
    if has_slope:
        slope = slope_of(line, step)
        values["slope"] = changes.rise_or_fall(slope, _size(changes, slope))
        if not changes.period(step):
            values["slope"] = words.plain("{slope} for each rise of {step}", step=changes.step_amount(step), **values)
        text = words.say("The change in {y} is not steady: besides {slope}, there is {jump} {where}.", **values)
        # A step against the slope is often only a pause, unless it is what gives the whole line its direction.
        overall = changes.effects.for_steps(step, {step.factor: step.length})
        return Bend(text, line, is_sharp=jump.size.value * overall.size.value > 0)
    text = words.say(
        "The change in {y} is not steady: there is {jump} {where}, and no clear change apart from it.", **values
    )
    return Bend(text, line, True)


def _of_two_slopes(changes: Changes, line: Break, step: Step, where: str, place: Place) -> Bend:
    say, column = changes.words.say, step.factor.column
    sizes = [slope_of(line, step, is_beyond=each).size.value for each in (False, True)]
    contrast = abs(sizes[0] - sizes[1]) / max(map(abs, sizes))
    if contrast < SLIGHT:
        return Bend(None, line)
    # A change of direction must not depend on just where the break is put.
    others_at = {_value_at(changes, step, position) for position in place.rivals} - {line.at} if contrast > 1 else set()
    rivals = filter(None, (broken(changes.result, step.factor, at, is_step=False) for at in others_at))
    slopes = TwoSlopes(changes, line, list(rivals), step, where)
    text, others = slopes.told(), changes.effects.partners(column)
    if any(changes.effects.varies(column, each) for each in others) and not groups_told(changes, column):
        text = joined(text, say("Those are averages over {others}.", others=changes.names.listed(others)))
    if changes.period(step):  # a reader takes a trend for the latest one
        return Bend(text, line, is_sharp=True, slopes=slopes)
    fewer = min(place.share_below, 1 - place.share_below)
    overall = changes.effects.for_steps(step, {step.factor: step.length}).size.value
    is_marginal = fewer < FEW and abs(sizes[place.share_below < 0.5] - overall) < FAR_OFF * abs(overall)
    if is_marginal and abs(sizes[place.share_below < 0.5] / overall - 1) < ALIKE:  # a rival figure would only distract
        text = slopes.shape()
    if fewer < FEW:
        share = changes.words.plain("{number}%", number=changes.words.about(brief(100 * fewer, 1 + (fewer > 0.1))))
        few = say("Only {share} of the cases lie below that point.", share=share)
        text = joined(
            text,
            few if place.share_below < 0.5 else say("Only {share} of the cases lie above that point.", share=share),
        )
    return Bend(text, line, contrast > SHARP, is_marginal, slopes)


def _size(changes: Changes, change: Change) -> str:
    """With no interval, since the step was placed to suit the data."""
    shown = replace(brief(abs(change.size.value), 2), is_exact=False)
    return changes.words.hedged(changes.amount(shown, change.scale), is_exact=False)
