"""Whether the model suits the data: by R², and by the residuals."""

from fractions import Fraction

import numpy as np

from reportgen.config.job import FindingCode
from reportgen.data.table import Labels
from reportgen.fitting.causes import SYMPTOMS
from reportgen.fitting.findings import LEAST_BEND, Verdict
from reportgen.i18n.text import Text, Words, joined
from reportgen.maths.markup import formula
from reportgen.maths.rounding import rounded
from reportgen.prose.predictions import impossible
from reportgen.prose.steps import two_values
from reportgen.prose.subject import Subject
from reportgen.prose.verdicts import Judgement, judgement, lack_of_fit_hint, rows_named, topics

STRONG, MODERATE = Fraction(64, 100), Fraction(25, 100)  # R², for r of 0.8 and 0.5
NEGLIGIBLE = Fraction(1, 100)
# What can cause the rest, or overturn the finding, comes first.
GRAVEST_FIRST: tuple[FindingCode, ...] = (
    "exact_fit",
    "response_kind",
    "needs_intercept",
    "missed_season",
    "influential",
    "curvature",
    "autocorrelation",
    "outlier",
    "few_clusters",
    "collinearity",
    "unequal_variance",
    "non_normal",
)
MOST_IMPOSSIBLE = 3
HINT_LEVEL = 0.05


def share_explained(subject: Subject, r_squared: Fraction | None = None) -> Text:
    """Of the fit's R², or of the one that a student finds from rounded givens."""
    words, share = subject.words, subject.fit.r_squared if r_squared is None else r_squared
    values: dict[str, Words] = {
        "share": words.percent(share, hedged=True),
        "name": subject.names.y,
        "value": words.relation(formula("R^2"), subject.rounded(share)),
    }
    if not subject.design.intercept:
        return words.say(
            "The model accounts for {share} of the sum of squares of {name} about zero (uncentred {value}).", **values
        )
    if subject.design.weights:
        return words.say("The model accounts for {share} of the weighted variation in {name} ({value}).", **values)
    return words.say("The model accounts for {share} of the variation in {name} ({value}).", **values)


def whole_share(subject: Subject) -> str:
    """R², in whole per cent unless that would round it to none or all."""
    words, share = subject.words, subject.fit.r_squared
    if share < NEGLIGIBLE:
        return words.plain("less than 1%")
    if 1 - share < NEGLIGIBLE:
        return words.percent(share, hedged=True)
    return words.plain("{number}%", number=words.about(rounded(100 * share, 0)))


def share_in_brief(subject: Subject, *, is_of_the_whole: bool) -> Text:
    """For page one. `is_of_the_whole` says that the share is not the focus's own."""
    words, design = subject.words, subject.design
    if not design.intercept:
        return share_explained(subject)
    is_logged = design.response.natural_logs
    name = subject.names.column(design.response.column) if is_logged else subject.names.y
    values = {"share": whole_share(subject), "name": name}
    values["scale"] = words.term("after a share of variation", ", on a log scale") if is_logged else ""
    if design.weights:
        values["scale"] += words.term("after a share of variation", ", as weighted")
    if is_of_the_whole:
        return words.say("All the factors together account for {share} of the variation in {name}{scale}.", **values)
    return words.say("The model accounts for {share} of the variation in {name}{scale}.", **values)


def by_r_squared(subject: Subject) -> Text:
    say, share = subject.words.say, subject.fit.r_squared
    if not subject.design.intercept:
        verdict = say(
            "An uncentred $R^2$ is often high even for a poor fit, "
            "and cannot be compared with that of a model with an intercept."
        )
    elif not subject.fit.df:
        verdict = say("That is forced by the number of rows, and says nothing about the model.")
    elif share >= STRONG:
        verdict = say("By this measure it suits the data well.")
    elif share >= MODERATE:
        verdict = say("By this measure it suits the data only in part.")
    else:
        verdict = say("By this measure it describes the data poorly.")
    return joined(share_explained(subject), verdict)


def concerns(subject: Subject) -> dict[FindingCode, Judgement]:
    """The gravest first, with each cause told once."""
    result = subject.result
    raised = {verdict.code: verdict for verdict in result.findings}
    codes = sorted((code for code in raised if code != "extrapolation"), key=GRAVEST_FIRST.index)
    found: dict[FindingCode, Judgement] = {code: judgement(subject, raised[code]) for code in codes}
    if "outlier" in found and "influential" in found and set(raised["outlier"].rows) == set(raised["influential"].rows):
        del found["outlier"]
        statement = subject.words.say_count(
            "One row lies far from the others' fit and pulls hard on it: {rows}.",
            "Several rows lie far from the others' fit and pull hard on it: {rows}.",
            len(raised["outlier"].rows),
            rows=rows_named(subject, raised["outlier"]),
        )
        found["influential"] = found["influential"]._replace(statement=statement)
    if "response_kind" in found:
        found.pop("non_normal", None)  # as counts always are
        beyond = (impossible(subject, at) for at in range(min(len(result.predictions), MOST_IMPOSSIBLE)))
        statement = joined(found["response_kind"].statement, next(filter(None, beyond), None))
        found["response_kind"] = found["response_kind"]._replace(statement=statement)
    if "influential" in found and (lone := _lone_levels(subject, raised["influential"])):
        del found["influential"]  # such rows move only their own levels, so this goes last
        found["influential"] = lone
    if (order := result.verdict("autocorrelation")) and order.reason == "repeated_times":
        found["autocorrelation"] = judgement(subject, order)
    return found


