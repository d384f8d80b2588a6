"""Page one's cautions: the findings that bear on what the page says, and how far.

Its reader never sees the config, so the keys and the statistician's remedies stay among the checks. Faults that turn
out to make little difference share one sentence, and the one that most changes the finding is told right after it.
"""

from functools import reduce
from typing import NamedTuple

from reportgen.config.job import FindingCode
from reportgen.fitting.breaks import Break
from reportgen.fitting.diagnostics import ROWS_KEPT
from reportgen.i18n.text import Styled, Text, joined
from reportgen.prose.bends import Bend
from reportgen.prose.cautions.bends import Bends
from reportgen.prose.cautions.caution import Caution, Doubt, Gravity, Teller
from reportgen.prose.cautions.intervals import Intervals
from reportgen.prose.cautions.rows import MOST_NAMED_AT_ONCE, Rows
from reportgen.prose.cautions.variation import Variation
from reportgen.prose.changes import Changes
from reportgen.prose.consequences import Shaken
from reportgen.prose.forecast import recent_misses
from reportgen.prose.missed_season import season_doubt
from reportgen.prose.misses import uneven_misses
from reportgen.prose.subject import BriefSubject
from reportgen.prose.suitability import concerns
from reportgen.prose.unadjusted import rests_on_the_controls
from reportgen.prose.verdicts import Judgement

MOST_RINGED = 5  # rows
SPOILERS: tuple[FindingCode, ...] = ("unequal_variance", "autocorrelation")


class Cautions(NamedTuple):
    doubt: Text | None
    told: list[Text]  # the gravest first
    rows: tuple[int, ...]
    line: Break | None
    bend: Bend | None  # that opens the page; with `slopes` only if the table is to have them
    detail: Text | None  # that follows the finding
    qualified: frozenset[str]  # the table's entries
    unsure: frozenset[str]  # those of them whose verdicts a remedy changes
    tabled: Changes  # from which the table has its other entries: those of the bent fit, where that opens the page


def _of_the_findings(changes: Changes, is_about_a_link: bool) -> tuple[dict[FindingCode, Caution], list[Caution]]:
    """A caution for each that is not told by another, and those of the bends that are no finding."""
    judged, of_bends = concerns(BriefSubject(changes.result, changes.words)), Bends(changes, is_about_a_link)
    # Bends come first, as one that opens the page changes what the rest are about.
    bent = _caution(of_bends, "curvature", judged["curvature"]) if "curvature" in judged else None
    bends = [*of_bends.of_lesser_bends(bent), of_bends.of_doubted_turns()] if is_about_a_link else []
    teller = Teller(changes, is_about_a_link, is_bent=any(each and each.opening for each in (bent, *bends)))
    by_code = {
        code: bent if bent and code == "curvature" else _caution(teller, code, each) for code, each in judged.items()
    }
    line = _line_of([*by_code.values(), *bends])
    if line and _has_a_group_apart(changes, line):
        bends = [each for each in bends if not each.line]
        by_code = {code: each for code, each in by_code.items() if not each.line}
    elif line:
        by_code = {code: each for code, each in by_code.items() if not _is_explained(changes, code, each, line)}
    if any(by_code.get(code, Caution()).text for code in SPOILERS):  # it has doubted the same intervals
        by_code.pop("non_normal", None)
    if lesser := _lesser_of_the_rows(changes, by_code):
        del by_code[lesser]
    return by_code, bends


def _line_of(found: list[Caution]) -> Break | None:
    return next((each.line for each in found if each.line), None)


def _of_a_forecast(changes: Changes, by_code: dict[FindingCode, Caution]) -> list[Caution]:
    if not by_code.keys() & {"curvature", "autocorrelation"}:
        return list(by_code.values())
    recent = recent_misses(changes)
    first = Caution(recent, doubt=Doubt(Gravity.SIZE, recent, joined()) if recent else None)
    # Its intervals are in doubt already.
    return [first, *(each for code, each in by_code.items() if code not in ("unequal_variance", "non_normal"))]


