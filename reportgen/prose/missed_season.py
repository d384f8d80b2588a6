"""A season that a forecast lacks, in words."""

from reportgen.fitting.missed_season import missed_season
from reportgen.i18n.text import Text, joined
from reportgen.prose.subject import Subject


def season_doubt(subject: Subject) -> Text | None:
    say, found = subject.words.say, missed_season(subject.result)
    if found is None:
        return None
    if found.cycle == "weekday":
        pattern = say("But the values follow a weekly pattern, which the model leaves out.")
    elif found.cycle:
        pattern = say("But the values follow the seasons of the year, which the model leaves out.")
    else:
        pattern = say(
            "But the values follow a pattern that repeats about every {number} periods, which the model leaves out.",
            number=str(found.length),
        )
    return joined(pattern, say("So it predicts too much for some periods, and too little for others."))
