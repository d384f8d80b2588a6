"""Cautions about a shape that the model misses."""

from dataclasses import replace

from reportgen.fitting.breaks import Break
from reportgen.fitting.causes import MOST_STRAYS, PLAIN_PATTERN
from reportgen.fitting.findings import LEVEL, Verdict
from reportgen.fitting.remedies import missed_partner
from reportgen.i18n.text import Text, continuing, joined
from reportgen.prose.bends import Bend, bend_in
from reportgen.prose.cautions.caution import Caution, Teller
from reportgen.prose.consequences import other_links
from reportgen.prose.effects import Effects
from reportgen.prose.headline import has_a_lead
from reportgen.prose.verdicts import Judgement

PLAIN_BREAK = 16  # residual variances, which a search among straight data gains about once in 1,000
AMPLE_DF = 100  # from which the leading line is looked at more closely, if its rows are independent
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
                return Caution(self._of_combinations(other))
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
        is_straight = column == lead.column and lead.kind == "single"
        if not is_straight and (found := self.consequence(verdict)):
            fault = self.words.plain("a bend in the link with {x}", x=x)
            if column in self.result.design.origins:
                fault = self.words.plain("a bend in the trend over time")
            if found.text:
                advice = self.say("Until the model allows for that, take the finding as provisional.")
                if found.keeps_the_link:
                    advice = self.say("So take the size of the link as approximate.")
                return self.allowing_for(
                    self.words.plain("a more flexible curve") if column == lead.column else fault,
                    found,
                    judged.statement,
                    advice,
                )
            if column == lead.column:
                fault = self.words.plain("some detail that the curve misses")
            is_entry = column in self._entries  # `of_lesser_bends` tells those
            allowing = self.say("Allowing for {fault},", fault=fault)
            return self.despite(allowing, found, Caution(harmless=None if is_entry else fault))
        if column != lead.column:
            return Caution() if column in self._entries else Caution(judged.statement)
        if not self.effects.is_clear(lead):
            return Caution(joined(judged.statement, self.say("That could hide a link.")))
        return Caution(
            self.say("The line fits some ranges of {x} better than others, so its figure is only an average.", x=x)
        )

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
        is_from_strays = 0 < len(verdict.rows) <= MOST_STRAYS or (outliers and "studentised_apart" in outliers.figures)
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
        sharp = {name: bend for name, bend in tried.items() if bend and bend.is_sharp}
        own = sharp.pop(lead.column, None)
        # Where another predictor's bend moves the finding, the lead's own may be only its echo.
        found = [self._of_the_lead(own)] if own and not (told and bent and told.text) else []
        if line := next((each.line for each in (told, *found) if each and each.line), None):
            sharp = {name: bend for name, bend in sharp.items() if _still_bends(line, name)}
        if turning := [name for name, bend in sharp.items() if bend.turns]:
            text = self.words.say_count(
                "The link with {x} changes direction, so its figure in the table is only an average.",
                "The links with {x} change direction, so their figures in the table are only averages.",
                len(turning),
                x=self.subject.names.listed(turning),
            )
            found.append(Caution(text, unsettled=tuple(turning)))
        found += self._of_rough_curves(bent)
        unsaid = [bent] if bent in self._entries and told and not told.text else []
        if entries := [name for name in (*unsaid, *(each for each in sharp if each != bent)) if name not in turning]:
            text = self.words.say_count(
                "The link with {x} bends, so its figure in the table is only an average.",
                "The links with {x} bend, so their figures in the table are only averages.",
                len(entries),
                x=self.subject.names.listed(entries),
            )
            found.append(Caution(text, unsettled=tuple(entries)))
        return found

    def _of_rough_curves(self, told: str | None) -> list[Caution]:
        names = (self.effects.lead.column, *self._entries)
        curves = [name for name in names if name != told and self.effects.of(name).kind == "curve"]
        if not (rough := [name for name in curves if self.effects.is_rough(name)]):
            return []
        text = self.say(
            "The data strays from the fitted curve in {x}. So its figures are approximate, and any peak or trough may "
            "really be a levelling off.",
            x=self.subject.names.listed(rough),
        )
        if not any(map(self.effects.has_clear_turn, rough)):
            text = self.say(
                "The data strays from the fitted curve in {x}, so its figures are approximate.",
                x=self.subject.names.listed(rough),
            )
        return [Caution(text, unsettled=tuple(rough))]

    def _of_the_lead(self, bend: Bend) -> Caution:
        lead = self.effects.lead
        x = self.subject.names.column(lead.column)
        if bend.text is None:
            return Caution(harmless=self.words.plain("a slight bend in the link with {x}", x=x))
        others, unsettled = other_links(self.changes, Effects(bend.line.result), bent=lead.column)
        others = joined(self.say("Allowing for the bend,"), continuing(others)) if others else others
        if partners := [name for name in self.effects.partners(lead.column) if name in self._entries]:
            rough = self.say(
                "The table ignores the bend, so its figures for {x} are rough.", x=self.subject.names.listed(partners)
            )
            others = joined(others, rough)
        caution = Caution(line=bend.line, unsettled=(lead.column, *unsettled, *partners))
        if bend.is_marginal or not (bend.is_sharp and has_a_lead(self.changes)):
            return caution._replace(
                text=joined(bend.text, self.say("So the main finding gives only an average."), others)
            )
        if bend.line.is_step:
            rest = self.say("The straight line smooths over a step, so do not read it as a steady change.")
        elif self.changes.is_time(lead.column):
            rest = self.say("The trend has changed, so quote the figure for the period concerned.")
        else:
            rest = self.say("The link with {x} bends, so quote the figure for the range concerned.", x=x)
        return caution._replace(text=joined(rest, others), opening=bend.text)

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
