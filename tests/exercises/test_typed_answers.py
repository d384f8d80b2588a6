import pytest

from reportgen.data.student_rows import Roll
from reportgen.data.typed_answers import read_answer


@pytest.mark.parametrize(
    ("text", "values"),
    [
        *(
            (text, {0.543})
            for text in ("0,543", " .543 ", "b = 0.543", "≈0.543", "(0.543)", "0.543 (3 s.f.)", "0.543…")
        ),
        *((text, {-0.0543}) for text in ("−0.0543", "-5.43e-2", "-5.43 × 10^-2", "−5,43×10⁻²", "-0.0543 kg")),
        ("54.3%", {0.543, 54.3}),
        ("4.731", {4.731}),
        ("1,234", {1234, 1.234}),
        ("$1,234.50", {1234.5}),
        ("1 234,5", {1234.5}),
        ("13/10", {1.3}),
        *((text, set()) for text in ("1.2 or 1.3", "y = 3 + 2x", "see over", "1/0", "1e999", "?", "1..2", "=1+1")),
    ],
)
def test_answers_as_typed(text, values):
    assert set(read_answer(text).values) == values


def test_students_as_typed():
    assert [Roll(["01", "10"]).find(text) for text in ("1", "1.0", "Sheet 1", "010", "2", "")] == [
        *["01"] * 3,
        *["10", None, None],
    ]
    roll = Roll(["Pupil One 1001", "Pupil Two 1002", "Pupil Two 1003", "=A"])
    typed = ("ONE, pupil", "1002", "Pupil Two", "Pupil", "'=A", "Pupil One 1002")
    assert list(map(roll.find, typed)) == ["Pupil One 1001", "Pupil Two 1002", None, None, "=A", None]


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("17.9 thousand dollars", "thousand dollars", 17.9),
        ("17290 dollars", "thousand dollars", 17.29),
        ("$18,334", "thousand dollars", 18.334),
        ("$18,334", "$000", 18.334),
        ("£2,500,000", "£m", 2.5),
        ("3400 tonnes", "100s of tonnes", 34),
        ("-0.05 thousand dollars per year", "thousand dollars", -0.05),
        ("1,5 milliers d'euros", "milliers d'euros", 1.5),
        ("31.2 miles per gallon", "miles per gallon", 31.2),
    ],
)
def test_an_answer_is_read_in_its_label_s_unit(text, unit, value):
    assert value in read_answer(text, unit).values


@pytest.mark.parametrize("unit", ["deaths per 1000", "parts per million", "m", "km", None])
def test_a_unit_that_is_no_multiple_rescales_nothing(unit):
    assert read_answer("3400 deaths", unit).values == (3400,)
