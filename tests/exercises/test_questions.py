"""Each question's numbers against statsmodels, and its model answer against the data."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import reportgen
from tests.exercises.papers import Paper
from tests.support import FIVE, MODELS, sample_frame

LABELS = {"x": {"label": "age", "unit": "years"}, "y": {"label": "price", "unit": "$"}}
FALLING = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [7, 8, 3, 5, 2]})  # ŷ = 8.9 − 1.3x, t = −2.14


@pytest.mark.parametrize("ask", ["test", "correlation_test"])
@pytest.mark.parametrize("seed", range(5))
def test_each_side_of_a_test_reaches_scipy_s_conclusion(ask, seed):
    frame, sides = sample_frame(seed, 14), ["two-sided", "greater", "less"]
    paper = Paper(frame, [{"ask": ask, "alternative": side} for side in sides], predictors="v1", confidence=0.8)
    for position, side in enumerate(sides):
        true = stats.pearsonr(frame.v1, frame.y, alternative=side)
        assert ("We reject" in paper.answer(position)) == (true.pvalue < 0.2)
        assert float(paper.answer(position).split("p ≈ ")[1].split()[0].rstrip(".")) == pytest.approx(true.pvalue, 0.01)
        assert f"{stats.t.isf(0.1 if side == 'two-sided' else 0.2, 12):.3f}" in paper.answer(position)
    assert len(paper.answers) == 1 + (ask == "test")  # t earns its points once


@pytest.mark.parametrize("given", ["rows", "sums", "deviations"])
def test_any_coefficient_can_be_tested(given):
    frame = sample_frame(5, 15)
    questions = [{"ask": "test", "term": "v1"}, {"ask": "interval", "term": "intercept"}]
    paper, true = Paper(frame, questions, given, predictors=["x", "v1"]), smf.ols("y ~ x + v1", frame).fit()
    assert list(paper.answers.values()) == pytest.approx(
        [true.bse["v1"], true.tvalues["v1"], *true.conf_int().loc["Intercept"]], rel=0.002
    )


@pytest.mark.parametrize(("term", "smaller"), [([], "x + v1"), (["v1", "g"], "x"), ("x", "v1 + g")])
def test_the_partial_f_test_is_statsmodels_s(term, smaller):
    frame = sample_frame(6, 25)
    paper = Paper(frame, [{"ask": "partial_f", "term": term}], predictors=["x", "v1", "g"])
    reduced = smf.ols(f"y ~ {smaller}", frame).fit()
    f, p_value, _ = smf.ols("y ~ x + v1 + g", frame).fit().compare_f_test(reduced)
    assert list(paper.answers.values()) == pytest.approx([f])
    assert ("We reject" in paper.answer(0)) == (p_value < 0.05)
    assert float(paper.asked.split("SSreduced ≈ ")[1].split()[0].rstrip(".")) == pytest.approx(reduced.ssr, 1e-3)


def test_each_group_s_line_is_its_own_regression():
    frame = sample_frame(7, 30)
    paper = Paper(frame, ["group_lines"], predictors=["x", "g", {"interaction": ["x", "g"]}])
    lines = [np.polyfit(rows.x, rows.y, 1)[::-1] for _, rows in frame.groupby("g")]
    assert list(paper.answers.values()) == pytest.approx(np.ravel(lines[1:]))


def test_a_prediction_interval_is_turned_back_into_the_response_s_units():
    frame = sample_frame(8, 15)
    paper = Paper(
        frame, ["prediction_interval"], response={"log": "y"}, predictors=["x", "v1"], predict={"x": 9, "v1": 4}
    )
    true = (
        smf.ols("np.log(y) ~ x + v1", frame)
        .fit()
        .get_prediction(pd.DataFrame({"x": [9], "v1": [4]}))
        .conf_int(obs=True)
    )
    assert list(paper.answers.values()) == pytest.approx(np.exp(true[0]), rel=1e-4)


@pytest.mark.parametrize(
    ("term", "said"),
    [
        ("slope", "For each increase of 1 year in age, the predicted price falls by about $1.30."),
        ("intercept", "At age = 0, the predicted price is about $8.90. That lies outside the range"),
        ("r", "With r ≈ -0.806, the linear association between age and price is strong. It is negative"),
        ("r_squared", "accounts for 65% of the variation in price"),
        ("s", "differs from its predicted value by about $1.742"),
    ],
)
def test_a_statistic_is_interpreted_in_context(term, said):
    paper = Paper(FALLING, [{"ask": "interpret", "term": term}], labels=LABELS)
    assert said in paper.answer(0)
    assert not any(number in paper.asked for number in ("1.3", "8.9", "0.806", "65", "1.742"))


def test_a_slope_is_told_in_the_teacher_s_step():
    paper = Paper(FALLING, ["interpret"], labels={"x": {"per": 10}})
    assert "For each increase of 10 in x, the predicted y falls by about 13." in paper.answer(0)


def test_a_level_is_compared_with_its_reference_and_a_power_is_not_interpreted_alone():
    frame = sample_frame(9, 30)
    paper = Paper(frame, [{"ask": "interpret", "term": "west"}], predictors=["x", "g"])
    gap = smf.ols("y ~ x + g", frame).fit().params["g[T.west]"]
    assert f"about {gap:.3f} higher for g = west than for g = east. That is with the other" in paper.answer(0)
    with pytest.raises(reportgen.ConfigError, match="no plain answer"):
        Paper(frame, ["interpret"], predictors={"poly": "x"})
    with pytest.raises(reportgen.ConfigError, match=r"no one term 'g'.*'gnorth', 'gwest'"):
        Paper(frame, [{"ask": "test", "term": "g"}], predictors=["x", "g"])


def test_reliability_rests_on_a_range_that_the_student_is_told():
    paper = Paper(FALLING, ["reliability"], "sums", predict=[2.5, 9])
    assert "x runs from 1 to 5" in paper.asked
    assert "x = 2.5 is an interpolation from a close fit" in paper.answer(0)
    assert "x = 9 is not reliable" in paper.answer(0)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda x, e: e, "no clear curve"),
        (lambda x, e: e + (x - 20) ** 2 / 20, "follow a curve"),
        (lambda x, e: e * x**2 / 50, "spread of the points changes"),
        (lambda x, e: e + 15 * (x == 17), "The point at x = 17 lies far"),
    ],
)
def test_a_model_answer_describes_the_plot_that_the_student_has(change, said):
    x = np.arange(1, 41)
    frame = pd.DataFrame({"x": x, "y": (3 * x + change(x, np.random.default_rng(1).normal(size=40))).round(1)})
    for ask in ("residual_plot", "suitability"):
        paper = Paper(frame, [ask])
        assert said in paper.answer(0) and "checks" not in paper.answer(0)
        (chart,) = paper.sheet.charts["residual_plot"].charts
        assert "Label" not in {type(mark).__name__ for mark in chart.marks}


@pytest.mark.parametrize("model", MODELS)
def test_every_question_is_set_or_refused_for_every_model(model):
    frame, keys = sample_frame(4, 24), MODELS[model]
    asks = ["interpret", "reliability", "residual_plot", "prediction_interval", "partial_f", "group_lines", "anova"]
    for ask in asks:
        try:
            assert Paper(frame, [ask], "output", **keys).answer(0)
        except reportgen.ConfigError as error:
            assert str(error).startswith(f"worksheet.questions: '{ask}' ")


def own(text, answer="", **keys):
    return Paper(pd.DataFrame(FIVE), [{"text": text, "answer": answer}], **keys)


def test_the_teacher_s_answer_has_this_student_s_values_and_the_key_derives_them():
    paper = own("Why *this* {x}?", "About {slope}; $\\hat y = {intercept} + {slope}x$; ${slope} each; {nope}.")
    assert paper.answer(0).endswith("About 1.3; ŷ = 1.1 + 1.3x; $1.3 each; {nope}.")
    assert "slope" in paper.key.steps and "Why this {x}?" in paper.asked and "1.3" not in paper.asked
    falling = Paper(FALLING, [{"text": "?", "answer": "$y = {intercept} + {slope}x$, $2 - {slope}$, ${slope}^2$"}])
    assert falling.answer(0).endswith("y = 8.9 - 1.3x, 2 - (-1.3), (-1.3)²")


@pytest.mark.parametrize(
    "text",
    ["From $5 to $10.", "$5-$10", "5$ or 6$", "Cost ($) and price ($)", "US$ 5 and US$ 6", "$1,000s; then $2.50."],
)
def test_prices_stay_text(text):
    assert own(text).asked.endswith(text)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"$\hat{\beta}_1 = \dfrac{S_{xy}}{S_{xx}}$", "β̂1 = Sxy/Sxx"),
        (r"\(\sum_{i=1}^n (x_i - \bar x)^2 \geq 0\)", "∑i = 1^n(xi - x̄)² ≥ 0"),
        (r"$$t = r\sqrt{\frac{n-2}{1-r^2}}$$", "t = r√((n - 2)/(1 - r²))"),
        (r"$H_0\colon \rho \ne 0, \alpha = 5\%$", "H0:ρ ≠ 0,α = 5%"),
        (r"$\left(\text{net cost}\right) \times \frac12 \in (0, 1]$", "(net cost) × 1/2 ∈ (0,1]"),
        (r"$5 buys $x^2$, or \$6", "$5 buys x², or $6"),
    ],
)
def test_common_latex_is_set(typed, plain):
    assert own(typed).asked.endswith(plain)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        (r"$\frac{a}{b$", "never closed"),
        (r"$\fraq{a}{b}$", r"'\\fraq' is no command"),
        ("$x^$", "needs something"),
        ("$x^2^3$", "two superscripts"),
    ],
)
def test_bad_maths_is_named(typed, reason):
    with pytest.raises(reportgen.ConfigError, match=rf"question \(a\): the maths .* cannot be set: .*{reason}"):
        own(typed)


def test_the_paper_has_its_instructions_and_formulas_but_none_of_their_values():
    paper = Paper(pd.DataFrame(FIVE), ["line"], "sums", worksheet={"formulas": True, "instructions": "**No** notes."})
    assert paper.asked.startswith("No notes.") and "significant figures" in paper.asked
    assert "β̂1 = Sxy/Sxx" in paper.asked and "1.3" not in paper.asked
    assert "Slope (1.3): 2 points; Intercept (1.1): 2 points." in paper.answer(0)


@pytest.mark.parametrize("lift", [0, 4])
def test_a_key_does_not_deny_a_residual_that_students_would_call_large(lift):
    x = np.arange(1, 17)
    frame = pd.DataFrame({"x": x, "y": 3 * x + np.resize([1, -2, 2, -1, -1, 2, -2, 1], 16) + lift * (x == 8)})
    is_large = abs(smf.ols("y ~ x", frame).fit().get_influence().resid_studentized_internal).max() > 2
    answer = Paper(frame, ["residual_plot"]).answer(0)
    assert is_large == bool(lift)
    assert ("possible outlier" in answer, "no point far from the rest" in answer) == (is_large, not is_large)


@pytest.mark.parametrize(
    "label, article, point",
    [
        ("durée", "la", "pour une durée de 4 minutes"),
        ("délai", "le", "pour un délai de 4 minutes"),
        ("délai", None, "pour délai = 4 minutes"),
    ],
)
def test_a_point_in_french_takes_the_gender_that_is_given(label, article, point):
    labels = {"x": {"label": label, "unit": "minutes", "article": article}}
    data = {"columns": {"x": [1, 2, 3, 5], "y": [2, 5, 5, 9]}}
    assert point in Paper(None, ["predict"], data=data, predict=[4], language="fr", labels=labels).asked
