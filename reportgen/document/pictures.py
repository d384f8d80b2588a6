"""The chart that shows a model as a whole, whatever its kind."""

from reportgen.charts.atlas import has_curve, is_by_level
from reportgen.charts.look import MOST_POINTS
from reportgen.document.blocks import Figure
from reportgen.document.scene import Scene, Size
from reportgen.wording.text import Text, joined


def density_note(scene: Scene) -> Text:
    return joined(
        scene.words.say("Darker areas hold more rows; dots are unusual rows.") if scene.fit.n > MOST_POINTS else None,
        scene.words.say("The dots do not show the weights.") if scene.design.weights else None,
    )


def chart_notes(scene: Scene) -> Text:
    """For a chart in the data's own units."""
    design = scene.design
    by = scene.names.column(next(iter(design.levels))) if has_curve(design) and design.levels else None
    return joined(scene.words.say("The key gives {name}.", name=by) if by else None, density_note(scene))


def against(scene: Scene) -> dict[str, str]:
    design, names = scene.design, scene.names
    return {"y": names.column(design.response.column), "x": names.column((design.numeric_columns or design.columns)[0])}


def model_chart(scene: Scene, name: str, size: Size = "full") -> Figure:
    say, atlas, design = scene.words.say, scene.atlas, scene.design
    if has_curve(design):
        is_straight = design.has_one_x and not (design.response.transform or design.regressors[0].factors[0].transform)
        caption = (
            say("The data and the fitted line: {y} against {x}.", **against(scene))
            if is_straight
            else say("The data and the fitted model: {y} against {x}.", **against(scene))
        )
        return scene.figure(name, joined(caption, chart_notes(scene)), lambda look: atlas.curves.fitted(look), size)
    if is_by_level(design):
        caption = say("Values of {y} for each {x}. A diamond marks each fitted value.", **against(scene))
        count = len(design.levels[design.columns[0]])
        return scene.figure(
            name,
            joined(caption, density_note(scene)),
            lambda look: atlas.by_level(look, with_fit=True),
            size,
            lines=count if count > 10 else None,
        )
    return observed_chart(scene, name, size)


def observed_chart(scene: Scene, name: str, size: Size = "full") -> Figure:
    caption = scene.words.say(
        "Observed against fitted {y}. The nearer the points are to the line, the closer the fit.", y=scene.y_name
    )
    return scene.figure(
        name, joined(caption, density_note(scene)), lambda look: scene.atlas.residuals.observed(look), size
    )
