"""Values as the columns of a table."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from reportgen.document.blocks import Cell, Gap, TableBlock, TableColumn
from reportgen.document.context import Context, RowViews
from reportgen.document.drafts import Calculation
from reportgen.fitting.transforms import Interval
from reportgen.i18n.text import Number, Text, Words
from reportgen.i18n.wording import NO_VALUE, SMALLEST_GROUPED, Wording
from reportgen.maths.evenness import evened, significant_digits, with_a_power
from reportgen.maths.markup import formula
from reportgen.maths.rounding import SPARE_PLACES, Decimals, Rounded, as_typed, brief, printed, rounded, summarised
from reportgen.working.columns import Series

Totalled = tuple[tuple[Number, ...], Number | None]  # a column's cells, and its total


def text_column(header: Words, cells: Iterable[Cell], total: Cell = None) -> TableColumn:
    return TableColumn(header, tuple(cells), total, is_numeric=False)


def id_column(header: Words, ids: Iterable[int], total: Cell = None) -> TableColumn:
    """Numbers that name things are never grouped."""
    return TableColumn(header, tuple(Number(each, Rounded(each, 0, True), str(each)) for each in ids), total)


def count_column(header: Words, counts: Iterable[int], words: Wording | None = None) -> TableColumn:
    if words is None:
        return id_column(header, counts)
    return number_column(header, list(map(Fraction, counts)), words, None)


def _results(
    header: Words,
    values: Sequence[Fraction | None],
    words: Wording,
    form: Callable[[Fraction], Rounded],
    small_cells_matter: bool,
) -> TableColumn:
    known = [value for value in values if value is not None]
    shown = evened(known, list(map(form, known)), small_cells_matter=small_cells_matter)
    cells = map(Number, known, shown, words.numbers(shown))
    return TableColumn(header, tuple(NO_VALUE if value is None else next(cells) for value in values))


def number_column(
    header: Words,
    values: Sequence[Fraction | None],
    words: Wording,
    decimals: Decimals,
    spread: Fraction | None = None,
    *,
    small_cells_matter: bool = True,
) -> TableColumn:
    """Small cells do not matter in a column such as t, where 0.003 says all that 0.00312 does."""
    return _results(header, values, words, partial(printed, decimals=decimals, spread=spread), small_cells_matter)


def limit_columns(
    headers: tuple[Words, Words],
    lows: Sequence[Fraction | None],
    highs: Sequence[Fraction | None],
    words: Wording,
    decimals: Decimals,
    spread: Fraction | None = None,
) -> tuple[TableColumn, TableColumn]:
    """An interval's two ends have the same places."""
    cells = number_column("", [*lows, *highs], words, decimals, spread).cells
    return TableColumn(headers[0], cells[: len(lows)]), TableColumn(headers[1], cells[len(lows) :])


def summary_columns(
    context: Context, header: Words, results: Sequence[tuple[Fraction | None, Interval | None]]
) -> Iterator[TableColumn]:
    """Estimates and their limits, each row stopping where its interval makes more digits idle."""
    words, decimals = context.words, context.analysis.decimals
    largest = max(abs(each or 0) for value, ends in results for each in (value, *(ends or ())))
    cell = partial(words.cell, grouped=largest >= SMALLEST_GROUPED or None)
    rows: list[Sequence[Cell]] = []
    for value, ends in results:
        if value is None:
            rows.append([NO_VALUE] * 3)
        elif ends is None:
            rows.append([cell(value, context.rounded(value)), NO_VALUE, NO_VALUE])
        else:
            rows.append(list(map(cell, (value, *ends), summarised(value, *ends, decimals))))
    values, lows, highs = zip(*rows, strict=True)
    yield TableColumn(header, values)
    if any(ends for _, ends in results):
        yield TableColumn(words.term("limit of an interval", "Lower"), lows)
        yield TableColumn(words.term("limit of an interval", "Upper"), highs)


def brief_column(header: Words, values: Sequence[float | None], words: Wording) -> TableColumn:
    """Evidence, which no later line uses."""
    finite = [Fraction(value) if value is not None and math.isfinite(value) else None for value in values]
    column = _results(header, finite, words, brief, small_cells_matter=False)
    cells = zip(column.cells, values, strict=True)
    return replace(
        column, cells=tuple(cell if isinstance(cell, Number) else words.brief_cell(value) for cell, value in cells)
    )


def p_column(p_values: Iterable[float | None], words: Wording) -> TableColumn:
    return TableColumn(formula("p"), tuple(map(words.p_cell, p_values)))


def even_cells(
    context: Context, values: Sequence[Fraction], spread: Fraction | None, *, is_data: bool
) -> tuple[Number, ...]:
    """For data and calculations, which are there to be keyed in, and so are not grouped."""
    form = as_typed if is_data else printed
    own = [form(value, context.analysis.decimals, spread) for value in values]
    return _bare(context.words, values, evened(values, own, small_cells_matter=is_data))


