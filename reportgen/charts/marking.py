"""What page one adds to a chart's dots: their weights, and the names of the rows that its cautions name."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.charts.chart import Callout, Chart, Data, Dots, Mark
from reportgen.charts.lines import RowNames, named_data
from reportgen.data.table import Floats
from reportgen.prose.names import Names

MOST_AT_FULL_SIZE = 400  # dots; more would merge
MOST_COMPANY = 5  # rows; with more around it, one does not stand apart


def with_weights(chart: Chart, weights: Floats) -> Chart:
    """For a chart with a dot for every row."""
    shares = weights / max(weights.max(), 4 * weights.mean())  # weights that are much alike get dots of the usual size
    shares = shares * min(MOST_AT_FULL_SIZE / len(weights), 1)

    def sized(mark: Mark) -> Mark:
        if isinstance(mark, Data):
            mark = Dots(mark.scatter.x, mark.scatter.y, is_faint=True, names=mark.names)
        if isinstance(mark, Dots) and isinstance(mark.names, RowNames):
            return replace(mark, weights=shares[mark.names.positions])
        return mark

    return replace(chart, marks=list(map(sized, chart.marks)))


def with_cautioned_rows(chart: Chart, names: Names, positions: tuple[int, ...]) -> Chart:
    chart = replace(chart, marks=[_without_stray_dots(mark, list(positions)) for mark in chart.marks])
    callouts = [Callout(_name(names, position), *spot) for position in positions for spot in _spots(chart, position)]
    return replace(chart, marks=[*chart.marks, *callouts])


def _without_stray_dots(mark: Mark, named: list[int]) -> Mark:
    """Over a density, a dot is a row beyond its reach, or a named row that stands apart."""
    if not (isinstance(mark, Data) and isinstance(mark.names, RowNames)) or mark.scatter.counts is None:
        return mark
    scatter = mark.scatter
    kept = scatter.company() <= np.where(np.isin(scatter.rows, named), MOST_COMPANY, 0)
    scatter = replace(scatter, x=scatter.x[kept], y=scatter.y[kept], rows=scatter.rows[kept])
    return named_data(mark.names.names, scatter, is_faint=mark.is_faint)


def _name(names: Names, position: int) -> str:
    """As in page one's text, but shorter: a date has no row after it, and a row's number has only "row" before it."""
    assert names.result.rows is not None
    in_text = Names(names.result, names.words, is_brief=True).row(position)
    if names.result.rows.name(position):
        return in_text
    number = str(names.result.rows.table.rows[position])
    if in_text == names.words.plain("source row {row}", row=number):
        return names.words.term("on a chart", "row {row}", row=number)
    return in_text.partition(" (")[0]


def _spots(chart: Chart, position: int) -> Iterator[tuple[float, float]]:
    for mark in chart.marks:
        if isinstance(mark, Dots | Data) and isinstance(mark.names, RowNames):
            points = mark.scatter if isinstance(mark, Data) else mark
            for at in np.flatnonzero(mark.names.positions == position)[:1]:
                yield float(np.asarray(points.x)[at]), float(np.asarray(points.y)[at])
