"""Variance inflation by term: Fox and Monette's generalised VIF (JASA 87, 1992)."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb_mat, ctx

from reportgen.fitting.design import Regressor
from reportgen.fitting.least_squares import LeastSquares, flint_matrix, inverted


@dataclass(frozen=True)
class Inflation:
    regressors: tuple[Regressor, ...]
    gvif: float

    @property
    def per_coefficient(self) -> float:
        """On the scale of an ordinary VIF."""
        return float(self.gvif ** (1 / len(self.regressors)))


def by_term(fit: LeastSquares) -> tuple[Inflation, ...]:
    offset = fit.design.intercept
    return _inflation(fit, [[place - offset for place in places] for places in fit.design.term_places()])


def by_column(fit: LeastSquares) -> tuple[Inflation, ...]:
    """Overlap between different columns. A column's own powers, and products of columns, overlap by construction."""
    groups: dict[str, list[int]] = {}
    for place, regressor in enumerate(fit.design.regressors):
        if len(regressor.columns) == 1:
            groups.setdefault(regressor.columns[0], []).append(place)
    return _inflation(fit, list(groups.values())) if len(groups) > 1 else ()


def _inflation(fit: LeastSquares, groups: Sequence[Sequence[int]]) -> tuple[Inflation, ...]:
    regressors = fit.design.regressors
    if len(groups) == 1:
        return (Inflation(regressors, 1.0),)
    places = [place + 1 for group in groups for place in group]
    product = fit.centred if fit.design.intercept else lambda i, j: fit.sums[i][j]
    matrix = flint_matrix([[product(i, j) for j in places] for i in places])
    bits, inverse = inverted(matrix)
    found = []
    for group in groups:
        span = [places.index(place + 1) for place in group]
        with ctx.workprec(bits):
            own, inverse_own = (
                arb_mat([[whole[i, j] for j in span] for i in span]).det() for whole in (matrix, inverse)
            )
            found.append(Inflation(tuple(regressors[place] for place in group), min(float(own * inverse_own), 1e300)))
    return tuple(found)
