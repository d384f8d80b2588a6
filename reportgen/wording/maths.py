r"""A small notation for formulas, and its parse tree.

Letters are variables and may carry a combining hat or bar. Beyond that there are `^` and `_`, `\frac{a}{b}`,
`\sqrt{a}`, `\text{words}` and `\matrix{a & b \\ c & d}`. Brackets grow with what they hold.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal
from urllib.parse import quote, unquote

SUPERSCRIPTS = str.maketrans("0123456789−-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_BASELINE = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789−")
_ITALICS = {ord("h"): 0x210E} | {
    ord(first) + place: start + place
    for first, start, count in (("A", 0x1D434, 26), ("a", 0x1D44E, 26), ("α", 0x1D6FC, 25))
    for place in range(count)
    if ord(first) + place != ord("h")
}
_TOKEN = re.compile(r"\\text\{[^}]*\}|\\[a-z]+|\\\\|[0-9]+(?:[.,][0-9]+)?|[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+|[^\W\d_][\u0302\u0304]?|\S")


@dataclass(frozen=True)
class Symbol:
    kind: Literal["variable", "number", "operator", "text"]
    text: str


@dataclass(frozen=True)
class Ratio:
    top: "Nodes"
    bottom: "Nodes"


@dataclass(frozen=True)
class Root:
    body: "Nodes"


@dataclass(frozen=True)
class Bracketed:
    body: "Nodes"


@dataclass(frozen=True)
class Scripted:
    base: "Node"
    script: "Nodes"
    is_raised: bool


@dataclass(frozen=True)
class Matrix:
    rows: tuple[tuple["Nodes", ...], ...]


Node = Symbol | Ratio | Root | Bracketed | Scripted | Matrix
Nodes = tuple[Node, ...]


def italic(letters: str) -> str:
    """Variables in Unicode's mathematical italics, which the one regular face holds."""
    return letters.translate(_ITALICS)


def upright(words: str) -> str:
    """Any text, made safe to stand in a formula."""
    return rf"\text{{{quote(words)}}}"


@lru_cache(maxsize=2048)
def parse(source: str) -> Nodes:
    tokens = _TOKEN.findall(unicodedata.normalize("NFD", source).replace("=\u0338", "≠"))[::-1]
    nodes = _sequence(tokens)
    if tokens:
        raise ValueError(f"unbalanced formula: {source}")
    return nodes


def _sequence(tokens: list[str]) -> Nodes:
    nodes: list[Node] = []
    while tokens and tokens[-1] not in ("}", ")", "&", "\\\\"):
        token = tokens.pop()
        if token in ("^", "_"):
            nodes.append(Scripted(nodes.pop(), _argument(tokens), token == "^"))
        elif token[0] in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻":
            nodes.append(Scripted(nodes.pop(), parse(token.translate(_BASELINE)), True))
        else:
            nodes.append(_node(token, tokens))
    return tuple(nodes)


def _argument(tokens: list[str]) -> Nodes:
    token = tokens.pop()
    return _closed(tokens) if token == "{" else (_node(token, tokens),)


def _closed(tokens: list[str]) -> Nodes:
    nodes = _sequence(tokens)
    tokens.pop()
    return nodes


def _node(token: str, tokens: list[str]) -> Node:
    if token == "(":
        return Bracketed(_closed(tokens))
    if token == r"\frac":
        return Ratio(_argument(tokens), _argument(tokens))
    if token == r"\sqrt":
        return Root(_argument(tokens))
    if token == r"\matrix":
        rows: list[list[Nodes]] = []
        while (separator := tokens.pop()) != "}":
            if separator != "&":
                rows.append([])
            rows[-1].append(_sequence(tokens))
        return Matrix(tuple(map(tuple, rows)))
    if token.startswith(r"\text"):
        return Symbol("text", unquote(token[6:-1]))
    if token.startswith("\\"):
        return Symbol("text", token[1:])
    if token == "Σ":
        return Symbol("operator", "∑")
    return Symbol("number" if token[0].isdigit() else "variable" if token[0].isalpha() else "operator", token)


def spoken(nodes: Nodes) -> str:
    """On one line, for the terminal, the results file and alternative text."""
    parts = []
    for place, node in enumerate(nodes):
        match node:
            case Symbol(text=text):
                parts.append(f" {text} " if is_infix(nodes, place) else text)
            case Ratio(top, bottom):
                parts.append(
                    "/".join(spoken(side) if len(side) == 1 else f"({spoken(side)})" for side in (top, bottom))
                )
            case Root(body):
                parts.append(f"√({spoken(body)})")
            case Bracketed(body):
                parts.append(f"({spoken(body)})")
            case Scripted(base, script, is_raised):
                words = spoken(script)
                is_digits = is_raised and re.fullmatch(r"−?\d+", words)
                parts.append(
                    spoken((base,)) + (words.translate(SUPERSCRIPTS) if is_digits else "^" * is_raised + words)
                )
            case Matrix(rows):
                parts.append("[" + "; ".join(" ".join(map(spoken, row)) for row in rows) + "]")
    return unicodedata.normalize("NFC", "".join(parts))


def is_infix(nodes: Nodes, place: int) -> bool:
    """Whether this is an operator between two things, and so has space on both sides."""
    node, before = nodes[place], nodes[place - 1] if place else None
    if not isinstance(node, Symbol) or node.kind != "operator" or node.text not in "+−×±=≈≠<>≤≥⇒":
        return False
    follows_operator = isinstance(before, Symbol) and before.kind == "operator" and before.text not in "′⋯…|%*"
    return node.text not in "+−±" or not (before is None or follows_operator)
