"""A chart as matplotlib's artists. Series differ by shape or dash as well as colour, so that it reads in grey."""

from collections.abc import Sequence
from typing import Any, Literal, assert_never

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgb
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.transforms import Bbox, BboxTransform, IdentityTransform
from numpy.typing import ArrayLike

from reportgen.charts.callouts import Space
from reportgen.charts.chart import (
    Band,
    Bars,
    Callout,
    Chart,
    Curve,
    Data,
    Dots,
    Highlights,
    Label,
    Mark,
    Scale,
    Segments,
)
from reportgen.charts.drawing import Lettering, NamedPoints
from reportgen.charts.look import Look
from reportgen.charts.shortening import kept_apart, wrapped
from reportgen.charts.ticks import Ticks, rulings, ticks_for
from reportgen.data.table import Floats
from reportgen.i18n.wording import Wording
from reportgen.typeface import shortened, width

INK, GREY, PALE = "#1a1a1a", "#757575", "#dcdcdc"
DASHES: tuple[Any, ...] = ("-", (0, (4, 2)), (0, (1, 1.5)), (0, (6, 1.5, 1, 1.5)), (0, (9, 3)), (0, (3, 1, 1, 1, 1, 1)))
MARKERS = "os^Dvx"  # solid and open by turns
# They stay apart for readers who lack any one kind of cone, and each has a contrast of at least 3 on white.
COLOURS = ("#004488", "#d55e00", "#2b9bd0", "#1a1a1a", "#882255", "#6f9a6a")
TICK = 3.0
LEADING, MOST_TITLE_LINES = 1.15, 4
SMALLEST_DOT, LARGEST_DOT, RING = 1.4, 10.0, 8.0
_POINTS = IdentityTransform()


def _colour(key: int | None, otherwise: str) -> str:
    return otherwise if key is None else COLOURS[key % len(COLOURS)]


def _title(scale: Scale, other: Scale, ticks: Ticks, ems: float) -> list[str]:
    """Only a title that would leave no room for the chart loses any words, and never its unit."""
    lines = wrapped(scale.label + ticks.note, ems)
    name, bracket, unit = scale.label.rpartition(" (") if scale.label.endswith(")") else (scale.label, "", "")
    others = [label for label in (other.label, *scale.siblings) if label != scale.label]
    room = MOST_TITLE_LINES * ems
    while len(lines) > MOST_TITLE_LINES and (room := room - ems / 2) > ems / 2:
        lines = wrapped(kept_apart([name, *others], room)[0] + bracket + unit + ticks.note, ems)
    return lines[:MOST_TITLE_LINES]


