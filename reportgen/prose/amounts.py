"""The parts of a sentence about a change: its size, its interval, its step and its groups."""

import math
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from reportgen.data.readings import ANSWERS
from reportgen.data.table import from_days
from reportgen.fitting.contrasts import Value
from reportgen.fitting.design import Factor
from reportgen.i18n.english import groups_named, is_adverbial, is_year
from reportgen.i18n.grammar import unit_for
from reportgen.maths.rounding import Rounded, brief, magnitude, rounded, summarised
from reportgen.prose.effects import Change, Effects, Move, Scale, Step
from reportgen.prose.steps import period_of
from reportgen.prose.subject import Subject

PER_CENT_DIGITS = 3
LONGEST_UNIT = 13  # in letters, that an interval repeats


class Shown(NamedTuple):
    value: Rounded
    limits: tuple[Rounded, Rounded] | None


def unsigned(shown: Rounded) -> Rounded:
    return replace(shown, digits=abs(shown.digits))


def _shortened(value: Fraction, low: Fraction, high: Fraction) -> tuple[Rounded, Rounded, Rounded]:
    """Nobody says "about 19.666%". The limits are rounded outward, so that they still hold the estimate."""
    place = magnitude(value) + 1 - PER_CENT_DIGITS
    unit = Fraction(10) ** place
    ends = Rounded(math.floor(low / unit), place, False), Rounded(math.ceil(high / unit), place, False)
    return rounded(value, place), *ends


def _bare(amount: str) -> str:
    """Without any unit in words after it."""
    return re.split("[ \u00a0]", amount)[0] if amount[0].isdigit() and amount[-1] != "%" else amount


