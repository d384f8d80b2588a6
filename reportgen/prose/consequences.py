"""What becomes of page one's finding once a fault is remedied."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from reportgen.fitting.diagnostics import ROWS_KEPT
from reportgen.fitting.findings import Verdict
from reportgen.fitting.remedies import remedied
from reportgen.i18n.text import Text, continuing, joined
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Change, Effects, Move
from reportgen.prose.headline import has_a_lead, stated_changes, told
from reportgen.prose.subject import Subject

MOST_SHIFT, MUCH_WIDER = Fraction(1, 10), Fraction(4, 3)  # of a figure, and of its interval
NOTABLE_SHIFT, LARGE_SHIFT, MUCH_NARROWER = Fraction(1, 4), Fraction(1, 3), Fraction(3, 2)


class Consequence(NamedTuple):
    text: Text | None = None  # to follow a clause that names the remedy; None if the finding stands as it is
    is_grave: bool = False
    keeps_the_link: bool = False  # so that only its size is in doubt
    changed: Text | None = None  # what becomes of the table's other entries
    others: Text | None = None  # the same, to follow `text`
    unsettled: tuple[str, ...] = ()  # those entries


class OtherLinks(NamedTuple):
    text: Text
    columns: tuple[str, ...]


def consequence(changes: Changes, verdict: Verdict) -> Consequence | None:
    """None where that cannot be told."""
    result = remedied(changes.result, verdict)
    if result is None or result.response_kind != changes.result.response_kind:
        return None
    after = Effects(result)
    found = _of_the_lead(changes, after) if has_a_lead(changes) else _of_the_whole(changes, after)
    if found is None:
        return None
    others = other_links(changes, after)
    then = changes.words.say("In that case, {outcome}", outcome=continuing(others.text)) if others.text else None
    lead = (changes.effects.lead.column,) if found.keeps_the_link else ()
    return found._replace(changed=others.text, others=then, unsettled=(*lead, *others.columns))


def _is_clear(effects: Effects, column: str, partner: str | None = None) -> bool | None:
    test = effects.contrasts.test(column, partner)
    return None if test is None else effects.result.inference.is_clear(test.p_value)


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


def _of_the_lead(changes: Changes, after: Effects) -> Consequence | None:
    lead, say = changes.effects.lead, changes.words.say
    x = changes.names.column(lead.column)
    match changes.effects.is_clear(lead), _is_clear(after, lead.column):
        case True, True:
            return _of_the_size(changes, after)
        case True, False if after.is_borderline(lead.column):
            text = say("The link with {x} falls just short of clear, so the evidence is borderline.", x=x)
            return Consequence(text, is_grave=True)
        case True, False:
            is_single = lead.kind == "single" and not lead.split_by and after.of(lead.column).kind == "single"
            interval = changes.interval(after.again(lead.changes[0], None)) if is_single else ""
            text = say(
                "The link with {x} is no longer clear{interval}, so do not rely on it yet.", x=x, interval=interval
            )
            return Consequence(text, is_grave=True)
        case False, True if after.is_borderline(lead.column):
            text = say("The link with {x} becomes just clear, so the evidence is borderline.", x=x)
            return Consequence(text, is_grave=True)
        case False, True if lead.kind == "single" and not lead.split_by and after.of(lead.column).kind == "single":
            retold = Changes(Subject(after.result, changes.words), after)
            return Consequence(told(retold, after.of(lead.column))[0], is_grave=True)
        case False, True:
            return Consequence(say("The link with {x} becomes clear, so do not rule it out.", x=x), is_grave=True)
        case False, False if after.is_borderline(lead.column) and not changes.effects.is_borderline(lead.column):
            return Consequence(say("The link with {x} is nearly clear, so do not rule it out.", x=x), is_grave=True)
        case False, False if lead.kind == "single" and not lead.split_by and after.of(lead.column).kind == "single":
            return _of_no_link(changes, after)
        case False, False:
            return Consequence()
    return None


def _of_no_link(changes: Changes, after: Effects) -> Consequence:
    """What it rules out can still change."""
    old, say = changes.effects.lead.changes[0], changes.words.say
    new = after.again(old, None)
    interval = changes.interval(new)
    if _width(new) > MUCH_WIDER * _width(old):
        return Consequence(
            say("There is still no clear link, and the estimate is less precise{interval}.", interval=interval)
        )
    if _was_swollen_by_a_few(changes, after, old, new):
        return Consequence(
            say("There is still no clear link, but the estimate is more precise{interval}.", interval=interval)
        )
    return Consequence()


def _was_swollen_by_a_few(changes: Changes, after: Effects, old: Change, new: Change) -> bool:
    """As an interval is by a gross error."""
    return 0 < changes.result.fit.n - after.result.fit.n < ROWS_KEPT and _width(old) > MUCH_NARROWER * _width(new)


def _of_the_size(changes: Changes, after: Effects) -> Consequence | None:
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
        text = say(
            "The link with {x} is still clear, but its size is {new} instead of {old}.",
            x=changes.names.column(lead.column),
            old=changes.size(old),
            new=changes.size_like(new, old),
        )
        is_grave = shift > (LARGE_SHIFT if is_within else NOTABLE_SHIFT)
        return Consequence(text, is_grave=is_grave, keeps_the_link=True)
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
    before, later = ([_is_clear(each, name, lead.column) for name in partners] for each in (changes.effects, after))
    if before == later:
        return None
    other = changes.names.listed(partners)
    return changes.words.say("The evidence that the link varies with {other} is borderline.", other=other)


def _of_the_stretches(changes: Changes, pairs: list[tuple[Change, Change]]) -> Consequence:
    """Each of which the opening gives."""
    old, new = max(pairs, key=lambda pair: abs(pair[1].size.value / pair[0].size.value - 1))
    assert isinstance(old.by, Move)
    say, shift = changes.words.say, abs(new.size.value / old.size.value - 1)
    ends = {"start": changes.value(old.column, old.by.start), "end": changes.value(old.column, old.by.end)}
    if not new.size.excludes_zero or old.size.value * new.size.value < 0:
        text = say("The change from {start} to {end} is no longer clear, so do not rely on it yet.", **ends)
        return Consequence(text, is_grave=True)
    if shift <= MOST_SHIFT:
        return Consequence()
    sizes = {"new": changes.size_like(new, old), "old": changes.size(old)}
    text = say("The change from {start} to {end} is {new} instead of {old}.", **ends, **sizes)
    return Consequence(text, is_grave=shift > LARGE_SHIFT, keeps_the_link=True)


def _of_the_groups(changes: Changes, after: Effects, pairs: list[tuple[Change, Change]]) -> Consequence:
    """For a link that is told in each group."""
    lead, say = changes.effects.lead, changes.words.say
    assert lead.split_by is not None
    unsettled = _whether_it_varies(changes, after)
    old, new = max(pairs, key=lambda pair: abs(pair[1].size.value - pair[0].size.value))
    if abs(new.size.value - old.size.value) <= MOST_SHIFT * max(abs(each.size.value) for each, _ in pairs):
        return Consequence(unsettled)
    assert old.group is not None
    moved = say(
        "The figure for {x} becomes about {new}, instead of {old}.",
        x=changes.split_group(lead.split_by, old.group),
        new=changes.signed(new, like=old),
        old=changes.signed(old),
    )
    return Consequence(joined(moved, unsettled), is_grave=not _is_within(new.size.value, old), keeps_the_link=True)


def _width(change: Change) -> Fraction:
    low, high = change.size.limits or (Fraction(0), Fraction(0))
    return high - low


def _is_within(value: Fraction, change: Change) -> bool:
    return change.size.limits is not None and change.size.limits[0] <= value <= change.size.limits[1]


def _moved(changes: Changes, after: Effects, column: str) -> dict[str, str] | None:
    """Its `old` and `new` figures, where the new one leaves the old interval."""
    effect = changes.effects.of(column)
    if effect.kind != "single" or effect.split_by or after.of(column).kind != "single":
        return None
    (old,) = effect.changes
    new = after.again(old, None)
    most = NOTABLE_SHIFT if _is_within(new.size.value, old) else MOST_SHIFT
    is_near = abs(new.size.value / old.size.value - 1) <= most
    if is_near or new.scale != old.scale:
        return None
    return {"x": changes.names.column(column), "new": changes.signed(new, like=old), "old": changes.signed(old)}


def _stretches_lost(changes: Changes, after: Effects) -> Iterator[Text]:
    """Of a leading curve, where the table has more of them than the opening."""
    lead = changes.effects.lead
    is_clear = lead.kind == "curve" and changes.effects.is_clear(lead) and _is_clear(after, lead.column)
    for old in lead.changes if is_clear else ():
        assert isinstance(old.by, Move)
        is_lost = old.size.excludes_zero and not after.again(old, None).size.excludes_zero
        if is_lost and old not in stated_changes(changes):
            start, end = (changes.value(old.column, at) for at in (old.by.start, old.by.end))
            yield changes.words.say("The change from {start} to {end} is no longer clear.", start=start, end=end)


def other_links(changes: Changes, after: Effects, bent: str | None = None) -> OtherLinks:
    """The table's other entries whose verdicts or figures change."""
    effects, say, listed = changes.effects, changes.words.say, changes.names.listed
    lead = effects.lead.column if has_a_lead(changes) else bent
    others = [name for name in effects.focus or effects.design.columns if name != lead]
    verdicts = {name: (effects.is_clear(effects.of(name)), _is_clear(after, name)) for name in others}
    pairs = (True, False), (False, True), (True, True)
    lost, gained, kept = ([name for name in others if verdicts[name] == pair] for pair in pairs)
    name, moved = next(((name, each) for name in (*lost, *kept) if (each := _moved(changes, after, name))), ("", None))
    sentences = [
        say("The link with {x} is no longer clear.", x=listed(lost, 3)) if lost else None,
        say("The link with {x} becomes clear.", x=listed(gained, 3)) if gained else None,
    ]
    if moved and lost == [name]:
        sentences[0] = say("The link with {x} is no longer clear, at about {new} instead of {old}.", **moved)
    elif moved:
        sentences.append(say("The figure for {x} becomes about {new}, instead of {old}.", **moved))
    sentences += _stretches_lost(changes, after) if lead and not bent else []
    return OtherLinks(joined(*sentences), tuple(dict.fromkeys(filter(None, (*lost, *gained, name)))))
