"""What would stop a reader with no statistics from forwarding page one."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.pages.documents import files_of
from tests.pages.reading import Page
from tests.pages.test_page_one import FRAME, opening, page_one, reads

NOISE = np.random.default_rng(5).normal(size=(2, 120)).round(3)
LINE = pd.DataFrame({"x": 10 + NOISE[0], "y": 30 + NOISE[0] + 3 * NOISE[1]})
STANDARDS = pd.DataFrame({"x": [0, 2, 4, 6, 8, 10], "y": [1.1, 4.9, 9.1, 12.8, 17.2, 20.9]})


def html(frame, **config):
    return files_of(frame, {"labels": {}, "sections": ["summary"], **config})["out.html"].decode()


def findings(frame):
    return json.dumps(json.loads(files_of(frame, {}, "json")["out.json"])["analyses"][0]["findings"])


def dated(frequency):
    days = pd.date_range("2001-01-01", periods=16, freq=frequency)
    return pd.DataFrame({"day": days, "y": 50 + np.arange(16) + NOISE[0, :16]})


def test_a_file_sorted_in_two_runs_is_not_called_dependent_but_a_smooth_series_is():
    ordered = LINE.sort_values("y")
    assert "autocorrelation" not in findings(pd.concat([ordered[40:], ordered[:40]], ignore_index=True))
    assert "autocorrelation" in findings(LINE.assign(y=np.minimum(np.arange(120), 200 - np.arange(120)) + 0.5))


def test_a_turn_among_the_last_few_rows_is_not_the_finding():
    x = np.arange(1, 121) / 10
    frame = pd.DataFrame({"x": x, "y": (x - 11.1) ** 2 + NOISE[0]})
    fit, config = smf.ols("y ~ x + I(x**2)", frame).fit(), {"predictors": {"poly": "x", "degree": 2}}
    text = opening(frame, **config)
    assert (
        text.startswith("As x goes from")
        and "The fall is steeper in the first half" in text
        and "then rises" not in text
    )
    reads(text, "turns where x is about #, but little data lies above", -fit.params.iloc[1] / fit.params.iloc[2] / 2)
    assert opening(frame.assign(y=(x - 6) ** 2 + NOISE[0]), **config).startswith("The fitted y falls and then rises")


@pytest.mark.parametrize(
    ("frame", "config", "key"),
    [
        (LINE.assign(y=LINE.x + np.exp(NOISE[0]) * NOISE[1]), {}, "standard_errors: hc3"),
        (LINE.assign(y=NOISE[1].cumsum()), {}, "standard_errors: hac"),
        (LINE.assign(y=50 - LINE.x + NOISE[1]), {"intercept": False}, "intercept: false"),
        (LINE.assign(y=1 * (LINE.y > 30)), {}, "standard_errors: hc3"),
        (LINE.assign(year=np.arange(120) % 6), {"time": "year"}, "standard_errors: {cluster"),
    ],
)
def test_config_keys_stay_among_the_checks(frame, config, key):
    page = html(frame, sections=["summary", "diagnostics"], **config)
    assert key in page and key not in Page(page).sections["summary"].prose


def test_no_link_is_not_called_a_link_nor_given_digits():
    prose = page_one(pd.DataFrame({"x": [1, 2, 3, 4] * 3, "y": [5, 1, 1, 5, 2, 7, 7, 2, 3, 4, 4, 3.1]})).prose
    assert "less than 1% of the variation" in prose and "shows a link" not in prose


def test_groups_that_differ_in_direction_each_have_theirs():
    frame = FRAME.assign(y=FRAME.e + 9 * FRAME.b * np.where(FRAME.g == "west", -1, 1))
    gaps = frame.pivot_table("y", "g", "h").eval("night - day")
    text = opening(frame, predictors=["g", "h", {"interaction": ["g", "h"]}], focus="h")
    reads(text, "is about # higher for north, about # higher for south, and about # lower for west.", *gaps.abs())


@pytest.mark.parametrize(("frequency", "period"), [("MS", "May 2002"), ("QS", "Q1 2005"), ("YS", "2017")])
def test_a_forecast_names_its_period_and_itself(frequency, period):
    page = html(dated(frequency), predictors="day", time="day", forecast=1)
    assert f"For {period}, the forecast" in Page(page).sections["summary"].prose
    assert "<title>Forecast of y" in page


def test_a_baseline_leads_with_its_size_in_the_users_rows():
    frame = LINE.assign(n=np.arange(120), y=LINE.y - 8 * (np.arange(120) >= 100))
    expected = smf.ols("y ~ x", frame[:100]).fit().predict(frame[100:]).sum()
    reads(
        opening(frame, baseline={"n": {"max": 99}}, rows_are="shifts"),
        "Over the 20 shifts outside the baseline, the total of y is about #% lower than expected.",
        100 * (1 - frame.y[100:].sum() / expected),
    )


def test_a_calibration_leads_with_the_samples_that_it_can_measure(tmp_path):
    (tmp_path / "samples.csv").write_text("name,y\nA,15\nB,7\nC,40\n")
    start, slope = smf.ols("y ~ x", STANDARDS).fit().params
    reads(
        opening(STANDARDS, calibrate=str(tmp_path / "samples.csv"), id="name"),
        "In 2 samples, the line puts x between # (sample B) and # (sample A). It cannot measure sample C reliably.",
        *((reading - start) / slope for reading in (7, 15)),
    )


def test_a_level_of_one_row_is_the_last_caution():
    frame = LINE.assign(g=["lone", *"ab" * 59, "a"], y=LINE.y + 4 * NOISE[0] ** 2)
    prose = page_one(frame, predictors=["x", "g"]).prose
    assert "leans heavily" not in prose and prose.index("and then") < prose.index("Only one row has g = lone")


def test_many_values_are_not_to_become_a_category():
    x = np.arange(120) // 4
    page = html(pd.DataFrame({"x": x, "y": 9 * (x % 2) + NOISE[0]}), sections=["diagnostics"])
    prose = Page(page).sections["diagnostics"].prose
    assert "Try a polynomial in x" in prose and "category" not in prose


def test_a_scaled_currency_is_not_run_into_its_number():
    slope = smf.ols("y ~ x", LINE).fit().params.x
    thousands, millions = (opening(LINE, labels={"y": {"unit": unit}}) for unit in ("$1000", "$1,000,000"))
    assert f"about ${round(1000 * slope, -1):.0f} in y" in thousands
    reads(millions, "about $# million in y", slope)


def test_derived_weights_have_no_mean():
    page = html(LINE, weights={"inverse": "x"}, sections=["data"])
    table = page[page.index("Means and standard deviations") :].partition("</table>")[0]
    assert table.partition("<tbody")[2].count("<tr") == 2


def test_a_bend_in_dates_is_a_bend_in_the_trend():
    frame = dated("MS").assign(y=(np.arange(16) - 5) ** 2 + NOISE[0, :16])
    prose = page_one(frame, predictors="day", time="day", forecast=1).prose
    assert "The trend over time bends" in prose and "square of day" not in prose
    assert "The trend in y is" not in prose


def test_source_order_alone_only_suggests_dependence():
    assert "So the figures may be much less certain" in page_one(LINE.assign(y=NOISE[1].cumsum())).prose


def test_page_one_says_that_it_allows_for_clusters():
    prose = page_one(LINE.assign(school=np.arange(120) % 40), standard_errors={"cluster": "school"}).prose
    assert (
        "intervals allow for the grouping by school (40 groups)" in prose
        and "assume that each school is independent" in prose
    )


def test_a_row_in_a_caution_has_one_name_and_is_marked_on_the_chart():
    frame = LINE.assign(y=LINE.y + 40 * (LINE.index == 54), z=NOISE[1][::-1])
    frame.loc[3, "y"] = np.nan
    for predictors in ("x", ["x", "z"]):
        page = html(frame, predictors=predictors)
        prose = Page(page).sections["summary"].prose
        assert ": source row 55." in prose and "observation 54" not in prose
        assert ">row 55<" in page.replace("\u00a0", " ")


def test_a_level_of_one_row_hides_no_other_influential_row():
    frame = LINE.assign(g=["lone", *"ab" * 59, "a"])
    frame.loc[50, ["x", "y"]] = 25, 0
    assert smf.ols("y ~ x + g", frame[1:]).fit().get_influence().cooks_distance[0][49] > 1
    prose = page_one(frame, predictors=["x", "g"]).prose
    assert "source row 51. Its value" in prose and "But the main finding leans heavily on one case" in prose


def test_a_few_months_are_ticked_by_month():
    page = html(dated("MS").assign(x=NOISE[1, :16]), time="day", baseline={"day": {"max": "2002-01-15"}})
    assert ">Mar 2002<" in page and not re.search(r">\d+ (Feb|Mar)<", page)


def test_a_highest_level_that_leads_by_chance_is_not_left_to_stand_alone():
    frame = pd.DataFrame({"g": ["oats", "corn", "bran"] * 40, "y": NOISE[0] + [9, 9, 0] * 40})
    assert smf.ols("y ~ g", frame[frame.g != "bran"]).fit().f_pvalue > 0.05
    assert re.search(r"no clear gap between “(oats” and “corn|corn” and “oats)”\.", opening(frame, predictors="g"))
    assert "no clear gap" not in opening(frame.assign(y=NOISE[0] + [9, 5, 0] * 40), predictors="g")


def test_a_cubic_with_one_peak_is_told_by_it():
    x = np.arange(1, 121) / 10
    frame = pd.DataFrame({"x": x, "y": 20 * x - x**3 / 10 + NOISE[0]})
    fit = smf.ols("y ~ x + I(x**2) + I(x**3)", frame).fit()
    peak = np.polynomial.Polynomial(fit.params).deriv().roots().max()
    reads(opening(frame, predictors={"poly": "x", "degree": 3}), "then falls, and peaks where x is about #.", peak)


def test_a_curve_with_two_turns_is_told_stretch_by_stretch():
    x = np.arange(1, 121) / 10
    frame = pd.DataFrame({"x": x, "y": (x - 2) * (x - 7) * (x - 9) + NOISE[0]})
    fit = np.polynomial.Polynomial(smf.ols("y ~ x + I(x**2) + I(x**3)", frame).fit().params)
    text = opening(frame, predictors={"poly": "x", "degree": 3})
    reads(text, "From # to #, there is a fall of about", *fit.deriv().roots())
    reads(text, "From 8.1 to 10.8, there is a rise of about #", fit(10.8) - fit(8.1))


def test_a_peak_that_is_only_the_parabola_s_is_doubted():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"x": random.normal(size=9000), "age": random.integers(20, 65, 9000)}).round(2)
    frame["y"] = (5 * frame.x + frame.age.clip(upper=32) / 6 + random.normal(0, 2, 9000)).round(2)
    config = {"predictors": ["x", {"poly": "age", "degree": 2}]}
    assert "curvature" not in files_of(frame, config, "json")["out.json"].decode()
    assert "peaks" not in opening(frame, **config) and "so it may only level off" in page_one(frame, **config).prose


def test_an_interaction_that_is_not_clear_is_not_said_to_be_there():
    frame = LINE.assign(g=np.tile(["ash", "elm", "oak"], 40), h=np.tile(["north", "south"], 60))
    assert smf.ols("y ~ x * g", frame).fit().f_test("x:g[T.elm] = x:g[T.oak] = 0").pvalue > 0.05
    unclear = "That is an average: it is not clear that the link varies with x."
    assert unclear in opening(frame, predictors=["x", "g", {"interaction": ["x", "g"]}], focus="g")
    text = opening(frame, predictors=["x", "h", {"interaction": ["x", "h"]}], focus="h")
    gap = smf.ols("y ~ center(x) * h", frame).fit().params["h[T.south]"]
    assert 0.05 < smf.ols("y ~ x * h", frame).fit().pvalues.iloc[-1] < 0.08
    assert "there are signs, just short of clear, that it varies with x." in text
    reads(text, "The best estimate is about #", abs(gap))


def test_the_widest_gap_is_also_given_with_no_allowance():
    frame = LINE.assign(dose=np.tile(["control", "low", "high"], 40))
    frame["x"] += 5 * (frame.dose == "high")
    frame["y"] = 4 * frame.x - 9 * (frame.dose == "high") + NOISE[1]
    means = frame.groupby("dose").y.mean()
    text = opening(frame, predictors=["x", "dose"], focus="dose")
    assert means.idxmax() == "high" and "for other factors, the average y is highest for high dose." in text
    frame["y"] -= 15 * (frame.dose == "high")
    text = opening(frame, predictors=["x", "dose"], focus="dose")
    reads(text, "y is about # lower for high dose than for the control group.", means["control"] - means["high"] + 15)


def test_a_gap_too_small_for_its_interval_has_no_power_of_ten():
    frame = pd.concat([LINE.assign(g="ash"), LINE.assign(g="elm", y=LINE.y + 0.00001)], ignore_index=True)
    text = opening(frame, predictors=["x", "g"], focus="g")
    assert "The best estimate is almost no difference (95% interval: from" in text and "×" not in text


def test_a_link_that_only_the_other_factors_hide_is_told():
    frame = LINE.assign(z=LINE.x + np.roll(NOISE[1], 1) / 4, y=LINE.x + NOISE[1] / 2)
    assert smf.ols("y ~ z", frame).fit().pvalues.z < 1e-9 < 0.05 < smf.ols("y ~ x + z", frame).fit().pvalues.z
    assert "Taken alone, there is a clear link with z, which" in page_one(frame, predictors=["x", "z"]).prose
    assert "Taken alone" not in page_one(frame.assign(z=np.roll(NOISE[1], 1)), predictors=["x", "z"]).prose


def test_the_trough_of_a_factor_that_does_not_lead_is_told():
    frame = LINE.assign(z=np.arange(120) % 11, y=30 * LINE.x + (np.arange(120) % 11 - 4) ** 2 + NOISE[1] / 9)
    text = opening(frame, predictors=["x", {"poly": "z", "degree": 2}])
    assert text.startswith("Allowing for z, each extra unit of x") and "is lowest where z is about 4." in text


def test_a_gap_between_codes_that_never_overlap_is_called_a_projection():
    frame = LINE.assign(t=np.arange(120), later=1 * (np.arange(120) > 30))
    frame["y"] = frame.t * (1 + frame.later) + NOISE[0]
    prose = page_one(frame, predictors=["t", "later", {"interaction": ["t", "later"]}], time="t").prose
    assert "those figures are only projections" in prose and "does not by itself show" in prose


def test_a_reversal_is_told_for_an_entry_that_does_not_lead():
    frame = LINE.assign(z=LINE.x + NOISE[1] / 2)
    frame["y"] = 3 * frame.x - frame.z + np.roll(NOISE[0], 1) / 9
    assert smf.ols("y ~ z", frame).fit().tvalues.z > 2 and smf.ols("y ~ x + z", frame).fit().tvalues.z < -2
    text = page_one(frame, predictors=["x", "z"]).prose
    assert "each extra unit of x" in text and "the link with z runs the other way" in text


def test_a_season_is_not_denied_where_a_missed_trend_could_drown_it():
    months = np.arange(120)
    frame = pd.DataFrame({"day": pd.date_range("2001-01-01", periods=120, freq="MS"), "y": months + NOISE[0]})
    config = {"predictors": ["day", {"season": "day"}], "time": "day", "forecast": 3}
    assert "no clear seasonal pattern" in page_one(frame, **config).prose
    frame["y"] += (months - 60) ** 2 / 20 + 2 * (months % 12 == 6)
    assert "no clear seasonal pattern" not in page_one(frame, **config).prose
