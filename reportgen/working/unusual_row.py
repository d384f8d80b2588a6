"""Working out how far off the fit one row is, and how hard it pulls."""

from fractions import Fraction

from reportgen.fitting.design import Factor
from reportgen.fitting.moments import Y
from reportgen.fitting.observations import Observations
from reportgen.maths import reals
from reportgen.maths.expression import Constant, Expression, evaluate, sqrt
from reportgen.working import inference
from reportgen.working.estimates import linear
from reportgen.working.quantities import Quantities
from reportgen.working.step import Step


class WorkedRow:
    """For a row whose leverage is under 1, in a fit with at least two degrees of freedom."""

    def __init__(self, q: Quantities, rows: Observations, position: int) -> None:
        self.q, fit, at = q, q.fit, slice(position, position + 1)
        (row,) = rows.data.exact_rows(q.design.coefficients, at)
        values = zip(q.xs, row[-len(q.xs) :], strict=True)
        self._xs = {index: q.datum(q.letter(index), value, q.spread(index)) for index, value in values}
        self._y = q.datum("y", rows.data.fractions((q.design.response,), at)[0], q.spread(Y))
        self._fitted = q.number("ŷ", fit.fitted([row])[0], q.spread(Y))
        self.e = q.number("e", self._y.value - self._fitted.value)
        weight = rows.data.fractions((Factor(q.design.weights),), at)[0] if q.design.weights else Fraction(1)
        self._w = q.datum("w", weight)
        shape = sum(a * b * fit.inverse_entry(i, j) for i, a in enumerate(row) for j, b in enumerate(row))
        self.h = q.number("h", reals.settled(weight * shape))
        self._square: Expression = self._w * self.e**2 if q.w else self.e**2
        self._room = Constant(1) - self.h

    def _step(self, name: str, symbol: str, line: Expression, *, is_main: bool = False) -> Step:
        return Step(f"row_{name}", self.q.number(symbol, reals.settled(evaluate(line))), line, is_main=is_main)

    def residual(self) -> list[Step]:
        q = self.q
        line = linear(q, {index: q.estimate(index) for index in q.fit.indices}, self._xs)
        return [Step("row_fitted", self._fitted, line), Step("row_residual", self.e, self._y - self._fitted)]

    def leverage(self) -> Step | None:
        """None where it would take matrices."""
        q = self.q
        if not q.design.is_line or q.w:
            return None
        line = Constant(1) / q.n + (self._xs[1] - q.mean(1)) ** 2 / q.centred(1, 1)
        return Step("row_leverage", self.h, line, is_main=True)

    def studentised(self) -> list[Step]:
        """Nothing if the other rows fit exactly."""
        q = self.q
        left = q.ss_residual - self._square / self._room
        if evaluate(left) < q.fit.ss_residual / 10**12:
            return []
        others = self._step("others_sigma", "s_{(i)}", sqrt(left / (q.n - (q.fit.p + 1))))
        line = self.e / (others.target * sqrt(self._room / self._w if q.w else self._room))
        return [others, self._step("studentised", "t", line, is_main=True)]

    def cooks_distance(self) -> Step:
        line = self._square * self.h / (Constant(self.q.fit.p) * inference.variance(self.q) * self._room**2)
        return self._step("cooks_distance", "D", line, is_main=True)
