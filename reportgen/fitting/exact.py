"""Exact sums of products of the typed decimals.

Each column is scaled to integers, and each integer is cut into limbs of at most 2¹⁹ in size. A block's
sums of products of limbs then stay within 2⁵², where float64 arithmetic, and so BLAS, makes no error.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.data.table import Floats, Integers, Rows
from reportgen.fitting.blocks import map_blocks

LIMB_BITS = 20
BASE = 1 << LIMB_BITS
BLOCKS_PER_TOTAL = 1024  # so many blocks' sums fit an int64
MOST_ROWS_AS_TYPED = 20_000  # beyond this, 16- and 17-digit values count as their binary value
DIGITS_KEPT = 40  # below a column's largest value
Limbs = list[Floats]


@dataclass(frozen=True, eq=False)
class ExactColumn:
    """Values as `unit` times integers, where the integers are `source * factor`, rounded."""

    source: NDArray[Any]
    factor: float
    unit: Fraction
    largest: int
    is_long: bool = False  # has more digits than anyone types, so its last ones may be rounding noise

    @classmethod
    def of(cls, values: Floats, ends: Rows = slice(None)) -> "ExactColumn":
        """`ends` are rows among which the least and the greatest value are known to be."""
        largest = float(np.abs(values[ends]).max(initial=0))
        for places in range(23):
            factor = 10.0**places
            if largest * factor >= 1e15:
                break
            if _is_whole(values[:256], factor) and all(_whole_blocks(values, factor)):
                scaled = round(largest * factor)
                return cls(values, factor, Fraction(1, 10**places), scaled, places > 0 and scaled > 1e13)
        if len(values) > MOST_ROWS_AS_TYPED:
            shift = 4 * LIMB_BITS - 2 - math.frexp(largest)[1]
            return cls(values, 2.0**shift, Fraction(2) ** -shift, int(largest * 2.0**shift), True)
        decimals = [Decimal(repr(value)) for value in values.tolist()]
        last_place = min(int(decimal.as_tuple().exponent) for decimal in decimals)
        unit = Fraction(10) ** max(last_place, Decimal(largest).adjusted() - DIGITS_KEPT)
        integers = [round(Fraction(decimal) / unit) for decimal in decimals]
        is_long = any(len(decimal.normalize().as_tuple().digits) > 13 for decimal in decimals)
        return cls(np.array(integers, dtype=object), 1, unit, max(map(abs, integers)), is_long)

    def _integers(self, rows: Rows) -> NDArray[Any]:
        if self.source.dtype == object:
            return self.source[rows]
        scaled = self.source[rows] * self.factor
        return np.rint(scaled, out=scaled)  # type: ignore[no-any-return]

    def fractions(self, rows: Rows) -> list[Fraction]:
        return [int(integer) * self.unit for integer in self._integers(rows).tolist()]

    def limbs(self, rows: Rows) -> Limbs:
        rest = self._integers(rows)
        limbs = []
        for _ in range(self.largest.bit_length() // LIMB_BITS):
            carry = (rest + BASE // 2) >> LIMB_BITS if rest.dtype == object else np.rint(rest / BASE)
            limbs.append(np.asarray(rest - carry * BASE, dtype=np.float64))
            rest = carry
        return [*limbs, np.asarray(rest, dtype=np.float64)]


Product = Sequence[ExactColumn]  # no factors is the constant 1


def _is_whole(values: Floats, factor: float) -> bool:
    scaled = values * factor
    np.rint(scaled, out=scaled)
    scaled /= factor
    return bool((scaled == values).all())


def _whole_blocks(values: Floats, factor: float) -> list[bool]:
    return list(map_blocks(lambda rows: _is_whole(values[rows], factor), len(values), 1 << 16))


def _times(left: Limbs, right: Limbs) -> Limbs:
    limbs = []
    carry = np.zeros_like(left[0])
    for place in range(len(left) + len(right) - 1):
        total = carry + sum(limb * right[place - at] for at, limb in enumerate(left) if 0 <= place - at < len(right))
        carry = np.rint(total / BASE)
        limbs.append(total - carry * BASE)
    limbs.append(carry)
    while len(limbs) > 1 and not limbs[-1].any():
        limbs.pop()
    return limbs


def _limbs(product: Product, rows: slice) -> Limbs:
    if not product:
        return [np.ones(rows.stop - rows.start)]
    return reduce(_times, (column.limbs(rows) for column in product))


def unit_of(product: Product) -> Fraction:
    return math.prod((column.unit for column in product), start=Fraction(1))


def _joiner(counts: tuple[int, ...]) -> tuple[NDArray[Any], list[int]]:
    """Each limb's place value, and where each column's limbs start."""
    places = [1 << (LIMB_BITS * place) for count in counts for place in range(count)]
    return np.array(places, dtype=object), [0, *accumulate(counts[:-1])]


def cross_sums(products: Sequence[Product], length: int, weight: ExactColumn | None = None) -> list[list[Fraction]]:
    """Σ w·a·b for every pair a, b of the products."""

    def block_sums(rows: slice) -> tuple[tuple[tuple[int, ...], tuple[int, ...]], Floats]:
        right = [_limbs(product, rows) for product in products]
        left = right if weight is None else [_times(weight.limbs(rows), limbs) for limbs in right]
        stacked = np.array([limb for limbs in right for limb in limbs])
        weighted = stacked if weight is None else np.array([limb for limbs in left for limb in limbs])
        return (tuple(map(len, left)), tuple(map(len, right))), weighted.dot(stacked.T)

    totals: dict[tuple[tuple[int, ...], tuple[int, ...], int], NDArray[np.int64]] = {}
    for number, (shape, sums) in enumerate(map_blocks(block_sums, length)):
        key = (*shape, number // BLOCKS_PER_TOTAL)
        totals[key] = totals.get(key, 0) + sums.astype(np.int64)
    whole = np.zeros((len(products), len(products)), dtype=object)
    for (left_counts, right_counts, _), total in totals.items():
        (left_places, left_starts), (right_places, right_starts) = _joiner(left_counts), _joiner(right_counts)
        joined = np.add.reduceat(total.astype(object) * right_places, right_starts, axis=1)
        whole += np.add.reduceat(joined * left_places[:, None], left_starts, axis=0)
    units = [unit_of(product) for product in products]
    scale = weight.unit if weight else 1
    return [[whole[i, j] * left * right * scale for j, right in enumerate(units)] for i, left in enumerate(units)]


def group_sums(product: Product, groups: Integers, count: int) -> NDArray[Any]:
    """The sum of the product within each group, in multiples of its unit."""
    totals = np.zeros(count, dtype=object)
    for place, limb in enumerate(_limbs(product, slice(0, len(groups)))):
        totals += np.bincount(groups, limb, count).astype(np.int64).astype(object) << (LIMB_BITS * place)
    return totals
