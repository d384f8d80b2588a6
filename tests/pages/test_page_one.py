"""Page one under `focus`, `per`, `rows_are` and articles, and for models that the shared cases lack."""

import json
import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pdfplumber
import pytest
import statsmodels.formula.api as smf

import reportgen
from reportgen.i18n.grammar import unit_for
from reportgen.jobs.changes import summary as terminal_lines
from tests.pages.cases import plane, sample
from tests.pages.digits import NUMBER
from tests.pages.documents import WORKING, files_of
from tests.pages.reading import Page, Paragraph, Table

FRAME = sample(11, 60, lambda d: plane(d) + 0.2 * d.x * (d.g == "west"), b=lambda d: 1 * (d.s > 16))
FRAME["h"] = FRAME.b.map({0: "day", 1: "night"})


def page_one(frame=FRAME, **config):
    html = files_of(frame, {"labels": {}, "sections": ["summary"], **config})["out.html"].decode()
    return Page(html).sections["summary"]


def opening(frame=FRAME, **config):
    return page_one(frame, **config).all(Paragraph)[0].text


def reads(text, pattern, *values):
    """Each # is a number, which must be its value rounded at the place where it stops."""
    found = re.search(re.escape(pattern).replace(r"\#", f"({NUMBER})"), text)
    assert found, text
    for number, value in zip(found.groups(), values, strict=True):
        printed = Decimal(number.replace("−", "-").replace(",", ""))
        assert abs(float(printed) - value) <= 0.5001 * 10.0 ** printed.as_tuple().exponent, (number, value)


def test_a_focus_leads_though_it_is_not_clear_and_the_controls_get_one_line():
    fit = smf.ols("y ~ x + v + q + h", FRAME).fit()
    size, (low, high), p = (each["h[T.night]"] for each in (fit.params, fit.conf_int().T, fit.pvalues))
    assert p > 0.05
    section = page_one(predictors=["x", "v", "q", "h"], focus="h", rows_are="shifts")
    text = section.all(Paragraph)[0].text
    assert text.startswith("Allowing for the other factors, the data shows no clear link between y and h")
    reads(
        text,
        f"and h. The best estimate is about # {'higher' if size > 0 else 'lower'} for the “night” group than for the "
        "“day” group (95% interval: from # lower to # higher). The other factors are x, v, and q. "
        "This rests on 60 shifts.",
        *(abs(size), -low, high),
    )
    assert not section.all(Table)


def test_two_in_focus_are_each_told_in_their_own_steps():
    fit = smf.ols("y ~ x + v + p", FRAME).fit()
    labels = {"x": {"per": 10, "unit": "years"}, "v": {"unit": "years"}, "y": {"unit": "$"}}
    section = page_one(predictors=["x", "v", "p"], focus=["v", "x"], labels=labels)
    reads(
        section.prose,
        "each extra year of v goes with a decrease of about $# in y (95% interval: $# to $#). "
        "Allowing for all the rest, "
        "each extra 10 years of x goes with an increase of about $# in y (95% interval: $# to $#).",
        *(-fit.params.v, *-fit.conf_int().T.v[::-1], 10 * fit.params.x, *10 * fit.conf_int().T.x),
    )
    assert [cells for _, cells in section.all(Table)[0].columns[:2]] == [["v", "x"], ["+1 year", "+10 years"]]


@pytest.mark.parametrize(
    ("keys", "message"), [({"focus": "xx"}, "not a predictor"), ({"labels": {"x": {"per": 0}}}, "per")]
)
def test_a_focus_must_be_a_predictor_and_a_step_above_zero(keys, message):
    with pytest.raises(reportgen.ConfigError, match=message):
        page_one(**keys)


def test_a_column_of_noughts_and_ones_is_two_groups():
    fit = smf.ols("y ~ b", FRAME.assign(y=FRAME.y + 30 * FRAME.b)).fit()
    text = opening(FRAME.assign(y=FRAME.y + 30 * FRAME.b), predictors="b")
    reads(
        text, "with b: the average y is about # higher for the group coded 1 than for the group coded 0", fit.params.b
    )


def test_a_yes_or_no_response_is_a_share_with_no_typical_miss():
    fit, prose = smf.ols("b ~ s", FRAME).fit(), page_one(response="b", predictors="s").prose
    reads(prose, "an increase of about # percentage points in the b rate", 100 * fit.params.s)
    assert "typical prediction" not in prose


def test_two_categories_that_interact_are_told_by_group():
    frame = FRAME.assign(y=FRAME.e + 5 * FRAME.b * (1 + (FRAME.g == "west")))
    gaps = frame.pivot_table("y", "g", "h").eval("night - day")
    test = smf.ols("y ~ g * h", frame).fit().compare_f_test(smf.ols("y ~ g + h", frame).fit())
    reads(
        opening(frame, predictors=["g", "h", {"interaction": ["g", "h"]}]),
        "The average y is higher for the “night” group than for the “day” group: by about # for north, # for south, "
        "and # for west. The link clearly varies with g.",
        *gaps,
    )
    assert test[1] < 0.05


