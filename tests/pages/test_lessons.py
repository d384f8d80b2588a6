"""The lessons on interactions and on unusual rows, against statsmodels."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import reportgen


def handout(tmp_path, frame, **keys):
    frame.to_csv(tmp_path / "data.csv", index=False)
    config = {
        "data": str(tmp_path / "data.csv"),
        "response": "y",
        "template": "handout",
        "formats": ["html", "json"],
    } | keys
    path = next(each for each in reportgen.build(config, output=tmp_path / "out").paths if each.suffix == ".html")
    html = re.sub(r"<annotation.*?</annotation>|<[^>]*>", "", path.read_text().partition("<body")[2])
    return " ".join(html.replace("−", "-").split())


def steps(tmp_path):
    (path,) = (tmp_path / "out").glob("*.json")
    return {step["id"]: float(step["result"]) for step in json.loads(path.read_text())["analyses"][0]["steps"]}


def number_before(words, text):
    return pytest.approx(float(re.search(r"(-?[\d.]+) " + re.escape(words), text)[1]), abs=6e-4)


@pytest.fixture
def frame():
    chance = np.random.default_rng(1)
    x, v, g, h = chance.integers(1, 20, 40), chance.integers(1, 9, 40), ["A", "B"] * 20, ["P"] * 20 + ["Q"] * 20
    table = pd.DataFrame({"x": x, "v": v, "g": g, "h": h})
    return table.assign(y=(5 + x * np.where(table.g == "B", 3, 1) + chance.normal(0, 2, 40)).round(1))


@pytest.mark.parametrize(
    "pair, meanings",
    [
        (
            "xg",
            {
                "x": "is the slope of y on x, but only where g = A",
                "g[T.B]": "is the fitted y for g = B less that for g = A, but only where x = 0",
                "x:g[T.B]": "is a difference of slopes: the slope for g = B less the slope for g = A",
            },
        ),
        (
            "xv",
            {
                "v": "is the slope of y on v, but only where x = 0",
                "x:v": "is the change in the slope on x for each increase of 1 in v",
            },
        ),
        (
            "gh",
            {
                "h[T.Q]": "is the fitted y for h = Q less that for h = P, but only where g = A",
                "g[T.B]:h[T.Q]": "is a difference of gaps: the gap for g = B where h = Q, less that gap where h = P",
            },
        ),
    ],
)
def test_each_coefficient_of_an_interaction_is_explained_and_the_term_is_tested(tmp_path, frame, pair, meanings):
    text = handout(tmp_path, frame, predictors=[*pair, {"interaction": list(pair)}])
    fit = smf.ols(f"y ~ {'*'.join(pair)}", frame).fit()
    for term, meaning in meanings.items():
        assert fit.params[term] == number_before(meaning, text)
    product = list(meanings)[-1]
    assert fit.tvalues[product] ** 2 == pytest.approx(float(re.search(r"It gives \D*([\d.]+)", text)[1]), rel=2e-3)
    assert ("the slopes differ significantly" in text) == ("would be parallel" in text) == (pair == "xg")
    assert ("the interaction is not significant" in text) == (fit.pvalues[product] >= 0.05)


def test_a_product_without_both_its_terms_is_not_called_a_difference(tmp_path, frame):
    text = handout(tmp_path, frame, predictors=["g", {"interaction": ["x", "v"]}])
    assert "An interaction is a product of terms" in text
    assert "read together" not in text


def test_the_lesson_on_an_outlier_gives_both_fits(tmp_path, frame):
    line = frame[frame.g == "A"].reset_index(drop=True)
    line.loc[3, "y"] += 40
    text = handout(tmp_path, line, predictors="x", sections=["diagnostics"])
    fits = [smf.ols("y ~ x", rows).fit() for rows in (line, line.drop(3))]
    told = [float(each) for pair in re.findall(r"goes from ([\d.]+) to (\d+\.\d+)", text) for each in pair]
    measures = (lambda fit: fit.params["x"], lambda fit: fit.rsquared, lambda fit: fit.scale**0.5)
    assert told == pytest.approx([measure(fit) for measure in measures for fit in fits], abs=6e-4)
    assert "again without observation 4" in text
    assert "distance combines the two" in text


@pytest.mark.parametrize(("terms", "weights"), [(["x"], None), (["x", "v"], None), (["x"], "v")])
def test_the_lesson_on_outliers_works_the_row_s_three_measures(tmp_path, frame, terms, weights):
    line = frame[frame.g == "A"].reset_index(drop=True)
    line.loc[3, "y"] += 40
    text = handout(tmp_path, line, predictors=terms, weights=weights, sections=["outliers"])
    model = smf.ols(f"y ~ {' + '.join(terms)}", line)
    roots = np.sqrt(line[weights].to_numpy()) if weights else np.ones(len(line))
    measures = sm.OLS(model.endog * roots, model.exog * roots[:, None]).fit().get_influence()
    worked = steps(tmp_path)
    assert worked["row_studentised"] == pytest.approx(measures.resid_studentized_external[3], abs=6e-4)
    assert worked["row_cooks_distance"] == pytest.approx(measures.cooks_distance[0][3], abs=6e-4)
    assert ("is an outlier, but not influential" in text) == (measures.cooks_distance[0][3] <= 1)
    assert text.index("stands out from the rest: observation 4") < text.index("leverage")
    assert "Glejser" not in text


def test_the_lesson_on_an_interaction_works_each_line_and_the_test(tmp_path, frame):
    labels = {"g": {"levels": {"A": "juice", "B": "acid"}}}
    terms = ["x", "g", {"interaction": ["x", "g"]}]
    text = handout(tmp_path, frame, predictors=terms, labels=labels, sections=["data", "interaction", "fit"])
    own, worked = smf.ols("y ~ x", frame[frame.g == "B"]).fit(), steps(tmp_path)
    assert [worked["group_2_intercept"], worked["group_2_slope"]] == pytest.approx(list(own.params), abs=6e-4)
    f, _, _ = smf.ols("y ~ x * g", frame).fit().compare_f_test(smf.ols("y ~ x + g", frame).fit())
    assert worked["interaction_1_f"] == pytest.approx(f, rel=1e-4)
    assert "on 1 and 36 degrees of freedom" in text
    assert "juice (20) and acid (20)" in text
    assert not re.search(r"g = [AB]|\d[AB]\d", text)
    assert "x:gB" in next((tmp_path / "out").glob("*.json")).read_text()


def test_a_handout_names_a_row_that_pulls_hard_but_is_no_finding(tmp_path):
    beers = [5, 2, 9, 8, 3, 7, 3, 5, 3, 5, 4, 6]
    table = pd.DataFrame({"x": beers, "y": [10, 3, 18, 11, 4, 10, 7, 6, 3, 6, 7, 10]})
    text = handout(tmp_path, table, predictors="x")
    assert smf.ols("y ~ x", table).fit().get_influence().cooks_distance[0][2] > 1
    assert "small sample: observation 3" in text
    assert smf.ols("y ~ x", table.drop(2)).fit().params["x"] == number_before("and not", text.partition("would be")[2])
