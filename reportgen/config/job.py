"""The keys that describe a whole job: its documents, their look, its groups and its checks."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from reportgen.about import LANGUAGES
from reportgen.config.analysis import Analysis
from reportgen.config.fields import Many, Scalar, Settings
from reportgen.config.formats import FormatName
from reportgen.config.periods import period
from reportgen.config.text import system_name
from reportgen.errors import quoted

BUILT_IN_TEMPLATES = ("report", "handout", "worksheet", "slides")
MOST_STUDENTS = 5000
NotationName = Literal["beta", "b", "a+bx", "ax+b"]
FindingCode = Literal[
    "curvature",
    "unequal_variance",
    "non_normal",
    "autocorrelation",
    "outlier",
    "influential",
    "collinearity",
    "extrapolation",
    "exact_fit",
    "response_kind",
    "needs_intercept",
    "few_clusters",
    "missed_season",
]


class Theme(Settings):
    logo: Scalar | None = None
    accent: str = "#1f4e79"
    footer: Scalar | None = None
    css: Scalar | None = None
    reference_docx: Scalar | None = Field(default=None, description="A Word file whose styles the docx takes.")

    @field_validator("accent")
    @classmethod
    def _plain_colour(cls, accent: str) -> str:
        # The value goes into a style sheet, where escaping would not protect it.
        if re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", accent):
            return accent
        from tinycss2.color4 import parse_color

        colour = parse_color(accent) if accent.isalpha() else None
        if colour is None or isinstance(colour, str):
            raise ValueError("give a colour such as '#336699' (in quotes) or navy")
        return "#" + "".join(f"{round(255 * part):02x}" for part in colour.coordinates)


class Limits(Settings):
    min: float | None = None
    max: float | None = None


class Checks(Settings):
    min_rows: int | None = Field(default=None, ge=0)
    min_r_squared: float | None = Field(default=None, ge=0, le=1)
    max_dropped: float | None = Field(default=None, ge=0, le=1)
    coefficients: dict[Scalar, Limits] = Field(default_factory=dict)
    forbid: Many[FindingCode] = ()
    max_age: str | None = None
    newest_as_expected: int | None = Field(default=None, ge=1)
    groups: Many[Scalar] = ()

    @field_validator("max_age")
    @classmethod
    def _a_period(cls, age: str) -> str:
        if period(age) is None:
            raise ValueError("give a period such as '8 days', '2 weeks' or '3 months'")
        return age


class Variants(Settings):
    count: int | None = Field(default=None, ge=1, le=MOST_STUDENTS)
    roster: Scalar | None = None
    columns: Many[Scalar] = Field(default=(), description="The roster's columns that name a student.")
    seed: Scalar = "0"

    @model_validator(mode="after")
    def _one_list(self) -> Self:
        self.require_one_of("count", "roster")
        return self


class Config(Analysis):
    """A reportgen config."""

    name: Scalar | None = Field(default=None, description="Base name of the outputs. May hold {date}.")
    subtitle: Scalar | None = None
    author: Scalar | None = None
    date: Scalar | None = None
    template: Many[Scalar] = Field(
        default=("report",), min_length=1, description="report, handout, worksheet, slides or a file."
    )
    formats: Many[FormatName] = Field(default=("html", "pdf", "json"), min_length=1)
    language: Annotated[str, Field(json_schema_extra={"enum": list(LANGUAGES)})] = "en"
    notation: NotationName = "beta"
    paper: Literal["a4", "letter"] = "a4"
    theme: Theme = Field(default_factory=Theme)
    analyses: tuple[Analysis, ...] = Field(default=(), max_length=200)
    by: Many[Scalar] = Field(default=(), description="Columns whose values each get a document.")
    skip_groups_under: int = Field(default=0, ge=0)
    checks: Checks = Field(default_factory=Checks)
    variants: Variants | None = None

    @field_validator("language")
    @classmethod
    def _translated(cls, language: str) -> str:
        if language not in LANGUAGES:
            raise ValueError(f"give one of {quoted(LANGUAGES)}")
        return language

    @field_validator("name")
    @classmethod
    def _file_name(cls, name: str) -> str:
        if re.search(r'[\\/:*?"<>|\x00-\x1f]|^\.|^\s*$|[. ]$', name) or len(name.encode()) > 150:
            raise ValueError('give a short file name with none of / \\ : * ? " < > |; choose the folder with -o')
        return name

    @field_validator("paper", mode="before")
    @classmethod
    def _any_case(cls, paper: object) -> object:
        return paper.lower() if isinstance(paper, str) else paper

    @cached_property
    def each_analysis(self) -> tuple[Analysis, ...]:
        """The analyses, with the top-level keys as their defaults."""
        shared: dict[str, Any] = {
            key: getattr(self, key) for key in Analysis.model_fields if key not in ("title", "intro")
        }
        merged = (
            shared | {key: getattr(own, key) for key in own.model_fields_set} | {"labels": self.labels | own.labels}
            for own in self.analyses or (Analysis.model_construct(),)
        )
        return tuple(Analysis.model_construct(None, **keys) for keys in merged)

    def conflicts(self) -> list[tuple[str, str]]:
        found = []
        made_up = [each for each in self.each_analysis if each.data and each.data.generate]
        if self.variants and any(each.where or each.exclude.rows for each in made_up):
            found.append(("variants", "each student's made-up table is used whole, so leave out where and exclude"))
        if self.variants and self.by:
            found.append(("variants", "'variants' and 'by' cannot be combined"))
        for cluster in {analysis.cluster for analysis in self.each_analysis}.intersection(self.by):
            found.append(("by", f"each group would be one cluster of '{cluster}'; cluster by another column"))
        if self.checks.groups and not self.by:
            found.append(("checks", "'groups' needs 'by'"))
        if self.checks.newest_as_expected and not any(analysis.baseline for analysis in self.each_analysis):
            found.append(("checks", "'newest_as_expected' needs 'baseline', the rows that set what is expected"))
        if self.variants and any(analysis.baseline for analysis in self.each_analysis):
            found.append(("variants", "'variants' and 'baseline' cannot be combined"))
        if self.checks.max_age and not any(analysis.time for analysis in self.each_analysis):
            found.append(("checks", "'max_age' needs 'time', the column of dates"))
        return found


@dataclass(frozen=True)
class Job:
    """A valid config, with where it came from and the day it is built for."""

    config: Config
    path: Path | None
    as_of: date

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    def locate(self, name: str) -> Path:
        return self.folder / Path(system_name(name)).expanduser()

    @property
    def named_files(self) -> list[Path]:
        """Every file that the config names."""
        config = self.config
        names = [config.theme.logo, config.theme.css, config.theme.reference_docx]
        names.append(config.variants.roster if config.variants else None)
        names += [name for name in config.template if name not in BUILT_IN_TEMPLATES]
        for analysis in config.each_analysis:
            names += [
                analysis.data.file if analysis.data else None,
                *(name for name in (analysis.predict, analysis.calibrate) if isinstance(name, str)),
            ]
        return [self.locate(name) for name in dict.fromkeys(names) if name]
