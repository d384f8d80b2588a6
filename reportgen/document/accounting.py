"""Rows read, used and left out, in words."""

from reportgen.data.table import LeftOut, Table
from reportgen.wording.catalogue import Wording
from reportgen.wording.text import Text, joined

MOST_NUMBERS = 8


def reason(part: LeftOut, words: Wording) -> str:
    return {
        "blank": words.plain("blank"),
        "units": words.plain("units"),
        "header": words.plain("a repeated header"),
        "note": words.plain("notes"),
        "totals": words.plain("totals or means"),
        "filtered": words.plain("outside the filter"),
        "excluded": words.plain("excluded by choice"),
        "missing": words.plain("a missing value"),
        "zero_weight": words.plain("a weight of 0"),
    }[part.reason]


def rows_used(table: Table, words: Wording) -> Text:
    if not table.left_out:
        return words.say("All {count} rows are used.", count=len(table))
    sentences = [words.say("Rows used: {used} of the {read} read.", used=len(table), read=table.rows_read)]
    for part in table.left_out:
        numbers = [str(row) for row in part.rows[:MOST_NUMBERS]]
        if part.count > MOST_NUMBERS:
            numbers.append(words.plain("{count} more", count=part.count - MOST_NUMBERS))
        sentences.append(
            words.say_count(
                "Left out ({reason}): source row {rows}.",
                "Left out ({reason}): source rows {rows}.",
                part.count,
                reason=reason(part, words),
                rows=words.listing(numbers),
            )
        )
    return joined(*sentences)
