"""Standard errors, tests and intervals."""

from functools import partial

from reportgen.charts.curves import has_curve
from reportgen.charts.intervals import interval_chart
from reportgen.document.blocks import Heading, Paragraph, TableBlock
from reportgen.document.context import Context, RowViews, needs_rows
from reportgen.document.drafts import Drafts, display, equation, figure, lead_in, worked
from reportgen.document.figures import against, band_note, density_note
from reportgen.document.sections.anova import anova, lack_of_fit, sequential_tests, term_tests
from reportgen.document.symbols import symbol_key
from reportgen.document.tables import limit_columns, number_column, p_column, text_column
from reportgen.fitting.inference import Coefficient
from reportgen.i18n.text import Carried, Text, joined
from reportgen.maths import reals
from reportgen.maths.markup import formula
from reportgen.prose.decisions import coefficient_conclusion, decision
from reportgen.working import inference, variation

MOST_ALL_WORKED = 2  # slopes; beyond that the first stands for the rest
MOST_PLOTTED = 30


def write(context: Context) -> Drafts:
    if context.fit.is_exact:
        return
    words, q, is_teaching = context.words, context.q, context.outline.is_teaching
    # A lecture arrives at the tables; a report's reader wants them first.
    if not is_teaching:
        yield from _all_coefficients(context)
        yield from _terms(context)
        yield Heading(words.plain("The variance of the errors"))
    yield from _worked_coefficients(context)
    if is_teaching:
        yield Heading(words.plain("All the coefficients"))
    if context.design.is_line and not context.result.inference.is_robust:
        yield lead_in(words.say("The intercept's standard error is:"))
        yield worked(inference.std_error(q, 0))
    yield from _all_coefficients(context) if is_teaching else ()
    yield Heading(words.plain("Analysis of variance"))
    yield from anova(context)
    yield from _terms(context) if is_teaching else ()
    yield lead_in(words.say("Adjusted $R^2$ allows for the number of coefficients:"))
    yield worked(variation.adjusted_r_squared(q))
    aic, bic = (
        context.number(reals.typed(value or 0))
        for value in (context.result.inference.aic, context.result.inference.bic)
    )
    yield Paragraph(
        words.say(
            "For comparing models of the same response and rows, lower is better: "
            "AIC is about {aic} and BIC about {bic}.",
            aic=aic,
            bic=bic,
        )
    )
    yield from lack_of_fit(context)


def _all_coefficients(context: Context) -> Drafts:
    yield _coefficient_table(context)
    yield from _charts(context)


def _terms(context: Context) -> Drafts:
    yield from sequential_tests(context)
    yield from term_tests(context)


def _worked_coefficients(context: Context) -> Drafts:
    words, design = context.words, context.design
    yield symbol_key(context)
    yield from variance(context)
    yield from _robust_method(context)
    for index in worked_indices(context):
        yield Heading(
            words.plain("The slope")
            if design.has_one_x
            else words.plain("The coefficient of {term}", term=context.names.regressor(design.regressors[index - 1]))
        )
        yield from standard_error(context, index)
        yield from test(context, index)
        yield from interval(context, index)


def _with_intervals(context: Context) -> dict[int, Coefficient]:
    slopes = {index: inference.coefficient(context.q, index) for index in shown_indices(context)}
    return {index: found for index, found in slopes.items() if found.std_error is not None}


def shown_indices(context: Context) -> list[int]:
    """The slopes to draw or work. A control with many levels is left to the table."""
    design, focus = context.design, set(context.analysis.focus)
    kept = [
        index
        for index, regressor in enumerate(design.regressors, 1)
        if not design.is_one_of_many(regressor) or focus.intersection(regressor.columns)
    ]
    return kept or list(context.q.xs)


def worked_indices(context: Context) -> list[int]:
    slopes, focus = _with_intervals(context), set(context.analysis.focus)
    if len(slopes) <= MOST_ALL_WORKED:
        return list(slopes)
    return [min(slopes, key=lambda index: focus.isdisjoint(slopes[index].regressor.columns))]


def variance(context: Context) -> Drafts:
    yield lead_in(
        context.words.say_count(
            "The residuals estimate the variance of the errors, with {count} degree of freedom:",
            "The residuals estimate the variance of the errors, with {count} degrees of freedom:",
            context.fit.df,
        )
    )
    yield worked(*inference.residual_variance(context.q))


@needs_rows
def _robust_method(context: Context, rows: RowViews) -> Drafts:
    say, method = context.words.say, context.result.inference.method
    explanation = method.explanation(rows.observed, context.words, context.names.column)
    if explanation is None:
        return
    yield lead_in(explanation)
    yield display(equation("𝐕", "(𝐗′𝐗)^{−1} 𝐗′𝐌𝐗 (𝐗′𝐗)^{−1}"))
    if context.q.w:
        yield Paragraph(
            say(
                "In this weighted fit, each row of $𝐗$ and each residual is first multiplied by the square root of "
                "its weight."
            )
        )


