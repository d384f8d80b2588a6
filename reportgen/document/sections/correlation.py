"""r, and its ties to R² and the slope."""

from reportgen.document.scene import Drafts, Scene
from reportgen.fitting.least_squares import Y
from reportgen.working import variation


def write(scene: Scene) -> Drafts:
    if not scene.design.is_line:
        return
    say, q = scene.words.say, scene.q
    yield from scene.key()
    yield from working(scene)
    yield scene.lead_in(say("For a straight line, its square is the coefficient of determination:"))
    yield scene.work(variation.r_squared_from_r(q))
    if not q.w:
        yield scene.lead_in(say("The slope is $r$ scaled by the ratio of the standard deviations:"))
        yield scene.work(*variation.slope_from_r(q))


def working(scene: Scene) -> Drafts:
    q = scene.q
    yield scene.lead_in(
        scene.words.say(
            "The correlation coefficient measures how closely the points follow a straight line, from −1 to 1. "
            "With $S_{xy} = {products}$, and likewise for the squares:",
            products="Σ" + q.deviations(1, Y),
        )
    )
    yield scene.work(variation.correlation(q))
