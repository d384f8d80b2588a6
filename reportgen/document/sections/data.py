"""The variables, their values and a first look at them."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain

import numpy as np

from reportgen.charts.curves import against_each, by_level, has_curve
from reportgen.data.table import Labels
from reportgen.document.blocks import Paragraph, Size, TableBlock, TableColumn
from reportgen.document.context import Context, RowViews, needs_rows
from reportgen.document.drafts import Drafts, figure
from reportgen.document.figures import MOST_PANELS, against, density_note
from reportgen.document.tables import even_cells, gap_in, row_labels, text_column
from reportgen.fitting.design import Factor
from reportgen.i18n.text import Number, joined
from reportgen.i18n.wording import Wording
from reportgen.maths import reals
from reportgen.maths.evenness import evened
from reportgen.maths.rounding import Rounded, as_typed, printed, rounded, usual_place
from reportgen.prose.accounting import rows_used

MOST_COLUMNS = 16


@needs_rows
def write(context: Context, rows: RowViews) -> Drafts:
    words, names, design = context.words, context.names, context.design
    roles = words.say_count(
        "The response, or dependent variable, is {y}. The predictor, or independent variable, is {x}.",
        "The response, or dependent variable, is {y}. The predictors, or independent variables, are {x}.",
        len(design.columns),
        y=names.column(design.response.column),
        x=names.listed(design.columns, 15),
    )
    weights = (
        words.say("Each row is weighted by {name}.", name=names.column(design.weights)) if design.weights else None
    )
    yield Paragraph(joined(roles, weights, rows_used(rows.observed.table, words)))
    for name, levels in design.levels.items():
        counts = {level: int(rows.observed.data.base_values(Factor(name, level=level)).sum()) for level in levels[:13]}
        entries = [f"{names.answer(name, level) or level} ({words.count(counts.get(level, 0))})" for level in levels]
        listed = words.listing(entries, 12)
        yield Paragraph(
            words.say(
                "The levels of {name}, with their numbers of rows, are {levels}.",
                name=names.column(name),
                levels=listed,
            )
        )
    if len(design.columns) < MOST_COLUMNS:
        yield data_table(context, rows)
    yield _summaries(context)
    yield from _first_look(context, rows)


def _sources(context: Context) -> list[str]:
    design = context.design
    return list(dict.fromkeys([*design.columns, design.response.column, *filter(None, [design.weights])]))


def data_table(context: Context, rows: RowViews) -> TableBlock:
    names, data, positions = context.names, rows.observed.data, rows.columns.positions
    columns = [row_labels(context, rows, positions)]
    for name in _sources(context):
        if isinstance(data.table.columns[name], Labels) or name in context.design.origins:
            columns.append(text_column(names.column(name), (names.cell(data, name, at) for at in positions)))
        else:
            values = data.fractions((Factor(name),), np.array(positions))
            cells = even_cells(context, values, context.result.spread(Factor(name)).sd, is_data=True)
            columns.append(TableColumn(names.with_unit(Factor(name)), cells))
    gap = gap_in(positions, context.fit.n, context.words)
    return TableBlock("data", context.words.say("The observations."), tuple(columns), gap=gap, may_fold=gap is None)


def _summary_row(context: Context, factor: Factor) -> list[tuple[Fraction, Rounded]]:
    spread = context.result.spread(factor)
    deviation = reals.sqrt(spread.squares / (context.fit.n - (context.analysis.sd == "sample")))
    form = printed if factor.column in context.design.origins else as_typed
    ends = [(end, form(end, context.analysis.decimals, spread.sd)) for end in context.result.extent(factor)]
    mean = context.rounded(spread.mean, spread.sd)
    if mean.is_exact:  # in full, it could lengthen every cell beside it
        place = mean.place if mean.is_scientific else usual_place(spread.mean, context.analysis.decimals)
        mean = replace(rounded(spread.mean, place, mean.is_scientific), is_exact=False)
    return [(spread.mean, mean), (deviation, context.rounded(deviation)), *ends]


def _alike(words: Wording, *columns: Sequence[tuple[Fraction, Rounded]]) -> list[tuple[Number, ...]]:
    """Columns with the same places. Each cell is grouped by its own size, since one may be a year."""
    values, own = zip(*chain(*columns), strict=True)
    cells = map(words.cell, values, evened(values, own))
    return [tuple(next(cells) for _ in column) for column in columns]


def _summaries(context: Context) -> TableBlock:
    words, is_sample = context.words, context.analysis.sd == "sample"
    design = context.design
    derived = design.weights if design.weights != context.analysis.weights_source else None
    factors = [Factor(name) for name in _sources(context) if name not in design.levels and name != derived]
    headers = [words.plain("Mean"), words.plain("SD"), words.plain("Lowest"), words.plain("Highest")]
    means, deviations, *ends = zip(*(_summary_row(context, factor) for factor in factors), strict=True)
    # The means get places enough to show each variable's spread.
    figures = [_alike(words, means, deviations)[0], *_alike(words, deviations), *_alike(words, *ends)]
    variables = text_column(words.plain("Variable"), map(context.names.with_unit, factors))
    columns = (variables, *map(TableColumn, headers, figures))
    note = (
        words.say("SD is the sample standard deviation, with divisor $n − 1$.")
        if is_sample
        else words.say("SD is the population standard deviation, with divisor $n$.")
    )
    unweighted = words.say("These figures are unweighted.") if context.design.weights else None
    return TableBlock("variables", words.say("Means and standard deviations."), columns, joined(note, unweighted))


def _first_look(context: Context, rows: RowViews) -> Drafts:
    say, design = context.words.say, context.design
    if has_curve(design) or design.is_by_level:
        caption = joined(say("Scatter plot of {y} against {x}.", **against(context)), density_note(context))
        if has_curve(design):
            yield figure("scatter", caption, partial(rows.curve_charts.fitted, with_curve=False))
        else:
            yield figure("scatter", caption, partial(by_level, context.names, rows.observed, with_fit=False))
    elif 0 < len(columns := list(design.numeric_columns)) <= MOST_PANELS:
        y = context.names.column(design.response.column)
        alts = [
            context.words.plain("Scatter plot of {y} against {x}.", y=y, x=context.names.column(name))
            for name in columns
        ]
        caption = joined(say("Scatter plots of {y} against each numeric predictor.", y=y), density_note(context))
        size: Size = "half" if len(columns) in (1, 2, 4) else "third"
        yield figure("scatter", caption, partial(against_each, context.names, rows.observed, columns), size, alts=alts)
