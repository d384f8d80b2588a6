import html
import re

import pandas as pd
import pytest

import reportgen
from tests.support import FIVE, LINE, MODELS, RIVER, ROOT, build, sample_frame


def text_of(page):
    return html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", "", page, flags=re.S)).replace("\u00a0", " ")


def prose(frame=None, response="y", predictors="x", **keys):
    return text_of(reportgen.fit(pd.DataFrame(FIVE) if frame is None else frame, response, predictors, **keys).html)


def test_coefficients_are_read_in_the_data_s_units():
    text = prose(labels={"x": {"label": "height", "unit": "cm"}, "y": {"label": "weight", "unit": "kg"}})
    assert "Each extra centimetre of height goes with 1.3 kg more weight." in text
    assert "The intercept, 1.1 kg, is the fitted weight where height = 0. That point lies outside the data" in text


def test_a_logged_response_is_read_as_a_percentage_and_predicted_in_its_own_units():
    frame = pd.DataFrame({"x": [0, 0, 1, 1], "y": [50, 200, 75, 300]})
    text = prose(frame, {"log": "y"}, predict=[1], decimals=1)
    assert re.search(r"y is (about )?50(\.0)?% higher where x is 1 than where it is 0", text)
    assert re.search(r"the predicted y is (about )?150", text)


def test_a_category_is_read_against_its_reference():
    frame = pd.DataFrame({"g": list("aabb"), "y": [1, 3, 6, 8]})
    assert "On average, y is 5 lower where g is a than where it is b" in prose(
        frame, predictors={"categorical": "g", "reference": "b"}
    )


def test_a_weighted_fit_shows_only_weighted_sums():
    text = prose(
        sample_frame(0),
        weights="w",
        sections=["derivation", "fit", "residuals", "variation", "correlation", "inference"],
    )
    assert "∑w" in text
    assert not re.search(r"∑[^w]", text)


def test_a_fit_through_the_origin_says_that_its_r_squared_is_uncentred():
    assert "uncentred" in prose(intercept=False, sections="summary")


@pytest.mark.parametrize(("notation", "line"), [("b", "b0+b1x"), ("a+bx", "a+bx"), ("ax+b", "ax+b")])
def test_notation_changes_every_formula(notation, line):
    text = prose(
        notation=notation, predict=[3], sections=["model", "derivation", "fit", "variation", "inference", "prediction"]
    )
    assert f"={line}" in text
    assert "𝛽\u0302" not in text


@pytest.mark.parametrize(
    ("formula", "expression"),
    [
        ("sums", "(88 - 15 * 25 / 5) / (55 - 15 ** 2 / 5)"),
        ("means", "(88 - 5 * 3 * 5) / (55 - 5 * 3 ** 2)"),
        ("deviations", "13 / 10"),
    ],
)
def test_each_form_of_the_slope(formula, expression):
    steps = reportgen.fit(pd.DataFrame(FIVE), "y", "x", formula=formula).steps
    assert next(step["expression"] for step in steps if step["id"] == "slope") == expression


def test_long_sums_give_way_to_deviations():
    assert "we work from deviations" in prose(pd.DataFrame(FIVE).assign(x=lambda frame: frame.x + 1_700_000_000))


def test_a_long_table_shows_its_ends_and_its_full_totals():
    text = prose(pd.DataFrame({"x": range(1, 201), "y": [k % 7 for k in range(200)]}), sections="fit")
    assert "188 rows not shown" in text
    assert str(sum(k * k for k in range(1, 201))) in text


def test_only_a_table_whose_cells_do_not_add_up_has_the_note(tmp_path):
    pages = [
        build(tmp_path, {**RIVER, "decimals": 2, "sections": name}, "html").paths[0].read_text()
        for name in ("fit", "residuals")
    ]
    assert ["may not add up" in page for page in pages] == [False, True]


def test_several_analyses_give_the_theory_once(tmp_path):
    config = {**LINE, "template": "handout", "analyses": [{"data": {"columns": FIVE}}, RIVER]}
    text = text_of(build(tmp_path, config, "html").paths[0].read_text())
    assert [
        text.count(words) for words in ("the derivative of", "A relation is deterministic", "the normal equations are")
    ] == [1, 1, 2]


def test_the_means_at_each_height(tmp_path):
    page = (
        reportgen.build(ROOT / "examples/height-weight/config.yaml", output=tmp_path, formats="html")
        .paths[0]
        .read_text()
    )
    table = re.search(r'data-table="means".*?</table>', page, re.S)[0]
    assert re.findall(r"\d\d\.\d\d\b", table) == ["61.39", "66.16", "68.34", "69.29", "71.76", "71.58", "77.28"]


@pytest.mark.parametrize("model", MODELS)
def test_no_sentence_claims_a_cause(model):
    text = prose(sample_frame(2), **{**MODELS[model], "sections": ["summary", "fit"]})
    assert not re.search(
        r"\b(effect|causes?|leads to|increases|decreases)\b", re.sub(r"(itself show a|special|common) cause", "", text)
    )


def test_an_interval_that_spans_zero_says_which_way_each_end_goes():
    # The slope is -1.3 with standard error 0.5508, and t* is 3.182.
    text = prose(pd.DataFrame(FIVE).assign(y=[7, 8, 3, 5, 2]), sections="summary")
    assert "decrease of 1.3 in y for each rise of 1 in x (95% interval: from 3.1 lower to 0.5 higher)" in text


def test_stepwise_prose_quotes_the_stepwise_line(tmp_path):
    page = build(tmp_path, {**RIVER, "rounding": "stepwise", "sections": "fit"}, "html").paths[0].read_text()
    assert "The intercept, about −0.581" in page


def test_a_bend_is_claimed_only_when_it_is_clear():
    assert "no clear bend" in prose(predictors={"poly": "x"}, sections="fit")


def test_french_elides_before_a_vowel():
    text = prose(language="fr", labels={"x": "eau", "y": "rendement"}, sections="fit")
    assert "Chaque unité d’eau en plus va de pair avec une hausse de la variable rendement de 1,3." in text
