"""What a line under a table's header is, going by that line and by the shape of the table's first rows."""

import re
from collections.abc import Iterable
from typing import Literal

from reportgen.config.source import Source
from reportgen.data.cells import UNSAVED
from reportgen.data.header import Head, Texts, filled, is_value
from reportgen.data.numbers import is_missing, is_unit
from reportgen.data.readings import Readings
from reportgen.data.summary_labels import label_of

_NOTE_MARK = re.compile(r"[#*†‡©]+\s*\w|(sources?|notes?|nb|remarques?|quelle|fuente)\b\s*:|\(\d+ rows?\)$", re.I)
_PAGE = re.compile(r"\bpage \d+( of \d+)?")
Kind = Literal[
    "blank",
    "header",  # the same as a line of the header, or a title above it
    "comment",  # marked as one
    "text",  # cannot be a row of this table
    "lone",  # one label that no whole row has, with every other cell blank
    "words",  # words, and no numbers, where numbers belong
    "misfit",  # its cells do not line up with the header
    "data",
]


def _wording(row: Texts) -> str:
    return _PAGE.sub("", " ".join(" ".join(row).casefold().lstrip("# ").split()))


def _opening(row: Texts) -> tuple[str, int]:
    """The same for the titles 'Site, A' and 'Site, B', and for '2020' and '2021'."""
    return re.sub(r"\d", "0", next(filter(None, row), "")), filled(row)


class Lines:
    def __init__(self, head: Head, options: Source, columns: Iterable[Readings]) -> None:
        self.head, self.width = head, len(head.names)
        meant = (column.text(code) for column in columns for code in column.meanings)
        self.stated = {*(options.missing or ()), *options.values, *meant, UNSAVED}
        self.headings = set(map(_wording, head.above))
        self.titles = {_opening(row) for row in head.above[:-1] if filled(row) < self.width}
        self.texts = [place for place in range(self.width) if place not in head.numeric]
        whole = (row for row in head.sample if any(map(is_value, row)))
        self.labels = {row[place] for row in whole for place in self.texts if place < len(row)}

    def add_heading(self, row: Texts) -> None:
        self.headings.add(_wording(row))

    def numeric(self, row: Texts) -> Texts:
        """Its cells where numbers belong."""
        return [row[place] for place in sorted(self.head.numeric) if place < len(row)]

    def words(self, cells: Iterable[str]) -> Texts:
        return [cell for cell in cells if not (is_missing(cell) or is_value(cell) or cell in self.stated)]

    def kind(self, row: Texts, can_be_fitted: bool) -> Kind:
        head, cells = self.head, [cell for cell in row if cell]
        if not cells:
            return "blank"
        if len(cells) == 1 and cells[0] in self.labels and len(row) == head.length:
            return "data"
        if _wording(row) in self.headings and (not can_be_fitted or _wording(row) == _wording(head.names)):
            return "header"
        fits = len(row) == head.length and not any(row[self.width :])
        numeric, values = self.numeric(row), sum(map(is_value, cells))
        words = self.words(numeric)
        if self._is_comment(cells, words, fits or (can_be_fitted and cells[0][0] in "*†‡")):
            return "comment"
        if len(cells) == 1 < self.width and self.words(cells):
            return "lone" if fits and not words else "text"
        if fits:
            return "words" if words and not any(map(is_value, numeric)) else "data"
        is_prose = words and values < len(head.numeric) and len(" ".join(cells).split()) > 2 * values + 1
        is_short_total = head.is_aligned and len(row) < head.length and label_of(row)
        if is_prose or is_short_total or (not values and self.words(cells)):
            return "text"
        return "data" if self._lines_up(row) else "misfit"

    def _is_comment(self, cells: Texts, words: Texts, may_be_data: bool) -> bool:
        if any(cell.startswith(("---", "===", "--:", ":--")) for cell in cells) and not "".join(cells).strip("-+=|: "):
            return True
        is_marked = bool(_NOTE_MARK.match(" ".join(cells[:2]))) and (len(cells[0]) == 1 or not is_missing(cells[0]))
        return is_marked and (not may_be_data or len(cells) == 1 or cells[0] in words)

    def _lines_up(self, row: Texts) -> bool:
        """Whether a row of another length has its numbers, and only those, where the other rows have theirs."""
        head, last_number = self.head, max(self.head.numeric, default=-1)
        has_words = bool(self.words(self.numeric(row)))
        if remark := next(filter(None, row[self.width :]), None):
            if has_words or is_value(remark) or max(head.places.values(), default=0) > last_number:
                return False
        elif head.is_aligned and (has_words or len(row) <= last_number or not head.sample):
            return False
        astray = [place for place in self.texts if place < len(row) and is_value(row[place])]
        known = ([cell for other in head.sample for cell in other[place : place + 1]] for place in astray)
        return all(len(cells) < 2 or any(map(is_value, cells)) for cells in known)

    def has_units(self, row: Texts) -> bool:
        numeric = self.numeric(row)
        is_numbered = len(row) > 1 and row == [f"({place})" for place in range(1, len(row) + 1)]
        return is_numbered or (
            any(map(is_unit, numeric)) and all(is_unit(cell) or not is_value(cell) for cell in numeric)
        )

    def describes_columns(self, row: Texts, *, stands_apart: bool = False) -> bool:
        """As units and a survey's questions do. 'Ann, absent, absent' is a row of data."""
        words = self.words(self.numeric(row))
        has_label = any(row[place] for place in self.texts if place < len(row))
        differ = len(set(words)) > 1 and (stands_apart or not has_label or any(" " in cell for cell in row))
        return differ or any(is_unit(word) or word.endswith(("?", "Response")) for word in words)

    def is_like_a_title(self, row: Texts) -> bool:
        return _opening(row) in self.titles
