"""Helpers for the tests. The arithmetic here shares nothing with the product's."""

import ast
import decimal
import json
import operator
import subprocess
import sys
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pypdfium2

import reportgen

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "reportgen"]
FIVE = {"x": [1, 2, 3, 4, 5], "y": [2, 5, 3, 8, 7]}
FIVE_CSV = "x,y\n1,2\n2,5\n3,3\n4,8\n5,7\n"
LINE = {"response": "y", "predictors": "x"}
RIVER = {"data": ROOT / "examples/river/river.csv", "response": "yield", "predictors": "water"}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
FUNCTIONS = {"sqrt": Decimal.sqrt, "log": Decimal.ln, "exp": Decimal.exp}


def calculate(expression):
    def value(node):
        if isinstance(node, ast.Constant):
            return Decimal(ast.get_source_segment(expression, node))
        if isinstance(node, ast.UnaryOp):
            return -value(node.operand)
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](value(node.left), value(node.right))
        return FUNCTIONS[node.func.id](value(node.args[0]))

    with decimal.localcontext(prec=150):
        return value(ast.parse(expression, mode="eval").body)


def rounds_to(value, printed, *, three_digits=True):
    printed = Decimal(printed)
    place = printed.as_tuple().exponent
    if three_digits:
        place = min(place, printed.adjusted() - 2) if printed else -3
    with decimal.localcontext(prec=400):
        return value.quantize(Decimal(1).scaleb(place), decimal.ROUND_HALF_UP) == printed


def build(folder, config, formats="json", data=None, **options):
    return reportgen.build({"name": "out", **config}, output=folder / "built", formats=formats, data=data, **options)


def read(folder, content, name="d.csv", *, options=None, **config):
    """The results of fitting y on x from a file with this content."""
    if content is not None:
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return build(folder, {"data": {"file": folder / name, **(options or {})}, **LINE, **config}).analyses[0]


def estimates(results):
    return [each["estimate"] for each in results["coefficients"]]


def write_config(folder, file="config.yaml", /, **config):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(json.dumps(config, default=str), encoding="utf-8")
    return folder / file


def run(folder, *arguments, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=folder, capture_output=True, text=True, timeout=120, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert "a fault in reportgen" not in done.stderr, done.stderr
    return done


def pdf_text(path):
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return " ".join(word for page in pdf for word in page.get_textpage().get_text_bounded().split())


def strays(path, margin):
    """The pages that have text outside their margins."""
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        found = []
        for number, page in enumerate(pdf, 1):
            text, (width, height) = page.get_textpage(), page.get_size()
            boxes = (text.get_rect(place) for place in range(text.count_rects()))
            if any(
                left < margin or right > width - margin or bottom < 8 or top > height
                for left, bottom, right, top in boxes
            ):
                found.append(number)
        return found


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".reportgen" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def sample_frame(seed, n=40):
    """Columns for every kind of model."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.uniform(2, 30, n).round(1) for name in ["x", *(f"v{k}" for k in range(1, 13))]})
    frame["g"] = random.permutation(np.resize(["east", "north", "west"], n))
    frame["dose"] = np.resize([1, 2, 4, 8], n)
    frame["w"] = random.uniform(0.5, 4, n).round(2)
    frame["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.permutation(n) * 7 % 70_001, unit="D")
    frame["y"] = (25 + 1.5 * frame.x - 0.4 * frame.v1 + 4 * (frame.g == "west") + random.normal(0, 3, n)).round(2)
    return frame


MODELS = {
    "line": {"predictors": "x", "predict": [12, 45]},
    "repeats": {"predictors": "dose", "predict": [3], "compare": "auto"},
    "origin": {"predictors": "x", "intercept": False, "predict": [12]},
    "weighted": {"predictors": "x", "weights": "w", "predict": [12]},
    "hc3": {"predictors": "x", "standard_errors": "hc3", "predict": [12]},
    "hac": {"predictors": ["x", "v1"], "standard_errors": "hac", "time": "day", "predict": [{"x": 9, "v1": 4}]},
    "logs": {"response": {"log": "y"}, "predictors": {"log10": "x"}, "predict": [12]},
    "roots": {
        "response": {"sqrt": "y"},
        "predictors": [{"inverse": "x"}, {"sqrt": "v1"}],
        "predict": [{"x": 9, "v1": 4}],
    },
    "inverse": {"response": {"inverse": "y"}, "predictors": "x", "predict": [12]},
    "cubic": {"predictors": {"poly": "x", "degree": 3}, "predict": [12]},
    "dates": {"response": {"log10": "y"}, "predictors": "day", "predict": ["2025-01-01"]},
    "category": {"predictors": "g", "predict": ["west"]},
    "cell means": {"predictors": ["g", "x"], "intercept": False, "weights": "w"},
    "interaction": {
        "predictors": ["x", {"categorical": "g", "reference": "north"}, {"interaction": ["x", "g"]}],
        "predict": [{"x": 9, "g": "east"}],
    },
    "four": {"predictors": ["x", "v1", "v2", "v3"], "compare": [["x"], ["x", "v4"]]},
    "twelve": {"predictors": ["x", *(f"v{k}" for k in range(1, 12))]},
}