def test_an_unclear_category_is_judged_by_its_joint_test():
    means = FRAME.groupby("g").q.mean()
    reads(
        opening(response="q", predictors="g"),
        f"The data shows no clear link between q and g. The widest gap puts “{means.idxmax()}” about # above "
        f"“{means.idxmin()}”, and could be chance.",
        np.ptp(means),
    )
    assert smf.ols("q ~ g", FRAME).fit().f_pvalue > 0.05


def test_predictors_of_which_none_stands_out_are_told_together():
    p = smf.ols("y ~ p + q", FRAME).fit().f_pvalue
    assert p > 0.05 and "Taken together, p and q show no clear link with y." in opening(predictors=["p", "q"])
    twins = FRAME.assign(u=FRAME.x + FRAME.u / 100)
    assert smf.ols("y ~ x + u", twins).fit().pvalues[1:].min() > 0.05
    assert "x and u are clearly linked with y, but" in opening(twins, predictors=["x", "u"])


def test_an_unclear_trend_gives_its_best_estimate():
    fit = smf.ols("q ~ week", FRAME).fit()
    text = opening(response="q", predictors="week").replace("+", "")
    assert fit.pvalues.week > 0.05
    reads(text, "no clear trend over time in q. The best estimate of the trend is about # per week", fit.params.week)


def test_an_inverse_across_zero_has_no_direction():
    text = opening(FRAME.assign(x=FRAME.x - 15.05), predictors={"inverse": "x"})
    assert "no one direction" in text and not re.search("higher|lower|increase|decrease", text)


def test_a_wide_miss_on_a_log_scale_is_told_on_each_side():
    frame = FRAME.assign(y=np.exp(FRAME.x / 5 + FRAME.e))
    sigma = smf.ols("np.log(y) ~ x", frame).fit().scale ** 0.5
    pattern = "between about #% below the prediction and #% above it."
    reads(page_one(frame, response={"log": "y"}).prose, pattern, -100 * np.expm1(-sigma), 100 * np.expm1(sigma))


def test_lost_rows_are_told_by_column_with_the_levels_that_went():
    frame = FRAME.assign(v=FRAME.v.mask(FRAME.g == "north"), x=FRAME.x.mask(FRAME.index == FRAME.g.eq("west").idxmax()))
    prose = page_one(frame, predictors=["x", "v", "g"]).prose
    assert "Of 60 rows, 13 lack at least one value. Missing: v (12) and x (1)." in prose
    assert "No row is left where g is north" in prose
    results = json.loads(files_of(frame, {"predictors": ["x", "v", "g"]}, "json")["out.json"])
    assert terminal_lines(results["analyses"], "")[2:4] == [
        "  Missing values: v 12, x 1",
        "  No row is left for g: north",
    ]


def test_french_names_have_articles_in_sentences_and_none_in_tables_or_equations():
    labels = {
        "y": {"label": "poids", "article": "le", "unit": "livres"},
        "x": {"label": "âge", "article": "le", "unit": "années"},
        "v": {"label": "ventes", "article": "les"},
    }
    section = page_one(predictors=["x", "v", "q"], labels=labels | {"q": "pluie"}, language="fr")
    assert re.search(
        r"chaque année d'âge en plus va de pair avec une hausse du poids d'environ 1,\d+ livre \(", section.prose
    )
    assert "Compte tenu des variables ventes et pluie" in section.prose and "en fonction de l'âge" in section.prose
    assert section.all(Table)[0].columns[0][1] == ["âge", "ventes", "pluie"]
    line = page_one(predictors="v", labels=labels, language="fr")
    assert "en fonction des ventes" in line.prose and re.fullmatch(r'"poids" ≈ .*"ventes"', line.blocks[-2].text)


@pytest.mark.parametrize(
    ("unit", "size", "language", "expected"),
    [
        ("years", "1", "en", "year"),
        ("years", "1.0", "en", "years"),
        ("inches", "1", "en", "inch"),
        ("ans", "1.5", "fr", "an"),
        ("ans", "2", "fr", "ans"),
        ("mois", "1", "fr", "mois"),
        ("ms", "1", "fr", "ms"),
    ],
)
def test_a_unit_agrees_with_its_number(unit, size, language, expected):
    assert unit_for(unit, Decimal(size), language) == expected


