"""A forecast's table and chart."""

from dataclasses import replace
from functools import partial

from reportgen.charts import over_time
from reportgen.document.blocks import Figure, Size, TableBlock, TableColumn
from reportgen.document.context import Context, RowViews
from reportgen.document.drafts import figure
from reportgen.document.tables import gap_in, summary_columns, text_column
from reportgen.fitting.design import Factor
from reportgen.fitting.transforms import in_own_units, interval_in_own_units
from reportgen.prose.forecast import period
from reportgen.working.columns import shown_rows

MOST_PERIODS = 12
FOLDED_FROM, WIDEST_HALF = 8, 44  # rows; letters


def forecast_figure(context: Context, rows: RowViews, name: str, size: Size = "full") -> Figure:
    caption = context.words.say(
        "The history (grey) with its fit, and the forecast with its {level} prediction band.", level=context.confidence
    )
    if over_time.history_from(rows.observed, len(context.result.predictions)) is not None:
        caption = context.words.say(
            "The recent history (dots), its fit (grey line), and the forecast with its {level} prediction band.",
            level=context.confidence,
        )
    return figure(name, caption, partial(over_time.forecast, context.names, rows.observed), size)


def forecast_table(context: Context, most: int = MOST_PERIODS) -> TableBlock:
    words, predictions, response = context.words, context.result.predictions, context.design.response
    positions = shown_rows(len(predictions), most)
    found = [predictions[position] for position in positions]
    values = [
        (
            in_own_units(each.fit, response.transform),
            each.new_interval and interval_in_own_units(each.new_interval, response.transform),
        )
        for each in found
    ]
    periods = text_column(context.names.column(str(context.analysis.time)), (period(context, at) for at in positions))
    caption = words.say(
        "The forecast of {y}, with its {level} prediction limits.",
        y=context.names.with_unit(Factor(response.column)),
        level=context.confidence,
    )
    columns = (periods, *summary_columns(context, words.plain("Forecast"), values))
    gap = gap_in(positions, len(predictions), words)
    return TableBlock("forecast", caption, columns if gap else _folded(columns), gap=gap)


def _folded(columns: tuple[TableColumn, ...]) -> tuple[TableColumn, ...]:
    """A long, narrow table in two halves side by side, which leaves the chart the page's width."""
    count = len(columns[0].cells)
    letters = sum(max(len(str(cell)) for cell in (each.header, *each.cells)) + 3 for each in columns)
    if count < FOLDED_FROM or count % 2 or letters > WIDEST_HALF:
        return columns
    halves = (slice(count // 2), slice(count // 2, None))
    return tuple(replace(each, cells=each.cells[half]) for half in halves for each in columns)
