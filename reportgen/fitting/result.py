"""Everything that one analysis finds."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from reportgen.config.analysis import Analysis
from reportgen.data.table import Integers, Labels, Table
from reportgen.fitting import collinearity
from reportgen.fitting.comparison import compare
from reportgen.fitting.design import Design, Encoded, Factor, make_design
from reportgen.fitting.diagnostics import Diagnostics
from reportgen.fitting.exact import cross_sums
from reportgen.fitting.findings import Verdict, judge
from reportgen.fitting.inference import Inference
from reportgen.fitting.least_squares import LeastSquares
from reportgen.fitting.prediction import Prediction, predict
from reportgen.fitting.projection import Projection
from reportgen.fitting.repeats import find_repeats


@dataclass(frozen=True)
class Spread:
    """A variable's plain, unweighted summary."""

    mean: Fraction
    squares: Fraction  # of deviations from the mean
    low: Fraction
    high: Fraction


class Result:
    def __init__(self, analysis: Analysis, table: Table, points: Table | None = None) -> None:
        self.analysis = analysis
        self.table = table
        self.design = make_design(analysis, table)
        self.data = Encoded(self.design, table)
        self.fit = LeastSquares(self.data)
        self.repeats = find_repeats(self.fit)
        self.projection = Projection(self.fit)
        self.order = _time_order(analysis, self.design, table)
        self.inference = Inference(self.projection, analysis, self.order)
        self.diagnostics = None if self.fit.is_exact else Diagnostics(self.projection, self.order)
        self.inflation = collinearity.by_column(self.fit)
        self.points = Encoded(self.design, points) if points else None
        self.predictions: tuple[Prediction, ...] = ()
        if self.points:
            self.predictions = predict(self.points, self.projection, self.inference)
        self.comparison = compare(analysis, self.projection) if analysis.compare else None
        self._spreads: dict[Factor, Spread] = {}

    @property
    def flagged_rows(self) -> list[int]:
        """The places of the outliers, then of the other influential rows."""
        found = (verdict for verdict in self.findings if verdict.code in ("outlier", "influential"))
        return list(dict.fromkeys(place for verdict in found for place in verdict.rows))

    @cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        found = (
            judge(self.diagnostics, self.repeats, self.inflation)
            if self.diagnostics
            else [Verdict("exact_fit", "raised")]
        )
        if beyond := tuple(place for place, prediction in enumerate(self.predictions) if prediction.extrapolates):
            found.append(Verdict("extrapolation", "raised", rows=beyond))
        return tuple(found)

    @property
    def findings(self) -> tuple[Verdict, ...]:
        return tuple(verdict for verdict in self.verdicts if verdict.is_raised)

    def spread(self, factor: Factor) -> Spread:
        if factor not in self._spreads:
            columns = [regressor.factors for regressor in self.design.regressors] + [(self.design.response,)]
            if (factor,) in columns and not self.design.weights:
                place = columns.index((factor,)) + 1
                total, squares = self.fit.sums[0][place], self.fit.sums[place][place]
            else:
                total, squares = cross_sums([[], self.data.product(factor)], self.fit.n)[1]
            values = self.data.base_values(factor)
            low, high = self.data.fractions((factor,), np.array([values.argmin(), values.argmax()]))
            self._spreads[factor] = Spread(total / self.fit.n, squares - total**2 / self.fit.n, low, high)
        return self._spreads[factor]

    def row_name(self, place: int) -> str | None:
        return (self.analysis.id and self.table.labels[self.analysis.id].text(place)) or None


def _time_order(analysis: Analysis, design: Design, table: Table) -> Integers | None:
    """By the `time` column, or else by a date predictor that gives each row its own moment."""
    name = analysis.time or next(iter(design.origins), None)
    if name is None:
        return None
    column = table.columns[name]
    moments = column.codes if isinstance(column, Labels) else column.values
    order = np.argsort(moments, kind="stable")
    order = order[~column.missing()[order]]
    return order if len(order) > 1 and (analysis.time or np.diff(moments[order]).all()) else None
