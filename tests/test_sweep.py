"""Every pair of template, language, notation, kind of model and rounding either builds right or is refused."""

import re
from itertools import combinations, product

import pytest

import reportgen
from tests.support import MODELS, build, calculate, pdf_text, rounds_to, sample_frame, strays

CHOICES = {
    "model": list(MODELS),
    "template": ["report", "handout", "worksheet", "slides"],
    "language": ["en", "fr"],
    "notation": ["beta", "b", "a+bx", "ax+b"],
    "rounding": ["exact", "stepwise"],
    "paper": ["a4", "letter"],
}


def pairwise():
    cases = list(product(*CHOICES.values()))
    pairs = [set(combinations(enumerate(case), 2)) for case in cases]
    wanted = set().union(*pairs)
    while wanted:
        best = max(range(len(cases)), key=lambda place: len(pairs[place] & wanted))
        wanted -= pairs[best]
        yield dict(zip(CHOICES, cases[best], strict=True))


@pytest.mark.parametrize("case", list(pairwise()), ids=lambda case: "-".join(case.values()))
def test_a_combination(tmp_path, case):
    config = {"response": "y", **MODELS[case["model"]], **{key: case[key] for key in case if key != "model"}}
    try:
        made = build(tmp_path, config, "html,pdf,json", sample_frame(1, 18))
    except reportgen.ConfigError as refusal:
        assert "stepwise would round the coefficient" in str(refusal)
        return
    assert not made.warnings
    for step in made.analyses[0]["steps"]:
        assert rounds_to(calculate(step["expression"]), step["result"], three_digits=case["rounding"] == "exact"), step
    for path in (path for path in made.paths if path.suffix == ".pdf"):
        text = pdf_text(path)
        assert not strays(path, 38 if case["template"] == "slides" else 66)
        assert not re.search(r"\bnan\b|None|\+ ?−|[{}\\$]|−0[.,]0+\b(?!\d)", text)
        if case["language"] == "fr":
            assert not re.search(r"\d\.\d|\b(the|and|with|of)\b", re.sub(r"(Réglages|SHA-256).*", "", text))
