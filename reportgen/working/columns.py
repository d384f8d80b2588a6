"""The columns of the calculation tables: exact cells for the rows shown, and exact totals of all rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from reportgen.fitting.least_squares import ONE, Y
from reportgen.working.expression import Quantity
from reportgen.working.quantities import Quantities

MOST_ROWS = 80
FIRST_ROWS, LAST_ROWS = 8, 4


@dataclass(frozen=True)
class Series:
    symbol: str
    cells: Sequence[Fraction]
    total: Quantity | None = None
    is_data: bool = False
    spread: Fraction | None = None


def shown_rows(count: int, most: int = MOST_ROWS) -> list[int]:
    if count <= most:
        return list(range(count))
    first = min(FIRST_ROWS, most * 3 // 5)
    return [*range(first), *range(count - min(LAST_ROWS, first // 2), count)]


class Columns:
    def __init__(self, q: Quantities, most_rows: int) -> None:
        self.q = q
        self.places = shown_rows(q.fit.n, most_rows)
        self._rows = np.array(self.places)
        self._cells: dict[int, list[Fraction]] = {}

    def _values(self, place: int) -> list[Fraction]:
        design = self.q.design
        if place not in self._cells:
            factors = (design.response,) if place == Y else design.regressors[place - 1].factors if place else ()
            self._cells[place] = self.q.result.data.fractions(factors, self._rows)
        return self._cells[place]

    @cached_property
    def _weights(self) -> list[Fraction] | None:
        return self.q.fit.weight.fractions(self._rows) if self.q.fit.weight else None

    def _products(self, left: Sequence[Fraction], right: Sequence[Fraction]) -> list[Fraction]:
        products = [first * second for first, second in zip(left, right, strict=True)]
        if self._weights is None:
            return products
        return [weight * product for weight, product in zip(self._weights, products, strict=True)]

    def _centred(self, values: Sequence[Fraction], place: int) -> list[Fraction]:
        mean = self.q.fit.mean(place)
        return [value - mean for value in values]

    def data(self, *, with_xs: bool = True) -> list[Series]:
        """The given columns. A weighted fit uses no plain totals."""
        q = self.q
        series = [
            Series(q.letter(place), self._values(place), None if q.w else q.sum(ONE, place), True, q.spread(place))
            for place in (*(q.xs if with_xs else ()), Y)
        ]
        return [*series, Series("w", self._weights, q.size, True)] if self._weights else series

    def product(self, first: int, second: int) -> Series:
        cells = self._products(self._values(first), self._values(second))
        return Series(self.q.product(first, second), cells, self.q.sum(first, second))

    def deviation(self, place: int) -> Series:
        symbol = f"{self.q.letter(place)} − {self.q.letter(place, '̄')}"
        return Series(
            symbol, self._centred(self._values(place), place), None if self.q.w else self.q.number("", Fraction(0))
        )

    def centred_product(self, first: int, second: int) -> Series:
        cells = self._products(self._centred(self._values(first), first), self._centred(self._values(second), second))
        return Series(self.q.deviations(first, second), cells, self.q.centred(first, second))

    def for_fit(self) -> list[Series]:
        q = self.q
        pairs = [(1, Y), (1, 1), (Y, Y)] if len(q.xs) == 1 else [(1, 1), (2, 2), (1, 2), (1, Y), (2, Y)]
        weighted = [self.product(ONE, place) for place in (*q.xs, Y)] if q.w and q.design.intercept else []
        if not q.uses_deviations:
            return self.data() + weighted + [self.product(*pair) for pair in pairs]
        deviations = [self.deviation(1), self.deviation(Y)] if len(q.xs) == 1 else []
        return self.data() + weighted + deviations + [self.centred_product(*pair) for pair in pairs if pair != (Y, Y)]

    @cached_property
    def _fitted(self) -> list[Fraction]:
        return self.q.fit.fitted(self.q.result.data.exact_rows(self.q.design.coefficients, self._rows))

    @cached_property
    def _errors(self) -> list[Fraction]:
        return [observed - fitted for observed, fitted in zip(self._values(Y), self._fitted, strict=True)]

    def for_residuals(self) -> list[Series]:
        q, fit = self.q, self.q.fit
        fitted_sum = sum(
            (estimate * fit.sums[ONE][place] for estimate, place in zip(fit.estimates, fit.places, strict=True)),
            Fraction(0),
        )
        error_sum = q.number(f"Σ{q.w}e", fit.sums[ONE][Y] - fitted_sum)
        fitted_total = q.sum(ONE, Y) if q.design.intercept else q.number("Σŷ", fitted_sum)
        series = [
            Series("ŷ", self._fitted, None if q.w else fitted_total, spread=q.spread(Y)),
            Series("e = y − ŷ", self._errors, None if q.w else error_sum),
        ]
        if q.w:
            series.append(Series("we", self._products(self._errors, self._values(ONE)), error_sum))
        squares = Series(f"{q.w}e^2", self._products(self._errors, self._errors), q.ss_residual)
        return [*self.data(with_xs=len(q.xs) <= 2), *series, squares]

    def for_variation(self) -> list[Series]:
        q = self.q
        if q.design.intercept:
            explained = self._centred(self._fitted, Y)
            series = [
                self.centred_product(Y, Y),
                Series(f"{q.w}(ŷ − ȳ)^2", self._products(explained, explained), q.ss_regression),
            ]
        else:
            squares = self._products(self._values(Y), self._values(Y))
            series = [
                Series(f"{q.w}y^2", squares, q.ss_total),
                Series(f"{q.w}ŷ^2", self._products(self._fitted, self._fitted), q.ss_regression),
            ]
        unexplained = Series(f"{q.w}(y − ŷ)^2", self._products(self._errors, self._errors), q.ss_residual)
        of_x = [self.centred_product(1, 1)] if q.design.is_line else []
        return [*self.data(with_xs=len(q.xs) == 1), *of_x, *series, unexplained]
