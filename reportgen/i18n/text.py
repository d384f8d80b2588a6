"""Prose that keeps its words apart from its formulas and styles, so that a user's text is never read as markup."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from reportgen.maths.expression import Quantity
from reportgen.maths.formula import Formula
from reportgen.maths.rounding import Rounded


@dataclass(frozen=True)
class Number:
    """A value, the digits that it shows, and those digits in the document's language."""

    value: Fraction | float
    shown: Rounded
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Styled:
    style: Literal["emphasis", "strong", "code", "struck"]
    text: "Words"

    def __str__(self) -> str:
        return str(self.text)


@dataclass(frozen=True)
class Link:
    address: str
    text: "Words"

    def __str__(self) -> str:
        return str(self.text)


@dataclass(frozen=True)
class LineBreak:
    def __str__(self) -> str:
        return "\n"


@dataclass(frozen=True)
class Carried:
    """A quantity as later lines use it, such as t* ≈ 2.306. It becomes a formula once the digits are settled."""

    symbol: Formula
    quantity: Quantity


Inline = str | Formula | Styled | Link | LineBreak | Carried


@dataclass(frozen=True)
class Text:
    parts: tuple[Inline, ...]

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


Words = Inline | Text


def parts_of(words: Words) -> tuple[Inline, ...]:
    return words.parts if isinstance(words, Text) else (words,)


def joined(*sentences: Words | None, between: str = " ") -> Text:
    spaced = [part for sentence in sentences if sentence for part in (between, *parts_of(sentence))]
    return Text(tuple(spaced[1:]))


def capitalised(sentence: Text) -> Text:
    """For a message that starts with a phrase of our own."""
    start, *rest = sentence.parts
    return Text((str(start)[0].upper() + str(start)[1:], *rest))


def continuing(sentence: Text) -> Text:
    """After a comma. It must not start with a user's own word, whose capital would have to stay."""
    start, *rest = sentence.parts
    return Text((str(start)[0].lower() + str(start)[1:], *rest))
