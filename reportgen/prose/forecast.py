"""A forecast in words, and the points that could not be predicted."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from reportgen.data.table import Integers
from reportgen.fitting.design import Factor
from reportgen.fitting.result import Result
from reportgen.fitting.transforms import in_own_units, interval_in_own_units
from reportgen.i18n.text import Text, continuing, joined
from reportgen.maths import reals
from reportgen.maths.rounding import Rounded, brief, rounded, summarised
from reportgen.prose.changes import Changes
from reportgen.prose.effects import Move
from reportgen.prose.names import AN_AVERAGE
from reportgen.prose.subject import Subject

LONGEST_RUN = 12  # periods; older misses say little about the next ones
RECENT = 3  # periods
# Only an amount for each period adds up: a price, a level or a temperature does not.
_AN_AMOUNT = re.compile(
    r"(?i)sales|revenue|turnover|spend|produc|generat|output|demand|consum|\bus(ag)?e\b|Wh\b|passengers|rider|visit"
    r"|orders|calls|deaths|births|rainfall|ventes|consommation"
)
_A_RATE = re.compile(r"(?i)[/%]|\b(per|par|rate|price|index|share|daily|taux|prix|indice)\b")


def period(subject: Subject, position: int) -> str:
    assert subject.result.points is not None
    return subject.names.moment(subject.result.points.table, str(subject.analysis.time), position)


def forecast_at(subject: Subject, position: int) -> Text:
    words, names, response = subject.words, subject.names, subject.design.response
    found, own = subject.result.predictions[position], Factor(response.column)
    value = in_own_units(found.fit, response.transform)
    ends = found.new_interval and interval_in_own_units(found.new_interval, response.transform)
    values = {"y": names.column(response.column), "period": period(subject, position)}
    if value is None:
        return words.say("For {period}, the model gives no possible value of {y}.", **values)
    if not ends or subject.fit.is_exact:
        return words.say(
            "For {period}, the forecast of {y} is {value}.", value=names.about(subject.rounded(value), own), **values
        )
    shown = words.numbers(summarised(value, *ends, subject.analysis.decimals))
    amount, low, high = (names.amount(number, own) for number in shown)
    return words.say(
        "For {period}, the forecast of {y} is {value} ({level} interval: {low} to {high}).",
        value=amount,
        level=subject.confidence,
        low=shown[1] if low.startswith(f"{shown[1]}\u00a0") else low,  # a unit in words need stand only once
        high=high,
        **values,
    )


def over_the_horizon(subject: Subject) -> Text | None:
    names, response = subject.names, subject.design.response
    found = [in_own_units(each.fit, response.transform) for each in subject.result.predictions]
    values, own = [value for value in found if value is not None], Factor(response.column)
    if len(values) < max(len(found), 3):
        return None
    label, count = names.with_unit(own).replace("_", " "), subject.words.count(len(values))
    adds_up = bool(_AN_AMOUNT.search(label)) and not (_A_RATE.search(label) or AN_AVERAGE.search(label))

    def summed_up(figures: list[Fraction]) -> str:
        value = sum(figures, Fraction(0)) / (1 if adds_up else len(figures))
        return names.about(_like_a_forecast(subject, value, coarser=adds_up and len(figures) >= 10), own)

    amount = summed_up(values)
    if latest := _as_many_actual_figures(subject.result):
        amount = subject.words.plain(
            "{amount}, against {actual} for the last {number} actual figures",
            amount=amount,
            actual=summed_up(latest),
            number=count,
        )
    if adds_up:
        return subject.words.say("The {number} forecasts add up to {total}.", number=count, total=amount)
    return subject.words.say("The {number} forecasts average {mean}.", number=count, mean=amount)


def _as_many_actual_figures(result: Result) -> list[Fraction]:
    """The newest, if they cover the same seasons as the forecasts."""
    rows, points, count = result.rows, result.points, len(result.predictions)
    if not (rows and points) or rows.order is None or len(rows.order) < count:
        return []
    newest = rows.order[-count:].tolist()
    for name in result.design.levels:
        past, coming = rows.table.columns[name], points.table.columns[name]
        if Counter(map(past.text, newest)) != Counter(map(coming.text, range(count))):
            return []
    return [reals.typed(value) for value in rows.table.numbers(result.design.response.column).values[newest]]


def _like_a_forecast(subject: Subject, value: Fraction, *, coarser: bool = False) -> Rounded:
    """To the first forecast's last digit, or the one before."""
    first, transform = subject.result.predictions[0], subject.design.response.transform
    fit = in_own_units(first.fit, transform)
    ends = first.new_interval and interval_in_own_units(first.new_interval, transform)
    if fit is None or not ends or subject.fit.is_exact or subject.analysis.decimals is not None:
        return subject.rounded(value)
    like = summarised(fit, *ends, None)[0]
    return rounded(value, like.place + coarser, like.is_scientific)


