"""A pattern that repeats in the residuals of a model that predicts over time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from reportgen.config.analysis import Cycle
from reportgen.data.seasons import is_in_years, months_of
from reportgen.data.table import Floats, Integers, Numbers
from reportgen.fitting.distributions import f_tail
from reportgen.fitting.observations import Observations

SIGNIFICANCE = 0.005  # for the usual length, and again for all the others together
LEAST_SHARE = 0.15  # of the misses, for a pattern to matter
LEAST_BESIDE_DRIFT = 0.03  # its share of them with the drift left in
LONGEST = 60  # periods
MOST_PERIODS = 20_000  # the newest
FEWEST_PERIODS = 8


@dataclass(frozen=True)
class MissedSeason:
    length: int  # in periods
    cycle: Cycle | None  # where it is one of the calendar's
    p_value: float = field(default=0, compare=False)  # allowing for the number of lengths tried


@dataclass(frozen=True)
class _Clock:
    """A way to number the rows' periods."""

    periods: Integers
    length: int | None = None  # of its usual cycle
    season: MissedSeason | None = None  # what that cycle is
    is_open: bool = True  # to cycles of other lengths


def missed_season(rows: Observations) -> MissedSeason | None:
    if not rows.time:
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
        length, p_value = _repeating_length(*_by_period(clock.periods, misses), clock.length)
        if clock.season and length == clock.length:
            return replace(clock.season, p_value=p_value)
        if length and clock.is_open:
            return MissedSeason(length, None, p_value)
    return None


def _clocks(times: Floats, *, is_date: bool) -> Iterator[_Clock]:
    distinct = np.unique(times)
    step = float(np.median(np.diff(distinct)))
    days = step if is_date else step * 365.25 if is_in_years(distinct) else 0
    # Gaps are counted one by one, so that a rounded step does not drift.
    counts = np.append(0, np.cumsum(np.rint(np.diff(distinct) / step))).astype(np.int64)
    counts = counts[np.searchsorted(distinct, times)]
    # A year of weeks or days is too long to test period by period, so it is taken in twelfths.
    if 0 < days <= 27:
        months = months_of(times) if is_date else np.floor(times * 12).astype(np.int64)
        yield _Clock(months, 12, MissedSeason(round(365.25 / days), "month"), is_open=False)
    if 27 < days < 32:
        yield _Clock(counts, 12, MissedSeason(12, "month"), is_open=False)
    elif 88 < days < 93:
        yield _Clock(counts, 4, MissedSeason(4, "quarter"), is_open=False)
    else:
        yield _Clock(counts, 7, MissedSeason(7, "weekday")) if days == 1 else _Clock(counts)
    if not days:
        yield from (_Clock(counts * 12 // year, 12, MissedSeason(year, None), is_open=False) for year in (52, 365))


def _by_period(periods: Integers, misses: Floats) -> tuple[Integers, Floats]:
    periods, places, counts = np.unique(periods, return_inverse=True, return_counts=True)
    return periods[-MOST_PERIODS:], (np.bincount(places, misses) / counts)[-MOST_PERIODS:]


def _repeating_length(periods: Integers, misses: Floats, usual: int | None) -> tuple[int, float]:
    """An F test of each length's means, or 0. The usual length leads, since its parts and multiples repeat with it."""
    # The miss before and the time are allowed for, so that a slow wander is not taken for a season.
    columns = np.array([np.append(0, misses[:-1]), (periods - periods[0]) / max(np.ptp(periods), 1), misses])
    n, lengths, found = len(misses), range(2, min(LONGEST, len(misses) // 2) + 1), []
    # A very smooth wander leaves so little that any trace would pass, such as the trend's longer step over a weekend.
    drifting = np.array([np.arange(n) / n, *columns[1:]])
    total, with_drift = (_unexplained(each, np.zeros(n, dtype=np.int64)) for each in (columns, drifting))
    for length in lengths if total else ():
        _, phases, counts = np.unique(periods % length, return_inverse=True, return_counts=True)
        used, spare = len(counts) - 1, n - len(counts) - 2
        # Seen once, a phase would fit any outlier. Seen twice, some length would fit any change of pattern.
        if not used or spare < 1 or counts.min() < (2 if length == usual else 3):
            continue
        left = max(_unexplained(columns, phases), total * 1e-12)
        matters = left / spare < (1 - LEAST_SHARE) * total / (used + spare)
        p_value = f_tail((total - left) / used / (left / spare), used, spare) * (1 if length == usual else len(lengths))
        # A length that no calendar suggests must show plainly in the misses themselves.
        least = LEAST_BESIDE_DRIFT if length == usual else LEAST_SHARE + used / n
        if matters and p_value < SIGNIFICANCE and _unexplained(drifting, phases) < (1 - least) * with_drift:
            cost = n * np.log(left) + used * np.log(n)  # Schwarz's criterion
            found.append((length != usual, cost, length, p_value))
    return min(found)[2:] if found else (0, 1)


def _unexplained(columns: Floats, phases: Integers) -> float:
    """The last column's sum of squares, after the others and a mean for each phase."""
    *others, last = (column - (np.bincount(phases, column) / np.bincount(phases))[phases] for column in columns)
    terms = np.transpose(others)
    return float(np.sum((last - terms @ np.linalg.lstsq(terms, last, rcond=None)[0]) ** 2))
