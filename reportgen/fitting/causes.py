"""The verdicts, with each pattern put down to its cause.

A typo or a missing intercept also bends the residuals. So the model is fitted again with that fault mended, and a
pattern counts only if it is still there.
"""

from dataclasses import replace

import numpy as np

from reportgen.config.job import FindingCode
from reportgen.data.table import Integers
from reportgen.errors import ModelError
from reportgen.fitting import findings
from reportgen.fitting.design import Design, Factor
from reportgen.fitting.diagnostics import ROWS_KEPT
from reportgen.fitting.findings import FEWEST_DF, Verdict, Verdicts
from reportgen.fitting.masking import GROUP_LEVEL, Group, masked_group
from reportgen.fitting.observations import Observations

PATTERNS: tuple[FindingCode, ...] = ("curvature", "unequal_variance", "non_normal")
SYMPTOMS: tuple[FindingCode, ...] = (*PATTERNS, "autocorrelation")
MOST_STRAYS = 2  # more outliers than this, with no gap before them, are a shape
FEWEST_IN_A_STRETCH, RAMP = 4, 0.5
PLAIN_PATTERN = 0.001
# Any pattern of a size that matters is plain in this many rows.
RUNS, RUN_LENGTH = 100, 2000


def judge(rows: Observations) -> Verdicts:
    assert rows.diagnostics is not None
    found = findings.judge(rows)
    if rows.response_kind == "yes_no":  # its residuals always bend, fan and part in two
        unsuited: tuple[FindingCode, ...] = (*PATTERNS, "outlier")
        return found | {code: Verdict(code, "unchecked", reason="yes_no") for code in unsuited}
    if "needs_intercept" in found and found["needs_intercept"].is_raised:
        return _given_an_intercept(found, rows)
    group = None if rows.response_kind else masked_group(rows.diagnostics)
    if group and _ends_a_bend(rows, group, found["curvature"]):
        group = None
    if group and (rest := _without(rows, group.rows)) is not None and not _has_plain_pattern(rest):
        return _retried(found | _of_group(group, found), rest, SYMPTOMS, group.rows)
    strays = _strays(found, findings.pinned_rows(rows.diagnostics))
    codes = PATTERNS if len(strays) <= MOST_STRAYS else PATTERNS[:1]
    if strays and any(found[code].is_raised for code in codes) and (rest := _without(rows, strays)) is not None:
        return _retried(found, rest, codes, strays)
    return found


def _ends_a_bend(rows: Observations, group: Group, bend: Verdict) -> bool:
    """Whether the group is just the last stretch of a predictor whose line breaks there, and no cluster apart."""
    if not (bend.is_raised and bend.columns) or len(group.rows) < FEWEST_IN_A_STRETCH:
        return False
    if group.evenness > RAMP and bend.columns[0] != rows.time:  # off by one amount, which only in time is a step
        return False
    x = rows.data.base_values(Factor(bend.columns[0]))
    for sign in (1, -1):
        own = np.sort(sign * x[list(group.rows)])[len(group.rows) // 10 :]  # a few may be strays from elsewhere
        start, others = own[0], np.delete(sign * x, group.rows)
        if np.count_nonzero(others > start) <= len(own) / 5 and np.ptp(own) >= start - others.max():
            return True
    return False


def _judged_rows(rows: Observations) -> Integers:
    """All of them or, of very many, evenly spaced runs that keep neighbours together."""
    order = np.arange(len(rows.table)) if rows.order is None else rows.order
    if len(order) <= RUNS * RUN_LENGTH:
        return np.arange(len(rows.table))
    starts = np.linspace(0, len(order) - RUN_LENGTH, RUNS).astype(np.int64)
    return np.sort(order[(starts[:, None] + np.arange(RUN_LENGTH)).ravel()])


def _refitted(rows: Observations, design: Design, left_out: tuple[int, ...] = ()) -> Observations | None:
    kept = _judged_rows(rows)
    table = rows.table.take(kept[~np.isin(kept, left_out)])
    try:
        again = Observations.fitting(rows.analysis, design, table)
    except ModelError:
        return None
    return again if again.projection.fit.df >= FEWEST_DF else None


def _exactly_fitting() -> Verdicts:
    return {code: Verdict(code, "clear") for code in findings.RESIDUAL_CHECKS}


def _without(rows: Observations, left_out: tuple[int, ...]) -> Verdicts | None:
    rest = _refitted(rows, rows.data.design, left_out)
    if rest is None:
        return None
    return findings.judge(rest) if rest.diagnostics else _exactly_fitting()


def _has_plain_pattern(found: Verdicts) -> bool:
    """Then the rows that stand apart are more likely the ends of a curve or of a fan."""
    return any(found[code].is_raised and (found[code].p_value or 0) < PLAIN_PATTERN for code in PATTERNS[:2])


def _of_group(group: Group, found: Verdicts) -> Verdicts:
    if set(group.rows) <= set(found["outlier"].rows) and len(group.rows) < ROWS_KEPT:  # they hid nothing
        named: Verdicts = {}
    else:
        figures = {"studentised_apart": group.studentised}
        named = {"outlier": Verdict("outlier", "raised", group.p_value, GROUP_LEVEL, figures, group.rows)}
    if group.cooks_distance > 1 and (named or not found["influential"].is_raised):
        figures = {"joint_cooks_distance": group.cooks_distance}
        named["influential"] = Verdict("influential", "raised", group.p_value, GROUP_LEVEL, figures, group.rows)
    return named


def _strays(found: Verdicts, pinned: tuple[int, ...]) -> tuple[int, ...]:
    """The flagged rows, but for any with a leverage of 1: the model cannot be fitted without those."""
    pulling = (row for row in found["influential"].rows if row not in pinned)
    return tuple(dict.fromkeys((*found["outlier"].rows, *pulling)))


def _retried(found: Verdicts, rest: Verdicts, codes: tuple[str, ...], left_out: tuple[int, ...]) -> Verdicts:
    for code, verdict in found.items():
        if code in codes and verdict.is_raised:
            found[code] = replace(rest[code], rows=left_out)
    return found


def _given_an_intercept(found: Verdicts, rows: Observations) -> Verdicts:
    freed = _refitted(rows, replace(rows.data.design, intercept=True))
    if freed is None:
        return found
    others = judge(freed) if freed.diagnostics else _exactly_fitting()
    bend, offset = found["curvature"].figures.get("size", 0), found["needs_intercept"].figures["size"]
    if others["curvature"].is_raised and bend > offset:  # a curve through the origin
        return found | {"needs_intercept": replace(found["needs_intercept"], state="unchecked", reason="curved")}
    kept = _judged_rows(rows)
    # Runs of a long table can speak for a pattern, but not for single rows.
    codes = findings.RESIDUAL_CHECKS if len(kept) == len(rows.table) else SYMPTOMS
    for code, verdict in found.items():
        if code in codes and (verdict.is_raised or others[code].is_raised):
            positions = tuple(kept[list(others[code].rows)].tolist())
            found[code] = replace(others[code], rows=positions, has_intercept_added=True)
    return found
