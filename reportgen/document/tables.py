"""Exact columns as printed tables."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from reportgen.document.blocks import Column, Table
from reportgen.wording.catalogue import Wording
from reportgen.wording.names import Names
from reportgen.wording.rounding import Printed, as_typed, printed, rounded
from reportgen.wording.text import Formula, Words
from reportgen.working.columns import Series

NO_VALUE = "–"


def evened(cells: list[Printed]) -> list[Printed]:
    """Exact cells take zeros to match their column, as 32.0 under 31.8."""
    if not cells or any(cell.is_scientific for cell in cells):
        return cells
    place = max((cell.place for cell in cells if not cell.is_exact), default=min(cell.place for cell in cells))
    return [rounded(cell.value, place) if cell.is_exact and cell.place > place else cell for cell in cells]


def printed_cells(series: Series, decimals: int) -> list[Printed]:
    form = as_typed if series.is_data else printed
    return evened([form(cell, decimals, series.spread) for cell in series.cells])


def number_column(
    header: Words, values: Sequence[Fraction | None], words: Wording, decimals: int, spread: Fraction | None = None
) -> Column:
    return Column(
        header, tuple(NO_VALUE if value is None else words.number(printed(value, decimals, spread)) for value in values)
    )


def row_labels(names: Names, places: list[int], total: str = "") -> Column:
    result = names.result
    if result.analysis.id:
        cells = tuple(result.row_name(place) or NO_VALUE for place in places)
        return Column(names.column(result.analysis.id), cells, total, is_numeric=False)
    return Column(Formula("i"), tuple(str(place + 1) for place in places), total)


def gap_in(places: list[int], count: int, words: Wording) -> tuple[int, str] | None:
    if len(places) == count:
        return None
    before = next(at for at, place in enumerate(places) if at != place)
    return before, str(words.say_count("{count} row not shown", "{count} rows not shown", count - len(places)))


def calculation_table(name: str, caption: Words, series: list[Series], places: list[int], names: Names) -> Table:
    words, result = names.words, names.result
    gap = gap_in(places, result.fit.n, words)
    columns = [row_labels(names, places, words.plain("Total"))]
    adds_up = True
    for one in series:
        cells = printed_cells(one, result.analysis.decimals)
        total = one.total.working if one.total else None
        if total and sum(cell.value for cell in cells) != total.value:
            adds_up = False
        columns.append(
            Column(Formula(one.symbol), tuple(map(words.number, cells)), words.number(total) if total else "")
        )
    note = None
    if gap:
        note = words.say("The totals cover all {count} rows.", count=result.fit.n)
    elif not adds_up:
        note = words.say("The totals come from unrounded values, so the printed cells may not add up to them exactly.")
    return Table(name, caption, tuple(columns), note, gap)


def blanked(table: Table, given: int, *, keeps_hints: bool) -> Table:
    """For a student to fill in. The first columns are given; hints are the first row and the totals."""
    columns = list(table.columns)
    for place, column in enumerate(columns[1:], 1):
        cells = (
            column.cells
            if place < given
            else tuple(cell if keeps_hints and not row else "" for row, cell in enumerate(column.cells))
        )
        columns[place] = replace(column, cells=cells, total=column.total if keeps_hints else "")
    return replace(table, columns=tuple(columns), note=table.note if table.gap else None, to_fill_in=True)
