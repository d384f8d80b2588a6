"""An axis's ticks and label, in the document's language."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
from matplotlib.ticker import MaxNLocator

from reportgen.charts.chart import Scale
from reportgen.charts.shortening import kept_apart, wrapped
from reportgen.data.table import from_days
from reportgen.i18n.wording import Wording
from reportgen.maths.formula import SUPERSCRIPTS
from reportgen.maths.rounding import Rounded, rounded
from reportgen.typeface import width

SQUARE = 11  # points: about 4 mm, which a pencil can halve

TWO_LINES = 2.3  # ems that a name needs if it is wrapped


@dataclass(frozen=True)
class Ticks:
    note: str  # follows the axis's label, and is never cut
    values: list[float]
    texts: list[str]


def ticks_for(scale: Scale, room: float, words: Wording, *, is_across: bool, widest_name: float = 12) -> Ticks:
    """`room` is the axis's length in ems."""
    if scale.names is not None:
        values = range(0, len(scale.names), math.ceil(len(scale.names) * 1.1 / room) or 1)
        notes = scale.notes or [""] * len(scale.names)
        cut = kept_apart(scale.names, max(widest_name - max(map(width, notes), default=0), min(widest_name, 7)))
        names = [name + note for name, note in zip(cut, notes, strict=True)]
        if not is_across and room >= TWO_LINES * len(names) and cut != list(scale.names):
            whole = [wrapped(name + note, widest_name) for name, note in zip(scale.names, notes, strict=True)]
            names = ["\n".join(lines) for lines in whole] if max(map(len, whole)) <= 2 else names
        return Ticks("", list(map(float, values)), [names[value] for value in values])
    for count in range(max(min(int(room / (3.5 if is_across else 2.2)), 8), 4), 1, -1):
        if scale.origin is not None:
            ticks = _dates(scale, scale.origin, count, words)
        else:
            ticks = (_logarithms if scale.is_log else _numbers)(scale, count, words)
        spots = [
            (scale.share(value) * room, width(text) if is_across else 0.4)
            for value, text in zip(ticks.values, ticks.texts, strict=True)
        ]
        if all(right - left >= (first + second) / 2 + 0.8 for (left, first), (right, second) in pairwise(spots)):
            break
    return ticks


def rulings(scale: Scale, ticks: Sequence[float], length: float) -> list[float]:
    """The fine lines of graph paper, whose squares are worth 1, 2 or 5 times a power of ten. `length` is in points."""
    steps = np.diff(ticks)
    if not len(steps) or not np.allclose(steps, steps[0], rtol=1e-3, atol=0):
        return []
    step, span = float(steps[0]), scale.high - scale.low
    first = math.floor(math.log10(step) + 0.01)
    sizes = [digit * 10.0**power for power in (first - 1, first) for digit in (1, 2, 5)]
    sizes = [size for size in sizes if abs(step / size - round(step / size)) < 0.01 and size < 1.01 * step]
    if not (sizes := [size for size in sizes if scale.origin is None or size >= 1]):
        return []
    size = min(sizes, key=lambda size: abs(math.log(size / span * length / SQUARE)))
    counts = range(math.ceil((scale.low - ticks[0]) / size), math.floor((scale.high - ticks[0]) / size) + 1)
    return [ticks[0] + count * size for count in counts]


def _logarithms(scale: Scale, count: int, words: Wording) -> Ticks:
    low, high = math.floor(math.log10(scale.low)), math.ceil(math.log10(scale.high))
    choices = [(digits, 1) for digits in ((1, 2, 3, 5, 7), (1, 2, 5), (1, 3))]
    for digits, stride in (*choices, *(((1,), stride) for stride in (1, 2, 3, 5, 10, 20, 50, 100, 200))):
        every = (
            Rounded(digit, power, True) for power in range(low, high + 1) if power % stride == 0 for digit in digits
        )
        inside = [each for each in every if scale.low <= each.value <= scale.high]
        if len(inside) <= count + 1:
            break
    note = words.term("after an axis's label", ", log scale")
    if len(inside) < 4 and scale.high < 6 * scale.low:  # over a short range, round numbers are evenly spaced enough
        plain = _numbers(scale, count + 1, words)
        return replace(plain, note=plain.note + note)
    if low < -5 or high > 8:
        texts = [words.number(replace(each, is_scientific=True)).removeprefix("1\u202f×\u202f") for each in inside]
    else:
        texts = words.numbers(inside)
    return Ticks(note, [float(each.value) for each in inside], texts)


def _numbers(scale: Scale, count: int, words: Wording) -> Ticks:
    values = MaxNLocator(count, steps=[1, 2, 5, 10], integer=scale.is_whole).tick_values(scale.low, scale.high)
    last = math.floor(math.log10(values[1] - values[0]) + 0.01)
    first = math.floor(math.log10(max(-scale.low, scale.high)))
    power = 3 * (first // 3) if first < -3 or (first > 6 and last > 2) else 0
    inside = [float(value) for value in values if scale.low <= value <= scale.high]
    shown = [rounded(Fraction(value) / Fraction(10) ** power, min(last - power, 0)) for value in inside]
    texts = [words.plain("{number}%", number=text) if scale.is_percent else text for text in words.numbers(shown)]
    return Ticks(f" (× 10{str(power).translate(SUPERSCRIPTS)})" if power else "", inside, texts)


def _dates(scale: Scale, origin: float, count: int, words: Wording) -> Ticks:
    low, high = origin + scale.low, origin + scale.high
    step = (high - low) / count
    if step > 25 or scale.is_monthly:
        months = next((size for size in (1, 2, 3, 6, 12, 24, 60, 120, 240, 600) if size * 30.5 >= step), 1200)
        start, end = (np.datetime64(int(day), "D").astype("datetime64[M]").astype(int) for day in (low, high))
        # Months count from January 1970, and round years from year 0.
        firsts = np.arange(start - (start + 1970 * 12) % months, end + 1, months).astype("datetime64[M]")
        days, pattern = firsts.astype("datetime64[D]").astype(float), "y" if months >= 12 else "MMM y"
    else:
        size = next(
            size for size in (1 / 86400, 1 / 1440, 1 / 96, 1 / 24, 1 / 8, 1 / 4, 1 / 2, 1, 2, 7, 14, 28) if size >= step
        )
        anchor = scale.tick_day
        days = anchor + np.arange(math.floor((low - anchor) / size), (high - anchor) / size + 1) * size
        pattern = "d MMM" if size >= 1 else "d MMM HH:mm" if size > 1 / 1440 else "HH:mm:ss"
    inside = [float(day) for day in days if low <= day <= high]
    return Ticks("", [day - origin for day in inside], [words.day(from_days(day), pattern) for day in inside])
