"""A student's feedback sheet: their marks, then the worked solution of their own sheet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from reportgen.document.blocks import Block, Heading, Paragraph, QuestionBlock, TableBlock, TableColumn
from reportgen.document.model import Chapter, Document, Section
from reportgen.document.tables import text_column
from reportgen.exercises.marking.judging import label_of, questions_of
from reportgen.exercises.marking.marks import Mark
from reportgen.i18n.text import Number
from reportgen.i18n.wording import NO_VALUE, Wording
from reportgen.maths.rounding import at_place, rounded

LONGEST_SHOWN = 24
_UNPRINTABLE = re.compile(r"[^ -~¡-ſΑ-ΡΣ-ωА-я–—‘’“”…⁰⁴-⁹⁻€−√≈]")


def points_cell(points: float, words: Wording) -> Number:
    return words.cell(points, at_place(rounded(Fraction(points), -2).value, -2))


def points_column(
    header: str, points: Iterable[float | None], words: Wording, total: float | None = None
) -> TableColumn:
    *cells, last = (NO_VALUE if each is None else points_cell(each, words) for each in (*points, total))
    return TableColumn(header, tuple(cells), None if total is None else last)


def as_shown(text: str) -> str:
    """Whatever was typed, in a form that fits a cell and that is sure to print."""
    text = _UNPRINTABLE.sub("?", text)
    return text if len(text) <= LONGEST_SHOWN else text[: LONGEST_SHOWN - 1] + "…"


def _comment(mark: Mark, words: Wording) -> str:
    if mark.by_teacher and mark.points is not None:
        return words.plain("Marked by your teacher")
    if mark.is_waiting and not mark.worth:
        return words.plain("Not checked yet: points may be taken off")
    if mark.is_waiting:
        return words.plain("Not marked yet")
    if mark.slip:
        return words.plain("Likely slip: {slip}", slip=mark.slip)
    return {
        "right": words.term("an answer", "Right"),
        "follows": words.plain("Follows from your earlier answer"),
        "wrong": words.term("an answer", "Wrong"),
    }.get(mark.outcome, words.plain("No answer"))


def _table(marks: Sequence[Mark], words: Wording) -> TableBlock:
    so_far = sum(mark.points or 0 for mark in marks)
    worths = [mark.worth or None for mark in marks]  # a line that can only lose points is out of nothing
    names = (f"{mark.question} {mark.name}" for mark in marks)
    columns = (
        text_column(words.plain("Answer"), names, words.term("row of a table", "Total")),
        text_column(words.plain("Yours"), (as_shown(mark.typed) or NO_VALUE for mark in marks)),
        TableColumn(words.term("an answer", "Expected"), tuple(mark.expected or NO_VALUE for mark in marks)),
        points_column(words.term("of an exam", "Points"), (mark.points for mark in marks), words, so_far),
        points_column(words.plain("Out of"), worths, words, sum(mark.worth for mark in marks)),
        text_column(words.plain("Comment"), (_comment(mark, words) for mark in marks)),
    )
    return TableBlock("marks", None, columns)


def _solution(chapter: Chapter) -> list[Block]:
    """The key's blocks, less the marker's aid that follows its last question."""
    blocks = [block for section in chapter.sections for block in section.blocks]
    return blocks[: 1 + max((at for at, block in enumerate(blocks) if isinstance(block, QuestionBlock)), default=-1)]


def feedback(title: str, key: Document, marks: Sequence[Mark], total: float, words: Wording) -> Document:
    chapters = []
    for number, chapter in enumerate(key.analyses, 1):
        labels = {label_of(key, number, question) for question in questions_of(chapter)}
        blocks: list[Block] = []
        if own := [mark for mark in marks if mark.question in labels]:
            blocks += [Heading(words.plain("Your marks")), _table(own, words)]
        if any(mark.outcome == "follows" for mark in own):
            note = words.say("An answer that follows correctly from an earlier mistake keeps its points.")
            blocks.append(Paragraph(note, "note"))
        blocks += [Heading(words.plain("Worked solution")), *_solution(chapter)]
        chapters.append(replace(chapter, sections=(Section("feedback", "", tuple(blocks)),)))
    waiting = sum(mark.worth for mark in marks if mark.is_waiting)
    points, most, left = (str(points_cell(each, words)) for each in (total, sum(mark.worth for mark in marks), waiting))
    if waiting:
        score = words.plain(
            "{points} out of {most}, with {left} still to be marked", points=points, most=most, left=left
        )
    elif any(mark.is_waiting for mark in marks):
        score = words.plain("{points} out of {most}, before your conclusions are checked", points=points, most=most)
    else:
        score = words.plain("{points} out of {most}", points=points, most=most)
    title = words.plain("{title}: feedback", title=title)
    return replace(key, title=title, analyses=tuple(chapters), alerts=(), failed_checks=(), points=score)
