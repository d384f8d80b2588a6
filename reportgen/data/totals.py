"""Telling rows that summarise others from rows of data, by their arithmetic in the used columns.

A row whose label and numbers agree is left out, and so are sums or means that divide the whole table. Any other row
that could hardly match by chance stops the build. Rows are known here by their position in the table.
"""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import groupby, pairwise

import numpy as np

from reportgen.config.source import Source
from reportgen.data.cells import RawTable, text_of
from reportgen.data.numbers import read_number
from reportgen.data.summary_labels import Family, Label, label_of
from reportgen.data.table import Floats, Integers, Labels, Needs, Numbers, Table
from reportgen.data.tally import Chance, Tally
from reportgen.data.unlabelled import FEW_ROWS, FOOT_ROWS, Group, Search
from reportgen.errors import DataError

# The odds of a match by chance at which it is believed, by what else marks the row. docs/data.md states them.
SET_APART, STANDING_OUT, AT_AN_END, ANYWHERE = 1 / 2, 1 / 50, 1 / 2000, 1 / 1_000_000
_MANY = 50  # labels, past which the searches that take long are cut short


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


def _runs(positions: Iterable[int]) -> list[list[int]]:
    return [[at for _, at in run] for _, run in groupby(enumerate(sorted(positions)), lambda pair: pair[1] - pair[0])]


def _without_quarters(run: list[int], labels: dict[int, Label]) -> list[int]:
    """Q1 and Q3 are quartiles only together, and in that order."""
    quarters = [at for at in run if labels[at].statistic in ("q1", "q3")]
    pairs = (pair for pair in pairwise(quarters) if [labels[at].statistic for at in pair] == ["q1", "q3"])
    return sorted({*run}.difference(quarters).union(*pairs))


def _is_sum(stated: float, tally: Tally) -> bool:
    return bool(stated) and tally.size > 1 and tally.agrees(stated, "total")


