"""Marks, as plain values."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reportgen.data.numbers import read_number

# follows: right, given the student's own earlier answers. unreadable and written are left for the teacher.
Outcome = Literal["right", "follows", "wrong", "blank", "unreadable", "written", "absent"]
DEDUCTION = "deduct_"  # in the name of a column whose points are taken off


def points_in(text: str) -> float | None:
    written = read_number(text.strip())
    return min(written.values.values(), key=abs) if written else None


def points_under(column: str, text: str) -> float | None:
    """A deduction may be typed with or without its minus."""
    points = points_in(text)
    return -abs(points) if points and DEDUCTION in column else points


@dataclass(frozen=True)
class Mark:
    """For one answer, for a whole question that has no numeric answer, or for the words that go with a test."""

    column: str
    question: str  # such as (a), or 2(a)
    name: str
    worth: float
    outcome: Outcome
    typed: str = ""
    expected: str = ""
    slip: str = ""
    by_teacher: str = ""  # what they typed in its cell of marks.csv
    most_off: float = math.inf

    @property
    def earned(self) -> float | None:
        return {"right": self.worth, "follows": self.worth, "wrong": 0, "blank": 0}.get(self.outcome)

    @property
    def points(self) -> float | None:
        points = points_under(self.column, self.by_teacher) if self.by_teacher else self.earned
        if points is not None and points < -self.most_off:
            return -self.most_off or 0.0  # never −0
        return points

    @property
    def is_waiting(self) -> bool:
        return self.points is None and self.outcome != "absent"


def with_deductions_capped(marks: Sequence[Mark]) -> list[Mark]:
    """A deduction takes no more than its question earned."""

    def earned(question: str) -> float:
        own = (each for each in marks if each.question == question and DEDUCTION not in each.column)
        return max(total_of(own) or 0, 0)

    return [replace(each, most_off=earned(each.question)) if DEDUCTION in each.column else each for each in marks]


def total_of(marks: Iterable[Mark]) -> float | None:
    """Of what has been marked so far. None for a student who returned nothing."""
    points = [mark.points for mark in marks if mark.points is not None]
    return sum(points) if points else None
