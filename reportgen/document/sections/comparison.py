"""Other models, side by side."""

from reportgen.document.blocks import Column, Paragraph, Table
from reportgen.document.pictures import against
from reportgen.document.scene import Drafts, Scene
from reportgen.document.tables import NO_VALUE, number_column
from reportgen.fitting import reals
from reportgen.fitting.comparison import Candidate, Shape
from reportgen.fitting.design import Factor
from reportgen.wording.catalogue import Wording
from reportgen.wording.text import Formula, Text, joined

CLEARLY_BETTER = 0.95  # of the main model's error
MOST_OVERLAID = 6


def shape_name(shape: Shape, words: Wording) -> str:
    return {
        "line": words.plain("straight line"),
        "quadratic": words.plain("quadratic"),
        "logarithmic": words.plain("logarithmic"),
        "exponential": words.plain("exponential"),
        "power": words.plain("power"),
    }[shape]


def model_name(scene: Scene, candidate: Candidate) -> str:
    design = candidate.fit.design
    if candidate.shape:
        return shape_name(candidate.shape, scene.words)
    names = (
        scene.names.term((regressor,)) if design.levels.keys() & regressor.columns else scene.names.regressor(regressor)
        for regressor in design.regressors
    )
    return " + ".join(dict.fromkeys(names))


def ranking(scene: Scene) -> Text | None:
    assert scene.result.comparison is not None
    best, main = scene.result.comparison.best, scene.result.comparison.candidates[0]
    if best is None or best.error is None or len(scene.result.comparison.candidates) < 2:
        return None
    if best.is_main:
        return scene.words.say("Of the models compared, this one predicts left-out rows best.")
    if main.error is not None and best.error > CLEARLY_BETTER * main.error:
        return scene.words.say(
            "Another model ({name}) predicts left-out rows slightly better, but by too little to matter.",
            name=model_name(scene, best),
        )
    return scene.words.say(
        "Another model ({name}) predicts left-out rows best of those compared.", name=model_name(scene, best)
    )


def write(scene: Scene) -> Drafts:
    words, comparison, decimals = scene.words, scene.result.comparison, scene.analysis.decimals
    if comparison is None:
        return
    candidates = comparison.candidates
    response = scene.names.with_unit(Factor(scene.design.response.column))
    method = words.say(
        "Each model is fitted to the same {count} rows. "
        "Its error is the root mean square miss in {y} when each row in turn is left out and predicted from the rest.",
        count=candidates[0].fit.n,
        y=response,
    )
    skipped = None
    if comparison.skipped:
        skipped = words.say(
            "These shapes cannot be fitted to this data: {names}.",
            names=words.listing([shape_name(shape, words) for shape in comparison.skipped]),
        )
    yield Paragraph(joined(method, ranking(scene), skipped))
    names = [model_name(scene, candidate) for candidate in candidates]
    columns = [
        Column(words.plain("Model"), (words.plain("{name} (this model)", name=names[0]), *names[1:]), is_numeric=False),
        Column(words.plain("Coefficients"), tuple(str(candidate.fit.p) for candidate in candidates)),
        number_column(
            words.plain("Error"),
            [None if each.error is None else reals.typed(each.error) for each in candidates],
            words,
            decimals,
        ),
        number_column(
            Formula("R^2"),
            [each.fit.r_squared if each.fit.design.response == scene.design.response else None for each in candidates],
            words,
            decimals,
        ),
    ]
    notes = [
        words.say("$R^2$ is given only where the response has the same scale.")
        if NO_VALUE in columns[-1].cells
        else None
    ]
    if any(candidate.test for candidate in candidates):
        columns.append(
            number_column(
                Formula("F"), [each.test.statistic if each.test else None for each in candidates], words, decimals
            )
        )
        columns.append(
            Column(Formula("p"), tuple(words.p_cell(each.test.p_value if each.test else None) for each in candidates))
        )
        notes.append(words.say("Where a model contains this one, or this one contains it, $F$ tests the extra terms."))
    if NO_VALUE in columns[2].cells:
        notes.append(words.say("The error is undefined where some row cannot be predicted without itself."))
    yield Table("comparison", words.say("The models compared."), tuple(columns), joined(*notes) if any(notes) else None)
    one_axis = {candidate.fit.design.columns for candidate in candidates} == {scene.design.numeric_columns[:1]}
    if one_axis and len(candidates) <= MOST_OVERLAID:
        fits = [candidate.fit for candidate in candidates]
        caption = words.say("The models of {y} against {x}, drawn together.", **against(scene))
        yield scene.figure("comparison", caption, lambda look: scene.atlas.curves.overlay(look, fits, names))
