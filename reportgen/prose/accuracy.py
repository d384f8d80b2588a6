"""How far off a typical prediction is, in the response's own units."""

from fractions import Fraction

import numpy as np

from reportgen.data.table import Floats
from reportgen.fitting.breaks import Break
from reportgen.fitting.design import Factor
from reportgen.fitting.transforms import floats_in_own_units
from reportgen.i18n.text import Text, continuing, joined
from reportgen.maths import reals
from reportgen.maths.rounding import brief, magnitude, rounded
from reportgen.prose.changes import Changes
from reportgen.prose.steps import MOST_SAMPLED
from reportgen.prose.suitability import share_in_brief, whole_share

WIDE_RATIO = Fraction(6, 5)  # beyond this, so many per cent above is too unlike so many below
FAR_LESS, FEWEST_DF = 0.5, 8  # the median of normal misses is 0.67 of their SD
LARGEST_LOG = 5  # beyond this, the lower end rounds to 100% below


def typical_miss(changes: Changes) -> Text | None:
    told = _miss(changes)
    if told and _weights(changes) is not None:
        return joined(changes.words.say("With the same weighting,"), continuing(told))
    return told


def accuracy_with(changes: Changes, line: Break, *, is_of_the_whole: bool) -> Text:
    """Of the line that breaks, and then of the straight one that the rest of the report has."""
    say, bent = changes.words.say, Changes.of(line.result, changes.words)
    told = joined(typical_miss(bent), share_in_brief(bent.subject, is_of_the_whole=is_of_the_whole))
    differs = whole_share(changes.subject) != whole_share(bent.subject)
    straight = say(
        "With one straight line, as in the rest of this report, that is {share}.", share=whole_share(changes.subject)
    )
    return joined(
        say("With the step,") if line.is_step else say("With the bend,"),
        continuing(told),
        straight if differs else None,
    )


def _miss(changes: Changes) -> Text | None:
    subject, words = changes.subject, changes.words
    fit, response = subject.fit, subject.design.response
    if fit.is_exact or not fit.sigma or subject.result.response_kind == "yes_no":
        return None
    y = subject.names.column(response.column)
    miss = _root_mean_square(changes)
    if not miss:
        return None
    if (median := _median_if_far_less(changes)) is not None:
        return words.say(
            "About half the predictions of {y} are within {size}, but some miss by far more.",
            y=y,
            size=changes.difference(rounded(median, magnitude(median) - 1), Factor(response.column)),
        )
    if logs := response.natural_logs:
        if miss * logs > LARGEST_LOG:
            return None
        ratio = reals.exp(miss * logs)
        if ratio > WIDE_RATIO:
            low, high = (changes.amount(brief(100 * each, 2), "percent") for each in (1 - 1 / ratio, ratio - 1))
            return words.say(
                "Actual values of {y} typically lie between about {low} below the prediction and {high} above it.",
                y=y,
                low=low,
                high=high,
            )
        size = changes.amount(brief(100 * (ratio - 1), 2), "percent")
    else:
        place = magnitude(miss) - 1
        size = changes.difference(rounded(miss, place, not -6 < place < 9), Factor(response.column))
    return words.say("A typical prediction of {y} comes within about {size}.", y=y, size=size)


def _weights(changes: Changes) -> Floats | None:
    """A column of weights says how much each row counts. Weights such as 1/x say only how precise it is."""
    rows, analysis = changes.result.rows, changes.result.analysis
    is_a_column = analysis.weights_source and analysis.weights_source == analysis.weights_column
    return rows.table.numbers(str(analysis.weights_column)).values if rows and is_a_column else None


def _median_if_far_less(changes: Changes) -> Fraction | None:
    """Where a few large misses make the SD untypical."""
    rows, fit = changes.result.rows, changes.result.fit
    if not rows or fit.design.response.transform or fit.df < FEWEST_DF:
        return None
    if not changes.result.findings or _weights(changes) is not None:
        return None
    misses = rows.projection.errors(slice(None))
    median = float(np.median(np.abs(misses[:: fit.n // MOST_SAMPLED + 1])))
    return reals.typed(median) if 0 < median < FAR_LESS * np.sqrt(misses @ misses / fit.n) else None


def _root_mean_square(changes: Changes) -> Fraction | None:
    """The residual SD in the response's own units, or in its logarithm's."""
    result = changes.result
    response, rows = result.design.response, result.rows
    is_undone = bool(response.transform and not response.natural_logs)
    if not rows or not (is_undone or result.design.weights):
        return None if is_undone else result.fit.sigma
    if result.crosses_pole(response):
        return None
    misses = rows.projection.errors(slice(None))
    if is_undone:
        fitted = floats_in_own_units(rows.projection.fitted(slice(None)), response.transform)
        misses = rows.table.numbers(response.column).values - fitted
    size = float(np.sqrt(np.average(misses**2, weights=_weights(changes)) * result.fit.n / result.fit.df))
    return reals.typed(size) if np.isfinite(size) else None
