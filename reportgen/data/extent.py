"""Finding a table's rows of data among the lines that head, interrupt and trail them.

A line that could not be fitted is left out, unless it may be the title of another table. That stops the build.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from reportgen.config.source import Source
from reportgen.data.cells import UNSAVED, Grid, RawTable, text_of
from reportgen.data.header import Texts, filled, is_value
from reportgen.data.lines import Kind, Lines
from reportgen.data.numbers import is_unit
from reportgen.data.readings import Readings
from reportgen.data.summary_labels import label_of
from reportgen.data.table import Integers, Needs, Reason
from reportgen.errors import DataError

EDGE_ROWS = 20


class _Line(NamedTuple):
    kind: Kind
    cells: Texts
    can_be_fitted: bool


class SecondTable(DataError):
    """More rows follow a title."""

    last_row = 0  # of the first table


def keep_stated_rows(raw: RawTable, options: Source) -> None:
    if options.first_row and not (len(raw.rows) and options.first_row <= raw.rows[-1]):
        raise DataError(f"{raw.source}: data.first_row is {options.first_row}, but the table ends before that.")
    if options.first_row or options.last_row:
        raw.leave_out(raw.rows[(raw.rows < (options.first_row or 0)) | (raw.rows > (options.last_row or np.inf))])


class Extent:
    def __init__(self, raw: RawTable, grid: Grid, columns: dict[str, Readings], needs: Needs, options: Source) -> None:
        self.raw, self.grid, self.head, self.needs, self.options = raw, grid, grid.head, needs, options
        self.used = {
            name: columns[name]
            for name, place in grid.head.places.items()
            if place in grid.head.numeric and columns[name].is_measured
        }
        self.lines = Lines(grid.head, options, columns.values())
        self.left_out: dict[Reason, list[int]] = defaultdict(list)
        self.odd: dict[int, _Line] = {}  # those that were looked at and are not plainly data

    def trim(self) -> SecondTable | None:
        """Leaves out all but the rows of data. If another table follows, that too, and returns the error to raise."""
        rows = self.raw.rows
        if not len(rows):
            return None
        start = int(rows[0]) if self.options.first_row else self._under_the_header()
        complete = self._look_at_odd_rows(start)
        second = self._among_the_data(complete)
        if second:
            self.raw.leave_out(rows[rows > second.last_row])
        else:
            self._after_the_data(complete)
        for reason, numbers in self.left_out.items():
            self.raw.leave_out([number for number in numbers if not second or number <= second.last_row], reason)
        return second

    def _look_at_odd_rows(self, start: int) -> Integers:
        """Those that are nearly empty, wordy, ragged or near the end. Returns the rows that can be fitted."""
        rows, first = self.raw.rows, int(self.raw.rows[0])
        lacking = np.zeros(len(rows), dtype=np.int16)
        odd = np.zeros(len(rows), dtype=bool)
        for name, column in self.used.items():
            lacking[column.without_value()] += 1
            odd[column.positions(column.words)] = True
            odd[column.equals(self.head.names[self.head.places[name]])] = True  # a column may be named by a year
        complete = (lacking == 0) & (rows >= start)
        edge = max(len(rows) - int(complete[::-1].argmax()) - EDGE_ROWS, 0) if complete.any() else 0
        sparse = np.array([number - first for number in self.grid.sparse if number <= rows[-1]], dtype=np.int32)
        odd[sparse[lacking[sparse] == len(self.used)]] = True
        odd[:-1] |= odd[1:] & ~complete[:-1]  # a title may hold a number, and stand above a header
        odd[edge:] = True
        looked_at = {*rows[odd].tolist(), *(number for number in self.grid.ragged if number <= rows[-1])}
        for number, cells in self.grid.rows(number for number in looked_at if number >= start):
            row = list(map(text_of, cells))
            can_be_fitted = bool(self.used and complete[number - first])
            kind = self.lines.kind(row, can_be_fitted)
            complete[number - first] &= kind in ("data", "misfit")
            if kind != "data" or number - first >= edge or (not can_be_fitted and self.lines.is_like_a_title(row)):
                self.odd[number] = _Line(kind, row, can_be_fitted)
        return np.asarray(rows[complete])

    def _under_the_header(self) -> int:
        """Takes the units and the header's other lines, and returns the first row after them."""
        lines, head = self.lines, self.head
        top = {number: list(map(text_of, row)) for number, row in self.grid.rows(self.raw.rows[:EDGE_ROWS].tolist())}
        # A survey's export ends its header with a row of JSON, whatever its questions look like.
        coded = [number for number, row in top.items() if {cell[:2] for cell in lines.numeric(row)} == {'{"'}]
        for number, row in top.items():
            kind, has_units = lines.kind(row, can_be_fitted=False), lines.has_units(row)
            is_heading = kind in ("header", "text") or (kind == "words" and lines.describes_columns(row))
            if kind in ("blank", "comment") or (kind == "text" and filled(row) == 1 and not has_units):
                self.left_out["blank" if kind == "blank" else "note"].append(number)
            elif has_units or is_heading or (coded and number <= coded[0] < head.first_row + 3):
                self.left_out["units" if has_units else "header"].append(number)
                lines.add_heading(row)
                units = {name: "".join(row[place : place + 1]) for name, place in head.places.items()}
                if has_units and not self.raw.units and (len(row) == head.length or not head.is_aligned):
                    self.raw.units = {
                        name: unit.strip("()[] ") for name, unit in units.items() if not is_value(unit) or is_unit(unit)
                    }
            else:
                return number
        return max(top) + 1

    def _among_the_data(self, complete: Integers) -> SecondTable | None:
        last = int(complete[-1]) if len(complete) else 0
        inside = {number: line for number, line in self.odd.items() if number <= last}
        restarts = self._restarts([number for number, line in inside.items() if line.kind == "lone"], complete)
        titles, misfits = [], []
        for number, line in inside.items():
            if line.kind in ("blank", "header"):
                self.left_out[line.kind].append(number)
            elif number in self.needs.excluded:
                continue
            elif number in restarts or self._is_title(number, line):
                titles.append(number)
            elif line.kind == "misfit":
                misfits.append(number)
            elif line.kind == "comment":
                self.left_out["note"].append(number)
        self.left_out["note"] += titles
        second = None if self.options.first_row and self.options.last_row else self._second_table(titles, complete)
        if misfits and not (second and second.last_row < misfits[0]):
            raise self._misfit(misfits[0], inside[misfits[0]].cells, last)
        return second

    def _is_title(self, number: int, line: _Line) -> bool:
        before, after = (self.odd[other].kind if other in self.odd else "data" for other in (number - 1, number + 1))
        stands_apart = bool({before, after} & {"blank", "header", "text"})
        if line.kind == "lone":
            return stands_apart
        if line.kind == "words" and self.lines.describes_columns(line.cells, stands_apart=stands_apart):
            return stands_apart or len(set(self.lines.words(line.cells))) > 1
        if line.kind == "comment":
            return after == "header" and line.cells[0].startswith("#")
        heads_a_table = after == "header" and not line.can_be_fitted and self.lines.is_like_a_title(line.cells)
        return line.kind == "text" or heads_a_table

    def _restarts(self, lone: list[int], complete: Integers) -> set[int]:
        """Those under which the table's first label comes again."""
        if not lone:
            return set()
        wanted = {int(complete[0]), *(number + 1 for number in lone)}
        firsts = {number: next(filter(None, map(text_of, row)), "") for number, row in self.grid.rows(wanted)}
        return {number for number in lone if firsts[number + 1] == firsts[complete[0]]}

    def _second_table(self, titles: list[int], complete: Integers) -> SecondTable | None:
        for title in titles:
            above, below = np.split(complete, [np.searchsorted(complete, title)])
            are_summaries = all(number in self.odd and label_of(self.odd[number].cells) for number in below)
            if len(above) and not are_summaries:
                since = range(int(above[-1]), title)
                end = max(
                    number for number in since if number not in self.odd or self.odd[number].kind in ("data", "misfit")
                )
                text = " ".join(filter(None, self.odd[title].cells))[:60]
                error = SecondTable(
                    f"{self.raw.source}, row {title}: '{text}' may start another table. Set data.last_row to {end} to "
                    f"read the rows above it, or data.first_row to {below[0]} for those below. If they are all one "
                    f"table, set exclude.rows to {sorted({*self.needs.excluded, *titles[:50]})}."
                )
                error.last_row = end
                return error
        return None

    def _after_the_data(self, complete: Integers) -> None:
        """Nothing here could be fitted, so a row is kept only to be counted as missing or to have its slip named."""
        last, seen = int(complete[-1]) if len(complete) else 0, set[Kind]()
        for number, (kind, row, _) in ((number, line) for number, line in self.odd.items() if number > last):
            words = self.lines.words(self.lines.numeric(row))
            used = ["".join(row[self.head.places[name] :][:1]) for name in self.used]
            is_prose = any(len(cell.split()) > 3 for cell in words) or (kind == "lone" and " " in "".join(row))
            is_apart = bool(seen & {"text", "comment"}) or ("blank" in seen and (bool(words) or kind == "lone"))
            is_mistyped = all(is_value(cell) or cell == UNSAVED for cell in used)
            if kind in ("blank", "header"):
                self.left_out[kind].append(number)
            elif kind in ("comment", "text") or ((is_prose or is_apart) and not is_mistyped):
                self.left_out["note"].append(number)
                seen.add("text")
            elif kind == "misfit" and number not in self.needs.excluded:
                raise self._misfit(number, row, number)
            seen.add(kind)

    def _misfit(self, number: int, row: Texts, last: int) -> DataError:
        width = len(self.head.names)
        if len(row) > width:
            problem = (
                f"it has {len(row)} cells but the header has {width}. Put quotes around a cell that holds the delimiter"
            )
        elif self.head.is_aligned:
            problem = (
                "a cell is blank, and spaces do not show which. Write NA in it, list data.names if one has a space"
            )
        else:
            problem = (
                f"it has {len(row)} cells where most rows have {self.head.length}, and its values seem to have "
                "shifted. Add the missing cell"
            )
        mend = f"data.last_row to {number - 1}" if number >= last else f"exclude.rows to [{number}]"
        return DataError(f"{self.raw.source}, row {number}: {problem}, or set {mend} to leave the row out.")
