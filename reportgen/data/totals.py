"""Telling a row of totals or means from a row of data, by its label and its arithmetic together."""

import re
from collections import Counter
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from reportgen.data.cells import RawTable, Row
from reportgen.data.header import is_number, text_of
from reportgen.data.numbers import read_number
from reportgen.data.table import Floats, Needs, Numbers, Table, typed_form
from reportgen.errors import DataError

_SUMMARY = (
    r"(?:sub|sous)?-?(?:totals?|totaux|totale|totaal)|sums?|sommes?|summe|suma|(?:ins)?gesamt|overall|σ|∑"
    r"|means?|averages?|avg|moyennes?|moy|mittelwert|durchschnitt|promedio|x̄|m[eé]diane?|variance"
    r"|standard (?:deviation|error)|std\.? ?dev\w*|écart.type"
)
_LABEL = re.compile(rf"\W*(?:(?:{_SUMMARY})(?:\W.{{0,40}})?|.{{0,30}}\s(?:{_SUMMARY})\W*)")
# These are also names and state codes, so they count only under a total or a mean.
_LESSER_LABEL = re.compile(r"(?:s\.?d|std|sem?|cv|var|e-t|min(?:imum)?|max(?:imum)?|range|count|n)\W*")
FEWEST_SUMMED = 3
FOOT_ROWS = 8
_MEND = "Set data.totals_row to true to leave it out, or to false to fit it."
_REMOVE = "Remove the row, or set data.totals_row to false to fit it."


@lru_cache(maxsize=4096)
def label_kind(cell: str) -> Literal["summary", "lesser"] | None:
    text = cell.casefold()
    return "summary" if _LABEL.fullmatch(text) else "lesser" if _LESSER_LABEL.fullmatch(text) else None


class _Label(NamedTuple):
    text: str
    place: int
    leads: bool  # no number stands before it


def _label(row: Row) -> _Label | None:
    for place, cell in enumerate(row):
        if isinstance(cell, str) and label_kind(cell.strip()) == "summary":
            return _Label(cell.strip(), place, not any(map(is_number, row[:place])))
    return None


