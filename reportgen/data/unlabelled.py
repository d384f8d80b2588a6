"""Finding summaries by their numbers alone."""

from bisect import insort
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from reportgen.data.groups import ANYWHERE, FEW_ROWS, FOOT_ROWS, Group, Search, SetApart, Statistics
from reportgen.data.summary_labels import Statistic
from reportgen.data.table import Floats
from reportgen.data.tally import Tally

_SUMS: Statistics = ("total", "mean")
_ANCHORS: Statistics = (*_SUMS, "min", "median")  # a group's summaries are found by one of these
_STATISTICS: Statistics = (*_SUMS, "count", "min", "max", "sd", "se", "variance", "cv", "median")
_SMALL, _MEDIUM, _NEAR, _STRIDE = 32, 256, 1 << 13, 1 << 15


class ByNumbers(Search):
    columns_needed_at_an_end, rows_spared_at_an_end = 2, 1  # a last row may be a statistic of no known kind

    def first_groups(self) -> Iterator[Group]:
        """The first may follow a few rows of no group, or have a single row."""
        yield from (Group(0, 1, (each,), 1) for each in _SUMS if self.has(0, 1, (each,)))
        foot = [at for at in range(2, self.length)[-FOOT_ROWS:] if self.chance.of_row(at) * min(at, 10) < 1]
        for start in self.starts(0, FEW_ROWS + 1):
            stop, anchors = (start + _SMALL, _SUMS) if start else (self.length, _ANCHORS)
            cuts = self._cuts(start, stop, anchors, range(FEW_ROWS + 1)).union(() if start else foot)
            for cut, tallies in self.growing(start, cuts):
                groups = (self._anywhere(start, cut, each) for each in [*self._statistics(cut, tallies)][::-1])
                yield from (group for group in groups if group.odds < 1 or _has_sums(group.statistics))

    def next_group(self, start: int, last: Group) -> Group | None:
        size, statistics = last.cut - last.start, last.statistics
        if self.has(start, start + size, statistics):
            return self.group(start, start + size, statistics)
        anchor = next(each for each in _ANCHORS if each in statistics)
        for reach in (4 * size + 16, 64 * size + 2048) if anchor in _SUMS else (4 * size + 64,):
            cuts = self._cuts(start, start + reach, (anchor,), [statistics.index(anchor)])
            groups = [self._anywhere(start, cut, statistics) for cut in cuts if self.has(start, cut, statistics)]
            if groups and (best := min(groups, key=lambda group: group.odds)).odds < (
                0.2 if anchor == "total" else 0.05
            ):
                return best
        return None

    def is_proof(self, chain: list[Group]) -> bool:
        """Sums or means that divide the whole table, unless most groups take the same steps, as in a design."""
        steps = [np.diff([values[group.start : group.end] for values in self.columns]) for group in chain[-20:]]
        is_design = 2 * len({each.round(6).tobytes() for each in steps}) <= len(steps)
        # One column may have a + b = c, as exports, balance and imports do.
        is_identity = steps[-1].any(axis=1).sum() < 2 and all(group.cut - group.start < 3 for group in chain)
        spare = FEW_ROWS if len(self.columns) > 1 else 0  # in one column, a row out of step may match by chance
        divides_table = len(chain) > 1 and max(self.gaps(chain)) <= spare and self.odds(chain) <= ANYWHERE
        return divides_table and _has_sums(chain[0].statistics) and not (is_design or is_identity)

    def is_believed(self, chain: list[Group], is_set_apart: SetApart) -> bool:
        """Medians and extremes are copies of cells, as repeated rows are. So their groups must fill the table."""
        may_be_copies = not _has_sums(chain[0].statistics) and max(self.gaps(chain)) > 2 * FEW_ROWS * (len(chain) > 1)
        return chain[-1].cut > 2 and not may_be_copies and super().is_believed(chain, is_set_apart)

    def _anywhere(self, start: int, cut: int, statistics: Statistics) -> Group:
        """Unless it ends with the table, it had a chance in each of its rows."""
        after = self.length - cut - len(statistics)
        tries = 1 + 2 * after if after <= self.rows_spared_at_an_end else cut - start + 10
        return self.group(start, cut, statistics, tries)

    def _statistics(self, cut: int, tallies: list[Tally]) -> Iterator[Statistics]:
        """What the rows from `cut` down may be of those above. The last may be the next group's first row."""
        anchors = _ANCHORS if len(tallies[0].cells) < _NEAR else _ANCHORS[:-1]  # which are quick to try
        if not any(self.holds(at, each, tallies) for at in range(cut, self.length)[:4] for each in anchors):
            return
        cells, found = np.nan_to_num(tallies[0].cells[-_NEAR:]), list[Statistic]()
        for at in range(cut, self.length):
            matches = (each for each in _STATISTICS if each not in found and self.holds(at, each, tallies))
            if not (statistic := next(matches, None)):
                break
            found.append(statistic)
            # Any statistic of one number, or the mean of equal ones, is only a repeat.
            is_telling = np.count_nonzero(cells) > 1 and ("total" in found or np.ptp(cells))
            if is_telling and {*_ANCHORS} & {*found} and ("min" in found) == ("max" in found):
                yield tuple(found)

    def holds(self, at: int, statistic: Statistic, tallies: list[Tally]) -> bool:
        """A row through which every column runs evenly, as times do, is data."""
        if statistic in _ANCHORS and not tallies[0].agrees(float(self.response[at]), statistic):
            return False
        if not super().holds(at, statistic, tallies):
            return False
        steps = ([b - a for a, b in pairwise(values[at - 2 : at + 2].tolist())] for values in self.columns)
        is_even = 2 <= at < self.length - 1 and all(max(each) - min(each) <= abs(each[0]) / 4 for each in steps)
        return not is_even or bool(self.response[at] == self.response[at - 1])

    def _cuts(self, start: int, stop: int, anchors: Statistics, lags: Sequence[int]) -> set[int]:
        """Where a group may end, if the row that shows it is not one that any group of its size would hold."""
        columns = [values[start:stop] for values in self.columns[:2]]
        near = {each for anchor in anchors for each in _short_groups(columns, anchor, lags)}
        sizes = near.union(_long_groups(columns[0], lags[0]))
        return {start + size for size, lag in sizes if self.chance.of_row(start + size + lag) * size < 1}


