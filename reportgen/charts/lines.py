"""Charts of a model with one x, on the scale where it is a straight line."""

import random

import numpy as np

from reportgen.charts.cloud import clouds
from reportgen.charts.look import MOST_POINTS, Look
from reportgen.charts.plot import GREY, INK, Plot
from reportgen.charts.ticks import Scale
from reportgen.data.table import Floats
from reportgen.fitting.design import Factor
from reportgen.fitting.least_squares import Y
from reportgen.fitting.normality import normal_scores
from reportgen.fitting.result import Result
from reportgen.wording.names import Names


def scale_of(factor: Factor, names: Names, *values: object) -> Scale:
    origin = names.result.design.origins.get(factor.column) if factor == Factor(factor.column) else None
    return Scale.around(names.with_unit(factor) if origin is None else names.factor(factor), *values, origin=origin)


def notable_rows(result: Result) -> list[int]:
    return [row.place for row in result.diagnostics.extreme_rows] if result.diagnostics else []


class LineCharts:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.result = result = names.result
        self.x_factor = result.design.regressors[0].factors[0]
        self.x, self.y = (result.data.base_values(factor) for factor in (self.x_factor, result.design.response))
        self.cloud = clouds(lambda rows: [(self.x[rows], self.y[rows])], result.fit.n, notable_rows(result))[0]
        self.ends = np.array([self.x.min(), self.x.max()])

    def _fitted(self, x: Floats) -> Floats:
        fit = self.result.fit
        centre = (float(fit.mean(1)), float(fit.mean(Y))) if fit.design.intercept else (0.0, 0.0)
        return centre[1] + float(fit.estimates[-1]) * (x - centre[0])

    def _plot(self, look: Look, *, with_line: bool = True, colour: str = INK, more_x: object = ()) -> Plot:
        fitted = self._fitted(self.ends) if with_line else ()
        plot = Plot(
            look,
            scale_of(self.x_factor, self.names, self.cloud.x_range, more_x),
            scale_of(self.result.design.response, self.names, self.cloud.y_range, fitted),
        )
        plot.cloud(self.cloud, colour)
        if with_line:
            plot.line(self.ends, fitted)
        return plot

    def scatter(self, look: Look) -> Plot:
        return self._plot(look, with_line=False)

    def empty(self, look: Look) -> Plot:
        x, y = scale_of(self.x_factor, self.names, self.ends), scale_of(self.result.design.response, self.names, self.y)
        return Plot(look, x, y, grid=True)

    def through_means(self, look: Look) -> Plot:
        plot = self._plot(look)
        if self.result.design.intercept:
            x, y = float(self.result.fit.mean(1)), float(self.result.fit.mean(Y))
            plot.segments([(plot.x.low, y, x, y), (x, plot.y.low, x, y)], dash=1)
            plot.mark([x], [y])
            plot.label("𝑥\u0304", x, plot.y.low, rise=0.7)
            plot.label("𝑦\u0304", plot.x.low, y, rise=0.7)
        return plot

    def group_means(self, look: Look) -> Plot:
        assert self.result.repeats is not None
        means = self.result.repeats.means
        plot = self._plot(look, colour=GREY)
        plot.mark([self.x[mean.row] for mean in means], [float(mean.total / mean.weight) for mean in means])
        return plot

    def errors(self, look: Look) -> Plot:
        plot = self._plot(look)
        if len(self.x) <= MOST_POINTS:
            plot.segments(
                np.column_stack([self.x, self.y, self.x, self._fitted(self.x)]),
                thickness=0.9 if len(self.x) < 200 else 0.3,
            )
        return plot

    def split(self, look: Look) -> Plot:
        """One point's deviation from the mean, in its two parts."""
        mean = float(self.result.fit.mean(Y))
        some = slice(None, None, max(len(self.x) // MOST_POINTS, 1))
        xs, ys = self.x[some], self.y[some]
        explained, unexplained = self._fitted(xs) - mean, ys - self._fitted(xs)
        # The clearest point has both parts large and in the same direction.
        clarity = np.minimum(np.abs(explained), np.abs(unexplained)) * np.where(explained * unexplained > 0, 1, 0.01)
        x, y = float(xs[place := clarity.argmax()]), float(ys[place])
        fitted = mean + float(explained[place])
        outward = 1 if x > self.result.fit.mean(1) else -1
        plot = self._plot(look, colour=GREY, more_x=x + outward * 0.2 * np.ptp(self.ends))  # room for the labels
        plot.level(mean)
        plot.segments([(x, mean, x, fitted)], thickness=2.4, is_accented=True)
        plot.segments([(x, fitted, x, y)], thickness=1.4, dash=2, is_accented=True)
        plot.points([x], [y])
        away = 0.5 if y > fitted else -0.5
        plot.label(look.words.plain("explained"), x, (mean + fitted) / 2, side=outward)
        plot.label(look.words.plain("unexplained"), x, (fitted + y) / 2, side=-outward, rise=away)
        plot.label("𝑦\u0304", plot.x.low if outward > 0 else plot.x.high, mean, side=outward, rise=0.7)
        return plot


def example(look: Look, correlation: float) -> Plot:
    """Made-up points with exactly this correlation."""
    count = 30
    x = np.linspace(-1, 1, count)
    shuffler = random.Random(3)
    noise = normal_scores(np.argsort([shuffler.random() for _ in range(count)]) + 1, count)
    noise -= x * (noise @ x) / (x @ x)
    y = correlation * x / x.std() + np.sqrt(1 - correlation**2) * noise / noise.std()
    plot = Plot(look, Scale.bare(-1.15, 1.15), Scale.bare(-2.8, 2.8))
    plot.points(x, y, crowd=100)
    return plot
