"""What becomes of page one's finding once a fault is remedied."""

from collections.abc import Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import NamedTuple

from reportgen.fitting.diagnostics import ROWS_KEPT
from reportgen.fitting.findings import Verdict
from reportgen.fitting.remedies import remedied
from reportgen.i18n.text import Text, joined
from reportgen.prose.changes import Changes
from reportgen.prose.curves import WIGGLE
from reportgen.prose.effects import Change, Effects, Move
from reportgen.prose.headline import has_a_lead, stated_changes, told
from reportgen.prose.in_turn import is_told_by_group
from reportgen.prose.subject import Subject

MOST_SHIFT, MUCH_WIDER = Fraction(1, 10), Fraction(4, 3)  # of a figure, and of its interval
FAR_WIDER = Fraction(7, 4)
NOTABLE_SHIFT, LARGE_SHIFT, MUCH_NARROWER = Fraction(1, 4), Fraction(1, 3), Fraction(3, 2)


class Shaken(NamedTuple):
    """The table's other entries, where a remedy changes them."""

    columns: tuple[str, ...] = ()
    flipped: tuple[str, ...] = ()  # those of them whose verdicts it changes
    outcomes: Mapping[str, str] = MappingProxyType({})  # what becomes of each, where a clause can say


class Consequence(NamedTuple):
    text: Text | None = None  # to follow a clause that names the remedy; None if the finding stands as it is
    is_grave: bool = False
    keeps_the_link: bool = False  # so that only its size is in doubt
    is_borderline: bool = False  # so that it qualifies the verdict, and does not overturn it
    shaken: Shaken = Shaken()


def consequence(changes: Changes, verdict: Verdict, *, is_bent: bool) -> Consequence | None:
    """None where that cannot be told. `is_bent` says that a break opens the page, in place of the fit's one slope."""
    result = remedied(changes.result, verdict)
    if result is None or result.response_kind != changes.result.response_kind:
        return None
    after = Effects(result)
    term = changes.words.term
    figure = term("what changes", "the overall slope") if is_bent else term("what changes", "the main figure")
    if not (is_bent or changes.effects.focus):  # the caution may have just named another predictor
        figure = term("what changes", "the figure for {x}", x=changes.names.column(changes.effects.lead.column))
    found = _of_the_lead(changes, after, figure) if has_a_lead(changes) else _of_the_whole(changes, after)
    return found._replace(shaken=shaken_by(changes, after)) if found else None


def _of_the_whole(changes: Changes, after: Effects) -> Consequence | None:
    """For an opening that tells all the predictors together."""
    tests = [each.result.inference.overall for each in (changes.effects, after)]
    if not all(tests):
        return None
    say = changes.words.say
    match [changes.result.inference.is_clear(test.p_value) for test in tests if test]:
        case [True, False]:
            return Consequence(say("The factors show no clear link, so do not rely on it yet."), is_grave=True)
        case [False, True]:
            return Consequence(say("The factors together do show a link, so do not rule one out."), is_grave=True)
    return Consequence()


def _of_the_lead(changes: Changes, after: Effects, figure: str) -> Consequence | None:
    lead, say = changes.effects.lead, changes.words.say
    x = changes.names.column(lead.column)
    if is_told_by_group(changes, lead):
        return _of_the_size(changes, after, figure)
    match changes.effects.is_clear(lead), after.tests_clear(lead.column):
        case True, True:
            return _of_the_size(changes, after, figure)
        case True, False if after.is_borderline(lead.column):
            text = say("The link with {x} falls just short of clear, so the evidence is borderline.", x=x)
            return Consequence(text, is_grave=True, is_borderline=True)
        case True, False:
            is_single = lead.kind == "single" and not lead.split_by and after.of(lead.column).kind == "single"
            interval = changes.interval(after.again(lead.changes[0], None)) if is_single else ""
            text = say(
                "The link with {x} is no longer clear{interval}, so do not rely on it yet.", x=x, interval=interval
            )
            return Consequence(text, is_grave=True)
        case False, True if after.is_borderline(lead.column):
            text = say("The link with {x} becomes just clear, so the evidence is borderline.", x=x)
            return Consequence(text, is_grave=True, is_borderline=True)
        case False, True if lead.kind == "single" and not lead.split_by and after.of(lead.column).kind == "single":
            retold = Changes(Subject(after.result, changes.words), after)
            return Consequence(told(retold, after.of(lead.column))[0], is_grave=True)
        case False, True:
            return Consequence(say("The link with {x} becomes clear, so do not rule it out.", x=x), is_grave=True)
        case False, False if lead.kind == "single" and not lead.split_by and after.of(lead.column).kind == "single":
            return _of_no_link(changes, after)
        case False, False if _comes_close(changes, after):
            return Consequence(say("The link with {x} is nearly clear, so do not rule it out.", x=x))
        case False, False:
            return Consequence()
    return None


