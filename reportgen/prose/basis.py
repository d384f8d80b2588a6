"""What a finding rests on: the rows, and how they are grouped and weighted."""

from reportgen.fitting.remedies import WANDERING
from reportgen.i18n.text import Text
from reportgen.prose.subject import Subject


def _filters(subject: Subject, spanned: str | None) -> list[str]:
    """From the table's settings, which leave out what would name another group."""
    words, rows, found = subject.words, subject.result.rows, []
    settings = rows.table.settings if rows else {}
    for name in subject.analysis.where:
        x = subject.names.column(name)
        if (value := settings.get(f"where.{name}")) and ", " in value:
            found.append(words.plain("{x} is one of {value}", x=x, value=value))
        elif value:
            found.append(words.plain("{x} is {value}", x=x, value=value))
        if name == spanned:  # its first and last are given already
            continue
        if value := settings.get(f"where.{name}.min"):
            found.append(words.plain("{x} is at least {value}", x=x, value=value))
        if value := settings.get(f"where.{name}.max"):
            found.append(words.plain("{x} is at most {value}", x=x, value=value))
    return found


def basis(subject: Subject) -> list[Text]:
    say, names, rows = subject.words.say, subject.names, subject.result.rows
    count, span = names.rows(subject.fit.n), names.span(rows.table) if rows else None
    sentences = [say("This rests on {rows}.", rows=count)]
    if span:
        sentences = [say("This rests on {rows}, from {start} to {end}.", rows=count, start=span[0], end=span[1])]
    if conditions := _filters(subject, rows.time if rows and span else None):
        sentences.append(say("It covers only cases where {conditions}.", conditions=subject.words.listing(conditions)))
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
