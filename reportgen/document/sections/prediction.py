"""Predictions, worked, with their intervals."""

from fractions import Fraction

from reportgen.charts.atlas import has_curve
from reportgen.document.blocks import Column, Heading, Paragraph, Table
from reportgen.document.meaning import confidence
from reportgen.document.pictures import against
from reportgen.document.scene import Drafts, Scene
from reportgen.document.sections.inference import critical_value, limit_labels
from reportgen.document.tables import NO_VALUE, gap_in, number_column
from reportgen.document.verdicts import extrapolation
from reportgen.fitting.design import Factor
from reportgen.fitting.prediction import in_own_units, interval_in_own_units
from reportgen.wording.maths import upright
from reportgen.wording.text import Text, joined
from reportgen.working.columns import shown_rows
from reportgen.working.estimates import MOST_IN_A_LINE
from reportgen.working.predictions import WorkedPrediction

MOST_WORKED = 4


def write(scene: Scene) -> Drafts:
    words, predictions = scene.words, scene.result.predictions
    if not predictions:
        return
    yield from scene.key()
    has_intervals = "inference" in scene.sections and scene.has_residuals
    worked = [WorkedPrediction(scene.estimates, place) for place in range(worked_count(scene))]
    for one in worked:
        yield from working(scene, one)
    if has_intervals and worked:
        yield from _intervals(scene, worked[0])
    if has_intervals or len(worked) < len(predictions):
        yield _table(scene, has_intervals)
    if has_curve(scene.design):
        caption = words.say_count(
            "The prediction of {y} (square), on the fit against {x}.",
            "The predictions of {y} (squares), on the fit against {x}.",
            len(predictions),
            **against(scene),
        )
        dotted = (
            words.say("The dotted part lies beyond the data.")
            if any(each.outside for each in predictions) and not scene.design.levels
            else None
        )
        yield scene.figure(
            "prediction", joined(caption, dotted), lambda look: scene.atlas.curves.fitted(look, with_predictions=True)
        )


def worked_count(scene: Scene) -> int:
    count = len(scene.result.predictions)
    return 0 if scene.fit.p > MOST_IN_A_LINE else count if count <= MOST_WORKED else 1


def working(scene: Scene, one: WorkedPrediction) -> Drafts:
    words, response = scene.words, scene.design.response
    yield scene.lead_in(words.say("At {point}:", point=scene.names.point(one.place)))
    yield scene.work(*one.transforms(scene.names.column), one.step)
    if back := one.own_units(upright(scene.names.column(response.column))):
        yield scene.lead_in(
            words.say("Undoing the transform gives a typical (median) value in the response's own units:")
        )
        yield scene.work(back)
    if one.prediction.extrapolates:
        yield Paragraph(joined(extrapolation(scene, one.place), words.say("The model may not hold there.")), "alert")


def in_words(scene: Scene, place: int) -> Text:
    words, found, response = scene.words, scene.result.predictions[place], scene.design.response
    own = Factor(response.column)
    stated = WorkedPrediction(scene.estimates, place).step.target.value if scene.estimates.is_stepwise else found.fit
    value, spread = in_own_units(stated, response.transform), scene.names.spread(own)
    values = {"point": scene.names.point(place), "y": scene.names.column(response.column)}
    if value is None:
        return words.say("At {point}, the model gives no possible value of {y}.", **values)
    shown = scene.shown(value, spread)
    first = words.say(
        "At {point}, the predicted {y} is {value}.",
        value=scene.names.amount(
            words.about(shown) if stated == found.fit else words.plain("about {number}", number=words.number(shown)),
            own,
        ),
        **values,
    )
    ends = (
        interval_in_own_units(found.new_interval, response.transform)
        if found.new_interval and scene.has_residuals
        else None
    )
    if ends is None or scene.design.weights:
        return first
    low, high = (scene.names.amount(scene.number(end, spread), own) for end in ends)
    return joined(
        first,
        words.say(
            "The {level} interval for one new observation there is {low} to {high}.",
            level=confidence(scene),
            low=low,
            high=high,
        ),
    )


