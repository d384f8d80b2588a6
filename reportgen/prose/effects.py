"""What a fit says of each predictor, as changes in the response that a reader can picture. There are no words here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Literal

from reportgen.fitting.breaks import slope_within, slopes_beside
from reportgen.fitting.contrasts import Contrasts, Estimate, Setting, Value, Weights, factor_at
from reportgen.fitting.design import Factor
from reportgen.fitting.distributions import FTest
from reportgen.fitting.findings import LEVEL
from reportgen.fitting.result import Result
from reportgen.fitting.transforms import in_own_units
from reportgen.maths import reals
from reportgen.prose import steps
from reportgen.working.estimates import Estimates

MOST_GROUPS = 6  # that are told one by one
LARGEST_LOG = 50
ZERO = Fraction(0)
STRETCHES_TRIED = 50  # of a curve, for its turns
OUTERMOST, FEWEST_BEYOND = 0.02, 3  # a curve is never told for these: a share of the rows, and in rows
BORDERLINE = 0.6  # a p-value as a share of its level, or the level as a share of it
# In the response's own units, in per cent of it, in points of a yes/no share, or on a transform's scale.
Scale = Literal["own", "percent", "points", "model"]


@dataclass(frozen=True)
class Step:
    factor: Factor
    size: Fraction  # in per cent, for a logarithm

    @property
    def is_doubling(self) -> bool:
        return bool(self.factor.natural_logs) and self.size == 100

    @property
    def length(self) -> Fraction:
        """On the scale of its factor."""
        return factor_at(self.factor, 1 + self.size / 100) if self.factor.natural_logs else self.size


@dataclass(frozen=True)
class Move:
    start: Value
    end: Value


@dataclass(frozen=True)
class Change:
    column: str
    by: Step | Move
    size: Estimate
    scale: Scale
    group: Value | None = None  # the value of its effect's `split_by`


@dataclass(frozen=True)
class Effect:
    column: str
    kind: Literal["single", "levels", "curve", "undirected"]
    changes: tuple[Change, ...]
    test: FTest | None
    split_by: str | None = None  # the predictor for whose values it is told in turn
    averaged_over: tuple[str, ...] = ()  # those with which it varies, and which it does not tell apart

    @property
    def is_long(self) -> bool:
        return self.kind == "levels" and len(self.changes) >= MOST_GROUPS


def _turns_between(sizes: list[Fraction], low: Fraction, high: Fraction) -> Iterator[Fraction]:
    """`sizes` are the coefficients of x, x² and so on."""

    def is_rising(x: Fraction) -> bool:
        return sum(power * size * x ** (power - 1) for power, size in enumerate(sizes, 1)) > 0

    marks = [low + (high - low) * at / STRETCHES_TRIED for at in range(STRETCHES_TRIED + 1)]
    for before, after in (pair for pair in pairwise(marks) if is_rising(pair[0]) != is_rising(pair[1])):
        for _ in range(20):
            middle = (before + after) / 2
            before, after = (middle, after) if is_rising(middle) == is_rising(before) else (before, middle)
        yield before


class Effects:
    """`is_literal` keeps to the coefficients as they stand, where a summary would undo a root or an inverse."""

    def __init__(self, result: Result, estimates: Estimates | None = None, *, is_literal: bool = False) -> None:
        self.result, self.design, self.is_literal = result, result.design, is_literal
        stated = list(result.fit.estimates)
        if estimates and estimates.is_stepwise:
            stated = [each.value for each in estimates.stated.values()]
        self.is_rounded = stated != list(result.fit.estimates)
        self.contrasts = Contrasts(result, stated)
        self._found: dict[str, Effect] = {}
        self._doubted: dict[str, Change | None] = {}
        self._unlike_lines: dict[str, list[Change]] = {}

    def of(self, column: str) -> Effect:
        if column not in self._found:
            self._found[column] = self._effect(column)
        return self._found[column]

    def is_clear(self, effect: Effect) -> bool | None:
        """None where it cannot be tested."""
        return None if effect.test is None else self.result.inference.is_clear(effect.test.p_value)

    def tests_clear(self, column: str, partner: str | None = None) -> bool | None:
        """The column or, with a partner, their interaction. None where that cannot be tested."""
        test = self.contrasts.test(column, partner)
        return None if test is None else self.result.inference.is_clear(test.p_value)

    def varies(self, column: str, other: str) -> bool | None:
        """Whether its link clearly does with the other."""
        return self.tests_clear(other, column)

    def is_borderline(self, column: str, partner: str | None = None) -> bool:
        """Only just clear, or only just short of it."""
        test = self.contrasts.test(column, partner)
        return test is not None and BORDERLINE < test.p_value / self.result.inference.significance < 1 / BORDERLINE

    @cached_property
    def focus(self) -> list[str]:
        """The columns that the report is about, whether or not they are clear."""
        columns = self.design.columns
        return list(dict.fromkeys(self.result.analysis.focus or (columns if len(columns) == 1 else ())))

    @cached_property
    def ranked(self) -> list[Effect]:
        """Every predictor, the clearest first."""
        found = map(self.of, self.design.columns)
        return sorted(found, key=lambda each: (each.test.p_value, -each.test.statistic) if each.test else (2, 0))

    @cached_property
    def lead(self) -> Effect:
        """With no focus, the clearest that can be told in a sentence."""
        if self.focus:
            return self.of(self.focus[0])
        clear = [each for each in self.ranked if self.is_clear(each)] or self.ranked
        first = min(clear, key=lambda each: each.is_long)
        for other in map(self.of, first.averaged_over):  # a clear interaction says more than an average does
            test = self.contrasts.test(first.column, other.column) if other.split_by == first.column else None
            if test and self.result.inference.is_clear(test.p_value):
                return other
            if test and self.is_clear(other) and not self.groups(other.column):  # a gap would hold at only one value
                return other
        return first

    def factors(self, column: str) -> list[Factor]:
        found = (factor for each in self.design.regressors for factor in each.factors if factor.column == column)
        return list(dict.fromkeys(found))

    def partners(self, column: str) -> tuple[str, ...]:
        found = (name for each in self.design.regressors if column in each.columns for name in each.columns)
        return tuple(name for name in dict.fromkeys(found) if name != column)

    def groups(self, column: str) -> Sequence[Value] | None:
        """The levels of a category, or the two codes of a numeric column that stands for one."""
        if column in self.design.levels:
            return self.design.levels[column]
        return steps.two_values(self.result, column) if self.factors(column) == [Factor(column)] else None

    def values_of(self, column: str) -> Sequence[Value]:
        """Those at which another predictor is told."""
        label, levels = self.result.analysis.labels.get(column), self.design.levels.get(column, ())
        if label and levels and {*levels} <= {*label.levels}:
            return [level for level in label.levels if level in levels]
        return self.groups(column) or steps.landmarks(self.result, column, 0.25, 0.75)

    def turns(self, column: str) -> list[Fraction]:
        """Of a curve that is the same in every group: a parabola's one, or a higher curve's within the data."""
        factors = self.factors(column)
        is_polynomial = len(factors) > 1 and factors == [Factor(column, power=at + 1) for at in range(len(factors))]
        if not is_polynomial or self.partners(column):
            return []
        sizes = [self.contrasts.value(self.contrasts.rate(each, Fraction(1), {})) for each in factors]
        if len(sizes) == 2:
            return [-sizes[0] / (2 * sizes[1])] if sizes[1] else []
        return list(_turns_between(sizes, *self.result.extent(Factor(column))))

    def turning_point(self, column: str) -> Fraction | None:
        """Where there is only one."""
        turns = self.turns(column)
        return turns[0] if len(turns) == 1 else None

    def is_rough(self, column: str) -> bool:
        """Whether the data plainly strays from its curve, whose finer shape may then be the polynomial's own."""
        diagnostics = self.result.rows.diagnostics if self.result.rows else None
        patterns = diagnostics.bend_patterns() if diagnostics else ()
        return any(each.column == column and each.p_value < LEVEL for each in patterns)

    def turns_in_a_tail(self, column: str) -> bool:
        """A parabola must turn somewhere, so a turn among the outermost tenth of the rows is no finding."""
        turn, (low, high) = self.turning_point(column), self.result.extent(Factor(column))
        if turn is None or not low < turn < high:
            return False
        marks = steps.landmarks(self.result, column, 0.1, 0.9)
        return not marks[0] < turn < marks[-1]

    def turns_among_the_rows(self, column: str) -> bool:
        turn, (low, high) = self.turning_point(column), self.result.extent(Factor(column))
        return turn is not None and low < turn < high and not self.turns_in_a_tail(column)

    def has_clear_turn(self, column: str) -> bool:
        """Whether the data shows both the rise and the fall."""
        return self._turns_clearly_as_fitted(column) and not self.doubted_stretch(column)

    def _turns_clearly_as_fitted(self, column: str) -> bool:
        effect = self.of(column)
        is_curve = effect.kind == "curve" and self.turns_among_the_rows(column)
        return is_curve and all(change.size.excludes_zero is not False for change in effect.changes)

    def doubted_stretch(self, column: str) -> Change | None:
        """The one side of a curve's turn that the data does not bear out."""
        if column not in self._doubted:
            is_tried = len(self.of(column).changes) == 2 and self.result.rows and self._turns_clearly_as_fitted(column)
            failed = (self.unlike_two_lines(column) or self._unlike_their_own_rows(column)) if is_tried else []
            self._doubted[column] = failed[0] if len(failed) == 1 else None
        return self._doubted[column]

    def unlike_two_lines(self, column: str) -> list[Change]:
        if column not in self._unlike_lines:
            turn = self.turning_point(column)
            slopes = slopes_beside(self.result, column, turn) if turn is not None else None
            pairs = zip(self.of(column).changes, slopes or (), strict=False)
            self._unlike_lines[column] = [each for each, slope in pairs if not self._bears_out(slope, each)]
        return self._unlike_lines[column]

    def _unlike_their_own_rows(self, column: str) -> list[Change]:
        """Tried only where the data strays from the curve, as one stretch has few rows."""
        failed = []
        for each in self.of(column).changes if self.is_rough(column) else ():
            assert isinstance(each.by, Move)
            slope = slope_within(self.result, column, float(each.by.start), float(each.by.end))
            if slope and not self._bears_out(slope, each):
                failed.append(each)
        return failed

    def _bears_out(self, slope: Estimate, stretch: Change) -> bool:
        sign = -1 if self.design.response.is_decreasing else 1
        return bool(slope.excludes_zero) and sign * slope.value * stretch.size.value >= 0

    def between(self, column: str, start: Value, end: Value, where: Setting) -> Change:
        return self._changes(column, [Move(start, end)], where)[0]

    def for_steps(
        self, step: Step, lengths: dict[Factor, Fraction], where: Setting | None = None, wider: Contrasts | None = None
    ) -> Change:
        """The change when each of these factors moves by its length, told as that of one step. Its interval is as wide
        as that of the `wider` fit, which has more terms after the same ones."""
        rates = (self.contrasts.rate(factor, length, where or {}) for factor, length in lengths.items())
        weights = {at: weight for rate in rates for at, weight in rate.items()}
        (size,) = self.contrasts.estimates([weights])
        if wider and size.limits and (limits := wider.estimates([weights])[0].limits):
            margin = max(high - low for low, high in (limits, size.limits)) / 2
            size = Estimate(size.value, (size.value - margin, size.value + margin))
        return self._rescaled(Change(step.factor.column, step, size, "model"), {})

    def again(self, change: Change, split_by: str | None) -> Change:
        """The same change, as this fit has it."""
        where = {split_by: change.group} if split_by and change.group is not None else {}
        return self._changes(change.column, [change.by], where)[0]

    def difference(self, change: Change, where: Setting, elsewhere: Setting) -> Change:
        """Between the same change in two settings."""
        one, other = (self._weights(change.column, change.by, each) for each in (where, elsewhere))
        (size,) = self.contrasts.estimates([{at: one.get(at, ZERO) - other.get(at, ZERO) for at in one | other}])
        found = Change(change.column, change.by, size, "model")
        return found if self.design.response.transform and change.scale != "percent" else self._rescaled(found, {})

    def _effect(self, column: str) -> Effect:
        test, partners, factors = self.contrasts.test(column), self.partners(column), self.factors(column)
        has_pole = any(map(self.result.crosses_pole, (self.design.response, *factors)))
        if has_pole and not self.is_literal:
            return Effect(column, "undirected", (), test)
        ways = self._ways(column)
        if len(ways) == 1 and (split_by := self._split_by(column)):
            changes = (
                replace(self._changes(column, ways, {split_by: value})[0], group=value)
                for value in self.values_of(split_by)
            )
            return Effect(column, "single", tuple(changes), test, split_by)
        found = tuple(self._changes(column, ways, {}))
        if column in self.design.levels:
            return Effect(column, "levels" if len(ways) > 1 else "single", found, test, averaged_over=partners)
        return Effect(column, "curve" if len(factors) > 1 else "single", found, test, averaged_over=partners)

    def _split_by(self, column: str) -> str | None:
        """Of two predictors that interact, one is told at each value of the other, and the other on average."""
        partners = self.partners(column)
        if len(partners) != 1 or len(self.groups(partners[0]) or ()) > MOST_GROUPS:
            return None

        def precedence(name: str) -> tuple[bool, int, int]:
            return name not in self.focus, len(self.groups(name) or ()), self.design.columns.index(name)

        is_first = precedence(column) < precedence(partners[0]) or len(self.partners(partners[0])) > 1
        return partners[0] if is_first else None

    def _ways(self, column: str) -> list[Step | Move]:
        if groups := self.groups(column):
            return [Move(groups[0], level) for level in groups[1:]]
        factor, *others = self.factors(column)
        if others:
            marks = self._stretch_ends(factor)
            return list(map(Move, marks, marks[1:]))
        is_even = all(each.natural_logs or not each.transform for each in (factor, self.design.response))
        if is_even or self.is_literal or not self.result.rows:
            size = steps.percent_step(self.result, column) if factor.natural_logs else None
            return [Step(factor, size or steps.plain_step(self.result, factor))]
        start, end = steps.landmarks(self.result, column, 0.25, 0.75)
        step = None if factor.natural_logs else steps.chosen_step(self.result, column)
        return [Move(start, start + step if step else end)]

    def _stretch_ends(self, factor: Factor) -> list[Fraction]:
        """No stretch of a curve may hide a rise and a fall."""
        column = factor.column
        marks, turns = steps.landmarks(self.result, column, 0.1, 0.5, 0.9), self.turns(column)
        is_series = self.result.rows and column == self.result.rows.time
        if is_series or steps.period_of(self.result, column, column, None, Fraction(1)):  # it is told to its end
            marks[0], marks[-1] = self.result.extent(Factor(column))
        inner = [turn for turn in turns if marks[0] < turn < marks[-1]]
        edge = max(OUTERMOST, FEWEST_BEYOND / self.result.fit.n)
        if inner and edge < 0.1 and not self.is_rough(column):
            low, *_, high = steps.landmarks(self.result, column, edge, 1 - edge)
            marks[0] = self._end(column, inner[0], marks[0], min(low, marks[0]))
            marks[-1] = self._end(column, inner[-1], marks[-1], max(high, marks[-1]))
        if not inner and len(marks) == 3 and not factor.transform:  # unequal stretches would look like a bend
            inner = [(marks[0] + marks[2]) / 2]
        if not inner:
            return marks
        return sorted({marks[0], *(steps.tidied(self.result, column, each) for each in inner), marks[-1]})

    def _end(self, column: str, turn: Fraction, near: Fraction, far: Fraction) -> Fraction:
        """The far one, if most of what follows a turn lies past the near one. A parabola could make that up."""
        before, beyond = (self.between(column, *ends, {}).size for ends in ((turn, near), (near, far)))
        is_shown = len(self.factors(column)) > 2 or before.excludes_zero
        return far if is_shown and abs(beyond.value) > abs(before.value) else near

    def _weights(self, column: str, by: Step | Move, where: Setting) -> Weights:
        if isinstance(by, Move):
            return self.contrasts.change(column, by.start, by.end, where)
        return self.contrasts.rate(by.factor, by.length, where)

    def _changes(self, column: str, ways: Sequence[Step | Move], where: Setting) -> list[Change]:
        found = self.contrasts.estimates([self._weights(column, by, where) for by in ways])
        return [self._rescaled(Change(column, by, size, "model"), where) for by, size in zip(ways, found, strict=True)]

    def _rescaled(self, change: Change, where: Setting) -> Change:
        """From the model's scale to the one that a reader thinks in, where that can be done."""
        response, values = self.design.response, [change.size.value, *(change.size.limits or ())]
        scale: Scale = "own"
        if self.result.response_kind == "yes_no" and not response.transform and not self.is_literal:
            low, high = self.result.extent(response)
            scale, values = "points", [100 * value / (high - low) for value in values]
        elif logs := response.natural_logs:
            if max(map(abs, values)) * logs > LARGEST_LOG:
                return change
            scale, values = "percent", [100 * (reals.exp(value * logs) - 1) for value in values]
        elif response.transform:
            if self.is_literal or not isinstance(change.by, Move):
                return change
            middle = self.contrasts.value(self.contrasts.row({**where, change.column: change.by.start})) + values[0] / 2
            if middle <= max(map(abs, values)) / 2:
                return change
            values = [self._own(middle + value / 2) - self._own(middle - value / 2) for value in values]
        limits = (min(values[1:]), max(values[1:])) if values[1:] else None
        return replace(change, size=Estimate(values[0], limits), scale=scale)

    def _own(self, value: Fraction) -> Fraction:
        own = in_own_units(value, self.design.response.transform)
        assert own is not None  # a root and an inverse can give any positive value
        return own
