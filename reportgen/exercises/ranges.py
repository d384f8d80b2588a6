"""The precision that a paper asks for, and the answers that it then accepts.

A range covers every route on which the student follows the paper's instruction, which is the loosest that keeps all of
the ranges narrow. It also covers rougher habits, but only as far as it stays narrow.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

from reportgen.exercises.question import Part
from reportgen.exercises.reworking import TIE, Habit, Reworking, Routes, Span, hull
from reportgen.maths.expression import Expression, Operation, Quantity, evaluate
from reportgen.maths.rounding import Rounded
from reportgen.working.step import Step

FEWEST_FIGURES = 3
CALCULATOR = 10  # figures; a paper that needs so many says not to round
CARRIED = (4, 6, CALCULATOR)
OF_VALUE, OF_DELICATE_VALUE, OF_SPREAD = 0.022, 0.06, 0.15
OF_SHORTFALL, NEAR_MOST = 0.25, 0.008  # for r and R², what matters is how far they are from 1
OF_TERMS = 0.45  # a small difference of large terms is judged as if it were this share of them
EXACT, ROUGHEST = Habit(15), Habit(2)


class Precision(NamedTuple):
    """In significant figures."""

    answers: int
    carried: int


def _terms(node: Expression) -> list[Expression]:
    if isinstance(node, Operation) and node.operator in "+-":
        return [*_terms(node.left), *_terms(node.right)]
    return [node]


def _size(node: Expression) -> float:
    return abs(float(evaluate(node)))


def _leeway(part: Part, step: Step) -> float:
    """The furthest that a range may reach on each side and still mark something."""
    exact, terms = step.unrounded or step.target, _terms(step.expression)
    share = OF_DELICATE_VALUE if part.is_delicate else OF_VALUE
    limits = [max(share * _size(exact), OF_VALUE * OF_TERMS * max(map(_size, terms)))]
    if part.is_delicate:  # the sign of a limit is a conclusion
        limits.append(_size(exact) / 4)
    if part.most:
        limits.append(max(OF_SHORTFALL * (float(part.most) - _size(exact)), NEAR_MOST))
    if exact.spread:
        limits.append(OF_SPREAD * float(exact.spread))
    # A mean in a sum, as in the intercept's, is large only because the data is far from 0.
    if spreads := [float(term.spread) for term in terms if isinstance(term, Quantity) and term.spread]:
        others = (_size(term) for term in terms if not (isinstance(term, Quantity) and term.spread))
        limits.append(OF_SPREAD * max(spreads) + OF_VALUE * sum(others))
    return min(limits)


class Ranges:
    def __init__(self, routes: Routes, parts: Sequence[Part], decimals: int, *, is_in_a_class: bool = False) -> None:
        self.routes, self._decimals = routes, decimals
        # The fewest would do for only some of a class's sheets, and all should have the same instruction.
        self._carried = CARRIED[1:] if is_in_a_class else CARRIED
        self._parts = {part.quantity: part for part in parts}
        self._leeways = {part.quantity: _leeway(part, routes.ways[part.quantity][0]) for part in parts}
        self._by_any_route = cache(lambda habit: Reworking(routes, habit))
        self._by_own_route = cache(lambda habit: Reworking(routes, habit, ()))
        self._along = cache(lambda habit, route: self._by_own_route(habit).along(route))
        # In each family, one that fits by every route covers those after it.
        self._rougher = (
            [Habit(3, reach="totals"), Habit(3), Habit(3, reach="stated"), Habit(4), Habit(4, reach="stated")],
            [
                Habit(2, "places"),
                Habit(2, "places", "stated"),
                Habit(decimals, "places"),
                Habit(decimals, "places", "stated"),
            ],
        )

    def _exact(self, quantity: Quantity) -> float:
        return float((self.routes.ways[quantity][0].unrounded or quantity).value)

    def _narrow(self, quantity: Quantity, span: Span | None, centre: float | None = None) -> list[Span]:
        """The span alone, or nothing if it strays too far."""
        exact, leeway = self._exact(quantity), self._leeways[quantity]
        if centre is None:
            centre = exact
        elif not quantity.spread:
            leeway = max(leeway, OF_VALUE * abs(centre))
        return [span] if span and centre - leeway <= span.low and span.high <= centre + leeway else []

    @cached_property
    def precision(self) -> Precision:
        def figures(quantity: Quantity) -> int:
            """So that the last rounding takes at most half of the leeway."""
            value, leeway = abs(self._exact(quantity)), self._leeways[quantity]
            return math.floor(math.log10(value)) + 1 - math.floor(math.log10(leeway)) if value else 0

        def suffices(carried: int) -> bool:
            spans = (
                (each, self._by_any_route(Habit(carried)).span(each)) for each in self._parts if self._leeways[each]
            )
            return carried > answers and all(
                span and self._narrow(each, Habit(answers).applied(span)) for each, span in spans
            )

        answers = max([FEWEST_FIGURES, *map(figures, self._parts)])
        return Precision(answers, next(filter(suffices, self._carried[:-1]), CALCULATOR))

    def _reached(self, quantity: Quantity, habits: Sequence[Habit]) -> Iterator[Span]:
        for habit in habits:
            if whole := self._narrow(quantity, self._by_any_route(habit).span(quantity)):
                yield from whole
                return
            for route in self.routes.to(self.routes.ways[quantity][0]):
                reworking = self._along(habit, route) if route else self._by_own_route(habit)
                yield from self._narrow(quantity, reworking.span(quantity))

    def _as_written(self, quantity: Quantity, spans: list[Span], centre: float | None = None) -> Span:
        """After the last rounding, which a student may also do more roughly."""
        worked = hull(spans)
        rougher = (habit.applied(span) for habit in (Habit(3), Habit(2, "places")) for span in (worked, spans[0]))
        kept = (each for span in rougher for each in self._narrow(quantity, span, centre))
        low, high = hull([Habit(self.precision.answers).applied(worked), *kept])
        most = float(self._parts[quantity].most or math.inf)
        return Span(max(low, -most), min(high, most))

    def accepted(self, quantity: Quantity) -> tuple[Rounded, Rounded]:
        stated, exact = float(quantity.value), self._exact(quantity)
        spans = [Span(min(stated, exact), max(stated, exact))]
        for habits in ([Habit(self.precision.carried)], *self._rougher):
            spans += self._reached(quantity, habits)
        low, high = self._as_written(quantity, spans)
        short, leeway = quantity.short, self._leeways[quantity]
        place = min(short.place, short.place + short.length - FEWEST_FIGURES) if short.digits else -self._decimals
        place = min(place, math.floor(math.log10(leeway)) - 1) if leeway and low < high else place
        unit = Fraction(10) ** place
        ends = math.floor(Fraction(low) / unit + TIE), math.ceil(Fraction(high) / unit - TIE)
        first, last = min(ends[0], short.value // unit), max(ends[1], -(-short.value // unit))
        return Rounded(first, place, True, short.is_scientific), Rounded(last, place, True, short.is_scientific)

    def could_be_rough(self, quantity: Quantity, value: float) -> bool:
        """Whether rounding along the way, however carelessly, can give this value."""
        span = self._by_any_route(ROUGHEST).span(quantity)
        return span is None or ROUGHEST.applied(span).low <= value <= ROUGHEST.applied(span).high

    def following(
        self, quantity: Quantity, written: Mapping[Quantity, tuple[float, float]], through: Collection[Quantity]
    ) -> Iterator[Span]:
        """What it comes to from a student's own answers, by each route that passes `through` one of those.

        Each answer has its value, and half a unit of its last digit.
        """
        as_typed = {each: Span(value, value) for each, (value, _) in written.items()}
        carried = {each: Span(value - half, value + half) for each, (value, half) in written.items()}
        habits = [Habit(self.precision.carried), *(habit for family in self._rougher for habit in family)]
        step = self.routes.ways[quantity][0]
        for route in self.routes.to(step):
            passes = any(earlier.target in through for each in (step, *route) for earlier in self.routes.rests_on(each))
            if passes and (centre := Reworking(self.routes, EXACT, route, as_typed).span(quantity)):
                found = (Reworking(self.routes, habit, route, own) for habit in habits for own in (as_typed, carried))
                spans = [each for way in found for each in self._narrow(quantity, way.span(quantity), centre.low)]
                yield self._as_written(quantity, [centre, *spans], centre.low)
