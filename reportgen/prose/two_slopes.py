"""A line that breaks into two slopes: its shape in a sentence, and then its sizes."""

from dataclasses import replace
from fractions import Fraction
from typing import Literal, NamedTuple

from reportgen.fitting.breaks import ADDED, Break
from reportgen.fitting.contrasts import Contrasts, Setting, factor_at
from reportgen.fitting.design import Factor
from reportgen.i18n.text import Text, capitalised, joined
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Change, Effects, Step
from reportgen.prose.steps import WHOLE_FROM

FIRM = Fraction(4, 3)  # half-widths of the interval that a slope would have if its break had been fixed beforehand
LEVEL_SHARE = Fraction(1, 2)  # of the other slope, within which an interval must lie for a stretch to be called level
SLIGHT_SHARE = Fraction(1, 8)
MOST_GROUPS = 3


class Side(NamedTuple):
    change: Change
    state: Literal["clear", "possible", "unclear", "slight"]

    @property
    def is_up(self) -> bool:
        return self.change.size.value > 0

    def beside(self, other: "Side") -> "Side":
        """A slight fall must not get the same word as a steep rise."""
        if self.state == "unclear" or other.state != "clear":
            return self
        share, is_opposed = abs(self.change.size.value / other.change.size.value), self.is_up != other.is_up
        is_slight = (is_opposed and share < SLIGHT_SHARE) or (self.state == "possible" and share < 2 * SLIGHT_SHARE)
        return self._replace(state="slight") if is_slight else self


def slope_of(
    line: Break, step: Step, where: Setting | None = None, *, is_beyond: bool = False, wider: Contrasts | None = None
) -> Change:
    factors = [step.factor, Factor(ADDED)] if is_beyond else [step.factor]
    return Effects(line.result).for_steps(step, dict.fromkeys(factors, step.length), where, wider)


def groups_told(changes: Changes, column: str) -> list[Setting]:
    """Those whose own slopes are given on each side of a break, if there are few and they clearly differ."""
    other, *more = changes.effects.partners(column) or [None]
    if not other or more or not 0 < len(changes.effects.groups(other) or ()) <= MOST_GROUPS:
        return []
    return [{other: group} for group in changes.effects.values_of(other) if changes.effects.varies(column, other)]


