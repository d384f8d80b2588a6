"""Cautions about a shape that the model misses."""

from dataclasses import replace

from reportgen.fitting.breaks import Break
from reportgen.fitting.causes import MOST_STRAYS, PLAIN_PATTERN
from reportgen.fitting.findings import LEAST_BEND, LEVEL, Verdict
from reportgen.fitting.partners import missed_partner
from reportgen.fitting.remedies import remedied
from reportgen.i18n.text import Text, continuing, joined
from reportgen.prose.bends import Bend, bend_in
from reportgen.prose.cautions.caution import Caution, Teller
from reportgen.prose.changes import Changes
from reportgen.prose.consequences import Consequence, shaken_by
from reportgen.prose.effects import Effects
from reportgen.prose.headline import has_a_lead
from reportgen.prose.misses import worst_stretch
from reportgen.prose.verdicts import Judgement

PLAIN_BREAK = 16  # residual variances, which a search among straight data gains about once in 1,000
AMPLE_DF = 100  # from which the leading line is looked at more closely, if its rows are independent
MOST_SHAPES = 2  # of the other entries, that are put in words
MOST_BENDS = 4  # that are looked into, as each takes a fit


def _still_bends(line: Break, column: str) -> bool:
    """Or else its bend was only an echo of the leading one."""
    is_checked = line.result.rows and line.result.rows.diagnostics
    return not is_checked or Effects(line.result).is_rough(column)


