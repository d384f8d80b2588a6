"""The keys that describe one analysis: its data, its model and how it is worked."""

import os
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Discriminator, Field, Tag, field_validator, model_validator

from reportgen.config.fields import Many, OrText, Scalar, Settings
from reportgen.config.source import Source
from reportgen.config.telling import Telling
from reportgen.config.worksheet import Worksheet
from reportgen.errors import quoted

TransformName = Literal["log", "log10", "sqrt", "inverse"]
CovarianceName = Literal["classical", "hc3", "hac"]
Cycle = Literal["month", "quarter", "weekday"]
SectionName = Literal[
    "summary",
    "data",
    "model",
    "relation",
    "means",
    "derivation",
    "fit",
    "residuals",
    "variation",
    "correlation",
    "inference",
    "diagnostics",
    "outliers",
    "interaction",
    "comparison",
    "prediction",
    "monitoring",
    "calibration",
    "provenance",
]
SECTIONS: tuple[SectionName, ...] = get_args(SectionName)
TRANSFORMS: tuple[TransformName, ...] = get_args(TransformName)


class Term(Settings):
    column: Scalar | None = None
    log: Scalar | None = None
    log10: Scalar | None = None
    sqrt: Scalar | None = None
    inverse: Scalar | None = None
    poly: Scalar | None = None
    degree: int = Field(default=2, ge=1, le=20)
    categorical: Scalar | None = None
    season: Scalar | None = None
    cycle: Cycle = "month"
    reference: Scalar | None = None
    interaction: tuple[Annotated["Term", OrText("column")], ...] | None = Field(
        default=None, min_length=2, max_length=4
    )

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        self.require_one_of("column", *TRANSFORMS, "poly", "categorical", "season", "interaction")
        if "degree" in self.model_fields_set and self.poly is None:
            raise ValueError("'degree' goes with 'poly'")
        if "cycle" in self.model_fields_set and self.season is None:
            raise ValueError("'cycle' goes with 'season'")
        if self.reference is not None and self.categorical is None and self.season is None:
            raise ValueError("'reference' goes with 'categorical' or 'season'")
        if any(part.interaction for part in self.interaction or ()):
            raise ValueError("list all of an interaction's columns in one 'interaction'")
        return self

    @property
    def transform(self) -> TransformName | None:
        return next((name for name in TRANSFORMS if getattr(self, name) is not None), None)

    @property
    def parts(self) -> tuple["Term", ...]:
        return self.interaction or (self,)

    @property
    def source(self) -> str:
        """The column that a term other than an interaction reads."""
        keys = ("column", *TRANSFORMS, "poly", "categorical", "season")
        return str(next(value for key in keys if (value := getattr(self, key)) is not None))

    @property
    def name(self) -> str:
        """Its column in the model. A season is added to the table, beside its date."""
        return self.source if self.season is None else f"{self.cycle}({self.season})"


AnyTerm = Annotated[Term, OrText("column")]


class InverseWeights(Settings):
    inverse: Scalar
    power: int = Field(default=1, ge=1, le=2)

    def written(self, name: str) -> str:
        return "1/" + (name if name.isidentifier() else f"({name})") + "²" * (self.power == 2)

    @property
    def column(self) -> str:
        """The name that the weights take beside the table's own columns."""
        return self.written(self.inverse)

    def __str__(self) -> str:
        return f"{{inverse: {self.inverse}, power: {self.power}}}"


class Clustered(Settings):
    cluster: Scalar

    def __str__(self) -> str:
        return f"{{cluster: {self.cluster}}}"


# So that a mistake is judged only against the form that was typed.
_BY_FORM = Discriminator(lambda value: "keys" if isinstance(value, dict | Settings) else "text")
Weights = Annotated[Annotated[Scalar, Tag("text")] | Annotated[InverseWeights, Tag("keys")], _BY_FORM]
StandardErrors = Annotated[Annotated[CovarianceName, Tag("text")] | Annotated[Clustered, Tag("keys")], _BY_FORM]


class Bounds(Settings):
    min: Scalar | None = None
    max: Scalar | None = None


class Exclusions(Settings):
    ids: Many[Scalar] = ()
    rows: Many[int] = ()


Replicates = Annotated[tuple[Scalar, ...], Field(min_length=1)]


def _file_or_points(value: Any) -> Any:
    names_a_file = isinstance(value, os.PathLike) or (isinstance(value, str) and re.search(r"\.[A-Za-z]+$", value))
    return value if names_a_file or isinstance(value, list | tuple) else [value]


