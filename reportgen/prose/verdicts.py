"""The verdict on each assumption, in words."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, assert_never

from reportgen.config.job import FindingCode
from reportgen.fitting.causes import SYMPTOMS
from reportgen.fitting.design import Factor
from reportgen.fitting.diagnostics import ROWS_KEPT
from reportgen.fitting.findings import RESIDUAL_CHECKS, Verdict
from reportgen.fitting.normality import MOST_FOR_SHAPIRO
from reportgen.i18n.text import Text, Words, joined
from reportgen.i18n.wording import Wording
from reportgen.maths.formula import Formula
from reportgen.prose import advice
from reportgen.prose.missed_season import missed_pattern, term_to_add
from reportgen.prose.predictions import extrapolation
from reportgen.prose.subject import Subject

MOST_ROWS_NAMED = 4


class Judgement(NamedTuple):
    statement: Text
    evidence: Words | None = None
    advice: Words | None = None


def topics(words: Wording) -> dict[str, str]:
    return {
        "curvature": words.term("what a check is about", "Shape"),
        "unequal_variance": words.term("what a check is about", "Spread"),
        "non_normal": words.term("what a check is about", "Normality"),
        "autocorrelation": words.term("what a check is about", "Independence"),
        "outlier": words.term("what a check is about", "Outliers"),
        "influential": words.term("what a check is about", "Influence"),
        "collinearity": words.term("what a check is about", "Collinearity"),
        "response_kind": words.term("what a check is about", "Kind of response"),
        "needs_intercept": words.term("what a check is about", "Intercept"),
        "few_clusters": words.term("what a check is about", "Clusters"),
        "missed_season": words.term("what a check is about", "Season"),
        "exact_fit": words.term("what a check is about", "Exact fit"),
        "extrapolation": words.term("what a check is about", "Extrapolation"),
    }


def judgement(subject: Subject, verdict: Verdict) -> Judgement:
    """A finding's statement and advice read well without its evidence."""
    if verdict.state == "unchecked":
        return _unchecked(subject, verdict)
    if verdict.state == "clear" and verdict.p_value is None and verdict.code in RESIDUAL_CHECKS:
        return Judgement(subject.words.say("No pattern remains, as the fit is then exact."), _basis(subject, verdict))
    found = _judge_of(verdict.code)(subject, verdict)
    basis = _basis(subject, verdict)
    if verdict.is_raised:
        return found._replace(evidence=joined(found.evidence, basis)) if basis else found
    # The basis comes first, since an all-clear is true only on it.
    return Judgement(joined(basis, found.statement), found.evidence, _why_not_raised(subject, verdict))


def _unchecked(subject: Subject, verdict: Verdict) -> Judgement:
    say = subject.words.say
    match verdict.reason:
        case "too_few":
            return Judgement(say("Not checked: there are too few rows or distinct values."))
        case "no_order":
            return Judgement(say("Not checked: the rows have no time order."))
        case "repeated_times":
            name = subject.names.column(str(subject.analysis.time))
            statement = say("Independence was not checked, since several rows share a value of {name}.", name=name)
            return Judgement(statement, advice=advice.for_groups(subject))
        case "clustered":
            return Judgement(say("Not checked: rows may be correlated within a cluster, but clusters must not be."))
        case "yes_no":
            return Judgement(say("Not checked: the test does not suit a response with two values."))
        case "curved":
            return Judgement(say("Not checked: the missing curve must be mended first."))
    assert_never(verdict.reason)


def _basis(subject: Subject, verdict: Verdict) -> Text:
    """What was mended before the pattern was judged."""
    say = subject.words.say
    leaves_out = verdict.rows and verdict.code in SYMPTOMS
    return joined(
        say("This is judged with an intercept added.") if verdict.has_intercept_added else None,
        say("This check leaves out {rows}.", rows=rows_named(subject, verdict)) if leaves_out else None,
    )


