"""The named numbers of one analysis. Each exists once, so that it has one working form."""

from fractions import Fraction
from functools import cached_property

from reportgen.fitting import reals
from reportgen.fitting.least_squares import ONE, Y
from reportgen.fitting.result import Result
from reportgen.wording.catalogue import Wording
from reportgen.wording.maths import upright
from reportgen.wording.notation import Notation
from reportgen.wording.rounding import as_typed, magnitude, printed
from reportgen.working.expression import Quantity

MOST_RAW_DIGITS = 10


class Quantities:
    """A variable is known by its place in the fit's sums: 1, 2… for the regressors, and Y."""

    def __init__(self, result: Result, notation: Notation, words: Wording) -> None:
        self.result = result
        self.fit = fit = result.fit
        self.design = design = result.design
        self.notation = notation
        self.decimals = result.analysis.decimals
        self.w = "w" if design.weights else ""
        self.xs = range(1, fit.df_model + 1)
        self._known: dict[object, Quantity] = {}
        self.n = self.number("n", Fraction(fit.n))
        self.size = self.sum(ONE, ONE) if design.weights else self.n
        self.matrix_symbols = ("𝐗′𝐖𝐗", "𝐗′𝐖𝐲") if design.weights else ("𝐗′𝐗", "𝐗′𝐲")
        self.inverse_symbol = f"({self.matrix_symbols[0]})^{{−1}}"
        self._squares, *subscripts = words.plain("SS tot reg res").split()
        self.ss_total, self.ss_regression, self.ss_residual = (
            self.number(self.squares_symbol(subscript), value)
            for subscript, value in zip(subscripts, (fit.ss_total, fit.ss_regression, fit.ss_residual), strict=True)
        )
        self.se = upright(words.plain("se"))
        self.r_squared = self.number("R^2", fit.r_squared)

    def squares_symbol(self, subscript: str) -> str:
        return f"{upright(self._squares)}_{upright(subscript)}"

    def number(self, symbol: str, value: Fraction, spread: Fraction | None = None) -> Quantity:
        return Quantity(symbol, value, printed(value, self.decimals, spread), spread)

    def datum(self, symbol: str, value: Fraction, spread: Fraction | None = None) -> Quantity:
        return Quantity(symbol, value, as_typed(value, self.decimals, spread), spread)

    def once(self, key: object, symbol: str, value: Fraction, spread: Fraction | None = None) -> Quantity:
        if key not in self._known:
            self._known[key] = self.number(symbol, value, spread)
        return self._known[key]

    def letter(self, place: int, accent: str = "") -> str:
        if place == Y:
            return f"y{accent}"
        return f"x{accent}" if len(self.xs) == 1 else f"x{accent}_{{{place}}}"

    def product(self, first: int, second: int) -> str:
        if first == second != ONE:
            return f"{self.w}{self.letter(first)}^2"
        return self.w + "".join(self.letter(place) for place in (first, second) if place != ONE)

    def deviations(self, first: int, second: int) -> str:
        left, right = (f"({self.letter(place)} − {self.letter(place, '̄')})" for place in (first, second))
        return self.w + (f"{left}^2" if first == second else left + right)

    def sum(self, first: int, second: int) -> Quantity:
        if first == second == ONE and not self.w:
            return self.n
        first, second = sorted((first, second), key=lambda place: (place == Y, place))
        return self.once(("sum", first, second), "Σ" + self.product(first, second), self.fit.sums[first][second])

    def centred(self, first: int, second: int) -> Quantity:
        if first == second == Y and self.design.intercept:
            return self.ss_total
        index = "".join("y" if place == Y else "x" if len(self.xs) == 1 else str(place) for place in (first, second))
        return self.once(("centred", first, second), f"S_{{{index}}}", self.fit.centred(first, second))

    def spread(self, place: int) -> Fraction:
        return reals.sqrt(self.fit.centred(place, place) / self.fit.sums[ONE][ONE])

    def mean(self, place: int) -> Quantity:
        return self.once(("mean", place), self.letter(place, "̄"), self.fit.mean(place), self.spread(place))

    def symbol(self, place: int | str, *, is_estimate: bool = True) -> str:
        return self.notation.symbol(place, is_alone=len(self.xs) == 1, is_estimate=is_estimate)

    def estimate(self, place: int) -> Quantity:
        """Place 0 is the intercept."""
        return self.once(("estimate", place), self.symbol(place), self.fit.estimates[place - self.fit.places[0]])

    def step_id(self, place: int) -> str:
        return "intercept" if place == ONE else "slope" if self.design.has_one_x else f"coefficient_{place}"

    def inverse(self, first: int, second: int) -> Quantity:
        low, high = sorted((first, second))
        offset = self.fit.places[0]
        return self.once(
            ("inverse", low, high), f"c_{{{low}{high}}}", self.fit.inverse_entry(low - offset, high - offset)
        )

    @cached_property
    def raw_sums_are_long(self) -> bool:
        """Whether the sums of squares need more digits than a calculator shows."""
        for place in (*self.xs, Y):
            raw, shown = self.fit.sums[place][place], self.sum(place, place).short
            cancelled = magnitude(raw) - magnitude(self.fit.centred(place, place) or raw)
            if magnitude(raw) >= MOST_RAW_DIGITS and not (shown.is_exact and shown.is_scientific):
                return True
            if shown.length > MOST_RAW_DIGITS + 1 or (not shown.is_exact and cancelled + 7 > MOST_RAW_DIGITS + 1):
                return True
        return False

    @property
    def uses_deviations(self) -> bool:
        return self.design.intercept and (self.result.analysis.formula == "deviations" or self.raw_sums_are_long)
