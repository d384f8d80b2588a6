"""Each student's data is judged here from its CSV file, by SciPy and exact fractions."""

import csv
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import reportgen
from tests.support import FIVE, LINE, build, sample_frame

MARKS = {"x": [2, 4, 5, 7, 8, 10, 11, 13], "y": [58, 75, 55, 88, 64, 98, 72, 99]}  # p = 0.06
TEN = list(range(1, 11))
ORDER = {"n": 8, "x": {"min": 1, "max": 12}, "y": {"min": 0, "max": 60}, "r": 0.9}


def class_set(folder, data, questions=("line",), count=12, **keys):
    config = {"data": data, **LINE, "template": "worksheet", "worksheet": {"questions": list(questions)}}
    made = build(folder, config | {"variants": {"count": count, "seed": 1}} | keys)
    sheets = []
    for path in sorted((folder / "built/out/students").glob("*.csv")):
        with path.open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        sheets.append(tuple(tuple(Fraction(row[name]) for row in rows) for name in "xy"))
    assert len(set(sheets)) == count
    return sheets, [results[0] for results in made.results.values()]


def p_value(x, y):
    return stats.linregress(np.array(x, dtype=float), np.array(y, dtype=float)).pvalue


def is_tidy(x, y):
    mean_x, mean_y = sum(x) / len(x), sum(y) / len(y)
    slope = sum((a - mean_x) * b for a, b in zip(x, y, strict=True)) / sum((a - mean_x) ** 2 for a in x)
    return all(each.denominator == 1 for each in (mean_x, mean_y, 10 * slope, 10 * (mean_y - slope * mean_x)))


@pytest.mark.parametrize(("confidence", "rejects"), [(0.95, False), (0.93, True)])
def test_a_borderline_test_comes_out_clearly_on_the_teacher_s_side(tmp_path, confidence, rejects):
    sheets, _ = class_set(tmp_path, {"columns": MARKS}, ["test"], confidence=confidence)
    ratios = [p_value(*sheet) / (1 - confidence) for sheet in sheets]
    assert max(ratios) < 1 / 1.5 if rejects else min(ratios) > 1.5


@pytest.mark.parametrize(("confidence", "rejects"), [(0.975, False), (0.965, True)])
def test_so_does_a_one_sided_one(tmp_path, confidence, rejects):
    sheets, _ = class_set(
        tmp_path, {"columns": MARKS}, [{"ask": "test", "alternative": "greater"}], confidence=confidence
    )
    ratios = [p_value(*sheet) / 2 / (1 - confidence) for sheet in sheets]
    assert max(ratios) < 1 / 1.5 if rejects else min(ratios) > 1.5


def test_so_does_a_partial_f_test_of_two_terms(tmp_path):
    def p_value_of(frame):
        full = smf.ols("y ~ x + v2 + v3", frame).fit()
        return full.compare_f_test(smf.ols("y ~ x", frame).fit())[1]

    frame = sample_frame(0, 20)
    level = round(p_value_of(frame) * 0.95, 3)
    config = {"response": "y", "predictors": ["x", "v2", "v3"], "template": "worksheet", "confidence": 1 - level}
    config |= {"worksheet": {"questions": [{"ask": "partial_f", "term": ["v2", "v3"]}]}, "variants": {"count": 4}}
    build(tmp_path, config, data=frame)
    assert min(p_value_of(pd.read_csv(path)) for path in tmp_path.glob("built/out/students/*.csv")) > 1.5 * level


def test_each_coefficient_keeps_its_conclusion(tmp_path):
    config = {"response": "y", "predictors": ["x", "v1", "v2"], "template": "worksheet"}
    config["worksheet"] = {"questions": [{"ask": "test", "term": term} for term in config["predictors"]]}
    frame = sample_frame(0, 20)
    (teacher,) = build(tmp_path / "teacher", config, data=frame).analyses
    for (student,) in build(tmp_path, config | {"variants": {"count": 6}}, data=frame).results.values():
        for own, wanted in zip(student["coefficients"][1:], teacher["coefficients"][1:], strict=True):
            assert own["p_value"] < 0.034 if wanted["p_value"] < 0.05 else own["p_value"] > 0.075


@pytest.mark.parametrize(("labels", "most"), [({}, 100), ({"y": {"max": 99}}, 99)])
def test_marks_stay_within_their_bounds(tmp_path, labels, most):
    sheets, _ = class_set(tmp_path, {"columns": MARKS}, labels=labels)
    assert max(max(y) for _, y in sheets) == most


def test_a_label_lifts_the_usual_bound_and_is_checked_against_the_table(tmp_path):
    assert max(max(y) for _, y in class_set(tmp_path, {"columns": MARKS}, labels={"y": {"max": 150}})[0]) > 100
    with pytest.raises(reportgen.ConfigError, match=r"labels\.y\.max: row 6 .* 98"):
        class_set(tmp_path, {"columns": MARKS}, labels={"y": {"max": 90}})


