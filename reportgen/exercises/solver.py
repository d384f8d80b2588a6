"""A model student, who finds each statistic from sums. Each kind of givens changes the ways that it makes shorter."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import ClassVar

from reportgen.config.summary import MOST_DIGITS
from reportgen.config.worksheet import Ask, Given
from reportgen.document.blocks import Paragraph
from reportgen.document.context import Context, RowViews
from reportgen.document.drafts import Draft, Once
from reportgen.exercises.derivation import Derivation, Source, UnanswerableError, at_face_value
from reportgen.fitting.moments import ONE, Y
from reportgen.fitting.summarised import lacking, summary_of
from reportgen.i18n.text import Carried, Words
from reportgen.maths import reals
from reportgen.maths.expression import Constant, Expression, Quantity, evaluate, replaced, sqrt, total
from reportgen.maths.formula import Formula, upright
from reportgen.maths.markup import formula
from reportgen.maths.rounding import at_place, ends_by, magnitude, rounded
from reportgen.working.estimates import linear
from reportgen.working.predictions import WorkedPrediction
from reportgen.working.quantities import subscripted
from reportgen.working.step import Step

LONGEST_IN_FULL = 10  # digits, as on a calculator


class Solver(Derivation):
    kind: ClassVar[Given]
    usual: ClassVar[tuple[Ask, ...]] = ("line", "predict", "r_squared")

    def __init__(self, context: Context, digits: int) -> None:
        """A given that does not end is printed with this many significant digits."""
        super().__init__(context)
        self.digits, self.fit, self.design = digits, context.fit, context.design
        summary = summary_of(context.result)
        self._typed_form = summary and summary.form  # the teacher's own statistics stand in full
        self.points: dict[int, WorkedPrediction] = {}

    def opening(self) -> list[Draft]:
        """The givens, as the paper prints them before its questions."""
        raise NotImplementedError

    def lacks(self, what: str) -> UnanswerableError:
        return UnanswerableError(f"needs {what}, which 'given: {self.kind}' does not give")

    def check_spread_of_y(self) -> None:
        if key := lacking(self.context.result):
            raise UnanswerableError(f"needs the spread of y. Add {key} to data.summary")

    def shown_rows(self) -> RowViews:
        if self.kind != "rows" or self.context.rows is None:
            raise self.lacks("the rows")
        return self.context.rows

    def printed(self, name: str, true: Quantity, in_full: int = LONGEST_IN_FULL) -> Quantity:
        if name not in self.known:
            first = magnitude(true.value) if true.value else 0
            longest = MOST_DIGITS if self.kind == self._typed_form else max(in_full, self.digits)
            if ends_by(true.value, last := first + 1 - longest):
                shown = at_place(true.value, last, true.short.is_scientific)
            else:
                place = first + 1 - self.digits
                shown = rounded(
                    true.value, place if true.short.is_scientific else min(place, 0), true.short.is_scientific
                )
            self.known[name] = at_face_value(true.symbol, shown, true.spread)
        return self.known[name]

    def supplied(self, name: str, quantity: Quantity, sentence: Callable[[Carried], Words]) -> Quantity:
        """A number too laborious to find by hand, stated with the first question that needs it."""
        stated = [Once(name, [Paragraph(sentence(Carried(quantity.symbol, quantity)))])]
        return self.sourced(name, quantity, Source(stated, stated))

    def sum(self, first: int, second: int) -> Quantity:
        raise self.lacks("the sums")

    def _from_printed_sums(self, step: Step, *indices: int) -> Quantity:
        """A step of the handout's, in the course's form, with the printed sums and the means found from them."""
        q, pairs = self.q, [(ONE, ONE), *((ONE, index) for index in indices), (indices[0], indices[-1])]
        mine: dict[Quantity, Expression] = {q.sum(*pair): self.sum(*pair) for pair in pairs}
        mine |= {q.mean(index): self.mean(index) for index in indices}
        symbol = q.s_yy.symbol if indices == (Y, Y) and self.design.is_line else step.target.symbol
        return self.derive(step.id, symbol, replaced(step.expression, mine))

    def mean_id(self, index: int) -> str:
        return "mean_" + ("y" if index == Y else "x" if len(self.q.xs) == 1 else f"x{index}")

    def mean(self, index: int) -> Quantity:
        true = self.q.mean(index)
        return self.derive(self.mean_id(index), true.symbol, self.sum(ONE, index) / self.size(), spread=true.spread)

    def size(self) -> Quantity:
        return self.sum(ONE, ONE) if self.design.weights else self.q.n

    def centred_id(self, first: int, second: int) -> str:
        return "ss_total" if first == Y else f"s_{self.q.subscript(first)}{self.q.subscript(second)}"

    def centred(self, first: int, second: int) -> Quantity:
        return self._from_printed_sums(self.context.estimates.centred(first, second), first, second)

    def inverse(self, first: int, second: int) -> Quantity:
        matrix = formula(self.q.inverse_symbol)
        return self.supplied(
            f"inverse_{first}_{second}",
            self.q.inverse(first, second),
            lambda value: self.words.say(
                "You may use {value}, the coefficient's diagonal entry of ${inverse}$.", value=value, inverse=matrix
            ),
        )

    def _determinant(self) -> Quantity:
        s = self.centred
        return self.derive("determinant", "D", s(1, 1) * s(2, 2) - s(1, 2) ** 2)

    def _coefficient_line(self, index: int, slope: Callable[[int], Quantity]) -> Expression:
        q, s = self.q, self.centred
        estimates = self.context.estimates
        if index == ONE and (estimates.by_hand or estimates.is_stepwise):
            line: Expression = self.mean(Y)
            for each in q.xs:
                line = line - slope(each) * self.mean(each)
            return line
        if self.design.intercept and len(q.xs) == 1:
            return s(1, Y) / s(1, 1)
        if len(q.xs) == 1:
            return self.sum(1, Y) / self.sum(1, 1)
        if estimates.by_hand:
            other = 3 - index
            return (s(other, other) * s(index, Y) - s(1, 2) * s(other, Y)) / self._determinant()
        return total([self.inverse(index, each) * self.sum(each, Y) for each in self.fit.indices])

    def stated(self, index: int) -> Quantity:
        """A coefficient as the equation has it, which under stepwise rounding is not `estimate`."""
        name, symbol, estimates = self.q.step_id(index), self.q.symbol(index), self.context.estimates
        if name in self.known:
            return self.known[name]
        line = self._coefficient_line(index, self.stated)
        if not estimates.is_stepwise:
            return self.derive(name, symbol, line, is_main=True)
        exact = self.q.number(symbol, reals.settled(evaluate(self._coefficient_line(index, self.estimate))))
        self.known[f"{name}_unrounded"] = exact
        return self.take(Step(name, estimates.stepwise(symbol, evaluate(line)), line, unrounded=exact, is_main=True))

    def estimate(self, index: int) -> Quantity:
        stated = self.stated(index)
        return self.known.get(f"{self.q.step_id(index)}_unrounded", stated)

    def ss_total(self) -> Quantity:
        return self.centred(Y, Y) if self.design.intercept else self.sum(Y, Y)

    def ss_regression(self) -> Quantity:
        q = self.q
        if len(q.xs) > 1 and not self.context.estimates.by_hand:
            line = self.ss_total() - self.ss_residual()
        else:
            products = self.centred if self.design.intercept else self.sum
            line = total([self.estimate(index) * products(index, Y) for index in q.xs])
        return self.derive("ss_regression", q.ss_regression.symbol, line)

    def ss_residual(self) -> Quantity:
        s = self.centred
        if self.design.is_line:
            return self.derive("ss_residual", self.q.ss_residual.symbol, s(Y, Y) - s(1, Y) ** 2 / s(1, 1))
        line: Expression = self.ss_total()
        for index in self.q.xs:
            line = line - self.estimate(index) * (s if self.design.intercept else self.sum)(index, Y)
        return self.derive("ss_residual", self.q.ss_residual.symbol, line)

    def r_squared(self) -> Quantity:
        if self.design.is_line:
            line = self.centred(1, Y) ** 2 / (self.centred(1, 1) * self.centred(Y, Y))
        else:
            line = self.ss_regression() / self.ss_total()
        return self.derive("r_squared", "R^2", line, is_main=True)

    def r(self) -> Quantity:
        return self.derive("r", "r", self.centred(1, Y) / sqrt(self.centred(1, 1) * self.centred(Y, Y)))

    def check_residuals(self) -> None:
        self.check_spread_of_y()
        if self.fit.is_exact:
            raise UnanswerableError("has no answer, because the model fits exactly")

    def check_classical(self) -> None:
        if self.context.result.inference.is_robust:
            raise UnanswerableError("is worked by hand, so it needs classical standard_errors")

    def variance(self) -> Quantity:
        line = self.ss_residual() / (self.q.n - self.fit.p)
        self.check_residuals()
        lead = self.words.say_count(
            "The residuals estimate the variance of the errors, with {count} degree of freedom:",
            "The residuals estimate the variance of the errors, with {count} degrees of freedom:",
            self.fit.df,
        )
        return self.derive("residual_variance", "s^2", line, lead=lead)

    def sigma(self) -> Quantity:
        return self.derive("sigma", "s", sqrt(self.variance()))

    def true_error(self, index: int) -> Quantity:
        found = self.context.result.inference.coefficients[index - self.fit.indices[0]]
        symbol = formula("{se}({estimate})", se=self.q.se, estimate=formula(self.q.symbol(index)))
        return self.q.number(symbol, found.std_error or Fraction(0))

    def std_error(self, index: int) -> Quantity:
        self.check_classical()
        variance = self.variance()
        if not self.design.has_one_x:
            inside = variance * self.inverse(index, index)
        elif index == ONE:
            inside = variance * (Constant(1) / self.size() + self.mean(1) ** 2 / self.centred(1, 1))
        else:
            inside = variance / (self.centred(1, 1) if self.design.intercept else self.sum(1, 1))
        return self.derive(f"{self.q.step_id(index)}_std_error", self.true_error(index).symbol, sqrt(inside))

    def t(self, index: int) -> Quantity:
        return self.derive(f"{self.q.step_id(index)}_t", "t", self.estimate(index) / self.std_error(index))

    def t_from_r(self) -> Expression:
        return self.r() * sqrt(self.q.n - 2) / sqrt(Constant(1) - self.r() ** 2)

    def correlation_t(self) -> Quantity:
        self.r()
        self.check_residuals()
        self.check_classical()
        return self.derive("correlation_t", "t", self.t_from_r())

    def mean_square_symbol(self, subscript: str) -> Formula:
        return subscripted(upright(self.words.term("symbol of a mean square", "MS")), subscript)

    def mean_square(self) -> Quantity:
        symbol = self.mean_square_symbol(self.words.term("subscript", "reg"))
        return self.derive("ms_regression", symbol, self.ss_regression() / self.fit.df_model)

    def f(self) -> Quantity:
        self.check_classical()
        return self.derive("f_statistic", "F", self.mean_square() / self.variance())

    def point(self, position: int) -> WorkedPrediction:
        if position not in self.points:
            self.points[position] = WorkedPrediction(self.context.estimates, position)
            for step in self.points[position].transforms(self.context.names.column):
                self.take(step)
        return self.points[position]

    def prediction(self, position: int) -> Quantity:
        q, point, estimates = self.q, self.point(position), self.context.estimates
        line = linear(q, {index: self.stated(index) for index in self.fit.indices}, point.xs)
        if not estimates.is_stepwise:
            return self.derive(point.name, "ŷ", line, spread=point.exact.spread, is_main=True)
        exact = evaluate(linear(q, {index: self.estimate(index) for index in self.fit.indices}, point.xs))
        unrounded = q.number("ŷ", exact, point.exact.spread)
        return self.take(Step(point.name, estimates.stepwise("ŷ", evaluate(line)), line, unrounded=unrounded))

    def leverage(self, position: int) -> Quantity:
        point = self.point(position)
        name, x = f"{point.name}_leverage", point.xs[1]
        with suppress(UnanswerableError):
            if self.design.is_line:
                return self.derive(name, "h", Constant(1) / self.size() + (x - self.mean(1)) ** 2 / self.centred(1, 1))
            if self.design.has_one_x:
                return self.derive(name, "h", x**2 / self.sum(1, 1))
        where = self.context.names.point(position)
        return self.supplied(
            name,
            self.q.number("h", point.prediction.leverage),
            lambda value: self.words.say("You may use the leverage {value} at {point}.", value=value, point=where),
        )

    def is_faithful(self) -> bool:
        """Whether the rounded givens still lead to the data's own answers, to within a small part of their errors."""
        fit, errors = self.fit, self.context.result.inference.coefficients
        with suppress(UnanswerableError):
            for index, true, found in zip(fit.indices, fit.estimates, errors, strict=True):
                if abs(self.estimate(index).value - true) > max((found.std_error or 0) / 200, abs(true) / 10**5):
                    return False
            miss_at_means = Fraction(0)
            for index, true in zip(fit.indices, fit.estimates, strict=True):
                miss_at_means += (self.estimate(index).value - true) * fit.mean(index)
            if abs(miss_at_means) > self.q.spread(Y) / 500:
                return False
        with suppress(UnanswerableError):
            if not fit.is_exact:
                left, share = self.ss_residual().value / fit.ss_residual, 1 - self.r_squared().value
                return max(abs(left - 1), abs(share / (1 - fit.r_squared) - 1)) < Fraction(1, 200)
        return True
