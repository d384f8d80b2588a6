"""The readings that `calibrate` turns back into x, from the config or from a file."""

from dataclasses import replace

import numpy as np

from reportgen.config.analysis import Analysis
from reportgen.config.job import Job
from reportgen.data.points import read_beside
from reportgen.data.selection import read_value
from reportgen.data.table import Labels, Needs, Numbers, Table
from reportgen.errors import ConfigError, DataError

MOST_READINGS = 20_000
SAMPLE = ""  # the label that ties a list of replicates together; no column can have this name
_USUAL_NAMES = ("id", "sample_id", "sample id", "sample_name", "sample name", "sample", "specimen", "name")


def read_unknowns(analysis: Analysis, job: Job) -> Table | None:
    """A column of readings under the response's name. Rows that share a label are one sample's replicates."""
    if not analysis.calibrate:
        return None
    name = analysis.outcome.name
    if isinstance(analysis.calibrate, str):
        ids = [each for each in _sample_columns(analysis) if each not in (name, analysis.weights, *job.config.by)]
        labels = (*job.config.by, *ids)
        weights = (analysis.weights,) if isinstance(analysis.weights, str) and analysis.weights != name else ()
        needs = Needs(numbers=(name, *weights), labels=labels, optional=(*labels, *weights))
        table = read_beside(analysis.calibrate, needs, analysis, job).checked()
        if found := next((table.labels[each] for each in ids if each in table.labels), None):
            table = replace(table, labels={**table.labels, SAMPLE: found})
    else:
        samples = [[sample] if isinstance(sample, str) else sample for sample in analysis.calibrate]
        values = np.array([_reading(text) for sample in samples for text in sample])
        codes = np.repeat(np.arange(len(samples)), list(map(len, samples)))
        numbers = Labels(codes, tuple(str(number) for number in range(1, len(samples) + 1)))
        table = Table("calibrate", np.arange(1, len(values) + 1), {name: Numbers(values)}, {SAMPLE: numbers})
    if len(table) > MOST_READINGS:
        raise DataError(f"{table.source}: it has more than the limit of {MOST_READINGS:,} readings.")
    return table


def _sample_columns(analysis: Analysis) -> list[str]:
    """Those that may name the samples, the likeliest first."""
    usual = (
        spelling
        for name in _USUAL_NAMES
        for spelling in (name, name.upper(), name.capitalize(), name.title(), name.title().replace("Id", "ID"))
    )
    return list(dict.fromkeys([*filter(None, [analysis.id]), *usual]))


def _reading(text: str) -> float:
    value = read_value(text, Numbers(np.empty(0)))
    if value is None or not abs(value) < 1e60:
        raise ConfigError(f"calibrate: '{text}' is no reading. Give a number such as 0.25, or a list of replicates.")
    return value
