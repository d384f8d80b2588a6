"""One edition of a job: skipping what is up to date, publishing the rest, and keeping its ledger."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from reportgen.config.job import Job
from reportgen.errors import ReportgenError
from reportgen.jobs.changes import changes
from reportgen.jobs.fingerprint import file_digest
from reportgen.jobs.folder import Folder, Ledger, mark_of
from reportgen.jobs.outcome import Build, Listener
from reportgen.jobs.task import Made, Task

Record = dict[str, Any]
EXTRAS = ""  # the record of the index, the booklets and the like


class Publisher:
    def __init__(
        self, job: Job, name: str, folder: Folder, build: Build, listener: Listener, *, keeps_results: bool
    ) -> None:
        self.job, self.name, self.folder, self.build, self.listener = job, name, folder, build, listener
        self.keeps_results = keeps_results
        self.earlier = folder.ledger(name)
        self.records: dict[str, Record] = {}
        self.errors: dict[str, str] = {}
        self._misplaced: set[str] = (
            set()
        )  # results from when a worksheet was a report, which would give its answers away

    def _is_current(self, record: Record) -> bool:
        templates = ((self.job.folder / name, known) for name, known in record.get("templates", {}).items())
        return self.folder.is_intact(record["files"]) and all(file_digest(path) == known for path, known in templates)

    @property
    def _may_skip(self) -> bool:
        # Results are not kept in the ledger, so a caller who wants them can skip only if the JSON has them.
        has_results = not self.keeps_results or "json" in self.job.config.formats
        return not self.folder.force and has_results and self.earlier.config == self.folder.place_of(self.job)

    def skip_all(self, fingerprint: Callable[[], str]) -> bool:
        if not (self._may_skip and self.earlier.whole and self.earlier.whole == fingerprint()):
            return False
        if not all(map(self._is_current, self.earlier.records.values())):
            return False
        for stem, record in self.earlier.records.items():
            self._accept(stem, record, "Up to date")
        return True

    def skip(self, stem: str, fingerprint: str) -> bool:
        record = self.earlier.records.get(stem)
        if not (self._may_skip and record and record["fingerprint"] == fingerprint and self._is_current(record)):
            return False
        self._accept(stem, record, "Up to date")
        return True

    def begin(self, names: list[str]) -> None:
        """Take the lock, and note every file that may be written, before any is."""
        self.folder.lock()
        self.earlier = self.folder.ledger(self.name)
        self.folder.check_free(names, self.job, self.earlier, self.build.inputs)
        is_ours = not self.folder.is_anothers(self.earlier, self.job)
        records, claimed = (self.earlier.records, self.earlier.claimed) if is_ours else ({}, [])
        self.earlier = Ledger(self.folder.place_of(self.job), "", records, sorted({*claimed, *names}))
        self.folder.save(self.name, self.earlier)

    def publish(self, task: Task, made: Made, fingerprint: str) -> None:
        who = task.group or task.student
        self.build.inputs.update(map(Path, made.templates))
        if made.error:
            self.fail(task.stem, made.error, "" if made.files else who)
        if task.key_stem:
            self._misplaced.add(f"{task.stem}.json")
        if not made.files:
            return
        prefix = f"{who}: " if who else ""
        lasting = [] if task.student else [line if line[0] == " " else prefix + line for line in _summary(made)]
        results_name = f"{task.key_stem or task.stem}.json"
        is_compared = results_name in made.files and not task.student
        moved = (
            [prefix + line for line in changes(self.folder.path / results_name, made.analyses)] if is_compared else []
        )
        self.folder.write(made.files)
        record = {
            "fingerprint": "" if made.error else fingerprint,
            "files": _hashes(made.files),
            "templates": {
                os.path.relpath(name, self.job.folder.resolve()): file_digest(Path(name)) for name in made.templates
            },
            "who": who,
            "lines": lasting,
            **{key: getattr(made, key) for key in ("title", "overview", "answers", "failed_checks", "warnings")},
        }
        self._accept(task.stem, record, "Wrote", lasting + moved, made.analyses)

    def fail(self, stem: str, error: ReportgenError, who: str = "") -> None:
        self.errors[stem] = str(error)
        self.build.errors.append(type(error)(f"{who}: {error}") if who else error)

    def publish_extras(self, files: dict[str, bytes], failed_checks: Iterable[str] = ()) -> None:
        self.folder.write(files)
        self._accept(EXTRAS, {"files": _hashes(files), "failed_checks": list(failed_checks)}, "Wrote")

    def _accept(
        self, stem: str, record: Record, verb: str, lines: list[str] | None = None, analyses: list[Record] | None = None
    ) -> None:
        self.records[stem] = record
        who = record.get("who")
        self.build.failed_checks += [f"{who}: {check}" if who else check for check in record["failed_checks"]]
        self.build.warnings += record.get("warnings", ())
        self.build.inputs.update((self.job.folder / name).resolve() for name in record.get("templates", ()))
        paths = [self.folder.path / name for name in record["files"]]
        self.build.paths += paths
        if self.keeps_results and stem != EXTRAS:
            self.build.results[stem] = analyses or next(
                json.loads(path.read_bytes())["analyses"] for path in paths if path.suffix == ".json"
            )
        for line in [*(record.get("lines", ()) if lines is None else lines), *(f"{verb} {path}" for path in paths)]:
            self.listener.said(line)

    def finish(self, fingerprint: str, warnings: list[str], *, is_set: bool) -> None:
        """Under a folder of groups or students, whatever this build did not make is out of date."""
        current = {name for record in self.records.values() for name in record["files"]}
        stale = {name for name in self.earlier.claimed if name not in current}
        # A format that was not asked for this time is no reason to move a living document's other files.
        living = {name.rpartition(".")[0] for name in current}
        gone = stale & self._misplaced
        if is_set:
            gone |= {
                name for name in stale if name.rpartition(".")[0] not in living and name.startswith(f"{self.name}/")
            }
        for path in self.folder.supersede(self.name, gone - self._input_names(gone), mark_of(self.job)):
            self.listener.said(f"Moved aside {path}")
        stale -= gone
        if warnings:
            self.records.setdefault(EXTRAS, {"files": {}, "failed_checks": []})["warnings"] = warnings
        whole = "" if self.errors else fingerprint
        self.folder.save(
            self.name, Ledger(self.folder.place_of(self.job), whole, self.records, sorted(current | stale))
        )

    def _input_names(self, names: set[str]) -> set[str]:
        return {name for name in names if (self.folder.path / name).resolve() in self.build.inputs}


def _hashes(files: dict[str, bytes]) -> dict[str, str]:
    return {
        name: hashlib.sha256(files[name]).hexdigest()
        for name in sorted(files, key=lambda name: (name.rpartition(".")[0], name.endswith("json"), name))
    }


def _summary(made: Made) -> list[str]:
    lines = []
    for analysis in made.analyses:
        lines.append(
            f"{analysis['equation']}   (R² ≈ {analysis['r_squared']:.3f}; "
            f"{analysis['n']} of {analysis['rows_read']} rows used)"
        )
        for part in analysis["rows_left_out"]:
            rows = ", ".join(map(str, part["rows"][:10])) + ", …" * (part["count"] > 10)
            lines.append(
                f"  Left out {part['count']} ({part['reason'].replace('_', ' ')}): "
                f"source row{'s' * (part['count'] > 1)} {rows}"
            )
        if codes := [finding["code"] for finding in analysis["findings"]]:
            lines.append(f"  Findings: {', '.join(codes)}")
    return lines
