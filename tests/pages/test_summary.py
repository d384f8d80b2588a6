"""Page one's table and chart, and each group's line, against predictions averaged over the rows."""

import re

import numpy as np
import statsmodels.api as sm

from tests.pages import changes
from tests.pages.changes import LOGS
from tests.pages.claims_summary import bend_leads, end_words
from tests.pages.digits import NUMBER, is_rounding_of, shows, value_of
from tests.pages.figures import NEAR, Chart
from tests.pages.oracle import Factor, floats
from tests.pages.phrases import CAPTIONS, Summarised
from tests.pages.reading import Figure, Line, Table
from tests.pages.test_charts import opens_with_whole_model, stated_turn


def check_numbers(text, values):
    found = re.findall(NUMBER, text)
    assert len(found) == len(values), text
    for number, value in zip(found, values, strict=True):
        assert value.is_shown_by(number) if isinstance(value, Summarised) else shows(number, value), (text, value)
        assert (f"+{number}" in text) >= (value_of(number) > 0)


def step_cell(m, words, column, change):
    if column in m.levels:
        return words("against", level=change.ends[1], reference=change.ends[0])
    if change.ends:
        low, high = (end_words(words, column, value) for value in change.ends)
        return words("from_to", low=low, high=high)
    unit = words("percent") if changes.factors(m, column)[0].transform in LOGS else words.unit(Factor(column))
    return f"+{words.typed(change.step)}{unit}"


def test_the_table_has_each_predictor_with_its_step_change_and_interval(doc):
    if "summary" not in doc.sections or bend_leads(doc):
        return
    m, words, tables = doc.model, doc.words, doc.page.sections["summary"].all(Table)
    assert len(tables) == (len(m.columns) > 1 or len(changes.changes_of(m, m.columns[0])) > 1)
    if not tables:
        return
    rows = list(zip(*(cells for _, cells in tables[0].columns), strict=True))
    has_a_caution = bool(m.findings) or "much sway" in doc.page.sections["summary"].prose
    assert any(row[-1].endswith("*") for row in rows) <= has_a_caution
    rows = [(*row[:-1], row[-1].removesuffix("*")) for row in rows]
    verdict = {True: words("is_clear"), False: words("no")}
    for column in sorted(changes.ranked(m), key=lambda name: name != changes.lead(m)):
        found = changes.changes_of(m, column)
        assert rows[0][0] == words.column(column)
        is_clear = column in m.levels and changes.joint_p(m, column) < m.alpha
        has_lines = is_clear and any(change.limits[0] * change.limits[1] > 0 for change in found)
        if column in m.levels and len(m.columns) > 1 and not has_lines:
            _, step, size, interval, is_clear = rows.pop(0)
            largest = max(found, key=lambda change: abs(change.size))
            assert step.startswith(step_cell(m, words, column, largest))
            check_numbers(f"{size}; {interval}", changes.in_summary(m, largest.size, largest.limits))
            assert is_clear == verdict[changes.joint_p(m, column) < m.alpha]
            continue
        if column in m.levels and column == changes.lead(m):
            order = sorted(m.levels[column], key=lambda level: changes.mean_row(m, g=level) @ m.b)
            found += [changes.move(m, column, order[0], order[-1])] * (order[1] == m.levels[column][0])
        for change in found:
            _, step, size, interval, is_clear = rows.pop(0)
            assert step.startswith(step_cell(m, words, column, change))
            assert change.group is None or step.endswith(words.cell(changes.partner(m, column), change.group))
            check_numbers(f"{size}; {interval}", changes.in_summary(m, change.size, change.limits))
            assert is_clear == verdict[bool(change.limits[0] * change.limits[1] > 0)]
    assert not rows


def check_groups(m, words, chart):
    chart.has_titles(words.with_unit("y"), "", (m.response.transform in LOGS, False))
    fitted, lows, highs = changes.held_fixed(m, "g", m.levels["g"])
    places = np.argsort(np.argsort(fitted))  # the highest is at the top
    place_of = dict(zip(m.levels["g"], places, strict=True))
    assert chart.heading == words.column("g")
    for level, place, value in zip(m.levels["g"], places, fitted, strict=True):
        assert chart.y.names[place] == f"{level} (n = {sum(m.frame.g == level)})"
        assert is_rounding_of(chart.column[-1 - place].removesuffix(" kg"), value)
    chart.take_points(fitted, places, "diamond")
    for low, high, place in zip(lows, highs, places, strict=True):
        chart.take_stroke([low, high], [place, place])
    for y, level in zip(changes.adjusted(m, "g"), m.frame.g, strict=True):

        def fits(dot, y=y, level=level):
            is_in_line = abs(chart.values(dot)[1][0] - place_of[level]) < 0.3
            return is_in_line and abs(dot.points[0, 0] - chart.x.place(y)) < NEAR

        chart.take("dot", fits, (y, level))


