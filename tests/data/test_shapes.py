"""Files shaped as agencies, instruments and programs write them give their rows, or advice that does."""

import statistics
from datetime import date, timedelta

import pytest
from scipy import stats

from reportgen import DataError
from tests.data.support import X, Y, followed, pairs, saved, selected, used

RIGHT = [[x, y] for x, y in zip(X, Y, strict=True)]
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu"]


def lines(form, start=0, stop=12):
    rows = list(zip(range(1, 13), NAMES, X, Y, strict=True))[start:stop]
    return "".join(form.format(k=k, name=name, x=x, y=y, year=2000 + k) + "\n" for k, name, x, y in rows)


def summary(label, statistic, start=0, stop=12):
    return f"{label},{statistic(X[start:stop]):.2f},{statistic(Y[start:stop]):.2f}\n"


ROW = "{name},{x},{y}"
PLAIN = "name,x,y\n" + lines(ROW)
OTHER = "".join(f"{name},{40 + k % 5},{35 + k % 7}\n" for k, name in enumerate(NAMES))
MEAN, SD = statistics.mean, statistics.stdev
HALVES = ((0, 6), (6, 12))
PAGE = "Garden trial      Page {}\n\n  year    x      y\n        (l)   (cm)\n  ----  ---  -----\n"
ALIGNED = "  {year}  {x:3}  {y:5}"


def rsd(values):
    return 100 * SD(values) / MEAN(values)


def grouped(*feet):
    parts = (lines(ROW, *half) + "".join(summary(label, each, *half) for label, each in feet) for half in HALVES)
    return "name,x,y\n" + "".join(parts)