def _comes_close(changes: Changes, after: Effects) -> bool:
    column = changes.effects.lead.column
    return after.is_borderline(column) and not changes.effects.is_borderline(column)


def _of_no_link(changes: Changes, after: Effects) -> Consequence:
    """What it rules out can still change."""
    old, say = changes.effects.lead.changes[0], changes.words.say
    new = after.again(old, None)
    interval = changes.interval(new)
    if _comes_close(changes, after):
        return Consequence(say("There is still no clear link, though it comes close{interval}.", interval=interval))
    if _width(new) > MUCH_WIDER * _width(old):
        return Consequence(
            say("There is still no clear link, and the estimate is less precise{interval}.", interval=interval)
        )
    if abs(new.size.value - old.size.value) > max(LARGE_SHIFT * abs(old.size.value), MOST_SHIFT * _width(old)):
        sizes = {"new": changes.signed(new, like=old), "old": changes.signed(old)}
        return Consequence(
            say("There is still no clear link, but the estimate is about {new} instead of {old}.", **sizes)
        )
    if _was_swollen_by_a_few(changes, after, old, new):
        return Consequence(
            say("There is still no clear link, but the estimate is more precise{interval}.", interval=interval)
        )
    return Consequence()


def _was_swollen_by_a_few(changes: Changes, after: Effects, old: Change, new: Change) -> bool:
    """As an interval is by a gross error."""
    return 0 < changes.result.fit.n - after.result.fit.n < ROWS_KEPT and _width(old) > MUCH_NARROWER * _width(new)


def _of_the_size(changes: Changes, after: Effects, figure: str) -> Consequence | None:
    """A finding stands if each of its figures stays within its own interval."""
    lead, say = changes.effects.lead, changes.words.say
    pairs = [(old, after.again(old, lead.split_by)) for old in stated_changes(changes)]
    if not pairs or any(old.scale != new.scale for old, new in pairs):
        return None
    if pairs[0][0].group is not None:
        return _of_the_groups(changes, after, pairs)
    if len(pairs) > 1:
        return _of_the_stretches(changes, pairs)
    ((old, new),) = pairs
    if not old.size.excludes_zero:
        return None
    if not new.size.excludes_zero:
        return Consequence(say("That figure is no longer clear, so do not rely on it yet."), is_grave=True)
    if old.size.value * new.size.value < 0:
        return Consequence(say("The link runs the other way, so do not rely on it yet."), is_grave=True)
    shift, is_within = abs(new.size.value / old.size.value - 1), _is_within(new.size.value, old)
    if shift > (MOST_SHIFT if is_within else MOST_SHIFT / 2):
        values = {"figure": figure, "old": changes.size(old), "new": changes.size_like(new, old)}
        if is_within and shift <= NOTABLE_SHIFT:
            return Consequence(say("The finding stands: {figure} is {new}, inside the original interval.", **values))
        text = say("The link is still clear, but {figure} is {new} instead of {old}.", **values)
        return Consequence(text, is_grave=shift > (LARGE_SHIFT if is_within else NOTABLE_SHIFT), keeps_the_link=True)
    if _width(new) > MUCH_WIDER * _width(old):
        return Consequence(
            say("The main finding stands, but is less precise{interval}.", interval=changes.interval(new))
        )
    if _was_swollen_by_a_few(changes, after, old, new):
        return Consequence(
            say("The main finding stands, at {size}{interval}.", size=changes.size(new), interval=changes.interval(new))
        )
    return Consequence(_whether_it_varies(changes, after))


