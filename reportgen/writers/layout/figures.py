"""The size of a figure's panels on a page."""

from dataclasses import dataclass

from reportgen.document.blocks import Figure, Size
from reportgen.writers.layout.page import Page

# Each size's share of the text's width, and its height in chart-font ems.
_SIZES: dict[Size, tuple[float, float]] = {
    "large": (0.9, 24.5),
    "full": (0.74, 19),
    "wide": (0.95, 19),
    "beside": (0.48, 19),
    "half": (0.485, 16.5),
    "third": (0.32, 12.5),
    "thumbnail": (0.24, 8),
    "grid": (0.95, 30),
}
MOST_ACROSS = 3
WIDEST_ON_A_SLIDE = 540  # points


@dataclass(frozen=True)
class LaidFigure:
    width: int  # of a panel, in points
    height: int
    across: int
    is_beside: bool


def lay_out_figure(figure: Figure, page: Page) -> LaidFigure:
    if page.is_slide:
        across = min(len(figure.alts), MOST_ACROSS)
        return LaidFigure(int(min(page.width / across - 5, WIDEST_ON_A_SLIDE)), int(page.chart_height), across, False)
    share, ems = _SIZES[figure.size]
    if figure.lines is not None:
        ems = min(4.5 + (2.2 if figure.size == "large" else 1.5) * figure.lines, 60)
    return LaidFigure(
        round(page.width * share),
        round(ems * page.chart_font_size),
        across=min(int(1 / share), len(figure.alts), MOST_ACROSS),
        is_beside=figure.size == "beside",
    )
