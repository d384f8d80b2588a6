"""`init`: a short config that builds as it stands."""

import os
from itertools import islice
from pathlib import Path
from typing import Any

from reportgen.config.load import load_job
from reportgen.errors import ConfigError, DataError, ReportgenError
from reportgen.jobs.describe import describe, kind_of
from reportgen.jobs.starter import analysis, database, teaching
from reportgen.jobs.starter.columns import Columns
from reportgen.jobs.starter.draft import Draft, Key, UnsuitedError, as_yaml, settings, written

MOST_TRIES = 12
# Each yields drafts, the likeliest first. The command's own list of these names spares its help the imports.
RECIPES = {
    "report": analysis.report,
    "handout": teaching.handout,
    "slides": teaching.slides,
    "exam": teaching.exam,
    "quiz": teaching.quiz,
    "outliers": teaching.outliers,
    "interaction": teaching.interaction,
    "calibration": analysis.calibration,
    "savings": analysis.savings,
    "alarm": analysis.alarm,
    "gap": analysis.gap,
    "forecast": analysis.forecast,
    "clusters": analysis.clusters,
    "compare": analysis.compare,
}


def _path_from(config: Path, data: Path) -> str:
    try:
        return Path(os.path.relpath(data.resolve(), config.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return data.resolve().as_posix()


def _source(columns: Columns, path: str) -> dict[str, Any]:
    if columns.query:
        return {"sql": columns.query, "url": database.url_of(path)}
    return {"file": path, **columns.reading_keys}


def _first_that_builds(data: Path, columns: Columns, job: str) -> Draft:
    faults: list[ReportgenError] = []
    source = _source(columns, data.resolve().as_posix())
    for draft in islice(RECIPES[job](columns), MOST_TRIES):
        try:
            list(describe(load_job({"data": source, **settings(draft)})))
        except ReportgenError as error:
            faults.append(error)
        else:
            return draft
    raise faults[0] if faults else UnsuitedError("a column of numbers and one other column")


def starter_config(
    data: Path | None, config: Path, job: str = "report", response: str | None = None, table: str | None = None
) -> str:
    heading = f"# Build with: reportgen build {config.name}\n"
    if data is None:
        if job not in teaching.WITHOUT_A_TABLE:
            raise ConfigError(
                f"Name a table. Only these can make up their data: {', '.join(teaching.WITHOUT_A_TABLE)}."
            )
        return f"{heading}\n{written(teaching.made_up(job, response or 'mark'))}"
    columns = Columns(data, response, table)
    try:
        draft = _first_that_builds(data, columns, job)
    except UnsuitedError as need:
        kinds = ", ".join(
            f"'{name}' is {kind_of(column).split(':')[0]}" for name, column in islice(columns.all.items(), 12)
        )
        subject = "a regression" if job == "report" else f"--for {job}"
        raise DataError(f"{data.name}: {subject} needs {need}. Here {kinds}.") from None
    heading += "# The table's columns:\n"
    for name, column in columns.all.items():
        kind = "needs a setting or a correction" if name in columns.faulty else kind_of(column)
        heading += f"#   {as_yaml(name)}: {' '.join(kind.splitlines())}\n"
    keys = _source(columns, _path_from(config, data))
    source = Key("data", keys if len(keys) > 1 else keys["file"])
    return f"{heading}\n{written([source, *draft])}"
