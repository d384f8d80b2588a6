"""Cautions about how far the intervals can be trusted."""

import numpy as np

from reportgen.fitting.design import Factor
from reportgen.fitting.findings import SMALL_DF, Verdict
from reportgen.fitting.remedies import WANDERING
from reportgen.i18n.text import Text, continuing, joined
from reportgen.maths.rounding import brief
from reportgen.prose.cautions.caution import Caution, Doubt, Gravity, Teller
from reportgen.prose.consequences import Consequence
from reportgen.prose.steps import MOST_SAMPLED
from reportgen.prose.verdicts import Judgement

MOST_OVERSHOOT = 0.05  # of the response's range
FAR_FROM_ZERO = 4  # residual SDs
FAR_BEYOND_CHANCE = 20  # an F statistic, once it is shrunk for the correlation
FEW_BELOW, FEWEST_BELOW = 0.02, 3  # as a share of the rows, and in rows
MANY_AT_THE_TOP, FEWEST_VALUES = 0.15, 20  # a share of the rows; with fewer values, each has a large one
FAR_FROM_BORDERLINE = 0.01  # a p-value, as a share of its level


class Intervals(Teller):
    def of_the_response(self, verdict: Verdict, statement: Text) -> Caution:
        impossible = joined(self._overshoot(), self.below_zero())
        if impossible and self.is_bent:
            impossible = joined(self.say("With one straight line,"), continuing(impossible))
        statement = joined(statement, impossible)
        found = None if self.has("unequal_variance") else self.consequence(verdict)
        if found and found.is_grave:
            fault = self.words.plain("the kind of outcome")
            return self._shaking(self.allowing_for(fault, found, statement, None), found, fault)
        return Caution(statement)

    def below_zero(self) -> Text | None:
        """For a response that never is."""
        rows, response = self.result.rows, self.result.design.response
        if not rows or self.result.response_kind == "yes_no" or response.transform:
            return None
        low, high = map(float, self.result.extent(response))
        if not 0 <= low <= FAR_FROM_ZERO * rows.projection.scale:
            return None
        fitted = rows.projection.fitted(slice(None))
        count, is_far = int((fitted < 0).sum()), fitted.min() < -MOST_OVERSHOOT * high
        is_many = count >= max(FEW_BELOW * len(fitted), min(FEWEST_BELOW, len(fitted) / 10))
        is_glaring = len(self.result.design.columns) == 1 and fitted.min() < -3 * MOST_OVERSHOOT * high  # in the chart
        if not (is_glaring or (is_many and (is_far or self.result.response_kind))):
            return None
        return self.say(
            "For {some} of the {rows} the model predicts less than zero, so it is only a rough guide at that end.",
            some=count,
            rows=self.subject.names.rows(len(fitted)),
        )

    def at_the_ceiling(self) -> Text | None:
        """As a rate is at 100%, which alone makes any link level off."""
        rows, own = self.result.rows, Factor(self.result.design.response.column)
        if not rows:
            return None
        values = rows.data.base_values(own)[:: self.result.fit.n // MOST_SAMPLED + 1]
        share = float(np.mean(values == values.max()))
        if share < MANY_AT_THE_TOP or len(np.unique(values)) < FEWEST_VALUES:
            return None
        return self.say(
            "In {share} of the cases, {y} is at its top value of {value}. The model does not allow for that ceiling.",
            share=self.words.plain("{number}%", number=self.words.about(brief(100 * share, 2))),
            y=self.subject.names.column(own.column),
            value=self.changes.value(own.column, self.result.extent(own)[1]),
        )

    def _overshoot(self) -> Text | None:
        rows, response = self.result.rows, self.result.design.response
        if not rows or self.result.response_kind != "yes_no" or response.transform:
            return None
        (low, high), fitted = map(float, self.result.extent(response)), rows.projection.fitted(slice(None))
        count, overshoot = int(((fitted < low) | (fitted > high)).sum()), max(low - fitted.min(), fitted.max() - high)
        if overshoot < MOST_OVERSHOOT * (high - low) or count < int(FEW_BELOW * len(fitted)):
            return None
        beyond = self.words.plain("outside 0% to 100%")
        if fitted.max() <= high or fitted.min() >= low:
            beyond = self.words.plain("below 0%") if fitted.min() < low else self.words.plain("above 100%")
        return self.say(
            "For {some} of the {rows} it gives a share {beyond}, so it is only a rough guide there.",
            beyond=beyond,
            some=count,
            rows=self.subject.names.rows(len(fitted)),
        )

    def of_dependence(self, verdict: Verdict, judged: Judgement) -> Caution:
        rows, is_wandering = self.result.rows, verdict.figures["correlation"] >= WANDERING
        assert rows is not None
        if self.result.monitoring and self.result.monitoring.total and self.result.monitoring.total.interval:
            return Caution()  # the comparison with the baseline has said it
        if rows.order is None and not is_wandering:
            if self.is_about_a_link and not any(map(self.effects.is_clear, self.effects.ranked)):
                return Caution()  # wider intervals would change no verdict
            statement = self.say(
                "Cases that are listed together tend to be alike. If that is because they share a time or a place, "
                "the intervals may be too narrow."
            )
        elif rows.order is None:
            statement = self.say(
                "Cases that are listed together are much alike, perhaps because they share a time or a place. So the "
                "figures may be much less certain than their intervals suggest."
            )
        elif is_wandering:
            statement = self.say(
                "The data stays above or below the fit for long spells. So the figures may be much less certain than "
                "their intervals suggest."
            )
        elif rows.analysis.cluster:
            return Caution(joined(judged.statement, judged.advice))
        else:
            return self.of_the_errors(verdict, judged, self.words.plain("misses that run in streaks over time"))
        lead = self.effects.lead
        if not (is_wandering and self.is_about_a_link and lead.column != rows.time and self.effects.is_clear(lead)):
            return Caution(statement)
        r = verdict.figures["correlation"]
        if rows.order is None and lead.test and lead.test.statistic * (1 - r) / (1 + r) > FAR_BEYOND_CHANCE:
            return Caution(statement)
        text = joined(statement, self.say("Do not rely on the finding until that is looked into."))
        opening = self.say("But the cases do not look independent, so the link may be a coincidence.")
        if rows.order is not None:
            opening = self.say("But the data drifts over time, which alone could make such a link.")
        return Caution(text, doubt=Doubt(Gravity.LINK, opening, text))

    def of_the_errors(self, verdict: Verdict, judged: Judgement, fault: str) -> Caution:
        single = self.say("The intervals for single cases do not allow for it.") if self.has_single_cases else None
        if self.result.analysis.forecast:
            single = self.say("The forecast's intervals do not allow for it.")
        if verdict.code in self.result.inference.method.allows_for:
            return Caution(joined(judged.statement, single) if single else None)
        rough = self.say("The intervals do not allow for that, so take them as a rough guide.")
        if found := self.consequence(verdict):
            if not found.text:
                # Only the checks need tell of an uneven spread that changes nothing.
                stands = Caution(harmless=None if verdict.code == "unequal_variance" else fault)
                stands = Caution(joined(judged.statement, single)) if single else stands
                return self._shaking(stands, found, fault)
            told = self.allowing_for(fault, found, judged.statement, None)
            doubt = told.doubt
            if doubt and not found.is_borderline:
                doubt = doubt._replace(rest=joined(judged.statement, rough))
            return self._shaking(told._replace(text=joined(told.text, single), doubt=doubt), found, fault)
        if verdict.code != "autocorrelation" and self.has("autocorrelation"):
            return Caution()  # that caution has already doubted the intervals
        return Caution(joined(judged.statement, rough))

    def of_the_weights(self) -> Caution:
        """Plain intervals take a heavy row to be as much more precise, which a count of people seldom makes it."""
        column, verdict = self.result.analysis.weights, Verdict("unequal_variance", "raised")
        if not isinstance(column, str) or self.result.inference.is_robust or self.has("unequal_variance"):
            return Caution()
        weights = self.result.spread(Factor(column))
        if weights.sd < weights.mean or not (self.result.rows and self.result.rows.diagnostics):
            return Caution()
        if not (found := self.consequence(verdict)):
            return Caution()
        fault = self.words.plain("the uneven weights")
        statement = self.say(
            "The weighting by {name} lets some cases count for far more than others.",
            name=self.subject.names.column(column),
        )
        return self._shaking(
            self.allowing_for(fault, found, statement, None) if found.text else Caution(), found, fault
        )

    def _shaking(self, caution: Caution, found: Consequence, fault: str) -> Caution:
        remedy = self.words.term("they change if…", "the intervals allow for {fault}", fault=fault)
        return self.shaking(caution, found, remedy)

    def of_the_shape(self, statement: Text) -> Text | None:
        """With enough rows, an estimate's interval does not need a bell curve."""
        if self.has_single_cases:
            return joined(statement, self.say("So the intervals for single cases are only a rough guide."))
        if self.result.fit.df < SMALL_DF:
            return joined(statement, self.say("With so few rows, the intervals are therefore approximate."))
        return None

    def of_overlap(self, verdict: Verdict) -> Text | None:
        """It blurs only the coefficients concerned."""
        columns = [name for name in verdict.columns if name in (self.effects.focus or verdict.columns)]
        if not (columns and self.is_about_a_link):
            return None
        tests = (self.effects.of(name).test for name in columns)
        if all(test and test.p_value < FAR_FROM_BORDERLINE * self.result.inference.significance for test in tests):
            return None  # they have been told apart in spite of it
        if len(columns) > 1:
            return self.say(
                "There is much overlap between {names}, so it is hard to tell their links apart. The intervals allow "
                "for that.",
                names=self.subject.names.listed(columns),
            )
        if self.effects.partners(columns[0]) or len(self.result.design.columns) == 1:
            return None  # a predictor overlaps with its own products and powers by nature
        return self.say(
            "Other factors carry nearly the same information as {names}, so it is hard to tell their links apart. "
            "The intervals allow for that.",
            names=self.subject.names.listed(columns),
        )

    def of_few_clusters(self, judged: Judgement) -> Caution:
        lead = self.effects.lead
        test = lead.test if self.is_about_a_link else None
        is_alone = len(lead.changes) == 1 and len(self.effects.focus) == 1  # a table's other figures may be borderline
        if test and test.p_value < FAR_FROM_BORDERLINE * self.result.inference.significance:
            firm = self.say("The link itself is far from borderline, though.")
            rough = self.say("Treat any figure whose interval comes near zero as unproven.")
            return Caution(joined(judged.statement, firm if is_alone else rough))
        return Caution(joined(judged.statement, judged.advice))
