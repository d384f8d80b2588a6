"""A run: one or more configs, built into one folder. Heavy libraries load only once there is work to do."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen.config.job import Job
from reportgen.errors import ConfigError, DataError, OutputError, ReportgenError
from reportgen.jobs.destination import Destination
from reportgen.jobs.fingerprint import digest, settings_digest
from reportgen.jobs.folder import mark_of
from reportgen.jobs.naming import Edition, check_clashes, editions
from reportgen.jobs.outcome import Build, Listener
from reportgen.jobs.publishing import Publisher, SavedMeanwhileError
from reportgen.jobs.reading import ATTEMPTS, Reading, Snapshot, read
from reportgen.jobs.task import Inputs, Made, Task
from reportgen.jobs.workers import Workers

if TYPE_CHECKING:
    import pandas as pd

# A build is a series of steps. Each starts its work when it is reached, and is the call that completes it.
Step = Callable[[], None]
Extras = Callable[[Task], dict[str, bytes]]  # files that go with a document in any format


class Run:
    """It can build more than once, with its workers kept warm."""

    def __init__(
        self,
        output: Path,
        *,
        processes: int = 1,
        force: bool = False,
        strict: bool = False,
        listener: Listener | None = None,
        owns_process: bool = False,
    ) -> None:
        self.output, self.force, self.strict = output, force, strict
        self.listener = listener or Listener()
        self.workers = Workers(processes, owns_process=owns_process)

    def close(self) -> None:
        self.workers.close()

    def build(
        self, jobs: list[Job], frame: "pd.DataFrame | None" = None, *, keeps_results: bool = False
    ) -> list[Build]:
        check_clashes(jobs)
        self.workers.expect(jobs)
        destination = Destination(jobs, self.output, self.listener, force=self.force, keeps_results=keeps_results)
        builds: dict[int, Build] = {}
        wanted = list(range(len(jobs)))
        with contextlib.closing(destination):
            for _ in range(ATTEMPTS):
                builders = {place: _Builder(self, destination, jobs[place], frame) for place in wanted}
                self._complete(builders.values())
                builds |= {place: builder.build for place, builder in builders.items()}
                wanted = [place for place in wanted if isinstance(builds[place].fatal, SavedMeanwhileError)]
        return list(builds.values())

    def _complete(self, builders: "Iterable[_Builder]") -> None:
        """Only a few steps are in flight at once, so memory stays flat."""
        waiting: deque[Step] = deque()
        for builder in builders:
            for step in builder.steps():
                waiting.append(step)
                while len(waiting) > self.workers.depth:
                    waiting.popleft()()
        while waiting:
            waiting.popleft()()


class _Builder:
    """One config's build. An error that is more than one group's stops it, with nothing published."""

    def __init__(self, run: Run, destination: Destination, job: Job, frame: "pd.DataFrame | None") -> None:
        self.run, self.job, self.frame, self.build = run, job, frame, Build()
        self.publisher = Publisher(destination, job, self.build)
        self._settings = digest(settings_digest(job), mark_of(job))

    def steps(self) -> Iterator[Step]:
        with self._stopping_on_error():
            for step in self._plan():
                yield partial(self._complete, step)
                if self.build.fatal:
                    return

    def _complete(self, step: Step) -> None:
        if not self.build.fatal:
            with self._stopping_on_error():
                step()

    @contextlib.contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        try:
            yield
        except ReportgenError as error:
            self.build.errors.append(error)
            self.build.fatal = error

    def _plan(self) -> Iterator[Step]:
        job, snapshot, planned = self.job, Snapshot(self.job.named_files), editions(self.job)
        if self.publisher.skip_all(lambda: self._whole_fingerprint(planned, snapshot.digests)):
            self.build.inputs |= snapshot.digests
            self._check_warnings(self.build.warnings)
            return
        try:
            with self.run.workers.reading(snapshot.size):
                reading = read(job, self.frame, snapshot)
        finally:
            self.build.inputs |= snapshot.digests
        self._warn(reading.warnings)
        steps = self._groups if job.config.by else self._class_set if job.config.variants else self._document
        for edition in planned:
            yield from steps(edition, reading)
        yield partial(self._publish, planned, self._whole_fingerprint(planned, reading.digests))

    def _publish(self, planned: list[Edition], fingerprint: str) -> None:
        if editions(self.job) != planned:  # a template now extends another
            raise SavedMeanwhileError("A template")
        self._check_warnings([text for record in self.publisher.records.values() for text in record.warnings])
        self.publisher.publish(fingerprint, list(self.build.warnings))
        if self.build.errors and not (self.job.config.by or self.job.config.variants):
            self.build.fatal = self.build.errors[0]  # some formats were made, but not all

    def _whole_fingerprint(self, planned: list[Edition], digests: dict[Path, str]) -> str:
        """Empty where only reading the rows can tell whether they have changed."""
        has_query = any(analysis.data and analysis.data.sql for analysis in self.job.config.each_analysis)
        if has_query or self.frame is not None:
            return ""
        return digest(self._settings, planned, list(digests.values()))

    def _fingerprint(self, task: Task) -> str:
        inputs = [each.digest for each in task.inputs]
        return digest(self._settings, task.edition, task.group, task.student, task.groups, inputs)

    def _warn(self, warnings: list[str]) -> None:
        self._check_warnings(warnings)
        self.build.warnings[:] = dict.fromkeys([*self.build.warnings, *warnings])

    def _check_warnings(self, warnings: list[str]) -> None:
        if warnings and self.run.strict:
            raise OutputError("\n".join([*dict.fromkeys(warnings), "Under --strict, a warning fails the build."]))

    def _start(self, task: Task, extras: Extras = lambda _: {}) -> Step:
        fingerprint = self._fingerprint(task)
        if self.publisher.skip(task.stem, fingerprint):
            return lambda: None
        return partial(self._receive, task, fingerprint, self.run.workers.make(task), extras)

    def _receive(self, task: Task, fingerprint: str, wait: Callable[[], Made], extras: Extras) -> None:
        made = wait()
        self.build.inputs |= {Path(path): known for path, known in made.templates.items()}
        self._check_warnings(made.warnings)
        is_alone = not (task.group or task.student)
        # A faulty template fails every document alike.
        if made.error and not made.files and (is_alone or (isinstance(made.error, ConfigError) and made.templates)):
            raise made.error
        if made.files:
            made.files |= extras(task)
        self.publisher.add(task, made, fingerprint)

    def _counted(self, name: str, count: int, steps: Iterable[Step]) -> Iterator[Step]:
        def complete(step: Step) -> None:
            step()
            self.run.listener.advanced()

        yield partial(self.run.listener.starting, name, count)
        yield from (partial(complete, step) for step in steps)

    def _document(self, edition: Edition, reading: Reading) -> Iterator[Step]:
        yield self._start(Task(self.job, edition, edition.name, _inputs(reading), edition.key_stem(edition.name)))

    def _groups(self, edition: Edition, reading: Reading) -> Iterator[Step]:
        from reportgen.jobs.groups import Groups, Key

        groups, publisher = Groups(self.job, edition, reading.sources), self.publisher
        self._warn(groups.warnings)

        def start(key: Key) -> Step:
            try:
                task = groups.task(key)
            except ReportgenError as error:
                return partial(publisher.fail, groups.stem(key), error, groups.name(key))
            return self._start(task)

        def sum_up() -> None:
            publisher.add_summaries(edition.name, groups.index(publisher.records, publisher.errors))
            if not groups.kept:
                source = reading.sources[0][0].table.source
                publisher.fail("", DataError(f"{source}: no group has enough rows. Check the data and the filters."))

        yield from self._counted(edition.name, len(groups.kept), map(start, groups.kept))
        yield sum_up

    def _class_set(self, edition: Edition, reading: Reading) -> Iterator[Step]:
        from reportgen.jobs.class_set import ClassSet

        students, publisher = ClassSet(self.job, edition, _inputs(reading), reading.roster), self.publisher

        def sum_up() -> None:
            if not publisher.errors:  # a booklet with a student missing would be handed out unnoticed
                made = students.summaries(publisher.records, publisher.path_of)
                publisher.add_summaries(edition.name, made, students.booklet_stems)
                if note := students.note(publisher.records):  # most classes have one, so it must not fail --strict
                    self.run.listener.said(note)

        steps = (self._start(task, students.data_files) for task in students.tasks())
        yield from self._counted(edition.name, len(students.stems), steps)
        yield sum_up


def _inputs(reading: Reading) -> tuple[Inputs, ...]:
    return tuple(Inputs(selection.used(), points) for selection, points in reading.sources)
