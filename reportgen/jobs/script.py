"""Marking one student's script, from their tables to their feedback sheet. It can run in a worker process."""

from dataclasses import dataclass, replace

from reportgen.config.formats import FormatName
from reportgen.config.job import Job
from reportgen.document.compose import Composer
from reportgen.document.model import Document
from reportgen.exercises.answers import answer_cells
from reportgen.exercises.marking.feedback import feedback
from reportgen.exercises.marking.judging import marks_of
from reportgen.exercises.marking.marks import Mark, points_in, total_of, with_deductions_capped
from reportgen.exercises.paper import sheet_and_key
from reportgen.jobs.folder import mark_of
from reportgen.jobs.make import fitted
from reportgen.jobs.marks_table import Edits
from reportgen.jobs.task import Task
from reportgen.writers.formats import format_named
from reportgen.writers.order import Order


@dataclass(frozen=True)
class Marked:
    marks: list[Mark]
    total: float | None  # None for a student who returned nothing
    answers: dict[str, str]  # the key's, to compare with those that were built
    files: dict[str, bytes]


def page_formats(job: Job) -> list[FormatName]:
    return [name for name in dict.fromkeys(job.config.formats) if name in ("html", "pdf")] or ["html"]


def pages(document: Document, stem: str, job: Job) -> dict[str, bytes]:
    order = Order(job, mark_of(job), "worksheet", "worksheet", stem=stem)
    written = (each for name in page_formats(job) for each in format_named(name).write(document, order).items())
    return {stem + ending: content() if callable(content) else content for ending, content in written}


def mark_script(
    task: Task, typed: dict[str, str] | None, edits: Edits, stem: str, *, fits_another_sheet: bool
) -> Marked:
    composer = Composer(task.job, student=task.student)
    sheet, key = sheet_and_key(composer, fitted(task))
    marks = with_deductions_capped(
        [replace(each, by_teacher=edits.marks.get(each.column, "")) for each in marks_of(key, typed, composer.words)]
    )
    if fits_another_sheet:  # no slip explains them
        marks = [replace(each, slip="") for each in marks]
    if (total := points_in(edits.total)) is None:
        total = total_of(marks)
    if total is None and typed is None:
        return Marked(marks, None, answer_cells(key), {})
    document = feedback(sheet.title, key, marks, total or 0, composer.words)
    return Marked(marks, total or 0, answer_cells(key), pages(document, stem, task.job))