def test_a_crowded_page_one_fits_its_page_and_the_working_comes_last(tmp_path):
    random = np.random.default_rng(3)
    names = [f"measure number {at}" for at in range(12)]
    frame = pd.DataFrame(random.uniform(1, 9, (300, 12)).round(1), columns=names)
    frame["ward"] = [f"Ward {at % 23}" for at in range(300)]
    frame["y"] = np.exp(frame[names[:6]].sum(axis=1) / 4 + random.normal(size=300) / 2).round()
    frame.loc[frame.ward == "Ward 7", names[3]] = np.nan
    points = [dict.fromkeys(names, at) | {"ward": "Ward 2"} for at in (2, 5, 40)]
    config = {"name": "out", "response": "y", "predictors": [*names, "ward"], "predict": points}
    chosen = config | {"sections": ["summary", "diagnostics"]}
    with pdfplumber.open(reportgen.build(chosen, data=frame, output=tmp_path, formats="pdf").paths[0]) as pdf:
        first, second = (page.extract_text() for page in pdf.pages[:2])
    assert "Missing from the fit" in first and "Ward 7" in first and first.count("Ward ") <= 8
    assert second.splitlines()[1].endswith("Checking the assumptions")
    html = files_of(FRAME, {})["out.html"].decode()
    assert html.index('id="diagnostics"') < html.rindex("The working") < html.index(f'id="{WORKING[0]}"')


def test_a_caption_promises_only_the_band_that_clusters_can_give():
    frame = FRAME.assign(site=[f"site {at % 12}" for at in range(60)])
    prose = page_one(frame, predictors=["x", "v", "site"], standard_errors={"cluster": "site"}).prose
    assert "The band is the 95% interval for its rise or fall. Dots" in prose


def test_a_category_of_many_levels_is_one_entry_with_its_largest_gap():
    frame = FRAME.assign(site=[f"site {at % 9}" for at in range(60)])
    sizes = smf.ols("y ~ x + site", frame).fit().params.filter(like="site")
    section = page_one(frame, predictors=["x", "site"])
    name, step, change = (cells[1] for _, cells in section.all(Table)[0].columns[:3])
    largest = sizes.abs().idxmax()
    assert (name, step) == ("site", f"{largest[7:-1]} against site 0")
    assert "gives its largest gap from the group named second" in section.prose
    reads(change.replace("+", ""), "#", sizes[largest])


def test_the_table_gives_the_gap_that_the_opening_gives():
    frame = FRAME.assign(site=[f"site {at % 6}" for at in range(60)])
    frame["y"] += 40 * (frame.site == "site 2") - 30 * (frame.site == "site 4")
    sizes = smf.ols("y ~ x + site", frame).fit().params
    section = page_one(frame, predictors=["x", "site"])
    assert "higher for “site 2” than for “site 4”" in section.all(Paragraph)[0].text
    step, change = (cells[0] for _, cells in section.all(Table)[0].columns[1:3])
    assert step == "site 2 against site 4"
    reads(change.replace("+", ""), "#", sizes["site[T.site 2]"] - sizes["site[T.site 4]"])


def test_a_weighted_prediction_with_no_weight_gets_the_interval_of_the_average():
    frame = FRAME.assign(n=1 + np.arange(60) % 7)
    found = smf.wls("y ~ x", frame, weights=frame.n).fit().get_prediction(pd.DataFrame({"x": [9]}))
    found = found.summary_frame().iloc[0]
    prose = page_one(frame, weights="n", predict=[9]).prose
    pattern = "is about # (95% interval for such cases on average: # to #)."
    reads(prose, pattern, found["mean"], found.mean_ci_lower, found.mean_ci_upper)


def test_a_curve_is_told_where_the_weight_lies():
    x = np.arange(1.0, 61)
    frame = pd.DataFrame({"x": x, "y": x**2 + FRAME.p, "n": np.where(x <= 30, 1000, 1)})
    assert opening(frame, predictors={"poly": "x", "degree": 2}, weights="n").startswith("As x goes from 4 to 28,")


def test_a_prediction_names_a_code_as_its_label_does():
    labels = {"b": {"label": "seats", "levels": {0: "cloth", 1: "leather"}}}
    prose = page_one(predictors=["x", "b"], labels=labels, predict=[{"x": 3, "b": 1}]).prose
    assert "seats = leather" in prose


def test_a_filter_on_the_dates_is_not_said_beside_them():
    frame = FRAME.assign(year=1950 + np.arange(60))
    text = opening(frame, time="year", where={"year": {"min": 1960}, "x": {"min": -100}})
    assert "from 1960 to 2009. It covers only cases where x is at least" in text and "year is" not in text


def test_the_results_are_the_same_whether_or_not_a_page_is_made(tmp_path):
    config = {"name": "out", "response": "y", "predictors": "x", "predict": [3]}
    for folder, formats in (("alone", ["json"]), ("beside", ["json", "html"])):
        reportgen.build(config, data=FRAME, output=tmp_path / folder, formats=formats)
    assert (tmp_path / "alone/out.json").read_text() == (tmp_path / "beside/out.json").read_text()
