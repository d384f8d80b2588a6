"""What a test decides, and what that means for the data."""

from reportgen.fitting.distributions import FTest, f_critical
from reportgen.fitting.inference import Coefficient
from reportgen.i18n.text import Text, Words, joined
from reportgen.maths import reals
from reportgen.maths.markup import formula
from reportgen.prose.subject import Subject
from reportgen.prose.verdicts import rows_named


def decision(subject: Subject, p_value: float) -> Text:
    values: dict[str, Words] = {"level": subject.significance, "p": subject.words.p(p_value)}
    if p_value < subject.result.inference.significance:
        return subject.words.say(
            "The statistic lies beyond it, so we reject $H_0$ at the {level} level ({p}).", **values
        )
    return subject.words.say(
        "The statistic does not lie beyond it, so we do not reject $H_0$ at the {level} level ({p}).", **values
    )


def f_decision(subject: Subject, found: FTest) -> Text:
    critical = reals.typed(f_critical(float(subject.result.inference.significance), found.df_top, found.df_bottom))
    value = subject.words.relation(formula("F*"), subject.rounded(critical))
    first = subject.words.say(
        "With {top} and {bottom} degrees of freedom, the critical value is {critical}.",
        top=found.df_top,
        bottom=found.df_bottom,
        critical=value,
    )
    return joined(first, decision(subject, found.p_value))


def coefficient_conclusion(subject: Subject, found: Coefficient) -> Text:
    say, design, names = subject.words.say, subject.design, subject.names
    regressor, is_clear = found.regressor, subject.result.inference.is_clear(found.p_value)
    factor = regressor.factors[0]
    sharing = [other for other in design.regressors if factor.column in other.columns]
    is_plain = design.intercept and all(other.term == regressor.term and len(other.factors) == 1 for other in sharing)
    if not is_plain or (factor.level is None and len(sharing) > 1):
        term = names.regressor(regressor)
        if is_clear:
            return say("There is clear evidence that the model needs the term {term}.", term=term)
        return say("There is no clear evidence that the model needs the term {term}.", term=term)
    if factor.level is not None:
        levels = {"level": factor.level, "reference": design.levels[factor.column][0]}
        pair = {"y": names.y} | {key: names.answer(factor.column, each) or each for key, each in levels.items()}
        if is_clear:
            claim = say("There is clear evidence of a difference in {y} between {level} and {reference}.", **pair)
        else:
            claim = say("There is no clear evidence of a difference in {y} between {level} and {reference}.", **pair)
    else:
        both = {"y": names.y, "x": names.factor(factor)}
        if not is_clear:
            claim = say("There is no clear evidence of a linear relation between {y} and {x}.", **both)
        elif found.estimate > 0:
            claim = say("There is clear evidence that {y} tends to rise with {x}.", **both)
        else:
            claim = say("There is clear evidence that {y} tends to fall as {x} rises.", **both)
    return joined(claim, say("This allows for the other predictors.") if len(design.columns) > 1 else None)


def model_conclusion(subject: Subject, found: FTest) -> Text:
    say, y = subject.words.say, subject.names.y
    is_clear = subject.result.inference.is_clear(found.p_value)
    if not subject.design.intercept:
        if is_clear:
            return say("There is clear evidence that the model predicts {y} better than zero does.", y=y)
        return say("There is no clear evidence that the model predicts {y} better than zero does.", y=y)
    if is_clear:
        return say("There is clear evidence that the model explains some of the variation in {y}.", y=y)
    return say("There is no clear evidence that the model explains any of the variation in {y}.", y=y)


def lack_of_fit_conclusion(subject: Subject, found: FTest) -> Text:
    say, y, bend = subject.words.say, subject.names.y, subject.result.verdict("curvature")
    if not subject.result.inference.is_clear(found.p_value):
        return say("There is no clear evidence that the model misses the mean of {y} at any setting.", y=y)
    claim = say("There is evidence that the model misses the mean of {y} at some settings.", y=y)
    if bend is None or bend.is_raised:
        return claim
    if bend.rows:
        return joined(claim, say("Without {rows}, no marked bend remains.", rows=rows_named(subject, bend)))
    return joined(claim, say("With an intercept, no marked bend remains.") if bend.has_intercept_added else None)
