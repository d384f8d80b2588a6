"""Matching the config's column names to a header, and finding that header among a file's first rows."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from reportgen.data.cells import Cell, Row
from reportgen.data.numbers import read_number
from reportgen.data.table import Needs, typed_form
from reportgen.errors import DataError, quoted, suggestion

ROWS_SEARCHED = 500


def text_of(cell: Cell) -> str:
    return "" if cell is None else typed_form(cell).strip()


def is_number(cell: Cell) -> bool:
    return read_number(text_of(cell)) is not None


def _folded(name: str) -> str:
    visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def _places(name: str, header: Sequence[str]) -> list[int]:
    exact = [place for place, cell in enumerate(header) if cell == name]
    alike = [place for place, cell in enumerate(header) if _folded(name) in (_folded(cell), _folded(cell.lstrip("#")))]
    return exact or alike


def names_in(row: Row, needs: Needs) -> int:
    cells = {_folded(form) for cell in row for form in (text_of(cell), text_of(cell).lstrip("#"))}
    return sum(_folded(name) in cells for name in needs.required)


def place_columns(header_row: Row, needs: Needs, source: str) -> dict[str, int]:
    header = [text_of(cell) for cell in header_row]
    places, faults = {}, []
    for name in needs.names:
        found = _places(name, header)
        if len(found) == 1:
            places[name] = found[0]
        elif found:
            numbers = " and ".join(str(place + 1) for place in found)
            faults.append(f"{source}: columns {numbers} are each named '{name}'. Rename all but one in the source.")
        elif name not in needs.optional:
            named = [cell for cell in header if cell]
            faults.append(f"{source}: no column is named '{name}'.{suggestion(name, named)} It has {quoted(named)}.")
    if faults:
        raise DataError("\n".join(faults))
    return places


def named_header(rows: Sequence[Row], needs: Needs) -> int | None:
    """The first row that holds every name. A title may repeat the names, so the fuller of two such rows wins."""
    holders = [index for index, row in enumerate(rows[:ROWS_SEARCHED]) if names_in(row, needs) == len(needs.required)]
    if not holders or not needs.required:
        return None
    return holders[1] if len(holders) > 1 and _filled(rows[holders[0]]) < _filled(rows[holders[1]]) else holders[0]


def likely_header(rows: Sequence[Row], needs: Needs) -> int:
    """Where names do not settle it: the row with most of them, else the last full row of text above the numbers."""
    rows = rows[:ROWS_SEARCHED]
    counts = [names_in(row, needs) for row in rows]
    if max(counts):
        return counts.index(max(counts))
    widths = Counter(_filled(row) for row in rows if any(map(is_number, row)))
    usual = widths.most_common(1)[0][0] if widths else max(map(_filled, rows))
    full = [index for index, row in enumerate(rows) if _filled(row) >= max(min(usual, 2), usual - 1)]
    return next((index for index in full[:5] if not any(map(is_number, rows[index]))), full[0] if full else 0)


def _filled(row: Row) -> int:
    return sum(bool(text_of(cell)) for cell in row)
