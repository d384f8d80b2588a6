"""What a reader would find with no allowance for the other predictors, where that is much unlike the finding."""

from dataclasses import replace
from fractions import Fraction

from reportgen.fitting.moments import Y
from reportgen.fitting.remedies import refitted
from reportgen.i18n.text import Text
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Effect, Effects, Move
from reportgen.prose.headline import has_a_lead, stated_changes

PLAIN_LINK = 6  # n r², for p of about 0.01
MOST_NAMED = 3


def unadjusted(changes: Changes) -> list[Text | None]:
    effects, lead, design = changes.effects, changes.effects.lead, changes.subject.design
    if len(design.columns) < 2 or not design.intercept or not has_a_lead(changes):
        return []
    of_groups, is_the_focus = None, effects.focus == [lead.column]
    if effects.groups(lead.column) and not effects.partners(lead.column):
        if lead.kind == "single" and is_the_focus:
            return [_gap(changes)]
        if lead.kind == "levels" and effects.is_clear(lead):
            of_groups = _another_leader(changes) or (_gap(changes) if is_the_focus else None)
    entries = map(effects.of, effects.focus) if effects.focus else effects.ranked
    plain = [each for each in entries if each.kind == "single" and not effects.partners(each.column)]
    return [of_groups, _reversal(changes, plain) or _clear_only_alone(changes, plain)]


def _reversal(changes: Changes, entries: list[Effect]) -> Text | None:
    fit = changes.result.fit
    places = {each.column: _position(changes, each.column) for each in entries if changes.effects.is_clear(each)}
    opposed = [name for name, at in places.items() if fit.centred(at, Y) * fit.estimates[at] < 0]
    if not (found := _clear_alone(changes, opposed)):
        return None
    return changes.words.say_count(
        "With no allowance for other factors, the link with {x} runs the other way.",
        "With no allowance for other factors, the links with {x} run the other way.",
        len(found),
        x=changes.names.listed(found),
    )


def _clear_only_alone(changes: Changes, entries: list[Effect]) -> Text | None:
    """An entry that is not clear may be so only because the other predictors carry its link."""
    unclear = [each.column for each in entries if changes.effects.is_clear(each) is False]
    if not (found := _clear_alone(changes, [name for name in unclear if _strength(changes, name) > PLAIN_LINK])):
        return None
    return changes.words.say_count(
        "The link with {x} is clear if taken alone, but not once the other factors are allowed for.",
        "The links with {x} are clear if each is taken alone, but not once the other factors are allowed for.",
        len(found),
        x=changes.names.listed(found),
    )


def _clear_alone(changes: Changes, columns: list[str]) -> list[str]:
    fits = ((name, _alone(changes, name)) for name in columns[:MOST_NAMED])
    return [name for name, alone in fits if alone and alone.is_clear(alone.of(name))]


def _position(changes: Changes, column: str) -> int:
    return next(at for at, each in enumerate(changes.subject.design.coefficients) if column in each.columns)


def _strength(changes: Changes, column: str) -> Fraction:
    """n r², from the sums, which spares most refits."""
    fit, at = changes.result.fit, _position(changes, column)
    return fit.n * fit.centred(at, Y) ** 2 / (fit.centred(at, at) * fit.centred(Y, Y))


def _alone(changes: Changes, column: str) -> Effects | None:
    design, rows = changes.subject.design, changes.result.rows
    assert rows is not None
    own = tuple(each for each in design.regressors if column in each.columns)
    found = refitted(changes.result, replace(design, regressors=own), rows.table)
    return Effects(found) if found else None


def _another_leader(changes: Changes) -> Text | None:
    lead, alone = changes.effects.lead, _alone(changes, changes.effects.lead.column)
    if alone is None:
        return None
    adjusted, plain = changes.ranked_levels(lead)[-1], Changes(changes.subject, alone).ranked_levels(lead)[-1]
    if plain == adjusted or not alone.between(lead.column, adjusted, plain, {}).size.excludes_zero:
        return None
    return changes.words.say(
        "With no allowance for other factors, {what} is highest for {one}.",
        what=changes.level(lead.changes[0].scale),
        one=changes.the_group(lead.column, plain),
    )


def _gap(changes: Changes) -> Text | None:
    """That of the two groups' plain averages."""
    lead = changes.effects.lead
    alone = _alone(changes, lead.column)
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
