"""A lesson on one unusual row: how far off it is, how hard it can pull, and what it does to the fit."""

from fractions import Fraction

from reportgen.charts.chart import Chart, Highlights
from reportgen.charts.curves import has_curve
from reportgen.document.blocks import Heading, Paragraph
from reportgen.document.context import Context, RowViews, needs_rows
from reportgen.document.drafts import Drafts, FittedEquation, Solution, figure, lead_in, worked
from reportgen.document.figures import against, density_note, model_figure
from reportgen.document.sections.data import MOST_COLUMNS, data_table
from reportgen.document.sections.with_and_without import row_named, with_and_without
from reportgen.document.symbols import symbol_key
from reportgen.fitting.findings import FEWEST_DF, Verdict
from reportgen.fitting.observations import Observations
from reportgen.i18n.text import Carried, Text, joined
from reportgen.maths.markup import formula
from reportgen.prose.verdicts import judgement
from reportgen.working import inference
from reportgen.working.estimates import MOST_IN_A_LINE
from reportgen.working.unusual_row import WorkedRow

MOST_ROWS_LISTED = 30


@needs_rows
def write(context: Context, rows: RowViews) -> Drafts:
    words, result = context.words, context.result
    far, heavy = result.verdict("outlier"), result.verdict("influential")
    if context.fit.is_exact:
        return
    if context.fit.df < FEWEST_DF or not (far and heavy):
        yield Paragraph(words.say("There are too few rows to judge the model by its residuals."))
        return
    position = _most_unusual(context, rows.observed)
    row, name = WorkedRow(context.q, rows.observed, position), row_named(context, position)
    yield from _opening(context, rows, position)
    yield from _residual(context, row, name)
    yield from _leverage(context, row)
    yield from _outlier(context, row, far)
    yield from _influence(context, row, heavy)
    yield from with_and_without(context, rows, result.flagged_rows or [position])
    yield Paragraph(_point(context, name, position in far.rows, position in heavy.rows), "alert")


def _most_unusual(context: Context, observed: Observations) -> int:
    """The flagged row that pulls hardest, or if none is flagged, any row that does."""
    assert observed.diagnostics is not None
    flagged = context.result.flagged_rows
    free = (row for row in observed.diagnostics.extreme_rows if row.cooks_distance is not None)
    return max(free, key=lambda row: (row.position in flagged, row.cooks_distance)).position


def _opening(context: Context, rows: RowViews, position: int) -> Drafts:
    say, design, name = context.words.say, context.design, row_named(context, position)
    yield Paragraph(
        joined(
            say("One row stands out from the rest: {row}.", row=name)
            if context.result.flagged_rows == [position]
            else say("We look closely at one row that pulls hard on the fit: {row}.", row=name),
            say(
                "There are two questions to ask of it. Is it an outlier, lying far from the fit to the other rows? "
                "And is it influential, so that the fit changes much without it? A row can be one and not the other."
            ),
        )
    )
    if has_curve(design):

        def chart() -> Chart:
            charts = rows.curve_charts
            return charts.fitted().add(Highlights(charts.x[[position]], charts.y[[position]], "square"))

        caption = say("The data and the fit of {y} against {x}. The square marks {row}.", row=name, **against(context))
        yield figure("unusual_row", joined(caption, density_note(context)), chart)
    else:
        yield model_figure(context, rows, "unusual_row")
    if not context.outline.has("data") and context.fit.n <= MOST_ROWS_LISTED and len(design.columns) < MOST_COLUMNS:
        yield data_table(context, rows)


def _residual(context: Context, row: WorkedRow, name: str) -> Drafts:
    say = context.words.say
    yield Heading(context.words.plain("How far off is it?"))
    yield symbol_key(context)
    if context.fit.p > MOST_IN_A_LINE:
        yield Solution("outliers")
    else:
        yield lead_in(say("The least squares fit to all the rows is:"))
        yield worked(FittedEquation())
    yield lead_in(say("A residual is an observed value minus its fitted value. For {row}:", row=name))
    yield worked(*row.residual()[context.fit.p > MOST_IN_A_LINE :])


