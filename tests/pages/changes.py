"""The changes that a page should tell. Each is a difference between two predictions, averaged over the rows."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import stats

from tests.pages.digits import UNSET, rounded
from tests.pages.oracle import floats
from tests.pages.phrases import Summarised

LOGS = {"log": 1, "log10": math.log(10)}
DAYS = {"year": Fraction("365.25"), "week": 7, "day": 1}


class Change(NamedTuple):
    size: object
    limits: list | None
    step: object = None  # a number, a per cent for a logarithm, or the name of a period
    ends: tuple | None = None
    group: object = None


def magnitude(value):
    return math.floor(math.log10(abs(value)) + 1e-12)


def factors(m, column):
    return list(dict.fromkeys(factor for term in m.slopes for factor in term if factor.column == column))


def partner(m, column):
    return next(
        (
            f.column
            for term in m.slopes
            if column in dict.fromkeys(g.column for g in term)
            for f in term
            if f.column != column
        ),
        None,
    )


def tidied(m, column, value):
    values = m.column(column)
    places = 1 - min(magnitude(floats(values).std()), magnitude(value)) if value else 0
    is_whole = max(values) - min(values) >= 8 and not any(each % 1 for each in values)
    near = rounded(value, min(places, 0) if is_whole else places)
    return near if min(values) <= near <= max(values) else value


def landmarks(m, column, *shares):
    values = sorted(m.column(column))
    return [tidied(m, column, values[math.ceil(share * m.n) - 1]) for share in shares]


def mean_row(m, **setting):
    """The terms, averaged over the rows, after these columns are set in every row."""
    values = {name: value if isinstance(value, str) else float(value) for name, value in setting.items()}
    return m.w @ m.design(m.frame.assign(**values)) / m.w.sum()


def with_limits(m, weights):
    size = weights @ m.stated
    if m.is_exact:
        return [size]
    error = math.sqrt(floats(weights) @ floats(m.covariance) @ floats(weights))
    return [size, *m.limits(weights @ m.b, error)]


def change(m, weights, start=None, **how):
    """`start` is the fit where a move begins, for a root or an inverse that is to be undone."""
    values = with_limits(m, weights)
    if m.response.transform in LOGS:
        values = [100 * math.expm1(LOGS[m.response.transform] * value) for value in values]
    elif m.response.transform and start is not None:
        middle = float(start + values[0] / 2)
        values = [m.in_own_units(middle + value / 2) - m.in_own_units(middle - value / 2) for value in values]
    return Change(values[0], sorted(values[1:]) or None, **how)


def move(m, column, start, end, *, is_literal=False, **where):
    first, last = (mean_row(m, **{column: value}, **where) for value in (start, end))
    base = None if is_literal else first @ m.stated
    return change(m, last - first, base, ends=(start, end), group=next(iter(where.values()), None))


def step_of(m, factor):
    values = m.values(factor)
    span, spread = max(values) - min(values), floats(values).std()
    if factor.transform in LOGS:
        return 10 if max(m.column(factor.column)) >= 1.5 * min(m.column(factor.column)) else 1
    if factor.column == "day":
        return "year" if span > 730 else "week" if span > 90 else "day"
    return 1 if span >= 1 and spread < 200 else Fraction(10) ** magnitude(spread if spread > 1 else span)


def slope(m, factor, **where):
    step = step_of(m, factor)
    size = math.log1p(step / 100) / LOGS[factor.transform] if factor.transform in LOGS else DAYS.get(step, step)
    weights = np.array([Fraction(term == (factor,)) for term in m.terms])
    if partner(m, factor.column):
        weights = mean_row(m, **{factor.column: 1}, **where) - mean_row(m, **{factor.column: 0}, **where)
    return change(m, weights * size, step=step, group=next(iter(where.values()), None))


def turning_point(m):
    """Inside the data, of a parabola."""
    turn = -m.stated[1] / (2 * m.stated[2]) if m.k == 2 else None
    return turn if turn is not None and min(m.xs[0]) < turn < max(m.xs[0]) else None


def is_split(m, column):
    other = partner(m, column)
    return bool(other) and column != "g" and (other == "g" or m.columns.index(column) < m.columns.index(other))


def changes_of(m, column, *, is_literal=False):
    if column in m.levels:
        reference, *others = m.levels[column]
        return [move(m, column, reference, level, is_literal=is_literal) for level in others]
    factor, *powers = factors(m, column)
    if powers:
        low, high = landmarks(m, column, 0.1, 0.9)
        roots = np.polynomial.Polynomial(np.array(m.stated, dtype=float)).deriv().roots()
        turns = [root.real for root in roots if not root.imag and low < root.real < high] or [(low + high) / 2]
        return [move(m, column, *ends) for ends in pairwise([low, *(tidied(m, column, at) for at in turns), high])]
    if is_split(m, column):
        other = partner(m, column)
        return [slope(m, factor, **{other: at}) for at in m.levels.get(other) or landmarks(m, other, 0.25, 0.75)]
    if is_literal or {factor.transform, m.response.transform} <= {None, *LOGS}:
        return [slope(m, factor)]
    return [move(m, column, *landmarks(m, column, 0.25, 0.75))]


def joint_p(m, *columns):
    """That the terms with all of these columns make no difference."""
    terms = [term for term in m.slopes if set(columns) <= {factor.column for factor in term}]
    if columns != ("g",) or m.intercept:
        return m.joint_test(terms).p
    gaps = floats([mean_row(m, g=level) - mean_row(m, g=m.levels["g"][0]) for level in m.levels["g"][1:]])
    values = gaps @ floats(m.b)
    return stats.f.sf(
        values @ np.linalg.solve(gaps @ floats(m.covariance) @ gaps.T, values) / len(gaps), len(gaps), m.df
    )


def ranked(m):
    return m.columns if m.is_exact or len(m.columns) == 1 else sorted(m.columns, key=lambda name: joint_p(m, name))


def lead(m):
    first = ranked(m)[0]
    other = partner(m, first)
    return other if other and is_split(m, other) and joint_p(m, first, other) < m.alpha else first


def in_summary(m, size, limits):
    """The size and its limits, each with the place at which it must stop."""
    if not limits or m.decimals != UNSET:
        return [size, *(limits or ())]
    place = magnitude((limits[1] - limits[0]) / 2) - 1
    return [Summarised(value, place) for value in (size, *limits)]


def typical_miss(m):
    shares = floats(m.w) / floats(m.w).mean()
    if m.response.transform in LOGS:
        return 100 * math.expm1(LOGS[m.response.transform] * math.sqrt(shares @ floats(m.e) ** 2 / m.df))
    misses = floats(m.column("y")) - m.in_own_units(floats(m.fitted))
    return math.sqrt(shares @ misses**2 / m.df)


def held_fixed(m, column, values, **where):
    """The fit and its limits at each value, in the response's own units."""
    rows = [mean_row(m, **{column: value}, **where) for value in values]
    return m.in_own_units(floats([with_limits(m, row) for row in rows]).T)


def adjusted(m, *kept):
    """Each row's residual, added to the fit at its own values of these columns and the average of the rest."""
    fits = [
        mean_row(m, **dict(zip(kept, values, strict=True))) @ m.b
        for values in m.frame[list(kept)].itertuples(index=False)
    ]
    return m.in_own_units(floats(fits) + floats(m.e))