def _whether_it_varies(changes: Changes, after: Effects) -> Text | None:
    """Where the verdict on the leading interaction changes."""
    lead = changes.effects.lead
    partners = changes.effects.partners(lead.column)
    before, later = ([each.varies(lead.column, name) for name in partners] for each in (changes.effects, after))
    if before == later:
        return None
    other, now = next((name, then) for name, was, then in zip(partners, before, later, strict=True) if was != then)
    if now:
        return changes.words.say("The link clearly varies with {other}.", other=changes.names.column(other))
    return changes.words.say(
        "It is no longer clear that the link varies with {other}.", other=changes.names.column(other)
    )


def _of_the_stretches(changes: Changes, pairs: list[tuple[Change, Change]]) -> Consequence:
    """Each of which the opening gives."""
    old, new = max(pairs, key=lambda pair: abs(pair[1].size.value / pair[0].size.value - 1))
    assert isinstance(old.by, Move)
    say, shift = changes.words.say, abs(new.size.value / old.size.value - 1)
    ends = {"start": changes.value(old.column, old.by.start), "end": changes.value(old.column, old.by.end)}
    is_main = 2 * abs(old.size.value) >= max(abs(each.size.value) for each, _ in pairs)
    has_turn = changes.effects.has_clear_turn(old.column)
    if not new.size.excludes_zero or old.size.value * new.size.value < 0:
        text = say("The change from {start} to {end} is no longer clear, so do not rely on it yet.", **ends)
        return Consequence(text, is_grave=is_main or has_turn)
    if shift <= MOST_SHIFT:
        is_wider = any(_width(then) > MUCH_WIDER * _width(now) for now, then in pairs)
        return Consequence(
            say("The main finding stands, but is less precise{interval}.", interval="") if is_wider else None
        )
    sizes = {"new": changes.size_like(new, old), "old": changes.size(old)}
    text = say("The change from {start} to {end} is {new} instead of {old}.", **ends, **sizes)
    return Consequence(text, is_grave=is_main and shift > LARGE_SHIFT, keeps_the_link=True)


def _of_the_groups(changes: Changes, after: Effects, pairs: list[tuple[Change, Change]]) -> Consequence:
    """For a link that is told in each group."""
    lead, say = changes.effects.lead, changes.words.say
    assert lead.split_by is not None
    unsettled = _whether_it_varies(changes, after)
    lost = [old.group for old, new in pairs if old.size.excludes_zero and not new.size.excludes_zero]
    if names := [changes.split_group(lead.split_by, group) for group in lost if group is not None]:
        text = say("There is no longer a clear link for {groups}.", groups=changes.words.listing(names))
        is_all = not any(new.size.excludes_zero for _, new in pairs)
        return Consequence(joined(text, unsettled), is_grave=is_all)
    old, new = max(pairs, key=lambda pair: abs(pair[1].size.value - pair[0].size.value))
    if abs(new.size.value - old.size.value) <= MOST_SHIFT * max(abs(each.size.value) for each, _ in pairs):
        return Consequence(unsettled)
    told = pairs if len(pairs) == 2 else [(old, new)]  # of two, the reader weighs one against the other
    figures = [
        changes.in_its_group(changes.signed(then, like=now), lead.split_by, now.group)
        for now, then in told
        if now.group is not None
    ]
    moved = changes.words.say_count(
        "The figure becomes about {new}.",
        "The figures become about {new}.",
        len(figures),
        new=changes.words.listing(figures),
    )
    if len(pairs) == 2 and not unsettled and changes.effects.varies(lead.column, lead.split_by):
        unsettled = say("Those still differ clearly.")
    return Consequence(joined(moved, unsettled), is_grave=not _is_within(new.size.value, old), keeps_the_link=True)


