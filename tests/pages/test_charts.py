"""What each chart draws, in data coordinates. A function here is named for its caption, and checks each panel."""

from functools import partial

import numpy as np
import pytest

from tests.pages import changes
from tests.pages.compared_tables import without_flagged
from tests.pages.figures import NEAR, Chart
from tests.pages.oracle import Factor, Model, floats
from tests.pages.phrases import CAPTIONS, NOTES, TERMS
from tests.pages.reading import Figure, tidy


def span_of(values):
    return [float(min(values)), float(max(values))]


def axis_title(words, factor):
    return "day" if factor.column == "day" else words.with_unit(factor)


def has_curve(m):
    return len(m.numeric) == 1


def stated_turn(m):
    turn = changes.turning_point(m) if m.numeric else None
    return turn if turn is not None and m.joint_test(m.slopes[-1:]).p < m.alpha else None


def opens_with_whole_model(m):
    if m.n > 2000:
        return False
    if not has_curve(m) or m.is_exact:
        return has_curve(m)
    return changes.joint_p(m, changes.lead(m)) < m.alpha and stated_turn(m) is None


def is_logged(m, column):
    factors = [m.response, *(factor for term in m.slopes for factor in term)]
    return all(factor.transform in ("log", "log10") for factor in factors if factor.column == column)


def has_names(m, words, chart, xs, ys):
    chart.has_names(xs, ys, lambda row: tidy(words.rows([row])))


def own_axes(m, words, chart):
    logs = is_logged(m, m.numeric[0]), is_logged(m, "y")
    chart.has_titles(axis_title(words, Factor(m.numeric[0])), words.with_unit("y"), logs)
    has_names(m, words, chart, m.column(m.numeric[0]), m.column("y"))
    return m.column(m.numeric[0]), m.column("y")


def fitted_model(m, words, chart, *, with_curve=True):
    x, y = own_axes(m, words, chart)
    assert list(chart.key) == sorted(m.levels.get("g", []))
    assert chart.heading == (words.column("g") if m.levels else None)
    if not m.levels:
        chart.take_scatter(x, y)
        if with_curve:
            chart.take_curve(m.curve, span_of(x))
    for level, samples in chart.key.items():
        rows = (m.frame.g == level).to_numpy()
        (marker,) = [sample for sample in samples if sample.kind != "stroke"]
        before = chart.all(marker.kind)
        chart.take_points(x[rows], y[rows], marker.kind)
        assert {mark.colour for mark in (*samples, *before) if mark not in chart.marks} == {marker.colour}
        if with_curve:
            drawn = chart.take_curve(partial(m.curve, level=level), span_of(x[rows]), dashed=None)
            assert [sample.dashes for sample in samples if sample.kind == "stroke"] == [drawn.dashes]
            assert drawn.colour == marker.colour
    looks = [(sample.kind, sample.dashes) for samples in chart.key.values() for sample in samples]
    assert len(set(looks)) == len(looks)
    assert len({samples[0].colour for samples in chart.key.values()}) == len(chart.key)


def by_level(m, words, chart, *, with_fit=True):
    chart.has_titles(words.with_unit("y"), words.column("g"), (is_logged(m, "y"), False))
    assert chart.y.names[::-1] == sorted(m.levels["g"])
    places = [chart.y.names.index(level) for level in m.frame.g]
    for y, place in zip(m.frame.y, places, strict=True):

        def fits(dot, y=y, place=place):
            return abs(dot.points[0, 0] - chart.x.place(y)) < NEAR and abs(chart.values(dot)[1][0] - place) < 0.3

        chart.take("dot", fits, (y, place))
    if with_fit:
        fitted = dict(zip(places, map(m.in_own_units, m.fitted), strict=True))
        chart.take_points(list(fitted.values()), list(fitted), "diamond")


def scatter(m, words, chart):
    by_level(m, words, chart, with_fit=False) if m.columns == ["g"] else fitted_model(m, words, chart, with_curve=False)


def scatters(m, words, *charts):
    for name, chart in zip(m.numeric, charts, strict=True):
        chart.has_titles(words.with_unit(name), words.with_unit("y"), (is_logged(m, name), is_logged(m, "y")))
        chart.take_scatter(m.column(name), m.column("y"))


def strengths(m, words, *charts, legends):
    for chart, legend, name, size in zip(
        charts, legends, ("Strong", "Moderate", "Weak"), (0.95, 0.65, 0.3), strict=True
    ):
        r = size if m.r >= 0 else -size
        assert words.says(legend, TERMS[name], r=r)
        assert np.corrcoef(np.vstack([dot.points for dot in chart.all("dot")]).T)[0, 1] == pytest.approx(r, abs=0.002)
        chart.marks = [mark for mark in chart.marks if mark.kind != "dot"]


