"""The calculation table, the coefficients and what they mean."""

from reportgen.document.blocks import Column, Display, Heading, Items, Line, Paragraph, Table
from reportgen.document.lines import relation
from reportgen.document.meaning import LOGS, Meaning
from reportgen.document.pictures import density_note, model_chart
from reportgen.document.scene import Draft, Drafts, Scene
from reportgen.document.sections.derivation import normal_equations
from reportgen.document.tables import number_column
from reportgen.fitting.least_squares import Y
from reportgen.wording.text import Formula, Text, joined
from reportgen.working.estimates import MOST_IN_A_LINE
from reportgen.working.expression import Quantity


def write(scene: Scene) -> Drafts:
    words, design = scene.words, scene.design
    yield from scene.key()
    yield from working(scene)
    if design.has_one_x:
        values = {"y": scene.y_name, "x": scene.x_name}
        caption = (
            words.say("The fitted line of {y} on {x} passes through the point of means (diamond).", **values)
            if design.intercept
            else words.say("The fitted line of {y} on {x}, which extends to the origin.", **values)
        )
        yield scene.figure(
            "fit", joined(caption, density_note(scene)), lambda look: scene.atlas.lines.through_means(look)
        )
    elif "summary" not in scene.sections:
        yield model_chart(scene, "fit")
    yield Heading(words.plain("What the coefficients mean"))
    meaning = Meaning(scene)
    found = sorted(scene.result.inference.coefficients, key=lambda each: not each.regressor.factors)
    plain = [each for each in found if meaning.stands_alone(each.regressor)]
    if len(plain) > 1:
        yield scene.lead_in(meaning.lead_in())
        yield Items(tuple(meaning.statement(each, with_interval=False) for each in plain))
        if others := list(dict.fromkeys(meaning.sentence(each) for each in found if each not in plain)):
            yield Paragraph(joined(*others))
    else:
        yield Items(tuple(dict.fromkeys(map(meaning.sentence, found))))
    if design.response.transform in LOGS:
        yield from _percent_change(scene, meaning)


def calculation_caption(scene: Scene) -> Text:
    return (
        scene.words.say("Deviations from the means, and their products.")
        if scene.q.uses_deviations
        else scene.words.say("The sums for the fit.")
    )


def working(scene: Scene) -> Drafts:
    """From the table to the fitted equation."""
    say, q, estimates = scene.words.say, scene.q, scene.estimates
    if estimates.by_hand or scene.design.has_one_x:
        if q.uses_deviations and q.raw_sums_are_long:
            yield Paragraph(
                say(
                    "The raw sums of squares would be too long for a calculator, "
                    "so we work from deviations about the means."
                )
            )
        yield scene.table("fit", calculation_caption(scene), scene.columns.for_fit())
    if len(q.xs) == 1:
        yield from _one_slope(scene)
    elif estimates.by_hand:
        yield from _two_slopes(scene)
    if estimates.by_matrices:
        yield from _matrices(scene)
    elif not estimates.by_hand and len(q.xs) > 1:
        yield from _stated_solution(scene)
    if scene.fit.p <= MOST_IN_A_LINE:
        yield scene.lead_in(say("The fitted line is:") if scene.design.has_one_x else say("The fitted equation is:"))
        yield lambda: Display((scene.equation(),))


def _means(scene: Scene) -> Drafts:
    say = scene.words.say
    yield scene.lead_in(say("The totals give the weighted means:") if scene.q.w else say("The totals give the means:"))
    yield scene.work(*scene.estimates.means())


def _one_slope(scene: Scene) -> Drafts:
    say, estimates = scene.words.say, scene.estimates
    if not scene.design.intercept:
        yield scene.lead_in(say("For a line through the origin, the totals give the slope directly:"))
        yield scene.work(estimates.slope())
        return
    yield from _means(scene)
    yield scene.lead_in(say("The slope comes first, and the intercept follows from it:"))
    yield scene.work(estimates.slope(), estimates.intercept())


