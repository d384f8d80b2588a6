"""What the oracle calls for in verdicts, tests, comparisons and predictions."""

from fractions import Fraction

from tests.pages import symbols as known
from tests.pages.claims import claim, levels
from tests.pages.oracle import Factor
from tests.pages.phrases import CLAIMS, NOTES

ROW_FAULTS = {"outlier", "influential"}
REMEDIED = ("curvature", "unequal_variance", "autocorrelation", "outlier", "influential")


def share(m, words):
    key = "uncentred_share" if not m.intercept else "weighted_share" if m.is_weighted else "share"
    return claim(key, share=100 * m.r_squared, y=words.factor(m.response), value=m.r_squared)


def strength(m):
    """0 for strong, 1 for moderate and 2 for weak."""
    return (m.r_squared < Fraction("0.64")) + (m.r_squared < Fraction("0.25"))


def finding(words, code, check, is_brief=False):
    if code == "curvature" and check.columns:
        return claim("bend_in", x=words.column(check.columns[0]))
    key = "outliers" if code == "outlier" and len(check.rows) > 1 else code
    rows = words.rows(check.rows, is_brief) if check.rows else None
    return claim(key, rows=rows, names=words.listing(map(words.column, check.columns)), **check.figures)


def verdicts(m, words):
    yield share(m, words)
    by_size = ["suits", "suits_in_part", "suits_poorly"][strength(m)]
    yield claim("uncentred_warning" if not m.intercept else by_size if m.df else "forced")
    yield from statements(m, words)
    if m.findings:
        yield claim("with_care")
    if ("unequal_variance" in m.findings and not m.is_robust) or (
        "autocorrelation" in m.findings and m.errors != "hac"
    ):
        yield claim("may_mislead")


def lack_hint(m):
    """Page one must not pass a model that the test of lack of fit rejects."""
    lack, bend = not m.is_exact and not m.is_robust and m.lack_of_fit, not m.is_exact and m.checks["curvature"]
    if lack and lack.p < m.alpha and not (bend and (bend.raised or bend.rows or bend.with_intercept)):
        return claim("lack_too_small" if bend.p < bend.level else "lack_hint", p=lack.p)
    return None


def all_clear(m):
    if m.df >= 3 and lack_hint(m):
        return "imperfect"
    if m.df < 3 or m.findings:
        return "no_doubt" if m.findings else "too_few"
    if m.columns == ["day"] and m.checks["curvature"].p < 0.05:
        return "unsteady"
    patterns = (m.checks[code] for code in ("curvature", "unequal_variance", "non_normal"))
    if any(check and check.p < 0.05 for check in patterns):
        return "no_large_fault"
    return "nothing_in_few" if m.n < 15 else "nothing"


def faults(m, words, is_brief=False):
    """Each finding's statement, by its code."""
    found = dict(m.findings)
    if {"outlier", "influential"} <= found.keys() and found["outlier"].rows == found["influential"].rows:
        del found["outlier"]
        yield "influential", claim("far_and_pulling", rows=words.rows(found.pop("influential").rows, is_brief))
    yield from ((code, finding(words, code, check, is_brief)) for code, check in found.items())


def with_no_fault(m):
    yield claim(all_clear(m))
    if m.df >= 3 and not m.time:
        yield claim("independence_unchecked", n=m.n)


def statements(m, words):
    if m.is_exact:
        yield claim("through_all" if m.df else "must_pass")
    elif hint := lack_hint(m):
        yield hint
    elif not m.findings:
        yield from with_no_fault(m)
    yield from (each for _, each in faults(m, words))


def advice(m, words, code, check):
    if code == "unequal_variance":
        yield claim("robust_allows" if m.is_robust else "try_robust")
    if code == "autocorrelation" and check.figures["r"] >= 0.7:
        yield claim("try_changes")
    elif code == "autocorrelation":
        yield claim("newey_west_allows" if m.errors == "hac" else "try_newey_west")
    if code == "curvature" and m.has_one_x and m.slopes[0] == (Factor("x"),):
        yield claim("try_square" if check.columns else "try_category", x=words.column("x"))