class Analysis(Telling):
    title: Scalar | None = None
    intro: str | None = Field(default=None, description="Markdown, shown under the title.")
    sections: Many[SectionName] | None = Field(default=None, min_length=1)
    worksheet: Worksheet = Field(default_factory=Worksheet)
    formula: Literal["sums", "means", "deviations"] = Field(default="sums", description="The slope's worked form.")
    sd: Literal["sample", "population"] = "sample"
    decimals: int | None = Field(default=None, ge=0, le=10, description="Default: 3, within five digits.")
    rounding: Literal["exact", "stepwise"] = "exact"
    data: Annotated[Source, OrText("file")] | None = Field(
        default=None, description="A file, inline columns or a query."
    )
    response: AnyTerm | None = Field(default=None, description="The column to explain.")
    predictors: Many[AnyTerm] = Field(default=(), description="The columns that explain it.")
    intercept: bool = True
    weights: Weights | None = None
    standard_errors: StandardErrors = "classical"
    confidence: float = Field(default=0.95, ge=0.5, le=0.999999)
    id: Scalar | None = Field(default=None, description="The column that names rows.")
    time: Scalar | None = Field(default=None, description="The column that orders rows in time.")
    where: dict[Scalar, Bounds | Many[Scalar]] = Field(default_factory=dict)
    exclude: Exclusions = Field(default_factory=Exclusions)
    predict: Annotated[tuple[dict[Scalar, Scalar] | Scalar, ...] | Scalar, BeforeValidator(_file_or_points)] = ()
    baseline: dict[Scalar, Bounds | Many[Scalar]] = Field(
        default_factory=dict, description="The rows to fit. The other wanted rows are scored against that fit."
    )
    forecast: int | None = Field(default=None, ge=1, le=1000, description="How many periods of time to predict.")
    calibrate: Annotated[tuple[Replicates | Scalar, ...] | Scalar, BeforeValidator(_file_or_points)] = ()
    compare: Literal["auto"] | tuple[Many[AnyTerm], ...] = ()

    @field_validator("standard_errors", mode="before")
    @classmethod
    def _cluster_has_a_column(cls, kind: object) -> object:
        if kind in ("cluster", "clustered"):
            raise ValueError("name the column that groups the rows, as in {cluster: site}")
        return kind

    @property
    def cluster(self) -> str | None:
        return self.standard_errors.cluster if isinstance(self.standard_errors, Clustered) else None

    @property
    def weights_source(self) -> str | None:
        """The column that holds the weights, or that they follow from."""
        return self.weights.inverse if isinstance(self.weights, InverseWeights) else self.weights

    @property
    def weights_column(self) -> str | None:
        return self.weights.column if isinstance(self.weights, InverseWeights) else self.weights

    @property
    def outcome(self) -> Term:
        """The response of an analysis that has been found complete."""
        assert self.response is not None
        return self.response

    @property
    def date_format(self) -> str | None:
        return self.data.date_format if self.data else None

    @property
    def parts(self) -> tuple[Term, ...]:
        """Every term of the model that reads one column."""
        return tuple(part for term in self.predictors for part in term.parts)

    @property
    def predictor_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.name for part in self.parts))

    @property
    def predictor_sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.source for part in self.parts))

    @property
    def seasons(self) -> dict[str, Term]:
        return {part.name: part for part in (*self.parts, *self.rival_parts) if part.season is not None}

    @property
    def filters(self) -> dict[str, dict[str, Bounds | tuple[str, ...]]]:
        return {"where": self.where, "baseline": self.baseline}

    @property
    def rival_parts(self) -> tuple[Term, ...]:
        rivals = () if self.compare == "auto" else self.compare
        return tuple(part for rival in rivals for term in rival for part in term.parts)

    def problems(self) -> list[tuple[str, str]]:
        """What is missing or at odds once defaults are in place, as (key, message)."""
        found = [(key, "this key is required") for key in ("response", "predictors") if not getattr(self, key)]
        if self.response and self.response.column is None and self.response.transform is None:
            found.append(("response", "give a column, or one of log, log10, sqrt and inverse of a column"))
        elif self.response and self.response.name in self.predictor_sources:
            found.append(("predictors", f"'{self.response.name}' is the response, so it cannot predict itself"))
        if self.standard_errors == "hac" and self.time is None:
            found.append(("standard_errors", "'hac' needs 'time', the column that orders the rows"))
        used = (*self.predictor_columns, self.response.name if self.response and not found else None)
        if isinstance(self.weights, InverseWeights) and self.weights.column in used:
            found.append(("weights", f"the model already has a column '{self.weights.column}'; give it as the weights"))
        if self.exclude.ids and self.id is None:
            found.append(("exclude", "'ids' needs 'id', the column that names rows"))
        if self.compare == "auto" and len(self.predictor_columns) > 1:
            found.append(("compare", "'auto' needs one predictor; list the models to compare instead"))
        if self.compare != "auto" and not all(self.compare):
            found.append(("compare", "each model needs a predictor"))
        found += self.focus_problems(self.predictor_columns)
        if self.sections and len(set(self.sections)) < len(self.sections):
            found.append(("sections", "a section is listed twice"))
        return found or list(self._unanswerable())

    def _unanswerable(self) -> Iterator[tuple[str, str]]:
        """The keys that ask what this model cannot tell."""
        if self.data and self.data.summary:
            keys = (key for key in ("baseline", "forecast", "calibrate") if getattr(self, key))
            yield from ((key, "it needs the rows, and data.summary has none") for key in keys)
        if self.baseline and self.outcome.transform:
            yield "baseline", "totals add up only in the response's own units, so give the response untransformed"
        if self.forecast and self.time is None:
            yield "forecast", "it needs 'time', the column whose next periods to predict"
        elif self.forecast and (unknown := [name for name in self.predictor_sources if name != self.time]):
            yield "forecast", f"the future of {quoted(unknown)} does not follow from the time; give it under 'predict'"
        if self.forecast and self.predict:
            yield "forecast", "it cannot be combined with 'predict'; put each in an entry of 'analyses'"
        first, *others = self.parts
        if self.calibrate and (others or first.column is None or self.outcome.transform):
            yield "calibrate", "it reads a straight line backwards, so give one predictor and no transforms"
        if self.calibrate and self.standard_errors != "classical":
            yield "calibrate", "its intervals need classical standard_errors; for a spread that grows, give weights"
