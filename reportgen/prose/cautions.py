"""Page one's cautions: the findings that bear on what the page says, and how far.

Its reader never sees the config, so the keys and the statistician's remedies stay among the checks. Faults that turn
out to make little difference share one sentence, and the one that most changes the finding is told right after it.
"""

from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from reportgen.config.job import FindingCode
from reportgen.data.table import Labels
from reportgen.fitting.breaks import Break
from reportgen.fitting.causes import PLAIN_PATTERN
from reportgen.fitting.diagnostics import ROWS_KEPT
from reportgen.fitting.findings import SMALL_DF, Verdict
from reportgen.fitting.remedies import WANDERING, missed_partner
from reportgen.i18n.text import Text, Words, continuing, joined
from reportgen.prose.bends import Bend, bend_in
from reportgen.prose.changes import Changes
from reportgen.prose.consequences import Consequence, consequence
from reportgen.prose.forecast import recent_misses
from reportgen.prose.subject import BriefSubject
from reportgen.prose.suitability import concerns
from reportgen.prose.verdicts import Judgement, rows_named

MOST_OVERSHOOT = 0.05  # of a fitted share, past 0 or 1
FAR_FROM_BORDERLINE = 0.01  # a p-value, as a share of its level
HEAVY = 3  # times the mean weight
MOST_BENDS = 4  # that are looked into, as each takes a fit
MOST_HARMLESS_NAMED, MOST_NAMED_AT_ONCE, MOST_RINGED = 2, 3, 5  # rows


class Gravity(IntEnum):
    """What is in doubt."""

    SIZE = 1
    SHAPE = 2
    LINK = 3


class Doubt(NamedTuple):
    gravity: Gravity
    text: Text  # for the opening
    rest: Text  # what is then left to say among the cautions


class Caution(NamedTuple):
    text: Text | None = None
    harmless: str | None = None  # in place of a text: a name for the fault
    doubt: Doubt | None = None
    rows: tuple[int, ...] = ()  # that it names
    line: Break | None = None  # that it describes
    bent: str | None = None  # the column whose bend it is about


class Cautions(NamedTuple):
    doubt: Text | None
    told: list[Text]  # the gravest first
    rows: tuple[int, ...]
    line: Break | None


def cautions(changes: Changes, *, is_about_a_link: bool) -> Cautions:
    """`is_about_a_link` is false where the page leads with a forecast, a baseline or a calibration."""
    teller = _Teller(changes, is_about_a_link)
    by_code = {code: teller.caution(code, each) for code, each in concerns(teller.subject).items()}
    if "outlier" in by_code and "influential" in by_code:
        by_code.pop(_lesser_of_the_rows(changes, by_code), None)
    found = list(by_code.values())
    if is_about_a_link:
        found += teller.of_lesser_bends(by_code.get("curvature"))
    elif changes.result.analysis.forecast and by_code.keys() & {"curvature", "autocorrelation"}:
        found.insert(0, Caution(recent_misses(changes)))
    gravest = max((each.doubt for each in found if each.doubt), key=lambda each: each.gravity, default=None)
    told = [each.doubt.rest if each.doubt and each.doubt is gravest else each.text for each in found]
    if faults := [each.harmless for each in found if each.harmless]:
        told.append(
            changes.words.say_count(
                "The checks found {faults}. That makes little difference to the main finding.",
                "The checks found {faults}. Each makes little difference to the main finding.",
                len(faults),
                faults=changes.words.listing(faults),
            )
        )
    return Cautions(
        gravest.text if gravest else None,
        [text for text in told if text],
        tuple(row for each in found if len(each.rows) <= MOST_RINGED for row in each.rows),
        next((each.line for each in found if each.line), None),
    )


def _lesser_of_the_rows(changes: Changes, by_code: dict[FindingCode, Caution]) -> FindingCode:
    """Two lists of rows, each with its own figure, would leave the reader with three figures."""
    rows = {each.code: set(each.rows) for each in changes.result.findings}

    def weight(code: FindingCode) -> tuple[int, bool, bool]:
        caution, holds_both = by_code[code], rows[code] >= rows["outlier"] | rows["influential"]
        is_short = len(rows[code]) < ROWS_KEPT
        return caution.doubt.gravity if caution.doubt else 0, bool(caution.text), holds_both and is_short

    return "outlier" if weight("outlier") <= weight("influential") else "influential"


def _doubt(found: Consequence, text: Text, rest: Text) -> Doubt | None:
    return Doubt(Gravity.SIZE if found.keeps_the_link else Gravity.LINK, text, rest) if found.is_grave else None


