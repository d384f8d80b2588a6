"""Every displayed line, keyed into a calculator with the true values in place of its symbols."""

import json
import re
from fractions import Fraction

import numpy as np
import pytest

from tests.pages import symbols as known
from tests.pages.cases import typed
from tests.pages.digits import NUMBER, as_decimal, equal, last_place, rounded, shows, usual_place, value_of
from tests.pages.documents import Choice, Document, model_of
from tests.pages.formulas import calculate, is_arithmetic, numbers_in, sides
from tests.pages.oracle import Model, floats
from tests.pages.phrases import TERMS
from tests.pages.reading import Line, Paragraph, text_of
from tests.pages.test_charts import draws_a_break
from tests.support import calculate as calculate_plain


def all_equal(first, second):
    first, second = np.broadcast_arrays(np.asarray(first, dtype=object), np.asarray(second, dtype=object))
    return all(map(equal, first.ravel(), second.ravel()))


def check_worked_line(doc, line):
    m, expected = doc.model, known.worked(doc)[line.id]
    (left, *stages, result), signs = sides(line.text)
    assert re.sub(r"[.,]0+\)$", ")", left) == expected.left, line  # ȳ(19.0) is ȳ(19)
    assert not is_arithmetic(stages[0]) and is_arithmetic(stages[-1]), line
    symbols = known.symbols(doc) | expected.symbols
    values = [calculate(stage, symbols) for stage in stages]
    is_stepwise = m.is_stepwise and re.fullmatch(r"slope|intercept|(coefficient|prediction)_\d", line.id)
    for stage, value in zip(stages, values, strict=True):
        if not is_arithmetic(stage):
            assert equal(value, expected.value), (stage, line)
        elif is_stepwise:
            assert rounded(value, m.decimals) == value_of(result), (stage, line)
        else:
            place = last_place(result)
            place = place if "×" in result else min(place, usual_place(value_of(result), m.decimals))
            assert abs(value - value_of(result)) < place / 2, (stage, line)  # a tie would round either way
    chain = [expected.value, *values, value_of(result)]
    for at, sign in enumerate(signs):
        if sign == "=":
            assert equal(chain[at], chain[at + 1]), f"= joins {float(chain[at])} to {float(chain[at + 1])} in {line}"
    if "≈" in signs and all(equal(value, expected.value) for value in chain):  # rounding errors may cancel
        operands = {value_of(text) for stage in filter(is_arithmetic, stages) for text in numbers_in(stage)}
        exact = {abs(value) for value in symbols.values() if isinstance(value, Fraction)}
        assert any(operand not in exact and operand.denominator > 1 for operand in operands), line
    if is_stepwise:
        assert value_of(result) == rounded(expected.value, m.decimals), line
        check_stepwise_remark(doc, line, value_of(result))
    else:
        assert shows(result, expected.value, m.decimals), (float(expected.value), line)
        check_remark(doc, line, expected.value, values[-1], result)


def check_remark(doc, line, value, keyed, result):
    is_exact = equal(value_of(result), value)
    if is_exact:
        assert line.remark == doc.words("exact_value") * line.text.endswith(f"≈ {result}"), line
    elif line.remark:
        assert doc.words.says(line.remark, TERMS["carried"], longer=value), line
        longer = re.search(NUMBER, line.remark)[0]
        assert last_place(longer) < last_place(result), line
        assert abs(keyed - value_of(longer)) <= last_place(longer) / 2, line


def check_stepwise_remark(doc, line, stated):
    m = doc.model
    unrounded = {known.step_name(m, j): value for j, value in zip(known.indices(m), m.b, strict=True)}
    value = (unrounded | {f"prediction_{at}": point.fit for at, point in enumerate(m.points, 1)})[line.id]
    is_same = rounded(value, m.decimals) == stated and not line.remark
    assert is_same or doc.words.says(line.remark, TERMS["unrounded"], value=value), line
    assert all(shows(number, value) for number in re.findall(NUMBER, line.remark)), line


def check_fitted_equation(doc, line):
    m, words = doc.model, doc.words
    (left, right), (sign,) = sides(line.text)
    in_names = left != "ŷ"
    assert left == (f'"{words.factor(m.response)}"' if in_names else "ŷ")
    names = [f'"{words.term_in_equation(term)}"' for term in m.slopes] if in_names else known.letters(m)
    at_zero = calculate(right, dict.fromkeys(names, 0))
    printed = [at_zero] * m.intercept + [calculate(right, dict.fromkeys(names, 0) | {x: 1}) - at_zero for x in names]
    assert m.intercept or at_zero == 0
    texts = numbers_in(right)
    texts = [texts[-1], *texts[:-1]] if doc.notation == "ax+b" and m.intercept else texts
    for text, value, true in zip(texts, printed, m.stated, strict=True):
        assert value_of(text) == abs(value) and value * true >= 0 and shows(text, abs(true), m.decimals), line
    assert max(abs(m.X @ (np.array(printed) - m.stated))) <= np.std(floats(m.y)) / 100, line
    assert (sign == "=") == (printed == list(m.b) and (m.is_exact or not in_names)), line


