"""Where in the data a model misses, and which way."""

from itertools import combinations

import numpy as np

from reportgen.fitting.design import Factor
from reportgen.fitting.findings import LEAST_FAN, LEVEL
from reportgen.fitting.sampled import MOST_SEARCHED
from reportgen.i18n.text import Text
from reportgen.prose.changes import Changes
from reportgen.prose.steps import landmarks

SHARES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
LONGEST, FEWEST, PLAIN = 0.4, 4, 2.5  # a stretch, as a share of the rows and in rows; its mean miss, in standard errors


def worst_stretch(changes: Changes, column: str) -> Text | None:
    """Of a numeric predictor, where the misses lie most plainly to one side."""
    result, say = changes.result, changes.words.say
    assert result.rows is not None
    sample, projection = slice(None, None, result.fit.n // MOST_SEARCHED + 1), result.rows.projection
    x, roots = result.rows.data.base_values(Factor(column))[sample], projection.root_weights(sample)
    roots = np.ones(len(x)) if roots is None else roots
    misses, scores = projection.residuals[sample] * roots, {}
    for low, high in combinations([None, *landmarks(result, column, *SHARES), None], 2):
        inside = (x > (-np.inf if low is None else float(low))) & (x <= (np.inf if high is None else float(high)))
        if FEWEST <= inside.sum() <= LONGEST * len(x):
            scores[low, high] = misses[inside].sum() / np.linalg.norm(roots[inside])
    ends = max(scores, key=lambda each: abs(scores[each]), default=None)
    if ends is None or abs(scores[ends]) < PLAIN:
        return None
    where = _between(changes, column, *(None if at is None else changes.value(column, at) for at in ends))
    if (scores[ends] < 0) != result.design.response.is_decreasing:
        return say("The model predicts too much {where}.", where=where)
    return say("The model predicts too little {where}.", where=where)


def _between(changes: Changes, column: str, low: str | None, high: str | None) -> str:
    plain, x = changes.words.plain, changes.names.column(column)
    if changes.is_time(column) and low and high:
        return plain("between about {low} and {high}", low=low, high=high)
    if changes.is_time(column):
        return plain("after about {low}", low=low) if low else plain("until about {high}", high=str(high))
    if low and high:
        return plain("where {x} is between about {low} and {high}", x=x, low=low, high=high)
    if low:
        return plain("where {x} is above about {low}", x=x, low=low)
    return plain("where {x} is {high} or less", x=x, high=str(high))


def uneven_misses(changes: Changes) -> Text | None:
    """Where their size follows that of the prediction."""
    rows, design, say = changes.result.rows, changes.result.design, changes.words.say
    patterns = rows.diagnostics.spread_patterns() if rows and rows.diagnostics else []
    if not patterns or patterns[0].p_value >= LEVEL or patterns[0].size < LEAST_FAN:
        return None
    if design.weights or design.response.transform:  # it would not hold of the misses in the data's own units
        return None
    assert rows is not None and rows.diagnostics is not None
    if rows.diagnostics.spread_growth > 0:
        return say("The model misses by more where its predictions are high.")
    return say("The model misses by more where its predictions are low.")
