"""A report's finding, where its predictor is a category of three levels or more."""

from reportgen.fitting.contrasts import Value
from reportgen.i18n.text import Text, capitalised, joined
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Change, Effect, Move
from reportgen.prose.interpretation import spread_of_levels

ALIKE = 0.9  # a gap, as a share of the widest


def levels_told(changes: Changes, effect: Effect) -> list[Text | None]:
    if changes.effects.is_clear(effect) is False:
        return [_widest_gap(changes, effect), lone_groups_aside(changes, effect)]
    if changes.effects.is_clear(effect) is None:
        return [spread_of_levels(changes, effect)]
    gap = _between_levels(changes, stated_gap(changes, effect))
    if changes.from_the_reference(effect):
        return [gap, _like_the_widest(changes, effect) or _close_to_the_widest(changes, effect)]
    return [gap, lone_groups_aside(changes, effect), _close_seconds(changes, effect)]


def _level_named(changes: Changes, column: str, level: Value) -> str:
    if plain := changes.plain_groups(column):
        return plain[level]
    return changes.words.plain("“{level}”", level=changes.value(column, level))


def _between_levels(changes: Changes, gap: Change) -> Text:
    assert isinstance(gap.by, Move)
    say, values = changes.words.say, {"size": changes.size(gap), "interval": changes.interval(gap)}
    values |= {"one": _level_named(changes, gap.column, gap.by.end)}
    values |= {"other": _level_named(changes, gap.column, gap.by.start)}
    named = {"what": changes.level(gap.scale), "x": changes.names.column(gap.column)}
    first = say("{what} differs clearly by {x}.", **named)
    if changes.effects.is_borderline(gap.column):
        first = say("{what} seems to differ by {x}.", **named)
    if changes.from_the_reference(changes.effects.of(gap.column)):
        if gap.size.value > 0:
            second = say(
                "Compared with {other}, the widest gap is for {one}: {size} higher{interval}.",
                **values,
            )
        else:
            second = say("Compared with {other}, the widest gap is for {one}: {size} lower{interval}.", **values)
    elif gap.size.value > 0:
        second = say("At the widest gap, it is {size} higher for {one} than for {other}{interval}.", **values)
    else:
        second = say("At the widest gap, it is {size} lower for {one} than for {other}{interval}.", **values)
    return joined(capitalised(first), second)


def _like_the_widest(changes: Changes, effect: Effect) -> Text | None:
    widest = changes.widest_from_the_reference(effect)
    alike = [
        _level_named(changes, effect.column, each.by.end)
        for each in effect.changes
        if isinstance(each.by, Move) and each != widest and each.size.value / widest.size.value > ALIKE
    ]
    return (
        changes.words.say("The gap is much the same for {others}.", others=changes.words.listing(alike, 3))
        if alike
        else None
    )


def _close_to_the_widest(changes: Changes, effect: Effect) -> Text | None:
    """The next widest gap on its side, if that is clear too and they cannot be told apart."""
    widest = changes.widest_from_the_reference(effect)
    rivals = [each for each in effect.changes if each != widest and each.size.value * widest.size.value > 0]
    rival = max(rivals, key=lambda each: abs(each.size.value), default=None)
    if not (rival and rival.size.excludes_zero and isinstance(rival.by, Move) and isinstance(widest.by, Move)):
        return None
    if changes.effects.between(effect.column, rival.by.end, widest.by.end, {}).size.excludes_zero:
        return None
    one, other = (_level_named(changes, effect.column, each.end) for each in (widest.by, rival.by))
    pair = changes.words.plain("between {one} and {other}", one=one, other=other)
    return changes.words.say("There is no clear gap {pair}.", pair=pair)


def stated_gap(changes: Changes, effect: Effect) -> Change:
    """It runs the same way as the table's, if the reference is one of its ends."""
    if changes.ranked_levels(effect)[-1] == changes.subject.design.levels[effect.column][0]:
        return changes.widest_from_the_reference(effect)
    return changes.from_the_reference(effect) or changes.extremes(effect)


def lone_groups_aside(changes: Changes, effect: Effect) -> Text | None:
    if len(changes.ranked_levels(effect)) == len(changes.subject.design.levels[effect.column]):
        return None
    return changes.words.say("That leaves aside any group with very few cases.")


def _close_seconds(changes: Changes, effect: Effect) -> Text | None:
    """The highest or the lowest level may hold its place only by chance."""
    column, ranked = effect.column, changes.ranked_levels(effect)
    if changes.result.ignores_uneven_spread:
        return None  # one pair's plain interval could be far off
    pairs = []
    for end, runner_up in ((ranked[-1], ranked[-2]), (ranked[0], ranked[1])):
        gap = changes.effects.between(column, runner_up, end, {}).size
        if gap.limits and not gap.excludes_zero:
            names = {"one": _level_named(changes, column, end), "other": _level_named(changes, column, runner_up)}
            pairs.append(changes.words.plain("between {one} and {other}", **names))
    if not pairs:
        return None
    if len(pairs) == 1:
        return changes.words.say("There is no clear gap {pair}.", pair=pairs[0])
    return changes.words.say("There is no clear gap {top}, nor {bottom}.", top=pairs[0], bottom=pairs[1])


def _widest_gap(changes: Changes, effect: Effect) -> Text:
    gap = changes.extremes(effect)
    assert isinstance(gap.by, Move)
    say, values = changes.words.say, {"size": changes.size(gap)}
    values |= {"high": _level_named(changes, effect.column, gap.by.end)}
    values |= {"low": _level_named(changes, effect.column, gap.by.start)}
    if not gap.size.excludes_zero:
        return say("The widest gap puts {high} {size} above {low}, and could be chance.", **values)
    return say(
        "The widest gap puts {high} {size} above {low}. Taken alone it would be clear, but the widest of several gaps "
        "can be that large by chance.",
        **values,
    )
