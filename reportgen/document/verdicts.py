"""The verdicts in words: on each assumption, by R², and by the residuals."""

from fractions import Fraction
from typing import NamedTuple

from reportgen.document.blocks import Paragraph
from reportgen.document.scene import Scene
from reportgen.fitting.design import Factor
from reportgen.fitting.findings import Verdict
from reportgen.fitting.normality import MOST_FOR_SHAPIRO
from reportgen.wording.catalogue import Wording
from reportgen.wording.text import Formula, Text, Words, joined

STRONG, MODERATE = Fraction(64, 100), Fraction(25, 100)  # R², for r of 0.8 and 0.5
MOST_ROWS_NAMED = 3


class Judgement(NamedTuple):
    statement: Text
    evidence: Words | None = None
    advice: Words | None = None


def topics(words: Wording) -> dict[str, str]:
    return {
        "curvature": words.plain("Shape"),
        "unequal_variance": words.plain("Spread"),
        "non_normal": words.plain("Normality"),
        "autocorrelation": words.plain("Independence"),
        "outlier": words.plain("Outliers"),
        "influential": words.plain("Influence"),
        "collinearity": words.plain("Collinearity"),
        "exact_fit": words.plain("Exact fit"),
        "extrapolation": words.plain("Extrapolation"),
    }


def judgement(scene: Scene, verdict: Verdict) -> Judgement:
    found = _JUDGES[verdict.code](scene, verdict)
    if verdict.state == "unchecked":
        is_unordered = verdict.code == "autocorrelation" and scene.result.order is None
        reason = (
            scene.words.say("Not checked: the rows have no time order.")
            if is_unordered
            else scene.words.say("Not checked: there are too few rows or distinct values.")
        )
        return Judgement(reason)
    return found if verdict.is_raised else found._replace(advice=_why_not_raised(scene, verdict))


def _why_not_raised(scene: Scene, verdict: Verdict) -> Text | None:
    """For evidence that looks stronger than its verdict."""
    if verdict.code == "influential":
        is_large = verdict.figures["cooks_distance"] > 1
        return (
            scene.words.say("That is large, but chance alone often gives as much in a small sample.")
            if is_large
            else None
        )
    if verdict.p_value is None or verdict.p_value >= 0.1:
        return None
    if verdict.p_value < verdict.level:
        return scene.words.say("The pattern is real, but too small to matter.")
    return scene.words.say("That is a hint, but too weak to count as a finding.")


def _p(scene: Scene, verdict: Verdict) -> Formula:
    return scene.words.p(1.0 if verdict.p_value is None else verdict.p_value)


def _figure(scene: Scene, verdict: Verdict, name: str) -> str:
    return scene.words.brief(verdict.figures.get(name, 0.0))


def _rows(scene: Scene, verdict: Verdict) -> str:
    return (
        scene.words.listing([scene.names.row(place) for place in verdict.rows], MOST_ROWS_NAMED) if verdict.rows else ""
    )


def _curvature(scene: Scene, verdict: Verdict) -> Judgement:
    say = scene.words.say
    statement = say("No marked bend shows in the residuals.")
    if verdict.is_raised and verdict.columns:
        statement = say(
            "The residuals bend with {name}, so the model misses some of the shape.",
            name=scene.names.column(verdict.columns[0]),
        )
    elif verdict.is_raised:
        statement = say("The residuals follow a pattern, so the model misses some of the shape.")
    advice = say("Try a power or a logarithm of a predictor, or add a missing term.")
    if any(other.code == "influential" and other.p_value is not None for other in scene.result.findings):
        advice = say("Look at the influential rows first: one row can make a bend.")
    return Judgement(
        statement,
        say(
            "The strongest test for a missing curve gives {p}, allowing for the number of tests.", p=_p(scene, verdict)
        ),
        advice,
    )


def _variance(scene: Scene, verdict: Verdict) -> Judgement:
    say = scene.words.say
    statement = (
        say("The residuals spread more widely in some parts of the data than in others.")
        if verdict.is_raised
        else say("No marked change shows in the spread of the residuals.")
    )
    advice = say(
        "The classical intervals may mislead. Try robust standard errors, weights, or a logarithm of the response."
    )
    if scene.design.response.transform or scene.design.weights:
        advice = say("The classical intervals may mislead. Try robust standard errors.")
    if scene.result.inference.is_robust:
        advice = say("The robust standard errors allow for this, but the intervals for a new observation do not.")
    return Judgement(statement, say("Glejser's test of their size gives {p}.", p=_p(scene, verdict)), advice)