class _Teller:
    def __init__(self, changes: Changes, is_about_a_link: bool) -> None:
        self.changes, self.effects, self.result = changes, changes.effects, changes.result
        self.subject, self.words, self.say = BriefSubject(self.result, changes.words), changes.words, changes.words.say
        self.is_about_a_link = is_about_a_link
        self.has_single_cases = bool(self.result.predictions) or not is_about_a_link

    def caution(self, code: FindingCode, judged: Judgement) -> Caution:
        verdict = self.result.verdict(code)
        assert verdict is not None
        statement, advice = judged.statement, judged.advice
        if not verdict.is_raised:
            return Caution(joined(statement, self.say("If the rows come in groups, the intervals may be too narrow.")))
        match code:
            case "curvature" if self.is_about_a_link:
                return self._of_a_bend(verdict, judged)
            case "curvature" if self.result.analysis.forecast:
                time = str(self.result.analysis.time)
                if not verdict.columns and missed_partner(self.result, time) in self.result.analysis.seasons:
                    statement = self.say("The seasonal pattern has shifted over time, which the model misses.")
                advice = self.say("So the forecast is less sure than its interval says.")
            case "outlier" | "influential":
                return self._of_rows(verdict, judged)
            case "autocorrelation":
                return self._of_dependence(verdict, judged)
            case "unequal_variance":
                return self._of_the_errors(verdict, judged, self.words.plain("an uneven spread in the model's misses"))
            case "non_normal":
                return Caution(self._of_the_shape(statement))
            case "collinearity":
                return Caution(self._of_overlap(verdict))
            case "response_kind":
                return self._of_the_response(verdict, statement)
            case "needs_intercept":
                advice = self.say("Fit it again without forcing it through zero.")
            case "few_clusters" if self._is_far_from_borderline:
                advice = self.say("The main finding is far from borderline, though.")
        return Caution(joined(statement, advice))

    def _has(self, code: FindingCode) -> bool:
        return any(each.code == code for each in self.result.findings)

    def _consequence(self, verdict: Verdict) -> Consequence | None:
        return consequence(self.changes, verdict) if self.is_about_a_link else None

    def _allowing_for(self, fault: str, found: Consequence, statement: Text, advice: Words | None) -> Caution:
        assert found.text is not None
        outcome = continuing(found.text)
        opening = self.say("But allowing for {fault}, {outcome}", fault=fault, outcome=outcome)
        text = joined(
            statement, self.say("Allowing for that,"), outcome, found.others, advice if found.is_grave else None
        )
        return Caution(text, doubt=_doubt(found, opening, joined(statement, advice)))

    @property
    def _is_far_from_borderline(self) -> bool:
        lead = self.effects.lead
        test = lead.test if self.is_about_a_link and len(lead.changes) == 1 else None
        return test is not None and test.p_value < FAR_FROM_BORDERLINE * self.result.inference.significance

    def _of_the_response(self, verdict: Verdict, statement: Text) -> Caution:
        statement = joined(statement, self._overshoot())
        found = None if self._has("unequal_variance") else self._consequence(verdict)
        if found and found.is_grave:
            return self._allowing_for(self.words.plain("the kind of outcome"), found, statement, None)
        return Caution(statement)

    def _overshoot(self) -> Text | None:
        rows, response = self.result.rows, self.result.design.response
        if not rows or self.result.response_kind != "yes_no" or response.transform:
            return None
        (low, high), fitted = map(float, self.result.extent(response)), rows.projection.fitted(slice(None))
        if max(low - fitted.min(), fitted.max() - high) < MOST_OVERSHOOT * (high - low):
            return None
        beyond = self.words.plain("outside 0% to 100%")
        if fitted.max() <= high or fitted.min() >= low:
            beyond = self.words.plain("below 0%") if fitted.min() < low else self.words.plain("above 100%")
        return self.say(
            "For {some} of the {rows} it gives a share {beyond}, so it is only a rough guide at the extremes.",
            beyond=beyond,
            some=int(((fitted < low) | (fitted > high)).sum()),
            rows=self.subject.names.rows(len(fitted)),
        )

    def _of_a_bend(self, verdict: Verdict, judged: Judgement) -> Caution:
        lead, names = self.effects.lead, self.subject.names
        column = verdict.columns[0] if verdict.columns else lead.column
        if not verdict.columns and len(self.result.design.columns) > 1:
            if (other := missed_partner(self.result, lead.column)) != lead.column:
                return Caution(self._of_combinations(judged, other))
            verdict = replace(verdict, columns=(column,))
            judged = Judgement(
                self.say("The model misses some of the shape of the link with {x}.", x=names.column(column))
            )
        return self._of_a_bend_in(column, verdict, judged)._replace(bent=column)

    def _of_a_bend_in(self, column: str, verdict: Verdict, judged: Judgement) -> Caution:
        lead, x = self.effects.lead, self.subject.names.column(column)
        if column == lead.column and (bend := bend_in(self.changes, lead)):
            return self._of_the_lead(bend)
        is_straight = column == lead.column and lead.kind == "single"
        if not is_straight and (found := self._consequence(verdict)):
            fault = self.words.plain("a bend in the link with {x}", x=x)
            if found.text:
                return self._allowing_for(fault, found, judged.statement, judged.advice)
            return Caution() if column in self._entries else Caution(harmless=fault)  # `of_lesser_bends` tells those
        if not self.effects.is_clear(lead):
            return Caution(joined(judged.statement, judged.advice))  # the bend may be hiding a link
        return Caution(
            self.say(
                "At some values of {x}, the average lies off the fit, so the figures describe only the overall trend.",
                x=x,
            )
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
        real = [each for each in rows.diagnostics.bend_patterns() if each.p_value < PLAIN_PATTERN]
        real = [] if verdict.rows or verdict.has_intercept_added else sorted(real, key=lambda each: each.p_value)
        bent = told.bent if told else None
        wanted = [each.column for each in real if each.column in (lead.column, *self._entries) and each.column != bent]
        tried = {
            name: bend_in(self.changes, self.effects.of(name)) for name in [*dict.fromkeys(wanted)][:MOST_BENDS] if name
        }
        sharp = {name: bend for name, bend in tried.items() if bend and bend.is_sharp}
        found = [self._of_the_lead(sharp.pop(lead.column))] if lead.column in sharp else []
        if entries := [*([bent] if bent in self._entries and told and not told.text else []), *sharp]:
            text = self.words.say_count(
                "The link with {x} bends, so its figure in the table is only an average.",
                "The links with {x} bend, so their figures in the table are only averages.",
                len(entries),
                x=self.subject.names.listed(entries),
            )
            found.append(Caution(text))
        return found

    def _of_the_lead(self, bend: Bend) -> Caution:
        lead = self.effects.lead
        x = self.subject.names.column(lead.column)
        if bend.text is None:
            return Caution(harmless=self.words.plain("a slight bend in the link with {x}", x=x))
        text = joined(bend.text, self.say("So the main finding gives only an average."))
        if self.effects.partners(lead.column):
            return Caution(text)
        if bend.line.is_step:
            rest = self.say("The straight line smooths over a step, so do not read it as a steady change.")
        else:
            rest = self.say("The link with {x} bends, so quote the figure for the range concerned.", x=x)
        doubt = (
            Doubt(Gravity.SHAPE, self.say("But {rest}", rest=continuing(bend.text)), rest) if bend.is_sharp else None
        )
        return Caution(text, doubt=doubt, line=bend.line)

    def _of_combinations(self, judged: Judgement, other: str | None) -> Text:
        """For a pattern that no one bend accounts for."""
        lead = self.effects.lead
        if not self.effects.is_clear(lead):
            return joined(judged.statement, judged.advice)
        if other:
            names = {"x": self.subject.names.column(lead.column), "other": self.subject.names.column(other)}
            if lead.column in self.result.design.origins:
                return self.say("The trend varies by {other}, so the figure above is an average.", **names)
            return self.say("The link with {x} varies by {other}, so the figure above is an average.", **names)
        return self.say(
            "The factors do not simply add up as the model assumes, so the figures are averages that may not hold for "
            "every mix of them."
        )

    def _of_rows(self, verdict: Verdict, judged: Judgement) -> Caution:
        words, count = self.words, len(verdict.rows)
        if count >= ROWS_KEPT and self.result.response_kind:  # a count has its long tail by nature
            return Caution()
        if "cooks_distance" not in verdict.figures and self._are_in_unseen_levels(verdict):
            return Caution()
        found, statement = self._consequence(verdict), self._rows_stated(verdict, judged)
        check = words.say_count(
            "Check it for a mistake or a special cause.", "Check them for a mistake or a common cause.", count
        )
        if (
            verdict.code == "influential"
            and (weights := self.result.analysis.weights_source)
            and self._are_heavy(verdict)
        ):
            check = words.say("The weighting by {name} is part of the reason.", name=self.subject.names.column(weights))
        if not found:
            return Caution(joined(statement, check if verdict.code == "outlier" else judged.advice), rows=verdict.rows)
        if not found.text:
            return self._of_harmless_rows(verdict)
        without = words.say_count("Without it,", "Without them,", count)
        if count >= ROWS_KEPT:  # the search stops there
            without = words.say("Without the {some} farthest,", some=count)
        outcome = joined(without, continuing(found.text))
        opening = words.say_count(
            "But this leans heavily on one case.", "But this leans heavily on {count} unusual cases.", count
        )
        if count <= MOST_NAMED_AT_ONCE and self.result.analysis.id:
            opening = words.say("But this leans heavily on {rows}.", rows=rows_named(self.subject, verdict))
        doubt = _doubt(found, joined(opening, outcome), joined(statement, check))
        return Caution(joined(statement, outcome, found.others, check), doubt=doubt, rows=verdict.rows)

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

    def _are_heavy(self, verdict: Verdict) -> bool:
        assert self.result.rows is not None
        roots = self.result.rows.projection.root_weights(slice(None))
        return roots is not None and bool(roots[list(verdict.rows)].min() ** 2 > HEAVY * (roots**2).mean())

    def _are_outliers(self, verdict: Verdict) -> bool:
        outliers = self.result.verdict("outlier")
        return outliers is not None and {*verdict.rows} <= {*outliers.rows}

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
        if weights := self.result.analysis.weights_source:
            opening = self.say("Given the weighting by {name},", name=self.subject.names.column(weights))
            return joined(opening, continuing(statement))
        return statement

    def _of_harmless_rows(self, verdict: Verdict) -> Caution:
        words, count = self.words, len(verdict.rows)
        if count >= ROWS_KEPT:  # there may be many more than were left out
            return Caution(harmless=words.plain("some very large misses"))
        if verdict.code == "influential":
            fault = words.say_count(
                "one case that pulls hard on the fit", "{count} cases that pull hard on the fit", count
            )
        else:
            fault = words.say_count("one unusual case", "{count} unusual cases", count)
        if count > MOST_HARMLESS_NAMED or (self.result.analysis.weights_source and verdict.code == "outlier"):
            return Caution(harmless=str(fault))  # the checks name them; by its weight, a near row may be unusual
        return Caution(harmless=f"{fault} ({rows_named(self.subject, verdict)})", rows=verdict.rows)

    def _of_dependence(self, verdict: Verdict, judged: Judgement) -> Caution:
        rows, is_wandering = self.result.rows, verdict.figures["correlation"] >= WANDERING
        assert rows is not None
        if rows.order is None:
            statement = self.say(
                "Neighbouring rows in the data are alike in a way that the model misses, perhaps because they share a "
                "time or a group. So the figures may be much less certain than their intervals suggest."
            )
        elif is_wandering:
            statement = self.say(
                "The data stays above or below the fit for long spells. So the figures may be much less certain than "
                "their intervals suggest."
            )
        elif rows.analysis.cluster:
            return Caution(joined(judged.statement, judged.advice))
        else:
            return self._of_the_errors(verdict, judged, self.words.plain("misses that run in streaks over time"))
        lead = self.effects.lead
        if not (is_wandering and self.is_about_a_link and lead.column != rows.time and self.effects.is_clear(lead)):
            return Caution(statement)
        text = joined(statement, self.say("Do not rely on the finding until that is looked into."))
        opening = self.say("But the rows do not look independent, so the link may be a coincidence.")
        return Caution(text, doubt=Doubt(Gravity.LINK, opening, text))

    def _of_the_errors(self, verdict: Verdict, judged: Judgement, fault: str) -> Caution:
        single = self.say("The intervals for single cases do not allow for it.") if self.has_single_cases else None
        if verdict.code in self.result.inference.method.allows_for:
            return Caution(joined(judged.statement, single) if single else None)
        if found := self._consequence(verdict):
            if not found.text:
                return Caution(joined(judged.statement, single)) if single else Caution(harmless=fault)
            told = self._allowing_for(fault, found, judged.statement, None)
            unsettled = self.say("That leaves the finding unsettled.")
            doubt = told.doubt and told.doubt._replace(rest=joined(judged.statement, unsettled))
            return Caution(joined(told.text, single), doubt=doubt)
        if verdict.code != "autocorrelation" and self._has("autocorrelation"):
            return Caution()  # that caution has already doubted the intervals
        rough = self.say("The intervals do not allow for that, so take them as a rough guide.")
        return Caution(joined(judged.statement, rough))

    def _of_the_shape(self, statement: Text) -> Text | None:
        """With enough rows, an estimate's interval does not need a bell curve."""
        if self.has_single_cases:
            return joined(statement, self.say("So the intervals for single cases are only a rough guide."))
        if self.result.fit.df < SMALL_DF:
            return joined(statement, self.say("With so few rows, the intervals are therefore approximate."))
        return None

    def _of_overlap(self, verdict: Verdict) -> Text | None:
        """It blurs only the coefficients concerned."""
        columns = [name for name in verdict.columns if name in (self.effects.focus or verdict.columns)]
        if not (columns and self.is_about_a_link):
            return None
        return self.say(
            "Other factors carry nearly the same information as {names}, so it is hard to tell their links apart. "
            "The intervals allow for that.",
            names=self.subject.names.listed(columns),
        )