def _bare(words: Wording, values: Sequence[Fraction], shown: Iterable[Rounded]) -> tuple[Number, ...]:
    return tuple(map(partial(words.cell, grouped=False), values, shown))


def with_total(context: Context, series: Series) -> Totalled:
    """A total has its column's places, or more where later lines need them. Unless the config has set the places,
    the cells then follow it a little way, so that they can be seen to give it."""
    words, values, decimals = context.words, series.cells, context.analysis.decimals
    is_data = series.definition is None
    own = [(as_typed if is_data else printed)(value, decimals, series.spread) for value in values]
    if series.total is None:
        return _bare(words, values, evened(values, own, small_cells_matter=is_data)), None
    value, total = series.total.value, series.total.working
    if value and not total.is_scientific:
        own = [replace(each, is_scientific=False) for each in own]
    shown = evened(values, own, small_cells_matter=is_data)
    reach = SPARE_PLACES if decimals is None else 0
    if length := max(each.length * each.is_scientific for each in shown):
        total = with_a_power(value, max(length, significant_digits(total)))
        if length < total.length <= length + reach:
            shown = [with_a_power(each, total.length) for each in values]
    else:
        place = shown[0].place
        total = rounded(value, min(place, total.place))
        if place > total.place >= place - reach:
            shown = [rounded(each, total.place) for each in values]
    return _bare(words, values, shown), words.cell(value, total, grouped=False)


def row_labels(context: Context, rows: RowViews, positions: list[int], total: Cell = None) -> TableColumn:
    if (name := context.analysis.id) and name in rows.observed.table.labels:
        return text_column(context.names.column(name), (rows.observed.name(at) or NO_VALUE for at in positions), total)
    return id_column(formula("i"), (position + 1 for position in positions), total)


def gap_in(positions: list[int], count: int, words: Wording) -> Gap | None:
    if len(positions) == count:
        return None
    before = next(at for at, position in enumerate(positions) if at != position)
    return Gap(before, str(words.say_count("{count} row not shown", "{count} rows not shown", count - len(positions))))


def rounding_note(words: Wording) -> Text:
    return words.say("The totals come from unrounded values, so the printed cells may not add up to them exactly.")


def calculation_table(context: Context, draft: Calculation, totalled: Callable[[Series], Totalled]) -> TableBlock:
    words, rows, n = context.words, context.rows, context.fit.n
    assert rows is not None  # its series came from them
    columns = [row_labels(context, rows, rows.columns.positions, words.term("row of a table", "Total"))]
    adds_up = True
    for series in draft.series:
        cells, total = totalled(series)
        if total and sum(cell.shown.value for cell in cells) != total.shown.value:
            adds_up = False
        column = TableColumn(series.heading or series.symbol, cells, total, series=series)
        columns.append(column if draft.given == "everything" else _blanked(column, keeps_hints=draft.given == "hints"))
    gap, note = gap_in(rows.columns.positions, n, words), None
    if gap:
        note = words.say_count("The totals cover the {count} row.", "The totals cover all {count} rows.", n)
    elif not adds_up and draft.given == "everything":
        note = rounding_note(words)
    return TableBlock(draft.id, draft.caption, tuple(columns), note, gap, to_fill_in=draft.given != "everything")


def _blanked(column: TableColumn, *, keeps_hints: bool) -> TableColumn:
    """For a student to fill in. The data is given; hints are the first row and the totals."""
    assert column.series is not None
    kept = len(column.cells) if column.series.definition is None else int(keeps_hints)
    cells = column.cells[:kept] + (None,) * (len(column.cells) - kept)
    return replace(column, cells=cells, total=column.total if keeps_hints else None, series=None)


def _operands(header: Words, forms: list[tuple[Fraction, Rounded]], words: Wording) -> TableColumn:
    values = [value for value, _ in forms]
    return TableColumn(header, _bare(words, values, evened(values, [shown for _, shown in forms])))


def solution_table(context: Context, name: str) -> TableBlock:
    words, q, stated = context.words, context.q, context.estimates.stated
    columns = [
        text_column(words.plain("Term"), map(context.names.regressor, context.design.coefficients)),
        id_column(formula("j"), stated),
        _operands(formula(q.symbol("j")), [(each.value, each.short) for each in stated.values()], words),
    ]
    if context.estimates.is_stepwise:
        columns.append(number_column(words.plain("Unrounded"), context.fit.estimates, words, context.analysis.decimals))
    estimates = [q.estimate(index) for index in stated]
    if any(each.is_carried for each in estimates):
        # Taking each working form as exact keeps all its digits.
        carried = [(each.value, replace(each.working, is_exact=True)) for each in estimates]
        columns.append(_operands(words.plain("With more digits"), carried, words))
    return TableBlock(name, words.say("The coefficients."), tuple(columns))
