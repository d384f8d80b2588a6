"""The workbook's formulas, recalculated by LibreOffice, against statsmodels on the same and on changed data."""

import re
import shutil
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from tests.programs import office, ooxml_errors
from tests.support import FIVE, LINE, MODELS, build, sample_frame


def workbook(folder, config, frame=None):
    (path,) = build(folder, config, "xlsx", frame).paths
    return path


def cells(path, **options):
    book = openpyxl.load_workbook(path, **options)
    return {(sheet.title, cell.coordinate): cell.value for sheet in book for row in sheet for cell in row}


def steps(path):
    """Each symbol's values, in order."""
    found = {}
    for symbol, value, *_ in openpyxl.load_workbook(path, data_only=True)["Working"].iter_rows(values_only=True):
        found.setdefault(symbol, []).append(value)
    return found


@pytest.mark.parametrize("name", ["xlsx", "csv", "moodle"])
def test_a_file_is_known_by_its_mark_when_the_ledger_is_lost(tmp_path, name):
    config = {**LINE, "data": {"columns": FIVE}, "template": "worksheet"}
    (path,) = build(tmp_path, config, name).paths
    before = path.read_bytes()
    shutil.rmtree(tmp_path / "built/.reportgen")
    assert build(tmp_path, config | {"data": {"columns": FIVE | {"y": [1, 3, 2, 5, 9]}}}, name).status == 0
    assert path.read_bytes() != before


def test_the_sheet_of_rows_has_every_row_s_residual(tmp_path):
    sheet = openpyxl.load_workbook(workbook(tmp_path, {**LINE, "data": {"columns": FIVE}}), data_only=True)["Rows"]
    header, *rows = (row for row in sheet.iter_rows(min_row=3, values_only=True) if any(row))
    assert [row[header.index("Residual")] for row in rows] == pytest.approx([-0.4, 1.3, -2, 1.7, -0.6])


def test_a_report_s_rows_come_first_with_labels_a_filter_and_even_decimals(tmp_path):
    config = {**LINE, "standard_errors": "hc3", "labels": {"y": {"label": "pay", "unit": "$"}}}
    sheet = openpyxl.load_workbook(workbook(tmp_path, config, sample_frame(1))).worksheets[0]
    formats = {header.value: {cell.number_format for cell in rest} for header, *rest in sheet.iter_cols(min_row=5)}
    assert (sheet.title, sheet.auto_filter.ref) == ("Rows", "A5:N45")
    assert (formats["x"], formats["pay ($)"], formats["Cook’s distance"]) == ({"0.0"}, {"0.00"}, {"0.0000"})
    assert len(formats["Fitted"] | formats["Residual"] | formats["Lower prediction limit"]) == 1
    formulas = [cell.value for row in sheet for cell in row if cell.data_type == "f"]
    assert formulas and not any(re.search(r"![A-Z]+\d", formula) for formula in formulas)  # a sort would move those


def test_the_data_is_typed_once_and_the_rest_is_formulas(tmp_path):
    config = {**LINE, "data": {"columns": FIVE}, "predict": [6.5]}
    path = workbook(tmp_path, config)
    typed = [value for (sheet, _), value in cells(path).items() if isinstance(value, int | float) and sheet != "Rows"]
    assert sorted(typed) == sorted([*FIVE["x"], *FIVE["y"], 0.95, 6.5])
    found = steps(path)
    assert (found["β̂1"], found["β̂0"], found["R²"], found["ŷ"]) == ([1.3], [1.1], [0.65], [9.55])
    assert len(openpyxl.load_workbook(path)["Working"]._charts) == 1
    assert path.read_bytes() == workbook(tmp_path / "again", config).read_bytes()


