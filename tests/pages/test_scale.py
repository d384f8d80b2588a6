"""What page one gives a reader to judge its finding by: plain levels, the unadjusted link, and where it misses."""

import re

import numpy as np
import pytest
import statsmodels.formula.api as smf

from tests.pages.documents import files_of
from tests.pages.reading import Table
from tests.pages.test_cautions import BASE, BOTH, E, X, Z, prose
from tests.pages.test_page_one import opening, page_one, reads

IS_ELM = BASE.g == "elm"
PAID = BASE.assign(y=1 * (np.where(IS_ELM, -0.6, 0.6) < E))


def test_a_gap_between_shares_gives_both():
    reads(opening(PAID, predictors="g"), "That is about #% against #%.", *100 * PAID.groupby("g").y.mean()[::-1])


@pytest.mark.parametrize(
    ("label", "deed"),
    [
        ("paid their bill",) * 2,
        ("has a loan", "have a loan"),
        ("have a loan",) * 2,
        ("developed asthma",) * 2,
        ("currently smokes", "currently smoke"),
    ],
)
def test_a_response_that_is_labelled_as_a_deed_reads_as_one(label, deed):
    text = prose(PAID, predictors="g", labels={"y": label})
    assert f"the share who {deed} is" in text and f"variation in whether they {deed}" in text


def test_an_unclear_link_that_runs_clearly_the_other_way_alone_says_so():
    frame = BASE.assign(x=Z + np.roll(E, 5) / 2, y=2 * Z + E)
    frame["y"] -= frame.x * (smf.ols("y ~ x + z", frame).fit().params.x + 0.1)
    pattern = "With no allowance for other factors, the link with x runs the other way: an increase of about #."
    reads(opening(frame, **BOTH), pattern, smf.ols("y ~ x", frame).fit().params.x)


def test_a_plain_slope_that_is_far_steeper_is_given():
    frame = BASE.assign(z=X + Z / 3, y=X + 3 * (X + Z / 3) + E)
    pattern = "With no allowance for other factors, it is an increase of about #."
    reads(opening(frame, **BOTH), pattern, smf.ols("y ~ x", frame).fit().params.x)


def test_two_levels_that_cannot_be_told_apart_are_both_named():
    frame = BASE.assign(g=np.tile(["control", "elm", "fir"], 40))
    frame["y"] = (
        frame.g.map({"control": 0, "elm": 1.2, "fir": 1.5}) + E - BASE.assign(e=E).e.groupby(frame.g).transform("mean")
    )
    assert "There is no clear gap between “fir” and “elm”." in opening(frame, predictors="g")


def test_the_control_that_makes_the_difference_is_named():
    frame = BASE.assign(z=Z + 4 * IS_ELM, y=X + 2 * (Z + 4 * IS_ELM) + E)
    fits = {held: smf.ols(f"y ~ g + {held}", frame).fit().params.iloc[1] for held in ("x", "z")}
    assert fits["x"] > 6 and abs(fits["z"]) < 2
    reason = "It is mostly the allowance for z that changes the figure."
    assert reason in opening(frame, predictors=["g", "x", "z"], focus="g")
    frame["g"] = np.where(IS_ELM, "elm", np.where(BASE.t % 4, "fir", "ash"))
    assert reason in opening(frame.assign(y=frame.y + 3 * IS_ELM), predictors=["g", "x", "z"], focus="g")


@pytest.mark.parametrize(("sign", "pace"), [(1, "speeding up"), (-1, "slowing")])
def test_a_hint_of_a_bend_in_a_trend_has_its_direction(sign, pace):
    frame = BASE.assign(year=1900 + BASE.t, square=(BASE.t - 60) ** 2, y=-BASE.t / 9 + E.clip(-2.3, 2.3))
    fit = smf.ols("y ~ t + square", frame).fit()
    frame["y"] -= frame.square * (fit.params.square + sign * 2.45 * fit.bse.square)
    assert f"a hint that the trend has been {pace}." in prose(frame, predictors="year", time="year")


