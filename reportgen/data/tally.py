"""Whether a number is the total, or another statistic, of some rows, and whether chance could have made it so."""

import math
from bisect import bisect_left, bisect_right
from decimal import Decimal
from functools import lru_cache
from typing import Final

import numpy as np

from reportgen.data.summary_labels import Statistic
from reportgen.data.table import Floats, typed_form

_QUARTILE_METHODS: Final = ("linear", "weibull", "averaged_inverted_cdf")


@lru_cache(maxsize=1024)
def last_place(value: float) -> float:
    return 10.0 ** int(Decimal(typed_form(value)).as_tuple().exponent)


def has_other_decimals(stated: Floats, others: Floats) -> bool:
    """Whether they have more than any of the others, or at least two fewer."""
    stated, others = stated[np.isfinite(stated)], others[np.isfinite(others)]
    decimals = -round(math.log10(min(map(last_place, stated.tolist()), default=1e-300)))
    if decimals >= 300 or not len(others):
        return False
    is_finer = decimals > 0 and (others.round(decimals - 1) == others).all()
    return bool(is_finer or not (others.round(decimals + 1) == others).any())


def _results(statistic: Statistic, values: Floats) -> list[float]:
    """By each definition that the usual programs have."""
    match statistic:
        case "min" | "max":
            return [values.min() if statistic == "min" else values.max()]
        case "range":
            return [np.ptp(values)]
        case "median":
            ordered = np.partition(values, middle := [(len(values) - 1) // 2, len(values) // 2])
            return [ordered[middle].sum() / 2]
        case "q1" | "q3" | "iqr":
            quartiles = (np.quantile(values, [0.25, 0.75], method=each) for each in _QUARTILE_METHODS)
            return [{"q1": low, "q3": high, "iqr": high - low}[statistic] for low, high in quartiles]
        case "mode":
            distinct, counts = np.unique(values, return_counts=True)
            return list(distinct[counts == counts.max()])
    size = np.float64(len(values))
    deviations = values - (mean := values.sum() / size)
    sds = np.sqrt(deviations @ deviations / [size, size - 1])
    if statistic == "skewness":
        skewness = np.mean((deviations / sds[0]) ** 3)
        return [skewness, skewness * np.sqrt(size * (size - 1)) / (size - 2)]
    if statistic == "kurtosis":
        excess = np.mean((deviations / sds[0]) ** 4) - 3
        return [excess, excess + 3, ((size + 1) * excess + 6) * (size - 1) / (size - 2) / (size - 3)]
    spreads = {"sd": sds, "se": sds / np.sqrt(size), "variance": sds**2, "cv": [*sds / mean, *100 * sds / mean]}
    return list(spreads[statistic])


class Tally:
    """One column of a group of rows. `cells` may be set to a longer run of rows from the same start."""

    def __init__(self, cells: Floats) -> None:
        self.cells, self._added, self._total, self._size = cells, 0, 0.0, 0

    def total_and_size(self) -> tuple[float, int]:
        """Each cell is added once, and only if they are asked for."""
        if self._added < len(self.cells):
            more, self._added = self.cells[self._added :], len(self.cells)
            if not math.isfinite(total := float(more.sum())):
                total = float((more := more[np.isfinite(more)]).sum())
            self._total, self._size = self._total + total, self._size + len(more)
        return self._total, self._size

    def agrees(self, stated: float, statistic: Statistic) -> bool:
        """To the digits that are stated."""
        total, size = self.total_and_size()
        if not size or not math.isfinite(stated):
            return False
        place = last_place(stated)
        slack = place / 2 + 1e-9 * abs(stated)
        if statistic == "total" and (place < 1 or abs(stated) > 1e4):  # the cells may have been rounded since
            slack = max(slack, min(place * size / 2, abs(stated) / 100) * (1 + 1e-9))
        if statistic in ("total", "mean", "count"):
            result = {"total": total, "mean": total / size, "count": size}[statistic]
            return abs(result - stated) <= slack
        if statistic in ("min", "max"):
            slack, beyond = 0, np.less if statistic == "min" else np.greater
            if beyond(self.cells[:1000], stated).any():  # which spares a pass over a long column
                return False
        values = self.cells if size == len(self.cells) else self.cells[np.isfinite(self.cells)]
        return any(abs(each - stated) <= slack for each in _results(statistic, values))

    def fits(self, stated: float, statistic: Statistic) -> bool:
        """As a cell in a row of this statistic, which may be blank, and may total some columns and average others."""
        if statistic in ("total", "mean"):
            return math.isnan(stated) or self.agrees(stated, "total") or self.agrees(stated, "mean")
        return math.isnan(stated) or self.agrees(stated, statistic)

    def is_summed_by(self, stated: float) -> bool:
        """And not merely repeated."""
        return bool(stated) and self.total_and_size()[1] > 1 and self.agrees(stated, "total")


class Chance:
    """About how often a row of these columns would hold the very numbers that one of them does."""

    def __init__(self, columns: list[Floats]) -> None:
        self.columns = columns
        samples = (values[:: len(values) // 2000 + 1] for values in columns)
        self.samples: list[list[float]] = [np.sort(sample[np.isfinite(sample)]).tolist() for sample in samples]

    def of_row(self, at: int, group: slice = slice(0)) -> float:
        """Rows come in clusters and series, so a number is no surprise if its group holds it, or was nearing it."""
        odds = 1.0
        for values, sample in zip(self.columns, self.samples, strict=True):
            if math.isfinite(stated := float(values[at])) and sample:
                odds *= max(_in_table(stated, sample), _in_group(stated, values[group]))
        return odds


def _in_group(stated: float, values: Floats) -> float:
    least, most = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    place = last_place(stated)
    if not least - place / 2 <= stated <= most + place / 2:
        return 0
    last = np.append(values[-8:], stated)
    step = np.nanmax(last) - np.nanmin(last)
    return float(max((np.count_nonzero(values == stated) - 1) / len(values), place / (step + place)))


def _in_table(stated: float, ordered: list[float]) -> float:
    """Its share of the other rows or, if at most one has it, its last place over the room between its neighbours."""
    left, right = bisect_left(ordered, stated), bisect_right(ordered, stated)
    near = [*ordered[max(left - 2, 0) : left], stated, *ordered[right : right + 2]]
    if right - left > 2 or len(near) == 1:
        return (right - left - 1) / len(ordered) or 1
    is_greatest = 0 < left == len(ordered) - 1 and ordered[left - 1] > ordered[0]
    thinning = (ordered[left - 1] - ordered[0]) / (stated - ordered[0]) if is_greatest else 1  # far above the rest
    return min(thinning * last_place(stated) * (len(near) - 1) / (near[-1] - near[0]) / len(ordered), 1)
