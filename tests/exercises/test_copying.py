"""The shares are counted by hand, from four sheets."""

from reportgen.exercises.copying import copying_note, share_copiable, sheets_answered


def key(**answers):
    """Each answer is accepted within 1."""
    ends = {"": 0, "_from": -1, "_to": 1}
    return {name + end: str(value + shift) for name, value in answers.items() for end, shift in ends.items()}


KEYS = {
    "A": key(slope=10, intercept=20, t=5),
    "B": key(slope=13, intercept=30, t=5.5),
    "C": key(slope=16, intercept=30.5, t=6),
    "D": key(slope=19, intercept=50, t=9),
}


def test_the_share_counts_ordered_pairs_of_different_students():
    shares = [share_copiable(list(KEYS.values()), name) for name in ("slope", "intercept", "t")]
    assert shares == [0, 2 / 12, 6 / 12]


def test_only_answers_that_are_often_accepted_are_named():
    assert "accepted for 't' (50%), counting" in copying_note(list(KEYS.values()))
    assert copying_note([KEYS["A"], KEYS["D"]]) is None
    assert copying_note([KEYS["A"]]) is None


def test_another_sheet_is_named_only_for_its_very_figures():
    def answered(*texts):
        return sheets_answered(dict(zip(("slope", "intercept", "t"), texts, strict=True)), KEYS["A"], KEYS)

    assert answered("13", "30,0", "5.5") == ["B"]
    assert answered("13.6", "29.2", "5.5") == []
    assert answered("13", "30", "70") == []
    assert answered("13", "30", "") == []
    assert answered("10", "20", "5") == []