def _of_a_report(changes: Changes, by_code: dict[FindingCode, Caution], bends: list[Caution]) -> list[Caution]:
    """With what is no finding, but could still mislead someone who reads only this page."""
    found, intervals = [*by_code.values(), *bends], Intervals(changes, True)
    if not _line_of(found):
        if varying := Variation(changes, True).of_the_lead():
            found = [varying, *(each for each in found if not each.is_of_combinations)]
        if not changes.result.flagged_rows:
            found.append(Rows(changes, True).of_the_most_swaying())
        found.append(Bends(changes, True).of_a_bend_in_a_share())
        found += [intervals.of_the_weights(), Caution(rests_on_the_controls(changes))]
    if bend := next((each.opening for each in found if each.opening), None):
        intervals = Intervals(Changes.of(bend.line.result, changes.words), True)
    if "response_kind" in by_code:
        return found
    return [*found, Caution(intervals.below_zero()), Caution(intervals.at_the_ceiling())]


def cautions(changes: Changes, *, is_about_a_link: bool, is_teaching: bool) -> Cautions:
    """`is_about_a_link` is false where the page leads with a forecast, a baseline or a calibration."""
    by_code, bends = _of_the_findings(changes, is_about_a_link)
    if changes.result.analysis.forecast:
        found = _of_a_forecast(changes, by_code)
    elif is_about_a_link and not is_teaching:
        found = _of_a_report(changes, by_code, bends)
    else:
        found = [*by_code.values(), *bends]
    bend = next((each.opening for each in found if each.opening), None)
    tabled, effects = changes, changes.effects
    # A lecture is about its one slope, and groups' own slopes fill the table already.
    if bend and (is_teaching or effects.partners(effects.lead.column)):
        bend = bend._replace(slopes=None)
    if bend and bend.slopes and not effects.focus:
        tabled = Changes.of(bend.line.result, changes.words)
        found = [each._replace(shaken=Shaken()) if each.opening else each for each in found]
    doubts = (each.doubt for each in found if each.doubt and not (bend and each.doubt.gravity == Gravity.SIZE))
    gravest = max(doubts, key=lambda each: each.gravity, default=None)
    told = [_after_the_opening(changes, each, gravest) for each in found]
    qualified = [name for each in found for name in (*each.unsettled, *each.shaken.columns)]
    return Cautions(
        joined(Styled("strong", gravest.text)) if gravest else None,
        [text for text in (*told, _of_the_shaken(changes, found), _of_the_harmless(changes, found)) if text],
        tuple(row for each in found if len(each.rows) <= MOST_RINGED for row in each.rows),
        _line_of(found),
        bend,
        next((each.detail for each in found if each.detail), None),
        frozenset([*qualified, changes.effects.lead.column] if gravest else qualified),
        frozenset(name for each in found for name in each.shaken.flipped),
        tabled,
    )


def _after_the_opening(changes: Changes, caution: Caution, gravest: Doubt | None) -> Text | None:
    """What is left to say of it."""
    if caution.doubt and caution.doubt is gravest:
        return caution.doubt.rest
    if caution.doubt and gravest and caution.doubt.gravity == Gravity.LINK:
        return joined(caution.doubt.rest, changes.words.say("That too puts the finding in doubt."))
    return caution.text


def _of_the_shaken(changes: Changes, found: list[Caution]) -> Text | None:
    """In one sentence. A new figure for each of several would leave the reader to choose among them."""
    words, doubted = changes.words, {name for each in found for name in each.unsettled}
    pairs = [(name, each) for each in found for name in each.shaken.columns if name not in doubted]
    if not (columns := list(dict.fromkeys(name for name, _ in pairs))):
        return None
    name, first = pairs[0]
    if len(columns) == 1 and (outcome := first.shaken.outcomes.get(name)):
        x = changes.names.column(name)
        return words.say(
            "Take the result for {x} as rough: if {remedy}, {outcome}.", x=x, remedy=first.remedy, outcome=outcome
        )
    remedies = dict.fromkeys(each.remedy for _, each in pairs)
    return words.say_count(
        "Take the result for {x} as rough: it changes if {remedy}.",
        "Take the results for {x} as rough: they change if {remedy}.",
        len(columns),
        x=changes.names.listed(columns),
        remedy=reduce(lambda one, other: words.plain("{one}, or if {other}", one=one, other=other), remedies),
    )


