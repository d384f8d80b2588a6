"""From the sum of squared errors to the normal equations and their solution."""

from reportgen.document.blocks import Display, Heading, Line, Paragraph
from reportgen.document.lines import display, equation, relation, signed_sum
from reportgen.document.scene import Draft, Drafts, Scene
from reportgen.document.sections.model import kind_of, linear_terms
from reportgen.fitting.least_squares import ONE, Y
from reportgen.working.estimates import MOST_FOR_MATRICES
from reportgen.working.expression import Quantity


def write(scene: Scene) -> Drafts:
    say = scene.words.say
    yield from scene.key() if scene.fit.p <= MOST_FOR_MATRICES else ()
    is_first = scene.first_time("derivation", kind_of(scene))
    if is_first:
        yield from _theory(scene)
    if scene.fit.p <= MOST_FOR_MATRICES:
        if is_first:
            yield Heading(scene.words.plain("The normal equations for this data"))
        yield scene.lead_in(say("With this data's sums, the normal equations are:"))
        yield normal_equations(scene)


def _theory(scene: Scene) -> Drafts:
    say, q, design = scene.words.say, scene.q, scene.design
    w = "w_i " if q.w else ""
    error = " − ".join(["y_i", *linear_terms(scene, is_estimate=False, row="i")])
    aim = (
        say(
            "Weighted least squares chooses the coefficients that make the weighted sum of squared errors as small as "
            "possible:"
        )
        if q.w
        else say("Least squares chooses the coefficients that make the sum of squared errors as small as possible:")
    )
    yield scene.lead_in(aim)
    yield display(equation("S", f"Σ {w}ε_i^2", f"Σ {w}({error})^2"))
    yield scene.lead_in(say("At the minimum, the derivative of $S$ with respect to each coefficient is zero:"))
    place, x = (1, "x_i") if len(q.xs) == 1 else ("j", "x_{ij}")
    factors = ([(0, "")] if design.intercept else []) + [(place, x)]
    yield display(
        *(
            equation(rf"\frac{{∂S}}{{∂{q.symbol(index, is_estimate=False)}}}", f"−2 Σ {w}{factor}({error})", "0")
            for index, factor in factors
        )
    )
    if len(q.xs) > 1:
        xtx, xty = scene.q.matrix_symbols
        yield scene.lead_in(
            say(
                "These are the normal equations, one for each coefficient. Let $𝐗$ have a row for each observation "
                "and a column for each coefficient. Then the equations and their solution are:"
            )
        )
        yield display(
            equation(f"{xtx} {q.notation.vector()}", xty), equation(q.notation.vector(), f"{q.inverse_symbol} {xty}")
        )
        if q.w:
            yield Paragraph(say("The diagonal matrix $𝐖$ holds the weights."))
    elif design.intercept:
        yield from _solution(scene)
    else:
        yield scene.lead_in(say("This one normal equation gives the slope:"))
        yield display(equation(q.symbol(1), rf"\frac{{Σ {w}x_i y_i}}{{Σ {w}x_i^2}}"))


def _solution(scene: Scene) -> Drafts:
    say, q = scene.words.say, scene.q
    w, size = ("w_i ", "Σ w_i") if q.w else ("", "n")
    a, b = q.symbol(0), q.symbol(1)
    yield scene.lead_in(say("Summing term by term gives the two normal equations that the estimates must satisfy:"))
    yield display(
        equation(f"Σ {w}y_i", f"{a} {size} + {b} Σ {w}x_i" if q.w else f"n {a} + {b} Σ x_i"),
        equation(f"Σ {w}x_i y_i", f"{a} Σ {w}x_i + {b} Σ {w}x_i^2"),
    )
    yield scene.lead_in(
        say("Divide the first by ${size}$. It shows that the line passes through the point of means:", size=size)
    )
    yield display(equation(a, f"ȳ − {b} x̄"))
    yield scene.lead_in(say("Put that into the second, and collect the terms in the slope:"))
    count = f"({size})" if q.w else size
    yield display(
        equation(f"Σ {w}x_i y_i", f"(ȳ − {b} x̄) {count} x̄ + {b} Σ {w}x_i^2"),
        equation(
            b,
            rf"\frac{{Σ {w}x_i y_i − {count} x̄ ȳ}}{{Σ {w}x_i^2 − {count} x̄^2}}",
            rf"\frac{{Σ {w}(x_i − x̄)(y_i − ȳ)}}{{Σ {w}(x_i − x̄)^2}}",
            r"\frac{S_{xy}}{S_{xx}}",
        ),
    )


def normal_equations(scene: Scene) -> Draft:
    """In raw sums, or about the means where those are too long."""
    q, number = scene.q, scene.words.number
    rows: list[tuple[Quantity, list[tuple[Quantity | None, int]]]]
    if q.design.intercept and q.raw_sums_are_long:
        rows = [(q.mean(Y), [(None, ONE), *((q.mean(place), place) for place in q.xs)])]
        rows += [(q.centred(row, Y), [(q.centred(*sorted((row, place))), place) for place in q.xs]) for row in q.xs]
    else:
        rows = [(q.sum(row, Y), [(q.sum(row, place), place) for place in q.fit.places]) for row in q.fit.places]

    def line(left: Quantity, terms: list[tuple[Quantity | None, int]]) -> Line:
        sign = relation(left.working, *(factor.working for factor, _ in terms if factor))
        written = [f"{number(factor.working) if factor else ''} {q.symbol(place)}".strip() for factor, place in terms]
        return Line(number(left.working), (f"{sign} {signed_sum(written)}",))

    return lambda: Display(tuple(line(*row) for row in rows))
