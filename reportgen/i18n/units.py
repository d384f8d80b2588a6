"""A printed number with a user's unit, as people write the two together."""

import re
from decimal import Decimal, InvalidOperation

from reportgen.i18n.grammar import unit_for
from reportgen.i18n.wording import Wording

_MONEY = re.compile(r"([$£])(/.+| per .+)?")
_LARGE_MONEY = re.compile(r"([$£€])( (?:[mb]|tr)illion|m|bn|k)s?")
_SCALED_MONEY = re.compile(r"([$£€])1?[, ]?000(?P<millions>[, ]?000)?s?")
_MULTIPLE_MONEY = re.compile(r"([$£€])1(?P<noughts>00?|0[, ]?000|00[, ]?000)s?")
_MULTIPLE = re.compile(r"(?:thousands?|(?P<hundreds>hundreds?)|1(?P<noughts>[0,]+)s?)(?: of)? (?P<unit>[^\W\d].*)")
_YEARS = ("year", "years", "AD", "an", "ans", "année", "années")


def with_unit(number: str, unit: str | None, words: Wording) -> str:
    if not unit:
        return number
    sign, digits = ("−", number[1:]) if number[0] == "−" else ("", number)
    size, has_point = _size(digits, words), words.decimal_mark == "."
    if size is not None and has_point and unit not in _YEARS:
        digits = f"{size:,f}"
    if unit == "%":
        return sign + words.plain("{number}%", number=digits)
    if (leading := _LARGE_MONEY.fullmatch(unit) or _MONEY.fullmatch(unit)) and has_point:
        digits += "0" * bool(leading.re is _MONEY and re.search(r"\.\d$", digits))  # money has two decimals or none
        return f"{sign}{leading[1]}{digits}{leading[2] or ''}"
    if money := _SCALED_MONEY.fullmatch(unit):
        if money["millions"]:
            return sign + words.plain("{currency}{number}\u00a0million", currency=money[1], number=digits)
        if size is None or not has_point:
            return sign + words.plain("{currency}{number}\u00a0thousand", currency=money[1], number=digits)
        return f"{sign}{money[1]}{size.scaleb(3):,f}"
    if (money := _MULTIPLE_MONEY.fullmatch(unit)) and size is not None and has_point:
        return sign + with_unit(f"{size.scaleb(money['noughts'].count('0')):f}", money[1], words)
    if (multiple := _MULTIPLE.fullmatch(unit)) and size is not None and has_point:
        noughts = 2 if multiple["hundreds"] else (multiple["noughts"] or "000").count("0")
        return f"{sign}{size.scaleb(noughts):,f}\u00a0{multiple['unit']}"
    if unit.lstrip("$£€")[:1].isdigit():
        return f"{sign}{digits}\u00a0×\u00a0{unit}"
    return f"{sign}{digits}\u00a0{unit if size is None else unit_for(unit, size, words.language)}"


def is_scaled(unit: str | None) -> bool:
    """Whether sentences write its numbers out, and so differ from the equation's."""
    return any(each.fullmatch(unit or "") for each in (_SCALED_MONEY, _MULTIPLE_MONEY, _MULTIPLE))


def _size(digits: str, words: Wording) -> Decimal | None:
    """None if it has a power of ten."""
    try:
        return Decimal(digits.replace(words.group_mark, "").replace(words.decimal_mark, "."))
    except InvalidOperation:
        return None