def test_an_experiment_whose_plain_gap_alone_is_clear_gets_no_all_clear():
    frame = BASE.assign(z=np.roll(E, 9) + IS_ELM / 2)
    frame["y"] = frame.z / 2 + E
    frame["y"] += IS_ELM * (0.25 - smf.ols("y ~ g + z", frame).fit().params.iloc[1])
    plain, adjusted = (smf.ols(f"y ~ g{more}", frame).fit() for more in ("", " + z"))
    assert plain.pvalues.iloc[1] < 0.05 < adjusted.pvalues.iloc[1]
    text = prose(frame, predictors=["g", "z"], focus="g", experiment=True)
    reads(text, "is about # higher for the “elm” group.", plain.params.iloc[1])
    assert "So the evidence is borderline" in text and "The checks find no" not in text


def test_a_few_heavy_rows_bring_the_robust_interval():
    frame = BASE.assign(w=np.where(BASE.t % 30, 1, 40), y=3 * X + E)
    model = smf.wls("y ~ x", frame, weights=frame.w)
    limits = model.fit(cov_type="HC3", use_t=True).conf_int().T.x
    assert np.ptp(limits) > 1.5 * np.ptp(model.fit().conf_int().T.x)
    reads(prose(frame, weights="w"), "is less precise (95% interval: # to #).", *limits)


def test_a_very_precise_percentage_stops_at_tenths_with_its_limits_outward():
    frame = BASE.assign(y=np.exp(0.18 * X + E / 4000))
    low, high = 100 * np.expm1(smf.ols("np.log(y) ~ x", frame).fit().conf_int().T.x)
    assert 19.7 < low < high < 19.75
    assert "about 19.7% in y (95% interval: 19.7% to 19.8%)" in opening(frame, response={"log": "y"})


def test_a_table_writes_out_thousands_as_its_sentences_do():
    frame = BASE.assign(y=0.5 * X + Z + E)
    (table,) = page_one(frame, predictors=["x", "z"], labels={"y": {"unit": "$1000"}}).all(Table)
    reads(table.columns[2][1][1], "+$#", 1000 * smf.ols("y ~ x + z", frame).fit().params.x)


@pytest.mark.parametrize(("sign", "way"), [(1, "much"), (-1, "little")])
def test_a_curve_that_misses_says_where_and_which_way(sign, way):
    frame = BASE.assign(y=30 * X + X**2 - sign * 9 * (np.abs(X - 3) < 0.6) + E / 2)
    assert f"predicts too {way} where x is between about 2." in prose(frame, predictors={"poly": "x"})


@pytest.mark.parametrize(("slope", "end"), [(9, "high"), (-9, "low")])
def test_an_uneven_spread_is_placed(slope, end):
    assert f"where its predictions are {end}." in prose(BASE.assign(y=slope * X + X * E), predict=[3])


def test_an_interval_below_every_case_is_called_rough():
    frame = BASE.assign(y=X * np.exp(E / 3))
    assert "No case in the data is below zero" in prose(frame, predict=[1])
    assert "below zero" not in prose(frame, predict=[9])


def test_a_filter_goes_by_its_labels():
    labels = {"k": {"label": "birth", "levels": {1: "single"}}, "x": {"unit": "days"}}
    text = opening(BASE.assign(k=BASE.t % 3, y=X + E), where={"k": [1], "x": {"min": 2}}, labels=labels)
    assert "where birth is single and x is at least 2 days." in text


