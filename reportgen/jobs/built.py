"""The sheets that a config built into a folder, worked out again and checked against its ledger."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen.config.job import Job
from reportgen.errors import ConfigError, OutputError
from reportgen.jobs.claims import Claims
from reportgen.jobs.class_set import ClassSet, answer_names, paper_digest
from reportgen.jobs.fingerprint import digest
from reportgen.jobs.folder import Folder
from reportgen.jobs.naming import editions, job_name
from reportgen.jobs.reading import Snapshot, read
from reportgen.jobs.superseded import loses_answers
from reportgen.jobs.task import Inputs, Task


class BuiltSheets:
    """A class set's, or one worksheet that everybody sat."""

    def __init__(self, job: Job, folder: Folder) -> None:
        found = [edition for edition in editions(job) if edition.kind == "worksheet"]
        if len(found) != 1 or job.config.by:
            raise ConfigError("template: mark needs a config with one worksheet, and no 'by'.")
        self._job, self._edition, self._folder, self.name = job, found[0], folder, found[0].name
        self._records = Claims(folder, job, job_name(job)).ledger.records
        is_class_set = any(record.student_data for record in self._records.values())
        if (f"{self.name}/" if is_class_set else self.name) not in self._records:
            raise OutputError(
                f"{folder.path}: it holds no sheets that this config built as '{self.name}'. "
                "Name the folder that they were built in with -o, and give any --set or --as-of that the build had."
            )
        if not any(record.fingerprint for record in self._records.values()):
            raise OutputError(
                f"{folder.path}: an earlier release built these sheets, and this one would give others. "
                "Mark them from their own keys."
            )
        if is_class_set != bool(job.config.variants):
            raise self._changed("'variants' has been added or removed")
        reading = read(job, None, Snapshot(job.named_files))
        self._inputs = tuple(Inputs(selection.used(), points) for selection, points in reading.sources)
        self._class_set = ClassSet(job, self._edition, self._inputs, reading.roster) if is_class_set else None
        self.students = self._check_class(self._class_set) if self._class_set else None
        sheets = (record for stem, record in self._records.items() if record.student_data or stem == self.name)
        first = next(sheets)
        self.title, self.columns = first.title, answer_names(first.answers)

    @property
    def keys(self) -> dict[str, dict[str, str]]:
        """Each student's right answers, in a class set."""
        return {record.who: record.answers for record in self._records.values() if record.student_data}

    def _changed(self, what: str) -> OutputError:
        return OutputError(
            f"{self._job.path or 'The config'} no longer gives the sheets in {self._folder.at(self.name)}: {what}. "
            "Nothing was marked. Put the config and its files back as they were when the sheets were built."
        )

    def _check_class(self, students: ClassSet) -> list[str]:
        """Someone who joined the roster after the build has no sheet."""
        if self._records[f"{self.name}/"].answers.get("paper") != paper_digest(self._job):
            raise self._changed("the worksheet has changed")
        for record in self._records.values():
            if record.student_data and record.who not in students.stems:
                raise self._changed(f"'{record.who}' is no longer in the class")
        built = {record.who for record in self._records.values()}
        return [student for student in students.stems if student in built]

    def tasks(self, students: list[str]) -> Iterator[Task]:
        """Raises on reaching a student whose data is not what was built."""
        if self._class_set is None:
            sheet = Task(self._job, self._edition, self.name, self._inputs, self._edition.key_stem(self.name))
            yield from (replace(sheet, student=student) for student in students)
            return
        built = {record.who: record for record in self._records.values()}
        for task in self._class_set.tasks():
            if record := built.get(task.student):
                if record.student_data != _data_digest(task):
                    raise self._changed(f"the data for '{task.student}' differs")
                yield task

    def check_answers(self, task: Task, answers: dict[str, str]) -> None:
        built = self._records[task.stem].answers
        if built.keys() != answers.keys() or loses_answers(built, answers):
            raise self._changed(f"the answers for '{task.student}' differ")


def sheet_digest(task: Task) -> str:
    return digest(_data_digest(task), paper_digest(task.job))


def _data_digest(task: Task) -> str:
    """As the ledger has it for a student."""
    return digest([each.values_digest for each in task.inputs])
