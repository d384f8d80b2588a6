"""A SQLite table to start a config from."""

from pathlib import Path
from urllib.parse import quote

from reportgen.config.load import load_job
from reportgen.data.files import SQLITE_SIGNATURE
from reportgen.data.read import read_table
from reportgen.data.sql.address import backend_of, sqlite_file
from reportgen.data.table import Needs, Table
from reportgen.errors import ConfigError, DataError, quoted, suggestion


def file_named(data: str) -> Path:
    """DATA is a path, or a SQLite file's URL. Another URL is not repeated, since it may hold a password."""
    if "://" not in data:
        return Path(data)
    if not (data.startswith("sqlite") and backend_of(data) == "sqlite" and (name := sqlite_file(data))):
        raise ConfigError(
            "init reads a file or a SQLite database. For a database on a server, export your query's rows as CSV and "
            "start from that. Then put this in the config in place of its data: {sql: QUERY, url: URL}"
        )
    return Path(name)


def is_database(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(SQLITE_SIGNATURE)) == SQLITE_SIGNATURE
    except OSError:  # the reader of files explains it
        return False


def url_of(path: str) -> str:
    return f"sqlite:///{quote(path, safe='/: ')}"


def whole_table(path: Path, wanted: str | None) -> tuple[Table, str]:
    """Its rows, and the query that gives them."""
    tables = _names(path, "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'")
    if not tables:
        raise DataError(f"{path.name}: the database has no table.")
    if wanted is None and len(tables) > 1:
        raise ConfigError(f"{path.name}: choose one of its tables with --table. It has {quoted(tables)}.")
    name = tables[0] if wanted is None else wanted
    if name not in tables:
        raise DataError(f"{path.name}: there is no table '{name}'.{suggestion(name, tables)} It has {quoted(tables)}.")
    columns = _names(path, "SELECT name FROM pragma_table_info('{}')".format(name.replace("'", "''")))
    query = 'SELECT * FROM "{}"'.format(name.replace('"', '""'))
    return _read(path, query, Needs(inferred=tuple(columns))), query


def _names(path: Path, query: str) -> list[str]:
    found = _read(path, query, Needs(labels=("name",)))
    return [found.labels["name"].text(row) for row in range(len(found))]


def _read(path: Path, query: str, needs: Needs) -> Table:
    source = {"sql": query, "url": url_of(path.resolve().as_posix()), "totals_row": False}
    job = load_job({"data": source, "response": "y", "predictors": "x"})  # the model is never fitted
    (analysis,) = job.config.each_analysis
    assert analysis.data is not None
    return read_table(analysis.data, needs, job)
