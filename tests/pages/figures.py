"""A chart's SVG in data coordinates, calibrated from its own ticks and labels.

A test takes from a chart each thing that it should draw. Then nothing may be left.
"""

import base64
import io
import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
from babel.dates import format_date
from PIL import Image
from scipy.spatial import KDTree

from reportgen import typeface
from tests.pages.digits import NUMBER, RAISED, value_of
from tests.pages.oracle import floats
from tests.pages.reading import tidy

NEAR = 0.12  # points on the page
LOG_SCALE = {"en": ", log scale", "fr": ", échelle log"}


@dataclass(eq=False)
class Mark:
    kind: str  # dot, square, diamond, triangle, ring, stroke or area
    points: np.ndarray  # on the page, with y upward; for a marker, its centre alone
    dashes: tuple
    colour: str
    size: float  # of a marker, across


@dataclass(eq=False)
class Text:
    words: str
    x: float
    y: float
    size: float
    is_turned: bool


def subpaths(path):
    for part in path.get("d").split("M")[1:]:
        yield floats(re.findall(r"-?[\d.]+", part)).reshape(-1, 2), part.endswith("Z")


def texts_of(svg):
    return [
        Text(tidy(t.text), float(t.get("x")), -float(t.get("y")), float(t.get("font-size")), "transform" in t.attrib)
        for t in svg.iter("text")
    ]


def _marks(svg):
    for path in svg.iter("path"):
        assert path.get("transform") == "scale(1 -1)"
        dashes, colour = tuple(map(float, path.get("stroke-dasharray", "").split())), path.get("stroke")
        assert colour not in (None, "none", "#ffffff") or path.get("fill") not in ("none", "#ffffff"), "invisible"
        for points, is_closed in subpaths(path):
            kind, centre = "area" if is_closed else "stroke", (points.min(axis=0) + points.max(axis=0)) / 2
            if path.get("stroke-linecap") == "round" and np.ptp(points, axis=0).max() < 0.1:
                kind = "dot"
            elif is_closed and path.get("fill") == "none":
                kind = "ring"
            elif is_closed and len(points) <= 4 and colour not in (None, "none"):
                kind = (
                    "triangle" if len(points) == 3 else "diamond" if abs(points[0, 0] - centre[0]) < NEAR else "square"
                )
            size = float(path.get("stroke-width")) if kind == "dot" else np.ptp(points[:, 0])
            yield Mark(kind, points if kind in ("stroke", "area") else centre[None], dashes, colour, size)


@cache
def _dates(language):
    """The day that each label on an axis of dates stands for. Every case starts early in 2024."""
    forms = {"y": ("YS", 12), "MMM y": ("MS", 60), "d MMM": ("D", 90)}
    return {
        tidy(format_date(day, pattern, locale=language)): day
        for pattern, (step, count) in forms.items()
        for day in pd.date_range("2023-12-01", periods=count, freq=step)
    }


class Axis:
    def __init__(self, title, ticks, ends, words):
        """Each tick is a place on the page and its label."""
        self.is_log = title.endswith(LOG_SCALE[words.language])
        title = title.removesuffix(LOG_SCALE[words.language])
        self.title, _, power = title.removesuffix(")").partition(" (× 10") if " (× 10" in title else (title, "", "0")
        self.ends, self.names = ends, [label for _, label in ticks]
        numbers = [re.sub("^10(?=[⁰¹²³⁴⁵⁶⁷⁸⁹⁻])", "1 × 10", label.rstrip("% ")) for label in self.names]
        if title == "day":
            values = [(_dates(words.language)[label] - words.model.frame.day.min()).days for label in self.names]
        elif all(re.fullmatch(NUMBER, label) for label in numbers):
            numbers = [label.replace(",", "") for label in numbers] if words.language == "en" else numbers
            values = [float(value_of(label)) * 10.0 ** int(power.translate(RAISED)) for label in numbers]
        else:
            values = range(len(ticks))
        if not ticks:
            ticks, values = [(end, "") for end in ends], [0, 1]
        assert len(ticks) >= 2
        self.zero, self.start = self._even(values[0]), ticks[0][0]
        self.scale = (ticks[-1][0] - self.start) / (self._even(values[-1]) - self.zero)
        assert self.scale > 0
        assert np.abs(self.place(values) - [place for place, _ in ticks]).max() < NEAR, ticks
        self.low, self.high = self.value(ends)

    def _even(self, values):
        return np.log(floats(values).clip(1e-300)) if self.is_log else floats(values)

    def place(self, values):
        return self.start + (self._even(values) - self.zero) * self.scale

    def value(self, places):
        even = self.zero + (floats(places) - self.start) / self.scale
        return np.exp(even) if self.is_log else even


