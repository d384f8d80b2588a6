import os
import pty
import subprocess

import pytest

from tests.support import COMMAND, FIVE_CSV, LINE, RIVER, run, snapshot, write_config


def test_build_prints_the_line_and_each_path(tmp_path):
    write_config(tmp_path, **RIVER, title="Snow & river!")
    done = run(tmp_path, "build", "config.yaml")
    assert done.stdout.startswith("yield ≈ −0.571 + 0.543 × water")
    assert done.stdout.splitlines()[-3:] == [f"Wrote output/snow-river.{ending}" for ending in ("html", "pdf", "json")]
    assert (done.returncode, done.stderr) == (0, "")


def test_the_worst_status_wins_and_good_configs_still_build(tmp_path):
    write_config(tmp_path, "0", **RIVER, name="a")
    write_config(tmp_path, "3", **RIVER, name="b", checks={"min_rows": 99})
    write_config(tmp_path, "1", **RIVER | {"response": "nothing"}, name="c")
    write_config(tmp_path, "2", **RIVER, nonsense=1)
    statuses = [run(tmp_path, "build", *"0312"[:count], "--format", "json", "-q").returncode for count in (4, 3, 2, 1)]
    assert (statuses, sorted(snapshot(tmp_path / "output"))) == ([2, 1, 3, 0], ["a.json", "b.json"])


def test_strict_turns_a_warning_into_a_failure(tmp_path):
    write_config(tmp_path, **RIVER, exclude={"rows": [99]}, formats="json")
    assert run(tmp_path, "build", "config.yaml", "--strict").returncode == 1
    assert not (tmp_path / "output").exists()
    assert [run(tmp_path, "build", "config.yaml", *more).returncode for more in ([], ["--strict"])] == [0, 1]


def test_help_errors_and_idle_runs_import_nothing_heavy(tmp_path):
    write_config(tmp_path, **RIVER, sections="summary")
    run(tmp_path, "build", "config.yaml")
    for arguments in (["--help"], ["build", "config.yaml", "--set", "paper=a9"], ["build", "config.yaml"]):
        log = run(tmp_path, *arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        imported = {line.split("|")[-1].strip() for line in log.splitlines()}
        assert "click" in imported
        assert not imported & {"numpy", "pandas", "matplotlib", "weasyprint"}


@pytest.mark.parametrize(
    "content",
    [FIVE_CSV, "Survey\n\nId;Name;Taille: cm;no\n1;a;1,5;2\n2;b;2,5;5\n3;c;3;3\n", "a  b\n1  2\n2  5\n3  3\n"],
)
def test_init_writes_a_config_that_builds_and_never_overwrites(tmp_path, content):
    (tmp_path / "my data.csv").write_text(content)
    assert run(tmp_path, "init", "my data.csv").returncode == 0
    assert run(tmp_path, "build", "config.yaml", "--format", "json").returncode == 0
    (tmp_path / "config.yaml").write_text("mine")
    assert (run(tmp_path, "init", "my data.csv").returncode, (tmp_path / "config.yaml").read_text()) == (1, "mine")


def test_check_shows_the_table_as_understood(tmp_path):
    (tmp_path / "d.csv").write_text("x;y\n1;2,5%\n2;5%\n3;\n4;9,7%\n")
    write_config(tmp_path, data="d.csv", **LINE)
    shown = run(tmp_path, "check", "config.yaml").stdout
    for part in ("decimal: ','", "y: number (%)", "9.7", "Left out (a missing value): source row 4."):
        assert part in shown
    assert run(tmp_path, "check", "config.yaml", "--set", "checks.coefficients.q.min=0").returncode == 2
    assert not (tmp_path / "output").exists()


def test_a_terminal_gets_a_progress_bar(tmp_path):
    write_config(tmp_path, **RIVER, template="worksheet", variants={"count": 3}, formats="json")
    screen, terminal = pty.openpty()
    subprocess.run(
        [*COMMAND, "build", "config.yaml"], cwd=tmp_path, stderr=terminal, stdout=subprocess.DEVNULL, check=True
    )
    os.close(terminal)
    assert b"3/3" in os.read(screen, 10_000)
    os.close(screen)


def test_the_locale_changes_nothing(tmp_path):
    write_config(tmp_path, **RIVER, formats="json")
    run(tmp_path, "build", "config.yaml", "-o", "a")
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run(tmp_path, "build", "config.yaml", "-o", "b", env=plain).returncode == 0
    assert snapshot(tmp_path / "a") == snapshot(tmp_path / "b")


def test_a_large_set_is_summed_up_by_folder(tmp_path):
    write_config(
        tmp_path, **RIVER, name="a", template="worksheet", variants={"count": 6, "seed": 1}, formats=["html", "json"]
    )
    for verb in ("Wrote", "Up to date"):
        lines = run(tmp_path, "build", "config.yaml", "--jobs", 1).stdout.splitlines()
        assert [line for line in lines if not line.startswith("A classmate")] == [
            f"{verb} 12 files in output/a/keys (6 html, 6 json)",
            f"{verb} 12 files in output/a/students (6 csv, 6 html)",
            f"{verb} output/a/blank-answers.csv",
            f"{verb} output/a/keys/answers.csv",
            "The class set has a sheet and a key for 6 students.",
        ]
