"""How the rows after a baseline compare with what it expects."""

from collections.abc import Iterator

from reportgen.fitting.monitoring import Monitoring, Total
from reportgen.i18n.text import Text, joined
from reportgen.i18n.wording import Wording
from reportgen.maths.rounding import at_place, brief, summarised
from reportgen.prose.subject import Subject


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


def size(subject: Subject, total: Total) -> Text:
    words, response = subject.words, subject.design.response
    ends = total.interval or (total.difference, total.difference)
    shown = summarised(total.difference, *ends, subject.analysis.decimals)
    difference, low, high = (subject.names.amount(number, response) for number in words.numbers(shown))
    at = shown[0].place
    totals = (
        subject.rounded(value) if not total.interval else at_place(value, at)
        for value in (total.observed, total.expected)
    )
    observed, expected = (subject.names.about(each, response) for each in totals)
    values = {"observed": observed, "expected": expected, "difference": difference}
    if total.share is None:
        first = words.say(
            "The total is {observed} against {expected} expected: a difference of {difference}.", **values
        )
    else:
        first = words.say(
            "The total is {observed} against {expected} expected: a difference of {difference}, or {share}.",
            share=words.plain("{number}%", number=words.number(brief(100 * total.share, 2))),
            **values,
        )
    if total.interval is None:
        return first
    second = words.say("Its {level} interval is {low} to {high}.", level=subject.confidence, low=low, high=high)
    return joined(first, second)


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


def newest_rows(words: Wording, count: int, time: str | None) -> str:
    """As the subject of a sentence."""
    if time is None:
        return str(words.say_count("The newest row", "The total of the newest {count} rows", count))
    return str(
        words.say_count("The newest row ({time})", "The total of the newest {count} rows (to {time})", count, time=time)
    )


def newest_verdict(subject: Subject, monitoring: Monitoring, total: Total, groups: int) -> Text:
    """What the alarm found."""
    say, rows = subject.words.say, newest_rows(subject.words, total.n, newest_time(subject, monitoring))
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
    if count := monitoring.beyond:
        yield words.say_count(
            "For {count} later row, the predictors lie beyond the baseline's range, where the fit is less sure.",
            "For {count} later rows, the predictors lie beyond the baseline's range, where the fit is less sure.",
            count,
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
