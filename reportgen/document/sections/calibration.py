"""The unknowns read from the line, the limits, and the standards read back."""

from collections.abc import Iterator
from functools import partial
from statistics import mean

from reportgen.charts.calibration import calibration_chart
from reportgen.document.blocks import Figure, Heading, Paragraph, Size, TableBlock, TableColumn
from reportgen.document.context import Context, RowViews, needs_rows
from reportgen.document.drafts import Drafts, figure, lead_in, worked
from reportgen.document.sections.inference import critical_value, variance
from reportgen.document.symbols import symbol_key
from reportgen.document.tables import (
    count_column,
    even_cells,
    gap_in,
    id_column,
    limit_columns,
    number_column,
    row_labels,
    summary_columns,
    text_column,
)
from reportgen.fitting.calibration import Calibration, Unknown
from reportgen.fitting.moments import Y
from reportgen.i18n.text import joined
from reportgen.i18n.wording import NO_VALUE
from reportgen.maths.rounding import rounded
from reportgen.prose.calibration import cautions, flag_in_words
from reportgen.working.calibration import WorkedUnknown, limits
from reportgen.working.columns import shown_rows

MOST_WORKED = 2
MOST_LISTED = 1000  # a laboratory's report is its list of samples, so this is far past a table's usual length


@needs_rows
def write(context: Context, rows: RowViews) -> Drafts:
    calibration, words = context.result.calibration, context.words
    if calibration is None:
        return
    yield symbol_key(context)
    yield unknowns_table(context, calibration, "unknowns", MOST_LISTED)
    if not context.outline.has("summary"):
        yield from (Paragraph(caution, "alert") for caution in cautions(context, calibration))
        yield chart(context, rows, calibration, "calibration")
    if not context.outline.has("inference") and not context.fit.is_exact:
        yield from variance(context)
    read = [(number, each) for number, each in enumerate(calibration.unknowns, 1) if each.readings]
    for number, unknown in read[:MOST_WORKED]:
        yield Heading(words.plain("Sample {name}", name=unknown.name))
        yield from _working(context, WorkedUnknown(context.q, unknown, number))
    if calibration.lod is not None:
        yield Heading(words.plain("Limits of detection and quantification"))
        yield from _limits(context, calibration)
    yield Heading(words.plain("The standards read back"))
    yield _standards_table(context, rows, calibration)


def _working(context: Context, one: WorkedUnknown) -> Drafts:
    say_count, count = context.words.say_count, len(one.unknown.readings)
    yield lead_in(
        say_count(
            "Solve the fitted line for $x$, at the sample's reading:",
            "Solve the fitted line for $x$, at the mean of the sample's $m = {count}$ readings:",
            count,
        )
    )
    yield worked(*one.value())
    if one.unknown.interval:
        yield lead_in(
            context.words.say(
                "The first-order standard error allows for the error of the reading and that of the line. "
                "With {critical}, it gives the {level} confidence limits:",
                critical=critical_value(context),
                level=context.confidence,
            )
        )
        yield worked(*one.interval())


def _limits(context: Context, calibration: Calibration) -> Drafts:
    say = context.words.say
    definition = say(
        "These follow the ICH Q2 definition: 3.3 and 10 standard deviations of a reading, divided by the slope."
    )
    source = (
        say("With weights, the standard deviation is that at the lowest standard, whose weight is $w_1$:")
        if context.design.weights
        else say("The standard deviation is that of the residuals:")
    )
    yield lead_in(joined(definition, source))
    yield worked(*limits(context.q, calibration))


def chart(context: Context, rows: RowViews, calibration: Calibration, name: str, size: Size = "full") -> Figure:
    caption = context.words.say_count(
        "The standards (dots), their line, and the sample read from it (square).",
        "The standards (dots), their line, and the samples read from it (squares).",
        len(calibration.unknowns),
    )
    return figure(name, caption, partial(calibration_chart, context.names, rows.observed, calibration), size)