def check_normal_equation(doc, line, row):
    m = doc.model
    if m.intercept and known.has_long_sums(m):
        centred = [[m.centred(x, other) for other in (m.y, *m.xs)] for x in m.xs]
        true = [[m.mean(m.y), *map(m.mean, m.xs)], *centred][row]
    else:
        true = [m.xty[row], *m.xtx[row]]
    (left, right), (sign,) = sides(line.text)
    texts = numbers_in(line.text)
    assert all(shows(text, abs(value)) for text, value in zip(texts, true, strict=True)), line
    assert (sign == "=") == all(value_of(text) == abs(value) for text, value in zip(texts, true, strict=True)), line
    rounding = sum(map(last_place, texts)) * max(1, *abs(m.b)) * (sign == "≈")
    assert abs(calculate(right, known.symbols(doc)) - value_of(left)) <= rounding, line


def check_matrix(doc, line):
    (left, right), (sign,) = sides(line.text)
    true = calculate(left, known.symbols(doc))
    cells = np.array([row.split(" | ") for row in right[1:-1].split(" ; ")])
    assert cells.shape == true.shape
    pairs = list(zip(cells.ravel(), true.ravel(), strict=True))
    assert all(shows(text, value) for text, value in pairs), line
    assert (sign == "=") == all(value_of(text) == value for text, value in pairs), line


def check_sandwich(doc, line):
    m = doc.model
    x, e = m.whitened[0][m.order], m.residuals[m.order]
    apart = np.abs(np.subtract.outer(range(m.n), range(m.n)))
    middle = np.outer(e, e) * np.clip(1 - apart / (m.lag + 1), 0, None)
    middle = np.diag((e / (1 - m.leverage[m.order])) ** 2) if m.errors == "hc3" else middle
    if m.cluster:
        sites, count = m.frame[m.cluster].to_numpy()[m.order], m.test_df + 1
        middle = np.outer(e, e) * (sites[:, None] == sites) * count * (m.n - 1) / ((count - 1) * m.df)
    assert np.allclose(floats(calculate(sides(line.text)[0][1], {"𝐗": x, "𝐌": middle})), m.covariance)


def check_identity(doc, text):
    """It must hold at the estimates. What it says of the parameters must hold at other values too."""
    m, (parts, signs) = doc.model, sides(text)
    elsewhere = m.b + np.arange(2, m.p + 2) * Fraction(3, 7)
    for values, count in ((m.b, len(parts)), (elsewhere, 2 if "∂" in text else len(parts))):
        symbols = known.symbols(doc) | (known.parameters(doc, values) if re.search("[ε∂]", text) else {})
        first, *others = (calculate(part, symbols) for part in parts[:count])
        for sign, part, value in zip(signs, parts[1:], others, strict=False):
            assert all_equal(first, value) == (sign == "="), text
            assert sign == "=" or shows(part, first), text


def check_lines(doc, lines):
    """Returns the kind of each line."""
    kinds = []
    for line in lines:
        left = sides(line.text)[0][0]
        if line.id:
            check_worked_line(doc, line)
            kinds.append("worked")
        elif left == "ŷ" and line.remark:
            continue  # a group's own line, which test_summary reads
        elif left == "ŷ" or left.startswith('"'):
            check_fitted_equation(doc, line)
            kinds.append("fitted")
        elif is_arithmetic(left):
            check_normal_equation(doc, line, kinds.count("normal"))
            kinds.append("normal")
        elif line.text.endswith("]"):
            check_matrix(doc, line)
            kinds.append("matrix")
        elif left == "𝐕":
            check_sandwich(doc, line)
            kinds.append("sandwich")
        else:
            check_identity(doc, line.text)
            kinds.append("identity")
    return kinds