def _two_slopes(scene: Scene) -> Drafts:
    say, estimates = scene.words.say, scene.estimates
    if "derivation" not in scene.sections:
        yield scene.lead_in(say("With this data's sums, the normal equations are:"))
        yield normal_equations(scene)
    yield from _means(scene)
    if sums := estimates.centred_sums():
        yield scene.lead_in(
            say("Taking out the means removes the intercept. It leaves these sums of squares and products:")
        )
        yield scene.work(*sums)
    else:
        yield Paragraph(
            say("The last five totals of the table are $S_{11}$, $S_{22}$, $S_{12}$, $S_{1y}$ and $S_{2y}$.")
        )
    symbols = {"first": scene.q.symbol(1), "second": scene.q.symbol(2)}
    yield scene.lead_in(
        say(
            "Two equations remain, $S_{11} {first} + S_{12} {second} = S_{1y}$ and $S_{12} {first} + S_{22} {second} "
            "= S_{2y}$. Solve them by Cramer's rule:",
            **symbols,
        )
    )
    yield scene.work(*estimates.two_slopes(), estimates.intercept())


def _matrix(scene: Scene, left: str, rows: list[list[Quantity]]) -> Draft:
    def block() -> Display:
        cells = r" \\ ".join(" & ".join(scene.words.number(entry.working) for entry in row) for row in rows)
        sign = relation(*(entry.working for row in rows for entry in row))
        return Display((Line(left, (rf"{sign} \matrix{{{cells}}}",)),))

    return block


def _matrices(scene: Scene) -> Drafts:
    say, q, places = scene.words.say, scene.q, scene.fit.places
    xtx, xty = scene.q.matrix_symbols
    if scene.estimates.by_hand:
        yield Heading(scene.words.plain("The same fit with matrices"))
    yield scene.lead_in(say("The sums of squares and products of the terms form the matrices of the normal equations:"))
    yield _matrix(scene, xtx, [[q.sum(row, column) for column in places] for row in places])
    yield _matrix(scene, xty, [[q.sum(row, Y)] for row in places])
    yield scene.lead_in(say("The inverse has the entries $c_{jk}$, numbered like the coefficients:"))
    yield _matrix(scene, q.inverse_symbol, [[q.inverse(row, column) for column in places] for row in places])
    yield scene.lead_in(
        say(
            "Each row of the product ${product}$ is one coefficient:",
            product=f"{q.notation.vector()} = {q.inverse_symbol} {xty}",
        )
    )
    rows = scene.estimates.matrix_rows()
    yield scene.work(*rows)
    if scene.estimates.is_stepwise and scene.design.intercept and not scene.estimates.by_hand:
        yield from _intercept_from_means(scene)


def _intercept_from_means(scene: Scene) -> Drafts:
    yield scene.lead_in(
        scene.words.say("The fit passes through the means, which gives the intercept from the other coefficients:")
    )
    yield scene.work(scene.estimates.intercept())


def _stated_solution(scene: Scene) -> Drafts:
    words, q, stated = scene.words, scene.q, scene.estimates.stated
    xtx, xty = scene.q.matrix_symbols
    yield Paragraph(
        words.say(
            "The coefficients solve the normal equations ${equations}$. The matrices are too large to work by hand, "
            "so the table gives their solution.",
            equations=f"{xtx} {q.notation.vector()} = {xty}",
        )
    )

    def table() -> Table:
        columns = [
            Column(words.plain("Term"), tuple(map(scene.names.regressor, scene.design.coefficients)), is_numeric=False),
            Column(Formula("j"), tuple(map(str, stated))),
            Column(Formula(q.symbol("j")), tuple(words.number(quantity.short) for quantity in stated.values())),
        ]
        if scene.estimates.is_stepwise:
            columns.append(number_column(words.plain("Unrounded"), scene.fit.estimates, words, q.decimals))
        if any(q.estimate(place).is_carried for place in stated):
            columns.append(
                Column(words.plain("Carried as"), tuple(words.number(q.estimate(place).working) for place in stated))
            )
        return Table("fit", words.say("The coefficients."), tuple(columns))

    yield table
    if scene.fit.p > MOST_IN_A_LINE:
        return
    if scene.design.intercept:
        yield from _intercept_from_means(scene)
    else:
        yield scene.lead_in(words.say("As a check, the solution satisfies the first normal equation:"))
        yield scene.work(scene.estimates.first_normal_equation())


def _percent_change(scene: Scene, meaning: Meaning) -> Drafts:
    for place, regressor in enumerate(scene.design.regressors, 1):
        if (
            meaning.stands_alone(regressor)
            and regressor.factors[0].transform not in LOGS
            and (step := scene.estimates.percent_change(place))
        ):
            yield scene.lead_in(
                scene.words.say(
                    "With a logged response, one more unit of ${x}$ changes the typical (median) value by $c$ per "
                    "cent:",
                    x=scene.q.letter(place),
                )
            )
            yield scene.work(step)
            return