def _lone_levels(subject: Subject, influence: Verdict) -> Judgement | None:
    """Where the rows that pin the fit are each alone in a level of one category."""
    rows = subject.result.rows
    if not rows or not influence.rows:
        return None
    for name in subject.design.levels:
        column = rows.table.columns[name]
        if not isinstance(column, Labels):
            continue
        counts = np.bincount(column.codes)
        if all(counts[column.codes[position]] == 1 for position in influence.rows):
            lone = [column.levels[code] for code in np.flatnonzero(counts == 1)]
            statement = subject.words.say_count(
                "Only one row has {name} = {levels}, so do not rely on the estimate for it.",
                "For {name}, these have only one row each, so do not rely on their own estimates: {levels}.",
                len(lone),
                name=subject.names.column(name),
                levels=subject.words.listing([subject.names.answer(name, level) or level for level in lone], 3),
            )
            return Judgement(statement)
    return None


def _hint_of_a_bend(subject: Subject) -> Text | None:
    """In a link that the page tells."""
    bend, say, analysis = subject.result.verdict("curvature"), subject.words.say, subject.analysis
    if not (bend and bend.columns) or bend.is_raised or bend.rows or (bend.p_value or 1) >= HINT_LEVEL:
        return None
    column = bend.columns[0]
    if bend.figures["size"] < LEAST_BEND or column not in (analysis.focus or subject.design.columns):
        return None
    term, x = subject.words.term, subject.names.column(column)
    hint = term("there is a hint…", "of a bend in the link with {x}", x=x)
    if column == analysis.time or column in subject.design.origins:
        hint = term("there is a hint…", "that the trend is not steady")
        if pace := _change_of_pace(subject, bend):
            slower = term("there is a hint…", "that the trend has been slowing")
            hint = term("there is a hint…", "that the trend has been speeding up") if pace > 0 else slower
    return say("The checks find no serious problem, but there is a hint {hint}.", hint=hint)


def _change_of_pace(subject: Subject, bend: Verdict) -> float:
    """Positive if a clear straight line grows steeper; 0 unless its square is what hints at a bend."""
    rows, overall = subject.result.rows, subject.result.inference.overall
    is_plain = subject.design.is_line and not subject.design.response.transform
    if not (is_plain and rows and rows.diagnostics and overall):
        return 0
    is_shown = rows.diagnostics.bend_patterns()[0].p_value < HINT_LEVEL and overall.p_value < HINT_LEVEL
    return bend.figures["direction"] * float(subject.fit.estimates[1]) * is_shown


def all_clear(subject: Subject) -> Text:
    """What to say where there is no caution. It never passes what was not checked."""
    words, result = subject.words, subject.result
    unchecked = [verdict.code for verdict in result.verdicts if verdict.state == "unchecked"]
    if "outlier" in unchecked:
        return words.say("There are too few rows to judge the model by its residuals.")
    if lack_of_fit_hint(subject):
        verdict = words.say("The checks find no serious problem, though the model may miss some fine detail.")
    elif hint := _hint_of_a_bend(subject):
        verdict = hint
    elif concerns(subject):
        verdict = words.say("The checks find nothing that puts the finding in doubt.")
    elif any(each.code in SYMPTOMS and (each.p_value or 1) < HINT_LEVEL for each in result.verdicts):
        verdict = words.say("The checks find no serious problem.")
    elif subject.fit.n < 15:
        verdict = words.say("The checks find nothing against the model, though so few rows could hide a fault.")
    else:
        verdict = words.say("The checks find nothing against the model.")
    # Means by level have no shape to get wrong.
    has_shape = not all(two_values(result, name) for name in subject.design.numeric_columns)
    gaps = [code for code in unchecked if code != "curvature" or has_shape]
    if gaps == ["autocorrelation"] and (cluster := subject.analysis.cluster):
        name = subject.names.column(cluster)
        assumed = words.say(
            "The intervals assume that each {name} is independent of the rest, which was not checked.", name=name
        )
        return joined(verdict, assumed)
    if gaps == ["autocorrelation"]:
        rows = subject.names.rows(subject.fit.n)
        assumed = words.say("The intervals assume that the {rows} are independent, which was not checked.", rows=rows)
        return joined(verdict, assumed)
    names = [topics(words)[code].lower() for code in gaps]
    return joined(verdict, words.say("They could not cover: {topics}.", topics=words.listing(names)) if gaps else None)


def by_residuals(subject: Subject) -> Text:
    """In brief, for a lecture: the statements without their advice."""
    say, findings = subject.words.say, subject.result.findings
    statements = joined(*(each.statement for each in concerns(subject).values()), lack_of_fit_hint(subject))
    if subject.fit.is_exact or all(finding.code == "extrapolation" for finding in findings):
        return statements or (all_clear(subject) if subject.result.rows else joined())
    spoilers = {"unequal_variance", "autocorrelation"}.difference(subject.result.inference.method.allows_for)
    is_spoilt = any(finding.code in spoilers for finding in findings)
    caution = say("The intervals and p-values may therefore mislead.") if is_spoilt else None
    return joined(say("Use the model with care."), statements, caution)
