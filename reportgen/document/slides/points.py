"""The points that each section makes. A title states its point, and claims only what the fit bears out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reportgen.document.context import Context
from reportgen.prose.suitability import MODERATE, STRONG
from reportgen.working.step import Step

MOST_ROWS_BESIDE_A_CHART = 13


@dataclass(frozen=True)
class Shown:
    """What a section holds, by id."""

    steps: Mapping[str, Step]
    figures: frozenset[str]


@dataclass(frozen=True)
class Point:
    title: str
    cues: tuple[str, ...] = ()  # of the passages that make it, with * as a wildcard; the first point to claim one wins
    opens: bool = False  # takes the words with which the section starts
    is_aside: bool = False  # shown only where the config lists its sections


def points_of(context: Context, section: str, shown: Shown) -> list[Point]:
    tell = _TELLERS.get(section)
    return list(tell(context, shown)) if tell else []


def _share_explained(context: Context) -> str:
    words, share = context.words, context.words.percent(context.fit.r_squared, hedged=True)
    if not context.design.intercept:
        return words.plain("The model accounts for {share} of the squares about zero", share=share)
    return words.plain("The model accounts for {share} of the variation", share=share)


def _concerns(context: Context) -> int:
    return sum(each.code not in ("extrapolation", "exact_fit") for each in context.result.findings)


def _summary(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("This is what the fit finds"), ("figure summary",), opens=True)
    yield Point(plain("The table sums up each predictor"), ("table effects",))
    if len(context.design.columns) > 1:  # else there is room beside the chart
        yield Point(_share_explained(context), (f"label {plain('How well it fits.')}",))
    if _concerns(context) > 1:
        yield Point(plain("The checks say to use the model with care"), (f"label {plain('What to be careful of.')}",))


def _first_look(context: Context) -> str:
    words, design = context.words, context.design
    is_as_drawn = design.is_line and not design.response.transform and not design.regressors[0].factors[0].transform
    if not (is_as_drawn and not design.weights and context.fit.r_squared >= MODERATE):
        return words.plain("Look at the data before fitting a model")
    if context.fit.estimates[1] > 0:
        return words.plain("The points tend to rise from left to right")
    return words.plain("The points tend to fall from left to right")


def _data(context: Context, shown: Shown) -> Iterator[Point]:
    words = context.words
    rests = words.say_count(
        "The fit rests on {count} observation", "The fit rests on {count} observations", context.fit.n
    )
    yield Point(str(rests), ("table variables", "table given"), opens=True)
    if len(context.design.columns) > 1 or MOST_ROWS_BESIDE_A_CHART < context.fit.n <= context.outline.most_rows:
        yield Point(words.plain("Each row is one observation"), ("table data",))
    yield Point(_first_look(context), ("table data", "figure scatter"))


def _model(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    if len(context.q.xs) == 1:
        yield Point(plain("Each observation is a point on a line, plus an error"), opens=True)
    else:
        yield Point(plain("Each observation is a sum of terms, plus an error"), opens=True)
    yield Point(plain("The model makes four assumptions about the errors"), ("list",))
    heading = plain("Errors and residuals, association and cause")
    yield Point(plain("A residual is not an error, and association is not cause"), (f"heading {heading}",))


def _relation(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    if not context.fit.df:
        yield Point(plain("So few rows cannot show the kind of relation"), opens=True)
    elif context.fit.is_exact:
        yield Point(plain("The relation is deterministic"), opens=True)
    else:
        yield Point(plain("We treat the relation as stochastic"), opens=True)


def _means(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("Repeated values give a mean without any line"), opens=True)
    yield Point(plain("The line can be checked against those means"), ("table means", "figure means"))


def _derivation(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("The statistics give back the raw sums"), ("table given", "step s_*", "step sum_*"))
    yield Point(plain("Least squares makes the squared errors smallest"), ("theory 1", "theory 2"))
    yield Point(plain("The normal equations fix the coefficients"), ("theory 3", "statement"))
    yield Point(plain("Solving them gives the intercept and the slope"), ("theory *",))


def _fit(context: Context, shown: Shown) -> Iterator[Point]:
    words, plain, estimates = context.words, context.words.plain, context.estimates
    meanings = f"heading {plain('What the coefficients mean')}"
    by_rows = ("step coefficient_*", "step intercept", "step matrix_row_*")
    yield Point(plain("An interaction lets one link depend on another"), (f"heading {plain('The interaction')}",))
    if any(name.endswith("_percent") for name in shown.steps):
        yield Point(plain("With a logged response, changes are in per cent"), (meanings,))
    if slope := shown.steps.get("slope"):
        if context.design.intercept and (context.rows or "mean_x" in shown.steps):
            yield Point(plain("The fit needs only a few totals"), ("table fit", "step mean_*"), opens=True)
        yield Point(plain("The slope is {value}", value=words.about(slope.target.short)), ("step slope",), opens=True)
        yield Point(plain("The fitted line sums up the data"), ("equation", "figure fit", meanings))
        return
    if estimates.by_hand:
        yield Point(plain("The fit needs only a few totals"), ("table fit",), opens=True)
        yield Point(plain("Taking out the means leaves two equations"), ("step mean_*", "step s_*"))
        yield Point(plain("Matrices give the same coefficients"), (f"heading {plain('The same fit with matrices')}",))
        yield Point(plain("Each row of the product is one coefficient"), ("step matrix_row_*",))
        yield Point(plain("Solving them gives the coefficients"), by_rows)
    elif estimates.by_matrices:
        yield Point(plain("The normal equations can be written as matrices"), opens=True)
        yield Point(plain("Each row of the product is one coefficient"), by_rows)
    else:
        yield Point(plain("Least squares finds all the coefficients at once"), opens=True)
    if "fit" in shown.figures:
        yield Point(plain("The fitted model can be set against the data"), ("figure fit", "equation"))
    yield Point(plain("Each coefficient has its own meaning"), (meanings, "equation"))


def _residuals(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("A residual is what the fit misses"), ("table residuals",), opens=True)
    cancel, is_bare = ("figure residuals", "statement"), "residuals" not in shown.figures
    if not context.design.intercept:
        yield Point(plain("With no intercept, the residuals need not cancel"), ("figure residuals",))
    elif context.design.weights:
        yield Point(plain("The weighted residuals cancel"), cancel, is_aside=is_bare)
    else:
        yield Point(plain("Positive and negative residuals cancel"), cancel, is_aside=is_bare)
    yield Point(plain("A pattern in the residuals would count against the model"), ("figure *",))


def _variation(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("Each deviation is part explained and part not"), ("figure variation",))
    yield Point(
        plain("The fitted values give a shortcut to both parts"), (f"heading {plain('Shortcuts')}",), is_aside=True
    )
    yield Point(plain("The explained and unexplained squares add up"), ("table variation", "step ss_*"))
    from_slope = ("theory *", "step r_squared_from_slope")
    yield Point(plain("The explained variation follows from the slope"), from_slope, is_aside=True)
    title = _share_explained(context)
    if _concerns(context):
        value = context.words.about(context.rounded(context.fit.r_squared))
        title = plain("R² is {value}, and the checks call for care", value=value)
    yield Point(title, ("step r_squared", f"heading {plain('Does the model suit the data?')}"))


def _correlation(context: Context, shown: Shown) -> Iterator[Point]:
    words, share = context.words, context.fit.r_squared
    if context.fit.r is not None:
        value = words.about(shown.steps["r"].target.short if "r" in shown.steps else context.rounded(context.fit.r))
        if context.fit.is_exact or share < STRONG:
            yield Point(words.plain("The correlation is {value}", value=value), opens=True)
        else:
            yield Point(words.plain("The correlation is strong, at {value}", value=value), opens=True)
    yield Point(words.plain("The slope is the correlation, rescaled"), ("step slope_from_r",), is_aside=True)


def _coefficient(context: Context, index: int) -> Iterator[Point]:
    words, name = context.words, context.q.step_id(index)
    found = context.result.inference.coefficients[index - 1 + context.design.intercept]
    is_clear, level = context.result.inference.is_clear(found.p_value), context.confidence
    if context.design.has_one_x:
        test = (
            words.plain("The slope clearly differs from zero") if is_clear else words.plain("The slope could be zero")
        )
        interval = words.plain("The {level} interval shows how well the slope is known", level=level)
    else:
        term = context.names.regressor(found.regressor)
        test = (
            words.plain("The coefficient of {term} clearly differs from zero", term=term)
            if is_clear
            else words.plain("The coefficient of {term} could be zero", term=term)
        )
        interval = words.plain("The coefficient of {term} has a {level} interval", term=term, level=level)
    yield Point(test, (f"step {name}_std_error", f"step {name}_t"))
    yield Point(interval, (f"step {name}_conf_*",))


def _inference(context: Context, shown: Shown) -> Iterator[Point]:
    plain, inference = context.words.plain, context.result.inference
    yield Point(plain("The residuals estimate the spread of the errors"), opens=True)
    for index in context.q.xs:
        if f"{context.q.step_id(index)}_std_error" in shown.steps:
            yield from _coefficient(context, index)
    yield Point(plain("Every coefficient has a test and an interval"), ("step intercept_*", "table coefficients"))
    yield Point(plain("The band shows how well the fit is known"), ("figure bands",))
    yield Point(plain("An interval that crosses zero leaves the sign in doubt"), ("figure coefficients",))
    if inference.overall is None:
        yield Point(plain("The explained and unexplained squares add up"), ("table anova",))
    elif inference.is_clear(inference.overall.p_value):
        yield Point(plain("The model explains more than chance would"), ("table anova",))
    else:
        yield Point(plain("Chance alone could explain as much as the model"), ("table anova",))
    yield Point(plain("Each term is tested as a whole"), ("table sequential", "table terms"))
    yield Point(plain("Extra coefficients must earn their place"), ("step adj_r_squared",))
    yield Point(plain("Repeated settings test the shape of the model"), ("step lack_of_fit_f",))


def _diagnostics(context: Context, shown: Shown) -> Iterator[Point]:
    words, plain = context.words, context.words.plain
    if count := _concerns(context):
        raised = words.say_count("The checks raise {count} concern", "The checks raise {count} concerns", count)
        yield Point(str(raised), opens=True)
    else:
        yield Point(plain("Each assumption needs its own check"), opens=True)
    yield Point(plain("Residuals should be patternless and near normal"), ("figure residual_checks",))
    yield Point(plain("The spread should be even, with no row in control"), ("figure influence_checks",))
    yield Point(plain("Residuals should not run together in time"), ("figure in_time",))
    yield Point(plain("Unusual rows deserve a second look"), ("table unusual_rows",))
    yield Point(plain("The fitted model can be set against the data"), ("figure observed",))
    yield Point(plain("Each term can be seen with the others taken out"), ("figure added_variables",))
    yield from _both_fits(context)


def _both_fits(context: Context) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("The two fits can be compared by eye"), ("figure both_fits",))
    yield Point(
        plain("Fitting again shows what the unusual rows do"),
        (f"heading {plain('With and without the unusual rows')}",),
    )


def _outliers(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("A row can be an outlier, influential, or both"), ("figure unusual_row",), opens=True)
    yield Point(plain("Each row is one observation"), ("table data",))
    yield from _both_fits(context)


def _interaction(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("An interaction lets one link depend on another"), ("figure interaction",), opens=True)
    yield Point(plain("Each coefficient has its own meaning"), ("list",))


def _comparison(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("Models are judged by how they predict left-out rows"), opens=True)
    yield Point(plain("A coefficient depends on what else is in the model"), ("table side_by_side",))
    yield Point(plain("The models can be compared by eye"), ("figure comparison",))


def _prediction(context: Context, shown: Shown) -> Iterator[Point]:
    words, plain = context.words, context.words.plain
    only = shown.steps.get("prediction_1_own_units") or shown.steps.get("prediction_1")
    if only and len(context.result.predictions) == 1:
        title = plain("The model predicts {value}", value=words.about(only.target.short))
    else:
        title = plain("The model gives a prediction at each point")
    yield Point(title, ("figure prediction",) if "prediction" in shown.figures else ("table predictions",), opens=True)
    yield Point(plain("The mean response is known only to within an interval"), ("step prediction_*_conf_*",))
    yield Point(plain("One new observation needs a wider interval"), ("step prediction_*_pred_*",))
    if only and "prediction" in shown.figures:
        yield Point(plain("The table gathers the predictions"), ("table predictions",))


def _monitoring(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("The later rows are set against the baseline"), ("figure monitoring",), opens=True)
    yield Point(plain("The differences add up"), ("figure monitoring_total",))
    yield Point(plain("Each later row has an expected value"), ("table monitoring",))
    yield Point(
        plain("The equation gives the expected total"),
        (f"heading {plain('The total difference')}", "step monitoring_expected"),
    )
    yield Point(plain("The total difference has an interval"), ("step monitoring_std_error",))


def _calibration(context: Context, shown: Shown) -> Iterator[Point]:
    plain = context.words.plain
    yield Point(plain("Each reading gives a value"), ("table unknowns",), opens=True)
    yield Point(plain("The line is read backwards"), ("figure calibration",))
    yield Point(plain("Scatter sets the least value that can be detected"), ("step lod",))
    yield Point(plain("The standards check the line"), ("table standards",))


_TELLERS = {
    "summary": _summary,
    "data": _data,
    "model": _model,
    "relation": _relation,
    "means": _means,
    "derivation": _derivation,
    "fit": _fit,
    "residuals": _residuals,
    "variation": _variation,
    "correlation": _correlation,
    "inference": _inference,
    "diagnostics": _diagnostics,
    "outliers": _outliers,
    "interaction": _interaction,
    "comparison": _comparison,
    "prediction": _prediction,
    "monitoring": _monitoring,
    "calibration": _calibration,
}
