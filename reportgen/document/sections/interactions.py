"""Interactions: a lesson of their own, or in brief at the end of the section on the fit."""

from dataclasses import replace

from reportgen.charts.chart import Chart
from reportgen.charts.curves import CurveCharts, has_curve
from reportgen.document.blocks import Heading, Paragraph
from reportgen.document.context import Context, RowViews, needs_rows
from reportgen.document.drafts import (
    Drafts,
    FittedEquation,
    Solution,
    display,
    equation,
    figure,
    lead_in,
    listed,
    worked,
)
from reportgen.document.figures import against, density_note, model_figure
from reportgen.document.group_lines import group_lines, has_group_lines
from reportgen.document.symbols import symbol_key
from reportgen.fitting.design import Factor
from reportgen.fitting.remedies import refitted
from reportgen.fitting.result import Result
from reportgen.i18n.text import Carried, Text, joined
from reportgen.maths.markup import formula
from reportgen.prose.interactions import coefficient_meanings, has_plain_coefficients, interaction_terms, whether_needed
from reportgen.prose.names import Names
from reportgen.prose.suitability import by_residuals, concerns
from reportgen.working.estimates import MOST_IN_A_LINE
from reportgen.working.interactions import group_sums, partial_f


def in_brief(context: Context) -> Drafts:
    terms = interaction_terms(context.design)
    if not (terms and context.outline.is_teaching) or context.outline.has("interaction"):
        return
    has_lines = _has_lines(context, terms[0])
    yield Heading(context.words.plain("The interaction"))
    yield Paragraph(_definition(context, has_lines=has_lines))
    for term in terms:
        yield from _meanings(context, term)
        if verdict := whether_needed(context, term, has_lines=has_lines):
            yield Paragraph(verdict)


@needs_rows
def write(context: Context, rows: RowViews) -> Drafts:
    words, terms = context.words, interaction_terms(context.design)
    if not terms:
        return
    has_lines = _has_lines(context, terms[0])
    smaller = [_without(context, rows, term) for term in terms]
    question = None
    if has_lines:
        group = context.names.column(next(iter(context.design.levels)))
        question = words.say("Does the slope of {y} on {x} depend on {group}?", group=group, **against(context))
    yield Paragraph(joined(question, _definition(context, has_lines=has_lines)))
    if has_lines and has_curve(context.design) and smaller[0]:
        yield from _both_charts(context, rows, smaller[0])
    else:
        yield model_figure(context, rows, "interaction")
    yield from _model(context)
    for term in terms:
        yield from _meanings(context, term)
    if has_lines:
        yield from _each_line(context)
    if context.fit.is_exact:
        return
    yield Heading(words.plain("Would parallel lines do?") if has_lines else words.plain("Is the interaction needed?"))
    for number, (term, without) in enumerate(zip(terms, smaller, strict=True), 1):
        yield from _test(context, term, without, number)
        if verdict := whether_needed(context, term, has_lines=has_lines):
            yield Paragraph(verdict)
    if concerns(context) and not context.outline.has("variation", "diagnostics"):
        yield Paragraph(by_residuals(context), "alert")


def _has_lines(context: Context, term: list[int]) -> bool:
    return has_group_lines(context) and has_plain_coefficients(context.design, term)


def _definition(context: Context, *, has_lines: bool) -> Text:
    say = context.words.say
    return joined(
        say("An interaction is a product of terms. It lets the link with one predictor depend on another."),
        say("Without it, the groups' lines would be parallel. With it, each has its own slope.") if has_lines else None,
    )


def _meanings(context: Context, term: list[int]) -> Drafts:
    if has_plain_coefficients(context.design, term):
        yield lead_in(context.words.say("So these coefficients must be read together:"))
        yield listed(coefficient_meanings(context, context.estimates, term))


