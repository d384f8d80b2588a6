import re
from datetime import date

import numpy as np
import pandas as pd
import pytest
from lxml import html
from scipy import stats

import reportgen
from reportgen.data.selection import select
from reportgen.fitting.result import analyse
from tests.analyst.models import KINDS, analysis_of, false_steps, reference, sales, table_of
from tests.support import LINE, build, pdf_text

BASELINE = {**LINE, "time": "week", "baseline": {"week": {"max": "2025-07-28"}}}  # the first 30 weeks


def words(path):
    return " ".join(html.parse(path).getroot().body.text_content().split())


@pytest.mark.parametrize("name", KINDS)
def test_the_total_difference_agrees_with_statsmodels(tmp_path, name):
    frame, kind = sales(1), KINDS[name]
    theirs, later = reference(kind, frame[:30]), frame[30:]
    total = reference(kind, later).model.exog.sum(axis=0)
    own = (1 / later.w).sum() if name == "weights" else len(later)
    margin = stats.t.ppf(0.975, theirs.df_resid) * np.sqrt(theirs.scale * own + total @ theirs.cov_params() @ total)
    difference = later.y.sum() - theirs.predict(later).sum()
    results = build(tmp_path, BASELINE | kind.config, data=frame).analyses[0]
    ours = results["monitoring"]
    assert (results["n"], ours["n"]) == (30, 10)
    assert [ours["difference_low"], ours["difference"], ours["difference_high"]] == pytest.approx(
        [difference - margin, difference, difference + margin], rel=1e-9
    )
    assert false_steps(results) == []


def test_the_interval_covers_a_true_change_as_often_as_it_says():
    random, times, covered = np.random.default_rng(3), np.arange(18.0), 0
    analysis = analysis_of(baseline={"t": {"max": 11}})
    for _ in range(1000):
        table = table_of(t=times, x=times % 12, y=5 + times % 12 + random.normal(size=18) - 2 * (times >= 12))
        low, high = analyse(analysis, select(table, analysis, date.min, "en").used()).monitoring.total.interval
        covered += low < -12 < high
    assert stats.binomtest(covered, 1000, 0.95).pvalue > 0.01


@pytest.mark.parametrize(
    ("change", "said"), [(-15, "% lower than expected"), (15, "% higher than expected"), (0, "y is not clearly")]
)
def test_page_one_gives_the_direction(tmp_path, change, said):
    frame = sales(1)
    frame.loc[30:, "y"] += change
    build(tmp_path, BASELINE | {"sections": ["summary"]}, "pdf", frame)
    text = pdf_text(tmp_path / "built/out.pdf")
    assert said in text
    assert "runs from 6 Jan 2025 to 28 Jul 2025, and is compared with 4 Aug 2025 to 6 Oct 2025" in text
    assert "CV(RMSE)" in text
    assert "Page 1 of 1" in text


def test_correlated_errors_are_owned_up_to(tmp_path):
    frame = sales(1)
    frame["y"] += (12 * np.sin(np.arange(40) / 2)).round(2)
    build(tmp_path, BASELINE, "html", frame)
    assert "The interval does not allow for that" in words(tmp_path / "built/out.html")


def test_the_alarm_is_for_the_newest_rows_and_not_for_an_old_outlier(tmp_path):
    frame, config = sales(1), BASELINE | {"checks": {"newest_as_expected": 2}}
    frame.loc[31, "y"] += 50
    assert build(tmp_path / "old", config, data=frame).status == 0
    frame.loc[38:, "y"] *= 0.72
    assert build(tmp_path / "new", config, data=frame.sample(frac=1, random_state=0)).status == 3


def test_the_age_of_the_data_is_that_of_the_newest_scored_row(tmp_path):
    config = BASELINE | {"checks": {"max_age": "8 days"}}
    assert build(tmp_path / "fresh", config, data=sales(), as_of=date(2025, 10, 7)).status == 0
    assert build(tmp_path / "stale", config, data=sales(), as_of=date(2025, 10, 27)).status == 3


def test_a_relative_baseline_follows_the_day_of_the_build(tmp_path):
    config = BASELINE | {"baseline": {"week": {"max": "2 weeks ago"}}}
    assert build(tmp_path, config, data=sales(), as_of=date(2025, 10, 7)).analyses[0]["monitoring"]["n"] == 2


