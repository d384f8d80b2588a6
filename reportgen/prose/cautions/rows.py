"""Cautions about outliers, and rows that the fit leans on."""

import numpy as np

from reportgen.data.table import Labels
from reportgen.fitting.design import Factor
from reportgen.fitting.diagnostics import ROWS_KEPT
from reportgen.fitting.findings import Verdict
from reportgen.fitting.remedies import remedied
from reportgen.i18n.text import Text, continuing, joined
from reportgen.maths import reals
from reportgen.maths.rounding import at_place, brief, magnitude
from reportgen.prose.calibration import limits_in_words
from reportgen.prose.cautions.caution import Caution, Doubt, Gravity, Teller, doubt_of
from reportgen.prose.consequences import Consequence
from reportgen.prose.verdicts import Judgement, rows_named

SWAYING, FEWEST_DF = 0.5, 10  # Cook's distance; with fewer degrees of freedom, some row nearly always sways
SHORTEST_PERIOD = 5  # rows
HEAVY, MUCH_OF_THE_WEIGHT = 2, 0.03  # times the mean weight; a share of it all
MOST_HARMLESS_NAMED, MOST_HARMLESS_NUMBERED, MOST_NAMED_AT_ONCE = 4, 2, 3  # rows
MOST_TOLD_APART = 800  # dots in a chart


