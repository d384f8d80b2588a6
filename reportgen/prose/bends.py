"""What the data shows, where page one tells a predictor as a straight line that does not fit."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from reportgen.fitting.breaks import ADDED, Break, Place, best_place, broken
from reportgen.fitting.causes import PLAIN_PATTERN
from reportgen.fitting.contrasts import Setting, factor_at
from reportgen.fitting.design import Factor
from reportgen.fitting.findings import LEVEL
from reportgen.i18n.text import Text, joined
from reportgen.maths import reals
from reportgen.maths.rounding import brief, magnitude, rounded
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Change, Effect, Effects, Step
from reportgen.prose.steps import tidied

# The gap between two slopes, as a share of the steeper.
SLIGHT, SHARP = Fraction(3, 10), Fraction(1, 2)
FEW, FAR_OFF = 0.15, Fraction(1, 3)  # a share of the rows; a slope's gap from the overall one
FIRM = Fraction(4, 3)  # half-widths of its interval
MOST_GROUPS = 3
SMALLEST_STEP = Fraction(1, 5)  # of the line's whole rise or fall


class Bend(NamedTuple):
    text: Text | None  # None if it is slight
    line: Break
    is_sharp: bool = False  # so that one figure would mislead
    is_marginal: bool = False  # though only for a few of the rows
    turns: bool = False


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
    if not _slope(line, step).size.excludes_zero:
        level = broken(changes.result, step.factor, line.at, is_step=True, is_level=True)
        line, has_slope = level or line, level is None
    jump = Effects(line.result).for_steps(step, {Factor(ADDED): Fraction(1)})
    (low, high), contrasts = changes.result.extent(step.factor), changes.effects.contrasts
    climb = contrasts.value(contrasts.rate(step.factor, high - low, {}))
    if abs(line.result.fit.estimates[-1]) < SMALLEST_STEP * abs(climb):
        return Bend(None, line)
    size = _size(changes, jump, magnitude(jump.size.value) - 1)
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
        slope = _slope(line, step)
        values["slope"] = _clause(changes, [slope], step, magnitude(slope.size.value) - 1)
        if not changes.period(step):
            values["slope"] = words.plain("{slope} for each rise of {step}", step=changes.step_amount(step), **values)
        text = words.say("The change in {y} is not steady: besides {slope}, there is {jump} {where}.", **values)
        # A step against the slope is often only a pause.
        return Bend(text, line, is_sharp=slope.size.value * jump.size.value > 0)
    text = words.say(
        "The change in {y} is not steady: there is {jump} {where}, and no clear change apart from it.", **values
    )
    return Bend(text, line, True)


def _slope(line: Break, step: Step, where: Setting | None = None, *, is_beyond: bool = False) -> Change:
    factors = [step.factor, Factor(ADDED)] if is_beyond else [step.factor]
    return Effects(line.result).for_steps(step, dict.fromkeys(factors, step.length), where)


def _within_both_stretches(changes: Changes, line: Break, step: Step) -> Step:
    """A slope is not told for a far longer step than it holds for, and two slopes compare only by one step."""
    (low, high), at = changes.result.extent(step.factor), factor_at(step.factor, line.at)
    length = min(high - at, at - low)
    while step.length / 3 > length > 0 and step.factor.column not in changes.result.design.origins:
        step = replace(step, size=step.size / 10)
    return step


def _first_stretch(changes: Changes, line: Break, step: Step, where: str) -> str:
    """Its start is given where a reader who took it for zero would think it over twice as long."""
    column = step.factor.column
    lowest = changes.result.extent(Factor(column))[0]
    if column not in changes.result.design.origins and line.at / 2 < lowest < line.at:
        return changes.words.plain("from {low} to about {where}", low=changes.value(column, lowest), where=where)
    return changes.words.plain("up to about {where}", where=where)


def _each(changes: Changes, step: Step) -> str:
    if step.is_doubling:
        return changes.words.plain("each doubling")
    return changes.words.plain("each rise of {step}", step=changes.step_amount(step))


def _of_two_slopes(changes: Changes, line: Break, step: Step, where: str, place: Place) -> Bend:
    say, sides = changes.words.say, (_slope(line, step), _slope(line, step, is_beyond=True))
    steeper = max(abs(side.size.value) for side in sides)
    contrast = abs(sides[0].size.value - sides[1].size.value) / steeper
    if contrast < SLIGHT:
        return Bend(None, line)
    # A change of direction must not depend on just where the break is put.
    others_at = {_value_at(changes, step, position) for position in place.rivals} - {line.at} if contrast > 1 else set()
    lines = [line, *filter(None, (broken(changes.result, step.factor, at, is_step=False) for at in others_at))]
    told = _within_both_stretches(changes, line, step)
    last_place = magnitude(steeper * told.length / step.length) - 1
    first, second = (_side(changes, lines, told, last_place, is_beyond=each) for each in (False, True))
    values = {"first": first, "second": second, "where": where, "y": changes.response(sides[0].scale)}
    if changes.period(step):
        text = say(
            "The trend in {y} is not steady. Until about {where}, there is {first}. After that, there is {second}.",
            **values,
        )
    else:
        text = say(
            "The link between {y} and {x} is not a straight line. With {x} {stretch}, {each} goes with {first}. Beyond "
            "that, it goes with {second}.",
            stretch=_first_stretch(changes, line, told, where),
            each=_each(changes, told),
            x=changes.names.column(step.factor.column),
            **values,
        )
    others = changes.effects.partners(step.factor.column)
    if others and not groups_told(changes, step.factor.column):
        text = joined(text, say("Those are averages over {others}.", others=changes.names.listed(others)))
    if changes.period(step):  # a reader takes a trend for the latest one
        return Bend(text, line, is_sharp=True)
    fewer = min(place.share_below, 1 - place.share_below)
    if fewer < FEW:
        share = changes.words.plain("{number}%", number=changes.words.about(brief(100 * fewer, 1 + (fewer > 0.1))))
        few = say("Only {share} of the cases lie below that point.", share=share)
        text = joined(
            text,
            few if place.share_below < 0.5 else say("Only {share} of the cases lie above that point.", share=share),
        )
    overall = changes.effects.for_steps(step, {step.factor: step.length}).size.value
    usual = sides[place.share_below < 0.5].size.value
    is_marginal = fewer < FEW and abs(usual - overall) < FAR_OFF * abs(overall)
    turns = contrast > 1 and fewer >= FEW
    turns = turns and all(_is_firm(*(_slope(each, step, is_beyond=side) for each in lines)) for side in (False, True))
    return Bend(text, line, contrast > SHARP, is_marginal, turns)


def groups_told(changes: Changes, column: str) -> list[Setting]:
    """Those whose own slopes are given on each side of a break, if there are few."""
    other, *more = changes.effects.partners(column) or [None]
    groups = changes.effects.groups(other) if other and not more else None
    is_few = other and groups and len(groups) <= MOST_GROUPS
    return [{other: group} for group in changes.effects.values_of(other)] if other and is_few else []


def _side(changes: Changes, lines: list[Break], step: Step, place: int, *, is_beyond: bool) -> str:
    """The first line is the one that is told. The others break at rival places."""
    settings = groups_told(changes, step.factor.column) or [{}]
    first, *rest = ([_slope(line, step, where, is_beyond=is_beyond) for line in lines] for where in settings)
    is_one_way = all(_is_firm(*each) and each[0].size.value * first[0].size.value > 0 for each in (first, *rest))
    clauses = [_clause(changes, first, step, place)]
    clauses += [_size(changes, each[0], place) if is_one_way else _clause(changes, each, step, place) for each in rest]
    if not rest:
        return clauses[0]
    groups = (changes.the_group(*pair) for where in settings for pair in where.items())
    pairs = zip(clauses, groups, strict=True)
    return changes.words.listing([changes.words.plain("{size} for {value}", size=a, value=b) for a, b in pairs])


def _is_firm(slope: Change, *rivals: Change) -> bool:
    """The break was placed to suit the data, so a slope beside it must be well clear of zero."""
    low, high = slope.size.limits or (slope.size.value, slope.size.value)
    holds = all(each.size.excludes_zero is not False and each.size.value * slope.size.value > 0 for each in rivals)
    return holds and abs(slope.size.value) > FIRM * (high - low) / 2


def _clause(changes: Changes, slopes: list[Change], step: Step, place: int) -> str:
    words, period, slope = changes.words, changes.period(step), slopes[0]
    if not _is_firm(*slopes):
        if not slope.size.excludes_zero:
            return words.plain("no clear change")
        return words.plain("a possible increase") if slope.size.value > 0 else words.plain("a possible decrease")
    size = _size(changes, slope, place)
    if period and slope.size.value > 0:
        return words.plain("a rise of {size} per {period}", size=size, period=period)
    if period:
        return words.plain("a fall of {size} per {period}", size=size, period=period)
    if slope.size.value > 0:
        return words.plain("an increase of {size}", size=size)
    return words.plain("a decrease of {size}", size=size)


def _size(changes: Changes, change: Change, place: int) -> str:
    """With no interval, since the break was placed to suit the data."""
    size = abs(change.size.value)
    shown = replace(rounded(size, min(place, magnitude(size)) if size else place), is_exact=False)
    return changes.words.hedged(changes.amount(shown, change.scale), is_exact=False)