class Summaries:
    """Rows are known by their position in the table."""

    def __init__(self, raw: RawTable, needs: Needs, totals_row: bool | None) -> None:
        self.raw, self.totals_row, self.length = raw, totals_row, len(raw.rows)
        self.rows = dict(
            zip(np.searchsorted(raw.rows, list(raw.labelled)).tolist(), raw.labelled.values(), strict=True)
        )
        labels = {at: label for at, row in self.rows.items() if (label := _label(row))}
        self.uses = Counter(label.text for label in labels.values())
        # A value that the config groups or filters by is wanted, whatever it is called.
        chosen = {place for name, place in raw.places.items() if needs.is_text(name)}
        self.labels = {
            at: label for at, label in labels.items() if label.place not in chosen or self.uses[label.text] == 1
        }
        foot = range(max(self.length - FOOT_ROWS, 1), self.length)
        self.foot = range(min((at for at in foot if self._stands_out(at)), default=self.length), self.length)

    def _stands_out(self, at: int) -> bool:
        return at in self.labels and self.labels[at].leads and self.uses[self.labels[at].text] == 1

    def suspects(self) -> list[int]:
        if self.totals_row is False or not self.length:
            return []
        if self.totals_row:
            return sorted({*self.labels, *self.foot, self.length - 1})
        return sorted({*self.labels, *(at for at in self.foot if at in self.rows)})

    def confirmed(self, table: Table) -> list[int]:
        """The suspects that do summarise other rows. `table` has no values in the suspects' rows."""
        if self.totals_row is False or not self.length:
            return []
        used = {
            name: column.values
            for name, column in table.columns.items()
            if isinstance(column, Numbers) and not column.is_date
        }
        if not self.labels:
            if self.totals_row is None and self.raw.is_file:
                self._check_unlabelled(list(used.values()))
            return self.suspects()
        sums = _Sums(self.raw, self.rows, used, table.reading.get("decimal", "."))
        found = self._by_arithmetic(sums, list(self.labels))
        # A label that many rows share, such as a rating of Average, marks summaries only if it does so every time.
        failed = {self.labels[at].text for at in self.labels.keys() - found}
        found = self._by_arithmetic(
            sums, [at for at, label in self.labels.items() if self.uses[label.text] == 1 or label.text not in failed]
        )
        if self.totals_row:
            return sorted({*found, *self.foot, self.length - 1})
        if 0 not in found and self._stands_out(0) and re.fullmatch(_SUMMARY, self.labels[0].text.casefold()):
            raise self._doubt(0)
        if not found:
            self._check_unlabelled([sums.values[self.raw.places[name]] for name in used])
        return sorted(found | self._under_the_foot(found))

    def _by_arithmetic(self, sums: "_Sums", positions: list[int]) -> set[int]:
        found: set[int] = set()
        start, above = 0, sums.between(0, 0)  # the data rows before `start`
        for at, following in zip(positions, [*positions[1:], self.length], strict=False):
            own = sums.between(start, at)
            whole = above + own if at else sums.between(1, self.length)
            is_grand = self._stands_out(at) and (at == 0 or at in self.foot)
            spans = (own, whole, sums.between(at + 1, following))
            if any(sums.all_agree(at, span) for span in spans) or (is_grand and sums.any_total_agrees(at, whole)):
                found.add(at)
                start, above = at + 1, above + own
        return found

    def _under_the_foot(self, found: set[int]) -> set[int]:
        """The other statistics that follow a table's total or mean."""
        extras = set()
        first = min(found.intersection(self.foot), default=self.length)
        ends_the_table = bool(found) and found == set(range(first, first + len(found)))
        is_grand = ends_the_table and not re.search("sub|sous", self.labels[first].text, re.I)
        for at in (at for at in self.foot if at not in found):
            is_labelled_to_the_end = all(later in self.rows for later in range(at, self.length))
            if at > first and is_labelled_to_the_end and (at - 1 in found or at - 1 in extras):
                extras.add(at)
            elif at > first and is_grand:
                raise DataError(
                    f"{self.raw.source}, row {self.raw.rows[at]}: it stands under a row of totals or means. {_MEND}"
                )
            elif is_labelled_to_the_end and self._stands_out(at):
                raise self._doubt(at)
        return extras

    def _doubt(self, at: int) -> DataError:
        mend = _MEND if at else _REMOVE
        return DataError(
            f"{self.raw.source}, row {self.raw.rows[at]}: it is labelled '{self.labels[at].text}', "
            f"but its numbers are not the totals or means of the other rows. {mend}"
        )

    def _check_unlabelled(self, columns: list[Floats]) -> None:
        if self.length <= FEWEST_SUMMED:
            return
        rows = self.raw.rows
        follows_a_gap = bool(rows[-1] - rows[-2] > 1 and rows[-2] - rows[0] == self.length - 2)
        last = _verdicts_on(columns, -1, slice(-1))
        if "total" in last:
            raise self._unlabelled(-1, "sums")
        # A row of data is often near the means, so those must also stand apart.
        if len(last) > 1 and (follows_a_gap or any(map(_ends_finer, columns))):
            raise self._unlabelled(-1, "means")
        # Totals may also lead, or stand above the means. There, only sums in every column are beyond coincidence.
        for at, others in ((-2, slice(-2)), (0, slice(1, None))):
            verdicts = _verdicts_on(columns, at, others)
            if len(verdicts) > 1 and set(verdicts) == {"total"}:
                raise self._unlabelled(at, "sums")

    def _unlabelled(self, at: int, kind: str) -> DataError:
        return DataError(
            f"{self.raw.source}, row {self.raw.rows[at]}: its numbers are the {kind} of the other rows, "
            f"but nothing labels it so. {_MEND if at == -1 else _REMOVE}"
        )


