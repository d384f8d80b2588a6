"""A config as a list of keys and comments, which can be both tried and written."""

import json
import re
from dataclasses import dataclass
from typing import Any


class UnsuitedError(Exception):
    """The table cannot serve the job. The message is what the job needs."""


@dataclass(frozen=True)
class Key:
    name: str  # a dot puts it under another key
    value: Any
    hint: str = ""


Draft = list[Key | str]  # text is a line of comment, or blank


def as_yaml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_yaml(key)}: {as_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_yaml, value))}]"
    if isinstance(value, str) and '"' in value and value.isprintable():
        return "'{}'".format(value.replace("'", "''"))
    plain = r"[^\W\d][\w./-]*( [\w./-]+)*|\d{4}-\d\d-\d\d"
    is_plain = isinstance(value, str) and re.fullmatch(plain, value) and value != "null"
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def settings(draft: Draft) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key in draft:
        if isinstance(key, Key):
            outer, _, name = key.name.rpartition(".")
            (found.setdefault(outer, {}) if outer else found)[name] = key.value
    return found


def written(draft: Draft) -> str:
    lines, opened = [], ""
    for key in draft:
        if isinstance(key, str):
            lines.append(key and f"# {key}")
            continue
        outer, _, name = key.name.rpartition(".")
        if outer and outer != opened:
            lines.append(f"{outer}:")
        opened = outer
        lines.append(f"{'  ' * bool(outer)}{name}: {as_yaml(key.value)}" + (key.hint and f"   # {key.hint}"))
    return "\n".join(lines) + "\n"


def model(response: Any, predictors: list[Any], roles: dict[str, str], hint: str = "") -> Draft:
    return [Key("response", response), Key("predictors", predictors, hint), *(Key(*role) for role in roles.items())]


def options(response: str, *others: str) -> Draft:
    """The keys to add next, as comments."""
    return ["", "title: My report", *others, "labels:", f"  {as_yaml(response)}: {{label: A longer name, unit: kg}}"]
