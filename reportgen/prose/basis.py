"""What a finding rests on: the rows, and how they are grouped and weighted."""

import numpy as np

from reportgen.fitting.design import Factor
from reportgen.fitting.remedies import WANDERING
from reportgen.i18n.text import Text
from reportgen.maths import reals
from reportgen.maths.rounding import magnitude, rounded
from reportgen.prose.changes import Changes
from reportgen.prose.names import AN_AVERAGE
from reportgen.prose.subject import Subject


def _named(subject: Subject, column: str, typed: str) -> str:
    if named := subject.names.answer(column, typed):
        return named
    is_a_number = typed.replace(".", "", 1).isdigit()
    return subject.names.amount(typed, Factor(column)) if is_a_number else typed


def _filters(subject: Subject, spanned: str | None) -> list[str]:
    """From the table's settings, which leave out what would name another group."""
    words, rows, found = subject.words, subject.result.rows, []
    settings = rows.table.settings if rows else {}
    for name in subject.analysis.where:
        x = subject.names.column(name)
        values = [_named(subject, name, each) for each in settings.get(f"where.{name}", "").split(", ") if each]
        if len(values) > 1:
            found.append(words.plain("{x} is one of {value}", x=x, value=", ".join(values)))
        elif values:
            found.append(words.plain("{x} is {value}", x=x, value=values[0]))
        if name == spanned:  # its first and last are given already
            continue
        if value := settings.get(f"where.{name}.min"):
            found.append(words.plain("{x} is at least {value}", x=x, value=_named(subject, name, value)))
        if value := settings.get(f"where.{name}.max"):
            found.append(words.plain("{x} is at most {value}", x=x, value=_named(subject, name, value)))
    return found


def for_scale(changes: Changes) -> Text | None:
    """By which to judge the size of a change."""
    result, response = changes.result, changes.result.design.response
    if result.design.weights or result.response_kind == "yes_no" or not result.rows:
        return None
    if AN_AVERAGE.search(changes.names.column(response.column)) or changes.is_time(changes.effects.lead.column):
        return None  # it would be taken for that of the whole, or for today's
    own, names = Factor(response.column), changes.names
    spread, (low, _) = result.spread(own), result.extent(own)
    if low < 0 or not spread.sd or result.fit.is_exact:
        return None
    what, value = names.average_response(), spread.mean
    if response.transform:  # as it is skewed
        what, value = names.median_response(), reals.typed(np.median(result.rows.data.base_values(own)))
    shown = rounded(value, magnitude(min(spread.sd, value or spread.sd)) - 1)
    return changes.words.say("Overall, {what} is {value}.", what=what, value=names.about(shown, own))


def basis(subject: Subject, scale: Text | None = None) -> list[Text]:
    say, names, rows = subject.words.say, subject.names, subject.result.rows
    count, span = names.rows(subject.fit.n), names.span(rows.table) if rows else None
    sentences = [say("This rests on {rows}.", rows=count)]
    if span:
        sentences = [say("This rests on {rows}, from {start} to {end}.", rows=count, start=span[0], end=span[1])]
    if conditions := _filters(subject, rows.time if rows and span else None):
        sentences.append(say("It covers only cases where {conditions}.", conditions=subject.words.listing(conditions)))
    if subject.analysis.experiment:
        sentences.append(say("The treatments were assigned at random."))
    sentences += [scale] if scale else []
    if source := subject.analysis.weights_source:
        if source == subject.analysis.weights_column:
            sentences.append(say("They are weighted by {name}.", name=names.column(source)))
        else:
            sentences.append(say("Each counts for less as {name} rises.", name=names.column(source)))
    if rows and (cluster := subject.analysis.cluster):
        groups = len(rows.table.labels[cluster].levels)
        sentences.append(
            subject.words.say_count(
                "The intervals allow for the grouping by {name} ({count} group).",
                "The intervals allow for the grouping by {name} ({count} groups).",
                groups,
                name=names.column(cluster),
            )
        )
    order = subject.result.verdict("autocorrelation")
    is_wandering = order is not None and order.figures.get("correlation", 0) >= WANDERING
    if subject.analysis.standard_errors == "hac" and not (subject.analysis.forecast or is_wandering):
        sentences.append(say("The intervals allow for neighbouring periods being alike."))
    if not subject.design.intercept and not subject.design.levels:
        sentences.append(say("The fit has no intercept, so it is forced through the origin."))
    return sentences
