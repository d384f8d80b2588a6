"""HTML to PDF. This module is light until a PDF is wanted, so that a second process can load WeasyPrint meanwhile.

A chart is laid out as a stand-in image, which is swapped for its drawing just before the PDF is written. That spares
WeasyPrint parsing SVG, and lets the charts be drawn while the pages are laid out.
"""

import contextlib
import io
import logging
import re
import sys
import threading
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from reportgen.about import TEMPLATES
from reportgen.errors import OutputError, missing_glyph
from reportgen.wording.measure import is_bundled

_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-x86_64-pango (in MSYS2)",
}.get(sys.platform, "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0")
CHART = "chart:"
_ONE_AT_A_TIME = threading.Lock()  # the fonts, the fetcher and the log are shared
FACES = (("regular", ""), ("italic", "font-style:italic;"), ("bold", "font-weight:bold;"))


class NoPangoError(OutputError):
    """PDFs cannot be made on this machine, though the other formats can."""


@dataclass(frozen=True)
class Printable:
    html: str
    css: str
    mark: str


@dataclass(frozen=True)
class Picture:
    """A chart, as PDF operators."""

    width: float
    height: float
    operators: bytes
    greys: tuple[tuple[int, int, bytes], ...]  # the images that they use: width, height and pixels


@dataclass(frozen=True)
class Pages:
    document: Any
    mark: str
    complaints: list[str]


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
        f'@font-face{{font-family:Reportgen;{style}src:url("{(TEMPLATES / "fonts" / name).as_uri()}.ttf")}}'
        for name, style in FACES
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
    """It serves data: addresses and the charts' stand-ins, and nothing else."""
    urls = _weasyprint().urls

    class Fetcher(urls.URLFetcher):  # type: ignore[misc,name-defined]
        def fetch(self, url: str, headers: object = None) -> Any:
            if url.startswith(CHART):
                return urls.URLFetcherResponse(
                    url, _stand_in(int(url.removeprefix(CHART))), {"Content-Type": "image/jpeg"}
                )
            return super().fetch(url, headers)

    return Fetcher(allowed_protocols=["data"], allow_redirects=False)


@cache
def _stand_in(place: int) -> bytes:
    """A JPEG, since WeasyPrint passes one on unchanged, and so it can be recognised again."""
    from PIL import Image

    jpeg = io.BytesIO()
    Image.new("L", (1, 1)).save(jpeg, format="jpeg", comment=f"{CHART}{place};")
    return jpeg.getvalue()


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


def load() -> None:
    with contextlib.suppress(NoPangoError):
        _weasyprint()


def warm_up() -> None:
    """Do ahead of time what the first PDF would otherwise wait for."""
    with contextlib.suppress(NoPangoError):
        _fonts()


def lay_out(printable: Printable) -> Pages:
    weasyprint = _weasyprint()
    with _ONE_AT_A_TIME, _complaints() as complaints:
        if not is_bundled(printable.html.replace("\n", "")):
            _add_fallback_font()
        html = weasyprint.HTML(string=printable.html, url_fetcher=_fetcher())
        document = html.render(stylesheets=[_style_sheet(printable.css)], font_config=_fonts(), pdf_tags=True)
    return Pages(document, printable.mark, complaints)


def write(pages: Pages, pictures: list[Picture]) -> tuple[bytes, list[str]]:
    """The PDF, and anything that WeasyPrint complained of."""
    with _ONE_AT_A_TIME, _complaints() as complaints:
        pdf = pages.document.write_pdf(pdf_tags=True, finisher=lambda _, pdf: _finish(pdf, pages.mark, pictures))
    for message in (complaints := pages.complaints + complaints):
        if missing := re.search(r"notdef glyph.*U\+([0-9A-Fa-f]+)", message, re.S):
            raise missing_glyph(chr(int(missing[1], 16)))
        if re.search("Failed to load|Relative URI", message):
            raise OutputError(
                f"A picture or style cannot be used: {message[:200]}. "
                "A document loads nothing; in a template, write embed('logo.png')."
            )
    return pdf, list(dict.fromkeys(complaints))


def _finish(pdf: Any, mark: str, pictures: list[Picture]) -> None:
    import pydyf

    streams = [item for item in pdf.objects if isinstance(item, pydyf.Stream)]
    streams[0].extra["Mark"] = pydyf.String(mark)  # near the top of the file, and not compressed
    for stream in streams:
        found = stream.extra.get("Subtype") == "/Image" and re.search(CHART.encode() + rb"(\d+);", stream.data)
        if not found or int(found[1]) >= len(pictures):
            continue
        picture, images = pictures[int(found[1])], pydyf.Dictionary()
        for place, (across, down, pixels) in enumerate(picture.greys):
            extra = {
                "Subtype": "/Image",
                "Width": across,
                "Height": down,
                "ColorSpace": "/DeviceGray",
                "BitsPerComponent": 8,
            }
            pdf.add_object(image := pydyf.Stream([pixels], extra, compress=True))
            images[f"G{place}"] = image.reference
        # An image fills the unit square, so the drawing that replaces it is scaled to do the same.
        scale = f"{1 / picture.width:.9f} 0 0 {1 / picture.height:.9f} 0 0 cm\n".encode()
        stream.stream, stream.compress = [zlib.compress(scale + picture.operators, 3)], False
        stream.extra = {
            "Type": "/XObject",
            "Subtype": "/Form",
            "BBox": pydyf.Array([0, 0, 1, 1]),
            "Filter": "/FlateDecode",
            "Resources": pydyf.Dictionary({"XObject": images}),
        }
