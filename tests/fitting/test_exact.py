import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.fitting.exact import ExactColumn, cross_sums
from tests.support import FIVE, estimates


@pytest.mark.parametrize("seed", range(20))
def test_sums_of_products_are_exact(seed):
    generator = random.Random(seed)
    n = generator.choice([1, 7, 300])
    texts = [
        [f"{generator.uniform(-1, 1):.{digits}f}e{power}" for _ in range(n)]
        for digits, power in ((generator.randint(1, 14), generator.randint(-25, 25)) for _ in range(3))
    ]
    a, b, w = (ExactColumn.of(np.array(column, dtype=float)) for column in texts)
    rows = list(zip(*(map(Fraction, column) for column in texts), strict=True))
    sums = cross_sums([[], [a], [a, a, b]], n, w)
    assert sums[0][1] == sum(w * a for a, _, w in rows)
    assert sums[2][2] == sum(w * (a * a * b) ** 2 for a, b, w in rows)


def test_the_largest_limbs_do_not_overflow_across_blocks():
    n, value = 100_000, 2**39 + 2**19 - 1
    column = ExactColumn.of(np.full(n, float(value)))
    assert cross_sums([[column]], n) == [[n * value**2]]


def test_an_ill_conditioned_polynomial_is_recovered_to_the_last_digit():
    # Alternating binomial coefficients are orthogonal to every lower power, so they leave the fit unchanged.
    noise = [1, -8, 28, -56, 70, -56, 28, -8, 1]
    xs = range(100, 109)
    frame = pd.DataFrame(
        {"x": xs, "y": [sum(x**power for power in range(7)) + 1000 * e for x, e in zip(xs, noise, strict=True)]}
    )
    found = reportgen.fit(frame, "y", {"poly": "x", "degree": 6})
    assert estimates(found) == [1.0] * 7
    assert found.ss_residual == 1000**2 * sum(e * e for e in noise)
    assert found.diagnostics["durbin_watson"] == pytest.approx(
        sum(np.diff(noise) ** 2) / sum(e * e for e in noise), rel=1e-9
    )


def test_two_points_leave_the_errors_undefined():
    found = reportgen.fit(pd.DataFrame({"x": [0, 1], "y": [1, 3]}), "y", "x", predict=[0.5])
    assert (estimates(found), found.sigma, found.predictions[0]["pred_low"]) == ([1, 2], None, None)
    assert "undefined" in found.findings[0]["message"]


def test_rounding_noise_is_an_exact_fit():
    frame = pd.DataFrame({"x": range(1, 9), "y": [3 * x**2 for x in range(1, 9)]})
    assert [each["code"] for each in reportgen.fit(frame, {"log": "y"}, {"log": "x"}).findings] == ["exact_fit"]


@pytest.mark.parametrize(
    ("columns", "keys", "words"),
    [
        (
            {"cm": [100, 200, 300, 400, 500], "z": [1, 0, 0, 1, 5]},
            {"predictors": ["x", "z", "cm"]},
            "'x', 'cm' are exactly collinear",
        ),
        ({}, {"predictors": [{"log": "x"}, {"log10": "x"}]}, "collinear"),
        ({"third": [x / 3 for x in FIVE["x"]]}, {"predictors": ["x", "third"]}, "collinear"),
        ({"x": [3] * 5}, {}, "'x' is the same in every row"),
        ({"y": [3] * 5}, {}, "'y' is the same in every row"),
        ({"x": [1, 0, 2, 3, 4]}, {"predictors": {"log": "x"}}, "row 2, column 'x': log of 0"),
        ({"w": [1, 1, -1, 1, 1]}, {"weights": "w"}, "row 3.*negative"),
        ({}, {"predictors": {"poly": "x", "degree": 5}}, "5 usable rows.*6 coefficients"),
        ({"g": list("abcde")}, {"predictors": "g"}, "too many for a category"),
        ({"g": list("ababa")}, {"predictors": "g", "predict": ["c"]}, "no 'c'.*'a', 'b'"),
        ({"g": list("ababa")}, {"predictors": {"categorical": "g", "reference": "c"}}, "reference 'c'"),
        ({"x": [1, 1, 1, 1, 9]}, {"standard_errors": "hc3"}, "row 5: its leverage is 1"),
    ],
)
def test_a_bad_model_stops_with_its_cause(columns, keys, words):
    with pytest.raises(reportgen.ModelError, match=words):
        reportgen.fit(pd.DataFrame(FIVE | columns), "y", **{"predictors": "x"} | keys)
