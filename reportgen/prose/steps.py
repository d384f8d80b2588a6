"""The steps, and the values of a column, at which a fit is told."""

from fractions import Fraction
from typing import Literal

import numpy as np

from reportgen.data.seasons import place_in_month
from reportgen.fitting.design import Factor
from reportgen.fitting.result import Result
from reportgen.maths import reals
from reportgen.maths.rounding import magnitude, rounded

Period = Literal["day", "week", "month", "year"]
DAYS: dict[Period, Fraction] = {"year": Fraction(1461, 4), "week": Fraction(7), "day": Fraction(1)}
_PERIODS: dict[Period, tuple[str, ...]] = {
    "year": ("year", "yr", "année", "annee", "an"),
    "month": ("month", "mois"),
    "week": ("week", "semaine"),
    "day": ("day", "jour"),
}
WIDE_SPREAD = 200  # an SD beside which one unit is lost
WHOLE_FROM = 8  # a range
MOST_SAMPLED = 100_000


def chosen_step(result: Result, column: str) -> Fraction | None:
    label = result.analysis.labels.get(column)
    return reals.typed(label.per) if label and label.per else None


def plain_step(result: Result, factor: Factor) -> Fraction:
    """1, or a power of ten near the spread where 1 would be absurd."""
    if not factor.transform and (step := chosen_step(result, factor.column)):
        return step
    (low, high), spread = result.extent(factor), result.spread(factor).sd
    if factor == Factor(factor.column) and factor.column in result.design.origins:
        return DAYS["year" if high - low > 730 else "week" if high - low > 90 else "day"]
    if not spread or (high - low >= 1 and spread < WIDE_SPREAD):
        return Fraction(1)
    return Fraction(10) ** magnitude(spread if spread > 1 else high - low)


def percent_step(result: Result, column: str) -> Fraction:
    """For a logged predictor."""
    low, high = result.extent(Factor(column))
    return chosen_step(result, column) or Fraction(10 if high >= low * Fraction(3, 2) else 1)


def period_of(
    result: Result, column: str, name: str, unit: str | None, step: Fraction
) -> tuple[Period, Fraction] | None:
    """What a step is counted in, and how many it has, where the column is time itself."""
    if column in result.design.origins:
        return next(((period, Fraction(1)) for period, days in DAYS.items() if days == step), ("day", step))
    if column == result.analysis.time and result.rows and place_in_month(result.rows.table.columns[column]) is not None:
        return "year", step
    words = [name.lower()]
    if column == result.analysis.time or words[0] in ("time", "temps"):
        words += [*name.lower().split()[-1:], (unit or "").removesuffix("s")]
    return next(((period, step) for period, names in _PERIODS.items() if set(words) & set(names)), None)


def two_values(result: Result, column: str) -> tuple[Fraction, Fraction] | None:
    """For a numeric column that only codes two groups, as 0 and 1 or as 1 and 2."""
    if not result.rows or column in result.design.origins or chosen_step(result, column):
        return None
    (low, high), spread = result.extent(Factor(column)), result.spread(Factor(column))
    is_at_the_ends = spread.squares == result.fit.n * (spread.mean - low) * (high - spread.mean)
    return (low, high) if low in (0, 1) and high == low + 1 and is_at_the_ends else None


def tidied(result: Result, column: str, value: Fraction) -> Fraction:
    """A rounder value nearby, if the data reaches it."""
    (low, high), spread = result.extent(Factor(column)), result.spread(Factor(column)).sd
    if not value or not spread:
        return value
    if low < 0 < high and abs(value) < spread / 100:
        return Fraction(0)
    place = 0 if column in result.design.origins else min(magnitude(spread), magnitude(value)) - 1
    if result.rows and high - low >= WHOLE_FROM and result.rows.data.exact(Factor(column)).unit == 1:
        place = max(place, 0)  # a column of whole numbers is told in them
    near = rounded(value, place).value
    return near if low <= near <= high else value


def landmarks(result: Result, column: str, *shares: float) -> list[Fraction]:
    """Round values near these quantiles, rising. Where some coincide, the column's ends take the outer places."""
    assert result.rows is not None
    values = result.rows.data.base_values(Factor(column))
    sample = slice(None, None, len(values) // MOST_SAMPLED + 1)
    # A column of weights counts cases. Weights such as 1/x only say how precise a row is.
    roots = result.rows.projection.root_weights(sample) if isinstance(result.analysis.weights, str) else None
    quantiles = np.quantile(values[sample], shares, method="inverted_cdf", weights=None if roots is None else roots**2)
    found = [tidied(result, column, reals.typed(value)) for value in quantiles]
    if len(set(found)) < len(found):
        found[0], found[-1] = result.extent(Factor(column))
    return sorted(set(found))
