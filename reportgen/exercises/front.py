"""What lets a paper stand alone: its symbols, and a box of formulas."""

from collections.abc import Iterable

from reportgen.document.blocks import Block, Paragraph, Quotation
from reportgen.document.drafts import Draft
from reportgen.document.symbols import symbol_key
from reportgen.exercises.solver import Solver
from reportgen.fitting.moments import Y
from reportgen.i18n.text import Text, joined
from reportgen.maths.expression import Quantity, Variable
from reportgen.maths.formula import Formula
from reportgen.maths.markup import formula
from reportgen.maths.written import in_symbols
from reportgen.working.estimates import linear
from reportgen.working.step import Step

_NOT_FORMULAS = ("fitted_1", "residual_1", "group_", "df_", "mean_", "sigma")  # particular, or common knowledge


def _model(solver: Solver) -> Text:
    q = solver.q
    xs = {index: Variable(formula(q.letter(index))) for index in q.xs}

    def side(*, is_estimate: bool) -> Formula:
        symbols = {index: formula(q.symbol(index, is_estimate=is_estimate)) for index in solver.fit.indices}
        letters = {index: Quantity(symbol, q.n.value, q.n.short) for index, symbol in symbols.items()}
        return in_symbols(linear(q, letters, xs))

    return solver.words.say(
        "The model is $y = {model} + ε$, where $ε$ is a random error, and its least squares fit is $ŷ = {fitted}$.",
        model=side(is_estimate=False),
        fitted=side(is_estimate=True),
    )


def _centred_sums(solver: Solver) -> Text:
    say, q = solver.words.say, solver.q
    if len(q.xs) > 1:
        return say(
            "Sums about the means are written like $S_{1y} = {products}$.", products=q.centred_as_sum(1, Y).symbol
        )
    return say("Sums about the means are written like $S_{xy} = {products}$.", products=q.centred_as_sum(1, Y).symbol)


def symbols(solver: Solver, *, has_formulas: bool) -> list[Draft]:
    uses_centred = solver.kind == "deviations" or (
        has_formulas and not solver.known.keys().isdisjoint(("s_xx", "s_11"))
    )
    meanings = joined(_model(solver), _centred_sums(solver) if uses_centred else None)
    return [symbol_key(solver.context), Paragraph(meanings)]


def formula_box(solver: Solver, steps: Iterable[Step]) -> list[Block]:
    """The key's own formulas, in symbols alone."""
    used = [each for step in steps for each in (*step.parts, step) if not each.restates]
    formulas = dict.fromkeys(
        formula("{left} = {right}", left=step.target.symbol, right=in_symbols(step.expression))
        for step in used
        if not step.id.startswith(_NOT_FORMULAS)
    )
    lead = solver.words.say("You may use these formulas:")
    if any(step.id.endswith("std_error") for step in used):
        lead = solver.words.say("You may use these formulas, where {se} is a standard error:", se=str(solver.q.se))
    title = Paragraph(lead, "lead_in")
    return [Quotation((title, Paragraph(joined(*formulas, between="\u2003\u2003 "))))] if formulas else []
