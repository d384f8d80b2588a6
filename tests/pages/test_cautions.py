"""What page one says becomes of its finding once each fault is remedied. statsmodels makes the same fits."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from reportgen.i18n.units import with_unit
from reportgen.i18n.wording import Wording
from tests.pages.documents import files_of
from tests.pages.reading import Page, Table
from tests.pages.test_page_one import opening, page_one, reads

RANDOM = np.random.default_rng(8)
X, Z = RANDOM.uniform(1, 10, (2, 120)).round(2)
E = RANDOM.normal(size=120).round(3)
BASE = pd.DataFrame({"x": X, "z": Z, "t": np.arange(120), "g": ["ash", "elm"] * 60})
BOTH = {"predictors": ["x", "z"], "focus": "x"}


def prose(frame, **config):
    return page_one(frame, **config).prose


def test_an_uneven_spread_gives_the_robust_interval_if_that_is_much_wider():
    frame = BASE.assign(y=3 * X + X**2 * E / 8)
    limits = smf.ols("y ~ x", frame).fit(cov_type="HC3", use_t=True).conf_int().T.x
    reads(
        prose(frame), "Allowing for that, the main finding stands, but is less precise (95% interval: # to #).", *limits
    )
    mild = BASE.assign(y=9 * X + (X + 2) * E / 2)
    assert "unequal_variance" in files_of(mild, {}, "json")["out.json"].decode() and "spread" not in prose(mild)
    assert "than in others" not in prose(frame, standard_errors="hc3")
    assert "single cases do not allow for it" in prose(frame, standard_errors="hc3", predict=[3])


def test_a_link_that_robust_errors_undo_is_not_to_be_relied_on():
    noise = (X - 5.5) ** 4 * E / 30
    noise -= np.polyval(np.polyfit(X, noise, 1), X)
    frame = BASE.assign(y=noise * (X > 5) + 0.35 * X + E[::-1] / 9)
    frame["y"] += X * (2.1 * smf.ols("y ~ x", frame).fit().bse.x - smf.ols("y ~ x", frame).fit().params.x)
    model = smf.ols("y ~ x", frame)
    assert model.fit().pvalues.x < 0.05 < model.fit(cov_type="HC3", use_t=True).pvalues.x
    assert "the data's uneven scatter, the link with x " in opening(frame)


def test_streaks_in_time_give_the_newey_west_interval_and_a_wandering_series_gets_none():
    frame = BASE.assign(x=BASE.t / 12, y=BASE.t / 6 + E + 0.6 * np.roll(E, 1) + 0.5 * np.roll(E, 2))
    limits = smf.ols("y ~ x", frame).fit(cov_type="HAC", cov_kwds={"maxlags": 4}, use_t=True).conf_int().T.x
    reads(prose(frame, time="t"), "stands, but is less precise (95% interval: # to #).", *limits)
    wandering = prose(BASE.assign(y=2 * X + E.cumsum() + 30 * (BASE.t == 60)), time="t")
    assert "Do not rely on the finding" in wandering and "It is worth checking for a mistake" in wandering
    assert "main finding" not in wandering


def test_a_bend_in_a_control_gives_the_figure_with_its_square_if_that_differs():
    frame = BASE.assign(x=X + (Z - 5) ** 2 / 5, y=2 * X + (Z - 5) ** 2 + E)
    sizes = [smf.ols(f"y ~ x + z{square}", frame).fit().params.x for square in (" + I(z**2)", "")]
    reads(prose(frame, **BOTH), "the link is still clear, but the main figure is about # instead of about #.", *sizes)
    apart = BASE.assign(y=9 * X + (Z - 5) ** 2 + E)
    assert "The checks found a bend in the link with z. That makes little" in prose(apart, **BOTH)
    assert re.search(r"falls with z up to about [\d.]+, and then rises", prose(apart, predictors=["x", "z"]))


def test_faults_that_change_little_share_a_sentence():
    frame = BASE.assign(y=9 * X + (Z - 5) ** 2 / 4 + E + 9 * (BASE.t == 4))
    slopes = [smf.ols("y ~ x + z", rows).fit().params.x for rows in (frame, frame.drop(4))]
    assert slopes[0] == pytest.approx(slopes[1], rel=0.1)
    text = prose(frame, **BOTH)
    assert "found a bend in the link with z and one unusual case (source row 5). Each makes little" in text
    assert "one unusual case (case 5). Each" in prose(frame.assign(case=frame.t + 1), id="case", **BOTH)


def test_a_turn_leads_only_if_the_data_shows_both_of_its_sides():
    frame = BASE.assign(y=50 - (X - 7.5) ** 2 + 12 * E)
    text = opening(frame, predictors={"poly": "x"})
    assert "there is no clear change." in text and "then falls" not in text


def test_a_link_near_its_level_is_only_just_clear():
    noise = E - np.polyval(np.polyfit(X, E, 1), X)
    error = smf.ols("y ~ x", BASE.assign(y=noise)).fit().bse.x
    texts = [opening(BASE.assign(y=t * error * X + noise)) for t in (1.9, 2.05, 3)]
    assert ["only just clear" in text for text in texts] == [False, True, False]


def test_a_bend_that_made_the_link_is_said_to_undo_it():
    frame = BASE.assign(x=(Z - 5) ** 2 / 9 + X / 3, y=(Z - 5) ** 2 + E)
    assert smf.ols("y ~ x + z + I(z**2)", frame).fit().pvalues.x > 0.05
    assert "But allowing for a bend in the link with z, the link with x is no longer clear" in opening(frame, **BOTH)
    assert "take the finding as provisional" in prose(frame, **BOTH)


def test_a_row_that_makes_the_figure_is_to_be_checked():
    frame = BASE.assign(y=2 * X + E)
    frame.loc[7, ["x", "y"]] = 40, 20
    sizes = [smf.ols("y ~ x", rows).fit().params.x for rows in (frame.drop(7), frame)]
    pattern = "Without it, the link is still clear, but the main figure is about # instead of about #."
    reads(opening(frame), pattern, *sizes)
    assert "source row 8. Its value of y is 20. It is worth checking" in prose(frame)


@pytest.mark.parametrize(
    ("slope", "far", "expected"),
    [
        (0, 40, "the link with x is no longer clear"),
        (0.3, -2.2, "each extra unit of x goes with an increase"),
        (1, -300, "the link runs the other way"),
    ],
)
def test_a_row_that_makes_or_hides_or_reverses_the_link(slope, far, expected):
    frame = BASE.assign(y=slope * X + E - np.polyval(np.polyfit(X, E, 1), X))
    frame.loc[7, ["x", "y"]] = 60, far
    assert f"Without it, {expected}" in prose(frame)


def test_another_entry_of_the_table_that_loses_its_link_is_named():
    frame = BASE.assign(y=9 * X + E)
    frame.loc[7, ["z", "y"]] = 60, frame.y[7] + 30
    assert smf.ols("y ~ x + z", frame).fit().pvalues.z < 0.05 < smf.ols("y ~ x + z", frame.drop(7)).fit().pvalues.z
    pattern = "Take the result for z as rough: if source row 8 is left out, it is no longer clear, at about #."
    reads(prose(frame, predictors=["x", "z"]), pattern, smf.ols("y ~ x + z", frame.drop(7)).fit().params.z)


def test_a_skew_matters_only_to_single_cases_and_to_small_samples():
    frame = BASE.assign(x=X + BASE.t / 1e5, y=2 * X + np.random.default_rng(1).beta(1, 4, 120).round(3))
    assert "nothing that puts the finding in doubt" in prose(frame) and "bell curve" not in prose(frame)
    assert "single cases are only a rough guide" in prose(frame, predict=[3])


def test_overlap_among_the_controls_is_no_caution():
    frame = BASE.assign(w=Z + E[::-1] / 20, y=2 * X + Z + E)
    assert "same information" not in prose(frame, predictors=["x", "z", "w"], focus="x")
    assert "same information as z, so" in prose(frame, predictors=["x", "z", "w"], focus="z")


def test_an_amount_that_is_often_zero_is_not_called_a_count():
    frame = BASE.assign(y=(150 * X + 300 * E - 400).clip(0).round())
    text = prose(frame)
    assert f"For {(frame.y == 0).sum()} of the 120 rows, the outcome is zero." in text and "count" not in text.replace(
        "account", ""
    )


def test_rows_that_share_a_cluster_show_no_lack_of_fit():
    frame = BASE.assign(site=np.arange(120) // 3, x=X[np.arange(120) // 3], y=E / 4 + 2 * E[np.arange(120) // 3])
    assert "fits some ranges" in prose(frame)
    assert "fits some ranges" not in prose(frame, standard_errors={"cluster": "site"})


@pytest.mark.parametrize(
    ("bend", "expected"), [(1, "The fall is steeper in the first half"), (-1, "The rise is steeper in the first half")]
)
def test_a_curve_that_levels_off_keeps_its_direction(bend, expected):
    assert expected in opening(BASE.assign(y=bend * (X - 13) ** 2 + E), predictors={"poly": "x"})


@pytest.mark.parametrize(("no", "yes"), [("no", "yes"), (False, True), ("Non", "Oui")])
@pytest.mark.parametrize("kind", ["frame", "csv", "parquet"])
def test_a_response_of_yes_and_no_is_a_share_under_its_own_words(no, yes, kind, tmp_path):
    coded = BASE.assign(y=1 * (X + 3 * E > 6))
    source = frame = coded.assign(y=coded.y.map({0: no, 1: yes}))
    if kind != "frame":
        getattr(frame, f"to_{kind}")(source := tmp_path / f"t.{kind}", index=False)
    config = {"name": "out", "response": "y", "predictors": "x"} | ({} if kind == "frame" else {"data": str(source)})
    made = reportgen.build(config, data=frame if kind == "frame" else None, output=tmp_path, formats="html")
    text = Page(made.paths[0].read_text()).sections["summary"].prose
    reads(text, "about # percentage points in the y rate", 100 * smf.ols("y ~ x", coded).fit().params.x)
    reads(text, "yes-or-no outcome: overall, the y rate is about #%.", 100 * coded.y.mean())


def test_a_no_among_numbers_is_not_zero():
    with pytest.raises(reportgen.DataError, match="'no' is not a number"):
        prose(BASE.assign(y=["no", *X[1:]]))


def test_the_config_names_a_column_s_codes():
    frame = BASE.assign(b=BASE.t % 2, y=3 * (BASE.t % 2) + E)
    text = opening(frame, predictors="b", labels={"b": {"levels": {0: "plain", 1: "fertilised"}}})
    assert "higher for the “fertilised” group than for the “plain” group" in text
    assert "the share recorded as “grown”" in opening(
        frame, response="b", labels={"b": {"levels": {0: "dead", 1: "grown"}}}
    )


def test_years_in_tens_are_a_trend_with_its_span():
    frame = BASE.assign(year=1900 + BASE.t, y=50 - BASE.t / 8 + E)
    text = opening(frame, predictors="year", time="year", labels={"year": {"per": 10}})
    reads(text, "is a fall of about # per 10 years", -10 * smf.ols("y ~ year", frame).fit().params.year)
    assert "120 rows, from 1900 to 2019." in text


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("thousand miles", "1,500 miles"),
        ("$ per case", "$1.50 per case"),
        ("$1000", "$1,500"),
        ("kg", "1.5 kg"),
        ("$ billion", "$1.5 billion"),
        ("10 miles", "15 miles"),
        ("hundred µg/L", "150 µg/L"),
    ],
)
def test_a_unit_is_written_as_people_write_it(unit, expected):
    assert with_unit("1.5", unit, Wording("en")).replace("\u00a0", " ") == expected


def test_a_finding_that_rests_on_a_few_rows_is_doubted_at_once_and_its_typical_miss_is_the_median():
    frame = BASE.assign(y=2 * (BASE.g == "ash") + E + 150 * (BASE.t == 5) + 40 * (BASE.t == 7))
    text, clean = prose(frame, predictors="g"), smf.ols("y ~ g", frame.drop([5, 7])).fit()
    first = opening(frame, predictors="g")
    assert "no clear link between y and g." in first and "fit leans heavily" not in text
    reads(first, "Without them, there is a clear link with g: the average y is about # lower", -clean.params.iloc[1])
    reads(text, "are within #, but some", smf.ols("y ~ g", frame).fit().resid.abs().median())


def test_adjusted_dots_give_way_to_means_where_many_would_be_impossible():
    frame = BASE.assign(y=(X + Z**3 / 9 * (E > 0) + 0.1).round(2))
    adjusted = np.sort(frame.y - smf.ols("y ~ x + z", frame).fit().params.z * (Z - Z.mean()))
    many, one, none = (prose(frame.assign(y=frame.y - low), **BOTH) for low in (0, adjusted[:2].mean(), -99))
    assert adjusted[3] < 0 and "Each dot averages cases alike in x" in many
    assert "Dots are the data" in one and "drawn at the edge" in one
    assert "Dots are the data" in none and "drawn at the edge" not in none


def test_a_line_that_runs_below_zero_where_no_row_does_says_so():
    frame = BASE.assign(y=(X * Z * np.exp(E / 9)).round(2))
    below = (smf.ols("y ~ x + z", frame).fit().fittedvalues < 0).sum()
    assert f"For {below} of the 120 rows the model predicts less than zero" in prose(frame, **BOTH)
    assert "less than zero" not in prose(frame.assign(y=frame.y - 5), **BOTH)


def test_a_bent_line_that_stays_above_zero_is_not_blamed_for_the_straight_one():
    frame = BASE.assign(y=(2 + 9 * (X - 6).clip(0) + E / 2).round(2))
    assert frame.y.min() > 0 and (smf.ols("y ~ x", frame).fit().fittedvalues < -2).sum() > 9
    assert "less than zero" not in prose(frame)


def test_the_table_stars_an_entry_that_a_harmless_row_makes():
    frame = BASE.assign(y=9 * X + E)
    frame.loc[7, ["z", "y"]] = 60, frame.y[7] + 12
    p_values = [smf.ols("y ~ x + z", rows).fit().pvalues.z for rows in (frame, frame.drop(7))]
    assert p_values[0] < 0.05 < p_values[1]
    section = page_one(frame, predictors=["x", "z"])
    assert section.all(Table)[0].columns[-1][1] == ["yes", "unsure*"]
    assert "It is unsure if a further check disagrees." in section.prose and "also a clear link" not in section.prose


def test_a_gross_error_that_spares_the_slope_is_still_to_be_checked():
    frame = BASE.assign(x=X.round(), y=9 * X.round() + E.clip(-2.5, 2.5) + 60 * (BASE.t == np.argmax(X.round() == 5)))
    limits = smf.ols("y ~ x", frame[frame.y - 9 * frame.x < 30]).fit().conf_int().T.x
    reads(
        prose(frame),
        "stands, at about # (95% interval: # to #). It is worth checking for a mistake",
        sum(limits) / 2,
        *limits,
    )


def test_the_widest_gap_does_not_rest_on_a_group_of_one():
    frame = BASE.assign(g=["lone", *["ash", "elm", "oak"] * 39, "ash", "elm"])
    frame["y"] = frame.g.map({"lone": -9, "ash": 0, "elm": 2, "oak": 4}) + E
    text = opening(frame, predictors="g")
    assert "higher for “oak” than for “ash”" in text and "leaves aside any group with very few cases" in text


def test_a_line_that_leaves_the_range_of_a_share_says_so():
    frame = BASE.assign(y=1 * (X + E > 6))
    count = (~smf.ols("y ~ x", frame).fit().fittedvalues.between(0, 1)).sum()
    assert f"With one straight line, for {count} of the 120 rows it gives a share outside 0% to 100%" in prose(frame)
    assert "gives a share" not in prose(BASE.assign(y=1 * (X + 9 * E > 6)))


def test_a_curve_in_years_is_told_from_one_year_to_another():
    frame = BASE.assign(year=1900 + BASE.t, y=(BASE.t + 9) ** 2 / 50 + E)
    fit = smf.ols("y ~ t + I(t**2)", frame).fit()
    rise = np.diff(fit.predict(pd.DataFrame({"t": [0, 119]})))[0]
    reads(opening(frame, predictors={"poly": "year"}), "is a rise of about # from 1900 to 2019", rise)


def test_a_verdict_that_robust_errors_only_just_turn_is_called_borderline():
    noise = np.sign(E) * (1 + E**2 / 9) * np.interp(X, [1, 6.5, 10], [0.1, 1, 0.6])
    noise -= np.polyval(np.polyfit(X, noise, 1), X)
    error = smf.ols("y ~ x", BASE.assign(y=noise)).fit(cov_type="HC3").bse.x
    frame = BASE.assign(y=2.05 * error * X + noise)
    model = smf.ols("y ~ x", frame)
    assert 0.03 < model.fit(cov_type="HC3", use_t=True).pvalues.x < 0.05 < model.fit().pvalues.x
    assert "The evidence is borderline, as a further check" in opening(frame)
    assert "the link with x becomes just clear, so the evidence is borderline." in prose(frame)


def test_a_clear_entry_in_an_unclear_model_is_called_a_sign():
    others = {f"n{at}": np.random.default_rng(at).normal(size=120).round(2) for at in range(20, 26)}
    frame, formula = BASE.assign(**others, y=E), f"y ~ x + {' + '.join(others)}"
    fit = smf.ols(formula, frame).fit()
    frame["y"] = fit.resid + 2.2 * fit.bse.x * X
    fit = smf.ols(formula, frame).fit()
    assert fit.pvalues.x < 0.05 < fit.f_pvalue
    assert "a sign of a link with x, but among several factors" in opening(frame, predictors=["x", *others])


def test_a_long_run_of_misses_is_sized_by_its_newest_periods():
    frame = pd.DataFrame({"t": np.arange(100)})
    frame["y"] = 50 + frame.t**2 / 20 + np.resize(E, 100) / 9
    misses = smf.ols("y ~ t", frame).fit().resid
    assert misses[-20:].min() > 0
    text = prose(frame, predictors="t", time="t", forecast=1)
    reads(text, "The last 12 periods ran about # above the fit", misses[-12:].mean())


def test_a_forecast_says_that_the_series_has_lately_run_high():
    quarters = np.arange(48)
    frame = pd.DataFrame({"day": pd.date_range("2001-01-01", periods=48, freq="QS"), "q": quarters % 4})
    frame["y"] = 100 + quarters + 5 * frame.q + quarters**2 / 50 + E[:48] / 9
    misses = smf.ols("y ~ quarters + C(q)", frame).fit().resid
    config = {"predictors": ["day", {"season": "day", "cycle": "quarter"}], "time": "day", "forecast": 1}
    reads(prose(frame, **config), "The last 10 periods ran about # above the fit", misses[-10:].mean())
    assert misses[-10:].min() > 0 > misses[37]
    reads(prose(frame, **config), "For Q1 2012, the actual figure was about #.", frame.y[44])


def test_another_figure_of_the_table_that_leaves_its_interval_is_given():
    frame = BASE.assign(y=30 * X + 2 * Z + E)
    frame.loc[7, ["x", "z", "y"]] = 30, 40, 0
    size = smf.ols("y ~ x + z", frame.drop(7)).fit().params.z
    reads(prose(frame, predictors=["x", "z"]), "z as rough: if source row 8 is left out, it is about +#.", size)


def test_a_file_in_blocks_of_yes_and_no_is_not_called_dependent():
    frame = BASE.assign(y=1 * (X + 9 * E > 6), half=BASE.t // 60).sort_values(["half", "y"], ignore_index=True)
    assert "listed together" not in prose(frame) and "independent" not in opening(frame)


def test_a_row_that_is_no_finding_but_makes_the_figure_is_named():
    frame = BASE[:20].assign(y=X[:20] / 2 + E[:20])
    frame.loc[7, ["x", "y"]] = 13, 4.7
    fits = [smf.ols("y ~ x", rows).fit() for rows in (frame.drop(7), frame)]
    assert 0.5 < fits[1].get_influence().cooks_distance[0][7] < 1
    pattern = "much sway over the fit: source row 8. Without it, the finding stands: the main figure is about #,"
    reads(prose(frame), pattern, fits[0].params.x)


def test_a_count_says_how_often_it_is_zero_and_how_often_the_line_is_below_that():
    frame = BASE.assign(y=np.random.default_rng(2).poisson(np.exp(X / 2 - 3)))
    below = (smf.ols("y ~ x", frame).fit().fittedvalues < 0).sum()
    text = prose(frame)
    assert f"For {(frame.y == 0).sum()} of the 120 rows, the outcome is zero." in text
    assert f"With one straight line, for {below} of the 120 rows the model predicts less than zero" in text


def test_a_row_that_sways_by_its_weight_is_not_called_a_mistake():
    frame = BASE.assign(y=X + E, w=1)
    frame.loc[7, ["x", "y", "w"]] = 14, 10, 119
    text = prose(frame, weights="w")
    assert re.search(r"stands out has (about )?50% of all the weight: source row 8", text) and "mistake" not in text


def test_a_gap_at_a_value_that_a_group_never_has_does_not_lead():
    frame = BASE.assign(x=X + 20 * (BASE.g == "elm"), y=X + 30 * (BASE.g == "elm") + E)
    text = prose(frame, predictors=["x", "g", {"interaction": ["x", "g"]}])
    assert text.startswith("Each extra unit of x") and "only projections" in text


def test_a_row_that_makes_one_group_s_figure_is_not_called_harmless():
    frame = BASE[:40].assign(y=2 * X[:40] * (BASE.g[:40] == "elm") + 3 * E[:40])
    frame.loc[frame[frame.g == "elm"].x.idxmax(), "y"] += 18
    rest = frame.drop(frame[frame.g == "elm"].x.idxmax())
    sizes = [smf.ols("y ~ x", rows).fit().params.x for _, rows in rest.groupby("g")]
    text = prose(frame, predictors=["x", "g", {"interaction": ["x", "g"]}], focus="x")
    reads(text, "the figures become about +# for ash and +# for elm. Those still differ clearly.", *sizes)


def test_an_unclear_interaction_leads_with_one_figure_and_a_clear_one_names_a_doubtful_group():
    keys = {"predictors": ["x", "g", {"interaction": ["x", "g"]}], "focus": "x"}
    alike, apart = (BASE.assign(y=X * np.where(BASE.g == "elm", slope, 0.15) + 3 * E) for slope in (0.3, 2))
    fits = [smf.ols("y ~ x", rows).fit() for _, rows in alike.groupby("g")]
    pattern = "Each extra unit of x goes with an increase of about # in y"
    reads(opening(alike, **keys), pattern, np.mean([fit.params.x for fit in fits]))
    assert fits[0].pvalues.x > 0.1 and "The figure for the “ash” group could be chance." in opening(apart, **keys)


def test_an_experiment_gets_no_caution_about_causes():
    frame = BASE.assign(y=3 * X + E)
    assert "does not by itself show" in prose(frame) and "cause" not in prose(frame, experiment=True)


def test_a_category_that_is_unclear_as_a_whole_has_no_clear_row():
    frame = BASE.assign(g=np.resize(list("abcde"), 120), y=np.repeat(E[:24], 5))
    frame["y"] += np.where(frame.g == "b", 2.4 * frame.y.std() / 12**0.5, 0)
    fit, section = smf.ols("y ~ g", frame).fit(), page_one(frame, predictors="g")
    assert fit.f_pvalue > 0.05 > fit.pvalues["g[T.b]"]
    assert "Taken alone it would be clear" in section.prose and {*section.all(Table)[0].columns[-1][1]} == {"no"}


def test_each_predictor_in_focus_names_the_other_as_allowed_for():
    frame = BASE.assign(y=3 * X + 2 * Z + E, u=np.roll(X, 3), v=np.roll(X, 9))
    text = opening(frame, predictors=["x", "z", "u", "v", "g"], focus=["x", "z"])
    assert "Allowing for z and the other factors, each extra unit of x" in text
    assert "Allowing for all the rest, each extra unit of z" in text


def test_a_gross_error_that_swells_an_unclear_link_s_interval_is_not_called_harmless():
    frame = BASE.assign(y=E + 25 * (BASE.t == np.abs(X - X.mean()).argmin()))
    limits = smf.ols("y ~ x", frame[frame.y < 10]).fit().conf_int().T.x
    pattern = "there is still no clear link, but the estimate is more precise (95% interval: from # lower to # higher)"
    reads(prose(frame), pattern, *limits.abs())


def test_a_link_that_the_opening_withdraws_is_not_then_stated():
    frame = BASE.assign(g=np.where(BASE.t > 90, "late", "early"))
    frame["y"] = BASE.t**2 / 200 + 3 * (frame.g == "late") + E / 2
    frame["h"] = np.where(BASE.t < 20, "first", "then")
    text = prose(frame, predictors=["g", "h", "t"], focus=["g", "h"])
    assert "result for h as rough: if the model is allowed to bend, it is no longer clear" in text
    assert "Allowing for all the rest" not in text
