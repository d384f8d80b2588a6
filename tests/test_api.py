import gc
import json
import logging

import matplotlib
import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import FIVE, LINE, ROOT, build, estimates, snapshot

FRAME = pd.DataFrame(FIVE)


def test_fit_gives_results_and_shows_its_working():
    found = reportgen.fit(FRAME.set_index("x"), response="y", predictors=["x"], predict=np.array([7]))
    assert (estimates(found), found.r_squared, found["predictions"][0]["fit"]) == ([1.1, 1.3], 0.65, 10.2)
    assert found.to_frame().loc["x", "estimate"] == 1.3
    assert "mfrac" in found._repr_html_()


def test_fit_composes_its_report_only_when_that_is_read(monkeypatch):
    frame = FRAME.copy()
    with monkeypatch.context() as patch:
        patch.delattr("reportgen.document.compose.Composer")
        found = reportgen.fit(frame, "y", "x")
        assert (found.r_squared, found.to_frame().loc["x", "estimate"]) == (0.65, 1.3)
    frame.loc[:, "y"] = 0
    assert found.html == reportgen.fit(FRAME, "y", "x").html
    assert found.steps == found.results["steps"] != []


def test_fit_refuses_at_once_a_rounding_that_loses_the_slope():
    with pytest.raises(reportgen.ConfigError, match="stepwise would round"):
        reportgen.fit(FRAME.assign(x=FRAME["x"] * 10_000), "y", "x", rounding="stepwise", decimals=1)


def test_build_returns_what_the_results_file_holds(tmp_path):
    made = build(tmp_path, LINE, data=FRAME)
    stored = json.loads(made.paths[0].read_text())
    assert (stored["schema_version"], stored["analyses"]) == (1, made.analyses)
    assert build(tmp_path, LINE, data=FRAME).analyses == made.analyses


def test_errors_are_the_package_s_own():
    with pytest.raises(reportgen.DataError, match="no column is named 'z'"):
        reportgen.fit(FRAME, "y", "z")
    with pytest.raises(reportgen.ConfigError, match="Did you mean 'weights'"):
        reportgen.fit(FRAME, "y", "x", weight="x")


def test_the_caller_s_settings_are_neither_used_nor_changed(tmp_path):
    def settings():
        logger = logging.getLogger("weasyprint")
        return (
            dict(matplotlib.rcParams),
            gc.isenabled(),
            gc.get_threshold(),
            gc.get_freeze_count(),
            logger.level,
            list(logger.handlers),
        )

    config, frame = {**LINE, "sections": "summary"}, FRAME.copy()
    build(tmp_path / "plain", config, "html,pdf", frame)
    with matplotlib.rc_context(
        {"text.usetex": True, "lines.marker": "x", "figure.autolayout": True, "path.sketch": (1, 9, 2)}
    ):
        before = settings()
        build(tmp_path / "styled", config, "html,pdf", frame)
        assert settings() == before
    assert snapshot(tmp_path / "plain") == snapshot(tmp_path / "styled")
    assert frame.equals(FRAME)


@pytest.mark.parametrize("config", sorted((ROOT / "examples").glob("*/config.yaml")), ids=lambda path: path.parent.name)
def test_every_example_builds(tmp_path, config):
    made = reportgen.build(config, output=tmp_path, formats="html,json", strict=True)
    assert made.status == 0
    assert made.analyses[0]["steps"] or config.parent.name == "anscombe"


def test_a_build_shows_only_its_status_and_paths(tmp_path):
    config = {"data": {"columns": {"x": [1, 2, 3, 4], "y": [2, 1, 5, 6]}}, "response": "y", "predictors": "x"}
    made = reportgen.build(config | {"name": "out"}, output=tmp_path, formats=["json"])
    assert repr(made) == f"<Build status 0, paths: {tmp_path / 'out.json'}>"
