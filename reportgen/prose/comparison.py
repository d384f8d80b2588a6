"""The models compared: their names, and which predicts best."""

from fractions import Fraction

from reportgen.fitting.comparison import Candidate, Shape
from reportgen.fitting.design import Factor
from reportgen.i18n.text import Text
from reportgen.i18n.wording import Wording
from reportgen.maths.rounding import brief, magnitude, rounded
from reportgen.prose.subject import Subject

CLEARLY_BETTER = 0.95  # of the main model's error
MOST_RIVALS = 3  # that an opening names


def shape_name(shape: Shape, words: Wording) -> str:
    return {
        "line": words.term("shape of a model", "straight line"),
        "quadratic": words.term("shape of a model", "quadratic"),
        "logarithmic": words.term("shape of a model", "logarithmic"),
        "exponential": words.term("shape of a model", "exponential"),
        "power": words.term("shape of a model", "power"),
    }[shape]


def model_name(subject: Subject, candidate: Candidate) -> str:
    design = candidate.fit.design
    if candidate.shape:
        return shape_name(candidate.shape, subject.words)
    names = (
        subject.names.term((regressor,))
        if design.levels.keys() & regressor.columns
        else subject.names.regressor(regressor)
        for regressor in design.regressors
    )
    return " + ".join(dict.fromkeys(names))


def ranking(subject: Subject) -> Text | None:
    if subject.result.comparison is None:
        return None
    best, main = subject.result.comparison.best, subject.result.comparison.candidates[0]
    if best is None or best.error is None or len(subject.result.comparison.candidates) < 2:
        return None
    if best.is_main:
        return subject.words.say("Of the models compared, this one predicts left-out rows best.")
    if main.error is not None and best.error > CLEARLY_BETTER * main.error:
        return subject.words.say(
            "Another model ({name}) predicts left-out rows slightly better, but by too little to matter.",
            name=model_name(subject, best),
        )
    return subject.words.say(
        "Another model ({name}) predicts left-out rows best of those compared.", name=model_name(subject, best)
    )


def comparison_first(subject: Subject) -> list[Text]:
    """Page one's opening, where the config puts the comparison straight after it."""
    comparison, words = subject.result.comparison, subject.words
    if not comparison or (subject.analysis.sections or ())[:2] != ("summary", "comparison"):
        return []
    ranked = sorted(
        (each for each in comparison.candidates if each.error is not None), key=lambda each: each.error or 0
    )
    if len(ranked) < 2:
        return []

    def miss(candidate: Candidate) -> str:
        error = Fraction(candidate.error or 0)
        shown = brief(error) if error < 1000 else rounded(error, magnitude(error) - 2)
        return subject.names.about(shown, Factor(subject.design.response.column))

    best, *rivals = ranked
    misses = [
        words.plain("{miss} for “{name}”", miss=miss(each), name=model_name(subject, each))
        for each in rivals[:MOST_RIVALS]
    ]
    is_close = (best.error or 0) > CLEARLY_BETTER * (rivals[0].error or 0)
    main = model_name(subject, comparison.candidates[0])
    return [
        words.say(
            "Of the {number} models compared, “{name}” predicts {y} best.",
            number=words.count(len(comparison.candidates)),
            name=model_name(subject, best),
            y=subject.names.column(subject.design.response.column),
        ),
        words.say(
            "On cases left out of the fit, it typically misses by {miss}, against {others}.",
            miss=miss(best),
            others=words.listing(misses),
        ),
        *([words.say("Its lead is too small to matter.")] if is_close else []),
        words.say("The rest of this page is about the best one.")
        if best.is_main
        else words.say("The rest of this page is about the main model, “{name}”.", name=main),
    ]
