"""A change in the response, in a sentence. None claims a cause."""

import re
from fractions import Fraction

import numpy as np

from reportgen.data.table import Integers, Labels
from reportgen.fitting.design import Factor
from reportgen.fitting.result import Result
from reportgen.i18n.english import after_its_unit, singular
from reportgen.i18n.text import Text
from reportgen.i18n.wording import Wording
from reportgen.maths.rounding import brief
from reportgen.prose.amounts import Amounts
from reportgen.prose.effects import Change, Effect, Effects, Move, Step
from reportgen.prose.steps import tidied
from reportgen.prose.subject import Subject

FEWEST_IN_A_LEVEL = 5  # rows or clusters, where most levels have many more
_NO_AMOUNT = re.compile(r"^number of|^nombre d| per |(?i:\b(hour|index|rate|rating|ratio|scale|score)$)")
_OWNED = re.compile("['’]s ")
_CONTROL = re.compile(r"(?i)\b(control|placebo|témoin)")
MEASURES = ("g", "kg", "mg", "lb", "lbs", "tonnes", "mm", "cm", "m", "km", "ml", "l", "m²", "kWh")  # "41 g more mass"


def _is_scarce(counts: Integers) -> np.ndarray:
    return np.asarray((counts < FEWEST_IN_A_LEVEL) & (counts < np.median(counts) / 4))


