"""How the rows after a baseline compare with what it expects."""

from collections.abc import Iterator

from reportgen.fitting.monitoring import Monitoring, Total
from reportgen.i18n.text import Text, joined
from reportgen.maths import reals
from reportgen.maths.rounding import Rounded, at_place, brief, rounded, summarised
from reportgen.prose.subject import Subject

MOST_YEARS, MOST_NAMED = 5, 3


def finding(subject: Subject, monitoring: Monitoring) -> list[Text]:
    total, words = monitoring.total, subject.words
    if total is None:
        return [words.say("There are no rows outside the baseline to compare with it.")]
    values = {"y": subject.names.column(subject.design.response.column), "rows": subject.names.rows(total.n)}
    if monitoring.is_off(total) and total.difference > 0:
        verdict = words.say_count(
            "In the one row outside the baseline, the value of {y} is {size} higher than expected.",
            "Over the {rows} outside the baseline, the total of {y} is {size} higher than expected.",
            total.n,
            size=_gap(subject, total),
            **values,
        )
    elif monitoring.is_off(total):
        verdict = words.say_count(
            "In the one row outside the baseline, the value of {y} is {size} lower than expected.",
            "Over the {rows} outside the baseline, the total of {y} is {size} lower than expected.",
            total.n,
            size=_gap(subject, total),
            **values,
        )
    elif total.interval:
        verdict = words.say_count(
            "In the one row outside the baseline, the value of {y} is not clearly different from what was expected.",
            "Over the {rows} outside the baseline, the total of {y} is not clearly different from what was expected.",
            total.n,
            **values,
        )
    else:
        return [size(subject, total)]
    return [verdict, size(subject, total)]


def _gap(subject: Subject, total: Total) -> str:
    """In per cent, where the expected total has one."""
    if total.share is None:
        return subject.names.about(brief(abs(total.difference)), subject.design.response)
    shown = brief(100 * abs(total.share), 2)
    return subject.words.plain("{number}%", number=subject.words.about(shown))


def spans(subject: Subject, monitoring: Monitoring) -> Text | None:
    rows = subject.result.rows
    if not (rows and monitoring.total):
        return None
    before, after = subject.names.span(rows.table), subject.names.span(monitoring.data.table)
    if not (before and after):
        return None
    values = {"start": before[0], "end": before[1], "first": after[0]}
    if after[0] == after[1]:
        return subject.words.say("The baseline runs from {start} to {end}, and is compared with {first}.", **values)
    return subject.words.say(
        "The baseline runs from {start} to {end}, and is compared with {first} to {last}.", last=after[1], **values
    )


def _shown(subject: Subject, total: Total) -> tuple[Rounded, Rounded, Rounded]:
    """The difference and its limits."""
    ends = total.interval or (total.difference, total.difference)
    return summarised(total.difference, *ends, subject.analysis.decimals)


def _operands(total: Total, difference: Rounded) -> tuple[Rounded, Rounded]:
    """The observed and the expected, with the fewest digits that give the printed difference."""
    for place in range(difference.place, difference.place - 6, -1):
        observed, expected = at_place(total.observed, place), at_place(total.expected, place)
        if rounded(observed.value - expected.value, difference.place).value == difference.value:
            break
    return observed, expected


def _amount(subject: Subject, shown: Rounded, *, hedged: bool = False) -> str:
    """None is a year, so all have their thousands grouped."""
    amount = subject.names.amount(subject.words.number(shown, grouped=True), subject.design.response)
    return subject.words.hedged(amount, is_exact=shown.is_exact or not hedged)


def size(subject: Subject, total: Total) -> Text:
    words, shown = subject.words, _shown(subject, total)
    difference, low, high = (_amount(subject, each) for each in shown)
    totals = _operands(total, shown[0]) if total.interval else map(subject.rounded, (total.observed, total.expected))
    observed, expected = (_amount(subject, each, hedged=True) for each in totals)
    if total.share is not None:
        share = words.plain("{number}%", number=words.number(brief(100 * total.share, 2)))
        difference = words.plain("{amount}, or {share}", amount=difference, share=share)
    values = {"observed": observed, "expected": expected, "difference": difference}
    if total.n == 1:
        first = words.say("It is {observed} against {expected} expected: a difference of {difference}.", **values)
    else:
        first = words.say(
            "The total is {observed} against {expected} expected: a difference of {difference}.", **values
        )
    if total.interval is None:
        return first
    second = words.say("Its {level} interval is {low} to {high}.", level=subject.confidence, low=low, high=high)
    return joined(first, second)


