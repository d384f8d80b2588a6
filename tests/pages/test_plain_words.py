"""Sentences that bend to the user's own words: groups, articles and plurals."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

from reportgen.i18n.english import is_plural
from tests.pages.figures import texts_of
from tests.pages.reading import Figure, Table
from tests.pages.test_cautions import BASE, E, X, Z
from tests.pages.test_page_one import opening, page_one, reads

TWO = BASE.assign(b=BASE.t % 2, y=3 * (BASE.t % 2) + E)
THREE = BASE.assign(g=["ash", "elm", "oak"] * 40, y=np.tile([0, 3, -2], 40) + E)


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        (("men", "women"), "The average y is about # higher for women than for men ("),
        (("Female", "Male"), "The average y is about # higher for males than for females ("),
        (("no", "yes"), "The average y is about # higher for plots with shade than for those without ("),
        (("yes", "no"), "The average y is about # higher for plots without shade than for those with ("),
        (("low", "high"), "The average y is about # higher for high shade than for low shade ("),
        (("A", "B"), "The average y is about # higher for shade B than for shade A ("),
        (
            ("Texas", "Ohio"),
            "link with shade: the average y is about # higher for the “Ohio” group than for the “Texas”",
        ),
        (("two trees", "six trees"), "the average y is about # higher for the “six trees” group"),
    ],
)
def test_a_group_goes_by_its_plainest_name(levels, expected):
    labels = {"b": {"label": "shade", "levels": dict(enumerate(levels))}}
    text = opening(TWO, predictors="b", labels=labels, rows_are="plots")
    reads(text, expected, smf.ols("y ~ b", TWO).fit().params.b)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, True) for name in ("sales", "hits in 1986", "drivers killed or injured", "older people")),
        *((name, False) for name in ("mass", "marital status", "number of visits", "host species", "analysis", "gas")),
    ],
)
def test_a_plural_is_known_by_its_noun(name, expected):
    assert is_plural(name) is expected


@pytest.mark.parametrize(
    ("label", "expected"),
    [("pay", "The average pay is"), ("sales", "The average of sales is"), ("mean mark", "The mean mark is")],
)
def test_the_verb_agrees_whatever_the_response_is_called(label, expected):
    assert opening(TWO, predictors="b", labels={"y": label, "b": {"levels": {0: "men", 1: "women"}}}).startswith(
        expected
    )


def test_a_name_with_of_gets_an_article_in_sentences_only():
    labels = {"x": "number of churches", "z": "years of service", "y": "level of pay"}
    section = page_one(BASE.assign(y=9 * X + Z + E), predictors=["x", "z"], labels=labels)
    assert "Allowing for years of service, each rise of 1 in the number of churches" in section.prose
    assert " in the level of pay (" in section.prose
    assert "the number" not in str(section.all(Table)[0].columns)


def test_a_chosen_reference_or_a_control_is_what_the_opening_compares_with():
    gap = smf.ols("y ~ g", THREE).fit().params["g[T.elm]"]
    assert "higher for “elm” than for “oak”" in opening(THREE, predictors="g")
    chosen = opening(THREE, predictors={"categorical": "g", "reference": "ash"})
    reads(chosen, "Compared with “ash”, the widest gap is for “elm”: about # higher", gap)
    control = opening(THREE.replace("ash", "control"), predictors="g")
    reads(control, "Compared with “control”, the widest gap is for “elm”: about # higher", gap)


def test_a_weighted_chart_holds_the_others_at_their_weighted_averages():
    frame = THREE.assign(y=THREE.y + 10 * Z, w=(Z**2).round())
    fit = smf.wls("y ~ g + z", frame, weights=frame.w).fit()
    (figure,) = page_one(frame, predictors=["g", "z"], focus="g", weights="w").all(Figure)
    shown = [float(text.words) for text in texts_of(figure.panels[0]) if "." in text.words]
    expected = [np.average(fit.predict(frame.assign(g=level)), weights=frame.w) for level in ("ash", "elm", "oak")]
    assert sorted(shown) == pytest.approx(sorted(expected), abs=0.051)


def test_a_gap_that_the_controls_change_much_is_also_given_plain():
    frame = TWO.assign(z=Z + 4 * TWO.b, y=TWO.y + 2 * (Z + 4 * TWO.b))
    config = {"predictors": ["b", "z"], "focus": "b", "labels": {"b": {"levels": {0: "men", 1: "women"}}}}
    means = frame.groupby("b").y.mean()
    reads(
        opening(frame, **config),
        "With no allowance for other factors, the average y is about # higher for women.",
        means[1] - means[0],
    )
    assert "no allowance" not in opening(TWO, **config)


def test_a_link_that_the_controls_reverse_is_said_to():
    frame = BASE.assign(z=X + Z / 2, y=X - 3 * (X + Z / 2) + E)
    assert smf.ols("y ~ x", frame).fit().tvalues.x < -2 and smf.ols("y ~ x + z", frame).fit().tvalues.x > 2
    assert "the link with x runs the other way" in opening(frame, predictors=["x", "z"], focus="x")
    assert "other way" not in opening(frame, predictors=["x", "z"], focus="z")


def test_the_opening_s_gap_runs_the_same_way_as_the_table_s():
    frame = THREE.assign(y=THREE.y + 9 * (THREE.g == "ash"))
    size = -smf.ols("y ~ g", frame).fit().params["g[T.oak]"]
    reads(opening(frame, predictors="g"), "it is about # lower for “oak” than for “ash”", size)


def test_a_rise_of_a_hundred_per_cent_is_a_doubling():
    frame = BASE.assign(y=5 * np.log(X) + E)
    size = np.log(2) * smf.ols("y ~ np.log(x)", frame).fit().params.iloc[1]
    text = opening(frame, predictors={"log": "x"}, labels={"x": {"per": 100}})
    reads(text, "Each doubling of x goes with an increase of about # in y", size)


def test_a_gap_that_equals_the_widest_is_named_beside_it():
    frame = THREE.assign(y=np.tile([0, 9, 9], 40) + E / 9)
    assert "The gap is much the same for “" in opening(frame, predictors={"categorical": "g", "reference": "ash"})


def test_a_very_large_percentage_is_also_a_multiple():
    frame = TWO.assign(y=np.exp(TWO.y))
    ratio = np.exp(smf.ols("np.log(y) ~ b", frame).fit().params.b)
    reads(opening(frame, response={"log": "y"}, predictors="b"), "That is about # times as much.", ratio)


def test_page_one_says_which_rows_it_covers():
    text = opening(BASE.assign(y=X + E), where={"g": "ash", "z": {"min": 2}})
    assert "It covers only cases where g is ash and z is at least 2." in text


@pytest.mark.parametrize(
    ("labels", "pattern"),
    [
        ({"x": "number of rooms", "y": "number of visitors"}, "Each extra room goes with about # more visitors ("),
        ({"x": "number of young children"}, "Each extra young child goes with an increase of about # in y"),
        ({"y": {"label": "visits per year", "unit": "visits"}}, "goes with about # more visits per year ("),
        (
            {"x": "number of rooms per house"},
            "Each rise of 1 in the number of rooms per house goes with an increase of about #",
        ),
        (
            {"y": {"label": "number of cars", "unit": "thousands"}},
            "an increase of about # thousands in the number of cars",
        ),
    ],
)
def test_a_count_is_told_in_its_own_things(labels, pattern):
    frame = BASE.assign(y=9 * X + E)
    reads(opening(frame, labels=labels), pattern, smf.ols("y ~ x", frame).fit().params.x)


def test_a_level_that_says_where_or_when_follows_the_rows():
    frame = BASE.assign(y=1 * (X + 3 * E > 5), g=np.where(Z > 5, "under the law", "before the law"))
    labels = {"y": {"label": "work", "levels": {0: "at home", 1: "in work"}}}
    text = opening(frame, predictors="g", labels=labels, rows_are="women")
    assert "for women under the law than for women before the law" in text
    assert "the share of women in work" in opening(frame, labels=labels, rows_are="women") and "“" not in text


def test_money_in_hundreds_is_written_out():
    frame = BASE.assign(y=9 * X + 9 * E)
    text = opening(frame, labels={"y": {"unit": "$100"}})
    reads(text, "an increase of about $# in y", 100 * smf.ols("y ~ x", frame).fit().params.x)


def test_a_curve_that_starts_level_is_not_said_to_level_off():
    frame = BASE.assign(y=-((X - 2.4) ** 2) + 3 * E)
    assert "The curve is nearly level until x is about" in opening(frame, predictors={"poly": "x"})


def test_a_unit_of_two_words_has_its_singular():
    text = opening(BASE.assign(y=9 * X + E), labels={"x": {"unit": "percentage points"}})
    assert text.startswith("Each extra percentage point of x")


def test_links_that_run_opposite_ways_are_told_in_words():
    frame = BASE.assign(y=X * np.where(BASE.g == "elm", 2, -3) + E)
    sizes = [abs(smf.ols("y ~ x", rows).fit().params.x) for _, rows in frame.groupby("g")]
    text = opening(frame, predictors=["x", "g", {"interaction": ["x", "g"]}], focus="x")
    reads(text, "goes with a decrease of about # in y for ash and an increase of about # for elm.", *sizes)
