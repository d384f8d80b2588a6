"""Page one's cautions: the findings that bear on what the page says, and how far.

Its reader never sees the config, so the keys and the statistician's remedies stay among the checks. Faults that turn
out to make little difference share one sentence, and the one that most changes the finding is told right after it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from reportgen.config.job import FindingCode
from reportgen.fitting.breaks import Break
from reportgen.fitting.diagnostics import ROWS_KEPT
from reportgen.i18n.text import Styled, Text, joined
from reportgen.prose.cautions.bends import Bends
from reportgen.prose.cautions.caution import Caution, Doubt, Gravity
from reportgen.prose.cautions.intervals import Intervals
from reportgen.prose.cautions.rows import Rows
from reportgen.prose.changes import Changes
from reportgen.prose.forecast import recent_misses
from reportgen.prose.missed_season import season_doubt
from reportgen.prose.subject import BriefSubject
from reportgen.prose.suitability import concerns
from reportgen.prose.verdicts import Judgement

MOST_RINGED = 5  # rows


class Cautions(NamedTuple):
    doubt: Text | None
    told: list[Text]  # the gravest first
    rows: tuple[int, ...]
    line: Break | None
    bend: Text | None  # that opens the page
    qualified: frozenset[str]  # the table's entries


def cautions(changes: Changes, *, is_about_a_link: bool, is_teaching: bool) -> Cautions:
    """`is_about_a_link` is false where the page leads with a forecast, a baseline or a calibration."""
    judged = concerns(BriefSubject(changes.result, changes.words))
    by_code = {code: _caution(changes, is_about_a_link, code, each) for code, each in judged.items()}
    bends = Bends(changes, is_about_a_link).of_lesser_bends(by_code.get("curvature")) if is_about_a_link else []
    line = next((each.line for each in (*by_code.values(), *bends) if each.line), None)
    if line and _has_a_group_apart(changes, line):
        line, bends = None, [each for each in bends if not each.line]
        by_code = {code: each for code, each in by_code.items() if not each.line}
    if line:
        by_code = {code: each for code, each in by_code.items() if not _is_explained(changes, code, each, line)}
    if by_code.get("unequal_variance", Caution()).text:  # it has doubted the same intervals
        by_code.pop("non_normal", None)
    if "outlier" in by_code and "influential" in by_code:
        by_code.pop(_lesser_of_the_rows(changes, by_code), None)
    if changes.result.analysis.forecast and by_code.keys() & {"curvature", "autocorrelation"}:
        for code in ("unequal_variance", "non_normal"):  # its intervals are in doubt already
            by_code.pop(code, None)
    found = [*by_code.values(), *bends]
    if is_about_a_link and not (line or changes.result.flagged_rows or is_teaching):
        found.append(Rows(changes, is_about_a_link).of_the_most_swaying())
    if is_about_a_link and not (is_teaching or "response_kind" in by_code):
        found.append(Caution(Intervals(changes, is_about_a_link).below_zero()))
    if changes.result.analysis.forecast and by_code.keys() & {"curvature", "autocorrelation"}:
        recent = recent_misses(changes)
        found.insert(0, Caution(recent, doubt=Doubt(Gravity.SIZE, recent, joined()) if recent else None))
    bend = next((each.opening for each in found if each.opening), None)
    doubts = (each.doubt for each in found if each.doubt and not (bend and each.doubt.gravity == Gravity.SIZE))
    gravest = max(doubts, key=lambda each: each.gravity, default=None)
    told = [_after_the_opening(changes, each, gravest) for each in found]
    qualified = [name for each in found for name in each.unsettled]
    return Cautions(
        joined(Styled("strong", gravest.text), gravest.more) if gravest else None,
        [text for text in (*told, *_of_the_harmless(changes, found)) if text],
        tuple(row for each in found if len(each.rows) <= MOST_RINGED for row in each.rows),
        line,
        bend,
        frozenset([*qualified, changes.effects.lead.column] if gravest else qualified),
    )


def _after_the_opening(changes: Changes, caution: Caution, gravest: Doubt | None) -> Text | None:
    """What is left to say of it."""
    if caution.doubt and caution.doubt is gravest:
        return caution.doubt.rest
    if caution.doubt and gravest and caution.doubt.gravity == Gravity.LINK:
        return joined(caution.doubt.rest, changes.words.say("That too puts the finding in doubt."))
    return caution.text


def _of_the_harmless(changes: Changes, found: list[Caution]) -> Iterator[Text]:
    """A fault that changes another entry of the table gets a sentence, if no earlier one has doubted that entry."""
    doubted, faults = set[str](), []
    for each in found:
        if each.others and not doubted.issuperset(each.unsettled):
            doubted.update(each.unsettled)
            yield each.others
        elif each.harmless:
            faults.append(each.harmless)
    if faults:
        yield changes.words.say_count(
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


def _lesser_of_the_rows(changes: Changes, by_code: dict[FindingCode, Caution]) -> FindingCode:
    """Two lists of rows, each with its own figure, would leave the reader with three figures."""
    rows = {each.code: set(each.rows) for each in changes.result.findings}

    def weight(code: FindingCode) -> tuple[int, bool, bool]:
        caution, holds_both = by_code[code], rows[code] >= rows["outlier"] | rows["influential"]
        is_short = len(rows[code]) < ROWS_KEPT
        return (
            caution.doubt.gravity if caution.doubt else 0,
            bool(caution.text or caution.unsettled),
            holds_both and is_short,
        )

    return "outlier" if weight("outlier") <= weight("influential") else "influential"


def _caution(changes: Changes, is_about_a_link: bool, code: FindingCode, judged: Judgement) -> Caution:
    verdict, say, statement = changes.result.verdict(code), changes.words.say, judged.statement
    assert verdict is not None
    if not verdict.is_raised:
        return Caution(joined(statement, say("If the rows come in groups, the intervals may be too narrow.")))
    bends, intervals = Bends(changes, is_about_a_link), Intervals(changes, is_about_a_link)
    match code:
        case "curvature" if is_about_a_link:
            return bends.of_a_bend(verdict, judged)
        case "curvature" if changes.result.analysis.forecast:
            return bends.of_a_forecast(verdict, statement)
        case "outlier" | "influential":
            return Rows(changes, is_about_a_link).of_rows(verdict, judged)
        case "autocorrelation":
            return intervals.of_dependence(verdict, judged)
        case "unequal_variance":
            return intervals.of_the_errors(
                verdict, judged, changes.words.plain("an uneven spread in the model's misses")
            )
        case "non_normal":
            return Caution(intervals.of_the_shape(statement))
        case "collinearity":
            return Caution(intervals.of_overlap(verdict))
        case "response_kind":
            return intervals.of_the_response(verdict, statement)
        case "few_clusters":
            return intervals.of_few_clusters(judged)
        case "missed_season" if doubt := season_doubt(changes.subject):
            rest = say("Have the repeating pattern added to the model before relying on its predictions.")
            return Caution(statement, doubt=Doubt(Gravity.LINK, doubt, rest))
        case "needs_intercept":
            return Caution(joined(statement, say("Fit it again without forcing it through zero.")))
    return Caution(joined(statement, judged.advice))