def straight_axes(m, words, chart):
    chart.has_titles(axis_title(words, m.slopes[0][0]), words.with_unit(m.response))


def through_origin(m, words, chart):
    """The data and the line, on the scale where it is straight."""
    straight_axes(m, words, chart)
    chart.take_scatter(m.xs[0], m.y)
    ends = [np.argmin(m.xs[0]), np.argmax(m.xs[0])]
    chart.take_stroke(m.xs[0][ends], m.fitted[ends])


def through_means(m, words, chart):
    through_origin(m, words, chart)
    x, y = m.mean(m.xs[0]), m.mean(m.y)
    chart.take_points([x], [y], "diamond")
    chart.take_guides(x, y)
    chart.take_label("x̄", x, chart.y.low)
    chart.take_label("ȳ", chart.x.low, y)


def means(m, words, chart):
    through_origin(m, words, chart)
    chart.take_points([m.xs[0][rows[0]] for rows in m.settings], list(map(m.mean_of_rows, m.settings)), "diamond")


def residual_bars(m, words, chart):
    through_origin(m, words, chart)
    for x, y, fitted in zip(m.xs[0], m.y, m.fitted, strict=True):
        chart.take_stroke([x, x], [y, fitted])


def split(m, words, chart):
    colours = [dot.colour for dot in chart.all("dot")]
    (chosen,) = [dot for dot in chart.all("dot") if colours.count(dot.colour) == 1]
    row = np.abs(np.column_stack([chart.x.place(m.xs[0]), chart.y.place(m.y)]) - chosen.points).max(axis=1).argmin()
    x, y, fitted, mean = m.xs[0][row], m.y[row], m.fitted[row], m.mean(m.y)
    chart.take_points([x], [y])
    through_origin(m, words, chart)
    chart.take_level(mean)
    chart.take_stroke([x, x], [mean, fitted])
    chart.take_stroke([x, x], [fitted, y], dashed=True)
    chart.take_label(words("explained"), x, (mean + fitted) / 2)
    chart.take_label(words("unexplained"), x, (fitted + y) / 2)
    chart.take_label("ȳ", chart.x.low if x > m.mean(m.xs[0]) else chart.x.high, mean)


def bands(m, words, chart):
    fitted_model(m, words, chart)
    span = span_of(m.column(m.numeric[0]))
    chart.take_band(*(partial(m.curve, band=0, side=side) for side in (-1, 1)), span)
    for side in () if m.is_weighted else (-1, 1):
        chart.take_curve(partial(m.curve, band=1, side=side), span, dashed=True)


def take_intervals(chart, names, estimates, lows, highs, reference):
    """The first name is at the top."""
    for shown, name in zip(chart.y.names[::-1], names, strict=True):
        assert shown == name or (shown.endswith("…") and name.startswith(shown[:-1].strip()))
    places = range(len(names))[::-1]
    chart.take_points(estimates, places)
    for low, high, place in zip(lows, highs, places, strict=True):
        chart.take_stroke([low, high], [place, place])
    chart.take_stroke([reference, reference], [chart.y.low, chart.y.high], dashed=True)


def coefficients(m, words, chart):
    chart.has_titles(words("Difference", y=words.factor(m.response)), "")
    scales = [
        1 if all(factor.level for factor in term) else float(m.centred(x, x) / m.w.sum()) ** 0.5
        for term, x in zip(m.slopes, m.xs, strict=True)
    ]
    values = (floats(each[m.intercept :]) * scales for each in (m.b, *m.limits(m.b, m.se)))
    take_intervals(chart, [words.term(term) for term in m.slopes], *values, 0)


def take_rows(m, chart, xs, ys):
    """A scatter that names the rows which are findings, unless a name would cover another."""
    chart.take_scatter(xs, ys)
    for row in m.flagged:
        name = m.frame.tag.iloc[row] if "id" in m.config else str(row + 1)
        if row == m.flagged[0] or any(text.words == name for text in chart.texts):
            chart.take_label(name, xs[row], ys[row])


def residual_title(m, words):
    return words("Weighted residual" if m.is_weighted else "Residual")


