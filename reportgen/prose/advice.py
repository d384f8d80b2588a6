"""What to do about each finding: only steps that the model in hand can take, and has not taken."""

import numpy as np

from reportgen.fitting.design import Factor
from reportgen.fitting.findings import Verdict
from reportgen.fitting.remedies import WANDERING
from reportgen.i18n.text import Styled, Text, joined
from reportgen.prose.subject import Subject

MOST_LEVELS = 12  # that a number can usefully become


def _setting(text: str) -> Styled:
    return Styled("code", text)


def _lowest(subject: Subject, column: str) -> float:
    return float(subject.result.extent(Factor(column))[0])


def _narrower_range(subject: Subject) -> Text:
    """A calibration takes only a straight line."""
    return subject.words.say(
        "So a sample may be off by more than its interval says. Narrow the standards to a range where the line is "
        "straight, and dilute the samples into it."
    )


def for_curvature(subject: Subject, verdict: Verdict) -> Text:
    say, design = subject.words.say, subject.design
    if subject.analysis.calibrate:
        return _narrower_range(subject)
    if not verdict.columns and subject.analysis.forecast:
        return say("Try a curved trend, or fit only the recent past.")
    if not verdict.columns:
        if len(design.columns) > 1 and _can_log_response(subject):
            return say("Try an interaction between predictors, or a logarithm of the response.")
        return say("Try adding an interaction or another predictor.")
    column = verdict.columns[0]
    name = subject.names.column(column)
    factors = [factor for regressor in design.regressors for factor in regressor.factors if factor.column == column]
    if any(factor.transform for factor in factors):
        return say("Try a polynomial in {name}, in place of its present transform.", name=name)
    if any(factor.power > 1 for factor in factors):
        return say("Try a higher power of {name}.", name=name)
    if column in design.origins:
        return say("Try a curved trend, or fit only the recent past.")
    slope = subject.fit.estimates[[each.factors for each in design.coefficients].index((Factor(column),))]
    low, high = subject.result.extent(Factor(column))
    # A logarithm straightens only a curve that levels off, and over a narrow range it is itself nearly straight.
    if slope * verdict.figures["direction"] < 0 and 0 < 2 * low <= high:
        return say("Try adding the square of {name}, or taking its logarithm.", name=name)
    if verdict.figures["direction"] > 0 and _can_log_response(subject):
        return say("Try adding the square of {name}, or taking a logarithm of the response.", name=name)
    return say("Try adding the square of {name}.", name=name)


def for_uneven_means(subject: Subject, column: str) -> Text:
    rows, name = subject.result.rows, subject.names.column(column)
    if subject.analysis.calibrate:
        return _narrower_range(subject)
    if rows and len(np.unique(rows.table.numbers(column).values)) > MOST_LEVELS:
        return subject.words.say("Try a polynomial in {name}, or fit each stretch of it separately.", name=name)
    return subject.words.say("Try treating {name} as a category.", name=name)


def _can_log_response(subject: Subject) -> bool:
    response, is_refused = subject.design.response, subject.analysis.calibrate or subject.analysis.baseline
    return not is_refused and response.transform is None and _lowest(subject, response.column) > 0


def for_unequal_variance(subject: Subject, verdict: Verdict) -> Text:
    say, robust = subject.words.say, _setting("standard_errors: hc3")
    if subject.analysis.calibrate:
        if subject.design.weights or verdict.figures.get("growth", 0) <= 0:
            return say("The intervals may mislead: give weights that follow the spread of the readings.")
        weights = _setting(f"weights: {{inverse: {subject.design.columns[0]}}}")
        return say("The intervals may mislead: set {setting}.", setting=weights)
    if subject.design.weights:
        return say("The intervals may mislead: check the weights, or set {setting}.", setting=robust)
    if _can_log_response(subject) and verdict.figures.get("growth", 0) > 0:
        return say("The intervals may mislead: take a logarithm of the response, or set {setting}.", setting=robust)
    return say("The intervals may mislead: set {setting}.", setting=robust)


def for_shape(subject: Subject, verdict: Verdict) -> Text:
    say = subject.words.say
    would_help = verdict.figures["skewness"] >= 0.5 and _can_log_response(subject)
    return joined(
        say("Do not rely on the interval for a single new observation."),
        say("A logarithm of the response may help.") if would_help else None,
    )


def for_dependence(subject: Subject, verdict: Verdict) -> Text:
    say, analysis, rows = subject.words.say, subject.analysis, subject.result.rows
    assert rows is not None
    if analysis.calibrate:
        return say("The instrument may have drifted. Read the standards again, in a random order.")
    if rows.order is None:
        return say(
            "The findings may be far less certain than they look. If the rows follow time, set {time} and {hac}; "
            "if they come in groups, set {cluster}.",
            time=_setting("time"),
            hac=_setting("standard_errors: hac"),
            cluster=_setting("standard_errors: {cluster: …}"),
        )
    if analysis.cluster:
        name = subject.names.column(analysis.cluster)
        return say("The standard errors allow for this only within each {name}.", name=name)
    if verdict.figures["correlation"] >= WANDERING:
        return say(
            "The findings may be far less certain than they look. Add any missing trend or season, "
            "or fit the changes from one time to the next."
        )
    method = subject.result.inference.method
    if verdict.code in method.allows_for:
        return method.reassurance(verdict.code, subject.words)
    if rows.repeated_time is not None:
        return say("The intervals may mislead: add any missing trend or season.")
    setting = "standard_errors: hac" if analysis.time else f"time: {rows.time}, standard_errors: hac"
    return say(
        "The intervals may mislead: add any missing trend or season, or set {setting}.", setting=_setting(setting)
    )


def for_groups(subject: Subject) -> Text | None:
    if subject.analysis.calibrate:
        return None
    return subject.words.say(
        "If the rows follow several sites or people, the intervals may be too narrow: set {setting}.",
        setting=_setting("standard_errors: {cluster: …}"),
    )


def for_outliers(subject: Subject, count: int) -> Text:
    return subject.words.say_count(
        "Check it for a mistake or a special cause before leaving it out.",
        "Check them for a mistake or a common cause before leaving any out.",
        count,
    )


def for_influence(subject: Subject, count: int) -> Text:
    return subject.words.say_count(
        "Check it for a mistake, and compare the fit without it.",
        "Check them for a mistake or a common cause, and compare the fit without them.",
        count,
    )


def for_intercept(subject: Subject) -> Text:
    return subject.words.say("Remove {setting}, and fit again.", setting=_setting("intercept: false"))


def _better_model(subject: Subject) -> Text:
    if subject.result.response_kind == "yes_no":
        return subject.words.say("To predict single cases, use logistic regression.")
    if subject.result.response_kind == "zeros":
        return subject.words.say("To predict single cases, model whether it is above zero apart from its size.")
    return subject.words.say("If it is a count, use Poisson regression to predict it.")


def for_response_kind(subject: Subject) -> Text:
    if subject.result.inference.is_robust or subject.analysis.calibrate:
        return _better_model(subject)
    robust = subject.words.say("For sounder intervals here, set {setting}.", setting=_setting("standard_errors: hc3"))
    return joined(_better_model(subject), robust)
