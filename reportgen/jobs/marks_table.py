"""marks.csv, which the teacher also types in. A cell that is not as it was written is theirs, and stays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reportgen.data.student_rows import Roll, read_student_rows
from reportgen.exercises.marking.marks import Mark, points_in, points_under, total_of
from reportgen.writers.spreadsheet import inert

OURS = ("to_mark", "made_by")
SAME_WITHIN = 0.006  # a spreadsheet may save 1.3333 as it shows it


@dataclass(frozen=True)
class Edits:
    marks: dict[str, str] = field(default_factory=dict)  # by column
    total: str = ""
    own_columns: dict[str, str] = field(default_factory=dict)


def cell(points: float | None) -> str:
    return "" if points is None else f"{points:.4f}".rstrip("0").rstrip(".")


def _is_same(text: str, written: str) -> bool:
    first, second = points_in(text), points_in(written)
    return text == written if first is None or second is None else abs(first - second) < SAME_WITHIN


def as_marked(marks: Sequence[Mark]) -> dict[str, str]:
    """The cells before any edit, and the total of what then stands in them. The next run compares with these."""
    return {mark.column: cell(mark.earned) for mark in marks} | {"total": cell(total_of(marks))}


def read_edits(path: Path, written: Mapping[str, Mapping[str, str]]) -> dict[str, Edits]:
    """`written` is each student's row as `as_marked` gave it. Clearing a cell hands it back to the marking."""
    found = {}
    for student, rows in read_student_rows(path, Roll(written)).rows.items():
        was, row = written[student], {name: text for each in rows for name, text in each.items() if text}
        marks = {name: text for name, text in row.items() if name in was and not _is_same(text, was[name])}
        total = marks.pop("total", "")
        added_up = sum(points_under(name, text) or 0 for name, text in row.items() if name in was and name != "total")
        own = {name: text for name, text in row.items() if name not in was and name not in OURS}
        found[student] = Edits(marks, "" if _is_same(total, cell(added_up)) else total, own)
    return found


def row_of(student: str, marks: Sequence[Mark], edits: Edits) -> dict[str, str]:
    def theirs(column: str, text: str) -> str:
        return inert(text) if (points := points_under(column, text)) is None else cell(points)

    return {
        "student": inert(student),
        **{mark.column: theirs(mark.column, mark.by_teacher) or cell(mark.earned) for mark in marks},
        "total": theirs("total", edits.total) or cell(total_of(marks)),
        "to_mark": " ".join(mark.column for mark in marks if mark.is_waiting),
        **{name: inert(text) for name, text in edits.own_columns.items()},
    }
