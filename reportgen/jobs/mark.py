"""`mark`: returned answers to marks.csv, a feedback sheet for each student, and a summary."""

import gc
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from reportgen.config.job import Job
from reportgen.data.typed_answers import read_answer
from reportgen.document.compose import Composer
from reportgen.errors import quoted
from reportgen.exercises.copying import sheets_answered
from reportgen.exercises.marking.summary import Results, summary
from reportgen.jobs.built import BuiltSheets, sheet_digest
from reportgen.jobs.claims import Claims
from reportgen.jobs.destination import Destination
from reportgen.jobs.folder import STATE, Content, mark_of
from reportgen.jobs.ledger import Ledger, Record
from reportgen.jobs.marks_table import Edits, as_marked, read_edits, row_of
from reportgen.jobs.naming import file_stems
from reportgen.jobs.outcome import Build, Listener
from reportgen.jobs.pool import Pool
from reportgen.jobs.returned import BETWEEN_ANSWERS, Returned
from reportgen.jobs.script import Marked, mark_script, page_formats, pages
from reportgen.jobs.superseded import departures
from reportgen.jobs.swap import Swap, draft_of
from reportgen.jobs.task import Task
from reportgen.writers.spreadsheet import spreadsheet

MOST_WARNED = 20
FEW, FEW_PRINTED = 100, 15  # students, for whom other processes would not repay their start


def mark(job: Job, answers: Path, output: Path, listener: Listener, processes: int = 1) -> Build:
    """Nothing is written unless the config gives every sheet as it was built."""
    destination = Destination([job], output, listener, force=False, keeps_results=False)
    destination.inputs.add(answers.resolve())
    with closing(destination):
        if destination.folder.has(STATE):
            destination.lock()
        built = BuiltSheets(job, destination.folder)
        marking = _Marking(job, built, Returned(answers, built.students, built.columns), destination)
        few = FEW_PRINTED if "pdf" in page_formats(job) else FEW
        is_shared = processes > 1 and len(marking.students) > few
        with closing(Pool(processes, gc.freeze, forks=False)) as pool:
            return marking.run(pool if is_shared else None, 3 * processes)


