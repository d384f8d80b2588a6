"""The finding in a few plain sentences, beside the chart."""

from reportgen.charts.atlas import is_by_level
from reportgen.document.accounting import rows_used
from reportgen.document.blocks import Display, Items, Paragraph
from reportgen.document.meaning import Meaning, significance
from reportgen.document.pictures import model_chart
from reportgen.document.scene import Drafts, Scene
from reportgen.document.sections.comparison import ranking
from reportgen.document.sections.prediction import in_words
from reportgen.document.verdicts import by_r_squared, by_residuals, judgement
from reportgen.fitting.inference import Coefficient
from reportgen.wording.text import Text, joined
from reportgen.working.estimates import MOST_IN_A_LINE

MOST_POINTS_MADE = 5
MOST_PREDICTIONS = 3


def write(scene: Scene) -> Drafts:
    result, meaning = scene.result, Meaning(scene)
    chart = model_chart(scene, "summary", "beside")
    if chart.is_beside:
        yield chart
    slopes = [found for found in result.inference.coefficients if found.regressor.factors]
    if len(slopes) == 1:
        yield Paragraph(joined(_headline(scene), meaning.sentence(slopes[0], with_interval=True)))
    else:
        yield from _main_points(scene, meaning, slopes)
    yield by_r_squared(scene)
    yield by_residuals(scene)
    if result.comparison and (best := ranking(scene)):
        yield Paragraph(best)
    if result.predictions:
        beyond = [judgement(scene, verdict).statement for verdict in result.findings if verdict.code == "extrapolation"]
        is_few = len(result.predictions) <= MOST_PREDICTIONS
        if sentences := [in_words(scene, place) for place in range(len(result.predictions)) if is_few] + beyond:
            yield Paragraph(joined(*sentences))
    if any(part.reason in ("missing", "excluded", "totals") for part in result.table.left_out):
        yield Paragraph(rows_used(result.table, scene.words))
    if scene.fit.p <= MOST_IN_A_LINE:
        yield lambda: Display((scene.equation(in_names=True),))
    if not chart.is_beside:
        yield chart


def _is_clear(scene: Scene, p_value: float | None) -> bool:
    return scene.fit.is_exact or (p_value is not None and p_value < scene.result.inference.significance)


def _headline(scene: Scene) -> Text:
    words, design, test = scene.words, scene.design, scene.result.inference.overall
    y = scene.names.column(design.response.column)
    x = words.listing([scene.names.column(name) for name in design.columns], 5)
    values: dict[str, str | int] = {"count": scene.fit.n, "y": y, "x": x}
    if scene.fit.is_exact:
        return words.say("In these {count} rows, {y} follows exactly from {x}.", **values)
    if not design.intercept or test is None:
        return words.say("This fit of {y} on {x} uses {count} rows.", **values)
    if not _is_clear(scene, test.p_value):
        return words.say(
            "Over {count} rows, this model shows no clear relation between {y} and {x} ({p}).",
            p=words.p(test.p_value),
            **values,
        )
    if not design.is_line:
        return words.say("Over {count} rows, {y} is related to {x} ({p}).", p=words.p(test.p_value), **values)
    flips = sum(factor.transform == "inverse" for factor in (design.response, design.regressors[0].factors[0]))
    is_rising = (scene.fit.estimates[1] > 0) != (flips == 1)
    if design.origins:
        return (
            words.say("Over {count} rows, {y} tends to rise with time.", **values)
            if is_rising
            else words.say("Over {count} rows, {y} tends to fall with time.", **values)
        )
    if is_rising:
        return words.say("Over {count} rows, {y} tends to be higher where {x} is higher.", **values)
    return words.say("Over {count} rows, {y} tends to be lower where {x} is higher.", **values)


def _extreme_levels(scene: Scene) -> Text | None:
    """For a model whose only column is a category."""
    design, estimates = scene.design, scene.fit.estimates
    if not (is_by_level(design) and design.intercept):
        return None
    levels = design.levels[design.columns[0]]
    ranked = sorted(zip((0, *estimates[1:]), levels, strict=True), reverse=design.response.transform == "inverse")
    return scene.words.say("It is lowest for {low} and highest for {high}.", low=ranked[0][1], high=ranked[-1][1])


def _main_points(scene: Scene, meaning: Meaning, slopes: list[Coefficient]) -> Drafts:
    """The clearest coefficients, then the names of those that the data cannot tell from zero."""
    words, names = scene.words, scene.names
    curves = [found for found in slopes if meaning.curved.intersection(found.regressor.columns)]
    clear = [found for found in slopes if found not in curves and _is_clear(scene, found.p_value)]
    leading = sorted(clear, key=lambda found: -found.clarity)[:MOST_POINTS_MADE]
    plain = [found for found in clear if found in leading and meaning.stands_alone(found.regressor)]
    yield Paragraph(joined(_headline(scene), _extreme_levels(scene), meaning.lead_in() if plain else None))
    if plain:
        yield Items(tuple(meaning.statement(found, with_interval=True) for found in plain))
    unclear_ones = [found for found in slopes if found not in clear + curves]
    levels = [
        found
        for found in unclear_ones
        if meaning.stands_alone(found.regressor) and found.regressor.factors[0].level is not None
    ]
    others = [found for found in slopes if found in curves or (found in leading and found not in plain)]
    sentences = list(dict.fromkeys(meaning.sentence(found, with_interval=True) for found in others))
    if rest := [names.regressor(found.regressor) for found in clear if found not in leading]:
        sentences.append(words.say("Also clear: {names}.", names=words.listing(rest, 12)))
    if unclear := [names.regressor(found.regressor) for found in unclear_ones if found not in levels]:
        message = words.say(
            "Not distinguishable from zero at the {level} level, given the other terms: {names}.",
            level=significance(scene),
            names=words.listing(unclear, 12),
        )
        sentences.append(message)
    if levels:
        listed = words.listing([names.regressor(found.regressor) for found in levels], 12)
        sentences.append(words.say("Not clearly different from their reference level: {names}.", names=listed))
    if sentences:
        yield Paragraph(joined(*sentences))
