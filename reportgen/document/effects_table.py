"""The summary's table: for each predictor, a step, the change that goes with it, and the interval."""

from typing import NamedTuple

import numpy as np

from reportgen.data.table import Labels
from reportgen.document.blocks import TableBlock
from reportgen.document.tables import text_column
from reportgen.fitting.design import Factor
from reportgen.i18n.text import Text, joined
from reportgen.i18n.units import is_scaled
from reportgen.i18n.wording import NO_VALUE
from reportgen.prose.cautions import Cautions
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Change, Effect, Move, Scale
from reportgen.prose.in_turn import pooled
from reportgen.prose.levels import lone_groups_aside
from reportgen.prose.steps import tidied
from reportgen.prose.two_slopes import TwoSlopes

MOST_LEVEL_LINES = 4


class Entry(NamedTuple):
    name: str
    step: str
    change: str
    interval: str
    is_clear: bool | None
    mark: str = ""
    is_unsure: bool = False  # as a remedy changes its verdict


def effects_table(changes: Changes, cautions: Cautions, alone: Text, most_entries: int) -> TableBlock | None:
    """None where the opening sentences have said it all. `alone` ends its note."""
    effects, words = changes.effects, changes.words
    listed = [effects.of(name) for name in effects.focus]
    others = (cautions.tabled.effects.of(each.column) for each in effects.ranked if each is not effects.lead)
    listed = listed or [effects.lead, *others]
    slopes = cautions.bend.slopes if cautions.bend else None
    if len(listed) == 1 and not slopes and (len(listed[0].changes) < 2 or listed[0].is_long):
        return None
    scales = {change.scale for effect in listed for change in effect.changes}
    if not scales:
        return None
    scale = scales.pop() if len(scales) == 1 else None
    in_full = [each for each in listed if len(listed) == 1 or _has_clear_levels(changes, each)]
    lines = sum(len(each.changes) if each in in_full or each.kind != "levels" else 1 for each in listed)
    if lines + 2 * bool(slopes) > most_entries and len(listed) > 1:
        in_full = []
    entries: list[Entry] = []
    shown: list[Effect] = []
    for effect in listed:
        own = _entries(
            changes if effect is effects.lead else cautions.tabled, effect, scale, is_in_full=effect in in_full
        )
        own = [entry._replace(mark="*" * (effect.column in cautions.qualified)) for entry in own]
        if slopes and effect is effects.lead:
            own = _with_both_slopes(changes, slopes, scale)
        elif effect.column in cautions.unsure:
            own = [entry._replace(is_unsure=True) for entry in own]
        if entries and len(entries) + len(own) > most_entries:
            break
        entries += own
        shown.append(effect)
    are_groups = all(effects.groups(effect.column) for effect in shown)
    step = words.term("of two groups", "Comparison") if are_groups else words.term("what a change is for", "Step")
    columns = [
        text_column(words.term("a predictor", "Factor"), (entry.name for entry in entries)),
        text_column(step, (entry.step for entry in entries)),
        text_column(_header(changes, scale, are_groups), (entry.change for entry in entries)),
    ]
    if not changes.subject.fit.is_exact:
        clear = (_verdict(changes, entry) for entry in entries)
        columns += [
            text_column(
                words.plain("{level} interval", level=changes.subject.confidence), (entry.interval for entry in entries)
            ),
            text_column(words.term("whether a change is clear", "Clear?"), clear),
        ]
    y = changes.response(scale or "own")
    is_adjusted = len(changes.subject.design.columns) > 1 + (len(listed) == 1 and bool(listed[0].split_by))
    allowing = words.term("after what a chart shows", ", allowing for the other factors") if is_adjusted else ""
    if are_groups:
        caption = words.say("The gaps in {y} between groups{allowing}.", y=y, allowing=allowing)
    else:
        caption = words.say("The change in {y} for each step{allowing}.", y=y, allowing=allowing)
    bent = words.say("All but the overall slope allow for the bend.")
    note = joined(
        None if changes.subject.fit.is_exact else words.say("A change is clear if its interval excludes zero."),
        words.say("It is unsure if a further check disagrees.") if any(entry.is_unsure for entry in entries) else None,
        _note(changes, shown, listed[len(shown) :], in_full),
        None if cautions.tabled is changes else bent,
        alone,
    )
    if any(entry.mark for entry in entries):
        note = joined(note, "*", words.say("A caution on this page bears on it."))
    return TableBlock("effects", caption, tuple(columns), note or None)


