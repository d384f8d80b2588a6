"""The table of returned answers, matched to the sheets that were built."""

from pathlib import Path

from reportgen.data.student_rows import Roll, read_student_rows
from reportgen.data.typed_answers import is_no_answer, read_answer
from reportgen.errors import DataError, quoted, suggestion

BETWEEN_ANSWERS = " | "  # of one student's rows that disagree


class Returned:
    def __init__(self, path: Path, students: list[str] | None, columns: list[str]) -> None:
        """`students` is None where everybody sat one sheet, so that whoever is listed is a student."""
        self.table = table = read_student_rows(path, Roll(students) if students else None)
        self.students = students or list(table.rows)
        headed = {name.casefold(): name for name in table.columns}
        self._headings = {column: headed[column] for column in columns if column in headed}
        self._missing = [column for column in columns if column not in headed]
        if columns and not self._headings:
            raise DataError(f"{table.source}: it has none of the answers' columns, which are {quoted(columns)}.")
        if not table.rows:
            others = f" It lists {quoted(who for _, who in table.unknown)}." * bool(table.unknown)
            raise DataError(f"{table.source}: it has no row for any student of this class.{others}")
        self.repeated = [student for student, rows in table.rows.items() if len(rows) > 1]

    def typed(self, student: str) -> dict[str, str] | None:
        """None if they returned nothing; a dash is a blank on a paper that did come back.

        Two rows that disagree give text that cannot be read as one number.
        """
        rows = self.table.rows.get(student, [])
        given = {
            column: {read_answer(text).values or text: text for row in rows if not is_no_answer(text := row[heading])}
            for column, heading in self._headings.items()
        }
        cells = [row[heading] for row in rows for heading in self._headings.values()]
        is_here = any(text.strip() for text in cells) if given else bool(rows)
        return {column: BETWEEN_ANSWERS.join(texts.values()) for column, texts in given.items()} if is_here else None

    @property
    def warnings(self) -> list[str]:
        table = self.table
        spare = [name for name in table.columns if name not in self._headings.values()]
        found = [
            f"{table.source}: no column is headed '{column}', so it is left unmarked.{suggestion(column, spare)}"
            for column in self._missing
        ]
        for number, who in table.unknown:
            problem = f"{quoted([who])} is no one student of this class" if who else "it names no student"
            found.append(f"{table.source}, row {number}: {problem}, so it is not marked.")
        for student in self.repeated:
            found.append(
                f"{table.source}: '{student}' is listed more than once, in rows "
                f"{', '.join(map(str, table.numbers[student]))}. Answers that disagree are left unmarked."
            )
        return found
