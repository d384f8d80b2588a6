"""Estimating the response at given points, with an interval, and saying whether to trust it."""

from fractions import Fraction

from reportgen.config.worksheet import QuestionKeys
from reportgen.data.typed_answers import multiple_in
from reportgen.document.blocks import Paragraph
from reportgen.document.drafts import Draft, lead_in
from reportgen.document.outline import MOST_ROWS
from reportgen.exercises.derivation import UnanswerableError
from reportgen.exercises.meanings import amount, share_explained
from reportgen.exercises.question import Part, Question
from reportgen.exercises.questions.inference import limits
from reportgen.exercises.questions.line import likely_slips
from reportgen.exercises.solver import Solver
from reportgen.fitting.design import Factor
from reportgen.fitting.moments import ONE
from reportgen.fitting.summarised import lacking, summary_of
from reportgen.fitting.transforms import in_own_units
from reportgen.i18n.text import Text, joined
from reportgen.maths.expression import Constant, Quantity, sqrt
from reportgen.maths.formula import upright
from reportgen.prose.suitability import MODERATE, STRONG
from reportgen.working.quantities import subscripted

MOST_POINTS = 4


def _positions(solver: Solver) -> range:
    if not 0 < (count := len(solver.context.result.predictions)) <= MOST_POINTS:
        raise UnanswerableError(f"needs 1 to {MOST_POINTS} points under the key 'predict'")
    return range(count)


def _where(solver: Solver) -> dict[str, str]:
    names, design = solver.context.names, solver.design
    points = list(map(names.point, _positions(solver)))
    listed = solver.words.listing(points) if len(design.columns) == 1 else solver.words.plain("; ").join(points)
    return {"y": names.column(design.response.column), "point": listed}


def _unit(solver: Solver) -> str | None:
    return solver.context.names.unit(Factor(solver.design.response.column))


def _in_which_unit(solver: Solver) -> Text | None:
    """Sentences write thousands out, so a student could fairly answer either way."""
    unit = _unit(solver)
    return solver.words.say("Answer in {unit}.", unit=str(unit)) if multiple_in(unit) > 1 else None


def _x_written_out(solver: Solver, position: int) -> dict[str, Fraction]:
    """What 150,000 gives, put in where x is 150."""
    design = solver.design
    if not design.is_line or design.response.transform:
        return {}
    multiple = multiple_in(solver.context.names.unit(design.regressors[0].factors[0]))
    x = solver.point(position).xs[1].value * multiple
    return {solver.words.plain("x put in with the wrong unit"): solver.stated(ONE).value + solver.stated(1).value * x}


def _own_units(solver: Solver, name: str, fitted: Quantity) -> Quantity | None:
    """None where the transform can give no such value."""
    response = solver.design.response
    if response.transform is None:
        return fitted
    if in_own_units(fitted.value, response.transform) is None:
        return None
    lead = solver.words.say("Undoing the transform gives a typical (median) value in the response's own units:")
    symbol, line = upright(solver.context.names.column(response.column)), response.transform.undone(fitted)
    return solver.derive(f"{name}_own_units", symbol, line, lead=lead if name[-1].isdigit() else None)


def predict(solver: Solver, _: QuestionKeys) -> Question:
    context, words, positions = solver.context, solver.words, _positions(solver)
    coefficients = [solver.stated(index) for index in reversed(solver.fit.indices)]
    solution, parts = solver.working(*coefficients), []
    lines = {} if solver.design.response.transform else likely_slips(solver)
    for position in positions:
        point, where, fitted = solver.point(position), context.names.point(position), solver.prediction(position)
        answer = _own_units(solver, point.name, fitted)
        solution += [lead_in(words.say("At {point}:", point=where)), *solver.working(answer or fitted)]
        if point.prediction.outside and solver.kind == "rows":
            solution.append(Paragraph(words.say("This point is outside the data, so the model may not hold there.")))
        if answer:
            slips = {cause: line.intercept + line.slope * point.prediction.row[-1] for cause, line in lines.items()}
            name = words.plain("Prediction at {point}", point=where)
            parts.append(Part(answer, name, slips, unit=_unit(solver), rarer_slips=_x_written_out(solver, position)))
    text = joined(words.say("Estimate the value of {y} when {point}.", **_where(solver)), _in_which_unit(solver))
    return Question(text, len(positions), 3 * len(positions), solution, solver.needs(*coefficients), parts)


