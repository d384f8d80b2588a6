"""Working out a group's own line, and the test of an interaction."""

from reportgen.fitting.design import Factor
from reportgen.fitting.least_squares import Fit
from reportgen.maths import reals
from reportgen.maths.expression import Expression, Quantity, evaluate, total
from reportgen.maths.formula import upright
from reportgen.working.estimates import Estimates
from reportgen.working.quantities import Quantities
from reportgen.working.step import Step


def _step(q: Quantities, name: str, symbol: str, line: Expression) -> Step:
    return Step(name, q.number(upright(symbol), reals.settled(evaluate(line))), line, is_main=True)


def group_sums(estimates: Estimates, group: Factor, number: int) -> list[Step]:
    """Its intercept and slope: each is the sum of the coefficients that apply in the group."""
    q = estimates.q
    by_has_x: dict[bool, list[Expression]] = {False: [], True: []}
    for index, regressor in zip(q.fit.indices, q.design.coefficients, strict=True):
        if all(factor == group for factor in regressor.factors if factor.level is not None):
            by_has_x[any(factor.level is None for factor in regressor.factors)].append(estimates.stated[index])
    return [
        _step(q, f"group_{number}_intercept", q.words.term("symbol", "intercept"), total(by_has_x[False])),
        _step(q, f"group_{number}_slope", q.words.term("symbol", "slope"), total(by_has_x[True])),
    ]


def partial_f(q: Quantities, without: Fit, name: str) -> tuple[Quantity, Step]:
    """The smaller model's residual sum of squares, and the step from it."""
    smaller = q.number(q.squares_symbol("0"), without.ss_residual)
    line = ((smaller - q.ss_residual) / (q.fit.p - without.p)) / (q.ss_residual / (q.n - q.fit.p))
    return smaller, Step(name, q.number("F", reals.settled(evaluate(line))), line, is_main=True)
