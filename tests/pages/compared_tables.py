"""The table of models side by side, whose lines each have their own scale."""

from tests.pages.digits import equal, is_rounding_of, value_of
from tests.pages.oracle import Model


def is_right(text, value):
    if value is None:
        return text == ""
    return equal(value_of(text), value) or is_rounding_of(text, value)


def in_printed_order(m):
    return m.rivals if m.config["compare"] == "auto" else sorted(m.rivals, key=lambda rival: rival[1].p)


def check_side_by_side(doc, table):
    words, rivals = doc.words, in_printed_order(doc.model)
    models = [model for _, model in rivals]
    assert table.headers[1:] == [
        words(shape) if shape else words("numbered_main", count=at) if model is doc.model else f"({at})"
        for at, (shape, model) in enumerate(rivals, 1)
    ]
    check_models(words, table, models)


def without_flagged(doc):
    """The second fit of the lesson on unusual rows, if the document has that lesson."""
    m = doc.model
    if not (doc.is_teaching and "diagnostics" in doc.sections and m.df >= 3 and not m.is_exact and m.flagged):
        return None
    rows = [*m.excluded, *(m.source_rows[row] for row in m.flagged)]
    return Model(m.read, m.config | {"exclude": {"rows": rows}}) if m.df - len(m.flagged) >= 3 else None


def check_models(words, table, models):
    lines = [list(line) for line in zip(*(cells for _, cells in table.columns), strict=True)]
    if len({model.response for model in models}) > 1:
        assert lines.pop(0) == [words("Response"), *(words.factor(model.response) for model in models)]
    for term in [*dict.fromkeys(term for model in models for term in model.slopes), ()]:
        (name, *estimates), (_, *errors) = lines.pop(0), lines.pop(0)
        assert name == words.term(term)
        for model, estimate, error in zip(models, estimates, errors, strict=True):
            at = model.terms.index(term) if term in model.terms else None
            assert is_right(estimate, None if at is None else model.b[at])
            assert is_right(error[1:-1], None if at is None else model.se[at])
            assert at is None or error[0] + error[-1] == "()"
    measures = {"n": "n", "R^2": "r_squared", words("Adjusted"): "adjusted_r_squared"}
    for (label, *cells), (name, measure) in zip(lines, measures.items(), strict=True):
        assert label == name
        assert all(is_right(cell, getattr(model, measure)) for cell, model in zip(cells, models, strict=True))