READ = {
    "a survey's three header rows": "Start,x,y\nStart Date,How much water?,How tall?\n"
    '"{""Id"":""s""}","{""Id"":""Q1""}","{""Id"":""Q2""}"\n' + lines("2024-05-{k:02} 09:10:00,{x},{y}"),
    "two header rows of words": "name,x,y\nPlant name,Water given,Height reached\n" + lines(ROW),
    "numbered footnotes": f'{PLAIN}\n\nFootnotes:\n1,"At the end."\n2,"Revised in 2020."\n\n"How to cite: t. 4"\n',
    "padded footnotes under x": "x,y,z\n"
    + lines("{x},{y},1")
    + ",,\nFootnotes,,\n1,Measured by hand in May.,\n2,Revised,\n",
    "footnotes beside an unused column": "x,z,y\n"
    + lines("{x},a,{y}")
    + "\nNotes\n1,Measured by hand in May.\n2,Revised\n",
    "a legend": f"{PLAIN}\nSpecial value\n:,not available\n\nAvailable flags:\np,provisional\n",
    "a databank's footer": f"{PLAIN},,\n,,\nData from database: Indicators,,\nLast Updated: 12/16/2024,,\n",
    "a copyright line": f"From the 202401 base.\n\n,x,y\n{lines('{year},  {x},  {y}')}\nCopyright 2024\n",
    "metadata above": '"Title","Growth"\n"CDID","AB12"\n"Release date","14-03-2024"\n\n' + PLAIN,
    "pages": PAGE.format(1) + lines(ALIGNED, 0, 6) + "\f\n" + PAGE.format(2) + lines(ALIGNED, 6),
    "a repeated header with units": "name,x,y\n,l,cm\n" + lines(ROW, 0, 6) + "name,x,y\n,l,cm\n" + lines(ROW, 6),
    "a station's record": "Heath\nLocation 5078E 1767N, Lat 51.479, 25m amsl\nEstimated data is marked with a *.\n"
    "   yyyy  mm    x      y    sun\n            degC     mm  hours\n"
    + lines("   {year}  {k:2}  {x:3}  {y:5}    ---", 0, 10)
    + lines("   {year}  {k:2}  {x:3}  {y:5}  178.2#  Provisional", 10)
    + "Site closed\n",
    "a remark on every row": "year x y\n" + lines("{year} {x} {y} ok"),
    "a remark of several words": "year x y\n"
    + lines("{year} {x} {y}", 0, 5)
    + lines("{year} {x} {y} new gauge from 3 May", 5, 6)
    + lines("{year} {x} {y}", 6),
    "a last column that is mostly blank": "x y note\n" + lines("{x} {y}", 0, 10) + lines("{x} {y} wet", 10),
    "a commented header": "# Readings, by hand\n#\n# year  x  y\n" + lines("{year} {x} {y}"),
    "comments among the rows": "x,y\n" + lines("{x},{y}", 0, 6) + "# battery changed\n" + lines("{x},{y}", 6),
    "row names in spaces": "x y\n" + lines("{k} {x} {y}"),
    "row names in commas": "x,y\n" + lines("{k},{x},{y}"),
    "row names of text": "x\ty\n" + lines("{name}\t{x}\t{y}"),
    "row names and an empty last column": '"x","y","note"\n' + lines('"{k}",{x},{y},'),
    "row names and a last column with gaps": "x\ty\tnote\n"
    + lines("{k}\t{x}\t{y}\t", 0, 9)
    + lines("{k}\t{x}\t{y}\twet", 9),
    "row names of a subset": '"x" "y"\n' + lines('"{year}" {x} {y}'),
    "names with spaces": "plant name   x    y\n" + lines("{name} Lee   {x}   {y}"),
    "NUL bytes": PLAIN.replace("Di", "\0\0Di") + "\0" * 500,
    "UTF-16 with no mark": PLAIN.replace("Bo", "Zoë").replace("\n", "\r\n").encode("utf-16-le"),
    "big-endian UTF-16 with no mark": PLAIN.replace("Bo", "山田").encode("utf-16-be"),
    "headings of sections": "name,x,y\nEurope,,\n" + lines(ROW, 0, 6) + "Asia,,\n" + lines(ROW, 6),
    "M and SD": PLAIN + "\n" + summary("M", MEAN) + summary("SD", SD),
    "n first": PLAIN + "n,12,12\n" + summary("Mean", MEAN) + summary("SD", SD),
    "Min and Max": PLAIN + summary("Min", min) + summary("Max", max),
    "a median first": PLAIN + summary("Median", statistics.median) + summary("Mean", MEAN),
    "a titled summary": PLAIN + "\nSummary\n" + summary("Mean", MEAN) + summary("Std. Dev.", SD),
    "a description": f"{PLAIN}count,12,12\n{summary('mean', MEAN)}{summary('std', SD)}"
    "min,2,7.1\n50%,10,23.35\nmax,19,43.3\n",
    "a count alone": PLAIN + "N,12,12\n",
    "an SD alone": PLAIN + summary("SD", SD),
    "numbered questions": 'id,x,y\nId,1. Age,2. Height\n"{""I"":""a""}","{""I"":""b""}","{""I"":""c""}"\n' + lines(ROW),
    "Max above the total": PLAIN.replace("Lu", "Max") + summary("Total", sum),
    "each group's M and SD": grouped(("M", MEAN), ("SD", SD)),
    "each group's average": grouped(("Average", MEAN)),
    "each group's median": grouped(("Median", statistics.median)),
    "each group's Min and Max": grouped(("Min", min), ("Max", max)),
    "group means with no label": grouped(("", MEAN)),
    "group statistics in any language": grouped(("Antal", len), ("Medel", MEAN), ("Spridning", SD)),
    "each group's mean and RSD": grouped(("Mean", MEAN), ("%RSD", rsd)),
    "the same with no label": grouped(("", MEAN), ("", rsd)),
    "subtotals within subtotals": "name,x,y\n"
    + "".join(
        "".join(lines(ROW, k, k + 3) + summary("", sum, k, k + 3) for k in (a, a + 3)) + summary("", sum, a, b)
        for a, b in HALVES
    ),
    "groups of one": "name,x,y\n"
    + "".join(lines(ROW, a, b) + summary("", sum, a, b) for a, b in ((0, 1), (1, 5), (5, 8), (8, 9), (9, 12))),
    "a row in no group": "name,x,y\n"
    + lines(ROW, 0, 1)
    + "".join(lines(ROW, a, b) + summary("", MEAN, a, b) for a, b in ((1, 5), (5, 8), (8, 12))),
    "commented names and units": "#YY x y\n#yr m/s degC\n" + lines("{year} {x} {y}"),
    "a logger's longer first line": "TOA5,Mast,CR1000,Std\nname,x,y\n,l,cm\n" + lines(ROW),
    "row names from 0": "x y\n" + "".join(f"{k} {x} {y}\n" for k, (x, y) in enumerate(RIGHT)),
    "means above their groups": "name,x,y\n"
    + "".join(summary(f"Class {a}", MEAN, a, b) + lines(ROW, a, b) for a, b in HALVES),
    "subtotals in any language": grouped(("小計", sum)),
    "subtotals with no label": grouped(("", sum)),
    "totals above their groups": "name,x,y\n"
    + "".join(summary(f"Region {a}", sum, a, b) + lines(ROW, a, b) for a, b in HALVES),
    "a total that only another column bears out": "name,x,y,n\n" + lines(ROW + ",10") + "Total,9.9,25,120\n",
    "five numbers": PLAIN + "Min,2,7.1\nQ1,5.75,14.975\nMedian,10,23.35\nQ3,14.5,32.6\nMax,19,43.3\nRange,17,36.2\n",
    "Q1 under each Min and Max": grouped(("Min", min), ("Max", max)).replace("Ann", "Q1").replace("Gus", "Q1"),
    "Range under a mean": grouped(("Mean", MEAN)).replace("Gus", "Range"),
    "CV under a subtotal": grouped(("Subtotal", sum)).replace("Gus", "CV"),
    "each group's total and n": grouped(("Total", sum), ("n", len)),
    "each group's median, then the table's": grouped(("Median", statistics.median))
    + summary("Median", statistics.median),
    "means and RSDs above their groups": "name,x,y\n"
    + "".join(summary("Mean", MEAN, a, b) + summary("%RSD", rsd, a, b) + lines(ROW, a, b) for a, b in HALVES),
    "a group of one under a section's total": "name,x,y\n"
    + "".join(
        "".join(lines(ROW, *part) + summary("Plot total", sum, *part) for part in ((a, k), (k, b)))
        + summary("Field total", sum, a, b)
        for a, k, b in ((0, 3, 6), (6, 7, 12))
    ),
    "Average and SD under ratings of Average": "rating,x,y\n"
    + lines("Average,{x},{y}")
    + summary("Average", MEAN)
    + summary("SD", SD),
    "Total and Average under ratings of Average": "rating,x,y\n"
    + lines("Average,{x},{y}")
    + summary("Total", sum)
    + summary("Average", MEAN),
    "CV under a mean": grouped(("Mean", MEAN)).replace("Gus", "CV"),
    "IQR under a median": grouped(("Median", statistics.median)).replace("Gus", "IQR"),
    "spread and shape": PLAIN
    + summary("Mean", MEAN)
    + summary("CV", lambda values: rsd(values) / 100)
    + summary("IQR", stats.iqr)
    + summary("Skewness", lambda values: stats.skew(values, bias=False))
    + summary("Kurtosis", lambda values: stats.kurtosis(values, bias=False)),
    "Min and Max first": "name,x,y\n" + summary("Min", min) + summary("Max", max) + lines(ROW),
    "M and SD among the sexes": "sex,x,y\n" + lines("M,{x},{y}") + summary("M", MEAN) + summary("SD", SD),
    "a rating of Average above the total": PLAIN.replace("Lu", "Average") + summary("Total", sum),
    "four statistics with no label above their groups": "name,x,y\n"
    + "".join("".join(summary("", f, a, b) for f in (MEAN, SD, min, max)) + lines(ROW, a, b) for a, b in HALVES),
    "a film called Total Recall": PLAIN.replace("Di", "Total Recall") + summary("Total", sum),
}


