"""One unit of a job, and what making it gives. Both pass between processes."""

import hashlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from reportgen.config.job import Job
from reportgen.errors import ReportgenError
from reportgen.jobs.fingerprint import digest
from reportgen.jobs.naming import Edition

if TYPE_CHECKING:
    from reportgen.data.table import Table


@dataclass(frozen=True)
class Inputs:
    table: "Table"
    points: "Table | None"

    @property
    def digest(self) -> str:
        from reportgen.jobs.sources import content_digest

        table, points = self.table, self.points
        rows = hashlib.sha256(table.rows.data).hexdigest()
        return digest(
            table.source, table.digest, rows, table.left_out, table.reading, points and content_digest(points)
        )


@dataclass(frozen=True)
class Task:
    """A whole document, or one group's or one student's."""

    job: Job
    edition: Edition
    stem: str  # the path of its files in the output folder, less the ending
    inputs: tuple[Inputs, ...]  # one for each analysis
    key_stem: str = ""  # a worksheet's key
    group: str = ""
    student: str = ""
    groups: int = 1

    @property
    def file_names(self) -> list[str]:
        formats = dict.fromkeys(self.job.config.formats)
        if not self.key_stem:
            return [f"{self.stem}.{ending}" for ending in formats]
        sheet = [f"{self.stem}.{ending}" for ending in formats if ending != "json"]  # the results hold the answers
        return sheet + [f"{self.key_stem}.{ending}" for ending in formats]


@dataclass
class Made:
    files: dict[str, bytes] = field(default_factory=dict)
    title: str = ""
    analyses: list[dict[str, Any]] = field(default_factory=list)  # the results
    overview: list[dict[str, Any]] = field(default_factory=list)  # the few of them that an index shows
    answers: dict[str, str] = field(default_factory=dict)
    failed_checks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    templates: list[str] = field(default_factory=list)  # the user's files that were read
    error: ReportgenError | None = None
