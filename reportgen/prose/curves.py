"""A report's finding, where its predictor enters as a curve."""

from fractions import Fraction
from itertools import pairwise

from reportgen.fitting.design import Factor
from reportgen.i18n.text import Text, joined
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Change, Effect, Move
from reportgen.prose.interpretation import has_clear_bend, shape
from reportgen.prose.steps import landmarks

WIGGLE = Fraction(1, 4)  # of the largest stretch
EDGES = (0.05, 0.95)  # as quantiles
PACE = 1.2  # the ratio of two slopes that a reader can see


def stated_of_a_curve(changes: Changes, effect: Effect) -> list[Change]:
    """The whole change, if the curve keeps to one direction; or else each stretch that is clear."""
    if _is_one_way(changes, effect):
        return [_overall(changes, effect)]
    doubted = changes.effects.doubted_stretch(effect.column)
    clear = [each for each in effect.changes if each.size.excludes_zero is not False and each != doubted]
    if len(effect.changes) > 2:  # a wiggle must not go before the finding
        clear = [each for each in clear if abs(each.size.value) >= WIGGLE * abs(_largest(effect).size.value)]
    return clear or [_largest(effect)]


def curve_told(changes: Changes, effect: Effect) -> list[Text | None]:
    """A peak or a trough is the finding. Any other shape only qualifies a size."""
    effects, column, x = changes.effects, effect.column, changes.names.column(effect.column)
    first, *rest = stated_of_a_curve(changes, effect)
    size = joined(changes.sentence(first), *(_next_stretch(changes, each) for each in rest))
    if effects.has_clear_turn(column):
        return [shape(changes, effect), size]
    if doubted := effects.doubted_stretch(column):
        return [size, _unconfirmed(changes, doubted)]
    if effects.is_rough(column):
        return [size]
    if effects.turns_among_the_rows(column):
        flat = min(effect.changes, key=lambda change: abs(change.size.value)).by
        assert isinstance(flat, Move)
        ends = {"start": changes.value(column, flat.start), "end": changes.value(column, flat.end)}
        turn = effects.turning_point(column)
        assert turn is not None
        where = {"x": x, "turn": changes.turn(column, turn)}
        level = changes.words.say("The curve levels off where {x} is {turn}.", **where)
        if flat == effect.changes[0].by:
            level = changes.words.say("The curve is nearly level until {x} is {turn}.", **where)
        return [joined(size, level), changes.words.say("Between {start} and {end}, there is no clear change.", **ends)]
    is_one_way = _is_one_way(changes, effect)
    if not effects.turns_in_a_tail(column):
        has_a_shape = effects.turning_point(column) is not None
        return _course(changes, effect) if is_one_way else [size, shape(changes, effect) if has_a_shape else None]
    course: list[Text | None] = _course(changes, effect) if is_one_way else [size]
    turn = effects.turning_point(column)
    assert turn is not None
    outermost = landmarks(changes.result, column, *EDGES)
    if not outermost[0] < turn < outermost[-1]:  # a turn among so few rows is not worth a word
        return course
    say, values = changes.words.say, {"x": x, "value": changes.turn(column, turn)}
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


def _unconfirmed(changes: Changes, stretch: Change) -> Text:
    assert isinstance(stretch.by, Move)
    term = changes.words.term
    start, end = (changes.value(stretch.column, at) for at in (stretch.by.start, stretch.by.end))
    verb = term("the average…", "rises") if stretch.size.value > 0 else term("the average…", "falls")
    say, values = changes.words.say, {"start": start, "end": end, "falls": verb}
    if changes.effects.unlike_two_lines(stretch.column):
        return say("From {start} to {end} the data shows no clear change, though the fitted curve {falls}.", **values)
    return say("From {start} to {end} the data shows no clear change. It {falls} only farther out.", **values)


def _next_stretch(changes: Changes, change: Change) -> Text:
    assert isinstance(change.by, Move)
    start, end = (changes.value(change.column, at) for at in (change.by.start, change.by.end))
    values = {"start": start, "end": end, "size": changes.size(change), "interval": changes.interval(change)}
    if change.size.value > 0:
        return changes.words.say("From {start} to {end}, there is a rise of {size}{interval}.", **values)
    return changes.words.say("From {start} to {end}, there is a fall of {size}{interval}.", **values)


def _largest(effect: Effect) -> Change:
    return max(effect.changes, key=lambda change: abs(change.size.value))


def _is_one_way(changes: Changes, effect: Effect) -> bool:
    """From decile to decile."""
    column, contrasts = effect.column, changes.effects.contrasts
    marks = landmarks(changes.result, column, *(at / 10 for at in range(1, 10)))
    rises = [contrasts.value(contrasts.change(column, *pair, {})) for pair in pairwise(marks)]
    is_one_way = len(rises) > 1 and min(rises) * max(rises) > 0 and not changes.effects.turns_among_the_rows(column)
    return is_one_way and effect.changes[0].scale != "model"


def _overall(changes: Changes, effect: Effect) -> Change:
    """Over the stretches of the table together."""
    first, last = effect.changes[0].by, effect.changes[-1].by
    assert isinstance(first, Move) and isinstance(last, Move)
    return changes.effects.between(effect.column, first.start, last.end, {})


def _course(changes: Changes, effect: Effect) -> list[Text | None]:
    """Of a curve that keeps to one direction."""
    words, overall = changes.words, _overall(changes, effect)
    size = changes.sentence(overall)
    if not has_clear_bend(changes, effect.column):
        return [
            size,
            words.say(
                "The fit is a curve in {x}, though the data shows no clear bend.", x=changes.names.column(effect.column)
            ),
        ]
    assert (
        isinstance(overall.by, Move) and isinstance(overall.by.start, Fraction) and isinstance(overall.by.end, Fraction)
    )
    marks = overall.by.start, (overall.by.start + overall.by.end) / 2, overall.by.end
    contrasts = changes.effects.contrasts
    first, second = (abs(contrasts.value(contrasts.change(effect.column, *ends, {}))) for ends in pairwise(marks))
    is_plain = overall.scale == "percent" or not changes.subject.design.response.transform  # a root's pace means little
    term = words.term
    change = term("of a curve", "The rise") if overall.size.value > 0 else term("of a curve", "The fall")
    if overall.scale == "percent":
        change = words.plain("{pace} in percentage terms", pace=change)
    # A polynomial's finer shape is its own, so only the two halves are compared.
    if is_plain and second > PACE * first:
        return [size, words.say("{change} is steeper in the second half of that span.", change=change)]
    if is_plain and first > PACE * second:
        return [size, words.say("{change} is steeper in the first half of that span.", change=change)]
    return [size, words.say("{change} is not steady.", change=change)]
