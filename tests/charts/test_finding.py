"""Page one's chart for groups, shares and spells of time, against statsmodels and pandas."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from reportgen.charts.chart import Callout, Dots, Scale
from reportgen.charts.chart import Chart as Described
from reportgen.charts.drawing import Lettering, Shape
from reportgen.charts.export import drawing
from reportgen.charts.look import Look
from reportgen.i18n.wording import Wording
from tests.pages.documents import files_of
from tests.pages.figures import Chart
from tests.pages.phrases import Words
from tests.pages.reading import Figure, Page

ENGLISH = Wording("en")


def rows(n, **columns):
    random = np.random.default_rng(n)
    frame = pd.DataFrame({"x": random.uniform(0, 10, n).round(2), "v": random.normal(size=n).round(2)})
    frame = frame.assign(e=random.uniform(-1, 1, n).round(2))
    return frame.assign(
        **{name: np.resize(each, n) if isinstance(each, list) else each for name, each in columns.items()}
    )


def drawn(frame, **config):
    page = Page(files_of(frame, {"sections": ["summary"], **config})["out.html"].decode())
    (figure,) = page.sections["summary"].all(Figure)
    return Chart(figure.panels[0], Words("en", SimpleNamespace(frame=frame))), figure.caption


def predicted(model, **at):
    """The fit, its lower limits and its upper limits."""
    found = model.get_prediction(pd.DataFrame(at))
    return np.array([found.predicted_mean, *found.conf_int().T])


def take_groups(chart, fitted, lows, highs):
    """They are given from the top down."""
    places = np.arange(len(fitted))[::-1]
    chart.take_points(fitted, places, "diamond")
    for low, high, place in zip(lows, highs, places, strict=True):
        chart.take_stroke([low, high], [place, place])


def take_bars(chart, lows, highs):
    spans = sorted((-ys.mean(), xs.min(), xs.max()) for xs, ys in map(chart.values, chart.all("area")))
    assert np.array(spans)[:, 1:] == pytest.approx(
        np.column_stack([lows, highs]), abs=(chart.x.high - chart.x.low) / 1e3
    )
    chart.marks = [mark for mark in chart.marks if mark.kind != "area"]


@pytest.mark.parametrize(
    ("levels", "is_declared", "expected"),
    [
        (["ash", "Beech", "elm"], False, ["Beech", "elm", "ash"]),
        (["low", "middle", "high"], True, ["low", "middle", "high"]),
        (["Jan", "Feb", "Mar"], False, ["Jan", "Feb", "Mar"]),
        (["18 to 24", "25 to 34", "35 and up"], False, ["18 to 24", "25 to 34", "35 and up"]),
    ],
)
def test_groups_are_sorted_by_value_unless_they_have_an_order(levels, is_declared, expected):
    frame = rows(30, g=levels, y=lambda d: d.e + [10, 30, 20] * 10)
    chart, _ = drawn(frame.assign(g=pd.Categorical(frame.g, levels)) if is_declared else frame, predictors="g")
    assert chart.y.names[::-1] == [f"{level} (n = 10)" for level in expected]
    assert chart.column == ["average", *(f"{mean:.1f} kg" for mean in frame.groupby("g").y.mean()[expected])]


def test_groups_too_large_for_dots_show_their_middle_half():
    frame = rows(2400, g=["a", "b", "b"], y=lambda d: np.exp(5 + d.x / 9 + (d.g == "b") / 2 + d.e).round(2))
    chart, caption = drawn(frame, response={"log": "y"}, predictors=["g", "x", "v"], focus="g")
    model = smf.ols("np.log(y) ~ g + x + v", frame).fit()
    fit = predicted(model, g=["b", "a"], x=frame.x.mean(), v=frame.v.mean())
    take_groups(chart, *np.exp(fit))
    take_bars(chart, *(np.exp(fit[0] + model.resid.groupby(frame.g).quantile(q)[["b", "a"]]) for q in (0.25, 0.75)))
    chart.is_done()
    assert chart.y.names == ["a (n = 800)", f"b (n = {ENGLISH.count(1600)})"]
    assert chart.column == ["adjusted", *(f"{value:.0f} kg" for value in np.exp(fit[0]))]
    assert "the typical mass" in caption and "each group, with the same allowance." in caption and "Dots" not in caption


def test_two_categories_that_interact_are_drawn_in_blocks():
    frame = rows(40, g=["a", "b"], h=["p", "p", "q", "q"], y=lambda d: d.e + [10, 30, 25, 20] * 10)
    chart, _ = drawn(frame, predictors=["g", "h", {"interaction": ["g", "h"]}], focus="g")
    assert (chart.heading, chart.y.names[::-1]) == (
        "h, region",
        ["p, b (n = 10)", "p, a (n = 10)", "q, b (n = 10)", "q, a (n = 10)"],
    )
    take_groups(chart, *predicted(smf.ols("y ~ g * h", frame).fit(), h=list("ppqq"), g=list("baba")))
    chart.take_level(1.5)


@pytest.mark.parametrize("no", [0, 1])
def test_a_share_by_group_is_in_per_cent(no):
    frame = rows(200, g=["a", "b"], yes=lambda d: 1 * (d.e + (d.g == "b") + d.x / 20 > 0.8), y=lambda d: d.yes + no)
    chart, caption = drawn(frame, predictors=["g", "x"], focus="g", labels={})
    fit = 100 * predicted(smf.ols("yes ~ g + x", frame).fit(), g=["b", "a"], x=frame.x.mean())
    assert f"mark the {chart.x.title.removesuffix(', adjusted')} by g, allowing for x." in caption and all(
        tick.endswith("%") for tick in chart.x.names
    )
    assert chart.column == ["adjusted", *(f"{value:.0f}%" for value in fit[0])]
    take_groups(chart, *fit)
    take_bars(chart, [0, 0], fit[0])
    chart.is_done()


def test_a_share_against_a_number_has_a_dot_for_each_tenth_of_the_rows():
    frame = rows(200, y=lambda d: 1 * (d.e + d.x / 6 > 0.8))
    chart, caption = drawn(frame, labels={})
    model, span = smf.ols("y ~ x", frame).fit(), frame.x.quantile([0.01, 0.99]).tolist()
    fitted, low, high = (lambda x, at=at: 100 * predicted(model, x=x)[at] for at in range(3))
    tenths = frame.groupby(pd.qcut(frame.x, 10), observed=True).mean()
    chart.take_points(tenths.x, 100 * tenths.y)
    chart.take_curve(fitted, span)
    chart.take_band(low, high, span)
    chart.is_done()
    assert f"shows the {chart.y.title} against" in caption and all(tick.endswith("%") for tick in chart.y.names)


def series(law):
    frame = rows(40, t=np.arange(40) * 7, law=law, y=lambda d: 50 + d.t / 30 - 6 * (d.law == "Yes") + d.v + d.e)
    return frame.assign(day=pd.Timestamp("2024-01-10") + pd.to_timedelta(frame.t, unit="D")).sample(
        frac=1, random_state=1
    )


@pytest.mark.parametrize("trend", [["day"], []])
def test_a_law_that_comes_into_force_is_drawn_over_time(trend):
    frame = series(["No"] * 28 + ["Yes"] * 12)
    chart, caption = drawn(frame, predictors=["law", "v", *trend], time="day", focus="law")
    model = smf.ols("y ~ law + v" + " + t" * len(trend), frame).fit()
    adjusted = frame.y - model.params.v * (frame.v - frame.v.mean())
    assert (chart.heading, list(chart.key)) == ("law", ["No", "Yes"]) and "over time, by law, allowing" in caption
    for level, marker in (("No", "dot"), ("Yes", "square")):
        times = frame.t[frame.law == level]
        fitted, low, high = (
            lambda t, at=at, level=level: predicted(model, t=t, law=level, v=frame.v.mean())[at] for at in range(3)
        )
        chart.take_points(times, adjusted[times.index], marker)
        assert chart.take_curve(fitted, [times.min(), times.max()]).colour == chart.key[level][0].colour
        chart.take_band(low, high, [times.min(), times.max()])
    chart.take_stroke([27.5 * 7] * 2, [chart.y.low, chart.y.high], dashed=True)
    chart.take_label("24 Jul 2024", 27.5 * 7, chart.y.high)
    chart.is_done()


def test_groups_that_alternate_or_share_their_times_are_not_drawn_over_time():
    spells = series(["No"] * 28 + ["Yes"] * 12)
    for frame in (series(["No", "Yes"]), pd.concat([spells, spells.assign(y=spells.y + 1)])):
        chart, _ = drawn(frame, predictors=["law", "v"], time="day", focus="law")
        assert len(chart.all("diamond")) == 2


@pytest.mark.parametrize(("weights", "note"), [("w", ", in proportion to trust."), ({"inverse": "w"}, ".")])
def test_adjusted_dots_are_sized_by_weight(weights, note):
    frame = rows(30, w=[1, 2, 4, 9], y=lambda d: d.x + d.v + d.e)
    chart, caption = drawn(frame, predictors=["x", "v"], focus="x", weights=weights)
    sizes = frame.w if weights == "w" else 1 / frame.w
    slope = smf.wls("y ~ x + v", frame, weights=sizes).fit().params.v
    chart.has_weights(frame.x, frame.y - slope * (frame.v - np.average(frame.v, weights=sizes)), sizes)
    assert caption.endswith("Larger dots count for more" + note)


def test_outliers_side_by_side_are_each_ringed_and_named_by_date():
    frame = rows(300, y=lambda d: d.x + d.e, day=pd.date_range("2024-01-01", periods=300))
    frame.loc[[9, 40, 70, 99], ["x", "y"]] = [[5, 12], [5.2, 12.2], [5.5, 11.8], [8, 1]]
    chart, _ = drawn(frame, time="day")
    for row, name in ((9, "10 Jan 2024"), (40, "10 Feb 2024"), (70, "11 Mar 2024"), (99, "9 Apr 2024")):
        chart.take_callout(name, [chart.x.place(frame.x[row]), chart.y.place(frame.y[row])])


@pytest.mark.parametrize(("unit", "values"), [("$1000", ["$1,200,000", "$900,000"]), ("tickets", ["1200", "900"])])
def test_all_the_values_have_their_unit_or_none_does(unit, values):
    frame = pd.DataFrame({"g": list("aabb"), "y": [890, 910, 1190, 1210]})
    assert drawn(frame, predictors="g", labels={"y": {"unit": unit}})[0].column[1:] == values


def test_money_has_two_decimals_or_none():
    frame = pd.DataFrame({"g": list("aabb"), "y": [12.01, 12.61, 15.06, 15.66]})
    assert drawn(frame, predictors="g", labels={"y": {"unit": "$"}})[0].column[1:] == ["$15.36", "$12.31"]


def test_a_caption_does_not_average_an_average():
    _, caption = drawn(rows(20, g=["a", "b"], y=lambda d: d.x), predictors="g", labels={"y": "average score"})
    assert caption.startswith("Diamonds mark the average score by g.")


def panel(slope):
    """Twelve sites, whose own level accounts for nearly all of x."""
    frame = rows(96, site=[f"s{at}" for at in range(12)], level=list(range(12)))
    return (
        frame.assign(x=(2 + frame.level + frame.v / 4).round(2)).eval(f"y = 9 + level % 5 + {slope} * x + e").round(2)
    )


@pytest.mark.parametrize("is_logged", [False, True])
def test_a_predictor_that_overlaps_is_adjusted_too_and_its_band_turns_about_the_means(is_logged):
    frame, (there, back) = panel(-0.2), (np.log, np.exp) if is_logged else (np.asarray, np.asarray)
    frame["t"] = there(frame.x)
    predictors = [{"log": "x"} if is_logged else "x", "site"]
    chart, caption = drawn(frame, predictors=predictors, focus="x", standard_errors={"cluster": "site"})
    groups = {"groups": pd.factorize(frame.site)[0]}
    model = smf.ols("y ~ t + site", frame).fit(cov_type="cluster", cov_kwds=groups, use_t=True)
    across, up = (smf.ols(f"{name} ~ site", frame).fit().resid + frame[name].mean() for name in "ty")
    span = back([across.min(), across.max()])

    def line(slope):
        return lambda x: frame.y.mean() + slope * (there(x) - frame.t.mean())

    least, most = map(line, model.conf_int().loc["t"])
    chart.take_points(back(across), up)
    chart.take_curve(line(model.params.t), span)
    chart.take_band(lambda x: np.minimum(least(x), most(x)), lambda x: np.maximum(least(x), most(x)), span)
    chart.is_done()
    assert chart.x.title == "length (cm), adjusted"
    assert caption.endswith("interval for its rise or fall. Dots are the data, with the same allowance on both axes.")


def test_groups_whose_level_has_no_interval_show_that_of_their_gap():
    frame = panel(0).assign(g=["a"] * 48 + ["b"] * 48)
    chart, caption = drawn(frame, predictors=["g", "site"], focus="g", standard_errors={"cluster": "site"})
    groups = {"groups": pd.factorize(frame.site)[0]}
    model = smf.ols("y ~ g + site", frame).fit(cov_type="cluster", cov_kwds=groups, use_t=True)
    means, place = frame.groupby("g").y.mean(), chart.y.names.index("b (n = 48)")
    chart.take_stroke(means["a"] + model.conf_int().loc["g[T.b]"].to_numpy(), [place, place])
    assert "intervals for the gap from the “a” group." in caption


def test_an_unclear_gap_between_groups_that_overlap_with_a_control_has_no_dots():
    frame = rows(40, g=["a", "b"], x=lambda d: d.v + 9 * (d.g == "b"), y=lambda d: (d.x + d.e).round(2))
    chart, caption = drawn(frame, predictors=["g", "x"], focus="g")
    model = smf.ols("y ~ g + x", frame).fit()
    assert model.pvalues["g[T.b]"] > 0.05
    take_groups(chart, *predicted(model, g=[name[0] for name in chart.y.names[::-1]], x=frame.x.mean()))
    assert not chart.all("dot") and "Dots" not in caption


@pytest.mark.parametrize(("n", "levels", "focus"), [(60, "ab", {"focus": "x"}), (60, "abcd", {}), (2100, "ab", {})])
def test_one_curve_with_its_band_and_peak_stands_for_all_levels_of_a_control(n, levels, focus):
    frame = rows(n, g=list(levels), y=lambda d: (50 - (d.x - 6) ** 2 + (d.g == "b") + 9 * d.e).round(2))
    chart, caption = drawn(frame, predictors=[{"poly": "x", "degree": 2}, "g"], **focus)
    dummies = pd.get_dummies(frame.g, drop_first=True, dtype=float)
    model = smf.ols(f"y ~ x + I(x**2) + {' + '.join(dummies)}", frame.join(dummies)).fit()
    fitted, low, high = (lambda x, at=at: predicted(model, x=x, **dummies.mean())[at] for at in range(3))
    peak, span = (
        -model.params.x / model.params["I(x ** 2)"] / 2,
        frame.x.quantile([0.01, 0.99] if n > 2000 else [0, 1]).tolist(),
    )
    chart.take_curve(fitted, span)
    chart.take_band(low, high, span)
    chart.take_points([peak], fitted([peak]), "diamond")
    assert not chart.key and "A diamond marks the peak." in caption
    assert len(chart.all("dot")) == (n if n <= 2000 else 20) and "unusual" not in caption


def test_a_large_table_is_drawn_by_its_adjusted_means_and_owns_up_to_a_band_too_thin_to_see():
    frame = rows(2500, y=lambda d: d.x + d.v + d.e / 2)
    chart, caption = drawn(frame, predictors=["x", "v"], focus="x")
    frame["adjusted"] = frame.y - smf.ols("y ~ x + v", frame).fit().params.v * (frame.v - frame.v.mean())
    means = frame.groupby(pd.qcut(frame.x, 20), observed=True).mean()
    chart.take_points(means.x, means.adjusted)
    assert not chart.all("dot")
    assert caption.endswith("too narrow to see. Each dot averages cases alike in length, with the same allowance.")


def test_the_dots_under_a_break_are_adjusted_by_the_fit_that_has_it():
    frame = rows(300, x=np.arange(300) % 10 + 1.0, v=lambda d: d.e + (d.x < 4), y=lambda d: 9 * d.x.clip(upper=4) + d.v)
    frame["y"] += np.roll(frame.e, 7) / 2
    chart, _ = drawn(frame, predictors=["x", "v"], focus="x")
    slope = smf.ols("y ~ x + np.maximum(x, 4) + v", frame).fit().params.v
    chart.take_points(frame.x, frame.y - slope * (frame.v - frame.v.mean()))


def test_intervals_that_the_diamonds_hide_are_said_to_be_too_narrow():
    _, caption = drawn(rows(400, g=["a", "b"], y=lambda d: d.e + 9 * (d.g == "b")), predictors="g")
    assert "the diamonds hide much of their 95% intervals." in caption and "Lines" not in caption


def test_a_cramped_chart_keeps_each_size_and_value_with_its_name():
    names = [f"{at} is a name too long for the room that it has" for at in range(14)]
    axis = Scale("", -0.6, 13.6, names=tuple(names), notes=tuple(f" ({at})" for at in range(14)))
    chart = Described(Scale("y", 0, 1), axis, column=("average", *(f"${at}" for at in range(14))))
    texts = [mark for mark in drawing(chart, Look("en", "#000000", 200, 120, 9)).marks if isinstance(mark, Lettering)]
    lines = [[other.text for other in texts if other.y == each.y] for each in texts if "…" in each.text]
    assert 2 < len(lines) < 14
    assert all(name.endswith(f"({name.split()[0]})") and value == f"${name.split()[0]}" for name, value in lines)


def test_a_row_with_no_room_for_its_name_keeps_its_ring():
    x, y = np.mgrid[0:1:40j, 0:1:30j].reshape(2, -1)
    chart = Described(Scale("x", 0, 1), Scale("y", 0, 1), [Dots(x, y), Callout("crowded", 0.5, 0.5)])
    marks = drawing(chart, Look("en", "#000000", 200, 120, 9)).marks
    assert "crowded" not in [mark.text for mark in marks if isinstance(mark, Lettering)]
    assert sum(kind == "Z" for mark in marks if isinstance(mark, Shape) for kind, _ in mark.segments) == 1
