import json
from datetime import date

import pytest

from reportgen import ConfigError
from reportgen.config.load import load_job
from reportgen.config.periods import resolve_relative
from tests.support import run

BASE = "data: d.csv\nresponse: y\npredictors: [x]\n"


def load(folder, text, **options):
    (folder / "config.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_job(folder / "config.yaml", **options).config


def test_names_stay_as_typed(tmp_path):
    config = load(tmp_path, "data: d.csv\nresponse: no\npredictors: [1.10, 010, on]\n")
    assert [config.outcome.name, *config.predictor_columns] == ["no", "1.10", "010", "on"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_saved_on_windows(tmp_path, encoding):
    assert (
        load(tmp_path, f"title: Café à Zürich\n{BASE}".replace("\n", "\r\n").encode(encoding)).title == "Café à Zürich"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("decimls: 2", "line 4: decimls: unknown key. Did you mean 'decimals'"),
        ("title: Rivers: a study", "line 4: put quotes around a value that holds a colon"),
        ("theme:\n  accent: #336699", "line 5: theme.accent: a # starts a comment"),
        ("title: Run #3", "line 4: title: a # starts a comment"),
        ("theme:\n\taccent: red", "line 5: YAML does not allow a tab"),
        ("theme: {accent: 'red;}body{x:y'}", "give a colour"),
        ("response: z", "line 4: response: this key is given twice"),
        ("sections: [fitt]", "Did you mean 'fit'"),
        ("template: handuot", "Did you mean 'handout'"),
        ("standard_errors: hac", "'hac' needs 'time'"),
        ("name: ../x", "line 4: name"),
        ("confidence: 95", "line 4: confidence"),
        ("where: {year: {mim: 3}}", "where.year.mim: unknown key. Did you mean 'min'"),
        ("labels: {x: {label: Weight, in kg}}", "labels.x.in kg"),
        ("analyses:\n- {predictors: {logg: x}}", "line 5: analyses.0.predictors.logg: unknown key. Did you mean 'log'"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(ConfigError, match=message):
        load(tmp_path, BASE + text)


def test_all_faults_come_at_once(tmp_path):
    with pytest.raises(ConfigError) as caught:
        load(tmp_path, "data: d.csv\nresponce: y\npredictors: x\npaper: a5\ndecimals: many\n")
    assert [line.split(": ")[1] for line in str(caught.value).splitlines()] == [
        "response",
        "responce",
        "paper",
        "decimals",
    ]


def test_analyses_take_the_top_level_as_defaults(tmp_path):
    first, second = load(
        tmp_path, BASE + "decimals: 5\ntitle: T\nanalyses: [{title: A}, {decimals: 3, response: z}]"
    ).each_analysis
    assert [(each.title, each.decimals, each.outcome.name) for each in (first, second)] == [
        ("A", 5, "y"),
        (None, 3, "z"),
    ]


def test_set_reaches_inner_keys(tmp_path):
    config = load(
        tmp_path, BASE + "weights: w", settings=["data.sheet=2", "predictors=[a, b]", "title=A: b", "weights="]
    )
    assert (config.data.file, config.data.sheet, config.predictor_columns, config.title, config.weights) == (
        "d.csv",
        "2",
        ("a", "b"),
        "A: b",
        None,
    )


@pytest.mark.parametrize(
    ("text", "day"),
    [("12 weeks ago", "2024-01-07"), ("1 month ago", "2024-02-29"), ("today", "2024-03-31"), ("North", "North")],
)
def test_relative_dates(text, day):
    assert resolve_relative(text, date(2024, 3, 31)) == day


def test_the_schema_accepts_the_short_forms(tmp_path):
    schema = json.loads(run(tmp_path, "schema").stdout)
    assert schema["additionalProperties"] is False
    assert '"string"' in json.dumps(schema["properties"]["response"])
    assert schema["properties"]["language"]["enum"] == ["en", "fr"]
