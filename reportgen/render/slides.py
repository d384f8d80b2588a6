"""Cutting a section into slides of one idea each."""

import math

from reportgen.document.blocks import Block, Display, Figure, Heading, Items, Paragraph, Section
from reportgen.render.displays import set_display
from reportgen.render.typeset import typeset
from reportgen.wording.measure import width
from reportgen.wording.text import Words

HEIGHT = 16.0  # ems under a slide's title
LINE, GAP = 1.35, 0.55


def _text_height(words: Words, ems: float) -> float:
    return math.ceil(width(str(words)) * 1.08 / ems) * LINE + GAP


def _height(block: Block, ems: float) -> float:
    match block:
        case Paragraph(text, _, label):
            return _text_height(f"{label or ''} {text}", ems - 1)
        case Items(items):
            return sum(_text_height(item, ems - 2) for item in items)
        case Display():
            lines = set_display(block, ems - 2)
            rows = [[typeset(chunk, True) for chunk in row] for line in lines for row in line.rows]
            heights = (max(box.ascent for box in row) + max(box.depth for box in row) + 0.3 for row in rows)
            return sum(heights) + sum(GAP + LINE * line.remark_is_below for line in lines)
    return HEIGHT


def _divisible(block: Block) -> list[Block]:
    """A block in the pieces between which a slide may end."""
    match block:
        case Display(lines):
            return [Display((line,)) for line in lines]
        case Items(items, False):
            return [Items((item,)) for item in items]
        case Figure() if len(block.alts) > block.across:
            return [
                block.panels(slice(start, start + block.across)) for start in range(0, len(block.alts), block.across)
            ]
    return [block]


def _joined(first: Block, second: Block) -> Block | None:
    if isinstance(first, Display) and isinstance(second, Display):
        return Display(first.lines + second.lines)
    if isinstance(first, Items) and isinstance(second, Items):
        return Items(first.items + second.items)
    return None


def slides(section: Section, ems: float) -> list[Section]:
    """A heading, a table, a chart or a new calculation starts a slide, and so does running out of room."""
    made: list[tuple[str, list[Block]]] = []
    title, used = "", math.inf
    for whole in section.blocks:
        if isinstance(whole, Heading):
            title, used = whole.text, math.inf
            continue
        for block in _divisible(whole):
            height, current = _height(block, ems), made[-1][1] if made else []
            is_lead_in = isinstance(block, Paragraph) and block.role == "lead_in"
            is_led = len(current) == 1 and isinstance(current[0], Paragraph) and current[0].role == "lead_in"
            if not (is_led and used < HEIGHT) and (used + height > HEIGHT or (is_lead_in and used > HEIGHT / 4)):
                carried = (
                    [current.pop()]
                    if current and isinstance(current[-1], Paragraph) and current[-1].role == "lead_in"
                    else []
                )
                made.append((title, carried))
                used = sum(_height(each, ems) for each in carried)
            current = made[-1][1]
            if current and (both := _joined(current[-1], block)):
                current[-1] = both
            else:
                current.append(block)
            used += height
    return [Section(section.id, title, tuple(blocks)) for title, blocks in made if blocks]
