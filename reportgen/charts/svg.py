"""A matplotlib renderer that writes lean SVG.

WeasyPrint's time goes with the number of elements and path segments. So neighbouring paths of one style are
joined, a dot is one round-capped stroke, and text stays text in the page's own font.
"""

import base64
import io
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from PIL import Image

from reportgen.wording.measure import width

FONTS = "Reportgen,Fallback,serif"
ASCENT, DESCENT = 0.72, 0.22
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


def _numbers(values: Any) -> str:
    return " ".join(f"{value:.1f}".removesuffix(".0") for value in values)


class LeanSvg(RendererBase):
    """Display units are points."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.size = (width, height)
        self._flip = Affine2D().scale(1, -1).translate(0, height)
        self._shapes: list[list[str]] = []  # each an element's opening and its path data
        self._texts: list[str] = []

    def svg(self) -> str:
        shapes = "".join(f'<path {style} d="{data}"/>' if style else data for style, data in self._shapes)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_numbers(self.size)}" '
            f'width="{self.size[0]}pt" height="{self.size[1]}pt" font-family="{FONTS}">'
            f"{shapes}{''.join(self._texts)}</svg>"
        )

    def _add(self, style: str, data: str) -> None:
        if style and self._shapes and self._shapes[-1][0] == style:
            self._shapes[-1][1] += data
        elif data:
            self._shapes.append([style, data])

    def _style(self, gc: GraphicsContextBase, face: Any) -> str:
        is_filled = face is not None and (len(face) < 4 or face[3] > 0)
        style = f'fill="{to_hex(face)}"' if is_filled else 'fill="none"'
        if gc.get_linewidth() and gc.get_rgb()[3]:
            style += f' stroke="{to_hex(gc.get_rgb())}" stroke-width="{gc.get_linewidth():g}"'
            if dashes := gc.get_dashes()[1]:
                style += f' stroke-dasharray="{_numbers(dashes)}"'
        return style

    def _data(self, path: Path, transform: Transform, clip: Any = None) -> str:
        segments = path.iter_segments(transform + self._flip, clip=clip, simplify=False)
        return "".join(
            "Z" if code == Path.CLOSEPOLY else _COMMANDS[code] + _numbers(points) for points, code in segments
        )

    def draw_path(self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        box, clip = gc.get_clip_rectangle(), None
        if box is not None and rgbFace is None:
            left, bottom, right, top = box.extents
            clip = (left, self.size[1] - top, right, self.size[1] - bottom)
        self._add(self._style(gc, rgbFace), self._data(path, transform, clip))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        centres = trans.transform(path.vertices)
        centres = centres[np.isfinite(centres).all(axis=1)].tolist()
        if marker_path is Path.unit_circle() and not gc.get_linewidth():
            diameter = 2 * float(marker_trans.transform((1, 0))[0])
            style = f'fill="none" stroke="{to_hex(rgbFace)}" stroke-width="{diameter:g}" stroke-linecap="round"'
            self._add(style, "".join(f"M{_numbers((x, self.size[1] - y))}h.01" for x, y in centres))
            return
        shapes = (self._data(marker_path, marker_trans + Affine2D().translate(x, y)) for x, y in centres)
        self._add(self._style(gc, rgbFace), "".join(shapes))

    def draw_image(self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None) -> None:
        png = io.BytesIO()
        Image.fromarray(im[::-1, :, 0]).save(png, format="png")  # only greys are drawn
        down, across = im.shape[:2]
        self._add(
            "",
            f'<image x="{x:.1f}" y="{self.size[1] - y - down:.1f}" width="{across}" height="{down}" '
            f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>',
        )

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        size = prop.get_size_in_points()
        return width(s) * size, (ASCENT + DESCENT) * size, DESCENT * size

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        turn = f' transform="rotate({_numbers((-angle, x, y))})"' if angle else ""
        size = prop.get_size_in_points()
        self._texts.append(f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size:g}"{turn}>{escape(s)}</text>')

    def flipy(self) -> bool:
        return True

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.size
