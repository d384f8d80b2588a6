"""The response against one predictor with the others held at their averages, in the data's own units.

Each row is moved to those averages and keeps its residual, so the points scatter about the fit as they really do.
Where the predictor overlaps with the others, that alone would paint the slope over a range that the fit never had to
itself. It is then adjusted too, which gives an added-variable plot, put back at the means.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from reportgen.charts.chart import Band, Chart, Curve, Dots, Highlights, Scale, Segments
from reportgen.charts.curves import is_logged
from reportgen.charts.lines import RowNames, named_data, scale_of
from reportgen.charts.scatter import MOST_POINTS, scatter_on
from reportgen.data.table import Floats
from reportgen.fitting.blocks import map_blocks
from reportgen.fitting.breaks import Break
from reportgen.fitting.contrasts import Contrasts, Setting, Value
from reportgen.fitting.design import Factor
from reportgen.fitting.observations import Observations
from reportgen.fitting.transforms import floats_in_own_units
from reportgen.maths import reals
from reportgen.prose.changes import Changes
from reportgen.prose.effects import MOST_GROUPS

CURVE_POINTS = 41
FEWEST_IN_A_MEAN = 3  # rows
SMALLEST_MEAN = 0.1  # as a share of the largest dot's area
MOST_IMPOSSIBLE = 0.02  # of the dots
MOST_SAMPLED = 20_000  # rows, for quantiles
# Variance inflations. Adjusted values of x puzzle a reader, so a clear link needs more overlap to earn them.
OVERLAP, OVERLAP_IF_CLEAR = 2, 5


class HeldFixed(ABC):
    def __init__(self, changes: Changes, column: str, rows: Observations) -> None:
        self.changes, self.effects, self.names, self.rows = changes, changes.effects, changes.names, rows
        self.column, self.design = column, changes.subject.design
        self.is_share = changes.result.response_kind == "yes_no" and not self.design.response.transform
        self.is_log = is_logged(self.design, self.design.response.column)
        self.by: str | None = None  # a second predictor that the chart shows

    @cached_property
    def chart(self) -> Chart:
        return self._chart()

    @abstractmethod
    def _chart(self) -> Chart: ...

    @property
    def is_unclear(self) -> bool:
        return self.effects.is_clear(self.effects.of(self.column)) is False

    @property
    def widest_band(self) -> float | None:
        """As a share of the axis. None if no band is drawn."""
        up = self.chart.y
        bands = [mark for mark in self.chart.marks if isinstance(mark, Band)]
        widths = np.concatenate([[], *(np.abs(up.shares(band.high) - up.shares(band.low)) for band in bands)])
        return float(np.nanmax(widths)) if np.isfinite(widths).any() else None

    @property
    def held(self) -> list[str]:
        return [name for name in self.design.columns if name not in (self.column, self.by)]

    @property
    def has_points(self) -> bool:
        """Adjusted yeses and noes mean nothing, nor do impossible values. A mass of small counts is only a smear."""
        kind = self.changes.result.response_kind
        if kind == "yes_no" or self.design.response.transform:
            return kind != "yes_no"
        return not (kind and len(self.rows.table) > MOST_POINTS) and self.share_impossible <= MOST_IMPOSSIBLE

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """Zero, and 100 for a percentage, where no row is beyond them."""
        column = Factor(self.design.response.column)
        low, high = self.changes.result.extent(column)
        is_capped = self.is_share or (self.names.unit(column) == "%" and high <= 100)
        return 0 if low >= 0 or self.is_share else -np.inf, 100 if is_capped else np.inf

    @cached_property
    def share_impossible(self) -> float:
        """Of the rows, that adjusting takes beyond a bound."""
        if not self.held or len(self.rows.table) > MOST_POINTS:
            return 0
        adjusted = self._adjusted(self.column, self.by)
        return float(np.mean((adjusted < self.bounds[0]) | (adjusted > self.bounds[1])))

    def _within_bounds(self, adjusted: Floats) -> Floats:
        return adjusted.clip(*self.bounds) if self.has_points and self.share_impossible else adjusted

    @property
    def has_intervals(self) -> bool:
        is_blind = self.changes.result.inference.has_blind_spots
        return not is_blind and self.effects.contrasts.has_errors(range(len(self.design.coefficients)))

    @cached_property
    def pivot(self) -> Value | None:
        """Where the fit's level has no interval but its changes do, the value from which those are measured."""
        own = [at for at, each in enumerate(self.design.coefficients) if self.column in each.columns]
        if self.has_intervals or self.effects.partners(self.column) or not self.effects.contrasts.has_errors(own):
            return None
        if groups := self.effects.groups(self.column):
            return groups[0]
        factor = self.effects.factors(self.column)[0].base
        if factor.transform and factor.transform.has_pole:
            return None
        middle = np.array([float(self.effects.contrasts.average(factor))])
        return reals.typed(floats_in_own_units(middle, factor.transform)[0])

    def _partner(self) -> tuple[str | None, list[Setting]]:
        """The one predictor that this one interacts with, if it has few values to be drawn at, and those values."""
        partners = self.effects.partners(self.column)
        values = self.effects.values_of(partners[0]) if len(partners) == 1 else ()
        if not 0 < len(values) <= MOST_GROUPS:
            return None, [{}]
        return partners[0], [{partners[0]: value} for value in values]

    def _own(self, values: Floats) -> Floats:
        """A share is in per cent."""
        if self.is_share:
            low, high = map(float, self.changes.result.extent(self.design.response))
            return 100 * (values - low) / (high - low)
        return floats_in_own_units(values, self.design.response.transform)

    def _response_axis(self, *values: object) -> Scale:
        column = self.design.response.column
        if not self.is_share:
            scale = scale_of(Factor(column), self.names, *values, is_log=self.is_log)
            return self._called_adjusted(scale) if self.held else scale
        label = self.changes.response("points").partition(" ")[2]  # as in the text, less its article
        scale = replace(Scale.around(label, *values, 0), is_percent=True)
        return self._called_adjusted(scale) if self.held else scale

    def _called_adjusted(self, scale: Scale) -> Scale:
        return replace(scale, label=self.names.words.term("axis", "{name}, adjusted", name=str(scale.label)))

    def _adjusted(self, *kept: str | None, plus: Floats | float = 0) -> Floats:
        contrasts = self.effects.contrasts
        values, constant = self.rows.projection.errors(slice(None)), 0.0
        values += plus
        for regressor, estimate in zip(self.design.coefficients, self.changes.result.fit.estimates, strict=True):
            term: Floats | float = float(estimate)
            for factor in regressor.factors:
                if factor.column in kept:
                    base = self.rows.data.base_values(factor)
                    term = term * (base if factor.power == 1 else base**factor.power)
                else:
                    term = term * float(contrasts.average(factor))
            if isinstance(term, float):
                constant += term
            else:
                values += term
        values += constant
        return self._own(values)

    def _fitted(self, settings: Sequence[Setting]) -> Floats:
        """The fit, its lower limits and its upper limits. What cannot be given is NaN."""
        contrasts = self.effects.contrasts
        found = contrasts.estimates([contrasts.row(setting) for setting in settings])
        values = np.array([[each.value, *(each.limits or (np.nan, np.nan))] for each in found], dtype=float).T
        if not self.has_intervals:
            values[1:] = np.nan
        if self.pivot is not None:
            gaps = contrasts.estimates(
                [contrasts.change(self.column, self.pivot, at[self.column], {}) for at in settings]
            )
            margins = np.array([float(gap.limits[1] - gap.limits[0]) / 2 if gap.limits else 0 for gap in gaps])
            values[1:] = values[0] - margins, values[0] + margins
        transform = self.design.response.transform
        if transform and transform.has_pole:
            values[values * values[0] <= 0] = np.nan
        return self._own(values)

    def _in(self, setting: Setting) -> np.ndarray:
        """Which rows belong to these groups."""
        mask = np.ones(len(self.rows.table), dtype=bool)
        for name, value in setting.items():
            if isinstance(value, str):
                mask &= self.rows.data.base_values(Factor(name, level=value))
            elif self.effects.groups(name):
                mask &= self.rows.data.base_values(Factor(name)) == float(value)
        return mask

    def _dots(self, x: Floats, y: Floats, masks: Sequence[np.ndarray]) -> list[Dots]:
        """One series for each entry of the key."""
        return [
            Dots(x[mask], y[mask], at, min(len(x), 300), at, names=RowNames(self.names, np.flatnonzero(mask)))
            for at, mask in enumerate(masks)
        ]


