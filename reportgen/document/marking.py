"""The marker's aid at the end of a key."""

from dataclasses import dataclass
from fractions import Fraction

from reportgen.document.blocks import Block, Column, Heading, Table
from reportgen.document.scene import Scene
from reportgen.wording.rounding import Printed
from reportgen.wording.text import Formula
from reportgen.working.marking import accepted, slipped_lines
from reportgen.working.step import Step
from reportgen.working.variation import r_squared_from_slope, residual_routes

_FROM_RESIDUALS = ("_std_error", "_t", "_conf_low", "_conf_high", "f_statistic")


@dataclass(frozen=True)
class Answer:
    step: Step
    low: Printed
    high: Printed


def answers(scene: Scene, names: list[str]) -> list[Answer]:
    steps = {step.id: step for step in scene.steps if step.holds}
    q, estimates = scene.q, scene.estimates
    routes = [scene.steps]
    if scene.design.is_line:  # a student finds these first, even where the sheet does not ask for them
        chain = [estimates.slope(), estimates.intercept(), *estimates.means(), r_squared_from_slope(q, is_first=True)]
        routes = [[*chain, *scene.steps, route] for route in residual_routes(q)]
    return [
        Answer(steps[name], *accepted(steps[name], routes, q.decimals, is_delicate=name.endswith(_FROM_RESIDUALS)))
        for name in dict.fromkeys(names)
        if name in steps
    ]


def cells(found: list[Answer]) -> dict[str, str]:
    """For the class set's spreadsheet."""
    row: dict[str, str] = {}
    for answer in found:
        name = answer.step.id
        row |= {name: answer.step.target.short.plain, f"{name}_from": answer.low.plain, f"{name}_to": answer.high.plain}
    return row


def _name(scene: Scene, step: Step) -> str:
    words = scene.words
    if step.id.startswith("prediction_"):
        return words.plain("Prediction at {point}", point=scene.names.point(int(step.id.split("_")[1]) - 1))
    if step.id.startswith("coefficient_") and step.id.count("_") == 1:
        return scene.names.regressor(scene.design.regressors[int(step.id.split("_")[1]) - 1])
    names = {
        "slope": words.plain("Slope"),
        "intercept": words.plain("Intercept"),
        "error": words.plain("Std. error"),
        "low": words.plain("Lower"),
        "high": words.plain("Upper"),
    }
    return names.get(step.id.split("_")[-1]) or str(Formula(step.target.symbol))


def _slips(scene: Scene, step: Step) -> list[tuple[str, Fraction]]:
    words, fit = scene.words, scene.fit
    if step.id == "r_squared" and fit.r is not None:
        return [(words.plain("r given for R²"), fit.r)]
    if step.id == "r":
        return [(words.plain("R² given for r"), fit.r_squared)]
    if not scene.design.is_line:
        return []
    causes = {
        "swapped": words.plain("x and y swapped"),
        "square_of_sum": words.plain("(Σx)² used for Σx²"),
        "sum_of_squares": words.plain("Σx² used for (Σx)²"),
    }
    found = []
    for slip, (intercept, slope) in slipped_lines(scene.q).items():
        values = {"slope": slope, "intercept": intercept}
        values |= {
            f"prediction_{place}": intercept + slope * each.row[1]
            for place, each in enumerate(scene.result.predictions, 1)
        }
        if step.id in values:
            found.append((causes[slip], values[step.id]))
    return found


def aid(scene: Scene, found: list[Answer]) -> list[Block]:
    if not found:
        return []
    words = scene.words
    columns = (
        Column(words.plain("Answer"), tuple(_name(scene, answer.step) for answer in found), is_numeric=False),
        Column(words.plain("Value"), tuple(words.number(answer.step.target.short) for answer in found)),
        Column(words.plain("Accept from"), tuple(words.number(answer.low) for answer in found)),
        Column(words.plain("Accept to"), tuple(words.number(answer.high) for answer in found)),
    )
    note = words.say("The ranges allow for rounding each result along the way to three significant digits.")
    blocks: list[Block] = [
        Heading(words.plain("For the marker")),
        Table("accepted", words.say("Accepted answers."), columns, note),
    ]
    slips = [
        (_name(scene, answer.step), words.number(scene.shown(value)), cause)
        for answer in found
        for cause, value in _slips(scene, answer.step)
        if not answer.low.value <= scene.shown(value).value <= answer.high.value
    ]
    if slips:
        names, values, causes = zip(*slips, strict=True)
        columns_of_slips = (
            Column(words.plain("Answer"), names, is_numeric=False),
            Column(words.plain("Wrong value"), values),
            Column(words.plain("Likely slip"), causes, is_numeric=False),
        )
        blocks.append(Table("slips", words.say("What common slips give on this data."), columns_of_slips))
    return blocks