def unworked_lines(doc):
    """The kinds of the other lines that each section should have."""
    m = doc.model
    theory = 2 + m.intercept + (2 if m.k > 1 else 5 if m.intercept else 1)
    normal = ["normal"] * m.p if m.p <= 5 else []
    is_plain = m.has_one_x and not (m.response.transform or m.slopes[0][0].transform or m.columns == ["day"])
    in_fit = normal if m.k == 2 and m.intercept and "derivation" not in doc.sections else []
    is_short = len(m.columns) == 1 and not m.levels and m.p <= 3 and not draws_a_break(doc)
    return {
        "summary": ["fitted"] * (is_short and (doc.is_teaching or is_plain)),
        "model": ["identity"],
        "derivation": ["identity"] * theory + normal,
        "fit": in_fit + ["matrix"] * 3 * known.is_by_matrices(m) + ["fitted"],
        "residuals": ["identity"] * 2 * m.intercept,
        "variation": ["identity"] * ((m.intercept and not known.has_long_sums(m)) + 2 * m.is_line * doc.is_teaching),
        "inference": ["sandwich"] * m.is_robust,
    }


def test_every_line_is_true(doc):
    for name, section in doc.page.sections.items():
        kinds = check_lines(doc, section.all(Line))
        assert [kind for kind in kinds if kind != "worked"] == unworked_lines(doc).get(name, []), name


def test_no_worked_line_is_missing(doc):
    found = {name: [line.id for line in part.all(Line) if line.id] for name, part in doc.page.sections.items()}
    assert found == known.expected_steps(doc)


def test_formulas_within_sentences_are_true(doc):
    m, symbols = doc.model, known.symbols(doc)
    for paragraph in doc.page.all(Paragraph):
        for text in map(text_of, paragraph.element.iter("math")):
            if re.match(r"[hv] = 𝐱", text):
                point = m.points[0]
                value = calculate(text[4:], symbols | {"𝐱": point.row[:, None], "𝐕": m.covariance})[0, 0]
                assert equal(value, point.leverage if text[0] == "h" else m.errors_at(point)[0] ** 2), text
            elif " = " in text and re.match(r"S_|∑|y − |e_i =|𝐗|𝐛|𝛃", text):
                check_identity(doc, text)


def test_the_results_file_has_the_lines_that_are_printed(doc):
    (analysis,) = json.loads(doc.files["out.json"])["analyses"]
    steps = {step["id"]: step for step in analysis["steps"]}
    for line in doc.page.all(Line):
        if line.id:
            *stages, result = sides(line.text)[0]
            keyed = calculate(next(filter(is_arithmetic, stages[1:])))
            assert Fraction(steps[line.id]["result"]) == value_of(result), line
            assert float(calculate_plain(steps[line.id]["expression"])) == pytest.approx(float(keyed), rel=1e-9), line


def test_results_have_the_digits_that_were_asked_for_and_no_more(doc):
    decimals = doc.model.decimals
    for line in doc.page.all(Line):
        result = sides(line.text)[0][-1]
        if line.id and not doc.model.is_stepwise and not equal(value_of(result), known.worked(doc)[line.id].value):
            digits = len(as_decimal(result).as_tuple().digits)
            is_usual = last_place(result) == usual_place(value_of(result), decimals)
            is_usual = digits == max(3, decimals + 1) if "×" in result else is_usual
            sd = {"mean_x": np.std(floats(doc.model.xs[0])), "mean_y": np.std(floats(doc.model.y))}.get(line.id, 0)
            shows_variation = sd / 100 < last_place(result) <= sd / 10  # of nearly constant data
            assert is_usual or digits == 3 or (shows_variation and digits > 5), line


@pytest.mark.parametrize("seed", range(36))
def test_small_whole_numbers_keep_every_line_true(seed):
    """Such data gives exact results from rounded operands, ties and zeros, which measured data hardly ever does."""
    random = np.random.default_rng(seed)
    n = [3, 6, 7][seed % 3]
    frame = typed(random.permutation(12)[:n] - 3, random.permutation(12)[:n] - 2)
    config = {"predictors": "x", "predict": [4], "formula": ["means", "sums", "means", "deviations"][seed % 4]}
    config |= {"decimals": [3, 1, 4, 2, 0][seed % 5]}
    check_awkward(Model(frame, config))


def test_a_rounded_stage_is_not_said_to_equal_an_exact_one():
    # The means are thirds, but both centred sums are whole numbers.
    check_awkward(model_of("rounded means"))


def check_awkward(model):
    sections = ["fit", "residuals", "variation", "correlation", "inference", "prediction"]
    doc = Document(Choice("awkward"), model, sections=sections)
    for name, section in doc.page.sections.items():
        check_lines(doc, section.all(Line))
        assert [line.id for line in section.all(Line) if line.id] == known.expected_steps(doc)[name]
