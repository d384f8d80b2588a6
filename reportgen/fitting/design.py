"""A config's terms as the columns of a model, and any table encoded as those columns."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

import numpy as np

from reportgen.config.analysis import Analysis, Term, Transform
from reportgen.data.table import Floats, Labels, Numbers, Rows, Table
from reportgen.errors import ModelError, quoted, suggestion
from reportgen.fitting.exact import ExactColumn, Product

MOST_COEFFICIENTS = 250
LARGEST_TERM = 1e90
INTERCEPT = "(Intercept)"
Function = Callable[[Floats], Floats]
FORWARD: dict[Transform, Function] = {"log": np.log, "log10": np.log10, "sqrt": np.sqrt, "inverse": np.reciprocal}
BACKWARD: dict[Transform, Function] = {
    "log": np.exp,
    "log10": lambda values: 10.0**values,
    "sqrt": lambda values: np.square(np.maximum(values, 0)),
    "inverse": np.reciprocal,
}


@dataclass(frozen=True)
class Factor:
    """A column's values, perhaps transformed or raised to a power, or the indicator of one of its levels."""

    column: str
    transform: Transform | None = None
    power: int = 1
    level: str | None = None

    @property
    def name(self) -> str:
        if self.level is not None:
            return self.column + self.level
        if self.transform:
            return f"{self.transform}({self.column})"
        return self.column if self.power == 1 else f"{self.column}^{self.power}"

    @property
    def base(self) -> "Factor":
        return replace(self, power=1)


@dataclass(frozen=True)
class Regressor:
    factors: tuple[Factor, ...]
    term: int = -1  # its term's place in the config

    @property
    def name(self) -> str:
        return ":".join(factor.name for factor in self.factors) or INTERCEPT

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(factor.column for factor in self.factors))


@dataclass(frozen=True)
class Design:
    response: Factor
    regressors: tuple[Regressor, ...]  # without the constant
    intercept: bool
    weights: str | None
    levels: dict[str, tuple[str, ...]]  # of each category, its reference first
    origins: dict[str, float]  # the day from which each date column counts

    @property
    def coefficients(self) -> tuple[Regressor, ...]:
        return (Regressor(()), *self.regressors) if self.intercept else self.regressors

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for regressor in self.regressors for name in regressor.columns))

    @property
    def numeric_columns(self) -> tuple[str, ...]:
        return tuple(name for name in self.columns if name not in self.levels)

    @property
    def has_one_x(self) -> bool:
        factors = self.regressors[0].factors
        return len(self.regressors) == 1 and len(factors) == 1 and factors[0].level is None

    @property
    def is_line(self) -> bool:
        """The lectures' model: an intercept and one slope."""
        return self.intercept and self.has_one_x

    def term_names(self) -> list[str]:
        names = (
            ":".join(factor.name if factor.level is None else factor.column for factor in regressor.factors)
            for regressor in self.regressors
        )
        return list(dict.fromkeys(names))

    def term_places(self) -> list[list[int]]:
        """For each term, the places of its coefficients."""
        places: dict[int, list[int]] = {}
        for place, regressor in enumerate(self.coefficients):
            if regressor.factors:
                places.setdefault(regressor.term, []).append(place)
        return list(places.values())


def make_design(analysis: Analysis, table: Table) -> Design:
    if len(table) < 2:
        raise ModelError(_too_few(table, "a line needs at least 2"))
    levels, origins = {}, {}
    for name in analysis.predictor_columns:
        column = table.columns[name]
        if isinstance(column, Labels):
            levels[name] = _levels(name, column, analysis, table)
        elif column.is_date:
            origins[name] = float(column.values.min())
    regressors: list[Regressor] = []
    for regressor in _regressors(analysis, levels):
        regressors.append(regressor)
        if len(regressors) + analysis.intercept > MOST_COEFFICIENTS:
            raise ModelError(
                f"The model has more than the limit of {MOST_COEFFICIENTS} coefficients. Use fewer terms or levels."
            )
    if len(regressors) + analysis.intercept > len(table):
        raise ModelError(_too_few(table, f"the model has {len(regressors) + analysis.intercept} coefficients"))
    response = Factor(analysis.outcome.name, analysis.outcome.transform)
    return Design(response, tuple(regressors), analysis.intercept, analysis.weights, levels, origins)


def _too_few(table: Table, need: str) -> str:
    reasons = ", ".join(f"{part.count} {part.reason.replace('_', ' ')}" for part in table.left_out)
    count = "is 1 usable row" if len(table) == 1 else f"are {len(table)} usable rows"
    left_out = f" (left out: {reasons})" if reasons else ""
    return f"{table.source}: too few rows. There {count}{left_out}, but {need}. Add rows or drop terms."


def _levels(name: str, column: Labels, analysis: Analysis, table: Table) -> tuple[str, ...]:
    count = len(column.levels)
    if any(part.name == name and (part.transform or part.poly is not None) for part in analysis.parts):
        raise ModelError(
            f"{table.source}: '{name}' holds categories such as '{column.levels[0]}', so it has no logarithm, "
            "root or power."
        )
    if count == 1:
        raise ModelError(
            f"{table.source}: '{name}' is '{column.levels[0]}' in every row, so it explains nothing. Remove it."
        )
    if count >= MOST_COEFFICIENTS or (count > 3 and count > 0.75 * len(table)):
        raise ModelError(
            f"{table.source}: '{name}' has {count} different values in {len(table)} rows, such as "
            f"{quoted(column.levels[:3])}: too many for a category. If it names rows, give it as id; "
            "if it holds dates, set data.date_format."
        )
    wanted = next((part.reference for part in analysis.parts if part.name == name and part.reference is not None), None)
    reference = 0 if wanted is None else column.find(wanted)
    if reference is None:
        advice = f"{suggestion(str(wanted), column.levels)} Its levels are {quoted(column.levels)}."
        raise ModelError(f"{table.source}: the reference '{wanted}' is no level of '{name}'.{advice}")
    return (column.levels[reference], *column.levels[:reference], *column.levels[reference + 1 :])


