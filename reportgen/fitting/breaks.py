"""Where one predictor's straight line breaks: into two slopes, or by a step. Either is easier to tell than a curve."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.data.table import Floats, Integers, Numbers, Table
from reportgen.fitting.contrasts import Contrasts, Estimate, Setting, factor_at
from reportgen.fitting.design import Design, Factor, Regressor
from reportgen.fitting.encoding import Encoded
from reportgen.fitting.prediction import Predictions
from reportgen.fitting.remedies import refitted
from reportgen.fitting.result import Result
from reportgen.fitting.sampled import sampled

ADDED, GAP = "\0break", "\0gap"  # no column of a table can have these names
PLACES = 161
MANY_ROWS = 400  # from which a twentieth of them is enough for a side, in place of a tenth
FEWEST_ON_A_SIDE, FEWEST_CLUSTERS_ON_A_SIDE = 4, 10
FEWEST_FOR_A_STEP = 12  # values; with fewer, any two neighbours make a step
# A wandering series is full of lesser steps. So one must gain this many times what two slopes do, or this share of what
# they leave; and this many residual variances more.
STEP_RATIO, STEP_SHARE, STEP_LEAD = 1.5, 0.25, 6
AS_GOOD = 4  # residual variances, by which another place may fall short and still be likely
LEAST_CAPTURED = 0.6  # of what a freely bending line would gain


class Place(NamedTuple):
    position: int  # of a row at which the break lies
    is_step: bool
    strength: float  # what it gains, in residual variances
    share_below: float  # of the rows
    rivals: tuple[int, int]  # rows at the lowest and the highest place that fit about as well


@dataclass(frozen=True)
class Break:
    factor: Factor
    at: Fraction  # in the column's own units; a step's first value on its far side
    is_step: bool
    result: Result  # the fit with it, whose last coefficient is the step, or the change in slope

    def setting(self, value: Fraction) -> Setting:
        added = Fraction(value >= self.at) if self.is_step else factor_at(self.factor, max(value, self.at))
        return {self.factor.column: value, ADDED: added}

    @cached_property
    def unjoined(self) -> Contrasts | None:
        """Two slopes that need not meet. Their errors allow for the data having chosen where they do."""
        rows, design = self.result.rows, self.result.design
        assert rows is not None
        is_beyond = rows.data.base_values(Factor(self.factor.column)) > float(self.at)
        table = replace(rows.table, columns=rows.table.columns | {GAP: Numbers(is_beyond.astype(np.float64))})
        found = refitted(self.result, _with_twins(design, design.regressors, self.factor, GAP), table)
        return Contrasts(found, found.fit.estimates) if found else None


def best_place(result: Result, factor: Factor) -> Place | None:
    """None unless one break accounts for most of the bend."""
    rows = result.rows
    assert rows is not None
    sample, weights, basis, residuals = sampled(rows.projection)
    x, terms = rows.data.base_values(factor)[sample], basis.shape[1]

    def unexplained(columns: Floats) -> Floats:
        columns = columns if weights is None else columns * weights
        return np.asarray(columns - (columns @ basis) @ basis.T)

    def gains(columns: Floats) -> Floats:
        left = unexplained(columns)
        sizes = np.square(left).sum(axis=1)
        return np.asarray(np.square(left @ residuals) / np.where(sizes > 1e-12 * sizes.max(), sizes, np.inf))

    edge = 0.05 if len(x) >= MANY_ROWS else 0.1
    places = np.unique(np.quantile(x, np.linspace(edge, 1 - edge, PLACES), method="inverted_cdf"))[:, None]
    places = places[np.minimum((x <= places).sum(axis=1), (x >= places).sum(axis=1)) >= FEWEST_ON_A_SIDE]
    places = places[(x.min() < places[:, 0]) & (places[:, 0] < x.max())]
    if cluster := rows.analysis.cluster:
        low, high = _among_clusters(x, rows.table.labels[cluster].codes[sample])
        places = places[(low < places[:, 0]) & (places[:, 0] < high)]
    if not len(places):
        return None
    hinges = np.maximum(x - places, 0)
    kinks, steps = gains(hinges), gains(1.0 * (x >= places))
    variance = (residuals @ residuals - max(kinks.max(), steps.max())) / max(len(x) - terms - 2, 1)
    margin = min((STEP_RATIO - 1) * kinks.max(), STEP_SHARE * (residuals @ residuals - kinks.max()))
    bar = kinks.max() + max(margin, STEP_LEAD * variance)
    is_step = len(np.unique(x)) >= FEWEST_FOR_A_STEP and steps.max() > bar
    gained = steps if is_step else kinks
    free = unexplained(hinges[np.unique(np.linspace(0, len(places) - 1, 5).astype(int))]).T
    fitted = free @ np.linalg.lstsq(free, residuals)[0]
    if gained.max() < LEAST_CAPTURED * (fitted @ fitted - free.shape[1] * variance):
        return None
    at, strength = places[gained.argmax(), 0], gained.max() / variance if variance > 0 else np.inf
    likely = places[gained >= gained.max() - AS_GOOD * max(variance, 0), 0]
    best, lowest, highest = (int(sample[np.argmax(x == each)]) for each in (at, likely[0], likely[-1]))
    return Place(best, bool(is_step), float(strength), float(np.mean(x <= at)), (lowest, highest))


def _among_clusters(x: Floats, clusters: Integers) -> tuple[float, float]:
    """Where a break may lie. The many rows of a few clusters are too little for a slope of their own."""
    order = np.argsort(x)
    starts, ends = (np.sort(x[each][np.unique(clusters[each], return_index=True)[1]]) for each in (order, order[::-1]))
    fewest = max(min(FEWEST_CLUSTERS_ON_A_SIDE, len(starts) // 3), 1)
    return float(starts[fewest - 1]), float(ends[-fewest])


def _with_twins(design: Design, kept: Iterable[Regressor], factor: Factor, twin: str) -> Design:
    """Each group that has a slope of its own has its own break."""
    sloped = (each.factors for each in design.regressors if factor in each.factors)
    added = (tuple(Factor(twin) if each == factor else each for each in factors) for factors in sloped)
    return replace(design, regressors=(*kept, *(Regressor(each, design.regressors[-1].term + 1) for each in added)))


def _with_the_break(data: Encoded, factor: Factor, at: Fraction, *, is_step: bool) -> Table:
    values: Floats
    if is_step:
        values = (data.base_values(Factor(factor.column)) >= float(at)).astype(np.float64)
    else:
        values = np.maximum(data.base_values(factor), float(factor_at(factor, at)))
    return replace(data.table, columns=data.table.columns | {ADDED: Numbers(values)})


def predicted_by(line: Break, points: Encoded, position: int) -> Fraction:
    """At one of the unbroken model's points, on the model's scale."""
    point = Encoded(points.design, points.table.take(slice(position, position + 1)))
    table = _with_the_break(point, line.factor, line.at, is_step=line.is_step)
    return Predictions(Encoded(line.result.design, table), line.result.inference, line.result.rows, {})[0].fit


def _straightened(design: Design, column: str) -> tuple[Regressor, ...]:
    return tuple(each for each in design.regressors if column not in each.columns or each.factors == (Factor(column),))


def slope_within(result: Result, column: str, start: float, end: float) -> Estimate | None:
    """Of a straight line in place of the column's curve, through the rows of one stretch alone."""
    assert result.rows is not None
    x, design = result.rows.data.base_values(Factor(column)), result.design
    table = result.rows.table.take(np.flatnonzero((start <= x) & (x <= end)))
    if not (found := refitted(result, replace(design, regressors=_straightened(design, column)), table)):
        return None
    line = Contrasts(found, found.fit.estimates)
    return line.estimates([line.rate(Factor(column), Fraction(1), {})])[0]


