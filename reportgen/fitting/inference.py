"""Standard errors, tests and intervals for the coefficients."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, ctx

from reportgen.config.analysis import Analysis
from reportgen.data.table import Floats, Integers
from reportgen.errors import ModelError
from reportgen.fitting import reals
from reportgen.fitting.blocks import map_blocks
from reportgen.fitting.design import Factor, Regressor
from reportgen.fitting.distributions import f_tail, t_critical, t_tails
from reportgen.fitting.projection import FULL_LEVERAGE, Projection


@dataclass(frozen=True)
class Coefficient:
    regressor: Regressor
    estimate: Fraction
    variance: Fraction | None = None
    std_error: Fraction | None = None
    statistic: Fraction | None = None
    p_value: float | None = None
    conf_low: Fraction | None = None
    conf_high: Fraction | None = None

    @property
    def clarity(self) -> Fraction:
        return abs(self.statistic or Fraction(0))


@dataclass(frozen=True)
class FTest:
    statistic: Fraction
    df_top: int
    df_bottom: int
    p_value: float

    @classmethod
    def of(cls, statistic: Fraction, df_top: int, df_bottom: int) -> "FTest":
        return cls(statistic, df_top, df_bottom, f_tail(float(min(statistic, Fraction(10**300))), df_top, df_bottom))


def newey_west_lag(n: int) -> int:
    """Newey and West (1994), for the Bartlett kernel."""
    return min(math.floor(4 * (n / 100) ** (2 / 9)), n - 1)


class Inference:
    def __init__(self, projection: Projection, analysis: Analysis, order: Integers | None) -> None:
        self.fit = fit = projection.fit
        self.is_robust = analysis.standard_errors != "classical" and not fit.is_exact
        self.significance = 1 - reals.typed(analysis.confidence)
        self.critical_t = reals.typed(t_critical(float(self.significance), fit.df)) if fit.df else None
        self.meat: Floats | None = None
        if self.is_robust:
            self.meat = (
                _hc3(projection) if order is None or analysis.standard_errors == "hc3" else _hac(projection, order)
            )
        with ctx.workprec(fit.bits):
            shape = fit.inverse
            if self.meat is not None:
                shape = projection.whitener * arb_mat(self.meat.tolist()) * projection.whitener.transpose()
            self.covariance = shape * arb(reals.to_flint(fit.variance or Fraction(0)))
        self.coefficients = tuple(self._coefficient(place) for place in range(fit.p))
        self.overall = self._overall()
        # R's AIC and BIC count σ as a parameter.
        deviance = self._deviance()
        self.aic = None if deviance is None else deviance + 2 * (fit.p + 1)
        self.bic = None if deviance is None else deviance + math.log(fit.n) * (fit.p + 1)

    def _coefficient(self, place: int) -> Coefficient:
        regressor, estimate = self.fit.design.coefficients[place], self.fit.estimates[place]
        if self.critical_t is None:
            return Coefficient(regressor, estimate)
        variance = max(reals.from_ball(self.covariance[place, place]), Fraction(0))
        error = reals.sqrt(variance)
        statistic = reals.settled(estimate / error) if error and not self.fit.is_exact else None
        p_value = None if statistic is None else t_tails(float(statistic), self.fit.df)
        margin = self.critical_t * error
        return Coefficient(
            regressor, estimate, variance, error, statistic, p_value, estimate - margin, estimate + margin
        )

    def _overall(self) -> FTest | None:
        fit = self.fit
        if fit.is_exact or not fit.variance:
            return None
        if self.is_robust:
            return self.joint_test(range(fit.design.intercept, fit.p))
        return FTest.of(fit.ss_regression / fit.df_model / fit.variance, fit.df_model, fit.df)

    def joint_test(self, places: Sequence[int]) -> FTest | None:
        """Wald's test that these coefficients are all zero: with classical errors, the partial F test."""
        if self.fit.is_exact:
            return None
        with ctx.workprec(self.fit.bits):
            block = arb_mat([[self.covariance[i, j] for j in places] for i in places])
            estimates = arb_mat([[self.fit.solution[i, 0]] for i in places])
            try:
                statistic = (estimates.transpose() * block.solve(estimates))[0, 0] / len(places)
            except ZeroDivisionError:
                return None
        value = reals.from_ball(statistic)
        return FTest.of(value, len(places), self.fit.df) if value >= 0 else None

    def _deviance(self) -> float | None:
        fit = self.fit
        if fit.is_exact:
            return None
        weights = fit.data.base_values(Factor(fit.design.weights)) if fit.design.weights else np.ones(1)
        return fit.n * (math.log(math.tau) + 1 + float(reals.log(fit.ss_residual / fit.n))) - float(
            np.log(weights).sum()
        )


def _hc3(projection: Projection) -> Floats:
    """MacKinnon and White (1985)."""
    if projection.leverage.max() > FULL_LEVERAGE:
        table = projection.fit.data.table
        raise ModelError(
            f"{table.source}, row {table.rows[projection.leverage.argmax()]}: its leverage is 1, so HC3 standard "
            "errors are undefined. Leave the row out, or use classical standard_errors."
        )

    def block(rows: slice) -> Floats:
        axes, residuals = projection.weighted(rows)
        scores = axes * (residuals / projection.room(rows))
        return np.asarray(scores @ scores.T)

    return np.asarray(sum(map_blocks(block, projection.fit.n)))


def _hac(projection: Projection, order: Integers) -> Floats:
    """Newey and West (1987): Bartlett weights, with no prewhitening and no small-sample factor."""
    lag = newey_west_lag(len(order))

    def block(rows: slice) -> Floats:
        earlier = min(lag, rows.start)
        axes, residuals = projection.weighted(order[rows.start - earlier : rows.stop])
        scores = np.pad(axes * residuals, ((0, 0), (lag - earlier, 0)))
        current = scores[:, lag:]
        past = current / 2 + sum((1 - back / (lag + 1)) * scores[:, lag - back : -back] for back in range(1, lag + 1))
        half = current @ past.T
        return np.asarray(half + half.T)

    return np.asarray(sum(map_blocks(block, len(order))))
