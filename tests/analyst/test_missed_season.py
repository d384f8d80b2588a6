"""A forecast that lacks a plain season says so. The series are made with a known cycle, or with none."""

import numpy as np
import pandas as pd
import pytest

from reportgen.fitting.missed_season import MissedSeason, season_in
from tests.support import build, run, write_config


def days(count, frequency):
    return (pd.date_range("2015-01-01", periods=count, freq=frequency) - pd.Timestamp(0)).days.to_numpy(float)


# The times, whether they are dates, the cycle in their units, and what should be found.
SERIES = {
    "decimal quarters": (1960 + np.arange(40) / 4, False, 1, MissedSeason(4, "quarter")),
    "rounded decimal months": ((1960 + np.arange(120) / 12).round(2), False, 1, MissedSeason(12, "month")),
    "months with gaps": (np.delete(days(48, "MS"), [5, 20, 21]), True, 365.25, MissedSeason(12, "month")),
    "weeks": (days(156, "7D"), True, 365.25, MissedSeason(52, "month")),
    "days of the week": (days(60, "D"), True, 7, MissedSeason(7, "weekday")),
    "working days": (days(60, "B"), True, 7, MissedSeason(7, "weekday")),
    "days of the year": (days(1100, "D"), True, 365.25, MissedSeason(365, "month")),
    "numbered periods": (np.arange(60.0), False, 5, MissedSeason(5, None)),
    "numbered days": (np.arange(1100.0), False, 365, MissedSeason(365, None)),
}


def about_the_trend(times, values):
    return values - np.polyval(np.polyfit(times - times[0], values, 1), times - times[0])


@pytest.mark.parametrize("name", SERIES)
def test_a_plain_cycle_is_found(name):
    times, is_date, cycle, expected = SERIES[name]
    values = 5 * np.sin(2 * np.pi * times / cycle + 1) + np.random.default_rng(1).normal(size=len(times))
    assert season_in(times, about_the_trend(times, values), is_date=is_date) == expected


@pytest.mark.parametrize("fault", [np.positive, np.cumsum, lambda noise: noise + 30 * (np.arange(40) == 20)])
def test_noise_a_wander_or_an_outlier_is_seldom_taken_for_a_season(fault):
    random, times = np.random.default_rng(2), 1960 + np.arange(40) / 4
    series = (about_the_trend(times, fault(random.normal(size=40))) for _ in range(200))
    assert sum(bool(season_in(times, misses, is_date=False)) for misses in series) <= 6


@pytest.mark.parametrize("count", [60, 250])
def test_a_very_smooth_drift_over_working_days_is_seldom_taken_for_a_week(count):
    random, times = np.random.default_rng(5), days(count, "B")
    series = (about_the_trend(times, random.normal(size=count).cumsum().cumsum()) for _ in range(100))
    assert sum(bool(season_in(times, misses, is_date=True)) for misses in series) < 10


def test_a_season_that_shifts_is_not_taken_for_a_long_cycle():
    steps = np.arange(108)
    misses = np.resize([4, 0, -4, 0], 108) * np.sign(steps - 53.5) + np.random.default_rng(4).normal(size=108)
    assert season_in(1960 + steps / 4, misses, is_date=False) is None


def quarters(is_dated):
    steps = np.arange(32)
    values = 100 + steps + np.resize([30, -5, -35, 10], 32) + np.random.default_rng(3).normal(0, 3, 32)
    times = [f"{1990 + step // 4}-Q{step % 4 + 1}" if is_dated else 1990 + step / 4 for step in steps.tolist()]
    columns = {"t": times, "y": values.round(1).tolist()}
    return {"data": {"columns": columns}, "response": "y", "predictors": ["t"], "time": "t", "forecast": 4}


@pytest.mark.parametrize("is_dated", [False, True])
def test_the_terminal_gives_the_mend(tmp_path, is_dated):
    write_config(tmp_path, **quarters(is_dated), formats="csv")
    assert "Add {season: t, cycle: quarter}" in run(tmp_path, "build", "config.yaml").stdout


def test_a_model_with_its_season_is_left_alone(tmp_path):
    write_config(tmp_path, **quarters(True) | {"predictors": ["t", {"season": "t", "cycle": "quarter"}]}, formats="csv")
    done = run(tmp_path, "build", "config.yaml")
    assert (done.returncode, "missed_season" in done.stdout) == (0, False)


def test_it_is_a_finding_that_a_job_can_forbid(tmp_path):
    made = build(tmp_path, quarters(True) | {"checks": {"forbid": ["missed_season"]}})
    assert made.status == 3
    assert "missed_season" in [each["code"] for each in made.analyses[0]["findings"]]
