"""A run: one or more configs, built into one folder. Heavy libraries load only once there is work to do."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen.config.job import Job
from reportgen.errors import ConfigError, DataError, OutputError, ReportgenError
from reportgen.jobs.fingerprint import digest, file_digest, settings_digest
from reportgen.jobs.folder import Folder
from reportgen.jobs.naming import Edition, editions
from reportgen.jobs.outcome import Build, Listener
from reportgen.jobs.publishing import EXTRAS, Publisher
from reportgen.jobs.task import Inputs, Made, Task
from reportgen.jobs.workers import Workers

if TYPE_CHECKING:
    import pandas as pd

    from reportgen.jobs.sources import Sourced

# A build is a series of steps. Each starts its work when it is reached, and is the call that completes it.
Step = Callable[[], None]


def check_clashes(jobs: list[Job]) -> None:
    owners: dict[str, Job] = {}
    for job in jobs:
        for edition in editions(job):
            for stem in filter(None, (edition.name, edition.key_stem(edition.name))):
                if (other := owners.setdefault(stem.casefold(), job)) is not job:
                    raise ConfigError(
                        f"{other.path} and {job.path} would both write '{stem}'. Give one of them another name."
                    )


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
        inputs = {path.resolve() for job in jobs for path in (*job.named_files, *filter(None, [job.path]))}
        with contextlib.closing(Folder(self.output, force=self.force)) as folder:
            builders = [_Builder(self, job, folder, Build(inputs=set(inputs)), frame, keeps_results) for job in jobs]
            # Only a few steps are in flight at once, so memory stays flat.
            waiting: deque[tuple[_Builder, Step]] = deque()
            for builder in builders:
                for step in builder.steps():
                    waiting.append((builder, step))
                    while len(waiting) > self.workers.depth:
                        _Builder.complete(*waiting.popleft())
            for builder, step in waiting:
                builder.complete(step)
        return [builder.build for builder in builders]


class _Builder:
    def __init__(
        self, run: Run, job: Job, folder: Folder, build: Build, frame: "pd.DataFrame | None", keeps_results: bool
    ) -> None:
        self.run, self.job, self.folder, self.build, self.frame = run, job, folder, build, frame
        self.keeps_results = keeps_results
        self._digests: dict[Path, str] = {}

    def complete(self, step: Step) -> None:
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

    def steps(self) -> Iterator[Step]:
        with self._stopping_on_error():
            for edition in editions(self.job):
                publisher = Publisher(
                    self.job, edition.name, self.folder, self.build, self.run.listener, keeps_results=self.keeps_results
                )
                if self._reads_only_files and publisher.skip_all(self._fingerprint):
                    self._check_warnings(self.build.warnings)
                    continue
                self.run.workers.start()
                steps = (
                    self._groups
                    if self.job.config.by
                    else self._class_set
                    if self.job.config.variants
                    else self._document
                )
                for step in steps(edition, publisher):
                    if self.build.fatal:
                        return
                    yield step
        self.__dict__.pop("_sources", None)

    @property
    def _reads_only_files(self) -> bool:
        return self.frame is None and not any(
            analysis.data and analysis.data.sql for analysis in self.job.config.each_analysis
        )

    def _digest(self, path: Path) -> str:
        if path not in self._digests:
            self._digests[path] = file_digest(path)
        return self._digests[path]

    @cached_property
    def _settings(self) -> str:
        return settings_digest(self.job)

    def _fingerprint(self) -> str:
        return (
            digest(self._settings, [self._digest(path) for path in self.job.named_files])
            if self._reads_only_files
            else ""
        )

    @cached_property
    def _sources(self) -> "list[Sourced]":
        with ThreadPoolExecutor(1) as pool:
            hashing = pool.submit(self._fingerprint)  # a large file is hashed while it is read
            from reportgen.jobs.sources import read_sources

            def digest_of(path: Path) -> str:
                hashing.result()
                return self._digest(path)

            return read_sources(self.job, digest_of, self.frame)

    def _read(self) -> "tuple[list[Sourced], list[str]]":
        return self._sources, self._noted(warning for selection, _ in self._sources for warning in selection.warnings)

    def _noted(self, found: Iterable[str]) -> list[str]:
        warnings = list(dict.fromkeys(found))
        self._check_warnings(warnings)
        self.build.warnings += warnings
        return warnings

    def _check_warnings(self, warnings: list[str]) -> None:
        if warnings and self.run.strict:
            raise OutputError("\n".join([*warnings, "Under --strict, a warning fails the build."]))

    def _task_fingerprint(self, task: Task) -> str:
        return digest(self._settings, task.group, task.student, task.groups, [inputs.digest for inputs in task.inputs])

    def _made(self, wait: Callable[[], Made]) -> Made:
        made = wait()
        self._check_warnings(made.warnings)
        if isinstance(made.error, ConfigError) and made.templates:  # a faulty template fails every document alike
            self.build.inputs.update(map(Path, made.templates))
            raise made.error
        return made

    def _document(self, edition: Edition, publisher: Publisher) -> Iterator[Step]:
        sources, warnings = self._read()
        inputs = tuple(Inputs(selection.used(), points) for selection, points in sources)
        task = Task(self.job, edition, edition.name, inputs, edition.key_stem(edition.name))
        fingerprint = self._task_fingerprint(task)
        if publisher.skip(task.stem, fingerprint):
            return
        self.folder.check_free(task.file_names, self.job, publisher.earlier, self.build.inputs)
        wait = self.run.workers.make(task)

        def publish() -> None:
            made = self._made(wait)
            if made.error and not made.files:
                raise made.error
            publisher.begin(task.file_names)
            publisher.publish(task, made, fingerprint)
            publisher.finish(self._fingerprint(), warnings, is_set=False)
            if made.error:
                raise self.build.errors.pop()

        yield publish

    def _each(self, name: str, tasks: Iterable[Task], count: int, publisher: Publisher) -> Iterator[Step]:
        listener = self.run.listener

        def publish(task: Task, fingerprint: str, wait: Callable[[], Made]) -> None:
            publisher.publish(task, self._made(wait), fingerprint)
            listener.advanced()

        yield lambda: listener.starting(name, count)
        for task in tasks:
            fingerprint = self._task_fingerprint(task)
            if publisher.skip(task.stem, fingerprint):
                yield listener.advanced
                continue
            yield partial(publish, task, fingerprint, self.run.workers.make(task))

    def _groups(self, edition: Edition, publisher: Publisher) -> Iterator[Step]:
        sources, warnings = self._read()
        from reportgen.jobs.groups import Groups

        groups = Groups(self.job, edition, sources)
        warnings += self._noted(groups.warnings)
        names = [name for key in groups.kept for name in groups.outline(key).file_names]
        publisher.begin([*names, *groups.extra_names])
        yield from self._each(edition.name, groups.tasks(), len(groups.kept), publisher)

        def finish() -> None:
            alerts = groups.vanished()
            publisher.publish_extras(groups.index_files(publisher.records, publisher.errors, alerts), map(str, alerts))
            if not groups.kept:
                publisher.fail(
                    EXTRAS,
                    DataError(
                        f"{sources[0][0].table.source}: no group has enough rows. Check the data and the filters."
                    ),
                )
            publisher.finish(self._fingerprint(), warnings, is_set=True)

        yield finish

    def _class_set(self, edition: Edition, publisher: Publisher) -> Iterator[Step]:
        sources, warnings = self._read()
        from reportgen.jobs.class_set import ClassSet

        students = ClassSet(self.job, edition, tuple(Inputs(selection.used(), points) for selection, points in sources))
        names = [name for student in students.students for name in students.outline(student).file_names]
        publisher.begin([*names, *students.extra_names])
        yield from self._each(edition.name, students.tasks(), len(students.students), publisher)

        def finish() -> None:
            if not publisher.errors:  # a booklet with a student missing would be handed out unnoticed
                publisher.publish_extras(students.extra_files(publisher.records, self.folder.path))
            publisher.finish(self._fingerprint(), warnings, is_set=True)

        yield finish
