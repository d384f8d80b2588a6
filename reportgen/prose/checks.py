"""A job's checks, judged and put into words."""

from collections.abc import Iterator
from datetime import date
from fractions import Fraction

import numpy as np

from reportgen.config.job import Checks
from reportgen.config.periods import before, period
from reportgen.data.table import Numbers, from_days
from reportgen.errors import ConfigError, quoted, suggestion
from reportgen.fitting.design import INTERCEPT
from reportgen.fitting.result import Result
from reportgen.i18n.text import Text, joined
from reportgen.i18n.wording import Wording
from reportgen.maths import reals
from reportgen.maths.rounding import brief
from reportgen.prose.monitoring import of_the_newest
from reportgen.prose.subject import Subject
from reportgen.prose.verdicts import judgement


def failed_checks(checks: Checks, results: list[Result], words: Wording, as_of: date, groups: int = 1) -> list[Text]:
    terms = [regressor.name for result in results for regressor in result.design.coefficients]
    categories = tuple(name for result in results for name in result.design.levels) if groups > 1 else ()
    for name in checks.coefficients:
        if _term(name, terms) is None and not name.startswith(categories):  # a group may lack a level
            raise ConfigError(
                f"checks.coefficients: the model has no term '{name}'.{suggestion(name, terms)} It has {quoted(terms)}."
            )
    failures = []
    for result in results:
        subject = Subject(result, words)
        where = f"({result.analysis.title})" if len(results) > 1 and result.analysis.title else None
        for key, reason in _failures(checks, subject, as_of, groups):
            failed = words.say("The check “{key}” failed.", key=key)
            # An alarm is news for any reader, where the other checks are for whoever wrote the config.
            failures.append(
                joined(reason, where, failed) if key == "newest_as_expected" else joined(failed, reason, where)
            )
    return failures


def _term(name: str, terms: list[str]) -> int | None:
    name = INTERCEPT if name.casefold() == "intercept" and name not in terms else name
    return terms.index(name) if name in terms else None


def _apart(subject: Subject, value: Fraction, limit: float) -> dict[str, str]:
    """A value and its limit, with digits enough to tell them apart."""
    bound = reals.typed(limit)
    shown = next(
        (shown for digits in range(3, 20) if ((shown := brief(value, digits)).value - bound) * (value - bound) > 0),
        brief(value),
    )
    return {"value": subject.words.about(shown), "limit": subject.words.number(brief(bound, 15))}


def _failures(checks: Checks, subject: Subject, as_of: date, groups: int) -> Iterator[tuple[str, Text]]:
    words, fit, rows = subject.words, subject.fit, subject.result.rows
    if checks.min_rows is not None and fit.n < checks.min_rows:
        reason = words.say_count(
            "There is {count} usable row, fewer than {limit}.",
            "There are {count} usable rows, fewer than {limit}.",
            fit.n,
            limit=checks.min_rows,
        )
        yield "min_rows", reason
    if checks.min_r_squared is not None and fit.r_squared < reals.typed(checks.min_r_squared):
        values = _apart(subject, fit.r_squared, checks.min_r_squared)
        yield "min_r_squared", words.say("$R^2$ is {value}, below {limit}.", **values)
    kept = fit.n + (len(subject.result.monitoring.data) if subject.result.monitoring else 0)
    lost = rows.table.rows_dropped if rows else 0
    if checks.max_dropped is not None and (dropped := Fraction(lost, kept + lost)) > reals.typed(checks.max_dropped):
        values = _apart(subject, dropped, checks.max_dropped)
        yield "max_dropped", words.say("The share of rows with a missing value is {value}, above {limit}.", **values)
    yield from (("coefficients", reason) for reason in _beyond_limits(checks, subject))
    for verdict in subject.result.findings:
        if verdict.code in checks.forbid and verdict.stands_among(groups):
            yield f"forbid ({verdict.code})", judgement(subject, verdict).statement
    if (count := checks.newest_as_expected) and (monitoring := subject.result.monitoring):
        yield from (("newest_as_expected", off) for off in [of_the_newest(subject, monitoring, count, groups)] if off)
    if checks.max_age and subject.analysis.time and (stale := _staleness(checks.max_age, subject, as_of)):
        yield "max_age", stale


def _beyond_limits(checks: Checks, subject: Subject) -> Iterator[Text]:
    say, terms = subject.words.say, [regressor.name for regressor in subject.design.coefficients]
    for name, limits in checks.coefficients.items():
        if (position := _term(name, terms)) is None:
            continue
        value = subject.fit.estimates[position]
        if limits.min is not None and value < reals.typed(limits.min):
            values = _apart(subject, value, limits.min)
            yield say("The coefficient of {term} is {value}, below {limit}.", term=name, **values)
        if limits.max is not None and value > reals.typed(limits.max):
            values = _apart(subject, value, limits.max)
            yield say("The coefficient of {term} is {value}, above {limit}.", term=name, **values)


def _staleness(max_age: str, subject: Subject, as_of: date) -> Text | None:
    name, length = str(subject.analysis.time), period(max_age)
    column = subject.result.rows.table.columns[name] if subject.result.rows else None
    assert length is not None
    if not isinstance(column, Numbers) or not column.is_date:
        raise ConfigError(f"checks.max_age: the time column '{name}' must hold dates.")
    later = subject.result.monitoring.data.table.numbers(name).values if subject.result.monitoring else np.empty(0)
    newest, limit = from_days(float(np.nanmax(np.append(column.values, later)))), before(as_of, length)
    if newest.date() >= limit:
        return None
    return subject.words.say(
        "The newest row is dated {newest}, before {limit}.",
        newest=subject.words.day(newest),
        limit=subject.words.day(limit),
    )
