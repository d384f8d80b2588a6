"""The calculation table, the coefficients and what they mean."""

from reportgen.document.blocks import Heading, Paragraph
from reportgen.document.context import Context, RowViews, needs_rows
from reportgen.document.drafts import (
    Calculation,
    Drafts,
    FittedEquation,
    Solution,
    Statement,
    Working,
    figure,
    lead_in,
    listed,
    worked,
)
from reportgen.document.figures import density_note, model_figure
from reportgen.document.group_lines import group_lines
from reportgen.document.sections import interactions, summarised
from reportgen.document.sections.derivation import normal_equations
from reportgen.document.symbols import symbol_key
from reportgen.fitting.design import Design, Regressor
from reportgen.fitting.moments import Y
from reportgen.i18n.text import joined
from reportgen.maths.expression import Grid, Quantity
from reportgen.maths.markup import formula
from reportgen.prose.interpretation import intercept_meaning, meaning
from reportgen.working.estimates import MOST_IN_A_LINE


def write(context: Context) -> Drafts:
    yield symbol_key(context)
    yield from working(context)
    yield from _chart(context)
    yield from _meanings(context)
    yield from interactions.in_brief(context)


@needs_rows
def _chart(context: Context, rows: RowViews) -> Drafts:
    say, design = context.words.say, context.design
    if design.has_one_x:
        values = {"y": context.names.y, "x": context.names.x}
        caption = (
            say("The fitted line of {y} on {x} passes through the point of means (diamond).", **values)
            if design.intercept
            else say("The fitted line of {y} on {x}, which extends to the origin.", **values)
        )
        yield figure("fit", joined(caption, density_note(context)), rows.line_charts.through_means)
    elif not context.outline.has("summary"):
        yield model_figure(context, rows, "fit")


def _meanings(context: Context) -> Drafts:
    yield Heading(context.words.plain("What the coefficients mean"))
    design = context.design
    if len(design.columns) > 1:
        yield lead_in(context.words.say("With the other predictors held fixed:"))
    yield listed(sentence for name in design.columns for sentence in meaning(context, context.estimates, name))
    if design.intercept:
        yield Paragraph(intercept_meaning(context, context.estimates))
    yield from group_lines(context)
    yield from _percent_change(context)


def calculation(context: Context, rows: RowViews) -> Calculation | None:
    """The table of sums, for a model that is worked by hand."""
    say = context.words.say
    if not (context.estimates.by_hand or context.design.has_one_x):
        return None
    is_centred = context.q.uses_deviations
    caption = say("Deviations from the means, and their products.") if is_centred else say("The sums for the fit.")
    return Calculation("fit", caption, rows.columns.for_fit())


def working(context: Context) -> Drafts:
    """From the table to the fitted equation."""
    say, q, estimates = context.words.say, context.q, context.estimates
    if context.rows and (table := calculation(context, context.rows)):
        if q.uses_deviations and q.raw_sums_are_long:
            yield Paragraph(
                say(
                    "The raw sums of squares would be too long for a calculator, "
                    "so we work from deviations about the means."
                )
            )
        yield table
    if len(q.xs) == 1:
        yield from summarised.coefficients(context, _one_slope)
    elif estimates.by_hand:
        yield from _two_slopes(context)
    if estimates.by_matrices:
        yield from _matrices(context)
    elif not estimates.by_hand and len(q.xs) > 1:
        yield from _stated_solution(context)
    if context.fit.p <= MOST_IN_A_LINE:
        yield lead_in(say("The fitted line is:") if context.design.has_one_x else say("The fitted equation is:"))
        yield worked(FittedEquation())


def _means(context: Context) -> Drafts:
    say = context.words.say
    yield lead_in(say("The totals give the weighted means:") if context.q.w else say("The totals give the means:"))
    yield worked(*context.estimates.means())


def _one_slope(context: Context) -> Drafts:
    say, estimates = context.words.say, context.estimates
    if not context.design.intercept:
        yield lead_in(say("For a line through the origin, the totals give the slope directly:"))
        yield worked(estimates.slope())
        return
    yield from _means(context)
    yield lead_in(say("The slope comes first, and the intercept follows from it:"))
    yield worked(estimates.slope(), estimates.intercept())