def test_the_index_leads_with_the_group_that_is_off(tmp_path):
    frame = pd.concat(
        [sales(seed).assign(region=name) for seed, name in zip([1, 3, 4], ["North", "South", "West"], strict=True)]
    )
    frame = frame.reset_index(drop=True)
    frame.loc[78:79, "y"] *= 0.72
    build(tmp_path, BASELINE | {"by": "region", "baseline": {"week": {"max": "2025-09-22"}}}, "html", frame)
    index = html.parse(tmp_path / "built/out/index.html")
    assert "1 group of 3 differs from what its baseline expects" in words(tmp_path / "built/out/index.html")
    assert [row[0].text_content().strip() for row in index.xpath("(//table)[1]/tbody/tr")] == ["South"]


def test_a_later_level_that_the_baseline_lacks_is_not_counted(tmp_path):
    frame = sales()
    frame.loc[39, "shop"] = "new"
    made = build(tmp_path, BASELINE | {"predictors": ["x", "shop"]}, "html", frame)
    assert made.analyses[0]["monitoring"]["n"] == 9
    assert "Source row 40 is not counted" in words(tmp_path / "built/out.html")


def test_a_transformed_response_is_refused_with_a_reason(tmp_path):
    with pytest.raises(reportgen.ConfigError, match="baseline"):
        build(tmp_path, BASELINE | {"response": {"log": "y"}}, data=sales())


def regions(last_week):
    """North is high in every later week but the newest. South is as expected, but for its last week."""
    north, south = sales(1).assign(region="North"), sales(3).assign(region="South")
    north.loc[30:38, "y"] += 15
    south.loc[39, "y"] *= last_week
    return pd.concat([north, south], ignore_index=True)


ALARM = BASELINE | {"by": "region", "checks": {"newest_as_expected": 1}}


def test_an_alarm_s_index_leads_with_the_group_that_set_it_off(tmp_path):
    assert build(tmp_path, ALARM, "html", regions(0.6)).status == 3
    text = words(tmp_path / "built/out/index.html")
    assert "Comparison of y with the baseline: all groups" in text
    assert "1 group of 2 failed a check." in text
    assert "South. The newest figure (6 Oct 2025) is about" in text
    assert text.index("South") < text.index("sets off no alarm") < text.index("North")


def test_a_quiet_alarm_s_index_says_so_first(tmp_path):
    assert build(tmp_path, ALARM, "html", regions(1)).status == 0
    text = words(tmp_path / "built/out/index.html")
    assert text.index("No alarm") < text.index("The data runs to 6 Oct 2025") < text.index("1 group of 2 differs")


@pytest.mark.parametrize("seed", range(4))
def test_the_printed_totals_subtract_to_the_printed_difference(tmp_path, seed):
    build(tmp_path, BASELINE | {"sections": ["summary"]}, "html", (frame := sales(seed)).assign(y=frame.y * 100))
    pattern = r"total is \D*([\d,]+) against \D*([\d,]+) expected: a difference of ([−\d,]+), or"
    numbers = re.search(pattern, words(tmp_path / "built/out.html")).groups()
    observed, expected, difference = (int(each.replace(",", "").replace("−", "-")) for each in numbers)
    assert abs(observed - expected - difference) <= 50  # the half-width is in thousands, so it stops at hundreds


def test_a_quiet_alarm_gives_the_newest_figure(tmp_path):
    frame = sales(3)
    assert build(tmp_path, BASELINE | {"checks": {"newest_as_expected": 1}}, "html", frame).status == 0
    pattern = r"\(6 Oct 2025\) is not clearly different [^.]*\. It is \D*([\d.]+) against \D*([\d.]+) expected"
    found = map(float, re.search(pattern, words(tmp_path / "built/out.html")).groups())
    assert list(found) == pytest.approx(
        [frame.y[39], reference(KINDS["line"], frame[:30]).predict(frame)[39]], abs=0.05
    )


def test_savings_are_told_for_each_year_and_a_month_beyond_the_range_is_named(tmp_path):
    frame = sales(1, 36).assign(week=pd.date_range("2020-01-01", periods=36, freq="MS"))
    frame.loc[[0, 1, 14], "x"] = [1, 21, 30]
    misses = frame.y - reference(KINDS["line"], frame[:12]).predict(frame)
    build(tmp_path, BASELINE | {"baseline": {"week": {"max": "2020-12-01"}}}, "html", frame)
    text = words(tmp_path / "built/out.html").replace("−", "-")
    years = re.search(r"By year, the difference is about (\S+) in 2021 and (\S+) in 2022", text).groups()
    assert list(map(float, years)) == pytest.approx([misses[12:24].sum(), misses[24:].sum()], abs=5)
    assert "For Mar 2021, the predictors lie beyond" in text
