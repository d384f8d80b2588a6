"""One answer as a student types it."""

import re
from decimal import Decimal
from typing import NamedTuple

from reportgen.data.numbers import read_number

_LEAD = re.compile(r"^(?:[^=≈]{0,24}[=≈]|~|about|approx\.?|environ)\s*", re.I)
_TIMES_TEN = re.compile(r"\s*[×x*·]\s*10(?:\s*(?:\^|\*\*)\s*\(?([-+−]?\d+)\)?|([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))")
_TRAIL = re.compile(r"\s*(?:\.\.\.|…|\(?\b\d+ ?(?:s\.? ?f|d\.? ?p)\.?\)?)$", re.I)
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_POWERS = {"hundred": 2, "centaine": 2, "thousand": 3, "millier": 3, "million": 6, "billion": 9, "milliard": 9}
_MONEY_POWERS = {"k": 3, "m": 6, "bn": 9}


class Typed(NamedTuple):
    """Every number that the text can mean: 1,234 and 54.3% each have two. None at all if it cannot be read."""

    values: tuple[float, ...]
    has_other_unit: bool = False  # a word or a currency, which may put the number on another scale


def is_no_answer(text: str) -> bool:
    return not text.strip(" \t\r\n\u00a0-–—")


def multiple_in(unit: str | None) -> int:
    """1000 for "thousand dollars", "$000" or "£k"."""
    unit = (unit or "").casefold()
    if word := re.match(rf"[$£€]? ?({'|'.join(_POWERS)})s?\b", unit):
        return int(10 ** _POWERS[word[1]])
    if letter := re.fullmatch(r"[$£€](k|m|bn)|(k|m)[$£€]", unit):
        return int(10 ** _MONEY_POWERS[letter[1] or letter[2]])
    noughts = re.match(r"[$£€]?['’1]?((?:[, ]?0)+)s?(?: |$)", unit)
    return int(10 ** noughts[1].count("0")) if noughts else 1


def read_answer(text: str, unit: str | None = None) -> Typed:
    """The values are in `unit`. If that is thousands of dollars, $18,334 can mean 18.334."""
    text = _TRAIL.sub("", _LEAD.sub("", " ".join(text.split())[:200]))
    if unit and unit != "%":
        own = re.escape(unit.removesuffix("s")) + "s?"
        if found := re.fullmatch(rf"(.*\d) ?{own}(?:(?: per | par | ?/ ?)\D.*)?\.?", text, re.I):
            return Typed(_read(found[1]).values)
    values, has_other_unit = _read(text)
    if has_other_unit and (multiple := multiple_in(unit)) > 1:
        values += tuple(float(Decimal(repr(value)) / multiple) for value in values)
    return Typed(values, has_other_unit and not (unit and text.lstrip("-−").startswith(unit)))


def _read(text: str) -> Typed:
    text = _TIMES_TEN.sub(lambda found: "e" + (found[1] or found[2].translate(_RAISED)), text)
    text = re.sub(r"^\((.*)\)$", r"\1", text)  # a student's brackets are not an accountant's minus
    if fraction := re.fullmatch(r"([-−]?\d+) ?/ ?(0*[1-9]\d*)", text):
        return Typed((float(fraction[1].replace("−", "-")) / float(fraction[2]),))
    if (written := read_number(text)) is None:
        return Typed(())
    values = list(written.values.values())
    if re.fullmatch(r"[^.,]*\.[^.,]*", text):  # nobody groups the digits of 4.731
        values = [written.values.get(".", values[0])]
    if "%" in (written.unit or ""):
        values = [*(float(Decimal(repr(value)).scaleb(-2)) for value in values), *values]
    has_unit = bool(written.unit) and "%" not in str(written.unit)
    return Typed(tuple(value for value in dict.fromkeys(values) if abs(value) < 1e100), has_unit)
