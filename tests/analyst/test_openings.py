"""What page one says first about a trend and about models compared."""

import numpy as np
import pandas as pd
from statsmodels.formula.api import ols

from tests.analyst.models import sales
from tests.analyst.test_missed_season import quarters
from tests.pages.test_page_one import opening, reads


def test_a_flat_series_has_no_trend_and_does_not_deny_its_season():
    frame = pd.DataFrame({"month": pd.date_range("2020-01-01", periods=48, freq="MS")})
    frame["y"] = 50 + 20 * (frame.month.dt.month == 7) + np.random.default_rng(1).normal(size=48).round(1)
    text = opening(frame, predictors=["month", {"season": "month"}], time="month", forecast=3)
    assert "no clear trend over time in y" in text and "no clear link" not in text


def test_decimal_years_are_told_as_periods_with_a_trend_per_year():
    frame = pd.DataFrame(quarters(False)["data"]["columns"])
    text = opening(frame, predictors=["t", {"season": "t", "cycle": "quarter"}], time="t", forecast=4)
    assert text.startswith("For Q1 1998, the forecast") and "from Q1 1990 to Q4 1997" in text
    reads(text, "a rise of about # per year", ols("y ~ t + C(t % 1)", frame).fit().params.t)


def test_a_comparison_that_comes_second_opens_page_one():
    frame = sales()
    misses = (ols(formula, frame).fit().get_influence().resid_press for formula in ("y ~ x + z", "y ~ z"))
    text = opening(frame, predictors=["x", "z"], compare=[["z"]], sections=["summary", "comparison"])
    assert text.startswith("Of the 2 models compared, “x + z” predicts y best.")
    reads(text, "misses by about #, against about # for “z”.", *(np.sqrt(np.mean(each**2)) for each in misses))
