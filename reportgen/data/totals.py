"""Leaving out the rows that provably summarise others, and stopping at those that may. Rows are known by position."""

import re
from collections.abc import Iterator

import numpy as np

from reportgen.config.source import Source
from reportgen.data.cells import RawTable, text_of
from reportgen.data.groups import FOOT_ROWS, Finding, likeliest
from reportgen.data.labelled import ByLabels, doubted_labels, labels_in
from reportgen.data.numbers import read_number
from reportgen.data.table import Floats, Integers, Labels, Needs, Numbers, Table
from reportgen.data.tally import Tally
from reportgen.data.unlabelled import ByNumbers
from reportgen.errors import DataError


@np.errstate(all="ignore")
def summary_rows(raw: RawTable, table: Table, needs: Needs, options: Source) -> list[int]:
    """Their source numbers."""
    if options.totals_row is False or not len(table):
        return []
    found = {len(table) - 1} if options.totals_row else set()
    used = [each.values for each in table.columns.values() if isinstance(each, Numbers) and not each.is_date]
    if raw.is_file and used:
        try:
            found |= _Summaries(raw, table, used, needs, options).find()
        except DataError:
            # A total may or may not count the rows that the config excludes.
            excluded = np.isin(table.rows, needs.excluded)
            if not excluded.any():
                raise
            found |= _Summaries(raw, table, [np.where(excluded, np.nan, each) for each in used], needs, options).find()
    return table.rows[sorted(found)].tolist()  # type: ignore[no-any-return]


