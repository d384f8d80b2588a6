"""The predictor with which another interacts, though the model does not let it."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from reportgen.data.table import Floats
from reportgen.fitting.design import Design, Regressor
from reportgen.fitting.distributions import f_tail
from reportgen.fitting.findings import FEWEST_DF, LEVEL
from reportgen.fitting.remedies import more_powers, robustly_refitted
from reportgen.fitting.result import Result
from reportgen.fitting.sampled import sampled

MOST_ADDED = 30  # coefficients


class Partner(NamedTuple):
    column: str
    result: Result  # the fit with the interaction


def missed_partner(result: Result, column: str) -> str | None:
    """It is the column itself where more of its own powers help most."""
    design, search = result.design, _Search(result)
    added = {other: _products(design, column, other) for other in design.columns if other != column}
    p_values = {name: search.p_value(each) for name, each in (added | {column: more_powers(design, column)}).items()}
    best = min(p_values, key=p_values.__getitem__)
    return best if p_values[best] * len(p_values) < LEVEL else None


def firm_partner(result: Result, column: str, candidates: list[str]) -> Partner | None:
    """One that is no echo of a bend in either column, nor of an uneven spread or a few rows."""
    design, search = result.design, _Search(result)
    added = {other: _products(design, column, other) for other in candidates}
    p_values = {
        other: search.p_value(products, [*more_powers(design, column), *more_powers(design, other)])
        for other, products in added.items()
    }
    best = min(p_values, key=p_values.__getitem__, default=None)
    if best is None or p_values[best] * len(p_values) >= LEVEL:
        return None
    if search.p_value(more_powers(design, best)) < p_values[best] ** 2:  # its straight line would misplace the figures
        return None
    wider = robustly_refitted(result, replace(design, regressors=(*design.regressors, *added[best])))
    test = wider.inference.joint_test(range(result.fit.p, wider.fit.p)) if wider else None
    return Partner(best, wider) if wider and test and test.p_value < LEVEL else None


def _products(design: Design, column: str, other: str) -> list[Regressor]:
    if any({column, other} <= set(each.columns) for each in design.regressors):
        return []
    own, theirs = ([each for each in design.regressors if each.columns == (name,)] for name in (column, other))
    return [Regressor(a.factors + b.factors, design.regressors[-1].term + 1) for a, b in product(own, theirs)]


class _Search:
    """F tests of added terms, in floats and on a sample, so that each costs far less than a fit."""

    def __init__(self, result: Result) -> None:
        assert result.rows is not None
        self.data = result.rows.data
        self.sample, self.weights, self.basis, self.residuals = sampled(result.rows.projection)

    def p_value(self, added: list[Regressor], given: list[Regressor] | None = None) -> float:
        if not 0 < len(added) <= MOST_ADDED:
            return 1.0
        (before, used), (after, rank) = self._gain(given or []), self._gain([*(given or []), *added])
        left, df = float(self.residuals @ self.residuals) - after, len(self.sample) - self.basis.shape[1] - rank
        if rank <= used or df < FEWEST_DF or after <= before:
            return 1.0
        return f_tail((after - before) / (rank - used) / (left / df), rank - used, df) if left > 0 else 0.0

    def _gain(self, regressors: list[Regressor]) -> tuple[float, int]:
        """The sum of squares that they take from the residuals, and their rank."""
        if not regressors:
            return 0.0, 0
        columns = np.column_stack([self._values(each) for each in regressors])
        columns /= np.maximum(np.linalg.norm(columns, axis=0), np.finfo(float).tiny)
        directions, sizes, _ = np.linalg.svd(columns - self.basis @ (self.basis.T @ columns), full_matrices=False)
        along = self.residuals @ directions[:, sizes > 1e-7]
        return float(along @ along), len(along)

    def _values(self, regressor: Regressor) -> Floats:
        """Centred and scaled where lower terms make up for that, as the powers of a year would lose every digit."""
        found = np.ones(len(self.sample)) if self.weights is None else self.weights
        for factor in regressor.factors:
            values = self.data.base_values(factor)[self.sample].astype(float)
            values = values - values.mean() * self.data.design.intercept
            found = found * (values / (np.abs(values).max() or 1)) ** factor.power
        return found