def _verdict(changes: Changes, entry: Entry) -> str:
    term = changes.words.term
    if entry.is_clear is None:
        return NO_VALUE
    verdict = term("whether a change is clear", "yes") if entry.is_clear else term("whether a change is clear", "no")
    return (term("whether a change is clear", "unsure") if entry.is_unsure else verdict) + entry.mark


def _with_both_slopes(changes: Changes, slopes: TwoSlopes, scale: Scale | None) -> list[Entry]:
    lead = changes.effects.lead
    entries = []
    for stretch, side in slopes.stretches():
        entry = _entry(changes, lead, side.change, scale)
        entries.append(entry._replace(step=f"{entry.step}, {stretch}", is_unsure=side.state == "possible"))
    first, second, overall = entries
    return [first._replace(name=changes.names.column(lead.column)), second, overall._replace(mark="*")]


def _has_clear_levels(changes: Changes, effect: Effect) -> bool:
    """Few enough for a line each, and with lines that bear out its joint test."""
    is_shown = any(change.size.excludes_zero for change in effect.changes)
    return len(effect.changes) <= MOST_LEVEL_LINES and is_shown and bool(changes.effects.is_clear(effect))


def _written_out(changes: Changes, number: str) -> tuple[str, str]:
    """A number in a unit such as $1000 as sentences give it, and the words of its unit that are then left."""
    amount = changes.names.amount(number, Factor(changes.subject.design.response.column))
    digits, _, rest = amount.partition("\u00a0")
    return digits, rest


def _is_written_out(changes: Changes) -> bool:
    unit = changes.names.unit(Factor(changes.subject.design.response.column))
    return is_scaled(unit) and changes.words.decimal_mark == "."


def _header(changes: Changes, scale: Scale | None, are_groups: bool) -> str:
    words, response = changes.words, changes.subject.design.response
    unit = changes.names.unit(Factor(response.column)) if scale == "own" else None
    if unit and _is_written_out(changes):
        unit = _written_out(changes, "2")[1]
    if scale == "points" or unit == "%":
        unit = words.term("of a percentage", "% points")
    return (words.term("between two groups", "Gap") if are_groups else words.plain("Change")) + (
        f"\u00a0({unit})" if unit else ""
    )


def _entries(changes: Changes, effect: Effect, scale: Scale | None, *, is_in_full: bool) -> list[Entry]:
    words, name = changes.words, changes.names.column(effect.column)
    if effect.kind == "undirected":
        return [Entry(name, NO_VALUE, words.plain("no one direction"), NO_VALUE, changes.effects.is_clear(effect))]
    if effect.kind == "levels" and not is_in_full:
        gap, is_clear = changes.widest_from_the_reference(effect), changes.effects.is_clear(effect)
        # The groups that differ most lie on either side of the reference.
        if is_clear and (not gap.size.excludes_zero or _opens_with_other_levels(changes, effect)):
            gap = changes.extremes(effect)
        return [_entry(changes, effect, gap, scale)._replace(name=name, is_clear=is_clear)]
    first, *rest = (_entry(changes, effect, change, scale) for change in _lines_of(changes, effect))
    if effect.kind == "levels" and changes.effects.is_clear(effect) is False:  # as the opening judges it
        first, *rest = (entry._replace(is_clear=False) for entry in (first, *rest))
    return [first._replace(name=name), *rest]


def _lines_of(changes: Changes, effect: Effect) -> list[Change]:
    """With the figure that the opening gives, if that is an average or is not against the reference."""
    lines = list(effect.changes)
    if effect.kind == "levels" and (order := changes.names.level_order(effect.column)):
        lines.sort(key=lambda each: order.index(str(each.by.end)) if isinstance(each.by, Move) else 0)
    if effect.split_by and (overall := pooled(changes, effect)) and effect is changes.effects.lead:
        return [overall, *lines]
    return [*lines, changes.extremes(effect)] if _opens_with_other_levels(changes, effect) else lines


def _opens_with_other_levels(changes: Changes, effect: Effect) -> bool:
    """Whether the gap that the opening gives is between two levels of which neither is the reference."""
    if effect.kind != "levels" or effect is not changes.effects.lead or changes.from_the_reference(effect):
        return False
    ranked = changes.ranked_levels(effect)
    return changes.subject.design.levels[effect.column][0] not in (ranked[0], ranked[-1])