class _Summaries:
    def __init__(self, raw: RawTable, table: Table, columns: list[Floats], needs: Needs, options: Source) -> None:
        self.raw, self.table, self.columns, self.needs, self.options = raw, table, columns, needs, options
        self.length = len(table)

    def find(self) -> set[int]:
        labels = trusted = self._labels()
        found, score = self._labelled(labels)
        # Rows of a statistic with an unknown label keep the later groups from agreeing.
        if found and labels.keys() - found and (groups := self._unlabelled(set(), may_stop=False)) > found:
            return groups | self._unlabelled(groups)
        borne_out = {labels[at].family for at in found if labels[at].is_paired}
        # A label that rows share, such as a rating of Average, marks summaries only if it mostly does.
        while found & (weak := {at for at, each in trusted.items() if score[each.family] < (not each.is_total)}):
            weak = {at for at in weak if labels[at].may_be_data} or weak
            trusted = {at: each for at, each in trusted.items() if at not in weak}
            found, score = self._labelled(trusted)
        for family in borne_out:  # M over SD is worth a question if it agrees anywhere
            score[family] = 1
        found |= self._labelled_doubts(labels, found, score)
        return found | self._unlabelled(found)

    def _labels(self) -> dict[int, Label]:
        grid, rows = self.raw.grid, self.table.rows
        if grid is None:
            return {}

        def read(positions: Iterable[int]) -> dict[int, Label]:
            """A row with no response is no summary, unless it is the SD of one row."""
            places = {int(rows[at]): at for at in positions if 0 <= at < self.length}
            labels = {places[number]: label for number, row in grid.rows(places) if (label := label_of(row))}
            blank = {at for at in labels if math.isnan(self.columns[0][at]) and rows[at] not in self.needs.excluded}
            return {at: label for at, label in labels.items() if at not in blank or label.statistic == "sd"}

        worded = np.flatnonzero(np.isin(rows, grid.worded)).tolist() if grid.worded else []
        labels = read([*worded, 0, *range(self.length - FOOT_ROWS, self.length)])
        texts, uses = {at: label.text for at, label in labels.items()}, Counter(each.text for each in labels.values())
        chosen = {place for name, place in grid.head.places.items() if self.needs.is_chosen(name)}
        categories = {grid.head.places[name] for name, each in self.table.columns.items() if isinstance(each, Labels)}
        # A label is a category if it recurs in a used column, or rows running say it. But three totals may stack.
        used = (each for each in labels.values() if each.place in (chosen if each.is_total else chosen | categories))
        wanted = {each.text for each in used if uses[each.text] > 1}
        reach = {at: range(at, at + (2 if label.is_short else 4)) for at, label in labels.items()}
        ordinary = wanted | {text for at, text in texts.items() if all(texts.get(each) == text for each in reach[at])}
        seen = [at for at, text in texts.items() if text not in ordinary]
        if len(seen) < _MANY or not all(labels[at].is_total for at in seen):
            labels |= read({at + step for at in seen for step in range(-3, 5)} - labels.keys())
        pairs = [at for at, label in labels.items() if at + 1 in labels and label.pairs_with(labels[at + 1])]
        pairs = [at for at in pairs if not {labels[at].text, labels[at + 1].text} <= ordinary]
        labels |= {at: labels[at]._replace(is_short=False, is_paired=True) for top in pairs for at in (top, top + 1)}
        kept = (at for at, label in labels.items() if label.text not in (wanted if label.is_paired else ordinary))
        return {at: labels[at] for run in _runs(kept) for at in _without_quarters(run[-2 * FOOT_ROWS :], labels)}

    @cached_property
    def chance(self) -> Chance:
        return Chance(self.columns)

    def _labelled(self, labels: dict[int, Label]) -> tuple[set[int], Counter[Family]]:
        """Each run of labelled rows is tried against its group, the group below it, its section and all above it.

        Returns the summaries, and by how many the rows that bear out each label outnumber those that do not.
        """
        found, unproven = set[int](), set[int]()
        runs, order = _runs(labels)[::-1], [*sorted(labels), self.length]
        columns = [values.copy() for values in self.columns if labels]
        uses = Counter(label.family for label in labels.values())
        at_ends = (at for run in runs if run[0] == 0 or run[-1] == self.length - 1 for at in run)
        ends = {labels[at] for at in at_ends if labels[at].leads or uses[labels[at].family] > 1}
        # Among ratings of 1 to 5, one called Average may equal a mean anywhere.
        ends = {
            each
            for each in ends
            if not each.may_be_data or any(self.chance.of_row(at) <= 0.1 for at in labels if labels[at] == each)
        }
        previous = group = section = misses = 0

        @cache
        def tallies(start: int, stop: int) -> list[Tally]:
            return [Tally(values[start:stop]) for values in columns]

        def agrees(at: int, cut: int) -> bool:
            """The group below may start with a row named Max or M, and ends at the next label like the first here."""
            starts = [previous, group, section, 0] if misses < _MANY or not runs else [previous]
            if any(self._agrees(at, labels[at], tallies(start, cut)) for start in starts):
                return True
            *later, last = order[(after := bisect_right(order, run[-1])) : after + _MANY]
            stop = next((each for each in later if labels[each].kind == labels[cut].kind), last)
            tops = (top for top in range(at + 1, run[-1] + 2) if top > run[-1] or not labels[top].is_plain)
            below = [(top, end) for top in tops for end in (stop, stop if cut else self.length)]
            return any(self._agrees(at, labels[at], tallies(*span)) for span in below)

        while runs:
            run, tries = runs.pop(), {}
            for cut in run:  # the last rows of data may be named Max or M
                tries[cut] = [at for at in range(cut, run[-1] + 1) if agrees(at, cut)]
                if cut in tries[cut] and not labels[cut].may_be_data:
                    break
            cut = max(tries, key=lambda at: (len(tries[at]), labels[at].statistic == "other", at))
            agreeing = tries[cut]
            # A row that does not agree goes with them only inside one set of statistics, or if it cannot be checked.
            is_one_set = len({labels[at].statistic for at in agreeing}) == len(agreeing)
            inside = range(agreeing[0], agreeing[-1]) if agreeing and is_one_set else ()
            unchecked = [
                at
                for at in run
                if at >= cut and labels[at].statistic == "other" and any(not labels[each].is_total for each in agreeing)
            ]
            summaries = sorted({*agreeing, *inside, *unchecked})
            if agreeing and self._is_proof({at: labels[at] for at in agreeing}, ends):
                found.update(summaries)
                for values in columns:
                    values[summaries] = np.nan
                previous = group = summaries[-1] + 1
                section, misses = section if is_one_set else group, 0
                runs += _runs(range(group, run[-1] + 1))
            else:
                unproven.update(at for at in summaries if self._is_telling(at, labels[at], uses))
                previous, misses = run[-1] + 1, misses + 1
            tallies.cache_clear()
        score = Counter(labels[at].family for at in found | unproven)
        return found, Counter({family: 2 * score[family] - count for family, count in uses.items()})

    def _is_telling(self, at: int, label: Label, uses: Counter[Family]) -> bool:
        """Whether its agreeing is worth a question."""
        is_marked = self.length > FOOT_ROWS and (uses[label.family] > 1 or not label.is_short)
        return not label.may_be_data or (is_marked and self.chance.of_row(at) <= STANDING_OUT)

    def _agrees(self, at: int, label: Label, span: list[Tally]) -> bool:
        cells = [(float(values[at]), tally) for values, tally in zip(self.columns, span, strict=True)]
        if all(tally.fits(stated, label.statistic) for stated, tally in cells):
            return True
        # A total of rates is no sum, but that of the counts beside them is.
        is_plain = label.family[0].strip(":").endswith("total") or label.is_bare or at in (0, self.length - 1)
        return label.is_total and is_plain and any(_is_sum(*each) for each in cells)

    def _is_proof(self, agreeing: dict[int, Label], ends: set[Label]) -> bool:
        """A row of data may well be rated Average, and be so. But true means reach an end of the table."""
        at, label = next(iter(agreeing.items()))
        is_total = label.is_total and (label.is_bare or any(each.is_total for each in ends))
        is_set = len({each.statistic for each in agreeing.values()}) > 1
        if is_total or (is_set and not all(each.is_short for each in agreeing.values())):
            return True
        if any(each.family == label.family for each in ends):
            return not label.is_short or (len(self.columns) > 1 and self.chance.of_row(at) <= STANDING_OUT)
        return not label.is_short and self.chance.of_row(at) <= AT_AN_END

    def _labelled_doubts(self, labels: dict[int, Label], found: set[int], score: Counter[Family]) -> set[int]:
        """Stops at a label that its numbers do not bear out. Returns the rows that are settled another way."""
        uses, more, doubted = Counter(label.text for label in labels.values()), set[int](), set[int]()
        left = {at for at in labels.keys() - found if not math.isnan(self.columns[0][at])}
        for at in sorted(left):
            label, below = labels[at], range(at, self.length)
            is_last = at > 0 and len(below) <= FOOT_ROWS and left.issuperset(below)
            is_lone = label.leads and not label.is_short and uses[label.text] == 1
            if is_lone and at not in more and (is_last or (at == 0 and label.is_bare and self.length > 1)):
                (more if self._sums_elsewhere(at, label) else doubted).update(below if is_last else [at])
            elif score[label.family] > 0 or (label.is_plain and label.leads and (is_lone or not label.is_paired)):
                doubted.add(at)
        if positions := sorted(doubted - more):
            problem = "but its numbers do not prove it a summary of the other rows"
            more |= self._stop(positions, f"it is labelled '{labels[positions[0]].text}', {problem}")
        first, after = min(found, default=0), max(found, default=0) + 1
        is_grand = first > 0 and after - first == len(found) and not re.search("(?i)sub|sous", labels[first].text)
        under = self.columns[0][after : self.length - bool(self.options.totals_row)]
        is_settled = self.options.last_row or self.table.rows[first] in self.needs.excluded
        if is_grand and len(under) <= FOOT_ROWS and not np.isnan(under).all() and not is_settled:
            self._stop(sorted(found), f"row {self.table.rows[after]} stands under a row of totals or means")
        return more

    def _sums_elsewhere(self, at: int, label: Label) -> bool:
        """Whether a column that the model does not use shows that this row is a total."""
        grid = self.raw.grid
        if grid is None or not label.is_total:
            return False
        mark = self.table.reading.get("decimal", ".")
        cells: dict[int, list[float]] = {place: [] for place in grid.head.numeric}
        for _, row in grid.rows(self.table.rows[: at + 1 if at else None].tolist()):
            for place, values in cells.items():
                written = read_number(text_of(row[place])) if place < len(row) else None
                values.append(written.values.get(mark, max(written.values.values())) if written else np.nan)
        tallies = ((values.pop(at), Tally(np.array(values))) for values in cells.values())
        return any(_is_sum(*each) for each in tallies)

    def _unlabelled(self, found: set[int], *, may_stop: bool = True) -> set[int]:
        """Summaries may stand under their groups, or above them."""
        kept = np.arange(self.length, dtype=np.int32)
        kept = np.delete(kept, list(found)) if found else kept
        columns = [values[kept] for values in self.columns] if found else self.columns
        doubts = []
        for step in (1, -1) if len(kept) > 3 else ():
            search, order = Search([values[::step] for values in columns]), kept[::step]
            for chain in search.chains():
                positions = sorted(int(at) for group in chain for at in order[group.cut : group.end])
                odds, last = search.odds(chain), chain[-1]
                if odds > self._bar(search, chain, order):
                    continue
                if self._are_wanted(positions):
                    return set()
                divides_table = len(chain) > 1 and max(search.rows_between(chain)) <= FEW_ROWS
                if divides_table and odds <= ANYWHERE and not search.may_be_design(chain):
                    return {*positions, *self._unlabelled({*found, *positions}, may_stop=may_stop)}
                # Rows that lack the predictor are never fitted, whatever they are.
                if not any(self.table.columns[name].missing()[positions].all() for name in self.needs.inferred[:1]):
                    doubts.append((odds, -len(positions), positions, " ".join(last.statistics)))
        if not (doubts and may_stop):
            return set()
        _, _, positions, statistics = min(doubts)
        what = {"total": "sums", "mean": "means"}.get(statistics, "statistics")
        return self._stop(positions, f"its numbers are the {what} of the other rows, but nothing labels it so")

    def _bar(self, search: Search, chain: list[Group], order: Integers) -> float:
        """The highest odds at which these groups are believed."""
        last = chain[-1]
        if last.cut < 3:
            return 0
        if last.end == len(order) and self._is_set_apart(order[last.cut], order[: last.cut][-50:]):
            return SET_APART
        if search.odds(chain) <= STANDING_OUT and search.stands_out(chain):
            return STANDING_OUT
        return AT_AN_END if last.end == len(order) and len(search.columns) > 1 else ANYWHERE

    def _is_set_apart(self, at: int, others: Integers) -> bool:
        """By a blank row, unless the table is full of them, or by lacking the name that each of the others has."""
        rows, grid = self.table.rows, self.raw.grid
        if rows[at] - rows[others[-1]] > 1 and rows[-1] - rows[0] < self.length + 3:
            return True
        nearby = grid.rows(rows[[at, *others]].tolist()) if grid else ()
        return [number for number, row in nearby if not any(map(text_of, row[:1]))] == [rows[at]]

    def _are_wanted(self, positions: list[int]) -> bool:
        """Whether they alone have some value, such as All, of a column that the config groups or filters by."""
        columns = {**self.table.columns, **self.table.labels}
        chosen = [
            column.codes
            for name, column in columns.items()
            if self.needs.is_chosen(name) and not isinstance(column, Numbers)
        ]
        return len(positions) > 1 and any(
            codes[positions].min() >= 0 and not np.isin(np.delete(codes, positions), codes[positions]).any()
            for codes in chosen
        )

    def _stop(self, positions: list[int], problem: str) -> set[int]:
        """Raises, unless the config has already said whether these rows are data."""
        rows, options = self.table.rows, self.options
        numbers = rows[positions].tolist()
        if positions == list(range(positions[0], self.length)):
            if options.totals_row or options.last_row:
                return set(positions) if options.totals_row else set()
            mend = f"Set data.last_row to {rows[positions[0] - 1]} to end the table above it"
        elif positions[-1] == len(positions) - 1:
            if options.first_row:
                return set()
            mend = f"Set data.first_row to {rows[len(positions)]} to start the table below it"
        else:
            listed = sorted({*self.needs.excluded, *numbers})
            mend = f"Set exclude.rows to {listed} to leave such rows out, with any others like them"
            mend = mend if len(numbers) <= 500 else "Remove such rows"
            if positions[0] and len(_runs(positions)) == 1 and self.length - positions[-1] <= FOOT_ROWS + 1:
                mend = f"Set exclude.rows to {listed} if the rows under it are data. If not, end the table with "
                mend += f"data.last_row: {rows[positions[0] - 1]}"
        first = next(self.raw.grid.rows(numbers[:1]))[1] if self.raw.grid else ()
        label = next(filter(None, map(text_of, first)), "")
        start = f" It starts with '{label[:40]}'." if label not in problem else ""
        raise DataError(
            f"{self.table.source}, row {numbers[0]}: {problem}.{start} {mend}, or set data.totals_row to false to fit "
            "every row."
        )