def test_predictions_stay_inside_or_outside_the_data(tmp_path):
    sheets, _ = class_set(tmp_path, {"columns": MARKS}, ["predict"], predict=[13, 1.5])
    assert all(min(x) > 1.5 and max(x) >= 13 for x, _ in sheets)


@pytest.mark.parametrize(
    ("code", "data"),
    [
        ("outlier", {"columns": {"x": TEN, "y": [12, 15, 16, 19, 21, 40, 25, 28, 29, 32]}}),
        ("curvature", {"columns": {"x": TEN, "y": [3, 5, 11, 17, 27, 37, 52, 65, 84, 101]}}),
        ("exact_fit", {"columns": {"x": TEN, "y": [3 * x + 20 for x in TEN]}}),
        ("influential", {"generate": ORDER | {"n": 12, "feature": "influential"}}),
    ],
)
def test_a_finding_carries_over(tmp_path, code, data):
    found = {tuple(each["code"] for each in key["findings"]) for key in class_set(tmp_path, data, count=8)[1]}
    assert len(found) == 1
    assert code in found.pop()


def test_a_fault_in_the_response_leaves_the_predictor_free_to_move(tmp_path):
    x = [23.5, 27.1, 31.2, 35.8, 41.0, 44.9, 48.6, 52.3, 58.1, 63.7]
    faulty, healthy = ([121, 130, 140, 138, y, 158, 171, 181, 179, 204] for y in (235, 161))
    moves = [
        np.median([np.abs(np.array(sheet[0], dtype=float) - x).mean() for sheet in sheets])
        for name, y in (("faulty", faulty), ("healthy", healthy))
        for sheets in [class_set(tmp_path / name, {"columns": {"x": x, "y": y}})[0]]
    ]
    assert moves[0] > 0.8 * moves[1]


@pytest.mark.parametrize("data", [{"columns": FIVE}, {"generate": ORDER | {"tidy": True}}])
def test_tidy_data_stays_tidy(tmp_path, data):
    assert all(is_tidy(*sheet) for sheet in class_set(tmp_path, data)[0])


def test_a_sheet_that_was_fair_in_the_first_release_keeps_its_data(tmp_path):
    columns = {"x": [23.5, 31.2, 35.8, 41.0, 44.9, 52.3, 58.1, 63.7], "y": [121, 140, 138, 161, 158, 181, 179, 204]}
    first, _, third = (
        np.polyfit(*np.array(each, dtype=float), 1) for each in class_set(tmp_path, {"columns": columns}, count=3)[0]
    )
    assert [*first, *third] == pytest.approx([1.824056433757, 84.56768446527, 2.141625505636, 63.34857317195])


def test_an_order_that_is_always_borderline_is_refused(tmp_path):
    with pytest.raises(reportgen.ModelError, match="further from their critical values"):
        class_set(tmp_path, {"generate": ORDER | {"r": 0.705}}, ["test"])


def test_sums_alone_are_refused_and_hidden_rows_go_with_the_keys(tmp_path):
    summary = {"n": 40, "mean_x": 50, "mean_y": 240, "sd_x": 10, "sd_y": 45, "r": 0.8}
    with pytest.raises(reportgen.ConfigError, match=r"data\.generate"):
        class_set(tmp_path, {"summary": summary})
    config = {"data": {"generate": ORDER}, **LINE, "template": "worksheet", "worksheet": {"given": "sums"}}
    build(tmp_path, config | {"variants": {"count": 1}})
    assert [path.parent.name for path in tmp_path.rglob("01.csv")] == ["keys"]


def test_the_data_file_has_the_model_s_columns_and_the_blank_table_no_answers(tmp_path):
    columns = MARKS | {"who": [f"={number}+a" for number in range(8)], "private": ["a"] * 8}
    class_set(tmp_path, {"columns": columns}, count=2, id="who", where={"private": "a"})
    assert (tmp_path / "built/out/students/01.csv").read_text().startswith("who,x,y\n'=0+a,")
    assert (tmp_path / "built/out/blank-answers.csv").read_text() == "student,slope,intercept\n01,,\n02,,\n"


def test_from_sums_a_classmate_s_t_is_seldom_near_one_s_own(tmp_path):
    chance = np.random.default_rng(3)
    x = chance.uniform(0, 250, 50).round(1)
    columns = {"x": x.tolist(), "y": (26 - 0.05 * x + chance.normal(0, 4, 50)).round(1).tolist()}
    paper = {"template": "worksheet", "worksheet": {"given": "sums", "questions": ["test"]}, "variants": {"count": 20}}
    build(tmp_path, {"data": {"columns": columns}, **LINE, **paper}, "json")
    sheets = map(pd.read_csv, tmp_path.glob("built/out/keys/[0-9]*.csv"))
    fits = [stats.linregress(sheet.x, sheet.y) for sheet in sheets]
    assert len(fits) == 20 and all(fit.slope < 0 and fit.pvalue < 0.05 for fit in fits)
    t = np.array([fit.slope / fit.stderr for fit in fits])
    assert np.mean(np.abs(t[:, None] / t - 1)[~np.eye(len(t), dtype=bool)] < 0.03) < 0.25