def standard_error(context: Context, index: int) -> Drafts:
    say = context.words.say
    if context.design.has_one_x or context.result.inference.is_robust:
        yield lead_in(say("The standard error measures how much the estimate would vary from sample to sample:"))
    else:
        yield lead_in(
            say(
                "The standard error uses the coefficient's diagonal entry of ${inverse}$:",
                inverse=formula(context.q.inverse_symbol),
            )
        )
    yield worked(inference.std_error(context.q, index))


def test(context: Context, index: int) -> Drafts:
    words, q, found = context.words, context.q, inference.coefficient(context.q, index)
    if found.p_value is None:
        return
    yield lead_in(
        words.say(
            "To test $H_0: {parameter} = 0$ against $H_1: {parameter} ≠ 0$:",
            parameter=formula(q.symbol(index, is_estimate=False)),
        )
    )
    yield worked(inference.t_statistic(q, index))
    critical = words.relation(inference.critical_t(q).symbol, inference.critical_t(q).short)
    yield Paragraph(
        joined(
            words.say_count(
                "With {count} degree of freedom, the two-sided critical value is {critical}.",
                "With {count} degrees of freedom, the two-sided critical value is {critical}.",
                context.result.inference.df,
                critical=critical,
            ),
            decision(context, found.p_value),
            coefficient_conclusion(context, found),
        )
    )


def critical_value(context: Context) -> Carried:
    critical = inference.critical_t(context.q)
    return Carried(critical.symbol, critical)


def interval(context: Context, index: int) -> Drafts:
    yield lead_in(
        context.words.say(
            "With {critical}, the {level} confidence interval has these limits:",
            critical=critical_value(context),
            level=context.confidence,
        )
    )
    yield worked(*inference.interval(context.q, index))


def _coefficient_table(context: Context) -> TableBlock:
    words, found = context.words, context.result.inference.coefficients
    column = partial(number_column, words=words, decimals=context.analysis.decimals)
    columns = (
        text_column(words.plain("Term"), (context.names.regressor(each.regressor) for each in found)),
        column(words.plain("Estimate"), [each.estimate for each in found]),
        column(words.plain("Std. error"), [each.std_error for each in found]),
        column(formula("t"), [each.statistic for each in found], small_cells_matter=False),
        p_column((each.p_value for each in found), words),
        *limit_columns(
            (words.term("limit of an interval", "Lower"), words.term("limit of an interval", "Upper")),
            [each.conf_low for each in found],
            [each.conf_high for each in found],
            words,
            context.analysis.decimals,
        ),
    )
    caption = words.say("The coefficients, with their tests and {level} confidence limits.", level=context.confidence)
    unseen = words.say("A coefficient that rests on one cluster alone has no clustered standard error.")
    dates = list(context.design.origins)
    in_days = words.say("For {names}, a coefficient is per day.", names=context.names.listed(dates)) if dates else None
    note = joined(in_days, robust_note(context), unseen if any(each.std_error is None for each in found) else None)
    return TableBlock("coefficients", caption, columns, note or None)


def robust_note(context: Context) -> Text | None:
    found = context.result.inference
    return found.method.note(context.words, context.names.column) if found.is_robust else None


@needs_rows
def _charts(context: Context, rows: RowViews) -> Drafts:
    words, design = context.words, context.design
    if has_curve(design) and not design.levels:
        caption = words.say(
            "The fit of {y} on {x}, with its {level} confidence band (shaded).",
            level=context.confidence,
            **against(context),
        )
        wide = (
            None
            if design.weights
            else words.say("The dashed lines bound the prediction interval for one new observation.")
        )
        yield figure(
            "bands", joined(caption, wide, band_note(context, rows), density_note(context)), rows.curve_charts.bands
        )
    elif 1 < len(slopes := _with_intervals(context)) <= MOST_PLOTTED:
        names = [context.names.regressor(each.regressor) for each in slopes.values()]
        scales = [
            1 if all(factor.level is not None for factor in each.regressor.factors) else context.q.spread(index)
            for index, each in slopes.items()
        ]
        values = [
            (float(each.estimate * scale), float((each.conf_low or 0) * scale), float((each.conf_high or 0) * scale))
            for each, scale in zip(slopes.values(), scales, strict=True)
        ]
        label = words.plain("Difference in fitted {y}", y=context.names.y)
        caption = joined(
            words.say(
                "Each coefficient with its {level} interval. One that crosses the dashed line includes zero.",
                level=context.confidence,
            ),
            words.say("A numeric term's is scaled to one SD of that term.") if design.numeric_columns else None,
            words.say("The table has the others.") if len(slopes) < len(context.q.xs) else None,
        )
        yield figure("coefficients", caption, partial(interval_chart, label, names, values, 0), lines=len(names))
