"""What a document calls an analysis's columns, terms and rows."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from reportgen.config.analysis import Cycle
from reportgen.data.readings import ANSWERS
from reportgen.data.seasons import first_days, is_monthly, months_of, months_of_years, place_in_month
from reportgen.data.table import Labels, Numbers, Table, from_days, typed_form
from reportgen.fitting.design import Factor, Regressor
from reportgen.fitting.encoding import Encoded
from reportgen.fitting.result import Result
from reportgen.i18n.english import counted, deed, is_adverbial, is_plural
from reportgen.i18n.grammar import Name
from reportgen.i18n.text import Number
from reportgen.i18n.units import with_unit
from reportgen.i18n.wording import Wording
from reportgen.maths import reals
from reportgen.maths.formula import SUPERSCRIPTS
from reportgen.maths.rounding import Rounded, as_typed

AN_AVERAGE = re.compile(r"(?i)\b(average|mean|m[eé]diane?|moyen(ne)?s?)\b")
_A_RATE = re.compile(r"(?i)\brate$|^(rate|share|proportion|percentage|probability|chance) (of|who) |^taux d")
_OWNER = re.compile(r"[A-Z]\w*['’]s ")
_LONG_PERIODS = {frozenset({0}): "y", frozenset({0, 3, 6, 9}): "QQQ y"}  # by the months in which they start


class Names:
    def __init__(self, result: Result, words: Wording, *, is_brief: bool = False) -> None:
        self.is_brief = is_brief  # a row then gets one number: the one that finds it in the source
        self.result = result
        self.words = words

    def column(self, name: str) -> Name:
        label, rows = self.result.analysis.labels.get(name), self.result.rows
        if not label and (season := self.result.analysis.seasons.get(name)):
            return Name.of(self._cycle(season.cycle), "le")
        text = (label and label.label) or (rows.table.titles.get(name, name) if rows else name)
        is_yes_or_no = name == self.result.design.response.column and self.result.response_kind == "yes_no"
        if is_yes_or_no and self.words.language == "en" and (done := deed(text)):
            return Name.of(f"whether they {done}")
        return Name.of(text, label.article if label else None)

    def _cycle(self, cycle: Cycle) -> str:
        match cycle:
            case "month":
                return self.words.term("a season", "calendar month")
            case "quarter":
                return self.words.term("a season", "calendar quarter")
            case "weekday":
                return self.words.term("a season", "weekday")

    def listed(self, columns: Sequence[str], most: int = 8) -> Name:
        return self.together([self.column(name) for name in columns], most)

    def together(self, names: list[Name], most: int) -> Name:
        if len(names) == 1:
            return names[0]
        is_cut = len(names) > most + 1
        members = [Name(name) for name in names] if is_cut else names
        return Name.of(self.words.listing(names, most), members=members)

    def rows(self, count: int) -> str:
        """So many rows, or whatever the config says that they are."""
        if noun := self.result.analysis.rows_are:
            return f"{self.words.count(count)}\u00a0{noun}"
        if not self.result.rows:
            return str(self.words.say_count("{count} observation", "{count} observations", count))
        return str(self.words.say_count("{count} row", "{count} rows", count))

    def unit(self, factor: Factor) -> str | None:
        if factor != Factor(factor.column):
            return None
        label, rows = self.result.analysis.labels.get(factor.column), self.result.rows
        column = rows.table.columns.get(factor.column) if rows else None
        return (label and label.unit) or (column.unit if isinstance(column, Numbers) else None)

    def origin(self, name: str) -> str | None:
        days = self.result.design.origins.get(name)
        return None if days is None else self.words.day(from_days(days))

    def factor(self, factor: Factor) -> str:
        name = self.column(factor.column)
        if factor.level is not None:
            return f"{name} = {self.answer(factor.column, factor.level) or factor.level}"
        if factor.transform:
            return factor.transform.written(name)
        if factor.power == 1:
            return name
        return (f"({name})" if " " in name else name) + str(factor.power).translate(SUPERSCRIPTS)

    def regressor(self, regressor: Regressor) -> str:
        names = [self.factor(factor) for factor in regressor.factors]
        if len(names) > 1:
            names = [
                name if factor.level is None else f"({name})"
                for name, factor in zip(names, regressor.factors, strict=True)
            ]
        return names[0] if len(names) == 1 else " × ".join(names) or self.words.plain("Intercept")

    def in_equation(self, regressor: Regressor) -> str:
        """With brackets round a level, and with a date's starting point."""
        first, *others = regressor.factors
        if not others and first.level is not None:
            return f"({self.factor(first)})"
        if not others and first.base == Factor(first.column) and (origin := self.origin(first.column)):
            power = str(first.power).translate(SUPERSCRIPTS) if first.power > 1 else ""
            days = self.words.plain("days from {date}", date=origin)
            return f"({days}){power}"
        return self.regressor(regressor)

    def term(self, regressors: tuple[Regressor, ...]) -> str:
        """A whole term, such as a category with all its levels."""
        if len(regressors) == 1 and all(factor.level is None for factor in regressors[0].factors):
            return self.regressor(regressors[0])
        return " × ".join(map(self.column, regressors[0].columns))

    def with_unit(self, factor: Factor) -> str:
        name, unit = self.factor(factor), self.unit(factor)
        if factor == Factor(factor.column) and (origin := self.origin(factor.column)):
            unit = self.words.plain("days from {date}", date=origin)
        if not unit or name.endswith((f"({unit})", f" {unit}")):
            return name
        return Name.of(f"{name} ({unit})", name.article) if isinstance(name, Name) else f"{name} ({unit})"

    def amount(self, number: str, factor: Factor) -> str:
        """A number with its column's unit."""
        return with_unit(number, self.unit(factor), self.words)

    def about(self, shown: Rounded, factor: Factor) -> str:
        """An amount, hedged if it is rounded."""
        return self.words.hedged(self.amount(self.words.number(shown), factor), is_exact=shown.is_exact)

    def value(self, name: str, value: float) -> Number | str:
        """A value of a numeric or date column."""
        if name in self.result.design.origins:
            return self.words.day(from_days(value))
        typed, spread = reals.typed(value), self.result.spread(Factor(name)).sd
        return self.words.cell(typed, as_typed(typed, self.result.analysis.decimals, spread))

    def answer(self, name: str, value: Fraction | str) -> str | None:
        """The config's name for a code or level, or else the source's own word, such as yes for 1."""
        label = self.result.analysis.labels.get(name)
        if label and (named := label.levels.get(typed_form(value if isinstance(value, str) else float(value)))):
            return named
        if isinstance(value, str):
            return None
        column = self.result.rows.table.columns.get(name) if self.result.rows else None
        return column.names.get(float(value)) if isinstance(column, Numbers) and len(column.names) == 2 else None

    def level_order(self, name: str) -> list[str] | None:
        """That of `labels.X.levels`, if it names them all."""
        label, levels = self.result.analysis.labels.get(name), self.result.design.levels.get(name, ())
        listed = [level for level in (label.levels if label else ()) if level in levels]
        return listed if len(listed) == len(levels) > 2 else None

    def share(self, name: str, value: Fraction) -> Name:
        """Of the rows in which a response of two values has this one."""
        answer, y = self.answer(name, value), self.column(name)
        is_nought_or_one = self.result.extent(Factor(name))[0] == 0 and value == 1
        # As "survived" is the event that "survival" names.
        is_the_event = bool(answer and answer.endswith("ed") and y.startswith(answer[:-2].lower()))
        if is_the_event or (ANSWERS.get(answer.lower()) if answer else is_nought_or_one):
            if y.startswith("whether they "):
                return Name.of(f"the share who {y.removeprefix('whether they ')}")
            if _A_RATE.search(y):
                return Name.of(self.words.term("a name that is a rate", "the {y}", y=y), "le")
            if len(y.split()) > 2 or y.partition(" ")[0].endswith("ing"):
                return Name.of(self.words.plain("the rate of {y}", y=y), "le")
            return Name.of(self.words.plain("the {y} rate", y=y), "le")
        if answer and self.is_plural(answer):
            return Name.of(self.words.plain("the share of {value}", value=answer), "la")
        if answer and self.words.language == "en" and is_adverbial(answer):
            rows = self.result.analysis.rows_are or "cases"
            return Name.of(self.words.plain("the share of {value}", value=f"{rows} {answer}"), "la")
        if answer and answer.lower() not in ANSWERS:
            return Name.of(self.words.plain("the share recorded as “{value}”", value=answer), "la")
        shown = answer or str(self.value(name, float(value)))
        return Name.of(self.words.plain("the share with {y} = {value}", y=y, value=shown), "la")

    def things(self, name: str) -> str | None:
        """What a column counts, where its label says so."""
        return counted(self.column(name), self.unit(Factor(name))) if self.words.language == "en" else None

    def is_plural(self, name: str) -> bool:
        return self.words.language == "en" and is_plural(name)

    def average_response(self) -> str:
        """As the subject of a sentence, which is singular whatever the label is. Undoing a transform gives no mean."""
        words, response = self.words, self.result.design.response
        y = self.column(response.column)
        is_bare = self._is_bare(y)
        if response.transform:
            if is_bare or AN_AVERAGE.search(y):
                return words.plain("the typical value of {y}", y=y)
            return words.plain("the typical {y}", y=y)
        if AN_AVERAGE.search(y) and _OWNER.match(y):
            return y
        if AN_AVERAGE.search(y):
            return words.term("a name that is an average", "the {y}", y=y)
        return words.plain("the average of {y}", y=y) if is_bare else words.plain("the average {y}", y=y)

    def median_response(self) -> str:
        y = self.column(self.result.design.response.column)
        return (
            self.words.plain("the median of {y}", y=y) if self._is_bare(y) else self.words.plain("the median {y}", y=y)
        )

    def _is_bare(self, name: str) -> bool:
        """Whether it takes no article."""
        return bool(_OWNER.match(name)) or self.is_plural(name)

    def cell(self, data: Encoded, name: str, position: int) -> Number | str:
        column = data.table.columns[name]
        if isinstance(column, Labels):
            return self.answer(name, column.text(position)) or column.text(position)
        return self.value(name, float(column.values[position]))

    def moment(self, table: Table, name: str, position: int) -> str:
        """A value of the column of time, which need not be in the model."""
        column = table.columns[name]
        if not (isinstance(column, Numbers) and (column.is_date or name in self._periods) and column.text(position)):
            return column.text(position)
        value = column.values[[position]]
        day = from_days((value if column.is_date else first_days(months_of_years(value)))[0])
        return self.words.day(day, self._periods.get(name, "d MMM y"))

    def span(self, table: Table) -> tuple[str, str] | None:
        """The first and the last date of these rows, if their time is a date or a year."""
        time = self.result.rows.time if self.result.rows else None
        column = table.columns.get(time or "")
        if not (time and isinstance(column, Numbers)) or column.missing().all():
            return None
        if not (column.is_date or 1000 < np.nanmin(column.values) <= np.nanmax(column.values) < 2200):
            return None
        first, last = np.nanargmin(column.values), np.nanargmax(column.values)
        return self.moment(table, time, int(first)), self.moment(table, time, int(last))

    @cached_property
    def _periods(self) -> dict[str, str]:
        """How to write each column whose dates, or decimal years, stand for whole months, quarters or years."""
        table = self.result.rows.table if self.result.rows else None
        sources = (table.chosen_from.table if table.chosen_from else table).columns if table else {}
        patterns = {}
        for name, column in sources.items():
            is_in_years = name == self.result.analysis.time and place_in_month(column) is not None
            if isinstance(column, Numbers) and (is_in_years or is_monthly(column)):
                months = (months_of_years if is_in_years else months_of)(column.values[~column.missing()])
                patterns[name] = _LONG_PERIODS.get(frozenset((months % 12).tolist()), "MMM y")
        return patterns

    def point(self, position: int) -> str:
        """Where a prediction is made."""
        points = self.result.points
        assert points is not None
        settings = []
        for name in self.result.design.columns:
            value = str(self.cell(points, name, position))
            is_measured = name not in points.design.levels and name not in points.design.origins
            if is_measured and (named := self.answer(name, reals.typed(points.table.numbers(name).values[position]))):
                value, is_measured = named, False
            settings.append(self._measure(name, value) if is_measured else f"{self.column(name)}\u00a0=\u00a0{value}")
        return self.words.listing(settings, 12)

    def _measure(self, name: str, value: str) -> str:
        """A language with genders can say "une durée de 4 minutes", if the config gives the article."""
        column, amount = self.column(name), self.amount(value, Factor(name))
        match column.article:
            case "le":
                return self.words.plain("{masculine}\u00a0=\u00a0{value}", masculine=column, value=amount)
            case "la":
                return self.words.plain("{feminine}\u00a0=\u00a0{value}", feminine=column, value=amount)
        return f"{column}\u00a0=\u00a0{amount}"

    def row(self, position: int) -> str:
        rows = self.result.rows
        assert rows is not None
        if name := rows.name(position):
            is_bare_number = self.is_brief and name.isdigit()
            return f"{self.column(str(rows.analysis.id))}\u00a0{name}" if is_bare_number else name
        number = str(rows.table.rows[position])
        column = rows.table.columns[rows.time] if rows.time else None
        if isinstance(column, Numbers) and (column.is_date or rows.time in self._periods) and column.text(position):
            day = self.moment(rows.table, str(rows.time), position)
            if self.is_brief and rows.repeated_time is None:
                return day
            return self.words.plain("{date} (source row {row})", date=day, row=number)
        if self.is_brief:
            return self.words.plain("source row {row}", row=number)
        if int(rows.table.rows[-1]) == len(rows.table):  # the source's row numbers are the observations' own
            return self.words.plain("observation {index}", index=number)
        return self.words.plain("observation {index} (source row {row})", index=str(position + 1), row=number)

    def some_rows(self, positions: Sequence[int], most: int) -> str:
        rows = self.result.rows
        assert rows is not None
        named, numbers = [self.row(at) for at in positions], [str(rows.table.rows[at]) for at in positions]
        if len(named) > 1 and named == [self.words.plain("source row {row}", row=number) for number in numbers]:
            return self.words.plain("source rows {rows}", rows=self.words.listing(numbers, most))
        if any("," in name for name in named):
            return "; ".join([*named[:most], self.words.more(len(named) - most)] if len(named) > most + 1 else named)
        return self.words.listing(named, most)

    @property
    def y(self) -> str:
        """The response, as the model takes it."""
        return self.factor(self.result.design.response)

    @property
    def x(self) -> str:
        """The first term."""
        return self.regressor(self.result.design.regressors[0])
