"""Breaking a display into rows that line up on = and fit the page."""

import re
from dataclasses import dataclass

from reportgen.document.blocks import Display, Line
from reportgen.render.typeset import typeset
from reportgen.wording.maths import Nodes, Symbol, is_infix, parse
from reportgen.wording.measure import width
from reportgen.wording.text import Words

INDENT, LEAST_LEFT, MOST_LEFT = 1.0, 4.0, 12.0  # ems
ONE_ROW = 0.66  # a lesser step this share of the page wide is not worth stacking
_MAIN_STEP = re.compile(r"slope|intercept|r_squared|(coefficient|prediction)_\d+")
REMARK_SIZE = 0.86


@dataclass(frozen=True)
class SetLine:
    id: str
    left: Nodes
    rows: tuple[
        tuple[Nodes, ...], ...
    ]  # each row's chunks start with a sign, and a narrow screen may break between them
    remark: Words | None
    remark_is_below: bool
    hang: float  # the left side's width
    column: float  # where the = signs stand
    scale: float


def _width(chunks: list[Nodes]) -> float:
    return sum(typeset(chunk, True).width for chunk in chunks)


def _terms(part: Nodes) -> list[Nodes]:
    starts = [0] + [
        place
        for place, node in enumerate(part)
        if place and isinstance(node, Symbol) and node.text in "+−" and is_infix(part, place)
    ]
    return [part[start:end] for start, end in zip(starts, [*starts[1:], len(part)], strict=True)]


def _rows(line: Line, room: float, ems: float) -> list[list[Nodes]]:
    parts = [_terms(parse(part)) for part in line.parts]
    whole = [chunk for part in parts for chunk in part]
    is_main = line.records and _MAIN_STEP.fullmatch(line.records[-1].id)
    room_for_remark = REMARK_SIZE * width(str(line.remark)) + 3 if line.remark else 0
    if (
        not is_main
        and _width(whole) + room_for_remark <= room
        and _width(whole) <= (min(ONE_ROW * ems, room) if line.records else room)
    ):
        return [whole]
    if len(parts) == 5:  # a formula's two forms share a row, and so do the last two steps of the arithmetic
        parts = [parts[0] + parts[1], parts[2], parts[3] + parts[4]]
    rows: list[list[Nodes]] = []
    for part in parts:
        rows.append([])
        for chunk in part:
            if rows[-1] and _width([*rows[-1], chunk]) > room - 1:
                rows.append([])
            rows[-1].append(chunk)
    return rows


def set_display(display: Display, ems: float) -> list[SetLine]:
    lefts = [parse(line.left) for line in display.lines]
    column = INDENT + min(max(LEAST_LEFT, *(typeset(left).width for left in lefts)), MOST_LEFT)
    lines = []
    for line, left in zip(display.lines, lefts, strict=True):
        hang = typeset(left).width
        own_column = max(column, hang)
        rows = _rows(line, ems - own_column, ems)
        scale = min(1.0, ems / (own_column + 1 + max(map(_width, rows))))
        is_below = bool(line.remark) and own_column + _width(rows[-1]) + REMARK_SIZE * width(str(line.remark)) + 3 > ems
        name = line.records[-1].id if line.records else ""
        lines.append(SetLine(name, left, tuple(map(tuple, rows)), line.remark, is_below, hang, own_column, scale))
    return lines