def _regressors(analysis: Analysis, levels: dict[str, tuple[str, ...]]) -> Iterator[Regressor]:
    """As in R, a category drops its reference level only where the rest of its term is in the model too."""

    def key(parts: tuple[Term, ...]) -> frozenset[tuple[str, str | None]]:
        return frozenset((part.name, part.transform) for part in parts)

    present = {key(term.parts) for term in analysis.predictors} | ({key(())} if analysis.intercept else set())
    for place, term in enumerate(analysis.predictors):
        choices = []
        for part in term.parts:
            if part.name in levels:
                rest = key(tuple(other for other in term.parts if other is not part))
                choices.append([Factor(part.name, level=level) for level in levels[part.name][rest in present :]])
                if not rest:
                    present.add(rest)  # the full set of levels has taken the intercept's place
            else:
                degree = 1 if part.poly is None else part.degree
                choices.append([Factor(part.name, part.transform, power) for power in range(1, degree + 1)])
        for factors in product(*reversed(choices)):
            yield Regressor(factors[::-1], place)


class Encoded:
    """A table as a design's columns, in floats or exactly."""

    def __init__(self, design: Design, table: Table) -> None:
        self.design = design
        self.table = table
        self._values: dict[Factor, Floats] = {}
        self._exact: dict[Factor, ExactColumn] = {}
        self._codes = {name: self._level_codes(name) for name in design.levels}
        for regressor in design.regressors:
            for factor in regressor.factors:
                self.base_values(factor)

    def __len__(self) -> int:
        return len(self.table)

    def _level_codes(self, name: str) -> np.ndarray:
        column, known = self.table.columns[name], self.design.levels[name]
        assert isinstance(column, Labels)
        places = [Labels(column.codes, known).find(level) for level in column.levels]
        if None in places:
            unseen = column.levels[places.index(None)]
            raise ModelError(
                f"{self.table.source}: the data has no '{unseen}' in '{name}', so nothing can be predicted there. "
                f"Its levels are {quoted(sorted(known))}."
            )
        return np.array(places, dtype=np.int16)[column.codes]

    def base_values(self, factor: Factor) -> np.ndarray:
        """A factor's values before any power is taken."""
        factor = factor.base
        if factor not in self._values:
            self._values[factor] = self._compute(factor)
        return self._values[factor]

    def _compute(self, factor: Factor) -> np.ndarray:
        if factor.level is not None:
            return self._codes[factor.column] == self.design.levels[factor.column].index(factor.level)  # type: ignore[no-any-return]
        column: Numbers = self.table.numbers(factor.column)
        origin = self.design.origins.get(factor.column)
        values = column.values if origin is None else column.values - origin
        if factor.transform is None:
            return values
        with np.errstate(all="ignore"):
            transformed = FORWARD[factor.transform](values)
        if not (defined := np.isfinite(transformed)).all():
            row = int(defined.argmin())
            raise ModelError(
                f"{self.table.source}, row {self.table.rows[row]}, column '{factor.column}': {factor.transform} of "
                f"{values[row]:g} is undefined. Leave the row out, or choose another term."
            )
        return transformed

    def exact(self, factor: Factor) -> ExactColumn:
        factor = factor.base
        if factor not in self._exact:
            values = self.base_values(factor)
            is_level = factor.level is not None
            self._exact[factor] = ExactColumn(values, 1.0, Fraction(1), 1) if is_level else ExactColumn.of(values)
        return self._exact[factor]

    def product(self, *factors: Factor) -> Product:
        return [self.exact(factor) for factor in factors for _ in range(factor.power)]

    def fractions(self, factors: tuple[Factor, ...], rows: Rows) -> list[Fraction]:
        columns = [column.fractions(rows) for column in self.product(*factors)]
        if len(columns) == 1:
            return columns[0]
        return [
            math.prod((column[at] for column in columns), start=Fraction(1)) for at in range(len(self.table.rows[rows]))
        ]

    def exact_rows(self, regressors: tuple[Regressor, ...], rows: Rows) -> list[tuple[Fraction, ...]]:
        return list(zip(*(self.fractions(regressor.factors, rows) for regressor in regressors), strict=True))

    def floats(self, regressors: tuple[Regressor, ...], rows: Rows) -> Floats:
        """One row of the result for each regressor."""
        matrix = np.empty((len(regressors), len(self.table.rows[rows])))
        for line, regressor in zip(matrix, regressors, strict=True):
            if not regressor.factors:
                line.fill(1)
            for place, factor in enumerate(regressor.factors):
                values = self.base_values(factor)[rows]
                values = values if factor.power == 1 else values**factor.power
                line[:] = line * values if place else values
        return matrix

    def bound(self, regressor: Regressor) -> Fraction:
        """No value of the regressor is larger than this in size."""
        return math.prod(
            (column.largest * column.unit for column in self.product(*regressor.factors)), start=Fraction(1)
        )

    def check_size(self, regressor: Regressor) -> None:
        size = self.bound(regressor)
        if size and not 1 / LARGEST_TERM < size < LARGEST_TERM:
            raise ModelError(
                f"{self.table.source}: the values of '{regressor.name}' are too far from 1 to work with. "
                "Rescale the column."
            )
