"""A calibration's unknowns and limits, in words."""

from collections.abc import Iterator
from fractions import Fraction
from typing import assert_never

from reportgen.fitting.calibration import MOST_OFF, Calibration, Flag, Unknown
from reportgen.i18n.text import Text, joined
from reportgen.i18n.wording import Wording
from reportgen.maths import reals
from reportgen.maths.rounding import brief, rounded, summarised
from reportgen.prose.subject import Subject

MOST_NAMED = 5  # samples


def flag_in_words(flag: Flag, words: Wording) -> str:
    match flag:
        case "below_lod":
            return words.term("of a sample", "below detection")
        case "below_loq":
            return words.term("of a sample", "below quantification")
        case "below_standards":
            return words.term("of a sample", "below the standards")
        case "above_standards":
            return words.term("of a sample", "above the standards")
    assert_never(flag)


def finding(subject: Subject, calibration: Calibration) -> Text:
    words, names, unknowns = subject.words, subject.names, calibration.unknowns
    name = names.column(calibration.x.column)
    if len(unknowns) == 1 and unknowns[0].estimate is not None and unknowns[0].interval:
        shown = summarised(unknowns[0].estimate, *unknowns[0].interval, subject.analysis.decimals)
        value, low, high = (names.amount(number, calibration.x) for number in words.numbers(shown))
        return words.say(
            "The line puts {name} in the sample at {value} ({level} interval: {low} to {high}).",
            name=name,
            value=value,
            level=subject.confidence,
            low=low,
            high=high,
        )
    if sound := [each for each in unknowns if each.estimate is not None and each.interval and not each.flags]:
        return joined(_span(subject, calibration, sound), _left_aside(subject, calibration, sound))
    return words.say_count(
        "The table gives {name} in the sample, read from the line through the standards.",
        "The table gives {name} in each of the {count} samples, read from the line through the standards.",
        len(unknowns),
        name=name,
    )


def _span(subject: Subject, calibration: Calibration, sound: list[Unknown]) -> Text:
    def amount(unknown: Unknown) -> str:
        assert unknown.estimate is not None and unknown.interval
        shown = summarised(unknown.estimate, *unknown.interval, subject.analysis.decimals)[0]
        return subject.names.amount(subject.words.number(shown), calibration.x)

    lowest, highest = (pick(sound, key=lambda each: each.estimate or 0) for pick in (min, max))
    values = {"name": subject.names.column(calibration.x.column), "low": amount(lowest), "first": lowest.name}
    if len(sound) == 1:
        return subject.words.say("The line puts {name} at {low} in sample {first}.", **values)
    return subject.words.say_count(
        "In {count} sample, the line puts {name} between {low} (sample {first}) and {high} (sample {last}).",
        "In {count} samples, the line puts {name} between {low} (sample {first}) and {high} (sample {last}).",
        len(sound),
        high=amount(highest),
        last=highest.name,
        **values,
    )


def _left_aside(subject: Subject, calibration: Calibration, sound: list[Unknown]) -> Text | None:
    told = {each.name for each in sound}
    if not (others := [each.name for each in calibration.unknowns if each.name not in told]):
        return None
    if len(others) > MOST_NAMED:
        return subject.words.say(
            "It cannot reliably measure the other {number}.", number=subject.words.count(len(others))
        )
    return subject.words.say_count(
        "It cannot measure sample {names} reliably.",
        "It cannot measure samples {names} reliably.",
        len(others),
        names=subject.words.listing(others),
    )


def limits_in_words(subject: Subject, calibration: Calibration) -> Text | None:
    def amount(value: Fraction) -> str:
        return subject.names.about(brief(value), calibration.x)

    if calibration.lod is None or calibration.loq is None:
        return None
    return subject.words.say(
        "The limit of detection is {lod}, and the limit of quantification is {loq}.",
        lod=amount(calibration.lod),
        loq=amount(calibration.loq),
    )


def _of_recovery(subject: Subject, calibration: Calibration) -> Text | None:
    words = subject.words
    if not (calibration.is_clear and (poor := calibration.poor_recoveries())):
        return None
    (amount, recovery), *others = poor
    worst = words.say(
        "The standard of {amount} reads back at {share} of its true value, so do not rely on results near it.",
        amount=subject.names.about(brief(amount), calibration.x),
        share=words.plain("{number}%", number=words.about(rounded(Fraction(100 * recovery), 0))),
    )
    more = words.say_count(
        "{count} other standard is also off by more than {limit}.",
        "{count} other standards are also off by more than {limit}.",
        len(others),
        limit=words.percent(reals.typed(MOST_OFF)),
    )
    return joined(worst, more if others else None)


def cautions(subject: Subject, calibration: Calibration) -> Iterator[Text]:
    words = subject.words
    if not calibration.is_clear:
        yield words.say(
            "The slope is not clearly different from zero, so the line cannot bound any value: no intervals or limits "
            "are given. Add standards, or widen their range."
        )
    elif subject.fit.is_exact:
        yield words.say("The standards lie exactly on the line, so they show no error to base intervals or limits on.")
    elif lacking := [each.name for each in calibration.unknowns if each.readings and each.weight is None]:
        yield words.say_count(
            "Sample {names} has no interval, because it has no weight. Give it one, or a reading within the standards.",
            "Samples {names} have no interval, because they have no weight. "
            "Give them one, or readings within the standards.",
            len(lacking),
            names=words.listing(lacking, 4),
        )
    if poor := _of_recovery(subject, calibration):
        yield poor
    flagged = {flag for each in calibration.unknowns for flag in each.flags}
    if "above_standards" in flagged:
        yield words.say("Above the standards the line may not hold. Dilute such a sample, and read it again.")
    if "below_lod" in flagged:
        yield words.say("A sample below detection cannot be told from a blank. Report it as not detected.")
    if "below_loq" in flagged:
        yield words.say("A sample below quantification is detected, but its value is only a rough guide.")
    if any(each.flags == ("below_standards",) for each in calibration.unknowns):
        yield words.say("Below the standards the line may not hold. Add a lower standard.")