class _Marking:
    """The marks have a ledger of their own. It has each student's row as it was marked, which shows up any edit."""

    def __init__(self, job: Job, built: BuiltSheets, returned: Returned, destination: Destination) -> None:
        self.job, self.built, self.returned, self.destination = job, built, returned, destination
        self.folder, self.root = destination.folder, f"{built.name}/marks"
        self.table = f"{self.root}/marks.csv"
        self.claims = Claims(self.folder, job, self.root)
        self.earlier = {record.who: record for record in self.claims.ledger.records.values() if record.who}
        self.edits: dict[str, Edits] = {}
        if self.earlier and self.folder.has(self.table):
            written = {student: record.answers for student, record in self.earlier.items()}
            self.edits = read_edits(self.folder.at(self.table), written)
        # With one sheet for all, the table is the only list of students; the teacher's own marks must not drop off it.
        marked_by_hand = [student for student, edits in self.edits.items() if edits != Edits() and not built.students]
        self.students = list(dict.fromkeys([*returned.students, *marked_by_hand]))
        stems = file_stems([(student,) for student in self.students])
        self.stems = {student: f"{self.root}/{stem}" for (student,), stem in stems.items()}
        self.other_sheets = self._other_sheets()
        self.records: dict[str, Record] = {}
        self.build = Build(warnings=returned.warnings)

    def _other_sheets(self) -> dict[str, list[str]]:
        keys = self.built.keys
        found = {each: sheets_answered(self.returned.typed(each) or {}, own, keys) for each, own in keys.items()}
        return {student: found[student] for student in self.students if found.get(student)}

    def run(self, pool: Pool | None, depth: int) -> Build:
        listener, rows, scripts = self.destination.listener, {}, {}
        listener.starting(self.built.name, len(self.students))
        for task, marked in self._scripts(pool, depth):
            self.built.check_answers(task, marked.answers)
            record = Record(sheet_digest(task), who=task.student, answers=as_marked(marked.marks))
            self._draft(self.stems[task.student], record, marked.files)
            rows[task.student] = row_of(task.student, marked.marks, self._edits_for(task))
            scripts[task.student] = replace(marked, files={}, answers={})
            listener.advanced()
        results = Results(repeated=self.returned.repeated, unknown=[who for _, who in self.returned.table.unknown])
        results.other_sheets = self.other_sheets
        for student in self.students:
            if (total := scripts[student].total) is None:
                results.absent.append(student)
            else:
                results.marks[student], results.totals[student] = scripts[student].marks, total
        self._sum_up(results, [rows[student] for student in self.students])
        self._publish()
        self._report(results)
        return self.build

    def _edits_for(self, task: Task) -> Edits:
        """Marks that were given for another exam's sheet are not this one's."""
        record = self.earlier.get(task.student)
        return self.edits.get(task.student, Edits()) if record and record.fingerprint == sheet_digest(task) else Edits()

    def _scripts(self, pool: Pool | None, depth: int) -> Iterator[tuple[Task, Marked]]:
        """Only a few are in flight at once, so memory stays flat."""
        waiting: deque[tuple[Task, Callable[[], Marked]]] = deque()
        for task in self.built.tasks(self.students):
            typed, stem = self.returned.typed(task.student), self.stems[task.student]
            is_another_s = task.student in self.other_sheets
            work = partial(mark_script, task, typed, self._edits_for(task), stem, fits_another_sheet=is_another_s)
            waiting.append((task, pool.submit(work) if pool else work))
            while len(waiting) > depth:
                first, wait = waiting.popleft()
                yield first, wait()
        yield from ((task, wait()) for task, wait in waiting)

    def _draft(self, stem: str, record: Record, files: Mapping[str, Content]) -> None:
        for name, content in files.items():
            record.files[name] = self.folder.draft(draft_of(self.claims.file, name), name, content)
            self.claims.take(name, record.files[name], self.destination.inputs, force=False)
        self.records[stem] = record

    def _sum_up(self, results: Results, rows: list[dict[str, str]]) -> None:
        job, composer = self.job, Composer(self.job)
        front = replace(composer.front(self.built.title, ()), is_key=True)
        files: dict[str, Content] = {self.table: spreadsheet(rows, mark_of(job))}
        files |= pages(summary(front, results, composer.words), f"{self.root}/summary", job)
        if "pdf" in page_formats(job) and results.marks:
            from reportgen.writers.pdf.booklet import booklet

            parts = (self.folder.at(draft_of(self.claims.file, f"{self.stems[each]}.pdf")) for each in results.marks)
            title = composer.words.plain("{title}: feedback", title=front.title)
            files[f"{self.root}/all.pdf"] = booklet(parts, title, job.config.language, mark_of(job))
        self._draft(f"{self.root}/", Record(), files)

    def _dropped(self) -> list[str]:
        """The students whose earlier marks the new table does not replace."""
        now = {record.who: record for record in self.records.values()}

        def is_dropped(old: Record) -> bool:
            new, had_marks = now.get(old.who), any(old.answers.values())
            if new is None or new.fingerprint != old.fingerprint:
                return had_marks or self.edits.get(old.who, Edits()) != Edits()
            return had_marks and not any(new.answers.values())

        return [student for student, old in self.earlier.items() if is_dropped(old)]

    def _publish(self) -> None:
        claims, earlier = self.claims, self.claims.ledger
        ledger = Ledger(claims.place, records=self.records, spares=dict(earlier.spares))
        arriving = list(ledger.files)
        leaving = departures(self.folder, self.built.name, earlier, ledger, arriving, ())
        if dropped := self._dropped():
            leaving[self.table] = replace(leaving[self.table], fate="kept")
            self.build.warnings.append(
                f"The earlier marks of {quoted(dropped)} are not in the new marks.csv, as their answers are missing "
                "or their sheet has changed. The earlier table is kept under superseded."
            )
        swap = Swap(self.folder, claims.file, ledger, leaving, arriving, claims.absorbed)
        swap.carry_out()
        self.build.paths = list(map(self.folder.at, arriving))
        self.build.superseded = [self.folder.at(each.shelf) for each in swap.shelved]
        self.destination.announce(swap.shelved)

    def _report(self, results: Results) -> None:
        tell, warnings, unreadable = self.destination.listener.said, self.build.warnings, results.unreadable
        for student, each in unreadable[:MOST_WARNED]:
            text, fault = quoted([each.by_teacher or each.typed]), "cannot be read as one number"
            if not each.by_teacher and read_answer(each.typed).values:
                fault = f"may be {each.expected} in another unit"
            elif not each.by_teacher and student in results.repeated and BETWEEN_ANSWERS in each.typed:
                text, fault = quoted(each.typed.split(BETWEEN_ANSWERS)), "disagree"
            warnings.append(f"Student '{student}', {each.column}: {text} {fault}, so there is no mark.")
        if len(unreadable) > MOST_WARNED:
            warnings.append(f"In all, {len(unreadable)} answers cannot be read. See to_mark in marks.csv.")
        for student, sheets in list(results.other_sheets.items())[:MOST_WARNED]:
            warnings.append(f"The answers of '{student}' do not fit their own sheet, but all fit {quoted(sheets)}.")
        if results.absent:
            warnings.append(f"Nothing was returned by {quoted(results.absent, MOST_WARNED)}.")
        for name in self.records[f"{self.root}/"].files:
            tell(f"Wrote {self.folder.at(name)}")
        tell(f"Marked {len(results.marks)} of {len(self.students)}. Their feedback is in {self.folder.at(self.root)}")
        if kept := sum(bool(each.by_teacher) for own in results.marks.values() for each in own):
            tell(f"Kept your own marks: {kept}.")
        if waiting := results.waiting:
            tell(f"Left for you: {quoted(waiting)}. Type their points in marks.csv, and mark again for the totals.")
        if deductions := results.deductions:
            tell(
                "Hypotheses and conclusions are not checked. In marks.csv, type the points to take off, or 0, "
                f"under {quoted(deductions)}."
            )
