"""A document through Jinja to HTML: one file for browsers, or a leaner one for WeasyPrint."""

import base64
import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from markupsafe import Markup

from reportgen.about import TEMPLATES, VERSION
from reportgen.config.job import BUILT_IN_TEMPLATES, Job
from reportgen.document.blocks import Display, Document, Figure, Section, Table
from reportgen.document.page import Page, page_for
from reportgen.errors import ConfigError
from reportgen.fitting.reals import typed
from reportgen.render.displays import SetLine, set_display
from reportgen.render.mathml import mathml
from reportgen.render.pdf import CHART, FACES, Picture, Printable
from reportgen.render.pictures import picture, svg
from reportgen.render.sandbox import OWN, OwnFiles, blaming_templates, built_in_environment, own_environment
from reportgen.render.slides import slides
from reportgen.render.tables import SetTable, set_table
from reportgen.render.typeset import typeset
from reportgen.wording.catalogue import Wording
from reportgen.wording.maths import Nodes, parse
from reportgen.wording.measure import blank, shortened
from reportgen.wording.rounding import printed
from reportgen.wording.text import Formula, Words, parts_of

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


class Setter:
    """What the templates call to set words, formulas, tables and charts for one medium."""

    def __init__(self, page: Page, words: Wording, is_print: bool) -> None:
        self._page, self._words, self.is_print = page, words, is_print
        self._charts: list[tuple[Figure, int]] = []
        self._counts: Counter[str] = Counter()

    def maths(self, nodes: Nodes, is_display: bool = False, continues: bool = False) -> Markup:
        return Markup(
            typeset(nodes, continues).html
            if self.is_print
            else mathml(nodes, is_display=is_display, continues=continues)
        )

    def words(self, words: Words) -> Markup:
        parts = (self.maths(parse(part.source)) if isinstance(part, Formula) else part for part in parts_of(words))
        # A browser would break between a formula and the punctuation beside it.
        html = str(Markup("").join(parts))
        return Markup(re.sub(r"\(?<math.*?</math>[).,;:]*", r'<span class="joined">\g<0></span>', html))

    def display(self, display: Display) -> list[SetLine]:
        return set_display(display, self._page.ems - 2)

    def blank(self, ems: float) -> str:
        return blank(ems)

    def table(self, table: Table) -> list[SetTable]:
        return set_table(table, (self._page.ems - 2 * table.to_fill_in) / self._page.table_size)

    def slides(self, section: Section) -> list[Section]:
        return slides(section, self._page.ems)

    def chart(self, figure: Figure, panel: int) -> Markup:
        if not self.is_print:
            return Markup(svg(figure.drawings[panel], figure.alts[panel]))
        self._charts.append((figure, panel))
        image = Markup('<img class="chart" alt="{}" src="{}{}" style="width:{}pt;height:{}pt">')
        return image.format(figure.alts[panel], CHART, len(self._charts) - 1, figure.width, figure.height)

    def pictures(self) -> list[Picture]:
        """The charts that a page for print has left room for."""
        return [picture(figure.drawings[panel]) for figure, panel in self._charts]

    def label(self, kind: str) -> str:
        self._counts[kind] += 1
        number = self._counts[kind]
        return (
            self._words.plain("Table {number}.", number=number)
            if kind == "table"
            else self._words.plain("Figure {number}.", number=number)
        )

    def head(self, text: str, share: float) -> str:
        """Cut to fit its share of a running head."""
        return shortened(" ".join(text.split()), self._page.ems * share)


def _phrases(words: Wording) -> dict[str, str]:
    return {
        "contents": words.plain("Contents"),
        "continued": words.plain("(continued)"),
        "name": words.plain("Name:"),
        "sheet": words.plain("Sheet"),
        "total": words.plain("Total:"),
        "exercise": words.plain("Exercise"),
    }


@lru_cache(maxsize=16)
def style_sheet(kind: str, paper: str, accent: str, language: str, is_print: bool) -> str:
    page = page_for(kind)
    numbering = Wording(language).plain("Page {page} of {pages}", page='" counter(page) "', pages='" counter(pages) "')
    values = {
        "kind": kind,
        "paper": paper,
        "accent": accent,
        "page": page,
        "numbering": Markup(f'"{numbering}"'),
    }
    environment = built_in_environment()
    names = ["common", "print"] if is_print else ["common", "screen"]
    return "".join(environment.get_template(f"styles/{name}.css.j2").render(values) for name in names)


@cache
def _font_faces() -> str:
    return "".join(
        f"@font-face{{font-family:Reportgen;{style}src:url(data:font/woff2;base64,"
        f"{base64.b64encode((TEMPLATES / 'fonts' / f'{name}.woff2').read_bytes()).decode()})}}\n"
        for name, style in FACES
    )


class Renderer:
    def __init__(self, job: Job, template: str, kind: str, mark: str) -> None:
        self.job, self.kind, self.mark = job, kind, mark
        self.files = OwnFiles(job)
        is_built_in = template in BUILT_IN_TEMPLATES
        self._environment = built_in_environment() if is_built_in else own_environment(self.files)
        self._name = template if is_built_in else OWN + template

    def html(self, document: Document) -> str:
        return self._render(document, is_print=False)[0]

    def printable(self, document: Document) -> tuple[Printable, Callable[[], list[Picture]]]:
        """The page, and the call that draws its charts, which can be made while the page is being laid out."""
        html, setter = self._render(document, is_print=True)
        return Printable(html, self._styles(is_print=True), self.mark), setter.pictures

    def _styles(self, *, is_print: bool) -> str:
        config = self.job.config
        return style_sheet(self.kind, config.paper, config.theme.accent, config.language, is_print)

    def _render(self, document: Document, *, is_print: bool) -> tuple[str, Setter]:
        theme, words = self.job.config.theme, Wording(document.language)
        own_css = self.files.text(theme.css) if theme.css else ""
        if re.search(r"@import|url\(\s*['\"]?(?!['\"]|data:|#)", re.sub(r"/\*.*?\*/", "", own_css, flags=re.S), re.I):
            raise ConfigError(f"{theme.css}: a document loads nothing, so remove @import, and use only data: in url().")
        styles = "" if is_print else _font_faces() + self._styles(is_print=False)
        setter = Setter(page_for(self.kind), words, is_print)
        context: dict[str, Any] = {
            "document": document,
            "analysis": document.analyses[0],
            "setter": setter,
            "phrases": _phrases(words),
            "styles": Markup(styles + own_css.replace("</", "<\\/")),
            "logo": self.files.data_url(theme.logo) if theme.logo else "",
            "embed": lambda name: self.files.data_url(name),
            "number": lambda value, decimals=3: "–" if value is None else words.number(printed(typed(value), decimals)),
            "version": VERSION,
        }
        with blaming_templates(self.files):
            blocks = self._environment.get_template("blocks.html.j2").make_module(context)
            page = self._environment.get_template(self._name).render(context, show=blocks.show)  # type: ignore[attr-defined]
        # The mark goes near the top whatever the template does, but after any doctype.
        doctype = re.match(r"(?i)(\s*<!doctype[^>]*>)?", page)
        at = doctype.end() if doctype else 0
        return _CONTROLS.sub("", f"{page[:at]}<!-- {self.mark} -->{page[at:]}"), setter
