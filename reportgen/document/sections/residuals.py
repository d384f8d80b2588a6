"""Fitted values and residuals."""

from reportgen.charts.look import MOST_POINTS
from reportgen.document.blocks import Display, Paragraph
from reportgen.document.lines import equation, stated
from reportgen.document.scene import Drafts, Scene
from reportgen.fitting.least_squares import ONE, Y
from reportgen.working.estimates import MOST_IN_A_LINE
from reportgen.working.predictions import first_residual


def write(scene: Scene) -> Drafts:
    if not scene.has_residuals:
        return
    say, q = scene.words.say, scene.q
    yield from scene.key()
    if scene.estimates.is_stepwise:
        yield Paragraph(say("Residuals and sums of squares use the coefficients without stepwise rounding."))
    yield from working(scene)
    if scene.design.has_one_x and scene.fit.n <= MOST_POINTS:
        caption = say(
            "Each vertical bar is one residual of {y}: positive above the line, negative below it.", y=scene.y_name
        )
        yield scene.figure("residuals", caption, lambda look: scene.atlas.lines.errors(look))
    if not scene.design.intercept:
        yield Paragraph(say("With no intercept, the residuals need not sum to zero."))
        return
    yield scene.lead_in(
        say("The first normal equation makes the weighted residuals cancel:")
        if q.w
        else say(
            "The first normal equation makes the residuals cancel, "
            "so the fitted values have the same total as the data:"
        )
    )
    yield lambda: Display(
        (equation(f"Σ{q.w}e", "0"), equation(f"Σ{q.w}ŷ", f"Σ{q.w}y", stated(q.sum(ONE, Y), scene.words)))
    )


def working(scene: Scene) -> Drafts:
    say = scene.words.say
    if scene.fit.p <= MOST_IN_A_LINE:
        yield scene.lead_in(say("A residual is an observed value minus its fitted value. For the first observation:"))
        yield scene.work(*first_residual(scene.q))
    yield scene.table("residuals", say("Fitted values and residuals."), scene.columns.for_residuals())
    yield lambda: Paragraph(
        say(
            "No other choice of coefficients gives a smaller ${sum} {value}$.",
            sum=f"Σ{scene.q.w}e^2",
            value=stated(scene.q.ss_residual, scene.words),
        )
    )