@pytest.mark.parametrize("name", READ)
def test_the_rows_of_data_and_no_others_are_read(tmp_path, name):
    assert pairs(used(saved(tmp_path, READ[name]))) == RIGHT


LAST, FIRST, EXCLUDE = "data.last_row", "data.first_row", "exclude.rows"
SETTLED = {
    "two titled tables": (f"Heights\n{PLAIN}\nCounts\nname,x,y\n{OTHER}", LAST),
    "the second of them": (f"Counts\nname,x,y\n{OTHER}\nHeights\nname,y,x\n{lines('{name},{y},{x}')}", FIRST),
    "a second title and no header": (f"{PLAIN}\nPer cent change\n{OTHER}", LAST),
    "padded panels": (f"name,x,y\nMales,,\n{lines(ROW)}Females,,\n{OTHER}", LAST),
    "another header": (f"{PLAIN}\nname,pots,seeds\n{OTHER}", LAST),
    "other units": (f"name,x,y\n,l,cm\n{lines(ROW)}name,x,y\n,gal,in\n{OTHER}", LAST),
    "titles that are years": (f"2020\n{PLAIN}\n2021\nname,x,y\n{OTHER}", LAST),
    "titles of two cells": (f"Site,A,\n{PLAIN}Site,B,\nname,x,y\n{OTHER}", LAST),
    "a row of formats": ("name,x,y\n5s,14n,10s\n" + lines(ROW), FIRST),
    "titles in comments": (f"# Run 1\n{PLAIN}# Run 2\nname,x,y\n{OTHER}", LAST),
    "a first table with unlabelled totals": (f"{PLAIN}{summary('', sum)}\nCounts\n{OTHER}", LAST),
    "a remark between rows": ("x,y\n" + lines("{x},{y}", 0, 6) + "gauge moved\n" + lines("{x},{y}", 6), EXCLUDE),
    "an unlabelled mean and SD": (PLAIN + summary("", MEAN) + summary("", SD), LAST),
    "unlabelled extremes": (PLAIN + summary("", min) + summary("", max), LAST),
    "statistics in any language": (PLAIN + "Anzahl,12,12\n" + summary("Schnitt", MEAN) + summary("Streuung", SD), LAST),
    "an unlabelled total and mean": (PLAIN + summary("", sum) + summary("", MEAN), LAST),
    "unlabelled subtotals and their total": (grouped(("", sum)) + summary("", sum), LAST),
    "a statistic of no known kind after each mean": (grouped(("Mean", MEAN), ("Gini", lambda v: v[0] / 50)), EXCLUDE),
    "a CV that is wrong": (PLAIN + summary("Mean", MEAN) + "CV,40,45\n", LAST),
    "an unlabelled total over the least row": ("name,x,y\n" + summary("", sum) + lines(ROW), FIRST),
    "a CV alone": (PLAIN + summary("CV", rsd), LAST),
    "an unlabelled median": (PLAIN + summary("", statistics.median), LAST),
    "each group's unlabelled median": (grouped(("", statistics.median)), EXCLUDE),
    "each group's unlabelled extremes": (grouped(("", min), ("", max)), EXCLUDE),
    "a stale first subtotal with its group's name": (
        "name,x,y\n"
        + lines(ROW, 0, 4)
        + "A total,1,1\n"
        + "".join(lines(ROW, a, a + 4) + summary("B total", sum, a, a + 4) for a in (4, 8)),
        EXCLUDE,
    ),
    "a stale total": (PLAIN + "Total,100,250\n", LAST),
    "rows under a lone total": ("name,x,y\n" + lines(ROW, 0, 7) + summary("Total", sum, 0, 7) + lines(ROW, 7), EXCLUDE),
    "Max under a lone total": (
        "name,x,y\n" + lines(ROW, 0, 11) + summary("Total", sum, 0, 11) + lines("Max,{x},{y}", 11),
        EXCLUDE,
    ),
    "a stale total among the rows": ("name,x,y\n" + lines(ROW, 0, 7) + "Total,50,99\n" + lines(ROW, 7), EXCLUDE),
    "every subtotal stale": (grouped(("Total", lambda values: sum(values) + 9)), EXCLUDE),
    "a stale Min and Max": ("name,x,y\n" + lines(ROW, 0, 7) + "Min,1,1\nMax,50,99\n" + lines(ROW, 7), EXCLUDE),
    "a total first": ("name,x,y\n" + summary("England", sum) + lines(ROW), FIRST),
    "one unlabelled subtotal": (
        "name,x,y\n" + lines(ROW, 0, 9) + summary("North", sum, 0, 9) + lines(ROW, 9),
        LAST + "|" + EXCLUDE,
    ),
    "means of few digits, with no name": (PLAIN + ",10,24\n", LAST),
    "the same at the top": ("name,x,y\n,10,24\n" + lines(ROW), FIRST),
    "one unlabelled mean": (
        "name,x,y\n" + lines(ROW, 0, 7) + summary("North", MEAN, 0, 7) + lines(ROW, 7),
        EXCLUDE,
    ),
    "a wider second table": (f"{PLAIN}\nCounts\nname,a,b,c\n{lines(ROW + ',3')}", LAST),
    "an unknown statistic last": (PLAIN + summary("Medel", MEAN) + summary("s", SD) + "Skevhet,0.1,0.2\n", LAST),
    "a stale mean": (
        "name,x,y\n"
        + "".join(lines(ROW, a, a + 4) + (summary("Mean", MEAN, a, a + 4) if a else "Mean,1,1\n") for a in (0, 4, 8)),
        EXCLUDE,
    ),
    "a mean first": ("name,x,y\n" + summary("England", MEAN) + lines(ROW), FIRST),
    "a logger's code": (PLAIN + "Mo,4,-999.25\n", "data.missing"),
    "a grid's fill values": (PLAIN + "Mo,4,9.96921e36\nNed,5,-1e30\n", "data.missing"),
    "a stale subtotal": (
        "name,x,y\n"
        + "".join(
            lines(ROW, a, a + 3) + (summary("Sum", sum, a, a + 3) if a != 3 else "Sum,1,1\n") for a in (0, 3, 6, 9)
        ),
        EXCLUDE,
    ),
    "a short last row": ("year x y\n" + lines("{year} {x} {y}") + "2013 20\n", LAST),
    "a shifted row": ("name,x,y\n" + lines(ROW, 0, 6) + "Lee, Ann,4,9\n" + lines(ROW, 6), EXCLUDE),
    "a code for missing": (PLAIN + "Mo,4,-999\nNed,-99.99,9\n".replace("-99.99", "-999"), "data.missing"),
    "two codes": (PLAIN + "Mo,4,-99.99\nNed,7,9999\n", "data.missing"),
    "flags": ("name,x,y\n" + lines(ROW, 0, 9) + lines(ROW + "p", 9, 11) + lines(ROW + "#", 11), "data.flags"),
    "flags after a space": ("name,x,y\n" + lines(ROW, 0, 9) + lines(ROW + " ep", 9), "data.flags"),
    "a flag on every value": ("name,x,y\n" + lines(ROW + "*"), "data.flags"),
}