class Bends(Teller):
    def of_a_bend(self, verdict: Verdict, judged: Judgement) -> Caution:
        lead, names = self.effects.lead, self.subject.names
        column = verdict.columns[0] if verdict.columns else lead.column
        if not verdict.columns and len(self.result.design.columns) > 1:
            if (other := missed_partner(self.result, lead.column)) != lead.column:
                return Caution(self._of_combinations(other), is_of_combinations=True)
            verdict = replace(verdict, columns=(column,))
            judged = Judgement(
                self.say("The model misses some of the shape of the link with {x}.", x=names.column(column))
            )
        caution = self._of_a_bend_in(column, verdict, judged)
        return caution._replace(bent=column, unsettled=(*caution.unsettled, *([column] if caution.text else [])))

    def _of_a_bend_in(self, column: str, verdict: Verdict, judged: Judgement) -> Caution:
        lead, x = self.effects.lead, self.subject.names.column(column)
        if column == lead.column and (bend := bend_in(self.changes, lead)):
            return self._of_the_lead(bend)
        statement = joined(judged.statement, self._worst_stretch(column))
        is_straight = column == lead.column and lead.kind == "single"
        if not is_straight and (found := self.consequence(verdict)):
            freer = self.words.term("they change if…", "the curve is made more flexible")
            remedy = freer if self.effects.of(column).kind == "curve" else self._following
            return self.shaking(self._of_a_refit(column, found, statement), found, remedy)
        if column != lead.column:
            return Caution() if column in self._entries else Caution(judged.statement)
        if not self.effects.is_clear(lead):
            return Caution(joined(statement, self.say("That could hide a link.")))
        if lead.kind == "curve":
            return self._of_rough_curves([column])
        rough = self.say("The line fits some ranges of {x} better than others, so its figure is only an average.", x=x)
        return Caution(joined(rough, self._worst_stretch(column)))

    def _of_a_refit(self, column: str, found: Consequence, statement: Text) -> Caution:
        is_lead = column == self.effects.lead.column
        fault = self.words.plain("a bend in the link with {x}", x=self.subject.names.column(column))
        if column in self.result.design.origins:
            fault = self.words.plain("a bend in the trend over time")
        if found.text:
            advice = self.say("Until the model allows for that, take the finding as provisional.")
            if found.keeps_the_link:
                advice = self.say("So take the size of the link as approximate.")
            fault = self.words.plain("a more flexible curve") if is_lead else fault
            return self.allowing_for(fault, found, statement, advice)
        if is_lead:
            is_told = column in found.shaken.columns
            return Caution(harmless=None if is_told else self.words.plain("some detail that the curve misses"))
        return Caution(harmless=None if column in self._entries else fault)  # `of_lesser_bends` tells those

    def _worst_stretch(self, column: str) -> Text | None:
        is_told = column == self.effects.lead.column and not self.effects.groups(column)
        return worst_stretch(self.changes, column) if is_told else None

    @property
    def _following(self) -> str:
        return self.words.term("they change if…", "the model is allowed to bend")

    @property
    def _entries(self) -> list[str]:
        """The table's predictors, but for the one that leads."""
        return [name for name in self.effects.focus or self.result.design.columns if name != self.effects.lead.column]

    def of_lesser_bends(self, told: Caution | None) -> list[Caution]:
        """Besides the one that is a finding. In noisy data, a bend too small for that may still halve a slope."""
        rows, verdict, lead = self.result.rows, self.result.verdict("curvature"), self.effects.lead
        if not (rows and rows.diagnostics and verdict):
            return []
        outliers = self.result.verdict("outlier")
        is_ample = self.result.fit.df >= AMPLE_DF and not (self.has("autocorrelation") or rows.time)
        levels = {lead.column: LEVEL} if is_ample else {}
        patterns = rows.diagnostics.bend_patterns()
        real = [each for each in patterns if each.p_value < levels.get(each.column or "", PLAIN_PATTERN)]
        outlasts_them = verdict.is_raised and self.result.fit.df >= AMPLE_DF
        is_from_strays = 0 < len(verdict.rows) <= MOST_STRAYS and not outlasts_them
        is_from_strays |= bool(outliers and "studentised_apart" in outliers.figures)
        real = [] if is_from_strays or verdict.has_intercept_added else sorted(real, key=lambda each: each.p_value)
        bent = told.bent if told else None
        untold = self._entries if bent == lead.column else [lead.column, *self._entries]
        wanted = [each.column for each in real if each.column in untold]
        tried = {
            name: bend_in(self.changes, self.effects.of(name)) for name in [*dict.fromkeys(wanted)][:MOST_BENDS] if name
        }
        # A bend near one end can escape the tests, which try powers.
        if (
            is_ample
            and lead.column not in (*tried, bent)
            and not (self.result.fit.is_exact or verdict.has_intercept_added)
        ):
            tried[lead.column] = None if is_from_strays else bend_in(self.changes, lead, PLAIN_BREAK)
        own = tried.pop(lead.column, None)
        is_plain = any(each.column == lead.column and each.p_value < PLAIN_PATTERN for each in real)
        # Where another predictor's bend moves the finding, the lead's own may be only its echo.
        is_echo = told and bent and told.text and not (own and self._outlasts(verdict, lead.column))
        found = [self._of_the_lead(own)] if own and own.text and (own.is_sharp or is_plain) and not is_echo else []
        sharp: dict[str, Bend | None] = {name: bend for name, bend in tried.items() if bend and bend.is_sharp}
        if bent in self._entries and told and not told.text:
            sharp = {bent: tried.get(bent)} | sharp
        elif bent:
            sharp.pop(bent, None)
        if line := next((each.line for each in (told, *found) if each and each.line), None):
            sharp = {name: bend for name, bend in sharp.items() if _still_bends(line, name)}
        curves = [name for name in (lead.column, *self._entries) if self.effects.of(name).kind == "curve"]
        rough = [name for name in curves if name in sharp or (name != bent and self.effects.is_rough(name))]
        straight = {name: bend for name, bend in sharp.items() if name not in curves}
        return [
            *found,
            *([self._of_entries(straight, is_brief=bool(found and told and told.text))] if straight else []),
            *([self._of_rough_curves(rough)] if rough else []),
        ]

    def _outlasts(self, verdict: Verdict, column: str) -> bool:
        """Whether its bend is still there once the finding's is followed."""
        curved = remedied(self.result, verdict)
        return curved is not None and Effects(curved).is_rough(column)

    def _of_entries(self, bends: dict[str, Bend | None], *, is_brief: bool) -> Caution:
        """`is_brief` is for a page that has two longer cautions about bends already."""
        slopes = [
            bend.slopes for bend in bends.values() if bend and bend.slopes and bend.is_sharp and not bend.is_marginal
        ]
        if len(slopes) == len(bends) <= MOST_SHAPES and not (is_brief or any(map(self.changes.is_time, bends))):
            text = joined(
                *(each.shape() for each in slopes),
                slopes[0].sizes() if len(slopes) == 1 else None,
                self.words.say_count(
                    "The table gives only the overall slope.", "The table gives only the overall slopes.", len(bends)
                ),
            )
        else:
            text = self.words.say_count(
                "The link with {x} bends, so its figure in the table is only an average.",
                "The links with {x} bend, so their figures in the table are only averages.",
                len(bends),
                x=self.subject.names.listed(list(bends)),
            )
        return Caution(text, unsettled=tuple(bends))

    def _of_rough_curves(self, columns: list[str]) -> Caution:
        x = self.subject.names.listed(columns)
        text = self.say("The data strays from the fitted curve in {x}, so its figures are approximate.", x=x)
        where = self._worst_stretch(columns[0]) if len(columns) == 1 else None
        return Caution(joined(text, where), unsettled=tuple(columns))

    def of_a_bend_in_a_share(self) -> Caution:
        """A yes/no response has no such finding, but a control's straight line can still decide the verdict."""
        rows, lead = self.result.rows, self.effects.lead.column
        if self.result.response_kind != "yes_no" or not (rows and rows.diagnostics):
            return Caution()
        patterns = (each for each in rows.diagnostics.bend_patterns() if each.column not in (None, lead))
        worst = max(patterns, key=lambda each: each.size, default=None)
        if not (worst and worst.column and worst.p_value < PLAIN_PATTERN and worst.size >= LEAST_BEND):
            return Caution()
        verdict = Verdict("curvature", "raised", columns=(worst.column,))
        found, x = self.consequence(verdict), self.subject.names.column(worst.column)
        statement = self.say("The relation with {name} bends in a way that the model misses.", name=x)
        return self._of_a_refit(worst.column, found, statement) if found and found.text else Caution()

    def of_doubted_turns(self) -> Caution:
        """Of the other entries. The opening tells the finding's own."""
        if not (columns := [name for name in self._entries if self.effects.doubted_stretch(name)]):
            return Caution()
        text = self.say(
            "The fitted curve in {x} turns, but the data alone does not bear that out, so it may only level off.",
            x=self.subject.names.listed(columns),
        )
        return Caution(text, unsettled=tuple(columns))

    def _of_the_lead(self, bend: Bend) -> Caution:
        lead = self.effects.lead
        x = self.subject.names.column(lead.column)
        if bend.text is None:
            return Caution(harmless=self.words.plain("a slight bend in the link with {x}", x=x))
        others = None
        if partners := [name for name in self.effects.partners(lead.column) if name in self._entries]:
            others = self.say(
                "The table ignores the bend, so its figures for {x} are rough.", x=self.subject.names.listed(partners)
            )
        shaken = shaken_by(self.changes, Effects(bend.line.result), bent=lead.column)
        caution = Caution(line=bend.line, unsettled=(lead.column, *partners), shaken=shaken, remedy=self._following)
        if bend.is_marginal:  # for most rows, the overall slope is about right
            return caution._replace(text=bend.text, unsettled=(lead.column,))
        if not (bend.is_sharp and has_a_lead(self.changes)):
            return caution._replace(
                text=joined(bend.text, self.say("So the main finding gives only an average."), others)
            )
        if bend.line.is_step:
            rest = self.say("The straight line smooths over a step, so do not read it as a steady change.")
        elif self.changes.is_time(lead.column):
            rest = self.say("The trend has changed, so quote the figure for the period concerned.")
        else:
            rest = self.say("The overall slope blurs two different ones, so quote the figure for the range concerned.")
        bent = Changes.of(bend.line.result, self.words)
        if bent.effects.is_rough(lead.column) and (where := worst_stretch(bent, lead.column)):
            rest = joined(rest, self.say("Even so,"), continuing(where))
        return caution._replace(text=joined(rest, others), opening=bend)

    def _of_combinations(self, other: str | None) -> Text:
        """For a pattern that no one bend accounts for."""
        lead = self.effects.lead
        if other and not self.effects.is_clear(lead):
            names = {"x": self.subject.names.column(lead.column), "other": self.subject.names.column(other)}
            return self.say(
                "There are signs of a link with {x} that varies by {other}, which an average hides.", **names
            )
        if other:
            names = {"x": self.subject.names.column(lead.column), "other": self.subject.names.column(other)}
            if lead.column in self.result.design.origins:
                return self.say("The trend varies by {other}, so the figure above is an average.", **names)
            return self.say("The link with {x} varies by {other}, so the figure above is an average.", **names)
        return self.say(
            "The factors do not simply add up as the model assumes, so the figures are averages that may not hold for "
            "every mix of them."
        )

    def of_a_forecast(self, verdict: Verdict, statement: Text) -> Caution:
        analysis = self.result.analysis
        if not verdict.columns and missed_partner(self.result, str(analysis.time)) in analysis.seasons:
            statement = self.say("The seasonal pattern has shifted over time, which the model misses.")
        return Caution(joined(statement, self.say("So the forecast is less sure than its interval says.")))
