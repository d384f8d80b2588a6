"""One name's build: skipping what is up to date, drafting the rest, and publishing all of it at once."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from reportgen.config.job import Job
from reportgen.errors import OutputError, ReportgenError
from reportgen.jobs.changes import changes, summary
from reportgen.jobs.claims import Claims
from reportgen.jobs.destination import Destination
from reportgen.jobs.fingerprint import digest, file_digest
from reportgen.jobs.ledger import Ledger, Record
from reportgen.jobs.listing import MOST_LISTED, by_folder
from reportgen.jobs.naming import job_name
from reportgen.jobs.outcome import Build
from reportgen.jobs.superseded import departures
from reportgen.jobs.swap import Swap, draft_of, has_unfinished
from reportgen.jobs.task import Made, Task


class SavedMeanwhileError(OutputError):
    """The documents of one build were made from different versions of a file."""

    def __init__(self, name: object) -> None:
        super().__init__(f"{name} kept changing during the build, so nothing was written. Build again.")


class Publisher:
    def __init__(self, destination: Destination, job: Job, build: Build) -> None:
        self.destination, self.folder, self.job, self.build = destination, destination.folder, job, build
        self.records: dict[str, Record] = {}
        self.errors: dict[str, str] = {}
        self._name, self._formats = job_name(job), ",".join(sorted(set(job.config.formats)))
        self._claims = Claims(self.folder, job, self._name)
        self._has_lock = False
        self._stems: set[str] = set()
        self._arriving: dict[str, str] = {}  # each new file, and the stem of its record
        self._moves: dict[str, list[str]] = {}  # what to say of changed data
        self._results: dict[str, list[dict[str, Any]]] = {}
        self._templates: dict[str, str] = {}  # the version of each user's file that this build goes by

    def skip_all(self, fingerprint: Callable[[], str]) -> bool:
        """An idle run takes no lock, and writes nothing."""
        if has_unfinished(self.folder):
            self._lock()
        earlier = self._claims.ledger
        if not (earlier.whole and all(map(self._serves, earlier.records.values())) and earlier.whole == fingerprint()):
            self._templates.clear()
            return False
        self.records = earlier.records
        self.build.warnings += earlier.warnings
        self._report()
        return True

    def skip(self, stem: str, fingerprint: str) -> bool:
        def is_up_to_date() -> bool:
            record = self._claims.ledger.records.get(stem)
            return record is not None and record.fingerprint == fingerprint and self._serves(record)

        if not self._has_lock:  # it is taken late, so that runs which share the folder can work side by side
            if not is_up_to_date():
                return False
            self._lock()
        if is_skipped := is_up_to_date():
            self.records[stem] = self._claims.ledger.records[stem]
        return is_skipped

    def _lock(self) -> None:
        if not self._has_lock:
            self.destination.lock()
            if stuck := self.destination.stuck.get(self._claims.file):
                raise stuck
            self._claims, self._has_lock = Claims(self.folder, self.job, self._name), True

    def _serves(self, record: Record) -> bool:
        """Whether it has the wanted formats, intact and from today's templates."""
        # Results are not in the ledger, so a caller who wants them can skip only if the JSON has them.
        if self.destination.force or (self.destination.keeps_results and "json" not in self.job.config.formats):
            return False
        names = record.by_formats.get(self._formats)
        return (
            names is not None
            and self._has_current_templates(record)
            and all(self.folder.digest(name) == record.files[name] for name in names)
        )

    def _has_current_templates(self, record: Record) -> bool:
        for name in record.templates.keys() - self._templates.keys():
            self._templates[name] = file_digest(self.job.folder / name)
        return record.templates.items() <= self._templates.items()

    def add(self, task: Task, made: Made, fingerprint: str) -> None:
        who = task.group or task.student
        if made.error:
            self.fail(task.stem, made.error, "" if made.files else who)
        if not made.files:
            return
        prefix, results_file = f"{who}: " if who else "", f"{task.key_stem or task.stem}.json"
        record = Record(
            fingerprint,
            student_data=digest([each.values_digest for each in task.inputs]) if task.student else "",
            results_file=results_file,
            who=who,
            lines=[] if task.student else summary(made.analyses, prefix),
        )
        self._draft(task.stem, record, made)
        self._stems.update(filter(None, (task.stem, task.key_stem)))
        if results_file in made.files and not task.student:
            self._moves[task.stem] = [prefix + line for line in changes(self.folder.at(results_file), made.analyses)]
        if self.destination.keeps_results:
            self._results[task.stem] = made.analyses

    def add_summaries(self, root: str, made: Made, stems: tuple[str, ...] = ()) -> None:
        """The index, the booklets and the like, which stand or fall with the documents under `root`."""
        parts = {stem: record for stem, record in self.records.items() if stem.startswith(f"{root}/")}
        record = Record(
            digest({stem: part.fingerprint for stem, part in parts.items()}),
            {name: known for part in parts.values() for name, known in part.templates.items()},
        )
        self._draft(f"{root}/", record, made)
        self._stems.update(stems)

    def fail(self, stem: str, error: ReportgenError, who: str = "") -> None:
        self.errors[stem] = str(error)
        self.build.errors.append(type(error)(f"{who}: {error}") if who else error)

    def _draft(self, stem: str, record: Record, made: Made) -> None:
        self._lock()
        for path, known in made.templates.items():
            name = self._from_config(Path(path))
            record.templates[name] = known
            self.destination.inputs.add(Path(path).resolve())
            if self._templates.setdefault(name, known) != known:
                raise SavedMeanwhileError(path)
        names = sorted(made.files, key=lambda name: (name.rpartition(".")[0], name.endswith("json"), name))
        for name in names:
            record.files[name] = self.folder.draft(draft_of(self._claims.file, name), name, made.files[name])
            self._claims.take(name, record.files[name], self.destination.inputs, force=self.destination.force)
        if not made.error:
            record.by_formats[self._formats] = names
        for key in ("title", "overview", "answers", "failed_checks", "warnings"):
            setattr(record, key, getattr(made, key))
        self._keep_other_formats(record, self._claims.ledger.records.get(stem))
        self.records[stem] = record
        self._arriving |= dict.fromkeys(names, stem)

    def _from_config(self, path: Path) -> str:
        """So that the project can move."""
        return str(path.relative_to(self.job.folder) if path.is_relative_to(self.job.folder) else path.absolute())

    def _keep_other_formats(self, record: Record, earlier: Record | None) -> None:
        if earlier is None or earlier.fingerprint != record.fingerprint or not self._has_current_templates(earlier):
            return
        record.files |= {
            name: known for name, known in earlier.files.items() if name not in record.files and self.folder.has(name)
        }
        record.templates |= earlier.templates
        for formats, names in earlier.by_formats.items():
            if record.files.keys() >= set(names):
                record.by_formats.setdefault(formats, names)

    def path_of(self, name: str) -> Path:
        """Where a file of this build is for now."""
        return self.folder.at(draft_of(self._claims.file, name) if name in self._arriving else name)

    def publish(self, fingerprint: str, warnings: list[str]) -> None:
        self._lock()
        claims, earlier = self._claims, self._claims.ledger
        ledger = Ledger(claims.place, "" if self.errors else fingerprint, self.records, warnings, dict(earlier.spares))
        # Summaries come last, so that a set that is half there has none.
        arriving = sorted(self._arriving, key=lambda name: self._arriving[name].endswith("/"))
        leaving = departures(self.folder, self._name, earlier, ledger, arriving, claims.strays(self._stems))
        for name in leaving.keys() - set(arriving):  # inputs, links and other configs' files stay where they are
            path = self.folder.at(name)
            if path.resolve() in self.destination.inputs or not self.folder.digest(name) or claims.rival(name):
                del leaving[name]
        swap = Swap(self.folder, claims.file, ledger, leaving, arriving, claims.absorbed)
        if arriving or leaving or claims.absorbed or ledger != earlier:
            swap.carry_out()
        self.build.superseded += [self.folder.at(each.shelf) for each in swap.shelved]
        self._report()
        self.destination.announce(swap.shelved)

    def _report(self) -> None:
        build, tell = self.build, self.destination.listener.said
        sets = tuple(stem for stem in self.records if stem.endswith("/"))
        members = {stem for stem in self.records if stem.startswith(sets) and stem not in sets}
        is_large = sum(len(self.records[stem].files) for stem in members) > MOST_LISTED
        unlisted: dict[str, list[Path]] = {"Wrote": [], "Up to date": []}
        summaries: list[str] = []
        for stem, record in self.records.items():
            new = [name for name in record.files if name in self._arriving]
            paths = list(map(self.folder.at, new or record.by_formats.get(self._formats, [])))
            build.paths += paths
            build.failed_checks += [f"{record.who}: {check}" if record.who else check for check in record.failed_checks]
            build.warnings += record.warnings
            build.inputs |= {self.job.folder / name: known for name, known in record.templates.items()}
            if self.destination.keeps_results and record.results_file:
                build.results[stem] = (
                    self._results[stem]
                    if new
                    else json.loads(self.folder.at(record.results_file).read_bytes())["analyses"]
                )
            verb, lines = "Wrote" if new else "Up to date", [*record.lines, *self._moves.get(stem, ())]
            if is_large and stem in members:
                unlisted[verb] += paths
            else:
                (summaries if stem in sets else lines).extend(f"{verb} {path}" for path in paths)
            for line in lines:
                tell(line)
        for line in (*(line for each in unlisted.items() for line in by_folder(*each)), *summaries):
            tell(line)
        if students := {record.who for record in self.records.values() if record.student_data}:
            tell(f"The class set has a sheet and a key for {len(students)} student{'s' * (len(students) != 1)}.")
