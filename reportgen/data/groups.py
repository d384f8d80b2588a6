"""Following a table as a chain of groups that each end in the same statistics of the group, and weighing that.

The first column is the response. A table's foot is the case of one group.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reportgen.data.summary_labels import Statistic
from reportgen.data.table import Floats, Integers
from reportgen.data.tally import Chance, Tally, has_other_decimals

FOOT_ROWS, FEW_ROWS = 12, 3
# The odds of a match by chance at which it is believed, by what else marks the row. docs/data.md states them.
SET_APART, STANDING_OUT, AT_AN_END, ANYWHERE = 1 / 2, 1 / 50, 1 / 2000, 1 / 1_000_000
Statistics = tuple[Statistic, ...]
SetApart = Callable[[int, Integers], bool]  # whether a row looks unlike those before it


class Group(NamedTuple):
    start: int
    cut: int  # its first summary row
    statistics: Statistics
    odds: float  # of matching by chance

    @property
    def end(self) -> int:
        return self.cut + len(self.statistics)


class Finding(NamedTuple):
    """Rows by their position in the table."""

    odds: float
    suspected: list[int]
    proven: list[int]
    counted: list[Integers]  # the rows of each group


def likeliest(findings: Iterable[Finding]) -> Finding | None:
    """A proof if there is one, and what explains most rows, so that subtotals go before their total."""
    weighed = []
    for each in findings:
        weighed.append(each)
        if len(each.counted) > 100 and each.proven:  # following its rivals would take as long again
            break
    return min(weighed, key=lambda each: (-len(each.proven), -len(each.counted), each.odds), default=None)


class Search(ABC):
    """Rows are known by their place in `order`, which holds their positions in the table."""

    columns_needed_at_an_end, rows_spared_at_an_end = 1, 0

    def __init__(self, columns: list[Floats], order: Integers) -> None:
        self.columns, self.order, self.response, self.length = columns, order, columns[0], len(order)
        self.chance = Chance(columns)

    @abstractmethod
    def first_groups(self) -> Iterator[Group]: ...

    @abstractmethod
    def next_group(self, start: int, last: Group) -> Group | None: ...

    @abstractmethod
    def is_proof(self, chain: list[Group]) -> bool: ...

    def starts(self, first: int, count: int) -> Iterable[int]:
        return range(first, min(first + count, self.length))

    def findings(self, is_set_apart: SetApart) -> Iterator[Finding]:
        for chain in self._chains(is_set_apart):
            rows = [int(at) for group in chain for at in self.order[group.cut : group.end]]
            # The same few rows after every group's known statistics may be others, such as a skewness.
            gap, *others = self.gaps(chain)
            extra = gap if not others and gap <= FEW_ROWS and len(rows) > 1 else 0
            unknown = [int(at) for group in chain for at in self.order[group.end : group.end + extra]]
            suspected, proven = (unknown, rows) if self.is_proof(chain) else (rows + unknown, [])
            counted = [self.order[group.start : group.cut] for group in chain]
            yield Finding(self.odds(chain), suspected, proven, counted)

    def _chains(self, is_set_apart: SetApart) -> Iterator[list[Group]]:
        for first in self.first_groups():
            chain = [first]
            while following := self._after(chain):
                chain.append(following)
            if len(chain) > 1 and self.is_believed(chain, is_set_apart):
                yield chain
            elif not first.start and self.is_believed([first], is_set_apart):
                yield [first]

    def _after(self, chain: list[Group]) -> Group | None:
        """Once the groups are hardly chance, one may have a single row, and rows of no group may come between."""
        last = chain[-1]
        if len(chain) % 10 == 0 and self.odds(chain[-10:]) > 0.01:
            return None
        if (following := self.next_group(last.end, last)) or self.odds(chain[-5:]) > 1e-3:
            return following
        if self.has(last.end, last.end + 1, last.statistics):
            return Group(last.end, last.end + 1, last.statistics, 1)
        later = (self.next_group(start, last) for start in self.starts(last.end + 1, 30))
        return next(
            (group for group in later if group and self.odds([group]) < (0.05 if len(chain) > 2 else 1e-3)), None
        )

    def is_believed(self, chain: list[Group], is_set_apart: SetApart) -> bool:
        last, odds = chain[-1], self.odds(chain)
        is_at_an_end = last.end >= self.length - self.rows_spared_at_an_end
        if odds <= (AT_AN_END if is_at_an_end and len(self.columns) >= self.columns_needed_at_an_end else ANYWHERE):
            return True
        if odds <= STANDING_OUT and any(self._stands_out(values, chain) for values in self.columns):
            return True
        return odds <= SET_APART and is_at_an_end and is_set_apart(self.order[last.cut], self.order[: last.cut][-50:])

    def _stands_out(self, values: Floats, chain: list[Group]) -> bool:
        """Whether this column's summaries are sums above every other row, or have decimals unlike them all."""
        rows, last = [at for group in chain for at in range(group.cut, group.end)], chain[-1]
        others, stated = np.delete(values, rows), float(values[last.cut])
        is_sum = Tally(values[last.start : last.cut]).is_summed_by(stated)
        return (is_sum and not (np.abs(others) >= abs(stated)).any()) or has_other_decimals(values[rows], others)

    def gaps(self, chain: list[Group]) -> set[int]:
        """How many rows follow a group and belong to none."""
        return {below.start - above.end for above, below in pairwise(chain)} | {self.length - chain[-1].end}

    def group(self, start: int, cut: int, statistics: Statistics, tries: int = 1) -> Group:
        """All but one of its rows had a chance of matching any of several statistics."""
        chances = sorted(self.chance.of_row(at, slice(start, cut)) for at in range(cut, cut + len(statistics)))
        odds = tries * chances[0] * math.prod(min(5 * each, 1) for each in chances[1:])
        return Group(start, cut, statistics, min(odds, 1))

    def odds(self, chain: list[Group]) -> float:
        """A row that repeats the one above is no coincidence, and a design such as 1, 2, 3, 1, 2, 3 is only one."""
        values = self.response
        new = (each for each in reversed(chain) if (values[each.cut : each.end] != values[each.cut - 1]).any())
        return math.prod({values[each.cut : each.end].tobytes(): each.odds for each in new}.values())

    def has(self, start: int, cut: int, statistics: Statistics) -> bool:
        tallies = [Tally(values[start:cut]) for values in self.columns]
        return all(at < self.length and self.holds(at, each, tallies) for at, each in enumerate(statistics, cut))

    def holds(self, at: int, statistic: Statistic, tallies: list[Tally]) -> bool:
        """A row with no response is no summary, unless it is the SD of one row."""
        may_be_blank = len(tallies[0].cells) == 1 and statistic in ("sd", "se", "variance", "cv")
        if math.isnan(self.response[at]) and not may_be_blank:
            return False
        cells = zip(self.columns, tallies, strict=True)
        return all(tally.fits(float(values[at]), statistic) for values, tally in cells)

    def growing(self, start: int, cuts: Iterable[int]) -> Iterator[tuple[int, list[Tally]]]:
        """Each cut with the tallies of the rows down to it, in one pass."""
        tallies = [Tally(values[:0]) for values in self.columns]
        for cut in sorted(cuts):
            for tally, values in zip(tallies, self.columns, strict=True):
                tally.cells = values[start:cut]
            yield cut, tallies
