"""Working out standard errors, tests and intervals, for a fit with residual variation."""

from fractions import Fraction

from reportgen.fitting.inference import Coefficient
from reportgen.fitting.least_squares import ONE
from reportgen.wording.maths import upright
from reportgen.working.expression import Constant, Expression, Quantity, sqrt
from reportgen.working.quantities import Quantities
from reportgen.working.step import Step


def known(value: Fraction | None) -> Fraction:
    assert value is not None
    return value


def coefficient(q: Quantities, place: int) -> Coefficient:
    return q.result.inference.coefficients[place - q.fit.places[0]]


def variance(q: Quantities) -> Quantity:
    return q.once("variance", "s^2", known(q.fit.variance))


def critical_t(q: Quantities) -> Quantity:
    return q.once("critical_t", "t*", known(q.result.inference.critical_t))


def residual_variance(q: Quantities) -> list[Step]:
    sigma = q.once("sigma", "s", known(q.fit.sigma))
    return [
        Step("residual_variance", variance(q), q.ss_residual / (q.n - q.fit.p)),
        Step("sigma", sigma, sqrt(variance(q))),
    ]


def std_error(q: Quantities, place: int) -> Step:
    found = coefficient(q, place)
    inside: Expression
    if q.result.inference.is_robust:
        inside = q.once(("robust", place), f"v_{{{place}{place}}}", known(found.variance))
    elif not q.design.has_one_x:
        inside = variance(q) * q.inverse(place, place)
    elif place == ONE:
        inside = variance(q) * (Constant(1) / q.size + q.mean(1) ** 2 / q.centred(1, 1))
    else:
        inside = variance(q) / (q.centred(1, 1) if q.design.intercept else q.sum(1, 1))
    error = q.once(("std_error", place), f"{q.se}({q.symbol(place)})", known(found.std_error))
    return Step(f"{q.step_id(place)}_std_error", error, sqrt(inside))


def t_statistic(q: Quantities, place: int) -> Step:
    statistic = q.once(("t", place), "t", known(coefficient(q, place).statistic))
    return Step(f"{q.step_id(place)}_t", statistic, q.estimate(place) / std_error(q, place).target)


def limits(
    q: Quantities, name: str, centre: Quantity, error: Quantity, values: tuple[Fraction, Fraction], labels: list[str]
) -> list[Step]:
    margin = critical_t(q) * error
    return [
        Step(f"{name}_{end}", q.once((name, end), upright(label), value, centre.spread), line)
        for end, label, value, line in zip(
            ("low", "high"), labels, values, (centre - margin, centre + margin), strict=True
        )
    ]


def interval(q: Quantities, place: int, labels: list[str]) -> list[Step]:
    found = coefficient(q, place)
    values = known(found.conf_low), known(found.conf_high)
    return limits(q, f"{q.step_id(place)}_conf", q.estimate(place), std_error(q, place).target, values, labels)


def f_statistic(q: Quantities) -> Step:
    test = q.result.inference.overall
    assert test is not None
    line = (q.ss_regression if q.fit.df_model == 1 else q.ss_regression / q.fit.df_model) / variance(q)
    return Step("f_statistic", q.once("f", "F", test.statistic), line)


def lack_of_fit(q: Quantities, symbols: list[str]) -> list[Step]:
    repeats = q.result.repeats
    assert repeats is not None and repeats.test is not None
    lack, pure = q.number(symbols[0], repeats.ss_lack_of_fit), q.number(symbols[1], repeats.ss_pure_error)
    distinct = q.number("m", Fraction(repeats.distinct))
    line = (lack / (distinct - q.fit.p)) / (pure / (q.n - distinct))
    return [
        Step("ss_lack_of_fit", lack, q.ss_residual - pure),
        Step("lack_of_fit_f", q.number("F", repeats.test.statistic), line),
    ]
