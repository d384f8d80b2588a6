"""Everything that one analysis finds."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from reportgen.config.analysis import Analysis
from reportgen.config.job import FindingCode
from reportgen.data.future import FORECAST, future_points
from reportgen.data.points import INLINE_POINTS
from reportgen.data.table import Table
from reportgen.fitting import causes, collinearity
from reportgen.fitting.calibration import Calibration
from reportgen.fitting.comparison import Comparison, compare
from reportgen.fitting.design import Factor, Regressor, make_design
from reportgen.fitting.encoding import Encoded
from reportgen.fitting.exact import cross_sums
from reportgen.fitting.findings import Verdict, of_clusters, of_overlap
from reportgen.fitting.inference import Inference
from reportgen.fitting.least_squares import Fit
from reportgen.fitting.missed_season import SIGNIFICANCE, MissedSeason, missed_season
from reportgen.fitting.moments import ONE, Y
from reportgen.fitting.monitoring import Monitoring
from reportgen.fitting.observations import Observations
from reportgen.fitting.prediction import Predictions
from reportgen.fitting.response_kind import ResponseKind
from reportgen.fitting.scoring import Ranges, obstacles, ranges_of
from reportgen.fitting.sequential import AddedTerm, in_sequence
from reportgen.fitting.weights import with_weights
from reportgen.maths import reals


@dataclass(frozen=True)
class Spread:
    """A variable's plain, unweighted summary."""

    mean: Fraction
    squares: Fraction  # of deviations from the mean
    sd: Fraction  # with divisor n


def analyse(analysis: Analysis, table: Table, points: Table | None = None) -> "Result":
    points = future_points(table, analysis) if analysis.forecast else points
    table = with_weights(table, analysis)
    points = points and with_weights(points, analysis, is_fitted=False)
    rows = Observations.fitting(analysis, make_design(analysis, table), table)
    return Result(analysis, rows.projection.fit, rows, points)


class Result:
    def __init__(self, analysis: Analysis, fit: Fit, rows: Observations | None, points: Table | None = None) -> None:
        self.analysis, self.fit, self.design, self.rows = analysis, fit, fit.design, rows
        self.inference = Inference(fit, rows, analysis)
        self._spreads: dict[Factor, Spread] = {}
        self.asked = points  # some of a file's may lack a value, and the rest go ahead
        if (
            points
            and points.source not in (INLINE_POINTS, FORECAST)
            and (stopped := obstacles(self.design, points)).any()
        ):
            points = points.take(np.flatnonzero(stopped == 0))
        self.points = Encoded(self.design, points) if points else None
        self.predictions = Predictions(self.points, self.inference, rows, self._known_ranges() if points else {})
        self.monitoring: Monitoring | None = None
        if rows and analysis.baseline:
            later = rows.table.chosen_from.rows_that("scored") if rows.table.chosen_from else rows.table.take(slice(0))
            self.monitoring = Monitoring(self.inference, rows, with_weights(later, analysis, is_fitted=False))
        self.calibration: Calibration | None = None
        if rows and analysis.calibrate and rows.table.unknowns is not None:
            self.calibration = Calibration(analysis, self.inference, rows, rows.table.unknowns)
        self.comparison: Comparison | None = None
        if rows and analysis.compare:
            self.comparison = compare(rows, self.inference)

    @cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        found = [Verdict("exact_fit", "raised")] if self.fit.is_exact else []
        if self.rows and self.rows.diagnostics:
            found = [Verdict("response_kind", "raised")] if self.response_kind else []
            found += causes.judge(self.rows).values()
            if inflation := collinearity.by_column(self.fit):
                found.append(of_overlap(inflation))
            if self.analysis.cluster:
                found.append(of_clusters(self.rows, self.analysis.cluster))
            if self.missed_season:
                found.append(Verdict("missed_season", "raised", self.missed_season.p_value, SIGNIFICANCE))
        if self.predictions.beyond and not self.analysis.forecast:  # a forecast always does, and says so itself
            found.append(Verdict("extrapolation", "raised", rows=self.predictions.beyond))
        return tuple(found)

    @cached_property
    def missed_season(self) -> MissedSeason | None:
        """Looked for only where the model predicts."""
        return missed_season(self.rows) if self.rows and len(self.predictions) and not self.fit.is_exact else None

    def _known_ranges(self) -> Ranges:
        return ranges_of(self.rows) if self.rows else {}

    @property
    def unpredicted(self) -> list[int]:
        """The source rows of the points at which the model has no value."""
        if not self.asked or len(self.asked) == len(self.predictions):
            return []
        return list(np.setdiff1d(self.asked.rows, self.points.table.rows if self.points else []).tolist())

    def verdict(self, code: FindingCode) -> Verdict | None:
        return next((verdict for verdict in self.verdicts if verdict.code == code), None)

    @property
    def ignores_uneven_spread(self) -> bool:
        """Whether it has one, and errors that do not allow for it."""
        return not self.inference.is_robust and any(each.code == "unequal_variance" for each in self.findings)

    @property
    def findings(self) -> tuple[Verdict, ...]:
        return tuple(verdict for verdict in self.verdicts if verdict.is_raised)

    @property
    def flagged_rows(self) -> list[int]:
        """The positions of the outliers, then of the other influential rows."""
        found = (verdict for verdict in self.findings if verdict.code in ("outlier", "influential"))
        return list(dict.fromkeys(position for verdict in found for position in verdict.rows))

    @property
    def response_kind(self) -> ResponseKind | None:
        return self.rows.response_kind if self.rows and not self.fit.is_exact else None

    @cached_property
    def sequence(self) -> tuple[AddedTerm, ...]:
        return in_sequence(self.inference)

    @property
    def cv_rmse(self) -> Fraction | None:
        """Only where s is in the response's own units, and its mean is positive."""
        if self.fit.sigma is None or self.design.weights or self.design.response.transform or self.fit.mean(Y) <= 0:
            return None
        return self.fit.sigma / self.fit.mean(Y)

    def crosses_pole(self, factor: Factor) -> bool:
        """Whether it is the inverse of a column with both signs, and so neither rises nor falls with that column."""
        return bool(factor.transform and factor.transform.has_pole) and math.prod(self.extent(factor)) < 0

    def spread(self, factor: Factor) -> Spread:
        if factor not in self._spreads:
            n = self.fit.n
            variables = [regressor.factors for regressor in self.design.regressors] + [(self.design.response,)]
            if self.rows and (self.design.weights or (factor,) not in variables):
                total, squares = cross_sums([[], self.rows.data.product(factor)], n)[1]
            else:
                index = variables.index((factor,)) + 1
                total, squares = self.fit.sums[ONE][index], self.fit.sums[index][index]
            squares -= total**2 / n
            self._spreads[factor] = Spread(total / n, squares, reals.sqrt(squares / n))
        return self._spreads[factor]

    def extent(self, factor: Factor) -> tuple[Fraction, Fraction]:
        """The least and greatest values. With no rows, the limits that none can pass (Samuelson's inequality)."""
        if self.rows:
            return self.rows.extent(factor)
        spread = self.spread(factor)
        reach = spread.sd * reals.sqrt(Fraction(self.fit.n - 1))
        return spread.mean - reach, spread.mean + reach

    def bound(self, regressor: Regressor) -> Fraction:
        """No value of the regressor is larger than this in size."""
        if self.rows:
            return self.rows.data.bound(regressor)
        return math.prod((max(map(abs, self.extent(factor))) for factor in regressor.factors), start=Fraction(1))