def lack_of_fit_hint(subject: Subject) -> Text | None:
    """For a test of lack of fit that rejects at the report's level, where no finding accounts for it."""
    result, say = subject.result, subject.words.say
    test = result.rows.repeats.test if result.rows and result.rows.repeats else None
    bend = result.verdict("curvature")
    if test is None or bend is None or result.inference.is_robust or not result.inference.is_clear(test.p_value):
        return None
    if bend.is_raised or bend.rows or bend.has_intercept_added or result.response_kind == "yes_no":
        return None
    p = subject.words.p(test.p_value)
    if bend.p_value is not None and bend.p_value < bend.level:
        return say("The model misses a little of the shape (lack of fit, {p}), but too little to matter.", p=p)
    return say("The model may miss some of the shape (lack of fit, {p}), so read its figures as averages.", p=p)


def _why_not_raised(subject: Subject, verdict: Verdict) -> Text | None:
    """For evidence that looks stronger than its verdict."""
    if verdict.code == "influential":
        is_large = verdict.figures["cooks_distance"] > 1
        return (
            subject.words.say("That is large, but chance alone often gives as much in a small sample.")
            if is_large
            else None
        )
    if verdict.code == "curvature" and (hint := lack_of_fit_hint(subject)):
        return hint
    if verdict.p_value is None or verdict.p_value >= 0.1:
        return None
    if verdict.p_value < verdict.level:
        return subject.words.say("The pattern is real, but too small to matter.")
    return subject.words.say("That is a hint, but too weak to count as a finding.")


def _p(subject: Subject, verdict: Verdict) -> Formula:
    return subject.words.p(1.0 if verdict.p_value is None else verdict.p_value)


def _figure(subject: Subject, verdict: Verdict, name: str) -> str:
    return subject.words.brief(verdict.figures.get(name, 0.0))


def rows_named(subject: Subject, verdict: Verdict) -> str:
    return subject.names.some_rows(verdict.rows, MOST_ROWS_NAMED) if verdict.rows else ""


def _curvature(subject: Subject, verdict: Verdict) -> Judgement:
    say, design = subject.words.say, subject.design
    evidence = say(
        "The strongest test for a missing curve gives {p}, allowing for the number of tests.", p=_p(subject, verdict)
    )
    if not verdict.is_raised:
        return Judgement(say("No marked bend shows in the residuals."), evidence)
    if verdict.columns:
        name = subject.names.column(verdict.columns[0])
        statement = say("The relation with {name} bends in a way that the model misses.", name=name)
        if verdict.columns[0] in design.origins:  # a column of dates is often named like its season
            statement = say("The trend over time bends in a way that the model misses.")
        return Judgement(statement, evidence, advice.for_curvature(subject, verdict))
    statement = say("The data follows a pattern that the model misses.")
    if len(design.columns) == 1 and design.numeric_columns and not design.origins:
        return Judgement(statement, evidence, advice.for_uneven_means(subject, design.columns[0]))
    return Judgement(statement, evidence, advice.for_curvature(subject, verdict))


def _variance(subject: Subject, verdict: Verdict) -> Judgement:
    say, method = subject.words.say, subject.result.inference.method
    evidence = say("Glejser's test of the residuals' size gives {p}.", p=_p(subject, verdict))
    if not verdict.is_raised:
        return Judgement(say("No marked change shows in the spread of the residuals."), evidence)
    statement = say("The model misses by more in some parts of the data than in others.")
    if verdict.code in method.allows_for:
        return Judgement(statement, evidence, method.reassurance(verdict.code, subject.words))
    return Judgement(statement, evidence, advice.for_unequal_variance(subject, verdict))


def _normality(subject: Subject, verdict: Verdict) -> Judgement:
    say = subject.words.say
    evidence = say(
        "The {test} test gives {p}, with skewness {skewness} and excess kurtosis {kurtosis}.",
        test="Shapiro–Wilk" if subject.fit.n - len(verdict.rows) <= MOST_FOR_SHAPIRO else "Jarque–Bera",
        p=_p(subject, verdict),
        skewness=_figure(subject, verdict, "skewness"),
        kurtosis=_figure(subject, verdict, "kurtosis"),
    )
    if not verdict.is_raised:
        return Judgement(say("The residuals show no marked departure from a normal shape."), evidence)
    statement = say("The model's misses do not follow the normal bell curve.")
    return Judgement(statement, evidence, advice.for_shape(subject, verdict))


