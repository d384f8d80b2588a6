"""What page one says where its figure hides a link that varies with another predictor. statsmodels fits those."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.pages.test_cautions import BASE, BOTH, E, X, Z, prose
from tests.pages.test_page_one import opening, reads

IS_ELM = BASE.g == "elm"
BY_GROUP = {"predictors": ["x", "g"], "focus": "x"}


def own_slopes(frame):
    return [smf.ols("y ~ x", frame[rows]).fit().params.x for rows in (IS_ELM, ~IS_ELM)]


def test_a_slope_that_doubles_in_one_group_is_given_for_both_in_the_opening():
    frame = BASE.assign(y=X * (1 + 2 * IS_ELM) + E)
    pattern = "That is an average, which varies with g: it is about # for the “elm” group, but about # for the “ash”"
    reads(opening(frame, **BY_GROUP), pattern, *own_slopes(frame))


def test_the_third_of_three_groups_has_its_figure_too():
    frame = BASE.assign(g=np.tile(["ash", "elm", "fir"], 40))
    frame["y"] = X * frame.g.map({"ash": 1, "elm": 2, "fir": 4}) + E
    reads(
        opening(frame, **BY_GROUP), "It is about # for the “elm” group.", smf.ols("y ~ x", frame[1::3]).fit().params.x
    )


def test_a_lesser_difference_is_only_a_caution_and_a_slight_one_is_not_told():
    lesser, slight = (BASE.assign(y=X * (3 + more * IS_ELM) + E) for more in (2, 0.5))
    assert "varies" not in opening(lesser, **BY_GROUP)
    pattern = "The main figure is an average, which varies with g: it is about # for the “elm” group, but about #"
    reads(prose(lesser, **BY_GROUP), pattern, *own_slopes(lesser))
    assert smf.ols("y ~ x * g", slight).fit().pvalues.iloc[-1] < 1e-6
    assert "which varies" not in prose(slight, **BY_GROUP)


def test_a_gap_that_closes_over_the_years_is_given_at_both_quartiles():
    frame = BASE.assign(year=2000 + BASE.t // 6, y=IS_ELM * (14 - BASE.t // 6) / 2 + E)
    fit = smf.ols("y ~ g * year", frame).fit()
    gaps = [np.diff(fit.predict(pd.DataFrame({"g": ["ash", "elm"], "year": year})))[0] for year in (2004, 2014)]
    assert abs(gaps[1]) < 0.4
    text = opening(frame, predictors=["g", "year"], focus="g")
    reads(text, "varies with year: it is about # in 2004, but not clear in 2014.", gaps[0])


def test_opposite_slopes_that_cancel_are_not_left_as_no_link():
    frame = BASE.assign(y=(X - 5.5) * np.where(IS_ELM, 1, -1) + E)
    text = opening(frame, **BY_GROUP)
    assert text.index("no clear link") < text.index("The best estimate") < text.index("the other way")


def test_a_bend_in_an_overlapping_control_is_no_interaction():
    frame = BASE.assign(x=Z + np.roll(E, 3))
    frame["y"] = 3 * frame.x + (Z - 2) ** 2 + E
    assert smf.ols("y ~ x * z", frame).fit().pvalues.iloc[-1] < 1e-9
    assert "which varies" not in prose(frame, **BOTH)


def test_one_far_row_is_no_interaction():
    frame = BASE.assign(y=X + E)
    frame.loc[frame[IS_ELM].x.idxmax(), "y"] += 60
    frame.loc[frame[IS_ELM].x.idxmax(), "x"] += 5
    assert smf.ols("y ~ x * g", frame).fit().pvalues.iloc[-1] < 0.01
    assert "which varies" not in prose(frame, **BY_GROUP)


@pytest.mark.parametrize("seed", range(12))
def test_parallel_lines_are_not_said_to_vary(seed):
    noise = np.random.default_rng(seed).normal(size=len(BASE))
    assert "which varies" not in prose(BASE.assign(y=X / 3 + IS_ELM + Z / 2 + noise), predictors=["x", "g", "z"])


@pytest.mark.parametrize("is_logged", [False, True])
def test_two_gaps_are_told_with_their_difference(is_logged):
    frame = BASE.assign(h=np.where(BASE.t < 60, "north", "south"))
    frame["level"] = 3 + IS_ELM * (0.05 + 0.15 * (frame.h == "south")) + E / 20
    frame["y"] = np.exp(frame.level) if is_logged else frame.level
    fit = smf.ols("level ~ g * h", frame).fit()
    sizes = np.array([fit.params.iloc[-1], *fit.conf_int().iloc[-1]])
    config = {"predictors": ["g", "h", {"interaction": ["g", "h"]}], "focus": "g"}
    if is_logged:
        pattern = "Those two figures differ clearly, by about #% in relative terms (95% interval: #% to #%)."
        reads(opening(frame, response={"log": "y"}, **config), pattern, *100 * np.expm1(sizes))
    else:
        reads(opening(frame, **config), "Those two figures differ clearly, by about # (95% interval: # to #).", *sizes)
