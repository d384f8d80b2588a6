"""The split of the total variation, and R²."""

from reportgen.document.blocks import Display, Heading, Paragraph
from reportgen.document.lines import display, equation, stated
from reportgen.document.scene import Drafts, Scene
from reportgen.document.verdicts import by_r_squared, by_residuals
from reportgen.wording.text import Formula
from reportgen.working import variation


def write(scene: Scene) -> Drafts:
    say, q, design = scene.words.say, scene.q, scene.design
    if scene.fit.is_exact and scene.fit.ss_residual:  # only rounding noise is left to split
        return
    yield from scene.key()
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
    if design.is_line and scene.has_residuals and scene.fit.ss_regression:
        caption = say(
            "One point's deviation from mean {y}, in two parts: explained (solid) and unexplained (dotted).",
            y=scene.y_name,
        )
        yield scene.figure("variation", caption, lambda look: scene.atlas.lines.split(look))
    yield scene.table("variation", say("Total, explained and unexplained squares."), scene.columns.for_variation())
    symbols = {
        name: Formula(total.symbol)
        for name, total in (("total", q.ss_total), ("explained", q.ss_regression), ("unexplained", q.ss_residual))
    }
    yield scene.lead_in(
        say(
            "The last three totals are the total variation {total}, the explained variation {explained} and the "
            "unexplained variation {unexplained}. Least squares makes them add up:",
            **symbols,
        )
    )
    yield scene.work(variation.decomposition(q))
    if design.intercept and not q.raw_sums_are_long:
        yield from _identities(scene)
    yield Heading(scene.words.plain("The coefficient of determination"))
    yield scene.lead_in(say("$R^2$ is the explained share of the total. It lies between 0 and 1:"))
    yield scene.work(variation.r_squared(q))
    if design.is_line:
        yield from _from_slope(scene)
    yield Heading(scene.words.plain("Does the model suit the data?"))
    yield by_r_squared(scene)
    yield by_residuals(scene)


def _identities(scene: Scene) -> Drafts:
    say, q = scene.words.say, scene.q
    yield Heading(scene.words.plain("Shortcuts"))
    yield scene.lead_in(
        say(
            "The normal equations also give ${zero} = 0$. So both parts can be found from the squared fitted values:",
            zero=f"Σ{q.w}ŷe",
        )
    )
    squares = variation.fitted_squares(q)
    yield lambda: Display((equation(squares.symbol, f"Σ{q.w}ŷy", stated(squares, scene.words)),))
    yield scene.work(*variation.identities(q))


def _from_slope(scene: Scene) -> Drafts:
    say, q = scene.words.say, scene.q
    if scene.theory("r squared from slope"):
        a, b, w = q.symbol(0), q.symbol(1), q.w
        yield scene.lead_in(
            say(
                "It can also be found from the slope. Both $(x, ŷ)$ and $(x̄, ȳ)$ lie on the line, so subtract, "
                "square and sum:"
            )
        )
        yield display(
            equation("ŷ − ȳ", f"({a} + {b} x) − ({a} + {b} x̄)", f"{b}(x − x̄)"),
            equation(f"Σ{w}(ŷ − ȳ)^2", f"{b}^2 Σ{w}(x − x̄)^2"),
        )
    yield scene.lead_in(say("From the slope, without any fitted values:"))
    yield scene.work(variation.r_squared_from_slope(q))
