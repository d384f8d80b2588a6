"""For a marker: the answers that honest rounding gives, and those that common slips give."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Literal

from reportgen.fitting.least_squares import ONE, Y
from reportgen.wording.rounding import Printed, magnitude, rounded
from reportgen.working.expression import Quantity, evaluate
from reportgen.working.quantities import Quantities
from reportgen.working.step import Step

Slip = Literal["swapped", "square_of_sum", "sum_of_squares"]
Place = Callable[[int], int]  # from the place of a value's first digit to the place where a student stops


def accepted(
    answer: Step, routes: Iterable[list[Step]], decimals: int, *, is_delicate: bool
) -> tuple[Printed, Printed]:
    """Redo the chain of working as students do, by each route, rounding each result before it is used.

    A delicate answer rests on a small difference of large sums, where fewer than three digits is no honest rounding.
    """
    habits: list[Place] = [
        lambda first: first - 2,
        lambda first: first - 3,
        lambda first: min(-decimals, first - 1),
        lambda first: min(-2, first - 1),
    ]
    exact = answer.unrounded or answer.target
    values = [exact.value, answer.target.value]
    usual = habits[:2] if is_delicate else habits
    for steps in routes:
        definitions = {each.target: each for step in steps for each in (*step.parts, step) if not each.restates}
        definitions |= {step.unrounded: step for step in list(definitions.values()) if step.unrounded}
        for habits_in_use in product(usual, usual, (None, *habits[:2])):
            with suppress(ArithmeticError):
                values.append(evaluate(answer.expression, partial(_reworked, definitions, habits_in_use)))
    for value, habit in product(list(filter(None, values)), (habits[0], habits[3])):
        if not exact.spread or habit(magnitude(value)) < magnitude(exact.spread):
            values.append(rounded(value, habit(magnitude(value))).value)
    if answer.id in ("r", "r_squared"):
        values = [min(max(value, Fraction(-1)), Fraction(1)) for value in values]
    short = exact.short
    place = min(short.place, short.place + short.length - 3) if short.digits else -decimals
    unit = Fraction(10) ** place
    low, high = min(values) // unit, -(-max(values) // unit)
    return Printed(low, place, True, short.is_scientific), Printed(high, place, True, short.is_scientific)


def _reworked(
    definitions: dict[Quantity, Step], habits: tuple[Place, Place, Place | None], quantity: Quantity
) -> Fraction:
    """The habits are for the slope, for other results, and for means, which some students do not round."""
    if quantity not in definitions:
        return quantity.working.value
    step = definitions[quantity]
    value = evaluate(step.expression, partial(_reworked, definitions, habits))
    habit = habits[0 if step.id == "slope" else 2 if step.id.startswith("mean_") else 1]
    if step.id == "ss_residual" and value <= 0:
        raise ArithmeticError("a student would see that this cannot be right")
    if not value or habit is None:
        return value
    place = habit(magnitude(value))
    return rounded(value, min(place, magnitude(quantity.spread) - 1) if quantity.spread else place).value


def slipped_lines(q: Quantities) -> dict[Slip, tuple[Fraction, Fraction]]:
    """The intercept and slope that each slip gives for a line."""
    fit = q.fit
    size, total, squares = fit.sums[ONE][ONE], fit.sums[ONE][1], fit.sums[1][1]
    swapped = fit.centred(1, Y) / fit.centred(Y, Y)
    lines: dict[Slip, tuple[Fraction, Fraction]] = {"swapped": (fit.mean(1) - swapped * fit.mean(Y), swapped)}
    bottoms: dict[Slip, Fraction] = {
        "square_of_sum": total**2 - total**2 / size,
        "sum_of_squares": squares - squares / size,
    }
    for slip, bottom in bottoms.items():
        if bottom:
            slope = fit.centred(1, Y) / bottom
            lines[slip] = (fit.mean(Y) - slope * fit.mean(1), slope)
    return lines
