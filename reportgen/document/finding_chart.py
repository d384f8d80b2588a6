"""Page one's chart of the finding, with its caption."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from reportgen.charts.along_numbers import MOST_IN_GROUPS, AlongNumbers
from reportgen.charts.chart import Dots
from reportgen.charts.curves import has_curve
from reportgen.charts.groups import MOST_LINES, ByGroups
from reportgen.charts.held_fixed import HeldFixed
from reportgen.charts.marking import with_weights
from reportgen.charts.scatter import MOST_POINTS
from reportgen.charts.spells import OverTime, spells_of
from reportgen.document.blocks import Figure, Size
from reportgen.document.context import Context, RowViews
from reportgen.document.drafts import figure
from reportgen.document.figures import model_figure, plain_density_note
from reportgen.fitting.design import Factor
from reportgen.i18n.text import Text, joined
from reportgen.prose.cautions import Cautions
from reportgen.prose.changes import Changes
from reportgen.prose.two_slopes import groups_told

MOST_DOTS_BESIDE = 200  # a narrow chart of groups has little room between its names and its values
MOST_CURVES = 3  # one for each level of a category
# As shares of the axis: the line hides a thinner band, and a diamond a shorter interval.
THINNEST_BAND, SHORTEST_INTERVAL, SHORTEST_INTERVAL_BESIDE = 0.025, 0.07, 0.13


def finding_chart(context: Context, changes: Changes, cautions: Cautions) -> Callable[[Size], list[Figure]]:
    """At any size that the page may try. A caption depends on what is drawn, which is worked out only once."""
    if not (rows := context.rows):
        return lambda _: []
    view = cache(partial(_view, rows, changes, cautions))
    has_groups = bool(changes.effects.groups(changes.effects.lead.column))
    return lambda size: [
        _figure(context, rows, view(MOST_DOTS_BESIDE if has_groups and size == "beside" else MOST_POINTS), size)
    ]


def _figure(context: Context, rows: RowViews, view: HeldFixed, size: Size) -> Figure:
    if _shows_whole_model(context, view):
        return _weighted(context, rows, model_figure(context, rows, "summary", size))
    if isinstance(view, ByGroups):
        lines = min(max(view.line_count + 1, 6), MOST_LINES)  # one is the heading's
        drawn = figure("summary", _of_groups(context, view, size), lambda: view.chart, size, lines=lines)
    else:
        drawn = figure("summary", _of_lines(context, view), lambda: view.chart, size)
    return _weighted(context, rows, drawn) if view.has_points else drawn


def _view(rows: RowViews, changes: Changes, cautions: Cautions, most_dots: int) -> HeldFixed:
    column = changes.effects.lead.column
    if spells := spells_of(changes, column, rows.observed):
        return OverTime(changes, column, rows.observed, spells)
    if changes.effects.groups(column):
        return ByGroups(changes, column, rows.observed, most_dots)
    is_drawn = not changes.effects.partners(column) or groups_told(changes, column)
    line = cautions.line if is_drawn else None
    return AlongNumbers(changes, column, rows.observed, line, leads=bool(line and cautions.bend))


def _shows_whole_model(context: Context, view: HeldFixed) -> bool:
    """Where it can be drawn against one number, and the finding would not be lost or overstated in it."""
    design, effects = context.design, view.effects
    if not has_curve(design) or effects.groups(design.numeric_columns[0]) or not view.has_points:
        return False
    if isinstance(view, OverTime) or (isinstance(view, AlongNumbers) and view.line):
        return False
    if effects.partners(view.column):
        return True
    if not isinstance(view, AlongNumbers) or view.is_unclear or view.turn is not None:
        return False
    levels = sum(map(len, design.levels.values()))
    return not levels or not (effects.focus or levels > MOST_CURVES or context.fit.n > MOST_IN_GROUPS)


def _weighted(context: Context, rows: RowViews, drawn: Figure) -> Figure:
    say, column = context.words.say, context.design.weights
    if not column or context.fit.n > MOST_POINTS or len({*context.result.extent(Factor(column))}) == 1:
        return drawn
    if column == context.analysis.weights_source:
        note = say("Larger dots count for more, in proportion to {name}.", name=context.names.column(column))
    else:
        note = say("Larger dots count for more.")
    caption = joined(drawn.caption, note)
    sized = drawn.redrawn(partial(with_weights, weights=rows.observed.data.base_values(Factor(column))))
    return replace(sized, caption=caption, alts=(str(caption),))


def _subject(context: Context, view: HeldFixed) -> dict[str, str]:
    """A label stands after "of" or "by", where it may be singular or plural."""
    words, response = context.words, context.design.response
    y = context.names.column(response.column)
    if view.is_share:
        what = view.changes.response("points")
    elif not (context.design.intercept or context.design.levels):  # forced through the origin, it may miss the mean
        what = words.plain("the fitted value of {y}", y=y)
    else:
        what = context.names.average_response()
    if len(view.held) == 1:
        allowing = words.term("after what a chart shows", ", allowing for {x}", x=context.names.column(view.held[0]))
    else:
        allowing = words.term("after what a chart shows", ", allowing for the other factors") if view.held else ""
    return {"what": what, "allowing": allowing}


def _of_groups(context: Context, view: ByGroups, size: Size) -> Text:
    say, by = context.words.say, context.names.listed([name for name in (view.by, view.column) if name])
    return joined(
        say("Diamonds mark {what} by {x}{allowing}.", x=by, **_subject(context, view)),
        _intervals(context, view, size),
        say("Grey bars span the middle half of each group{adjusted}.", adjusted=_adjusted(context, view))
        if view.has_quartiles
        else _dots(context, view),
        say("Only the {number} highest and the {number} lowest are drawn.", number=MOST_LINES // 2)
        if view.is_cut
        else None,
    )


def _intervals(context: Context, view: ByGroups, size: Size) -> Text | None:
    say, level, widest = context.words.say, context.confidence, view.widest_interval
    if widest is None:
        return None
    if widest < (SHORTEST_INTERVAL_BESIDE if size == "beside" else SHORTEST_INTERVAL):
        return say("At this scale, the diamonds hide much of their {level} intervals.", level=level)
    if view.pivot is None:
        return say("Lines are {level} intervals.", level=level)
    group = view.changes.the_group(view.column, view.pivot)
    return say("Lines are {level} intervals for the gap from {group}.", level=level, group=group)


def _of_lines(context: Context, view: HeldFixed) -> Text:
    say, x, values = context.words.say, context.names.column(view.column), _subject(context, view)
    if isinstance(view, OverTime):
        first = say("Lines show {what} over time, by {x}{allowing}.", x=x, **values)
    elif view.by:
        by = context.names.column(view.by)
        first = say("Lines show {what} against {x}, by {group}{allowing}.", x=x, group=by, **values)
    elif isinstance(view, AlongNumbers) and view.line_leads:
        first = say("The solid line shows {what} against {x}{allowing}.", x=x, **values)
    else:
        first = say("The line shows {what} against {x}{allowing}.", x=x, **values)
    return joined(first, _turn(context, view), _band(context, view), _broken(context, view), _dots(context, view))


def _broken(context: Context, view: HeldFixed) -> Text | None:
    if not isinstance(view, AlongNumbers) or not view.line:
        return None
    if view.by:
        return context.words.say("They follow the bend.")
    if view.line_leads:
        return context.words.say("The dashed line is the overall slope.")
    if view.line.is_step:
        return context.words.say("The dashed line follows the step.")
    return context.words.say("The dashed line follows the bend.")


def _turn(context: Context, view: HeldFixed) -> Text | None:
    if not isinstance(view, AlongNumbers) or view.turn is None:
        return None
    return (
        context.words.say("A diamond marks the peak.")
        if view.has_peak
        else context.words.say("A diamond marks the low point.")
    )


def _band(context: Context, view: HeldFixed) -> Text | None:
    say, level, widest = context.words.say, context.confidence, view.widest_band
    if widest is None:
        return None
    if widest < THINNEST_BAND:
        return say("The {level} interval is too narrow to see.", level=level)
    if view.pivot is None:
        return say("The band is the {level} interval.", level=level)
    if isinstance(view, OverTime):
        group = view.changes.the_group(view.column, view.pivot)
        return say("The band is the {level} interval for the gap from {group}.", level=level, group=group)
    return say("The band is the {level} interval for its rise or fall.", level=level)


def _adjusted(context: Context, view: HeldFixed) -> str:
    words = context.words
    if isinstance(view, AlongNumbers) and view.overlapping is not None:
        return words.term("after the data in a chart", ", with the same allowance on both axes")
    if view.held:
        return words.term("after the data in a chart", ", with the same allowance")
    if isinstance(view, AlongNumbers) and view.by and not view.is_grouped:
        return words.term("after the data in a chart", ", adjusted for {x}", x=str(context.names.column(view.by)))
    return ""


def _dots(context: Context, view: HeldFixed) -> Text | None:
    say, adjusted = context.words.say, _adjusted(context, view)
    if isinstance(view, AlongNumbers) and view.has_means:
        values = {"x": context.names.column(view.column), "adjusted": adjusted}
        sizes = np.concatenate(
            [[], *(mark.weights for mark in view.chart.marks if isinstance(mark, Dots) and mark.weights is not None)]
        )
        larger = say("Larger dots hold more cases.") if sizes.max(initial=0) > 2 * sizes.min(initial=1) else None
        return joined(say("Each dot averages cases alike in {x}{adjusted}.", **values), larger)
    if not view.has_points:
        return None
    dots = plain_density_note(context, adjusted) or say("Dots are the data{adjusted}.", adjusted=adjusted)
    return joined(
        dots,
        say("Any that this would put out of range are drawn at the edge.") if view.share_impossible else None,
    )
