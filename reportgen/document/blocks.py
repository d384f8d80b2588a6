"""The parts of a finished document. They hold values and trees, in no layout; a writer is a function of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal

from reportgen.charts.chart import Chart
from reportgen.i18n.text import Number, Words
from reportgen.maths.formula import Formula
from reportgen.working.columns import Series
from reportgen.working.step import Step


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: Words
    role: Literal["plain", "lead_in", "note", "alert"] = "plain"
    label: str | None = None  # a run-in heading


@dataclass(frozen=True)
class Heading:
    """One level below whatever holds it."""

    kind: ClassVar[str] = "heading"
    text: Words


@dataclass(frozen=True)
class Item:
    text: Words
    blocks: tuple["Block", ...] = ()  # whatever follows its first paragraph


@dataclass(frozen=True)
class Items:
    kind: ClassVar[str] = "items"
    items: tuple[Item, ...]
    first_number: int | None = None  # None for bullets


@dataclass(frozen=True)
class Quotation:
    kind: ClassVar[str] = "quotation"
    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Code:
    kind: ClassVar[str] = "code"
    text: str


@dataclass(frozen=True)
class Rule:
    kind: ClassVar[str] = "rule"


@dataclass(frozen=True)
class Side:
    """What follows one sign of a line."""

    sign: Literal["=", "≈"]
    formula: Formula
    role: Literal["symbols", "numbers", "result"] = "symbols"


@dataclass(frozen=True)
class Line:
    left: Formula
    sides: tuple[Side, ...]
    remark: Words | None = None
    step: Step | None = None  # the calculation that it shows; None for theory


@dataclass(frozen=True)
class Display:
    kind: ClassVar[str] = "display"
    lines: tuple[Line, ...]


Cell = Number | Words | None  # None is a blank


@dataclass(frozen=True)
class TableColumn:
    header: Words
    cells: tuple[Cell, ...]
    total: Cell = None
    is_numeric: bool = True
    series: Series | None = None  # in a calculation table, how the cells follow from other columns


@dataclass(frozen=True)
class Gap:
    """Rows that a long table leaves out."""

    before: int
    text: str


@dataclass(frozen=True)
class TableBlock:
    """The first column names the rows."""

    kind: ClassVar[str] = "table"
    id: str
    caption: Words | None  # a table with none is not numbered
    columns: tuple[TableColumn, ...]
    note: Words | None = None
    gap: Gap | None = None
    may_fold: bool = False
    to_fill_in: bool = False
    is_read_as_one: bool = False  # so that a page break should not part even a longer one


Size = Literal["large", "full", "wide", "beside", "half", "third", "thumbnail", "grid"]


@dataclass(frozen=True)
class Figure:
    """Its charts are worked out when a writer first asks, since that can take a pass over every row."""

    kind: ClassVar[str] = "figure"
    id: str
    caption: Words
    alts: tuple[str, ...]  # one for each panel
    _describe: Callable[[], Chart | list[Chart]] = field(repr=False, compare=False)
    size: Size = "full"
    legends: tuple[Words, ...] = ()  # under each panel
    lines: int | None = None  # for a chart whose height must fit so many named lines

    def redrawn(self, change: Callable[[Chart], Chart]) -> "Figure":
        return replace(self, _describe=lambda: [change(chart) for chart in self.charts])

    @cached_property
    def charts(self) -> list[Chart]:
        described = self._describe()
        return described if isinstance(described, list) else [described]

    def panels(self, span: slice) -> "Figure":
        return replace(self, alts=self.alts[span], legends=self.legends[span], _describe=lambda: self.charts[span])


@dataclass(frozen=True)
class Room:
    kind: ClassVar[str] = "room"
    lines: int


@dataclass(frozen=True)
class Slip:
    cause: str
    value: Number


@dataclass(frozen=True)
class Answer:
    """One number that a question asks for."""

    step: Step
    name: str
    value: Number
    low: Number
    high: Number
    points: float
    slips: tuple[Slip, ...]  # those that fall outside the range
    depends_on: tuple[str, ...]  # the ids of the other answers that its working uses

    @property
    def id(self) -> str:
        return self.step.id


@dataclass(frozen=True)
class QuestionBlock:
    kind: ClassVar[str] = "question"
    letter: str
    text: Words
    points: Number
    worth: str  # the points in words
    blocks: tuple["Block", ...]
    answers: tuple[Answer, ...] = ()  # in a key only


Block = Paragraph | Heading | Items | Quotation | Code | Rule | Display | TableBlock | Figure | Room | QuestionBlock


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, QuestionBlock | Quotation):
            yield from walk(block.blocks)
        elif isinstance(block, Items):
            yield from walk(inner for item in block.items for inner in item.blocks)


def worked_lines(blocks: Iterable[Block]) -> Iterator[tuple[Step, Line]]:
    lines = (line for block in walk(blocks) if isinstance(block, Display) for line in block.lines)
    return ((line.step, line) for line in lines if line.step)
