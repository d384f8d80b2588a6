"""Rows that share their predictor values: the mean response at each, and the test of lack of fit."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from reportgen.data.table import Integers, Labels
from reportgen.fitting.blocks import map_blocks
from reportgen.fitting.distributions import FTest
from reportgen.fitting.encoding import Encoded
from reportgen.fitting.exact import group_sums, unit_of
from reportgen.fitting.least_squares import Fit
from reportgen.fitting.moments import Y
from reportgen.maths.reals import settled

MOST_MEANS = 80
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class GroupMean:
    position: int  # of one of its rows
    count: int
    total: Fraction
    weight: Fraction


@dataclass(frozen=True)
class Repeats:
    distinct: int
    ss_pure_error: Fraction
    ss_lack_of_fit: Fraction
    test: FTest | None
    means: tuple[GroupMean, ...]  # none if there are too many to list


def find_repeats(fit: Fit, data: Encoded) -> Repeats | None:
    groups = _groups(data)
    if groups is None:
        return None
    counts = np.bincount(groups)
    weight = [data.weight] if data.weight else []
    weighted_y = [*weight, *data.product(fit.design.response)]
    totals, weights = group_sums(weighted_y, groups, len(counts)), group_sums(weight, groups, len(counts))
    # Σ total²/weight in fixed point: as a fraction, its denominator would grow with every group.
    guard = 10**80
    between = (
        Fraction(int((totals * totals * guard // weights).sum()), guard) * unit_of(weighted_y) ** 2 / unit_of(weight)
    )
    pure = fit.sums[Y][Y] - between
    lack = fit.ss_residual - pure
    pure, lack = (settled(part) if part * 10**50 > fit.sums[Y][Y] else Fraction(0) for part in (pure, lack))
    df_lack, df_pure = len(counts) - fit.p, fit.n - len(counts)
    can_test = df_lack > 0 and pure and not fit.is_exact
    test = FTest.of(settled(lack / df_lack / (pure / df_pure)), df_lack, df_pure) if can_test else None
    means: tuple[GroupMean, ...] = ()
    if len(counts) <= MOST_MEANS:
        members = np.empty(len(counts), dtype=np.int64)
        members[groups] = np.arange(fit.n)
        means = tuple(
            GroupMean(int(row), int(count), total * unit_of(weighted_y), size * unit_of(weight))
            for row, count, total, size in zip(members, counts, totals, weights, strict=True)
        )
    return Repeats(len(counts), pure, lack, test, means)


def _groups(data: Encoded) -> Integers | None:
    """Rows numbered by their predictor values, through a 64-bit hash; None if no two rows share them."""
    sources = [data.table.columns[name] for name in data.design.columns]
    columns = [column.codes if isinstance(column, Labels) else column.values for column in sources]
    # A few measured columns nearly always tell every row apart.
    tries = [columns[:4], columns] if len(columns) > 4 else [columns]
    if not all(_has_ties(_hashed(some, len(data))) for some in tries):
        return None
    return np.unique(_hashed(columns, len(data)), return_inverse=True)[1]


def _has_ties(keys: np.ndarray) -> bool:
    keys.sort()
    return bool((keys[1:] == keys[:-1]).any())


def _hashed(columns: list[np.ndarray], length: int) -> np.ndarray:
    keys = np.zeros(length, dtype=np.uint64)

    def mix(rows: slice) -> None:
        key = keys[rows]
        for values in columns:
            key ^= (values[rows] + 0.0).view(np.uint64)  # adding 0.0 turns −0.0 into 0.0
            key ^= key >> np.uint64(32)
            key *= _MIXER
            key ^= key >> np.uint64(29)

    list(map_blocks(mix, length, 1 << 16))
    return keys
