"""Charts along the time axis: later rows against a baseline's expectation, and a forecast after its history."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.charts.chart import Band, Chart, Curve, Data, Dots, Highlights, Scale, Segments
from reportgen.charts.scatter import MOST_POINTS, scatters
from reportgen.data.seasons import is_monthly
from reportgen.data.table import Floats, Integers, Numbers, Table
from reportgen.fitting.design import Factor
from reportgen.fitting.monitoring import Monitoring
from reportgen.fitting.observations import Observations
from reportgen.fitting.scoring import Scores, score
from reportgen.fitting.transforms import floats_in_own_units, limits_in_own_units
from reportgen.prose.names import Names

MOST_MARKED = 6  # periods of a forecast; more squares would hide its band
LEAST_HISTORY, HORIZONS = 48, 4  # that a forecast is drawn after: periods, and its own lengths
MOST_ALONG = 500  # points of a curve or band


def _times(table: Table, rows: Observations) -> Floats:
    """Where there is no time, the source's row numbers."""
    column = table.columns[rows.time] if rows.time else None
    return column.values if isinstance(column, Numbers) else table.rows.astype(np.float64)


def time_axis(names: Names, rows: Observations, *times: Floats) -> Scale:
    column = rows.table.columns[rows.time] if rows.time else None
    if rows.time is None or not isinstance(column, Numbers):
        return Scale.around(names.words.plain("Source row"), *times)
    scale = Scale.around(names.column(rows.time), *times, origin=0.0 if column.is_date else None)
    return replace(scale, is_monthly=is_monthly(column), tick_day=float(np.floor(np.nanmax(column.values))))


def _along(times: Floats) -> Integers:
    """The positions to draw a curve through, in time order."""
    order = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]
    return np.take(order, np.unique(np.linspace(0, len(order) - 1, min(len(order), MOST_ALONG)).astype(int)))


def _own_units(names: Names, scores: Scores, at: Integers) -> tuple[Floats, Floats, Floats]:
    transform, fitted, wide = names.result.design.response.transform, scores.fitted[at], scores.wide[at]
    return floats_in_own_units(fitted, transform), *limits_in_own_units(fitted - wide, fitted + wide, transform)


def history_from(rows: Observations, periods: int) -> float | None:
    """Where to start a history so long that it would leave the forecast a sliver."""
    times, kept = np.unique(_times(rows.table, rows)), max(LEAST_HISTORY, HORIZONS * periods)
    times = times[~np.isnan(times)]
    return float(times[-kept]) if len(times) > 1.5 * kept else None


def _after_history(
    names: Names, rows: Observations, times: Floats, scores: Scores, more: Sequence[Floats], start: float | None = None
) -> Chart:
    """The fitted rows with their fit, then a curve with its prediction band."""
    response = Factor(names.result.design.response.column)
    past, values = _times(rows.table, rows), rows.data.base_values(response)
    shown = np.arange(len(past)) if start is None else np.flatnonzero(past >= start)
    past, values = past[shown], values[shown]
    (history,) = scatters(lambda some: [(past[some], values[some])], len(past))
    before, after = _along(past), _along(times)
    fitted = floats_in_own_units(rows.projection.fitted(shown[before]), names.result.design.response.transform)
    expected, low, high = _own_units(names, scores, after)
    heights = [part[np.isfinite(part)] for part in (history.y_range, fitted, expected, low, high, *more)]
    chart = Chart(time_axis(names, rows, past, times), Scale.around(names.with_unit(response), *heights))
    if len(after) > 1:
        chart.add(Band(times[after], low, high))
    if len(after) <= MOST_MARKED:  # a short band that climbs steeply is too thin to see
        bars = np.column_stack([times[after], low, times[after], high])
        chart.add(Segments(bars, thickness=3 if len(after) == 1 else 1.5))
    return chart.add(
        Data(history, is_faint=True), Curve(past[before], fitted, is_faint=True), Curve(times[after], expected)
    )


def against_baseline(names: Names, rows: Observations, monitoring: Monitoring) -> Chart:
    times, observed = _times(monitoring.data.table, rows), monitoring.observed
    (later,) = scatters(lambda some: [(times[some], observed[some])], len(times))
    return _after_history(names, rows, times, monitoring.scores, [later.y_range]).add(Data(later))


def running_total(names: Names, rows: Observations, monitoring: Monitoring) -> Chart:
    times = _times(monitoring.data.table, rows)
    at = _along(times)
    so_far, margins = np.cumsum(monitoring.observed - monitoring.scores.fitted)[at], monitoring.running_margins()[at]
    margins = np.nan_to_num(margins)
    label, unit = names.words.plain("Running total"), names.unit(names.result.design.response)
    label = f"{label} ({unit})" if unit else label
    chart = Chart(time_axis(names, rows, times), Scale.around(label, so_far, margins, -margins))
    chart.add(Band(times[at], -margins, margins), chart.level(0), Curve(times[at], so_far))
    return chart.add(Dots(times[at], so_far)) if len(times) <= MOST_POINTS // 20 else chart


def forecast(names: Names, rows: Observations) -> Chart:
    result = names.result
    assert result.points is not None
    times, scores = _times(result.points.table, rows), score(result.points, result.inference, rows)
    chart = _after_history(names, rows, times, scores, [], history_from(rows, len(times)))
    if len(times) <= MOST_MARKED:
        chart.add(Highlights(times, floats_in_own_units(scores.fitted, result.design.response.transform), "square"))
    return chart
