"""Tables like the teacher's in size, range, bounds, decimals, tidiness, strength of fit and pattern of residuals."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from reportgen.config.analysis import Analysis
from reportgen.data.table import Column, Floats, Numbers, Table
from reportgen.errors import ConfigError
from reportgen.exercises.draws.chance import Chance
from reportgen.exercises.draws.fairness import Tests, is_borderline
from reportgen.exercises.draws.tidy import Grid, has_slope, is_tidy, on_line, tidy_mean, tidy_slope, with_total
from reportgen.fitting.encoding import Encoded
from reportgen.fitting.moments import Y
from reportgen.fitting.result import Result, analyse

ATTEMPTS = 6000
FREE_DRAWS, RESPONSES_EACH = 3, 20  # tried for a table with a fault, before its predictors are held closer
REACH = 0.6  # of a column's slack, by which each value may move
RANGE_WITHIN = 0.15  # of the teacher's range, at each end
STRETCH = (0.85, 1.15)
COARSE = 30  # a column with fewer possible values than this needs more freedom, or sheets would repeat
FULL_MARKS = (1, 10, 20, 100)  # a column that stays within one of these may well be a share, or marks out of it


class _Latitude(NamedTuple):
    noise: tuple[float, float]  # against the signal, so t moves by as much
    shift: float  # of the response's level, in standard deviations of the signal
    r_squared: float


# A sheet of rows shows its working, and may have been printed by an earlier release. Other answers are easier to copy.
NEAR, FAR = _Latitude((0.92, 1.08), 0.2, 0.04), _Latitude((0.7, 1.4), 1, 0.12)


class _Predictors(NamedTuple):
    columns: dict[str, Column]
    signal: Floats
    basis: Floats
    stretch: float | None
    tidy_units: Floats | None  # those of x, where the slope must be this tidy one
    tidy_slope: Fraction | None


class _Column:
    def __init__(self, name: str, table: Table, analysis: Analysis, freedom: int) -> None:
        self.values = values = table.numbers(name).values
        self.low, self.high = float(values.min()), float(values.max())
        span = self.high - self.low
        most = 6 - math.floor(math.log10(span or 1))
        self.decimals = next((places for places in range(most) if (values.round(places) == values).all()), max(most, 0))
        unit = 10.0**-self.decimals
        self.slack = freedom * max(RANGE_WITHIN * span, 2 * unit if span < COARSE * unit else 0)
        least = unit if self.low > 0 else 0 if self.low == 0 else -math.inf
        greatest = next((top for top in (0, *FULL_MARKS) if self.high <= top), math.inf)
        if label := analysis.labels.get(name):
            least = least if label.min is None else label.min
            greatest = greatest if label.max is None else label.max
        self.grid = Grid.between(
            max(least, self.low - self.slack), min(greatest, self.high + self.slack), self.decimals
        )

    def units(self, values: Floats) -> Floats:
        return (values * self.grid.scale).round()

    def resembles(self, units: Floats) -> bool:
        reach, values = self.slack * (1 + 1e-9), self.grid.values(units)
        return self.grid.holds(units) and values.min() <= self.low + reach and values.max() >= self.high - reach


def _check_bounds(table: Table, analysis: Analysis) -> None:
    for name, label in analysis.labels.items():
        if isinstance(column := table.columns.get(name), Numbers):
            for key, bound, side in (("min", label.min, -1), ("max", label.max, 1)):
                if bound is not None and (beyond := side * (column.values - bound) > 0).any():
                    at = int(beyond.argmax())
                    raise ConfigError(
                        f"labels.{name}.{key}: row {table.rows[at]} of {table.source} has {column.text(at)}, "
                        "which is past it. Correct one or the other."
                    )


class Lookalikes:
    def __init__(self, result: Result, table: Table, tests: Tests, freedom: int = 1) -> None:
        """`freedom` multiplies how far each end of a column may move."""
        assert result.rows is not None
        self.result, self.table = result, replace(table, left_out=(), digest="")
        self.design = design = result.design
        self.latitude = NEAR if result.analysis.worksheet.given in (None, "rows") else FAR
        _check_bounds(table, result.analysis)
        self.y = _Column(design.response.column, table, result.analysis, freedom)
        numeric = [name for name in design.numeric_columns if name not in design.origins and name != design.weights]
        columns = {name: _Column(name, table, result.analysis, freedom) for name in numeric}
        # Values that repeat, or are dates, were chosen and not measured; they stay as they are.
        self.xs = {name: each for name, each in columns.items() if len(np.unique(each.values)) > 0.8 * len(table)}
        self.tidy_x = next((each for each in columns.values() if self._is_tidy(each)), None)
        weights = result.rows.projection.root_weights(slice(None))
        self.root_weights = np.ones(len(table)) if weights is None else weights
        self.residuals = result.rows.projection.residuals
        self.has_fault = any(verdict.code != "extrapolation" for verdict in result.findings)
        aim = self._clear_of_borderlines(tests)
        self.estimates = np.array([float(estimate) for estimate in aim.fit.estimates])
        self.r_squared = float(aim.fit.r_squared)

    def _is_tidy(self, x: _Column) -> bool:
        design, fit = self.design, self.result.fit
        if not design.is_line or design.weights or design.response.transform:
            return False
        is_plain = design.regressors[0].factors[0].transform is None
        return is_plain and is_tidy((fit.mean(1), fit.mean(Y)), fit.estimates, (x.decimals, self.y.decimals))

    def _regressors(self, columns: dict[str, Column]) -> Floats:
        return (
            Encoded(self.design, replace(self.table, columns=columns)).floats(self.design.coefficients, slice(None)).T
        )

    def _clear_of_borderlines(self, tests: Tests) -> Result:
        """The teacher's fit, with the coefficients of any borderline test moved further to their own side."""
        result, transform = self.result, self.design.response.transform
        x = self._regressors(self.table.columns)
        about = x - x.mean(axis=0) * (x.std(axis=0) > 0) * self.design.intercept
        y = transform.forward(self.y.values) if transform else self.y.values
        sides = [each.rejects for each in tests.decisions(result)]
        for _ in range(60):
            moves = np.zeros(result.fit.p)
            for each, rejects in zip(tests.decisions(result), sides, strict=False):
                if each.rejects != rejects or is_borderline(each.p_value, each.level, tests.margin * 1.15):
                    moves[list(each.positions)] += 0.02 if rejects else -0.02
            y = y + about @ (moves * [float(estimate) for estimate in result.fit.estimates])
            with np.errstate(all="ignore"):
                values = transform.backward(y) if transform else y
            if not (moves.any() and np.isfinite(values).all()):
                break
            columns = self.table.columns | {self.design.response.column: Numbers(values)}
            result = analyse(result.analysis, replace(self.table, columns=columns))
        return result

    def tables(self, seed: str) -> Iterator[Table]:
        """The order in which numbers are taken from a `Chance` decides what a seed gives. Changing it changes exams."""
        chance = Chance(seed)
        if not self.has_fault:
            yield from (table for _, table in self._free_draws(chance, ATTEMPTS))
            return
        again = Chance(f"{seed} with its fault")
        for xs, table in islice(self._free_draws(chance, ATTEMPTS // 30), FREE_DRAWS):
            yield table
            yield from filter(None, (self._with_response(xs, again, keeps_fault=True) for _ in range(RESPONSES_EACH)))
        # The fault seems to lie in the pattern of the predictors, so they move less.
        for _ in range(ATTEMPTS):
            nearer = self._predictors(again, REACH * again.between(0.1, 1) ** 2)
            if nearer and (close := self._with_response(nearer, again, keeps_fault=True)):
                yield close

    def _free_draws(self, chance: Chance, attempts: int) -> Iterator[tuple[_Predictors, Table]]:
        for _ in range(attempts):
            xs = self._predictors(chance, REACH)
            if xs and (table := self._with_response(xs, chance, keeps_fault=False)):
                yield xs, table

    @np.errstate(all="ignore")
    def _predictors(self, chance: Chance, reach: float) -> _Predictors | None:
        n, xs = len(self.table), {}
        for name, column in self.xs.items():
            moved = column.units(column.values + (2 * chance.shares(n) - 1) * column.slack * reach)
            moved = np.where((moved <= 0) & (column.low > 0), column.units(column.values), moved)
            xs[name] = moved.clip(column.grid.low, column.grid.high)
            if self.tidy_x:
                xs[name] = with_total(xs[name], n * tidy_mean(xs[name], column.grid), column.grid, chance)
        x = slope = stretch = None
        if self.tidy_x:
            stretch = chance.between(*STRETCH)
            x = next(iter(xs.values()), self.tidy_x.units(self.tidy_x.values))
            aim = self.estimates[1] * self.y.grid.scale / self.tidy_x.grid.scale
            if (slope := tidy_slope(x, self.tidy_x.grid, aim * stretch, chance, may_move=bool(xs))) is None:
                return None
            stretch = float(slope) / aim if aim else stretch
        if not all(self.xs[name].resembles(units) for name, units in xs.items()):
            return None
        columns = self.table.columns | {
            name: replace(self.table.numbers(name), values=self.xs[name].grid.values(units))
            for name, units in xs.items()
        }
        regressors = self._regressors(columns)
        basis, _ = np.linalg.qr(regressors * self.root_weights[:, None])
        return _Predictors(columns, regressors @ self.estimates, basis, stretch, x, slope)

    @np.errstate(all="ignore")
    def _with_response(self, xs: _Predictors, chance: Chance, *, keeps_fault: bool) -> Table | None:
        columns, signal, basis, stretch, x, slope = xs
        n, y = len(self.table), self.y.units(self._response(signal, basis, stretch, chance, keeps_fault))
        if not (np.isfinite(y).all() and self.y.resembles(y)):
            return None
        if x is not None and slope is not None:
            y = on_line(x, y, slope, n * round(float(y.mean())), self.y.grid, chance)
            if y.sum() % n or not (has_slope(x, y, slope) and self.y.resembles(y)):
                return None
        if not self._is_as_strong(basis, values := self.y.grid.values(y)):
            return None
        name = self.design.response.column
        return replace(self.table, columns=columns | {name: replace(self.table.numbers(name), values=values)})

    def _noise(self, chance: Chance, keeps_fault: bool) -> Floats:
        fresh, own = chance.normals(len(self.table)), self.residuals
        if not keeps_fault:  # some of the teacher's own keeps the range alike when a few rows set it
            return fresh + chance.between(0, 1.5) * own
        # The fault is in the teacher's residuals. The largest are stretched, or new noise would blur a slight one.
        own = np.sign(own) * np.abs(own) ** chance.between(1, 1.4)
        return np.asarray(own + chance.between(0.05, 0.6) * own.std() * fresh)

    def _response(
        self, signal: Floats, basis: Floats, stretch: float | None, chance: Chance, keeps_fault: bool
    ) -> Floats:
        """`stretch` multiplies the slopes. With none, it is drawn too."""
        fit, transform = self.result.fit, self.design.response.transform
        centre = self._centre(signal)
        explained = float(np.sum(((signal - centre) * self.root_weights) ** 2))
        scale = math.sqrt(explained / len(signal)) * self.design.intercept
        if fit.is_exact:
            y = centre + round(chance.between(-0.4, 0.4) * scale, self.y.decimals) + (stretch or 1) * (signal - centre)
        else:
            noise = self._noise(chance, keeps_fault)
            noise -= basis @ (basis.T @ noise)
            unexplained = explained * (1 / self.r_squared - 1) if self.r_squared > 0.01 else float(fit.ss_residual)
            size = np.sqrt(unexplained / (noise @ noise)) * chance.between(*self.latitude.noise)
            stretch = stretch or chance.between(*STRETCH)
            y = (
                centre
                + chance.between(-self.latitude.shift, self.latitude.shift) * scale
                + stretch * (signal - centre + size * noise / self.root_weights)
            )
        return transform.backward(y) if transform else y

    def _centre(self, y: Floats) -> float:
        return float(np.average(y, weights=self.root_weights**2)) if self.design.intercept else 0

    def _is_as_strong(self, basis: Floats, values: Floats) -> bool:
        transform = self.design.response.transform
        y = transform.forward(values) if transform else values
        about = (y - self._centre(y)) * self.root_weights
        return bool(abs(np.sum((basis.T @ about) ** 2) / (about @ about) - self.r_squared) <= self.latitude.r_squared)