def cautions(m, words, prose):
    """On page one. A fault is stated, or else is among those that make little difference, as test_cautions judges."""
    if m.is_exact:
        yield from statements(m, words)
        return
    is_wandering = "autocorrelation" in m.findings and m.findings["autocorrelation"].figures["r"] >= 0.7
    allowed_for = {"unequal_variance"} if m.is_robust else set()
    allowed_for |= {"autocorrelation"} if m.errors == "hac" and not is_wandering else set()
    left_unsaid = set() if m.points else allowed_for | ({"non_normal"} if m.df >= 30 else set())
    told = {code: each for code, each in faults(m, words, True) if code not in left_unsaid}
    if "outlier" in told:
        told["outlier"] = claim("out_of_line", rows=told["outlier"][1]["rows"])
    if told.get("influential", [None])[0] == "far_and_pulling":
        told["influential"] = claim("out_of_line", **told["influential"][1])
    if is_wandering:
        told["autocorrelation"] = claim("long_spells")
    if "collinearity" in told:
        told["collinearity"] = claim(
            "overlap" if len(m.findings["collinearity"].columns) > 1 else "lone_overlap",
            names=told["collinearity"][1]["names"],
        )
    if "curvature" in told and not m.findings["curvature"].columns and m.overall.p < m.alpha:
        told["curvature"] = claim("off_the_fit", x=words.column("x"))
    states_outliers = "outlier" in told and words.says(prose, CLAIMS[told["outlier"][0]])
    if states_outliers and "influential" in told and {*m.findings["influential"].rows} <= {*m.findings["outlier"].rows}:
        del told["influential"]
    if "curvature" in told and words.says(prose, CLAIMS["off_the_fit"]):
        told["curvature"] = claim("off_the_fit", x=words.column("x"))
    if words.says(prose, NOTES["breaks"]):  # it may explain the rest
        told = {code: each for code, each in told.items() if code == "curvature" or words.says(prose, CLAIMS[each[0]])}
    for code, (key, values) in told.items():
        if words.says(prose, CLAIMS[key]) or code not in REMEDIED:
            yield key, values
        elif code == "curvature":  # test_bends judges what is said of it
            assert any(words.says(prose, NOTES[note]) for note in ("little_difference", "stands", "breaks", "bends")), (
                prose
            )
        elif not (code in ROW_FAULTS and told.keys() >= ROW_FAULTS):  # of those two, only the graver is told
            assert any(words.says(prose, NOTES[note]) for note in ("little_difference", "stands")), (code, prose)
            rows = (
                m.findings[code].rows
                if code in ROW_FAULTS and not m.is_weighted and (m.time or "id" in m.config)
                else ()
            )
            assert not 0 < len(rows) <= 2 or words.rows(rows, True) in prose
    if not told and not words.says(prose, NOTES["sway"]):  # which test_cautions judges
        yield from with_no_fault(m)
    if m.points and m.findings.keys() & {"unequal_variance", *(() if is_wandering else ["autocorrelation"])}:
        yield claim("single_cases")


def ranking(m, words):
    shape, best = min(m.rivals, key=lambda rival: rival[1].left_out_error)
    key = "best" if best is m else "slightly_beaten" if best.left_out_error > 0.95 * m.left_out_error else "beaten"
    return claim(key, name=words.rival(shape, best))


def extrapolation(m, words, point):
    if not point.outside:
        return claim("beyond_rows", point=words.point(point))
    name = point.outside[0]
    first, last = (words.cell(name, end) for end in (m.frame[name].min(), m.frame[name].max()))
    last += words.unit(Factor(name))
    return claim("beyond_range", point=words.point(point), x=words.column(name), first=first, last=last)


def decision(m, letter, p, **values):
    return claim(f"{letter}_{'rejects' if p < m.alpha else 'keeps'}", p=p, **values, **levels(m))


def t_test(m, doc, index):
    yield claim("hypotheses", parameter=known.coefficient(doc, index, is_estimate=False))
    yield decision(m, "t", m.p_values[index - 1 + m.intercept], df=m.test_df, critical=m.critical_t)
    yield conclusion(m, doc.words, index - 1 + m.intercept)


