"""Every expected value: from exact fractions, SciPy and statsmodels, by the definitions in docs/methods.md."""

import math
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

from tests.pages.digits import rounded

FORWARD = {"log": math.log, "log10": math.log10, "sqrt": math.sqrt, "inverse": lambda value: 1 / value}
BACKWARD = {
    None: lambda value: value,
    "log": lambda value: math.e**value,
    "log10": lambda value: 10.0**value,
    "sqrt": lambda value: value**2,
    "inverse": lambda value: 1 / value,
}
SHAPES = {
    "line": ("y", "x"),
    "quadratic": ("y", {"poly": "x", "degree": 2}),
    "logarithmic": ("y", {"log": "x"}),
    "exponential": ({"log": "y"}, "x"),
    "power": ({"log": "y"}, {"log": "x"}),
}


def exact(values):
    """Each value as the decimal that was typed."""
    return np.array([Fraction(repr(float(value))) for value in values], dtype=object)


def floats(values):
    return np.asarray(values, dtype=float)


def root(value):
    if isinstance(value, Fraction):
        guess = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if guess**2 == value:
            return guess
    return math.sqrt(value)


def inverse(matrix):
    """By Gauss and Jordan's method. The matrices here are positive definite, so no pivot is zero."""
    size = len(matrix)
    rows = np.hstack([matrix, np.eye(size, dtype=int).astype(object)])
    for at in range(size):
        rows[at] = rows[at] / rows[at, at]
        for other in set(range(size)) - {at}:
            rows[other] = rows[other] - rows[other, at] * rows[at]
    return rows[:, size:]


def listed(value):
    return value if isinstance(value, list) else [value]


class Factor(NamedTuple):
    column: str
    transform: str | None = None
    power: int = 1
    level: str | None = None


class FTest(NamedTuple):
    statistic: object
    top: int
    bottom: int

    @property
    def p(self):
        return float(stats.f.sf(float(self.statistic), self.top, self.bottom))


class Point(NamedTuple):
    at: dict
    row: object
    fit: Fraction
    leverage: Fraction
    outside: list  # the columns whose range it leaves
    extrapolates: bool

    @property
    def weight(self):
        return Fraction(str(self.at.get("w", 1)))


