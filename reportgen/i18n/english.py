"""What can be told of a user's own English words from their spelling. In doubt, each leaves them as they are."""

import re

from reportgen.i18n.grammar import IRREGULAR, Name

# In an English message: a placeholder that stands where a noun can take "the".
ENGLISH_SLOT = re.compile(
    r"(?P<before>(?:\b(?:in|of|with|and|between|for|by|to|on|against|where|as|As|are|but)|,) )"
    r"\{(?P<name>[a-z_]+)\}(?!\s=)"
)
_NEEDS_THE = re.compile(r"[a-z]+(?<!s) of \S|(?:share|proportion|percentage) (?:on|with|in|[a-z]+ed|[a-z]+ing) \S")
_AFTER_THE_NOUN = re.compile(
    r"[,(]| (?:off?|in|at|on|per|for|by|with(?:out)?|to|from|since|until|under|over|after|before"
    r"|who|that|[a-z]{3,}ed)\b"
)
_PLURAL = re.compile(
    r"(?i)(?:[a-z]{2,}(?<![sui])(?<!ic)(?<!bia)(?<!\bga)(?<!serie)(?<!specie)s|people|(?:wo)?men|children)$"
)
_COUNTED = re.compile(r"(?i)\W?\d|(?:no|two|three|four|five|six|under|over|more|fewer)\b")  # "two children" is no group
_DEED = re.compile(
    r"(?:[a-z]{2,}(?<!e)ed|bought|got|had|left|made|paid|took|won)"
    r" (?:an?|the|their|to|for|in|on|at|within|by|up|out|again)\b"
    r"|(?:attended|bought|completed|developed|experienced|finished|got|had|joined|needed|received|suffered|took) "
)
_HABIT = re.compile(r"(currently|regularly|still|usually) (drink|drive|exercise|live|own|smoke|use|vote|work)s?\b(.*)")
_AFTER_THEY = {"has": "have", "is": "are", "was": "were", "owns": "own", "uses": "use", "holds": "hold"}
_NOUNS_TOO = {"own", "use", "hold"}
_DEGREES = {"low", "medium", "moderate", "high", "small", "large", "mild", "severe", "short", "long"}
_CONTROLS = {"control", "placebo"}
_SEXES = {"female": "females", "male": "males"}


def in_english(name: Name) -> str:
    """A name such as "number of visits" needs an article in a sentence."""
    text = str(name)
    for member in filter(_NEEDS_THE.match, name.members or [name]):
        text = re.sub(rf"(^|, | and )(?={re.escape(member)}(?:$|,| and ))", r"\1the ", text, count=1)
    return text


def is_adverbial(level: str) -> bool:
    """Such as "before the war", which cannot follow "for" unquoted."""
    return bool(re.match(r"(?i)(?:before|after|during|with|without|in|on|at|near|far|not|under(?! \W?\d)) ", level))


def deed(label: str) -> str | None:
    """A label such as "has a loan", as it would follow "they"."""
    verb, _, rest = label.partition(" ")
    if habit := _HABIT.fullmatch(label):
        return f"{habit[1]} {habit[2]}{habit[3]}"
    if rest and verb in _AFTER_THEY:
        return f"{_AFTER_THEY[verb]} {rest}"
    return label if _DEED.match(label) or (rest and verb in _AFTER_THEY.values() and verb not in _NOUNS_TOO) else None


def is_year(level: str, column: str) -> bool:
    return bool(re.fullmatch(r"(1[89]|20)\d\d", level)) and "year" in column.lower()


def is_plural(name: str) -> bool:
    return bool(_PLURAL.search(_AFTER_THE_NOUN.split(name)[0].strip()))


def counted(label: str, unit: str | None) -> str | None:
    """What a column counts: the eggs of "number of eggs", or all of "doctor visits" if its unit is visits."""
    things = label.removeprefix("number of ")
    is_a_count = unit in things.split() if unit else things != label
    return things if is_a_count and is_plural(things) and things[0].isalpha() else None


def after_its_unit(label: str, unit: str | None) -> str | None:
    """What is left to say of a column once its unit is named: no "miles of mileage", or "month of time since"."""
    if unit and label == unit.split()[-1].removesuffix("s") + "age":
        return ""
    found = re.fullmatch(r"time( (?:since|after|before|in|on|at|with|spent) .*)", label)
    return found[1] if unit and found else None


def singular(things: str) -> str | None:
    """Of a phrase that ends in a plural which is simple to undo."""
    start, space, last = things.rpartition(" ")
    one = IRREGULAR.get(last) or (last[:-1] if re.fullmatch(r"[a-z]{2,}(?<![isuohxz]e)(?<!ve)s", last) else None)
    return start + space + one if one and not _AFTER_THE_NOUN.search(things) else None


def groups_named(levels: list[str], column: str) -> list[str] | None:
    """Phrases that can follow "for" and need no more said, such as women, low tension or spray F."""
    lower = [level.lower() for level in levels]
    if all(is_plural(level) and not (_COUNTED.match(level) or is_adverbial(level)) for level in levels):
        return levels
    if all(is_year(level, column) for level in levels):
        return levels
    if {*lower} <= {*_SEXES}:
        return [_SEXES[level] for level in lower]
    if {*lower} <= _DEGREES | _CONTROLS:
        return [f"the {level} group" if level in _CONTROLS else f"{level} {column}" for level in lower]
    if all(re.fullmatch(r"[A-Z]|\d\d?|[IVX]+", level) for level in levels) and " " not in column:
        return [f"{column}\u00a0{level}" for level in levels]
    return None
