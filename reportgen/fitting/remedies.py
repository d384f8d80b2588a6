"""A fit made again with one finding remedied, which shows whether its conclusions depend on that fault."""

from dataclasses import replace

import numpy as np

from reportgen.config.analysis import CovarianceName
from reportgen.data.table import Table
from reportgen.errors import ModelError
from reportgen.fitting.design import Design, Regressor
from reportgen.fitting.findings import FEWEST_DF, Verdict, has_bend_in
from reportgen.fitting.observations import Observations
from reportgen.fitting.result import Result

WANDERING = 0.7  # a lag-one correlation that a few lags cannot make up for
MOST_POWERS_ADDED = 2


def remedied(result: Result, verdict: Verdict) -> Result | None:
    """None where there is no one remedy, or it cannot be fitted."""
    rows, is_dependent = result.rows, _is_spoilt_by_dependence(result)
    assert rows is not None
    if result.verdict("needs_intercept") in result.findings or (is_dependent and not _suits_newey_west(result)):
        return None  # no interval could then be trusted
    errors: CovarianceName | None = "hac" if is_dependent else None
    match verdict.code:
        case "response_kind" if result.inference.is_robust:
            return None
        case "autocorrelation" | "unequal_variance" | "response_kind":  # a count's spread is uneven by nature
            return _result(result, rows, errors or "hc3")
        case "outlier" | "influential":
            kept = np.delete(np.arange(len(rows.table)), verdict.rows)
            return refitted(result, result.design, rows.table.take(kept), errors)
        case "curvature" if verdict.columns:
            return _curved(result, verdict.columns[0], errors)
    return None


def _is_spoilt_by_dependence(result: Result) -> bool:
    order = result.verdict("autocorrelation")
    if order is None or not order.is_raised:
        return False
    if result.rows and result.rows.order is None:  # the order of a source proves little, unless the rows wander
        return order.figures["correlation"] >= WANDERING
    return order.code not in result.inference.method.allows_for or order.figures["correlation"] >= WANDERING


def _suits_newey_west(result: Result) -> bool:
    rows, order = result.rows, result.verdict("autocorrelation")
    assert rows is not None and order is not None
    is_one_series = rows.order is not None and len(rows.order) == len(rows.table) and rows.repeated_time is None
    return is_one_series and not result.analysis.cluster and order.figures["correlation"] < WANDERING


def _curved(result: Result, column: str, errors: CovarianceName | None) -> Result | None:
    """With as many more powers of the column as it takes for its bend to go, or else the most that are tried."""
    design, found = result.design, None
    assert result.rows is not None
    for added in more_powers(result.design, column):
        design = replace(design, regressors=(*design.regressors, added))
        found = refitted(result, design, result.rows.table, errors) or found
        if found and found.rows and not (found.rows.diagnostics and has_bend_in(found.rows.diagnostics, column)):
            break
    return found


def more_powers(design: Design, column: str) -> list[Regressor]:
    if column in design.levels:
        return []
    own = (each for regressor in design.regressors for each in regressor.factors if each.column == column)
    highest, term = max(own, key=lambda each: each.power), design.regressors[-1].term + 1
    return [Regressor((replace(highest, power=highest.power + 1 + more),), term) for more in range(MOST_POWERS_ADDED)]


def robustly_refitted(result: Result, design: Design) -> Result | None:
    """With errors that allow for whatever spoils the plain ones, or None if none can."""
    assert result.rows is not None
    if _is_spoilt_by_dependence(result):
        return refitted(result, design, result.rows.table, "hac") if _suits_newey_west(result) else None
    return refitted(result, design, result.rows.table, None if result.inference.is_robust else "hc3")


def refitted(result: Result, design: Design, table: Table, errors: CovarianceName | None = None) -> Result | None:
    try:
        return _result(result, Observations.fitting(result.analysis, design, table), errors)
    except ModelError:
        return None


def _result(result: Result, rows: Observations, errors: CovarianceName | None) -> Result | None:
    fit = rows.projection.fit
    keys = {"compare": (), "standard_errors": errors or result.analysis.standard_errors}
    try:
        return Result(result.analysis.model_copy(update=keys), fit, rows) if fit.df >= FEWEST_DF else None
    except ModelError:
        return None
