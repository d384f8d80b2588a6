"""A scatter of any size: each point while they are few, and their density once they are many."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.data.table import Floats, Integers, Rows
from reportgen.fitting.blocks import map_blocks

MOST_POINTS = 2000  # beyond this, a scatter shows density
ACROSS, DOWN = 128, 96
MOST_LONERS = 250
CLOSE = 2  # cells
Box = tuple[float, float, float, float]  # left, right, bottom and top
Points = tuple[Floats, Floats]


@dataclass(frozen=True)
class Scatter:
    x: Floats  # the points drawn one by one
    y: Floats
    rows: Integers  # their positions
    counts: Integers | None = None
    box: Box | None = None
    logs: tuple[bool, bool] = (False, False)  # whether the cells are even in the logarithm of x, and of y

    @property
    def x_range(self) -> Floats:
        return np.append(self.x, self.box[:2] if self.box else ())

    @property
    def y_range(self) -> Floats:
        return np.append(self.y, self.box[2:] if self.box else ())

    def company(self) -> Integers:
        """For each point, how many rows the density shows at it or close by. That is 0 for a point beyond it."""
        assert self.counts is not None and self.box is not None
        cells = []
        for axis, (values, count) in enumerate(zip((self.x, self.y), self.counts.shape[::-1], strict=True)):
            low, high = self.box[2 * axis], self.box[2 * axis + 1]
            edges = (np.geomspace if self.logs[axis] else np.linspace)(low, high, count + 1)
            cells.append(np.searchsorted(edges, values, side="right") - 1)
        down, across = self.counts.shape
        return np.array(
            [
                self.counts[max(y - CLOSE, 0) : y + CLOSE + 1, max(x - CLOSE, 0) : x + CLOSE + 1].sum()
                if 0 <= x < across and 0 <= y < down
                else 0
                for x, y in zip(*cells, strict=True)
            ],
            dtype=np.int64,
        )


def scatter_on(x: Floats, y: Floats, logs: tuple[bool, bool], notable: Sequence[int] = ()) -> Scatter:
    """For axes that may be logarithmic."""

    def panel(rows: Rows) -> list[Points]:
        return [(np.log10(x[rows]) if logs[0] else x[rows], np.log10(y[rows]) if logs[1] else y[rows])]

    return unlogged(scatters(panel, len(x), notable)[0], logs)


def unlogged(scatter: Scatter, logs: tuple[bool, bool], base: float = 10) -> Scatter:
    """A scatter of logarithms in the original units, for logarithmic axes."""
    x, y = (base**values if is_log else values for values, is_log in zip((scatter.x, scatter.y), logs, strict=True))
    box = scatter.box
    if box:
        left, right, bottom, top = (base**edge if logs[at // 2] else edge for at, edge in enumerate(box))
        box = left, right, bottom, top
    return replace(scatter, x=x, y=y, box=box, logs=logs)


def scatters(panels: Callable[[Rows], Sequence[Points]], n: int, notable: Sequence[int] = ()) -> list[Scatter]:
    """Several scatters of the same rows, in one pass. Points beyond the bulk, and notable rows, stay points."""
    if n <= MOST_POINTS:
        return [
            Scatter(x[known := np.flatnonzero(np.isfinite(x + y))], y[known], known) for x, y in panels(slice(None))
        ]
    boxes = [(*_span(x), *_span(y)) for x, y in panels(np.arange(0, n, max(n // 20_000, 1)))]

    def block(rows: slice) -> list[tuple[Integers, Floats]]:
        return [_binned(x, y, box, rows.start) for (x, y), box in zip(panels(rows), boxes, strict=True)]

    counts = np.zeros((len(boxes), DOWN, ACROSS), dtype=np.int64)
    loners = [[np.array([*points, notable])] for points in panels(np.array(notable, dtype=np.int64))]
    for binned in map_blocks(block, n, 1 << 15):
        for panel, (cells, outside) in enumerate(binned):
            counts[panel] += cells
            loners[panel].append(outside)
    return [
        Scatter(*_thinned(np.hstack(points), box), *_cropped(cells, box))
        for points, cells, box in zip(loners, counts, boxes, strict=True)
    ]


def _span(values: Floats) -> tuple[float, float]:
    """From a sample, room for nearly every row. One wild value must not squeeze the rest into a single cell."""
    ordered = np.sort(values[np.isfinite(values)])
    low, inner_low, inner_high, high = ordered[[0, len(ordered) // 500, -1 - len(ordered) // 500, -1]].tolist()
    reach = (inner_high - inner_low) / 2 or (high - low)
    low, high = max(low, inner_low - reach), min(high, inner_high + reach)
    margin = (high - low) / 5 or 1
    return low - margin, high + margin


def _binned(x: Floats, y: Floats, box: Box, first_row: int) -> tuple[Integers, Floats]:
    """The counts, and the x, y and row of each point outside the box."""
    left, right, bottom, top = box
    outside = np.empty((3, 0))
    if not (left <= x.min() and x.max() < right and bottom <= y.min() and y.max() < top):
        inside = (x >= left) & (x < right) & (y >= bottom) & (y < top)
        outside, x, y = np.array([x[~inside], y[~inside], first_row + np.flatnonzero(~inside)]), x[inside], y[inside]
    across, up = x - left, y - bottom
    across *= ACROSS * (1 - 1e-9) / (right - left)
    up *= DOWN * (1 - 1e-9) / (top - bottom)
    cells = up.astype(np.int16)
    cells *= ACROSS
    cells += across.astype(np.int16)
    return np.bincount(cells, minlength=DOWN * ACROSS).reshape(DOWN, ACROSS), outside


def _cropped(counts: Integers, box: Box) -> tuple[Integers, Box]:
    xs, ys = np.linspace(*box[:2], ACROSS + 1), np.linspace(*box[2:], DOWN + 1)
    (left, right), (bottom, top) = (np.flatnonzero(counts.any(axis=axis))[[0, -1]] + (0, 1) for axis in (0, 1))
    return counts[bottom:top, left:right], (xs[left], xs[right], ys[bottom], ys[top])


def _thinned(points: Floats, box: Box) -> tuple[Floats, Floats, Integers]:
    """One point for each spot that has any, on a grid coarse enough to keep them few."""
    points = points[:, np.isfinite(points).all(axis=0)]
    reach = np.ptp(np.hstack([points[:2], np.reshape(box, (2, 2))]), axis=1, keepdims=True)
    fineness = 200.0
    while points.shape[1] > MOST_LONERS:
        _, first = np.unique(np.floor(points[:2] / reach * fineness), axis=1, return_index=True)
        points, fineness = points[:, np.sort(first)], fineness * 0.7
    return points[0], points[1], points[2].astype(np.int64)
