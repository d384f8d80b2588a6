"""A read-only SQL query. No password may reach a message."""

import os
import re
import tempfile
from pathlib import Path

from reportgen.config.job import Job
from reportgen.config.query import Query, bound_value
from reportgen.data.cells import RawTable
from reportgen.data.header import place_columns
from reportgen.data.sql.address import backend_of, expanded, scrubbed, secrets_of, sqlite_file
from reportgen.data.sql.process import running
from reportgen.data.sql.request import Failure, Request, Run, Wanted
from reportgen.data.sql.statement import parse_statement
from reportgen.data.table import QUERY, Needs
from reportgen.errors import ConfigError, DataError

_EXTRAS = {"postgresql": "postgres", "mysql": "mysql"}


def read_query(options: Query, needs: Needs, job: Job) -> RawTable:
    request = _request(options, job)
    with running(request) as worker:
        # These load while the worker does.
        import pyarrow as pa

        from reportgen.data.arrow import read_arrow
        from reportgen.data.sql.columns import column_of

        columns: dict[str, list[Run]] = {}
        while (message := worker.receive()) is not None:
            if isinstance(message, ConfigError):
                raise message
            if isinstance(message, Failure):
                raise _out_of_time(options) if worker.is_late() else _explained(message, options, request)
            if isinstance(message, tuple):
                places = place_columns(message, needs, QUERY)
                columns = {name: [] for name in places}
                worker.send([Wanted(place, needs.is_text(name)) for name, place in places.items()])
            else:
                for runs, run in zip(columns.values(), message, strict=True):
                    runs.append(run)
    arrays = {name: column_of(columns.pop(name)) for name in list(columns)}
    return read_arrow(pa.Table.from_arrays(list(arrays.values()), list(arrays)), needs, QUERY)


def _request(options: Query, job: Job) -> Request:
    assert options.sql is not None and options.url is not None
    url = expanded(options.url)
    backend = backend_of(url)
    statement = parse_statement(options.sql, backend, options.params)
    path = None
    if backend == "sqlite" and (name := sqlite_file(url)):
        if not job.locate(name).is_file():
            raise DataError(f"{job.locate(name)}: there is no such SQLite file. Correct data.url.")
        path = str(job.locate(name).resolve())
    params = {name: bound_value(options.params[name], job.as_of) for name in statement.parameters}
    scratch = str(Path(tempfile.gettempdir(), f"reportgen-{os.urandom(8).hex()}"))
    return Request(url, path, str(Path.cwd()), scratch, statement, params, options.timeout)


def _out_of_time(options: Query) -> DataError:
    return DataError(
        f"{QUERY}: no result within {options.timeout:g} s. The database may be out of reach, a table locked "
        "or the query slow. To wait longer, raise data.timeout, which is in seconds."
    )


def _explained(failure: Failure, options: Query, request: Request) -> ConfigError | DataError:
    cause = scrubbed(failure.cause, secrets_of(str(options.url), options.params))
    lines = cause.replace('DECLARE "described" CURSOR FOR ', "").splitlines()  # PostgreSQL quotes the query as sent
    cause = " ".join(map(str.strip, lines[:2])).rstrip(".?")
    backend = backend_of(request.url)
    if failure.lacks_driver:
        extra = _EXTRAS.get(backend, "sql")
        install = f'In the reportgen folder, run: pip install ".[{extra}]". A wheel goes in place of the dot.'
        is_ours = re.search("sqlalchemy|apsw|psycopg(?!2)|pymysql", cause)
        return ConfigError(f"data.url: its driver is not installed ({cause}). {install if is_ours else 'Install it.'}")
    mend = "Check data.sql, data.url and data.params."
    if untyped := re.search(r"determine data type of parameter \$(\d+)", cause):
        name = request.statement.parameters[int(untyped[1]) - 1]
        mend = f"Give :{name} a type where it first stands, as in :{name}::text or :{name}::date."
    elif request.params and re.search("does not exist: |invalid input syntax", cause):
        mend = "In data.params, a value in quotes is text, and a number without them is a number."
    return DataError(f"{QUERY} failed: {cause}. {mend}")