def _has_sums(statistics: Statistics) -> bool:
    return any(each in statistics for each in _SUMS)


def _short_groups(columns: list[Floats], anchor: Statistic, lags: Sequence[int]) -> Iterator[tuple[int, int]]:
    """A quick sieve: the counts of first rows whose statistic is nearest to a row just below, and how far below."""
    near = [values[: _NEAR if anchor in _SUMS else _MEDIUM] for values in columns]
    results = [_running(anchor, values) for values in near]
    for lag in lags:
        gaps = [np.abs(each[: -1 - lag] - values[1 + lag :]) for each, values in zip(results, near, strict=True)]
        misses = gaps[0] + np.fmax(gaps[-1], 0)  # only the response must be filled in
        close = np.flatnonzero(gaps[0] <= 0.51 + np.abs(near[0][1 + lag :]) / 100)
        for stretch in np.split(close, close.searchsorted((1, _SMALL, _MEDIUM)))[1:]:
            yield from ((at + 1, lag) for at in stretch[misses[stretch].argsort(kind="stable")[:4]].tolist())


def _long_groups(response: Floats, lag: int) -> Iterator[tuple[int, int]]:
    """The same for the nearest sum or mean in each further stretch."""
    above = Tally(response[:0])
    for first in range(_NEAR - 1, len(response) - 1 - lag, _STRIDE):
        above.cells, stated = response[:first], response[first + 1 + lag :][:_STRIDE]
        for results in _sums_and_means(response[first : first + len(stated)], *above.total_and_size()):
            misses = np.abs(results - stated)
            yield first + 1 + int((misses == np.fmin.reduce(misses)).argmax()), lag


def _sums_and_means(values: Floats, total: float = 0, size: int = 0) -> tuple[Floats, Floats]:
    gaps = np.isnan(values)
    sums = total + (np.nancumsum(values) if gaps.any() else np.cumsum(values))
    return sums, sums / (size + np.cumsum(~gaps) if gaps.any() else np.arange(size + 1.0, size + len(values) + 1))


def _running(statistic: Statistic, values: Floats) -> Floats:
    """Of the rows down to each one."""
    if statistic in _SUMS:
        return _sums_and_means(values)[_SUMS.index(statistic)]
    if statistic == "min":
        return np.fmin.accumulate(values)
    ordered, medians = list[float](), np.full(len(values), np.nan)
    for at in np.flatnonzero(np.isfinite(values)).tolist():
        insort(ordered, float(values[at]))
        medians[at] = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
    return medians
