"""What each column of a table is likely to be for."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.config.source import Source
from reportgen.data.dates import digits_format
from reportgen.data.extent import SecondTable
from reportgen.data.header import ID_NAME, Unnamed
from reportgen.data.read import read_file, read_header
from reportgen.data.table import Column, Floats, Labels, Needs, Numbers, Table
from reportgen.errors import ConfigError, DataError, quoted, suggestion
from reportgen.jobs.starter import database

MANY_VALUES = 10
OUTCOME = "score|mark|result|achiev|outcome|response|revenue|sales|profit|price|pay|salary|wage|yield"
_YEAR_NAME = re.compile(r"(?i)(.*[\W_])?(years?|yr|yyyy|ann[ée]e|jahr)")
_TIME_NAME = re.compile(rf"{_YEAR_NAME.pattern}|(.*[\W_])?(date|time|period|day|week|month|quarter)")
_PARTS_OF_A_YEAR = {"quarter": 4, "month": 12, "week": 53, "day": 366}  # and how many each has at most
# A number under one of these says which, and not how many.
_THING_NAME = re.compile(
    "(?i)student|pupil|subject|patient|participant|respondent|person|employee|customer|school|firm"
)
FEWEST_CODES, FEWEST_COLUMNS = 30, 4  # in a smaller table, a column that rises is as likely a quantity
_ID_ENDING = re.compile(r".*[a-z](ID|Id|No|Number)|(?i:(.*[\W_])?(code|zip|num))")


def _whole_table(data: Path) -> tuple[Table, dict[str, Any]]:
    """Every named column, and the keys under `data` that it took to read them."""
    keys: dict[str, Any] = {}
    try:
        header, sheet = read_header(data, Source.model_construct())
    except Unnamed as error:
        keys["names"] = [f"column{place}" for place in range(1, error.width + 1)]
        header, sheet = read_header(data, Source.model_construct(**keys))
    keys |= {"sheet": sheet} if sheet else {}
    names = tuple(name for name in header if name and header.count(name) == 1)
    if len(names) < 2:
        raise DataError(
            f"{data.name}: no header with two column names was found. Add a first row that names the columns."
        )

    def read() -> Table:
        # Rows of totals are judged later, in the two columns of the model.
        options = Source.model_construct(totals_row=False, **keys)
        return read_file(data, Needs(inferred=names), options, raises_doubts=False)

    try:
        return read(), keys
    except SecondTable as error:
        keys["last_row"] = error.last_row
        return read(), keys


def _is_time(name: str, column: Column) -> bool:
    return isinstance(column, Numbers) and bool(
        column.is_date or _TIME_NAME.fullmatch(name) or digits_format(column.values)
    )


def _is_unique(column: Column) -> bool:
    """But for a row or two at the foot, which may be totals."""
    values = (column.codes if isinstance(column, Labels) else column.values)[~column.missing()]
    return len(column.missing()) - 2 <= len(np.unique(values)) == len(values)


def _is_id(name: str, column: Column) -> bool:
    if isinstance(column, Labels):
        return _is_unique(column)
    values = column.values[~column.missing()]
    is_named = ID_NAME.fullmatch(name) or _ID_ENDING.fullmatch(name) or _THING_NAME.fullmatch(name)
    return not column.is_date and not (values % 1).any() and bool(is_named)


def _is_listed_by(column: Column) -> bool:
    """Whole numbers that nearly all differ and rise down the table, as the codes of a classification do."""
    if not isinstance(column, Numbers) or len(column.values) < FEWEST_CODES or (column.values % 1).any():
        return False
    return bool(np.mean(np.diff(column.values) > 0) > 0.9)


def _is_part_of_a_year(name: str, column: Column) -> bool:
    most = _PARTS_OF_A_YEAR.get(re.split(r"[\W_]", name.lower())[-1])
    if most is None:
        return False
    if isinstance(column, Labels):
        return len(column.levels) <= most
    return not column.is_date and not (column.values > most).any()


def _counts_rows(column: Column) -> bool:
    return isinstance(column, Numbers) and not column.is_date and bool((np.diff(column.values[:-2]) == 1).all())


class Columns:
    """Each list of names has the likeliest first."""

    def __init__(self, data: Path, response: str | None = None, table_name: str | None = None) -> None:
        self.query, self.subject = "", data.stem
        self.reading_keys: dict[str, Any] = {}
        if database.is_database(data):
            self.table, self.query = database.whole_table(data, table_name)
        elif table_name is not None:
            raise ConfigError(f"--table chooses a table of a SQLite database, and {data.name} is not one.")
        else:
            self.table, self.reading_keys = _whole_table(data)
        table, self.all = self.table, self.table.columns
        self.faulty = {
            fault.column for fault in table.unreadable if fault.is_doubt or fault.rows[0] < table.rows[-3:][0]
        }
        self.times = [name for name, column in self.all.items() if _is_time(name, column)]
        self.ids = [name for name, column in self.all.items() if _is_id(name, column) and name not in self.times]
        self.numbers = [name for name, column in self.all.items() if isinstance(column, Numbers) and not column.is_date]
        years = [name for name in self.times if _YEAR_NAME.fullmatch(name) and len(self.distinct(name)) > 1]
        parts = [name for name, column in self.all.items() if _is_part_of_a_year(name, column)]
        self.split_date = [*years, *parts] if years and parts else []  # none of these orders the rows alone
        self.codes = []
        if not self.times and len(self.numbers) >= FEWEST_COLUMNS:
            self.codes = [name for name in self.numbers if _is_listed_by(self.all[name])]
        self.chosen = response
        if response is not None and response not in self.numbers:
            raise DataError(
                f"{data.name}: '{response}' is not a column of numbers.{suggestion(response, self.numbers)} "
                f"Those are {quoted(self.numbers) or 'none'}."
            )

    def _unfitness(self, name: str) -> tuple[bool, ...]:
        is_counter = (_counts_rows(self.all[name]) or name in self.codes) and name not in self.times
        return name in self.ids, name in self.faulty, is_counter, isinstance(self.all[name], Labels), name in self.times

    def _is_named_like_file(self, name: str) -> bool:
        return len(self.subject) > 3 and self.subject.lower() in name.lower()

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Any response and predictor, however unlikely."""
        last_first = sorted(self.numbers, key=self._is_named_like_file)[::-1]
        responses = [self.chosen] if self.chosen else sorted(last_first, key=self._unfitness)
        predictors = sorted(self.all, key=self._unfitness)[:4]
        return ((y, x) for y in responses for x in predictors if x != y)

    def roles(self, response: str, *predictors: str) -> dict[str, str]:
        """The keys `id` and `time`, where a column can serve."""
        roles = {
            "id": [name for name in self.ids if name not in (response, *predictors)],
            "time": [name for name in self.times if name not in (response, *self.split_date[1:])],
        }
        found = {key: next((name for name in names if self.is_unique(name)), None) for key, names in roles.items()}
        return {key: name for key, name in found.items() if name and name not in self.faulty}

    def is_unique(self, name: str) -> bool:
        return _is_unique(self.all[name])

    def values(self, name: str) -> Floats:
        """A category's are its codes."""
        column = self.all[name]
        return np.where(column.missing(), np.nan, column.codes) if isinstance(column, Labels) else column.values

    def distinct(self, name: str) -> Floats:
        return np.unique(self.values(name)[~self.all[name].missing()])

    def measures(self, *but: str) -> list[str]:
        """The columns of quantities. One that counts 1, 2, 3…, or may be a code, is among them only if it is needed."""
        usable = [name for name in self.numbers if name not in (*self.ids, *self.faulty, *self.times, *but)]
        usable = [name for name in usable if len(self.distinct(name)) > 2]
        return [name for name in usable if not (_counts_rows(self.all[name]) or name in self.codes)] or usable

    def responses(self, usual_name: str = OUTCOME) -> list[str]:
        """One with a usual name leads, or with the file's. Otherwise it tends to come last, and to have many values."""
        if self.chosen:
            return [self.chosen]
        last_first = self.measures()[::-1]
        return sorted(
            last_first,
            key=lambda name: (
                not re.search(usual_name, name, re.I),
                not self._is_named_like_file(name),
                len(self.distinct(name)) < MANY_VALUES,
            ),
        )

    def predictors(self, response: str, *but: str) -> list[str]:
        """The other quantities, by the strength of their correlation with the response."""

        def weakness(name: str) -> float:
            both = np.array([self.values(name), self.values(response)])
            both = both[:, np.isfinite(both).all(axis=0)]
            if both.shape[1] < 3 or not np.ptp(both, axis=1).all():
                return 1
            strength = abs(float(np.corrcoef(both)[0, 1]))
            return -strength * len(both.T) / len(self.table)  # a column full of gaps would cost its rows

        return sorted(self.measures(response, *but), key=weakness)

    def groups(self, *but: str, least_rows: int = 3) -> list[str]:
        """The columns that sort the rows into groups: text, codes and numbers with two values. Fewest groups first."""
        counts = {name: len(self.distinct(name)) for name in self.all if name not in (*self.faulty, *self.times, *but)}
        found = [
            name
            for name, count in counts.items()
            if 2 <= count <= len(self.table) / least_rows
            and self.all[name].missing().mean() <= 0.5  # remarks are mostly blank
            and (isinstance(self.all[name], Labels) or name in self.ids or count == 2)
        ]
        return sorted(found, key=lambda name: (name in self.numbers, counts[name]))

    def share_between(self, group: str, response: str) -> float:
        """How much of the response's variance lies between the groups, beyond what chance would put there."""
        both = np.array([self.values(group), self.values(response)])
        labels, values = both[:, np.isfinite(both).all(axis=0)]
        _, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
        if len(values) <= len(counts) or not np.ptp(values):
            return 0
        within = values - (np.bincount(codes, values) / counts)[codes]
        return float(1 - within.var(ddof=len(counts)) / values.var(ddof=1))

    def category(self, name: str) -> str | dict[str, str]:
        """Its term in a model."""
        return {"categorical": name} if name in self.numbers else name

    def timeline(self) -> tuple[str, str | None] | None:
        """A column of times, and if they repeat, the column whose groups each have a time once."""
        times = sorted(set(self.times) - self.faulty, key=lambda name: (name in self.numbers, self.times.index(name)))
        for time in times:
            if time in self.split_date[1:]:
                continue
            if self.is_unique(time):
                return time, None
            for group in self.groups(*self.split_date):
                pairs = np.nan_to_num([self.values(time), self.values(group)], nan=-1)  # blanks are alike
                if len(np.unique(pairs, axis=1).T) == len(self.table):
                    return time, group
        return None
