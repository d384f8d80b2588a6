"""A chart described in the data's own coordinates, with no size and no colours. `plot` draws one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from reportgen.charts.scatter import Scatter
from reportgen.data.table import Floats

MARGIN = 0.06
PointNames = Callable[[int], str]  # from a point's position among those drawn


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    origin: float | None = None  # for an axis of dates, the day that 0 stands for
    names: tuple[str, ...] | None = None  # for an axis of categories, at 0, 1, 2…
    is_log: bool = False  # its limits, and the marks, are still in the data's own units
    is_whole: bool = False  # so no tick falls between two years
    is_monthly: bool = False  # so no tick falls between two months
    tick_day: float = 0  # a day that ticks by the week fall on
    is_percent: bool = False  # so each tick has the sign
    notes: tuple[str, ...] = ()  # one after each of the names, and never cut
    siblings: tuple[str, ...] = ()  # the labels of neighbouring panels, which this one must not be cut to look like

    @classmethod
    def around(cls, label: str, *values: object, origin: float | None = None, is_log: bool = False) -> "Scale":
        arrays = [array for value in values if (array := np.asarray(value, dtype=np.float64)).size]
        if is_log:
            logs = cls.around(label, *(np.log10(array[array > 0]) for array in arrays))
            return replace(logs, low=10 ** max(logs.low, -307), high=10 ** min(logs.high, 308), is_log=True)
        low, high = min(float(np.nanmin(array)) for array in arrays), max(float(np.nanmax(array)) for array in arrays)
        varies = high - low > 1e-14 * abs(high)  # by more than floats' own rounding
        margin = max(MARGIN * (high - low), 1e-12 * abs(high)) if varies else abs(high) / 10 or 1
        is_whole = high - low >= 2 and not (arrays[0] % 1).any()
        return cls(label, low - margin, high + margin, origin, is_whole=is_whole)

    def even(self, values: ArrayLike) -> Floats:
        """On a scale where equal steps are equal lengths. On a logarithmic axis, 0 or less is far off the end."""
        values = np.asarray(values, dtype=np.float64)
        return np.log10(values.clip(min=max(self.low / 1e6, 1e-320))) if self.is_log else values

    def share(self, value: float) -> float:
        """How far along the axis it lies."""
        return float(self.shares(value))

    def shares(self, values: ArrayLike) -> Floats:
        low, high = map(float, self.even([self.low, self.high]))
        return (self.even(values) - low) / (high - low)

    def with_headroom(self, share: float) -> "Scale":
        if self.is_log:
            return replace(self, high=self.high * (self.high / self.low) ** share)
        return replace(self, high=self.high + share * (self.high - self.low))

    @classmethod
    def bare(cls, low: float, high: float) -> "Scale":
        return cls("", low, high, names=())

    @classmethod
    def of_names(cls, label: str, names: list[str]) -> "Scale":
        return cls(label, -0.6, len(names) - 0.4, names=tuple(names))


@dataclass(frozen=True)
class Curve:
    x: ArrayLike
    y: ArrayLike
    dash: int = 0
    is_faint: bool = False
    key: int | None = None  # its entry in the chart's key, which also gives it a colour


@dataclass(frozen=True)
class Segments:
    ends: ArrayLike  # each is x, y, x, y
    thickness: float = 0.8
    dash: int = 0
    is_accented: bool = False


@dataclass(frozen=True)
class Band:
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True)
class Dots:
    x: ArrayLike
    y: ArrayLike
    shape: int = 0
    crowd: int | None = None  # how many they should be sized for, if not their own number
    key: int | None = None
    is_faint: bool = False
    names: PointNames | None = None
    weights: Floats | None = None  # shown by area, where 1 is the largest that a dot may be


@dataclass(frozen=True)
class Data:
    """The data, as dots or as a density."""

    scatter: Scatter
    is_faint: bool = False
    names: PointNames | None = None


@dataclass(frozen=True)
class Bars:
    """Pale bars that lie across the chart."""

    low: ArrayLike
    high: ArrayLike
    y: ArrayLike


@dataclass(frozen=True)
class Highlights:
    """Points that are not data: means and predictions."""

    x: ArrayLike
    y: ArrayLike
    shape: Literal["diamond", "square"] = "diamond"
    is_open: bool = False  # so that data under them shows


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float
    side: int = 1  # to the point's right for 1 and its left for −1, if it fits there
    rise: float = 0.0  # in ems


@dataclass(frozen=True)
class Callout:
    """A ring round a point, with its name in the nearest clear space."""

    text: str
    x: float
    y: float


Mark = Curve | Segments | Band | Bars | Dots | Data | Highlights | Label | Callout


@dataclass(frozen=True, eq=False)
class Chart:
    x: Scale
    y: Scale
    marks: list[Mark] = field(default_factory=list)
    key: tuple[str, ...] = ()
    has_grid: bool = False
    heading: str = ""  # what the key, or else the axis of names, is of
    column: tuple[str, ...] = ()  # at the right: a heading, then an entry for each name on the axis

    def add(self, *marks: Mark) -> "Chart":
        self.marks.extend(marks)
        return self

    def level(self, y: float, dash: int = 1) -> Curve:
        """A faint line right across."""
        return Curve([self.x.low, self.x.high], [y, y], dash, is_faint=True)