class AlongNumbers(HeldFixed):
    def __init__(self, changes: Changes, column: str, rows: Observations, line: Break | None) -> None:
        super().__init__(changes, column, rows)
        self.line = line  # drawn beside the fit
        self.by, self.settings = self._partner()
        self.is_grouped = bool(self.by and self.effects.groups(self.by))  # so each row belongs to one series

    @property
    def has_means(self) -> bool:
        return not (self.has_points or self.by)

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
        if self.overlapping is None:
            y = self._adjusted(self.column, self.by if self.is_grouped else None)
            return self.rows.data.base_values(Factor(self.column)), self._within_bounds(y)
        x, left_over = self._adjusted_x
        slope = float(self.changes.result.fit.estimates[self.overlapping])
        return x, self._within_bounds(self._adjusted(plus=slope * left_over))

    def _across(self, values: Floats, is_log: bool) -> Scale:
        scale = scale_of(Factor(self.column), self.names, values, is_log=is_log)
        return scale if self.overlapping is None else self._called_adjusted(scale)

    def _chart(self) -> Chart:
        x, y = self._points()
        logs = (is_logged(self.design, self.column), self.is_log)
        scatter = scatter_on(x, y, logs, self.rows.notable)
        masks = [self._in(setting) for setting in self.settings]
        means, span = Dots((), ()), scatter.x_range
        if self.has_means:  # a few far rows would leave most of the chart empty
            means = self._means(x, y)
            span = np.append(np.quantile(x[:: len(x) // MOST_SAMPLED + 1], [0.01, 0.99]), means.x)
        curves = [
            self._along(x[mask] if setting else span if self.has_means else x, setting)
            for mask, setting in zip(masks, self.settings, strict=True)
        ]
        drawn = np.concatenate([ys[0] if self.by else ys.ravel() for _, ys in curves])
        pairs = enumerate(zip(curves, self.settings, strict=True))
        broken = [self._broken(self.line, xs, setting, at) for at, ((xs, _), setting) in pairs if self.line]
        drawn = np.concatenate([drawn, *(each.y for each in broken)])
        reach = np.ptp(scatter.y_range)  # a curve that runs away must not flatten the data
        drawn = drawn[np.isfinite(drawn)].clip(scatter.y_range.min() - reach, scatter.y_range.max() + reach)
        up = self._response_axis(scatter.y_range if self.has_points else means.y, drawn)
        if not self.has_points:
            (floor, ceiling), margin = self.bounds, 0.02 * (100 if self.is_share else up.high - up.low)
            up = replace(up, low=max(up.low, floor - margin), high=min(up.high, ceiling + margin))
        chart = Chart(
            self._across(span, logs[0]),
            up,
            key=tuple(self.changes.value(*pair) for setting in self.settings for pair in setting.items()),
            heading=self.names.column(self.by) if self.by else "",
        )
        xs, (_, low, high) = curves[0]
        if not self.by and np.isfinite(low + high).all():
            chart.add(Band(xs, low, high))
        if self.has_points and self.is_grouped and len(x) <= MOST_POINTS:
            chart.add(*self._dots(x, y, masks))
        elif self.has_points:
            chart.add(named_data(self.names, scatter, is_faint=bool(self.by)))
        elif self.has_means:
            chart.add(means)
        if self.turn is not None:
            place, height = float(self.turn), self._fitted([{self.column: self.turn}])[0, 0]
            chart.add(
                Segments([(place, chart.y.low, place, height)], dash=1, is_accented=True), Highlights([place], [height])
            )
        if self.by and broken:  # two lines for each group would be a tangle
            return chart.add(*broken)
        fitted = (Curve(xs, ys[0], at, key=at if self.by else None) for at, (xs, ys) in enumerate(curves))
        return chart.add(*broken, *fitted)

    def _broken(self, line: Break, xs: Floats, setting: Setting, series: int) -> Curve:
        contrasts, at = Contrasts(line.result, line.result.fit.estimates), float(line.at)
        xs = np.sort(np.append(xs, np.clip([at - 1e-6 * np.ptp(xs), at], xs.min(), xs.max())))
        ys = [float(contrasts.value(contrasts.row({**setting, **line.setting(reals.typed(x))}))) for x in xs]
        return Curve(xs, self._own(np.array(ys)), series if self.by else 1, key=series if self.by else None)

    def _means(self, x: Floats, y: Floats) -> Dots:
        """The mean of each tenth of the rows, in order of x; with under 100 rows, of fewer parts. Or of each value."""
        parts = np.linspace(0, 1, min(max(len(x) // 10, 3), 10) + 1)[1:-1]
        sample = x[:: max(len(x) // MOST_SAMPLED, 1)]
        values = np.unique(sample)
        part = np.searchsorted(values if len(values) <= len(parts) else np.quantile(sample, parts), x)
        weights = self.rows.data.base_values(Factor(self.design.weights)) if self.design.weights else np.ones(len(x))
        totals, across, up = (np.bincount(part, weights * each) for each in (1, x, y))
        shown = np.bincount(part) >= FEWEST_IN_A_MEAN
        across, up, totals = across[shown], up[shown], totals[shown]
        sizes = totals / max(totals.max(initial=0), 2 * totals.sum() / max(len(totals), 1))
        return Dots(across / totals, (up / totals).clip(*self.bounds), weights=sizes.clip(SMALLEST_MEAN))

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
