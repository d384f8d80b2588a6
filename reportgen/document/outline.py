"""What each kind of document says, and where."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

from reportgen.config.analysis import SECTIONS, SectionName
from reportgen.document.drafts import Draft, Once
from reportgen.fitting.result import Result

MOST_ROWS, MOST_ROWS_ON_A_SLIDE = 80, 20
LESSONS: tuple[SectionName, ...] = ("outliers", "interaction")  # each stands alone, and is written only if listed
_ASKED: tuple[SectionName, ...] = ("monitoring", "calibration")  # what the fit was for
_FINDINGS: tuple[SectionName, ...] = ("summary", *_ASKED, "inference", "diagnostics", "comparison", "prediction")
_WORKING: tuple[SectionName, ...] = ("data", "means", "fit", "residuals", "variation", "correlation")
_LECTURE: tuple[SectionName, ...] = SECTIONS[SECTIONS.index("data") : SECTIONS.index("correlation") + 1]


@dataclass(frozen=True)
class Outline:
    sections: tuple[SectionName, ...] = ()
    is_teaching: bool = False
    is_slides: bool = False
    working: tuple[SectionName, ...] = ()  # the sections that stand under a heading of their own
    most_rows: int = MOST_ROWS  # that a table shows
    preface: str = ""  # the document's own introduction, which shares page one
    newest: int | None = None  # how many rows the job's alarm judges
    groups: int = 1  # that the alarm allows for

    def has(self, *sections: SectionName) -> bool:
        """Whether any of these is shown."""
        return any(name in self.sections for name in sections)

    def unsaid(self, drafts: Iterable[Draft], said: set[Hashable]) -> Iterator[Draft]:
        """The drafts, less what was said before. What they say is added to `said`."""
        for draft in drafts:
            if not isinstance(draft, Once):
                yield draft
            elif draft.topic not in said and (self.is_teaching or not draft.is_theory):
                said.add(draft.topic)
                yield from self.unsaid(draft.drafts, said)


def outline_of(kind: str, result: Result) -> Outline:
    """For a report, a handout or slides."""
    if kind == "report":
        chosen = result.analysis.sections
        return Outline(chosen) if chosen else Outline((*_FINDINGS, *_WORKING, "provenance"), working=_WORKING)
    usual: tuple[SectionName, ...] = (*_LECTURE, "comparison", "prediction", *_ASKED)
    if kind != "slides":
        return Outline(result.analysis.sections or usual, is_teaching=True)
    most_rows = MOST_ROWS_ON_A_SLIDE if result.fit.n <= MOST_ROWS_ON_A_SLIDE else MOST_ROWS_ON_A_SLIDE // 2
    return Outline(result.analysis.sections or usual, is_teaching=True, is_slides=True, most_rows=most_rows)
