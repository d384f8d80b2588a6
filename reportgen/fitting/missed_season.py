"""A pattern that repeats in the residuals of a model that predicts over time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.config.analysis import Cycle
from reportgen.data.seasons import months_of
from reportgen.data.table import Floats, Integers, Numbers
from reportgen.fitting.distributions import f_tail
from reportgen.fitting.result import Result

SIGNIFICANCE = 0.005  # for the usual length, and again for all the others together
LEAST_SHARE = 0.15  # of the misses, for a pattern to matter
LONGEST = 60  # periods
MOST_PERIODS = 20_000  # the newest
FEWEST_PERIODS = 8


@dataclass(frozen=True)
class MissedSeason:
    length: int  # in periods
    cycle: Cycle | None  # where it is one of the calendar's


@dataclass(frozen=True)
class _Clock:
    """A way to number the rows' periods."""

    periods: Integers
    length: int | None = None  # of its usual cycle
    season: MissedSeason | None = None  # what that cycle is
    is_open: bool = True  # to cycles of other lengths


def missed_season(result: Result) -> MissedSeason | None:
    rows = result.rows
    if not (rows and rows.time and len(result.predictions)) or result.fit.is_exact:
        return None
    column = rows.table.columns[rows.time]
    if not isinstance(column, Numbers):
        return None
    is_timed = ~column.missing()
    return season_in(column.values[is_timed], rows.projection.residuals[is_timed], is_date=column.is_date)


def season_in(times: Floats, misses: Floats, *, is_date: bool) -> MissedSeason | None:
    if len(np.unique(times)) < FEWEST_PERIODS:
        return None
    for clock in _clocks(times, is_date=is_date):
        length = _repeating_length(*_by_period(clock.periods, misses), clock.length)
        if length and length == clock.length:
            return clock.season
        if length and clock.is_open:
            return MissedSeason(length, None)
    return None


def _clocks(times: Floats, *, is_date: bool) -> Iterator[_Clock]:
    distinct = np.unique(times)
    step, is_in_years = float(np.median(np.diff(distinct))), not is_date and 1000 < distinct[0] < distinct[-1] < 2200
    days = step if is_date else step * 365.25 if is_in_years else 0
    # Gaps are counted one by one, so that a rounded step does not drift.
    counts = np.append(0, np.cumsum(np.rint(np.diff(distinct) / step))).astype(np.int64)
    counts = counts[np.searchsorted(distinct, times)]
    # A year of weeks or days is too long to test period by period, so it is taken in twelfths.
    if 0 < days <= 27:
        months = months_of(times) if is_date else np.floor(times * 12).astype(np.int64)
        yield _Clock(months, 12, MissedSeason(round(365.25 / days), "month"), is_open=False)
    if 27 < days < 32:
        yield _Clock(counts, 12, MissedSeason(12, "month"))
    elif 88 < days < 93:
        yield _Clock(counts, 4, MissedSeason(4, "quarter"))
    else:
        yield _Clock(counts, 7, MissedSeason(7, "weekday")) if days == 1 else _Clock(counts)
    if not days:
        yield from (_Clock(counts * 12 // year, 12, MissedSeason(year, None), is_open=False) for year in (52, 365))


def _by_period(periods: Integers, misses: Floats) -> tuple[Integers, Floats]:
    periods, places, counts = np.unique(periods, return_inverse=True, return_counts=True)
    return periods[-MOST_PERIODS:], (np.bincount(places, misses) / counts)[-MOST_PERIODS:]


def _repeating_length(periods: Integers, misses: Floats, usual: int | None) -> int | None:
    """An F test of each length's means. The usual length leads, since its parts and multiples repeat with it."""
    # The miss before and the time are allowed for, so that a slow wander is not taken for a season.
    columns = np.array([np.append(0, misses[:-1]), (periods - periods[0]) / max(np.ptp(periods), 1), misses])
    n, lengths, costs = len(misses), range(2, min(LONGEST, len(misses) // 2) + 1), {}
    total = _unexplained(columns, np.zeros(n, dtype=np.int64))
    for length in lengths if total else ():
        _, phases, counts = np.unique(periods % length, return_inverse=True, return_counts=True)
        used, spare = len(counts) - 1, n - len(counts) - 2
        # Seen once, a phase would fit any outlier. Seen twice, some length would fit any change of pattern.
        if not used or spare < 1 or counts.min() < (2 if length == usual else 3):
            continue
        left = max(_unexplained(columns, phases), total * 1e-12)
        matters = left / spare < (1 - LEAST_SHARE) * total / (used + spare)
        tries = 1 if length == usual else len(lengths)
        if matters and f_tail((total - left) / used / (left / spare), used, spare) * tries < SIGNIFICANCE:
            costs[length] = n * np.log(left) + used * np.log(n)  # Schwarz's criterion
    return min(costs, key=lambda length: (length != usual, costs[length]), default=None)


def _unexplained(columns: Floats, phases: Integers) -> float:
    """The last column's sum of squares, after the others and a mean for each phase."""
    *others, last = (column - (np.bincount(phases, column) / np.bincount(phases))[phases] for column in columns)
    terms = np.transpose(others)
    return float(np.sum((last - terms @ np.linalg.lstsq(terms, last, rcond=None)[0]) ** 2))
