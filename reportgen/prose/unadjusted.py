"""What a reader would find with no allowance for the other predictors, where that is much unlike the finding."""

from dataclasses import replace

from reportgen.fitting.moments import Y
from reportgen.fitting.remedies import refitted
from reportgen.i18n.text import Text
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Effects, Move
from reportgen.prose.headline import has_a_lead, stated_changes


def unadjusted(changes: Changes) -> Text | None:
    effects, lead, design = changes.effects, changes.effects.lead, changes.subject.design
    is_adjusted = len(design.columns) > 1 and design.intercept and has_a_lead(changes)
    if not is_adjusted or effects.partners(lead.column) or len(effects.focus) > 1:
        return None
    if lead.kind == "levels":
        return _gap(changes) if effects.focus and effects.is_clear(lead) else None
    if lead.kind != "single":
        return None
    return _gap(changes) if effects.focus and effects.groups(lead.column) else _reversal(changes)


def _alone(changes: Changes) -> Effects | None:
    design, rows = changes.subject.design, changes.result.rows
    assert rows is not None
    own = tuple(each for each in design.regressors if changes.effects.lead.column in each.columns)
    found = refitted(changes.result, replace(design, regressors=own), rows.table)
    return Effects(found) if found else None


def _reversal(changes: Changes) -> Text | None:
    fit, lead = changes.result.fit, changes.effects.lead
    at = next(at for at, each in enumerate(fit.design.coefficients) if lead.column in each.columns)
    if not changes.effects.is_clear(lead) or fit.centred(at, Y) * fit.estimates[at] >= 0:
        return None
    if not (alone := _alone(changes)) or not alone.is_clear(alone.of(lead.column)):
        return None
    return changes.words.say(
        "With no allowance for other factors, the link with {x} runs the other way.",
        x=changes.names.column(lead.column),
    )


def _gap(changes: Changes) -> Text | None:
    """That of the two groups' plain averages."""
    lead, alone = changes.effects.lead, _alone(changes)
    (gap,) = stated_changes(changes)
    plain = alone.again(gap, None) if alone else gap
    if plain.scale != gap.scale or not gap.size.limits or gap.size.limits[0] <= plain.size.value <= gap.size.limits[1]:
        return None
    assert isinstance(gap.by, Move)
    values = changes.pair(gap.column, gap.by) | {
        "size": changes.size_like(plain, gap),
        "what": changes.level(gap.scale),
    }
    if lead.kind == "levels":
        values |= {"one": changes.words.plain("{one} than for {other}", **values)}
    if plain.size.value > 0:
        return changes.words.say("With no allowance for other factors, {what} is {size} higher for {one}.", **values)
    return changes.words.say("With no allowance for other factors, {what} is {size} lower for {one}.", **values)
