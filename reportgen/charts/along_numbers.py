"""The finding against a numeric predictor: its curve, and the rows or their means.

Where the predictor overlaps with the others, rows that are only moved to the averages would paint the slope over a
range that the fit never had to itself. It is then adjusted too, which gives an added-variable plot, put back at
the means.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from reportgen.charts.chart import Band, Chart, Curve, Dots, Highlights, Mark, Scale, Segments
from reportgen.charts.curves import is_logged
from reportgen.charts.held_fixed import CURVE_POINTS, MOST_SAMPLED, OVERLAP, HeldFixed, adjusted
from reportgen.charts.lines import named_data, scale_of
from reportgen.charts.scatter import MOST_POINTS, scatter_on
from reportgen.data.table import Floats
from reportgen.fitting.blocks import map_blocks
from reportgen.fitting.breaks import ADDED, Break
from reportgen.fitting.contrasts import Contrasts, Setting
from reportgen.fitting.design import Factor
from reportgen.fitting.observations import Observations
from reportgen.fitting.transforms import floats_in_own_units
from reportgen.maths import reals
from reportgen.prose.changes import Changes

FEWEST_IN_A_MEAN = 3  # rows
SMALLEST_MEAN = 0.1  # as a share of the largest dot's area
MOST_IN_GROUPS = 800  # dots; more would hide one group under another
OVERLAP_IF_CLEAR = 5  # adjusted values of x puzzle a reader, so a clear link needs more overlap to earn them


def _sample(values: Floats) -> Floats:
    return values[:: len(values) // MOST_SAMPLED + 1]


class AlongNumbers(HeldFixed):
    def __init__(self, changes: Changes, column: str, rows: Observations, line: Break | None, *, leads: bool) -> None:
        super().__init__(changes, column, rows)
        self.line = line  # drawn beside the fit
        self.line_leads = leads  # so the fit is drawn only for comparison
        self.by, self.settings = self._partner()
        self.is_grouped = bool(self.by and self.effects.groups(self.by))  # so each row belongs to one series

    @property
    def has_points(self) -> bool:
        """The spread of very many would flatten the line."""
        return len(self.rows.table) <= (MOST_IN_GROUPS if self.is_grouped else MOST_POINTS) and super().has_points

    @property
    def has_means(self) -> bool:
        return not self.has_points and (self.is_grouped or not self.by)

    @cached_property
    def turn(self) -> Fraction | None:
        """A peak or a trough that the headline states."""
        return self.effects.turning_point(self.column) if self.effects.has_clear_turn(self.column) else None

    @property
    def has_peak(self) -> bool:
        """Whether its turn is a peak, and not a trough."""
        assert self.turn is not None
        contrasts = self.effects.contrasts
        falls = contrasts.value(contrasts.change(self.column, self.turn, self.turn + 1, {})) < 0
        return falls != self.design.response.is_decreasing

    @cached_property
    def overlapping(self) -> int | None:
        """The position of its coefficient, if it is one straight or logged term that overlaps with the others."""
        factor, *others = self.effects.factors(self.column)
        is_straight = factor.power == 1 and (factor.natural_logs or not factor.transform)
        if self.line or others or not is_straight or self.effects.partners(self.column) or not self.design.intercept:
            return None
        fit, at = self.changes.result.fit, self._position
        inflation = fit.inverse_entry(at, at) * fit.centred(at, at)
        if inflation < (OVERLAP if self.is_unclear else OVERLAP_IF_CLEAR):
            return None
        # An axis must not run below zero, or past 100%, where no row does.
        (low, high), x = self.changes.result.extent(Factor(self.column)), self._adjusted_x[0]
        is_over = self.names.unit(Factor(self.column)) == "%" and high <= 100 < x.max()
        return None if is_over or low >= 0 > x.min() else at

    @property
    def _position(self) -> int:
        """Of its coefficient, where it has only one."""
        return [each.factors for each in self.design.coefficients].index(tuple(self.effects.factors(self.column)))

    @cached_property
    def _adjusted_x(self) -> tuple[Floats, Floats]:
        """Its values with the other predictors taken out, and how far those lie from its mean, on the model's scale."""
        projection, (factor,) = self.rows.projection, self.effects.factors(self.column)
        (way,) = projection.unshared([self._position])
        blocks = map_blocks(lambda rows: way @ projection.unweighted(rows)[:-1], len(self.rows.table))
        left_over = np.concatenate(list(blocks))
        mean = float(self.effects.contrasts.average(factor))
        return floats_in_own_units(mean + left_over, factor.transform), left_over

    def _points(self) -> tuple[Floats, Floats]:
        """The response is on the model's scale, and is adjusted by the fit whose line it should follow."""
        result = self.line.result if self.line else self.changes.result
        if self.overlapping is None:
            kept = (self.column, ADDED, self.by if self.is_grouped else None)
            return self.rows.data.base_values(Factor(self.column)), adjusted(result, kept)
        x, left_over = self._adjusted_x
        return x, adjusted(result, ()) + float(result.fit.estimates[self.overlapping]) * left_over

    def _across(self, values: Floats, is_log: bool) -> Scale:
        scale = scale_of(Factor(self.column), self.names, values, is_log=is_log)
        return scale if self.overlapping is None else self._called_adjusted(scale)

    def _chart(self) -> Chart:
        x, y = self._points()
        logs = (is_logged(self.design, self.column), self.is_log)
        masks = [self._in(setting) for setting in self.settings]
        marks: Sequence[Mark] = []
        if self.has_points:
            y = self._within_bounds(self._own(y))
            scatter = scatter_on(x, y, logs, self.rows.notable)
            span, heights = scatter.x_range, scatter.y_range
            marks = (
                self._dots(x, y, masks)
                if self.is_grouped
                else [named_data(self.names, scatter, is_faint=bool(self.by))]
            )
        else:  # a few far rows would leave most of the chart empty
            marks = means = [self._means(x, y, mask, at) for at, mask in enumerate(masks) if self.has_means]
            span = np.concatenate([np.quantile(_sample(x), [0.01, 0.99]), *(each.x for each in means)])
            heights = np.concatenate([[], *(each.y for each in means)])
        curves = [
            self._along(x[mask].clip(span.min(), span.max()) if setting else span, setting)
            for mask, setting in zip(masks, self.settings, strict=True)
        ]
        drawn = np.concatenate([ys[0] if self.by else ys.ravel() for _, ys in curves])
        pairs = enumerate(zip(curves, self.settings, strict=True))
        broken = [self._broken(self.line, xs, setting, at) for at, ((xs, _), setting) in pairs if self.line]
        drawn = np.concatenate([drawn, *(each.y for each in broken)])
        drawn = drawn[np.isfinite(drawn)]
        if len(heights):  # a curve that runs away must not flatten the data
            reach = np.ptp(heights) * (1 if self.has_points else 3)
            drawn = drawn.clip(heights.min() - reach, heights.max() + reach)
        up = self._response_axis(heights, drawn)
        if not (self.has_points or self.is_log):
            (floor, ceiling), margin = self.bounds, 0.02 * (100 if self.is_share else up.high - up.low)
            up = replace(up, low=max(up.low, floor - margin), high=min(up.high, ceiling + margin))
        chart = Chart(
            self._across(span, logs[0]),
            up,
            key=tuple(self.changes.value(*pair) for setting in self.settings for pair in setting.items()),
            heading=self.names.column(self.by) if self.by else "",
        )
        xs, (_, low, high) = curves[0]
        if not (self.by or self.line_leads) and np.isfinite(low + high).all():
            chart.add(Band(xs, low, high))
        chart.add(*marks)
        if self.turn is not None:
            place, height = float(self.turn), self._fitted([{self.column: self.turn}])[0, 0]
            chart.add(
                Segments([(place, chart.y.low, place, height)], dash=1, is_accented=True), Highlights([place], [height])
            )
        if self.by and broken:  # two lines for each group would be a tangle
            return chart.add(*broken)
        fitted = (
            Curve(xs, ys[0], dash=1 if self.line_leads else at, is_faint=self.line_leads, key=at if self.by else None)
            for at, (xs, ys) in enumerate(curves)
        )
        return chart.add(*broken, *fitted)

    def _broken(self, line: Break, xs: Floats, setting: Setting, series: int) -> Curve:
        contrasts, at = Contrasts(line.result, line.result.fit.estimates), float(line.at)
        xs = np.sort(np.append(xs, np.clip([at - 1e-6 * np.ptp(xs), at], xs.min(), xs.max())))
        ys = [float(contrasts.value(contrasts.row({**setting, **line.setting(reals.typed(x))}))) for x in xs]
        return Curve(
            xs, self._own(np.array(ys)), series if self.by or self.line_leads else 1, key=series if self.by else None
        )

    def _means(self, x: Floats, y: Floats, mask: np.ndarray, series: int) -> Dots:
        """Of each tenth of these rows, in order of x; or of fewer or more parts, by their number; or of each value."""
        weights = self.rows.data.base_values(Factor(self.design.weights))[mask] if self.design.weights else None
        x, y = (x[mask], y[mask]) if self.by else (x, y)
        count = 20 if len(x) > MOST_POINTS else min(max(len(x) // 10, 3), 10)
        values = np.unique(_sample(x))
        edges = values if len(values) <= count else np.quantile(_sample(x), np.arange(1, count) / count)
        part = np.searchsorted(edges, x)
        counts = np.bincount(part)
        shown = counts >= max(FEWEST_IN_A_MEAN, len(x) / 200)
        totals = (counts if weights is None else np.bincount(part, weights))[shown]
        across, up = (np.bincount(part, each if weights is None else weights * each)[shown] / totals for each in (x, y))
        sizes = totals / max(totals.max(initial=0), 2 * totals.sum() / max(len(totals), 1))
        up = self._own(up).clip(*self.bounds)
        return Dots(across, up, series, key=series if self.by else None, weights=sizes.clip(SMALLEST_MEAN))

    def _along(self, x: Floats, setting: Setting) -> tuple[Floats, Floats]:
        factors = self.effects.factors(self.column)
        is_logged = any(factor.natural_logs for factor in factors)
        xs = (np.geomspace if is_logged else np.linspace)(x.min(), x.max(), CURVE_POINTS)
        has_pole = any(map(self.changes.result.crosses_pole, factors))
        xs = xs[xs != 0] if has_pole else xs
        ys = self._fitted([{**setting, self.column: reals.typed(value)} for value in xs])
        if has_pole:  # the two branches are not joined
            gap = int(np.searchsorted(xs, 0))
            return np.insert(xs, gap, 0), np.insert(ys, gap, np.nan, axis=1)
        return xs, ys
