"""Each verdict names the real cause, and its advice fits the model."""

import html
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from reportgen.config.load import load_job
from reportgen.data.table import Numbers, Table
from reportgen.errors import ModelError
from reportgen.fitting.result import analyse
from tests.support import build


def found(frame, response="y", predictors="x", **keys):
    return {each["code"]: each["message"] for each in reportgen.fit(frame, response, predictors, **keys).findings}


def page(tmp_path, frame, **keys):
    config = {"response": "y", "predictors": "x", **keys}
    text = build(tmp_path, config, "html", frame).paths[0].read_text()
    return html.unescape(re.sub(r"<[^>]+>", "", text))


def line(seed, n=40):
    random = np.random.default_rng(seed)
    x, e = random.uniform(1, 10, n).round(2), random.normal(size=n).round(2)
    return pd.DataFrame({"x": x, "e": e, "y": 20 + 2 * x + e})


def panel():
    frame = line(0).assign(site=np.repeat(list("ABCDEFGH"), 5), year=np.tile(range(2020, 2025), 8))
    return frame.assign(y=frame.y + np.repeat([3, -4, 6, 0, -5, 2, -3, 5], 5))


@pytest.mark.parametrize("column", ["x", "y"])
@pytest.mark.parametrize("seed", range(3))
def test_a_typo_is_no_bend(column, seed):
    frame = line(seed, 16).assign(x=lambda d: d.x.round(), y=lambda d: 20 + 2 * d.x + d.e)
    frame.loc[frame.x.idxmax(), column] *= 10
    assert set(found(frame)) <= {"outlier", "influential"} and "outlier" in found(frame)


def test_a_typo_among_very_many_rows_is_no_shape():
    frame = line(1, 250_000)
    frame.loc[7, "y"] += 40
    assert list(found(frame)) == ["outlier"]


def test_a_bend_stands_beside_an_outlier():
    frame = line(1).assign(y=lambda d: (d.x - 5) ** 2 + d.e + 45 * (d.index == 3))
    assert {"curvature", "outlier"} <= set(found(frame))


@pytest.mark.parametrize(
    ("response", "codes"),
    [
        (lambda d: 20 + 2 * d.x + d.e, {"needs_intercept"}),
        (lambda d: 20 + 2 * d.x, {"needs_intercept"}),
        (lambda d: 2 * d.x + d.e, set()),
        (lambda d: d.x**2 + d.e, {"curvature"}),
        (lambda d: 200 + d.x**2 + d.e, {"needs_intercept", "curvature"}),
    ],
)
def test_a_missing_intercept_is_told_from_a_bend(response, codes):
    assert set(found(line(2).assign(y=response), intercept=False)) & {"needs_intercept", "curvature"} == codes


def test_a_missing_intercept_makes_no_outlier():
    frame = line(2).assign(x=lambda d: (d.x / 5 + 8).mask(d.index == 0, 1), y=lambda d: 20 + 2 * d.x + d.e)
    assert "needs_intercept" in found(frame, intercept=False) and "outlier" not in found(frame, intercept=False)


@pytest.mark.parametrize(("n", "count"), [(25, 5), (40, 6), (120, 25), (30_000, 900)])
@pytest.mark.parametrize("far_x", [None, 25])
def test_a_group_of_outliers_cannot_hide(n, count, far_x):
    frame = line(n, n)
    frame.loc[: count - 1, "y"] -= 15
    if far_x:
        frame.loc[: count - 1, "x"] = far_x + frame.e / 5
    findings = found(frame)
    assert set(findings) <= {"outlier", "influential"}
    assert (f"and {count - 4} more" in findings["outlier"]) == (count > 5)
    assert all(int(row) <= count for row in re.findall(r"observation (\d+)", findings["outlier"]))


def test_the_ends_of_a_curve_are_no_group():
    findings = found(line(3, 60).assign(y=lambda d: np.exp(d.x / 2) + d.e))
    assert "curvature" in findings and "group" not in findings.get("outlier", "")


