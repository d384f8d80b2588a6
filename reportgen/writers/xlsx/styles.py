"""The workbook's cell formats, and putting text and formulas' symbols into cells."""

import math
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from typing import Any

from reportgen.maths.formula import Bracketed, Formula, Node, Nodes, Ratio, Root, Scripted, Symbol, on_one_line

DAY_ZERO = datetime(1899, 12, 30)
FIRST_DAY = datetime(1900, 3, 1)  # spreadsheets disagree about earlier ones
LONGEST_TEXT = 32_000
_LOOKS: dict[str, dict[str, object]] = {
    "plain": {},
    "total": {"bold": True, "top": 1},
    "typed": {"bg_color": "#FFF8DC", "font_color": "#0000C0", "align": "right"},
    "fixed": {"bg_color": "#EEEEEE", "align": "right"},
}
DIGITS = 7  # shown of a value that does not end sooner
_SUBSCRIPT = Symbol("text", "\0")  # starts one, and ends it


class Styles:
    def __init__(self, book: Any, accent: str) -> None:
        if len(accent) == 4:
            accent = "#" + "".join(2 * digit for digit in accent[1:])
        self.accent, self._book = accent, book
        self._patterns: dict[tuple[str, str], Any] = {}
        self.subscript = book.add_format({"font_script": 2})
        self.title = book.add_format({"bold": True, "font_size": 14, "font_color": accent})
        self.heading = book.add_format({"bold": True, "font_color": accent, "bottom": 1})
        self.note = book.add_format({"italic": True, "font_color": "#555555"})
        self.name = book.add_format({"bold": True, "align": "right", "valign": "bottom", "text_wrap": True, "top": 1})
        self.header = book.add_format({"bold": True, "align": "right", "bottom": 1})
        self.filter = book.add_format(  # indented, to clear the filter's button
            {"bold": True, "align": "right", "indent": 2, "text_wrap": True, "bottom": 1}
        )
        self.symbol = book.add_format({"align": "right"})
        self.shown = book.add_format({"indent": 1})
        self.total = book.add_format({"bold": True, "align": "right", "top": 1})

    def number(self, values: Iterable[float], look: str = "plain") -> Any:
        """One format for all these values. Short ones have none, so that a changed value still shows in full."""
        values = list(values)
        largest = max(map(abs, values), default=0)
        places = max(DIGITS - 1 - math.floor(math.log10(largest or 1)), 0)
        if all(round(value, places) == value for value in values):
            pattern = "General"
        else:
            pattern = "0.000E+00" if places > DIGITS + 3 else f"0.{'0' * places}".rstrip(".")
        return self.with_pattern(pattern, look)

    def with_pattern(self, pattern: str, look: str) -> Any:
        if (pattern, look) not in self._patterns:
            self._patterns[pattern, look] = self._book.add_format(_LOOKS[look] | {"num_format": pattern})
        return self._patterns[pattern, look]

    def write_value(self, sheet: Any, row: int, column: int, value: Fraction | float | str | date, look: str) -> None:
        """A value that is no formula."""
        if isinstance(value, str):
            write_text(sheet, row, column, value, self.with_pattern("General", look))
        elif isinstance(value, date):
            moment = value if isinstance(value, datetime) else datetime.combine(value, time())
            pattern = "General" if moment < FIRST_DAY else "yyyy-mm-dd" + " hh:mm" * (moment.time() != time())
            sheet.write_number(row, column, (moment - DAY_ZERO) / timedelta(1), self.with_pattern(pattern, look))
        else:
            style = self.with_pattern("General", look) if look == "typed" else self.number([float(value)], look)
            sheet.write_number(row, column, float(value), style)

    def write_symbols(self, sheet: Any, row: int, column: int, formula: Formula, style: Any) -> None:
        """On one line, with its subscripts lowered."""
        runs = on_one_line(_marked(formula.nodes)).split(_SUBSCRIPT.text)
        if len(runs) == 1:
            write_text(sheet, row, column, runs[0], style)
            return
        parts = [part for at, run in enumerate(runs) if run for part in ([self.subscript, run] if at % 2 else [run])]
        sheet.write_rich_string(row, column, *parts, style)


def _marked(nodes: Nodes) -> Nodes:
    def marked(node: Node) -> Node:
        match node:
            case Scripted(base, script, is_raised):
                return Scripted(
                    marked(base), _marked(script) if is_raised else (_SUBSCRIPT, *script, _SUBSCRIPT), is_raised
                )
            case Ratio(top, bottom):
                return Ratio(_marked(top), _marked(bottom))
            case Root() | Bracketed():
                return replace(node, body=_marked(node.body))
        return node

    return tuple(map(marked, nodes))


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    # XlsxWriter takes a text between <r> and </r> for its own XML.
    sheet.write_string(row, column, text[:LONGEST_TEXT] + " " * text.endswith("</r>"), style)
