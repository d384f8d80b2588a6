"""One caution, and what every kind of them is told with."""

from enum import IntEnum
from typing import NamedTuple

from reportgen.config.job import FindingCode
from reportgen.fitting.breaks import Break
from reportgen.fitting.findings import Verdict
from reportgen.i18n.text import Text, Words, continuing, joined
from reportgen.prose.changes import Changes
from reportgen.prose.consequences import Consequence, consequence
from reportgen.prose.subject import BriefSubject


class Gravity(IntEnum):
    """What is in doubt."""

    SIZE = 1
    LINK = 2


class Doubt(NamedTuple):
    gravity: Gravity
    text: Text  # for the opening
    rest: Text  # what is then left to say among the cautions
    more: Text | None = None  # to follow it in the opening, less loudly


class Caution(NamedTuple):
    text: Text | None = None
    harmless: str | None = None  # in place of a text: a name for the fault
    doubt: Doubt | None = None
    rows: tuple[int, ...] = ()  # that it names
    line: Break | None = None  # that it describes
    opening: Text | None = None  # in place of the finding, where that alone would mislead
    unsettled: tuple[str, ...] = ()  # the table's entries that it qualifies
    others: Text | None = None  # what a harmless fault does to those
    bent: str | None = None  # the column whose bend it is about


def doubt_of(found: Consequence, text: Text, rest: Text) -> Doubt | None:
    gravity = Gravity.SIZE if found.keeps_the_link else Gravity.LINK
    return Doubt(gravity, text, rest, found.others) if found.is_grave else None


class Teller:
    def __init__(self, changes: Changes, is_about_a_link: bool) -> None:
        self.changes, self.effects, self.result = changes, changes.effects, changes.result
        self.subject, self.words, self.say = BriefSubject(self.result, changes.words), changes.words, changes.words.say
        self.is_about_a_link = is_about_a_link
        predictions = self.result.predictions
        self.has_single_cases = bool(predictions and predictions[0].new_interval) or not is_about_a_link

    def has(self, code: FindingCode) -> bool:
        return any(each.code == code for each in self.result.findings)

    def consequence(self, verdict: Verdict) -> Consequence | None:
        return consequence(self.changes, verdict) if self.is_about_a_link else None

    def allowing_for(self, fault: str, found: Consequence, statement: Text, advice: Words | None) -> Caution:
        assert found.text is not None
        outcome = continuing(found.text)
        opening = self.say("But allowing for {fault}, {outcome}", fault=fault, outcome=outcome)
        if found.keeps_the_link:  # the outcome has its own "but"
            opening = joined(self.say("Allowing for {fault},", fault=fault), outcome)
        text = joined(
            statement, self.say("Allowing for that,"), outcome, found.others, advice if found.is_grave else None
        )
        return Caution(text, doubt=doubt_of(found, opening, joined(statement, advice)), unsettled=found.unsettled)

    def despite(self, remedy: Text, found: Consequence, caution: Caution) -> Caution:
        """For a fault that leaves the main finding as it is, but perhaps not the table's other entries."""
        if not found.changed:
            return caution
        rest = self.say("The main finding stands, but {outcome}", outcome=continuing(found.changed))
        return caution._replace(unsettled=found.unsettled, others=joined(remedy, continuing(rest)))
