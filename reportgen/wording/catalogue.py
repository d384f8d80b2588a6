"""Every sentence and number of a document, in its language.

A message is English text with `{placeholders}` and `$formulas$`.
A translation is one file, templates/locale/LANGUAGE.po.
In it, `[de |d']{name}` takes the second form before a vowel.
"""

import gettext
import io
import math
import re
from collections.abc import Sequence
from datetime import date, datetime
from fractions import Fraction
from functools import cache

from babel import Locale

from reportgen.about import TEMPLATES
from reportgen.wording.maths import SUPERSCRIPTS
from reportgen.wording.rounding import Printed, at_place, brief, magnitude
from reportgen.wording.text import Formula, Text, Words, parts_of

SMALLEST_P = 0.0001
_ELISION = re.compile(r"\[([^|\]]*)\|([^\]]*)\](?=\{([a-z_]+)\})")
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")


@cache
def _translations(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (TEMPLATES / "locale" / f"{language}.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


class Wording:
    def __init__(self, language: str) -> None:
        self.language = language
        self.locale = Locale.parse(language)
        self._catalogue = _translations(language)
        self._symbols = self.locale.number_symbols["latn"]
        self.decimal_mark: str = self._symbols["decimal"]

    def say(self, message: str, /, **values: Words | int) -> Text:
        return self._filled(self._catalogue.gettext(message), values)

    def say_count(self, singular: str, plural: str, count: int, /, **values: Words | int) -> Text:
        return self._filled(self._catalogue.ngettext(singular, plural, count), {"count": count} | values)

    def plain(self, message: str, /, **values: Words | int) -> str:
        return str(self.say(message, **values))

    def _filled(self, message: str, values: dict[str, Words | int]) -> Text:
        words = {name: self.count(value) if isinstance(value, int) else value for name, value in values.items()}

        def elided(match: re.Match[str]) -> str:
            return match[2 if re.match(r"(?i)[aeiouàâéèêîô]\w", str(words[match[3]])) else 1]

        def in_formula(match: re.Match[str]) -> str:
            value = words.get(match[1], match[0])
            return value.source if isinstance(value, Formula) else str(value)

        parts: list[str | Formula] = []
        for place, piece in enumerate(_ELISION.sub(elided, message).split("$")):
            if place % 2:
                parts.append(Formula(_PLACEHOLDER.sub(in_formula, piece)))
                continue
            for at, bit in enumerate(_PLACEHOLDER.split(piece)):
                parts += parts_of(words[bit]) if at % 2 else [bit.replace("'", "’")]
        return Text(tuple(part for part in parts if part != ""))

    def number(self, shown: Printed) -> str:
        digits, _, exponent = shown.plain.partition("e")
        digits = digits.replace("-", "−").replace(".", self.decimal_mark)
        return f"{digits}\u202f×\u202f10{exponent.translate(SUPERSCRIPTS)}" if exponent else digits

    def about(self, shown: Printed) -> str:
        return self.number(shown) if shown.is_exact else self.plain("about {number}", number=self.number(shown))

    def relation(self, symbol: str, shown: Printed) -> Formula:
        return Formula(f"{symbol} {'=' if shown.is_exact else '≈'} {self.number(shown)}")

    def brief(self, value: Fraction | float) -> str:
        return "∞" if math.isinf(value) else self.number(brief(value))

    def count(self, count: int) -> str:
        return f"{count:,}".replace(",", self._symbols["group"]) if count >= 10_000 else str(count)

    def percent(self, share: Fraction, *, hedged: bool = False) -> str:
        """Three digits, or as many as it takes not to round a part up to the whole."""
        shown = brief(100 * share)
        if shown.value == 100 and not shown.is_exact:
            shown = at_place(100 * share, max(magnitude(100 - 100 * share), -12))
        return self.plain("{number}%", number=self.about(shown) if hedged else self.number(shown))

    def p_cell(self, p_value: float | None) -> str:
        if p_value is None:
            return "–"
        return f"<\u202f{self.number(brief(Fraction(1, 10_000)))}" if p_value < SMALLEST_P else self.brief(p_value)

    def p(self, p_value: float) -> Formula:
        if p_value >= 1:  # allowing for several tests caps it there
            return Formula(f"p > {self.brief(0.5)}")
        return Formula(f"p {self.p_cell(p_value)}") if p_value < SMALLEST_P else self.relation("p", brief(p_value))

    def listing(self, items: Sequence[str], most: int = 8) -> str:
        from babel.lists import format_list

        if len(items) > most + 1:
            items = [*items[:most], self.plain("{count} more", count=len(items) - most)]
        return format_list(list(items), locale=self.locale)

    def day(self, moment: date, pattern: str = "d MMM y") -> str:
        from babel.dates import format_datetime

        if not isinstance(moment, datetime):
            moment = datetime(moment.year, moment.month, moment.day)
        if pattern == "d MMM y" and moment.time() != datetime.min.time():
            pattern += " HH:mm:ss" if moment.second else " HH:mm"
        return format_datetime(moment, pattern, locale=self.locale)
