import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from lxml import html
from scipy import stats
from statsmodels.formula.api import wls

import reportgen
from reportgen.fitting.result import analyse
from tests.analyst.models import analysis_of, false_steps, table_of
from tests.analyst.test_baseline import words
from tests.pages.test_page_one import reads
from tests.support import LINE, build, pdf_text

# Miller and Miller, Statistics and Chemometrics for Analytical Chemistry, chapter 5.
FLUORESCEIN = pd.DataFrame({"x": [0, 2, 4, 6, 8, 10, 12], "y": [2.1, 5.0, 9.0, 12.6, 17.3, 21.0, 24.7]})
WIDE = pd.DataFrame({"x": [1, 2, 5, 10, 20, 50, 100], "y": [2.3, 4.1, 10.6, 19.7, 41.9, 98.2, 207.5]})


def calibrated(folder, frame, readings, **config):
    results = build(folder, {**LINE, "calibrate": readings, **config}, data=frame).analyses[0]
    assert false_steps(results) == []
    return results["calibration"]


def test_a_published_example(tmp_path):
    unknowns = calibrated(tmp_path, FLUORESCEIN, [2.9, 13.5, 23.0, [13.5] * 4, [13.5] * 8])["unknowns"]
    assert [round(each["estimate"], 2) for each in unknowns[:3]] == [0.72, 6.21, 11.13]
    assert [round(each["std_error"], 2) for each in unknowns] == [0.26, 0.24, 0.26, 0.14, 0.12]


def test_limits_flags_and_recoveries(tmp_path):
    theirs = wls("y ~ x", FLUORESCEIN).fit()
    ours = calibrated(tmp_path, FLUORESCEIN, [0.5, 2.9, 4, 13.5, 30])
    unit = np.sqrt(theirs.scale) / theirs.params.x
    assert [ours["lod"], ours["loq"]] == pytest.approx([3.3 * unit, 10 * unit])
    assert [each["flags"] for each in ours["unknowns"]] == [
        ["below_lod", "below_standards"],
        ["below_lod"],
        ["below_loq"],
        [],
        ["above_standards"],
    ]
    found = (FLUORESCEIN.y - theirs.params.Intercept) / theirs.params.x
    assert [each["recovery"] for each in ours["standards"]] == pytest.approx([None, *(found / FLUORESCEIN.x)[1:]])


@pytest.mark.parametrize(("power", "formula"), [(1, "y ~ x"), (2, "y ~ x"), (2, "y ~ 0 + x")])
def test_inverse_weights_agree_with_statsmodels(tmp_path, power, formula):
    theirs = wls(formula, WIDE, weights=1.0 / WIDE.x**power).fit()
    value = (30.5 - theirs.params.get("Intercept", 0)) / theirs.params.x
    of_line = theirs.get_prediction(pd.DataFrame({"x": [value]})).var_pred_mean[0]
    error = np.sqrt(theirs.scale * value**power / 2 + of_line) / theirs.params.x
    config = {"weights": {"inverse": "x", "power": power}, "intercept": "0" not in formula}
    (ours,) = calibrated(tmp_path, WIDE, [[30, 31]], **config)["unknowns"]
    assert [ours["estimate"], ours["std_error"]] == pytest.approx([value, error])


def test_the_interval_covers_the_true_value_as_often_as_it_says():
    random, x, covered = np.random.default_rng(4), np.arange(0.0, 14, 2), 0
    analysis = analysis_of(calibrate=[0])
    for _ in range(1000):
        standards = table_of(x=x, y=1 + 2 * x + random.normal(0, 0.5, 7))
        sample = table_of(y=1 + 2 * 9 + random.normal(0, 0.5, 1))
        (ours,) = analyse(analysis, replace(standards, unknowns=sample)).calibration.unknowns
        covered += ours.interval[0] < 9 < ours.interval[1]
    assert stats.binomtest(covered, 1000, 0.95).pvalue > 0.01


def test_an_unclear_slope_gives_no_interval_and_says_why(tmp_path):
    frame = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [5, 3, 6, 4, 6]})
    made = build(tmp_path, {**LINE, "calibrate": [5], "sections": ["summary"]}, "pdf", frame)
    ours = made.analyses[0]["calibration"]
    assert (ours["lod"], ours["unknowns"][0]["conf_low"]) == (None, None)
    assert "The slope is not clearly different from zero" in pdf_text(tmp_path / "built/out.pdf")