def _clusters_in_each(column: Labels, clusters: Labels) -> Integers:
    pairs = np.unique(column.codes.astype(np.int64) * len(clusters.levels) + clusters.codes)
    return np.bincount(pairs // len(clusters.levels))


class Changes(Amounts):
    @classmethod
    def of(cls, result: Result, words: Wording) -> "Changes":
        return cls(Subject(result, words), Effects(result))

    def sentence(self, change: Change) -> Text:
        values = {"y": self.response(change.scale), "size": self.size(change), "interval": self.interval(change)}
        if isinstance(change.by, Move):
            ends = {
                "start": self.value(change.column, change.by.start),
                "end": self.value(change.column, change.by.end),
            }
            return self._comparison(change, values | ends | {"x": self.names.column(change.column)})
        if not change.size.value:
            x = self.names.column(change.column)
            return self.words.say("The fitted {y} does not change with {x}{interval}.", x=x, **values)
        if period := self.period(change.by):
            if change.size.value > 0:
                return self.words.say(
                    "The trend in {y} is a rise of {size} per {period}{interval}.", period=period, **values
                )
            return self.words.say(
                "The trend in {y} is a fall of {size} per {period}{interval}.", period=period, **values
            )
        return self._slope(change, values | {"each": self.each(change.by)})

    def rise_or_fall(self, change: Change, size: str | None = None) -> str:
        """For one step, which it names only if that is in time."""
        plain, size, is_up = self.words.plain, size or self.size(change), change.size.value > 0
        if isinstance(change.by, Step) and (period := self.period(change.by)):
            if is_up:
                return plain("a rise of {size} per {period}", size=size, period=period)
            return plain("a fall of {size} per {period}", size=size, period=period)
        return plain("an increase of {size}", size=size) if is_up else plain("a decrease of {size}", size=size)

    def each(self, step: Step) -> str:
        """The subject of "goes with"."""
        plain, x = self.words.plain, self.names.column(step.factor.column)
        if step.is_doubling:
            return plain("Each doubling of {x}", x=x)
        if not step.factor.transform and (things := self.names.things(step.factor.column)):
            if step.size != 1:
                return plain(
                    "Each extra {number} {things}", number=self.words.number(brief(step.size, 8)), things=things
                )
            if thing := singular(things):
                return plain("Each extra {thing}", thing=thing)
        if self._is_a_rise(step):
            return plain("Each rise of {step} in {x}", step=self.step_amount(step), x=x)
        rest = after_its_unit(x, self.names.unit(step.factor)) if self.words.language == "en" else None
        if rest is not None:
            return f"Each extra {self.step(step)['step']}{rest}"
        return plain("Each extra {step} of {x}", **self.step(step))

    def _is_a_rise(self, step: Step) -> bool:
        """For steps that are not so much more of a thing: a percentage, a rate, or a bare number."""
        unit = self.names.unit(step.factor)
        if step.factor.transform:
            return bool(step.factor.natural_logs)
        if not unit:
            return step.size != 1 or bool(_NO_AMOUNT.search(self.names.column(step.factor.column)))
        return unit == "%" or " per " in unit or " a " in unit

    def _slope(self, change: Change, values: dict[str, str]) -> Text:
        say, response, is_up = self.words.say, self.subject.design.response.column, change.size.value > 0
        if (
            change.scale == "own"
            and abs(self.shown(change).value.value) != 1
            and (things := self.names.things(response))
        ):
            values |= {"size": self.size(change, is_bare=True), "interval": self.interval(change, is_bare=True)}
            if is_up:
                return say("{each} goes with {size} more {things}{interval}.", things=things, **values)
            return say("{each} goes with {size} fewer {things}{interval}.", things=things, **values)
        if change.scale == "own" and self.names.unit(Factor(response)) in MEASURES and not _OWNED.search(values["y"]):
            if is_up:
                return say("{each} goes with {size} more {y}{interval}.", **values)
            return say("{each} goes with {size} less {y}{interval}.", **values)
        if is_up:
            return say("{each} goes with an increase of {size} in {y}{interval}.", **values)
        return say("{each} goes with a decrease of {size} in {y}{interval}.", **values)

    def _comparison(self, change: Change, values: dict[str, str]) -> Text:
        say = self.words.say
        if not change.size.value:
            return say("On average, {y} is the same where {x} is {end} as where it is {start}{interval}.", **values)
        if self.is_coded(change.column):
            return self._between_codes(change, values)
        if not self.effects.groups(change.column):
            return (self._over_time if self.is_time(change.column) else self._over_a_range)(change, values)
        if change.size.value > 0:
            return say(
                "On average, {y} is {size} higher where {x} is {end} than where it is {start}{interval}.", **values
            )
        return say("On average, {y} is {size} lower where {x} is {end} than where it is {start}{interval}.", **values)

    def _over_a_range(self, change: Change, values: dict[str, str]) -> Text:
        say, what = self.words.say, self.level(change.scale)
        if change.size.value > 0:
            return say("As {x} goes from {start} to {end}, {what} rises by {size}{interval}.", what=what, **values)
        return say("As {x} goes from {start} to {end}, {what} falls by {size}{interval}.", what=what, **values)

    def _over_time(self, change: Change, values: dict[str, str]) -> Text:
        if change.size.value > 0:
            return self.words.say("The trend in {y} is a rise of {size} from {start} to {end}{interval}.", **values)
        return self.words.say("The trend in {y} is a fall of {size} from {start} to {end}{interval}.", **values)

    def _between_codes(self, change: Change, values: dict[str, str]) -> Text:
        say = self.words.say
        if change.size.value > 0:
            return say(
                "On average, {y} is {size} higher in the group coded {end} for {x} than in the group coded "
                "{start}{interval}.",
                **values,
            )
        return say(
            "On average, {y} is {size} lower in the group coded {end} for {x} than in the group coded "
            "{start}{interval}.",
            **values,
        )

    def extremes(self, effect: Effect) -> Change:
        """From a category's lowest level to its highest."""
        ranked = self.ranked_levels(effect)
        return self.effects.between(effect.column, ranked[0], ranked[-1], {})

    def from_the_reference(self, effect: Effect) -> Change | None:
        """The widest gap from a level that the config chose or that is a control, if that gap is clear."""
        reference = self.subject.design.levels[effect.column][0]
        is_set = any(part.name == effect.column and part.reference is not None for part in self.subject.analysis.parts)
        is_chosen = is_set or _CONTROL.search(self.value(effect.column, reference))
        widest = self.widest_from_the_reference(effect)
        return widest if is_chosen and widest.size.excludes_zero else None

    def widest_from_the_reference(self, effect: Effect) -> Change:
        ranked = self.ranked_levels(effect)
        gaps = [each for each in effect.changes if isinstance(each.by, Move) and each.by.end in ranked]
        return max(gaps, key=lambda each: abs(each.size.value))

    def ranked_levels(self, effect: Effect) -> list[str]:
        """The lowest first. A summary does not rest on a tiny level, while there are three others."""
        levels, rows = self.subject.design.levels[effect.column], self.result.rows
        column = rows.table.columns[effect.column] if rows else None
        if rows and isinstance(column, Labels) and not self.effects.is_literal and not self.subject.fit.is_exact:
            counts = np.bincount(column.codes)
            is_tiny = (counts == 1) | _is_scarce(counts)
            if cluster := self.subject.analysis.cluster:
                is_tiny |= _is_scarce(_clusters_in_each(column, rows.table.labels[cluster]))
            lone = {column.levels[code] for code in np.flatnonzero(is_tiny)}
            levels = tuple(each for each in levels if each not in lone) if len(levels) - len(lone) > 2 else levels
        is_flipped = self.subject.design.response.is_decreasing and not self.effects.is_literal
        contrasts = self.effects.contrasts
        heights: dict[str, Fraction] = {
            level: contrasts.value(contrasts.change(effect.column, levels[0], level, {})) for level in levels
        }
        return sorted(levels, key=heights.__getitem__, reverse=is_flipped)

    def turn(self, column: str, value: Fraction) -> str:
        """Where a curve turns."""
        if self.effects.is_literal and column not in self.subject.design.origins:
            return self.names.about(self.subject.rounded(value, self.result.spread(Factor(column)).sd), Factor(column))
        near = tidied(self.result, column, value)
        return self.words.hedged(self.value(column, near), is_exact=near == value)

    def best_guess(self, change: Change) -> Text:
        """For a change whose direction the data does not establish."""
        say, shown = self.words.say, self.shown(change)
        values = {"size": self.words.hedged(self.signed(change), is_exact=shown.value.is_exact)}
        values |= {"y": self.response(change.scale), "interval": self.interval(change)}
        if not shown.value.digits and isinstance(change.by, Move):
            return say("The best estimate is almost no difference{interval}.", interval=values["interval"])
        if isinstance(change.by, Move):
            values |= {"x": self.names.column(change.column), "size": self.size(change)}
            if self.effects.groups(change.column):
                return self._best_guess_of_a_gap(change, change.by, values)
            values |= {"start": self.value(change.column, change.by.start)}
            values |= {"end": self.value(change.column, change.by.end)}
            if change.size.value > 0:
                return say(
                    "The best estimate is {size} higher where {x} is {end} than where it is {start}{interval}.",
                    **values,
                )
            return say(
                "The best estimate is {size} lower where {x} is {end} than where it is {start}{interval}.", **values
            )
        if period := self.period(change.by):
            return say("The best estimate of the trend is {size} per {period}{interval}.", period=period, **values)
        values |= {"step": self.step_amount(change.by), "x": self.names.column(change.column)}
        values["change"] = self.rise_or_fall(change) if shown.value.digits else self.words.plain("almost no change")
        return say("The best estimate is {change} in {y} for each rise of {step} in {x}{interval}.", **values)

    def _best_guess_of_a_gap(self, change: Change, move: Move, values: dict[str, str]) -> Text:
        say = self.words.say
        values |= self.pair(change.column, move)
        if change.size.value > 0:
            return say("The best estimate is {size} higher for {one} than for {other}{interval}.", **values)
        return say("The best estimate is {size} lower for {one} than for {other}{interval}.", **values)