def by_year(subject: Subject, monitoring: Monitoring) -> Text | None:
    words, years = subject.words, monitoring.by_year()
    if not (monitoring.total and 1 < len(years) <= MOST_YEARS):
        return None
    place = _shown(subject, monitoring.total)[0].place
    amounts = {year: _amount(subject, rounded(reals.typed(value), place)) for year, value in years.items()}
    parts = [words.plain("{amount} in {year}", amount=amount, year=str(year)) for year, amount in amounts.items()]
    return words.say("By year, the difference is about {amounts}.", amounts=words.listing(parts))


def of_the_newest(subject: Subject, monitoring: Monitoring, count: int, groups: int) -> Text | None:
    """Why the newest rows are not as expected, if they are not."""
    words, total = subject.words, monitoring.newest(count)
    if total is None:
        return joined(*finding(subject, monitoring))
    if total.interval is None and not subject.fit.is_exact:
        return words.say("The newest rows have no interval to be judged by.")
    if not monitoring.is_off(total, groups):
        return None
    return joined(newest_verdict(subject, monitoring, total, groups), size(subject, total))


def newest_time(subject: Subject, monitoring: Monitoring) -> str | None:
    time, table = subject.result.rows.time if subject.result.rows else None, monitoring.data.table
    if not (time and len(table)):
        return None
    return subject.names.moment(table, time, len(table) - 1) or None


def _newest(subject: Subject, count: int, time: str | None) -> str:
    """As the subject of a sentence."""
    plain, rows = subject.words.plain, subject.names.rows(count)
    if count == 1:
        return plain("The newest figure ({time})", time=time) if time else plain("The newest figure")
    if time:
        return plain("The total of the newest {rows} (to {time})", rows=rows, time=time)
    return plain("The total of the newest {rows}", rows=rows)


def newest_verdict(subject: Subject, monitoring: Monitoring, total: Total, groups: int) -> Text:
    """What the alarm found."""
    say, rows = subject.words.say, _newest(subject, total.n, newest_time(subject, monitoring))
    if not monitoring.is_off(total):
        return say("{rows} is not clearly different from what was expected.", rows=rows)
    if not monitoring.is_off(total, groups):
        return say(
            "{rows} is not clearly different from what was expected, allowing for the number of groups.", rows=rows
        )
    if total.difference > 0:
        return say("{rows} is {size} higher than expected.", rows=rows, size=_gap(subject, total))
    return say("{rows} is {size} lower than expected.", rows=rows, size=_gap(subject, total))


def typical_miss(subject: Subject) -> Text | None:
    if (share := subject.result.cv_rmse) is None or subject.fit.is_exact:
        return None
    return subject.words.say(
        "Over the baseline's {rows}, the model typically misses by {share} of the average, a figure known as CV(RMSE).",
        rows=subject.names.rows(subject.fit.n),
        share=subject.words.percent(share, hedged=True),
    )


def _later_rows(subject: Subject, monitoring: Monitoring, positions: list[int]) -> str:
    time = subject.result.rows.time if subject.result.rows else None
    if time and len(positions) <= MOST_NAMED and subject.names.span(monitoring.data.table):
        times = [subject.names.moment(monitoring.data.table, time, at) for at in positions]
        if all(times):
            return subject.words.listing(list(dict.fromkeys(times)))
    return str(subject.words.say_count("{count} later row", "{count} later rows", len(positions)))


def cautions(subject: Subject, monitoring: Monitoring) -> Iterator[Text]:
    words, total = subject.words, monitoring.total
    if len(monitoring.unscored):
        yield words.say_count(
            "Source row {rows} is not counted, because the baseline's fit has no value for it.",
            "Source rows {rows} are not counted, because the baseline's fit has no value for them.",
            len(monitoring.unscored),
            rows=words.listing(list(map(str, monitoring.unscored.tolist())), 5),
        )
    if total is None:
        return
    if beyond := monitoring.beyond:
        yield words.say(
            "For {rows}, the predictors lie beyond the baseline's range, where the fit is less sure.",
            rows=_later_rows(subject, monitoring, beyond),
        )
    if total.interval is None:
        if not subject.fit.is_exact:
            yield words.say("The difference has no interval, since the error of some of these rows is unknown.")
    elif any(verdict.code == "autocorrelation" for verdict in subject.result.findings):
        yield words.say(
            "The baseline's errors are correlated in time. The interval does not allow for that in the later rows, "
            "so it may be too narrow."
        )
    elif subject.analysis.cluster:
        yield words.say("The interval does not allow for later rows that share a cluster, so it may be too narrow.")
    elif total.n > 1:
        yield words.say(
            "Anything else that changed after the baseline counts in this difference too. "
            "The interval assumes that one miss does not carry over to the next."
        )
