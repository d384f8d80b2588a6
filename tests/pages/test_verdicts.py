"""Verdicts, tests and predictions stand under their own labels."""

from tests.pages.cases import typed
from tests.pages.claims_verdicts import judgement
from tests.pages.documents import Choice, Document
from tests.pages.oracle import Model
from tests.pages.phrases import CLAIMS, NOTES, TERMS
from tests.pages.reading import Line, Paragraph


def test_each_assumption_has_its_label_and_only_findings_have_a_bar(doc):
    m = doc.model
    if "diagnostics" in doc.sections and m.df >= 3:
        paragraphs = doc.page.sections["diagnostics"].all(Paragraph)
        paragraphs = paragraphs[2 : len(m.checks) + 2] if doc.is_teaching else paragraphs[1:]  # after the definitions
        for paragraph, (code, check) in zip(paragraphs, m.checks.items(), strict=True):
            assert paragraph.text.startswith(f"{doc.words(code)}. ")
            assert (paragraph.role == "alert") == (code in m.findings)
            for key, values in judgement(m, doc.words, code, check):
                assert doc.words.says(paragraph.text, CLAIMS[key], **values)


def test_an_extrapolation_has_a_bar(doc):
    for paragraph in doc.page.sections["prediction"].all(Paragraph) if doc.model.points else ():
        is_beyond = any(doc.words.says(paragraph.text, CLAIMS[key]) for key in ("beyond_range", "beyond_rows"))
        assert (paragraph.role == "alert") == is_beyond


def test_working_stands_under_the_name_of_what_it_works(doc):
    m, words = doc.model, doc.words
    heading = lead_in = None
    for block in (block for section in doc.page.sections.values() for block in section.blocks):
        if isinstance(block, Paragraph):
            heading, lead_in = (block.text, None) if block.role == "heading" else (heading, block.text)
        for j, term in enumerate(m.slopes, 1):
            if isinstance(block, Line) and block.id == f"coefficient_{j}_t":
                assert words.says(heading, TERMS["coefficient_of"], x=words.term(term))
        for number, point in enumerate(m.points, 1):
            if isinstance(block, Line) and block.id == f"prediction_{number}":
                assert lead_in == words("at", point=words.point(point))


def test_a_row_that_alone_fixes_the_slope_is_named():
    frame = typed([8, 8, 8, 19, 8, 8, 8], [6.6, 5.8, 7.7, 12.5, 8.8, 7.0, 5.3])
    doc = Document(Choice("pinned"), Model(frame, {"predictors": "x"}), sections=["diagnostics"])
    prose = doc.page.sections["diagnostics"].prose
    assert doc.words.says(prose, CLAIMS["influential"], rows=doc.words.rows([3]))
    assert doc.words.says(prose, NOTES["pinned"])
