import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from datetime import date
from pathlib import Path

import psycopg
import pytest

import reportgen
from tests.support import LINE, build, estimates, run, snapshot, write_config

PASSWORD = "s3cr@t/pa:ss"
TABLE = """CREATE TABLE t (day date, x integer, y numeric);
INSERT INTO t VALUES ('2023-01-01', 9, 0), ('2024-03-01', 1, 2), ('2024-03-02', 2, 5), ('2024-03-03', 3, 3),
('2024-03-04', 4, 8), ('2024-03-05', 5, 7), ('2024-03-06', 6, NULL)"""


@pytest.fixture(scope="module")
def postgres():
    """A real server, on a socket in a folder of its own."""
    programs = (
        next(Path("/usr/lib/postgresql").glob("*/bin"), None) or Path(shutil.which("initdb") or "missing/x").parent
    )
    if not (programs / "initdb").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            subprocess.run(
                [programs / program, "-D", "data", *arguments],
                cwd=folder,
                user=user,
                check=True,
                stdout=subprocess.DEVNULL,
            )

        call("initdb", "-U", "reader", "-A", "scram-sha-256", "--pwfile=password", "--no-sync")
        call("pg_ctl", "-w", "-l", "log", "-o", f"-k {folder} -c listen_addresses=", "start")
        try:
            with psycopg.connect(host=folder, user="reader", password=PASSWORD, dbname="postgres") as connection:
                connection.execute(TABLE)
                connection.execute("CREATE FUNCTION wipe() RETURNS int AS 'DELETE FROM t; SELECT 1' LANGUAGE sql")
            yield f"postgresql://reader:${{DB_PASSWORD}}@/postgres?host={folder}"
        finally:
            call("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture
def sqlite(tmp_path):
    with closing(sqlite3.connect(tmp_path / "d b.db")) as connection:
        connection.executescript(TABLE)
    return f"sqlite:///{tmp_path}/d b.db"


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", PASSWORD)
    return request.getfixturevalue(request.param)


def query(folder, url, sql, **params):
    return build(
        folder, {"data": {"sql": sql, "url": url, "params": params}, **LINE}, as_of=date(2024, 3, 10)
    ).analyses[0]


def test_bound_parameters_and_relative_dates(tmp_path, url):
    found = query(
        tmp_path,
        url,
        "SELECT * FROM t WHERE day >= :since AND x * 2 < :most AND 'a' <> :text;",
        since="12 weeks ago",
        most=100,
        text="'; DROP TABLE t; --",
    )
    assert (estimates(found), found["rows_dropped"]) == ([1.1, 1.3], 1)


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM t RETURNING x, y",
        "SELECT * FROM t; COMMIT; DELETE FROM t",
        "WITH a AS (SELECT 1) DELETE FROM t RETURNING x, y",
        "SELECT wipe() AS x, 1 AS y",
    ],
)
def test_a_query_cannot_write(tmp_path, url, sql):
    with pytest.raises((reportgen.ConfigError, reportgen.DataError)):
        query(tmp_path, url, sql)
    assert query(tmp_path, url, "SELECT * FROM t")["rows_read"] == 7


@pytest.mark.parametrize(
    ("password", "sql", "status"),
    [(PASSWORD, "SELECT * FROM t", 0), (PASSWORD, "SELECT nothing", 1), ("s3cr-wrong", "SELECT 1", 1)],
)
def test_no_password_shows(tmp_path, postgres, password, sql, status):
    write_config(tmp_path, data={"sql": sql, "url": postgres}, **LINE, formats=["html", "json"])
    done = run(tmp_path, "build", "config.yaml", env=os.environ | {"DB_PASSWORD": password})
    assert done.returncode == status
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert "s3cr" not in done.stdout + done.stderr
    assert b"s3cr@" not in written
    assert b"s3cr%" not in written


def test_a_query_always_runs(tmp_path, sqlite):
    write_config(tmp_path, name="out", data={"sql": "SELECT * FROM t", "url": sqlite}, **LINE, formats="json")
    run(tmp_path, "build", "config.yaml")
    assert "Up to date" in run(tmp_path, "build", "config.yaml").stdout
    before = snapshot(tmp_path / "output")
    with closing(sqlite3.connect(tmp_path / "d b.db")) as connection:
        connection.executescript("DELETE FROM t WHERE x = 9")
    assert "rows 6 → 5" in run(tmp_path, "build", "config.yaml").stdout
    assert snapshot(tmp_path / "output") != before


def test_a_missing_sqlite_file_is_not_created(tmp_path):
    with pytest.raises(reportgen.DataError, match="no such SQLite file"):
        query(tmp_path, f"sqlite:///{tmp_path}/none.db", "SELECT 1")
    assert not (tmp_path / "none.db").exists()


def test_an_unset_variable_is_named(tmp_path):
    with pytest.raises(reportgen.ConfigError, match="NO_SUCH_VARIABLE is not set"):
        query(tmp_path, "${NO_SUCH_VARIABLE}", "SELECT 1")
