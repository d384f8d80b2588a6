"""Outliers that hide each other: a group of rows that has drawn the fit to itself, or inflated its errors."""

import math
from typing import NamedTuple

import numpy as np

from reportgen.data.table import Floats, Integers
from reportgen.fitting.blocks import map_blocks
from reportgen.fitting.diagnostics import Diagnostics
from reportgen.fitting.distributions import f_tail, t_critical

FEWEST_DF = 8
ROWS_SEARCHED = 2000
TRIMMING_STEPS, REFITS = 3, 6
LARGEST_SHARE = 1 / 3
GAP = 1.5  # the group's nearest row is this many times as far out as any other
ROW_LEVEL, GROUP_LEVEL = 0.05, 0.01  # over all rows, and over all groups of its size


class Group(NamedTuple):
    rows: tuple[int, ...]  # farthest first
    p_value: float
    studentised: float  # of the farthest, against the other rows' fit
    cooks_distance: float  # of the rows together
    evenness: float  # the nearest row's distance, as a share of the farthest's


class _Rest(NamedTuple):
    """The fit to some of the rows, as a change to the whole fit."""

    shift: Floats
    inverse: Floats
    variance: float
    df: int

    def distances(self, axes: Floats, residuals: Floats) -> Floats:
        """Each row's error in units of its standard error, were it a new row."""
        leverage = np.einsum("ij,ij->j", axes, self.inverse @ axes)
        return np.asarray((residuals - self.shift @ axes) / np.sqrt(self.variance * (1 + leverage)))


def _fit_to(axes: Floats, residuals: Floats, kept: np.ndarray) -> _Rest:
    some, df = axes[:, kept], max(len(residuals[kept]) - len(axes), 1)
    # The ridge leaves a level that none of these rows has at the whole fit's value.
    gram = some @ some.T
    inverse = np.linalg.inv(gram + 1e-9 * np.trace(gram) / len(axes) * np.eye(len(axes)) + 1e-30)
    shift = inverse @ (some @ residuals[kept])
    errors = residuals[kept] - shift @ some
    return _Rest(shift, inverse, max(float(errors @ errors) / df, 1e-12), df)


def _trimmed_fit(axes: Floats, residuals: Floats) -> Integers:
    """The half of the rows that one fit suits best: least trimmed squares, from three fixed starts."""
    half = (len(residuals) + len(axes) + 1) // 2
    remoteness = np.square(axes - np.median(axes, axis=1, keepdims=True)).sum(axis=0)
    off_centre = np.abs(residuals - np.median(residuals))
    found = []
    for sizes in (off_centre, remoteness, remoteness / (remoteness.mean() or 1) + off_centre**2):
        for _ in range(TRIMMING_STEPS):
            kept = np.argsort(sizes, kind="stable")[:half]
            sizes = np.square(residuals - _fit_to(axes, residuals, kept).shift @ axes)
        kept = np.argsort(sizes, kind="stable")[:half]
        found.append((float(sizes[kept].sum()), kept))
    return min(found, key=lambda each: each[0])[1]


def _beyond_gap(sizes: Floats, limit: float) -> Integers:
    """The rows past the limit that a clear gap parts from all the others."""
    near = np.flatnonzero(sizes > limit / GAP)
    ranked = near[np.argsort(-sizes[near], kind="stable")]
    steps = np.append(sizes[ranked], limit / GAP)
    gaps = np.flatnonzero((steps[:-1] > limit) & (steps[:-1] >= GAP * steps[1:]))
    return ranked[: gaps[-1] + 1 if len(gaps) else 0]


def masked_group(diagnostics: Diagnostics) -> Group | None:
    """Two or more rows that stand well apart from the fit of all the others."""
    projection, fit = diagnostics.projection, diagnostics.fit
    if fit.df < FEWEST_DF:
        return None
    remote = sorted(diagnostics.extreme_rows, key=lambda row: -row.leverage)[:10]
    spaced = np.linspace(0, fit.n - 1, min(fit.n, ROWS_SEARCHED)).round().astype(np.int64)
    searched = np.union1d(spaced, [row.position for row in remote])
    axes, residuals = projection.weighted(searched)
    kept = np.zeros(len(searched), dtype=bool)
    kept[_trimmed_fit(axes, residuals)] = True
    # Trimming understates the spread, so rows are taken back until the rest are truly far.
    for _ in range(REFITS):
        rest = _fit_to(axes, residuals, kept)
        sizes = np.abs(rest.distances(axes, residuals))
        if (sizes[~kept] >= 3).all():
            break
        kept |= sizes < 3
    if (sizes > 3).sum() < 2:
        return None
    limit = t_critical(ROW_LEVEL / fit.n, rest.df)
    group = _beyond_gap(sizes, limit)
    if len(group) > 1 and len(searched) < fit.n:
        sizes = np.abs(np.concatenate(list(map_blocks(lambda rows: rest.distances(*projection.weighted(rows)), fit.n))))
        group = _beyond_gap(sizes, limit)
    return _tested(diagnostics, group) if 1 < len(group) <= LARGEST_SHARE * fit.n else None


def _tested(diagnostics: Diagnostics, group: Integers) -> Group | None:
    """The F test of leaving these rows out, allowing for every group of this size that might have been chosen."""
    fit, count = diagnostics.fit, len(group)
    axes, residuals = diagnostics.projection.weighted(group)
    gram, df = np.eye(fit.p) - axes @ axes.T, fit.df - count
    if df < 3 or np.linalg.eigvalsh(gram)[0] < 1e-12:  # the other rows cannot fit the model alone
        return None
    inverse = np.asarray(np.linalg.inv(gram), dtype=np.float64)
    shift = -inverse @ (axes @ residuals)
    gain = float(residuals @ residuals - shift @ (axes @ residuals))
    rest = _Rest(shift, inverse, max(fit.df - gain, 1e-12) / df, df)
    tail = f_tail(gain / count / rest.variance, count, df)
    choices = math.lgamma(fit.n + 1) - math.lgamma(count + 1) - math.lgamma(fit.n - count + 1)
    p_value = math.exp(min(math.log(tail) + choices, 0)) if tail else 0.0
    if p_value >= GROUP_LEVEL:
        return None
    distances = rest.distances(axes, residuals)
    ranks = np.argsort(-np.abs(distances), kind="stable")
    farthest, nearest = float(distances[ranks[0]]), float(distances[ranks[-1]])
    return Group(tuple(group[ranks].tolist()), p_value, farthest, float(shift @ shift) / fit.p, abs(nearest / farthest))