class Amounts:
    """A summary rounds to what the interval can support. The working keeps the coefficients' own digits."""

    def __init__(self, subject: Subject, effects: Effects) -> None:
        self.subject, self.effects = subject, effects
        self.words, self.names, self.result = subject.words, subject.names, subject.result

    def shown(self, change: Change) -> Shown:
        size, decimals = change.size, self.subject.analysis.decimals
        limits = None
        if size.limits and not self.effects.is_literal:
            value, low, high = summarised(size.value, *size.limits, decimals)
            if change.scale == "percent" and decimals is None and abs(value.digits) >= 10**PER_CENT_DIGITS:
                value, low, high = _shortened(size.value, *size.limits)
            limits = low, high
            if size.value and not value.digits and magnitude(size.value) == value.place - 1:
                value = brief(size.value, 1)
        else:
            is_brief = change.scale == "percent" or not (self.effects.is_literal or self.subject.fit.is_exact)
            value = brief(size.value) if is_brief else self.subject.rounded(size.value)
        is_exact = value.is_exact and not self.effects.is_rounded
        return Shown(replace(value, is_exact=is_exact), limits)

    def response(self, scale: Scale) -> str:
        """What changes."""
        column = self.subject.design.response.column
        if scale == "points":
            high = self.result.extent(self.subject.design.response)[1]
            return self.names.share(column, high)
        return self.names.y if scale == "model" else self.names.column(column)

    def difference(self, shown: Rounded, factor: Factor, number: str = "") -> str:
        """With its unit. One between percentages is in points."""
        number = number or self.words.number(shown)
        if self.names.unit(factor) == "%":
            return self._points(shown, number)
        return self.names.amount(number, factor)

    def _points(self, shown: Rounded, number: str) -> str:
        size = abs(Decimal(shown.plain))
        return str(self.words.say_count("{number} percentage point", "{number} percentage points", size, number=number))

    def amount(self, shown: Rounded, scale: Scale, number: str = "") -> str:
        number, response = number or self.words.differences([shown])[0], self.subject.design.response
        if scale == "percent":
            return self.words.plain("{number}%", number=number)
        if scale == "points":
            return self._points(shown, number)
        return self.difference(shown, response if scale == "model" else Factor(response.column), number)

    def size(self, change: Change, *, is_bare: bool = False) -> str:
        value = unsigned(self.shown(change).value)
        number = self.words.differences([value])[0]
        return self.words.hedged(
            number if is_bare else self.amount(value, change.scale, number), is_exact=value.is_exact
        )

    def size_like(self, change: Change, other: Change) -> str:
        """To the other's digits, unless that would hide the gap between them."""
        like = unsigned(self.shown(other).value)
        shown = rounded(abs(change.size.value), like.place, like.is_scientific)
        if not shown.digits or shown.value == like.value:
            return self.size(change)
        return self.words.hedged(self.amount(shown, change.scale), is_exact=shown.is_exact)

    def signed(self, change: Change, like: Change | None = None) -> str:
        """With `like`, to no more places than that has, unless that leaves one digit."""
        value = self.shown(change).value
        if like and (place := self.shown(like).value.place) > value.place:
            coarser = rounded(change.size.value, place, value.is_scientific)
            value = coarser if abs(coarser.digits) >= 10 else value
        return "+" * (value.digits > 0) + self.amount(value, change.scale)

    def interval(self, change: Change, *, is_bare: bool = False) -> str:
        """In brackets, with the space before it; or nothing."""
        limits = self.shown(change).limits
        if not limits or not change.size.limits:
            return ""
        ends = [unsigned(end) for end in limits]
        if change.size.excludes_zero:
            ends.sort(key=lambda end: end.value)
        numbers = self.words.differences(ends)
        low, high = (self.amount(end, change.scale, number) for end, number in zip(ends, numbers, strict=True))
        if is_bare or len(high) - len(_bare(high)) > LONGEST_UNIT:  # the size has given it
            low, high = _bare(low), _bare(high)
        values = {"level": self.subject.confidence, "low": low, "high": high}
        if not change.size.excludes_zero:
            return " " + self.words.plain("({level} interval: from {low} lower to {high} higher)", **values)
        values["low"] = _bare(low)  # a unit in words need stand only once
        return " " + self.words.plain("({level} interval: {low} to {high})", **values)

    def value(self, column: str, value: Value) -> str:
        """A level, a date, or a number with its unit."""
        if answer := self.names.answer(column, value):
            return answer
        if isinstance(value, str):
            return self.names.amount(value, Factor(column)) if value.replace(".", "", 1).isdigit() else value
        if column in self.subject.design.origins:
            return self.words.day(from_days(self.subject.design.origins[column] + float(value)))
        return self.names.amount(str(self.names.value(column, float(value))), Factor(column))

    def speaks(self, column: str) -> bool:
        """Whether the names of its groups mean something alone."""
        names = [self.value(column, each) for each in self.effects.groups(column) or ()]
        return bool(names) and all(
            len(each) > 2 and each[0].isalpha() and each.lower() not in ANSWERS for each in names
        )

    def group(self, column: str, value: Value) -> str:
        """With its column's name, unless it means something alone."""
        shown = self.value(column, value)
        return shown if self.speaks(column) else f"{self.names.column(column)}\u00a0=\u00a0{shown}"

    def the_group(self, column: str, value: Value) -> str:
        """Where the column has been named, unless its groups are plain."""
        if plain := self.plain_groups(column):
            return plain[value]
        if self.is_coded(column):
            return self.words.plain("the group coded {code}", code=self.value(column, value))
        return self.words.plain("the “{level}” group", level=self.value(column, value))

    def split_group(self, column: str, value: Value) -> str:
        """One of the values at which another predictor is told."""
        return self.the_group(column, value) if self.effects.groups(column) else self.group(column, value)

    def in_its_group(self, size: str, column: str, group: Value, first: Value | None = None) -> str:
        """A figure, with the value of another predictor at which it holds."""
        words, value = self.words, self.value(column, group)
        if words.language == "en" and is_adverbial(value):
            return f"{size} {value}"
        if is_year(value, self.names.column(column)):
            return words.term("a figure and its year", "{size} in {year}", size=size, year=value)
        if plain := self.plain_groups(column, first):
            return words.plain("{size} for {value}", size=size, value=plain[group])
        if self.speaks(column):
            return words.plain("{size} for {value}", size=size, value=value)
        return words.plain("{size} where {name} is {value}", size=size, name=self.names.column(column), value=value)

    def pair(self, column: str, move: Move) -> dict[str, str]:
        """The `one` group that a sentence compares with the `other`."""
        if plain := self.plain_groups(column, first=move.end):
            return {"one": plain[move.end], "other": plain[move.start]}
        return {"one": self.the_group(column, move.end), "other": self.the_group(column, move.start)}

    def plain_groups(self, column: str, first: Value | None = None) -> dict[Value, str] | None:
        """Phrases that need no more said, such as women, or houses with a garage."""
        groups, words, x = self.effects.groups(column), self.words, self.names.column(column)
        if not groups or words.language != "en" or self.is_coded(column):
            return None
        levels, rows = [self.value(column, each) for each in groups], self.subject.analysis.rows_are
        answers = [ANSWERS.get(level.lower()) for level in levels]
        if {*answers} == {0, 1} and len(groups) == 2 and x != column:  # a column's own name is seldom a noun
            joints = dict(zip(groups, ("with" if answer else "without" for answer in answers), strict=True))
            return {
                group: f"{rows or 'cases'} {joint} {x}" if first in (None, group) else f"those {joint}"
                for group, joint in joints.items()
            }
        named = (
            [f"{rows or 'cases'} {each}" for each in levels]
            if all(map(is_adverbial, levels))
            else groups_named(levels, x)
        )
        return dict(zip(groups, named, strict=True)) if named else None

    def level(self, scale: Scale) -> str:
        """What is higher or lower."""
        return self.response(scale) if scale in ("points", "model") else self.names.average_response()

    def period(self, step: Step) -> str | None:
        """For a step in time itself."""
        words, column = self.words, step.factor.column
        if step.factor.transform:
            return None
        found = period_of(self.result, column, self.names.column(column), self.names.unit(step.factor), step.size)
        if found is None:
            return None
        period, number = found[0], words.number(brief(found[1], 8))
        one, several = {
            "day": (words.term("a rise per…", "day"), words.term("a rise per…", "{number} days", number=number)),
            "week": (words.term("a rise per…", "week"), words.term("a rise per…", "{number} weeks", number=number)),
            "month": (words.term("a rise per…", "month"), words.term("a rise per…", "{number} months", number=number)),
            "year": (words.term("a rise per…", "year"), words.term("a rise per…", "{number} years", number=number)),
        }[period]
        return one if found[1] == 1 else several

    def is_time(self, column: str) -> bool:
        return column not in self.subject.design.levels and bool(self.period(Step(Factor(column), Fraction(1))))

    def step_amount(self, step: Step) -> str:
        shown = brief(step.size, 8)
        if step.factor.natural_logs:
            return self.words.plain("{number}%", number=self.words.number(shown))
        if not self.names.unit(step.factor) and re.search(
            r"(?i)^year |(?<!per) year$", self.names.column(step.factor.column)
        ):
            size, number = Decimal(shown.plain), self.words.number(shown)
            return str(self.words.say_count("{number} year", "{number} years", size, number=number))
        return self.difference(shown, step.factor)

    def step(self, step: Step) -> dict[str, str]:
        """The `step` and the `x` of "each extra millimetre of length"."""
        words, factor, unit = self.words, step.factor, self.names.unit(step.factor)
        name = self.names.column(factor.column) if factor.natural_logs else self.names.factor(factor)
        if factor.natural_logs or (unit and step.size != 1):
            amount = words.term("each extra…", "{amount}", amount=self.step_amount(step))
        elif step.size != 1:
            number, size = self.step_amount(step), Decimal(brief(step.size, 8).plain)
            amount = str(words.say_count("{number} unit", "{number} units", size, number=number))
            amount = words.term("each extra…", "{amount}", amount=amount)
        else:
            amount = self._one(unit) or words.term("each extra…", "{amount}", amount=self.step_amount(step))
        return {"step": amount, "x": name}

    def _one(self, unit: str | None) -> str | None:
        """One unit as a word, if it has one."""
        words = self.words
        spelled = {
            None: words.term("each extra…", "unit"),
            "%": words.term("each extra…", "percentage point"),
            "mm": words.term("each extra…", "millimetre"),
            "cm": words.term("each extra…", "centimetre"),
            "m": words.term("each extra…", "metre"),
            "in": words.term("each extra…", "inch"),
            "ft": words.term("each extra…", "foot"),
            "lb": words.term("each extra…", "pound"),
            "km": words.term("each extra…", "kilometre"),
            "min": words.term("each extra…", "minute"),
            "h": words.term("each extra…", "hour"),
            "g": words.term("each extra…", "gram"),
            "kg": words.term("each extra…", "kilogram"),
        }
        if unit is None or unit in spelled:
            return spelled[unit]
        singular = unit_for(unit, Decimal(1), words.language)
        return singular if singular != unit and singular != "an" else None

    def is_coded(self, column: str) -> bool:
        """Two groups that have only numbers for names. Nothing says that 1 means yes."""
        is_numeric = column not in self.subject.design.levels
        is_named = self.names.unit(Factor(column)) or self.names.answer(column, Fraction(1))
        return is_numeric and not (is_named or self.effects.is_literal) and bool(self.effects.groups(column))
