"""Putting a document together from its analyses."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from reportgen.config.analysis import SECTIONS, Analysis
from reportgen.config.generate import MADE_UP
from reportgen.config.job import Job
from reportgen.document.blocks import Paragraph
from reportgen.document.context import Context
from reportgen.document.lines import equation_text
from reportgen.document.live import live_working
from reportgen.document.markdown import markdown_blocks
from reportgen.document.model import Chapter, Document, Section
from reportgen.document.outline import LESSONS, Outline, outline_of
from reportgen.document.results import results_of
from reportgen.document.sections import section_named
from reportgen.document.sections.summarised import written
from reportgen.document.settling import settled
from reportgen.fitting.result import Result
from reportgen.i18n.text import joined
from reportgen.i18n.wording import Wording
from reportgen.maths.notation import Notation
from reportgen.prose.checks import failed_checks
from reportgen.prose.names import Names
from reportgen.prose.steps import period_of
from reportgen.prose.verdicts import judgement

LONGEST_NAMES = 50  # in letters, beyond which a title is kept short
LONGEST_TITLE = 85  # letters, which fill two lines
MOST_IN_A_TITLE = 4  # predictors


def _of_a_share(share: str, names: Names, told: tuple[str, ...]) -> str:
    """A title for a response such as "paid their bill", which only English labels are taken for."""
    if len(told) > MOST_IN_A_TITLE:
        return names.words.plain("Which factors go with {y}?", y=share)
    return f"{share[0].upper()}{share[1:]}, by {names.listed(told)}"


@dataclass(frozen=True)
class Composer:
    job: Job
    group: str = ""
    student: str = ""
    groups: int = 1  # how many documents the job's checks are spread over
    has_prose: bool = True  # whether any format prints the sentences

    @cached_property
    def words(self) -> Wording:
        return Wording(self.job.config.language)

    def context(self, result: Result, outline: Outline) -> Context:
        return Context.of(result, self.words, Notation(self.job.config.notation), outline)

    def filled(self, text: str | None) -> str:
        values = {"date": self.job.as_of.isoformat(), "group": self.group}
        return re.sub(r"\{(date|group)\}", lambda match: values[match[1]], text or "")

    def subject(self, result: Result, *, is_plain: bool = False, asked: Analysis | None = None) -> str:
        """An analysis's default title. `asked` is the whole analysis, where the result is only of its fit."""
        names, design, asked = Names(result, self.words), result.design, asked or result.analysis
        y, focus = names.column(design.response.column), tuple(dict.fromkeys(result.analysis.focus))
        if asked.calibrate:
            return self.words.plain("Calibration for {x}", x=names.column(design.columns[0]))
        if asked.forecast:
            return self.words.plain("Forecast of {y}", y=y)
        if result.monitoring:
            return self.words.plain("Comparison of {y} with the baseline", y=y)
        if is_plain:
            return self._plain_title(names, focus)
        if focus and (controls := [name for name in design.columns if name not in focus]):
            title = self.words.say_count(
                "Regression of {y} on {x}, allowing for {other}",
                "Regression of {y} on {x}, allowing for {count} other predictors",
                len(controls),
                y=y,
                x=names.listed(focus, 3),
                other=names.column(controls[0]),
            )
            return str(title)
        if len(design.columns) > MOST_IN_A_TITLE:
            count = len(design.columns)
            return str(
                self.words.say_count(
                    "Regression of {y} on {count} predictor", "Regression of {y} on {count} predictors", count, y=y
                )
            )
        return self.words.plain("Regression of {y} on {x}", y=y, x=names.listed(design.columns))

    def _plain_title(self, names: Names, focus: tuple[str, ...]) -> str:
        """For a reader with no statistics. It must hold whether or not a link is found."""
        words, design = self.words, names.result.design
        y, told = names.column(design.response.column), focus or design.columns
        if y.startswith("whether they "):
            return _of_a_share(
                names.share(design.response.column, names.result.extent(design.response)[1]), names, told
            )
        trend, *others = [name for name in design.columns if name not in names.result.analysis.seasons] or told
        if not others and trend in told and period_of(names.result, trend, names.column(trend), None, Fraction(1)):
            return words.plain("The trend in {y}", y=y)
        is_long = len(f"{y}{names.listed(told)}") > LONGEST_NAMES
        if len(told) > MOST_IN_A_TITLE or (is_long and len(told) > 1):
            return words.plain("Which factors go with {y}?", y=y)
        partners = {name for each in design.regressors if {*each.columns} & {*told} for name in each.columns}
        controls = [name for name in design.columns if name not in told]
        controls = [name for name in controls if name not in partners] or controls
        if not is_long and controls:
            title = words.say_count(
                "The relation of {y} to {x}, allowing for {other}",
                "The relation of {y} to {x}, allowing for {count} other factors",
                len(controls),
                y=y,
                x=names.listed(told),
                other=names.column(controls[0]),
            )
            if len(str(title)) <= LONGEST_TITLE:
                return str(title)
        return words.plain("The relation of {y} to {x}", y=y, x=names.listed(told))

    def front(self, default_title: str, chapters: Sequence[Chapter]) -> Document:
        config = self.job.config
        title = self.filled(config.title) or default_title
        if self.group and "{group}" not in f"{config.title}{config.subtitle}":
            title = self.words.plain("{title}: {group}", title=title, group=self.group)
        return Document(
            title,
            config.language,
            tuple(chapters),
            subtitle=self.filled(config.subtitle),
            author=self.filled(config.author),
            date=self.filled(config.date),
            intro=markdown_blocks(config.intro, self.filled),
            footer=self.filled(config.theme.footer),
            group=self.group,
            student=self.student,
        )

    def checked(self, document: Document, results: list[Result]) -> Document:
        """With the job's failed checks at its head."""
        checks, as_of = self.job.config.checks, self.job.as_of
        alerts = failed_checks(checks, results, self.words, as_of, self.groups)
        english = failed_checks(checks, results, Wording("en"), as_of, self.groups) if alerts else ()
        return replace(document, alerts=tuple(alerts), failed_checks=tuple(map(str, english)))

    def _origin(self, result: Result) -> tuple[Paragraph, ...]:
        is_made_up = result.fit.moments.source == MADE_UP
        return (Paragraph(self.words.say("These data are made up."), "note"),) if is_made_up else ()

    def chapter(self, context: Context, shown: Sequence[Section], spare: Sequence[Section] = ()) -> Chapter:
        analysis, result = context.analysis, context.result
        return Chapter(
            self.filled(analysis.title) or (self.subject(result) if self.job.config.analyses else ""),
            markdown_blocks(analysis.intro, self.filled) + self._origin(result),
            tuple(shown),
            results_of(context, (block for section in (*shown, *spare) for block in section.blocks)),
            tuple(spare),
            equation_text(context, context.estimates),
            tuple(joined(*judgement(context, verdict)) for verdict in result.findings),
            _live=partial(live_working, context),
            _result=result,
        )

    def document(self, results: list[Result], kind: str, *, with_spares: bool = False) -> Document:
        """A report, a handout or slides. The spare sections are for a user's own template."""
        said: set[Hashable] = set()
        newest = self.job.config.checks.newest_as_expected
        outlines = [replace(outline_of(kind, each), newest=newest, groups=self.groups) for each in results]
        outlines[0] = replace(outlines[0], preface=self.job.config.intro or "")
        chapters = [
            self._sections(self.context(*each), said, with_spares) for each in zip(results, outlines, strict=True)
        ]
        is_plain = kind == "report" and not with_spares  # a user's own template keeps the title that it had
        title = (
            self.subject(results[0], is_plain=is_plain)
            if len(results) == 1
            else self.words.plain("Regression analyses")
        )
        return self.checked(self.front(title, chapters), results)

    def _sections(self, context: Context, said: set[Hashable], with_spares: bool) -> Chapter:
        outline = context.outline
        spares = [name for name in SECTIONS if with_spares and not outline.has(name) and name not in LESSONS]
        kinds = {name: section_named(name, self.words) for name in (*outline.sections, *spares)}
        if "summary" in kinds and not self.has_prose:  # it has no working, and its refits take time
            kinds["summary"] = kinds["summary"]._replace(write=lambda _: iter(()))
        drafts = [list(outline.unsaid(written(name, kinds[name].write, context), said)) for name in outline.sections]
        said = set(said)  # what a spare section says may never be shown
        drafts += [list(outline.unsaid(written(name, kinds[name].write, context), said)) for name in spares]
        finished = zip(kinds.items(), settled(context, drafts), strict=True)
        sections = [Section(name, kind.title, blocks) for (name, kind), blocks in finished if blocks]
        shown = [self._placed(section, outline) for section in sections if section.id in outline.sections]
        if self.has_prose:
            from reportgen.document.slides.deck import slides_of

            shown = [replace(each, slides=slides_of(context, each.id, each.title, each.blocks)) for each in shown]
        return self.chapter(context, shown, sections[len(shown) :])

    def _placed(self, section: Section, outline: Outline) -> Section:
        """A report's summary has its first page to itself, unless several analyses would each leave a gap."""
        is_page_one = section.id == outline.sections[0] == "summary" and len(outline.sections) > 1
        is_page_one &= len(self.job.config.each_analysis) == 1
        return replace(
            section,
            ends_page=is_page_one and not outline.is_teaching,
            part=self.words.plain("The working") if section.id in outline.working else "",
        )
