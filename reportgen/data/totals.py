"""Telling a row of totals or means from a row of data, by its label and its arithmetic together."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Literal

import numpy as np

from reportgen.data.cells import RawTable, Row
from reportgen.data.header import text_of
from reportgen.data.numbers import read_number
from reportgen.data.table import Floats, Numbers, Table, typed_form
from reportgen.errors import DataError

_TOTAL = (
    r"(?:sub|sous)?-?(?:totals?|totaux|totale|totaal)|sums?|sommes?|summe|suma|(?:ins)?gesamt|overall|σ|∑"
    r"|means?|averages?|avg|moyennes?|moy|mittelwert|promedio"
)
_LABEL = re.compile(rf"\W*(?:(?:{_TOTAL})(?:\W.{{0,40}})?|.{{0,30}}\s(?:{_TOTAL})\W*)")
# These are also names and state codes, so they count only beside a total or a mean.
_LESSER_LABEL = re.compile(
    r"(?:sd|s\.d|std?\.? ?dev\w*|std|standard deviation|e-t|écart.type|median|min\w*|max\w*|count|n)\W*"
)
FEWEST_SUMMED = 3


@lru_cache(maxsize=4096)
def label_kind(cell: str) -> Literal["total", "lesser"] | None:
    text = cell.casefold()
    return "total" if _LABEL.fullmatch(text) else "lesser" if _LESSER_LABEL.fullmatch(text) else None


def suspects(raw: RawTable, totals_row: bool | None) -> list[int]:
    """Positions of the rows whose label says that they summarise others."""
    if totals_row is False or not len(raw.rows):
        return []
    positions = np.searchsorted(raw.rows, list(raw.labelled)).tolist()
    totals = {at for at, row in zip(positions, raw.labelled.values(), strict=True) if _label(row)}
    foot = _foot(set(positions), len(raw.rows))
    if totals.intersection(foot):
        totals.update(foot)
    return sorted(totals | {len(raw.rows) - 1} if totals_row else totals)


def confirmed(raw: RawTable, table: Table, positions: list[int], totals_row: bool | None) -> list[int]:
    """The suspects that do summarise other rows. `table` has no values in the suspects' rows."""
    mark = table.reading.get("decimal", ".")
    columns = {
        raw.places[name]: column.values
        for name, column in table.columns.items()
        if isinstance(column, Numbers) and not column.is_date and name in raw.places
    }
    foot = _foot(set(positions), len(raw.rows))
    if totals_row is None and foot:
        _check_foot(raw, foot, columns | _other_columns(raw, positions, mark), mark)
    elif totals_row is None and raw.places:
        _check_unlabelled(raw, list(columns.values()))
    found = list(foot)
    edges = [-1, *positions, len(raw.rows)]
    for previous, at, following in zip(edges, positions, edges[2:], strict=False):
        if at not in foot:
            row = raw.labelled[int(raw.rows[at])]
            spans = [slice(previous + 1, at), slice(at + 1, following), *([slice(None)] if at == 0 else [])]
            for span in spans:
                verdicts = [_agrees(row, place, values[span], mark) for place, values in columns.items()]
                if True in verdicts and False not in verdicts:
                    found.append(at)
                    break
    return sorted(found)


def _label(row: Row) -> str | None:
    return next((cell.strip() for cell in row if isinstance(cell, str) and label_kind(cell.strip()) == "total"), None)


def _foot(positions: set[int], length: int) -> list[int]:
    """The unbroken run of these positions that ends the table."""
    start = length
    while start - 1 in positions:
        start -= 1
    return list(range(start, length))


def _other_columns(raw: RawTable, positions: list[int], mark: str) -> dict[int, Floats]:
    """A total of rates is no sum, but the counts beside it are, so a small table's every column is evidence."""
    if len(raw.sample) < len(raw.rows):
        return {}
    columns = {
        place: np.array([_value(row, place, mark) for row in raw.sample]) for place in range(len(raw.sample[-1]))
    }
    for values in columns.values():
        values[positions] = np.nan
    return {place: values for place, values in columns.items() if place not in raw.places.values()}


def _value(row: Row, place: int, mark: str) -> float:
    written = read_number(text_of(row[place])) if place < len(row) else None
    if written is None:
        return np.nan
    return written.values.get(mark if isinstance(row[place], str) else ".", next(iter(written.values.values())))


def _agrees(row: Row, place: int, values: Floats, mark: str) -> bool | None:
    stated = _value(row, place, mark)
    values = values[np.isfinite(values)]
    if not np.isfinite(stated) or len(values) < 2:
        return None
    last_place = 10.0 ** int(Decimal(typed_form(stated)).as_tuple().exponent)
    # The cells may have been rounded after they were totalled.
    slack = min(last_place * len(values) / 2, abs(stated) / 200) + abs(stated) * 1e-12
    return bool(
        abs(values.sum() - stated) <= max(slack, last_place / 2)
        or abs(values.mean() - stated) <= last_place / 2 + 1e-12 * abs(stated)
    )


def _check_foot(raw: RawTable, foot: list[int], columns: dict[int, Floats], mark: str) -> None:
    for number in raw.rows[foot].tolist():
        row = raw.labelled[number]
        verdicts = [_agrees(row, place, values, mark) for place, values in columns.items()]
        if _label(row) and False in verdicts and True not in verdicts and len(foot) == 1:
            raise DataError(
                f"{raw.source}, row {number}: it is labelled '{_label(row)}', but its numbers are not the totals or "
                "means of the rows above. Set data.totals_row to true to leave it out, or to false to fit it."
            )


def _check_unlabelled(raw: RawTable, columns: list[Floats]) -> None:
    def is_sum(values: Floats) -> bool:
        above = values[:-1]
        if np.isnan(total := above.sum()):
            total = (above := above[~np.isnan(above)]).sum()
        return bool(len(above) >= FEWEST_SUMMED and values[-1] and abs(total - values[-1]) <= 1e-9 * abs(total))

    if len(raw.rows) and columns and all(map(is_sum, columns)):
        raise DataError(
            f"{raw.source}, row {raw.rows[-1]}: its numbers are the sums of the rows above, but nothing labels it as "
            "a total. Set data.totals_row to true to leave it out, or to false to fit it."
        )
