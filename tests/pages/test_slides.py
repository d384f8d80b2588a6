"""Slides: they say what the handout says, under titles that are true, and each fills its frame and no more."""

import io
from collections import Counter

import numpy as np
import pdfplumber
import pytest

from reportgen.fitting.result import Result
from reportgen.writers import html
from reportgen.writers.order import Order
from tests.document.test_values import composed
from tests.pages.digits import shows
from tests.pages.documents import LECTURE, SECTIONS, Choice, Document, document, files_of, model_of
from tests.pages.reading import Figure, Line, Page, Paragraph, Table
from tests.support import RIVER, build, sample_frame

KINDS = ["line", "origin", "weighted", "plane", "four", "six", "category", "growth", "exact"]


def contents(sections):
    """Every sentence, line, cell and chart, wherever it stands."""
    said, cells = Counter(), set()
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, Line) or (isinstance(block, Paragraph) and block.role != "heading"):
            said[block.text] += 1
        elif isinstance(block, Figure):
            said[block.caption] += len(block.panels)
        elif isinstance(block, Table):
            for header, column in block.columns:
                cells |= {
                    (block.id, name, header, cell) for name, cell in zip(block.columns[0][1], column, strict=True)
                }
            cells |= {(block.id, total) for total in block.totals}
    return said, cells


@pytest.mark.parametrize(("case", "language"), [(case, ("en", "fr")[at % 2]) for at, case in enumerate(KINDS)])
def test_slides_of_listed_sections_hold_all_that_the_handout_holds(case, language):
    slides, handout = (
        Document(Choice(case, template, language), sections=SECTIONS[1:]).page for template in ("slides", "handout")
    )
    (said, cells), (all_said, all_cells) = contents(slides.slides), contents(handout.sections.values())
    assert said == all_said
    assert cells == all_cells if model_of(case).n <= 20 else cells < all_cells
    for slide in slides.slides:
        assert not (isinstance(slide.blocks[-1], Paragraph) and slide.blocks[-1].text.endswith(":"))


def test_the_usual_slides_leave_out_only_second_ways_to_a_result():
    slides, handout = (document(Choice("line", template)).page for template in ("slides", "handout"))
    left_out = {line.id for line in handout.all(Line)} - {line.id for line in slides.all(Line)}
    shortcuts = {"ss_residual", "ss_regression", "ss_regression_from_slope"}
    assert left_out == {*shortcuts, "r_squared_from_slope", "sd_x", "sd_y", "slope_from_r"}
    assert list(slides.sections) == [name for name in LECTURE if name in handout.sections]


@pytest.mark.parametrize("case", ["line", "plane", "four", "origin"])
def test_no_title_is_only_a_topic(case):
    slides, handout = (Document(Choice(case, each), sections=SECTIONS[:-1]).page for each in ("slides", "handout"))
    topics = {each.text for each in handout.all(Paragraph) if each.role == "heading"}
    assert not {slide.title for slide in slides.slides} & (topics | {title for _, title in handout.contents})


@pytest.mark.parametrize("case", ["line", "falling", "just clear", "nearly clear", "just strong", "nearly strong"])
def test_titles_agree_with_the_oracle(case):
    m, page = (
        model_of(case),
        Document(Choice(case, "slides"), sections=["data", "fit", "correlation", "inference"]).page,
    )
    titles = "\n".join(slide.title for slide in page.slides)
    (slope,) = {slide.title.split()[-1] for slide in page.slides if slide.title.startswith("The slope is a")}
    assert shows(slope, m.b[1])
    assert f"rests on {m.n} observations" in titles
    assert ("to fall" if m.b[1] > 0 else "to rise") not in titles
    assert ("clearly differs" in titles, "could be zero" in titles) == (m.p_values[1] < 0.05, m.p_values[1] >= 0.05)
    assert ("is strong" in titles) == (m.r_squared >= 0.64)