class Plot:
    """The artists stand alone, in points: a Figure is slow to import, and an Axes and its ticks are slow to draw."""

    def __init__(self, chart: Chart, look: Look) -> None:
        self.look, self.x, self.y = look, chart.x, chart.y
        self.named: list[NamedPoints] = []
        self.artists: list[Artist] = []
        self.letterings: list[Lettering] = []
        self.weight = look.font_size / 9  # of strokes and markers
        has_lines = any(isinstance(mark, Curve) and mark.key is not None for mark in chart.marks)
        self._sample_at = 1.1 if has_lines else 1.9  # ems: a marker in the key is on its line, or else near its name
        self._labels = [mark.text for mark in chart.marks if isinstance(mark, Label | Callout)]
        self._space = Space(look.font_size) if any(isinstance(mark, Callout) for mark in chart.marks) else None
        self._key = self._lay_out_key(chart)
        self._lay_out_axes(chart)
        for mark in chart.marks:
            self._add(mark)
        self._call_out([mark for mark in chart.marks if isinstance(mark, Callout)])

    def _lay_out_axes(self, chart: Chart, x_lines: int = 1, y_lines: int = 1) -> None:
        """With room for so many lines of each title, and again with more if they need it."""
        look, x, y = self.look, chart.x, chart.y
        size, words = look.font_size, Wording(look.language)
        top = self._key[-1][1] - size if chart.key else look.height - size * (1.5 if chart.heading else 0.6)
        bottom = size * (2.9 + LEADING * (x_lines - 1)) + TICK if x.label else TICK
        up = ticks_for(y, (top - bottom) / size, words, is_across=False, widest_name=max(0.42 * look.width / size, 9))
        margin = size * (1.5 + LEADING * (y_lines - 1)) if y.label else 0
        left = margin + size * (max(map(width, "\n".join(up.texts).split("\n"))) + 0.5) + TICK
        right = look.width - size * (1.2 + max(map(width, chart.column), default=0))
        across = ticks_for(x, (right - left) / size, words, is_across=True)
        x_title = _title(x, y, across, (look.width - margin) / size - 0.5)
        y_title = _title(y, x, up, top / size + 0.2)
        if len(x_title) > x_lines or len(y_title) > y_lines:
            self._lay_out_axes(chart, max(len(x_title), x_lines), max(len(y_title), y_lines))
            return
        self.box = Bbox.from_extents(left, bottom, right, top)
        self.transform = BboxTransform(Bbox(self._even([x.low, x.high], [y.low, y.high])), self.box)
        xs, ys = self._along(across.values, up.values)
        if chart.has_grid:
            self._grid(
                *self._along(rulings(x, across.values, right - left), rulings(y, up.values, top - bottom)), PALE, 0.4
            )
            self._grid(xs, ys, "#a8a8a8", 0.5)
        frame = [(left, top, left, bottom), (left, bottom, right, bottom)]
        frame += [(at, bottom, at, bottom - TICK) for at in xs] + [(left, at, left - TICK, at) for at in ys]
        self._strokes(frame, INK, 0.6, zorder=3)
        for at, text in zip(xs, across.texts, strict=True):
            self._text(text, min(at, look.width - width(text) * size / 2), bottom - TICK - size, "center")
        for at, text in zip(ys, up.texts, strict=True):
            for count, part in enumerate(parts := text.split("\n")):
                rise = (len(parts) - 1) / 2 - count
                self._text(part, left - TICK - size * 0.3, at + size * (rise * 1.05 - 0.32), "right")
        if chart.column:
            heading, *entries = chart.column
            self._text(heading, look.width - size * 0.5, look.height - size * 1.1, "right")
            for at, line in zip(ys, up.values, strict=True):
                self._text(entries[int(line)], look.width - size * 0.5, at - size * 0.32, "right")
            self._strokes([(left, at, right, at) for at in ys], PALE, 0.4, zorder=0)
        self._titles(x_title, y_title)

    def _titles(self, across: list[str], up: list[str]) -> None:
        """Each is centred on its axis, as far as there is room."""
        size, (left, bottom, right, top) = self.look.font_size, self.box.extents
        middle = min((left + right) / 2, self.look.width - size * (max(map(width, across), default=0) / 2 + 0.2))
        for at, line in enumerate(across):
            self._text(line, middle, size * (0.4 + LEADING * (len(across) - 1 - at)), "center")
        middle = min((bottom + top) / 2, top + size * (0.4 - max(map(width, up), default=0) / 2))
        for at, line in enumerate(up):
            self._text(line, size * (1 + LEADING * at), middle, "center", is_upright=False)

    def _even(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return np.column_stack([self.x.even(x), self.y.even(y)])

    def _at(self, x: float, y: float) -> list[float]:
        return self.transform.transform(self._even(x, y))[0].tolist()  # type: ignore[no-any-return]

    def _along(self, xs: Sequence[float], ys: Sequence[float]) -> tuple[list[float], list[float]]:
        """Where values fall on each axis."""
        box = self.box
        return [box.x0 + self.x.share(x) * box.width for x in xs], [box.y0 + self.y.share(y) * box.height for y in ys]

    def _text(
        self, text: str, x: float, y: float, align: Literal["left", "center", "right"], is_upright: bool = True
    ) -> None:
        if text := text.replace("\n", " "):
            size = self.look.font_size
            back = width(text) * size * {"left": 0, "center": 0.5, "right": 1}[align]
            x, y = (x - back, y) if is_upright else (x, y - back)
            self.letterings.append(Lettering(text, float(x), float(y), float(size), is_upright))

    def _draw(self, x: ArrayLike, y: ArrayLike, *, in_points: bool = False, **style: Any) -> None:
        line = Line2D(x, y, **style) if in_points else Line2D(self.x.even(x), self.y.even(y), **style)
        line.set_transform(_POINTS if in_points else self.transform)
        if not in_points:
            line.set_clip_box(self.box)
        self.artists.append(line)
        if self._space and not in_points:
            places = self.transform.transform(line.get_xydata())
            if "marker" in style:
                self._space.take_dots(places, style["markersize"] / 2)
            else:
                self._space.take_line(places)

    def _strokes(self, ends: ArrayLike, colour: str, thickness: float, *, in_points: bool = True, **style: Any) -> None:
        """Separate strokes, each (x, y, x, y), as one path."""
        x1, y1, x2, y2 = np.reshape(ends, (-1, 4)).T
        gaps = np.full(len(x1), np.nan)
        xs, ys = np.column_stack([x1, x2, gaps]).ravel(), np.column_stack([y1, y2, gaps]).ravel()
        self._draw(xs, ys, in_points=in_points, color=colour, linewidth=thickness * self.weight, **style)

    def _grid(self, xs: list[float], ys: list[float], colour: str, thickness: float) -> None:
        left, bottom, right, top = self.box.extents
        lines = [(x, bottom, x, top) for x in xs if x > left] + [(left, y, right, y) for y in ys if y > bottom]
        self._strokes(lines, colour, thickness, zorder=0)

    def _lay_out_key(self, chart: Chart) -> list[tuple[float, float]]:
        """After the heading, entries run along the top, wrapping. Returns where each one's sample goes."""
        size = self.look.font_size
        x, y = size, self.look.height - size * 0.8
        if chart.heading:
            start = size * (1.6 if chart.y.label else 0.3)  # clear of the axis's label
            room = (self.look.width - start) / size - 1.5 - max(map(width, chart.column), default=0)
            heading = shortened(str(chart.heading), room)
            if chart.key:
                heading = Wording(self.look.language).term("before a key", "{name}:", name=heading)
            self._text(heading, start, y - size * 0.3, "left")
            x = start + size * (width(heading) + 0.7)
        spots: list[tuple[float, float]] = []
        for name in kept_apart(chart.key, min(self.look.width / size - 5, 22)):
            length = size * (width(name) + 3.6)
            if x > size and x + length - size > self.look.width:
                x, y = size, y - size * 1.3
            self._text(name, x + size * 2.6, y - size * 0.3, "left")
            spots.append((x, y))
            x += length
        return spots

    def _add(self, mark: Mark) -> None:
        match mark:
            case Curve():
                self._curve(mark)
            case Segments(ends, thickness, dash, is_accented):
                colour = self.look.accent if is_accented else GREY
                self._strokes(ends, colour, thickness, in_points=False, linestyle=DASHES[dash], zorder=2)
            case Band():
                self._band(mark)
            case Bars():
                self._bars(mark)
            case Dots():
                self._dots(mark)
            case Data():
                self._data(mark)
            case Highlights():
                self._highlights(mark)
            case Label():
                self._label(mark)
            case Callout():
                pass  # its name must wait for a space that everything else has left
            case _:
                assert_never(mark)

    def _curve(self, curve: Curve) -> None:
        style: dict[str, Any] = {
            "color": GREY if curve.is_faint else _colour(curve.key, self.look.accent),
            "linewidth": (0.8 if curve.is_faint else 1.4) * self.weight,
            "linestyle": DASHES[curve.dash % len(DASHES)],
        }
        self._draw(curve.x, curve.y, zorder=4, **style)
        if curve.key is not None:
            left, level = self._key[curve.key]
            self._draw([left, left + 2.2 * self.look.font_size], [level, level], in_points=True, **style)

    def _band(self, band: Band) -> None:
        heights = np.append(band.low, np.flip(band.high)).clip(self.y.low, self.y.high)
        outline = self._even(np.append(band.x, np.flip(band.x)), heights)
        outline = outline[np.isfinite(outline).all(axis=1)]
        if len(outline) > 2:
            red, green, blue = (0.75 + 0.25 * part for part in to_rgb(self.look.accent))  # grey is for the data
            self.artists.append(
                Polygon(outline, facecolor=(red, green, blue), linewidth=0, transform=self.transform, zorder=1)
            )

    def _bars(self, bars: Bars) -> None:
        for low, high, y in np.column_stack([bars.low, bars.high, bars.y]):
            outline = self._even([low, high, high, low], [y - 0.28, y - 0.28, y + 0.28, y + 0.28])
            self.artists.append(Polygon(outline, facecolor=PALE, linewidth=0, transform=self.transform, zorder=-1))

    def _dots(self, dots: Dots) -> None:
        crowd = dots.crowd or np.size(dots.x)
        style: dict[str, Any] = {
            "marker": MARKERS[dots.shape],
            "linestyle": "none",
            "markersize": self.weight * (4.4 if crowd <= 40 else 3.4 if crowd <= 300 else 2.0),
            "markeredgewidth": 0,
            "zorder": 3 if crowd > 40 else 5,
            "color": GREY if dots.is_faint else _colour(dots.key, INK),
        }
        if dots.shape:
            style |= {"markeredgewidth": 0.7 * self.weight, "markerfacecolor": "white" if dots.shape % 2 else "auto"}
        if dots.weights is None:
            self._draw(dots.x, dots.y, **style)
        else:
            largest = self.weight * LARGEST_DOT * (1 if crowd <= 300 else 0.85)
            sizes = np.round(4 * (largest * np.sqrt(dots.weights)).clip(SMALLEST_DOT)) / 4  # few sizes, few artists
            for size in np.unique(sizes)[::-1]:
                x, y = (np.asarray(values)[sizes == size] for values in (dots.x, dots.y))
                sized: dict[str, Any] = {**style, "markersize": float(size)}
                self._draw(x, y, **sized)
        if dots.names and np.size(dots.x):
            self.named.append(NamedPoints(self.transform.transform(self._even(dots.x, dots.y)), dots.names))
        if dots.key is not None:
            left, level = self._key[dots.key]
            self._draw([left + self._sample_at * self.look.font_size], [level], in_points=True, **style)

    def _highlights(self, points: Highlights) -> None:
        self._draw(
            points.x,
            points.y,
            marker="D" if points.shape == "diamond" else "s",
            linestyle="none",
            markersize=5.5 * self.weight,
            markeredgewidth=1.1 * self.weight,
            markerfacecolor="none" if points.is_open else "white",
            color=self.look.accent,
            zorder=6,
        )

    def _data(self, data: Data) -> None:
        counts, box = data.scatter.counts, data.scatter.box
        if counts is not None and box is not None:
            assert data.scatter.logs == (self.x.is_log, self.y.is_log), "the cells must be even on these axes"
            left, right, bottom, top = box
            # A cell with a single row must still show.
            darkness = np.where(counts, 0.25 + 0.5 * np.log(counts.clip(1)) / np.log(counts.max() + 1), 0)
            corners = Bbox([self._at(left, bottom), self._at(right, top)])
            image = BboxImage(corners, origin="lower", interpolation="nearest", zorder=0)
            image.set_data(np.repeat((255 * (1 - darkness)).astype(np.uint8)[:, :, None], 3, axis=2))
            self.artists.append(image)
            if self._space:
                cells = (np.argwhere(counts)[:, ::-1] + 0.5) / counts.shape[::-1]
                self._space.take_dots(corners.p0 + cells * corners.size, 1 + corners.width / counts.shape[1] / 2)
        self._dots(
            Dots(data.scatter.x, data.scatter.y, crowd=1000 if box else None, is_faint=data.is_faint, names=data.names)
        )

    def _label(self, label: Label) -> None:
        size, text, side = self.look.font_size, kept_apart([label.text, *self._labels], 12)[0], label.side
        left, level = self._at(label.x, label.y)
        if not self.box.x0 < left + side * (width(text) + 0.6) * size < self.look.width:
            side = -side
        level = min(max(level + (label.rise - 0.3) * size, self.box.y0 + 2), self.look.height - size * 0.8)
        self._text(text, left + side * size * 0.6, level, "left" if side > 0 else "right")
        if self._space:
            self._space.take_text(left + side * size * (0.6 + width(text) / 2), level + size * 0.3, width(text) * size)

    def _call_out(self, callouts: list[Callout]) -> None:
        if not self._space:
            return
        size, spots = self.look.font_size, np.array([self._at(each.x, each.y) for each in callouts])
        radii = [self._space.take_ring(spot, RING * self.weight / 2) for spot in spots]
        ring: dict[str, Any] = {
            "marker": "o",
            "markerfacecolor": "none",
            "markeredgewidth": 0.8 * self.weight,
            "color": INK,
        }
        for callout, spot, radius in zip(callouts, spots, radii, strict=True):
            text = kept_apart([callout.text, *self._labels], 12)[0]
            self._draw(spot[:1], spot[1:], in_points=True, markersize=2 * radius, linestyle="none", zorder=7, **ring)
            if place := self._space.place(spot, radius, width(text) * size, self.box):
                self._text(text, place.x, place.y - size * 0.3, "center")
                if place.pointer:
                    self._strokes([place.pointer], INK, 0.5, zorder=7)
