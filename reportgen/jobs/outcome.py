"""What a build did, as it happens and at the end."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reportgen.errors import ReportgenError

CHECK_FAILED = 3
MOST_PATHS_SHOWN = 6


@dataclass(repr=False)
class Build:
    """The outcome of one config."""

    paths: list[Path] = field(default_factory=list)
    """Every current output, whether it was written now or was already up to date."""
    results: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """For each document, by its name in the output folder, the results of its analyses."""
    failed_checks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[ReportgenError] = field(default_factory=list)
    fatal: ReportgenError | None = None
    """The one of the errors, if any, that was more than a single group's."""
    superseded: list[Path] = field(default_factory=list)
    """Where each file that was moved aside now is."""
    inputs: dict[Path, str] = field(default_factory=dict)
    """The hash of each file as it was read. It is empty for one that was looked for and not found."""

    @property
    def analyses(self) -> list[dict[str, Any]]:
        """The results of the first document."""
        return next(iter(self.results.values()), [])

    @property
    def status(self) -> int:
        return max((error.status for error in self.errors), default=CHECK_FAILED if self.failed_checks else 0)

    def __repr__(self) -> str:
        paths = [str(path) for path in self.paths[:MOST_PATHS_SHOWN]]
        more = [f"and {len(self.paths) - len(paths)} more"] if len(self.paths) > len(paths) else []
        counts = {name: len(getattr(self, name)) for name in ("errors", "failed_checks", "warnings")}
        notes = "".join(f", {name}: {count}" for name, count in counts.items() if count)
        return f"<Build status {self.status}{notes}, paths: {', '.join([*paths, *more]) or 'none'}>"


class Listener:
    """Hears of a build's progress. This one keeps quiet."""

    def starting(self, name: str, count: int) -> None:
        """Several documents are about to be made."""

    def advanced(self) -> None:
        """One more of them is done."""

    def said(self, line: str) -> None:
        """A result, or a file that was written."""


def worst_status(builds: list[Build]) -> int:
    return min((build.status for build in builds), key=(2, 1, CHECK_FAILED, 0).index, default=0)