class Rows(Teller):
    def of_rows(self, verdict: Verdict, judged: Judgement) -> Caution:
        words, count = self.words, len(verdict.rows)
        if "cooks_distance" not in verdict.figures and self._are_in_unseen_levels(verdict):
            return Caution()
        found, statement = self.consequence(verdict), self._rows_stated(verdict, judged)
        if period := self._period_of(verdict):
            return self._of_a_period(verdict, period, found)
        if count >= ROWS_KEPT and self.result.response_kind and not (found and found.is_grave):
            return Caution()  # a count has its long tail by nature
        check = words.say_count(
            "It is worth checking for a mistake or a special cause.",
            "They are worth checking for a mistake or a common cause.",
            count,
        )
        if heavy := self._of_their_weight(verdict) if found and found.text else None:
            statement, check = heavy, joined()
        if caution := self._of_standards(verdict, statement, check):
            return caution
        if not found:
            return Caution(joined(statement, check if verdict.code == "outlier" else judged.advice), rows=verdict.rows)
        if not found.text:
            return self._shaking(verdict, self._of_harmless_rows(verdict), found)
        without = words.say_count("Without it,", "Without them,", count)
        if count >= ROWS_KEPT and not heavy:  # the search stops there
            without = words.say("Without the {some} farthest,", some=count)
        outcome = joined(without, continuing(found.text))
        opening = words.say_count(
            "But the main finding leans heavily on one case.",
            "But the main finding leans heavily on {count} unusual cases.",
            count,
        )
        if heavy and count > MOST_NAMED_AT_ONCE:
            opening = words.say("But the main finding leans on some heavily weighted cases.")
        elif count >= ROWS_KEPT:
            opening = words.say("But the main finding leans heavily on the most extreme cases.")
        elif count <= MOST_NAMED_AT_ONCE and self.result.analysis.id:
            opening = words.say("But the main finding leans heavily on {rows}.", rows=rows_named(self.subject, verdict))
        doubt = doubt_of(found, joined(opening, outcome), joined(statement, check))
        return self._shaking(verdict, Caution(joined(statement, outcome, check), doubt=doubt, rows=verdict.rows), found)

    def _shaking(self, verdict: Verdict, caution: Caution, found: Consequence) -> Caution:
        """The page may tell of two sets of rows, so this says which."""
        count = len(verdict.rows)
        remedy = self.words.term("they change if…", "the most unusual cases are left out")
        if count <= MOST_NAMED_AT_ONCE:
            rows = rows_named(self.subject, verdict)
            remedy = str(self.words.say_count("{rows} is left out", "{rows} are left out", count, rows=rows))
        return self.shaking(caution, found, remedy)

    def _of_standards(self, verdict: Verdict, statement: Text, check: Text) -> Caution | None:
        """One bad standard can raise a calibration's limits severalfold, and so hide a sample."""
        words, count, ours = self.words, len(verdict.rows), self.result.calibration
        refit = remedied(self.result, verdict) if ours else None
        if not (ours and refit and refit.calibration and (limits := limits_in_words(self.subject, refit.calibration))):
            return None
        outcome = joined(words.say_count("Without it,", "Without them,", count), continuing(limits))
        text, pairs = joined(statement, outcome, check), zip(ours.unknowns, refit.calibration.unknowns, strict=True)
        if not (changed := [now.name for now, then in pairs if now.flags[:1] != then.flags[:1]]):
            return Caution(text, rows=verdict.rows)
        opening = words.say_count(
            "But the remark on sample {names} depends on whether {rows} should be kept.",
            "But the remarks on samples {names} depend on whether {rows} should be kept.",
            len(changed),
            names=words.listing(changed, MOST_NAMED_AT_ONCE),
            rows=rows_named(self.subject, verdict),
        )
        return Caution(text, doubt=Doubt(Gravity.SIZE, opening, text), rows=verdict.rows)

    def _period_of(self, verdict: Verdict) -> dict[str, str] | None:
        """Its `start` and `end`, where the rows fill a stretch of a series."""
        rows = self.result.rows
        if not (rows and rows.time and rows.order is not None) or len(verdict.rows) < SHORTEST_PERIOD:
            return None
        places = np.flatnonzero(np.isin(rows.order, verdict.rows))
        if len(places) < len(verdict.rows) or np.ptp(places) >= 1.25 * len(places):
            return None
        start, end = (self.subject.names.moment(rows.table, rows.time, int(rows.order[at])) for at in places[[0, -1]])
        return {"start": start, "end": end}

    def _of_a_period(self, verdict: Verdict, period: dict[str, str], found: Consequence | None) -> Caution:
        statement = self.say("The period from {start} to {end} stands apart from the rest.", **period)
        advice = self.say("Look for what changed then.")
        if not (found and found.text):
            return Caution(joined(statement, advice), rows=verdict.rows)
        outcome = joined(self.words.say_count("Without it,", "Without them,", 1), continuing(found.text))
        opening = joined(
            self.say("But the main finding leans heavily on the period from {start} to {end}.", **period), outcome
        )
        doubt = doubt_of(found, opening, joined(statement, advice))
        return self._shaking(
            verdict, Caution(joined(statement, outcome, advice), doubt=doubt, rows=verdict.rows), found
        )

    def of_the_most_swaying(self) -> Caution:
        """In a small sample, a row that is no finding can still make the figure."""
        rows = self.result.rows
        leaders = rows.diagnostics.extreme_rows if rows and rows.diagnostics and self.result.fit.df >= FEWEST_DF else ()
        row = max(leaders, key=lambda each: each.cooks_distance or 0, default=None)
        if row is None or (row.cooks_distance or 0) < SWAYING:
            return Caution()
        verdict = Verdict("influential", "raised", rows=(row.position,))
        found = self.consequence(verdict)
        if not (found and found.text):
            return Caution()
        statement = self.say("One case has much sway over the fit: {rows}.", rows=rows_named(self.subject, verdict))
        without = self.words.say_count("Without it,", "Without them,", 1)
        return self._shaking(
            verdict, Caution(joined(statement, without, continuing(found.text)), rows=verdict.rows), found
        )

    def _are_in_unseen_levels(self, verdict: Verdict) -> bool:
        """Alone in levels of a long category that does not lead, whose own estimates the page does not give."""
        assert self.result.rows is not None
        for name in self.result.design.levels:
            column = self.result.rows.table.columns[name]
            if name == self.effects.lead.column or not (self.effects.of(name).is_long and isinstance(column, Labels)):
                continue
            if (np.bincount(column.codes)[column.codes[list(verdict.rows)]] == 1).all():
                return True
        return False

    def _of_their_weight(self, verdict: Verdict) -> Text | None:
        """Where that, and no mistake, is why the fit leans on them."""
        assert self.result.rows is not None
        roots, chosen = self.result.rows.projection.root_weights(slice(None)), list(verdict.rows)
        if roots is None or (roots[chosen] ** 2).mean() <= HEAVY * (roots**2).mean():
            return None
        if (part := float(roots[chosen] @ roots[chosen] / (roots @ roots))) < MUCH_OF_THE_WEIGHT:
            return None
        share = brief(100 * part, 2)
        return self.words.say_count(
            "The case that stands out has {share} of all the weight: {rows}.",
            "The cases that stand out have {share} of all the weight: {rows}.",
            len(chosen),
            rows=rows_named(self.subject, verdict),
            share=self.words.plain("{number}%", number=self.words.about(share)),
        )

    def _are_outliers(self, verdict: Verdict) -> bool:
        outliers = self.result.verdict("outlier")
        return outliers is not None and {*verdict.rows} == {*outliers.rows}

    def _rows_stated(self, verdict: Verdict, judged: Judgement) -> Text:
        count, statement = len(verdict.rows), judged.statement
        if not self._are_outliers(verdict):
            return statement
        if count < ROWS_KEPT:  # a row that draws the fit to itself is far only from the fit without it
            statement = self.words.say_count(
                "One case is out of line with the rest: {rows}.",
                "Some cases are out of line with the rest: {rows}.",
                count,
                rows=rows_named(self.subject, verdict),
            )
            statement = joined(statement, self._their_values(verdict))
        if weights := self.result.analysis.weights_source:
            opening = self.say("Given the weighting by {name},", name=self.subject.names.column(weights))
            return joined(opening, continuing(statement))
        return statement

    def _their_values(self, verdict: Verdict) -> Text | None:
        """A row's number alone tells the reader nothing. One with a name keeps its value off a page that is sent on."""
        rows, names, y = self.result.rows, self.subject.names, self.result.design.response.column
        if not rows or self.result.analysis.id or rows.time or not self.is_about_a_link:
            return None
        place = magnitude(self.result.spread(Factor(y)).sd) - 2
        shown = [at_place(reals.typed(value), place) for value in rows.table.numbers(y).values[list(verdict.rows)]]
        if len(shown) > MOST_NAMED_AT_ONCE:
            low, high = (names.about(pick(shown, key=lambda each: each.value), Factor(y)) for pick in (min, max))
            return self.say("Their values of {y} run from {low} to {high}.", y=names.column(y), low=low, high=high)
        values = [names.about(each, Factor(y)) for each in shown]
        return self.words.say_count(
            "Its value of {y} is {values}.",
            "Their values of {y} are {values}.",
            len(values),
            y=names.column(y),
            values=self.words.listing(values),
        )

    def _of_harmless_rows(self, verdict: Verdict) -> Caution:
        words, count = self.words, len(verdict.rows)
        if count >= ROWS_KEPT:  # there may be many more than were left out
            return Caution(harmless=words.plain("some cases that lie far from the fit"))
        if verdict.code == "influential":
            fault = words.say_count(
                "one case that pulls hard on the fit", "{count} cases that pull hard on the fit", count
            )
        else:
            fault = words.say_count("one unusual case", "{count} unusual cases", count)
        analysis = self.result.analysis
        most = MOST_HARMLESS_NAMED if analysis.id else MOST_HARMLESS_NUMBERED
        # A row's number helps only to find its ring in the chart. By its weight, a near row may be unusual.
        is_known = analysis.id or analysis.time or self.result.fit.n <= MOST_TOLD_APART
        if count > most or not is_known or (analysis.weights_source and verdict.code == "outlier"):
            return Caution(harmless=str(fault))
        return Caution(harmless=f"{fault} ({rows_named(self.subject, verdict)})", rows=verdict.rows)
