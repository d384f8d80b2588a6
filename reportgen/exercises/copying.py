"""What one student's sheet is worth to another: the answers that could be copied, and those that may have been."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence

from reportgen.data.typed_answers import read_answer
from reportgen.errors import quoted

Cells = Mapping[str, str]  # a row of answers.csv
OFTEN = 0.25  # of pairs of students
FEWEST_COMPARED, FEWEST_TELLING = 3, 2  # answers
SAME_WITHIN = 0.005  # as far as rounding to three figures can move a value


def _accepted(key: Cells, column: str) -> tuple[float, float]:
    return float(key[f"{column}_from"]), float(key[f"{column}_to"])


def share_copiable(keys: Sequence[Cells], column: str) -> float:
    """Of all ordered pairs of students, those in which the one's answer is accepted on the other's sheet."""
    asked = [key for key in keys if column in key]
    if len(asked) < 2:
        return 0.0
    values = sorted(float(key[column]) for key in asked)
    ranges = (_accepted(key, column) for key in asked)
    classmates = sum(bisect_right(values, high) - bisect_left(values, low) - 1 for low, high in ranges)
    return classmates / (len(asked) * (len(asked) - 1))


def copying_note(keys: Sequence[Cells]) -> str | None:
    """For the teacher, where some answer varies too little between sheets."""
    columns = dict.fromkeys(name for key in keys for name in key if f"{name}_from" in key)
    shares = sorted(((share_copiable(keys, name), name) for name in columns), reverse=True)
    often = [f"{quoted([name])} ({share:.0%})" for share, name in shares if share >= OFTEN]
    if not often:
        return None
    return (
        f"A classmate's answer would often be accepted for {', '.join(often)}, counting pairs of students. "
        "Give those questions fewer points, or ask to see the working."
    )


def _fits(values: Sequence[float], key: Cells, column: str) -> bool:
    if column not in key:
        return False
    low, high = _accepted(key, column)
    return any(low <= value <= high for value in values)


def _is_same(values: Sequence[float], stated: float) -> bool:
    return any(abs(value - stated) <= SAME_WITHIN * abs(stated) for value in values)


def sheets_answered(typed: Cells, own: Cells, keys: Mapping[str, Cells]) -> list[str]:
    """The other students whose sheets these answers belong to.

    Sheets are alike, so an honest slip can land in a classmate's range. Every answer must therefore fit, and several
    that are wrong on the student's own sheet must be the classmate's very figures.
    """
    read = {column: values for column, text in typed.items() if (values := read_answer(text).values)}
    wrong = [column for column, values in read.items() if not _fits(values, own, column)]
    if len(read) < FEWEST_COMPARED or len(wrong) < FEWEST_TELLING:
        return []
    return [
        student
        for student, key in keys.items()
        if all(_fits(values, key, column) for column, values in read.items())
        and sum(_is_same(read[column], float(key[column])) for column in wrong) >= FEWEST_TELLING
    ]