def _of_the_harmless(changes: Changes, found: list[Caution]) -> Text | None:
    if not (faults := [each.harmless for each in found if each.harmless]):
        return None
    return changes.words.say_count(
        "The checks found {faults}. That makes little difference to the main finding.",
        "The checks found {faults}. Each makes little difference to the main finding.",
        len(faults),
        faults=changes.words.listing(faults),
    )


def _has_a_group_apart(changes: Changes, line: Break) -> bool:
    """That the break leaves unexplained. The bend is then only a way of reaching for those rows."""
    verdict = changes.result.verdict("outlier")
    is_apart = verdict is not None and "studentised_apart" in verdict.figures
    return is_apart and not _is_explained(changes, "outlier", Caution(), line)


def _is_explained(changes: Changes, code: FindingCode, caution: Caution, line: Break) -> bool:
    """Whether a fault goes once the break is followed, or bears only on the one figure that the break has replaced."""
    before, after = changes.result.verdict(code), line.result.verdict(code)
    match code:
        case "outlier" | "influential" if before:
            return 2 * len({*before.rows}.intersection(line.result.flagged_rows)) < len(before.rows)
        case "unequal_variance" if not (caution.doubt or changes.result.predictions):
            return True
        case "unequal_variance" | "non_normal" | "autocorrelation":
            return after is not None and after.state == "clear"
    return False


def _lesser_of_the_rows(changes: Changes, by_code: dict[FindingCode, Caution]) -> FindingCode | None:
    """Two lists of rows, each with its own figure, would leave the reader with three figures."""
    if not by_code.keys() >= {"outlier", "influential"}:
        return None
    rows = {each.code: set(each.rows) for each in changes.result.findings}

    def weight(code: FindingCode) -> tuple[int, bool, bool]:
        caution, holds_both = by_code[code], rows[code] >= rows["outlier"] | rows["influential"]
        is_short = len(rows[code]) < ROWS_KEPT
        return (
            caution.doubt.gravity if caution.doubt else 0,
            bool(caution.text or caution.shaken.columns),
            holds_both and is_short,
        )

    lesser: FindingCode = "outlier" if weight("outlier") <= weight("influential") else "influential"
    if rows["influential"] < rows["outlier"] and len(rows["outlier"]) <= MOST_NAMED_AT_ONCE:
        lesser = "influential"
    is_no_rival = by_code[lesser].harmless and not rows["outlier"] & rows["influential"]
    return None if is_no_rival else lesser


def _caution(teller: Teller, code: FindingCode, judged: Judgement) -> Caution:
    changes, is_about_a_link, is_bent = teller.changes, teller.is_about_a_link, teller.is_bent
    verdict, say, statement = changes.result.verdict(code), changes.words.say, judged.statement
    assert verdict is not None
    if not verdict.is_raised:
        return Caution(joined(statement, say("If the rows come in groups, the intervals may be too narrow.")))
    bends, intervals = Bends(changes, is_about_a_link), Intervals(changes, is_about_a_link, is_bent=is_bent)
    match code:
        case "curvature" if is_about_a_link:
            return bends.of_a_bend(verdict, judged)
        case "curvature" if changes.result.analysis.forecast:
            return bends.of_a_forecast(verdict, statement)
        case "outlier" | "influential":
            return Rows(changes, is_about_a_link, is_bent=is_bent).of_rows(verdict, judged)
        case "autocorrelation":
            return intervals.of_dependence(verdict, judged)
        case "unequal_variance":
            judged = judged._replace(statement=uneven_misses(changes) or statement)
            return intervals.of_the_errors(verdict, judged, changes.words.plain("the data's uneven scatter"))
        case "non_normal":
            return Caution(intervals.of_the_shape(statement))
        case "collinearity":
            return Caution(intervals.of_overlap(verdict))
        case "response_kind":
            return intervals.of_the_response(verdict, statement)
        case "few_clusters":
            return intervals.of_few_clusters(judged)
        case "missed_season" if is_about_a_link and not changes.is_time(changes.effects.lead.column):
            return Caution(statement)
        case "missed_season" if doubt := season_doubt(changes.subject):
            rest = say("Have the repeating pattern added to the model before relying on its predictions.")
            return Caution(statement, doubt=Doubt(Gravity.LINK, doubt, rest))
        case "needs_intercept":
            return Caution(joined(statement, say("Fit it again without forcing it through zero.")))
    return Caution(joined(statement, judged.advice))
