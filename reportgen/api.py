"""reportgen from Python."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.config.job import Job
from reportgen.config.load import load_job
from reportgen.errors import ConfigError
from reportgen.jobs.outcome import Build
from reportgen.jobs.run import Run
from reportgen.writers.html import page
from reportgen.writers.order import Order

if TYPE_CHECKING:
    import pandas as pd

    from reportgen.document.model import Document
    from reportgen.fitting.result import Result

Term = str | Mapping[str, Any]


def build(
    config: str | os.PathLike[str] | Mapping[str, Any],
    *,
    data: "pd.DataFrame | None" = None,
    output: str | os.PathLike[str] = "output",
    formats: Iterable[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    as_of: date | None = None,
    jobs: int = 1,
    force: bool = False,
    strict: bool = False,
) -> Build:
    """Build a config file, or a mapping with the same keys.

    `data` takes the place of the config's own, and `settings` overrides dotted keys. An error is raised, except that
    a group that fails alone is listed in the result's `errors`, and a failed check in its `failed_checks`.
    """
    if as_of is not None and not isinstance(as_of, date):
        raise ConfigError("as_of: give a datetime.date.")
    as_of = as_of and date(as_of.year, as_of.month, as_of.day)
    overrides = dict(settings or {})
    if formats is not None:
        overrides["formats"] = formats.split(",") if isinstance(formats, str) else list(formats)
    job = load_job(
        config if isinstance(config, Mapping) else Path(config),
        settings=overrides,
        as_of=as_of,
        has_frame=data is not None,
    )
    with closing(Run(Path(output), processes=jobs, force=force, strict=strict)) as run:
        (made,) = run.build([job], data, keeps_results=True)
    if made.fatal:
        raise made.fatal
    return made


@dataclass(frozen=True, repr=False)
class Fit:
    """One fitted model. Each key of the results is also an attribute. A notebook shows its working."""

    _numbers: Mapping[str, Any]  # the results that need no document, which takes far longer than the fit
    _job: Job = field(compare=False)
    _result: "Result" = field(compare=False)
    _index: "pd.Index[Any]" = field(compare=False)

    @cached_property
    def _document(self) -> "Document":
        from reportgen.document.compose import Composer

        return Composer(self._job).document([self._result], "report")

    @property
    def results(self) -> Mapping[str, Any]:
        return self._document.analyses[0].results

    def __getattr__(self, name: str) -> Any:
        if name == "results" or name.startswith("_") or not (name in self._numbers or name in self.results):
            raise AttributeError(name)
        return self[name]

    def __getitem__(self, name: str) -> Any:
        return self._numbers[name] if name in self._numbers else self.results[name]

    def __repr__(self) -> str:
        return f"<Fit {self.results['equation']}>"

    def to_frame(self) -> "pd.DataFrame":
        """The coefficients, one to a row."""
        import pandas as pd

        return pd.DataFrame(self["coefficients"]).set_index("term")

    @cached_property
    def rows(self) -> "pd.DataFrame":
        """Each row of the frame with its fitted value, residual, intervals and flags, or why it was left out."""
        from reportgen.fitting.row_table import source_rows

        return _as_frame(source_rows(self._result), self._index)

    def predict(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        """The same for new rows. One that lacks a predictor says so in its status, and does not stop the rest."""
        from reportgen.config.source import Source
        from reportgen.data.points import like_the_data, needs_of_points
        from reportgen.data.read import read_table
        from reportgen.fitting.row_table import new_rows

        analysis, observed = self._result.analysis, self._result.rows
        assert observed is not None
        points = read_table(Source.model_construct(), needs_of_points(analysis, observed.table), self._job, frame)
        points = like_the_data(points, analysis, observed.table, self._job.config.language)
        return _as_frame(new_rows(self._result, points), frame.index)

    @cached_property
    def html(self) -> str:
        return page(self._document, Order(self._job, "reportgen"))

    def _repr_html_(self) -> str:
        # In a frame, so that the page's styles and the notebook's leave each other alone.
        title = escape(self._document.title)
        style = "width:100%;height:64em;border:0"
        # The contents would push the chart out of sight.
        content = self.html.replace("</head>", "<style>nav{display:none}</style></head>", 1)
        return f'<iframe title="{title}" sandbox srcdoc="{escape(content)}" style="{style}"></iframe>'


def _as_frame(table: Any, index: "pd.Index[Any]") -> "pd.DataFrame":
    frame: pd.DataFrame = table.to_pandas(date_as_object=False)
    frame.index = index[frame["source_row"].to_numpy() - 1]
    return frame


def fit(frame: "pd.DataFrame", response: Term, predictors: Term | Sequence[Term], **keys: Any) -> Fit:
    """Fit one model and write nothing. Other keywords are config keys, such as `weights` or `predict`."""
    from reportgen.fitting.result import analyse
    from reportgen.fitting.statistics import statistics
    from reportgen.jobs.sources import read_sources

    for key in keys.keys() & {"analyses", "by", "variants", "template", "checks", "data"}:
        raise ConfigError(f"{key}: fit() fits one model to one frame. Use build() for this.")
    job = load_job({"response": response, "predictors": predictors, **keys}, has_frame=True)
    ((selection, points),) = read_sources(job, lambda _: "", frame)
    result = analyse(job.config.each_analysis[0], selection.used(), points)
    fitted = Fit(statistics(result), job, result, frame.index)
    if result.analysis.rounding == "stepwise":  # the working may refuse it, and this call is the one to say so
        _ = fitted.results
    return fitted