class Chart:
    def __init__(self, svg, words):
        self.svg, self.marks, self.texts = svg, list(_marks(svg)), texts_of(svg)
        areas = [mark.kind == "area" for mark in self.marks]
        assert areas == sorted(areas, reverse=True), "a band hides what was drawn before it"
        strokes = [mark for mark in self.marks if mark.kind == "stroke" and len(mark.points) == 2]
        up, across = next(pair for pair in pairwise(strokes) if _meet_square(*pair))
        (left, top), (_, bottom), (right, _) = *up.points, across.points[1]
        self.marks = [mark for mark in self.marks if mark not in (up, across)]
        x_ticks, y_ticks = [], []
        for stroke in strokes:
            x, y = stroke.points[1]
            if y < bottom - 1:
                x_ticks.append((x, self._take_text(lambda t, x=x, y=y: _is_under(t, x, y)).words))
                self.marks.remove(stroke)
            elif x < left - 1 and y <= top:
                y_ticks.append((y, self._take_text(lambda t, x=x, y=y: _is_left_of(t, x, y)).words))
                self.marks.remove(stroke)
        self.x = Axis(
            self._take_title(lambda t: not t.is_turned and t.y < bottom - 2 * t.size), x_ticks, (left, right), words
        )
        self.y = Axis(self._take_title(lambda t: t.is_turned and t.x < left), y_ticks, (bottom, top), words)
        self.key = self._take_key(top)
        self.column = self._take_column(right) if self.y.names and not self.y.title else []
        heading = self._take_text(lambda t: t.y > top and t.x < 2 * t.size, or_none=True)
        self.heading = heading and heading.words.rstrip(": ")
        x, y, width, height = map(float, svg.get("viewbox").split())
        assert x <= left < right <= x + width and -y - height <= bottom < top <= -y

    def _take_text(self, test, *, or_none=False):
        found = [text for text in self.texts if test(text)]
        assert len(found) == 1 or (or_none and not found), (found, self.texts)
        self.texts = [text for text in self.texts if text not in found]
        return next(iter(found), None)

    def _take_title(self, test):
        lines = [text for text in self.texts if test(text)]
        self.texts = [text for text in self.texts if text not in lines]
        return " ".join(line.words for line in lines)

    def _take_key(self, top):
        """Each name above the frame, with the samples just before it."""
        key, samples = {}, [mark for mark in self.marks if mark.points[:, 1].min() > top + 2]
        for text in list(self.texts):
            own = [
                m for m in samples if 0 < text.x - m.points[-1, 0] < 2 * text.size and _is_level(text, m.points[0, 1])
            ]
            if own:
                key[text.words] = own
                self.texts.remove(text)
                self.marks = [mark for mark in self.marks if mark not in own]
        return key

    def _take_column(self, right):
        """What stands at the right of the frame, from the top down."""
        found = sorted((text for text in self.texts if text.x > right), key=lambda text: -text.y)
        self.texts = [text for text in self.texts if text not in found]
        for text, line in zip(found[:0:-1], range(len(self.y.names)), strict=False):
            assert _is_level(text, self.y.place(line))
            self.take_level(line, dashed=False)
        return [text.words for text in found]

    def has_titles(self, x, y, logs=(False, False)):
        assert (self.x.is_log, self.y.is_log) == logs
        assert (self.x.title, self.y.title) == (x, y)

    def _places(self, xs, ys):
        places = np.column_stack([self.x.place(xs), self.y.place(ys)])
        (left, right), (bottom, top) = self.x.ends, self.y.ends
        assert (places > [left - NEAR, bottom - NEAR]).all() and (places < [right + NEAR, top + NEAR]).all(), (
            "off chart"
        )
        return places

    def values(self, mark):
        return self.x.value(mark.points[:, 0]), self.y.value(mark.points[:, 1])

    def all(self, kind):
        return [mark for mark in self.marks if mark.kind == kind]

    def take(self, kind, test, wanted):
        found = next((mark for mark in self.all(kind) if test(mark)), None)
        assert found, (
            f"no {kind} {wanted} among {[np.round(self.values(mark), 3).T[:3] for mark in self.all(kind)][:9]}"
        )
        self.marks.remove(found)
        return found

    def take_points(self, xs, ys, kind="dot"):
        drawn = self.all(kind)
        centres = np.array([mark.points[0] for mark in drawn]).reshape(-1, 2)
        for place, x, y in zip(self._places(xs, ys), xs, ys, strict=True):
            (found,) = np.nonzero(np.abs(centres - place).max(axis=1) < NEAR)
            assert len(found), f"no {kind} at ({float(x)}, {float(y)})"
            self.marks.remove(drawn[found[0]])
            centres[found[0]] = np.inf

    def take_scatter(self, xs, ys):
        """Dots for few rows. For many, shading that holds them all, and dots at real rows."""
        image = self.svg.find(".//image")
        assert (image is not None) == (len(xs) > 2000)
        if image is None:
            return self.take_points(xs, ys)
        places = self._places(xs, ys)
        dots = np.array([mark.points[0] for mark in self.all("dot")]).reshape(-1, 2)
        distances = np.abs(places[:, None] - dots).max(axis=2)
        assert (distances.min(axis=0) < NEAR).all()
        self.marks = [mark for mark in self.marks if mark.kind != "dot"]
        left, top, width, height = (float(image.get(name)) for name in ("x", "y", "width", "height"))
        darkness = 255 - floats(Image.open(io.BytesIO(base64.b64decode(image.get("href").split(",")[1]))))
        assert darkness.shape == (height, width)
        inked = np.argwhere(darkness)[:, ::-1] * [1, -1] + [left + 0.5, -top - 0.5]
        assert KDTree(np.vstack([inked, dots])).query(places)[0].max() < 2.5, "a row does not show"
        assert KDTree(places).query(inked)[0].max() < 7, "shading where there is no row"
        crowding = KDTree(places).query_ball_point(inked, 3, return_length=True)
        assert np.corrcoef(crowding, darkness[darkness > 0])[0, 1] > 0.2
        return None

    def take_stroke(self, xs, ys, *, dashed=False):
        places = self._places(xs, ys)

        def fits(mark):
            is_alike = mark.points.shape == places.shape and dashed in (None, bool(mark.dashes))
            return is_alike and min(np.abs(mark.points[::way] - places).max() for way in (1, -1)) < NEAR

        return self.take("stroke", fits, (floats(xs)[:3], floats(ys)[:3]))

    def take_level(self, y, *, dashed=True):
        self.take_stroke([self.x.low, self.x.high], [y, y], dashed=dashed)

    def take_guides(self, x, y):
        """From a point to each axis."""
        self.take_stroke([x, x], [self.y.low, y], dashed=True)
        self.take_stroke([self.x.low, x], [y, y], dashed=True)

    def follows(self, points, function, span):
        """Whether a path runs along the function from one end of the span to the other, or to the frame's edge."""
        across = points[:, 0]
        sides = [self.y.place(function(self.x.value(across + shift))).clip(*self.y.ends) for shift in (-NEAR, NEAR)]
        is_cut = (points[:, 1] < self.y.ends[0] + NEAR) | (points[:, 1] > self.y.ends[1] - NEAR)
        is_on = (np.minimum(*sides) - NEAR < points[:, 1]) & (points[:, 1] < np.maximum(*sides) + NEAR)
        reaches = np.abs(points[[0, -1], 0] - self.x.place(span)) < NEAR
        middles = self.y.place(function(self.x.value((across[1:] + across[:-1]) / 2))).clip(*self.y.ends)
        is_smooth = np.median(np.abs(middles - ((points[1:, 1] + points[:-1, 1]) / 2).clip(*self.y.ends))) < 0.5
        return (is_on | is_cut).all() and (reaches | is_cut[[0, -1]]).all() and is_smooth

    def take_curve(self, function, span, *, dashed=False):
        return self.take(
            "stroke",
            lambda mark: dashed in (None, bool(mark.dashes)) and self.follows(mark.points, function, span),
            span,
        )

    def take_band(self, first, second, span):
        def fits(mark):
            there, back = np.split(mark.points, 2)
            return self.follows(there, first, span) and self.follows(back[::-1], second, span)

        self.take("area", fits, span)

    def take_label(self, words, x, y):
        ((left, level),) = self._places([x], [y])
        self._take_text(
            lambda t: (
                t.words == words and abs(t.y - level) < 1.3 * t.size and -len(words) - 1 < (t.x - left) / t.size < 1
            )
        )

    def take_callout(self, name, spot=None):
        """A ring round the spot, and by it or at its pointer's end the name, which nothing runs into."""
        text = self._take_text(lambda t: t.words == name)
        half = np.array([typeface.width(name), 0.9]) * text.size / 2
        middle = np.array([text.x + half[0], text.y + 0.3 * text.size])

        def gap(point):
            return np.hypot(*(np.abs(point - middle) - half).clip(0))

        assert all(gap(mark.points[0]) > mark.size / 2 for mark in _marks(self.svg) if len(mark.points) == 1)
        pointers = [mark for mark in self.all("stroke") if len(mark.points) == 2 and mark.colour == "#1a1a1a"]
        pointer = next((mark for mark in pointers if gap(mark.points[1]) < 2), None)
        ring = min(
            self.all("ring"),
            key=lambda each: np.hypot(*(each.points[0] - pointer.points[0])) if pointer else gap(each.points[0]),
        )
        assert pointer or gap(ring.points[0]) < ring.size / 2 + text.size / 2
        assert spot is None or np.abs(ring.points[0] - spot).max() < 0.7
        self.marks = [mark for mark in self.marks if mark not in (ring, pointer)]

    def take_cautioned_rows(self, m, words, prose):
        """Each ring is round the point that has its row's name on hover."""
        found = [check.rows for code, check in m.findings.items() if code in ("outlier", "influential")]
        found = [some for some in found if m.time or "id" in m.config or words.rows(some, is_brief=True) in prose]
        if not found and not m.is_exact and m.df >= 10 and self.all("ring"):  # a row with much sway, though no finding
            found = [[int(np.argmax(m.cooks))]]
        spots = {tidy(c.find("title").text): (float(c.get("cx")), -float(c.get("cy"))) for c in self.svg.iter("circle")}
        for row in dict.fromkeys(row for some in found for row in some[: 4 if len(some) == 4 else 3]):
            name = (
                words.rows([row], is_brief=True)
                .partition(" (")[0]
                .removeprefix("source ")
                .removesuffix(" de la source")
            )
            self.take_callout(name, spots[tidy(words.rows([row]))] if spots else None)  # a density has none

    def has_weights(self, xs, ys, weights):
        """Each marker's area is in proportion to its row's weight."""
        markers = [mark for mark in self.marks if len(mark.points) == 1 and mark.kind not in ("ring", "diamond")]
        nearest = KDTree([mark.points[0] for mark in markers]).query(self._places(xs, ys))[1]
        sizes, roots = floats([markers[at].size for at in nearest]), np.sqrt(floats(weights))
        assert np.abs(sizes - roots * sizes.max() / roots.max()).max() < 0.3

    def has_names(self, xs, ys, names):
        """Each spot that names rows names those that are there. Of up to 200 rows, each is in such a spot."""
        places = self._places(xs, ys)
        spots = [([float(c.get("cx")), -float(c.get("cy"))], c.find("title").text) for c in self.svg.iter("circle")]
        distances = np.abs(places[:, None] - [spot for spot, _ in spots]).max(axis=2)
        assert len(spots) <= 200 and (len(xs) > 200 or distances.min(axis=1).max() < 0.7)
        for (_, title), apart in zip(spots, distances.T, strict=True):
            assert set(tidy(title).split("; ")) <= {"…", *(names(row) for row in np.flatnonzero(apart < 0.7))}

    def is_done(self):
        assert not self.marks and not self.texts


def _meet_square(up, across):
    (x1, y1), (x2, y2), (x3, y3), (x4, y4) = *up.points, *across.points
    return x1 == x2 == x3 < x4 and y1 > y2 == y3 == y4


def _is_under(text, x, y):
    return (
        not text.is_turned and 0 < y - text.y < 1.3 * text.size and 0 < x - text.x < 0.4 * text.size * len(text.words)
    )


def _is_level(text, y):
    return 0 < y - text.y < 0.6 * text.size


def _is_left_of(text, x, y):
    return not text.is_turned and text.x < x and _is_level(text, y)