class _Summaries:
    def __init__(self, raw: RawTable, table: Table, columns: list[Floats], needs: Needs, options: Source) -> None:
        self.grid, self.table, self.columns, self.needs, self.options = raw.grid, table, columns, needs, options
        self.length = len(table)
        self.labels = labels_in(raw.grid, table, needs) if raw.grid else {}

    def find(self) -> set[int]:
        """Takes out the likeliest summaries and looks again, so that those of larger groups show."""
        found, doubts, is_counted = set[int](), set[int](), np.zeros(self.length, dtype=bool)
        while best := likeliest(self._findings(found | doubts)):
            if self._are_wanted(best):
                break
            found.update(best.proven)
            doubts.update(best.suspected)
            is_counted[np.concatenate(best.counted)] = True
        # Rows that lack the predictor are never fitted, whatever they are.
        if doubts and any(self.table.columns[name].missing()[list(doubts)].all() for name in self.needs.inferred[:1]):
            doubts.clear()
        doubts |= doubted_labels(self.labels, found, is_counted, self.columns[0])
        if doubts and not found and self._sums_elsewhere(min(doubts)):
            return doubts
        if doubts:
            return found | self._stop(doubts, found)
        if found and found <= self.labels.keys():
            self._check_rows_under(found)
        return found

    def _findings(self, known: set[int]) -> Iterator[Finding]:
        """Among the other rows. Summaries may stand under their groups, or above them."""
        kept = np.arange(self.length, dtype=np.int32)
        kept = np.delete(kept, list(known)) if known else kept
        columns = [values[kept] for values in self.columns] if known else self.columns
        for step in (1, -1) if len(kept) > 1 else ():
            order, ordered = kept[::step], [values[::step] for values in columns]
            yield from ByLabels(ordered, order, self.labels).findings(self._is_set_apart)
            yield from ByNumbers(ordered, order).findings(self._is_set_apart)

    def _is_set_apart(self, at: int, others: Integers) -> bool:
        """By other summaries, by a blank row unless the table is full of them, or by alone lacking a name."""
        rows = self.table.rows
        if abs(at - others[-1]) > 1 or (rows[at] - rows[others[-1]] > 1 and rows[-1] - rows[0] < self.length + 3):
            return True
        nearby = self.grid.rows(rows[[at, *others]].tolist()) if self.grid else ()
        return [number for number, row in nearby if not any(map(text_of, row[:1]))] == [rows[at]]

    def _are_wanted(self, finding: Finding) -> bool:
        """Whether they alone have some value, such as All, of a column that the config groups or filters by."""
        rows, columns = finding.proven + finding.suspected, {**self.table.columns, **self.table.labels}
        chosen = (column for name, column in columns.items() if self.needs.is_chosen(name) and len(rows) > 1)
        return not self.labels.keys() >= {*rows} and any(
            each.codes[rows].min() >= 0 and not np.isin(np.delete(each.codes, rows), each.codes[rows]).any()
            for each in chosen
            if isinstance(each, Labels)
        )

    def _sums_elsewhere(self, at: int) -> bool:
        """Whether a column that the model does not use shows that this row is the table's total."""
        label, mark = self.labels.get(at), self.table.reading.get("decimal", ".")
        if not (self.grid and label and label.is_total) or 0 < at < self.length - FOOT_ROWS:
            return False
        cells: dict[int, list[float]] = {place: [] for place in self.grid.head.numeric}
        for _, row in self.grid.rows(self.table.rows[: at + 1 if at else None].tolist()):
            for place, values in cells.items():
                written = read_number(text_of(row[place])) if place < len(row) else None
                values.append(written.values.get(mark, max(written.values.values())) if written else np.nan)
        return any(Tally(np.delete(values, at)).is_summed_by(values[at]) for values in cells.values())

    def _check_rows_under(self, found: set[int]) -> None:
        """A few rows under the table's only total may be data or notes."""
        first, after = min(found), max(found) + 1
        is_grand = first > 0 and after - first == len(found) and not re.search("(?i)sub|sous", self.labels[first].text)
        under = self.columns[0][after : self.length - bool(self.options.totals_row)]
        if is_grand and len(under) <= FOOT_ROWS and not np.isnan(under).all() and not self.options.last_row:
            self._stop(found, set(), f"row {self.table.rows[after]} stands under a row of totals or means")

    def _stop(self, doubts: set[int], found: set[int], problem: str = "") -> set[int]:
        """Raises, unless the config has already said whether these rows are data. Returns those that are not."""
        rows, options, first, last = self.table.rows, self.options, min(doubts), max(doubts)
        numbers = sorted({*rows[list(doubts)].tolist()}.difference(self.needs.excluded))
        listed = sorted({*self.needs.excluded, *numbers})
        is_foot = first > 0 and (doubts | found).issuperset(range(first, self.length))
        is_top = last + 1 < self.length and (doubts | found).issuperset(range(last))
        if is_foot and options.totals_row:
            return doubts
        if not numbers or (is_foot and options.last_row) or (is_top and options.first_row):
            return set()
        if is_foot:
            mend = f"Set data.last_row to {rows[first - 1]} to end the table above it"
        elif is_top:
            mend = f"Set data.first_row to {rows[last + 1]} to start the table below it"
        elif first and last - first < len(doubts) and self.length - last <= FOOT_ROWS + 1:
            mend = f"Set exclude.rows to {listed} if the rows under it are data. "
            mend += f"If not, end the table with data.last_row: {rows[first - 1]}"
        elif len(numbers) <= 500:
            mend = f"Set exclude.rows to {listed} to leave such rows out, with any others like them"
        else:
            mend = "Remove such rows"
        raise DataError(
            f"{self.table.source}, row {rows[first]}: {problem or self._problem(first)}. {mend}, or set "
            "data.totals_row to false to fit every row."
        )

    def _problem(self, at: int) -> str:
        if label := self.labels.get(at):
            return f"it is labelled '{label.text}', but its numbers do not prove it a summary of the other rows"
        cells = next(self.grid.rows([int(self.table.rows[at])]))[1] if self.grid else ()
        start = f". It starts with '{name[:40]}'" if (name := next(filter(None, map(text_of, cells)), "")) else ""
        return f"its numbers are sums, means or other statistics of the other rows, but nothing labels it so{start}"
