"""A season that a forecast lacks, in words."""

from reportgen.i18n.text import Styled, Text, continuing, joined
from reportgen.prose.subject import Subject


def missed_pattern(subject: Subject) -> Text:
    say, found = subject.words.say, subject.result.missed_season
    assert found is not None
    if found.cycle == "weekday":
        pattern = say("The values follow a weekly pattern, which the model leaves out.")
    elif found.cycle:
        pattern = say("The values follow the seasons of the year, which the model leaves out.")
    else:
        pattern = say(
            "The values follow a pattern that repeats about every {number} periods, which the model leaves out.",
            number=str(found.length),
        )
    return joined(pattern, say("So it predicts too much for some periods, and too little for others."))


def season_doubt(subject: Subject) -> Text | None:
    if subject.result.missed_season is None:
        return None
    return subject.words.say("But {rest}", rest=continuing(missed_pattern(subject)))


def term_to_add(subject: Subject) -> Text:
    say, found, rows = subject.words.say, subject.result.missed_season, subject.result.rows
    assert found is not None and rows is not None
    if found.cycle is None:
        return say("Give the times as dates and add a season, or add each period's place in the cycle as a category.")
    return say("Add {term} to the predictors.", term=Styled("code", f"{{season: {rows.time}, cycle: {found.cycle}}}"))
