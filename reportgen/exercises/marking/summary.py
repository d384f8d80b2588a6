"""The teacher's summary: how the class did on each question, its slips, and what is left to do."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from statistics import fmean, median

from reportgen.document.blocks import Block, Heading, Paragraph, TableBlock, TableColumn
from reportgen.document.model import Chapter, Document, Section
from reportgen.document.tables import count_column, text_column
from reportgen.exercises.marking.feedback import as_shown, points_cell, points_column
from reportgen.exercises.marking.marks import DEDUCTION, Mark
from reportgen.i18n.wording import NO_VALUE, Wording
from reportgen.maths.rounding import rounded

MOST_LISTED = 200


@dataclass
class Results:
    marks: dict[str, list[Mark]] = field(default_factory=dict)  # of each student who returned something
    totals: dict[str, float] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    other_sheets: dict[str, list[str]] = field(default_factory=dict)  # by student, the sheets that their answers fit

    @property
    def by_column(self) -> dict[str, list[Mark]]:
        columns: dict[str, list[Mark]] = {}
        for mark in (mark for own in self.marks.values() for mark in own):
            columns.setdefault(mark.column, []).append(mark)
        return columns

    @property
    def waiting(self) -> list[str]:
        """The columns that still lack someone's points."""
        return [column for column in self._unfinished if DEDUCTION not in column]

    @property
    def deductions(self) -> list[str]:
        """The columns in which the words that go with a test are still to be checked."""
        return [column for column in self._unfinished if DEDUCTION in column]

    @property
    def _unfinished(self) -> list[str]:
        return [column for column, own in self.by_column.items() if any(mark.is_waiting for mark in own)]

    @property
    def unreadable(self) -> list[tuple[str, Mark]]:
        waiting = ((student, mark) for student, own in self.marks.items() for mark in own if mark.is_waiting)
        return [(student, mark) for student, mark in waiting if mark.typed or mark.by_teacher]


def _name(mark: Mark) -> str:
    return f"{mark.question} {mark.name}"


def _overall(results: Results, words: Wording) -> Iterator[Block]:
    marked, totals = len(results.marks), list(results.totals.values())
    yield Paragraph(words.say("Students marked: {marked} of {all}.", marked=marked, all=marked + len(results.absent)))
    if totals:
        mean, middle, low, high = (str(points_cell(of(totals), words)) for of in (fmean, median, min, max))
        yield Paragraph(
            words.say(
                "The totals so far run from {low} to {high}, with a mean of {mean} and a median of {median}.",
                low=low,
                high=high,
                mean=mean,
                median=middle,
            )
        )


def _by_question(columns: Mapping[str, Sequence[Mark]], words: Wording) -> TableBlock:
    answers = list(columns.values())
    given = [[mark.points for mark in own if mark.points is not None] for own in answers]
    means = (words.cell(fmean(own), rounded(Fraction(fmean(own)), -2)) if own else NO_VALUE for own in given)
    outcomes = {
        words.term("an answer", "Right"): "right",
        words.plain("Follows"): "follows",
        words.term("an answer", "Wrong"): "wrong",
        words.term("an answer", "Blank"): "blank",
        words.plain("By you"): "teacher",
        words.plain("To mark"): "waiting",
    }
    counts = [
        Counter("waiting" if mark.is_waiting else "teacher" if mark.by_teacher else mark.outcome for mark in own)
        for own in answers
    ]
    table = (
        text_column(words.plain("Answer"), (_name(own[0]) for own in answers)),
        points_column(words.plain("Out of"), (own[0].worth or None for own in answers), words),
        TableColumn(words.plain("Mean"), tuple(means)),
        *(count_column(header, (own[outcome] for own in counts), words) for header, outcome in outcomes.items()),
    )
    note = words.say("“Follows” counts answers that are right given the student's own earlier mistake.")
    return TableBlock("questions", words.say("Points, and numbers of students, by question."), table, note)


def _slips(columns: Mapping[str, Sequence[Mark]], words: Wording) -> Iterator[Block]:
    slips = Counter((_name(mark), mark.slip) for own in columns.values() for mark in own if mark.slip).most_common()
    if slips:
        table = (
            text_column(words.plain("Answer"), (name for (name, _), _ in slips)),
            text_column(words.plain("Likely slip"), (slip for (_, slip), _ in slips)),
            count_column(words.plain("Students"), (count for _, count in slips), words),
        )
        yield TableBlock("slips", words.say("The likely slips, commonest first."), table)


def _to_do(results: Results, words: Wording) -> Iterator[Block]:
    def listed(names: Sequence[str]) -> str:
        return words.listing(names, MOST_LISTED)

    if waiting := results.waiting:
        yield Paragraph(
            words.say(
                "Type the missing points in marks.csv, under {columns}. Then mark again, to bring the totals and the "
                "feedback sheets up to date.",
                columns=listed(waiting),
            )
        )
    if deductions := results.deductions:
        yield Paragraph(
            words.say(
                "A test's points have gone to its numbers alone. Read each student's hypotheses and conclusion, and "
                "type the points to take off, or 0, under {columns}.",
                columns=listed(deductions),
            )
        )
    if others := list(results.other_sheets.items())[:MOST_LISTED]:
        columns = (
            text_column(words.plain("Student"), (student for student, _ in others)),
            text_column(words.plain("Sheet that the answers fit"), (words.listing(own, 3) for _, own in others)),
        )
        note = words.say("Sheets may have been swapped, or a row mistyped. Each student is marked on their own sheet.")
        yield TableBlock("other_sheets", words.say("Answers that belong to another sheet."), columns, note)
    if unreadable := results.unreadable[:MOST_LISTED]:
        table = (
            text_column(words.plain("Student"), (student for student, _ in unreadable)),
            text_column(words.plain("Answer"), (_name(mark) for _, mark in unreadable)),
            text_column(words.plain("As typed"), (as_shown(mark.by_teacher or mark.typed) for _, mark in unreadable)),
            TableColumn(
                words.term("an answer", "Expected"), tuple(mark.expected or NO_VALUE for _, mark in unreadable)
            ),
        )
        yield TableBlock("unreadable", words.say("Answers that could not be read, and so have no mark."), table)
    if results.absent:
        yield Paragraph(words.say("Returned nothing: {students}.", students=listed(results.absent)))
    if results.repeated:
        yield Paragraph(words.say("Listed more than once: {students}.", students=listed(results.repeated)))
    if unknown := [as_shown(name) or "?" for name in results.unknown]:
        yield Paragraph(words.say("Not in the class, and so not marked: {students}.", students=listed(unknown)))


def summary(front: Document, results: Results, words: Wording) -> Document:
    """`front` has the paper's title."""
    blocks = list(_overall(results, words))
    if columns := results.by_column:
        blocks += [_by_question(columns, words), *_slips(columns, words)]
    if to_do := list(_to_do(results, words)):
        blocks += [Heading(words.plain("For you to check")), *to_do]
    chapter = Chapter("", (), (Section("marks", "", tuple(blocks)),))
    return replace(front, title=words.plain("{title}: marks", title=front.title), analyses=(chapter,), intro=())
