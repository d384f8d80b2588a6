"""An axis's range, ticks and label, in the document's language."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from matplotlib.ticker import MaxNLocator

from reportgen.data.table import from_days
from reportgen.wording.catalogue import Wording
from reportgen.wording.maths import SUPERSCRIPTS
from reportgen.wording.measure import shortened, width
from reportgen.wording.rounding import rounded

MARGIN = 0.06


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    origin: float | None = None  # for an axis of dates, the day that 0 stands for
    names: tuple[str, ...] | None = None  # for an axis of categories, at 0, 1, 2…

    @classmethod
    def around(cls, label: str, *values: object, origin: float | None = None) -> "Scale":
        arrays = [array for value in values if (array := np.asarray(value, dtype=np.float64)).size]
        low, high = min(float(np.nanmin(array)) for array in arrays), max(float(np.nanmax(array)) for array in arrays)
        varies = high - low > 1e-14 * abs(high)  # by more than floats' own rounding
        margin = max(MARGIN * (high - low), 1e-12 * abs(high)) if varies else abs(high) / 10 or 1
        return cls(label, low - margin, high + margin, origin)

    @classmethod
    def bare(cls, low: float, high: float) -> "Scale":
        return cls("", low, high, names=())

    @classmethod
    def of_names(cls, label: str, names: list[str]) -> "Scale":
        return cls(label, -0.6, len(names) - 0.4, names=tuple(names))


@dataclass(frozen=True)
class Ticks:
    label: str
    places: list[float]
    texts: list[str]


def ticks_for(scale: Scale, room: float, words: Wording, *, is_across: bool) -> Ticks:
    """`room` is the axis's length in ems."""
    if scale.names is not None:
        places = range(0, len(scale.names), math.ceil(len(scale.names) * 1.1 / room) or 1)
        return Ticks(scale.label, list(map(float, places)), [shortened(scale.names[place], 12) for place in places])
    for count in range(max(min(int(room / (3.5 if is_across else 2.2)), 8), 4), 1, -1):
        ticks = _numbers(scale, count, words) if scale.origin is None else _dates(scale, scale.origin, count, words)
        if not is_across or sum(width(text) + 1 for text in ticks.texts) < room:
            break
    return ticks


def _numbers(scale: Scale, count: int, words: Wording) -> Ticks:
    places = MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(scale.low, scale.high)
    last = math.floor(math.log10(places[1] - places[0]) + 0.01)
    first = math.floor(math.log10(max(-scale.low, scale.high)))
    power = 3 * (first // 3) if first < -3 or (first > 5 and last > 2) else 0
    inside = [float(place) for place in places if scale.low <= place <= scale.high]
    texts = [words.number(rounded(Fraction(place) / Fraction(10) ** power, min(last - power, 0))) for place in inside]
    label = f"{scale.label} (× 10{str(power).translate(SUPERSCRIPTS)})" if power else scale.label
    return Ticks(label, inside, texts)


def _dates(scale: Scale, origin: float, count: int, words: Wording) -> Ticks:
    low, high = origin + scale.low, origin + scale.high
    step = (high - low) / count
    if step > 25:
        months = next((size for size in (1, 2, 3, 6, 12, 24, 60, 120, 240, 600) if size * 30.5 >= step), 1200)
        start, end = (np.datetime64(int(day), "D").astype("datetime64[M]").astype(int) for day in (low, high))
        # Months count from January 1970, and round years from year 0.
        firsts = np.arange(start - (start + 1970 * 12) % months, end + 1, months).astype("datetime64[M]")
        days, pattern = firsts.astype("datetime64[D]").astype(float), "y" if months >= 12 else "MMM y"
    else:
        size = next(
            size for size in (1 / 86400, 1 / 1440, 1 / 96, 1 / 24, 1 / 8, 1 / 4, 1 / 2, 1, 2, 7, 14, 28) if size >= step
        )
        days = np.arange(math.floor(low / size), high / size + 1) * size
        pattern = "d MMM" if size >= 1 else "d MMM HH:mm" if size > 1 / 1440 else "HH:mm:ss"
    inside = [float(day) for day in days if low <= day <= high]
    return Ticks(scale.label, [day - origin for day in inside], [words.day(from_days(day), pattern) for day in inside])
