"""A line read backwards: from readings of the response to the x that would give them."""

from dataclasses import dataclass
from fractions import Fraction
from statistics import mean
from typing import Literal

import numpy as np

from reportgen.config.analysis import Analysis, InverseWeights
from reportgen.data.table import Table
from reportgen.data.unknowns import SAMPLE
from reportgen.errors import ModelError
from reportgen.fitting.design import Factor
from reportgen.fitting.inference import Inference
from reportgen.fitting.moments import ONE
from reportgen.fitting.observations import Observations
from reportgen.fitting.transforms import Interval
from reportgen.maths import reals

DETECTION, QUANTIFICATION = Fraction(33, 10), Fraction(10)  # standard deviations, as in ICH Q2
MOST_OFF = 0.2  # for a recovery: the usual limit at the lowest standard of a bioanalytical method
Flag = Literal["below_lod", "below_loq", "below_standards", "above_standards"]


@dataclass(frozen=True)
class Unknown:
    name: str
    readings: tuple[Fraction, ...]
    estimate: Fraction | None = None  # None with no reading
    weight: Fraction | None = None  # of each reading
    std_error: Fraction | None = None
    interval: Interval | None = None
    flags: tuple[Flag, ...] = ()


@dataclass(frozen=True)
class Standard:
    x: Fraction
    reading: Fraction
    found: Fraction

    @property
    def recovery(self) -> Fraction | None:
        return self.found / self.x if self.x else None


class Calibration:
    def __init__(self, analysis: Analysis, inference: Inference, rows: Observations, readings: Table) -> None:
        self._analysis, self._inference, self._rows, self._fit = analysis, inference, rows, inference.fit
        fit, design = inference.fit, inference.fit.design
        self.x = Factor(design.columns[0])
        if design.columns[0] in design.origins or not design.has_one_x:
            raise ModelError(f"calibrate: '{self.x.column}' must hold numbers, for a reading to be turned into one.")
        self.slope, self.intercept = fit.estimates[-1], fit.estimates[0] if design.intercept else Fraction(0)
        if not self.slope:
            raise ModelError("calibrate: the line is flat, so no reading says anything about x. Check the standards.")
        self.is_clear = inference.is_clear(inference.coefficients[-1].p_value)
        # Weights make the spread depend on x, and the limits are about the low end.
        self.lowest_weight = self._lowest_weight()
        self.low_sigma = reals.sqrt(fit.variance / self.lowest_weight) if fit.variance and not fit.is_exact else None
        self.lod, self.loq = (
            factor * self.low_sigma / abs(self.slope) if self.low_sigma and self.is_clear else None
            for factor in (DETECTION, QUANTIFICATION)
        )
        self.has_names = SAMPLE in readings.labels
        self.unknowns = [self._unknown(name, readings, at) for name, at in _samples(readings)]

    def _lowest_weight(self) -> Fraction:
        name, data = self._fit.design.weights, self._rows.data
        lowest = np.array([data.base_values(self.x).argmin()])
        return data.fractions((Factor(name),), lowest)[0] if name else Fraction(1)

    def read_back(self, reading: Fraction) -> Fraction:
        return (reading - self.intercept) / self.slope

    def standards(self, positions: list[int]) -> list[Standard]:
        xs, ys = (
            self._rows.data.fractions((each,), np.array(positions)) for each in (self.x, self._fit.design.response)
        )
        return [Standard(x, y, self.read_back(y)) for x, y in zip(xs, ys, strict=True)]

    def poor_recoveries(self) -> list[tuple[float, float]]:
        """Each amount whose standards read back far from it on average, with their recovery. The worst is first."""
        amounts, codes, counts = np.unique(self._rows.data.base_values(self.x), return_inverse=True, return_counts=True)
        readings = np.bincount(codes, self._rows.data.base_values(self._fit.design.response)) / counts
        found = (readings - float(self.intercept)) / float(self.slope)
        poor = np.flatnonzero((amounts > 0) & (np.abs(found - amounts) > MOST_OFF * amounts))
        pairs = zip(amounts[poor].tolist(), (found[poor] / amounts[poor]).tolist(), strict=True)
        return sorted(pairs, key=lambda pair: -abs(pair[1] - 1))

    def _unknown(self, name: str, table: Table, positions: list[int]) -> Unknown:
        values = table.numbers(self._fit.design.response.column).values
        positions = [position for position in positions if not np.isnan(values[position])]
        readings = tuple(reals.typed(values[position]) for position in positions)
        if not readings:
            return Unknown(name, ())
        fit, estimate = self._fit, self.read_back(mean(readings))
        weight, flags = self._weight(table, positions, mean(readings), estimate), self._flags(estimate)
        if weight is None or not fit.variance or not self.is_clear or self._inference.critical_t is None:
            return Unknown(name, readings, estimate, weight, flags=flags)
        if fit.design.intercept:
            leverage = 1 / fit.sums[ONE][ONE] + (estimate - fit.mean(1)) ** 2 / fit.centred(1, 1)
        else:
            leverage = estimate**2 / fit.sums[1][1]
        error = reals.sqrt(fit.variance / self.slope**2 * (1 / (len(readings) * weight) + leverage))
        margin = self._inference.critical_t * error
        return Unknown(name, readings, estimate, weight, error, (estimate - margin, estimate + margin), flags)

    def _weight(self, table: Table, positions: list[int], reading: Fraction, estimate: Fraction) -> Fraction | None:
        rule = self._analysis.weights
        if rule is None:
            return Fraction(1)
        if isinstance(rule, InverseWeights):
            base = {self.x.column: estimate, self._fit.design.response.column: reading}.get(rule.inverse, 0)
            return 1 / Fraction(base) ** rule.power if base > 0 else None
        weights = table.numbers(rule).values[positions] if rule in table.columns else np.zeros(1)
        # The plain mean of unequal readings has the variance that their harmonic mean weight gives.
        return 1 / mean(1 / reals.typed(weight) for weight in weights) if (weights > 0).all() else None

    def _flags(self, estimate: Fraction) -> tuple[Flag, ...]:
        lowest, highest = self._rows.extent(self.x)
        found: list[Flag] = []
        if self.lod is not None and self.loq is not None and estimate < self.loq:
            found.append("below_lod" if estimate < self.lod else "below_loq")
        if not lowest <= estimate <= highest:
            found.append("below_standards" if estimate < lowest else "above_standards")
        return tuple(found)


def _samples(readings: Table) -> list[tuple[str, list[int]]]:
    """Each sample's name and rows, in the order in which they first come. A row with no name stands alone."""
    labels = readings.labels.get(SAMPLE)
    samples: dict[str | int, list[int]] = {}
    for position in range(len(readings)):
        samples.setdefault((labels and labels.text(position)) or position + 1, []).append(position)
    return [(str(name), positions) for name, positions in samples.items()]
