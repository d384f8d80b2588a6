"""Rows read, used and left out, in words."""

from reportgen.data.table import LeftOut, Table
from reportgen.i18n.text import Text, joined
from reportgen.i18n.wording import Wording
from reportgen.prose.names import Names

MOST_NUMBERS = 8
MANY_LOST = 0.1  # as a share of the rows wanted


def reason(part: LeftOut, words: Wording) -> str:
    return {
        "blank": words.term("why rows were left out", "blank"),
        "units": words.term("why rows were left out", "units"),
        "header": words.term("why rows were left out", "a repeated header"),
        "note": words.term("why rows were left out", "notes"),
        "totals": words.term("why rows were left out", "totals or means"),
        "filtered": words.term("why rows were left out", "outside the filter"),
        "excluded": words.term("why rows were left out", "excluded by choice"),
        "missing": words.term("why rows were left out", "a missing value"),
        "scored": words.term("why rows were left out", "outside the baseline"),
        "zero_weight": words.term("why rows were left out", "a weight of 0"),
    }[part.reason]


def rows_used(table: Table, words: Wording) -> Text:
    if not table.left_out:
        return words.say_count("The one row is used.", "All {count} rows are used.", len(table))
    counts = words.say("Rows used: {used} of the {read} read.", used=len(table), read=table.rows_read)
    return joined(counts, *(_source_rows(part, words) for part in table.left_out))


def _source_rows(part: LeftOut, words: Wording) -> Text:
    numbers = [str(row) for row in part.rows[:MOST_NUMBERS]]
    if part.count > MOST_NUMBERS:
        numbers.append(words.more(part.count - MOST_NUMBERS))
    return words.say_count(
        "Left out ({reason}): source row {rows}.",
        "Left out ({reason}): source rows {rows}.",
        part.count,
        reason=reason(part, words),
        rows=words.listing(numbers),
    )


def rows_lost(table: Table, names: Names) -> Text:
    """For a summary: the rows of data that the fit does without, and why."""
    words, sentences = names.words, []
    for part in table.left_out:
        if part.reason == "missing":
            sentences += _lacking(part, len(table) + part.count, names)
        elif part.reason == "excluded" and (ids := _excluded_ids(table, names.result.analysis.id)):
            sentences.append(words.say("Left out by choice: {rows}.", rows=words.listing(ids)))
        elif part.reason in ("excluded", "zero_weight", "totals"):
            sentences.append(_source_rows(part, words))
    return joined(*sentences)


def _excluded_ids(table: Table, column: str | None) -> list[str]:
    """From the rows themselves, as the config's list may hold another group's. Empty unless each has one."""
    excluded = table.chosen_from.rows_that("excluded") if table.chosen_from else None
    if excluded is None or column is None or column not in excluded.labels or excluded.labels[column].missing().any():
        return []
    ids = excluded.labels[column]
    return [ids.levels[code] for code in dict.fromkeys(ids.codes.tolist())]


def _lacking(part: LeftOut, wanted: int, names: Names) -> list[Text]:
    words = names.words
    if len(part.lacking) == 1:
        columns: str = names.column(part.lacking[0][0])
    else:
        columns = words.listing([f"{names.column(name)} ({words.count(count)})" for name, count in part.lacking], 5)
    values = {"rows": names.rows(wanted), "columns": columns}
    sentences = [
        words.say_count(
            "Of {rows}, {count} lacks a value for {columns}.",
            "Of {rows}, {count} lack a value for {columns}.",
            part.count,
            **values,
        )
        if len(part.lacking) == 1
        else words.say_count(
            "Of {rows}, {count} lacks values. Missing: {columns}.",
            "Of {rows}, {count} lack at least one value. Missing: {columns}.",
            part.count,
            **values,
        )
    ]
    if part.count > wanted * MANY_LOST:
        sentences.append(words.say("If they differ from the rest, the finding may not hold for them."))
    for name, levels in part.levels:
        sentences.append(
            words.say_count(
                "No row is left where {name} is {levels}, so the report says nothing about it.",
                "No row is left for these levels of {name}, so the report says nothing about them: {levels}.",
                len(levels),
                name=names.column(name),
                levels=words.listing([names.answer(name, level) or level for level in levels], 5),
            )
        )
    return sentences
