"""Every chart of one analysis. matplotlib loads when the first one is drawn."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from reportgen.charts.drawing import Drawing
from reportgen.charts.look import MOST_MARKED_LEVELS, Look
from reportgen.fitting.design import Design
from reportgen.wording.names import Names

if TYPE_CHECKING:
    from reportgen.charts.curves import CurveCharts
    from reportgen.charts.lines import LineCharts
    from reportgen.charts.plot import Plot
    from reportgen.charts.residuals import ResidualCharts

Drawer = Callable[[Look], "Plot | list[Plot]"]


def draw(drawer: Drawer, look: Look) -> list[Drawing]:
    """Each panel, whatever settings the caller's matplotlib has."""
    import matplotlib

    defaults = matplotlib.rcParamsDefault
    changed = {key: defaults[key] for key in _settings_that_matter() if matplotlib.rcParams[key] != defaults[key]}
    with matplotlib.rc_context(changed) if changed else nullcontext():
        plots = drawer(look)
        return [plot.drawing() for plot in (plots if isinstance(plots, list) else [plots])]


@cache
def _settings_that_matter() -> list[Any]:
    import matplotlib

    return [
        key
        for key in matplotlib.rcParamsDefault
        if key.startswith(("lines.", "text.", "font.", "patch.", "path.", "image.", "markers."))
    ]


def has_curve(design: Design) -> bool:
    """Whether the whole model can be drawn against one axis."""
    levels = [len(levels) for levels in design.levels.values()]
    return len(design.numeric_columns) == 1 and len(levels) <= 1 and sum(levels) <= MOST_MARKED_LEVELS


def is_by_level(design: Design) -> bool:
    return len(design.columns) == 1 and bool(design.levels)


class Atlas:
    def __init__(self, names: Names) -> None:
        self.names = names

    @cached_property
    def lines(self) -> "LineCharts":
        from reportgen.charts.lines import LineCharts

        return LineCharts(self.names)

    @cached_property
    def curves(self) -> "CurveCharts":
        from reportgen.charts.curves import CurveCharts

        return CurveCharts(self.names)

    @cached_property
    def residuals(self) -> "ResidualCharts":
        from reportgen.charts.residuals import ResidualCharts

        return ResidualCharts(self.names)

    def by_level(self, look: Look, *, with_fit: bool) -> "Plot":
        from reportgen.charts.curves import by_level

        return by_level(self.names, look, with_fit=with_fit)

    def against_each(self, look: Look, columns: list[str]) -> "list[Plot]":
        from reportgen.charts.curves import against_each

        return against_each(self.names, look, columns)


def examples(look: Look, correlations: list[float]) -> "list[Plot]":
    from reportgen.charts.lines import example

    return [example(look, correlation) for correlation in correlations]


def intervals(
    look: Look, label: str, names: list[str], values: list[tuple[float, float, float]], reference: float
) -> "Plot":
    from reportgen.charts.intervals import interval_chart

    return interval_chart(look, label, names, values, reference)
