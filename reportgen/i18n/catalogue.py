"""Every sentence of a document, in its language.

A message is English text with `{placeholders}` and `$formulas$`.
A translation is one file, templates/locale/LANGUAGE.po.
In it, `[de |d']{name}` takes the second form before a vowel.
In French, a column's name gets its article from the word before it (`grammar.py`); `[]{name}` keeps it bare.
In English, only a name such as "number of visits" gets one (`english.py`).
"""

import gettext
import io
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cache

from babel import Locale

from reportgen.about import TEMPLATES
from reportgen.i18n.english import ENGLISH_SLOT, in_english
from reportgen.i18n.grammar import FRENCH_SLOT, Name, in_french, starts_with_vowel
from reportgen.i18n.text import Inline, Text, Words, parts_of
from reportgen.maths.formula import Formula, Symbol, upright
from reportgen.maths.markup import formula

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


class Catalogue:
    def __init__(self, language: str) -> None:
        self.language = language
        self.locale = Locale.parse(language)
        self._messages = _translations(language)
        self.decimal_mark: str = self.locale.number_symbols["latn"]["decimal"]
        self.group_mark: str = self.locale.number_symbols["latn"]["group"]

    def say(self, message: str, /, **values: Words | int) -> Text:
        return self._filled(self._messages.gettext(message), values)

    def plain(self, message: str, /, **values: Words | int) -> str:
        return str(self._filled(self._messages.gettext(message), values))

    def term(self, context: str, message: str, /, **values: Words | int) -> str:
        """A word or phrase that a translator can only judge by knowing where it stands."""
        return str(self._filled(self._messages.pgettext(context, message), values))

    def say_count(self, singular: str, plural: str, count: int | Decimal, /, **values: Words | int) -> Text:
        """The form that goes with this number. A whole number is also the message's `{count}`."""
        if isinstance(count, int):
            return self._filled(self._messages.ngettext(singular, plural, count), {"count": count} | values)
        # gettext knows only whole numbers, so it is given one that the language treats alike: in French, 1 for 1.5.
        form = self.locale.plural_form
        alike = next((whole for whole in (1, 2, 5) if form(whole) == form(count)), 2)
        return self._filled(self._messages.ngettext(singular, plural, alike), values)

    def count(self, count: int) -> str:
        return f"{count:,}".replace(",", self.group_mark)

    def _filled(self, message: str, values: Mapping[str, Words | int]) -> Text:
        words = {name: self.count(value) if isinstance(value, int) else value for name, value in values.items()}

        def elided(match: re.Match[str]) -> str:
            return match[2 if starts_with_vowel(str(words[match[3]])) else 1]

        def with_article(match: re.Match[str]) -> str:
            name = words.get(match["name"])
            if not isinstance(name, Name) or match["bare"] or match["equals"]:
                return match[0].replace("[]", "")
            preposition = (match["preposition"] or "").lstrip("[").partition(" ")[0]
            slot = match["name"] + {"de": "__of", "à": "__to", "": "__the"}[preposition]
            words[slot] = in_french(name, preposition)
            return f"{{{slot}}}"

        def with_the(match: re.Match[str]) -> str:
            if not isinstance(name := words.get(match["name"]), Name):
                return match[0]
            words[slot := match["name"] + "__the"] = in_english(name)
            return f"{match['before']}{{{slot}}}"

        if self.language == "en":
            message = ENGLISH_SLOT.sub(with_the, message)
        elif self.language == "fr":
            pieces = message.split("$")
            pieces[::2] = [FRENCH_SLOT.sub(with_article, piece) for piece in pieces[::2]]
            message = "$".join(pieces)

        parts: list[Inline] = []
        for position, piece in enumerate(_ELISION.sub(elided, message).split("$")):
            if position % 2:
                used = (name for name in _PLACEHOLDER.findall(piece) if name in values)
                parts.append(formula(piece, **{name: _in_formula(values[name]) for name in used}))
                continue
            for at, bit in enumerate(_PLACEHOLDER.split(piece)):
                parts += parts_of(words[bit]) if at % 2 else [bit.replace("'", "’")]
        return Text(tuple(part for part in parts if part != ""))


def _in_formula(value: Words | int) -> Formula:
    if isinstance(value, int):
        return Formula((Symbol("number", str(value)),))
    return value if isinstance(value, Formula) else upright(str(value))