def conclusion(m, words, at):
    term, is_clear, y = m.terms[at], m.p_values[at] < m.alpha, words.factor(m.response)
    sharing = [other for other in m.slopes if any(factor.column == term[0].column for factor in other)]
    if not m.intercept or any(len(other) > 1 or other[0].power > 1 for other in sharing):
        return claim("concludes_needed" if is_clear else "concludes_not_needed", x=words.term(term))
    if term[0].level:
        key = "concludes_difference" if is_clear else "concludes_no_difference"
        return claim(key, y=y, name=term[0].level, reference=m.levels["g"][0])
    key = "concludes_no_slope" if not is_clear else "concludes_rise" if m.b[at] > 0 else "concludes_fall"
    return claim(key, y=y, x=words.term(term))


def f_test(m, test):
    return decision(m, "f", test.p, top=test.top, df=test.bottom, critical=m.critical_f(test))


def inference(m, words, doc):
    yield claim("error_df", df=m.df)
    if m.is_robust:
        yield from [claim(m.errors, lag=m.lag, count=m.test_df + 1), claim("wald", value=m.overall.statistic)]
        yield claim("cluster_table", x=m.cluster) if m.cluster else claim("robust_table")
    for index in range(1, m.k + 1 if m.k <= 2 else 2):
        yield from t_test(m, doc, index)
    yield claim("limits", critical=m.critical_t, **levels(m))
    yield claim("table_limits", **levels(m))
    yield claim("slopes_are_zero" if m.intercept else "all_are_zero")
    yield f_test(m, m.overall)
    y = words.factor(m.response)
    if m.intercept:
        yield claim("concludes_explains" if m.overall.p < m.alpha else "concludes_explains_nothing", y=y)
    yield claim("criteria", aic=m.aic_and_bic[0], bic=m.aic_and_bic[1])
    if m.lack_of_fit and not m.is_robust:
        yield from [claim("settings", count=len(m.settings)), f_test(m, m.lack_of_fit)]
        yield claim("concludes_lack" if m.lack_of_fit.p < m.alpha else "concludes_no_lack", y=y)


def judgement(m, words, code, check):
    if check is None and code == "autocorrelation" and not m.time:
        yield claim("clustered_order" if m.cluster else "no_order")
    elif check is None:
        yield claim("unchecked")
    else:
        yield finding(words, code, check) if check.raised else claim(f"no_{code}")
        yield from evidence(m, words, code, check)
        yield from advice(m, words, code, check) if check.raised else ()


def evidence(m, words, code, check):
    if code != "few_clusters":
        yield claim(f"{code}_test", p=check.p, **check.figures)
    if code in ("curvature", "unequal_variance", "non_normal") and check.rows:
        yield claim("leaves_out", rows=words.rows(check.rows))
    if check.with_intercept:
        yield claim("with_intercept")
    if code == "curvature" and (hint := lack_hint(m)):
        yield hint
    elif not check.raised and check.p is not None and check.p < 0.1:
        yield claim("too_small" if check.p < check.level else "hint")
    if not check.raised and code == "influential" and check.figures["value"] > 1:
        yield claim("large_by_chance")


def diagnostics(m, words, doc):
    if m.df < 3:
        yield claim("too_few")
        return
    for code, check in m.checks.items():
        yield from judgement(m, words, code, check)


def comparison(m, words, doc):
    yield from [claim("same_rows", n=m.n, y=words.with_unit("y")), ranking(m, words)]
    if m.impossible_shapes:
        yield claim("impossible", names=words.listing(map(words, m.impossible_shapes)))


def prediction(m, words, doc):
    worked = m.points if len(m.points) <= 4 else m.points[:1]
    yield from (extrapolation(m, words, point) for point in worked if point.extrapolates)
    if "inference" in doc.sections:
        yield claim("mean_interval", critical=m.critical_t, point=words.point(m.points[0]), **levels(m))
        yield from [claim("wider"), claim("prediction_limits", y=words.with_unit("y"), **levels(m))]
        if m.is_weighted:
            yield claim("new_weight", value=m.points[0].weight)
        if m.response.transform:
            yield claim("medians")


WRITERS = [inference, diagnostics, comparison, prediction]
# Claims that no French case calls for.
ENGLISH_ONLY = {"lack_too_small", "as_weighted", "negligible_share"}
