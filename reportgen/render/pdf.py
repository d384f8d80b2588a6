"""HTML to PDF. This module is light until a PDF is wanted, so that a second process can load WeasyPrint meanwhile."""

import contextlib
import io
import logging
import re
import sys
import threading
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from reportgen.about import TEMPLATES
from reportgen.errors import OutputError
from reportgen.wording.measure import is_bundled

_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-x86_64-pango (in MSYS2)",
}.get(sys.platform, "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0")
CHART = "chart:"
_ONE_AT_A_TIME = threading.Lock()  # the fonts, the fetcher and the log are shared
_FACES = (("regular", ""), ("italic", "font-style:italic;"), ("bold", "font-weight:bold;"))


class NoPangoError(OutputError):
    """PDFs cannot be made on this machine, though the other formats can."""


@dataclass(frozen=True)
class Printable:
    html: str
    css: str
    mark: str
    charts: tuple[str, ...] = ()  # each SVG, at the address CHART and its place


@cache
def _weasyprint() -> Any:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints its own advice when a library is missing
            import weasyprint
    except OSError:
        raise NoPangoError(
            f"The PDF was not written, because the Pango library is missing. Install it with: {_PANGO}"
        ) from None
    return weasyprint


@cache
def _fonts() -> Any:
    weasyprint = _weasyprint()
    fonts = weasyprint.text.fonts.FontConfiguration()
    rules = (
        f'@font-face{{font-family:Reportgen;{style}src:url("{(TEMPLATES / "fonts" / name).as_uri()}.woff")}}'
        for name, style in _FACES
    )
    weasyprint.CSS(string="".join(rules), font_config=fonts)
    return fonts


@cache
def _add_fallback_font() -> None:
    """DejaVu Sans, from matplotlib, covers many more scripts. Past that, the machine's own fonts are tried."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    font = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
    _weasyprint().CSS(string=f'@font-face{{font-family:Fallback;src:url("{font.as_uri()}")}}', font_config=_fonts())


@cache
def _fetcher() -> Any:
    """It serves data: addresses and the current document's charts, and nothing else."""
    urls = _weasyprint().urls

    class Fetcher(urls.URLFetcher):  # type: ignore[misc,name-defined]
        charts: tuple[str, ...] = ()

        def fetch(self, url: str, headers: object = None) -> Any:
            if url.startswith(CHART):
                return urls.URLFetcherResponse(url, self.charts[int(url.removeprefix(CHART))], {"Content-Type": "image/svg+xml"})
            return super().fetch(url, headers)

    return Fetcher(allowed_protocols=["data"], allow_redirects=False)


@lru_cache(maxsize=8)
def _style_sheet(css: str) -> Any:
    return _weasyprint().CSS(string=css, url_fetcher=_fetcher(), font_config=_fonts())


@contextlib.contextmanager
def _complaints() -> Iterator[list[str]]:
    messages: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            messages.append(record.getMessage())

    logger, collector = logging.getLogger("weasyprint"), Collector(logging.WARNING)
    level = logger.level
    logger.setLevel(min(logger.getEffectiveLevel(), logging.WARNING))
    logger.addHandler(collector)
    try:
        yield messages
    finally:
        logger.removeHandler(collector)
        logger.setLevel(level)


def warm_up() -> None:
    """Do ahead of time what the first PDF would otherwise wait for."""
    with contextlib.suppress(NoPangoError):
        make_pdf(Printable('<html lang="en"><p>x <b>x</b></p>', "html{font-family:Reportgen}", ""))


def make_pdf(printable: Printable) -> tuple[bytes, list[str]]:
    """The PDF, and anything that WeasyPrint complained of."""
    weasyprint = _weasyprint()
    if not is_bundled("".join([printable.html, *printable.charts]).replace("\n", "")):
        _add_fallback_font()

    def add_mark(_: object, pdf: Any) -> None:
        import pydyf

        # On the first stream, so that it is near the top of the file and is not compressed.
        next(item for item in pdf.objects if isinstance(item, pydyf.Stream)).extra["Mark"] = pydyf.String(
            printable.mark
        )

    with _ONE_AT_A_TIME, _complaints() as messages:
        _fetcher().charts = printable.charts
        document = weasyprint.HTML(string=printable.html, url_fetcher=_fetcher())
        pdf = document.write_pdf(
            stylesheets=[_style_sheet(printable.css)], font_config=_fonts(), pdf_tags=True, finisher=add_mark
        )
    for message in messages:
        if missing := re.search(r"notdef glyph.*U\+([0-9A-Fa-f]+)", message, re.S):
            letter = chr(int(missing[1], 16))
            name = unicodedata.name(letter, "unnamed")
            raise OutputError(
                f"No available font has the character '{letter}' (U+{ord(letter):04X}, {name}). Install one that does, such as Noto, or change the text."
            )
        if re.search("Failed to load|Relative URI", message):
            raise OutputError(
                f"A picture or style cannot be used: {message[:200]}. A document loads nothing; in a template, write embed('logo.png')."
            )
    return pdf, list(dict.fromkeys(messages))
