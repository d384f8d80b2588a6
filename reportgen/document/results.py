"""An analysis's results as plain values, named as in R's broom."""

from fractions import Fraction
from typing import Any

from reportgen.data.table import Labels
from reportgen.document.scene import Scene
from reportgen.document.sections.comparison import model_name
from reportgen.document.sections.provenance import settings_of
from reportgen.document.verdicts import judgement
from reportgen.fitting import collinearity
from reportgen.fitting.inference import FTest
from reportgen.fitting.prediction import in_own_units
from reportgen.fitting.result import Result

Values = dict[str, Any]


def _number(value: Fraction | float | None) -> float | None:
    return None if value is None or not -1e308 < value < 1e308 else float(value)


def _numbers(**values: Fraction | float | None) -> Values:
    return {name: _number(value) for name, value in values.items()}


def _test(test: FTest | None) -> Values:
    return _numbers(statistic=test.statistic if test else None, p_value=test.p_value if test else None)


def coefficient_values(result: Result) -> list[Values]:
    keys = ("estimate", "std_error", "statistic", "p_value", "conf_low", "conf_high")
    return [
        {"term": each.regressor.name} | _numbers(**{key: getattr(each, key) for key in keys})
        for each in result.inference.coefficients
    ]


def results_of(scene: Scene) -> Values:
    result, fit, table = scene.result, scene.fit, scene.result.table
    findings = [(verdict, judgement(scene, verdict)) for verdict in result.findings]
    return {
        "title": scene.analysis.title,
        "response": scene.design.response.name,
        "equation": scene.plain_equation(),
        "n": fit.n,
        "rows_read": table.rows_read,
        "rows_dropped": table.rows_dropped,
        "rows_left_out": [
            {"reason": part.reason, "count": part.count, "rows": list(part.rows)} for part in table.left_out
        ],
        "coefficients": coefficient_values(result),
        **_numbers(r=fit.r, r_squared=fit.r_squared, adj_r_squared=fit.adjusted_r_squared, sigma=fit.sigma),
        **_test(result.inference.overall),
        "df": fit.df_model,
        "df_residual": fit.df,
        **_numbers(aic=result.inference.aic, bic=result.inference.bic),
        **_numbers(ss_total=fit.ss_total, ss_regression=fit.ss_regression, ss_residual=fit.ss_residual),
        "lack_of_fit": _test(result.repeats.test) if result.repeats else None,
        "predictions": [_prediction(result, place) for place in range(len(result.predictions))],
        "diagnostics": _diagnostics(result),
        "findings": [
            {"code": verdict.code, "message": " ".join(str(part) for part in found if part)}
            for verdict, found in findings
        ],
        "comparison": [
            {
                "model": model_name(scene, each),
                "n": each.fit.n,
                **_numbers(loo_rmse=each.error, r_squared=each.fit.r_squared),
                **_test(each.test),
            }
            for each in (result.comparison.candidates if result.comparison else ())
        ],
        "provenance": {
            "source": table.source,
            "sha256": table.digest or None,
            "read_as": table.reading,
            "settings": settings_of(scene),
        },
    }


def _prediction(result: Result, place: int) -> Values:
    assert result.points is not None
    found, at = result.predictions[place], {}
    for name in result.design.columns:
        column = result.points.table.columns[name]
        at[name] = column.text(place) if isinstance(column, Labels) or column.is_date else float(column.values[place])
    (conf_low, conf_high), (pred_low, pred_high) = (
        ends or (None, None) for ends in (found.mean_interval, found.new_interval)
    )
    values = _numbers(fit=found.fit, conf_low=conf_low, conf_high=conf_high, pred_low=pred_low, pred_high=pred_high)
    own = _number(in_own_units(found.fit, result.design.response.transform))
    return {"at": at, **values, "fit_in_own_units": own, "extrapolates": found.extrapolates}


def _diagnostics(result: Result) -> Values:
    keys = ("durbin_watson", "breusch_pagan_p", "shapiro_p", "max_cooks_distance")
    values = _numbers(**{key: getattr(result.diagnostics, key, None) for key in keys})
    inflation = {}
    for term in collinearity.by_term(result.fit):
        is_single = len(term.regressors) == 1 and all(factor.level is None for factor in term.regressors[0].factors)
        inflation[term.regressors[0].name if is_single else ":".join(term.regressors[0].columns)] = term.gvif
    return values | {"max_leverage": min(float(result.projection.leverage.max()), 1.0), "vif": inflation}
