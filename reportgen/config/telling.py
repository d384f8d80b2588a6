"""The keys that say what to call things, and what a report is about."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reportgen.config.fields import Many, OrText, Scalar, Settings
from reportgen.errors import quoted, suggestion


class Label(Settings):
    label: Scalar | None = None
    unit: Scalar | None = None
    article: Literal["le", "la", "les"] | None = Field(default=None, description="For French sentences.")
    per: float | None = Field(default=None, gt=0, description="The step in which its slope is told.")
    levels: dict[Scalar, Scalar] = Field(default_factory=dict, description="What sentences call its codes or levels.")
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _bounds_in_order(self) -> Self:
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise ValueError("'min' must be less than 'max'")
        return self


class Telling(Settings):
    labels: dict[Scalar, Annotated[Label, OrText("label")]] = Field(default_factory=dict)
    focus: Many[Scalar] = Field(default=(), description="The predictors that the report is about.")
    rows_are: Scalar | None = Field(default=None, description="What the rows are, in the plural, such as penguins.")
    experiment: bool = Field(default=False, description="Whether the predictors in focus were assigned at random.")

    def focus_problems(self, predictors: tuple[str, ...]) -> list[tuple[str, str]]:
        return [
            ("focus", f"'{name}' is not a predictor.{suggestion(name, predictors)} They are {quoted(predictors)}")
            for name in self.focus
            if predictors and name not in predictors
        ]