def _width(change: Change) -> Fraction:
    low, high = change.size.limits or (Fraction(0), Fraction(0))
    return high - low


def _is_within(value: Fraction, change: Change) -> bool:
    return change.size.limits is not None and change.size.limits[0] <= value <= change.size.limits[1]


def _single(changes: Changes, after: Effects, column: str) -> tuple[Change, Change] | None:
    """Its one figure, before and after."""
    effect = changes.effects.of(column)
    if effect.kind != "single" or effect.split_by or after.of(column).kind != "single":
        return None
    new = after.again(effect.changes[0], None)
    return (effect.changes[0], new) if new.scale == effect.changes[0].scale else None


def _has_moved(changes: Changes, after: Effects, column: str) -> bool:
    effect = changes.effects.of(column)
    if effect.kind == "levels" and not effect.is_long:
        return any(_is_far(old, after.again(old, None)) for old in effect.changes if old.size.excludes_zero)
    pair = _single(changes, after, column)
    return pair is not None and (_is_far(*pair) or _width(pair[1]) > FAR_WIDER * _width(pair[0]))


def _is_far(old: Change, new: Change) -> bool:
    most = NOTABLE_SHIFT if _is_within(new.size.value, old) else MOST_SHIFT
    return new.scale == old.scale and abs(new.size.value / old.size.value - 1) > most


def _outcome(changes: Changes, after: Effects, column: str) -> str | None:
    term, was, now = changes.words.term, changes.effects.is_clear(changes.effects.of(column)), after.tests_clear(column)
    if not (pair := _single(changes, after, column)):
        return None
    size = changes.signed(pair[1], like=pair[0])
    if was == now and not _is_far(*pair):
        return term("what becomes of a result", "it is far less precise{interval}", interval=changes.interval(pair[1]))
    if was == now:
        return term("what becomes of a result", "it is about {size}", size=size)
    if now:
        return term("what becomes of a result", "it is clear, at about {size}", size=size)
    return term("what becomes of a result", "it is no longer clear, at about {size}", size=size)


def _stretch_lost(changes: Changes, after: Effects) -> str | None:
    """Of a leading curve, where the table has more of them than the opening."""
    lead = changes.effects.lead
    if not (lead.kind == "curve" and changes.effects.is_clear(lead) and after.tests_clear(lead.column)):
        return None
    least = WIGGLE * max(abs(each.size.value) for each in lead.changes)
    for each in lead.changes:
        is_shown = each.size.excludes_zero and abs(each.size.value) >= least and each not in stated_changes(changes)
        if is_shown and isinstance(each.by, Move) and not after.again(each, None).size.excludes_zero:
            start, end = (changes.value(each.column, at) for at in (each.by.start, each.by.end))
            return changes.words.term(
                "what becomes of a result", "the change from {start} to {end} is no longer clear", start=start, end=end
            )
    return None


def shaken_by(changes: Changes, after: Effects, bent: str | None = None) -> Shaken:
    effects = changes.effects
    lead = effects.lead.column if has_a_lead(changes) else bent
    others = [name for name in effects.focus or effects.design.columns if name != lead]
    verdicts = {name: {effects.is_clear(effects.of(name)), after.tests_clear(name)} for name in others}
    flipped = tuple(name for name in others if verdicts[name] == {True, False})
    moved = [name for name in others if verdicts[name] == {True} and _has_moved(changes, after, name)]
    outcomes = {name: told for name in (*flipped, *moved) if (told := _outcome(changes, after, name))}
    if lead and not bent and (lost := _stretch_lost(changes, after)):
        moved.append(lead)
        outcomes[lead] = lost
    return Shaken((*flipped, *moved), flipped, outcomes)
