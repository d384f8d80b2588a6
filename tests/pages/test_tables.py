"""Every header, cell and total of every table."""

from fractions import Fraction

import numpy as np

from tests.pages import symbols as known
from tests.pages.cases import CASES
from tests.pages.compared_tables import check_models, check_side_by_side, in_printed_order, without_flagged
from tests.pages.digits import (
    LANGUAGE,
    as_decimal,
    equal,
    is_grouped,
    is_rounding_of,
    last_place,
    shows,
    shows_p_in_a_table,
    usual_place,
    value_of,
)
from tests.pages.documents import Choice, Document
from tests.pages.formulas import calculate, sides
from tests.pages.oracle import Factor, Model
from tests.pages.phrases import NOTES, TERMS
from tests.pages.reading import Table

NO_VALUE = "–"
LOWER_LIMITS = {header for key in ("Lower", "Mean lower", "New lower") for header in TERMS[key].values()}


class P(float):
    """A p-value, which has its own rule of printing."""


class Brief(float):
    """Evidence, printed to three digits whatever `decimals` is."""


def check_numbers(pairs, decimals, *, may_be_near_zero):
    """One number of places, or of digits beside a power of ten. The largest cell has the usual places, and each has
    three digits, except the smaller half of a column whose cells may be near zero."""
    pairs = sorted(pairs, key=lambda pair: abs(pair[1]))
    texts = [text for text, value in pairs if value]
    if any("×" in text for text in texts):
        assert all("×" in text for text in texts) and len({text.lstrip("−").index("×") for text in texts}) == 1, texts
    else:
        assert len({last_place(text) for text, _ in pairs}) == 1, texts
    assert all(equal(value_of(text), value) or is_rounding_of(text, value) for text, value in pairs), pairs
    text, value = pairs[-1]
    assert "×" in text or equal(value_of(text), value) or last_place(text) <= usual_place(value, decimals), pairs
    for text, value in pairs[len(pairs) // 2 + 1 if may_be_near_zero else 0 :]:
        assert equal(value_of(text), value) or len(as_decimal(text).as_tuple().digits) >= 3, pairs


def check_columns(table, expected, decimals):
    assert table.headers == [header for header, _ in expected], table.id
    is_calculation, lower = bool(table.totals), []
    for (header, cells), (_, values) in zip(table.columns, expected, strict=True):
        assert len(cells) == len(values), (table.id, header)
        numbers = []
        for text, value in zip(cells, values, strict=True):
            if value is None or isinstance(value, str | int):
                assert text == (NO_VALUE if value is None else str(value)), (table.id, header)
            elif isinstance(value, P):
                assert shows_p_in_a_table(text, value), (table.id, text, value)
            elif table.id == "slips":  # each cell quotes a different line
                assert shows(text, value, decimals), (table.id, text, value)
            else:
                numbers.append((text, value))
        if header in LOWER_LIMITS:  # an interval's two ends are one column, as far as places go
            lower = numbers
            continue
        numbers, lower = numbers + lower, []
        if numbers:
            is_brief = isinstance(numbers[0][1], Brief)
            may_be_near_zero = is_calculation or is_brief or header in ("t", "F")
            check_numbers(numbers, 0 if is_brief else decimals, may_be_near_zero=may_be_near_zero)
        if LANGUAGE.get() and (is_calculation or table.id == "data"):
            assert not any(is_grouped(text) for text, _ in numbers), (table.id, header)
    assert not lower


def row_labels(doc, rows):
    m = doc.model
    return ("tag", list(m.frame.tag.iloc[rows])) if "id" in m.config else ("i", [row + 1 for row in rows])


def check_gap(doc, table):
    rows, n = doc.shown_rows, doc.model.n
    above = sum(at == row for at, row in enumerate(rows))
    count = f"{n - len(rows):,}".replace(",", "," if doc.words.language == "en" else " ")
    assert table.gap == (None if len(rows) == n else (above, doc.words("not_shown", count=count)))


def given_headers(m, *, with_xs=True):
    return [*known.letters(m) * with_xs, "y", *["w"] * m.is_weighted]


def calculation_headers(m, name):
    w, xs, means = "w" * m.is_weighted, known.letters(m), known.letters(m, "̄")
    if name == "residuals":
        return [*given_headers(m, with_xs=m.k <= 2), "ŷ", "e = y − ŷ", *["we"] * m.is_weighted, f"{w}e^2"]
    if name == "variation":
        parts = ["(y − ȳ)", "(ŷ − ȳ)"] if m.intercept else ["y", "ŷ"]
        parts = ["(x − x̄)"] * m.is_line + parts + ["(y − ŷ)"]
        return [*given_headers(m, with_xs=m.k == 1), *(f"{w}{part}^2" for part in parts)]
    headers = given_headers(m) + [f"w{letter}" for letter in (*xs, "y")] * (m.is_weighted and m.intercept)
    pairs, parts = [(0, 1), (0, 0), (1, 1)] if m.k == 1 else [(0, 0), (1, 1), (0, 1), (0, 2), (1, 2)], [*xs, "y"]
    if known.uses_deviations(m):
        deviations = [f"{letter} − {mean}" for letter, mean in zip(parts, [*means, "ȳ"], strict=True)]
        headers += deviations * (m.k == 1)
        pairs, parts = pairs[:2] if m.k == 1 else pairs, [f"({each})" for each in deviations]
    return headers + [w + parts[first] + ("^2" if first == second else parts[second]) for first, second in pairs]


def column_under(doc, header):
    """A calculation table's header is the formula for its column."""
    first, *others = (calculate(part, known.symbols(doc)) for part in sides(header)[0])
    assert all(np.array_equal(first, other) for other in others)
    return first


def check_calculation_table(doc, table, headers):
    m, rows = doc.model, doc.shown_rows
    columns = [(header, column_under(doc, header)) for header in headers]
    check_columns(table, [row_labels(doc, rows), *((header, all_[rows]) for header, all_ in columns)], m.decimals)
    check_gap(doc, table)
    assert table.totals[0] == doc.words("Total")
    adds_up = True
    for (header, values), (_, cells), total in zip(columns, table.columns[1:], table.totals[1:], strict=True):
        if m.is_weighted and not header.startswith("w"):
            assert total == ""
        else:
            assert shows(total, values.sum(), m.decimals), (table.id, header, total)
            assert "×" in total or not value_of(total) or last_place(total) <= last_place(cells[0]), (table.id, total)
            adds_up &= sum(map(value_of, cells)) == value_of(total)
    assert doc.words.says(table.note, NOTES["cover_all"], n=m.n) == bool(table.gap)
    assert doc.words.says(table.note, NOTES["may_not_add"]) == (not table.gap and not adds_up)


def source_columns(m):
    return [*m.columns, "y", *["w"] * m.is_weighted]


def data(doc):
    m, words, rows = doc.model, doc.words, doc.shown_rows
    yield row_labels(doc, rows)
    for name in source_columns(m):
        if name in ("g", "day"):
            yield words.column(name), [words.cell(name, value) for value in m.frame[name].iloc[rows]]
        else:
            yield words.with_unit(name), m.column(name)[rows]


def variables(doc):
    m, words = doc.model, doc.words
    names = [name for name in source_columns(m) if name != "g"]
    yield words("Variable"), [words.with_unit(name) for name in names]
    for header, measure in {
        "Mean": lambda values: values.sum() / m.n,
        "SD": m.sd,
        "Lowest": min,
        "Highest": max,
    }.items():
        yield words(header), [measure(m.column(name)) for name in names]


def means(doc):
    m = doc.model
    yield "x", [m.xs[0][rows[0]] for rows in m.settings]
    yield doc.words("Rows"), [len(rows) for rows in m.settings]
    yield "ȳ(x)", [m.mean_of_rows(rows) for rows in m.settings]
    yield "ŷ", [m.fitted[rows[0]] for rows in m.settings]


def solution(doc, table):
    m, words = doc.model, doc.words
    yield words("Term"), [words.term(term) for term in m.terms]
    yield "j", list(known.indices(m))
    yield known.coefficient(doc, "j"), m.b
    if words("Carried") in table.headers:
        yield words("Carried"), m.b


def coefficients(doc):
    m, words = doc.model, doc.words
    yield words("Term"), [words.term(term) for term in m.terms]
    yield from [(words("Estimate"), m.b), (words("Error of estimate"), m.se), ("t", m.t)]
    yield "p", [P(p) for p in m.p_values]
    yield from zip((words("Lower"), words("Upper")), m.limits(m.b, m.se), strict=True)


def anova(doc):
    m, words = doc.model, doc.words
    yield words("Source"), [words("Regression"), words("Residual"), words("Total")]
    yield words("df"), [m.k, m.df, m.n - m.intercept]
    yield words("Sum of squares"), [m.ssr, m.sse, m.sst]
    yield words("Mean square"), [m.ssr / m.k, m.variance, None]
    if not m.is_robust:
        yield from [("F", [m.overall.statistic, "", ""]), ("p", [P(m.overall.p), "", ""])]


def terms(doc):
    m, words = doc.model, doc.words
    families = [family for family in m.families if len(family) > 1]
    tests = [m.joint_test(family) for family in families]
    yield words("Term"), [" × ".join(words.column(factor.column) for factor in family[0]) for family in families]
    yield words("df"), [test.top for test in tests]
    yield from [("F", [test.statistic for test in tests]), ("p", [P(test.p) for test in tests])]


def sequential(doc):
    m, words = doc.model, doc.words
    names = [
        words.term(family[0]) if len(family) == 1 else " × ".join(words.column(factor.column) for factor in family[0])
        for family in m.families
    ]
    yield words("Term"), [*names, words("Residual")]
    yield words("df"), [*map(len, m.families), m.df]
    yield words("Sum of squares"), [*(gain for gain, _ in m.sequence), m.sse]
    if not m.is_robust:
        yield "F", [*(test.statistic for _, test in m.sequence), ""]
        yield "p", [*(P(test.p) for _, test in m.sequence), ""]


def unusual_rows(doc):
    m, words, rows = doc.model, doc.words, doc.model.unusual_rows
    yield row_labels(doc, rows)
    yield words("Source row"), [m.source_rows[row] for row in rows]
    yield from [(words("Observed"), m.y[rows]), (words("Fitted"), m.fitted[rows])]
    for header, values in {"Studentised": m.studentised, "Leverage": m.leverage, "Cook": m.cooks}.items():
        yield words(header), [Brief(value) for value in values[rows]]


def comparison(doc):
    m, words = doc.model, doc.words
    names, models = [], []
    for number, (shape, model) in enumerate(in_printed_order(m), 1):
        name = words.rival(shape, model)
        names.append(("" if shape else f"({number}) ") + (words("this_model", name=name) if model is m else name))
        models.append(model)
    yield words("Model"), names
    yield words("Coefficients"), [model.p for model in models]
    yield words("Error"), [model.left_out_error for model in models]
    yield "R^2", [model.r_squared if model.response == m.response else None for model in models]
    if any(tests := [m.nested_test(model) for model in models]):
        yield "F", [test and test.statistic for test in tests]
        yield "p", [test and P(test.p) for test in tests]


def predictions(doc):
    m, words = doc.model, doc.words
    if len(m.columns) > 1:
        yield words("Point"), list(range(1, len(m.points) + 1))
    for name in m.columns:
        header = words.column(name) + (f" ({unit.strip()})" if (unit := words.unit(Factor(name))) else "")
        is_text = name in ("g", "day")
        yield header, [words.cell(name, point.at[name]) if is_text else m.given(point, name) for point in m.points]
    yield words("Predicted"), [m.in_own_units(point.fit) for point in m.points]
    if "inference" in doc.sections:
        limits = [[*mean, *new] for mean, new in map(m.intervals, m.points)]
        headers = map(words, ("Mean lower", "Mean upper", "New lower", "New upper"))
        yield from zip(headers, zip(*limits, strict=True), strict=True)
    if any(point.extrapolates for point in m.points):
        yield words("Extrapolated"), [words("yes") if point.extrapolates else None for point in m.points]


COLUMNS = {
    each.__name__: each
    for each in (data, variables, means, coefficients, anova, sequential, terms, unusual_rows, comparison, predictions)
}


def check_table(doc, table):
    m = doc.model
    if table.id in COLUMNS:
        check_columns(table, list(COLUMNS[table.id](doc)), m.decimals)
        assert not table.totals
    elif table.id == "side_by_side":
        check_side_by_side(doc, table)
    elif table.id == "both_fits":
        check_models(doc.words, table, [m, without_flagged(doc)])
    elif table.id == "fit" and not (known.is_by_hand(m) or m.has_one_x):
        check_columns(table, list(solution(doc, table)), m.decimals)
    else:
        check_calculation_table(doc, table, calculation_headers(m, table.id))
    if table.id == "data":
        check_gap(doc, table)
    if table.id == "anova":
        *parts, total = map(value_of, table.columns[2][1])
        assert doc.words.says(table.note, NOTES["may_not_add"]) == (sum(parts, Fraction(0)) != total)
        assert doc.words.says(table.note, NOTES["uncentred"]) == (not m.intercept)


def test_every_cell_is_right(doc):
    for table in doc.page.all(Table):
        if table.id != "effects":  # test_summary reads it
            check_table(doc, table)


def test_each_section_has_its_tables(doc):
    m = doc.model
    has_terms = len(m.families) > 1 and any(len(family) > 1 for family in m.families)
    by_term = ["sequential"] * (len(m.families) > 1) + ["terms"] * has_terms
    expected = {name: [name] for name in ("means", "residuals", "variation")} | {
        "comparison": ["comparison", "side_by_side"],
        "data": ["data", "variables"],
        "fit": ["fit"] * (known.is_by_hand(m) or not known.is_by_matrices(m)),
        "inference": ["coefficients", "anova", *by_term] if doc.is_teaching else ["coefficients", *by_term, "anova"],
        "diagnostics": ["unusual_rows"] * bool(m.df >= 3 and not m.is_exact and m.unusual_rows)
        + ["both_fits"] * bool(without_flagged(doc)),
        "prediction": ["predictions"] * ("inference" in doc.sections or len(m.points) > 4),
    }
    found = {
        name: [table.id for table in section.all(Table) if table.id != "effects"]
        for name, section in doc.page.sections.items()
    }
    assert found == {name: expected.get(name, []) for name in doc.sections}


def test_a_long_table_of_predictions_shows_its_first_and_last_rows():
    model = Model(CASES["line"][0], {"predictors": "x", "predict": list(range(1, 91))})
    doc = Document(Choice("many predictions"), model, sections=["inference", "prediction"])
    table = doc.page.table("predictions")
    check_columns(table, [(header, [*values[:8], *values[-4:]]) for header, values in predictions(doc)], 3)
    assert table.gap == (8, doc.words("not_shown", count=78))