def frames(files):
    """For each slide, how far down its ink reaches, and the size of most of its letters."""
    page = Page(files["out.html"].decode())
    with pdfplumber.open(io.BytesIO(files["out.pdf"])) as pdf:
        assert len(pdf.pages) == 1 + len(page.chapters) + len(page.slides), "a slide has overflowed"
        for sheet in pdf.pages[1:]:
            marks = [mark for mark in sheet.chars + sheet.curves if mark["top"] < 380]
            assert all(39 < mark["x0"] <= mark["x1"] < 682 and mark["bottom"] < 384 for mark in marks)
            sizes = [char["size"] * 0.75 if char["matrix"][0] > 0.9 else char["size"] for char in sheet.chars]
            yield max(mark["bottom"] for mark in marks) / 405, np.median(sizes)


def test_the_river_is_about_twenty_full_slides_in_large_type(tmp_path):
    made = build(tmp_path, {**RIVER, "name": "out", "template": "slides", "predict": [35]}, "html,pdf")
    files = {path.name: path.read_bytes() for path in made.paths}
    reaches, sizes = zip(*frames(files), strict=True)
    assert 17 <= len(reaches) <= 21
    assert min(reaches) > 0.6
    assert min(sizes) > 11.9 and np.median(sizes) > 17.9
    slides = Page(files["out.html"].decode()).slides
    assert len({slide.title for slide in slides}) == len(slides)
    tables = [table for slide in slides for table in slide.all(Table) if table.id != "variables"]
    assert [(len(table.columns[0][1]), table.gap) for table in tables] == [(10, None)] * 4


def test_a_large_model_with_long_names_runs_on_to_more_slides_and_overflows_none():
    frame = sample_frame(0, 60).assign(g=[f"a level with the long name {at % 24}" for at in range(60)])
    config = {"template": "slides", "language": "fr", "predictors": ["x", "v1", "g"]}
    config |= {"labels": {"x": "la longueur totale mesurée du bec à la queue"}, "sections": ["summary", "inference"]}
    files = files_of(frame, config, "html,pdf")
    assert min(size for _, size in frames(files)) > 11.9
    pieces = [table for table in Page(files["out.html"].decode()).all(Table) if table.id == "coefficients"]
    assert len(pieces) > 1
    assert len({name for piece in pieces for name in piece.columns[0][1]}) == 26


def test_each_analysis_has_a_title_slide_and_the_theory_comes_once(tmp_path):
    analyses = [{"response": "y", "predictors": name} for name in ("x", "v1")]
    config = {"name": "out", "template": "slides", "analyses": analyses, "sections": ["model", "derivation"]}
    files = {path.name: path.read_bytes() for path in build(tmp_path, config, "html,pdf", sample_frame(0)).paths}
    titles = Counter(slide.title for slide in Page(files["out.html"].decode()).slides)
    assert titles["Least squares makes the squared errors smallest"] == 1
    assert titles["The normal equations fix the coefficients"] == 2
    assert list(frames(files))


def test_a_fit_from_sums_alone_has_slides():
    composer, (whole,) = composed()
    deck = composer.document([Result(whole.analysis, whole.fit, None)], "slides")
    slides = Page(html.page(deck, Order(composer.job, "mark", "slides", "slides"))).slides
    lines = {slide.title: [line.id for line in slide.all(Line)] for slide in slides}
    assert lines["The slope is 1.3"] == ["slope", "intercept"]
    assert all(slide.blocks and not slide.all(Table | Figure) for slide in slides if "relation" not in slide.title)


def test_a_template_that_extends_slides_can_show_what_they_leave_out(tmp_path):
    (tmp_path / "own.html.j2").write_text(
        '{% extends "slides" %}{% block section %}{{ super() }}<p>End of {{ section.id }}</p>{% endblock %}'
        "{% block after %}{{ show(analysis.steps.slope_from_r) }}{{ show(analysis.charts.bands) }}{% endblock %}"
    )
    (path,) = build(tmp_path, {**RIVER, "template": str(tmp_path / "own.html.j2")}, "html").paths
    text = path.read_text()
    assert len(Page(text).slides) > 15
    assert "End of fit" in text
    assert text.count('data-step="slope_from_r"') == 1


def test_the_finding_is_the_title_of_the_summary_s_first_slide():
    slides, report = (Document(Choice("line", each), sections=["summary"]).page for each in ("slides", "report"))
    first = slides.slides[0]
    assert f"{first.title} {first.blocks[0].text}" == report.all(Paragraph)[0].text.partition(" Overall,")[0]
    assert first.all(Figure)