def test_a_level_of_two_clusters_does_not_make_the_headline():
    frame = BASE.sample(600, replace=True, random_state=1).reset_index(drop=True).assign(unit=np.arange(600) // 10)
    frame["g"] = np.where(frame.unit < 2, "oak", np.array(["ash", "elm", "fir"])[frame.unit % 3])
    frame["y"] = frame.g.map({"ash": 0, "elm": 2, "fir": 4, "oak": 6}) + np.tile(E, 5)
    assert "higher for “oak”" in opening(frame, predictors="g")
    assert "higher for “fir”" in opening(frame, predictors="g", standard_errors={"cluster": "unit"})


@pytest.mark.parametrize(
    ("label", "unit", "subject"),
    [
        ("mileage", "miles", "Each extra mile goes"),
        ("time since the launch", "months", "Each extra month since the launch goes"),
        ("fertility", "children per woman", "Each rise of 1 child per woman in fertility goes"),
        ("risk score", None, "Each rise of 1 in risk score goes"),
    ],
)
def test_a_step_does_not_repeat_or_misname_its_unit(label, unit, subject):
    assert opening(BASE.assign(y=X + E), labels={"x": {"label": label, "unit": unit}}).startswith(subject)


def test_a_deed_s_title_is_its_share():
    html = files_of(PAID, {"predictors": "g", "labels": {"y": "paid their bill"}})["out.html"].decode()
    assert "<title>The share who paid their bill, by g</title>" in html


def test_rows_that_are_excluded_by_id_go_by_it():
    frame = BASE.assign(y=X + E, tag=[f"tree {at}" for at in BASE.t])
    assert "Left out by choice: tree 4 and tree 9." in prose(frame, id="tag", exclude={"ids": ["tree 4", "tree 9"]})


def test_a_ceiling_is_named():
    frame = BASE.assign(y=(70 + 4 * X + 6 * E).clip(max=100).round(1))
    reads(prose(frame), "In about #% of the cases, y is at its top value of 100.", 100 * (frame.y == 100).mean())
    assert "ceiling" not in prose(BASE.assign(y=70 + 4 * X + 6 * E))


def test_a_root_that_interacts_is_told_as_a_rise_in_each_group():
    frame = BASE.assign(y=np.sqrt(X) * (9 + 5 * IS_ELM) + E)
    text = opening(frame, predictors=[{"sqrt": "x"}, "g", {"interaction": [{"sqrt": "x"}, "g"]}], focus="x")
    start, end = map(float, re.findall(r"goes from ([\d.]+) to ([\d.]+),", text)[0])
    slopes = [smf.ols("y ~ np.sqrt(x)", rows).fit().params.iloc[1] for _, rows in frame.groupby("g")]
    reads(text, "rises by about # for ash and # for elm.", *np.array(slopes) * (end**0.5 - start**0.5))


@pytest.mark.parametrize("label", ["callback rate", "well-switching rate", "share of late payers"])
def test_a_response_that_is_labelled_as_a_rate_is_not_called_one_twice(label):
    text = prose(PAID, predictors="g", labels={"y": label})
    assert f"the {label} is about" in text and "rate rate" not in text and "rate of" not in text


def test_a_french_rate_is_not_called_one_twice_and_its_shares_subtract_to_its_gap():
    text = opening(PAID, predictors="g", language="fr", labels={"y": "taux de réponse"})
    assert ": le taux de réponse vaut environ 48 points" in text and "76,7 % contre 28,3 %" in text


def test_few_clusters_reassure_only_of_a_lone_figure():
    frame = BASE.assign(unit=BASE.t % 12, g=np.tile(["ash", "elm", "fir"], 40))
    frame["y"] = 9 * (frame.g == "fir") + X + E
    alone, several = (prose(frame, predictors=each, standard_errors={"cluster": "unit"}) for each in ("x", "g"))
    assert "far from borderline" in alone and "far from borderline" not in several and "unproven" in several


def test_an_unclear_estimate_that_a_refit_moves_far_is_given_again():
    frame = BASE.assign(x=X + (Z - 5) ** 2 / 30, y=(Z - 5) ** 2 / 2 + 3 * E)
    frame["y"] -= frame.x * (smf.ols("y ~ x + z + I(z**2)", frame).fit().params.x - 0.03)
    curved, straight = (smf.ols(f"y ~ x + z{more}", frame).fit() for more in (" + I(z**2)", ""))
    assert min(curved.pvalues.x, straight.pvalues.x) > 0.05
    pattern = "still no clear link, but the estimate is about +# instead of +#."
    reads(prose(frame, **BOTH), pattern, curved.params.x, straight.params.x)


def test_a_link_that_is_only_just_clear_is_not_announced_as_clear():
    frame = BASE.assign(y=3 * X + E)
    fit = smf.ols("y ~ x + z", frame).fit()
    just, well = (frame.assign(y=frame.y + Z * (t * fit.bse.z - fit.params.z)) for t in (2.05, 3))
    assert "also a clear link" not in opening(just, predictors=["x", "z"])
    assert "also a clear link with z" in opening(well, predictors=["x", "z"])


def test_an_owned_average_takes_no_article():
    assert "the Chile" not in prose(BASE.assign(y=X + Z + E), labels={"y": "Chile's mean rainfall"}, **BOTH)
