"""Standard errors, tests, intervals and the analysis of variance."""

from fractions import Fraction

from reportgen.charts.atlas import has_curve, intervals
from reportgen.document.blocks import Column, Heading, Paragraph, Table
from reportgen.document.lines import display, equation
from reportgen.document.meaning import confidence, significance
from reportgen.document.pictures import against, density_note
from reportgen.document.scene import Drafts, Scene
from reportgen.document.tables import number_column
from reportgen.fitting import reals
from reportgen.fitting.distributions import f_critical
from reportgen.fitting.inference import FTest, newey_west_lag
from reportgen.wording.text import Formula, Text, Words, joined
from reportgen.working import inference, variation

MOST_ALL_WORKED = 2  # slopes; beyond that the first stands for the rest
MOST_PLOTTED = 30


def write(scene: Scene) -> Drafts:
    if not scene.has_residuals:
        return
    words, q, design = scene.words, scene.q, scene.design
    yield from scene.key()
    yield from variance(scene)
    yield from _robust_method(scene)
    for place in worked_places(scene):
        yield Heading(
            words.plain("The slope")
            if design.has_one_x
            else words.plain("The coefficient of {term}", term=scene.names.regressor(design.regressors[place - 1]))
        )
        yield from standard_error(scene, place)
        yield from test(scene, place)
        yield from interval(scene, place)
    yield Heading(words.plain("All the coefficients"))
    if design.is_line and not scene.result.inference.is_robust:
        yield scene.lead_in(words.say("The intercept's standard error is:"))
        yield scene.work(inference.std_error(q, 0))
    yield _coefficient_table(scene)
    yield from _charts(scene)
    yield Heading(words.plain("Analysis of variance"))
    yield from anova(scene)
    yield from _term_tests(scene)
    yield scene.lead_in(words.say("Adjusted $R^2$ allows for the number of coefficients:"))
    yield scene.work(variation.adjusted_r_squared(q, words.plain("adj")))
    aic, bic = (
        scene.number(reals.typed(value or 0)) for value in (scene.result.inference.aic, scene.result.inference.bic)
    )
    yield Paragraph(
        words.say(
            "For comparing models of the same response and rows, lower is better: "
            "AIC is about {aic} and BIC about {bic}.",
            aic=aic,
            bic=bic,
        )
    )
    yield from _lack_of_fit(scene)


def worked_places(scene: Scene) -> range:
    return scene.q.xs if len(scene.q.xs) <= MOST_ALL_WORKED else scene.q.xs[:1]


def limit_labels(scene: Scene) -> list[str]:
    return [scene.words.plain("lower"), scene.words.plain("upper")]


def degrees(scene: Scene) -> Text:
    return scene.words.say_count("{count} degree of freedom", "{count} degrees of freedom", scene.fit.df)


def variance(scene: Scene) -> Drafts:
    yield scene.lead_in(
        scene.words.say("The residuals estimate the variance of the errors, with {degrees}:", degrees=degrees(scene))
    )
    yield scene.work(*inference.residual_variance(scene.q))


def _robust_method(scene: Scene) -> Drafts:
    if not scene.result.inference.is_robust:
        return
    say = scene.words.say
    if scene.analysis.standard_errors == "hc3":
        yield scene.lead_in(
            say(
                "The standard errors are robust (HC3): they allow each row its own variance. Their squares are the "
                "diagonal entries $v_{jj}$ of the matrix below, where $𝐌$ is diagonal and holds $e_i^2/(1 − h_i)^2$, "
                "and $h_i$ is the leverage."
            )
        )
    else:
        yield scene.lead_in(
            say(
                "The standard errors are robust (Newey–West): they allow for unequal variance, and for correlation up "
                "to $L = {lag}$ rows apart in time. Their squares are the diagonal entries $v_{jj}$ of the matrix "
                "below, where $𝐌$ holds $e_i e_j (1 − |i − j|/(L + 1))$ within that lag and 0 beyond it.",
                lag=newey_west_lag(scene.fit.n),
            )
        )
    yield display(equation("𝐕", "(𝐗′𝐗)^{−1} 𝐗′𝐌𝐗 (𝐗′𝐗)^{−1}"))
    if scene.q.w:
        yield Paragraph(
            say(
                "In this weighted fit, each row of $𝐗$ and each residual is first multiplied by the square root of "
                "its weight."
            )
        )


