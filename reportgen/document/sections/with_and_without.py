"""The lesson on what unusual rows do to a fit."""

import numpy as np

from reportgen.charts.chart import Chart, Highlights
from reportgen.charts.curves import has_curve
from reportgen.document.blocks import Heading, Paragraph, TableBlock
from reportgen.document.context import Context, RowViews
from reportgen.document.drafts import Drafts, figure, lead_in
from reportgen.document.figures import against
from reportgen.document.sections.inference import robust_note
from reportgen.document.sections.side_by_side import model_columns
from reportgen.fitting.comparison import Candidate
from reportgen.fitting.least_squares import Fit
from reportgen.fitting.remedies import refitted
from reportgen.fitting.result import Result
from reportgen.i18n.text import Text, joined
from reportgen.prose.names import Names

MOST_NAMED = 5


def row_named(context: Context, position: int) -> str:
    """An id that is a bare number takes its column's name, so that a sentence can hold it."""
    name = context.names.row(position)
    return Names(context.result, context.words, is_brief=True).row(position) if name.isdigit() else name


def _without(context: Context, rows: RowViews, positions: list[int]) -> Result | None:
    table = rows.observed.table
    return refitted(context.result, context.design, table.take(np.delete(np.arange(len(table)), positions)))


def pull_by_chance(context: Context, rows: RowViews) -> Text | None:
    """Of a row with a large Cook's distance that is no finding. A class should still hear of it."""
    verdict, diagnostics = context.result.verdict("influential"), rows.observed.diagnostics
    if not (verdict and diagnostics) or verdict.is_raised or verdict.figures.get("cooks_distance", 0) <= 1:
        return None
    position = max(diagnostics.extreme_rows, key=lambda row: row.cooks_distance or 0).position
    say, number = context.words.say, context.number
    pull = say(
        "One row pulls hard on the fit, as often happens by chance in a small sample: {row}.",
        row=row_named(context, position),
    )
    if not (context.design.has_one_x and (rest := _without(context, rows, [position]))):
        return pull
    old, new = (number(fit.estimates[-1]) for fit in (context.fit, rest.fit))
    return joined(pull, say("Without it, the slope would be {new} and not {old}.", new=new, old=old))


def with_and_without(context: Context, rows: RowViews, positions: list[int]) -> Drafts:
    words, result, flagged = context.words, context.result, sorted(positions)
    if (rest := _without(context, rows, flagged)) is None:
        return
    names = [
        words.plain("All the rows"),
        str(words.say_count("Without {count} row", "Without {count} rows", len(flagged))),
    ]
    fits = tuple(
        Candidate(each.fit, None, each is result, None, None, each.inference.coefficients) for each in (result, rest)
    )
    yield Heading(words.plain("With and without the unusual rows"))
    yield lead_in(
        words.say(
            "To see what changes, we fit the model again without {rows}.",
            rows=context.names.some_rows(flagged, MOST_NAMED),
        )
    )
    note = joined(words.say("Standard errors are in brackets."), robust_note(context))
    yield TableBlock(
        "both_fits", words.say("The two fits."), model_columns(context, fits, names), note, is_read_as_one=True
    )
    if has_curve(context.design) and not context.design.levels:

        def chart() -> Chart:
            charts = rows.curve_charts
            both = charts.overlay([result.fit, rest.fit], names)
            return both.add(Highlights(charts.x[flagged], charts.y[flagged], "square"))

        caption = words.say("Both fits of {y} against {x}. A square marks a row that is left out.", **against(context))
        yield figure("both_fits", caption, chart)
    yield Paragraph(_moral(context, rest.fit))


def _moral(context: Context, rest: Fit) -> Text:
    say, fit, number = context.words.say, context.fit, context.number
    slope = None
    if context.design.has_one_x:
        slope = say(
            "The slope goes from {old} to {new}.", old=number(fit.estimates[-1]), new=number(rest.estimates[-1])
        )
    assert fit.sigma is not None and rest.sigma is not None
    return joined(
        slope,
        say("$R^2$ goes from {old} to {new}.", old=number(fit.r_squared), new=number(rest.r_squared)),
        say("The typical miss, $s$, goes from {old} to {new}.", old=number(fit.sigma), new=number(rest.sigma)),
        say("Each miss counts by its square, so one large miss can outweigh many small ones."),
        say("A closer fit is no reason to drop a row. Find out why it is unusual, and if in doubt report both fits."),
    )
