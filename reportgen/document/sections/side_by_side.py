"""The table that papers print: a column for each model, with each standard error under its estimate."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from reportgen.document.blocks import Cell, TableBlock, TableColumn
from reportgen.document.context import Context
from reportgen.document.sections.inference import robust_note
from reportgen.document.tables import count_column, number_column, text_column
from reportgen.fitting.comparison import Candidate
from reportgen.fitting.design import Factor, Regressor
from reportgen.fitting.inference import Coefficient
from reportgen.i18n.text import Number, Words, joined
from reportgen.maths.markup import formula
from reportgen.maths.rounding import rounded
from reportgen.prose.comparison import shape_name

WHOLE_FROM = 100  # a standard error beside which decimals are idle
Line = tuple[Words, list[Cell]]


def side_by_side(context: Context, candidates: tuple[Candidate, ...]) -> TableBlock:
    words = context.words
    headers = [_header(context, candidate, number) for number, candidate in enumerate(candidates, 1)]
    note = joined(
        words.say("The models are in the order of the table above."),
        words.say("Standard errors are in brackets."),
        robust_note(context),
    )
    return TableBlock(
        "side_by_side",
        words.say("The models side by side."),
        model_columns(context, candidates, headers),
        note,
        is_read_as_one=True,
    )


def _header(context: Context, candidate: Candidate, number: int) -> str:
    if candidate.shape:
        return shape_name(candidate.shape, context.words)
    return context.words.plain("({number}) this model", number=str(number)) if candidate.is_main else f"({number})"


def model_columns(
    context: Context, candidates: tuple[Candidate, ...], headers: Sequence[str]
) -> tuple[TableColumn, ...]:
    lines = [*_responses(context, candidates), *_terms(context, candidates), *_measures(context, candidates)]
    terms = text_column(context.words.plain("Term"), (label for label, _ in lines))
    return terms, *(TableColumn(header, tuple(cells[at] for _, cells in lines)) for at, header in enumerate(headers))


def _numbers(context: Context, values: list[Fraction | None]) -> list[Cell]:
    """Terms differ in scale and models do not, so the places are even along a line."""
    return list(number_column("", values, context.words, context.analysis.decimals).cells)


def _responses(context: Context, candidates: tuple[Candidate, ...]) -> list[Line]:
    responses = [candidate.fit.design.response for candidate in candidates]
    if len(set(responses)) == 1:
        return []
    return [(context.words.term("row of a table", "Response"), list(map(context.names.factor, responses)))]


def _terms(context: Context, candidates: tuple[Candidate, ...]) -> list[Line]:
    by_factors = [{frozenset(each.regressor.factors): each for each in one.coefficients} for one in candidates]
    regressors: dict[frozenset[Factor], Regressor] = {}
    for model in by_factors:
        for key, each in model.items():
            regressors.setdefault(key, each.regressor)
    many = {
        frozenset(regressor.factors)
        for design in (one.fit.design for one in candidates)
        for regressor in design.regressors
        if design.is_one_of_many(regressor) and set(regressor.columns).isdisjoint(context.analysis.focus)
    }
    lines: list[Line] = []
    summarised = set()
    for key, regressor in sorted(regressors.items(), key=lambda pair: not pair[0]):  # the intercept last
        if key not in many:
            lines += _estimate(context, regressor, [model.get(key) for model in by_factors])
        elif (columns := frozenset(regressor.columns)) not in summarised:
            summarised.add(columns)
            lines.append((context.names.term((regressor,)), [_has(context, one, columns) for one in candidates]))
    return lines


def _has(context: Context, candidate: Candidate, columns: frozenset[str]) -> Cell:
    is_there = any(
        frozenset(regressor.columns) == columns and any(factor.level is not None for factor in regressor.factors)
        for regressor in candidate.fit.design.regressors
    )
    return context.words.plain("yes") if is_there else ""


def _estimate(context: Context, regressor: Regressor, found: list[Coefficient | None]) -> list[Line]:
    is_whole = context.analysis.decimals is None and all((each.std_error or 0) >= WHOLE_FROM for each in found if each)

    def cell(number: Cell) -> Cell:
        if not isinstance(number, Number):
            return number
        shown = rounded(Fraction(number.value), 0) if is_whole and not number.shown.is_scientific else number.shown
        return context.words.cell(number.value, shown, grouped=True)

    def cells(values: list[Fraction | None]) -> list[Cell]:
        return [cell(number) if each else "" for number, each in zip(_numbers(context, values), found, strict=True)]

    estimates = cells([each.estimate if each else None for each in found])
    errors = [
        replace(cell, text=f"({cell.text})") if isinstance(cell, Number) else cell
        for cell in cells([each.std_error if each else None for each in found])
    ]
    return [(context.names.regressor(regressor), estimates), ("", errors)]


def _measures(context: Context, candidates: tuple[Candidate, ...]) -> list[Line]:
    words, fits = context.words, [candidate.fit for candidate in candidates]
    return [
        (formula("n"), list(count_column("", (fit.n for fit in fits), words).cells)),
        (formula("R^2"), _numbers(context, [fit.r_squared for fit in fits])),
        (words.say("Adjusted $R^2$"), _numbers(context, [fit.adjusted_r_squared for fit in fits])),
    ]