def residual_checks(m, words, pattern, shape):
    pattern.has_titles(words("Fitted value"), residual_title(m, words))
    take_rows(m, pattern, m.fitted, m.residuals)
    has_names(m, words, pattern, m.fitted, m.residuals)
    pattern.take_level(0)
    shape.has_titles(words("Normal quantile"), words("Standardised"))
    ranks = np.arange(m.n)
    if m.n > 2000:  # only some ranks are drawn, the extremes among them
        ranks = [np.abs(m.normal_scores - shape.values(dot)[0]).argmin() for dot in shape.all("dot")]
        assert {0, m.n - 1} <= set(ranks)
    shape.take_points(m.normal_scores[ranks], np.sort(m.standardised)[ranks])
    shape.take_stroke(*[span_of(m.normal_scores)] * 2, dashed=True)


def influence_checks(m, words, spread, leverage):
    spread.has_titles(words("Fitted value"), words("Root of standardised"))
    take_rows(m, spread, m.fitted, np.sqrt(np.abs(m.standardised)))
    leverage.has_titles(words("Leverage"), words("Standardised"))
    take_rows(m, leverage, m.leverage, m.standardised)
    leverage.take_level(0, dashed=False)
    end = min(leverage.x.high, 0.999)
    for sign, edge in ((1, leverage.y.high), (-1, leverage.y.low)):

        def cooks_distance_of_one(h, sign=sign):
            return sign * np.sqrt(m.p * (1 - h.clip(1e-9, 1)) / h.clip(1e-9))

        is_drawn = any(mark.dashes and sign * leverage.values(mark)[1][0] > 0 for mark in leverage.all("stroke"))
        if is_drawn or m.p * (1 - end) / end < edge**2:
            leverage.take_curve(cooks_distance_of_one, [0, end], dashed=True)


def in_time(m, words, chart):
    chart.has_titles(m.time, residual_title(m, words))
    moments, residuals = m.column(m.time)[m.order], m.residuals[m.order]
    chart.take_scatter(moments, residuals)
    chart.has_names(moments, residuals, lambda at: tidy(words.rows([m.order[at]])))
    chart.take_stroke(moments, residuals)
    chart.take_level(0)


def observed(m, words, chart):
    is_log = is_logged(m, "y")
    chart.has_titles(words("Fitted value"), words.with_unit("y" if is_log else m.response), (is_log, is_log))
    fitted, y = (list(map(m.in_own_units, m.fitted)), m.column("y")) if is_log else (m.fitted, m.y)
    take_rows(m, chart, fitted, y)
    chart.take_stroke(*[span_of(fitted)] * 2)


def against_x(m, words, *charts):
    factors = m.slopes[0] if m.has_one_x else map(Factor, m.numeric)
    for factor, chart in zip(factors, charts, strict=True):
        chart.has_titles(axis_title(words, factor), residual_title(m, words))
        chart.take_scatter(m.xs[0] if m.has_one_x else m.column(factor.column), m.residuals)
        chart.take_level(0)


def added_variables(m, words, *charts):
    for at, chart in zip(range(m.intercept, m.p), charts, strict=True):
        chart.has_titles(words.term(m.terms[at]), words.factor(m.response))
        x, y = m.added_variable(at)
        chart.take_scatter(x, y)
        chart.take_stroke(span_of(x), floats(span_of(x)) * float(m.b[at]))


def overlay(m, words, chart):
    x, y = own_axes(m, words, chart)
    chart.take_scatter(x, y)
    assert list(chart.key) == [words.rival(*rival) for rival in m.rivals]
    for (_, rival), (sample,) in zip(m.rivals, chart.key.values(), strict=True):

        def fits(mark, rival=rival, sample=sample):
            return mark.dashes == sample.dashes and chart.follows(mark.points, rival.curve, span_of(x))

        chart.take("stroke", fits, rival.config)
    assert len({sample.dashes for (sample,) in chart.key.values()}) == len(m.rivals)


def both_fits(m, words, chart):
    x, y = own_axes(m, words, chart)
    rows = [m.source_rows[row] for row in m.flagged]
    rest = Model(m.read, m.config | {"exclude": {"rows": m.excluded + rows}})
    chart.take_points([x[row] for row in m.flagged], [y[row] for row in m.flagged], "square")
    chart.take_scatter(x, y)
    chart.take_curve(m.curve, span_of(x))
    chart.take_curve(rest.curve, span_of(x), dashed=True)


def predictions(m, words, chart):
    fitted_model(m, words, chart)
    xs, ys = [m.given(point, m.numeric[0]) for point in m.points], [m.in_own_units(point.fit) for point in m.points]
    chart.take_points(xs, ys, "square")
    for x, y in zip(xs, ys, strict=True) if len(xs) <= 3 else ():
        chart.take_guides(x, y)
    low, high = span_of(m.column(m.numeric[0]))
    for span in ([min(xs), low], [high, max(xs)]):
        if span[0] < span[1] and not m.levels:
            chart.take_curve(m.curve, span, dashed=True)


