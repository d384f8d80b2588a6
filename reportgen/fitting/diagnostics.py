"""The evidence in the residuals. `findings` judges it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from reportgen.data.table import Floats, Integers
from reportgen.fitting.blocks import BLOCK_ROWS, map_blocks, rows_in_cache
from reportgen.fitting.design import Factor
from reportgen.fitting.distributions import chi_square_tail, f_tail, t_tails
from reportgen.fitting.moments import Y
from reportgen.fitting.normality import MOST_FOR_SHAPIRO, shapiro_p
from reportgen.fitting.projection import FULL_LEVERAGE, Projection
from reportgen.maths import reals

ROWS_KEPT = 10


class Pattern(NamedTuple):
    """One search for a pattern: how surprising it is, how large, and along which column (None for ŷ or all)."""

    p_value: float
    size: float
    column: str | None = None


class Probe(NamedTuple):
    """A power of a standardised variable, which the model should have no use for."""

    factor: Factor | None  # None for the fitted values
    centre: float
    spread: float
    power: int


CONSTANT = Probe(None, 0, 1, 0)


@dataclass(frozen=True)
class RowMeasures:
    position: int
    standardised: float | None
    studentised: float | None  # against the fit without this row; infinite if that fit is exact
    leverage: float
    cooks_distance: float | None


class _Sums(NamedTuple):
    spread: Floats  # cross-products of 1, the axes, ŷ, e² and |standardised e|
    probes: Floats  # each probe against the axes, e and itself
    moments: Floats
    extremes: Integers


class Diagnostics:
    """For a fit that is not exact."""

    def __init__(self, projection: Projection, order: Integers | None) -> None:
        self.projection = projection
        self.fit = fit = projection.fit
        self.order = order
        self._y_centre = float(fit.mean(Y))
        self._y_spread = float(reals.sqrt((fit.ss_regression or fit.ss_total) / fit.sums[0][0]))
        self._probes = self._make_probes()
        if not fit.design.intercept:
            self._probes.append(CONSTANT)
        # No row below the first block's leaders can lead.
        scores = np.sort(self._unusualness(slice(BLOCK_ROWS)))
        self._cut_offs = scores[:, -min(ROWS_KEPT, fit.n)]
        totals: list[Any] = []
        extremes = []
        for sums in map_blocks(self._block, fit.n, rows_in_cache(fit.p)):
            totals = [total + part for total, part in zip(totals, sums, strict=False)] if totals else list(sums[:3])
            extremes.append(sums.extremes)
        self._spread, self._probe_sums, self._moments = totals
        self.extreme_rows = self._measures(np.concatenate(extremes))
        self.max_leverage = min(float(projection.leverage.max()), 1.0)
        self.has_full_leverage = self.max_leverage > FULL_LEVERAGE
        distances = [row.cooks_distance for row in self.extreme_rows if row.cooks_distance is not None]
        self.max_cooks_distance = None if self.has_full_leverage else max(distances)
        self.shapiro_p = shapiro_p(projection.residuals)
        ordered = projection.residuals if order is None else projection.residuals[order]
        steps = sum(
            map_blocks(lambda rows: np.square(np.diff(ordered[rows.start : rows.stop + 1])).sum(), len(ordered))
        )
        self.durbin_watson = float(steps / (ordered @ ordered)) if ordered.any() else None

    def _make_probes(self) -> list[Probe]:
        fit = self.fit
        highest: dict[Factor, tuple[int, int | None]] = {}
        for index, regressor in enumerate(fit.design.regressors, 1):
            if len(regressor.factors) == 1 and (factor := regressor.factors[0]).level is None:
                degree, first = highest.get(factor.base, (0, None))
                highest[factor.base] = (max(degree, factor.power), index if factor.power == 1 else first)
        probes = []
        for factor, (degree, own) in highest.items():
            assert own is not None
            centre = fit.mean(own) if fit.design.intercept else 0
            spread = reals.sqrt(fit.sums[own][own] / fit.sums[0][0] - centre**2)
            further = (1, 2) if len(fit.design.columns) == 1 else (1,)
            probes += [Probe(factor, float(centre), float(spread), degree + extra) for extra in further]
        if len(fit.design.columns) > 1 and fit.ss_regression and probes:
            probes.append(Probe(None, self._y_centre * fit.design.intercept, self._y_spread, 2))
        return probes

    def _block(self, rows: slice) -> _Sums:
        projection, p = self.projection, self.fit.p
        weights = projection.root_weights(rows)
        residuals, fitted = projection.residuals[rows], projection.fitted(rows)
        room = projection.room(rows)
        sizes = np.abs(residuals) / np.sqrt(room)
        sizes[np.isnan(room)] = math.sqrt(2 / math.pi)
        squares = residuals * residuals
        stack = np.empty((p + 4, len(residuals)))
        plain = projection.unweighted(rows, out=stack[1:-2])[:-1]
        stack[0], stack[-2], stack[-1] = 1, squares, sizes
        stack[-3] = (fitted - self._y_centre) / self._y_spread
        probes = np.empty((len(self._probes), len(residuals)))
        for line, probe in zip(probes, self._probes, strict=True):
            values = fitted if probe.factor is None else projection.data.base_values(probe.factor)[rows]
            np.subtract(values, probe.centre, out=line)
            line *= 1 / probe.spread
            line **= probe.power
        axes = plain
        if weights is not None:
            probes, axes = probes * weights, plain * weights
        # Unlike @, dot lets other threads run while it makes a small result.
        probe_sums = np.column_stack([probes.dot(axes.T), probes.dot(residuals), np.einsum("ij,ij->i", probes, probes)])
        moments = np.array([residuals.sum(), squares.sum(), squares @ residuals, squares @ squares])
        scores = self._unusualness(rows)
        extremes = np.flatnonzero((scores >= self._cut_offs[:, None]).any(axis=0))
        if len(extremes) > 50 * ROWS_KEPT:  # categories tie in leverage
            extremes = np.argpartition(scores, -ROWS_KEPT)[:, -ROWS_KEPT:].ravel()
        return _Sums(stack.dot(stack.T), probe_sums, moments, extremes + rows.start)

    def _unusualness(self, rows: slice) -> Floats:
        """Three scores for each row, which order the rows by residual, by leverage and by Cook's distance."""
        leverage = self.projection.leverage[rows]
        room = np.maximum(1 - leverage, 1 - FULL_LEVERAGE)
        squares = np.square(self.projection.residuals[rows]) / room
        return np.array([squares, leverage, squares * leverage / room])

    def _measures(self, candidates: Integers) -> tuple[RowMeasures, ...]:
        """The rows that lead by residual, by leverage or by Cook's distance."""
        projection, df = self.projection, self.fit.df
        positions = np.unique(candidates)
        columns = (
            projection.standardised(positions),
            projection.leverage[positions],
            projection.cooks_distance(positions),
        )
        leaders = {at for column in columns for at in np.argsort(-np.abs(column), kind="stable")[:ROWS_KEPT].tolist()}
        found = []
        for at in sorted(leaders):
            size, leverage, distance = (float(column[at]) for column in columns)
            if math.isnan(size):
                found.append(RowMeasures(int(positions[at]), None, None, 1.0, None))
                continue
            rest = df - size * size
            studentised = size * math.sqrt((df - 1) / rest) if rest > 1e-10 * df else math.copysign(math.inf, size)
            found.append(RowMeasures(int(positions[at]), size, studentised if df > 1 else None, leverage, distance))
        return tuple(found)

    def peeled(self) -> Iterator[tuple[int, float]]:
        """The most extreme row and its studentised residual, then the same without it: one outlier can mask another."""
        positions = np.array([row.position for row in self.extreme_rows])
        axes, residuals = self.projection.weighted(positions)
        room = np.eye(len(positions)) - axes.T @ axes
        squares = float(self.fit.df)
        for df in range(self.fit.df - 1, max(self.fit.df - 1 - ROWS_KEPT, 1), -1):
            free = np.diag(room) > 1 - FULL_LEVERAGE
            if not free.any() or squares <= 0:
                return
            shares = np.where(free, residuals**2 / np.where(free, np.diag(room), 1), -1)
            at = int(shares.argmax())
            squares = rest if (rest := squares - float(shares[at])) > 1e-10 * self.fit.df else 0.0
            yield (
                int(positions[at]),
                math.copysign(math.sqrt(shares[at] * df / squares) if squares else math.inf, residuals[at]),
            )
            pull = room[at] / room[at, at]
            residuals, room = residuals - pull * residuals[at], room - np.outer(pull, room[at])

    def _regress(self, target: int, on: list[int]) -> tuple[float, float, int]:
        """From the cross-products: the sum of squares explained, the total, and the rank of the regressors."""
        sums = self._spread
        centred = sums - np.outer(sums[0], sums[0]) / sums[0, 0]
        sizes = np.sqrt(np.maximum(np.diag(sums)[on], 1e-300))
        values, vectors = np.linalg.eigh(centred[np.ix_(on, on)] / np.outer(sizes, sizes))
        real = values > 1e-9
        along = vectors[:, real].T @ (centred[on, target] / sizes)
        total = float(centred[target, target])
        return (
            float(along @ (along / values[real])),
            total if total > 1e-12 * sums[target, target] else 0.0,
            int(real.sum()),
        )

    @cached_property
    def breusch_pagan_p(self) -> float | None:
        """Koenker's studentised form."""
        explained, total, rank = self._regress(-2, list(range(1, self.fit.p + 1)))
        return chi_square_tail(self.fit.n * explained / total, rank) if total and rank else None

    def spread_patterns(self) -> list[Pattern]:
        """Glejser's test: does the size of the residuals follow ŷ, or any predictor? Size is relative to their mean."""
        n = self.fit.n
        found = []
        for on in [[-3], list(range(1, self.fit.p + 1))][: 1 + (self.fit.df_model > 1)]:
            explained, total, rank = self._regress(-1, on)
            df = n - rank - 1
            if rank and total and df > 0:
                statistic = explained / rank / (max(total - explained, 1e-12 * total) / df)
                size = math.sqrt(explained / n) / (self._spread[0, -1] / n)
                found.append(Pattern(f_tail(statistic, rank, df), size))
        return found

    @property
    def spread_growth(self) -> float:
        """Positive where the residuals grow with ŷ."""
        sums = self._spread
        return float(sums[-3, -1] - sums[0, -3] * sums[0, -1] / sums[0, 0])

    def _added(self, probe: Probe) -> Pattern | None:
        """Would the probe improve the fit? Size is the share of the residual sum of squares that it takes."""
        df, sums = self.fit.df, self._probe_sums[self._probes.index(probe)]
        new = sums[-1] - sums[:-2] @ sums[:-2]
        if new <= 1e-9 * sums[-1]:
            return None
        share = min(float(sums[-2] ** 2 / new / df), 1 - 1e-15)
        return Pattern(
            f_tail(share / (1 - share) * (df - 1), 1, df - 1), share, probe.factor.column if probe.factor else None
        )

    def bend_patterns(self) -> list[Pattern]:
        return [found for probe in self._probes if probe != CONSTANT and (found := self._added(probe))]

    def bend_direction(self, column: str) -> float:
        """Positive where the residuals curve upward along this column."""
        squares = (at for at, probe in enumerate(self._probes) if probe.factor and probe.factor.column == column)
        return float(self._probe_sums[next(squares), -2])

    def offset_pattern(self) -> Pattern | None:
        """For a model with no intercept, nor terms that add up to one."""
        return None if self.fit.design.intercept else self._added(CONSTANT)

    def shape(self) -> tuple[float, float, float]:
        """The p-value of a test of normality (Jarque-Bera past Shapiro-Wilk's range), skewness and excess kurtosis."""
        n = self.fit.n
        mean, second, third, fourth = self._moments / n
        variance = second - mean**2
        if variance < 1e-9:
            return 1.0, 0.0, 0.0
        skewness = (third - 3 * mean * second + 2 * mean**3) / variance**1.5
        kurtosis = (fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4) / variance**2 - 3
        if n > MOST_FOR_SHAPIRO:
            p_value: float | None = chi_square_tail(n / 6 * (skewness**2 + kurtosis**2 / 4), 2)
        else:
            p_value = self.shapiro_p
        return 1.0 if p_value is None else p_value, float(skewness), float(kurtosis)

    def serial_pattern(self) -> Pattern | None:
        """Durbin and Watson's d against its exact mean for this design. Size is the lag-one correlation it implies."""
        order, fit = np.arange(self.fit.n) if self.order is None else self.order, self.fit
        if self.durbin_watson is None or len(order) - fit.p < 3:
            return None

        def roughness(rows: slice) -> float:
            axes = self.projection.weighted(order[max(rows.start - 1, 0) : rows.stop]).axes
            return float(np.square(np.diff(axes)).sum())

        n = len(order)
        expected = (2 * (n - 1) - sum(map_blocks(roughness, n))) / (n - fit.p)
        correlation = min(max((expected - self.durbin_watson) / 2, -0.999), 0.999)
        df = n - fit.p + 1
        return Pattern(t_tails(correlation * math.sqrt(df / (1 - correlation**2)), df), correlation)
