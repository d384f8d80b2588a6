"""The model and its assumptions."""

from reportgen.document.blocks import Heading, Paragraph
from reportgen.document.context import Context
from reportgen.document.drafts import Drafts, Once, display, equation, lead_in, listed
from reportgen.document.symbols import symbol_key
from reportgen.i18n.text import joined
from reportgen.maths.markup import formula


def linear_terms(context: Context, *, is_estimate: bool, row: str = "") -> list[str]:
    """The model's terms in symbols, for any number of predictors."""
    q, is_alone = context.q, len(context.q.xs) == 1
    terms = []
    for term in (1,) if is_alone else (1, 2) if len(q.xs) == 2 else (1, None, "k"):
        index = row if is_alone else f"{row}{term}"
        terms.append(
            "⋯" if term is None else q.symbol(term, is_estimate=is_estimate) + (f" x_{{{index}}}" if index else " x")
        )
    return q.notation.ordered([q.symbol(0, is_estimate=is_estimate), *terms]) if context.design.intercept else terms


def kind_of(context: Context) -> tuple[object, ...]:
    """Analyses of one kind share their theory."""
    return min(len(context.q.xs), 3), context.design.intercept, bool(context.design.weights)


def write(context: Context) -> Drafts:
    yield Once(("model", kind_of(context)), list(_model(context)))


def _model(context: Context) -> Drafts:
    say, q, design = context.words.say, context.q, context.design
    yield symbol_key(context)
    if len(q.xs) == 1:
        yield lead_in(
            say("Simple linear regression treats each observation as a point on a straight line, plus an error:")
        )
    else:
        yield lead_in(
            say(
                "Multiple linear regression treats each observation as a sum of its $k = {terms}$ terms, "
                "each times a coefficient, plus an error:",
                terms=len(q.xs),
            )
        )
    yield display(equation("y_i", " + ".join([*linear_terms(context, is_estimate=False, row="i"), "ε_i"])))
    parameters = {
        "intercept": formula(q.symbol(0, is_estimate=False)),
        "slope": formula(q.symbol(1, is_estimate=False)),
    }
    yield Paragraph(
        joined(
            say("The intercept {intercept} and the slope {slope} are fixed but unknown.", **parameters)
            if design.is_line
            else say("The coefficients are fixed but unknown."),
            None if design.intercept else say("This model has no intercept: it is forced through the origin."),
            say("The error $ε_i$ stands for everything else that bears on observation $i$."),
        )
    )
    yield Heading(context.words.plain("Assumptions"))
    spread = (
        say("A row with more weight has less error: $\\var(ε_i) = σ^2/w_i$.")
        if design.weights
        else say("The errors have the same variance everywhere: $\\var(ε_i) = σ^2$.")
    )
    assumptions = (
        say("The errors average zero, so the model gives the mean response: $\\E(ε_i) = 0$."),
        spread,
        say("The errors are independent of each other, so $\\cov(ε_i, ε_j) = 0$ for $i ≠ j$."),
        say("For tests and intervals only, the errors also follow a normal distribution."),
    )
    yield listed(assumptions, first_number=1)
    yield Once("errors and residuals", list(_errors_and_residuals(context)))


def _errors_and_residuals(context: Context) -> Drafts:
    say = context.words.say
    yield Heading(context.words.plain("Errors and residuals, association and cause"))
    yield Paragraph(
        say(
            "An error is measured from the true model, so it can never be observed. A residual is measured from "
            "the fitted model, $e_i = y_i − ŷ_i$, so it can be calculated, and serves as an estimate of the error."
        )
    )
    yield Paragraph(
        say(
            "A fit shows association, not cause. A confounding variable, left out of the model but linked to both "
            "the response and a predictor, can create a slope or hide one."
        )
    )
