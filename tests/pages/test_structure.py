"""A document as a whole: its sections, its numbering, its front matter and its results file."""

import json
import re

import pytest

import reportgen
from tests.pages.cases import LABELS
from tests.pages.digits import shows
from tests.pages.documents import Choice, Document, document, files_of, model_of
from tests.pages.figures import texts_of
from tests.pages.oracle import Model
from tests.pages.phrases import TERMS
from tests.pages.reading import Figure, Line, Page, Paragraph, Table, text_of
from tests.pages.test_lines import check_lines
from tests.pages.test_tables import check_table


def test_sections_tables_and_figures_are_in_order_and_numbered(doc):
    page, words, m = doc.page, doc.words, doc.model
    title = "report_title" if doc.template == "report" else "title"
    if doc.template == "report" and list(m.columns) == ["day"]:
        assert words.says(page.title, TERMS["report_title_of_time"], y=words.column("y"))
    elif len(m.columns) > 4:
        assert words.says(page.title, TERMS[f"{title}_of_many"], y=words.column("y"), count=len(m.columns))
    else:
        assert words.says(page.title, TERMS[title], y=words.column("y"), x=words.listing(map(words.column, m.columns)))
    assert page.root.get("lang") == words.language
    assert list(page.sections) == doc.sections
    assert [link for link, _ in page.contents] == [f"#{name}" for name in doc.sections]
    if doc.template != "slides":
        assert [each.title for each in page.sections.values()] == [
            f"{at} {title}" for at, (_, title) in enumerate(page.contents, 1)
        ]
    for kind in (Table, Figure):
        labels = [block.label for part in page.slides or page.sections.values() for block in part.all(kind)]
        assert labels == [words(kind.__name__, number=at + 1) for at in range(len(labels))]


def test_every_lead_in_leads_to_something(doc):
    for section in doc.page.sections.values():
        for block, following in zip(section.blocks, [*section.blocks[1:], None], strict=True):
            if isinstance(block, Paragraph) and block.text.endswith(":"):
                assert isinstance(following, Line) or getattr(following, "role", "") == "item", block.text


def test_numbers_have_the_decimal_mark_of_the_language(doc):
    texts = [section.prose for name, section in doc.page.sections.items() if name != "provenance"]
    texts += [line.text + line.remark for line in doc.page.all(Line)]
    texts += [cell for table in doc.page.all(Table) for _, cells in table.columns for cell in cells]
    texts += [text.words for figure in doc.page.all(Figure) for panel in figure.panels for text in texts_of(panel)]
    assert not re.findall(
        r"\d\.\d|-\d" if doc.words.language == "fr" else r"\d,(?!\d{3}\b)\d|\b0,\d|-\d", "\n".join(texts)
    )


def test_the_results_file_agrees_with_the_oracle(doc):
    m, (found,) = doc.model, json.loads(doc.files["out.json"])["analyses"]
    expected = {"n": m.n, "rows_read": len(m.read), "rows_dropped": len(m.missing), "df": m.k, "df_residual": m.df}
    expected |= {"r_squared": m.r_squared, "ss_total": m.sst, "ss_regression": m.ssr, "ss_residual": m.sse}
    columns = {"estimate": m.b}
    if not m.is_exact:
        expected |= {"sigma": m.variance**0.5, "adj_r_squared": m.adjusted_r_squared, "p_value": m.overall.p}
        expected |= {"statistic": m.overall.statistic, "aic": m.aic_and_bic[0], "bic": m.aic_and_bic[1]}
        columns |= {"std_error": m.se, "statistic": m.t, "p_value": m.p_values}
        columns |= dict(zip(("conf_low", "conf_high"), m.limits(m.b, m.se), strict=True))
        for point, each in zip(m.points, found["predictions"], strict=True):
            limits = [end for error in m.errors_at(point) for end in m.limits(point.fit, error)]
            values = [
                each[key] for key in ("fit", "fit_in_own_units", "conf_low", "conf_high", "pred_low", "pred_high")
            ]
            assert values == near([point.fit, m.in_own_units(point.fit), *limits])
            assert each["extrapolates"] == point.extrapolates
        assert {each["code"] for each in found["findings"]} - {"extrapolation"} == set(m.findings)
    if m.lack_of_fit and not m.is_robust:
        assert list(found["lack_of_fit"].values()) == near([m.lack_of_fit.statistic, m.lack_of_fit.p])
    if "compare" in m.config:
        values = [each[key] for each in found["comparison"] for key in ("loo_rmse", "n")]
        assert values == near(value for _, rival in m.rivals for value in (rival.left_out_error, rival.n))
    if m.is_line:
        expected["r"] = m.r
    assert [found[key] for key in expected] == near(expected.values())
    for key, values in columns.items():
        assert [each[key] for each in found["coefficients"]] == near(values), key