def interval(solver: Solver, _: QuestionKeys) -> Question:
    context, words, positions = solver.context, solver.words, _positions(solver)
    solver.check_classical()
    if solver.design.weights:
        raise UnanswerableError("needs a fit with no weights")
    solution: list[Draft] = []
    parts: list[Part] = []
    response = solver.design.response
    for position in positions:
        name, where, fitted = solver.point(position).name, context.names.point(position), solver.prediction(position)
        symbol = subscripted(solver.q.se, words.term("subscript", "new"))
        line = sqrt(solver.variance() * (Constant(1) + solver.leverage(position)))
        ends = limits(solver, f"{name}_pred", fitted, solver.derive(f"{name}_pred_std_error", symbol, line))
        low, high = (
            _own_units(solver, f"{name}_pred_{side}", end) for side, end in zip(("low", "high"), ends, strict=True)
        )
        if not (low and high) or (
            response.transform and response.transform.has_pole and ends[0].value * ends[1].value < 0
        ):
            raise UnanswerableError(f"has a limit at {where} that the response's transform cannot give")
        solution += [
            *solver.working(*map(solver.stated, solver.fit.indices), solver.variance()),
            lead_in(words.say("At {point}:", point=where)),
            *solver.working(fitted, *ends, low, high),
        ]
        low, high = sorted((low, high), key=lambda end: end.value)
        meaning = words.say(
            "We are {level} confident that one new value of {y} at {point} will lie between {low} and {high}.",
            level=context.confidence,
            y=context.names.column(response.column),
            point=where,
            low=amount(solver, low, Factor(response.column)),
            high=amount(solver, high, Factor(response.column)),
        )
        solution.append(Paragraph(meaning))
        parts += [
            Part(low, words.plain("Lower limit at {point}", point=where), is_delicate=True, unit=_unit(solver)),
            Part(high, words.plain("Upper limit at {point}", point=where), is_delicate=True, unit=_unit(solver)),
        ]
    text = words.say(
        "Find a {level} prediction interval for one new value of {y} at {point}.",
        level=context.confidence,
        **_where(solver),
    )
    given = solver.needs(*(part.quantity for part in parts))
    return Question(
        joined(text, _in_which_unit(solver)), 4 * len(positions), 7 * len(positions), solution, given, parts
    )


def _ranges(solver: Solver) -> Text:
    result, names = solver.context.result, solver.context.names
    if not solver.design.numeric_columns:
        raise UnanswerableError("needs a numeric predictor, whose range a point can leave")
    if (summary := summary_of(result)) and summary.min_x is None:
        raise UnanswerableError("needs the range of x. Add min_x and max_x to data.summary")
    sentences = []
    for column in solver.design.numeric_columns:
        values = result.rows.table.numbers(column).values if result.rows else result.extent(Factor(column))
        ends = (names.value(column, float(end)) for end in (min(values), max(values)))
        low, high = (names.amount(str(end), Factor(column)) for end in ends)
        x = names.column(column)
        sentences.append(solver.words.say("In the data, {x} runs from {low} to {high}.", x=x, low=low, high=high))
    return joined(*sentences)


def _trust(solver: Solver, position: int) -> Text:
    context, say = solver.context, solver.words.say
    found, where = context.result.predictions[position], context.names.point(position)
    if found.outside:
        return say(
            "The estimate at {point} is not reliable. It is an extrapolation: "
            "nothing shows that the relation holds beyond the data.",
            point=where,
        )
    if found.is_unusual:
        return say(
            "At {point}, each value is within its range, but the data hold no such combination. "
            "Accept either verdict, if it is reasoned.",
            point=where,
        )
    if lacking(context.result):
        return say("The estimate at {point} is an interpolation, so it is reliable if the fit is close.", point=where)
    share = solver.r_squared().value
    if share >= STRONG and solver.design.intercept:
        return say("The estimate at {point} is an interpolation from a close fit, so it is reliable.", point=where)
    if share >= MODERATE:
        return say(
            "The estimate at {point} is an interpolation, but this fit makes it only a rough guide.", point=where
        )
    return say(
        "The estimate at {point} is an interpolation, but the fit is too weak for it to be reliable.", point=where
    )


def reliability(solver: Solver, _: QuestionKeys) -> Question:
    say, positions, ranges = solver.words.say, _positions(solver), _ranges(solver)
    is_visible = solver.kind == "rows" and solver.fit.n <= MOST_ROWS
    is_inside = not all(each.outside for each in solver.context.result.predictions)
    has_share = is_inside and not lacking(solver.context.result)
    uses = [solver.r_squared()] if has_share else []
    facts = joined(ranges, share_explained(solver) if has_share else None)
    verdicts = [Paragraph(_trust(solver, position)) for position in positions]
    if is_inside and is_visible and any(each.code == "curvature" for each in solver.context.result.findings):
        verdicts.append(Paragraph(say("Also credit a student who distrusts the estimate because the data curve.")))
    return Question(
        say("Would an estimate of {y} at {point} be reliable? Give your reasons.", **_where(solver)),
        points=2,
        room=2 + len(positions),
        solution=[*solver.working(*uses), Paragraph(facts), *verdicts],
        given=[*solver.needs(*uses), *([] if is_visible else [Paragraph(ranges)])],
        credits=[say("comparing with the range of the data"), say("a verdict that follows from the reasons")],
    )
