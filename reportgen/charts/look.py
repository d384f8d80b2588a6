"""A chart's size, colour and language. Importing this does not import matplotlib."""

from dataclasses import dataclass

from reportgen.wording.catalogue import Wording

MOST_POINTS = 2000  # beyond this, a scatter shows density
MOST_MARKED_LEVELS = 6


@dataclass(frozen=True)
class Look:
    words: Wording
    accent: str
    width: float  # in points
    height: float
    font_size: float
