"""The page that compares a job's groups."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any
from urllib.parse import quote

from reportgen.charts.intervals import interval_chart
from reportgen.config.analysis import Analysis
from reportgen.config.job import Job
from reportgen.document.blocks import Block, Heading, Paragraph, TableBlock, TableColumn
from reportgen.document.compose import Composer
from reportgen.document.drafts import figure, listed
from reportgen.document.model import Chapter, Document, Section
from reportgen.document.tables import count_column, limit_columns, number_column, text_column
from reportgen.fitting.design import INTERCEPT, Factor, Regressor
from reportgen.fitting.result import Result
from reportgen.fitting.statistics import coefficient_values, monitoring_values
from reportgen.i18n.text import Link, Text, Words, joined
from reportgen.i18n.wording import NO_VALUE, Wording
from reportgen.maths import reals
from reportgen.maths.markup import formula
from reportgen.maths.rounding import Decimals, rounded, summarised
from reportgen.prose.monitoring import newest_time
from reportgen.prose.names import Names
from reportgen.prose.subject import Subject

MOST_CHARTED_GROUPS = 40
MOST_CHARTED_TERMS = 12


@dataclass(frozen=True)
class Entry:
    name: str
    state: str  # built, check_failed, failed, skipped or pooled
    link: str = ""
    message: str = ""
    analyses: list[dict[str, Any]] = field(default_factory=list)  # n, r_squared, coefficients and findings of each


def overview(result: Result, words: Wording) -> dict[str, Any]:
    """The few results that an index shows."""
    labels = map(partial(_label, Names(result, words)), result.design.coefficients)
    coefficients = [values | {"label": label} for values, label in zip(coefficient_values(result), labels, strict=True)]
    findings = [verdict.code for verdict in result.findings]
    return {
        "n": result.fit.n,
        "r_squared": float(result.fit.r_squared),
        "coefficients": coefficients,
        "findings": findings,
        "monitoring": monitoring_values(result),
        "newest": result.monitoring and newest_time(Subject(result, words), result.monitoring),
    }


def _label(names: Names, regressor: Regressor) -> str:
    """A date's slope is per day, whatever the column is called."""
    if regressor.factors in [(Factor(name),) for name in names.result.design.origins]:
        return names.words.plain("{term} (per day)", term=names.regressor(regressor))
    return names.regressor(regressor)


def index_document(job: Job, entries: list[Entry], alerts: list[Words], title: str | None) -> Document:
    words = Wording(job.config.language)
    fitted = [entry for entry in entries if entry.analyses]
    newest = job.config.checks.newest_as_expected
    sections = [*_checks(entries, newest, words), *_attention(entries, words)]
    sections += [
        section
        for position, analysis in enumerate(job.config.each_analysis)
        if analysis.baseline and (section := _against_baselines(analysis, position, fitted, words, newest))
    ]
    for position, analysis in enumerate(job.config.each_analysis if fitted else ()):
        rows = [(entry, entry.analyses[position]) for entry in fitted]
        blocks = (
            _overview(rows, words, analysis.decimals),
            *_coefficients(rows, words, analysis.decimals, analysis.confidence),
        )
        sections.append(Section(f"groups-{position + 1}", analysis.title or words.plain("The groups compared"), blocks))
    composer = Composer(job, words.plain("all groups"))
    return replace(
        composer.front(title or words.plain("Regression analyses"), [Chapter("", (), tuple(sections))]),
        alerts=tuple(alerts),
    )


def _checks(entries: list[Entry], newest: int | None, words: Wording) -> Iterator[Section]:
    """What set the exit status. An alarm also says so when it is quiet."""
    checked = [entry for entry in entries if entry.state in ("built", "check_failed")]
    if failed := [entry for entry in checked if entry.state == "check_failed"]:
        verdict = words.say_count(
            "{count} group of {groups} failed a check.",
            "{count} groups of {groups} failed a check.",
            len(failed),
            groups=len(checked),
        )
        lines = (joined(Link(quote(entry.link), entry.name), entry.message, between=". ") for entry in failed)
        yield Section("checks", words.plain("Failed checks"), (Paragraph(verdict, "alert"), listed(lines)))
    elif newest and checked:
        yield Section("checks", words.plain("The alarm"), (Paragraph(_quiet(checked, newest, words)),))


