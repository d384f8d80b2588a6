import re

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

import reportgen
from tests.analyst.test_baseline import words
from tests.pages.test_page_one import reads
from tests.support import build, pdf_text

CALENDARS = {
    "months": ("MS", "month", "dt.month"),
    "month ends": ("ME", "month", "dt.month"),
    "quarters": ("QS", "quarter", "dt.quarter"),
    "days": ("D", "weekday", "dt.day_of_week"),
    "working days": ("B", "weekday", "dt.day_of_week"),
    "weeks": ("7D", "quarter", "dt.quarter"),
}


def series(frequency, n=66):
    days = pd.date_range("2020-01-01", periods=n, freq=frequency)
    wave = 9 * np.sin(np.arange(n)) + np.random.default_rng(2).normal(0, 3, n)
    return pd.DataFrame({"day": days, "y": (200 + 2 * np.arange(n) + wave).round(1)})


def config(cycle="month", **more):
    predictors = ["day", {"season": "day", "cycle": cycle}]
    return {"response": "y", "predictors": predictors, "time": "day", "forecast": 6, **more}


@pytest.mark.parametrize("name", CALENDARS)
def test_the_next_periods_agree_with_statsmodels(tmp_path, name):
    frequency, cycle, part = CALENDARS[name]
    frame = series(frequency)
    theirs = ols(f"y ~ t + C(day.{part})", (timed := frame.assign(t=(frame.day - frame.day[0]).dt.days))[:60]).fit()
    expected = theirs.get_prediction(timed[60:]).summary_frame()
    build(tmp_path, config(cycle), "csv", frame[:60])
    ours = pd.read_csv(tmp_path / "built/out-predictions.csv")
    assert ours.day.tolist() == frame.day[60:].dt.strftime("%Y-%m-%d").tolist()
    assert ours[["fitted", "pred_low", "pred_high"]].to_numpy() == pytest.approx(
        expected[["mean", "obs_ci_lower", "obs_ci_upper"]].to_numpy()
    )


def test_page_one_gives_the_forecast_and_the_trend_per_period(tmp_path):
    build(tmp_path, config(sections=["summary"]), "pdf", series("MS", 60))
    text = pdf_text(tmp_path / "built/out.pdf")
    assert "For Jan 2025, the forecast of y is" in text
    assert "per year" in text or "per month" in text
    assert "Page 1 of 1" in text


def test_seasons_are_named_in_the_document_s_language(tmp_path):
    build(tmp_path, config(language="fr"), "html", series("MS", 60))
    page = (tmp_path / "built/out.html").read_text(encoding="utf-8")
    assert "février" in page
    assert "February" not in page


def test_a_predictor_that_does_not_follow_from_the_date_is_refused(tmp_path):
    with pytest.raises(reportgen.ConfigError, match="'price'"):
        build(tmp_path, config(predictors=["day", "price"]), data=series("MS").assign(price=np.arange(66) % 7))


def test_dates_with_no_regular_step_are_refused(tmp_path):
    frame = pd.DataFrame(
        {"day": pd.to_datetime(["2024-01-01", "2024-01-04", "2024-01-11", "2024-01-28"]), "y": [1, 3, 2, 6]}
    )
    with pytest.raises(reportgen.ModelError, match="no regular step"):
        build(tmp_path, config(predictors="day"), data=frame)


@pytest.mark.parametrize(
    ("cycle", "length", "start", "places"), [("quarter", 4, 0, 2), ("month", 12, 0, 2), ("month", 12, 0.5, 3)]
)
def test_decimal_years_take_a_season_and_a_forecast(tmp_path, cycle, length, start, places):
    steps = np.arange(66)
    frame = series("MS").assign(day=(1960 + (steps + start) / length).round(places), place=steps % length)
    exact = frame.assign(day=1960 + (steps + start) / length)[60:]
    expected = ols("y ~ day + C(place)", frame[:60]).fit().predict(exact)
    build(tmp_path, config(cycle), "csv", frame[:60])
    ours = pd.read_csv(tmp_path / "built/out-predictions.csv")
    assert (list(ours.day), list(ours.fitted)) == (pytest.approx(list(exact.day)), pytest.approx(list(expected)))


@pytest.mark.parametrize(("label", "verb", "sum_up"), [("sales", "add up to", np.sum), ("price", "average", np.mean)])
def test_page_one_tells_the_season_and_the_whole_horizon(tmp_path, label, verb, sum_up):
    frame = series("MS", 72).assign(t=lambda table: (table.day - table.day[0]).dt.days)
    frame["y"] += 60 * (frame.day.dt.month == 7) - 40 * (frame.day.dt.month == 2)
    theirs = ols("y ~ t + C(day.dt.month)", frame[:60]).fit()
    build(tmp_path, config(forecast=12, labels={"y": label}, sections=["summary"]), "html", frame[:60])
    text = words(tmp_path / "built/out.html")
    gap = theirs.params["C(day.dt.month)[T.7]"] - theirs.params["C(day.dt.month)[T.2]"]
    reads(text, "Trend aside, the seasonal high, July, is about # above the low, February.", gap)
    told = re.search(rf"The 12 forecasts {verb} about ([\d,]+)", text)[1]
    assert float(told.replace(",", "")) == pytest.approx(sum_up(theirs.predict(frame[60:])), rel=0.002)
    actual = re.search(r"against (?:about )?([\d,]+) for the last 12 actual figures", text)[1]
    assert float(actual.replace(",", "")) == pytest.approx(sum_up(frame.y[48:60]), rel=0.002)


def test_half_a_year_is_not_set_against_the_other_half(tmp_path):
    build(tmp_path, config(sections=["summary"]), "html", series("MS", 60))
    assert re.search(r"The 6 forecasts average about \d+\.", words(tmp_path / "built/out.html"))


@pytest.mark.parametrize("degree", [1, 2])
def test_a_curved_trend_is_doubted_and_not_told_as_one_figure(tmp_path, degree):
    frame = series("MS", 60).assign(t=np.arange(60))
    keys = {"response": "y", "predictors": [{"poly": "t", "degree": 2} if degree == 2 else "t"], "time": "t"}
    build(tmp_path, {**keys, "forecast": 3, "sections": ["summary"]}, "html", frame)
    text = words(tmp_path / "built/out.html")
    assert ("goes on bending" in text, text.count("95% interval")) == (degree == 2, 3 - degree)