def _two_slopes(context: Context) -> Drafts:
    say, estimates = context.words.say, context.estimates
    if not context.outline.has("derivation"):
        yield from normal_equations(context)
    yield from _means(context)
    if sums := estimates.centred_sums():
        yield lead_in(say("Taking out the means removes the intercept. It leaves these sums of squares and products:"))
        yield worked(*sums)
    else:
        yield Paragraph(
            say("The last five totals of the table are $S_{11}$, $S_{22}$, $S_{12}$, $S_{1y}$ and $S_{2y}$.")
        )
    symbols = {"first": formula(context.q.symbol(1)), "second": formula(context.q.symbol(2))}
    yield lead_in(
        say(
            "Two equations remain, $S_{11} {first} + S_{12} {second} = S_{1y}$ and $S_{12} {first} + S_{22} {second} "
            "= S_{2y}$. Solve them by Cramer's rule:",
            **symbols,
        )
    )
    yield worked(*estimates.two_slopes(), estimates.intercept())


def _matrix(symbol: str, rows: list[list[Quantity]]) -> Working:
    return worked(Statement(formula(symbol), (Grid(tuple(map(tuple, rows))),)))


def _matrices(context: Context) -> Drafts:
    say, q, indices = context.words.say, context.q, context.fit.indices
    xtx, xty = context.q.matrix_symbols
    if context.estimates.by_hand:
        yield Heading(context.words.plain("The same fit with matrices"))
    yield lead_in(say("The sums of squares and products of the terms form the matrices of the normal equations:"))
    yield _matrix(xtx, [[q.sum(row, column) for column in indices] for row in indices])
    yield _matrix(xty, [[q.sum(row, Y)] for row in indices])
    yield lead_in(say("The inverse has the entries $c_{jk}$, numbered like the coefficients:"))
    yield _matrix(q.inverse_symbol, [[q.inverse(row, column) for column in indices] for row in indices])
    yield lead_in(
        say(
            "Each row of the product ${product}$ is one coefficient:",
            product=formula(f"{q.notation.vector()} = {q.inverse_symbol} {xty}"),
        )
    )
    rows = context.estimates.matrix_rows()
    yield worked(*rows)
    if context.estimates.is_stepwise and context.design.intercept and not context.estimates.by_hand:
        yield from _intercept_from_means(context)


def _intercept_from_means(context: Context) -> Drafts:
    yield lead_in(
        context.words.say("The fit passes through the means, which gives the intercept from the other coefficients:")
    )
    yield worked(context.estimates.intercept())


def _stated_solution(context: Context) -> Drafts:
    words, q = context.words, context.q
    xtx, xty = context.q.matrix_symbols
    yield Paragraph(
        words.say(
            "The coefficients solve the normal equations ${equations}$. The matrices are too large to work by hand, "
            "so the table gives their solution.",
            equations=formula(f"{xtx} {q.notation.vector()} = {xty}"),
        )
    )
    yield Solution("fit")
    if context.fit.p > MOST_IN_A_LINE:
        return
    if context.design.intercept:
        yield from _intercept_from_means(context)
    else:
        yield lead_in(words.say("As a check, the solution satisfies the first normal equation:"))
        yield worked(context.estimates.first_normal_equation())


def _stands_alone(design: Design, regressor: Regressor) -> bool:
    """Whether its coefficient is a plain change, whatever the other terms' values."""
    factor = regressor.factors[0]
    sharing = [each for each in design.regressors if factor.column in each.columns]
    expected = len(design.levels[factor.column]) - 1 if factor.level is not None else 1
    return len(sharing) == expected and all(len(each.factors) == 1 for each in sharing)


def _percent_change(context: Context) -> Drafts:
    for index, regressor in enumerate(context.design.regressors, 1):
        if (
            _stands_alone(context.design, regressor)
            and not regressor.factors[0].natural_logs
            and (step := context.estimates.percent_change(index))
        ):
            yield lead_in(
                context.words.say(
                    "With a logged response, one more unit of ${x}$ changes the typical (median) value by $c$ per "
                    "cent:",
                    x=formula(context.q.letter(index)),
                )
            )
            yield worked(step)
            return
