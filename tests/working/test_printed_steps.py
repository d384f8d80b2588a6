"""Every printed line, read back from the HTML, must be true on a calculator, and every answer must be right."""

import random
import re
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from tests.support import LINE, MODELS, RIVER, build, calculate, rounds_to, sample_frame

SIGNS = {"−": "-", "×": "*", "+": "+", "(": "(", ")": ")"}


def as_arithmetic(element):
    """MathML as plain arithmetic. Raises KeyError on a formula that has letters."""
    parts = [as_arithmetic(child) for child in element]
    match element.tag:
        case "mn":
            return element.text.replace(",", ".")
        case "mo":
            return SIGNS.get(element.text) or {"=": "", "≈": ""}[element.text]
        case "mtext":
            return {"ln": "log", "exp": "exp"}[element.text]
        case "mfrac":
            return f"(({parts[0]})/({parts[1]}))"
        case "msup":
            return f"(({parts[0]})**({parts[1]}))"
        case "msqrt":
            return f"sqrt({''.join(parts)})"
    return {"math": "", "mrow": ""}[element.tag] + "".join(parts)


def as_number(arithmetic):
    return re.sub(r"\*\(\(10\)\*\*\((-?\d+)\)\)", r"e\1", arithmetic)


def printed_steps(html):
    """For each step: its lines of numbers with their signs, its result last, and its remark."""
    for name, right in re.findall(r'data-step="(\w+)">.*?<div class="right">(.*?)</div></div>\n', html):
        parts = []
        for math in re.findall(r"<math.*?</math>", right):
            element = ElementTree.fromstring(math)
            if (sign := element[0][0].text) in "=≈":
                parts.append((sign, []))
            parts[-1][1].append(element)
        lines = []
        for sign, elements in parts:
            try:
                lines.append((sign, "".join(map(as_arithmetic, elements))))
            except KeyError:
                continue
        remark = re.search(r'class="remark">\((.*?)\)</span>', right)
        yield name, lines, remark[1] if remark else ""


def check_steps(html, results):
    steps = list(printed_steps(html))
    recorded = {step["id"]: step for step in results["steps"]}
    assert steps
    assert len(recorded) == len(results["steps"])
    for name, (*lines, (sign, result)), remark in steps:
        result = as_number(result)
        assert lines, name
        assert Decimal(result) == Decimal(recorded[name]["result"])
        assert not re.fullmatch(r"-0(\.0*)?", result)
        for _, line in [*lines, ("", recorded[name]["expression"])]:
            assert "+-" not in line.replace(" ", "")
            assert rounds_to(calculate(line), result), (name, line, result)
            if sign == "=":
                assert abs(calculate(line) - Decimal(result)) <= abs(Decimal(result)) * Decimal("1e-60"), (name, line)
            if carried := re.fullmatch(r"carried as (.*)", remark):
                longer = (
                    carried[1].translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")).replace("\u202f×\u202f10", "e")
                )
                assert rounds_to(calculate(line), longer), (name, line, longer)
    return recorded


def random_column(generator, n):
    scale = Decimal(10) ** generator.choice([0, 0, 0, -1, -2, -3, -9, 4, 13])
    offset = generator.choice([0, 0, 50, -500, 10**5, 17 * 10**8])
    digits = generator.choice([9, 99, 9999])
    values = [(offset + generator.randint(-digits, digits)) * scale for _ in range(n)]
    return values if len(set(values)) > 1 else random_column(generator, n)


@pytest.mark.parametrize("seed", range(120))
def test_a_line_on_varied_data(tmp_path, seed):
    generator = random.Random(seed)
    n = generator.choice([2, 3, 4, 5, 7, 8, 12, 30])
    xs, ys = random_column(generator, n), random_column(generator, n)
    config = {
        **LINE,
        "data": {"columns": {"x": list(map(str, xs)), "y": list(map(str, ys))}},
        "formula": generator.choice(["sums", "means", "deviations"]),
        "decimals": generator.choice([0, 2, 3, 3, 3, 5]),
        "sd": generator.choice(["sample", "population"]),
        "predict": [str(xs[0] + xs[1] / 4)],
    }
    made = build(tmp_path, config, "html")
    steps = check_steps(made.paths[0].read_text(), made.analyses[0])

    x, y = list(map(Fraction, xs)), list(map(Fraction, ys))
    x_mean, y_mean = sum(x) / n, sum(y) / n
    sxx, syy = sum((a - x_mean) ** 2 for a in x), sum((b - y_mean) ** 2 for b in y)
    slope = sum((a - x_mean) * (b - y_mean) for a, b in zip(x, y, strict=True)) / sxx
    exact = {"slope": slope, "intercept": y_mean - slope * x_mean, "r_squared": slope**2 * sxx / syy, "mean_x": x_mean}
    for name, value in exact.items():
        assert rounds_to(calculate(f"{value.numerator} / {value.denominator}"), steps[name]["result"]), name

    equation = made.analyses[0]["equation"].translate(str.maketrans("−×⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-*-0123456789"))
    right = re.sub(r" \* 10(-?\d+)", r"e\1", equation[4:])
    for a in (min(xs), max(xs)):
        miss = Fraction(calculate(right.replace("x", f"({a})"))) - (exact["intercept"] + slope * Fraction(a))
        assert miss**2 <= syy / n / 100**2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model", MODELS)
def test_every_kind_of_model(tmp_path, model, seed):
    made = build(tmp_path, {"response": "y", **MODELS[model]}, "html", sample_frame(seed, (16, 40, 120)[seed]))
    assert "residual_variance" in check_steps(made.paths[0].read_text(), made.analyses[0])


def test_a_reused_quantity_has_one_working_form(tmp_path):
    steps = build(tmp_path, {**RIVER, "predict": [35]}).analyses[0]["steps"]
    slopes = {number for step in steps for number in re.findall(r"0\.54\d+", step["expression"])}
    assert len(slopes) == 1
    assert abs(float(slopes.pop()) - 386.322 / 711.876) < 1e-5


def test_stepwise_rounding_follows_the_lecture(tmp_path):
    made = build(tmp_path, {**RIVER, "rounding": "stepwise", "predict": [35]}, "html")
    steps = {step["id"]: (step["expression"], step["result"]) for step in made.analyses[0]["steps"]}
    assert steps["intercept"] == ("17.24 - 0.543 * 32.82", "-0.581")
    assert steps["prediction_1"] == ("-0.581 + 0.543 * 35", "18.424")
    assert steps["r_squared"][1] == "0.872"
    assert "without stepwise rounding: −0.571" in made.paths[0].read_text()
