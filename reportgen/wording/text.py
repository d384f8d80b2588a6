"""Prose that keeps its words apart from its formulas, so that a user's text is never read as either's markup."""

from dataclasses import dataclass

from reportgen.wording.maths import parse, spoken


@dataclass(frozen=True)
class Formula:
    source: str

    def __str__(self) -> str:
        return spoken(parse(self.source))


@dataclass(frozen=True)
class Text:
    parts: tuple[str | Formula, ...]

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


Words = str | Formula | Text


def parts_of(words: Words) -> tuple[str | Formula, ...]:
    return words.parts if isinstance(words, Text) else (words,)


def joined(*sentences: Words | None, between: str = " ") -> Text:
    spaced = [part for sentence in sentences if sentence for part in (between, *parts_of(sentence))]
    return Text(tuple(spaced[1:]))