def _verdicts_on(columns: list[Floats], at: int, others: slice) -> list[str]:
    """What a row is in each column, if it is a total or a mean in them all."""
    verdicts: list[str] = []
    for values in columns:
        summed = values[others]
        if np.isnan(total := summed.sum()):
            total = (summed := summed[~np.isnan(summed)]).sum()
        if len(summed) < FEWEST_SUMMED or not values[at] or not (verdict := _agreement(values[at], total, len(summed))):
            return []
        verdicts.append(verdict)
    return verdicts


def _decimals(value: float) -> int:
    return -int(Decimal(typed_form(float(value))).as_tuple().exponent)


def _ends_finer(values: Floats) -> bool:
    """Whether the last number has more decimals than any above it."""
    decimals, above = _decimals(values[-1]), values[:-1]
    return decimals > 0 and np.array_equal(above.round(decimals - 1), above, equal_nan=True)


def _agreement(stated: float, total: float, count: float) -> Literal["total", "mean"] | None:
    if not (count and np.isfinite(stated)):
        return None
    last_place = 10.0 ** -_decimals(stated)
    slack = last_place / 2 + 1e-9 * abs(stated)
    # Decimal cells may have been rounded after they were totalled.
    rounding = min(last_place * count / 2, abs(stated) / 100) if last_place < 1 or abs(stated) > 1e4 else 0
    if abs(total - stated) <= max(slack, rounding * (1 + 1e-9)):
        return "total"
    return "mean" if count > 1 and abs(total / count - stated) <= slack else None


class _Sums:
    """Running totals and counts of each column of numbers, so that any span of rows can be checked at once."""

    def __init__(self, raw: RawTable, labelled: dict[int, Row], used: dict[str, Floats], mark: str) -> None:
        self.values = {raw.places[name]: values.copy() for name, values in used.items()}
        self.used_count = len(self.values)
        for place, values in self.values.items():
            values[list(labelled)] = [_value(row, place, mark) for row in labelled.values()]
        if len(raw.sample) == len(raw.rows):  # a total of rates is no sum, but the counts beside it are
            for place in (place for place in range(len(raw.sample[-1])) if place not in self.values):
                self.values[place] = np.array([_value(row, place, mark) for row in raw.sample])
        self._positions = np.array(sorted({0, 1, len(raw.rows), *labelled, *(at + 1 for at in labelled)}))
        running = [
            [
                np.append(0, np.cumsum(part))[self._positions]
                for part in (np.nan_to_num(values, posinf=0, neginf=0), ~np.isnan(values))
            ]
            for values in self.values.values()
        ]
        self._running: Floats = np.array(running).reshape(len(self.values), 2, len(self._positions))

    def between(self, start: int, stop: int) -> Floats:
        first, last = np.searchsorted(self._positions, (start, stop))
        return np.asarray(self._running[:, :, last] - self._running[:, :, first])

    def _verdicts(self, at: int, span: Floats) -> list[str | None]:
        pairs = zip(self.values.values(), span.tolist(), strict=True)
        return ["blank" if np.isnan(values[at]) else _agreement(values[at], *sums) for values, sums in pairs]

    def all_agree(self, at: int, span: Floats) -> bool:
        verdicts = set(self._verdicts(at, span)[: self.used_count])
        return None not in verdicts and (verdicts != {"blank"} or self.any_total_agrees(at, span))

    def any_total_agrees(self, at: int, span: Floats) -> bool:
        verdicts = zip(self._verdicts(at, span), span.tolist(), strict=True)
        return any(verdict == "total" and total and count > 1 for verdict, (total, count) in verdicts)


def _value(row: Row, place: int, mark: str) -> float:
    written = read_number(text_of(row[place])) if place < len(row) else None
    if written is None:
        return np.nan
    return written.values.get(mark if isinstance(row[place], str) else ".", next(iter(written.values.values())))
