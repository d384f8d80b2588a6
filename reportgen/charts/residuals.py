"""The diagnostic charts."""

from functools import cached_property

import numpy as np

from reportgen.charts.cloud import Cloud, Points, clouds
from reportgen.charts.lines import notable_rows
from reportgen.charts.look import MOST_POINTS, Look
from reportgen.charts.plot import Plot
from reportgen.charts.ticks import Scale
from reportgen.data.table import Numbers, Rows
from reportgen.fitting.blocks import map_blocks
from reportgen.fitting.normality import normal_scores
from reportgen.wording.names import Names

MOST_LABELLED = 3


class ResidualCharts:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.result = result = names.result
        self.projection = result.projection
        self.n = result.fit.n
        self.notable = notable_rows(result)
        self.flagged = result.flagged_rows[:MOST_LABELLED]

    def _panels(self, rows: Rows) -> list[Points]:
        projection = self.projection
        fitted, standardised = projection.fitted(rows), projection.standardised(rows)
        return [
            (fitted, projection.residuals[rows] * projection.scale),
            (fitted, np.sqrt(np.abs(standardised))),
            (projection.leverage[rows], standardised),
            (fitted, projection.observed(rows)),
        ]

    @cached_property
    def _clouds(self) -> list[Cloud]:
        return clouds(self._panels, self.n, self.notable)

    def _panel(
        self, look: Look, place: int, x_label: str, y_label: str, more_x: object = (), more_y: object = ()
    ) -> Plot:
        cloud = self._clouds[place]
        plot = Plot(look, Scale.around(x_label, cloud.x_range, more_x), Scale.around(y_label, cloud.y_range, more_y))
        plot.cloud(cloud)
        taken: list[tuple[float, float]] = []
        for row, x, y in zip(self.flagged, *self._panels(np.array(self.flagged, dtype=np.int64))[place], strict=True):
            spot = (x / (plot.x.high - plot.x.low), y / (plot.y.high - plot.y.low))
            if np.isfinite(y) and all(
                abs(spot[0] - other[0]) > 0.3 or abs(spot[1] - other[1]) > 0.08 for other in taken
            ):
                plot.label(self.result.row_name(row) or str(row + 1), x, y)
                taken.append(spot)
        return plot

    def _residual_label(self, look: Look) -> str:
        return look.words.plain("Weighted residual") if self.result.design.weights else look.words.plain("Residual")

    def against_fitted(self, look: Look) -> Plot:
        plot = self._panel(look, 0, look.words.plain("Fitted value"), self._residual_label(look), more_y=0)
        plot.level(0)
        return plot

    def scale_location(self, look: Look) -> Plot:
        labels = look.words.plain("Fitted value"), look.words.plain("√|standardised residual|")
        return self._panel(look, 1, *labels, more_x=self._clouds[0].x_range, more_y=0)

    def leverage(self, look: Look) -> Plot:
        highest = min(float(self.projection.leverage.max()), 1.0)
        plot = self._panel(
            look, 2, look.words.plain("Leverage"), look.words.plain("Standardised residual"), (0, highest), (-2, 2)
        )
        plot.level(0, dash=0)
        leverages = np.linspace(plot.x.high / 50, min(plot.x.high, 0.999), 30)
        contour = np.sqrt(self.result.fit.p * (1 - leverages) / leverages)
        for sign in (1, -1):
            plot.line(leverages, sign * contour, 1)
        return plot

    def observed(self, look: Look) -> Plot:
        cloud, name = self._clouds[3], self.names.with_unit(self.result.design.response)
        plot = self._panel(look, 3, look.words.plain("Fitted value"), name, more_y=cloud.x_range)
        ends = [cloud.x_range.min(), cloud.x_range.max()]
        plot.line(ends, ends)
        return plot

    def quantiles(self, look: Look) -> Plot:
        values = np.concatenate(
            [*map_blocks(lambda rows: self.projection.standardised(rows).astype(np.float32), self.n)]
        )
        values.sort()
        count = int(np.searchsorted(values, np.float32("nan")))
        ranks = np.arange(min(count, MOST_POINTS))
        if count > MOST_POINTS:  # every rank in the tails, and ever fewer towards the middle
            half = np.unique(np.geomspace(1, count / 2, 150).astype(int)) - 1
            ranks = np.concatenate([half, count - 1 - half])
        scores = normal_scores(ranks + 1, count)
        ends = [scores.min(), scores.max()]
        x, y = (
            Scale.around(look.words.plain("Normal quantile"), scores),
            Scale.around(look.words.plain("Standardised residual"), values[ranks], ends),
        )
        plot = Plot(look, x, y)
        plot.line(ends, ends, 1, is_faint=True)
        plot.points(scores, values[ranks], crowd=count)
        return plot

    def in_time(self, look: Look) -> Plot:
        result, order = self.result, self.result.order
        assert order is not None
        name = result.analysis.time or next(iter(result.design.origins))
        column = result.table.columns[name]
        moments = column.values[order] if isinstance(column, Numbers) else column.codes[order].astype(np.float64)
        residuals = self.projection.residuals[order] * self.projection.scale
        cloud = clouds(lambda rows: [(moments[rows], residuals[rows])], len(order))[0]
        origin = 0.0 if isinstance(column, Numbers) and column.is_date else None
        x = Scale.around(self.names.column(name), cloud.x_range, origin=origin)
        plot = Plot(look, x, Scale.around(self._residual_label(look), cloud.y_range, 0))
        plot.level(0)
        if len(order) <= 300:
            plot.line(moments, residuals, is_faint=True)
        plot.cloud(cloud)
        return plot

    def added_variables(self, look: Look, places: list[int]) -> list[Plot]:
        """x and y with the other terms taken out of both. The slope is then the coefficient."""
        projection, fit = self.projection, self.result.fit
        directions = projection.float_whitener[places]
        directions = directions / np.square(directions).sum(axis=1, keepdims=True)
        slopes = [float(fit.estimates[place]) for place in places]

        def panels(rows: Rows) -> list[Points]:
            both = projection.unweighted(rows)
            errors = both[-1] * projection.scale
            return [(x, errors + slope * x) for x, slope in zip(directions @ both[:-1], slopes, strict=True)]

        plots = []
        for place, slope, cloud in zip(places, slopes, clouds(panels, self.n, self.notable), strict=True):
            ends = np.array([cloud.x_range.min(), cloud.x_range.max()])
            x = Scale.around(self.names.regressor(fit.design.coefficients[place]), ends)
            plots.append(
                Plot(look, x, Scale.around(self.names.factor(fit.design.response), cloud.y_range, slope * ends))
            )
            plots[-1].cloud(cloud)
            plots[-1].line(ends, slope * ends)
        return plots