def _independence(subject: Subject, verdict: Verdict) -> Judgement:
    say, rows = subject.words.say, subject.result.rows
    evidence = say(
        "The Durbin–Watson statistic is {value}, with {p}.",
        value=_figure(subject, verdict, "durbin_watson"),
        p=_p(subject, verdict),
    )
    if not verdict.is_raised:
        return Judgement(say("No marked correlation shows between neighbours in time."), evidence)
    if rows and rows.order is None:
        statement = say(
            "The rows may not be independent: neighbours in the source tend to miss the fit in the same direction."
        )
    else:
        statement = say("The rows are not independent: each miss is correlated with the one before it in time.")
    return Judgement(statement, evidence, advice.for_dependence(subject, verdict))


def _outliers(subject: Subject, verdict: Verdict) -> Judgement:
    words, count, rows = subject.words, len(verdict.rows), rows_named(subject, verdict)
    if "studentised_apart" in verdict.figures:
        statement = words.say_count(
            "A group of {count} row stands apart from the rest: {rows}.",
            "A group of {count} rows stands apart from the rest: {rows}.",
            count,
            rows=rows,
        )
        evidence = words.say(
            "Together they hide each other. Against the other rows' fit, the most extreme studentised residual is "
            "{value}; allowing for the number of possible groups, {p}.",
            value=_figure(subject, verdict, "studentised_apart"),
            p=_p(subject, verdict),
        )
        return Judgement(statement, evidence, advice.for_outliers(subject, count))
    evidence = words.say(
        "The most extreme studentised residual is {value}; allowing for the number of rows, {p}.",
        value=_figure(subject, verdict, "studentised"),
        p=_p(subject, verdict),
    )
    if not verdict.is_raised:
        return Judgement(words.say("No row lies unexpectedly far from the fit."), evidence)
    statement = words.say_count(
        "One row lies far from the fit: {rows}.", "Some rows lie far from the fit: {rows}.", count, rows=rows
    )
    if count >= ROWS_KEPT:  # the search stops there
        worst = subject.names.some_rows(verdict.rows[:MOST_ROWS_NAMED], MOST_ROWS_NAMED)
        statement = words.say("Many rows lie far from the fit, the farthest being {rows}.", rows=worst)
    return Judgement(statement, evidence, advice.for_outliers(subject, count))


def _influence(subject: Subject, verdict: Verdict) -> Judgement:
    words, count = subject.words, len(verdict.rows)
    statement = words.say("No row is found to control the fit.")
    if subject.result.flagged_rows:
        statement = words.say("No row is found to control the fit: an outlier need not be influential.")
    if verdict.is_raised:
        statement = words.say_count(
            "The fit leans heavily on one row: {rows}.",
            "The fit leans heavily on a few rows: {rows}.",
            count,
            rows=rows_named(subject, verdict),
        )
    if "joint_cooks_distance" in verdict.figures:
        value = _figure(subject, verdict, "joint_cooks_distance")
        evidence = words.say("Taken together, their Cook's distance is {value}.", value=value)
    elif "cooks_distance" in verdict.figures:
        evidence = words.say(
            "Cook's distance reaches {value}, in a row with leverage {leverage}.",
            value=_figure(subject, verdict, "cooks_distance"),
            leverage=_figure(subject, verdict, "leverage"),
        )
    else:
        evidence = words.say(
            "With a leverage of 1, a row draws the fit through itself, "
            "and its Cook's distance and standardised residual are undefined."
        )
        return Judgement(statement, evidence, words.say("Collect more rows like it before relying on the fit there."))
    return Judgement(statement, evidence, advice.for_influence(subject, count))


def _intercept(subject: Subject, verdict: Verdict) -> Judgement:
    say = subject.words.say
    evidence = say("The test of an added intercept gives {p}.", p=_p(subject, verdict))
    if not verdict.is_raised:
        return Judgement(say("The data shows no clear need of an intercept."), evidence)
    statement = say("The model is forced through zero, but the data does not go there, so its slopes mislead.")
    return Judgement(statement, evidence, advice.for_intercept(subject))


