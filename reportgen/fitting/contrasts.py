"""The fit at chosen values of some columns, with the others held at their averages, and differences between such."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, ctx

from reportgen.fitting.design import Factor, Regressor
from reportgen.fitting.distributions import FTest
from reportgen.fitting.exact import cross_sums
from reportgen.fitting.result import Result
from reportgen.maths import reals

Value = Fraction | str  # a number, days from a date's origin, or a level
Setting = Mapping[str, Value]
Weights = dict[int, Fraction]  # by the coefficient's position
FEW_TERMS = 8  # for more, copying their block of the covariance costs more than using it whole


@dataclass(frozen=True)
class Estimate:
    value: Fraction
    limits: tuple[Fraction, Fraction] | None = None

    @property
    def excludes_zero(self) -> bool | None:
        return None if self.limits is None else self.limits[0] * self.limits[1] > 0


def factor_at(factor: Factor, value: Value) -> Fraction:
    if isinstance(value, str):
        return Fraction(value == factor.level)
    if factor.transform:
        return reals.typed(factor.transform.forward(np.array([float(value)]))[0]) ** factor.power
    return value**factor.power


class Contrasts:
    """`coefficients` are those of the stated equation, which under stepwise rounding are not quite the estimates."""

    def __init__(self, result: Result, coefficients: Sequence[Fraction]) -> None:
        self.result, self.coefficients = result, coefficients
        self.regressors = result.design.coefficients
        self._averages: dict[Factor, Fraction] = {}
        self._positions = {frozenset(each.factors): at for at, each in enumerate(self.regressors)}

    def average(self, factor: Factor) -> Fraction:
        """Weighted as the fit is, which then passes through the response's own weighted mean."""
        rows = self.result.rows
        if not (rows and rows.data.weight):
            return self.result.spread(factor).mean
        if factor not in self._averages:
            weight, total = cross_sums([[], rows.data.product(factor)], len(rows.data), rows.data.weight)[0]
            self._averages[factor] = total / weight
        return self._averages[factor]

    def _term(self, regressor: Regressor, setting: Setting) -> Fraction:
        values = (
            factor_at(factor, setting[factor.column]) if factor.column in setting else self.average(factor)
            for factor in regressor.factors
        )
        return math.prod(values, start=Fraction(1))

    def row(self, setting: Setting) -> Weights:
        return {at: self._term(regressor, setting) for at, regressor in enumerate(self.regressors)}

    def value(self, weights: Weights) -> Fraction:
        return sum((weight * self.coefficients[at] for at, weight in weights.items()), Fraction(0))

    def change(self, column: str, start: Value, end: Value, where: Setting) -> Weights:
        return {
            at: weight
            for at, each in enumerate(self.regressors)
            if any(factor.column == column and factor.level in (None, start, end) for factor in each.factors)
            and (weight := self._term(each, {**where, column: end}) - self._term(each, {**where, column: start}))
        }

    def rate(self, factor: Factor, step: Fraction, where: Setting) -> Weights:
        """The change for a step in a factor that enters each of its terms once."""
        return {
            at: step * self._term(Regressor(tuple(other for other in each.factors if other != factor)), where)
            for at, each in enumerate(self.regressors)
            if factor in each.factors
        }

    def _matrix(self, combinations: Sequence[Weights], positions: Sequence[int]) -> arb_mat:
        zero = Fraction(0)
        return arb_mat([[arb(reals.to_flint(each.get(at, zero))) for at in positions] for each in combinations])

    def _covariance(self, positions: Sequence[int]) -> arb_mat:
        return arb_mat([[self.result.inference.covariance[i, j] for j in positions] for i in positions])

    def has_errors(self, positions: Sequence[int]) -> bool:
        found = self.result.inference.coefficients
        return bool(positions) and not self.result.fit.is_exact and all(found[at].std_error for at in positions)

    def estimates(self, combinations: Sequence[Weights]) -> list[Estimate]:
        positions = sorted({at for each in combinations for at, weight in each.items() if weight})
        critical, fit = self.result.inference.critical_t, self.result.fit
        if critical is None or not self.has_errors(positions):
            return [Estimate(self.value(each)) for each in combinations]
        found = []
        for each in combinations:
            used = [at for at, weight in each.items() if weight]
            centre = sum((each[at] * fit.estimates[at] for at in used), Fraction(0))
            margin = critical * reals.sqrt(self._variance(each, used)) if used else 0
            found.append(Estimate(self.value(each), (centre - margin, centre + margin) if margin else None))
        return found

    def _variance(self, weights: Weights, positions: Sequence[int]) -> Fraction:
        with ctx.workprec(self.result.fit.bits):
            is_dense = len(positions) > FEW_TERMS
            covariance = self.result.inference.covariance if is_dense else self._covariance(positions)
            row = self._matrix([weights], range(len(self.regressors)) if is_dense else positions)
            return max(reals.from_ball((row * covariance * row.transpose())[0, 0]), Fraction(0))

    def test(self, column: str, partner: str | None = None) -> FTest | None:
        """That the column makes no difference; with a partner, that it makes none to how the partner matters."""
        levels = self.result.design.levels.get(column)
        combinations: list[Weights] = []
        for at, each in enumerate(self.regressors):
            if column not in each.columns or (partner and partner not in each.columns):
                continue
            # Where the reference level has a coefficient of its own, the others are compared with it and not with 0.
            others = [factor for factor in each.factors if factor.column != column]
            twin = self._positions.get(frozenset([*others, Factor(column, level=levels[0])])) if levels else None
            if twin != at:
                combinations.append({at: Fraction(1)} | ({} if twin is None else {twin: Fraction(-1)}))
        positions = sorted({at for each in combinations for at in each})
        if len(positions) == len(combinations):
            return self.result.inference.joint_test(positions)
        return self._wald(combinations, positions) if self.has_errors(positions) else None

    def _wald(self, combinations: Sequence[Weights], positions: Sequence[int]) -> FTest | None:
        fit = self.result.fit
        with ctx.workprec(fit.bits):
            matrix = self._matrix(combinations, positions)
            values = matrix * arb_mat([[fit.solution[at, 0]] for at in positions])
            try:
                scaled = (matrix * self._covariance(positions) * matrix.transpose()).solve(values)
            except ZeroDivisionError:
                return None
            statistic = reals.from_ball((values.transpose() * scaled)[0, 0] / len(combinations))
        return FTest.of(statistic, len(combinations), self.result.inference.df) if statistic >= 0 else None
