"""The next periods of a table's time, as points to predict at."""

import numpy as np

from reportgen.config.analysis import Analysis
from reportgen.data.seasons import first_days, months_of, months_of_years, place_in_month, weekdays_of, with_seasons
from reportgen.data.table import Floats, Integers, Numbers, Table
from reportgen.errors import ModelError

FORECAST = "forecast"
SATURDAY = 5
FEWEST_WORKING_DAYS = 10  # with none at a weekend, before that is taken for a rule


def future_points(table: Table, analysis: Analysis) -> Table:
    """They follow the last wanted row, even if that was scored against a baseline and not fitted."""
    name, count = str(analysis.time), analysis.forecast or 0
    later = table.chosen_from.rows_that("scored") if table.chosen_from else None
    column = table.columns[name]
    if not isinstance(column, Numbers):
        raise ModelError(f"forecast: '{name}' must hold dates or numbers.")
    times = np.append(column.values, later.numbers(name).values if later else [])
    times = np.unique(times[~np.isnan(times)])
    following = _following(times, count, is_date=column.is_date) if len(times) > 1 else None
    if following is None:
        raise ModelError(
            f"forecast: the values of '{name}' in {table.source} follow no regular step, so there is no next period. "
            "Give the times that you want under predict."
        )
    points = Table(FORECAST, np.arange(1, count + 1), {name: Numbers(following, column.is_date)})
    return with_seasons(points, analysis, table.language)


def _step(times: Floats | Integers) -> float | None:
    """The least gap, if the others are multiples of it: some periods may be absent."""
    gaps = np.diff(times)
    multiples = gaps / gaps.min()
    is_regular = np.abs(multiples - np.rint(multiples)).max() < 1e-3 and np.median(multiples) < 2.5
    return float(np.ptp(times) / np.rint(multiples).sum()) if is_regular else None


def _following(times: Floats, count: int, *, is_date: bool) -> Floats | None:
    ahead = np.arange(1, count + 1)
    step = _step(times)
    place = place_in_month(Numbers(times, is_date))
    if place is not None and np.diff(counted := months_of_years(times)).all() and (in_months := _step(counted)):
        return np.asarray(np.round(1970 + (counted[-1] + in_months * ahead + place) / 12, 8))
    months = months_of(times) if is_date else None
    is_weeks = step is not None and step % 7 == 0 and len(times) > 2
    if months is not None and np.diff(months).all() and not is_weeks and (in_months := _step(months)):
        coming = months[-1] + np.rint(in_months * ahead)
        ends = first_days(coming + 1) - 1
        if (times == first_days(months + 1) - 1).all():
            return np.asarray(ends)
        return np.asarray(np.minimum(first_days(coming) + (times - first_days(months))[-1], ends))
    if step is None:
        return None
    if is_date and step == 1 and len(times) >= FEWEST_WORKING_DAYS and weekdays_of(times).max() < SATURDAY:
        days = times[-1] + np.arange(1, 2 * count + 3)
        return np.asarray(days[weekdays_of(days) < SATURDAY][:count])
    following = times[-1] + step * ahead
    return np.rint(following * 86400) / 86400 if is_date else np.array([float(f"{time:.12g}") for time in following])