def _response_kind(subject: Subject, verdict: Verdict) -> Judgement:
    say, column = subject.words.say, subject.design.response.column
    assert subject.result.rows is not None
    values = subject.result.rows.table.numbers(column).values
    evidence = None
    if subject.result.response_kind == "yes_no":
        ends, names = subject.result.extent(Factor(column)), subject.names
        statement = say(
            "This is a yes-or-no outcome: overall, {share} is {value}. The model shows how that varies on average, but "
            "for a single case gives only a chance.",
            share=names.share(column, ends[1]),
            value=subject.words.percent(Fraction(int((values == values.max()).sum()), len(values)), hedged=True),
        )
        evidence = say("A straight line can give shares below 0% or above 100%.")
    elif subject.result.response_kind == "zeros" or (values == 0).mean() > 1 / 4:
        statement = say(
            "For {some} of the {rows}, the outcome is zero. The model averages over those and the rest, so "
            "it predicts single cases poorly.",
            some=int((values == 0).sum()),
            rows=subject.names.rows(len(values)),
        )
    else:
        statement = say(
            "The outcome cannot go below zero, and is at times near it. The model shows how it varies on average, but "
            "is a poor guide to a single case."
        )
    if subject.result.response_kind == "count":
        evidence = say("Its predictions and their intervals may fall below zero.")
    return Judgement(statement, evidence, advice.for_response_kind(subject))


def _clusters(subject: Subject, verdict: Verdict) -> Judgement:
    words, count, name = subject.words, int(verdict.figures["count"]), subject.names.column(verdict.columns[0])
    if not verdict.is_raised:
        return Judgement(
            words.say_count(
                "There is {count} cluster by {name}, which is usually enough.",
                "There are {count} clusters by {name}, which is usually enough.",
                count,
                name=name,
            )
        )
    statement = words.say_count(
        "Grouping by {name} gives only {count} group, so the intervals may be too narrow.",
        "Grouping by {name} gives only {count} groups, so the intervals may be too narrow.",
        count,
        name=name,
    )
    return Judgement(statement, advice=words.say("Treat a borderline result as unproven."))


def _season(subject: Subject, verdict: Verdict) -> Judgement:
    evidence = subject.words.say("The test of the residuals' means over the cycle gives {p}.", p=_p(subject, verdict))
    return Judgement(missed_pattern(subject), evidence, term_to_add(subject))


def _collinearity(subject: Subject, verdict: Verdict) -> Judgement:
    words = subject.words
    statement = words.say("The predictors do not overlap enough to blur their coefficients badly.")
    if verdict.is_raised:
        names = subject.names.listed(verdict.columns)
        statement = words.say(
            "Other predictors carry nearly the same information as {names}, "
            "so the separate coefficients are uncertain.",
            names=names,
        )
    evidence = words.say("The largest variance inflation factor is {value}.", value=_figure(subject, verdict, "vif"))
    return Judgement(statement, evidence, words.say("Drop or combine predictors if the separate coefficients matter."))


def _exact(subject: Subject, verdict: Verdict) -> Judgement:
    say = subject.words.say
    if subject.fit.df:
        statement = say(
            "The model passes through every point. With no residual variation, tests and diagnostics are undefined."
        )
    else:
        statement = say(
            "With as many coefficients as rows, the model must pass through every point. "
            "The residual standard deviation, tests and intervals are undefined."
        )
    return Judgement(statement)


def _extrapolation(subject: Subject, verdict: Verdict) -> Judgement:
    several = subject.words.say_count(
        "{count} of the predictions is an extrapolation beyond the data.",
        "{count} of the predictions are extrapolations beyond the data.",
        len(verdict.rows),
    )
    return Judgement(several if len(verdict.rows) > 1 else extrapolation(subject, verdict.rows[0]))


def _judge_of(code: FindingCode) -> Callable[[Subject, Verdict], Judgement]:
    match code:
        case "curvature":
            return _curvature
        case "unequal_variance":
            return _variance
        case "non_normal":
            return _normality
        case "autocorrelation":
            return _independence
        case "outlier":
            return _outliers
        case "influential":
            return _influence
        case "collinearity":
            return _collinearity
        case "response_kind":
            return _response_kind
        case "needs_intercept":
            return _intercept
        case "few_clusters":
            return _clusters
        case "missed_season":
            return _season
        case "exact_fit":
            return _exact
        case "extrapolation":
            return _extrapolation
    assert_never(code)
