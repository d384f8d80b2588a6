"""Any table as the columns of a design."""

import math
from fractions import Fraction

import numpy as np

from reportgen.data.table import Floats, Integers, Labels, Numbers, Rows, Table
from reportgen.errors import ModelError, quoted
from reportgen.fitting.design import Design, Factor, Regressor
from reportgen.fitting.exact import ExactColumn, Product

LARGEST_TERM = 1e90


class Encoded:
    """A table as a design's columns, in floats or exactly."""

    def __init__(self, design: Design, table: Table) -> None:
        self.design = design
        self.table = table
        self._values: dict[Factor, Floats] = {}
        self._exact: dict[Factor, ExactColumn] = {}
        self._ends: dict[Factor, Integers] = {}
        self._codes = {name: self._level_codes(name) for name in design.levels}
        for regressor in design.regressors:
            for factor in regressor.factors:
                self.base_values(factor)

    def __len__(self) -> int:
        return len(self.table)

    def _level_codes(self, name: str) -> np.ndarray:
        column, known = self.table.columns[name], self.design.levels[name]
        assert isinstance(column, Labels)
        codes = [Labels(column.codes, known).find(level) for level in column.levels]
        if None in codes:
            unseen = column.levels[codes.index(None)]
            raise ModelError(
                f"{self.table.source}: the data has no '{unseen}' in '{name}', so nothing can be predicted there. "
                f"Its levels are {quoted(sorted(known))}."
            )
        return np.array(codes, dtype=np.int16)[column.codes]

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
            transformed = factor.transform.forward(values)
        if not (defined := np.isfinite(transformed)).all():
            row = int(defined.argmin())
            raise ModelError(
                f"{self.table.source}, row {self.table.rows[row]}, column '{factor.column}': "
                f"{factor.transform.name} of {values[row]:g} is undefined. Leave the row out, or choose another term."
            )
        return transformed

    def ends(self, factor: Factor) -> Integers:
        """The positions of its least and greatest values."""
        factor = factor.base
        if factor not in self._ends:
            values = self.base_values(factor)
            self._ends[factor] = np.array([values.argmin(), values.argmax()] if len(values) else [], dtype=np.int64)
        return self._ends[factor]

    def exact(self, factor: Factor) -> ExactColumn:
        factor = factor.base
        if factor not in self._exact:
            values = self.base_values(factor)
            is_level = factor.level is not None
            self._exact[factor] = (
                ExactColumn(values, 1.0, Fraction(1), 1) if is_level else ExactColumn.of(values, self.ends(factor))
            )
        return self._exact[factor]

    @property
    def weight(self) -> ExactColumn | None:
        return self.exact(Factor(self.design.weights)) if self.design.weights else None

    def log_weights(self) -> float:
        return float(np.log(self.base_values(Factor(self.design.weights))).sum()) if self.design.weights else 0.0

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
            for position, factor in enumerate(regressor.factors):
                values = self.base_values(factor)[rows]
                values = values if factor.power == 1 else values**factor.power
                line[:] = line * values if position else values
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
