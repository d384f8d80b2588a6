"""The variables, their values and a first look at them."""

import numpy as np

from reportgen.charts.atlas import has_curve, is_by_level
from reportgen.data.table import Labels
from reportgen.document.accounting import rows_used
from reportgen.document.blocks import Column, Paragraph, Table
from reportgen.document.pictures import against, chart_notes, density_note
from reportgen.document.scene import Drafts, Scene, Size
from reportgen.document.tables import gap_in, printed_cells, row_labels
from reportgen.fitting import reals
from reportgen.fitting.design import Factor
from reportgen.wording.text import joined
from reportgen.working.columns import Series

MOST_PANELS = 6
MOST_COLUMNS = 16


def write(scene: Scene) -> Drafts:
    words, names, design = scene.words, scene.names, scene.design
    roles = words.say_count(
        "The response, or dependent variable, is {y}. The predictor, or independent variable, is {x}.",
        "The response, or dependent variable, is {y}. The predictors, or independent variables, are {x}.",
        len(design.columns),
        y=names.column(design.response.column),
        x=words.listing([names.column(name) for name in design.columns], 15),
    )
    weights = (
        words.say("Each row is weighted by {name}.", name=names.column(design.weights)) if design.weights else None
    )
    yield Paragraph(joined(roles, weights, rows_used(scene.result.table, words)))
    for name, levels in design.levels.items():
        counts = {level: int(scene.result.data.base_values(Factor(name, level=level)).sum()) for level in levels[:13]}
        listed = words.listing([f"{level} ({words.count(counts.get(level, 0))})" for level in levels], 12)
        yield Paragraph(
            words.say(
                "The levels of {name}, with their numbers of rows, are {levels}.",
                name=names.column(name),
                levels=listed,
            )
        )
    if len(design.columns) < MOST_COLUMNS:
        yield data_table(scene)
    yield _summaries(scene)
    yield from _first_look(scene)


def _sources(scene: Scene) -> list[str]:
    design = scene.design
    return list(dict.fromkeys([*design.columns, design.response.column, *filter(None, [design.weights])]))


def data_table(scene: Scene) -> Table:
    names, data, places = scene.names, scene.result.data, scene.columns.places
    columns = [row_labels(names, places)]
    for name in _sources(scene):
        is_text = isinstance(data.table.columns[name], Labels)
        if is_text or name in scene.design.origins:
            columns.append(
                Column(names.column(name), tuple(names.cell(data, name, place) for place in places), is_numeric=False)
            )
            continue
        series = Series(
            "", data.fractions((Factor(name),), np.array(places)), is_data=True, spread=names.spread(Factor(name))
        )
        cells = printed_cells(series, scene.analysis.decimals)
        columns.append(Column(names.with_unit(Factor(name)), tuple(map(scene.words.number, cells))))
    gap = gap_in(places, scene.fit.n, scene.words)
    return Table("data", scene.words.say("The observations."), tuple(columns), gap=gap, may_fold=gap is None)


def _summaries(scene: Scene) -> Table:
    words, is_sample = scene.words, scene.analysis.sd == "sample"
    factors = [Factor(name) for name in _sources(scene) if name not in scene.design.levels]
    rows = []
    for factor in factors:
        spread = scene.result.spread(factor)
        deviation = reals.sqrt(spread.squares / (scene.fit.n - is_sample))
        is_date = factor.column in scene.design.origins
        ends = (
            scene.number(end) if is_date else scene.names.value(factor.column, float(end))
            for end in (spread.low, spread.high)
        )
        rows.append(
            (
                scene.names.with_unit(factor),
                scene.number(spread.mean, scene.names.spread(factor)),
                scene.number(deviation),
                *ends,
            )
        )
    headers = [
        words.plain("Variable"),
        words.plain("Mean"),
        words.plain("SD"),
        words.plain("Lowest"),
        words.plain("Highest"),
    ]
    columns = tuple(
        Column(header, cells, is_numeric=bool(place))
        for place, (header, cells) in enumerate(zip(headers, zip(*rows, strict=True), strict=True))
    )
    note = (
        words.say("SD is the sample standard deviation, with divisor $n − 1$.")
        if is_sample
        else words.say("SD is the population standard deviation, with divisor $n$.")
    )
    unweighted = words.say("These figures are unweighted.") if scene.design.weights else None
    return Table("variables", words.say("Means and standard deviations."), columns, joined(note, unweighted))


def _first_look(scene: Scene) -> Drafts:
    say, design, atlas = scene.words.say, scene.design, scene.atlas
    if has_curve(design) or is_by_level(design):
        caption = joined(say("Scatter plot of {y} against {x}.", **against(scene)), chart_notes(scene))
        if has_curve(design):
            yield scene.figure("scatter", caption, lambda look: atlas.curves.fitted(look, with_curve=False))
        else:
            yield scene.figure("scatter", caption, lambda look: atlas.by_level(look, with_fit=False))
    elif 0 < len(columns := list(design.numeric_columns)) <= MOST_PANELS:
        y = scene.names.column(design.response.column)
        alts = [
            scene.words.plain("Scatter plot of {y} against {x}.", y=y, x=scene.names.column(name)) for name in columns
        ]
        caption = joined(say("Scatter plots of {y} against each numeric predictor.", y=y), density_note(scene))
        size: Size = "half" if len(columns) in (1, 2, 4) else "third"
        yield scene.figure("scatter", caption, lambda look: atlas.against_each(look, columns), size, alts=alts)