def _quiet(checked: list[Entry], newest: int, words: Wording) -> Text:
    verdict = words.say_count(
        "No alarm: the newest figure is as expected in each group that was built.",
        "No alarm: the total of the newest {count} figures is as expected in each group that was built.",
        newest,
    )
    times = list(dict.fromkeys(values["newest"] for entry in checked for values in entry.analyses if values["newest"]))
    return joined(verdict, words.say("The data runs to {time}.", time=words.listing(times, 3)) if times else None)


def _attention(entries: list[Entry], words: Wording) -> Iterator[Section]:
    states = {"failed": words.plain("Failed"), "skipped": words.plain("Skipped")}
    lines = [
        words.say("{group}. {state}: {reason}", group=entry.name, state=states[entry.state], reason=entry.message)
        for entry in entries
        if entry.state in states
    ]
    if lines:
        yield Section("attention", words.plain("Needs attention"), (listed(lines),))


def _against_baselines(
    analysis: Analysis, position: int, entries: list[Entry], words: Wording, newest: int | None
) -> Section | None:
    """The groups that are off, the farthest first. Each group had its chance of a false alarm, which is allowed for."""
    totals = [(entry, entry.analyses[position].get("monitoring")) for entry in entries if entry.state != "pooled"]
    judged = [(entry, total) for entry, total in totals if total and total["p_value"] is not None]
    if not judged:
        return None
    off = [(entry, total) for entry, total in judged if total["p_value"] * len(judged) < 1 - analysis.confidence]
    off.sort(key=lambda pair: (-abs(pair[1]["share"] or 0), pair[1]["p_value"]))
    blocks: list[Block] = []
    if off:
        verdict = words.say_count(
            "{count} group of {groups} differs from what its baseline expects, allowing for the number of groups.",
            "{count} groups of {groups} differ from what their baselines expect, allowing for the number of groups.",
            len(off),
            groups=len(judged),
        )
        headers = {"observed": words.plain("Observed"), "expected": words.plain("Expected")}
        headers["difference"] = words.plain("Difference")
        headers["difference_low"] = words.term("limit of an interval", "Lower")
        headers["difference_high"] = words.term("limit of an interval", "Upper")
        figures = [[reals.typed(total[key]) for key in headers] for _, total in off]
        columns = list(_totals(list(headers.values()), figures, words, analysis.decimals))
        shares = _typed(total["share"] and round(100 * total["share"], 1) for _, total in off)
        columns.append(number_column(words.plain("Difference (%)"), shares, words, 1))
        caption = words.say(
            "Totals over the rows outside the baseline, with the difference's {level} limits.",
            level=words.level(reals.typed(analysis.confidence)),
        )
        blocks.append(TableBlock("monitoring", caption, (_names(off, words), *columns)))
    else:
        verdict = words.say(
            "No group's total differs from what its baseline expects, allowing for the number of groups."
        )
    if newest and any(total["n"] > newest for _, total in judged):
        verdict = joined(words.say("This is about all the rows outside the baseline, and sets off no alarm."), verdict)
    title = analysis.title or words.plain("Against the baseline")
    return Section(f"monitoring-{position + 1}", title, (Paragraph(verdict), *blocks))


def _totals(
    headers: list[str], rows: list[list[Fraction]], words: Wording, decimals: Decimals
) -> Iterator[TableColumn]:
    """Each row ends with a difference and its limits. All are in one unit, so all have the same places and commas."""
    finest = min(0, *(shown.place for *_, value, low, high in rows for shown in summarised(value, low, high, decimals)))
    for header, values in zip(headers, zip(*rows, strict=True), strict=True):
        yield TableColumn(header, tuple(words.cell(value, rounded(value, finest), grouped=True) for value in values))


def _names(rows: list[tuple[Entry, dict[str, Any]]], words: Wording) -> TableColumn:
    names = (Link(quote(entry.link), entry.name) if entry.link else entry.name for entry, _ in rows)
    return text_column(words.plain("Group"), names)