@pytest.mark.parametrize(("column", "keys"), [("tube", {"id": "tube"}), ("id", {}), ("Sample ID", {})])
def test_rows_of_a_file_that_share_a_name_are_replicates(tmp_path, column, keys):
    (tmp_path / "samples.csv").write_text(f"{column},y\nB,13\nA,5\nB,14\nC,\n")
    unknowns = calibrated(tmp_path, FLUORESCEIN, tmp_path / "samples.csv", **keys)["unknowns"]
    assert [(each["id"], each["readings"]) for each in unknowns] == [("B", [13, 14]), ("A", [5]), ("C", [])]


def test_each_group_reads_its_own_samples(tmp_path):
    (tmp_path / "samples.csv").write_text("run,y\nb,27\na,13.5\n")
    frame = pd.concat([FLUORESCEIN.assign(run="a"), FLUORESCEIN.assign(run="b", y=2 * FLUORESCEIN.y)])
    build(tmp_path, {**LINE, "calibrate": tmp_path / "samples.csv", "by": "run"}, data=frame)
    for run, reading in {"a": 13.5, "b": 27}.items():
        results = json.loads((tmp_path / f"built/out/{run}.json").read_bytes())["analyses"][0]
        (ours,) = results["calibration"]["unknowns"]
        assert (ours["readings"], round(ours["estimate"], 2)) == ([reading], 6.21)


@pytest.mark.parametrize(
    "config", [{"predictors": {"poly": "x", "degree": 2}}, {"response": {"log": "y"}}, {"standard_errors": "hc3"}]
)
def test_anything_but_a_plain_line_is_refused(tmp_path, config):
    with pytest.raises(reportgen.ConfigError, match="calibrate"):
        calibrated(tmp_path, WIDE, [5], **config)


def test_the_standards_have_the_row_numbers_that_page_one_uses(tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.9\n")
    build(tmp_path, {"data": tmp_path / "d.csv", "response": "y", "predictors": "x", "calibrate": [5]}, "html")
    (table,) = html.parse(tmp_path / "built/out.html").xpath("//table[contains(., 'Recovery')]")
    assert [row[1].text_content().strip() for row in table.xpath("tbody/tr")] == ["2", "3", "4", "5"]


def test_a_file_with_no_names_says_that_it_has_no_replicates(tmp_path):
    (tmp_path / "samples.csv").write_text("tube,y\nB,13\nB,14\n")
    build(tmp_path, {**LINE, "calibrate": tmp_path / "samples.csv"}, "html", FLUORESCEIN)
    assert "each reading stands alone" in words(tmp_path / "built/out.html")


def test_a_bend_gets_advice_that_a_calibration_can_take_and_its_worst_recovery(tmp_path):
    x = np.repeat([1.0, 4, 8, 12, 16], 2)
    frame = pd.DataFrame({"x": x, "y": (x - x**2 / 50 + np.resize([0.02, -0.02], 10)).round(3)})
    start, slope = wls("y ~ x", frame).fit().params
    build(tmp_path, {**LINE, "calibrate": [5]}, "html", frame)
    text = words(tmp_path / "built/out.html")
    assert f"The standard of 1 reads back at about {100 * (frame.y[:2].mean() - start) / slope:.0f}% of" in text
    assert "Narrow the standards" in text
    assert [word for word in ("the square of", "logarithm", "hc3") if word in text] == []


@pytest.mark.parametrize(("reading", "is_at_stake"), [(3.5, True), (21, False)])
def test_page_one_gives_the_limits_without_a_bad_standard(tmp_path, reading, is_at_stake):
    x = np.repeat(np.arange(0, 24, 4), 2)
    frame = pd.DataFrame({"x": x, "y": (1 + 2 * x + 0.3 * np.sin(2.0 * np.arange(12))).round(2)})
    frame.loc[6, "y"] += 4
    theirs = wls("y ~ x", frame.drop(6)).fit()
    build(tmp_path, {**LINE, "calibrate": [reading], "sections": ["summary"]}, "html", frame)
    text = words(tmp_path / "built/out.html")
    reads(text, "Without it, the limit of detection is about #,", 3.3 * np.sqrt(theirs.scale) / theirs.params.x)
    assert ("the remark on sample 1 depends on whether" in text) == is_at_stake
