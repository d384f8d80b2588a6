"""`variants`: each student's sheet, key and data, the two booklets, the answers, and a table to collect them in."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from reportgen.config.analysis import Analysis
from reportgen.config.job import Job
from reportgen.data.selection import model_columns
from reportgen.data.table import Labels, Table
from reportgen.errors import ConfigError
from reportgen.exercises.copying import copying_note
from reportgen.i18n.wording import Wording
from reportgen.jobs.dealing import Dealer, students_of
from reportgen.jobs.fingerprint import digest
from reportgen.jobs.folder import Content, mark_of
from reportgen.jobs.ledger import Record
from reportgen.jobs.make import fitted
from reportgen.jobs.naming import Edition, file_stems
from reportgen.jobs.task import Inputs, Made, Task
from reportgen.writers.plain_table import plain_table
from reportgen.writers.spreadsheet import inert, spreadsheet

BLANK = "blank-answers.csv"


def paper_digest(job: Job) -> str:
    """Of what the sheets give and ask, and for how many points. A model answer can still be reworded."""
    but_answers = {"questions": {"__all__": {"answer"}}}
    papers = (analysis.worksheet for analysis in job.config.each_analysis)
    return digest([paper.model_dump(mode="json", exclude=but_answers, exclude_defaults=True) for paper in papers])


def answer_names(cells: Mapping[str, str]) -> list[str]:
    return [name for name in cells if f"{name}_from" in cells]


class ClassSet:
    def __init__(self, job: Job, edition: Edition, inputs: tuple[Inputs, ...], roster: list[str]) -> None:
        self.job, self.edition, self.name, self._roster = job, edition, edition.name, roster
        self.booklet_stems = (f"{self.name}/students/all", f"{self.name}/keys/all")
        stems = file_stems([(student,) for student in students_of(job, roster)])
        self.stems = {student: stem for (student,), stem in stems.items()}
        self.teachers = fitted(Task(job, edition, "", inputs))
        if not all(result.rows for result in self.teachers):
            raise ConfigError(
                "variants: data.summary has no rows to vary. For sums of each student's own, give rows or "
                "data.generate, and set worksheet.given to sums, deviations or moments."
            )
        self._dealer = Dealer(job, self.teachers, inputs)

    def sheet_of(self, student: str) -> str:
        return f"{self.name}/students/{self.stems[student]}"

    def key_of(self, student: str) -> str:
        return f"{self.name}/keys/{self.stems[student]}"

    def tasks(self) -> Iterator[Task]:
        for student, inputs in self._dealer.hands(self._roster):
            yield Task(self.job, self.edition, self.sheet_of(student), inputs, self.key_of(student), student=student)

    def data_files(self, task: Task) -> dict[str, bytes]:
        """With the sheet if that shows the rows, and otherwise with the key."""
        files, analyses = {}, self.job.config.each_analysis
        for number, (analysis, inputs) in enumerate(zip(analyses, task.inputs, strict=True), 1):
            stem = task.stem if analysis.worksheet.given in (None, "rows") else task.key_stem
            files[f"{stem}{f'-{number}' * (len(analyses) > 1)}.csv"] = _data_file(analysis, inputs.table)
        return files

    def note(self, records: dict[str, Record]) -> str | None:
        return copying_note([records[self.sheet_of(student)].answers for student in self.stems])

    def summaries(self, records: dict[str, Record], path_of: Callable[[str], Path]) -> Made:
        mark, language, students = mark_of(self.job), self.job.config.language, self.stems
        rows = [{"student": inert(student), **records[self.sheet_of(student)].answers} for student in students]
        names = list(dict.fromkeys(name for row in rows for name in answer_names(row)))
        files: dict[str, Content] = {
            f"{self.name}/keys/answers.csv": spreadsheet(rows, mark),
            f"{self.name}/{BLANK}": plain_table(
                ["student", *names], ([inert(each), *[""] * len(names)] for each in students)
            ),
        }
        if "pdf" in self.job.config.formats:
            from reportgen.writers.pdf.booklet import booklet

            (sheets, keys), title = self.booklet_stems, records[self.sheet_of(next(iter(students)))].title
            key_title = Wording(language).plain("{title}: answer key", title=title)
            for stem, stem_of, heading in ((sheets, self.sheet_of, title), (keys, self.key_of, key_title)):
                # A list: the booklet is made later, when a generator would see only this loop's last `stem_of`.
                parts = [path_of(f"{stem_of(student)}.pdf") for student in students]
                files[f"{stem}.pdf"] = booklet(parts, heading, language, mark)
        if "moodle" in self.job.config.formats:
            from reportgen.writers.moodle.quiz import class_quiz

            quizzes = (path_of(f"{self.key_of(student)}.xml") for student in students)
            files[f"{self.name}/keys/moodle.xml"] = class_quiz(quizzes)
        return Made(files, answers={"paper": paper_digest(self.job)})


def _data_file(analysis: Analysis, table: Table) -> bytes:
    """Only the model's columns, and the rows' names: the teacher's table may hold more than students should see."""
    response, *others = model_columns(analysis)
    columns = {name: table.labels[name] for name in [analysis.id] if name} | {
        name: table.columns[name] for name in (*others, response) if name in table.columns
    }
    rows = (
        [inert(each.text(at)) if isinstance(each, Labels) else each.text(at) for each in columns.values()]
        for at in range(len(table))
    )
    return plain_table(list(columns), rows)
