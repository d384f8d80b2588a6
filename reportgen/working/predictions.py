"""Working out fitted values, predictions and their intervals."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from reportgen.fitting import reals
from reportgen.fitting.design import Factor
from reportgen.fitting.least_squares import ONE, Y
from reportgen.fitting.prediction import in_own_units
from reportgen.wording.maths import upright
from reportgen.working import inference
from reportgen.working.estimates import Estimates
from reportgen.working.expression import Constant, Expression, Function, Quantity, evaluate, sqrt, total
from reportgen.working.inference import known
from reportgen.working.quantities import Quantities
from reportgen.working.step import Step


def _line(q: Quantities, coefficients: dict[int, Quantity], xs: dict[int, Quantity]) -> Expression:
    terms: list[Expression] = [coefficients[place] * xs[place] for place in q.xs]
    if q.design.intercept:
        terms.insert(len(terms) if q.notation.intercept_last else 0, coefficients[ONE])
    return total(terms)


def _values(q: Quantities, row: Sequence[Fraction], index: str = "") -> dict[int, Quantity]:
    symbols = {place: f"x_{index}" if index and len(q.xs) == 1 else q.letter(place) for place in q.xs}
    return {
        place: q.datum(symbols[place], value, q.spread(place))
        for place, value in zip(q.xs, row[-len(q.xs) :], strict=True)
    }


def first_residual(q: Quantities) -> list[Step]:
    data, first = q.result.data, slice(1)
    rows = data.exact_rows(q.design.coefficients, first)
    fitted = q.number("ŷ_1", q.fit.fitted(rows)[0], q.spread(Y))
    observed = q.datum("y_1", data.fractions((q.design.response,), first)[0], q.spread(Y))
    line = _line(q, {place: q.estimate(place) for place in q.fit.places}, _values(q, rows[0], "1"))
    residual = q.number("e_1", observed.value - fitted.value)
    return [Step("fitted_1", fitted, line), Step("residual_1", residual, observed - fitted)]


class WorkedPrediction:
    def __init__(self, estimates: Estimates, place: int) -> None:
        self.q = q = estimates.q
        self.place = place
        self.name = f"prediction_{place + 1}"
        self.prediction = q.result.predictions[place]
        self.xs = _values(q, self.prediction.row)
        self.exact = q.number("ŷ", self.prediction.fit, q.spread(Y))
        line = _line(q, estimates.stated, self.xs)
        self.step = Step(self.name, self.exact, line)
        if estimates.is_stepwise:
            stated = estimates.stepwise("ŷ", evaluate(line, lambda quantity: quantity.value))
            self.step = Step(self.name, stated, line, unrounded=self.exact)

    def transforms(self, label: Callable[[str], str]) -> list[Step]:
        """From the values given to the values that the equation takes."""
        q, points = self.q, self.q.result.points
        assert points is not None
        steps = []
        for place, regressor in enumerate(q.design.regressors, 1):
            factor = regressor.factors[0]
            if len(regressor.factors) > 1 or factor.transform is None:
                continue
            value = points.fractions((Factor(factor.column),), slice(self.place, self.place + 1))[0]
            given = q.datum(upright(label(factor.column)), value)
            lines = {
                "log": Function("log", given),
                "log10": Function("log", given) / Function("log", Constant(10)),
                "sqrt": sqrt(given),
                "inverse": Constant(1) / given,
            }
            steps.append(Step(f"{self.name}_x{place}", self.xs[place], lines[factor.transform]))
        return steps

    def own_units(self, symbol: str) -> Step | None:
        transform, fitted = self.q.design.response.transform, self.step.target
        value = in_own_units(fitted.value, transform)
        if transform is None or value is None:
            return None
        lines = {
            "log": Function("exp", fitted),
            "log10": Constant(10) ** fitted,
            "sqrt": fitted**2,
            "inverse": Constant(1) / fitted,
        }
        return Step(f"{self.name}_own_units", self.q.number(symbol, value), lines[transform])

    def intervals(self, labels: list[str], subscripts: list[str]) -> tuple[list[Step], list[Step]]:
        """For the mean response, and for one new observation."""
        q, found = self.q, self.prediction
        assert found.mean_interval is not None and found.new_interval is not None
        variance, leverage = inference.variance(q), q.number("h", found.leverage)
        own_share: Expression = Constant(1) / q.datum("w", found.weight) if q.w else Constant(1)
        first = []
        if q.result.inference.is_robust:
            of_mean: Expression = q.number("v", known(found.mean_variance))
            of_new = of_mean + (variance * own_share if q.w else variance)
        else:
            of_mean, of_new = variance * leverage, variance * (own_share + leverage)
            if q.design.is_line:
                line = Constant(1) / q.size + (self.xs[1] - q.mean(1)) ** 2 / q.centred(1, 1)
                first = [Step(f"{self.name}_leverage", leverage, line)]
            elif q.design.has_one_x:
                first = [Step(f"{self.name}_leverage", leverage, self.xs[1] ** 2 / q.sum(1, 1))]
        both = []
        kinds = (
            ("conf", of_mean, found.mean_variance, found.mean_interval),
            ("pred", of_new, found.new_variance, found.new_interval),
        )
        for subscript, (kind, line, value, ends) in zip(subscripts, kinds, strict=True):
            error = q.number(f"{q.se}_{upright(subscript)}", reals.sqrt(known(value)))
            step = Step(f"{self.name}_{kind}_std_error", error, sqrt(line))
            both.append([step, *inference.limits(q, f"{self.name}_{kind}", self.exact, error, ends, labels)])
        return first + both[0], both[1]