def _normality(scene: Scene, verdict: Verdict) -> Judgement:
    say = scene.words.say
    statement = (
        say("The residuals are not normal in shape.")
        if verdict.is_raised
        else say("The residuals show no marked departure from a normal shape.")
    )
    evidence = say(
        "The {test} test gives {p}, with skewness {skewness} and excess kurtosis {kurtosis}.",
        test="Shapiro–Wilk" if scene.fit.n <= MOST_FOR_SHAPIRO else "Jarque–Bera",
        p=_p(scene, verdict),
        skewness=_figure(scene, verdict, "skewness"),
        kurtosis=_figure(scene, verdict, "kurtosis"),
    )
    apart = say("This leaves out {rows}.", rows=_rows(scene, verdict)) if verdict.rows else None
    remedy = None if scene.design.response.transform else say("Try a transform of the response.")
    advice = joined(say("Intervals for a new observation suffer most."), remedy)
    return Judgement(statement, joined(evidence, apart), advice)


def _independence(scene: Scene, verdict: Verdict) -> Judgement:
    say = scene.words.say
    statement = (
        say("Residuals that are neighbours in time are correlated.")
        if verdict.is_raised
        else say("No marked correlation shows between neighbours in time.")
    )
    evidence = say(
        "The Durbin–Watson statistic is {value}, with {p}.",
        value=_figure(scene, verdict, "durbin_watson"),
        p=_p(scene, verdict),
    )
    advice = say(
        "The standard errors assume independence and may mislead. Try Newey–West errors, or model the trend or season."
    )
    if scene.analysis.standard_errors == "hac":
        advice = say("The Newey–West standard errors allow for this, but the intervals for a new observation do not.")
    return Judgement(statement, evidence, advice)


def _outliers(scene: Scene, verdict: Verdict) -> Judgement:
    say = scene.words.say
    statement = say("No row lies unexpectedly far from the fit.")
    if verdict.is_raised:
        statement = scene.words.say_count(
            "One row lies far from the fit: {rows}.",
            "Several rows lie far from the fit: {rows}.",
            len(verdict.rows),
            rows=_rows(scene, verdict),
        )
    evidence = say(
        "The most extreme studentised residual is {value}; allowing for the number of rows, {p}.",
        value=_figure(scene, verdict, "studentised"),
        p=_p(scene, verdict),
    )
    return Judgement(statement, evidence, say("Check for a mistake or a special cause before leaving any row out."))


def _influence(scene: Scene, verdict: Verdict) -> Judgement:
    words, rows = scene.words, _rows(scene, verdict)
    statement = words.say("No remote or outlying row controls the fit.")
    if verdict.is_raised:
        statement = words.say_count(
            "The fit leans heavily on one row: {rows}.",
            "The fit leans heavily on a few rows: {rows}.",
            len(verdict.rows),
            rows=rows,
        )
    if "cooks_distance" not in verdict.figures:
        evidence = words.say(
            "With a leverage of 1, a row draws the fit through itself, "
            "and its Cook's distance and standardised residual are undefined."
        )
        return Judgement(statement, evidence, words.say("Collect more rows like it before relying on the fit there."))
    evidence = words.say(
        "Cook's distance reaches {value}, in a row with leverage {leverage}.",
        value=_figure(scene, verdict, "cooks_distance"),
        leverage=_figure(scene, verdict, "leverage"),
    )
    return Judgement(statement, evidence, words.say("Fit again without any such row, and report both fits."))


def _collinearity(scene: Scene, verdict: Verdict) -> Judgement:
    words = scene.words
    statement = words.say("The predictors do not overlap enough to blur their coefficients badly.")
    if verdict.is_raised:
        names = words.listing([scene.names.column(name) for name in verdict.columns])
        statement = words.say(
            "Other predictors carry nearly the same information as {names}, "
            "so the separate coefficients are uncertain.",
            names=names,
        )
    evidence = words.say("The largest variance inflation factor is {value}.", value=_figure(scene, verdict, "vif"))
    return Judgement(statement, evidence, words.say("Drop or combine predictors if the separate coefficients matter."))


def _exact(scene: Scene, verdict: Verdict) -> Judgement:
    say = scene.words.say
    if scene.fit.df:
        statement = say(
            "The model passes through every point. With no residual variation, tests and diagnostics are undefined."
        )
    else:
        statement = say(
            "With as many coefficients as rows, the model must pass through every point. "
            "The residual standard deviation, tests and intervals are undefined."
        )
    return Judgement(statement)


