"""Each row in coordinates where the model's columns are orthonormal.

Leverage is then a sum of squares, and no later step has to invert an ill-conditioned matrix in floats.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import arb, arb_mat, ctx

from reportgen.data.table import Floats, Rows
from reportgen.fitting.blocks import map_blocks, rows_in_cache
from reportgen.fitting.design import Factor, Regressor
from reportgen.fitting.encoding import Encoded
from reportgen.fitting.least_squares import Fit, flint_matrix
from reportgen.maths import reals

FULL_LEVERAGE = 1 - 1e-9
ROUNDING = 2.0**-53


def as_floats(matrix: arb_mat) -> Floats:
    return np.array([float(entry) for entry in matrix.entries()]).reshape(matrix.nrows(), matrix.ncols())


class Projected(NamedTuple):
    axes: Floats  # one row for each coefficient
    residuals: Floats  # in units of `Projection.scale`


class Projection:
    def __init__(self, fit: Fit, data: Encoded) -> None:
        self.fit, self.data = fit, data
        self.scale = 1.0 if fit.is_exact or not fit.sigma else float(fit.sigma)
        self._columns = (*fit.design.coefficients, Regressor((fit.design.response,)))
        self._root_weights = np.sqrt(data.base_values(Factor(fit.design.weights))) if fit.design.weights else None
        with ctx.workprec(fit.bits):
            self.whitener = _whitener(arb_mat(fit.gram))
            scale = arb(self.scale)
            rows = [
                [*row, -arb(estimate) / scale]
                for row, estimate in zip(self.whitener.tolist(), fit.solution.entries(), strict=True)
            ]
            self._map = arb_mat([*rows, [*[0] * fit.p, 1 / scale]])
        self._float_map = np.ascontiguousarray(as_floats(self._map).T)
        self._precise = self._precisely() if self._floats_lose_too_much() else None
        self.residuals, self.leverage = np.empty(fit.n), np.empty(fit.n)
        for _ in map_blocks(self._store, fit.n, rows_in_cache(fit.p)):
            pass

    def _floats_lose_too_much(self) -> bool:
        fit = self.fit
        sizes = np.array([float(reals.sqrt(fit.sums[index][index])) for index in (*fit.indices, -1)])
        errors = ROUNDING * (np.abs(self._float_map) @ sizes)
        errors[-1] = 0 if fit.is_exact else errors[-1] / np.sqrt(fit.n)
        return bool(errors.max() > (1e-10 if fit.n * fit.p < 100_000 else 1e-4))

    def _precisely(self) -> Floats:
        parts = []
        for start in range(0, self.fit.n, 4096):
            rows = flint_matrix(self.data.exact_rows(self._columns, slice(start, start + 4096)))
            with ctx.workprec(self.fit.bits):
                parts.append(as_floats(arb_mat(rows) * self._map))
        return np.concatenate(parts).T

    def unweighted(self, rows: Rows, out: Floats | None = None) -> Floats:
        """The axes, with the residuals as a last row."""
        if self._precise is not None:
            return np.positive(self._precise[:, rows], out=out)
        return np.matmul(self._float_map, self.data.floats(self._columns, rows), out=out)

    def root_weights(self, rows: Rows) -> Floats | None:
        return None if self._root_weights is None else self._root_weights[rows]

    def weighted(self, rows: Rows) -> Projected:
        both, weights = self.unweighted(rows), self.root_weights(rows)
        both = both if weights is None else both * weights
        return Projected(both[:-1], both[-1])

    def _store(self, rows: slice) -> None:
        axes, self.residuals[rows] = self.weighted(rows)
        self.leverage[rows] = np.einsum("ij,ij->j", axes, axes)

    def errors(self, rows: Rows) -> Floats:
        """y − ŷ, on the model's scale."""
        weights = self.root_weights(rows)
        return self.residuals[rows] * (self.scale if weights is None else self.scale / weights)

    def observed(self, rows: Rows) -> Floats:
        return self.data.base_values(self.fit.design.response)[rows]

    def fitted(self, rows: Rows) -> Floats:
        return self.observed(rows) - self.errors(rows)

    def room(self, rows: Rows) -> Floats:
        """1 − leverage; NaN for a row that the fit must pass through."""
        room = 1 - self.leverage[rows]
        room[room < 1 - FULL_LEVERAGE] = np.nan
        return room

    def standardised(self, rows: Rows) -> Floats:
        return self.residuals[rows] / np.sqrt(self.room(rows))

    def cooks_distance(self, rows: Rows) -> Floats:
        return np.square(self.residuals[rows] / self.room(rows)) * self.leverage[rows] / self.fit.p

    @cached_property
    def float_whitener(self) -> Floats:
        return as_floats(self.whitener)

    def unshared(self, positions: list[int]) -> Floats:
        """Rows that take the axes to what is left of each of these terms, once the others are taken out of it."""
        directions = self.float_whitener[positions]
        return np.asarray(directions / np.square(directions).sum(axis=1, keepdims=True))

    def axes_at(self, points: Encoded) -> Floats:
        return self.at(points, slice(None))[0]

    def at(self, points: Encoded, rows: slice) -> tuple[Floats, Floats]:
        """Other rows in the same coordinates, and their fitted values."""
        coefficients = self.fit.design.coefficients
        if self._precise is None:
            values = points.floats(coefficients, rows)
            return self.float_whitener.T @ values, np.array(list(map(float, self.fit.estimates))) @ values
        exact = flint_matrix(points.exact_rows(coefficients, rows))
        with ctx.workprec(self.fit.bits):
            return as_floats(arb_mat(exact) * self.whitener).T, as_floats(arb_mat(exact * self.fit.solution))[:, 0]


def _whitener(gram: arb_mat) -> arb_mat:
    """W with W′GW = I. Each pass in floats removes up to 14 digits of the ill-conditioning."""
    size = gram.nrows()
    whitener = arb_mat([[gram[i, i].rsqrt().mid() if i == j else 0 for j in range(size)] for i in range(size)])
    for _ in range(40):
        values, vectors = np.linalg.eigh(as_floats(whitener.transpose() * gram * whitener))
        whitener = (whitener * arb_mat((vectors / np.sqrt(np.maximum(values, 1e-14))).tolist())).mid()
        if values.min() > 0.1:
            break
    return whitener