def _intervals(scene: Scene, one: WorkedPrediction) -> Drafts:
    words, design = scene.words, scene.design
    of_mean, of_new = one.intervals(limit_labels(scene), [words.plain("mean"), words.plain("new")])
    yield Heading(words.plain("Intervals for the prediction"))
    if scene.result.inference.is_robust:
        source = words.say("The robust variance of the fitted value is $v = 𝐱′𝐕𝐱$, where $𝐱$ holds the point's terms.")
    elif design.has_one_x:
        source = words.say("The leverage $h$ grows as the point moves away from the centre of the fit.")
    else:
        source = words.say(
            "The point's leverage is $h = 𝐱′{inverse}𝐱$, where $𝐱$ holds its terms.",
            inverse=scene.q.inverse_symbol,
        )
    point = scene.names.point(one.place)
    yield lambda: scene.lead_in(
        joined(
            source,
            words.say(
                "With {critical}, the {level} confidence interval for the mean response at {point} is:",
                critical=critical_value(scene),
                level=confidence(scene),
                point=point,
            ),
        )
    )
    yield scene.work(*of_mean)
    weight = (
        words.say("Its weight is taken as $w = {weight}$.", weight=scene.number(one.prediction.weight))
        if design.weights
        else None
    )
    yield scene.lead_in(
        joined(words.say("One new observation also has its own error, so its prediction interval is wider."), weight)
    )
    yield scene.work(*of_new)


def _table(scene: Scene, has_intervals: bool) -> Table:
    words, points, response = scene.words, scene.result.points, scene.design.response
    assert points is not None
    places = shown_rows(len(points), scene.setting.page.most_rows)
    found = [scene.result.predictions[place] for place in places]
    own = Factor(response.column)
    labels = [
        (name, points.table.labels[name]) for name in filter(None, [scene.analysis.id]) if name in points.table.labels
    ]
    columns = [
        Column(scene.names.column(name), tuple(map(column.text, places)), is_numeric=False) for name, column in labels
    ]
    if not columns and len(scene.design.columns) > 1:
        columns.append(Column(words.plain("Point"), tuple(str(place + 1) for place in places)))
    for name in scene.design.columns:
        is_number = name not in scene.design.levels and name not in scene.design.origins
        header = scene.names.with_unit(Factor(name)) if is_number else scene.names.column(name)
        columns.append(
            Column(header, tuple(scene.names.cell(points, name, place) for place in places), is_numeric=is_number)
        )

    def add(header: str, values: list[Fraction | None]) -> None:
        columns.append(number_column(header, values, words, scene.analysis.decimals, scene.names.spread(own)))

    add(words.plain("Predicted"), [in_own_units(each.fit, response.transform) for each in found])
    if has_intervals:
        headers = (
            (words.plain("Mean: lower"), words.plain("Mean: upper")),
            (words.plain("New: lower"), words.plain("New: upper")),
        )
        for pair, intervals in zip(
            headers, ([each.mean_interval for each in found], [each.new_interval for each in found]), strict=True
        ):
            ends = [interval and interval_in_own_units(interval, response.transform) for interval in intervals]
            for side, header in enumerate(pair):
                add(header, [end[side] if end else None for end in ends])
    if any(each.extrapolates for each in found):
        columns.append(
            Column(
                words.plain("Extrapolated"),
                tuple(words.plain("yes") if each.extrapolates else NO_VALUE for each in found),
                is_numeric=False,
            )
        )
    y = scene.names.with_unit(own)
    caption = (
        words.say(
            "Predictions of {y}, with {level} limits for the mean and for a new observation.",
            y=y,
            level=confidence(scene),
        )
        if has_intervals
        else words.say("Predictions of {y}.", y=y)
    )
    notes = joined(
        words.say("The values are transformed back, so they describe the median and not the mean.")
        if response.transform
        else None,
        words.say("A new observation's limits depend on its weight, which is 1 unless one is given.")
        if has_intervals and scene.design.weights
        else None,
        words.say("The table uses unrounded coefficients.") if scene.estimates.is_stepwise else None,
    )
    return Table("predictions", caption, tuple(columns), notes or None, gap_in(places, len(points), words))