@pytest.mark.parametrize("name", SETTLED)
def test_a_refusal_s_advice_gives_the_right_rows(tmp_path, name):
    content, key = SETTLED[name]
    data = {"file": saved(tmp_path, content)}
    with pytest.raises(DataError) as refusal:
        used(data)
    assert pairs(used(**followed(str(refusal.value), key.split("|")[-1], data))) == RIGHT


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (lines("{x} {y}"), ["x", "y"]),
        ("Trial 4, by hand\n" + lines("{name},{x},{y}"), ["name", "x", "y"]),
        (",y\n" + lines("{x},{y}"), ["x"]),
        (",,y\n" + lines("{name},{x},{y}"), ["name", "x", "y"]),
        ("y z\n" + lines("{year} {x} {y} 1"), ["year", "x"]),
        ("x\ty\tnote\n" + lines("{k}\t{x}\t{y}\t"), ["row", "x", "y", "note"]),
        ("x y total rain\n" + lines("{x} {y} 1"), ["x", "y", "total rain"]),
        ("x y\n" + lines("{year} {x} {y}"), ["year", "x", "y"]),
    ],
)
def test_columns_with_no_names_need_them(tmp_path, content, names):
    file = saved(tmp_path, content)
    with pytest.raises(DataError, match=r"data\.names"):
        used(file)
    assert pairs(used({"file": file, "names": names})) == RIGHT