def _without(context: Context, rows: RowViews, term: list[int]) -> Result | None:
    design = context.design
    kept = tuple(each for at, each in enumerate(design.regressors, design.intercept) if at not in term)
    return refitted(context.result, replace(design, regressors=kept), rows.observed.table) if kept else None


def _both_charts(context: Context, rows: RowViews, parallel: Result) -> Drafts:
    say = context.words.say

    def charts() -> list[Chart]:
        without = CurveCharts(Names(parallel, context.words), rows.observed).fitted()
        own = rows.curve_charts.fitted()
        shared = replace(own.y, low=min(own.y.low, without.y.low), high=max(own.y.high, without.y.high))
        return [replace(without, y=shared), replace(own, y=shared)]

    legends = [say("Without the interaction: parallel lines."), say("With the interaction: a slope for each group.")]
    caption = joined(say("Two models of {y} against {x}.", **against(context)), density_note(context))
    yield figure("interaction", caption, charts, "half", legends=legends)


def _model(context: Context) -> Drafts:
    say, q, design = context.words.say, context.q, context.design
    yield Heading(context.words.plain("The model and its fit"))
    yield symbol_key(context)
    if context.fit.p > MOST_IN_A_LINE:
        yield Solution("interaction")
        return
    letters = {each.factors: q.letter(index) for index, each in enumerate(design.regressors, 1)}
    terms = [f"{q.symbol(index, is_estimate=False)} {q.letter(index)}" for index in q.xs]
    terms = q.notation.ordered([q.symbol(0, is_estimate=False), *terms]) if design.intercept else terms
    products = [
        formula(f"{letter} = " + " ".join(letters[(factor,)] for factor in factors))
        for factors, letter in letters.items()
        if len(factors) > 1 and all((factor,) in letters for factor in factors)
    ]
    if products:
        yield lead_in(
            say("With {products}, and $ε$ for the error, the model is:", products=joined(*products, between=", "))
        )
    else:
        yield lead_in(say("With $ε$ for the error, the model is:"))
    yield display(equation("y", " + ".join([*terms, "ε"])))
    yield lead_in(say("The least squares fit to all the rows is:"))
    yield worked(FittedEquation())


def _each_line(context: Context) -> Drafts:
    say, names = context.words.say, context.names
    ((column, (reference, *others)),) = context.design.levels.items()
    yield Heading(context.words.plain("A line for each group"))
    for number, level in enumerate(others, 2):
        group = Factor(column, level=level)
        first = None
        if number == 2:
            first = say(
                "A term that names a level is called an indicator. "
                "For {group}, every indicator is 0, which leaves the intercept and one slope.",
                group=names.factor(Factor(column, level=reference)),
            )
        yield lead_in(joined(first, say("For {group}, its own terms add to those two:", group=names.factor(group))))
        yield worked(*group_sums(context.estimates, group, number))
    if not context.outline.has("fit"):
        yield from group_lines(context)


def _test(context: Context, term: list[int], without: Result | None, number: int) -> Drafts:
    """Robust errors give a test that no sums of squares do."""
    words, q = context.words, context.q
    if without is None or context.result.inference.is_robust:
        return
    smaller, step = partial_f(q, without.fit, f"interaction_{number}_f")
    zeros = formula(" = ".join([*(q.symbol(q.fit.indices[at], is_estimate=False) for at in term), "0"]))
    yield lead_in(
        joined(
            words.say(
                "With no interaction, {zeros}. Fitted that way, the model's squared residuals sum to {smaller}. "
                "With the interaction, they sum to {full}.",
                zeros=zeros,
                smaller=Carried(smaller.symbol, smaller),
                full=Carried(q.ss_residual.symbol, q.ss_residual),
            ),
            words.say(
                "Extra terms never make the sum larger, so $F$ sets the fall for each extra coefficient against "
                "what is left for each degree of freedom. There are {n} rows and {coefficients} coefficients:",
                n=q.fit.n,
                coefficients=q.fit.p,
            ),
        )
    )
    yield worked(step)
