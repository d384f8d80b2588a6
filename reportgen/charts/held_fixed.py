"""The response against one predictor with the others held at their averages, in the data's own units.

Each row is moved to those averages and keeps its residual, so the points scatter about the fit as they really do.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from reportgen.charts.chart import Band, Chart, Dots, Scale
from reportgen.charts.curves import is_logged
from reportgen.charts.lines import RowNames, scale_of
from reportgen.charts.scatter import MOST_POINTS
from reportgen.data.table import Floats
from reportgen.fitting.contrasts import Contrasts, Setting, Value
from reportgen.fitting.design import Factor
from reportgen.fitting.observations import Observations
from reportgen.fitting.result import Result
from reportgen.fitting.transforms import floats_in_own_units
from reportgen.maths import reals
from reportgen.prose.changes import Changes
from reportgen.prose.effects import MOST_GROUPS

CURVE_POINTS = 41
FEW_IMPOSSIBLE = 4  # rows
MOST_IMPOSSIBLE = 0.02  # of the dots
MOST_SAMPLED = 20_000  # rows, for quantiles
OVERLAP = 2  # a variance inflation


def adjusted(result: Result, kept: Collection[str | None]) -> Floats:
    """Each row's response, on the model's scale, with all but these columns moved to their averages."""
    assert result.rows is not None
    contrasts = Contrasts(result, result.fit.estimates)
    values, constant = result.rows.projection.errors(slice(None)), 0.0
    for regressor, estimate in zip(result.design.coefficients, result.fit.estimates, strict=True):
        term: Floats | float = float(estimate)
        for factor in regressor.factors:
            if factor.column in kept:
                base = result.rows.data.base_values(factor)
                term = term * (base if factor.power == 1 else base**factor.power)
            else:
                term = term * float(contrasts.average(factor))
        if isinstance(term, float):
            constant += term
        else:
            values += term
    values += constant
    return values


class HeldFixed(ABC):
    def __init__(self, changes: Changes, column: str, rows: Observations) -> None:
        self.changes, self.effects, self.names, self.rows = changes, changes.effects, changes.names, rows
        self.column, self.design = column, changes.subject.design
        self.is_share = changes.result.response_kind == "yes_no" and not self.design.response.transform
        self.is_log = is_logged(self.design, self.design.response.column)
        self.by: str | None = None  # a second predictor that the chart shows

    @cached_property
    def chart(self) -> Chart:
        return self._chart()

    @abstractmethod
    def _chart(self) -> Chart: ...

    @property
    def is_unclear(self) -> bool:
        return self.effects.is_clear(self.effects.of(self.column)) is False

    @property
    def widest_band(self) -> float | None:
        """As a share of the axis. None if no band is drawn."""
        up = self.chart.y
        bands = [mark for mark in self.chart.marks if isinstance(mark, Band)]
        widths = np.concatenate([[], *(np.abs(up.shares(band.high) - up.shares(band.low)) for band in bands)])
        return float(np.nanmax(widths)) if np.isfinite(widths).any() else None

    @property
    def held(self) -> list[str]:
        return [name for name in self.design.columns if name not in (self.column, self.by)]

    @property
    def has_points(self) -> bool:
        """Adjusted yeses and noes mean nothing, nor do impossible values."""
        is_possible = self.design.response.transform or self.share_impossible <= MOST_IMPOSSIBLE
        is_possible = is_possible or self.share_impossible * len(self.rows.table) <= FEW_IMPOSSIBLE
        return self.changes.result.response_kind != "yes_no" and bool(is_possible)

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """Zero, and 100 for a percentage, where no row is beyond them."""
        column = Factor(self.design.response.column)
        low, high = self.changes.result.extent(column)
        is_capped = self.is_share or (self.names.unit(column) == "%" and high <= 100)
        return 0 if low >= 0 or self.is_share else -np.inf, 100 if is_capped else np.inf

    @cached_property
    def share_impossible(self) -> float:
        """Of the rows, that adjusting takes beyond a bound."""
        if not self.held or len(self.rows.table) > MOST_POINTS:
            return 0
        adjusted = self._adjusted(self.column, self.by)
        return float(np.mean((adjusted < self.bounds[0]) | (adjusted > self.bounds[1])))

    def _within_bounds(self, adjusted: Floats) -> Floats:
        return adjusted.clip(*self.bounds) if self.has_points and self.share_impossible else adjusted

    @property
    def has_intervals(self) -> bool:
        is_blind = self.changes.result.inference.has_blind_spots
        return not is_blind and self.effects.contrasts.has_errors(range(len(self.design.coefficients)))

    @cached_property
    def pivot(self) -> Value | None:
        """Where the fit's level has no interval but its changes do, the value from which those are measured."""
        own = [at for at, each in enumerate(self.design.coefficients) if self.column in each.columns]
        if self.has_intervals or self.effects.partners(self.column) or not self.effects.contrasts.has_errors(own):
            return None
        if groups := self.effects.groups(self.column):
            return groups[0]
        factor = self.effects.factors(self.column)[0].base
        if factor.transform and factor.transform.has_pole:
            return None
        middle = np.array([float(self.effects.contrasts.average(factor))])
        return reals.typed(floats_in_own_units(middle, factor.transform)[0])

    def _partner(self) -> tuple[str | None, list[Setting]]:
        """The one predictor that this one interacts with, if it has few values to be drawn at, and those values."""
        partners = self.effects.partners(self.column)
        values = self.effects.values_of(partners[0]) if len(partners) == 1 else ()
        if not 0 < len(values) <= MOST_GROUPS:
            return None, [{}]
        return partners[0], [{partners[0]: value} for value in values]

    def _own(self, values: Floats) -> Floats:
        """A share is in per cent."""
        if self.is_share:
            low, high = map(float, self.changes.result.extent(self.design.response))
            return 100 * (values - low) / (high - low)
        return floats_in_own_units(values, self.design.response.transform)

    def _response_axis(self, *values: object) -> Scale:
        column = self.design.response.column
        if not self.is_share:
            scale = scale_of(Factor(column), self.names, *values, is_log=self.is_log)
            return self._called_adjusted(scale) if self.held else scale
        label = self.changes.response("points").partition(" ")[2]  # as in the text, less its article
        scale = replace(Scale.around(label, *values, 0), is_percent=True)
        return self._called_adjusted(scale) if self.held else scale

    def _called_adjusted(self, scale: Scale) -> Scale:
        return replace(scale, label=self.names.words.term("axis", "{name}, adjusted", name=str(scale.label)))

    def _adjusted(self, *kept: str | None) -> Floats:
        return self._own(adjusted(self.changes.result, kept))

    def _fitted(self, settings: Sequence[Setting]) -> Floats:
        """The fit, its lower limits and its upper limits. What cannot be given is NaN."""
        contrasts = self.effects.contrasts
        found = contrasts.estimates([contrasts.row(setting) for setting in settings])
        values = np.array([[each.value, *(each.limits or (np.nan, np.nan))] for each in found], dtype=float).T
        if not self.has_intervals:
            values[1:] = np.nan
        if self.pivot is not None:
            gaps = contrasts.estimates(
                [contrasts.change(self.column, self.pivot, at[self.column], {}) for at in settings]
            )
            margins = np.array([float(gap.limits[1] - gap.limits[0]) / 2 if gap.limits else 0 for gap in gaps])
            values[1:] = values[0] - margins, values[0] + margins
        transform = self.design.response.transform
        if transform and transform.has_pole:
            values[values * values[0] <= 0] = np.nan
        return self._own(values)

    def _in(self, setting: Setting) -> np.ndarray:
        """Which rows belong to these groups."""
        mask = np.ones(len(self.rows.table), dtype=bool)
        for name, value in setting.items():
            if isinstance(value, str):
                mask &= self.rows.data.base_values(Factor(name, level=value))
            elif self.effects.groups(name):
                mask &= self.rows.data.base_values(Factor(name)) == float(value)
        return mask

    def _dots(self, x: Floats, y: Floats, masks: Sequence[np.ndarray]) -> list[Dots]:
        """One series for each entry of the key."""
        return [
            Dots(x[mask], y[mask], at, min(len(x), 300), at, names=RowNames(self.names, np.flatnonzero(mask)))
            for at, mask in enumerate(masks)
        ]