def seasons(changes: Changes) -> Iterator[Text]:
    """The high and the low of each cycle, where they do not depend on another term."""
    say = changes.words.say
    for name, season in changes.result.analysis.seasons.items():
        if name not in changes.subject.design.levels or changes.effects.partners(name):
            continue
        effect, is_weekly = changes.effects.of(name), season.cycle == "weekday"
        if changes.effects.is_clear(effect) is False:
            # A trend that is missed swells the misses, and they can drown a season.
            if not any(each.code in ("curvature", "autocorrelation") for each in changes.result.findings):
                yield (
                    say("There is no clear weekly pattern.")
                    if is_weekly
                    else say("There is no clear seasonal pattern.")
                )
            continue
        gap = changes.extremes(effect)
        assert isinstance(gap.by, Move)
        values = {"high": changes.value(name, gap.by.end), "low": changes.value(name, gap.by.start)}
        values["size"] = changes.size(gap)
        if is_weekly:
            text = say("The weekly high, {high}, is {size} above the low, {low}.", **values)
        else:
            text = say("The seasonal high, {high}, is {size} above the low, {low}.", **values)
        has_trend = changes.result.analysis.time in changes.subject.design.numeric_columns
        yield joined(say("Trend aside,"), continuing(text)) if has_trend else text


def has_a_curved_trend(subject: Subject) -> bool:
    factors = (factor for each in subject.design.regressors for factor in each.factors)
    return any(each.column == subject.analysis.time and each.power > 1 for each in factors)


def caution(subject: Subject) -> Text:
    if has_a_curved_trend(subject):
        return subject.words.say(
            "The forecast assumes that the fitted curve goes on bending, even if it then turns back. A real trend "
            "seldom does so, and the intervals do not cover that."
        )
    return subject.words.say(
        "A forecast assumes that the past pattern goes on. Its intervals do not cover a change in it."
    )


def _like_the_first(result: Result) -> Integers:
    """The rows of the first forecast's season, in order of time."""
    rows, points = result.rows, result.points
    assert rows is not None and rows.order is not None and points is not None
    alike = rows.order
    for name in result.design.levels:
        alike = alike[rows.data.base_values(Factor(name, level=points.table.columns[name].text(0)))[alike]]
    return alike


def last_figure(subject: Subject) -> Text | None:
    """What a reader will compare the first forecast with."""
    rows, names, response = subject.result.rows, subject.names, subject.design.response.column
    if not rows or rows.order is None or not len(alike := _like_the_first(subject.result)):
        return None
    typed = reals.typed(rows.table.numbers(response).values[alike[-1]])
    value = names.about(_like_a_forecast(subject, typed), Factor(response))
    when = names.moment(rows.table, str(rows.time), int(alike[-1]))
    return subject.words.say("For {period}, the actual figure was {value}.", period=when, value=value)


def recent_misses(changes: Changes) -> Text | None:
    """Where the newest periods, or those of the first forecast's season, all lie well to one side of the fit."""
    result, words = changes.result, changes.words
    rows, points, response = result.rows, result.points, result.design.response
    if (
        not (rows and points and result.fit.sigma)
        or rows.order is None
        or (response.transform and not response.natural_logs)
    ):
        return None
    for recent in (rows.order, _like_the_first(result)):
        misses = rows.projection.errors(recent[-RECENT:])
        mean = reals.typed(float(misses.mean()))
        if abs(np.sign(misses).sum()) == RECENT and abs(mean) >= result.fit.sigma / 2:
            break
    else:
        return None
    if recent is rows.order:
        misses = rows.projection.errors(recent[-LONGEST_RUN:])[::-1]
        misses = misses[np.logical_and.accumulate(misses * float(mean) > 0)]
        mean = reals.typed(float(misses.mean()))
    if logs := response.natural_logs:
        size = changes.amount(brief(abs(100 * (reals.exp(mean * logs) - 1)), 2), "percent")
    else:
        size = changes.amount(brief(abs(mean), 2), "own")
    periods = words.plain("The last {number} periods", number=str(len(misses)))
    if recent is not rows.order:
        season = words.listing([points.table.columns[name].text(0) for name in result.design.levels])
        periods = words.plain("The last {number} figures for {season}", number=str(RECENT), season=season)
    values = {"periods": periods, "size": size}
    if mean > 0:
        return words.say("{periods} ran about {size} above the fit, so the forecast may be too low.", **values)
    return words.say("{periods} ran about {size} below the fit, so the forecast may be too high.", **values)


def unpredicted(subject: Subject) -> Text | None:
    if not (rows := subject.result.unpredicted):
        return None
    return subject.words.say_count(
        "Row {rows} of the points is not predicted: it lacks a value, or has one that the model cannot take.",
        "Rows {rows} of the points are not predicted: each lacks a value, or has one that the model cannot take.",
        len(rows),
        rows=subject.words.listing(list(map(str, rows[:1000])), 5) if len(rows) <= 1000 else f"{rows[0]}, {rows[1]}…",
    )
