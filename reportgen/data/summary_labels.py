"""The words with which a row calls itself a summary of others."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from reportgen.data.cells import Row, text_of
from reportgen.data.header import is_value

Centre = Literal["mean", "median", "mode"]
Spread = Literal["sd", "se", "variance", "cv", "range", "iqr", "skewness", "kurtosis"]
Statistic = Literal["total", "count", "min", "max", "q1", "q3"] | Centre | Spread
_WORDS: dict[Statistic, str] = {
    "total": r"(?:sub|sous)?-?(?:totals?|totaux|totale|totaal)|sums?|sommes?|\w*summe|suma|(?:ins)?gesamt|overall|σ|∑",
    "mean": r"means?|averages?|avg|moyennes?|moy|mittelwert|durchschnitt|promedio|x̄",
    "sd": r"standard deviation|std?\.? ?dev\w*|écart.type",
    "se": r"standard error",
    "variance": r"variance",
    "median": r"m[eé]diane?",
}
# These are also names, sexes and state codes, so one alone marks nothing.
_SHORT: dict[Statistic, str] = {
    "mean": "m",
    "sd": r"s\.?d|std|e-t",
    "se": r"s\.?e\.?m?",
    "variance": "var",
    "count": "count|n",
    "min": "min(?:imum)?",
    "max": "max(?:imum)?",
    "median": "mdn|50%",
    "q1": "q1|25%",
    "q3": "q3|75%",
    "range": "range",
    "mode": "mode",
    "cv": r"%? ?(?:cv|rsd)",
    "iqr": "iqr",
    "skewness": "skewness",
    "kurtosis": "kurtosis",
}
_CODE, _NAME, _SUFFIXED = 1 / 10, 1 / 2000, 1 / 10_000  # the odds of Max, of Total Recall and of North total
_FOLLOWS = {"sd": "mean", "se": "mean", "cv": "mean", "max": "min"}
# A quick search for lines that may hold one of _WORDS, SD, Max or CV, in a form that both Python and Arrow take.
LABEL_STEMS = (
    r"tota[lua]|\bsum[sa]?\b|summe\b|\bsomme|gesamt|overall|σ|∑|\bmeans?\b|average|\bavg|\bmoy|mittelw|durchschn"
    r"|promedio|x̄|m[eé]dian|variance|standard [de]|\bstd|\bst\.? ?dev|cart.type|\bs\.?d\b|\bmax(?:imum)?\b"
    r"|\bcv\b|\brsd\b"
)
may_hold_label = re.compile(f"(?=[acdgmoprstvxσ∑])(?:{LABEL_STEMS})", re.I).search  # the first letters, for speed


class Label(NamedTuple):
    text: str
    place: int
    leads: bool  # no number stands before it
    statistic: Statistic
    form: str  # the same for 'North total' and 'South total'
    odds: float  # about how likely a row of data is to bear it

    @property
    def is_plain(self) -> bool:
        """Unlike Max, Average or Total Recall, it is no name, code or rating."""
        return not self.odds

    @property
    def may_be_name(self) -> bool:
        return self.odds >= _NAME

    @property
    def is_short(self) -> bool:
        return self.odds == _CODE

    @property
    def is_total(self) -> bool:
        return self.statistic == "total"

    def pairs_with(self, below: "Label | None") -> bool:
        """As M does with SD, though alone they may be a sex and a state."""
        return below is not None and self.place == below.place and self.statistic == _FOLLOWS.get(below.statistic)


@lru_cache(maxsize=4096)
def _meaning(text: str) -> tuple[Statistic, str, float] | None:
    for statistic, words in _WORDS.items() if may_hold_label(text) else ():
        if re.fullmatch(rf"\W*(?:{words})\W*", text):
            return statistic, text, _NAME if text in ("average", "moyenne") else 0
        if re.fullmatch(rf"\W*(?:{words})\W.{{0,40}}", text):
            return statistic, f"{statistic} …", _NAME
        if re.fullmatch(rf"\W*.{{0,30}}\s(?:{words})\W*", text):
            return statistic, f"… {statistic}", _SUFFIXED
    for statistic, words in _SHORT.items() if len(text) < 10 else ():
        if re.fullmatch(rf"(?:{words})\W*", text):
            return statistic, text, _CODE
    return None


def label_of(row: Row) -> Label | None:
    labels = [
        Label(cell.strip(), place, not any(is_value(text_of(each)) for each in row[:place]), *meaning)
        for place, cell in enumerate(row)
        if isinstance(cell, str) and cell.strip("-. 0123456789") and (meaning := _meaning(cell.strip().lower()))
    ]
    return min(labels, key=lambda label: label.odds, default=None)
