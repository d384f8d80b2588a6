"""What a reader would find with no allowance for the other predictors, where that is much unlike the finding."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace
from fractions import Fraction

from reportgen.fitting.contrasts import Value
from reportgen.fitting.moments import Y
from reportgen.fitting.remedies import refitted
from reportgen.i18n.text import Text, joined
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Effect, Effects, Move
from reportgen.prose.headline import has_a_lead, stated_changes

PLAIN_LINK = 6  # n r², for p of about 0.01
MOST_TRIED = 9  # entries, which is as many as the table can hold
MOST_OF_IT = Fraction(2, 3)


def unadjusted(changes: Changes) -> Text | None:
    """Of the finding."""
    effects, lead = changes.effects, changes.effects.lead
    if not _is_adjusted(changes) or effects.partners(lead.column):
        return None
    is_the_focus = effects.focus == [lead.column]
    if lead.kind == "levels" and effects.is_clear(lead):
        return _another_leader(changes) or (_gap(changes) if is_the_focus else None)
    if lead.kind != "single":
        return None
    if effects.groups(lead.column) and is_the_focus:
        return _gap(changes)
    if not (alone := _unlike_alone(changes, lead)):
        return _another_size(changes) if is_the_focus else None
    if effects.groups(lead.column):
        return _gap(changes)
    say, x, plain = changes.words.say, changes.names.column(lead.column), alone.again(lead.changes[0], None)
    values = {"x": x, "change": changes.rise_or_fall(plain)}
    if plain.size.value * lead.changes[0].size.value < 0:
        told = say("With no allowance for other factors, the link with {x} runs the other way: {change}.", **values)
    else:
        told = say("With no allowance for other factors, there is a clear link with {x}: {change}.", **values)
    return joined(told, _reason(changes))


def _another_size(changes: Changes) -> Text | None:
    """Where the plain slope is over twice the finding's, or under half of it."""
    fit, lead, at = changes.result.fit, changes.effects.lead, _position(changes, changes.effects.lead.column)
    if not changes.effects.is_clear(lead):
        return None
    ratio = fit.centred(at, Y) / fit.centred(at, at) / fit.estimates[at]
    alone = _alone(changes, lead.column) if ratio > 2 or 0 < 2 * ratio < 1 else None
    if not (alone and alone.is_clear(alone.of(lead.column))):
        return None
    change = changes.rise_or_fall(alone.again(lead.changes[0], None))
    return joined(
        changes.words.say("With no allowance for other factors, it is {change}.", change=change), _reason(changes)
    )


def rests_on_the_controls(changes: Changes) -> Text | None:
    """In an experiment the plain comparison is sound too, so the two verdicts are rivals."""
    lead = changes.effects.lead
    is_unclear = lead.kind == "single" and changes.effects.is_clear(lead) is False
    if not (changes.result.analysis.experiment and is_unclear and _is_adjusted(changes)):
        return None
    alone = None if changes.effects.partners(lead.column) else _alone(changes, lead.column)
    if not (alone and alone.is_clear(alone.of(lead.column))):
        return None
    return changes.words.say(
        "The link is clear with no allowance for other factors, but not with it. So the evidence is borderline."
    )


def others_alone(changes: Changes, tabled: Effects, unsure: Container[str]) -> Text:
    """Of the table's other entries, but for any whose verdict is unsure, or is not this fit's."""
    effects, say_count, listed = changes.effects, changes.words.say_count, changes.names.listed
    if not _is_adjusted(changes):
        return joined()
    entries = list(map(effects.of, effects.focus)) if effects.focus else effects.ranked
    others = (each for each in entries[:MOST_TRIED] if each is not effects.lead and each.column not in unsure)
    settled = (each for each in others if effects.is_clear(each) == tabled.is_clear(tabled.of(each.column)))
    plain = (each for each in settled if each.kind == "single" and not effects.partners(each.column))
    unlike, sentences = [each for each in plain if _unlike_alone(changes, each)], []
    if opposed := [each.column for each in unlike if effects.is_clear(each)]:
        sentences.append(
            say_count(
                "With no allowance for other factors, the link with {x} runs the other way.",
                "With no allowance for other factors, the links with {x} run the other way.",
                len(opposed),
                x=listed(opposed),
            )
        )
    if carried := [each.column for each in unlike if not effects.is_clear(each)]:
        sentences.append(
            say_count(
                "Taken alone, there is a clear link with {x}, which the other factors may account for.",
                "Taken alone, there are clear links with {x}, which the other factors may account for.",
                len(carried),
                x=listed(carried),
            )
        )
    return joined(*sentences)


