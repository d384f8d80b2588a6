"""What only the rows can show of a fit. A fit from sums alone has none of this."""

from fractions import Fraction
from functools import cached_property

import numpy as np

from reportgen.config.analysis import Analysis
from reportgen.data.table import Column, Integers, Labels, Table
from reportgen.fitting.design import Design, Factor
from reportgen.fitting.diagnostics import Diagnostics
from reportgen.fitting.encoding import Encoded
from reportgen.fitting.least_squares import Fit
from reportgen.fitting.moments import Moments
from reportgen.fitting.projection import Projection
from reportgen.fitting.repeats import Repeats, find_repeats
from reportgen.fitting.response_kind import ResponseKind, response_kind

MOST_TIED = 0.1  # of the rows; with more that share a time, there is no one order

SORTED_RUN = 25  # rows, on average; shorter runs may be each subject's own growth


def _is_sorted_in_runs(values: np.ndarray) -> bool:
    """As when a file is sorted within a few groups. A smooth series also has long runs, but turns without a jump."""
    if (np.count_nonzero(np.diff(values)) + 1) * SORTED_RUN <= len(values):  # blocks of yes and of no
        return True
    for steps in (np.diff(values), -np.diff(values)):
        is_rising = np.count_nonzero(steps > 0) > len(steps) / 2
        falls = -steps[steps < 0]
        # A stray row or two may be out of place, but the runs must start afresh.
        if is_rising and (len(falls) + 1) * SORTED_RUN <= len(values) and (falls > 2 * values.std()).any():
            return True
    return False


def _sortable(column: Column) -> np.ndarray:
    return column.codes if isinstance(column, Labels) else column.values


class Observations:
    """A row is known by its position in the table, from 0."""

    def __init__(self, analysis: Analysis, data: Encoded, fit: Fit) -> None:
        self.analysis, self.data, self.table = analysis, data, data.table
        self.projection = Projection(fit, data)
        self.time = analysis.time or next(iter(fit.design.origins), None)
        self.order: Integers | None = None  # by the `time` column, or else by a date predictor
        self.repeated_time: int | None = None  # a row whose time an earlier one has too
        if self.time is not None:
            self._order_by(self.table.columns[self.time])
        self._extents: dict[Factor, tuple[Fraction, Fraction]] = {}

    @classmethod
    def fitting(cls, analysis: Analysis, design: Design, table: Table) -> "Observations":
        data = Encoded(design, table)
        return cls(analysis, data, Fit(design, Moments.of(data)))

    def _order_by(self, column: Column) -> None:
        moments = _sortable(column)
        order = np.argsort(moments, kind="stable")
        order = order[~column.missing()[order]]
        tied = order[1:][np.diff(moments[order]) == 0]
        self.repeated_time = int(tied.min()) if len(tied) else None
        self.order = order if len(order) > 1 and len(tied) <= MOST_TIED * len(order) else None

    @cached_property
    def repeats(self) -> Repeats | None:
        return find_repeats(self.projection.fit, self.data)

    @cached_property
    def diagnostics(self) -> Diagnostics | None:
        return None if self.projection.fit.is_exact else Diagnostics(self.projection, self.order)

    @cached_property
    def response_kind(self) -> ResponseKind | None:
        return response_kind(self.projection)

    def is_sorted(self) -> bool:
        """Whether one of the model's columns orders the source, so that neighbours are alike for that reason."""
        design = self.data.design
        for name in (design.response.column, *design.columns):
            column = self.table.columns[name]
            steps = np.diff(_sortable(column))
            is_grouped = isinstance(column, Labels) and np.count_nonzero(steps) < len(column.levels)
            if is_grouped or (steps >= 0).all() or (steps <= 0).all():
                return True
        return _is_sorted_in_runs(_sortable(self.table.columns[design.response.column]))

    def extent(self, factor: Factor) -> tuple[Fraction, Fraction]:
        if factor not in self._extents:
            low, high = self.data.fractions((factor,), self.data.ends(factor))
            self._extents[factor] = low, high
        return self._extents[factor]

    def name(self, position: int) -> str | None:
        ids = self.table.labels.get(self.analysis.id or "")
        return (ids and ids.text(position)) or None

    @property
    def notable(self) -> list[int]:
        """The rows that lead by residual, leverage or Cook's distance."""
        return [row.position for row in self.diagnostics.extreme_rows] if self.diagnostics else []