@pytest.mark.parametrize("values", [(0, 1), (1, 2), (-1, 1)])
def test_yes_or_no_is_one_finding(values):
    findings = found(line(4, 200).assign(y=lambda d: np.where(d.x + d.e > 6, *values)))
    assert list(findings) == ["response_kind"] and "logistic" in findings["response_kind"]


def test_small_counts_are_named_and_large_ones_are_not(tmp_path):
    frame, random = line(5, 80), np.random.default_rng(5)
    small = frame.assign(y=random.poisson(np.exp(0.4 * frame.x - 1.5)))
    assert "Poisson" in found(small)["response_kind"]
    assert "logarithm of the response" not in " ".join(found(small).values())
    assert "is not a possible value" in page(tmp_path, small, predict=[1.2], sections="summary")
    assert "response_kind" not in found(frame.assign(y=random.poisson(50 + 3 * frame.x)))


def test_source_order_counts_unless_the_model_sorts_it():
    wandering = line(6, 60).assign(y=lambda d: d.x + d.e.cumsum())
    assert "neighbours in the source" in found(wandering)["autocorrelation"]
    for column in ("x", "y"):
        for ascending in (True, False):
            frame = line(6, 60).assign(y=lambda d: 4 * d.e + (d.x - 5) ** 2).sort_values(column, ascending=ascending)
            assert "autocorrelation" not in found(frame)


def test_what_was_not_checked_is_not_passed(tmp_path):
    text = page(tmp_path, line(7))
    assert "are independent, which was not checked" in text and "No marked correlation" not in text


def test_times_that_repeat_are_no_order(tmp_path):
    with pytest.raises(ModelError, match=r"row 6: 'year' is 2020 in an earlier row.*cluster"):
        found(panel(), time="year", standard_errors="hac")
    text = page(tmp_path, panel(), time="year")
    assert "several rows share a value of year" in text
    assert "No marked correlation" not in text and "find nothing" not in text


@pytest.mark.parametrize(
    ("term", "curve", "advice"),
    [
        ("x", lambda x: 20 * np.log(x), "Try adding the square of x, or taking its logarithm."),
        ("x", lambda x: 9 + x**2, "Try adding the square of x, or taking a logarithm of the response."),
        ("x", lambda x: x**2 - 9, "Try adding the square of x."),
        ({"log": "x"}, lambda x: x**2, "Try a polynomial in x, in place of its present transform."),
        ({"poly": "x"}, lambda x: x**3, "Try a higher power of x."),
    ],
)
def test_advice_is_a_step_that_could_help(term, curve, advice):
    assert found(line(8, 80).assign(y=lambda d: curve(d.x) + d.e), predictors=term)["curvature"].endswith(advice)


@pytest.mark.parametrize(("shift", "crosses"), [(0, False), (-5.005, True), (-20, False)])
def test_an_inverse_across_zero_is_known(shift, crosses):
    frame = line(8)
    analysis = load_job({"response": "y", "predictors": {"inverse": "x"}}, has_frame=True).config.each_analysis[0]
    columns = {"x": Numbers(frame.x.to_numpy() + shift), "y": Numbers(frame.y.to_numpy())}
    result = analyse(analysis, Table("", np.arange(40), columns))
    assert result.crosses_pole(result.design.regressors[0].factors[0]) == crosses


def test_page_one_agrees_with_lack_of_fit(tmp_path):
    frame = line(9, 30).assign(x=np.tile(range(1, 7), 5))
    for size in np.arange(0, 3, 0.05):
        frame["y"] = (frame.x + frame.e + size * (frame.x % 2)).round(2)
        if smf.ols("y ~ C(x)", frame).fit().compare_f_test(smf.ols("y ~ x", frame).fit())[1] < 0.05:
            break
    text = page(tmp_path, frame, sections="summary")
    assert not found(frame) and "may miss some fine detail" in text and "find nothing" not in text