def near(values):
    return pytest.approx([float(value) for value in values], rel=1e-7, abs=1e-13)


def test_front_matter_stands_where_it_belongs():
    front = {
        "title": "Nets & <fish>",
        "subtitle": "Week 3",
        "author": "The lab",
        "date": "Spring",
        "intro": "*Read* me",
    }
    page = Document(Choice("line"), sections=["fit", "summary"], theme={"footer": "Room 4"}, **front).page
    assert (page.title, page.header) == ("Nets & <fish>", ["Week 3", "The lab · Spring"])
    assert [text_of(page.root.find(path)) for path in ("body/p/em", "body/footer")] == ["Read", "Room 4"]
    assert list(page.sections) == ["fit", "summary"]


def test_each_analysis_has_its_own_numbers_and_the_theory_is_given_once():
    whole = model_of("line")
    analyses = [{"title": "All"}, {"title": "Fewer", "exclude": {"rows": [2]}}]
    config = {"template": "handout", "sections": ["model", "derivation", "fit"], "analyses": analyses}
    page = Page(files_of(whole.read, config)["out.html"].decode())
    assert page.chapters == ["1 All", "2 Fewer"]
    assert page.contents == [("#analysis-1", "All"), ("#analysis-2", "Fewer")]
    numbers = {name: section.title.split()[0] for name, section in page.sections.items()}
    assert numbers == {"model-1": "1.1", "derivation-1": "1.2", "fit-1": "1.3", "derivation-2": "2.1", "fit-2": "2.2"}
    for number, analysis in enumerate(analyses, 1):
        doc = Document(Choice("part", "handout"), Model(whole.read, {"predictors": "x", **analysis}))
        kinds = check_lines(doc, [line for name in ("derivation", "fit") for line in lines_of(page, name, number)])
        assert ("identity" in kinds) == (number == 1) and kinds.count("normal") == 2


def lines_of(page, name, number):
    return page.sections[f"{name}-{number}"].all(Line)


def test_a_fit_in_a_notebook_shows_the_same_working():
    doc = document(Choice("short answers"))
    page = Page(reportgen.fit(doc.model.read, "y", "x", predict=[7], labels={name: LABELS[name] for name in "xy"}).html)
    assert [line.text for line in page.all(Line)] == [line.text for line in doc.page.all(Line)]


def test_a_users_words_stay_words_in_sentences_formulas_tables_and_charts():
    name = "a<b>&amp;"
    doc = Document(Choice("line"), labels={"x": name}, sections=["summary", "data"])
    (figure, _), (line,) = doc.page.all(Figure), doc.page.all(Line)
    assert name in doc.page.all(Paragraph)[0].text and name in line.text and name in doc.page.table("data").headers
    assert name in [text.words for text in texts_of(figure.panels[0])] and name in figure.panels[0].get("aria-label")


@pytest.mark.parametrize(("unit", "change", "value"), [("%", "{} percentage points", "{}%"), ("$", "${}", "${}")])
def test_per_cent_and_money_read_as_people_write_them(unit, change, value):
    doc = Document(Choice("short answers"), labels={"y": {"unit": unit}}, sections=["summary"])
    prose = doc.page.sections["summary"].prose
    cents = "0" * (unit == "$")  # money has two decimals or none
    assert (
        f"increase of {change.format('1.3' + cents)} in y" in prose and f"is {value.format('10.2' + cents)} (" in prose
    )


def test_a_users_template_gets_the_right_parts(tmp_path):
    doc = document(Choice("line"))
    parts = (
        "<p>{{ number(analysis.results.r_squared, 5) }}</p>{{ show([analysis.steps.slope, analysis.tables.anova]) }}"
    )
    template = tmp_path / "own.html.j2"
    template.write_text(
        f'{{% extends "report" %}}{{% block after %}}<section id="own">{parts}</section>{{% endblock %}}'
    )
    config = doc.config | {"template": str(template), "sections": ["summary"]}
    number, line, table = Page(files_of(doc.model.read, config)["out.html"].decode()).sections["own"].blocks
    assert shows(number.text, doc.model.r_squared, 5)
    assert (line.id, table.id) == ("slope", "anova")
    check_lines(doc, [line])
    check_table(doc, table)


def test_the_screens_styles_hide_nothing_and_take_the_accent():
    html = Document(Choice("line"), sections=["summary"], theme={"accent": "#7a1f3d"}).files["out.html"].decode()
    styles = re.search(r"<style>(.*?)</style>", html, re.S)[1]
    styles = re.sub(r"\bnav [^{}]*\{[^}]*\}", "", styles)  # the contents only repeat the headings
    assert not re.search(r"display: *none|visibility: *hidden|opacity|transform|-reverse|: *rtl", styles)
    assert "color: #7a1f3d" in styles and 'stroke="#7a1f3d"' in html