def test_too_few_names_are_refused(tmp_path):
    with pytest.raises(DataError, match="2 names, but the rows have 3 cells"):
        used({"file": saved(tmp_path, lines("{k} {x} {y}")), "names": ["x", "y"]})


@pytest.mark.parametrize(
    "content",
    [
        "x,y,rating\n1,2,Poor\n3,6,Good\n2,4,Average\n4,7,Good\n5,11,Great\n",
        "rating,x,y\nPoor,1,2\nGood,3,6\nGood,2,4\nAverage,2,4\nGreat,5,11\n",
        "x,y,rating\n1,2,Poor\n3,6,Good\n5,7,Good\n3,5,Good\n3,5,Average\n",
        "sex,x,y\nF,1,2\nF,3,6\nF,5,7\nF,3,5\nM,3,5\n",
        "sex,x,y\nM,3,4\nM,1,1\nM,4,6\nM,4,5\nM,4,6\nAverage,3.2,4.4\n",
        "note,x,y\nwet,1,2\n,3,6\n,5,7\nwet,3,5\n,3,5\n",
        "x,y\n1,2\n2,3\n3,5\n4,9\n5,9\n",
        "x,y\n0,0\n1,3\n2,6\n3,9\n4,12\n",
    ],
)
def test_a_row_that_matches_by_chance_is_data(tmp_path, content):
    assert len(used(saved(tmp_path, content))) == 5