def test_a_user_s_text_is_never_a_formula(tmp_path):
    frame = sample_frame(1, 12).replace({"east": '=HYPERLINK("a")', "west": "<r>b</r>"})
    frame["name"] = [f"=1+{row}" for row in range(12)]
    config = {"response": "y", "predictors": ["x", "g"], "id": "name", "title": "=2+2", "labels": {"y": "=A1!B2"}}
    book = openpyxl.load_workbook(workbook(tmp_path, config, frame))
    every = [cell for sheet in book for row in sheet for cell in row]
    assert {"=2+2", "=1+3", "=A1!B2", '=HYPERLINK("a")', "<r>b</r> "} <= {c.value for c in every if c.data_type == "s"}
    assert not any('"' in str(cell.value) for cell in every if cell.data_type == "f")


def test_a_robust_variance_is_said_to_be_fixed(tmp_path):
    sheet = openpyxl.load_workbook(workbook(tmp_path, {"response": "y", **MODELS["hc3"]}, sample_frame(1)))["Working"]
    assert {row[0] for row in sheet.iter_rows(values_only=True) if "Fixed" in str(row[2])} == {"v00", "v11", "v"}


def test_a_workbook_goes_only_with_the_key(tmp_path):
    assert workbook(tmp_path, {**LINE, "data": {"columns": FIVE}, "template": "worksheet"}).name == "out-key.xlsx"


def test_too_many_rows_are_refused(tmp_path):
    with pytest.raises(reportgen.OutputError, match=r"at most 10,000 rows.*csv"):
        workbook(tmp_path, LINE, sample_frame(1, 10_001))


@pytest.mark.slow
def test_recalculating_any_model_gives_its_cached_values(tmp_path):
    analyses = [
        {"response": "y", **model, "rounding": rounding, "decimals": 8, "formula": formula}
        for model in MODELS.values()
        for rounding, formula in (("exact", "sums"), ("stepwise", "deviations"))
    ]
    path = workbook(tmp_path, {"analyses": analyses, "language": "fr"}, sample_frame(3, 30))
    cached, again = cells(path, data_only=True), cells(office(path, "xlsx"), data_only=True)
    numbers = {place: value for place, value in cached.items() if isinstance(value, int | float)}
    assert len(numbers) > 10_000
    assert {place: again[place] for place in numbers} == pytest.approx(numbers, rel=1e-7, abs=1e-8)
    assert not ooxml_errors(path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("predictors", "formula", "at"),
    [
        ("x", "y ~ x", {"x": 9}),
        (
            [{"log": "x"}, "g", "v1", "v2", "day"],
            "y ~ np.log(x) + g + v1 + v2 + days",
            {"x": 9, "g": "west", "v1": 4, "v2": 5},
        ),
    ],
)
def test_the_working_follows_changed_data(tmp_path, predictors, formula, at):
    frame = sample_frame(5, 20)
    point = at | ({"day": "2024-01-11"} if "days" in formula else {})
    book = openpyxl.load_workbook(
        workbook(tmp_path, {**LINE, "predictors": predictors, "predict": [point], "weights": "w"}, frame)
    )
    changes = {
        "x": 31.5,
        "y": 12.25,
        "w": 3.5,
        "g": "north" if frame.g[4] != "north" else "east",
        "day": datetime(2024, 3, 3),
    }
    sheet = book["Data"]
    for column in sheet.iter_cols(min_row=4, max_row=10):
        if column[0].value in changes and not str(column[-1].value).startswith("="):
            column[-1].value = frame.loc[4, column[0].value] = changes[column[0].value]
    book.save(tmp_path / "edited.xlsx")
    found = steps(office(tmp_path / "edited.xlsx", "xlsx"))
    frame["days"] = (frame.day - frame.day.min()).dt.days
    fit = smf.wls(formula, frame, weights=frame.w).fit()
    for symbol, expected in {
        "se": fit.bse,
        "β̂": fit.params,
        "t": fit.tvalues,
        "p": [fit.f_pvalue, *fit.pvalues],
    }.items():
        pattern = {"se": r"se\(.*", "β̂": r"β̂\d"}.get(symbol, symbol)
        values = [value for name, each in found.items() if re.fullmatch(pattern, str(name)) for value in each]
        assert sorted(values) == pytest.approx(np.sort(expected), rel=1e-7)
    predicted = fit.get_prediction(pd.DataFrame([at | {"days": 10}]), weights=1)
    assert found["R²"] == pytest.approx([fit.rsquared])
    assert found["ŷ"] == pytest.approx(predicted.predicted_mean)
    assert found["semean"] == pytest.approx(predicted.se_mean)


