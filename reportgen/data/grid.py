"""Finding the table inside a grid of cells: under its header, above its footnotes, without its furniture."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from reportgen.data.cells import Piece, RawColumn, RawTable, Row, piece_of
from reportgen.data.dates import read_date
from reportgen.data.header import is_number, place_columns, text_of
from reportgen.data.numbers import is_missing
from reportgen.data.table import Integers, LeftOut, Needs, Reason
from reportgen.data.totals import label_kind
from reportgen.errors import DataError

SAMPLE_ROWS = 5000
_NOTE_MARK = re.compile(r"[#*†‡©]+\s*\w|(sources?|notes?|nb|remarques?|quelle|fuente)\b\s*:|\(\d+ rows?\)$", re.I)
_UNIT = re.compile(r"[(\[].*[)\]]|[%°$£€‰].{0,8}")
_THOUSANDS = re.compile(r"[$£€]?['’]?000s?")
_MISTYPED = re.compile(r"[<>~≤≥]?\s*-?[\d.,]+\S?")


def _is_value(cell: object) -> bool:
    return bool(text := text_of(cell)) and (is_number(text) or bool(read_date(text)))


class GridReader:
    """Takes the rows under a header, in order, and gathers the needed columns."""

    def __init__(self, header: Row, needs: Needs, source: str, *, may_shift: bool = False) -> None:
        self.header = [text_of(cell) for cell in header]
        self.needs = needs
        self.source = source
        self.places = place_columns(header, needs, source)
        self.sample: list[Row] = []
        self._may_shift = may_shift  # in text, a stray delimiter moves every later cell of its row
        self._columns = {name: RawColumn() for name in self.places}
        self._rows: list[Integers] = []
        self._left_out: dict[Reason, list[int]] = defaultdict(list)
        self._units: dict[str, str] = {}
        self._labelled: dict[int, Row] = {}

    def add_rows(self, rows: Sequence[Row], first: int, *, is_last: bool) -> None:
        width = len(self.header)
        end = self._end_of_table(rows, first) if is_last else len(rows)
        kept: list[Row] = []
        numbers = []
        for number, row in enumerate(rows[:end], first):
            words = [cell.strip() for cell in row if isinstance(cell, str)]
            if len(words) == len(row) and not any(words):
                self._left_out["blank"].append(number)
            elif words[:width] == self.header:
                self._left_out["header"].append(number)
            elif self._is_remark(row, words):
                self._left_out["note"].append(number)
            elif not self._rows and not kept and self._take_units(row, rows[number - first + 1 :][:20]):
                self._left_out["units"].append(number)
            else:
                self._check_width(row, number)
                if any(map(label_kind, words)):
                    self._labelled[number] = row
                kept.append(row if len(row) >= width else [*row, *[""] * (width - len(row))])
                numbers.append(number)
        if self._may_shift:
            self._check_shifts([(number, rows[number - first]) for number in numbers])
        self.sample = self.sample or kept[:SAMPLE_ROWS]
        pieces = {
            name: piece_of([row[place] for row in kept], self.needs.is_text(name))
            for name, place in self.places.items()
        }
        self.add_pieces(pieces, np.array(numbers, dtype=np.int32))

    def expect(self, rows: int) -> None:
        for name, column in self._columns.items():
            if not self.needs.is_text(name):
                column.reserve(rows)

    def add_pieces(self, pieces: dict[str, Piece], numbers: Integers) -> None:
        self._rows.append(numbers)
        for name, piece in pieces.items():
            self._columns[name].add(piece)

    def table(self, reading: dict[str, str]) -> RawTable:
        left_out = tuple(part for reason, rows in self._left_out.items() for part in LeftOut.of(reason, sorted(rows)))
        return RawTable(
            self.source,
            self._columns,
            np.concatenate(self._rows),
            left_out=left_out,
            reading=reading,
            units=self._units,
            places=self.places,
            sample=self.sample,
            labelled=self._labelled,
        )

    def _used(self, row: Row) -> list[str]:
        return [text_of(row[place]) if place < len(row) else "" for place in self.places.values()]

    def _is_remark(self, row: Row, words: list[str]) -> bool:
        """A marked note on a line of its own, or a rule of dashes."""
        if not words or len(words) < len(row):
            return False
        if any(word.startswith(("---", "===")) for word in words) and not "".join(words).strip("-+=|: "):
            return True
        return len(self.header) > 1 and bool(_NOTE_MARK.match(words[0])) and not any(words[1:]) and words[0] != "#N/A"

    def _end_of_table(self, rows: Sequence[Row], first: int) -> int:
        end = len(rows)
        while end and (not any(map(text_of, rows[end - 1])) or self._is_footnote(rows, end - 1)):
            end -= 1
        self._left_out["note"] += [
            number for number, row in enumerate(rows[end:], first + end) if any(map(text_of, row))
        ]
        return end

    def _is_footnote(self, rows: Sequence[Row], index: int) -> bool:
        row = rows[index]
        filled = [text for cell in row if (text := text_of(cell))]
        if _is_value(filled[0]) or (len(row) > 1 and all(map(is_missing, filled))):
            return False
        is_marked = bool(_NOTE_MARK.match(filled[0])) and " " in filled[0]
        is_prose = ":" in filled[0] or len(filled[0].split()) > 3
        is_short = len(row) < len(self.header)
        since_data = takewhile(
            lambda above: not any(map(_is_value, self._used(above)[:1])), reversed(rows[max(0, index - 20) : index])
        )
        stands_apart = any(not any(map(text_of, above)) for above in since_data)
        if any(map(_is_value, self._used(row))):
            # 'Source: Smith, 2020' splits into cells, but its first cell still sits where a value should.
            place = [text_of(cell) for cell in row].index(filled[0])
            among_values = index > 0 and any(
                _is_value(above[place]) for above in rows[:index][:20] if place < len(above)
            )
            return (is_marked and (among_values or is_short)) or (is_prose and stands_apart and among_values)
        if is_marked or stands_apart or (is_short and (is_prose or len(filled) == 1)):
            return True
        return not any(map(_is_value, row)) and (is_prose or (len(filled) == 1 and " " in filled[0]))

    def _take_units(self, row: Row, below: Sequence[Row]) -> bool:
        cells = [text_of(cell) for cell in row]
        if len(cells) > 1 and cells == [f"({place})" for place in range(1, len(cells) + 1)]:  # numbered columns
            return True
        others = [cell for cell in cells if not _THOUSANDS.fullmatch(cell)]
        if self._units or any(_is_value(cell) or _MISTYPED.fullmatch(cell) for cell in others) or set(cells) == {"000"}:
            return False
        numeric = [
            place
            for place in range(len(cells))
            if any(place < len(other) and _is_value(other[place]) for other in below)
        ]
        units = {
            place: cells[place] for place in numeric if _UNIT.fullmatch(cells[place]) or not is_missing(cells[place])
        }
        # One word over one number column, beside a label, could as well be a mistyped first row.
        has_label = any(cell and place not in numeric for place, cell in enumerate(cells))
        if not units or (has_label and len(units) == 1 and not any(map(_UNIT.fullmatch, units.values()))):
            return False
        self._units = {name: units.get(place, "").strip("()[] ") for name, place in self.places.items()}
        return True

    def _check_shifts(self, rows: list[tuple[int, Row]]) -> None:
        """A row of an unusual length has lost or gained a delimiter if it has a number where the others have none."""
        lengths = Counter(len(row) for _, row in rows)
        if len(lengths) < 2:
            return
        usual = lengths.most_common(1)[0][0]
        regular = [row for _, row in rows if len(row) == usual][:SAMPLE_ROWS]
        without_numbers = [place for place in range(usual) if not any(is_number(row[place]) for row in regular)]
        for number, row in rows:
            if len(row) != usual and any(is_number(row[place]) for place in without_numbers if place < len(row)):
                raise DataError(
                    f"{self.source}, row {number}: it has {len(row)} cells where most rows have {usual}, "
                    "and its values seem to have shifted. Add the missing cell, "
                    "or quote the one that holds the delimiter."
                )

    def _check_width(self, row: Row, number: int) -> None:
        if self._may_shift and len(row) > len(self.header) and any(map(text_of, row[len(self.header) :])):
            raise DataError(
                f"{self.source}, row {number}: it has {len(row)} cells but the header has {len(self.header)}. "
                "Put quotes around a cell that holds the delimiter, or set data.delimiter or data.header_row."
            )
