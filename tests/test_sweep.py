"""Every pair of these choices either builds right or is refused with its reason."""

import re
from itertools import combinations, product
from random import Random

import pytest

import reportgen
from tests.support import MODELS, build, calculate, pdf_text, rounds_to, sample_frame, strays

JOBS = {
    "plain": {},
    "baseline": {"baseline": {"v12": {"max": 27}}, "time": "day", "rows_are": "shops"},
    "calibrate": {"calibrate": [40, [50, 51]]},
    "clusters": {"standard_errors": {"cluster": "dose"}},
    "lessons": {"sections": ["summary", "outliers", "interaction"], "experiment": True},
}
FORMATS = {"word": "docx", "latex": "tex", "tables": "csv,xlsx", "quiz": "moodle"}
REASONS = (
    "stepwise would round the coefficient",
    "totals add up only in the response's own units",
    "it reads a straight line backwards",
    "its intervals need classical standard_errors",
    "must hold numbers, for a reading",
)
CHOICES = {
    "model": list(MODELS),
    "template": ["report", "handout", "worksheet", "slides"],
    "language": ["en", "fr"],
    "notation": ["beta", "b", "a+bx", "ax+b"],
    "rounding": ["exact", "stepwise"],
    "paper": ["a4", "letter"],
    "job": list(JOBS),
    "format": list(FORMATS),
}


def pairwise():
    cases = Random(0).sample(list(product(*CHOICES.values())), 1500)
    pairs = [set(combinations(enumerate(case), 2)) for case in cases]
    wanted = set().union(*pairs)
    while wanted:
        best = max(range(len(cases)), key=lambda place: len(pairs[place] & wanted))
        wanted -= pairs[best]
        yield dict(zip(CHOICES, cases[best], strict=True))


@pytest.mark.parametrize("case", list(pairwise()), ids=lambda case: "-".join(case.values()))
def test_a_combination(tmp_path, case):
    settings = {key: case[key] for key in case if key not in ("model", "job", "format")}
    config = {"response": "y", **MODELS[case["model"]], **JOBS[case["job"]], **settings}
    can_serve = {"word": case["template"] != "slides", "quiz": case["template"] == "worksheet"}.get(
        case["format"], True
    )
    try:
        made = build(tmp_path, config, "html,pdf,json" + f",{FORMATS[case['format']]}" * can_serve, sample_frame(1, 18))
    except (reportgen.ConfigError, reportgen.ModelError) as refusal:
        assert any(reason in str(refusal) for reason in REASONS), refusal
        if case["job"] != "plain":  # the other pairs of this case must still be tried
            test_a_combination(tmp_path, case | {"job": "plain"})
        return
    assert not made.warnings
    for step in made.analyses[0]["steps"]:
        assert rounds_to(calculate(step["expression"]), step["result"], three_digits=case["rounding"] == "exact"), step
    for path in (path for path in made.paths if path.suffix == ".pdf" and "-chart-" not in path.name):
        text = pdf_text(path).replace("{cluster: dose}", "")  # the settings, as typed
        assert not strays(path, 38 if case["template"] == "slides" else 66)
        assert not re.search(r"\bnan\b|None|\+ ?−|[{}\\$]|−0[.,]0+\b(?!\d)", text)
        if case["language"] == "fr":
            assert not re.search(r"\d\.\d|\b(the|and|with|of)\b", re.sub(r"(Réglages|SHA-256).*", "", text))
