"""The parts of a document. Templates see only these: frozen, and with every number already printed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal

from reportgen.charts.drawing import Drawing
from reportgen.wording.text import Words


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: Words
    role: Literal["plain", "lead_in", "note", "alert"] = "plain"
    label: str | None = None  # a run-in heading


@dataclass(frozen=True)
class Heading:
    kind: ClassVar[str] = "heading"
    text: str


@dataclass(frozen=True)
class Items:
    kind: ClassVar[str] = "items"
    items: tuple[Words, ...]
    is_numbered: bool = False


@dataclass(frozen=True)
class StepRecord:
    id: str
    expression: str
    result: str


@dataclass(frozen=True)
class Line:
    """A left side and what it equals, each part starting with its = or ≈."""

    left: str
    parts: tuple[str, ...]
    remark: Words | None = None
    records: tuple[StepRecord, ...] = ()


@dataclass(frozen=True)
class Display:
    kind: ClassVar[str] = "display"
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Column:
    header: Words
    cells: tuple[str, ...]
    total: str = ""
    is_numeric: bool = True
    links: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """The first column names the rows."""

    kind: ClassVar[str] = "table"
    id: str
    caption: Words
    columns: tuple[Column, ...]
    note: Words | None = None
    gap: tuple[int, str] | None = None  # before which row others are left out, and the words that say so
    may_fold: bool = False
    to_fill_in: bool = False


@dataclass(frozen=True)
class Figure:
    kind: ClassVar[str] = "figure"
    id: str
    caption: Words
    alts: tuple[str, ...]  # one for each panel
    width: float  # of a panel, in points
    height: float
    _draw: Callable[[], list[Drawing]] = field(repr=False, compare=False)
    legends: tuple[Words, ...] = ()  # under each panel
    across: int = 1
    is_beside: bool = False

    @cached_property
    def drawings(self) -> tuple[Drawing, ...]:
        return tuple(self._draw())

    def panels(self, span: slice) -> "Figure":
        return replace(self, alts=self.alts[span], legends=self.legends[span], _draw=lambda: list(self.drawings[span]))


@dataclass(frozen=True)
class Room:
    kind: ClassVar[str] = "room"
    lines: int


@dataclass(frozen=True)
class Question:
    kind: ClassVar[str] = "question"
    letter: str
    text: Words
    points: str
    blocks: tuple["Block", ...]


Block = Paragraph | Heading | Items | Display | Table | Figure | Room | Question


def walk(blocks: tuple[Block, ...]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Question):
            yield from walk(block.blocks)


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Chapter:
    """One analysis."""

    title: str
    intro: str  # HTML
    sections: tuple[Section, ...]
    results: Mapping[str, Any] = field(default_factory=dict)
    spare_sections: tuple[Section, ...] = ()  # not shown, but at hand for a user's template

    @cached_property
    def _blocks(self) -> list[Block]:
        return [block for section in self.sections + self.spare_sections for block in walk(section.blocks)]

    @property
    def section(self) -> dict[str, Section]:
        return {section.id: section for section in self.sections + self.spare_sections}

    @property
    def tables(self) -> dict[str, Table]:
        return {block.id: block for block in self._blocks if isinstance(block, Table)}

    @property
    def charts(self) -> dict[str, Figure]:
        return {block.id: block for block in self._blocks if isinstance(block, Figure)}

    @property
    def steps(self) -> dict[str, Display]:
        lines = (line for block in self._blocks if isinstance(block, Display) for line in block.lines)
        return {record.id: Display((line,)) for line in lines for record in line.records}


@dataclass(frozen=True)
class Document:
    title: str
    language: str
    analyses: tuple[Chapter, ...]
    subtitle: str = ""
    author: str = ""
    date: str = ""
    intro: str = ""  # HTML
    footer: str = ""
    alerts: tuple[Words, ...] = ()
    group: str = ""
    student: str = ""
    is_key: bool = False
    points: str = ""
