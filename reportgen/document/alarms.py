"""A job's checks, judged and put into words."""

from datetime import date
from fractions import Fraction

import numpy as np

from reportgen.config.job import Checks
from reportgen.config.periods import before, period
from reportgen.data.table import Numbers, from_days
from reportgen.document.scene import Scene, Setting
from reportgen.document.verdicts import judgement
from reportgen.errors import ConfigError, quoted, suggestion
from reportgen.fitting import reals
from reportgen.fitting.design import INTERCEPT
from reportgen.fitting.result import Result
from reportgen.wording.rounding import brief
from reportgen.wording.text import Text, joined


def failed_checks(checks: Checks, results: list[Result], setting: Setting, as_of: date, groups: int = 1) -> list[Text]:
    words = setting.words
    terms = [regressor.name for result in results for regressor in result.design.coefficients]
    categories = tuple(name for result in results for name in result.design.levels) if groups > 1 else ()
    for name in checks.coefficients:
        if _term(name, terms) is None and not name.startswith(categories):  # a group may lack a level
            raise ConfigError(
                f"checks.coefficients: the model has no term '{name}'.{suggestion(name, terms)} It has {quoted(terms)}."
            )
    failures = []
    for result in results:
        scene = Scene(result, setting)
        where = f"({result.analysis.title})" if len(results) > 1 and result.analysis.title else None
        for key, reason in _failures(checks, scene, as_of, groups):
            failures.append(joined(words.say("The check “{key}” failed.", key=key), reason, where))
    return failures


def _term(name: str, terms: list[str]) -> int | None:
    name = INTERCEPT if name.casefold() == "intercept" and name not in terms else name
    return terms.index(name) if name in terms else None


def _apart(scene: Scene, value: Fraction, limit: float) -> dict[str, str]:
    """A value and its limit, with digits enough to tell them apart."""
    bound = reals.typed(limit)
    shown = next(
        (shown for digits in range(3, 20) if ((shown := brief(value, digits)).value - bound) * (value - bound) > 0),
        brief(value),
    )
    return {"value": scene.words.about(shown), "limit": scene.words.number(brief(bound, 15))}


def _failures(checks: Checks, scene: Scene, as_of: date, groups: int) -> list[tuple[str, Text]]:
    say, fit, table = scene.words.say, scene.fit, scene.result.table
    found = []
    if checks.min_rows is not None and fit.n < checks.min_rows:
        found.append(
            ("min_rows", say("There are {count} usable rows, fewer than {limit}.", count=fit.n, limit=checks.min_rows))
        )
    if checks.min_r_squared is not None and fit.r_squared < reals.typed(checks.min_r_squared):
        found.append(
            (
                "min_r_squared",
                say("$R^2$ is {value}, below {limit}.", **_apart(scene, fit.r_squared, checks.min_r_squared)),
            )
        )
    dropped = Fraction(table.rows_dropped, fit.n + table.rows_dropped)
    if checks.max_dropped is not None and dropped > reals.typed(checks.max_dropped):
        found.append(
            (
                "max_dropped",
                say(
                    "The share of rows with a missing value is {value}, above {limit}.",
                    **_apart(scene, dropped, checks.max_dropped),
                ),
            )
        )
    terms = [regressor.name for regressor in scene.design.coefficients]
    for name, limits in checks.coefficients.items():
        if (place := _term(name, terms)) is None:
            continue
        value = fit.estimates[place]
        if limits.min is not None and value < reals.typed(limits.min):
            found.append(
                (
                    "coefficients",
                    say(
                        "The coefficient of {term} is {value}, below {limit}.",
                        term=name,
                        **_apart(scene, value, limits.min),
                    ),
                )
            )
        if limits.max is not None and value > reals.typed(limits.max):
            found.append(
                (
                    "coefficients",
                    say(
                        "The coefficient of {term} is {value}, above {limit}.",
                        term=name,
                        **_apart(scene, value, limits.max),
                    ),
                )
            )
    for verdict in scene.result.findings:
        if verdict.code in checks.forbid and verdict.stands_among(groups):
            found.append((f"forbid ({verdict.code})", judgement(scene, verdict).statement))
    if checks.max_age and scene.analysis.time and (stale := _staleness(checks.max_age, scene, as_of)):
        found.append(("max_age", stale))
    return found


def _staleness(max_age: str, scene: Scene, as_of: date) -> Text | None:
    name, length = str(scene.analysis.time), period(max_age)
    column = scene.result.table.columns[name]
    assert length is not None
    if not isinstance(column, Numbers) or not column.is_date:
        raise ConfigError(f"checks.max_age: the time column '{name}' must hold dates.")
    newest, limit = from_days(float(np.nanmax(column.values))), before(as_of, length)
    if newest.date() >= limit:
        return None
    return scene.words.say(
        "The newest row is dated {newest}, before {limit}.",
        newest=scene.words.day(newest),
        limit=scene.words.day(limit),
    )
