"""What a language does to a user's own words: articles before names, and units in the singular."""

import re
from collections.abc import Sequence
from decimal import Decimal

_VOWEL = re.compile(r"(?i)[aeiouàâéèêîôœ]\w|h(?:eure|umidit|omme|abit|ospital|ydr|uile|iver)")
IRREGULAR = {"children": "child", "people": "person", "men": "man", "women": "woman", "feet": "foot"}
_JOINED = {("de", "le"): "du", ("de", "les"): "des", ("à", "le"): "au", ("à", "les"): "aux"}
# In a French message: a preposition, or a word or mark after which a name needs no article, and then a placeholder.
FRENCH_SLOT = re.compile(
    r"(?P<preposition>\[de \|d'\]|\bde |\bà )?(?P<bare>\[\]|\b(?:variables?|chaque|terme|colonne|produit) |\()?"
    r"\{(?P<name>[a-z_]+)\}(?P<equals>\s=)?"
)


class Name(str):
    """A column's name, or several in a list. It is bare, except in a message of a language that wants an article."""

    article: str | None = None
    members: tuple["Name", ...] = ()

    @classmethod
    def of(cls, text: str, article: str | None = None, members: Sequence["Name"] = ()) -> "Name":
        name = cls(text)
        name.article, name.members = article, tuple(members)
        return name


def starts_with_vowel(text: str) -> bool:
    return bool(_VOWEL.match(text))


def in_french(name: Name, preposition: str = "") -> str:
    """With its article, joined to "de" or "à". A name whose gender is not known is called a variable."""
    if name.members and all(each.article for each in name.members):
        *first, last = (in_french(each, preposition) for each in name.members)
        return f"{', '.join(first)} et {last}"
    article, text = name.article, str(name)
    if article is None:
        if all(re.fullmatch(r"\w\d?", each) for each in name.members or [name]):  # symbols, such as x
            return f"{preposition} {text}".lstrip()
        article, text = ("les", f"variables {text}") if name.members else ("la", f"variable {text}")
    if article != "les" and starts_with_vowel(text):
        return f"{preposition} l’{text}".lstrip()
    return f"{_JOINED.get((preposition, article), f'{preposition} {article}')} {text}".lstrip()


def unit_for(unit: str, size: Decimal, language: str) -> str:
    """A unit that is typed in the plural, such as years, agrees with its number."""
    is_singular = abs(size) < 2 if language == "fr" else str(abs(size)) == "1"
    if is_singular and language == "en" and re.fullmatch(r"[a-z]+(?<!s) (?!per |of |a )[a-z]+s", unit):
        kind, _, noun = unit.partition(" ")  # as in "percentage points"
        return f"{kind} {unit_for(noun, size, language)}"
    first, space, rest = unit.partition(" ")
    if is_singular and language == "en" and first in IRREGULAR:
        return IRREGULAR[first] + space + rest
    if not is_singular or not re.fullmatch(r"ans|[a-zéè]{3,}(?<![isu])(?<!ia)(?<!ie)(?<!mp)s", first):
        return unit
    return re.sub(r"(?<=ch|sh|ss)es$|(?<=x)es$|s$" if language == "en" else "s$", "", first) + space + rest
