"""The split of the total variation, and R²."""

from reportgen.document.blocks import Heading, Paragraph
from reportgen.document.context import Context, RowViews, needs_rows
from reportgen.document.drafts import Calculation, Drafts, Once, Statement, display, equation, figure, lead_in, worked
from reportgen.document.sections.with_and_without import pull_by_chance
from reportgen.document.symbols import symbol_key
from reportgen.i18n.text import joined
from reportgen.maths.markup import formula
from reportgen.prose.suitability import by_r_squared, by_residuals
from reportgen.working import variation


def write(context: Context) -> Drafts:
    say, q, design = context.words.say, context.q, context.design
    if context.fit.is_exact and context.fit.ss_residual:  # only rounding noise is left to split
        return
    yield symbol_key(context)
    if design.intercept:
        yield Paragraph(
            say(
                "Each deviation from the mean has a part that the model explains and a part that it leaves: "
                "$y − ȳ = (ŷ − ȳ) + (y − ŷ)$."
            )
        )
    else:
        yield Paragraph(
            say(
                "With no intercept, variation is measured about zero and not about the mean, "
                "so the sums and $R^2$ are uncentred."
            )
        )
    if context.rows and design.is_line and not context.fit.is_exact and context.fit.ss_regression:
        caption = say(
            "One point's deviation from mean {y}, in two parts: explained (solid) and unexplained (dotted).",
            y=context.names.y,
        )
        yield figure("variation", caption, context.rows.line_charts.split)
    yield from _totals(context)
    yield worked(variation.decomposition(q))
    if design.intercept and not q.raw_sums_are_long:
        yield from _identities(context)
    yield Heading(context.words.plain("The coefficient of determination"))
    yield lead_in(say("$R^2$ is the explained share of the total. It lies between 0 and 1:"))
    yield worked(variation.r_squared(q))
    if design.is_line:
        yield from _from_slope(context)
    yield Heading(context.words.plain("Does the model suit the data?"))
    yield from verdicts(context)


def calculation(context: Context, rows: RowViews) -> Calculation:
    caption = context.words.say("Total, explained and unexplained squares.")
    return Calculation("variation", caption, rows.columns.for_variation())


@needs_rows
def _totals(context: Context, rows: RowViews) -> Drafts:
    q = context.q
    yield calculation(context, rows)
    yield lead_in(
        context.words.say(
            "The last three totals are the total variation {total}, the explained variation {explained} and the "
            "unexplained variation {unexplained}. Least squares makes them add up:",
            total=q.ss_total.symbol,
            explained=q.ss_regression.symbol,
            unexplained=q.ss_residual.symbol,
        )
    )


def verdicts(context: Context) -> Drafts:
    yield Paragraph(by_r_squared(context), label=context.words.plain("Verdict by R²."))
    if context.rows:
        text = joined(by_residuals(context), pull_by_chance(context, context.rows))
        yield Paragraph(text, label=context.words.plain("Verdict by the residuals."))


def _identities(context: Context) -> Drafts:
    say, q = context.words.say, context.q
    yield Heading(context.words.plain("Shortcuts"))
    yield lead_in(
        say(
            "The normal equations also give ${zero} = 0$. So both parts can be found from the squared fitted values:",
            zero=formula(f"Σ{q.w}ŷe"),
        )
    )
    squares = variation.fitted_squares(q)
    yield worked(Statement(squares.symbol, (formula(f"Σ{q.w}ŷy"), squares)))
    yield worked(*variation.identities(q))


def _from_slope(context: Context) -> Drafts:
    say, q = context.words.say, context.q
    a, b, w = q.symbol(0), q.symbol(1), q.w
    reason = lead_in(
        say(
            "It can also be found from the slope. Both $(x, ŷ)$ and $(x̄, ȳ)$ lie on the line, so subtract, "
            "square and sum:"
        )
    )
    proof = display(
        equation("ŷ − ȳ", f"({a} + {b} x) − ({a} + {b} x̄)", f"{b}(x − x̄)"),
        equation(f"Σ{w}(ŷ − ȳ)^2", f"{b}^2 Σ{w}(x − x̄)^2"),
    )
    yield Once("r squared from slope", [reason, proof], is_theory=True)
    yield lead_in(say("From the slope, without any fitted values:"))
    yield worked(variation.r_squared_from_slope(q))
