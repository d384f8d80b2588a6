"""A report's finding, where it interacts: as one average, or for each value of the other predictor in turn."""

from reportgen.i18n.text import Text, joined
from reportgen.prose.by_group import by_group
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Change, Effect, Move

MODEST_PER_CENT = 30  # up to which the ratio of two gaps is about their difference


def groups_in_turn(changes: Changes, effect: Effect) -> list[Text | None]:
    assert effect.split_by is not None
    groups, unclear = by_group(changes, effect), _unclear_groups(changes, effect)
    varies = changes.effects.varies(effect.column, effect.split_by)
    if varies and (gap := _gap_between_two(changes, effect)):
        return [joined(groups, _how_far_apart(changes, gap)), unclear]  # their difference is the finding
    return [groups, unclear, _whether_it_varies(changes, effect.split_by, varies)]


def pooled(changes: Changes, effect: Effect) -> Change | None:
    """The one figure that leads, where it is not clear that the groups have their own. It must bear out the verdict."""
    if not effect.split_by or changes.effects.varies(effect.column, effect.split_by) is not False:
        return None
    overall, is_clear = changes.effects.again(effect.changes[0], None), changes.effects.is_clear(effect)
    is_at_odds = not is_clear and _is_clear_in_a_group(effect)
    return overall if overall.size.excludes_zero == is_clear and not is_at_odds else None


def is_told_by_group(changes: Changes, effect: Effect) -> bool:
    """Whether the finding is its groups' own figures, so that no verdict on the link as a whole is given."""
    if not effect.split_by or pooled(changes, effect):
        return False
    return _is_clear_in_a_group(effect) or bool(changes.effects.varies(effect.column, effect.split_by))


def _is_clear_in_a_group(effect: Effect) -> bool:
    return bool(effect.split_by) and any(each.size.excludes_zero for each in effect.changes)


def _unclear_groups(changes: Changes, effect: Effect) -> Text | None:
    """Whose figures the opening has just given like any other."""
    assert effect.split_by is not None
    unclear = [each.group for each in effect.changes if each.size.excludes_zero is False and each.group is not None]
    is_clear = changes.effects.is_clear(effect) or changes.effects.varies(effect.column, effect.split_by)
    if _is_clear_in_a_group(effect) and not is_clear:
        return changes.words.say("Taken together, those figures fall short of a clear link.")
    if not unclear or not is_clear:
        return None
    if len(unclear) == len(effect.changes):
        return changes.words.say("Taken alone, each of those figures could be chance.")
    names = [changes.split_group(effect.split_by, group) for group in unclear]
    return changes.words.say_count(
        "The figure for {groups} could be chance.",
        "The figures for {groups} could be chance.",
        len(names),
        groups=changes.words.listing(names),
    )


def _how_far_apart(changes: Changes, gap: Change) -> Text:
    words, size = changes.words, changes.size(gap)
    if gap.scale == "percent":
        size = words.plain("{size} in relative terms", size=size)
    return words.say(
        "Those two figures differ clearly, by {size}{interval}.", size=size, interval=changes.interval(gap)
    )


def _whether_it_varies(changes: Changes, column: str, varies: bool | None) -> Text | None:
    if varies is None:
        return None
    words, other = changes.words, changes.names.column(column)
    if varies:
        return words.say("The link clearly varies with {other}.", other=other)
    return words.say("It is not clear that the link really varies with {other}.", other=other)


def _gap_between_two(changes: Changes, effect: Effect) -> Change | None:
    """Where each of two groups has its own figure."""
    first, *rest = effect.changes
    if not effect.split_by or len(rest) != 1 or not changes.effects.groups(effect.split_by):
        return None
    is_modest = isinstance(first.by, Move) and all(abs(each.size.value) < MODEST_PER_CENT for each in effect.changes)
    if first.scale == "percent" and not is_modest:
        return None
    start, end = ({effect.split_by: group} for group in changes.effects.values_of(effect.split_by))
    gap = changes.effects.difference(first, end, start)
    return gap if gap.scale == first.scale else None
