"""An interaction, as the change in each group."""

from reportgen.i18n.text import Text, Words, capitalised
from reportgen.prose.amounts import unsigned
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Change, Effect, Move, Step


def by_group(changes: Changes, effect: Effect) -> Text:
    first = effect.changes[0]
    is_one_way = all(each.size.excludes_zero and each.size.value * first.size.value > 0 for each in effect.changes)
    if is_one_way and (not changes.effects.is_literal or isinstance(first.by, Move)):
        sizes = [changes.amount(unsigned(changes.shown(each).value), each.scale) for each in effect.changes]
        values = _values(changes, effect, sizes)
        if isinstance(first.by, Move) and not changes.effects.groups(effect.column):
            return _over_a_range(changes, first, values)
        return _of_gaps(changes, first, values) if isinstance(first.by, Move) else _of_slopes(changes, first, values)
    has_names = not isinstance(first.by, Move) or _has_names(changes, effect.column)
    if changes.effects.is_literal or not has_names or not all(each.size.value for each in effect.changes):
        return _with_signs(changes, first, _values(changes, effect, list(map(changes.signed, effect.changes))))
    sizes = [_with_direction(changes, each, is_first=each is first) for each in effect.changes]
    values = _values(changes, effect, sizes, is_hedged=True)
    if isinstance(first.by, Move):
        return capitalised(changes.words.say("{what} for {one}, compared with {other}, is {sizes}.", **values))
    return changes.words.say("{each} goes with {sizes}.", each=changes.each(first.by), **values)


def _has_names(changes: Changes, column: str) -> bool:
    return bool(changes.plain_groups(column)) or changes.speaks(column)


def _values(changes: Changes, effect: Effect, sizes: list[str], *, is_hedged: bool = False) -> dict[str, Words]:
    words, first = changes.words, effect.changes[0]
    placed = [_in_its_group(changes, effect, each, size) for each, size in zip(effect.changes, sizes, strict=True)]
    is_exact = is_hedged or all(changes.shown(change).value.is_exact for change in effect.changes)
    values: dict[str, Words] = {
        "x": changes.names.column(effect.column),
        "y": changes.response(first.scale),
        "what": changes.level(first.scale),
        "sizes": words.hedged(words.listing(placed), is_exact=is_exact),
    }
    if isinstance(first.by, Move):
        values["start"], values["end"] = (changes.value(effect.column, at) for at in (first.by.start, first.by.end))
        values |= changes.pair(effect.column, first.by) if _has_names(changes, effect.column) else {}
    return values


def _in_its_group(changes: Changes, effect: Effect, change: Change, size: str) -> str:
    assert effect.split_by is not None and change.group is not None
    return changes.in_its_group(size, effect.split_by, change.group, effect.changes[0].group)


def _with_direction(changes: Changes, change: Change, *, is_first: bool) -> str:
    plain, size, is_up = changes.words.plain, changes.size(change), change.size.value > 0
    if isinstance(change.by, Move):
        return plain("{size} higher", size=size) if is_up else plain("{size} lower", size=size)
    told = plain("an increase of {size}", size=size) if is_up else plain("a decrease of {size}", size=size)
    return plain("{change} in {y}", change=told, y=changes.response(change.scale)) if is_first else told


def _with_signs(changes: Changes, first: Change, values: dict[str, Words]) -> Text:
    say = changes.words.say
    if "one" in values:
        return say("For {one} against {other}, the difference in {y} is {sizes}.", **values)
    if isinstance(first.by, Move):
        return say("Where {x} is {end} rather than {start}, the difference in {y} is {sizes}.", **values)
    if period := changes.period(first.by):
        return say("The change in {y} per {period} is {sizes}.", period=period, **values)
    return say("For each extra {step} of {x}, the change in {y} is {sizes}.", **values | changes.step(first.by))


def _over_a_range(changes: Changes, first: Change, values: dict[str, Words]) -> Text:
    if first.size.value > 0:
        return changes.words.say("As {x} goes from {start} to {end}, {what} rises by {sizes}.", **values)
    return changes.words.say("As {x} goes from {start} to {end}, {what} falls by {sizes}.", **values)


def _of_gaps(changes: Changes, first: Change, values: dict[str, Words]) -> Text:
    say, is_up = changes.words.say, first.size.value > 0
    if "one" in values and is_up:
        return capitalised(say("{what} is higher for {one} than for {other}: by {sizes}.", **values))
    if "one" in values:
        return capitalised(say("{what} is lower for {one} than for {other}: by {sizes}.", **values))
    if is_up:
        return capitalised(say("{what} is higher where {x} is {end} than where it is {start}: by {sizes}.", **values))
    return capitalised(say("{what} is lower where {x} is {end} than where it is {start}: by {sizes}.", **values))


def _of_slopes(changes: Changes, first: Change, values: dict[str, Words]) -> Text:
    assert isinstance(first.by, Step)
    say, is_up = changes.words.say, first.size.value > 0
    if period := changes.period(first.by):
        if is_up:
            return say("The trend in {y} is a rise, per {period}, of {sizes}.", period=period, **values)
        return say("The trend in {y} is a fall, per {period}, of {sizes}.", period=period, **values)
    if is_up:
        return say("{each} goes with an increase in {y} of {sizes}.", each=changes.each(first.by), **values)
    return say("{each} goes with a decrease in {y} of {sizes}.", each=changes.each(first.by), **values)
