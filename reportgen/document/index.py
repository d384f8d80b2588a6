"""The page that compares a job's groups."""

from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote

from reportgen.charts.atlas import intervals
from reportgen.config.job import Job
from reportgen.document.blocks import Block, Chapter, Column, Document, Heading, Items, Section, Table
from reportgen.document.compose import Composer, setting_for
from reportgen.document.scene import Setting, figure
from reportgen.document.tables import NO_VALUE, number_column
from reportgen.document.verdicts import topics
from reportgen.fitting import reals
from reportgen.fitting.design import INTERCEPT
from reportgen.wording.catalogue import Wording
from reportgen.wording.text import Formula, Words, joined

MOST_CHARTED_GROUPS = 40
MOST_CHARTED_TERMS = 12


@dataclass(frozen=True)
class Entry:
    name: str
    state: str  # built, check_failed, failed, skipped or pooled
    link: str = ""
    message: str = ""
    analyses: list[dict[str, Any]] = field(default_factory=list)  # n, r_squared, coefficients and findings of each


def index_document(job: Job, entries: list[Entry], alerts: list[Words]) -> Document:
    setting = setting_for(job, "report")
    words = setting.words
    fitted = [entry for entry in entries if entry.analyses]
    states = {
        "failed": words.plain("Failed"),
        "skipped": words.plain("Skipped"),
        "check_failed": words.plain("Built"),
    }
    sections = []
    if troubled := [entry for entry in entries if entry.message]:
        lines = [
            words.say("{group}. {state}: {reason}", group=entry.name, state=states[entry.state], reason=entry.message)
            for entry in troubled
        ]
        sections.append(Section("attention", words.plain("Needs attention"), (Items(tuple(lines)),)))
    for place, analysis in enumerate(job.config.each_analysis if fitted else ()):
        rows = [(entry, entry.analyses[place]) for entry in fitted]
        blocks = (
            _overview(rows, words, analysis.decimals),
            *_coefficients(rows, setting, analysis.decimals, analysis.confidence),
        )
        sections.append(Section(f"groups-{place + 1}", analysis.title or words.plain("The groups compared"), blocks))
    composer = Composer(job, words.plain("all groups"))
    return replace(
        composer.front(words, words.plain("Regression analyses"), [Chapter("", "", tuple(sections))]),
        alerts=tuple(alerts),
    )


def _names(rows: list[tuple[Entry, dict[str, Any]]], words: Wording) -> Column:
    return Column(
        words.plain("Group"),
        tuple(entry.name for entry, _ in rows),
        is_numeric=False,
        links=tuple(quote(entry.link) for entry, _ in rows),
    )


def _numbers(header: Words, values: list[float | None], words: Wording, decimals: int) -> Column:
    return number_column(header, [None if value is None else reals.typed(value) for value in values], words, decimals)


def _overview(rows: list[tuple[Entry, dict[str, Any]]], words: Wording, decimals: int) -> Table:
    named = topics(words)
    columns = (
        _names(rows, words),
        Column(Formula("n"), tuple(str(values["n"]) for _, values in rows)),
        _numbers(Formula("R^2"), [values["r_squared"] for _, values in rows], words, decimals),
        Column(
            words.plain("Findings"),
            tuple(", ".join(named[code] for code in values["findings"]) or NO_VALUE for _, values in rows),
            is_numeric=False,
        ),
    )
    return Table("groups", words.say("Size, fit and findings of each group."), columns)


def _coefficients(
    rows: list[tuple[Entry, dict[str, Any]]], setting: Setting, decimals: int, confidence: float
) -> list[Block]:
    words = setting.words
    level = words.percent(reals.typed(confidence))
    labels = {each["term"]: each["label"] for _, values in rows for each in values["coefficients"]}
    blocks: list[Block] = []
    for term in sorted(labels, key=lambda term: term == INTERCEPT)[:MOST_CHARTED_TERMS]:
        found = [(entry, each) for entry, values in rows for each in values["coefficients"] if each["term"] == term]
        headers = {
            "estimate": words.plain("Estimate"),
            "conf_low": words.plain("Lower"),
            "conf_high": words.plain("Upper"),
        }
        columns = [
            _numbers(header, [each[key] for _, each in found], words, decimals) for key, header in headers.items()
        ]
        caption = words.say("Each group's estimate, with its {level} confidence interval.", level=level)
        title = labels[term] if term == INTERCEPT else words.plain("The coefficient of {term}", term=labels[term])
        blocks += [Heading(title), Table(term, caption, (_names(found, words), *columns))]
        if term != INTERCEPT:
            blocks.append(_chart(setting, labels[term], caption, found))
    return blocks


def _chart(setting: Setting, label: str, caption: Words, found: list[tuple[Entry, dict[str, Any]]]) -> Block:
    pooled = next((each["estimate"] for entry, each in found if entry.state == "pooled"), None)
    notes = [setting.words.say("The dashed line marks the pooled fit.") if pooled is not None else None]
    if len(found) > MOST_CHARTED_GROUPS:
        ranked = sorted(found, key=lambda pair: pair[1]["estimate"])
        found = ranked[: MOST_CHARTED_GROUPS // 2] + ranked[-MOST_CHARTED_GROUPS // 2 :]
        notes.append(setting.words.say("Only the lowest and highest groups are drawn."))
    names = [entry.name for entry, _ in found]
    values = [
        (each["estimate"], *(each["estimate"] if each[key] is None else each[key] for key in ("conf_low", "conf_high")))
        for _, each in found
    ]
    return figure(
        setting,
        label,
        joined(caption, *notes),
        lambda look: intervals(look, label, names, values, pooled or 0),
        lines=len(names),
    )
