"""The formats. Each is a module or folder here and a line below; its libraries load only when it writes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, assert_never

from reportgen.config.formats import FormatName
from reportgen.errors import ConfigError
from reportgen.writers import html, latex, moodle, pdf, results_file, rows, word, xlsx
from reportgen.writers.order import Files, Order

if TYPE_CHECKING:
    from reportgen.document.model import Document


@dataclass(frozen=True)
class Format:
    write: Callable[["Document", Order], Files]
    holds_answers: bool = False  # and so goes with a worksheet's key, never with the sheet
    starts_first: bool = False  # since another process can work on it meanwhile
    has_prose: bool = True  # or else only numbers, for which page one need not be worked out
    # Given a template and the built-in one that it is or extends: why the format cannot serve it, and the mend.
    obstacle: Callable[[str, str], str | None] = lambda template, kind: None


def format_named(name: FormatName) -> Format:
    match name:
        case "html":
            return Format(html.write, obstacle=latex.obstacle_to_pages)
        case "pdf":
            return Format(pdf.write, starts_first=True, obstacle=latex.obstacle_to_pages)
        case "json":
            return Format(results_file.write, holds_answers=True, has_prose=False)
        case "docx":
            return Format(word.write, obstacle=word.obstacle)
        case "tex":
            return Format(latex.write, obstacle=latex.obstacle)
        case "csv":
            return Format(rows.write, holds_answers=True, has_prose=False)
        case "xlsx":
            return Format(xlsx.write, holds_answers=True)
        case "moodle":
            return Format(moodle.write, holds_answers=True, obstacle=moodle.obstacle)
    assert_never(name)


def check_template(names: Iterable[FormatName], template: str, kind: str) -> None:
    for name in names:
        if reason := format_named(name).obstacle(template, kind):
            raise ConfigError(f"formats: '{name}' cannot be made from the template '{template}': {reason}")
