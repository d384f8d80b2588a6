"""Summary statistics, as a textbook gives them: sums, sums of deviations, or means, SDs and r."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import combinations_with_replacement

from reportgen.document.blocks import Paragraph, TableBlock, TableColumn
from reportgen.document.context import Context
from reportgen.document.drafts import Draft, Statement, lead_in, worked
from reportgen.exercises.derivation import UnanswerableError
from reportgen.exercises.solver import LONGEST_IN_FULL, Solver
from reportgen.fitting.moments import ONE, Y
from reportgen.maths import reals
from reportgen.maths.expression import Constant, Expression, Grid, Quantity
from reportgen.maths.markup import formula
from reportgen.maths.rounding import ends_by, magnitude
from reportgen.working.estimates import MOST_FOR_MATRICES

MOST_ACROSS = 6
LONGEST_AMONG_ROUNDED = 6  # digits


def matrices(solver: Solver, sums: Callable[[int, int], Quantity]) -> list[Draft]:
    """The inverse is given, with the digits that the key's lines need."""
    q, indices = solver.q, solver.fit.indices
    inverse = Grid(tuple(tuple(q.inverse(row, column) for column in indices) for row in indices))
    products = Grid(tuple((sums(row, Y),) for row in indices))
    return [
        lead_in(solver.words.say("You may use these matrices, whose rows are in the order of the coefficients:")),
        worked(Statement(formula(q.inverse_symbol), (inverse,))),
        worked(Statement(formula(q.matrix_symbols[1]), (products,))),
    ]


