"""Columns of cells as they arrive from a source, before anything is decided about them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from reportgen.data.table import Floats, Integers, LeftOut

Cell = Hashable
Row = Sequence[Cell]


@dataclass(frozen=True)
class Coded:
    """A run of cells as positions in its distinct values, so that each value is read once."""

    distinct: Sequence[Cell]
    codes: Integers


@dataclass(frozen=True)
class Days:
    """A run of dates that the source has already read."""

    values: Floats


Piece = Floats | Days | Coded


def length_of(piece: Piece) -> int:
    return len(piece.codes if isinstance(piece, Coded) else piece.values if isinstance(piece, Days) else piece)


def piece_of(cells: Sequence[Cell], as_text: bool) -> Piece:
    if not as_text and all(type(cell) is float or (type(cell) is int and abs(cell) < 1e300) for cell in cells):
        return np.array(cells, dtype=np.float64)
    positions: dict[Cell, int] = {}
    # True and 1 are equal as keys, but not as cells.
    codes = [positions.setdefault(str(cell) if type(cell) is bool else cell, len(positions)) for cell in cells]
    return Coded(list(positions), np.array(codes, dtype=np.int32))


class RawColumn:
    """Cells that are already numbers or dates sit in `values`; the rest wait there as NaN, with a code."""

    def __init__(self) -> None:
        self._values = np.empty(0)
        self._length = 0
        self._coded: list[tuple[int, Integers]] = []
        self.has_dates = False
        self.distinct: dict[Cell, int] = {}

    def __len__(self) -> int:
        return self._length

    def reserve(self, length: int) -> None:
        """Room that is never filled takes no memory."""
        if length > len(self._values):
            filled, self._values = self.values, np.empty(length)
            self._values[: self._length] = filled

    def add(self, piece: Piece) -> None:
        if isinstance(piece, Coded):
            known = [self.distinct.setdefault(cell, len(self.distinct)) for cell in piece.distinct]
            self._coded.append((len(self), np.array(known, dtype=np.int32)[piece.codes]))
            piece = np.full(len(piece.codes), np.nan)
        elif isinstance(piece, Days):
            piece, self.has_dates = piece.values, True
        end = self._length + len(piece)
        if end > len(self._values):
            self.reserve(max(end, 2 * self._length))
        self._values[self._length : end] = piece
        self._length = end

    @property
    def values(self) -> Floats:
        return self._values[: self._length]

    def coded(self) -> tuple[Integers, Integers]:
        """The positions of the waiting cells, and their codes."""
        none = [np.empty(0, dtype=np.int32)]
        positions = [np.arange(start, start + len(codes), dtype=np.int32) for start, codes in self._coded]
        return np.concatenate(positions + none), np.concatenate([codes for _, codes in self._coded] + none)


@dataclass
class RawTable:
    source: str
    columns: dict[str, RawColumn]
    rows: Integers
    has_nulls: bool = False  # a database or a frame marks missing values itself, so its text is always text
    is_file: bool = False  # and so may have been given a row of totals
    left_out: tuple[LeftOut, ...] = ()
    reading: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    places: dict[str, int] = field(default_factory=dict)  # each column's place in a sample row
    sample: Sequence[Row] = ()  # whole first rows, whose other columns give clues
    labelled: dict[int, Row] = field(default_factory=dict)  # whole rows that call themselves a summary, by row number