def extrapolation(scene: Scene, place: int) -> Text:
    prediction, names = scene.result.predictions[place], scene.names
    if not prediction.outside:
        return scene.words.say(
            "The prediction at {point} is an extrapolation: no row in the data has such a combination of values.",
            point=names.point(place),
        )
    name = prediction.outside[0]
    values = scene.result.table.numbers(name).values
    low, high = (names.value(name, float(end)) for end in (values.min(), values.max()))
    return scene.words.say(
        "The prediction at {point} is an extrapolation: in the data, {name} runs only from {low} to {high}.",
        point=names.point(place),
        name=names.column(name),
        low=low,
        high=names.amount(high, Factor(name)),
    )


def _extrapolation(scene: Scene, verdict: Verdict) -> Judgement:
    several = scene.words.say("{count} of the predictions are extrapolations beyond the data.", count=len(verdict.rows))
    return Judgement(several if len(verdict.rows) > 1 else extrapolation(scene, verdict.rows[0]))


_JUDGES = {
    "curvature": _curvature,
    "unequal_variance": _variance,
    "non_normal": _normality,
    "autocorrelation": _independence,
    "outlier": _outliers,
    "influential": _influence,
    "collinearity": _collinearity,
    "exact_fit": _exact,
    "extrapolation": _extrapolation,
}


def share_explained(scene: Scene) -> Text:
    words, fit = scene.words, scene.fit
    values: dict[str, Words] = {
        "share": words.percent(fit.r_squared, hedged=True),
        "name": scene.y_name,
        "value": words.relation("R^2", scene.q.r_squared.short),
    }
    if not scene.design.intercept:
        return words.say(
            "The model accounts for {share} of the sum of squares of {name} about zero (uncentred {value}).", **values
        )
    if scene.design.weights:
        return words.say("The model accounts for {share} of the weighted variation in {name} ({value}).", **values)
    return words.say("The model accounts for {share} of the variation in {name} ({value}).", **values)


def by_r_squared(scene: Scene) -> Paragraph:
    say, share = scene.words.say, scene.fit.r_squared
    if not scene.design.intercept:
        verdict = say(
            "An uncentred $R^2$ is often high even for a poor fit, "
            "and cannot be compared with that of a model with an intercept."
        )
    elif not scene.fit.df:
        verdict = say("That is forced by the number of rows, and says nothing about the model.")
    elif share >= STRONG:
        verdict = say("By this measure it suits the data well.")
    elif share >= MODERATE:
        verdict = say("By this measure it suits the data only in part.")
    else:
        verdict = say("By this measure it describes the data poorly.")
    return Paragraph(joined(share_explained(scene), verdict), label=scene.words.plain("Verdict by R²."))


def concerns(scene: Scene) -> list[Text]:
    """What the residuals and the predictors show, influence first since it can cause the rest."""
    found = {verdict.code: verdict for verdict in scene.result.findings if verdict.code != "extrapolation"}
    statements = {code: judgement(scene, verdict).statement for code, verdict in found.items()}
    if (
        "outlier" in found
        and "influential" in found
        and found["outlier"].rows == found["influential"].rows
        and len(found["outlier"].rows) == 1
    ):
        del statements["outlier"]
        statements["influential"] = scene.words.say(
            "One row lies far from the others' fit and pulls hard on it: {rows}.", rows=_rows(scene, found["outlier"])
        )
    return [statements[code] for code in sorted(statements, key=lambda code: code != "influential")]


def by_residuals(scene: Scene) -> Paragraph:
    say, found = scene.words.say, concerns(scene)
    if scene.fit.is_exact:
        verdict = joined(*found)
    elif found:
        allowed_for = {"classical": (), "hc3": ("unequal_variance",), "hac": ("unequal_variance", "autocorrelation")}
        spoilers = {"unequal_variance", "autocorrelation"}.difference(allowed_for[scene.analysis.standard_errors])
        is_spoilt = any(finding.code in spoilers for finding in scene.result.findings)
        caution = say("The intervals and p-values may therefore mislead.") if is_spoilt else None
        verdict = joined(say("Use the model with care."), *found, caution)
    elif any(verdict.code == "outlier" and verdict.state == "unchecked" for verdict in scene.result.verdicts):
        verdict = say("There are too few rows to judge the model by its residuals.")
    elif scene.fit.n < 15:
        verdict = say("The checks find nothing against the model, though so few rows could hide a fault.")
    else:
        verdict = say("The checks find nothing against the model.")
    return Paragraph(verdict, label=scene.words.plain("Verdict by the residuals."))