def _listed(solver: Solver, givens: Sequence[Quantity]) -> list[Draft]:
    words, size = solver.words, -(-len(givens) // -(-len(givens) // MOST_ACROSS))
    columns = [TableColumn(each.symbol, (words.cell(each.value, each.short, grouped=False),)) for each in givens]
    rows = words.say_count("{count} observation", "{count} observations", solver.fit.n)
    lead = words.say(
        "These statistics summarise {rows}:",
        rows=solver.context.names.rows(solver.fit.n) if solver.context.analysis.rows_are else rows,
    )
    tables = (TableBlock("given", None, tuple(columns[at : at + size])) for at in range(0, len(columns), size))
    return [lead_in(lead), *tables]


def _available(*finders: Callable[[], Quantity]) -> list[Quantity]:
    found = []
    for find in finders:
        try:
            found.append(find())
        except UnanswerableError:
            continue
    return found


class FromSums(Solver):
    kind = "sums"

    def __init__(self, context: Context, digits: int) -> None:
        super().__init__(context, digits)
        self._by_matrices = not (context.estimates.by_hand or len(self.q.xs) == 1)
        if self.fit.p > MOST_FOR_MATRICES:
            raise UnanswerableError(f"takes at most {MOST_FOR_MATRICES} coefficients. Give 'output'")

    def sum(self, first: int, second: int) -> Quantity:
        if first == Y:
            self.check_spread_of_y()
        true = self.q.sum(first, second)
        if true is self.q.n:
            return true
        return self.printed(str(true.symbol), true, LONGEST_IN_FULL if ONE in (first, second) else self._longest)

    @cached_property
    def _longest(self) -> int:
        """Where one sum of products must be rounded, a long one that happens to end is too: luck would set the work."""
        sums = (self.q.sum(*pair).value for pair in combinations_with_replacement((*self.q.xs, Y), 2))
        do_all_end = all(ends_by(each, magnitude(each) + 1 - LONGEST_IN_FULL) for each in sums if each)
        return LONGEST_IN_FULL if do_all_end else LONGEST_AMONG_ROUNDED

    def inverse(self, first: int, second: int) -> Quantity:
        return self.q.inverse(first, second) if self._by_matrices else super().inverse(first, second)

    def ss_residual(self) -> Quantity:
        """From the matrices it is a small difference of vast products, which would need a far longer inverse."""
        if not self._by_matrices:
            return super().ss_residual()
        return self.supplied(
            "ss_residual",
            self.q.ss_residual,
            lambda value: self.words.say("The residual sum of squares is {value}.", value=value),
        )

    def opening(self) -> list[Draft]:
        xs, has_means = self.q.xs, self.design.intercept
        pairs = [(ONE, index) for index in (ONE, *xs, Y) if has_means]
        if not self._by_matrices:
            pairs += [*combinations_with_replacement(xs, 2), *((index, Y) for index in xs)]
        sums = _available(*(partial(self.sum, *pair) for pair in [*pairs, (Y, Y)]))
        listed = _listed(self, list(dict.fromkeys([self.q.n, *sums])))
        return listed + matrices(self, self.sum) if self._by_matrices else listed


class FromDeviations(Solver):
    kind = "deviations"

    def __init__(self, context: Context, digits: int) -> None:
        super().__init__(context, digits)
        if not context.estimates.by_hand or self.design.weights:
            raise UnanswerableError("needs an intercept, one or two slopes and no weights. Give 'sums' or 'output'")

    def mean(self, index: int) -> Quantity:
        return self.printed(self.mean_id(index), self.q.mean(index))

    def centred(self, first: int, second: int) -> Quantity:
        if first == Y:
            self.check_spread_of_y()
        true = self.q.centred(first, second)
        return self.printed(self.centred_id(first, second), self.q.number("S_{yy}", true.value) if first == Y else true)

    def opening(self) -> list[Draft]:
        xs = self.q.xs
        pairs = [*combinations_with_replacement(xs, 2), *((index, Y) for index in xs), (Y, Y)]
        centred = _available(*(partial(self.centred, *pair) for pair in pairs))
        return _listed(self, [self.q.n, *map(self.mean, (*xs, Y)), *centred])


class FromMoments(Solver):
    kind = "moments"

    def __init__(self, context: Context, digits: int) -> None:
        super().__init__(context, digits)
        if not self.design.is_line or self.design.weights:
            raise UnanswerableError("needs a straight line with an intercept and no weights. Give 'sums' or 'output'")
        self.check_spread_of_y()
        self._is_sample = context.analysis.sd == "sample"
        self.r()

    def mean(self, index: int) -> Quantity:
        return self.printed(self.mean_id(index), self.q.mean(index))

    def sd(self, index: int) -> Quantity:
        letter, value = self.q.subscript(index), self.fit.centred(index, index) / (self.fit.n - self._is_sample)
        symbol = f"{'s' if self._is_sample else 'σ'}_{letter}"
        return self.printed(f"sd_{letter}", self.q.number(symbol, reals.sqrt(value)))

    def r(self) -> Quantity:
        assert self.fit.r is not None
        return self.printed("r", self.q.number("r", self.fit.r))

    def centred(self, first: int, second: int) -> Quantity:
        divisor: Expression = self.q.n - 1 if self._is_sample else self.q.n
        line = divisor * self.sd(first) ** 2 if first == second else divisor * self.r() * self.sd(1) * self.sd(Y)
        symbol = f"S_{{{self.q.subscript(first)}{self.q.subscript(second)}}}"
        return self.derive(self.centred_id(first, second), symbol, line)

    def _coefficient_line(self, index: int, slope: Callable[[int], Quantity]) -> Expression:
        return super()._coefficient_line(index, slope) if index == ONE else self.r() * (self.sd(Y) / self.sd(1))

    def r_squared(self) -> Quantity:
        return self.derive("r_squared", "R^2", self.r() ** 2, is_main=True)

    def ss_regression(self) -> Quantity:
        return self.derive("ss_regression", self.q.ss_regression.symbol, self.r_squared() * self.ss_total())

    def ss_residual(self) -> Quantity:
        return self.derive("ss_residual", self.q.ss_residual.symbol, self.ss_total() * (Constant(1) - self.r() ** 2))

    def opening(self) -> list[Draft]:
        say = self.words.say
        meaning = (
            say("Here $s_x$ and $s_y$ are standard deviations with divisor $n − 1$, and $r$ is the correlation.")
            if self._is_sample
            else say("Here $σ_x$ and $σ_y$ are standard deviations with divisor $n$, and $r$ is the correlation.")
        )
        givens = [self.q.n, self.mean(1), self.mean(Y), self.sd(1), self.sd(Y), self.r()]
        return [*_listed(self, givens), Paragraph(meaning)]
