"""`init --for JOB` writes a config that builds and does that job, or says what the table lacks."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

import reportgen
from reportgen.cli import STARTERS
from reportgen.jobs.starter import RECIPES, starter_config, teaching
from reportgen.jobs.starter.draft import Key
from tests.support import ROOT, run

RIVER, PENGUINS = ROOT / "examples/river/river.csv", ROOT / "examples/penguins/penguins.csv"
GAS, PASSENGERS = ROOT / "examples/energy/gas.csv", ROOT / "examples/forecast/passengers.csv"


@pytest.fixture(autouse=True)
def small_class(monkeypatch):
    for job in ("exam", "quiz"):
        keys = teaching.WITHOUT_A_TABLE[job]
        smaller = [Key("variants", {"count": 2, "seed": 1}) if key is teaching.CLASS else key for key in keys]
        monkeypatch.setitem(teaching.WITHOUT_A_TABLE, job, smaller)


def started(folder, table, job, response=None):
    if isinstance(table, dict):
        pd.DataFrame(table).to_csv(folder / "table.csv", index=False)
        table = folder / "table.csv"
    path = folder / "config.yaml"
    path.write_text(starter_config(table, path, job, response), encoding="utf-8")
    config = YAML(typ="safe").load(path)
    formats = [name for name in config.get("formats", ["html"]) if name != "pdf"]
    built = reportgen.build(path, output=folder / "out", formats=[*formats, "json"], strict=True)
    assert not built.errors
    return config, built


def test_the_command_offers_every_recipe(tmp_path):
    assert set(STARTERS) == set(RECIPES)
    shown = run(tmp_path, "init", "--help").stdout
    assert [job for job in RECIPES if job not in shown] == []
    assert run(tmp_path, "init", PENGUINS, "--for", "slides", "--response", "flipper_length_mm").returncode == 0
    assert "response: flipper_length_mm\n" in (tmp_path / "config.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize("table", [RIVER, None], ids=["river", "made up"])
@pytest.mark.parametrize(
    "job, file",
    [("handout", ".html"), ("slides", ".html"), ("exam", "answers.csv"), ("quiz", "moodle.xml"), ("outliers", ".html")],
)
def test_a_teachers_line(tmp_path, table, job, file):
    config, built = started(tmp_path, table, job)
    assert (config["response"], config["predictors"]) == (("yield", ["water"]) if table else ("mark", ["hours"]))
    assert any(path.name.endswith(file) for path in built.paths)
    results = json.loads(next(path for path in built.paths if path.suffix == ".json").read_bytes())["analyses"][0]
    if job == "outliers":
        assert "outlier" in [finding["code"] for finding in results["findings"]]
    else:
        assert [point["extrapolates"] for point in results["predictions"]] == [False]


def test_an_interaction_comes_in_word(tmp_path):
    config, built = started(tmp_path, PENGUINS, "interaction")
    assert config["predictors"] == ["flipper_length_mm", "sex", {"interaction": ["flipper_length_mm", "sex"]}]
    assert ".docx" in {path.suffix for path in built.paths}


def test_a_calibration_finds_its_standards_in_any_place(tmp_path):
    config, built = started(tmp_path, {"a": [2.1, 5.03, 9.04, 12.6, 17.3], "b": [0, 2, 4, 6, 8]}, "calibration")
    assert (config["response"], config["predictors"]) == ("a", ["b"])
    assert len(built.analyses[0]["calibration"]["unknowns"]) == 2


def test_savings_are_against_the_first_year(tmp_path):
    config, built = started(tmp_path, GAS, "savings")
    assert (config["response"], config["predictors"], built.analyses[0]["n"]) == ("gas", ["degree_days"], 12)
    assert built.analyses[0]["monitoring"]["n"] == len(pd.read_csv(GAS)) - 12


def test_an_alarm_rings_for_the_region_that_is_off(tmp_path):
    random = np.random.default_rng(1)
    spend = random.uniform(5, 20, 40).round(1)
    revenue = (30 + 4 * spend + random.normal(0, 1, 40) - 25 * (np.arange(40) == 39)).round(1)
    weeks = np.repeat(pd.date_range("2025-01-06", periods=20, freq="7D"), 2)
    table = {"week": weeks, "region": ["North", "South"] * 20, "revenue": revenue, "spend": spend}
    config, built = started(tmp_path, table, "alarm")
    assert (config["response"], config["by"], built.status) == ("revenue", "region", 3)
    assert ["South" in message for message in built.failed_checks] == [True]


def test_a_forecast_has_its_season(tmp_path):
    config, built = started(tmp_path, PASSENGERS, "forecast")
    assert config["predictors"] == ["month", {"season": "month", "cycle": "month"}]
    assert len(built.analyses[0]["predictions"]) == 12


@pytest.mark.parametrize("grows, response", [(lambda t: 50 + 9 * t, "y"), (lambda t: 50 * 1.08**t, {"log": "y"})])
def test_a_forecast_is_logged_if_it_grows_by_a_percentage(tmp_path, grows, response):
    steps = np.arange(30) + np.random.default_rng(3).normal(0, 0.3, 30)
    config, _ = started(tmp_path, {"year": np.arange(1990, 2020), "y": grows(steps).round(1)}, "forecast")
    assert config["response"] == response


def test_a_forecast_is_not_logged_once_its_growth_has_slowed(tmp_path):
    level = 200 / (1 + np.exp(-(np.arange(120) - 55) / 18))
    sales = level * np.exp(np.random.default_rng(3).normal(0, 0.05, 120))
    config, _ = started(tmp_path, {"year": np.arange(1900, 2020), "y": sales.round(1)}, "forecast")
    assert config["response"] == "y"


def test_a_calibration_says_that_its_first_samples_are_made_up(tmp_path):
    table = {"conc": [0, 2, 4, 6, 8, 10], "reading": [2.1, 5.0, 9.0, 12.6, 17.3, 21.0]}
    page = next(path for path in started(tmp_path, table, "calibration")[1].paths if path.suffix == ".html")
    assert "readings are made up" in page.read_text()


def test_the_lesson_on_outliers_compares_the_two_fits(tmp_path):
    page = next(path for path in started(tmp_path, None, "outliers")[1].paths if path.suffix == ".html")
    assert "Without 1 row" in page.read_text()


def test_made_up_data_with_a_row_left_out_has_no_variants(tmp_path):
    started(tmp_path, None, "outliers")
    settings = {"variants.count": 2, "exclude.rows": [4]}
    with pytest.raises(reportgen.ConfigError, match="leave out where and exclude"):
        reportgen.build(tmp_path / "config.yaml", output=tmp_path / "class", settings=settings)


@pytest.fixture
def staff():
    random = np.random.default_rng(2)
    service, sex = random.integers(0, 30, 80), random.choice(["F", "M"], 80)
    pay = (30_000 + 500 * service + 2000 * (sex == "M") + random.normal(0, 900, 80)).round()
    grade = random.choice(["a", "b"], 80)
    return {"site": np.arange(80) % 16 + 100, "band": grade, "pay: total": pay, "sex": sex, "service": service}


def test_a_gap_is_between_the_sexes(tmp_path, staff):
    config, built = started(tmp_path, staff, "gap")
    assert (config["response"], config["focus"]) == ("pay: total", "sex")
    assert {"service", "band"} <= set(config["predictors"])
    assert ".xlsx" in {path.suffix for path in built.paths}


def test_clusters_may_have_numbers_for_names(tmp_path, staff):
    config, _ = started(tmp_path, staff, "clusters")
    assert config["standard_errors"] == {"cluster": "site"}
    assert "site" not in config["predictors"]


@pytest.mark.parametrize("table, models", [(PENGUINS, 3), (RIVER, 5)])
def test_models_side_by_side(tmp_path, table, models):
    assert len(started(tmp_path, table, "compare")[1].analyses[0]["comparison"]) == models


@pytest.mark.parametrize(
    "job, need",
    [
        *((job, "a column of dates") for job in ("forecast", "savings", "alarm")),
        *((job, "groups") for job in ("gap", "clusters", "interaction")),
        ("handout", "two columns of numbers"),
        ("calibration", "a column of readings"),
    ],
)
def test_a_table_that_cannot_serve_is_refused(tmp_path, job, need):
    with pytest.raises(reportgen.DataError, match=f"--for {job} needs .*{need}.*'y' is number"):
        started(tmp_path, {"name": list("abcdef"), "y": [3, 1, 4, 1, 5, 9]}, job)


def test_a_missing_table_or_response_is_named(tmp_path):
    with pytest.raises(reportgen.ConfigError, match="Name a table"):
        started(tmp_path, None, "forecast")
    with pytest.raises(reportgen.DataError, match=r"'yeild' is not a column of numbers.*'yield'"):
        started(tmp_path, RIVER, "handout", "yeild")


@pytest.mark.parametrize("job", ["savings", "alarm", "forecast"])
@pytest.mark.parametrize("month", [lambda day: day.month, lambda day: day.strftime("%B")], ids=["number", "name"])
def test_a_date_in_several_columns_is_refused(tmp_path, job, month):
    days, random = pd.date_range("2015-01-01", periods=108, freq="MS"), np.random.default_rng(4)
    table = {"month": list(map(month, days)), "year": days.year, "kwh": random.integers(400, 900, 108)}
    table["notes"] = ["away", "new boiler", *[None] * 106]
    with pytest.raises(reportgen.DataError, match="its dates in one column: join 'year', 'month'"):
        started(tmp_path, table, job)


def test_blank_cells_do_not_make_repeated_times_distinct(tmp_path):
    table = {"week": [*range(1, 21)] * 2, "site": ["a"] * 12 + [None] * 8 + ["b"] * 12 + [None] * 8}
    with pytest.raises(reportgen.DataError, match="with each one once"):
        started(tmp_path, table | {"kwh": np.random.default_rng(5).integers(400, 900, 40)}, "savings")


@pytest.mark.parametrize(
    "last", [{"student": np.arange(80) % 23 + 1}, {"census": 1100 + np.arange(80) ** 2}], ids=["named", "rising"]
)
def test_a_code_is_neither_response_nor_predictor(tmp_path, last):
    table = dict(zip("abc", np.random.default_rng(6).normal(size=(3, 80)).round(2), strict=True))
    config, _ = started(tmp_path, table | last, "compare")
    assert (config["response"], sorted(config["predictors"])) == ("c", ["a", "b"])


def test_the_response_may_share_the_file_s_name(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(7).normal(size=(20, 3)).round(2), columns=["a", "prestige", "b"])
    frame.to_csv(tmp_path / "Prestige.csv", index=False)
    assert started(tmp_path, tmp_path / "Prestige.csv", "report")[0]["response"] == "prestige"


def test_a_forecast_from_decimal_years_has_its_season(tmp_path):
    table = {"time": 1990 + np.arange(16) / 4, "y": np.resize([9, 4, 2, 7], 16) + np.arange(16)}
    assert started(tmp_path, table, "forecast")[0]["predictors"] == ["time", {"season": "time", "cycle": "quarter"}]


def test_the_categories_that_matter_are_chosen_and_the_rest_are_named(tmp_path):
    random = np.random.default_rng(8)
    table = {name: random.choice(["p", "q"], 200) for name in ("sex", "a", "b", "c", "d", "e")}
    grade = random.integers(0, 5, 200)
    table |= {"job": np.array(list("vwxyz"))[grade], "pay": (20 + 5 * grade + random.normal(size=200)).round(2)}
    predictors = started(tmp_path, table, "gap")[0]["predictors"]
    (other,) = table.keys() - {"pay", *predictors}
    assert predictors[:2] == ["sex", "job"]
    assert f"Not in the model: [{other}]." in (tmp_path / "config.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize("data", ["my 100%.db", "sqlite:///my 100%25.db"])
def test_a_sqlite_database_starts_a_config(tmp_path, data):
    river = pd.read_csv(RIVER)
    with closing(sqlite3.connect(tmp_path / "my 100%.db")) as database:
        river.to_sql("it's: order", database, index=False)
        river.to_sql("other", database, index=False)
    assert "with --table. It has 'it's: order', 'other'" in run(tmp_path, "init", data).stderr
    assert "  response: yield\n" in run(tmp_path, "init", data, "--table", "it's: order").stdout
    (results,) = reportgen.build(tmp_path / "config.yaml", output=tmp_path / "out", formats="json").analyses
    assert results["coefficients"][1]["estimate"] == pytest.approx(np.polyfit(river.water, river["yield"], 1)[0])


def test_a_server_s_url_is_refused_and_not_repeated(tmp_path):
    done = run(tmp_path, "init", "postgresql://me:secret@/sales")
    assert (done.returncode, "as CSV" in done.stderr, "secret" in done.stderr) == (2, True, False)
