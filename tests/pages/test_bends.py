"""What page one says, and draws, where its leading straight line breaks. statsmodels fits the same broken lines."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.stattools import durbin_watson

from tests.pages.figures import Chart
from tests.pages.phrases import Words
from tests.pages.reading import Figure, Table
from tests.pages.test_cautions import BASE, BOTH, E, X, Z, prose
from tests.pages.test_page_one import opening, page_one, reads

WHOLE = BASE.assign(x=np.argsort(X) % 10 + 1.0)
YEARS = BASE.assign(year=1900 + BASE.t)
IN_YEARS = {"predictors": "year", "time": "year"}


def slopes(frame, at, x="x", more=""):
    fit = smf.ols(f"y ~ np.minimum({x}, {at}) + np.maximum({x}, {at}){more}", frame).fit()
    return np.abs(fit.params.iloc[1:3])


@pytest.mark.parametrize(
    ("sign", "shape", "first", "second"),
    [
        (1, "rises with x up to about 7, and then falls", "an increase", "a decrease"),
        (-1, "falls with x up to about 7, and then rises", "a decrease", "an increase"),
    ],
)
def test_a_line_that_hides_a_turn_gives_its_shape_and_both_slopes(sign, shape, first, second):
    frame = WHOLE.assign(y=-sign * 3 * np.abs(WHOLE.x - 7) + 2 * Z + E)
    pattern = (
        f"Allowing for z, the average y {shape}. Each extra unit of x goes with {first} of about # up to that point, "
        f"and {second} of about # beyond it."
    )
    reads(opening(frame, **BOTH), pattern, *slopes(frame, 7, more=" + z"))


def test_the_table_has_both_slopes_with_the_errors_of_separate_lines_and_then_the_overall_one():
    frame = WHOLE.assign(y=40 - 3 * np.abs(WHOLE.x - 7) + 2 * Z + E)
    terms = "y ~ np.minimum(x, 7) + np.maximum(x, 7) + z"
    models = (smf.ols(each, frame) for each in (terms, f"{terms} + I(1 * (x > 7))", "y ~ x + z"))
    joined, apart, straight = (model.fit(cov_type="HC3", use_t=True) for model in models)
    margins = [max(np.ptp(fit.conf_int().iloc[at]) / 2 for fit in (joined, apart)) for at in (1, 2)]
    lines = [(size, size - margin, size + margin) for size, margin in zip(joined.params[1:3], margins, strict=True)]
    lines.append((straight.params.x, *straight.conf_int().T.x))
    (table,) = page_one(frame, standard_errors="hc3", **BOTH).all(Table)
    _, steps, sizes, intervals, _ = (cells for _, cells in table.columns)
    assert steps == ["+1, up to 7", "+1, beyond 7", "+1, overall"]
    for size, interval, line in zip(sizes, intervals, lines, strict=True):
        reads(f"{size}; {interval}".replace("+", ""), "#; # to #", *line)


def test_a_bend_that_leads_gives_its_own_fit_and_then_the_straight_line_s():
    frame = WHOLE.assign(y=40 - 3 * np.abs(WHOLE.x - 7) + E)
    bent, straight = (smf.ols(f"y ~ {x}", frame).fit() for x in ("np.minimum(x, 7) + np.maximum(x, 7)", "x"))
    pattern = (
        "With the bend, a typical prediction of y comes within about #. The model accounts for about #% of the "
        "variation in y. With one straight line, as in the rest of this report, that is about #%."
    )
    reads(prose(frame), pattern, bent.scale**0.5, 100 * bent.rsquared, 100 * straight.rsquared)


def test_the_other_entries_allow_for_a_bend_that_opens_the_page():
    frame = WHOLE.assign(z=Z + np.abs(WHOLE.x - 7))
    frame["y"] = 20 * WHOLE.x.clip(upper=7) + frame.z + E
    bent, straight = (smf.ols(f"y ~ x + z{more}", frame).fit() for more in (" + np.maximum(x, 7)", ""))
    assert straight.params.z < 0 < bent.params.z
    section = page_one(frame, predictors=["x", "z"])
    reads(section.all(Table)[0].columns[2][1][-1], "+#", bent.params.z)
    assert "All but the overall slope allow for the bend." in section.prose and "as rough" not in section.prose


def test_a_late_fall_does_not_vouch_for_a_parabola_s_earlier_one():
    random = np.random.default_rng(6)
    x = random.normal(42, 11, 3000).clip(18, 80).round()
    frame = pd.DataFrame({"x": x, "y": x.clip(max=35) - (x - 62).clip(0) + random.normal(0, 6, 3000)})
    level, late = (smf.ols("y ~ x", frame[frame.x.between(50, end)]).fit() for end in (58, 80))
    assert late.pvalues.x < 0.01 and level.pvalues.x > 0.05
    assert "no clear change. It falls only farther out." in opening(frame, predictors={"poly": "x"})


def test_a_slight_fall_before_a_steep_rise_is_not_called_a_fall_and_the_rise_has_its_size():
    frame = WHOLE.assign(y=90 * Z + 20 * (WHOLE.x - 7).clip(0) - WHOLE.x + E)
    pattern = (
        "changes little with x up to about 7, and then rises. Each extra unit of x goes with an increase of about #"
    )
    reads(prose(frame, predictors=["x", "z"]), pattern, slopes(frame, 7, more=" + z").iloc[1])


def test_a_break_in_numbered_months_is_called_a_month():
    frame = BASE.assign(month=BASE.t // 4, y=3 * (BASE.t // 4).clip(upper=13) + E / 2)
    assert "Until about month 13," in opening(frame, predictors="month")


def test_a_control_s_bend_that_hides_a_gap_in_a_share_is_told_and_makes_no_subgroups():
    random = np.random.default_rng(3)
    is_elm = random.random(9000) < 0.3
    frame = pd.DataFrame({"g": np.where(is_elm, "elm", "ash"), "z": random.normal(8 + 2 * is_elm, 4).round(1)})
    frame["y"] = 1 * (random.random(9000) < 1 / (1 + np.exp(11 - 0.6 * frame.z + 0.7 * is_elm)))
    straight, curved = (smf.ols(f"y ~ g + z{more}", frame).fit() for more in ("", " + I(z**2) + I(z**3)"))
    assert curved.params.iloc[1] < 1.1 * straight.params.iloc[1] and curved.pvalues.iloc[1] < 0.001
    text = prose(frame, predictors=["g", "z"], focus="g")
    assert "The relation with z bends" in text and "which varies" not in text


def test_a_bend_that_leaves_a_second_one_says_where():
    frame = BASE.assign(y=9 * (X - 5).clip(0) - 7 * (X - 9).clip(0) + E / 2)
    assert "Even so, the model predicts too" in prose(frame)


def test_a_few_clusters_get_no_slope_of_their_own():
    x = np.repeat(np.arange(60.0), 8)
    frame = pd.DataFrame({"x": x, "unit": x, "y": x / 5 - 3 * (x - 56).clip(0) + np.tile(E, 4)})
    assert "up to about 56" in prose(frame)
    assert "up to about 56" not in prose(frame, standard_errors={"cluster": "unit"})


def test_a_moderate_bend_is_only_a_caution_and_a_slight_one_is_harmless():
    moderate, slight = (WHOLE.assign(y=10 * WHOLE.x - drop * (WHOLE.x - 5).clip(0) + E / 2) for drop in (4, 1))
    assert "and then" not in opening(moderate) and "and then rises more gently" in prose(moderate)
    reads(
        prose(moderate),
        "an increase of about # up to that point, and about # beyond it.",
        *slopes(moderate, 5),
    )
    assert "a slight bend in the link with x. That makes little difference" in prose(slight)
    assert "dashed" in prose(moderate) and "dashed" not in prose(slight)


def test_a_bend_in_a_logarithm_is_told_in_per_cent():
    frame = BASE.assign(x=2.0 ** (np.argsort(X) % 8))
    frame["y"] = 20 * np.log(frame.x) - 15 * np.log(frame.x / 8).clip(0) + E / 2
    sizes = slopes(frame, np.log(8), "np.log(x)") * np.log(1.1)
    pattern = "Each rise of 10% in x goes with an increase of about # up to that point, and about # beyond it."
    reads(opening(frame, predictors={"log": "x"}), pattern, *sizes)


def test_a_short_first_stretch_far_from_zero_is_given_its_start():
    frame = WHOLE.assign(x=WHOLE.x + 50, y=9 * WHOLE.x.clip(upper=3) + E / 2)
    assert "rises with x from 51 to about 53, and then levels off." in opening(frame)


def test_a_slope_is_not_told_for_a_longer_step_than_it_holds_for():
    frame = WHOLE.assign(y=9 * WHOLE.x.clip(upper=3) + E / 2)
    text = opening(frame, labels={"x": {"per": 10}})
    reads(
        text,
        "Each extra unit of x goes with an increase of about # up to that point.",
        slopes(frame, 3).iloc[0],
    )


def test_a_step_in_a_series_is_not_left_as_a_trend():
    frame = YEARS.assign(y=50 - 4 * (YEARS.year >= 1945) + E / 2)
    size = frame.y[:45].mean() - frame.y[45:].mean()
    reads(opening(frame, **IN_YEARS), "there is a step down of about # around 1945, and no clear change apart", size)


def test_a_step_on_top_of_a_trend_is_told_beside_it():
    frame = YEARS.assign(y=YEARS.t / 5 + 9 * (YEARS.year >= 1960) + E / 2)
    size, slope = smf.ols("y ~ year + I(year >= 1960)", frame).fit().params.iloc[1:]
    pattern = "besides a rise of about # per year, there is a step up of about # around 1960."
    reads(opening(frame, **IN_YEARS), pattern, slope, size)


def test_a_step_against_the_trend_does_not_open_the_page():
    frame = YEARS.assign(y=-YEARS.t / 5 + 6 * (YEARS.year >= 1960) + E / 2)
    assert opening(frame, **IN_YEARS).startswith("The trend in y is a fall") and "a step up" in prose(frame, **IN_YEARS)


def test_a_step_that_gives_the_whole_line_its_direction_opens_the_page():
    frame = YEARS.assign(y=-YEARS.t / 5 + 40 * (YEARS.year >= 1960) + E / 2)
    assert smf.ols("y ~ year", frame).fit().params.year > 0
    assert opening(frame, **IN_YEARS).startswith("The change in y is not steady: besides a fall")


def test_a_trend_that_stops_is_no_step():
    frame = YEARS.assign(y=YEARS.t.clip(upper=60) / 5 + E / 20)
    pattern = "Until about 1960, there is a rise of about # per year. After that, there is no clear change."
    reads(opening(frame, **IN_YEARS), pattern, slopes(frame, 1960, "year").iloc[0])


def test_a_wave_gets_no_figures():
    text = prose(BASE.assign(x=X.round(), y=9 * X.round() + 9 * np.cos(np.pi * X.round()) + E))
    assert "fits some ranges of x better" in text and "dashed" not in text


def test_groups_with_their_own_slopes_each_get_both_and_are_drawn_so():
    is_elm = BASE.g == "elm"
    frame = WHOLE.assign(y=(6 + 2 * is_elm) * WHOLE.x - (5 - is_elm) * (WHOLE.x - 4).clip(0) + E)
    ash, elm = (slopes(rows, 4) for _, rows in frame.groupby("g"))
    section = page_one(frame, predictors=["x", "g", {"interaction": ["x", "g"]}], focus="x")
    both = "an increase of about # for ash and about # for elm"
    reads(section.prose, f"{both}. Beyond that, it goes with {both}.", *np.column_stack([ash, elm]).ravel())
    chart = Chart(section.all(Figure)[0].panels[0], Words("en"))
    fit = smf.ols("y ~ np.minimum(x, 4) + np.maximum(x, 4)", frame[~is_elm]).fit()
    chart.take_curve(lambda x: fit.predict(pd.DataFrame({"x": x})).to_numpy(), frame[~is_elm].x.agg(["min", "max"]))


def test_a_period_that_shifts_the_link_is_named_and_is_no_bend():
    x = np.where(YEARS.t < 90, 4 + X / 2, 1 + X / 3)
    frame = YEARS.assign(x=x, y=20 - x + 9 * (YEARS.t >= 90) + E / 3)
    text = prose(frame, time="year")
    sizes = [-smf.ols("y ~ x", rows).fit().params.x for rows in (frame[:90], frame)]
    assert "leans heavily on the period from 1990 to 2019. Without it," in text
    reads(text, "the main figure is about # instead of about #", *sizes)
    assert "and then" not in text and "mistake" not in text


def test_a_plateau_under_a_parabola_is_not_left_as_a_fall():
    frame = BASE.assign(y=50 - 50 * np.exp(-X / 1.5) + E / 3)
    assert smf.ols("y ~ x", frame[frame.x > 7.4]).fit().pvalues.x > 0.05
    section = page_one(frame, predictors={"poly": "x"})
    assert "to 8.8 the data shows no clear change, though the fitted curve falls." in section.prose
    assert "peak" not in section.prose and section.all(Table)[0].columns[-1][1][-1].startswith("unsure")


def test_a_wide_spread_at_one_end_is_no_bend():
    assert "and then" not in prose(BASE.assign(y=3 * X + X**2 * E / 8))


def test_the_first_years_of_a_series_that_slows_are_no_outliers():
    frame = YEARS[:21].assign(y=5 - 0.03 * YEARS.t[:21] - 0.1 * YEARS.t[:21].clip(upper=5) + E[:21] / 99)
    text = prose(frame, **IN_YEARS)
    assert "Until about 1905" in text and "unusual" not in text and "out of line" not in text


def test_a_share_that_levels_off_says_so_though_its_residuals_are_not_checked():
    random = np.random.default_rng(3)
    frame = BASE.sample(4000, replace=True, random_state=1).assign(x=random.integers(0, 10, 4000))
    frame["y"] = 1 * (random.random(4000) < 0.1 + 0.2 * frame.x.clip(upper=3))
    pattern = "about 3, and then levels off. Each extra unit of x goes with an increase of about # percentage points"
    reads(opening(frame.reset_index(drop=True)), pattern, 100 * slopes(frame, 3).iloc[0])


def test_the_chart_draws_the_broken_line_that_the_text_describes():
    frame = WHOLE.assign(y=40 - 3 * np.abs(WHOLE.x - 7) + E)
    fit = smf.ols("y ~ np.minimum(x, 7) + np.maximum(x, 7)", frame).fit()
    (figure,) = page_one(frame).all(Figure)
    chart = Chart(figure.panels[0], Words("en"))
    chart.take_curve(lambda x: fit.predict(pd.DataFrame({"x": x})).to_numpy(), (1, 10))
    chart.take_curve(lambda x: np.polyval(np.polyfit(frame.x, frame.y, 1), x), (1, 10), dashed=True)


def test_a_cluster_beyond_a_gap_is_still_a_group_of_outliers():
    frame = WHOLE.assign(y=3 * WHOLE.x + E)
    frame.loc[:7, "x"], frame.loc[:7, "y"] = 20 + E[:8] / 9, 5 + E[:8]
    assert "unusual cases. Without them" in opening(frame) and "and then" not in prose(frame)


def test_a_step_that_is_small_beside_the_whole_rise_is_only_a_slight_bend():
    text = prose(YEARS.assign(y=YEARS.t + 9 * (YEARS.year >= 1960) + E), **IN_YEARS)
    assert "a slight bend" in text and "step" not in text


def test_every_entry_of_the_table_that_bends_is_named():
    w = np.roll(X, 7)
    frame = BASE.assign(w=w, y=30 * X + 3 * (Z - 5).clip(0) + 3 * (w - 5).clip(0) + E)
    text = prose(frame, predictors=["x", "z", "w"])
    assert all(f"shows no clear change with {name} up to about" in text for name in "zw")
    frame = frame.assign(v=np.roll(X, 19), y=frame.y + 3 * (np.roll(X, 19) - 5).clip(0))
    assert re.search("The links with [zwv], [zwv], and [zwv] bend", prose(frame, predictors=["x", "z", "w", "v"]))


def test_a_curve_that_needs_two_more_powers_is_not_blamed_on_another_predictor():
    frame = BASE.assign(y=20 * np.exp(-((X - 5.5) ** 2) / 4) + Z + E / 2)
    assert "misses some of the shape of the link with x." in prose(frame, predictors=[{"poly": "x"}, "z"], focus="x")


def test_what_the_break_explains_is_not_told_again():
    frame = YEARS.assign(y=YEARS.t.clip(upper=60) / 5 + E / 3)
    assert durbin_watson(smf.ols("y ~ year", frame).fit().resid) < 0.3
    assert "long spells" not in prose(frame, **IN_YEARS)


def test_a_step_in_the_last_years_is_no_group_of_outliers():
    frame = YEARS.assign(y=50 + 9 * (YEARS.year >= 2000) + E)
    text = opening(frame, **IN_YEARS)
    assert "a step up of about" in text and "around 2000" in text and "leans" not in text


def test_a_bend_among_a_few_rows_does_not_open_the_page():
    frame = pd.concat([BASE] * 5, ignore_index=True).assign(x=np.arange(600) * 7 % 20 + 1.0)
    frame["y"] = 5 * np.abs(frame.x - 2) + frame.assign(e=np.tile(E, 5)).e
    assert "and then" not in opening(frame)
    assert "falls with x up to about 2, and then rises. Only 10% of the cases lie below that point." in prose(frame)


def test_a_bend_at_one_end_is_found_though_no_power_shows_it():
    random = np.random.default_rng(2)
    x = np.exp(random.normal(3, 1, 1500)).round(1)
    frame = pd.DataFrame({"x": x, "y": 30 - x / 30 + (7 - x).clip(0) / 3 + random.normal(0, 2, len(x))})
    assert smf.ols("y ~ x + I(x**2)", frame).fit().pvalues.iloc[2] > 0.01
    assert smf.ols("y ~ x + np.maximum(x, 7)", frame).fit().pvalues.iloc[2] < 1e-5
    assert "and then falls more gently" in prose(frame)


def test_an_entry_that_rises_and_then_falls_is_said_to_change_direction():
    frame = BASE.assign(w=np.roll(X, 7))
    frame["y"] = 30 * X + 9 * (frame.w - 5).clip(0) - 2 * np.abs(Z - 5) + E
    assert re.search(r"rises with z up to about [\d.]+, and then falls", prose(frame, predictors=["x", "z", "w"]))


def test_a_rise_that_goes_when_the_break_moves_a_little_is_only_possible():
    random = np.random.default_rng(4)
    x = random.choice([0, 0, 0, 2, 3, 4, 5, 6, 7, 7, 7, 7, 8, 9, 10, 10, 12, 15], 3000).astype(float)
    frame = pd.DataFrame({"x": x, "y": 30 + 0.2 * (x > 0) - 0.2 * (x - 6).clip(0) + random.normal(0, 1.4, 3000)})
    best, rival = (smf.ols(f"y ~ np.minimum(x, {at}) + np.maximum(x, {at})", frame).fit() for at in (4, 6))
    assert best.pvalues.iloc[1] < 0.001 and rival.pvalues.iloc[1] > 0.05 and rival.ssr - best.ssr < 4 * best.scale
    assert "may rise with x up to about 4, and then falls." in opening(frame)


@pytest.mark.parametrize("is_logged", [False, True])
def test_a_prediction_is_given_again_with_the_bend_where_that_matters(is_logged):
    level = 3 + 0.4 * WHOLE.x.clip(upper=4) + E / 20
    frame = WHOLE.assign(level=level, y=np.exp(level) if is_logged else level)
    straight, bent = (smf.ols(f"level ~ {x}", frame).fit() for x in ("x", "np.minimum(x, 4) + np.maximum(x, 4)"))
    grid = pd.DataFrame({"x": np.arange(5, 10, 0.1).round(1)})
    crossing = float(grid.x[(straight.predict(grid) - bent.predict(grid)).abs().argmin()])
    text = prose(frame, response={"log": "y"} if is_logged else "y", predict=[4, crossing])
    expected = bent.predict(pd.DataFrame({"x": [4]}))[0]
    reads(
        text, "That ignores the bend; with it, the prediction is about #.", np.exp(expected) if is_logged else expected
    )
    assert text.count("That ignores") == 1


def test_a_prediction_is_given_again_with_the_step():
    frame = YEARS.assign(y=50 + 20 * (YEARS.year >= 1960) + E)
    reads(
        prose(frame, **IN_YEARS, predict=[1965]),
        "That ignores the step; with it, the prediction is about #.",
        frame.y[60:].mean(),
    )


def test_a_bend_that_only_echoes_the_leading_one_is_not_told():
    frame = WHOLE.assign(z=WHOLE.x + E[::-1] / 3, y=9 * WHOLE.x.clip(upper=4) + E)
    assert smf.ols("y ~ x + z + I(z**2)", frame).fit().pvalues.iloc[-1] < 1e-6
    text = prose(frame, predictors=["x", "z"], focus=["x", "z"])
    assert text.count("and then") == 1 and "only an average" not in text


def test_one_stray_row_does_not_silence_the_leading_line_s_bend():
    random = np.random.default_rng(5)
    x, z = random.integers(1, 21, (2, 600)).astype(float)
    frame = pd.DataFrame({"x": x, "z": z, "y": 2 * x.clip(max=15) + (z - 10) ** 2 / 4 + random.normal(0, 2, 600)})
    frame.loc[7, "y"] += 90
    assert re.search("rises with x up to about 1[45], and then levels off", prose(frame, **BOTH))


def test_the_gap_between_bent_lines_is_called_rough():
    frame = WHOLE.assign(y=(8 + 2 * (BASE.g == "elm")) * WHOLE.x.clip(upper=4) + E)
    text = prose(frame, predictors=["x", "g", {"interaction": ["x", "g"]}], focus=["x", "g"])
    assert "The table ignores the bend, so its figures for g are rough." in text
