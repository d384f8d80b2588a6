"""A fit on evenly spaced rows and in floats, in which many added terms can be tried for far less than a refit."""

from typing import NamedTuple

import numpy as np

from reportgen.data.table import Floats, Integers
from reportgen.fitting.projection import Projection

MOST_SEARCHED = 20_000  # rows


class Sampled(NamedTuple):
    rows: Integers
    weights: Floats | None  # their roots
    basis: Floats  # of the model's columns, orthonormal on these rows
    residuals: Floats  # with the basis taken out


def sampled(projection: Projection) -> Sampled:
    rows = np.arange(0, projection.fit.n, projection.fit.n // MOST_SEARCHED + 1)
    axes, residuals = projection.weighted(rows)
    basis, _ = np.linalg.qr(axes.T)
    return Sampled(rows, projection.root_weights(rows), basis, residuals - basis @ (basis.T @ residuals))