class TwoSlopes:
    """`rivals` break at the other places that fit about as well."""

    def __init__(self, changes: Changes, line: Break, rivals: list[Break], step: Step, where: str) -> None:
        self.changes, self.words, self.line, self.rivals, self.where = changes, changes.words, line, rivals, where
        self.step, self.column = self._within_both_stretches(step), step.factor.column
        below, beyond = self._side(is_beyond=False), self._side(is_beyond=True)
        self.below, self.beyond = below.beside(beyond), beyond.beside(below)

    def _within_both_stretches(self, step: Step) -> Step:
        """A slope is not told for a longer step than it holds for, and two slopes compare only by one step."""
        (low, high), at = self.changes.result.extent(step.factor), factor_at(step.factor, self.line.at)
        length = min(high - at, at - low)
        while step.length > length > 0 and step.factor.column not in self.changes.result.design.origins:
            step = replace(step, size=step.size / 10)
        return step

    def _side(self, where: Setting | None = None, *, is_beyond: bool) -> Side:
        own, *rivals = (
            slope_of(each, self.step, where, is_beyond=is_beyond).size for each in (self.line, *self.rivals)
        )
        change = slope_of(self.line, self.step, where, is_beyond=is_beyond, wider=self.line.unjoined)
        low, high = own.limits or (own.value, own.value)
        holds = all(each.excludes_zero is not False and each.value * own.value > 0 for each in (change.size, *rivals))
        if holds and abs(own.value) > FIRM * (high - low) / 2:
            return Side(change, "clear")
        return Side(change, "possible" if change.size.excludes_zero else "unclear")

    def stretches(self) -> list[tuple[str, Side]]:
        """For a table: the two sides, and then the straight line's slope for the same step."""
        plain, step = self.words.plain, self.step
        ends = [plain("up to {where}", where=self.where), plain("beyond {where}", where=self.where)]
        if self.changes.period(step):
            ends = [plain("until {where}", where=self.where), plain("after {where}", where=self.where)]
        overall = self.changes.effects.for_steps(step, {step.factor: step.length})
        return [(ends[0], self.below), (ends[1], self.beyond), (plain("overall"), Side(overall, "clear"))]

    def told(self) -> Text:
        changes, say, settings = self.changes, self.words.say, groups_told(self.changes, self.column)
        if not (settings or changes.period(self.step)):
            return joined(self.shape(self._first_stretch()), self.sizes())
        first, second = (self._in_groups(settings or [{}], is_beyond=each) for each in (False, True))
        values = {"first": first, "second": second, "y": changes.response(self.below.change.scale)}
        if changes.period(self.step):
            return say(
                "The trend in {y} is not steady. Until about {where}, there is {first}. After that, there is {second}.",
                where=self.where,
                **values,
            )
        return say(
            "The link between {y} and {x} is not a straight line. With {x} {stretch}, {each} goes with {first}. Beyond "
            "that, it goes with {second}.",
            stretch=self._first_stretch(),
            each=self._each(),
            x=changes.names.column(self.column),
            **values,
        )

    def shape(self, stretch: str | None = None) -> Text:
        sentence = self.words.say(
            "{what} {first} with {x} {stretch}, and then {second}.",
            what=self.changes.level(self.below.change.scale),
            first=self._verb(self.below),
            x=self.changes.names.column(self.column),
            stretch=stretch or self._up_to(),
            second=self._second_verb(),
        )
        return capitalised(sentence)

    def _verb(self, side: Side) -> str:
        term = self.words.term
        if side.state == "unclear":
            return term("the average…", "shows no clear change")
        if side.state == "slight":
            return term("the average…", "changes little")
        if side.state == "possible":
            return term("the average…", "may rise") if side.is_up else term("the average…", "may fall")
        return term("the average…", "rises") if side.is_up else term("the average…", "falls")

    def _second_verb(self) -> str:
        term, below, beyond, verb = self.words.term, self.below, self.beyond, self._verb(self.beyond)
        size, reach = abs(below.change.size.value), max(map(abs, beyond.change.size.limits or [Fraction(0)]))
        if below.state == "clear" and beyond.state == "unclear" and reach < LEVEL_SHARE * size:
            return term("the average…", "levels off")
        if {"unclear", "slight"} & {below.state, beyond.state} or below.is_up != beyond.is_up:
            return verb
        if abs(beyond.change.size.value) > size:
            return term("the average…", "{rises} more steeply", rises=verb)
        return term("the average…", "{rises} more gently", rises=verb)

    def sizes(self) -> Text | None:
        say, each, below, beyond = self.words.say, self.changes.each(self.step), self.below, self.beyond
        if below.state == beyond.state == "clear":
            second = self.changes.size(beyond.change) if below.is_up == beyond.is_up else self._clause(beyond)
            values = {"each": each, "first": self._clause(below), "second": second}
            return say("{each} goes with {first} up to that point, and {second} beyond it.", **values)
        if below.state == "clear":
            return say("{each} goes with {change} up to that point.", each=each, change=self._clause(below))
        if beyond.state == "clear":
            return say("{each} goes with {change} beyond that point.", each=each, change=self._clause(beyond))
        return None

    def _first_stretch(self) -> str:
        """Its start is given where a reader who took it for zero would think it over twice as long."""
        lowest, plain = self.changes.result.extent(Factor(self.column))[0], self.words.plain
        if self.column not in self.changes.result.design.origins and self.line.at / 2 < lowest < self.line.at:
            return plain("from {low} to about {where}", low=self.changes.value(self.column, lowest), where=self.where)
        return self._up_to()

    def _up_to(self) -> str:
        """Among a few whole numbers, none is "about" itself."""
        rows, (low, high) = self.changes.result.rows, self.changes.result.extent(Factor(self.column))
        if rows and high - low < WHOLE_FROM and rows.data.exact(Factor(self.column)).unit == 1:
            return self.words.plain("up to {where}", where=self.where)
        return self.words.plain("up to about {where}", where=self.where)

    def _each(self) -> str:
        if self.step.is_doubling:
            return self.words.plain("each doubling")
        return self.words.plain("each rise of {step}", step=self.changes.step_amount(self.step))

    def _in_groups(self, settings: list[Setting], *, is_beyond: bool) -> str:
        first, *rest = sides = [self._side(where, is_beyond=is_beyond) for where in settings]
        if not rest or all(each.state == "unclear" for each in sides):
            return self._clause(first)
        is_one_way = all(each.state == "clear" and each.is_up == first.is_up for each in sides)
        clauses = [self._clause(first), *(self.changes.size(s.change) if is_one_way else self._clause(s) for s in rest)]
        groups = (pair for where in settings for pair in where.items())
        return self.words.listing([self.changes.in_its_group(a, *b) for a, b in zip(clauses, groups, strict=True)])

    def _clause(self, side: Side) -> str:
        if side.state == "unclear":
            return self.words.plain("no clear change")
        if side.state == "possible":
            return self.words.plain("a possible increase") if side.is_up else self.words.plain("a possible decrease")
        return self.changes.rise_or_fall(side.change)