class Model:
    """`terms`, `b` and the columns of `X` are in one order, with any intercept first as the empty term."""

    def __init__(self, frame, config):
        self.config, self.read = config, frame.reset_index(drop=True)
        self.intercept = config.get("intercept", True)
        self.decimals = config.get("decimals", 3)
        self.alpha = 1 - Fraction(str(config.get("confidence", 0.95)))
        self.errors = config.get("standard_errors", "classical")
        self.cluster = self.errors["cluster"] if isinstance(self.errors, dict) else None
        self.errors = "cluster" if self.cluster else self.errors
        self.is_robust, self.is_weighted = self.errors != "classical", "weights" in config
        self.is_stepwise = config.get("rounding") == "stepwise"
        self.excluded = config.get("exclude", {}).get("rows", [])
        self.missing = [row + 1 for row in self.read.index[self.read.y.isna()]]
        self.frame = self.read.drop([row - 1 for row in self.excluded + self.missing])
        self.source_rows = [row + 1 for row in self.frame.index]
        self.levels = {}
        ((self.response,),) = self._expand(config.get("response", "y"))
        self.families = [self._expand(term) for term in listed(config["predictors"])]
        self.slopes = [term for family in self.families for term in family]
        self.terms = [()] * self.intercept + self.slopes
        self.columns = list(dict.fromkeys(factor.column for term in self.slopes for factor in term))
        self.numeric = [name for name in self.columns if name not in self.levels]
        self.n, self.p, self.k = len(self.frame), len(self.terms), len(self.slopes)
        self.df = self.n - self.p
        self.test_df = self.frame[self.cluster].nunique() - 1 if self.cluster else self.df
        self.has_one_x = self.k == 1 and not self.levels
        self.is_line = self.has_one_x and self.intercept
        self.time = config.get("time") or ("day" if "day" in self.columns else None)
        self._solve()

    def _expand(self, term):
        if isinstance(term, str) and term != "g":
            return [(Factor(term),)]
        if term == "g" or "categorical" in term:
            reference = None if term == "g" else term["reference"]
            levels = self.levels.setdefault("g", sorted(set(self.frame.g), key=lambda each: (each != reference, each)))
            return [(Factor("g", level=level),) for level in levels[self.intercept :]]
        if "poly" in term:
            return [(Factor(term["poly"], power=power),) for power in range(1, term["degree"] + 1)]
        if "interaction" in term:
            return [sum(parts, ()) for parts in product(*map(self._expand, term["interaction"]))]
        ((transform, column),) = term.items()
        return [(Factor(column, transform),)]

    def values(self, factor, frame=None):
        column = (self.frame if frame is None else frame)[factor.column]
        if factor.level is not None:
            return exact(column == factor.level)
        if factor.column == "day" and not pd.api.types.is_numeric_dtype(column):
            column = (pd.to_datetime(column) - self.frame.day.min()).dt.days
        return exact(map(FORWARD[factor.transform], column) if factor.transform else column) ** factor.power

    def column(self, name):
        return self.values(Factor(name))

    def design(self, frame):
        ones = exact([1] * len(frame))
        return np.column_stack([math.prod((self.values(f, frame) for f in term), start=ones) for term in self.terms])

    def _solve(self):
        self.X, self.y = self.design(self.frame), self.values(self.response)
        self.xs = list(self.X.T[self.intercept :])
        self.w = self.column("w") if self.is_weighted else exact([1] * self.n)
        self.xtx, self.xty = (self.X.T * self.w) @ self.X, (self.X.T * self.w) @ self.y
        self.inverse = inverse(self.xtx)
        self.b = self.inverse @ self.xty
        self.fitted = self.X @ self.b
        self.e = self.y - self.fitted
        self.sse = (self.w * self.e**2).sum()
        self.sst = self.centred(self.y, self.y) if self.intercept else (self.w * self.y**2).sum()
        self.ssr = self.sst - self.sse
        self.r_squared = self.ssr / self.sst
        self.r = root(self.r_squared) * (1 if self.b[-1] > 0 else -1)
        self.is_exact = self.sse == 0
        self.variance = self.sse / self.df if self.df else None

    def mean(self, values):
        return (self.w * values).sum() / self.w.sum()

    def centred(self, first, second):
        return (self.w * first * second).sum() - self.w.sum() * self.mean(first) * self.mean(second)

    def sd(self, values):
        squares = ((values - values.sum() / self.n) ** 2).sum()
        return root(squares / (self.n - (self.config.get("sd") != "population")))

    def in_own_units(self, value):
        return BACKWARD[self.response.transform](value)

    @cached_property
    def stated(self):
        """The coefficients of the stated equation."""
        if not self.is_stepwise:
            return self.b
        slopes = [rounded(slope, self.decimals) for slope in self.b[self.intercept :]]
        return np.array([rounded(self.intercept_from(slopes), self.decimals)] * self.intercept + slopes)

    def intercept_from(self, slopes):
        return self.mean(self.y) - sum(slope * self.mean(x) for slope, x in zip(slopes, self.xs, strict=True))

    def stated_fit(self, point):
        return rounded(point.row @ self.stated, self.decimals) if self.is_stepwise else point.fit

    # Inference

    @cached_property
    def order(self):
        return np.argsort(self.frame[self.time].to_numpy(), kind="stable") if self.time else np.arange(self.n)

    @cached_property
    def whitened(self):
        """X and y, with each row multiplied by the root of its weight."""
        roots = np.sqrt(floats(self.w))
        return floats(self.X) * roots[:, None], floats(self.y) * roots

    @cached_property
    def lag(self):
        return int(4 * (self.n / 100) ** (2 / 9))

    @cached_property
    def covariance(self):
        if not self.is_robust:
            return self.inverse * self.variance
        x, y = self.whitened
        options = {"maxlags": self.lag, "use_correction": False} if self.errors == "hac" else None
        if self.cluster:
            options = {"groups": pd.factorize(self.frame[self.cluster])[0][self.order]}
        return sm.OLS(y[self.order], x[self.order]).fit(cov_type=self.errors.upper(), cov_kwds=options).cov_params()

    @cached_property
    def se(self):
        return np.array([root(value) for value in self.covariance.diagonal().tolist()], dtype=object)

    @cached_property
    def t(self):
        return self.b / self.se

    @cached_property
    def p_values(self):
        return 2 * stats.t.sf(np.abs(floats(self.t)), self.test_df)

    @cached_property
    def critical_t(self):
        return float(stats.t.isf(float(self.alpha) / 2, self.test_df))

    def critical_f(self, test):
        return float(stats.f.isf(float(self.alpha), test.top, test.bottom))

    def limits(self, centre, error):
        return centre - self.critical_t * error, centre + self.critical_t * error

    def joint_test(self, terms):
        at = [self.terms.index(term) for term in terms]
        wald = self.b[at] @ inverse(self.covariance[np.ix_(at, at)].astype(object)) @ self.b[at]
        return FTest(wald / len(at), len(at), self.test_df)

    @cached_property
    def overall(self):
        return self.joint_test(self.slopes)

    @cached_property
    def sequence(self):
        """Each term's sum of squares and test, by really fitting the terms one more at a time."""
        left = [self.sst]
        for count in range(1, len(self.families) + 1):
            keys = {"predictors": listed(self.config["predictors"])[:count], "exclude": {}}
            left.append(Model(self.frame, self.config | keys).sse)
        gains = [
            (before - after, len(family)) for before, after, family in zip(left, left[1:], self.families, strict=False)
        ]
        return [(gain, FTest(gain / size / self.variance, size, self.df)) for gain, size in gains]

    @cached_property
    def adjusted_r_squared(self):
        return 1 - self.variance / (self.sst / (self.n - self.intercept))

    @cached_property
    def aic_and_bic(self):
        likelihood = sm.WLS(floats(self.y), floats(self.X), floats(self.w)).fit().llf
        return [float(-2 * likelihood + cost * (self.p + 1)) for cost in (2, math.log(self.n))]

    @cached_property
    def settings(self):
        """The rows at each distinct setting of the predictors, in rising order."""
        found = {}
        for at, row in enumerate(self.X):
            found.setdefault(tuple(row), []).append(at)
        return [found[row] for row in sorted(found)]

    def mean_of_rows(self, rows):
        return (self.w[rows] * self.y[rows]).sum() / self.w[rows].sum()

    @cached_property
    def pure_error(self):
        return sum((self.w[rows] * (self.y[rows] - self.mean_of_rows(rows)) ** 2).sum() for rows in self.settings)

    @cached_property
    def lack_of_fit(self):
        top, bottom = len(self.settings) - self.p, self.n - len(self.settings)
        if top and self.pure_error:
            return FTest((self.sse - self.pure_error) / top / (self.pure_error / bottom), top, bottom)
        return None

    # Predictions

    @cached_property
    def points(self):
        return [
            self.point(at if isinstance(at, dict) else {self.columns[0]: at}) for at in self.config.get("predict", [])
        ]

    def given(self, point, name):
        return self.values(Factor(name), pd.DataFrame([point.at]))[0]

    def point(self, at):
        frame = pd.DataFrame([at])
        (row,) = self.design(frame)
        leverage = row @ self.inverse @ row
        outside = [
            name
            for name in self.numeric
            if not min(self.column(name)) <= self.values(Factor(name), frame)[0] <= max(self.column(name))
        ]
        is_remote = len(self.columns) > 1 and leverage > max(self.leverage / floats(self.w)) + 1e-9
        return Point(at, row, row @ self.b, leverage, outside, bool(outside) or is_remote)

    def errors_at(self, point):
        """The standard errors of the mean response and of one new observation."""
        variance = point.row @ self.covariance @ point.row
        return root(variance), root(variance + self.variance / point.weight)

    def intervals(self, point):
        """For the mean and for a new observation, in the response's own units."""
        return [sorted(map(self.in_own_units, self.limits(point.fit, error))) for error in self.errors_at(point)]

    def curve(self, xs, level=None, band=None, side=0):
        """The fit along its one numeric column, or one edge of a band: 0 for the mean, 1 for a new observation."""
        rows = floats(self.design(pd.DataFrame({self.numeric[0]: xs, "g": level})))
        fitted = rows @ floats(self.b)
        if band is not None:
            variances = np.sum(rows @ floats(self.covariance) * rows, axis=1) + band * float(self.variance)
            fitted = fitted + side * self.critical_t * np.sqrt(variances)
        return self.in_own_units(fitted)

    # Diagnostics

    @cached_property
    def residuals(self):
        return floats(self.e) * np.sqrt(floats(self.w))

    @cached_property
    def leverage(self):
        return np.square(np.linalg.qr(self.whitened[0])[0]).sum(axis=1)

    @cached_property
    def standardised(self):
        return self.residuals / np.sqrt(float(self.variance) * (1 - self.leverage))

    @cached_property
    def studentised(self):
        return self.standardised * np.sqrt((self.df - 1) / (self.df - self.standardised**2))

    @cached_property
    def cooks(self):
        return self.standardised**2 * self.leverage / (1 - self.leverage) / self.p

    @cached_property
    def normal_scores(self):
        return stats.norm.ppf((np.arange(1, self.n + 1) - 0.375) / (self.n + 0.25))

    def added_variable(self, at):
        """A term and the response, each without what the other terms explain."""
        x, others = floats(self.X[:, at]), np.delete(floats(self.X), at, axis=1)
        return [sm.WLS(values, others, floats(self.w)).fit().resid for values in (x, floats(self.y))]

    @cached_property
    def _plain_checks(self):
        found = dict.fromkeys(["curvature", "unequal_variance", "non_normal", "autocorrelation", "outlier"])
        found |= {"influential": None, "autocorrelation": self._independence()}
        if self.df >= 3:
            outlier = self._outliers()
            found |= {
                "curvature": self._curvature(),
                "unequal_variance": self._spread(),
                "non_normal": self._shape(),
                "outlier": outlier,
                "influential": self._influence(outlier.rows),
            }
            if not self.intercept and not self.levels:
                found = {"needs_intercept": _strongest([self._added(np.ones(self.n), None)], 0.01, 0.02)} | found
        return found

    @cached_property
    def checks(self):
        """By the finding's code. A check that cannot be made is None. Masked groups are tested in tests/fitting."""
        found, config = dict(self._plain_checks), self.config | {"exclude": {}}
        raised = [code for code, check in found.items() if check and check.raised]
        patterns = ["curvature", "unequal_variance", "non_normal"]
        strays = [row for code in ("outlier", "influential") if code in raised for row in found[code].rows]
        if "needs_intercept" in raised:
            for code, check in Model(self.frame, config | {"intercept": True}).checks.items():
                if code in (*patterns, "autocorrelation", "outlier") and check and (code in raised or check.raised):
                    found[code] = check._replace(with_intercept=True)
        elif strays:
            strays = list(dict.fromkeys(strays))
            for code in set(patterns if len(strays) <= 2 else patterns[:1]).intersection(raised):
                rest = Model(self.frame.drop(self.frame.index[strays]), config)
                found[code] = rest._plain_checks[code]._replace(rows=strays)
        if len(self.columns) > 1:
            found["collinearity"] = self._collinearity()
        if self.cluster:
            found["few_clusters"] = Check(self.test_df + 1 < 30, None, None, {"count": self.test_df + 1})
        return found

    @cached_property
    def findings(self):
        return {} if self.is_exact else {code: check for code, check in self.checks.items() if check and check.raised}

    def _added(self, values, column):
        basis = np.linalg.qr(self.whitened[0])[0]
        wider = sm.OLS(self.residuals, np.column_stack([basis, _unit(values * floats(self.w) ** 0.5)])).fit()
        return wider.pvalues[-1], 1 - wider.ssr / float(self.sse), column

    def _curvature(self):
        probes = []
        for column in self.numeric:
            own = [term[0] for term in self.slopes if len(term) == 1 and term[0].column == column]
            values = floats(self.values(own[0]))
            values = (values - values.mean() * self.intercept) / values.std()
            probes += [(values ** (len(own) + extra), column) for extra in ((1, 2) if len(self.columns) == 1 else (1,))]
        if self.has_one_x:  # the cube is taken about the weighted mean
            probes[1] = (floats(self.xs[0] - self.mean(self.xs[0]) * self.intercept) ** 3, self.numeric[0])
        if len(self.columns) > 1 and probes:
            probes.append((floats(self.fitted - self.mean(self.y) * self.intercept) ** 2, None))
        tests = [self._added(*probe) for probe in probes]
        if lack := not self.cluster and self.lack_of_fit:
            share = float(1 - self.pure_error / self.sse) * (1 - 1 / max(float(lack.statistic), 1))
            tests.append((lack.p, share, None))
        found = _strongest(tests, 0.015, 0.02)
        powers = sorted(test for test in tests if test[2] and test[0] < 0.015)
        return found._replace(columns=found.columns or [powers[0][2]]) if powers else found

    def _spread(self):
        sizes, tests = np.abs(self.standardised), []
        for on in [floats(self.fitted)[:, None], floats(self.X)][: 1 + (self.k > 1)]:
            if np.ptp(on):
                columns = np.column_stack([np.ones(self.n), on - on.mean(axis=0)])
                left, values, _ = np.linalg.svd(columns / np.abs(columns).max(axis=0).clip(1e-300), False)
                fit = sm.OLS(sizes, left[:, values > 1e-9], hasconst=True).fit()
                p = FTest(fit.ess / fit.df_model / fit.mse_resid, fit.df_model, fit.df_resid).p
                tests.append((p, fit.fittedvalues.std() / sizes.mean(), None))
        return _strongest(tests, 0.02 if self.df >= 30 else 0.01, 0.12)

    def _shape(self):
        values = self.residuals
        p, skewness, kurtosis = stats.shapiro(values).pvalue, stats.skew(values), stats.kurtosis(values)
        raised = p < 0.01 and (abs(skewness) >= 0.5 or abs(kurtosis) >= 1)
        return Check(raised, p, 0.01, {"skewness": skewness, "kurtosis": kurtosis})

    def _independence(self):
        if self.df < 3 or (self.cluster and not self.time):
            return None
        found = self._serial()
        columns = [self.frame[name] for name in ("y", *self.columns)]
        is_sorted = any(column.is_monotonic_increasing or column.is_monotonic_decreasing for column in columns)
        return found if self.time or (found.raised and found.figures["r"] >= 0.4 and not is_sorted) else None

    def _serial(self):
        statistic = sm.stats.durbin_watson(self.residuals[self.order])
        basis = np.linalg.qr(self.whitened[0][self.order])[0]
        expected = (2 * (self.n - 1) - np.square(np.diff(basis, axis=0)).sum()) / self.df
        r = (expected - statistic) / 2
        p = 2 * stats.t.sf(abs(r) * math.sqrt((self.df + 1) / (1 - r**2)), self.df + 1)
        return Check(p < 0.01 and abs(r) >= 0.2, p, 0.01, {"value": statistic, "r": r})

    def _outliers(self):
        level = 0.05 if self.df >= 30 else 0.025
        (x, _), kept, far, tests = self.whitened, list(range(self.n)), [], []
        while len(kept) - self.p > 2:
            basis, df = np.linalg.qr(x[kept])[0], len(kept) - self.p - 1
            errors = self.residuals[kept] - basis @ (basis.T @ self.residuals[kept])
            shares = errors**2 / (1 - np.square(basis).sum(axis=1))
            at = shares.argmax()
            value = math.copysign(math.sqrt(shares[at] * df / (errors @ errors - shares[at])), errors[at])
            tests.append((min(2 * stats.t.sf(abs(value), df) * self.n, 1), value))
            if tests[-1][0] >= level or (abs(value) < 7 and value**2 < 0.01 * self.df):
                break
            far.append(kept.pop(at))
        return Check(bool(far), tests[0][0], level, {"value": tests[0][1]}, far)

    def _influence(self, outliers):
        chances = 2 * stats.t.sf(np.abs(self.studentised), self.df - 1)
        is_remote = (self.leverage > min(3 * self.p / self.n, 0.95)) & ((chances < 0.05) | (self.leverage > 0.85))
        ranked = np.argsort(-self.cooks).tolist()
        heavy = [at for at in ranked if self.cooks[at] > 1 and (chances[at] < 0.005 or at in outliers or is_remote[at])]
        lead = (heavy or ranked)[0]
        return Check(bool(heavy), None, None, {"value": self.cooks[lead], "leverage": self.leverage[lead]}, heavy)

    def _collinearity(self):
        """Fox and Monette's, between whole columns. With interactions its size is not checked."""
        if any(len(term) > 1 for term in self.slopes):
            return Check(False, None, None, {"value": None})
        products = floats([[self.centred(a, b) for a in self.xs] for b in self.xs] if self.intercept else self.xtx)
        factors = {}
        for name in self.columns:
            own = np.array([term[0].column == name for term in self.slopes])
            inside, outside = (np.linalg.det(products[np.ix_(part, part)]) for part in (own, ~own))
            factors[name] = (inside * outside / np.linalg.det(products)) ** (1 / own.sum())
        high = [name for name, factor in factors.items() if factor > 10]
        return Check(bool(high), None, None, {"value": max(factors.values())}, columns=high)

    @cached_property
    def flagged(self):
        rows = [row for code in ("outlier", "influential") if code in self.findings for row in self.checks[code].rows]
        return list(dict.fromkeys(rows))

    @cached_property
    def unusual_rows(self):
        is_far = np.abs(self.studentised) >= max(3, stats.norm.isf(0.5 / self.n))
        is_odd = is_far | (self.cooks >= 0.5) | (self.leverage > max(3 * self.p / self.n, 0.2))
        rows = {*np.flatnonzero(is_odd).tolist(), *self.flagged}
        return sorted(rows, key=lambda row: (row not in self.flagged, -self.cooks[row]))[:10]

    # Other models

    @cached_property
    def rivals(self):
        """This model and then the others, each with the name of its shape, if it has one."""
        shared = {key: self.config[key] for key in ("weights",) if key in self.config}
        if self.config["compare"] != "auto":
            others = [Model(self.frame, shared | {"predictors": terms}) for terms in self.config["compare"]]
            return [(None, model) for model in (self, *others)]
        shapes = {
            shape: Model(self.frame, shared | {"response": response, "predictors": term})
            for shape, (response, term) in SHAPES.items()
            if shape not in self.impossible_shapes
        }
        own = next(name for name, it in shapes.items() if (it.response, it.terms) == (self.response, self.terms))
        return [(own, self), *(pair for pair in shapes.items() if pair[0] != own)]

    @cached_property
    def impossible_shapes(self):
        logged = {"logarithmic": ["x"], "exponential": ["y"], "power": ["x", "y"]}
        is_tried = self.config["compare"] == "auto"
        return [shape for shape, names in logged.items() if is_tried and self.frame[names].min(axis=None) <= 0]

    @cached_property
    def left_out_error(self):
        """By really fitting without each row in turn."""
        x, y = self.whitened
        guesses = [
            floats(self.X[at]) @ np.linalg.lstsq(np.delete(x, at, axis=0), np.delete(y, at))[0] for at in range(self.n)
        ]
        misses = floats(self.column("y")) - self.in_own_units(np.array(guesses))
        return math.sqrt(np.average(misses**2, weights=floats(self.w)))

    def nested_test(self, other):
        small, large = sorted((self, other), key=lambda model: model.p)
        if small.response != large.response or not set(small.terms) < set(large.terms):
            return None
        return FTest((small.sse - large.sse) / (large.p - small.p) / large.variance, large.p - small.p, large.df)

    def slipped_lines(self):
        """The intercept and slope that each common slip gives."""
        (x,), y, n = self.xs, self.y, self.n
        top, total, squares = self.centred(x, y), x.sum(), (x**2).sum()
        slopes = {"square_of_sum": top / (total**2 - total**2 / n), "sum_of_squares": top / (squares - squares / n)}
        swapped = top / self.sst
        lines = {"swapped": (self.mean(x) - swapped * self.mean(y), swapped)}
        return lines | {slip: (self.intercept_from([slope]), slope) for slip, slope in slopes.items()}


class Check(NamedTuple):
    raised: bool
    p: float | None
    level: float | None
    figures: dict = {}  # noqa: RUF012
    rows: list = []  # noqa: RUF012
    columns: list = []  # noqa: RUF012
    with_intercept: bool = False


def _unit(values):
    return values / np.linalg.norm(values)


def _strongest(tests, level, least):
    """Of several tests, each a p-value, a size and perhaps a column, with Bonferroni's allowance."""
    if not tests:
        return None
    raised = [test for test in tests if test[0] * len(tests) < level and test[1] >= least]
    p, _, column = min(raised or tests, key=lambda test: test[0])
    return Check(bool(raised), min(p * len(tests), 1), level, columns=[column] if column else [])
