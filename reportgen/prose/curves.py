"""A report's finding, where its predictor enters as a curve."""

from fractions import Fraction
from itertools import pairwise

from reportgen.fitting.design import Factor
from reportgen.i18n.text import Text, joined
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Change, Effect, Move
from reportgen.prose.interpretation import shape
from reportgen.prose.steps import landmarks

EDGES = (0.05, 0.95)  # as quantiles
PACE = 1.2  # the ratio of two slopes that a reader can see


def stated_change(changes: Changes, effect: Effect) -> Change:
    return _overall(changes, effect) if _rates(changes, effect) else _largest(effect)


def curve_told(changes: Changes, effect: Effect) -> list[Text | None]:
    """A peak or a trough is the finding. Any other shape only qualifies a size."""
    effects, column = changes.effects, effect.column
    size = changes.sentence(_largest(effect))
    if effects.has_clear_turn(column):
        return [shape(changes, effect), *map(changes.sentence, effect.changes)]
    if effects.turns_among_the_rows(column):
        flat = min(effect.changes, key=lambda change: abs(change.size.value)).by
        assert isinstance(flat, Move)
        ends = {"start": changes.value(column, flat.start), "end": changes.value(column, flat.end)}
        turn = effects.turning_point(column)
        assert turn is not None
        where = {"x": changes.names.column(column), "turn": changes.turn(column, turn)}
        level = changes.words.say("The curve levels off where {x} is {turn}.", **where)
        if flat == effect.changes[0].by:
            level = changes.words.say("The curve is nearly level until {x} is {turn}.", **where)
        return [joined(size, level), changes.words.say("Between {start} and {end}, there is no clear change.", **ends)]
    rates = _rates(changes, effect)
    if not effects.turns_in_a_tail(column):
        return _course(changes, effect, rates) if rates else [size, shape(changes, effect)]
    course: list[Text | None] = _course(changes, effect, rates) if rates else [size]
    turn = effects.turning_point(column)
    assert turn is not None
    outermost = landmarks(changes.result, column, *EDGES)
    if not outermost[0] < turn < outermost[-1]:  # a turn among so few rows is not worth a word
        return course
    say, values = changes.words.say, {"x": changes.names.column(column), "value": changes.turn(column, turn)}
    if turn < changes.result.spread(Factor(column)).mean:
        doubt = say(
            "The curve turns where {x} is {value}, but little data lies below that, so the turn may not be real.",
            **values,
        )
    else:
        doubt = say(
            "The curve turns where {x} is {value}, but little data lies above that, so the turn may not be real.",
            **values,
        )
    return [*course, doubt]


def _largest(effect: Effect) -> Change:
    return max(effect.changes, key=lambda change: abs(change.size.value))


def _rates(changes: Changes, effect: Effect) -> list[Fraction] | None:
    """A curve's slopes from decile to decile, if it keeps to one direction."""
    column, contrasts = effect.column, changes.effects.contrasts
    marks = landmarks(changes.result, column, *(at / 10 for at in range(1, 10)))
    rates = [contrasts.value(contrasts.change(column, *pair, {})) / (pair[1] - pair[0]) for pair in pairwise(marks)]
    is_one_way = len(rates) > 1 and min(rates) * max(rates) > 0 and not changes.effects.turns_among_the_rows(column)
    return rates if is_one_way and effect.changes[0].scale != "model" else None


def _overall(changes: Changes, effect: Effect) -> Change:
    """Over the stretches of the table together or, for a series, from its start to its end."""
    first, last = effect.changes[0].by, effect.changes[-1].by
    assert isinstance(first, Move) and isinstance(last, Move)
    ends = changes.result.extent(Factor(effect.column)) if changes.is_time(effect.column) else (first.start, last.end)
    return changes.effects.between(effect.column, *ends, {})


def _course(changes: Changes, effect: Effect, rates: list[Fraction]) -> list[Text | None]:
    """Of a curve that keeps to one direction."""
    words, overall, sizes = changes.words, _overall(changes, effect), list(map(abs, rates))
    size, slopes = changes.sentence(overall), changes.result.inference.coefficients
    powers = [at for at, each in enumerate(slopes) if effect.column in each.regressor.columns][1:]
    if (bend := changes.result.inference.joint_test(powers)) and not changes.result.inference.is_clear(bend.p_value):
        return [
            size,
            words.say(
                "The fit is a curve in {x}, though the data shows no clear bend.", x=changes.names.column(effect.column)
            ),
        ]
    pace = words.term("a curve rises or falls…", "but not at a steady rate")
    is_plain = overall.scale == "percent" or not changes.subject.design.response.transform  # a root's pace means little
    if is_plain and sizes == sorted(sizes) and sizes[-1] > PACE * sizes[0]:
        pace = words.term("a curve rises or falls…", "ever more steeply")
    elif is_plain and sizes == sorted(sizes, reverse=True) and sizes[0] > PACE * sizes[-1]:
        pace = words.term("a curve rises or falls…", "but ever more slowly")
    if overall.scale == "percent":
        pace = words.plain("{pace} in percentage terms", pace=pace)
    if overall.size.value > 0:
        return [joined(size, words.say("It climbs, {pace}.", pace=pace))]
    return [joined(size, words.say("It falls, {pace}.", pace=pace))]
