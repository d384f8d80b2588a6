"""Making one task's files, from its tables to their bytes."""

from collections.abc import Callable

from reportgen.config.summary import SUMMARY
from reportgen.document.compose import Composer
from reportgen.document.index import overview
from reportgen.document.model import Document
from reportgen.errors import ReportgenError
from reportgen.fitting.result import Result, analyse
from reportgen.fitting.summarised import Summarised
from reportgen.jobs.folder import mark_of
from reportgen.jobs.task import Made, Task
from reportgen.writers.formats import format_named
from reportgen.writers.order import Order
from reportgen.writers.pdf.printing import NoPangoError, Printer


def fitted(task: Task) -> list[Result]:
    results: list[Result] = []
    analyses = task.job.config.each_analysis
    for number, (analysis, inputs) in enumerate(zip(analyses, task.inputs, strict=True), 1):
        try:
            if analysis.data and analysis.data.summary and inputs.table.source == SUMMARY:  # and no frame in its place
                results.append(Summarised(analysis, analysis.data.summary, inputs.points))
            else:
                results.append(analyse(analysis, inputs.table, inputs.points))
        except ReportgenError as error:
            raise (
                type(error)(f"{analysis.title or f'Analysis {number}'}: {error}") if len(analyses) > 1 else error
            ) from None
    return results


def make(task: Task, printer: Printer | None = None) -> Made:
    """An error is returned and not raised, so that one group can fail alone."""
    order = Order(task.job, mark_of(task.job), task.edition.template, task.edition.kind, printer)
    made = Made(warnings=order.warnings, templates=order.own_files.seen)
    try:
        _write(_compose(task, order, made), task.stem if task.key_stem else None, order, made)
    except NoPangoError as error:
        made.error = error
    except ReportgenError as error:
        return Made(error=error, templates=made.templates)
    return made


def _compose(task: Task, order: Order, made: Made) -> dict[str, Document]:
    """The task's documents by their stems. What the rest of the job needs of them goes into `made`."""
    has_prose = any(format_named(name).has_prose for name in task.job.config.formats)
    results, composer = fitted(task), Composer(task.job, task.group, task.student, task.groups, has_prose)
    if task.key_stem:
        from reportgen.exercises.answers import answer_cells
        from reportgen.exercises.paper import sheet_and_key

        documents = dict(zip((task.stem, task.key_stem), sheet_and_key(composer, results), strict=True))
        made.answers = answer_cells(documents[task.key_stem])
    else:
        documents = {task.stem: composer.document(results, order.kind, with_spares=order.has_own_template)}
    whole = documents[task.key_stem or task.stem]
    made.title = documents[task.stem].title
    made.failed_checks = list(map(str, whole.alerts))
    made.analyses = [dict(chapter.results) for chapter in whole.analyses]
    made.overview = [overview(result, composer.words) for result in results]
    return documents


def _write(documents: dict[str, Document], sheet: str | None, order: Order, made: Made) -> None:
    formats = sorted(map(format_named, dict.fromkeys(order.job.config.formats)), key=lambda each: not each.starts_first)
    files: dict[str, bytes | Callable[[], bytes]] = {}
    for stem, document in documents.items():
        order.stem = stem
        for each in formats:
            if not (each.holds_answers and stem == sheet):
                files |= {stem + ending: content for ending, content in each.write(document, order).items()}
    # Those in hand come first, so that they are still published on a machine that cannot print.
    for name in sorted(files, key=lambda name: callable(files[name])):
        made.files[name] = content() if callable(content := files[name]) else content
