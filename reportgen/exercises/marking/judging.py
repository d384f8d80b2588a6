"""One student's answers against their key. A slip that is carried through correctly costs its points only once."""

import math
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal

from reportgen.data.typed_answers import is_no_answer, multiple_in, read_answer
from reportgen.document.blocks import QuestionBlock
from reportgen.document.model import Chapter, Document
from reportgen.exercises.answers import Markable, column_of
from reportgen.exercises.marking.marks import DEDUCTION, Mark, Outcome
from reportgen.i18n.wording import Wording
from reportgen.maths.expression import Quantity

SLIP_WITHIN = 0.02  # of what a known slip gives
_ABSENT: tuple[Outcome, str] = ("absent", "")


def questions_of(chapter: Chapter) -> list[QuestionBlock]:
    return [block for section in chapter.sections for block in section.blocks if isinstance(block, QuestionBlock)]


def label_of(key: Document, chapter: int, question: QuestionBlock) -> str:
    return f"{chapter if len(key.analyses) > 1 else ''}({question.letter})"


def marks_of(key: Document, typed: Mapping[str, str] | None, words: Wording) -> Iterator[Mark]:
    """`typed` is by column, and None for a student who returned nothing. A column that it lacks is not marked."""
    for number, chapter in enumerate(key.analyses, 1):
        script = _Script(words)
        for question in questions_of(chapter):
            label, worth = label_of(key, number, question), float(question.points.value)
            if worth and not question.answers:
                column = column_of(key, number, f"question_{question.letter}")
                yield Mark(
                    column, label, words.plain("Written answer"), worth, "absent" if typed is None else "written"
                )
            answers = [answer for answer in question.answers if isinstance(answer, Markable)]
            for answer in answers:
                column = column_of(key, number, answer.id)
                text = (typed or {}).get(column)
                outcome, slip = _ABSENT if typed is None else script.judged(answer, text, answers)
                yield Mark(column, label, answer.name, answer.points, outcome, text or "", str(answer.value), slip)
            if worth and answers and answers[0].has_words_beside:
                column = column_of(key, number, f"{DEDUCTION}{question.letter}")
                yield Mark(
                    column, label, words.plain("Hypotheses and conclusion"), 0, "absent" if typed is None else "written"
                )


def _is_in(value: float, answer: Markable) -> bool:
    return float(answer.low.value) <= value <= float(answer.high.value)


def _half_unit(value: float) -> float:
    return 10.0 ** min(int(Decimal(repr(value)).normalize().as_tuple().exponent), 0) / 2


class _Script:
    """One exercise's answers, taken in the paper's order."""

    def __init__(self, words: Wording) -> None:
        self._words = words
        self._written: dict[Quantity, tuple[float, float]] = {}
        self._wrong: dict[Quantity, tuple[float, float]] = {}

    def judged(self, answer: Markable, text: str | None, beside: list[Markable]) -> tuple[Outcome, str]:
        if text is not None and is_no_answer(text):
            return "blank", ""
        values, has_other_unit = read_answer(text or "", answer.part.unit)
        if not values:
            return "unreadable", ""
        quantity = answer.step.target
        outcome: Outcome
        if found := [value for value in values if _is_in(value, answer)]:
            outcome = "right"
        elif found := [value for value in values if self._follows(value, answer, self._wrong)]:
            outcome = "follows"
        elif self._may_be_in_another_unit(values, answer, is_named=has_other_unit):
            return "unreadable", ""
        else:
            outcome, found = "wrong", [min(values, key=lambda value: abs(value - float(quantity.value)))]
        # Before it is noted: once among the student's own answers, any value would follow from itself.
        slip = (self._known_slip(values, answer) or self._slip(found[0], answer, beside)) if outcome == "wrong" else ""
        self._written[quantity] = found[0], _half_unit(found[0])
        if outcome == "wrong":
            self._wrong[quantity] = self._written[quantity]
        return outcome, slip

    def _follows(self, value: float, answer: Markable, through: Collection[Quantity]) -> bool:
        """From the earlier answers as written, or from the wrong ones alone with the rest carried unrounded."""
        starts = (self._written, self._wrong)
        spans = (span for each in starts for span in answer.ranges.following(answer.step.target, each, through))
        return any(low <= value <= high or math.isclose(value, low) or math.isclose(value, high) for low, high in spans)

    @staticmethod
    def _power_of_ten(value: float, answer: Markable) -> bool:
        return bool(value) and any(_is_in(value * 10.0**power, answer) for power in range(-9, 10))

    def _may_be_in_another_unit(self, values: tuple[float, ...], answer: Markable, *, is_named: bool) -> bool:
        """A bare 18334, where the unit is thousands, may be right or may be a slip. The teacher must say."""
        if is_named:
            return any(self._power_of_ten(value, answer) for value in values)
        return any(_is_in(value / multiple_in(answer.part.unit), answer) for value in values)

    @staticmethod
    def _known_slip(values: tuple[float, ...], answer: Markable) -> str:
        """Only one that the value fits better than it fits the right answer."""
        for cause, slipped in {**answer.part.slips, **answer.part.rarer_slips}.items():
            wrong = float(slipped)
            reach = min(SLIP_WITHIN * abs(wrong), abs(wrong - float(answer.value.value)) / 2)
            if not _is_in(wrong, answer) and any(abs(value - wrong) <= reach for value in values):
                return cause
        return ""

    def _slip(self, value: float, answer: Markable, beside: list[Markable]) -> str:
        words, exact = self._words, float(answer.value.value)
        if others := [other for other in beside if _is_in(value, other)]:
            return words.plain("this is the answer for “{name}”", name=others[0].name)
        if _is_in(-value, answer):
            return words.plain("wrong sign")
        if value and abs(value - exact) <= _half_unit(value):
            return words.plain("too few significant figures")
        if self._power_of_ten(value, answer):
            return words.plain("decimal point misplaced")
        low, high = float(answer.low.value), float(answer.high.value)
        is_near = 2 * low - high <= value <= 2 * high - low
        is_rough = is_near and answer.ranges.could_be_rough(answer.step.target, value)
        return words.plain("rounded too early") if is_rough or self._follows(value, answer, self._written) else ""
