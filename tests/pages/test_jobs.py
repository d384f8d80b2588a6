"""The pages of a scheduled job: the index of its groups, and its failed checks."""

import csv
import io
from datetime import date, timedelta
from fractions import Fraction

import pytest

from tests.pages.cases import BY_GROUP, CASES, GROUPED, rising, sample
from tests.pages.documents import Choice, Document, files_of, model_of
from tests.pages.figures import Chart
from tests.pages.oracle import Model
from tests.pages.phrases import TERMS, Words
from tests.pages.reading import Figure, Line, Page, Paragraph, Table
from tests.pages.test_charts import take_intervals
from tests.pages.test_lines import check_lines
from tests.pages.test_tables import check_columns, check_table

FAULTS = {"curvature": ("Missed bend", "Courbure ignorée"), "unequal_variance": ("Uneven spread", "Dispersion inégale")}
GROUPS = ["north", "south", "west"]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_index_compares_the_groups(language):
    files = files_of(GROUPED, BY_GROUP | {"language": language})
    index, models = Page(files["out/index.html"].decode()), [Model(GROUPED[GROUPED.g == g], BY_GROUP) for g in GROUPS]
    for group, m in zip(GROUPS, models, strict=True):
        page, doc = Page(files[f"out/{group}.html"].decode()), Document(Choice(group, "report", language), m)
        assert page.title.endswith(group)
        check_table(doc, page.table("fit"))
        check_lines(doc, page.all(Line))
    models.append(pooled := Model(GROUPED, BY_GROUP))
    words = Words(language, pooled)
    assert words.says(index.sections["attention"].prose, TERMS["skipped"], group="tiny", count=3)
    rows = {row["g"]: row for row in csv.DictReader(io.StringIO(files["out/summary.csv"].decode("utf-8-sig")))}
    for group, m in zip(GROUPS, models, strict=False):
        found = [float(rows[group][key]) for key in ("n", "r_squared", "x estimate", "x conf_low", "x conf_high")]
        assert found == pytest.approx([m.n, float(m.r_squared), float(m.b[1]), *m.limits(m.b[1], m.se[1])])
    names = (words("Group"), [*GROUPS, words("pooled")])
    overview, *tables = index.all(Table)
    findings = [", ".join(FAULTS[code][language == "fr"] for code in m.findings) or None for m in models]
    columns = [("n", [m.n for m in models]), ("R^2", [m.r_squared for m in models]), (words("Findings"), findings)]
    check_columns(overview, [names, *columns], 3)
    headings = [each.text for each in index.all(Paragraph) if each.role == "heading"]
    figures = iter(index.all(Figure))
    for at, heading, table in zip((1, 2, 0), headings, tables, strict=True):
        name = words.term(pooled.terms[at])
        assert heading == (words("coefficient_of", x=name) if at else name)
        assert table.links == overview.links == [f"{group}.html" for group in GROUPS]
        assert words.says(table.caption, TERMS["group_intervals"], level=90)
        values = list(zip(*((m.b[at], *m.limits(m.b[at], m.se[at])) for m in models), strict=True))
        check_columns(table, [names, *zip(map(words, ("Estimate", "Lower", "Upper")), values, strict=True)], 3)
        if at:
            figure = next(figures)
            assert words("pooled_line") in figure.caption
            chart = Chart(figure.panels[0], words)
            chart.has_titles(name, "")
            take_intervals(chart, names[1], *values, pooled.b[at])
            chart.is_done()


def alarms(case, checks, language="en"):
    return Document(Choice(case, "report", language), checks=checks, sections=["provenance"]).page.alarms


def limits(m, share):
    """Checks that are just met for a share below 1, and just missed for one above."""
    return {
        "min_rows": m.n + (share > 1),
        "min_r_squared": round(float(m.r_squared) * share, 3),
        "max_dropped": round(2 / 13 / share, 3),
        "coefficients": {
            "x": {"min": round(float(m.b[1]) * share, 3)},
            "intercept": {"max": round(float(m.b[0]) / share, 3)},
        },
    }


def test_checks_that_are_met_raise_no_alarm():
    assert alarms("rows left out", limits(model_of("rows left out"), 0.98) | {"forbid": ["curvature"]}) == []


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_failed_check_states_its_value_and_its_limit(language):
    m = model_of("rows left out")
    words, checks = Words(language, m), limits(m, 1.02)
    expected = [
        ("too_few_rows", {"count": m.n, "limit": m.n + 1}),
        ("low_r_squared", {"value": m.r_squared, "limit": checks["min_r_squared"]}),
        ("many_dropped", {"value": Fraction(2, 13), "limit": checks["max_dropped"]}),
        ("low_coefficient", {"x": "x", "value": m.b[1], "limit": checks["coefficients"]["x"]["min"]}),
        ("high_coefficient", {"x": "intercept", "value": m.b[0], "limit": checks["coefficients"]["intercept"]["max"]}),
    ]
    *found, forbidden = alarms("rows left out", checks | {"forbid": ["outlier"]}, language)
    for alarm, (key, values) in zip(found, expected, strict=True):
        assert words.says(alarm, TERMS[key], **values), alarm
    assert words.rows(m.findings["outlier"].rows) in forbidden


@pytest.mark.parametrize("age", [8, 9])
def test_data_is_stale_only_once_it_is_older_than_the_limit(age):
    frame, words = CASES["later"][0], Words("en")
    newest = date.fromordinal(frame.day.max().toordinal())
    config = {"time": "day", "checks": {"max_age": "8 days"}, "sections": ["provenance"]}
    found = Page(files_of(frame, config, as_of=newest + timedelta(age))["out.html"].decode()).alarms
    dates = {"newest": words.day(newest), "limit": words.day(newest + timedelta(1))}
    assert [words.says(alarm, TERMS["stale"], **dates) for alarm in found] == [True] * (age > 8)


def test_the_index_of_many_groups_draws_the_lowest_and_the_highest():
    frame = sample(1, 176, rising, g=lambda d: [f"g{row // 4:02}" for row in d.index])
    config = {"predictors": "x", "by": "g", "sections": ["provenance"]}
    (figure,) = Page(files_of(frame, config)["out/index.html"].decode()).all(Figure)
    words, pooled = Words("en"), Model(frame, config)
    models = {name: Model(rows, config) for name, rows in frame.groupby("g")} | {words("pooled"): pooled}
    ranked = sorted(models, key=lambda name: models[name].b[1])
    names = ranked[:20] + ranked[-20:]
    values = [(m.b[1], *m.limits(m.b[1], m.se[1])) for m in map(models.get, names)]
    assert words("extremes_only") in figure.caption
    take_intervals(Chart(figure.panels[0], words), names, *zip(*values, strict=True), pooled.b[1])


def test_a_failed_check_shows_on_the_key_and_not_on_the_sheet():
    doc = Document(Choice("line", "worksheet"), checks={"min_rows": 99})
    assert (len(doc.page.alarms), len(doc.key.alarms)) == (0, 1)


def test_the_index_names_a_group_that_failed_and_gives_it_no_numbers():
    frame = GROUPED.assign(x=GROUPED.x.mask(GROUPED.g == "tiny", 5))
    index = Page(files_of(frame, {"by": "g", "sections": ["provenance"]})["out/index.html"].decode())
    assert Words("en").says(index.sections["attention"].prose, TERMS["failed"], group="tiny")
    assert all(table.columns[0][1][:-1] == GROUPS for table in index.all(Table))
