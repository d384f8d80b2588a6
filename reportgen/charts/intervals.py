"""Estimates with their intervals, one to a line."""

from collections.abc import Sequence

import numpy as np

from reportgen.charts.look import Look
from reportgen.charts.plot import Plot
from reportgen.charts.ticks import Scale


def interval_chart(
    look: Look, label: str, names: Sequence[str], values: Sequence[tuple[float, float, float]], reference: float
) -> Plot:
    """Each value is an estimate, its lower limit and its upper limit."""
    estimates, lows, highs = np.array(values[::-1]).T
    levels = np.arange(len(names))
    plot = Plot(look, Scale.around(label, lows, highs, reference), Scale.of_names("", list(names[::-1])))
    plot.segments([(reference, plot.y.low, reference, plot.y.high)], dash=1)
    plot.segments(np.column_stack([lows, levels, highs, levels]), thickness=1.4, is_accented=True)
    plot.points(estimates, levels)
    return plot