def _typed(values: Iterable[float | None]) -> list[Fraction | None]:
    return [None if value is None else reals.typed(value) for value in values]


def _faults(values: dict[str, Any], words: Wording) -> str:
    """A check's own name, such as Normality, would read as a virtue."""
    named = {
        "curvature": words.plain("Missed bend"),
        "unequal_variance": words.plain("Uneven spread"),
        "non_normal": words.plain("Non-normal errors"),
        "autocorrelation": words.plain("Correlated errors"),
        "outlier": words.term("what a check is about", "Outliers"),
        "influential": words.plain("Influential rows"),
        "collinearity": words.plain("Overlapping predictors"),
        "response_kind": words.plain("Unsuitable response"),
        "needs_intercept": words.plain("Missing intercept"),
        "few_clusters": words.plain("Few clusters"),
        "missed_season": words.plain("Missed season"),
        "exact_fit": words.term("what a check is about", "Exact fit"),
        "extrapolation": words.term("what a check is about", "Extrapolation"),
    }
    return ", ".join(named[code] for code in values["findings"]) or NO_VALUE


def _overview(rows: list[tuple[Entry, dict[str, Any]]], words: Wording, decimals: Decimals) -> TableBlock:
    columns = (
        _names(rows, words),
        count_column(formula("n"), (values["n"] for _, values in rows), words),
        number_column(
            formula("R^2"), _typed(values["r_squared"] for _, values in rows), words, decimals, small_cells_matter=False
        ),
        text_column(words.plain("Findings"), (_faults(values, words) for _, values in rows)),
    )
    return TableBlock("groups", words.say("Size, fit and findings of each group."), columns)


def _coefficients(
    rows: list[tuple[Entry, dict[str, Any]]], words: Wording, decimals: Decimals, confidence: float
) -> list[Block]:
    level = words.percent(reals.typed(confidence))
    labels = {each["term"]: each["label"] for _, values in rows for each in values["coefficients"]}
    blocks: list[Block] = []
    for term in sorted(labels, key=lambda term: term == INTERCEPT)[:MOST_CHARTED_TERMS]:
        found = [(entry, each) for entry, values in rows for each in values["coefficients"] if each["term"] == term]
        headers = words.term("limit of an interval", "Lower"), words.term("limit of an interval", "Upper")
        estimates, lows, highs = (
            _typed(each[key] for _, each in found) for key in ("estimate", "conf_low", "conf_high")
        )
        columns = [
            number_column(words.plain("Estimate"), estimates, words, decimals),
            *limit_columns(headers, lows, highs, words, decimals),
        ]
        caption = words.say("Each group's estimate, with its {level} confidence interval.", level=level)
        title = labels[term] if term == INTERCEPT else words.plain("The coefficient of {term}", term=labels[term])
        blocks += [Heading(title), TableBlock(term, caption, (_names(found, words), *columns))]
        if term != INTERCEPT:
            blocks.append(_chart(words, labels[term], caption, found))
    return blocks


def _chart(words: Wording, label: str, caption: Words, found: list[tuple[Entry, dict[str, Any]]]) -> Block:
    pooled = next((each["estimate"] for entry, each in found if entry.state == "pooled"), None)
    notes = [words.say("The dashed line marks the pooled fit.") if pooled is not None else None]
    if len(found) > MOST_CHARTED_GROUPS:
        ranked = sorted(found, key=lambda pair: pair[1]["estimate"])
        found = ranked[: MOST_CHARTED_GROUPS // 2] + ranked[-MOST_CHARTED_GROUPS // 2 :]
        notes.append(words.say("Only the lowest and highest groups are drawn."))
    names = [entry.name for entry, _ in found]
    values = [
        (each["estimate"], *(each["estimate"] if each[key] is None else each[key] for key in ("conf_low", "conf_high")))
        for _, each in found
    ]
    return figure(
        label,
        joined(caption, *notes),
        partial(interval_chart, label, names, values, pooled or 0),
        lines=len(names),
    )
