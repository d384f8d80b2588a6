"""One chart's frame and marks. Marks differ by shape or dash, so that a chart reads in black and white."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BboxTransform, IdentityTransform
from numpy.typing import ArrayLike

from reportgen.charts.cloud import Cloud
from reportgen.charts.drawing import Drawing
from reportgen.charts.look import Look
from reportgen.charts.recorder import Recorder
from reportgen.charts.ticks import Scale, ticks_for
from reportgen.wording.measure import shortened, width

INK, GREY, PALE = "#1a1a1a", "#757575", "#dcdcdc"
DASHES: tuple[Any, ...] = ("-", (0, (4, 2)), (0, (1, 1.5)), (0, (6, 1.5, 1, 1.5)), (0, (9, 3)), (0, (3, 1, 1, 1, 1, 1)))
MARKERS = "os^Dvx"
TICK = 3.0
_POINTS = IdentityTransform()


class Plot:
    """Artists go straight onto the figure: an Axes and its ticks would take three times as long to draw."""

    def __init__(self, look: Look, x: Scale, y: Scale, *, key: Sequence[str] = (), grid: bool = False) -> None:
        self.look, self.x, self.y = look, x, y
        self.figure = Figure(figsize=(look.width / 72, look.height / 72), dpi=72, frameon=False)
        size = look.font_size
        self.weight = size / 9  # of strokes and markers
        self._key = self._lay_out_key(key)
        top = look.height - size * 0.6 if not key else self._key[-1][1] - size
        bottom = size * 2.9 + TICK if x.label else TICK
        up = ticks_for(y, (top - bottom) / size, look.words, is_across=False)
        left = size * (max(map(width, up.texts), default=0) + 0.5 + 1.5 * bool(y.label)) + TICK
        right = look.width - size * 1.2
        across = ticks_for(x, (right - left) / size, look.words, is_across=True)
        self.box = Bbox.from_extents(left, bottom, right, top)
        self.transform = BboxTransform(Bbox.from_extents(x.low, y.low, x.high, y.high), self.box)
        xs = [self._at(place, y.low)[0] for place in across.places]
        ys = [self._at(x.low, place)[1] for place in up.places]
        if grid:
            self._grid(xs, ys)
        frame = [(left, top, left, bottom), (left, bottom, right, bottom)]
        frame += [(at, bottom, at, bottom - TICK) for at in xs] + [(left, at, left - TICK, at) for at in ys]
        self._strokes(frame, INK, 0.6, zorder=3)
        for at, text in zip(xs, across.texts, strict=True):
            self._text(text, min(at, look.width - width(text) * size / 2), bottom - TICK - size, "center")
        for at, text in zip(ys, up.texts, strict=True):
            self._text(text, left - TICK - size * 0.3, at - size * 0.32, "right")
        self._text(shortened(across.label, (right - left) / size + 2), (left + right) / 2, size * 0.4, "center")
        label = shortened(up.label, look.height / size - 0.5)
        half = width(label) * size / 2
        self._text(label, size, min((bottom + top) / 2, look.height - half), "center", rotation=90)

    def drawing(self) -> Drawing:
        renderer = Recorder(self.look.width, self.look.height)
        self.figure.draw(renderer)
        return renderer.drawing()

    def _at(self, x: float, y: float) -> list[float]:
        return self.transform.transform((x, y)).tolist()  # type: ignore[no-any-return]

    def _text(
        self, text: str, x: float, y: float, align: Literal["left", "center", "right"], rotation: int = 0
    ) -> None:
        if text := text.replace("\n", " "):
            artist = Text(
                x, y, text, horizontalalignment=align, rotation=rotation, rotation_mode="anchor", parse_math=False
            )
            artist.set_fontsize(self.look.font_size)
            artist.set_transform(_POINTS)
            self.figure.add_artist(artist)

    def _draw(self, x: ArrayLike, y: ArrayLike, *, in_points: bool = False, **style: Any) -> None:
        line = Line2D(x, y, **style)
        line.set_transform(_POINTS if in_points else self.transform)
        if not in_points:
            line.set_clip_box(self.box)
        self.figure.add_artist(line)

    def _strokes(self, ends: ArrayLike, colour: str, thickness: float, *, in_points: bool = True, **style: Any) -> None:
        """Separate strokes, each (x, y, x, y), as one path."""
        x1, y1, x2, y2 = np.reshape(ends, (-1, 4)).T
        gaps = np.full(len(x1), np.nan)
        xs, ys = np.column_stack([x1, x2, gaps]).ravel(), np.column_stack([y1, y2, gaps]).ravel()
        self._draw(xs, ys, in_points=in_points, color=colour, linewidth=thickness * self.weight, **style)

    def _grid(self, xs: list[float], ys: list[float]) -> None:
        left, bottom, right, top = self.box.extents
        for parts, colour, thickness in ((5, PALE, 0.4), (1, "#a8a8a8", 0.5)):
            columns, rows = (
                np.arange(at[0] - (step := at[1] - at[0]), end, step / parts) if len(at) > 1 else np.array(at)
                for at, end in ((xs, right), (ys, top))
            )
            lines = [(x, bottom, x, top) for x in columns[columns > left]] + [
                (left, y, right, y) for y in rows[rows > bottom]
            ]
            self._strokes(lines, colour, thickness, zorder=0)

    def _lay_out_key(self, names: Sequence[str]) -> list[tuple[float, float]]:
        """Entries run along the top, wrapping. Returns where each one's sample goes."""
        size = self.look.font_size
        x, y = size, self.look.height - size * 0.8
        places: list[tuple[float, float]] = []
        for name in (shortened(name, min(self.look.width / size - 5, 22)) for name in names):
            length = size * (width(name) + 3.6)
            if places and x + length - size > self.look.width:
                x, y = size, y - size * 1.3
            self._text(name, x + size * 2.6, y - size * 0.3, "left")
            places.append((x, y))
            x += length
        return places

    def line(
        self, x: ArrayLike, y: ArrayLike, dash: int = 0, *, is_faint: bool = False, key: int | None = None
    ) -> None:
        style: dict[str, Any] = {
            "color": GREY if is_faint else self.look.accent,
            "linewidth": (0.8 if is_faint else 1.4) * self.weight,
        }
        self._draw(x, y, linestyle=DASHES[dash % len(DASHES)], zorder=4, **style)
        if key is not None:
            left, level = self._key[key]
            span = [left, left + 2.2 * self.look.font_size]
            self._draw(span, [level, level], in_points=True, linestyle=DASHES[dash % len(DASHES)], **style)

    def level(self, y: float, dash: int = 1) -> None:
        self.line([self.x.low, self.x.high], [y, y], dash, is_faint=True)

    def segments(self, ends: ArrayLike, *, thickness: float = 0.8, dash: int = 0, is_accented: bool = False) -> None:
        colour = self.look.accent if is_accented else GREY
        self._strokes(ends, colour, thickness, in_points=False, linestyle=DASHES[dash], zorder=2)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike) -> None:
        outline = np.column_stack(
            [np.append(x, np.flip(x)), np.append(low, np.flip(high)).clip(self.y.low, self.y.high)]
        )
        outline = outline[np.isfinite(outline).all(axis=1)]
        if len(outline) > 2:
            self.figure.add_artist(Polygon(outline, facecolor=PALE, linewidth=0, transform=self.transform, zorder=1))

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        shape: int = 0,
        *,
        crowd: int | None = None,
        key: int | None = None,
        colour: str = INK,
    ) -> None:
        crowd = crowd or np.size(x)
        size = self.weight * (4.4 if crowd <= 40 else 3.4 if crowd <= 300 else 2.0)
        style: dict[str, Any] = {
            "marker": MARKERS[shape],
            "linestyle": "none",
            "markersize": size,
            "zorder": 3 if crowd > 40 else 5,
            "color": colour,
        }
        style |= {"markeredgewidth": 0.7 * self.weight, "markerfacecolor": "white"} if shape else {"markeredgewidth": 0}
        self._draw(x, y, **style)
        if key is not None:
            self._draw([self._key[key][0] + 1.1 * self.look.font_size], [self._key[key][1]], in_points=True, **style)

    def mark(self, x: ArrayLike, y: ArrayLike, shape: str = "D") -> None:
        """Points that are not data: means and predictions."""
        edge: dict[str, Any] = {
            "markeredgewidth": 1.1 * self.weight,
            "markerfacecolor": "white",
            "color": self.look.accent,
        }
        self._draw(x, y, marker=shape, linestyle="none", markersize=5.5 * self.weight, zorder=6, **edge)

    def cloud(self, cloud: Cloud, colour: str = INK) -> None:
        if cloud.counts is not None and cloud.box is not None:
            left, right, bottom, top = cloud.box
            # A cell with a single row must still show.
            darkness = np.where(
                cloud.counts, 0.25 + 0.5 * np.log(cloud.counts.clip(1)) / np.log(cloud.counts.max() + 1), 0
            )
            image = BboxImage(
                Bbox([self._at(left, bottom), self._at(right, top)]), origin="lower", interpolation="nearest", zorder=0
            )
            image.set_data(np.repeat((255 * (1 - darkness)).astype(np.uint8)[:, :, None], 3, axis=2))
            self.figure.add_artist(image)
        self.points(cloud.x, cloud.y, crowd=1000 if cloud.box else None, colour=colour)

    def label(self, text: str, x: float, y: float, *, side: int | None = None, rise: float = 0.0) -> None:
        """Beside a point: to the right for side 1, the left for −1, else wherever it fits."""
        size = self.look.font_size
        text = shortened(text, 12)
        left, level = self._at(x, y)
        length = (width(text) + 0.6) * size
        side = side or 1
        if not self.box.x0 < left + side * length < self.look.width:
            side = -side
        level = min(max(level + (rise - 0.3) * size, self.box.y0 + 2), self.look.height - size * 0.8)
        self._text(text, left + side * size * 0.6, level, "left" if side > 0 else "right")