def with_y_changed(path, row, value):
    book = openpyxl.load_workbook(path)
    next(each for each in book["Data"].iter_cols(min_row=4) if each[0].value == "y")[2 + row].value = value
    book.save(edited := path.with_name("edited.xlsx"))
    return steps(office(edited, "xlsx"))


@pytest.mark.slow
@pytest.mark.parametrize("sign", [1, -1])
def test_a_calibration_s_samples_follow_a_changed_standard(tmp_path, sign):
    frame = pd.DataFrame({"x": [0, 2, 4, 6, 8, 10], "y": sign * np.array([1.1, 4.9, 9.1, 12.8, 17.2, 20.9])})
    readings = [sign * 7.0, sign * 7.4]
    found = with_y_changed(workbook(tmp_path, {**LINE, "calibrate": [readings]}, frame), 2, sign * 10)
    frame.loc[2, "y"] = sign * 10
    fit = smf.ols("y ~ x", frame).fit()
    value, spread = (np.mean(readings) - fit.params.Intercept) / fit.params.x, fit.scale**0.5 / abs(fit.params.x)
    assert found["x̂0"] == pytest.approx([value]) and found["LOD"] == pytest.approx([3.3 * spread])
    assert found["se(x̂0)"] == pytest.approx([spread * (1 / 2 + 1 / 6 + (value - 5) ** 2 / 70) ** 0.5])


@pytest.mark.slow
def test_the_difference_from_a_baseline_follows_a_changed_row(tmp_path):
    frame = sample_frame(2, 20).assign(n=range(20))
    found = with_y_changed(workbook(tmp_path, {**LINE, "baseline": {"n": {"max": 14}}}, frame), 3, 50)
    frame.loc[3, "y"] = 50
    fit, later = smf.ols("y ~ x", frame[:15]).fit(), frame[15:]
    sums = np.array([5, later.x.sum()])
    assert found["D"] == pytest.approx([later.y.sum() - fit.predict(later).sum()])
    assert found["se(D)"] == pytest.approx([(5 * fit.scale + sums @ fit.cov_params() @ sums) ** 0.5])


def test_a_logged_response_has_its_own_units_first_and_names_the_others(tmp_path):
    config = {
        **LINE,
        "data": {"columns": FIVE},
        "response": {"log": "y"},
        "labels": {"y": {"label": "pay", "unit": "$"}},
    }
    sheet = openpyxl.load_workbook(workbook(tmp_path, config), data_only=True)["Rows"]
    header, *rows = (row for row in sheet.iter_rows(min_row=3, values_only=True) if any(row))
    x, y = np.array(FIVE["x"], float), np.array(FIVE["y"], float)
    expected = np.exp(np.polyval(np.polyfit(x, np.log(y), 1), x))
    assert header[2:6] == ("pay ($)", "Expected ($)", "Difference ($)", "Difference (%)")
    assert (
        pytest.approx(np.array([y, expected, y - expected, 100 * (y / expected - 1)]))
        == np.array([row[2:6] for row in rows]).T
    )
    assert "Residual, as ln(pay)" in header and "Residual" not in header


@pytest.mark.parametrize("predictors", [["x"], ["x", "sex"]])
def test_the_rows_say_that_a_gap_between_groups_is_not_in_the_residuals(tmp_path, predictors):
    frame = sample_frame(1).assign(sex=["f", "m"] * 20)
    sheet = openpyxl.load_workbook(workbook(tmp_path, {**LINE, "predictors": predictors}, frame))["Rows"]
    assert ("already allows for sex, so its misses do not show" in sheet["A2"].value) == ("sex" in predictors)