CHECKS = [fitted_model, by_level, scatter, scatters, strengths, through_origin, through_means, means, residual_bars]
CHECKS += [split, bands, coefficients, residual_checks, influence_checks, in_time, observed, added_variables, overlay]
CHECKS = {each.__name__: each for each in (*CHECKS, predictions, against_x, both_fits)} | {"fitted_line": fitted_model}
ON_THE_MODELS_SCALE = {"through_origin", "through_means", "means", "residual_bars", "split", "observed", "against_x"}
LEGENDS = {"residual_checks": ["against_fitted", "quantiles"], "influence_checks": ["scale_location", "leverage"]}


def draws_a_break(doc):
    return "summary" in doc.sections and doc.words.says(doc.page.sections["summary"].prose, NOTES["breaks"])


def expected_figures(doc):
    m = doc.model
    is_straight = m.has_one_x and not (m.response.transform or m.slopes[0][0].transform)
    whole = "by_level" if m.columns == ["g"] else "observed"
    whole = whole if not has_curve(m) else "fitted_line" if is_straight else "fitted_model"
    in_fit = ["through_means" if m.intercept else "through_origin"] if m.has_one_x else []
    several = (["observed"] * has_curve(m) + ["added_variables"]) * (len(m.columns) > 1)
    several += ["both_fits"] * bool(without_flagged(doc) and has_curve(m) and not m.levels)
    figures = {
        "summary": [whole]
        if opens_with_whole_model(m) and not draws_a_break(doc)
        else None,  # test_summary reads a chart with predictors held fixed, and test_bends one with a break
        "data": ["scatters" if len(m.numeric) > 1 else "scatter"],
        "relation": ["strengths"] * (doc.is_teaching and m.is_line and not m.is_exact),
        "means": ["means"],
        "fit": in_fit or [whole] * ("summary" not in doc.sections),
        "residuals": ["residual_bars"] * (m.has_one_x and m.n <= 2000)
        + ["against_x"] * (doc.is_teaching and bool(m.numeric)),
        "variation": ["split"] * bool(m.is_line and m.sse and m.ssr),
        "inference": ["bands" if has_curve(m) and not m.levels else "coefficients"],
        "diagnostics": ["residual_checks", "influence_checks", *["in_time"] * bool(m.time), *several] * (m.df >= 3),
        "comparison": ["overlay"] * has_curve(m),
        "prediction": ["predictions"] * has_curve(m),
    }
    return {name: kinds for name in doc.sections if (kinds := figures.get(name, [])) is not None}


def check_figure(doc, figure, kind, is_page_one=False):
    m, words = doc.model, doc.words
    names = {"y": words.column("y"), "x": words.column((m.numeric or m.columns)[0])}
    if kind in ON_THE_MODELS_SCALE and not (kind == "observed" and is_logged(m, "y")):
        names = {"y": words.factor(m.response), "x": words.term(m.slopes[0])}
    assert words.says(figure.caption, CAPTIONS[kind], level=100 * (1 - m.alpha), **names), (kind, figure.caption)
    charts = [Chart(panel, words) for panel in figure.panels]
    if kind == "strengths":
        strengths(m, words, *charts, legends=figure.legends)
    else:
        if is_page_one:
            charts[0].take_cautioned_rows(m, words, doc.page.sections["summary"].prose)
            if m.is_weighted:
                charts[0].has_weights(m.column(m.numeric[0]), m.column("y"), m.w)
        CHECKS[kind](m, words, *charts)
        for legend, key in zip(figure.legends, LEGENDS.get(kind, []), strict=True):
            assert words.says(legend, CAPTIONS[key])
    for chart, text in zip(charts, figure.legends or [figure.caption] * len(charts), strict=True):
        chart.is_done()
        alt = tidy(chart.svg.get("aria-label"))
        assert (
            chart.x.title.split(" (")[0].strip("…") in alt
            if kind in ("scatters", "added_variables", "against_x")
            else alt == text
        )
    notes = {
        "dotted_beyond": kind == "predictions" and not m.levels and any(point.outside for point in m.points),
        "dashed_new": kind == "bands" and not m.is_weighted,
    }
    notes |= {"density": m.n > 2000, "weights": m.is_weighted and is_page_one} if kind.startswith("fitted_") else {}
    assert {key: words.says(figure.caption, CAPTIONS[key]) for key in notes} == notes


def test_every_chart_draws_what_its_caption_says(doc):
    for name, kinds in expected_figures(doc).items():
        for figure, kind in zip(doc.page.sections[name].all(Figure), kinds, strict=True):
            check_figure(doc, figure, kind, name == "summary")
