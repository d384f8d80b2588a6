"""The fit for each group, one to a line, with the group's size and its value."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from reportgen.charts.chart import Bars, Chart, Data, Highlights, Scale, Segments
from reportgen.charts.held_fixed import MOST_SAMPLED, OVERLAP, HeldFixed
from reportgen.charts.lines import named_data
from reportgen.charts.scatter import scatter_on
from reportgen.data.interpret import alphabetically
from reportgen.data.readings import ANSWERS
from reportgen.data.table import Floats, Integers, Labels
from reportgen.fitting.collinearity import by_column
from reportgen.fitting.contrasts import Setting, Value
from reportgen.fitting.design import Factor
from reportgen.fitting.observations import Observations
from reportgen.maths.rounding import Rounded, brief, magnitude, printed, rounded
from reportgen.prose.changes import Changes

MOST_LINES = 14
LONGEST_UNIT = 4  # letters; a longer one is left to the axis


def has_own_order(levels: Sequence[str]) -> bool:
    """The source's or the calendar's, or that of the numbers in names such as "18–24"."""
    is_numbered = all(any(letter.isdigit() for letter in level) for level in levels)
    return is_numbered or list(levels) not in (sorted(levels), sorted(levels, key=alphabetically))


class ByGroups(HeldFixed):
    def __init__(self, changes: Changes, column: str, rows: Observations, most_dots: int) -> None:
        super().__init__(changes, column, rows)
        self.most_dots = most_dots
        self.groups = self.effects.groups(column) or ()
        by, settings = self._partner()
        is_split = by and self.effects.groups(by) and len(settings) * len(self.groups) <= MOST_LINES
        self.by, self.settings = (by, settings) if is_split else (None, [{}])
        self.line_count = min(len(self.groups) * len(self.settings), MOST_LINES)
        self.is_cut = len(self.groups) > MOST_LINES

    @cached_property
    def _shows_rows(self) -> bool:
        """Adjusted rows would paint in a gap that the fit cannot tell from the other predictors."""
        overlaps = by_column(self.changes.result.fit) if self.is_unclear and self.held else ()
        own = [each.per_coefficient for each in overlaps if each.regressors[0].columns == (self.column,)]
        return super().has_points and max(own, default=1) < OVERLAP

    @property
    def has_points(self) -> bool:
        """A dense strip of rows would hide the gaps between groups."""
        return self._shows_rows and len(self.rows.table) <= self.most_dots

    @property
    def has_quartiles(self) -> bool:
        """Those of a response that is mostly zero would say nothing of its average."""
        return self._shows_rows and not self.has_points and not self.changes.result.response_kind

    @property
    def widest_interval(self) -> float | None:
        """As a share of the axis. None if no interval is drawn."""
        lines = [np.asarray(mark.ends) for mark in self.chart.marks if isinstance(mark, Segments) and mark.is_accented]
        return float(np.ptp(self.chart.x.shares(lines[0][:, ::2]), axis=1).max()) if lines else None

    def _chart(self) -> Chart:
        order = self._order()
        cells = [{**setting, self.column: group} for setting in self.settings for group in order][::-1]  # from the foot
        members = [np.flatnonzero(self._in(cell)) for cell in cells]
        fitted, low, high = self._fitted(cells)
        levels = np.arange(len(cells))
        intervals = np.column_stack([low, levels, high, levels])[np.isfinite(low + high)]
        behind = self._strips(members) if self.has_points else self._bars(cells, members, fitted)
        spread = behind.scatter.x if isinstance(behind, Data) else [behind.low, behind.high]
        names = [", ".join(self._name(*pair) for pair in cell.items()) for cell in cells]
        sizes = [self.names.words.count(len(rows)) for rows in members]
        chart = Chart(
            self._response_axis(fitted, intervals[:, ::2], spread),
            replace(Scale.of_names("", names), notes=tuple(f" (n\u00a0=\u00a0{size})" for size in sizes)),
            [behind],
            heading=", ".join(self.names.column(name) for name in cells[0]),
            column=(self._kind_of_value(), *self._values(fitted, low, high)),
        )
        block = MOST_LINES // 2 if self.is_cut else len(order)
        if breaks := [(chart.x.low, at - 0.5, chart.x.high, at - 0.5) for at in range(block, len(cells), block)]:
            chart.add(Segments(breaks, thickness=0.6, dash=1))
        if len(intervals):
            chart.add(Segments(intervals, thickness=1.6, is_accented=True))
        return chart.add(Highlights(fitted, levels))

    def _name(self, column: str, group: Value) -> str:
        """Beside another column's, a bare yes or no could belong to either."""
        name = self.changes.value(column, group)
        return self.changes.group(column, group) if self.by and name.lower() in ANSWERS else name

    def _order(self) -> Sequence[Value]:
        """From the highest to the lowest, less the middle ones where there are too many."""
        column, contrasts = self.rows.table.columns[self.column], self.effects.contrasts
        if not isinstance(column, Labels):
            return self.groups
        if (stated := self.names.level_order(self.column)) and not self.is_cut:
            return stated
        if has_own_order(column.levels) and not self.is_cut:
            return column.levels

        def height(level: str) -> Fraction:
            return contrasts.value(contrasts.change(self.column, column.levels[0], level, {}))

        ranked = sorted(column.levels, key=height, reverse=not self.design.response.is_decreasing)
        return [*ranked[: MOST_LINES // 2], *ranked[-MOST_LINES // 2 :]] if self.is_cut else ranked

    def _strips(self, members: Sequence[Integers]) -> Data:
        places = np.full(len(self.rows.table), np.nan)
        for at, rows in enumerate(members):
            places[rows] = at
        places += (self.rows.table.rows * 0.618034 % 1 - 0.5) * 0.5
        scatter = scatter_on(self._within_bounds(self._adjusted(self.column, self.by)), places, (False, False))
        return named_data(self.names, scatter, is_faint=True)

    def _bars(self, cells: Sequence[Setting], members: Sequence[Integers], fitted: Floats) -> Bars:
        """Over the middle half of each group's rows; or, for a share, from zero."""
        if not self.has_quartiles:
            return Bars(np.zeros(len(cells)) if self.is_share else fitted, fitted, np.arange(len(cells)))
        contrasts, quartiles = self.effects.contrasts, []
        for cell, rows in zip(cells, members, strict=True):
            errors = self.rows.projection.errors(rows[:: max(len(rows) // MOST_SAMPLED, 1)])
            adjusted = self._own(float(contrasts.value(contrasts.row(cell))) + errors)
            quartiles.append(np.nanquantile(adjusted, [0.25, 0.75]))
        low, high = np.array(quartiles).T
        return Bars(low, high, np.arange(len(cells)))

    def _kind_of_value(self) -> str:
        words = self.names.words
        if self.held:
            return words.term("over a chart's values", "adjusted")
        if self.is_share:
            return words.term("over a chart's values", "share")
        if self.design.response.transform:
            return words.term("over a chart's values", "typical")
        return words.term("over a chart's values", "average")

    def _values(self, fitted: Floats, low: Floats, high: Floats) -> list[str]:
        words, known = self.names.words, np.flatnonzero(np.isfinite(fitted))
        numbers = words.numbers(self._rounded(fitted[known], low[known], high[known]))
        texts = [self.names.amount(number, Factor(self.design.response.column)) for number in numbers]
        if self.is_share:
            texts = [words.plain("{number}%", number=number) for number in numbers]
        elif any(sum(map(str.isalpha, text)) > LONGEST_UNIT for text in texts):
            texts = numbers
        found = dict(zip(known.tolist(), texts, strict=True))
        return [found.get(at, "") for at in range(len(fitted))]

    def _rounded(self, fitted: Floats, low: Floats, high: Floats) -> list[Rounded]:
        """All to the place that the widest interval supports, with no decimal that the gaps could do without."""
        values, decimals = list(map(Fraction, fitted)), self.changes.result.analysis.decimals
        if decimals is not None or not values:
            return [printed(value, decimals) for value in values]
        margin, spread = Fraction(np.nan_to_num(np.abs(high - low) / 2).max()), Fraction(np.ptp(fitted))
        if not margin or any(brief(value).is_scientific for value in values):
            return list(map(brief, values))
        place = max(magnitude(margin) - 1, min(magnitude(spread or margin) - (1 if self.is_share else 2), 0))
        if place == -1 and self.names.unit(Factor(self.design.response.column)) in ("$", "£", "€"):
            place = -2  # money has two decimals or none
        # The least may be far below the rest on a logarithmic axis, and must not be lost.
        return [rounded(value, min(place, magnitude(value) - 1) if self.is_log else place) for value in values]
