"""Finding summaries among the rows whose labels say that they are."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from reportgen.data.cells import Grid
from reportgen.data.groups import ANYWHERE, FEW_ROWS, FOOT_ROWS, Group, Search, SetApart, Statistics
from reportgen.data.summary_labels import Label, Statistic, label_of
from reportgen.data.table import Floats, Integers, Labels, Mask, Needs, Table
from reportgen.data.tally import Tally

_MANY = 50


def labels_in(grid: Grid, table: Table, needs: Needs) -> dict[int, Label]:
    """By position in the table, and without those that are values of a category."""

    def read(positions: Iterable[int]) -> dict[int, Label]:
        places = {int(table.rows[at]): at for at in positions if 0 <= at < len(table)}
        return {places[number]: label for number, row in grid.rows(places) if (label := label_of(row))}

    worded = np.flatnonzero(np.isin(table.rows, grid.worded)).tolist() if grid.worded else []
    labels = read([*worded, 0, len(table) - 1])
    texts, uses = {at: label.text for at, label in labels.items()}, Counter(each.text for each in labels.values())
    chosen = {place for name, place in grid.head.places.items() if needs.is_chosen(name)}
    categories = {grid.head.places[name] for name, column in table.columns.items() if isinstance(column, Labels)}
    used = (each for each in labels.values() if each.place in (chosen if each.is_total else chosen | categories))
    wanted = {label.text for label in used if uses[label.text] > 1}
    # Up to three totals may stack, one for each level.
    ordinary = wanted | {text for at, text in texts.items() if all(texts.get(at + k) == text for k in (1, 2, 3))}
    labels = {at: label for at, label in labels.items() if label.text not in ordinary}
    # Words such as n and M are too common to search a file for, so they are looked for beside the others.
    if len(labels) < _MANY or not all(label.is_total for label in labels.values()):
        beside = read({at + step for at in labels for step in range(-4, 5)} - labels.keys())
        for at, label in beside.items():
            is_in_a_set = label.pairs_with(labels.get(at + 1)) or (at == len(table) - 1 and at - 1 in labels)
            if label.text not in (wanted if label.is_short or is_in_a_set else ordinary):
                labels[at] = label
    return labels


def doubted_labels(labels: dict[int, Label], found: set[int], is_counted: Mask, response: Floats) -> set[int]:
    """Those that the numbers do not bear out. One that may be a name needs another sign, and no group to count it."""
    uses = Counter(label.form for label in labels.values())
    proofs = Counter(labels[at].form for at in found & labels.keys() if not labels[at].is_short)
    pairs = [{at, at + 1} for at in labels if labels[at].pairs_with(labels.get(at + 1))]
    paired, stale = set[int]().union(*pairs), set[int]().union(*filter(found.isdisjoint, pairs))

    def is_doubted(at: int, label: Label) -> bool:
        if label.leads and (label.is_plain or at in stale):
            return True
        is_last = not label.is_short and all(each in labels for each in range(at, len(response)))
        is_foot = is_last and (uses[label.form] == 1 or label.form == "… total")
        return not is_counted[at] and (proofs[label.form] > 1 or (label.leads and (at in paired or is_foot)))

    return {at for at in labels.keys() - found if not math.isnan(response[at]) and is_doubted(at, labels[at])}


class ByLabels(Search):
    def __init__(self, columns: list[Floats], order: Integers, labels: dict[int, Label]) -> None:
        super().__init__(columns, order)
        self.places: list[int] = np.flatnonzero(np.isin(order, list(labels))).tolist() if labels else []
        self.labels = {at: labels[int(order[at])] for at in self.places}
        self.runs = {at: at - count for count, at in enumerate(self.places)}  # alike for labelled rows that touch
        self.runs_with: dict[str, set[int]] = defaultdict(set)
        for at, label in self.labels.items():
            self.runs_with[label.form].add(self.runs[at])

    def first_groups(self) -> Iterator[Group]:
        for start in self.starts(0, FEW_ROWS + 1) if self.labels else ():
            cuts = {*self._below(start, _MANY), *(at for at in self.places[-FOOT_ROWS:] if at > start)}
            for cut, tallies in self.growing(start, cuts):
                found: Statistics = ()
                while (label := self.labels.get(at := cut + len(found))) and self.holds(at, label.statistic, tallies):
                    if label.statistic in found:  # a summary of more groups
                        break
                    found += (label.statistic,)
                # The last of them may be the next group's first row.
                yield from (self.group(start, cut, found[:count]) for count in range(len(found), 0, -1))

    def next_group(self, start: int, last: Group) -> Group | None:
        """It ends at the next labels like the last group's, unless those may be data."""
        like = self.labels[last.cut]
        for cut in self._below(start, _MANY):
            if not all(self._says(at, each) for at, each in enumerate(last.statistics, cut)):
                continue
            is_alike = self.labels[cut].form == like.form
            if self.has(start, cut, last.statistics):
                if is_alike and like.is_plain:
                    return Group(start, cut, last.statistics, 0)
                group = self.group(start, cut, last.statistics)
                if is_alike or self.odds([group]) < 0.01:
                    return group
            elif is_alike and (like.is_plain or len(last.statistics) > 1):
                break
        return None

    def is_believed(self, chain: list[Group], is_set_apart: SetApart) -> bool:
        """Ratings and quarters may match here and there, so groups with only such a label must fill the table."""
        label, is_alone = self.labels[chain[0].cut], len(chain[0].statistics) == 1
        is_scattered = len(chain) > 1 and (chain[0].start > 0 or max(self.gaps(chain)) > FEW_ROWS)
        if is_alone and (
            label.statistic in ("q1", "q3") or (is_scattered and label.may_be_name and not label.is_total)
        ):
            return False
        return super().is_believed(chain, is_set_apart)

    def is_proof(self, chain: list[Group]) -> bool:
        """One short word, such as CV or Range, proves little."""
        label = self.labels[chain[0].cut]
        if not label.is_short or len(chain[0].statistics) > 1:
            return True
        return label.statistic in ("mean", "sd", "count", "min", "max") and (
            len(chain) == 1 or self.odds(chain) <= ANYWHERE
        )

    def starts(self, first: int, count: int) -> Iterable[int]:
        """Under a label too, since its numbers may be out of date."""
        under = (at + 1 for at in self._below(first - 1, count) if not self.labels[at].is_short)
        return sorted({*super().starts(first, count), *under})

    def odds(self, chain: list[Group]) -> float:
        """A word that may be a name or a rating counts only if it stands nowhere but with these summaries."""
        rows = [at for group in chain for at in range(group.cut, group.end)]
        labels, runs = [self.labels[at] for at in rows], {self.runs[at] for at in rows}
        if any(one.pairs_with(other) or other.pairs_with(one) for one, other in pairwise(labels)):
            return 0
        telling = {form for form in {each.form for each in labels} if self.runs_with[form] <= runs}
        marks = (each for each in labels if each.form in telling or each.is_total or not each.may_be_name)
        marks = (each for each in marks if each.leads or each.is_total or len(rows) > 1)
        odds = math.prod(each.odds for each in marks if len(chain) == 1 or not each.is_short)
        return odds and odds * super().odds(chain)

    def holds(self, at: int, statistic: Statistic, tallies: list[Tally]) -> bool:
        """A total of rates is no sum, but that of the counts beside them is."""
        if not self._says(at, statistic):
            return False
        may_have_rates = statistic == "total" and (self.labels[at].form != "total …" or at == self.length - 1)
        sums = (tally.is_summed_by(float(values[at])) for values, tally in zip(self.columns, tallies, strict=True))
        return super().holds(at, statistic, tallies) or (may_have_rates and any(sums))

    def _says(self, at: int, statistic: Statistic) -> bool:
        return at in self.labels and self.labels[at].statistic == statistic

    def _below(self, at: int, count: int) -> list[int]:
        first = bisect_left(self.places, at + 1)
        return self.places[first : first + count]