def _entry(changes: Changes, effect: Effect, change: Change, scale: Scale | None) -> Entry:
    value, *limits = _numbers(changes, change, scale)
    interval = changes.words.plain("{low} to {high}", low=limits[0], high=limits[1]) if limits else NO_VALUE
    step = _step(changes, change)
    if effect.split_by and change.group is not None:
        plain = changes.plain_groups(effect.split_by) or {}
        step += ", " + (plain.get(change.group) or changes.group(effect.split_by, change.group))
    elif effect.split_by:
        step = changes.words.plain("{step}, on average", step=step)
    is_unsure = change == changes.effects.doubted_stretch(effect.column)
    return Entry("", step, value, interval, change.size.excludes_zero, is_unsure=is_unsure)


def _numbers(changes: Changes, change: Change, scale: Scale | None) -> list[str]:
    """The change and its limits, with their signs. Where the header cannot give the unit, they do."""
    shown = changes.shown(change)
    values = [shown.value, *(shown.limits or ())]
    numbers = changes.words.differences(values)
    if change.scale == "percent" or scale is None:
        numbers = [changes.amount(value, change.scale, number) for value, number in zip(values, numbers, strict=True)]
    elif scale == "own" and _is_written_out(changes):
        numbers = [_written_out(changes, number)[0] for number in numbers]
    if scale is None and change.scale == "model":
        numbers[0] += f" ({changes.names.y})"
    return ["+" * (value.digits > 0) + number for value, number in zip(values, numbers, strict=True)]


def _step(changes: Changes, change: Change) -> str:
    words, by = changes.words, change.by
    if isinstance(by, Move):
        start, end = (changes.value(change.column, value) for value in (by.start, by.end))
        if changes.effects.groups(change.column):
            start, end = (each.lower() if each in ("Yes", "No") else each for each in (start, end))
            return words.plain("{level} against {reference}", level=end, reference=start)
        return words.plain("from {low} to {high}", low=start, high=end)
    if period := changes.period(by):
        return words.plain("per {period}", period=period)
    if by.is_doubling:
        return words.plain("doubling")
    return "+" + changes.step_amount(by)


def _averaged(changes: Changes, effect: Effect) -> Text:
    names, (other, *more) = changes.names, effect.averaged_over
    values = {"x": names.column(effect.column), "others": names.listed(effect.averaged_over)}
    if more or changes.effects.groups(other) or changes.effects.factors(other) != [Factor(other)]:
        return changes.words.say("The figures for {x} are averaged over {others}.", **values)
    say, mean = changes.words.say, changes.effects.contrasts.average(Factor(other))
    shown = changes.value(other, tidied(changes.result, other, mean))
    told = say("The figures for {x} hold at the average of {others}, about {mean}.", mean=shown, **values)
    rows = changes.result.rows
    if rows and changes.effects.groups(effect.column):
        column = rows.table.columns[effect.column]
        codes = np.unique(column.codes if isinstance(column, Labels) else column.values, return_inverse=True)[1]
        is_above = np.bincount(codes, rows.data.base_values(Factor(other)) > float(mean))
        if ((is_above == 0) | (is_above == np.bincount(codes))).any():
            return joined(told, say("Some groups have no cases there, so those figures are only projections."))
    return told


def _note(changes: Changes, shown: list[Effect], left_off: list[Effect], in_full: list[Effect]) -> Text:
    words, names = changes.words, changes.names
    notes = []
    if not changes.subject.fit.is_exact:
        categories = [effect for effect in shown if effect.kind == "levels"]
        if any(effect not in in_full for effect in categories):
            notes.append(
                words.say(
                    "A category in one line gives its largest gap from the group named second, and is clear if its "
                    "groups as a whole differ."
                )
            )
        elif not all(map(changes.effects.is_clear, categories)):
            notes.append(
                words.say("For a category, it is clear only if the groups as a whole differ by more than chance.")
            )
        one_line = (effect for effect in categories if effect not in in_full)
        notes += next(([aside] for effect in one_line if (aside := lone_groups_aside(changes, effect))), [])
    notes += [_averaged(changes, effect) for effect in shown if effect.averaged_over]
    for is_clear in (True, False):
        if rest := [effect.column for effect in left_off if changes.effects.is_clear(effect) is is_clear]:
            named = words.listing([names.column(name) for name in rest], 6)
            notes.append(
                words.say("Also clear: {names}.", names=named)
                if is_clear
                else words.say("Not clear: {names}.", names=named)
            )
    return joined(*notes)