def standard_error(scene: Scene, place: int) -> Drafts:
    say = scene.words.say
    if scene.design.has_one_x or scene.result.inference.is_robust:
        yield scene.lead_in(say("The standard error measures how much the estimate would vary from sample to sample:"))
    else:
        yield scene.lead_in(
            say(
                "The standard error uses the coefficient's diagonal entry of ${inverse}$:",
                inverse=scene.q.inverse_symbol,
            )
        )
    yield scene.work(inference.std_error(scene.q, place))


def _decision(scene: Scene, p_value: float) -> Text:
    values: dict[str, Words] = {"level": significance(scene), "p": scene.words.p(p_value)}
    if p_value < scene.result.inference.significance:
        return scene.words.say("The statistic lies beyond it, so we reject $H_0$ at the {level} level ({p}).", **values)
    return scene.words.say(
        "The statistic does not lie beyond it, so we do not reject $H_0$ at the {level} level ({p}).", **values
    )


def test(scene: Scene, place: int) -> Drafts:
    words, q, found = scene.words, scene.q, inference.coefficient(scene.q, place)
    if found.p_value is None:
        return
    yield scene.lead_in(
        words.say(
            "To test $H_0: {parameter} = 0$ against $H_1: {parameter} ≠ 0$:",
            parameter=q.symbol(place, is_estimate=False),
        )
    )
    yield scene.work(inference.t_statistic(q, place))
    critical = words.relation("t*", inference.critical_t(q).short)
    yield Paragraph(
        joined(
            words.say(
                "With {degrees}, the two-sided critical value is {critical}.", degrees=degrees(scene), critical=critical
            ),
            _decision(scene, found.p_value),
        )
    )


def critical_value(scene: Scene) -> Formula:
    """Call it only once the digits are settled."""
    return scene.words.relation("t*", inference.critical_t(scene.q).working)


def interval(scene: Scene, place: int) -> Drafts:
    yield lambda: scene.lead_in(
        scene.words.say(
            "With {critical}, the {level} confidence interval has these limits:",
            critical=critical_value(scene),
            level=confidence(scene),
        )
    )
    yield scene.work(*inference.interval(scene.q, place, limit_labels(scene)))


def _coefficient_table(scene: Scene) -> Table:
    words, found = scene.words, scene.result.inference.coefficients
    numbers = [
        (words.plain("Estimate"), [each.estimate for each in found]),
        (words.plain("Std. error"), [each.std_error for each in found]),
        (Formula("t"), [each.statistic for each in found]),
        (words.plain("Lower"), [each.conf_low for each in found]),
        (words.plain("Upper"), [each.conf_high for each in found]),
    ]
    columns = [number_column(header, values, words, scene.analysis.decimals) for header, values in numbers]  # type: ignore[arg-type]
    columns.insert(3, Column(Formula("p"), tuple(words.p_cell(each.p_value) for each in found)))
    terms = Column(
        words.plain("Term"), tuple(scene.names.regressor(each.regressor) for each in found), is_numeric=False
    )
    caption = words.say("The coefficients, with their tests and {level} confidence limits.", level=confidence(scene))
    return Table(
        "coefficients",
        caption,
        (terms, *columns),
        words.say("The standard errors are robust.") if scene.result.inference.is_robust else None,
    )


def _charts(scene: Scene) -> Drafts:
    words, design = scene.words, scene.design
    if has_curve(design) and not design.levels:
        caption = words.say(
            "The fit of {y} on {x}, with its {level} confidence band (shaded).",
            level=confidence(scene),
            **against(scene),
        )
        wide = (
            None
            if design.weights
            else words.say("The dashed lines bound the prediction interval for one new observation.")
        )
        yield scene.figure(
            "bands", joined(caption, wide, density_note(scene)), lambda look: scene.atlas.curves.bands(look)
        )
    elif 1 < len(scene.q.xs) <= MOST_PLOTTED:
        slopes = scene.result.inference.coefficients[design.intercept :]
        names = [scene.names.regressor(each.regressor) for each in slopes]
        scales = [
            1 if all(factor.level is not None for factor in each.regressor.factors) else scene.q.spread(place)
            for place, each in enumerate(slopes, 1)
        ]
        values = [
            (float(each.estimate * scale), float((each.conf_low or 0) * scale), float((each.conf_high or 0) * scale))
            for each, scale in zip(slopes, scales, strict=True)
        ]
        label = words.plain("Difference in fitted {y}", y=scene.y_name)
        caption = joined(
            words.say(
                "Each coefficient with its {level} interval. One that crosses the dashed line includes zero.",
                level=confidence(scene),
            ),
            words.say("A numeric term's is scaled to one SD of that term.") if design.numeric_columns else None,
        )
        yield scene.figure(
            "coefficients", caption, lambda look: intervals(look, label, names, values, 0), lines=len(names)
        )