def added_variable(m, column):
    """What the other terms leave of a column, about its mean, if that is under half of its variation."""
    if not m.intercept or len(changes.factors(m, column)) > 1 or changes.partner(m, column):
        return None
    at = m.slopes.index((Factor(column),)) if (Factor(column),) in m.slopes else None
    if at is None:
        return None
    xs = [floats(each) for each in m.xs]
    fit = sm.OLS(xs[at], np.column_stack([np.ones(m.n), *xs[:at], *xs[at + 1 :]])).fit()
    return xs[at].mean() + fit.resid if fit.rsquared >= (0.8 if changes.joint_p(m, column) < m.alpha else 0.5) else None


def check_curves(m, words, chart, column):
    x, other, title = floats(m.column(column)), changes.partner(m, column), words.with_unit(column)
    if (moved := added_variable(m, column)) is None:
        chart.take_points(x, changes.adjusted(m, column))
    else:
        x, title = moved, words("chart_adjusted", name=title)
        chart.take_points(x, changes.held_fixed(m, column, x)[0] + floats(m.e))
    is_adjusted = len(m.columns) > 1 + bool(other)
    chart.has_titles(title, words("chart_adjusted", name=words.with_unit("y")) if is_adjusted else words.with_unit("y"))
    if (turn := stated_turn(m)) is not None:
        height = changes.held_fixed(m, column, [turn])[0, 0]
        chart.take_points([turn], [height], "diamond")
        chart.take_stroke([turn, turn], [chart.y.low, height], dashed=True)
    span, grid = [x.min(), x.max()], np.linspace(x.min(), x.max(), 41)
    for where in [{other: value} for value in changes.landmarks(m, other, 0.25, 0.75)] if other else [{}]:
        fitted, low, high = (
            lambda at, ys=ys: np.interp(at, grid, ys) for ys in changes.held_fixed(m, column, grid, **where)
        )
        chart.take_curve(fitted, span, dashed=None)
        if not other:
            chart.take_band(low, high, span)


def test_the_chart_shows_the_leading_predictor_with_the_others_held_fixed(doc):
    m, words = doc.model, doc.words
    if (
        "summary" not in doc.sections or opens_with_whole_model(m) or m.n > 2000
    ):  # test_charts and test_finding read those
        return
    (figure,), column = doc.page.sections["summary"].all(Figure), changes.lead(m)
    kind = "held_groups" if column in m.levels else "held_series" if changes.partner(m, column) else "held_band"
    names = {"y": words.column("y"), "x": words.column(column)}
    names["kind"] = words("chart_typical" if m.response.transform else "chart_mean")
    names["kind"] = names["kind"] if m.intercept or m.levels else words("chart_fitted")
    chart = Chart(figure.panels[0], words)
    if kind == "held_band":
        there, back = np.split(chart.all("area")[0].points[:, 1], 2)
        kind = kind if np.abs(there - back[::-1]).max() > 0.025 * np.ptp(chart.y.ends) else "held_thin"
    assert words.says(figure.caption, CAPTIONS[kind], level=100 * (1 - m.alpha), **names)
    notes = {
        "held_allowing": len(m.columns) > 1 + bool(changes.partner(m, column)),
        "held_both": column not in m.levels and added_variable(m, column) is not None,
        "held_peak": stated_turn(m) is not None and m.b[-1] < 0,
        "held_trough": stated_turn(m) is not None and m.b[-1] > 0,
    }
    assert {key: words.says(figure.caption, CAPTIONS[key]) for key in notes} == notes
    chart.take_cautioned_rows(m, words, doc.page.sections["summary"].prose)
    check_groups(m, words, chart) if column in m.levels else check_curves(m, words, chart, column)
    chart.is_done()


def test_each_group_has_its_line(doc):
    m = doc.model
    lines = [line for line in doc.page.sections["fit"].all(Line) if line.remark and not line.id]
    assert len(lines) == len(m.levels.get("g", ())) * (len(m.numeric) == 1)
    for line, level in zip(lines, m.levels.get("g", ()), strict=False):
        constant, at_one = (changes.mean_row(m, g=level, x=x) @ m.b for x in (0, 1))
        expected = [constant, at_one - constant][:: -1 if doc.notation == "ax+b" else 1]
        numbers = re.findall(NUMBER, line.text.replace("− ", "−"))
        assert level in line.remark and all(map(shows, numbers, expected)) and len(numbers) == 2, line
