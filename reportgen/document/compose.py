"""Putting a document together from its analyses."""

import html
import re
from dataclasses import dataclass, replace
from typing import Any

from reportgen.config.analysis import SECTIONS, SectionName
from reportgen.config.job import Job
from reportgen.document import sections, worksheet
from reportgen.document.blocks import Chapter, Display, Document, Section, walk
from reportgen.document.page import page_for
from reportgen.document.results import results_of
from reportgen.document.scene import Scene, Setting
from reportgen.fitting.result import Result
from reportgen.wording.catalogue import Wording
from reportgen.wording.notation import Notation
from reportgen.wording.text import Words

_LECTURE: tuple[SectionName, ...] = (
    *SECTIONS[SECTIONS.index("data") : SECTIONS.index("correlation") + 1],
    "prediction",
)
USUAL_SECTIONS: dict[str, tuple[SectionName, ...]] = {
    "report": tuple(name for name in SECTIONS if name not in ("model", "derivation")),
    "handout": _LECTURE,
    "slides": _LECTURE,
}


def setting_for(job: Job, kind: str) -> Setting:
    config = job.config
    page = page_for(kind)
    return Setting(
        Wording(config.language), Notation(config.notation), page, config.theme.accent, kind in ("handout", "slides")
    )


@dataclass(frozen=True)
class Composer:
    job: Job
    group: str = ""
    student: str = ""

    def filled(self, text: str | None, *, escape: bool = False) -> str:
        values = {"date": self.job.as_of.isoformat(), "group": html.escape(self.group) if escape else self.group}
        return re.sub(r"\{(date|group)\}", lambda match: values[match[1]], text or "")

    def markdown(self, text: str | None) -> str:
        if not text:
            return ""
        from markdown_it import MarkdownIt

        # Raw HTML and images stay text, so a page never loads anything.
        rendered = MarkdownIt("js-default", {"typographer": False}).disable("image").render(text)
        return self.filled(re.sub(r"<(/?)h[1-3]>", r"<\1h4>", rendered), escape=True)

    def front(self, words: Wording, default_title: str, chapters: list[Chapter]) -> Document:
        config = self.job.config
        title, subtitle = self.filled(config.title) or default_title, self.filled(config.subtitle)
        if self.group and "{group}" not in f"{config.title}{config.subtitle}":
            title = words.plain("{title}: {group}", title=title, group=self.group)
        return Document(
            title,
            config.language,
            tuple(chapters),
            subtitle=subtitle,
            author=self.filled(config.author),
            date=self.filled(config.date),
            intro=self.markdown(config.intro),
            footer=self.filled(config.theme.footer),
            group=self.group,
            student=self.student,
        )

    def _chapter(self, scene: Scene, shown: list[Section], spare: list[Section]) -> Chapter:
        blocks = (block for section in shown + spare for block in walk(section.blocks))
        records = {
            record.id: record
            for block in blocks
            if isinstance(block, Display)
            for line in block.lines
            for record in line.records
        }
        results: dict[str, Any] = results_of(scene) | {"steps": [vars(record) for record in records.values()]}
        title = self.filled(scene.analysis.title) or (_subject(scene) if self.job.config.analyses else "")
        return Chapter(title, self.markdown(scene.analysis.intro), tuple(shown), results, tuple(spare))

    def document(self, results: list[Result], kind: str, alerts: list[Words], *, with_spares: bool = False) -> Document:
        """A report, a handout or slides."""
        setting = setting_for(self.job, kind)
        writers = sections.catalogue(setting.words)
        chapters = []
        for result in results:
            wanted = result.analysis.sections or USUAL_SECTIONS[kind]
            if result.comparison and not result.analysis.sections and "comparison" not in wanted:
                wanted = (*wanted[:-1], "comparison", wanted[-1])
            names = (*wanted, *(name for name in SECTIONS if with_spares and name not in wanted))
            scene = Scene(result, setting, wanted)
            written = scene.finish(writers[name][1](scene) for name in names)
            made = [
                Section(name, writers[name][0], blocks) for name, blocks in zip(names, written, strict=True) if blocks
            ]
            shown = [section for section in made if section.id in wanted]
            chapters.append(self._chapter(scene, shown, made[len(shown) :]))
        title = _subject(scene) if len(results) == 1 else setting.words.plain("Regression analyses")
        return replace(self.front(setting.words, title, chapters), alerts=tuple(alerts))

    def worksheet(self, results: list[Result], alerts: list[Words]) -> tuple[Document, Document, dict[str, str]]:
        """The student's sheet, the key, and the answers as one row. The sheet is given no results to leak."""
        setting = setting_for(self.job, "worksheet")
        words = setting.words
        sheets, keys, points = [], [], 0.0
        answers: dict[str, str] = {}
        for number, result in enumerate(results, 1):
            scene = Scene(result, setting)
            exercise = worksheet.exercise(scene)
            keys.append(self._chapter(scene, [Section("exercise", "", exercise.key)], []))
            sheets.append(Chapter(keys[-1].title, keys[-1].intro, (Section("exercise", "", exercise.sheet),)))
            answers |= {
                f"{number}_{name}" if len(results) > 1 else name: value for name, value in exercise.answers.items()
            }
            points += exercise.points
        title = _subject(scene) if len(results) == 1 else words.plain("Regression exercises")
        sheet = replace(self.front(words, title, sheets), points=worksheet.points_text(points, scene) if points else "")
        key_title = words.plain("{title}: answer key", title=sheet.title)
        return sheet, replace(sheet, title=key_title, analyses=tuple(keys), is_key=True, alerts=tuple(alerts)), answers


def _subject(scene: Scene) -> str:
    names, design = scene.names, scene.design
    predictors = scene.words.listing([names.column(name) for name in design.columns], 3)
    return scene.words.plain("Regression of {y} on {x}", y=names.column(design.response.column), x=predictors)
