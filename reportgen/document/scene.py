"""What a section is written from: one analysis, its working, and the document around it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from reportgen.charts.atlas import Atlas, Drawer, draw
from reportgen.charts.look import Look
from reportgen.document.blocks import Block, Display, Figure, Line, Paragraph, Table
from reportgen.document.lines import signed_sum, worked_line
from reportgen.document.page import Page
from reportgen.document.tables import calculation_table
from reportgen.fitting.design import Factor
from reportgen.fitting.least_squares import ONE
from reportgen.fitting.result import Result
from reportgen.wording.catalogue import Wording
from reportgen.wording.maths import upright
from reportgen.wording.names import Names
from reportgen.wording.notation import Notation
from reportgen.wording.rounding import Printed, printed
from reportgen.wording.text import Formula, Words, joined
from reportgen.working.columns import Columns, Series
from reportgen.working.estimates import Estimates
from reportgen.working.quantities import Quantities
from reportgen.working.step import Step, settle

# A block that prints working forms is made last, once every step has had its say on their digits.
Draft = Block | Callable[[], Block | None]
Drafts = Iterator[Draft]
Size = Literal["full", "beside", "half", "third", "thumbnail", "grid"]
# Each size's share of the text's width, and its height in chart-font ems: on paper, then on a slide.
_SIZES: dict[Size, tuple[tuple[float, float], tuple[float, float]]] = {
    "full": ((0.74, 19), (0.8, 14)),
    "beside": ((0.48, 19), (0.8, 14)),
    "half": ((0.485, 16.5), (0.485, 12)),
    "third": ((0.32, 12.5), (0.485, 14)),
    "thumbnail": ((0.24, 8), (0.3, 10)),
    "grid": ((0.95, 30), (0.9, 16)),
}


@dataclass
class Setting:
    """What all the analyses of a document share."""

    words: Wording
    notation: Notation
    page: Page
    accent: str
    is_teaching: bool = False
    told: set[object] = field(default_factory=set)


def figure(
    setting: Setting,
    name: str,
    caption: Words,
    drawer: Drawer,
    size: Size = "full",
    *,
    legends: Iterable[Words] = (),
    alts: Iterable[str] = (),
    lines: int | None = None,
) -> Figure:
    """`lines` makes the height fit a chart with so many named lines."""
    page, legends = setting.page, tuple(legends)
    share, ems = _SIZES[size][page.is_slide]
    ems = ems if lines is None else min(4.5 + 1.5 * lines, 16 if page.is_slide else 60)
    look = Look(
        setting.words,
        setting.accent,
        round(page.width * share),
        round(ems * page.chart_font_size),
        page.chart_font_size,
    )
    alts = tuple(alts) or tuple(map(str, legends)) or (str(caption),)
    across = min(int(1 / share), len(alts), 3)
    is_beside = size == "beside" and not page.is_slide
    return Figure(name, caption, alts, look.width, look.height, lambda: draw(drawer, look), legends, across, is_beside)


class Scene:
    def __init__(self, result: Result, setting: Setting, sections: tuple[str, ...] = ()) -> None:
        self.result, self.setting, self.sections = result, setting, sections
        self.fit, self.design, self.analysis = result.fit, result.design, result.analysis
        self.words = setting.words
        self.names = Names(result, setting.words)
        self.q = Quantities(result, setting.notation, setting.words)
        self.estimates = Estimates(self.q)
        self.columns = Columns(self.q, setting.page.most_rows)
        self.atlas = Atlas(self.names)
        self.steps: list[Step] = []
        self._has_key = False
        self.y_name = self.names.factor(self.design.response)
        self.x_name = self.names.regressor(self.design.regressors[0])

    @property
    def has_residuals(self) -> bool:
        return not self.fit.is_exact

    def first_time(self, *topic: object) -> bool:
        is_new = topic not in self.setting.told
        self.setting.told.add(topic)
        return is_new

    def theory(self, *topic: object) -> bool:
        """Whether to teach this here: a handout does so once."""
        return self.setting.is_teaching and self.first_time(*topic)

    def shown(self, value: Fraction, spread: Fraction | None = None) -> Printed:
        return printed(value, self.analysis.decimals, spread)

    def number(self, value: Fraction, spread: Fraction | None = None) -> str:
        return self.words.number(self.shown(value, spread))

    def lead_in(self, text: Words) -> Paragraph:
        return Paragraph(text, "lead_in")

    def work(self, *steps: Step) -> Draft:
        self.steps += steps

        def block() -> Display | None:
            lines = tuple(
                worked_line(step, self.words) for step in steps if step.holds and all(part.holds for part in step.parts)
            )
            return Display(lines) if lines else None

        return block

    def table(self, name: str, caption: Words, series: list[Series]) -> Callable[[], Table]:
        return lambda: calculation_table(name, caption, series, self.columns.places, self.names)

    def figure(self, name: str, caption: Words, drawer: Drawer, size: Size = "full", **more: object) -> Figure:
        return figure(self.setting, name, caption, drawer, size, **more)  # type: ignore[arg-type]

    def key(self) -> Drafts:
        """What the letters stand for, before their first use."""
        if self._has_key:
            return
        self._has_key = True
        names, design = self.names, self.design
        meanings = [("y", names.with_unit(design.response))]
        for place, regressor in enumerate(design.regressors, 1):
            is_plain = len(regressor.factors) == 1
            meanings.append(
                (
                    self.q.letter(place),
                    names.with_unit(regressor.factors[0]) if is_plain else names.regressor(regressor),
                )
            )
        if design.weights:
            meanings.append(("w", names.with_unit(Factor(design.weights))))
        if all(letter == name for letter, name in meanings) or len(meanings) > 15:
            return
        entries = [
            self.words.say("{symbol} for {name}", symbol=Formula(letter), name=name) for letter, name in meanings
        ]
        indicators = (
            self.words.say("A term that names a level is 1 in that level's rows and 0 in the others.")
            if design.levels
            else None
        )
        yield Paragraph(
            joined(self.words.say("We write {symbols}.", symbols=joined(*entries, between=", ")), indicators)
        )

    def equation(self, *, in_names: bool = False) -> Line:
        """The fitted equation. Call it only once the digits are settled."""
        shown = self.estimates.equation()
        terms = []
        for regressor, (place, number) in zip(self.design.coefficients, shown.items(), strict=True):
            digits = self.words.number(number)
            if place == ONE:
                terms.append(digits)
            elif in_names:
                terms.append(f"{digits} × {upright(self.names.in_equation(regressor))}")
            else:
                terms.append(f"{digits} {'× ' * number.is_scientific}{self.q.letter(place)}")
        terms = self.q.notation.ordered(terms) if self.design.intercept else terms
        left = upright(self.y_name) if in_names else "ŷ"
        # A line of least squares is rounded even when stepwise rounding then takes its digits at face value.
        is_exact = all(number.value == self.q.estimate(place).value for place, number in shown.items())
        return Line(left, (f"{'=' if is_exact and (self.fit.is_exact or not in_names) else '≈'} {signed_sum(terms)}",))

    def plain_equation(self) -> str:
        line = self.equation(in_names=True)
        return str(Formula(f"{line.left} {line.parts[0]}"))

    def finish(self, drafts: Iterable[Iterable[Draft]]) -> list[tuple[Block, ...]]:
        listed = [list(group) for group in drafts]
        self.estimates.hold_equation()
        settle(self.steps, self.analysis.decimals)
        made = ((draft() if callable(draft) else draft for draft in group) for group in listed)
        return [tuple(block for block in group if block is not None) for group in made]
