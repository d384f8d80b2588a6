"""The model and its assumptions."""

from reportgen.document.blocks import Heading, Items, Paragraph
from reportgen.document.lines import display, equation
from reportgen.document.scene import Drafts, Scene
from reportgen.wording.text import Formula, joined


def linear_terms(scene: Scene, *, is_estimate: bool, row: str = "") -> list[str]:
    """The model's terms in symbols, for any number of predictors."""
    q, is_alone = scene.q, len(scene.q.xs) == 1
    terms = []
    for place in (1,) if is_alone else (1, 2) if len(q.xs) == 2 else (1, None, "k"):
        index = row if is_alone else f"{row}{place}"
        terms.append(
            "⋯" if place is None else q.symbol(place, is_estimate=is_estimate) + (f" x_{{{index}}}" if index else " x")
        )
    return q.notation.ordered([q.symbol(0, is_estimate=is_estimate), *terms]) if scene.design.intercept else terms


def kind_of(scene: Scene) -> tuple[object, ...]:
    """Analyses of one kind share their theory."""
    return min(len(scene.q.xs), 3), scene.design.intercept, bool(scene.design.weights)


def write(scene: Scene) -> Drafts:
    if not scene.first_time("model", kind_of(scene)):
        return
    say, q, design = scene.words.say, scene.q, scene.design
    yield from scene.key()
    if len(q.xs) == 1:
        yield scene.lead_in(
            say("Simple linear regression treats each observation as a point on a straight line, plus an error:")
        )
    else:
        yield scene.lead_in(
            say(
                "Multiple linear regression treats each observation as a sum of its $k = {count}$ terms, "
                "each times a coefficient, plus an error:",
                count=len(q.xs),
            )
        )
    yield display(equation("y_i", " + ".join([*linear_terms(scene, is_estimate=False, row="i"), "ε_i"])))
    parameters = {
        "intercept": Formula(q.symbol(0, is_estimate=False)),
        "slope": Formula(q.symbol(1, is_estimate=False)),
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
    yield Heading(scene.words.plain("Assumptions"))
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
    yield Items(assumptions, is_numbered=True)
    if scene.first_time("errors and residuals"):
        yield Heading(scene.words.plain("Errors and residuals"))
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