def slopes_beside(result: Result, column: str, turn: Fraction) -> list[Estimate] | None:
    """Of a straight line on each side of a curve's turn. A parabola must turn, whether or not the data does."""
    factor, design = Factor(column), result.design
    assert result.rows is not None
    table = _with_the_break(result.rows.data, factor, turn, is_step=False)
    joined = refitted(result, _with_twins(design, _straightened(design, column), factor, ADDED), table)
    if not (joined and (lines := Break(factor, turn, False, joined).unjoined)):
        return None
    below, change = (lines.rate(each, Fraction(1), {}) for each in (factor, Factor(ADDED)))
    return lines.estimates([below, below | change])


def broken(result: Result, factor: Factor, at: Fraction, *, is_step: bool, is_level: bool = False) -> Break | None:
    """`is_level` takes the slope out, on both sides of a step."""
    assert result.rows is not None
    kept = (each for each in result.design.regressors if not (is_level and factor in each.factors))
    design = _with_twins(result.design, kept, factor, ADDED)
    table = _with_the_break(result.rows.data, factor, at, is_step=is_step)
    # Where the spread is wide, chance alone bends a line.
    found = (refitted(result, design, table, "hc3") if result.ignores_uneven_spread else None) or refitted(
        result, design, table
    )
    return Break(factor, at, is_step, found) if found else None
