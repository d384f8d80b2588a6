"""Page one: the finding, a table and a chart of it, how well the model predicts, and what to be careful of."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from reportgen.charts.marking import with_cautioned_rows
from reportgen.document.blocks import Figure, Items, Paragraph, Size, TableBlock
from reportgen.document.context import Context
from reportgen.document.drafts import Draft, Drafts, FittedEquation, listed, worked
from reportgen.document.effects_table import effects_table
from reportgen.document.finding_chart import finding_chart
from reportgen.document.leads import Lead, asked_for
from reportgen.fitting.breaks import Break
from reportgen.i18n.text import Styled, Text, joined
from reportgen.i18n.units import is_scaled
from reportgen.prose.accounting import rows_lost
from reportgen.prose.accuracy import accuracy_with, typical_miss
from reportgen.prose.basis import basis, for_scale
from reportgen.prose.cautions import Cautions, cautions
from reportgen.prose.changes import Changes
from reportgen.prose.comparison import comparison_first, ranking
from reportgen.prose.effects import Effects, Step
from reportgen.prose.headline import finding, the_others, the_rest_in_focus
from reportgen.prose.predictions import below_any_case, following_the_break, prediction_in_words
from reportgen.prose.suitability import all_clear, share_explained, share_in_brief
from reportgen.prose.unadjusted import others_alone, unadjusted
from reportgen.prose.verdicts import judgement

MOST_TERMS_WRITTEN = 3
# The page's room, in lines of text; what a chart takes of it, alone and beside words; and the letters in a line.
PAGE_LINES, CHART_LINES, LINE_LETTERS = 48, {"large": 21, "full": 17, "wide": 17, "beside": 10, "half": 15}, 92
TABLE_LETTERS = 104  # its type is smaller


class Plan(NamedTuple):
    chart: Size
    entries: int  # of the table
    cautions: int
    predictions: int


# The first that fits the page is used. Only a report's own finding gets the large chart.
PLANS = (
    Plan("large", 9, 4, 3),
    Plan("full", 9, 4, 3),
    Plan("beside", 9, 4, 3),
    Plan("beside", 7, 3, 1),
    Plan("beside", 4, 2, 1),
)


def write(context: Context) -> Drafts:
    changes = Changes(context, Effects(context.result, context.estimates))
    asked = asked_for(context, changes)
    found = cautions(changes, is_about_a_link=not asked, is_teaching=context.outline.is_teaching)
    lead = asked or _finding(context, changes, found)
    first = joined(Styled("strong", lead.finding), *lead.detail)
    opening = [joined(first, *lead.support)]
    if found.doubt:
        opening = [joined(first, found.doubt), joined(*lead.support)]
    intro = [Paragraph(each) for each in (context.outline.preface, context.analysis.intro) if each]
    accuracy = _accuracy(context, changes, lead, found.bend.line if found.bend else None)
    # A line that breaks has no one equation.
    has_equation = not found.line and _has_readable_equation(context, changes)
    for plan in PLANS[1:] if asked or context.outline.is_teaching else PLANS:
        table, figures = lead.table(plan.entries), lead.figures(plan.chart)
        above: list[Draft] = [*map(Paragraph, opening), *([table] if table else [])]
        # A chart at the side would part the equation from its sentence.
        below = [
            *_how_well(context, accuracy, with_equation=has_equation and plan.chart != "beside"),
            *(() if context.analysis.forecast else _predictions(context, plan.predictions, found.line)),
            *_cautions(context, asked, found.told, plan.cautions, _is_a_trend(changes)),
            *_rows(context),
        ]
        if _lines([*intro, *above, *below]) + sum(map(_chart_lines, figures)) <= PAGE_LINES:
            break
    ringed = partial(with_cautioned_rows, names=context.names, positions=found.rows)
    yield from (*above, *(each.redrawn(ringed) for each in figures), *below)


def _finding(context: Context, changes: Changes, found: Cautions) -> Lead:
    first, *rest = *comparison_first(context), *finding(changes, found.bend, found.detail)
    doubted = found.qualified if found.doubt else found.unsure
    scale = None if context.outline.is_teaching else for_scale(changes)
    return Lead(
        first,
        [
            *the_rest_in_focus(changes, doubted),
            *the_others(changes, found.tabled.effects, found.unsure),
            unadjusted(changes),
            *basis(context, scale),
        ],
        partial(effects_table, changes, found, others_alone(changes, found.tabled.effects, found.unsure)),
        finding_chart(context, changes, found),
        detail=rest,
    )


def _is_a_trend(changes: Changes) -> bool:
    """And nothing else, so that nobody would read a cause into it."""
    told = changes.effects.focus or changes.subject.design.columns
    return all(changes.is_time(name) or name in changes.subject.analysis.seasons for name in told)


def _has_readable_equation(context: Context, changes: Changes) -> bool:
    design = context.design
    is_short = len(design.columns) == 1 and not design.levels and context.fit.p <= MOST_TERMS_WRITTEN
    # A manager can read an equation only in the page's own units.
    factors = (design.response, *design.regressors[0].factors)
    is_plain = not any(each.transform or is_scaled(context.names.unit(each)) for each in factors)
    is_plain &= not changes.period(Step(factors[1], Fraction(1)))  # its constant would be that of year 0
    return is_short and (context.outline.is_teaching or (is_plain and design.has_one_x))


def _accuracy(context: Context, changes: Changes, lead: Lead, line: Break | None) -> Text:
    """Of the broken line, where that leads."""
    design = context.design
    is_of_the_whole = {*(changes.effects.focus or design.columns)} != {*design.columns}
    if context.outline.is_teaching and not design.response.transform:
        told = joined(lead.accuracy or typical_miss(changes), share_explained(context))
    elif line:
        told = accuracy_with(changes, line, is_of_the_whole=is_of_the_whole)
    else:
        told = joined(lead.accuracy or typical_miss(changes), share_in_brief(context, is_of_the_whole=is_of_the_whole))
    return joined(told, None if comparison_first(context) else ranking(context))


def _how_well(context: Context, text: Text, *, with_equation: bool) -> Drafts:
    words = context.words
    if with_equation:
        yield Paragraph(joined(text, words.say("The fitted equation is:")), "lead_in", words.plain("How well it fits."))
        yield worked(FittedEquation(in_names=True))
    else:
        yield Paragraph(text, label=words.plain("How well it fits."))


def _predictions(context: Context, most: int, line: Break | None) -> Drafts:
    count = len(context.result.predictions)
    told: list[Text | None] = []
    for at in range(count if count <= most else 1):
        told.append(prediction_in_words(context, context.estimates, at))
        told.append(None if context.outline.is_teaching else below_any_case(context, at))
        told.append(following_the_break(context, line, at) if line else None)
    if count > most and context.outline.has("prediction"):
        told.append(
            context.words.say_count(
                "{count} more follows in this report.", "{count} more follow in this report.", count - 1
            )
        )
    beyond = [judgement(context, each).statement for each in context.result.findings if each.code == "extrapolation"]
    if told or beyond:
        label = context.words.say_count("Prediction.", "Predictions.", count)
        yield Paragraph(joined(*told, *beyond), label=str(label))


def _cautions(context: Context, asked: Lead | None, of_the_model: list[Text], most: int, is_a_trend: bool) -> Drafts:
    words = context.words
    found = [*(asked.cautions if asked else ()), *of_the_model]
    most = max(most, len(found) - len(of_the_model))  # only the model's own are repeated among the checks
    label = words.plain("What to be careful of.")
    inference = context.result.inference
    slopes = [each.p_value for each in inference.coefficients[context.design.intercept :] if each.p_value is not None]
    has_link = not inference.overall or inference.is_clear(min([inference.overall.p_value, *slopes]))
    is_about_a_link = has_link and not (asked or is_a_trend or context.fit.is_exact or context.analysis.experiment)
    cause = words.say("A link does not by itself show a cause.") if is_about_a_link else None
    if len(found) > most + 1 and context.outline.has("diagnostics"):
        more = words.say_count(
            "The checks in this report raise {count} more point.",
            "The checks in this report raise {count} more points.",
            len(found) - most,
        )
        found = [*found[:most], more]
    if len(found) + bool(cause) > 1:
        yield Paragraph(joined(), "lead_in", label)
        yield listed([*found, cause] if cause else found)
    else:
        yield Paragraph(
            joined(*found, None if of_the_model or not context.rows else all_clear(context), cause), label=label
        )


def _rows(context: Context) -> Drafts:
    if context.rows and (lost := rows_lost(context.rows.observed.table, context.names)):
        yield Paragraph(lost, label=context.words.plain("Missing from the fit."))


def _chart_lines(chart: Figure) -> float:
    if chart.lines and chart.size != "beside":
        return 6.3 + (1.6 if chart.size == "large" else 1.1) * chart.lines
    return CHART_LINES[chart.size]


def _lines(drafts: Iterable[Draft]) -> float:
    """Roughly how many lines of the page these fill."""

    def wrapped(text: object) -> float:
        return math.ceil(len(str(text)) / LINE_LETTERS) + 0.4

    total = 0.0
    for draft in drafts:
        match draft:
            case Paragraph():
                total += wrapped(f"{draft.label or ''} {draft.text}")
            case Items():
                total += sum(wrapped(item.text) for item in draft.items)
            case TableBlock():
                rows = zip(*(column.cells for column in draft.columns), strict=True)
                letters = sum(max(len(str(cell)) for cell in column.cells) + 4 for column in draft.columns)
                total += sum(
                    1.2 + (letters > TABLE_LETTERS and max(len(str(cell)) for cell in row) > 20) for row in rows
                )
                total += 3.5 + wrapped(draft.note or "")
            case _:
                total += 2
    return total
