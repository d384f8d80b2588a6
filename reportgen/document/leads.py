"""What page one leads with, where the fit is only a step: to a comparison with a baseline, a reading or a forecast."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reportgen.document import forecast
from reportgen.document.blocks import Figure, Size, TableBlock
from reportgen.document.context import Context, RowViews
from reportgen.document.sections import calibration as calibration_section
from reportgen.document.sections import monitoring as monitoring_section
from reportgen.fitting.calibration import Calibration
from reportgen.fitting.monitoring import Monitoring
from reportgen.i18n.text import Text
from reportgen.prose import calibration as calibration_prose
from reportgen.prose import forecast as forecast_prose
from reportgen.prose import monitoring as monitoring_prose
from reportgen.prose.basis import basis
from reportgen.prose.changes import Changes
from reportgen.prose.headline import told


@dataclass(frozen=True)
class Lead:
    finding: Text
    support: Sequence[Text | None]
    table: Callable[[int], TableBlock | None]  # of at most so many entries
    figures: Callable[[Size], list[Figure]]
    cautions: Sequence[Text] = ()
    accuracy: Text | None = None
    detail: Sequence[Text] = ()  # the rest of the finding, which comes before any doubt about it


def asked_for(context: Context, changes: Changes) -> Lead | None:
    result, rows = context.result, context.rows
    if rows is None:
        return None
    if result.calibration:
        return _calibration(context, rows, result.calibration)
    if context.analysis.forecast:
        return _forecast(context, rows, changes)
    return _baseline(context, rows, result.monitoring) if result.monitoring else None


def _calibration(context: Context, rows: RowViews, calibration: Calibration) -> Lead:
    return Lead(
        calibration_prose.finding(context, calibration),
        [calibration_prose.limits_in_words(context, calibration)],
        lambda most: calibration_section.summary_table(context, calibration, most + 3),
        lambda size: [calibration_section.chart(context, rows, calibration, "summary", size)],
        list(calibration_prose.cautions(context, calibration)),
    )


def _forecast(context: Context, rows: RowViews, changes: Changes) -> Lead:
    count, time = len(context.result.predictions), context.analysis.time
    # One rate would misstate a trend that is known to bend.
    bends = any(each.code == "curvature" and time in each.columns for each in context.result.findings)
    bends = bends or forecast_prose.has_a_curved_trend(context)
    trend = told(changes, changes.effects.of(time)) if time in context.design.numeric_columns and not bends else []
    return Lead(
        forecast_prose.forecast_at(context, 0),
        [
            forecast_prose.forecast_at(context, 1) if count == 2 else None,
            forecast_prose.last_figure(context),
            forecast_prose.over_the_horizon(context),
            *forecast_prose.seasons(changes),
            *trend,
            *basis(context),
        ],
        lambda most: forecast.forecast_table(context, most + 3) if count > 2 else None,
        lambda size: [forecast.forecast_figure(context, rows, "summary", "wide" if size == "full" else size)],
        [forecast_prose.caution(context)],
    )


def _baseline(context: Context, rows: RowViews, monitoring: Monitoring) -> Lead:
    first, *rest = monitoring_prose.finding(context, monitoring)
    newest = monitoring.newest(context.outline.newest or 0)
    if newest and newest.interval and newest.n < len(monitoring.data):  # an alarm's page leads with what it judged
        groups = context.outline.groups
        size = (
            [] if monitoring.is_off(newest, groups) else [monitoring_prose.size(context, newest)]
        )  # or the alert has it
        first, rest = monitoring_prose.newest_verdict(context, monitoring, newest, groups), [*size, first, *rest]
    return Lead(
        first,
        [*rest, monitoring_prose.by_year(context, monitoring), monitoring_prose.spans(context, monitoring)],
        lambda _: None,
        lambda size: monitoring_section.figures(context, rows, monitoring, "summary", size),
        list(monitoring_prose.cautions(context, monitoring)),
        monitoring_prose.typical_miss(context),
    )