def _is_adjusted(changes: Changes) -> bool:
    return len(changes.subject.design.columns) > 1 and changes.subject.design.intercept and has_a_lead(changes)


def _unlike_alone(changes: Changes, effect: Effect) -> Effects | None:
    """Its own fit, if that is clear where the whole one is not, or clear the other way."""
    fit, at, is_clear = changes.result.fit, _position(changes, effect.column), changes.effects.is_clear(effect)
    if is_clear is None or (is_clear and fit.centred(at, Y) * fit.estimates[at] >= 0):
        return None
    alone = _alone(changes, effect.column) if is_clear or _strength(changes, effect.column) > PLAIN_LINK else None
    return alone if alone and alone.is_clear(alone.of(effect.column)) else None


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
    if plain.scale != gap.scale or not gap.size.limits:
        return None
    is_clear_only_alone = changes.result.analysis.experiment and plain.size.excludes_zero and not gap.size.excludes_zero
    if gap.size.limits[0] <= plain.size.value <= gap.size.limits[1] and not is_clear_only_alone:
        return None
    assert isinstance(gap.by, Move)
    values = changes.pair(gap.column, gap.by) | {
        "size": changes.size_like(plain, gap),
        "what": changes.level(gap.scale),
    }
    if lead.kind == "levels":
        values |= {"one": changes.words.plain("{one} than for {other}", **values)}
    say = changes.words.say
    if plain.size.value > 0:
        told = say("With no allowance for other factors, {what} is {size} higher for {one}.", **values)
    else:
        told = say("With no allowance for other factors, {what} is {size} lower for {one}.", **values)
    return told if is_clear_only_alone else joined(told, _reason(changes))


def _reason(changes: Changes) -> Text | None:
    """The one of several controls that does most to move the finding from its plain figure."""
    design, lead = changes.subject.design, changes.effects.lead
    if len(design.columns) < 3:
        return None
    shares = defaultdict[tuple[str, ...], Fraction](Fraction)
    for at, regressor in enumerate(design.coefficients):
        if regressor.columns and lead.column not in regressor.columns:
            shares[regressor.columns] += changes.result.fit.estimates[at] * _goes_with_the_lead(changes, at)
    total = sum(shares.values())
    columns = max(shares, key=lambda each: shares[each] * total)
    if not total or shares[columns] / total < MOST_OF_IT:
        return None
    return changes.words.say(
        "It is mostly the allowance for {x} that changes the figure.", x=changes.names.listed(columns)
    )


def _goes_with_the_lead(changes: Changes, term: int) -> Fraction:
    """In proportion to the term's own slope on the leading predictor, or to its gap between the two stated levels."""
    fit, lead = changes.result.fit, changes.effects.lead
    if lead.kind == "single":
        return fit.centred(_position(changes, lead.column), term)
    terms = enumerate(changes.subject.design.coefficients)
    sums = {each.factors[0].level: fit.sums[at] for at, each in terms if each.columns == (lead.column,)}

    def mean(level: Value) -> Fraction:
        if level in sums:
            return Fraction(sums[str(level)][term]) / sums[str(level)][0]
        total, count = (fit.sums[0][at] - sum(each[at] for each in sums.values()) for at in (term, 0))
        return Fraction(total) / count

    move = stated_changes(changes)[0].by
    assert isinstance(move, Move)
    return mean(move.end) - mean(move.start)
