"""One caution, and what every kind of them is told with."""

from enum import IntEnum
from typing import NamedTuple

from reportgen.config.job import FindingCode
from reportgen.fitting.breaks import Break
from reportgen.fitting.findings import Verdict
from reportgen.i18n.text import Text, Words, continuing, joined
from reportgen.prose.bends import Bend
from reportgen.prose.changes import Changes
from reportgen.prose.consequences import Consequence, Shaken, consequence
from reportgen.prose.subject import BriefSubject


class Gravity(IntEnum):
    """What is in doubt."""

    SIZE = 1
    LINK = 2


class Doubt(NamedTuple):
    gravity: Gravity
    text: Text  # for the opening
    rest: Text  # what is then left to say among the cautions


class Caution(NamedTuple):
    text: Text | None = None
    harmless: str | None = None  # in place of a text: a name for the fault
    doubt: Doubt | None = None
    rows: tuple[int, ...] = ()  # that it names
    line: Break | None = None  # that it describes
    opening: Bend | None = None  # in place of the finding, where that alone would mislead
    detail: Text | None = None  # to follow the finding at once
    unsettled: tuple[str, ...] = ()  # the table's entries that it qualifies
    shaken: Shaken = Shaken()
    remedy: str = ""  # that shakes them, to follow "if"
    bent: str | None = None  # the column whose bend it is about
    is_of_combinations: bool = False  # and of no one bend


def doubt_of(found: Consequence, text: Text, rest: Text) -> Doubt | None:
    gravity = Gravity.SIZE if found.keeps_the_link else Gravity.LINK
    return Doubt(gravity, text, rest) if found.is_grave else None


class Teller:
    def __init__(self, changes: Changes, is_about_a_link: bool, *, is_bent: bool = False) -> None:
        self.changes, self.effects, self.result = changes, changes.effects, changes.result
        self.subject, self.words, self.say = BriefSubject(self.result, changes.words), changes.words, changes.words.say
        self.is_about_a_link = is_about_a_link
        self.is_bent = is_bent  # a break opens the page, so the fit's own figure is not the main one
        predictions = self.result.predictions
        self.has_single_cases = bool(predictions and predictions[0].new_interval) or not is_about_a_link

    def has(self, code: FindingCode) -> bool:
        return any(each.code == code for each in self.result.findings)

    def consequence(self, verdict: Verdict) -> Consequence | None:
        return consequence(self.changes, verdict, is_bent=self.is_bent) if self.is_about_a_link else None

    def allowing_for(self, fault: str, found: Consequence, statement: Text, advice: Words | None) -> Caution:
        assert found.text is not None
        outcome = continuing(found.text)
        opening = self.say("But allowing for {fault}, {outcome}", fault=fault, outcome=outcome)
        if found.is_borderline:
            opening = self.say("The evidence is borderline, as a further check just tips it the other way.")
        if found.keeps_the_link:  # the outcome has its own "but"
            opening = joined(self.say("Allowing for {fault},", fault=fault), outcome)
        text = joined(statement, self.say("Allowing for that,"), outcome, advice if found.is_grave else None)
        return Caution(text, doubt=doubt_of(found, opening, text if found.is_borderline else joined(statement, advice)))

    def shaking(self, caution: Caution, found: Consequence, remedy: str) -> Caution:
        """With what its remedy does to the table."""
        lead = (self.effects.lead.column,) if found.keeps_the_link else ()
        return caution._replace(unsettled=(*caution.unsettled, *lead), shaken=found.shaken, remedy=remedy)
