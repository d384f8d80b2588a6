"""The starting configs of a teacher."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from reportgen.jobs.starter.columns import Columns
from reportgen.jobs.starter.draft import Draft, Key, UnsuitedError, model, options

MOST_ROWS_IN_A_CLASS_SET = 2000
MOST_LINES = 6
COURSE = ("notation: a+bx   # beta, b, a+bx or ax+b", "language: fr", "paper: letter")
CLASS = Key("variants", {"count": 30, "seed": 1}, "choose your own seed; roster: students.txt can replace count")
GIVEN = "or rows, sums, deviations, moments, output, anova"
WITHOUT_A_TABLE: dict[str, Draft] = {
    "handout": [Key("template", "handout", "[handout, slides, worksheet] makes all three")],
    "slides": [Key("template", "slides", "[handout, slides] makes both")],
    "exam": [
        Key("template", "worksheet"),
        Key("worksheet.given", "sums", GIVEN),
        Key("worksheet.formulas", True, "prints a box of formulas"),
        Key("worksheet.questions", ["line", "interpret", "predict", "r_squared", "test"]),
        CLASS,
        "Collect answers in a copy of blank-answers.csv, then run: reportgen mark config.yaml ANSWERS.csv",
    ],
    "quiz": [
        Key("template", "worksheet"),
        Key("formats", ["moodle", "html"], "import keys/moodle.xml into the question bank"),
        Key("worksheet.given", "sums", GIVEN),
        Key("worksheet.questions", ["line", "predict", "r_squared"], "Moodle marks only numbers"),
        CLASS,
    ],
    "outliers": [
        Key("template", "handout"),
        Key("sections", ["outliers"], "add diagnostics for the other checks"),
    ],
}


def made_up(job: str, response: str) -> Draft:
    order: dict[str, Any] = {"n": 8, "x": {"min": 1, "max": 20}, "y": {"min": 20, "max": 95}, "r": 0.9, "tidy": True}
    hint = "another seed gives another table"
    if job == "outliers":
        order |= {"n": 12, "r": 0.8, "feature": "outlier"}
        hint = "feature: influential gives a row that moves the line"
    return [
        Key("name", job),
        Key("data.generate", order | {"seed": 1}, hint),
        *model(response, ["practice" if response == "hours" else "hours"], {}, "these two name the made-up columns"),
        *([] if job == "outliers" else [Key("predict", [14])]),
        *WITHOUT_A_TABLE[job],
        *([Key("title", "What one outlier does")] if job == "outliers" else options(response, *COURSE)),
    ]


def _round_point(columns: Columns, name: str) -> float:
    """The roundest value that is well inside the column's range, and away from its middle."""
    low, high = np.quantile(columns.distinct(name), [0.6, 0.85])
    rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 16))
    point = next((value for value in rounded if low <= value <= high), float(low))
    return int(point) if point.is_integer() else point


def _only_counts(columns: Columns, name: str) -> bool:
    """Tables number their rows anyway."""
    return np.array_equal(columns.values(name), np.arange(1, len(columns.table) + 1))


def _lines(columns: Columns, keys: Draft, *, predicts: bool = True) -> Iterator[Draft]:
    years = [name for name in columns.times if name in columns.numbers]
    pairs = [(y, x) for y in columns.responses()[:3] for x in (columns.predictors(y) or years)[:3] if x != y]
    if not pairs:
        raise UnsuitedError("two columns of numbers")
    for y, x in pairs:
        label = columns.roles(y, x).get("id")
        names = {"id": label} if label and not _only_counts(columns, label) else {}
        point = [Key("predict", [_round_point(columns, x)])] if predicts else []
        yield [*model(y, [x], names), *point, *keys, *options(y, *COURSE)]


def _class_set(columns: Columns, job: str) -> Iterator[Draft]:
    if len(columns.table) > MOST_ROWS_IN_A_CLASS_SET:
        raise UnsuitedError(f"at most {MOST_ROWS_IN_A_CLASS_SET:,} rows; leave out the table to have data made up")
    return _lines(columns, WITHOUT_A_TABLE[job])


def handout(columns: Columns) -> Iterator[Draft]:
    return _lines(columns, WITHOUT_A_TABLE["handout"])


def slides(columns: Columns) -> Iterator[Draft]:
    return _lines(columns, WITHOUT_A_TABLE["slides"])


def exam(columns: Columns) -> Iterator[Draft]:
    return _class_set(columns, "exam")


def quiz(columns: Columns) -> Iterator[Draft]:
    return _class_set(columns, "quiz")


def outliers(columns: Columns) -> Iterator[Draft]:
    keys = [*WITHOUT_A_TABLE["outliers"], "exclude: {rows: [2]}   # to leave a row out altogether"]
    return _lines(columns, keys, predicts=False)


def interaction(columns: Columns) -> Iterator[Draft]:
    groups = [name for name in columns.groups() if len(columns.distinct(name)) <= MOST_LINES]
    found = [(y, x, g) for y in columns.responses()[:2] for g in groups[:3] for x in columns.predictors(y, g)[:2]]
    if not found:
        raise UnsuitedError(f"two columns of numbers, and a column of 2 to {MOST_LINES} groups")
    for y, x, group in found:
        term = columns.category(group)
        yield [
            *model(y, [x, term, {"interaction": [x, term]}], {}, "a line for each group"),
            Key("template", "handout"),
            Key("sections", ["interaction"], "put data before it for the table, or fit for the matrices"),
            Key("formats", ["pdf", "docx"], "edit a copy of the Word file"),
            *options(y, *COURSE),
        ]
