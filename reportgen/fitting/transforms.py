"""The transforms that a response or a predictor can take. Everything that differs between them is here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import assert_never

import numpy as np

from reportgen.config.analysis import TransformName
from reportgen.data.table import Floats
from reportgen.maths import reals
from reportgen.maths.expression import Constant, Expression, Function, Quantity, evaluate, sqrt
from reportgen.maths.markup import formula
from reportgen.maths.rounding import Rounded

Interval = tuple[Fraction, Fraction]


@dataclass(frozen=True, eq=False)
class Transform:
    """Each direction is given twice: in floats for whole columns, and as the expression that a page works."""

    name: TransformName
    sign: str  # stands before its argument
    forward: Callable[[Floats], Floats] = field(repr=False)
    backward: Callable[[Floats], Floats] = field(repr=False)
    applied: Callable[[Expression], Expression] = field(repr=False)
    undone: Callable[[Expression], Expression] = field(repr=False)
    can_give: Callable[[Fraction], bool] = field(repr=False)  # from a value that is not absurdly large
    natural_logs: Fraction | None = None  # for a logarithm, how many there are in one unit
    lowest: Fraction | None = None  # the least value that it gives, if any
    is_decreasing: bool = False
    has_pole: bool = False  # at zero, both ways

    def written(self, name: str) -> str:
        return self.sign + (name if name.isidentifier() and not self.natural_logs else f"({name})")


_LOG = Transform(
    "log",
    "ln",
    np.log,
    np.exp,
    applied=lambda x: Function("log", x),
    undone=lambda y: Function("exp", y),
    can_give=lambda y: abs(y) < 600,
    natural_logs=Fraction(1),
)
_LOG10 = Transform(
    "log10",
    "log₁₀",
    np.log10,
    lambda values: 10.0**values,
    applied=lambda x: Function("log", x) / Function("log", Constant(10)),
    undone=lambda y: Constant(10) ** y,
    can_give=lambda y: abs(y) < 260,
    natural_logs=reals.log(Fraction(10)),
)
_SQRT = Transform(
    "sqrt",
    "√",
    np.sqrt,
    lambda values: np.square(np.maximum(values, 0)),
    applied=sqrt,
    undone=lambda y: y**2,
    can_give=lambda y: y >= 0,
    lowest=Fraction(0),
)
_INVERSE = Transform(
    "inverse",
    "1/",
    np.reciprocal,
    np.reciprocal,
    applied=lambda x: Constant(1) / x,
    undone=lambda y: Constant(1) / y,
    can_give=lambda y: y != 0,
    is_decreasing=True,
    has_pole=True,
)


def transform_named(name: TransformName | None) -> Transform | None:
    match name:
        case None:
            return None
        case "log":
            return _LOG
        case "log10":
            return _LOG10
        case "sqrt":
            return _SQRT
        case "inverse":
            return _INVERSE
    assert_never(name)


def in_own_units(value: Fraction, transform: Transform | None) -> Fraction | None:
    """Undo the response's transform, where the value is one that the transform can give."""
    if transform is None:
        return value
    if not transform.can_give(value):
        return None
    return evaluate(transform.undone(Quantity(formula("y"), value, Rounded(0, 0, False))))


def interval_in_own_units(interval: Interval, transform: Transform | None) -> Interval | None:
    if transform is None:
        return interval
    if transform.has_pole and interval[0] * interval[1] < 0:
        return None
    start = interval[0] if transform.lowest is None else max(interval[0], transform.lowest)
    low, high = in_own_units(start, transform), in_own_units(interval[1], transform)
    return None if low is None or high is None else (min(low, high), max(low, high))


def floats_in_own_units(values: Floats, transform: Transform | None) -> Floats:
    """NaN where a value cannot be undone."""
    with np.errstate(all="ignore"):
        own = transform.backward(values) if transform else values
    is_finite = np.isfinite(own)
    return own if is_finite.all() else np.where(is_finite, own, np.nan)


def limits_in_own_units(low: Floats, high: Floats, transform: Transform | None) -> tuple[Floats, Floats]:
    """Many intervals at once. One that holds a pole has no limits."""
    if transform and transform.has_pole:
        low, high = (np.where(low * high > 0, end, np.nan) for end in (low, high))
    first, second = floats_in_own_units(low, transform), floats_in_own_units(high, transform)
    return np.minimum(first, second), np.maximum(first, second)
