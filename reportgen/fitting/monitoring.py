"""Rows outside the baseline, against what the baseline's fit expects of them."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import arb_mat, ctx

from reportgen.data.seasons import months_of
from reportgen.data.table import Floats, Labels, Numbers, Table
from reportgen.fitting.design import Factor, Regressor
from reportgen.fitting.distributions import t_tails
from reportgen.fitting.encoding import Encoded
from reportgen.fitting.exact import cross_sums
from reportgen.fitting.inference import Inference
from reportgen.fitting.least_squares import flint_matrix
from reportgen.fitting.observations import Observations
from reportgen.fitting.scoring import Scores, obstacles, outside, ranges_of, score, weights_of
from reportgen.fitting.transforms import Interval
from reportgen.maths import reals


@dataclass(frozen=True)
class Total:
    """Of some scored rows. Their expected values share the fit's error, which is why intervals do not simply add."""

    n: int
    sums: tuple[Fraction, ...]  # of each coefficient's variable
    observed: Fraction
    expected: Fraction
    leverage: Fraction  # the variance of `expected`, in units of s²
    own_errors: Fraction | None  # that of `observed` likewise: n, or with weights Σ1/w
    std_error: Fraction | None = None
    interval: Interval | None = None  # of the difference
    p_value: float | None = None

    @property
    def difference(self) -> Fraction:
        return self.observed - self.expected

    @property
    def share(self) -> Fraction | None:
        return self.difference / self.expected if self.expected > 0 and self.observed >= 0 else None


class Monitoring:
    """The scored rows are in time order, if there is one."""

    def __init__(self, inference: Inference, baseline: Observations, later: Table) -> None:
        self._inference, self._baseline, design = inference, baseline, inference.fit.design
        can_score = obstacles(design, later) == 0
        self.unscored = later.rows[~can_score]  # such as those with a level that the baseline lacks
        later = later.take(np.flatnonzero(can_score))
        if baseline.time:
            times = later.columns[baseline.time]
            order = np.argsort(times.codes if isinstance(times, Labels) else times.values, kind="stable")
            later = later.take(order[np.argsort(~times.missing()[order], kind="stable")])  # undated is not newest
        self.data = Encoded(design, later)
        self.total = self.newest(len(later))

    @cached_property
    def scores(self) -> Scores:
        return score(self.data, self._inference, self._baseline)

    @property
    def beyond(self) -> list[int]:
        """The positions of the rows that leave the baseline's range, in anything but time."""
        leaves = [
            flags
            for name, flags in outside(self.data.table, ranges_of(self._baseline)).items()
            if name != self._baseline.time
        ]
        return np.flatnonzero(np.logical_or.reduce(leaves)).tolist() if leaves else []

    @property
    def observed(self) -> Floats:
        return self.data.base_values(self.data.design.response)

    def by_year(self) -> dict[int, float]:
        """The difference in each calendar year, where the rows have dates that span more than a year."""
        times = self.data.table.columns.get(self._baseline.time or "")
        if not (self.total and isinstance(times, Numbers) and times.is_date and np.ptp(times.values) > 366):
            return {}
        years, codes = np.unique(1970 + months_of(times.values) // 12, return_inverse=True)
        return dict(zip(years.tolist(), np.bincount(codes, self.observed - self.scores.fitted).tolist(), strict=True))

    def newest(self, count: int) -> Total | None:
        if not (count := min(count, len(self.data))):
            return None
        inference, fit, design = self._inference, self._inference.fit, self.data.design
        data = Encoded(design, self.data.table.take(slice(-count, None)))
        variables = (Regressor(()), *design.coefficients, Regressor((design.response,)))
        _, *sums, observed = cross_sums([data.product(*each.factors) for each in variables], count)[0]
        with ctx.workprec(fit.bits):
            row = arb_mat(flint_matrix([sums]))
            leverage = reals.from_ball((row * fit.inverse * row.transpose())[0, 0])
            of_expected = reals.from_ball((row * inference.covariance * row.transpose())[0, 0])
        own: Fraction | None = Fraction(count)
        if design.weights:
            has_weights = not np.isnan(weights_of(data)).any()
            inverses = (1 / weight for weight in data.fractions((Factor(design.weights),), slice(None)))
            own = sum(map(reals.shortened, inverses), Fraction(0)) if has_weights else None
        known = (count, tuple(sums), observed, expected := fit.fitted([sums])[0], leverage, own)
        if own is None or fit.is_exact or not fit.variance or inference.critical_t is None or self._is_blind(sums):
            return Total(*known)
        if inference.is_robust:
            known = (*known[:4], reals.settled(of_expected / fit.variance), own)
        error, difference = reals.sqrt(fit.variance * (own + known[4])), observed - expected
        margin = inference.critical_t * error
        p_value = t_tails(float(difference / error), inference.df)
        return Total(*known, error, (difference - margin, difference + margin), p_value)

    def _is_blind(self, sums: list[Fraction]) -> bool:
        axes = self._baseline.projection.float_whitener.T @ np.array([[float(each)] for each in sums])
        return bool(self._inference.is_blind(axes)[0])

    def is_off(self, total: Total, groups: int = 1) -> bool:
        """Allowing for so many groups, each of which had its chance of a false alarm."""
        if total.p_value is None:
            return self._inference.fit.is_exact and total.difference != 0
        return total.p_value * groups < self._inference.significance

    def running_margins(self) -> Floats:
        """For each row, the half-width of the interval of the total difference so far."""
        inference, sigma = self._inference, self._inference.fit.sigma
        axes = np.cumsum(self._baseline.projection.at(self.data, slice(None))[0], axis=1)
        shape = np.einsum("ij,ij->j", axes, axes if inference.meat is None else inference.meat @ axes).clip(min=0)
        margin = float((inference.critical_t or 0) * (sigma or 0))
        return np.asarray(margin * np.sqrt(shape + np.cumsum(1 / weights_of(self.data))))
