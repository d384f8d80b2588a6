"""The starting configs of an analyst."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from reportgen.data.seasons import is_in_years
from reportgen.data.table import Floats, from_days, typed_form
from reportgen.errors import quoted
from reportgen.jobs.starter.columns import OUTCOME, Columns
from reportgen.jobs.starter.draft import Draft, Key, UnsuitedError, as_yaml, model, options

ROWS_PER_TERM = 8
MOST_LEVELS = 12
NEW_PERIODS = 4
LEAST_BASELINE = 6
LEAST_CLUSTERS = 5
# By the days between rows: the season, the periods to forecast, and the rows that show each season twice.
CYCLES = {
    (1, 1): ("weekday", 14, 14),
    (6.5, 7.5): ("month", 13, 104),
    (28, 33): ("month", 12, 24),
    (89, 92): ("quarter", 4, 8),
}
FROM_A_DATABASE = [
    "To read a database, put this in place of the data above:",
    'data: {sql: "SELECT * FROM sales", url: "sqlite:///sales.db"}',
]


def report(columns: Columns) -> Iterator[Draft]:
    for y, x in columns.pairs():
        yield [
            *model(y, [x], columns.roles(y, x)),
            *options(y, "template: handout   # report, handout, worksheet or slides"),
        ]


def calibration(columns: Columns) -> Iterator[Draft]:
    quantities = [name for name in columns.numbers if name not in (*columns.ids, *columns.faulty, *columns.times)]
    # The standards are set, so they repeat or are round, where the readings all differ.
    known = sorted(
        (name for name in quantities if name != columns.chosen and len(columns.distinct(name)) > 2),
        key=lambda name: (
            not re.search("conc|amount|dose|standard|known|ppm|ppb", name, re.I),
            sum(len(typed_form(float(value))) for value in columns.distinct(name)[:50]),
        ),
    )
    pairs = [(y, x) for x in known[:3] for y in ([columns.chosen] if columns.chosen else columns.predictors(x)[:2])]
    if not pairs:
        raise UnsuitedError("a column of known amounts and a column of readings, with three standards or more")
    for y, x in pairs:
        one, other = (float(f"{value:.4g}") for value in np.quantile(columns.distinct(y), [0.35, 0.65]))
        weights = f"weights: {{inverse: {as_yaml(x)}, power: 2}}   # if the spread grows with the amount"
        yield [
            *model(y, [x], {}, "the known amounts; the response is the reading"),
            "Put your samples' readings in place of these two. An inner list is one sample's replicates.",
            Key("calibrate", [one, [other, other]], f"or a file with the columns id and {as_yaml(y)}"),
            Key("intro", "The two samples' readings are made up.", "delete this once they are yours"),
            *options(y, *([weights] if columns.distinct(x).min() > 0 else [])),
        ]


def _timeline(columns: Columns) -> tuple[str, Draft]:
    """The column of times, and the keys that give each group its own series."""
    if not (found := columns.timeline()):
        if columns.split_date:
            raise UnsuitedError(
                f"its dates in one column: join {quoted(columns.split_date)}, as in 2024-03 or 2024-03-31"
            )
        raise UnsuitedError("a column of dates or years, with each one once, or once in each group of another column")
    time, group = found
    by: Draft = [Key("by", group, "a document for each"), Key("skip_groups_under", LEAST_BASELINE)] if group else []
    return time, [Key("time", time), *by]


def _season(columns: Columns, time: str) -> tuple[list[Any], int]:
    """A term for the season if the dates show one, and how many periods to forecast."""
    times = columns.distinct(time)
    days = 1 if time not in columns.numbers else 365.25 if is_in_years(times) else 0  # in one unit of the time
    for (least, most), (cycle, ahead, rows) in CYCLES.items():
        if len(times) >= rows and least <= days * np.median(np.diff(times)) <= most:
            return [{"season": time, "cycle": cycle}], ahead
    return [], int(np.clip(len(times) // 4, 1, 5))


def _against_a_baseline(columns: Columns, usual_name: str, fitted: int, hint: str) -> Iterator[tuple[str, Draft]]:
    time, keys = _timeline(columns)
    times = columns.distinct(time)
    if not LEAST_BASELINE <= fitted < len(times):
        raise UnsuitedError(f"more periods: at least {LEAST_BASELINE} for the baseline, and some after it")
    last = float(times[fitted - 1])
    end = (int(last) if last.is_integer() else last) if time in columns.numbers else typed_form(from_days(last))
    for y in columns.responses(usual_name)[:4]:
        for drivers in (columns.predictors(y)[:1], [time]):
            if drivers:
                terms = model(y, drivers, {}, "what drives it, such as weather or output")
                yield y, [*terms, *keys, Key("baseline", {time: {"max": end}}, hint)]


def savings(columns: Columns) -> Iterator[Draft]:
    time, _ = _timeline(columns)
    times = columns.distinct(time)
    first_year = 0 if time in columns.numbers else int((times < times[0] + 365).sum())
    fitted = first_year if LEAST_BASELINE <= first_year < len(times) else len(times) * 2 // 3
    usual_name = "kwh|mwh|gas|energy|elec|fuel|consum|usage|demand"
    for y, keys in _against_a_baseline(columns, usual_name, fitted, "a guess: put the last period before the change"):
        yield [*keys, Key("formats", ["html", "pdf", "xlsx"]), *options(y)]


def alarm(columns: Columns) -> Iterator[Draft]:
    time, _ = _timeline(columns)
    fitted = len(columns.distinct(time)) - NEW_PERIODS
    is_date = time not in columns.numbers
    hint = "the rows that set what is expected" + "; with a live feed, try max: 4 weeks ago" * is_date
    for y, keys in _against_a_baseline(columns, OUTCOME, fitted, hint):
        yield [
            *keys,
            Key("name", "alarm", "alarm-{date} would keep an archive"),
            Key("sections", ["summary", "monitoring", "diagnostics", "provenance"]),
            Key("checks.newest_as_expected", 1, "exit status 3 if the newest row is off"),
            *(["  max_age: 8 days   # or if the feed has stopped"] if is_date else []),
            *options(y),
            *([] if columns.query else FROM_A_DATABASE),
        ]


def _changes_by_a_percentage(columns: Columns, name: str, time: str) -> bool:
    """Whether its steps are clearly more alike, early and late, as percentages than as amounts, and a
    compound trend does not overshoot its newest values."""
    values = columns.values(name)[np.argsort(columns.values(time))]
    values = values[np.isfinite(values)]
    if not columns.is_unique(time) or len(values) < 4 * LEAST_BASELINE or values.min() <= 0:
        return False

    def unevenness(series: Floats) -> float:
        early, late = (float(np.abs(half).mean()) for half in np.array_split(np.diff(series), 2))
        return max(early, late) / min(early, late) if early and late else np.inf

    def trend(series: Floats) -> Floats:
        places = np.arange(len(series))
        return np.asarray(np.polyval(np.polyfit(places, series, 1), places), dtype=float)

    newest = slice(-max(len(values) // 10, 2 * LEAST_BASELINE), None)
    straight, compound = (np.abs(values - fit)[newest].mean() for fit in (trend(values), np.exp(trend(np.log(values)))))
    return bool(unevenness(values) > 1.25 * unevenness(np.log(values)) and compound < 1.25 * straight)


def forecast(columns: Columns) -> Iterator[Draft]:
    time, keys = _timeline(columns)
    season, ahead = _season(columns, time)
    for y in columns.responses()[:3]:
        is_logged = _changes_by_a_percentage(columns, y, time)
        yield [
            *model({"log": y} if is_logged else y, [time, *season], {}, "a trend" + " and a season" * bool(season)),
            f"A response of {{log: {as_yaml(y)}}} changes by a percentage, and {as_yaml(y)} by an amount.",
            *keys,
            Key("forecast", ahead, "how many periods"),
            Key("formats", ["html", "pdf", "csv"]),
            *options(y),
        ]


def _terms(columns: Columns, response: str, *but: str, most: int) -> list[str]:
    """Quantities and small categories in turn, the most telling first, as many as the rows can bear."""
    quantities = columns.predictors(response, *but)
    groups = [name for name in columns.groups(response, *but) if len(columns.distinct(name)) <= MOST_LEVELS]
    groups.sort(key=lambda name: -columns.share_between(name, response))
    return [*quantities[:2], *groups, *quantities[2:]][: min(most, max(len(columns.table) // ROWS_PER_TERM, 2))]


def _left_out(columns: Columns, *used: str) -> Draft:
    others = [name for name in columns.all if name not in (*used, *columns.ids)]
    return [f"Not in the model: {as_yaml(others)}. Add any that matter to predictors."] if others else []


def _shorter(terms: list[str], least: int) -> Iterator[list[str]]:
    """The terms, then each list that lacks one, in case it repeats the others."""
    yield terms
    if len(terms) > least:
        yield from (terms[:place] + terms[place + 1 :] for place in reversed(range(len(terms))))


def gap(columns: Columns) -> Iterator[Draft]:
    groups = [name for name in columns.groups(columns.chosen or "") if len(columns.distinct(name)) <= MOST_LEVELS]
    if not groups:
        raise UnsuitedError(f"a column of 2 to {MOST_LEVELS} groups to compare, such as sex or site")
    group = min(groups, key=lambda name: not re.search("sex|gender|male", name, re.I))
    for y in columns.responses()[:2]:
        for controls in _shorter(_terms(columns, y, group, most=5), 0):
            terms = [columns.category(group), *controls]
            yield [
                *model(y, terms, columns.roles(y, group, *controls), "the groups, then what to hold fixed"),
                *_left_out(columns, y, group, *controls),
                f"For a gap in per cent, use response: {{log: {as_yaml(y)}}}",
                Key("focus", group, "page one is about this"),
                Key("sections", ["summary", "inference", "diagnostics", "provenance"]),
                Key("formats", ["html", "pdf", "xlsx"], "the workbook's sheet Rows has each residual"),
                *options(y, "rows_are: employees"),
            ]


def clusters(columns: Columns) -> Iterator[Draft]:
    def is_named(name: str) -> bool:
        return bool(re.search("school|class|site|clinic|hospital|firm|village|cluster|subject|state", name, re.I))

    def comes_in_runs(name: str) -> bool:
        return int(np.count_nonzero(np.diff(columns.values(name)))) == len(columns.distinct(name)) - 1

    numbered = [
        name for name in columns.numbers if is_named(name) or (name not in columns.times and comes_in_runs(name))
    ]
    candidates = columns.groups(least_rows=2) + numbered
    counts = {name: len(columns.distinct(name)) for name in candidates if name != columns.chosen}
    found = [name for name, count in counts.items() if LEAST_CLUSTERS <= count <= len(columns.table) / 2]
    if not found:
        raise UnsuitedError(f"a column that puts the rows in {LEAST_CLUSTERS} groups or more, such as schools")
    cluster = max(found, key=lambda name: (is_named(name), name not in numbered, counts[name]))
    for y in [name for name in columns.responses() if name != cluster][:2]:
        for terms in _shorter(_terms(columns, y, cluster, most=3) or columns.times[:1], 1):
            if terms:
                yield [
                    *model(y, terms, {}),
                    *_left_out(columns, y, cluster, *terms),
                    Key("standard_errors", {"cluster": cluster}, "rows that share this may be alike"),
                    *options(y, f"focus: {as_yaml(terms[0])}", "rows_are: pupils"),
                ]


def compare(columns: Columns) -> Iterator[Draft]:
    for y in columns.responses()[:2]:
        for terms in _shorter(_terms(columns, y, most=3), 1):
            if len(terms) > 1:
                rivals = Key("compare", [terms[:count] for count in range(1, len(terms))], "the other models")
            elif terms and terms[0] in columns.numbers:
                rivals = Key("compare", "auto", "a line against four curves; or list other models' predictors")
            else:
                continue
            yield [
                *model(y, terms, columns.roles(y, *terms), "the main model"),
                *_left_out(columns, y, *terms),
                rivals,
                Key("sections", ["summary", "comparison", "inference", "diagnostics", "provenance"]),
                *options(y),
            ]