def summary_table(context: Context, calibration: Calibration, most: int) -> TableBlock | None:
    words, positions = context.words, shown_rows(len(calibration.unknowns), most)
    found = [calibration.unknowns[position] for position in positions]
    if len(calibration.unknowns) == 1 and found[0].interval:  # the finding says it all
        return None
    results = [(each.estimate, each.interval) for each in found]
    columns = (
        text_column(words.plain("Sample"), (each.name for each in found)),
        *summary_columns(context, context.names.with_unit(calibration.x), results),
        *_remarks(context, found),
    )
    caption = words.say("Each sample's value.")
    if any(each.interval for each in found):
        caption = words.say("Each sample's value, with its {level} limits.", level=context.confidence)
    return TableBlock("samples", caption, columns, gap=gap_in(positions, len(calibration.unknowns), words))


def _remarks(context: Context, found: list[Unknown]) -> Iterator[TableColumn]:
    if any(each.flags for each in found):
        flags = (flag_in_words(each.flags[0], context.words) if each.flags else None for each in found)
        yield text_column(context.words.plain("Remark"), flags)


def unknowns_table(context: Context, calibration: Calibration, name: str, most: int) -> TableBlock:
    words, positions = context.words, shown_rows(len(calibration.unknowns), most)
    found = [calibration.unknowns[position] for position in positions]
    column = partial(number_column, words=words, decimals=context.analysis.decimals)
    columns = [text_column(words.plain("Sample"), (each.name for each in found))]
    if any(len(each.readings) != 1 for each in found):
        columns.append(count_column(words.plain("Readings"), (len(each.readings) for each in found), words))
    readings = [mean(each.readings) if each.readings else None for each in found]
    columns += [
        column(context.names.with_unit(context.design.response), readings, spread=context.q.spread(Y)),
        column(context.names.with_unit(calibration.x), [each.estimate for each in found]),
    ]
    caption = words.say("Each sample's reading, and the value read from the line.")
    if any(each.interval for each in found):
        caption = words.say(
            "Each sample's reading, and the value read from the line with its {level} limits.", level=context.confidence
        )
        headers = words.term("limit of an interval", "Lower"), words.term("limit of an interval", "Upper")
        ends = [each.interval or (None, None) for each in found]
        columns += [
            column(words.plain("Std. error"), [each.std_error for each in found]),
            *limit_columns(headers, [low for low, _ in ends], [high for _, high in ends], words, context.q.decimals),
        ]
    columns += _remarks(context, found)
    note = None
    if len(found) > 1 and not calibration.has_names:
        note = words.say(
            "The file names no samples, so each reading stands alone. A column “id” would join replicates."
        )
    return TableBlock(name, caption, tuple(columns), note, gap_in(positions, len(calibration.unknowns), words))


def _source_rows(context: Context, rows: RowViews, positions: list[int]) -> Iterator[TableColumn]:
    """Page one and its chart name a standard by this number, unless it has a name."""
    numbers = rows.observed.table.rows[positions].tolist()
    if numbers != [at + 1 for at in positions] and not all(map(rows.observed.name, positions)):
        yield id_column(context.words.plain("Source row"), numbers)


def _standards_table(context: Context, rows: RowViews, calibration: Calibration) -> TableBlock:
    words, names, q, positions = context.words, context.names, context.q, rows.columns.positions
    standards = calibration.standards(positions)
    recoveries = (
        NO_VALUE if each.recovery is None else words.cell(100 * each.recovery, rounded(100 * each.recovery, -1))
        for each in standards
    )
    columns = (
        row_labels(context, rows, positions),
        *_source_rows(context, rows, positions),
        TableColumn(
            names.with_unit(calibration.x),
            even_cells(context, [each.x for each in standards], q.spread(1), is_data=True),
        ),
        TableColumn(
            names.with_unit(context.design.response),
            even_cells(context, [each.reading for each in standards], q.spread(Y), is_data=True),
        ),
        number_column(words.plain("Read back"), [each.found for each in standards], words, q.decimals, q.spread(1)),
        TableColumn(words.plain("Recovery (%)"), tuple(recoveries)),
    )
    caption = words.say(
        "Each standard read from the line as if it were unknown, and that as a share of its true value."
    )
    return TableBlock("standards", caption, columns, gap=gap_in(positions, context.fit.n, words))
