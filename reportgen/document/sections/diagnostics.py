"""A verdict on each assumption, the charts behind them, and the unusual rows."""

import numpy as np

from reportgen.charts.atlas import has_curve
from reportgen.document.blocks import Column, Paragraph, Table
from reportgen.document.pictures import density_note, observed_chart
from reportgen.document.scene import Drafts, Scene, Size
from reportgen.document.tables import NO_VALUE, number_column, row_labels
from reportgen.document.verdicts import judgement, topics
from reportgen.fitting.diagnostics import RowMeasures
from reportgen.fitting.distributions import NORMAL
from reportgen.fitting.findings import FEWEST_DF
from reportgen.fitting.least_squares import Y
from reportgen.wording.text import joined

MOST_LISTED = 10
MOST_ADDED_VARIABLES = 12


def write(scene: Scene) -> Drafts:
    if not scene.has_residuals:
        return
    words = scene.words
    if scene.fit.df < FEWEST_DF and not scene.result.findings:
        yield Paragraph(words.say("There are too few rows to judge the model by its residuals."))
        return
    yield scene.lead_in(
        words.say("A bar marks a finding: a pattern that is both unlikely by chance and large enough to matter.")
    )
    for verdict in scene.result.verdicts:
        if verdict.code != "extrapolation":
            found = judgement(scene, verdict)
            text = joined(*found)
            yield Paragraph(text, "alert" if verdict.is_raised else "plain", f"{topics(words)[verdict.code]}.")
    yield from _charts(scene)
    yield from _unusual_rows(scene)
    yield from _several_predictors(scene)


def _charts(scene: Scene) -> Drafts:
    say, atlas = scene.words.say, scene.atlas
    legends = [
        say("Residuals against fitted values. Look for a bend or a funnel; an even band is good."),
        say("Normal Q–Q plot. Normal residuals stay near the dashed line."),
        say("Scale and location. A rising or falling trend means unequal spread."),
        say(
            "Leverage. Points far to the right and far from 0 pull hardest. "
            "Any dashed curve marks a Cook's distance of 1."
        ),
    ]
    caption = joined(say("The pattern and the shape of the residuals."), density_note(scene))
    yield scene.figure(
        "residual_checks",
        caption,
        lambda look: [atlas.residuals.against_fitted(look), atlas.residuals.quantiles(look)],
        "half",
        legends=legends[:2],
    )
    caption = joined(say("The spread of the residuals, and the influence of each row."), density_note(scene))
    yield scene.figure(
        "influence_checks",
        caption,
        lambda look: [atlas.residuals.scale_location(look), atlas.residuals.leverage(look)],
        "half",
        legends=legends[2:],
    )
    if scene.result.order is not None:
        caption = say("Residuals in time order. Long runs on one side of zero mean that neighbours are correlated.")
        yield scene.figure("in_time", caption, lambda look: atlas.residuals.in_time(look))


def _unusual_rows(scene: Scene) -> Drafts:
    words, fit, result = scene.words, scene.fit, scene.result
    assert result.diagnostics is not None
    flagged = result.flagged_rows
    far = max(3.0, -NORMAL.inv_cdf(0.5 / fit.n))  # less than one row is expected beyond it
    remote = max(3 * fit.p / fit.n, 0.2)

    def is_unusual(row: RowMeasures) -> bool:
        return (
            row.place in flagged
            or abs(row.studentised or 0) >= far
            or (row.cooks_distance or 0) >= 0.5
            or row.leverage > remote
        )

    rows = sorted(
        filter(is_unusual, result.diagnostics.extreme_rows),
        key=lambda row: (row.place not in flagged, -(row.cooks_distance or 0)),
    )[:MOST_LISTED]
    if not rows:
        return

    def column(header: str, values: list[float | None]) -> Column:
        return Column(header, tuple(NO_VALUE if value is None else words.brief(value) for value in values))

    places = np.array([row.place for row in rows])
    spread = scene.q.spread(Y)
    columns = (
        row_labels(scene.names, places.tolist()),
        Column(words.plain("Source row"), tuple(str(number) for number in result.table.rows[places])),
        number_column(
            words.plain("Observed"),
            result.data.fractions((scene.design.response,), places),
            words,
            scene.q.decimals,
            spread,
        ),
        number_column(
            words.plain("Fitted"),
            fit.fitted(result.data.exact_rows(scene.design.coefficients, places)),
            words,
            scene.q.decimals,
            spread,
        ),
        column(words.plain("Studentised residual"), [row.studentised for row in rows]),
        column(words.plain("Leverage"), [row.leverage for row in rows]),
        column(words.plain("Cook's distance"), [row.cooks_distance for row in rows]),
    )
    note = words.say(
        "Up to ten rows with an extreme residual, a high leverage or a high Cook's distance. "
        "Being listed does not make a row wrong."
    )
    yield Table("unusual_rows", words.say("Rows worth a second look."), columns, note)


def _several_predictors(scene: Scene) -> Drafts:
    words, design = scene.words, scene.design
    if len(design.columns) < 2:
        return
    if has_curve(design) or not {"summary", "fit"}.intersection(scene.sections):
        yield observed_chart(scene, "observed")
    found = scene.result.inference.coefficients
    slopes = range(design.intercept, scene.fit.p)
    places = sorted(sorted(slopes, key=lambda place: -found[place].clarity)[:MOST_ADDED_VARIABLES])
    alts = [
        words.plain(
            "Added-variable plot of {y} against {x}.",
            y=scene.y_name,
            x=scene.names.regressor(design.coefficients[place]),
        )
        for place in places
    ]
    caption = joined(
        words.say(
            "Added-variable plots. Each shows the response against one term, "
            "once the other terms are taken out of both. The line's slope is that term's coefficient."
        ),
        words.say("These are the {count} clearest terms.", count=len(places)) if len(places) < len(slopes) else None,
        density_note(scene),
    )
    size: Size = "half" if len(places) in (2, 4) else "third"
    yield scene.figure(
        "added_variables", caption, lambda look: scene.atlas.residuals.added_variables(look, places), size, alts=alts
    )
