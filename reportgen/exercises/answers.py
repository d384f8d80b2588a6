"""Each question's parts as answers to mark against, once the key's digits are settled."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from reportgen.document.blocks import Answer, Slip
from reportgen.document.context import Context
from reportgen.document.model import Document
from reportgen.exercises.question import Part, Question
from reportgen.exercises.ranges import CALCULATOR, Ranges
from reportgen.exercises.reworking import Routes
from reportgen.i18n.text import Text, joined
from reportgen.i18n.wording import Wording
from reportgen.working.step import Step


@dataclass(frozen=True)
class Markable(Answer):
    """With what marking needs beyond a writer's plain values: the ranges of the whole exercise."""

    ranges: Ranges = field(repr=False, compare=False)
    part: Part = field(repr=False, compare=False)
    has_words_beside: bool = False  # its question also asks for hypotheses and a conclusion


def answers_of(
    context: Context, questions: Sequence[Question], steps: list[Step], routes: Sequence[Step], *, is_in_a_class: bool
) -> list[tuple[Markable, ...]]:
    """A question's points are shared equally among its answers. A part that the key does not work is not one.

    `routes` are the other honest ways to the steps' targets, and the steps that only those need.
    """
    worked = {step.target: step for step in steps if step.holds and not step.restates}
    parts = [[part for part in question.parts if part.quantity in worked] for question in questions]
    asked = [part for own in parts for part in own]
    words, ranges = context.words, Ranges(Routes(steps, routes), asked, context.q.decimals, is_in_a_class=is_in_a_class)

    def answer(part: Part, points: float, has_words_beside: bool) -> Markable:
        step = worked[part.quantity]
        low, high = ranges.accepted(part.quantity)
        slips = (Slip(cause, words.cell(value, context.rounded(value))) for cause, value in part.slips.items())
        earlier = {each.target for each in ranges.routes.rests_on(step)}
        return Markable(
            step,
            part.name,
            words.cell(step.target.value, step.target.short),
            words.cell(low.value, low),
            words.cell(high.value, high),
            points,
            tuple(slip for slip in slips if not low.value <= slip.value.shown.value <= high.value),
            tuple(worked[other.quantity].id for other in asked if other.quantity in earlier),
            ranges,
            part,
            has_words_beside,
        )

    return [
        tuple(answer(part, question.points / len(own), bool(question.credits)) for part in own)
        for question, own in zip(questions, parts, strict=True)
    ]


def precision_note(answers: Sequence[Answer], words: Wording) -> Text | None:
    """The instruction that one exercise's ranges rest on."""
    precision = next((answer.ranges.precision for answer in answers if isinstance(answer, Markable)), None)
    if precision is None:
        return None
    return joined(
        words.say("Give each answer to at least {figures} significant figures.", figures=precision.answers),
        words.say("Do not round any total, or any result that you use again.")
        if precision.carried == CALCULATOR
        else words.say(
            "Keep at least {figures} in any result that you use again, and do not round totals.",
            figures=precision.carried,
        ),
    )


def column_of(key: Document, chapter: int, name: str) -> str:
    """Its heading in the class set's tables. Chapters count from 1."""
    return f"{chapter}_{name}" if len(key.analyses) > 1 else name


def answer_cells(key: Document) -> dict[str, str]:
    """A student's row of the class set's spreadsheet."""
    row: dict[str, str] = {}
    for number, chapter in enumerate(key.analyses, 1):
        for answer in chapter.answers:
            name = column_of(key, number, answer.id)
            cells = {name: answer.value, f"{name}_from": answer.low, f"{name}_to": answer.high}
            row |= {header: cell.shown.plain for header, cell in cells.items()}
    return row
