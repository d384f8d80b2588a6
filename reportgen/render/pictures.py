"""A chart's drawing as SVG for browsers, and as PDF operators for print."""

import base64
import io
from collections.abc import Iterable
from functools import lru_cache
from html import escape

from reportgen.charts.drawing import Colour, Drawing, Greys, Lettering, Segment, Shape, Style
from reportgen.render.pdf import Picture

_OPERATORS = {"M": "m", "L": "l", "C": "c", "Z": "h"}


def _numbers(values: Iterable[float]) -> str:
    return " ".join([f"{value:.2f}".rstrip("0").removesuffix(".") for value in values])


def _hex(colour: Colour | None) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in colour) if colour else "none"


def svg(drawing: Drawing, alt: str) -> str:
    """For placing inline, so that its text takes the page's font."""
    parts = []
    for mark in drawing.marks:
        match mark:
            case Shape(style, segments):
                data = "".join(kind + _numbers(values) for kind, values in segments)
                parts.append(f'<path transform="scale(1 -1)" {_svg_style(style)} d="{data}"/>')
            case Lettering(text, x, y, size, is_upright):
                turn = "" if is_upright else f' transform="rotate({_numbers((-90, x, -y))})"'
                parts.append(f'<text x="{x:.1f}" y="{-y:.1f}" font-size="{size:g}"{turn}>{escape(text)}</text>')
            case Greys(x, y, across, down):
                parts.append(
                    f'<image x="{x:.1f}" y="{-y - down:.1f}" width="{across}" height="{down}" href="{_png(mark)}"/>'
                )
    box = _numbers((0, -drawing.height, drawing.width, drawing.height))
    return f'<svg role="img" aria-label="{escape(alt)}" viewBox="{box}">{"".join(parts)}</svg>'


def _svg_style(style: Style) -> str:
    attributes = f'fill="{_hex(style.fill)}"'
    if style.stroke:
        attributes += f' stroke="{_hex(style.stroke)}" stroke-width="{style.thickness:.3g}"'
    if style.dashes:
        attributes += f' stroke-dasharray="{_numbers(style.dashes)}"'
    return attributes + ' stroke-linecap="round"' * style.is_round


def _png(greys: Greys) -> str:
    from PIL import Image

    png = io.BytesIO()
    Image.frombytes("L", (greys.across, greys.down), greys.pixels).save(png, format="png")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def _path(segments: list[Segment]) -> str:
    return " ".join([f"{_numbers(values)} {_OPERATORS[kind]}" for kind, values in segments])


@lru_cache(maxsize=1024)
def _letters(text: str) -> str:
    from reportgen.charts.outlines import EM, outline

    segments = [(kind, tuple(round(value * 1000 / EM) for value in values)) for kind, values in outline(text)]
    return " ".join([f"{' '.join(map(str, values))} {_OPERATORS[kind]}" for kind, values in segments]) + " f" * bool(
        segments
    )


def picture(drawing: Drawing) -> Picture:
    lines = []
    greys: list[tuple[int, int, bytes]] = []
    for mark in drawing.marks:
        match mark:
            case Shape(Style(fill, stroke, thickness, dashes, is_round), segments):
                state = f"{_numbers(fill or (0, 0, 0))} rg {_numbers(stroke or (0, 0, 0))} RG {thickness:.2f} w"
                paint = "B" if fill and stroke else "f" if fill else "S"
                lines.append(f"{state} [{_numbers(dashes)}] 0 d {int(is_round)} J 1 j {_path(segments)} {paint}")
            case Lettering(text, x, y, size, is_upright):
                scale = f"{size / 1000:g}"
                turn = f"{scale} 0 0 {scale}" if is_upright else f"0 {scale} -{scale} 0"
                lines.append(f"q 0.07 g {turn} {_numbers((x, y))} cm {_letters(text)} Q")
            case Greys(x, y, across, down, pixels):
                lines.append(f"q {_numbers((across, 0, 0, down, x, y))} cm /G{len(greys)} Do Q")
                greys.append((across, down, pixels))
    return Picture(drawing.width, drawing.height, "\n".join(lines).encode(), tuple(greys))