def _f_decision(scene: Scene, found: FTest) -> Text:
    critical = reals.typed(f_critical(float(scene.result.inference.significance), found.df_top, found.df_bottom))
    value = scene.words.relation("F*", scene.shown(critical))
    first = scene.words.say(
        "With {top} and {bottom} degrees of freedom, the critical value is {critical}.",
        top=found.df_top,
        bottom=found.df_bottom,
        critical=value,
    )
    return joined(first, _decision(scene, found.p_value))


def anova(scene: Scene) -> Drafts:
    words, fit, found = scene.words, scene.fit, scene.result.inference.overall
    decimals = scene.analysis.decimals
    squares: list[Fraction | None] = [fit.ss_regression / fit.df_model, fit.variance, None]
    columns = [
        Column(
            words.plain("Source"),
            (words.plain("Regression"), words.plain("Residual"), words.plain("Total")),
            is_numeric=False,
        ),
        Column(words.plain("df"), tuple(map(str, (fit.df_model, fit.df, fit.df_model + fit.df)))),
        number_column(
            words.plain("Sum of squares"), [fit.ss_regression, fit.ss_residual, fit.ss_total], words, decimals
        ),
        number_column(words.plain("Mean square"), squares, words, decimals),
    ]
    is_robust = scene.result.inference.is_robust
    if found and not is_robust:
        columns += [
            Column(Formula("F"), (scene.number(found.statistic), "", "")),
            Column(Formula("p"), (words.p_cell(found.p_value), "", "")),
        ]
    adds_up = (
        scene.shown(fit.ss_regression).value + scene.shown(fit.ss_residual).value == scene.shown(fit.ss_total).value
    )
    notes = joined(
        None if scene.design.intercept else words.say("The sums of squares are uncentred."),
        None
        if adds_up
        else words.say("The totals come from unrounded values, so the printed cells may not add up to them exactly."),
    )
    yield Table("anova", words.say("Analysis of variance."), tuple(columns), notes or None)
    if found is None:
        return
    hypothesis = (
        words.say("The $F$ test has $H_0$: every coefficient but the intercept is zero.")
        if scene.design.intercept
        else words.say("The $F$ test has $H_0$: every coefficient is zero.")
    )
    if is_robust:
        wald = words.say(
            "Wald's form, from the robust variances, gives {statistic}.",
            statistic=words.relation("F", scene.shown(found.statistic)),
        )
        yield Paragraph(joined(hypothesis, wald, _f_decision(scene, found)))
        return
    yield scene.lead_in(hypothesis)
    yield scene.work(inference.f_statistic(scene.q))
    yield Paragraph(_f_decision(scene, found))


def _term_tests(scene: Scene) -> Drafts:
    words, design = scene.words, scene.design
    terms = design.term_places()
    tests = [
        (places, found) for places in terms if len(places) > 1 and (found := scene.result.inference.joint_test(places))
    ]
    if not tests or len(terms) == 1:
        return
    columns = (
        Column(
            words.plain("Term"),
            tuple(scene.names.term(tuple(design.coefficients[at] for at in places)) for places, _ in tests),
            is_numeric=False,
        ),
        Column(words.plain("df"), tuple(str(found.df_top) for _, found in tests)),
        number_column(Formula("F"), [found.statistic for _, found in tests], words, scene.analysis.decimals),
        Column(Formula("p"), tuple(words.p_cell(found.p_value) for _, found in tests)),
    )
    yield Table("terms", words.say("Tests that all of a term's coefficients are zero, given the other terms."), columns)


def _lack_of_fit(scene: Scene) -> Drafts:
    words, repeats = scene.words, scene.result.repeats
    if not (repeats and repeats.test) or scene.result.inference.is_robust:
        return
    symbols = [scene.q.squares_symbol(subscript) for subscript in (words.plain("lack"), words.plain("pure"))]
    yield Heading(words.plain("Lack of fit"))
    yield scene.lead_in(
        words.say(
            "The rows have $m = {count}$ distinct settings of the predictors. Variation among rows that share one is "
            "pure error, ${pure}$, which no model could explain. The rest of the residual variation is lack of fit, "
            "and $H_0$ says that it is only chance:",
            count=str(repeats.distinct),
            pure=symbols[1],
        )
    )
    yield scene.work(*inference.lack_of_fit(scene.q, symbols))
    yield Paragraph(_f_decision(scene, repeats.test))