def _leverage(context: Context, row: WorkedRow) -> Drafts:
    say, q = context.words.say, context.q
    yield Heading(context.words.plain("How hard can it pull?"))
    meaning = say(
        "A row's leverage, $h$, is how unusual its predictors are, from 0 to 1. "
        "As on a seesaw, a row far from the middle can tilt the fit most."
    )
    if step := row.leverage():
        sums = say(
            "Here {n}, {mean} and {squares}, so:",
            n=Carried(q.n.symbol, q.n),
            mean=Carried(q.mean(1).symbol, q.mean(1)),
            squares=Carried(formula("S_{xx} = Σ(x − x̄)^2"), q.centred(1, 1)),
        )
        yield lead_in(joined(meaning, sums))
        yield worked(step)
    else:
        yield Paragraph(
            joined(meaning, say("For this row, software gives {value}.", value=Carried(row.h.symbol, row.h)))
        )
    average = Fraction(q.fit.p, q.fit.n)
    yield Paragraph(
        joined(
            say(
                "The average leverage is the number of coefficients over the number of rows, {average}.",
                average=context.words.relation(formula(f"{q.fit.p}/{q.fit.n}"), context.rounded(average)),
            ),
            say("This row has more than twice that, so its leverage is high.")
            if row.h.value > 2 * average
            else say("More than twice that counts as high, so this row's leverage is not high."),
        )
    )


def _verdict(context: Context, verdict: Verdict) -> Text:
    """It is of all the rows, and not only of the one that is worked."""
    found = judgement(context, verdict)
    if verdict.is_raised:
        return joined(found.statement, found.evidence if len(verdict.rows) > 1 else None)
    return joined(found.statement, found.advice)


def _outlier(context: Context, row: WorkedRow, verdict: Verdict) -> Drafts:
    say, q = context.words.say, context.q
    yield Heading(context.words.plain("Is it an outlier?"))
    meaning = say(
        "An odd row draws the fit towards itself and swells the typical miss, which hides it. So we judge it by the "
        "other rows. Its studentised residual, $t$, is its distance from their fit, in standard errors."
    )
    if steps := row.studentised():
        sums = say(
            "It uses their typical miss, $s_{(i)}$, which follows from the sum of all the squared residuals, {sum}:",
            sum=Carried(q.ss_residual.symbol, q.ss_residual),
        )
        yield lead_in(joined(meaning, sums))
        yield worked(*steps)
        guide = say(
            "Most rows have a $t$ between −2 and 2. But the most extreme of many rows often lies beyond that, "
            "so only a value well beyond it marks an outlier."
        )
    else:
        guide = joined(meaning, say("Here the other rows fit exactly, so $t$ is infinite."))
    yield Paragraph(joined(guide, _verdict(context, verdict)))


def _influence(context: Context, row: WorkedRow, verdict: Verdict) -> Drafts:
    say = context.words.say
    yield Heading(context.words.plain("Is it influential?"))
    yield lead_in(
        say(
            "Cook's distance, $D$, measures how far the fitted values move when the row is left out. It grows "
            "with both the residual and the leverage. It is scaled by the number of coefficients, {number}, "
            "and by the typical miss of all the rows, $s$:",
            number=context.fit.p,
        )
    )
    yield worked(inference.residual_variance(context.q)[0], row.cooks_distance())
    yield Paragraph(joined(say("A value above 1 is large."), _verdict(context, verdict)))


def _point(context: Context, name: str, is_outlier: bool, is_influential: bool) -> Text:
    say = context.words.say
    match is_outlier, is_influential:
        case True, True:
            return say(
                "In short, {row} is both an outlier and influential: it is far off, and moves the fit.", row=name
            )
        case True, False:
            return say(
                "In short, {row} is an outlier, but not influential: "
                "it is far off, but has too little leverage to control the fit.",
                row=name,
            )
        case False, True:
            return say("In short, {row} is influential, though it does not count as an outlier.", row=name)
    return say("In short, {row} is flagged neither as an outlier nor as influential.", row=name)