@pytest.mark.parametrize(
    "rows",
    [
        [(1 + k // 6, 40 + 3 * (k // 6)) for k in range(60)],  # one value for each subject
        [(k % 97, 2 * (k % 97) + k % 7) for k in range(4000)],  # a series that passes through its own mean
        [(k % 4 - 2, k // 4) for k in range(400)],
        [(0, 0)] * 40 + [(0, 812.5), (0, 812.5)] + [(x * 100, y * 100) for x, y in RIGHT],
        [*RIGHT[:3], RIGHT[0], RIGHT[2], *RIGHT[3:]],  # copies of the least and the greatest so far
        [(9, 6), (9, 6), (8, 6), (9, 3), (9, 3), (8, 3), (8, 3), (7, 5), (8, 5), (9, 6), (0, 2)],
    ],
)
def test_rows_that_repeat_are_data(tmp_path, rows):
    assert len(used(saved(tmp_path, "x,y\n" + "".join(f"{x},{y}\n" for x, y in rows)))) == len(rows)


@pytest.mark.parametrize("per_year", [2, 3, 4, 12])
@pytest.mark.parametrize("step", [1, -1])
def test_evenly_spaced_times_are_no_means(tmp_path, per_year, step):
    times = [round(1960 + k / per_year, 2) for k in range(1, 400)][::step]
    file = saved(tmp_path, "x,y\n" + "".join(f"{'abc'[k % 3]},{time}\n" for k, time in enumerate(times)))
    assert used(file).columns["y"].values.tolist() == times


def test_a_repeated_design_is_never_left_out_unasked(tmp_path):
    file = saved(
        tmp_path, "x,y\n" + "".join(f"{'ab'[k % 2]},{10 * k + at}\n" for k in range(30) for at in (1, 1, 3, 3, 2))
    )
    with pytest.raises(DataError, match="totals_row to false"):
        used(file)
    assert len(used({"file": file, "totals_row": False})) == 150


def test_rows_under_a_total_can_be_cut_off_instead(tmp_path):
    file = saved(tmp_path, PLAIN + summary("Total", sum) + "Target,130,300\n")
    with pytest.raises(DataError, match=r"data\.last_row: 13"):
        used(file)
    assert pairs(used({"file": file, "last_row": 13})) == RIGHT


def test_an_unlabelled_mean_above_one_row_of_no_known_kind_stops_the_build(tmp_path):
    rows = [[2.98, 50], [2.49, 75], [2.4, 78], [4.08, 39], [2.75, 74], [2.72, 46], [2.23, 50], [2.79, 20]]
    named = "".join(f"{name},{x},{y}\n" for name, (x, y) in zip(NAMES, rows, strict=False))
    file = saved(tmp_path, f"name,x,y\n{named},2.81,54\n,9.14,7.7\n")
    with pytest.raises(DataError, match=r"row 10.*data\.last_row: 9"):
        used(file)
    assert pairs(used({"file": file, "last_row": 9})) == rows


def test_long_groups_with_no_label_under_a_group_of_one(tmp_path):
    groups = [[[3 + k * k % 89, 5 + k**3 % 97] for k in range(a, b)] for a, b in ((1, 2), (2, 62), (62, 75))]
    rows = (row for group in groups for row in [*group, map(sum, zip(*group, strict=True))])
    file = saved(tmp_path, "x,y\n" + "".join(f"{x},{y}\n" for x, y in rows))
    assert pairs(used(file)) == [row for group in groups for row in group]


def test_totals_that_the_config_asks_for_are_data(tmp_path):
    rows = "".join(f"F,{x},{y}\nM,{x + 1},{y}\nAll,{2 * x + 1},{2 * y}\n" for x, y in RIGHT)
    file = saved(tmp_path, f"sex,x,y\n{rows}")
    assert (len(used(file)), len(used(file, where={"sex": "All"}))) == (24, 12)


@pytest.mark.parametrize("first", ["Mo,absent,absent", "Mo,4,absent", ",absent,absent"])
def test_a_first_row_of_words_is_not_the_units(tmp_path, first):
    file = saved(tmp_path, f"name,x,y\n{first}\n{lines(ROW)}")
    with pytest.raises(DataError, match=r"row 2.*'absent'.*data\.missing"):
        used(file)
    table = used({"file": file, "missing": "absent"})
    assert (pairs(table), table.columns["y"].unit, table.rows_dropped) == (RIGHT, None, 1)


def test_units_come_from_the_row_under_the_header(tmp_path):
    table = used(saved(tmp_path, "name,x,y\n,litres,(cm)\n" + lines(ROW)))
    assert [table.columns[name].unit for name in "xy"] == ["litres", "cm"]


def test_a_dash_or_a_code_can_be_given_its_value(tmp_path):
    data = {"file": saved(tmp_path, PLAIN + "Mo,1,-\nNed,2, $-   \nOz,3,999\n"), "values": {"-": 0}}
    for _ in range(2):
        with pytest.raises(DataError) as refusal:
            used(data)
        data["values"] |= followed(str(refusal.value), "data.values", data)["data"]["values"]
    assert pairs(used(data))[12:] == [[1, 0], [2, 0], [3, 999]]


def days_file(folder, form, start, step):
    days = [start + timedelta(step * k) for k in range(12)]
    return saved(folder, "x,y\n" + "".join(f"{day:{form}},{y}\n" for day, y in zip(days, Y, strict=True)))


@pytest.mark.parametrize("form", ["%y/%m/%d", "%y.%m.%d", "%y-%m-%d 06:00", "%Y%m%d"])
@pytest.mark.parametrize("step", [1, 30])
def test_dates_with_the_year_first_are_never_taken_for_others(tmp_path, form, step):
    data = {"file": days_file(tmp_path, form, date(2024, 3, 21 if form == "%Y%m%d" else 11), step)}
    with pytest.raises(DataError) as refusal:
        used(data)
    days = used(**followed(str(refusal.value), "data.date_format", data)).columns["x"].values
    assert (days - days[0]).tolist() == [step * k for k in range(12)]


@pytest.mark.parametrize("step", [1, 7, 30, 91])
def test_ordinary_day_first_dates_build(tmp_path, step):
    days = used(days_file(tmp_path, "%d/%m/%y", date(2021, 3, 19), step)).columns["x"].values
    assert (days - days[0]).tolist() == [step * k for k in range(12)]


def test_months_written_as_numbers(tmp_path):
    data = {"file": saved(tmp_path, "x,z,y\n202311,1,1\n202312,4,3\n202401,2,2\n202402,3,7\n")}
    with pytest.raises(DataError, match="dates such as 202311") as refusal:
        used(data)
    days = used(**followed(str(refusal.value), "data.date_format", data)).columns["x"].values
    assert (days - days[0]).tolist() == [0, 30, 61, 92]
    assert len(used(data, predictors="z", time="x")) == 4


def test_only_the_cells_of_wanted_rows_are_judged(tmp_path):
    file = saved(tmp_path, f"{PLAIN}Mo,oops,3\nNed,4,-999\n")
    assert pairs(used(file, exclude={"rows": [14, 15]})) == RIGHT
    assert pairs(used(file, where={"name": NAMES})) == RIGHT
    with pytest.raises(DataError, match="'oops'"):  # a filter cannot pass over a cell that it cannot read
        used(file, where={"x": {"max": 100}}, exclude={"rows": [15]})


@pytest.mark.parametrize(
    ("levels", "warned"),
    [
        (["St. Ives", "St Ives"], True),
        (["North-East", "North East"], True),
        (["A+", "A-", "A"], False),
        (["1-2", "12+"], False),
    ],
)
def test_levels_that_differ_only_in_punctuation(tmp_path, levels, warned):
    file = saved(tmp_path, "x,y\n" + "".join(f"{levels[k % len(levels)]},{y}\n" for k, y in enumerate(Y)))
    assert any("punctuation" in each for each in selected(file).warnings) == warned


def test_columns_named_by_years(tmp_path):
    header = "Country,1990,2000,2010\n"
    content = f"Source,Indicators\n\n{header}{lines(ROW + ',1', 0, 6)}{header}{lines(ROW + ',1', 6)}"
    assert pairs(used(saved(tmp_path, content), response="2000", predictors="1990"), "1990", "2000") == RIGHT


def test_missing_rows_name_their_columns_and_lost_levels(tmp_path):
    file = saved(tmp_path, "g,x,y\na,1,2\nb,2,5\na,3,3\nc,4,\nb,,\n")
    (part,) = used(file, predictors=["x", "g"]).left_out
    assert (part.lacking, part.levels) == ((("y", 2), ("x", 1)), (("g", ("c",)),))


def test_means_and_sds_among_small_ratings_are_left_out(tmp_path):
    content = (
        "name,x,y\nPoor,4,2\nGreat,1,3\nGreat,3,2\nPoor,6,5\nAverage,1,6\nGreat,4,6\nCount,6,6\nM,3.2,4.0\nSD,1.9,1.9\n"
        "Average,6,3\nPoor,3,2\nGreat,3,4\nCount,3,3\nM,4.0,3.0\nSD,1.7,1.0\n"
        "Good,3,2\nGreat,5,6\nCount,2,2\nM,4.0,4.0\nSD,1.4,2.8\nCount,11,11\nM,3.5,3.7\nSD,1.7,1.7\n"
    )
    assert used(saved(tmp_path, content)).rows.tolist() == [2, 3, 4, 5, 6, 7, 11, 12, 13, 17, 18]


def test_an_unlabelled_sum_stops_a_model_with_one_column_of_numbers(tmp_path):
    with pytest.raises(DataError, match="last_row to 6"):
        used(saved(tmp_path, "x,y\na,1\nb,2\na,3\nb,4\na,5\nc,15\n"))


def test_quarters_are_no_quartiles(tmp_path):
    rows = "Q1,40,29 Q2,20,20 Q3,62,38 Q4,62,51 Q1,30,29 Q2,20,20 Q3,40,38 Q4,58,54 Q1,30,29"
    assert len(used(saved(tmp_path, "quarter,x,y\n" + rows.replace(" ", "\n")))) == 9


def test_ratings_that_match_here_and_there_are_data(tmp_path):
    scores = "Great,1 Poor,5 Average,3 Good,2 Good,6 Average,4 Poor,1 Average,6 Good,2 Average,3"
    assert len(used(saved(tmp_path, "x,y\n" + scores.replace(" ", "\n")))) == 10
    rows = "".join(f"{'ab'[k % 2]},{row}\n" for k, row in enumerate(scores.split()))
    assert len(used(saved(tmp_path, f"x,rating,y\n{rows}"))) == 10


def test_a_mistyped_first_row_beside_a_response_of_yes_and_no_is_not_a_header(tmp_path):
    with pytest.raises(DataError, match="row 2, column 'x'"):
        used(saved(tmp_path, "name,x,y\nAnn,about 1.5,no\nBo,2,no\nCy,3,yes\nDi,4,no\nEd,5,yes\nFlo,6,yes\n"))
