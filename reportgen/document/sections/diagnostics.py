"""A verdict on each assumption, the charts behind them, and the unusual rows."""

from functools import partial

import numpy as np

from reportgen.charts.curves import has_curve
from reportgen.document.blocks import Paragraph, Size, TableBlock, TableColumn
from reportgen.document.context import Context, RowViews, needs_rows
from reportgen.document.drafts import Drafts, Once, figure, lead_in
from reportgen.document.figures import density_note, observed_figure
from reportgen.document.sections.inference import shown_indices
from reportgen.document.sections.with_and_without import with_and_without
from reportgen.document.tables import brief_column, id_column, number_column, row_labels
from reportgen.fitting.diagnostics import RowMeasures
from reportgen.fitting.distributions import NORMAL
from reportgen.fitting.findings import FEWEST_DF
from reportgen.fitting.moments import Y
from reportgen.i18n.text import Text, joined
from reportgen.prose.verdicts import judgement, topics

MOST_LISTED = 10
MOST_ADDED_VARIABLES = 12


@needs_rows
def write(context: Context, rows: RowViews) -> Drafts:
    if context.fit.is_exact:
        return
    words = context.words
    if context.fit.df < FEWEST_DF and not context.result.findings:
        yield Paragraph(words.say("There are too few rows to judge the model by its residuals."))
        return
    yield Once("leverage and influence", [Paragraph(_definitions(context))], is_theory=True)
    yield lead_in(
        words.say("A bar marks a finding: a pattern that is both unlikely by chance and large enough to matter.")
    )
    for verdict in context.result.verdicts:
        if verdict.code != "extrapolation":
            found = judgement(context, verdict)
            text = joined(*found)
            yield Paragraph(text, "alert" if verdict.is_raised else "plain", f"{topics(words)[verdict.code]}.")
    yield from _charts(context, rows)
    yield from _unusual_rows(context, rows)
    yield from _several_predictors(context, rows)
    if context.outline.is_teaching and context.result.flagged_rows and not context.outline.has("outliers"):
        yield from with_and_without(context, rows, context.result.flagged_rows)


def _definitions(context: Context) -> Text:
    say = context.words.say
    return joined(
        say(
            "A row's studentised residual is how far it lies from the fit to the other rows, in standard errors. "
            "Its leverage, from 0 to 1, is how unusual its predictors are, and so how hard it can pull the fit."
        ),
        say(
            "Cook's distance combines the two: it measures how far the fitted values move when the row is left out. "
            "A value near 1 or above is large."
        ),
    )


def _charts(context: Context, rows: RowViews) -> Drafts:
    say, charts = context.words.say, rows.residual_charts
    legends = [
        say("Residuals against fitted values. Look for a bend or a funnel; an even band is good."),
        say("Normal Q–Q plot. Normal residuals stay near the dashed line."),
        say("Scale and location. A rising or falling trend means unequal spread."),
        say(
            "Leverage. Points far to the right and far from 0 pull hardest. "
            "Any dashed curve marks a Cook's distance of 1."
        ),
    ]
    caption = joined(say("The pattern and the shape of the residuals."), density_note(context))
    if context.result.flagged_rows:
        caption = joined(caption, say("The charts include any row that a check leaves out."))
    yield figure(
        "residual_checks",
        caption,
        lambda: [charts.against_fitted(), charts.quantiles()],
        "half",
        legends=legends[:2],
    )
    caption = joined(say("The spread of the residuals, and the influence of each row."), density_note(context))
    if context.result.flagged_rows:  # the two kinds of residual then differ widely
        caption = joined(
            caption,
            say(
                "A standardised residual is judged by the spread of all the rows, its own included, "
                "so an outlier's is smaller than its studentised residual."
            ),
        )
    yield figure(
        "influence_checks",
        caption,
        lambda: [charts.scale_location(), charts.leverage()],
        "half",
        legends=legends[2:],
    )
    if rows.observed.order is not None:
        caption = say("Residuals in time order. Long runs on one side of zero mean that neighbours are correlated.")
        yield figure("in_time", caption, charts.in_time)


def _unusual_rows(context: Context, rows: RowViews) -> Drafts:
    words, fit, observed = context.words, context.fit, rows.observed
    assert observed.diagnostics is not None
    flagged = context.result.flagged_rows
    far = max(3.0, -NORMAL.inv_cdf(0.5 / fit.n))  # less than one row is expected beyond it
    remote = max(3 * fit.p / fit.n, 0.2)

    def is_unusual(row: RowMeasures) -> bool:
        return (
            row.position in flagged
            or abs(row.studentised or 0) >= far
            or (row.cooks_distance or 0) >= 0.5
            or row.leverage > remote
        )

    unusual = sorted(
        filter(is_unusual, observed.diagnostics.extreme_rows),
        key=lambda row: (row.position not in flagged, -(row.cooks_distance or 0)),
    )[:MOST_LISTED]
    if not unusual:
        return

    def column(header: str, values: list[float | None]) -> TableColumn:
        return brief_column(header, values, words)

    positions = np.array([row.position for row in unusual])
    spread = context.q.spread(Y)
    columns = (
        row_labels(context, rows, positions.tolist()),
        id_column(words.plain("Source row"), observed.table.rows[positions].tolist()),
        number_column(
            words.plain("Observed"),
            observed.data.fractions((context.design.response,), positions),
            words,
            context.analysis.decimals,
            spread,
        ),
        number_column(
            words.plain("Fitted"),
            fit.fitted(observed.data.exact_rows(context.design.coefficients, positions)),
            words,
            context.analysis.decimals,
            spread,
        ),
        column(words.plain("Studentised residual"), [row.studentised for row in unusual]),
        column(words.plain("Leverage"), [row.leverage for row in unusual]),
        column(words.plain("Cook's distance"), [row.cooks_distance for row in unusual]),
    )
    note = words.say(
        "Up to ten rows with an extreme residual, a high leverage or a high Cook's distance. "
        "Being listed does not make a row wrong."
    )
    yield TableBlock("unusual_rows", words.say("Rows worth a second look."), columns, note)


def _several_predictors(context: Context, rows: RowViews) -> Drafts:
    words, design = context.words, context.design
    if len(design.columns) < 2:
        return
    if has_curve(design) or not context.outline.has("summary", "fit"):
        yield observed_figure(context, rows, "observed")
    found = context.result.inference.coefficients
    slopes = [index - 1 + design.intercept for index in shown_indices(context)]
    positions = sorted(sorted(slopes, key=lambda position: -found[position].clarity)[:MOST_ADDED_VARIABLES])
    alts = [
        words.plain(
            "Added-variable plot of {y} against {x}.",
            y=context.names.y,
            x=context.names.regressor(design.coefficients[position]),
        )
        for position in positions
    ]
    caption = joined(
        words.say(
            "Added-variable plots. Each shows the response against one term, "
            "once the other terms are taken out of both. The line's slope is that term's coefficient."
        ),
        words.say_count("This is the clearest term.", "These are the {count} clearest terms.", len(positions))
        if len(positions) < len(slopes)
        else None,
        density_note(context),
    )
    size: Size = "half" if len(positions) in (2, 4) else "third"
    yield figure("added_variables", caption, partial(rows.residual_charts.added_variables, positions), size, alts=alts)
