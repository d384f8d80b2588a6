"""A prediction in words, and why one may not be relied on."""

from dataclasses import replace

import numpy as np

from reportgen.fitting.breaks import Break, predicted_by
from reportgen.fitting.design import Factor
from reportgen.fitting.transforms import in_own_units, interval_in_own_units
from reportgen.i18n.text import Text
from reportgen.maths.rounding import magnitude, rounded, summarised
from reportgen.prose.subject import Subject
from reportgen.working.estimates import Estimates
from reportgen.working.predictions import WorkedPrediction


def prediction_in_words(subject: Subject, estimates: Estimates, position: int) -> Text:
    words, names, response = subject.words, subject.names, subject.design.response
    found, own = subject.result.predictions[position], Factor(response.column)
    stated = WorkedPrediction(estimates, position).step.target.value if estimates.is_stepwise else found.fit
    value, spread = in_own_units(stated, response.transform), subject.result.spread(own).sd
    values = {"point": names.point(position), "y": names.column(response.column)}
    if value is None:
        return words.say("At {point}, the model gives no possible value of {y}.", **values)
    is_of_one_case = bool(found.new_interval) and subject.result.response_kind != "yes_no"
    interval = found.new_interval if is_of_one_case else found.mean_interval
    ends = interval and interval_in_own_units(interval, response.transform)
    if not ends or subject.fit.is_exact:
        shown = subject.rounded(value, spread)
        amount = names.about(replace(shown, is_exact=shown.is_exact and stated == found.fit), own)
        return words.say("At {point}, the predicted {y} is {value}.", value=amount, **values)
    figures = summarised(value, *ends, subject.analysis.decimals)
    amount, low, high = (names.amount(number, own) for number in words.numbers(figures))
    values |= {"value": words.hedged(amount, is_exact=figures[0].is_exact and stated == found.fit)}
    values |= {"level": subject.confidence, "low": low, "high": high}
    if is_of_one_case:
        return words.say(
            "At {point}, the predicted {y} is {value} ({level} interval for a single case: {low} to {high}).", **values
        )
    return words.say(
        "At {point}, the predicted {y} is {value} ({level} interval for such cases on average: {low} to {high}).",
        **values,
    )


def following_the_break(subject: Subject, line: Break, position: int) -> Text | None:
    """Where the line that page one describes predicts what the straight one rules out for the average."""
    result, response = subject.result, subject.design.response
    assert result.points is not None
    straight, fit = result.predictions[position].mean_interval, predicted_by(line, result.points, position)
    value, ends = (
        in_own_units(fit, response.transform),
        straight and interval_in_own_units(straight, response.transform),
    )
    if value is None or not (straight and ends) or straight[0] <= fit <= straight[1]:
        return None
    shown = replace(rounded(value, magnitude(ends[1] - ends[0])), is_exact=False)
    amount = subject.names.about(shown, Factor(response.column))
    if line.is_step:
        return subject.words.say("That ignores the step; with it, the prediction is {value}.", value=amount)
    return subject.words.say("That ignores the bend; with it, the prediction is {value}.", value=amount)


def below_any_case(subject: Subject, position: int) -> Text | None:
    """For an interval that runs below zero, where the response never does."""
    result, response = subject.result, subject.design.response
    ends = result.predictions[position].new_interval
    if not (ends and result.rows) or response.transform or result.response_kind == "yes_no":
        return None
    if not ends[0] < 0 <= result.extent(response)[0]:
        return None
    return subject.words.say("No case in the data is below zero, so that lower end is only a rough guide.")


def extrapolation(subject: Subject, position: int) -> Text:
    prediction, names = subject.result.predictions[position], subject.names
    if not prediction.outside:
        return subject.words.say(
            "The prediction at {point} is an extrapolation: no row in the data has such a combination of values.",
            point=names.point(position),
        )
    name = prediction.outside[0]
    rows = subject.result.rows
    values = rows.table.numbers(name).values if rows else np.array(subject.result.extent(Factor(name)), dtype=float)
    low, high = (str(names.value(name, float(end))) for end in (values.min(), values.max()))
    return subject.words.say(
        "The prediction at {point} is an extrapolation: in the data, {name} runs only from {low} to {high}.",
        point=names.point(position),
        name=names.column(name),
        low=low,
        high=names.amount(high, Factor(name)),
    )


def impossible(subject: Subject, position: int) -> Text | None:
    """For a prediction that a yes-or-no response or a count cannot average."""
    result = subject.result
    if result.response_kind is None or subject.design.response.transform:
        return None
    value, (low, high) = result.predictions[position].fit, result.extent(subject.design.response)
    if low <= value <= high if result.response_kind == "yes_no" else value >= 0:
        return None
    return subject.words.say(
        "The prediction at {point} is not a possible value, so do not use it.", point=subject.names.point(position)
    )


def no_interval(subject: Subject, position: int) -> Text | None:
    """Why a prediction has no interval for a new observation."""
    found, source = subject.result.predictions[position], subject.analysis.weights_source
    if found.new_interval or subject.fit.is_exact:
        return None
    if found.mean_interval is None:
        return subject.words.say("A prediction that rests on one cluster alone has no clustered interval.")
    return subject.words.say(
        "The interval for one new observation depends on its weight, so it needs a positive value of {name}.",
        name=subject.names.column(str(source)),
    )
