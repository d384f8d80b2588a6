"""Text files as people save them give the clean file's result, or a message that names the cause."""

import gzip
import random
from decimal import Decimal

import numpy as np
import pytest

from reportgen import DataError
from reportgen.config.load import load_job
from reportgen.config.source import Source
from reportgen.data.read import read_table
from reportgen.data.table import Needs
from tests.data.support import in_small_blocks
from tests.support import FIVE_CSV, LINE, estimates, read

ROWS = "1,2\n2,5\n3,3\n4,8\n5,7\n"
LABELLED = "item,x,y\na,1,2\nb,2,5\nc,3,3\nd,4,8\ne,5,7\n"
SAME = {
    "classic Mac line ends": FIVE_CSV.replace("\n", "\r"),
    "UTF-16": FIVE_CSV.replace(",", "\t").encode("utf-16"),
    "Windows text": f"Relevé d'été\n{FIVE_CSV}".encode("cp1252"),
    "a sep line": "sep=;\n" + FIVE_CSV.replace(",", ";"),
    "titles": f"Results, 2024\n\nx against y\n{FIVE_CSV}",
    "units": f"x,y\n(cm),kg\n{ROWS}",
    "blank rows": "x,y\n\n1,2\n,\n2,5\n3,3\n4,8\n5,7\n\n",
    "footnotes": f"{FIVE_CSV}\nSource: a survey, 2020\n* provisional\n",
    "a footnote with no gap": f"{FIVE_CSV}Measured by hand in May,\n",
    "trailing delimiters": "x,y\n" + ROWS.replace("\n", ",\n"),
    "case and spaces": f" X ,\u00a0Y\n{ROWS}",
    "aligned": "x    y\n" + ROWS.replace(",", "    "),
    "aligned with spaces in names": "place name   x   y\n"
    + "".join(f"New York   {row.replace(',', '   ')}\n" for row in ROWS.split()),
    "R's row names": '"x" "y"\n' + "".join(f'"{n}" {row.replace(",", " ")}\n' for n, row in enumerate(ROWS.split(), 1)),
    "pipes": "|x|y|\n|---|---|\n" + "".join(f"|{row.replace(',', '|')}|\n" for row in ROWS.split()),
    "a repeated header": "x,y\n1,2\n2,5\nx,y\n3,3\n4,8\n5,7\n",
    "totals": f"{LABELLED}Total,15,25\n",
    "totals first": LABELLED.replace("a,1", "Total,15,25\na,1"),
    "means and SDs": f"{LABELLED}\nMean,3,5\nSD,1.58,2.55\n",
    "subtotals": "item,x,y\na,1,2\nb,2,5\nSubtotal,3,7\nc,3,3\nd,4,8\ne,5,7\nSubtotal,12,18\nTotal,15,25\n",
    "a label in x": f"{FIVE_CSV}Total,25\n",
    "a last row named Max": LABELLED.replace("e,5", "Max,5"),
    "a mess in an unused column": 'x,y,z,z\n1,2,3O,\n2,5,"1,250"\n3,3,"a\nb"\n4,8,01/02/2024\n5,7,NA\n',
    "a rating of Average": "x,y,rating\n1,2,Poor\n2,5,Good\n3,3,Average\n4,8,Average\n5,7,Average\n",
    "a label that many rows share": "sex,x,y\n" + "".join(f"Total,{row}\n" for row in ROWS.split()),
    "a side panel": "x,y,,,\n1,2,,,\n2,5,,,\n3,3,,,\n4,8,,Mean,5\n5,7,,SD,2.55\n",
    "many statistics": f"{LABELLED}Total,15,25\nMean,3,5\nSEM,0.71,1.14\nMax,5,8\n",
    "a group of one": "g,x,y\nA,1,2\nA,2,5\nA Total,3,7\nB,3,3\nB Total,3,3\nC,4,8\nC,5,7\nC Total,9,15\n",
    "a total with a rate": f"{LABELLED}Total,15,4.4\n",
    "numbered columns": LABELLED.replace("\n", "\n(1),(2),(3)\n", 1),
    "units in thousands": f"x,y\n'000,£m\n{ROWS}",
    "psql": " x | y\n---+---\n" + ROWS.replace(",", " | ") + "(5 rows)\n",
    "units on each value": "x,y\n" + ROWS.replace("\n", "kg\n"),
    "currency": 'x,y\n1,$2.00\n2,$5\n3," $3.00 "\n4,$8\n5,$7\n',
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_result_as_from_a_clean_file(tmp_path, name):
    found = read(tmp_path, SAME[name])
    assert (estimates(found), found["n"], found["rows_dropped"]) == ([1.1, 1.3], 5, 0)


def test_a_last_row_of_data_may_sit_at_the_means(tmp_path):
    assert read(tmp_path, f"{FIVE_CSV}3,5\n")["n"] == 6


def test_gzip(tmp_path):
    assert estimates(read(tmp_path, gzip.compress(FIVE_CSV.encode()), "d.csv.gz")) == [1.1, 1.3]


def test_missing_cells_are_counted_with_their_rows(tmp_path):
    found = read(tmp_path, f"{FIVE_CSV}6,n/a\n--,4\n7,#DIV/0!\n8,-999\nNA,NA\n", options={"missing": [-999]})
    assert (found["n"], found["rows_read"]) == (5, 10)
    assert found["rows_left_out"] == [{"reason": "missing", "count": 5, "rows": [7, 8, 9, 10, 11]}]


@pytest.mark.parametrize(
    ("content", "message", "options", "slope"),
    [
        ('x,y\n1,"1,250"\n2,"2,250"\n3,"3,250"\n', "row 2, column 'y'.*data.thousands", {"thousands": ","}, 1000),
        ("x;y\n1;1.250\n2;2.250\n3;3.250\n", "data.decimal", {"decimal": "."}, 1),
        ("x,y\n01/02/2024,1\n02/02/2024,2\n03/02/2024,3\n", "date_format", {"date_format": "%d/%m/%Y"}, 1),
        ("x,y\n24-01-15,1\n24-01-16,2\n24-01-17,3\n", "year first or last", {"date_format": "%y-%m-%d"}, 1),
        (f"{FIVE_CSV}15,25\n", "row 7.*totals_row", {"totals_row": True}, 1.3),
        (f"{LABELLED}Total,6,8.9\n", "labelled 'Total'.*totals_row", {"totals_row": False}, 1.3),
        (f"{FIVE_CSV}6,absent\n", "row 7, column 'y': 'absent'.*data.missing", {"missing": "absent"}, 1.3),
    ],
)
def test_an_ambiguous_file_stops_and_the_named_key_settles_it(tmp_path, content, message, options, slope):
    with pytest.raises(DataError, match=message):
        read(tmp_path, content)
    assert estimates(read(tmp_path, content, options=options))[1] == slope


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y\n1,2\n3O,3\n4,8\n", "row 3, column 'x': '3O' is not a number"),
        (f"{FIVE_CSV}3O,3\n", "'3O' is not a number"),
        ("x,y\n<1,2\n<1,3\n<1,5\n4,8\n", "'<1' is not a number"),
        ("x,x,y\n1,7,2\n2,8,5\n", "columns 1 and 2 are each named 'x'"),
        ("x,y\n1,2\n2,5,5\n3,3\n", "row 3: it has 3 cells"),
        ('x,y,z\n1,2,a\n2,5,"b\n3,3,c\n4,8,d\n5,7,e\n', "row 3: a quote opens"),
        ("x;y\n1;2,5\n2;5.25\n3;3\n", "same decimal mark"),
        ("x,y\n1,20%\n2,0.5\n3,30%\n", "unit"),
        ("x,y\n1,2 kg\n2,500 g\n3,3 kg\n", "unit"),
        ("z  x  y\n9  1  2\n9     5\n9  3  3\n", "row 3: a cell is blank"),
        ("x,y\n1,$900 K\n2,$1.2 M\n3,$2 M\n", "unit"),
        ("x,y\n1,950\n2,1.200\n3,1.450\n", "thousands mark"),
        (f"{LABELLED}Median,3,4\n", "labelled 'Median'"),
        (f"{LABELLED}Total,15,25\nSkew,0,0.1\n", "under a row of totals"),
        (f"{LABELLED},15,5\n", "nothing labels it"),
        (f"{FIVE_CSV}\n3,5\n", "row 8: .*means or other statistics"),
        ("n,x,y\na,1,2\nb,2,5\nc,4,3\nMedia,2.33,3.33\n", "row 5: .*means or other statistics"),
        (f"{FIVE_CSV}15,25\n3,5\n", "row 7: .*nothing labels it"),
        ("n,x,y\nEngland,6,10\na,1,2\nb,2,5\nc,3,3\n", "row 2: .*nothing labels it"),
        ("x,y\n2008-09,1\n2009-10,2\n2010-11,4\n", "span of two years"),
        ("x,y\nJan-24,1\nJan-24,2\nFeb-24,4\nFeb-24,3\n", "looks like a time, a date"),
        ("x,y\n2024-01-01T00:00Z,1\n2024-01-02T00:00+09:00,2\n", "another time zone"),
        ("n,x,y,z\na,1,2,1\n3,5,7\nc,3,3,1\nd,4,8,1\n", "row 3: .*shifted"),
        ("x,y\n<1,<2\n2,5\n3,3\n", "'<2' is not a number"),
        ("x,y\n1,2\n\n2,5\n3,3\n4p,8*\n", "'8\\*' is not a number"),
        ("x,yy\n1,2\n", "no column is named 'y'. Did you mean 'yy'"),
        ("x,y\n1,\n2,\n", "'y' has no values"),
        ("x,y\n1,1e999\n2,3\n", "infinite"),
        ("", "d.csv: the file is empty"),
    ],
)
def test_a_faulty_file_is_never_fitted(tmp_path, content, message):
    with pytest.raises(DataError, match=message):
        read(tmp_path, content)


def test_na_among_labels(tmp_path):
    content = "g,x,y\nNA,1,2\nEU,2,5\nNA,3,3\nEU,4,8\nUS,5,7\nUS,6,6\n"
    with pytest.raises(DataError, match=r"'NA' could be a label.*data\.missing"):
        read(tmp_path, content, predictors=["x", "g"])
    assert read(tmp_path, content, predictors=["x", "g"], options={"missing": []})["n"] == 6
    assert read(tmp_path, f"{content}EU,NA,1\n", predictors=["x", "g"])["n"] == 4


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d-%m-%y",
        "%d %b %Y",
        '"%B %d, %Y"',
        "%d-%b-%y",
        "%Y/%m/%d 00:00",
        "%Y-%m-%dT%H:%M:%SZ",
    ],
)
def test_dates_count_days_from_the_earliest(tmp_path, form):
    days = np.datetime64("2024-03-11") + np.arange(5).astype("timedelta64[D]")
    content = "x,y\n" + "".join(f"{day.item():{form}},{y}\n" for day, y in zip(days, (2, 5, 3, 8, 7), strict=True))
    assert estimates(read(tmp_path, content)) == [2.4, 1.3]


def written(value, generator, mark, groups, dress):
    text = f"{abs(value):,f}".translate(str.maketrans({",": groups, ".": mark}))
    text = dress.format(text)
    return generator.choice(["-{}", "−{}", "({})"] if dress != "{}" else ["-{}"]).format(text) if value < 0 else text


@pytest.mark.parametrize("seed", range(150))
def test_random_tables_in_random_dialects(tmp_path, monkeypatch, seed):
    generator = random.Random(seed)
    in_small_blocks(monkeypatch)
    delimiter, mark = generator.choice(",;\t|"), generator.choice(".,")
    groups = generator.choice(["", "", "", "\u00a0", "'", "," if mark == "." else "."])
    dress = generator.choice(["{}", "{}", "{}", "€{}", "{} %"])
    rows = [
        [
            Decimal(generator.randint(-(10**7), 10**7)).scaleb(-places)
            if row < 3 or generator.random() > 0.03
            else None
            for places in (2, generator.choice([0, 1, 3]))
        ]
        for row in range(generator.choice([5, 40, 400]))
    ]
    gap, ending = generator.choice(["", "NA", "-"]), delimiter * generator.choice([0, 0, 1])
    lines, numbers = [*generator.choice([[], ["Données brutes", ""]]), delimiter.join(["name", "x", "y"])], []
    for row in rows:
        cells = [
            generator.choice(["Zoë", "a;b,c", "x y"]),
            *(gap if value is None else written(value, generator, mark, groups, dress) for value in row),
        ]
        lines += [""] * (generator.random() < 0.01)
        lines.append(delimiter.join(f'"{cell}"' if delimiter in cell else cell for cell in cells) + ending)
        numbers.append(len(lines))
    lines += generator.choice([[], ["", "Source: made up"]])
    encoding = generator.choice(["utf-8", "utf-8-sig", "utf-16", *(["cp1252"] if "−" not in "".join(lines) else [])])
    (tmp_path / "d.csv").write_bytes(generator.choice(["\n", "\r\n", "\r"]).join(lines).encode(encoding))

    job = load_job({"data": tmp_path / "d.csv", **LINE})
    table = read_table(Source(file=tmp_path / "d.csv"), Needs(inferred=("x", "y", "name")), job)
    for place, name in enumerate("xy"):
        np.testing.assert_array_equal(
            table.columns[name].values, [np.nan if row[place] is None else float(row[place]) for row in rows]
        )
    assert table.rows.tolist() == numbers
    assert set(table.columns["name"].levels) <= {"Zoë", "a;b,c", "x y"}


def test_a_large_file_s_dates_read_like_a_small_one_s(tmp_path):
    moments = np.datetime64("2024-01-01T00:00") + np.timedelta64(90, "m") * np.arange(20_000)
    rows = [f"{moment},{k}" if k != 9000 else "NA,1" for k, moment in enumerate(moments)]
    found = read(tmp_path, "\n".join(["x,y", *rows]), sections=["summary"])
    assert (estimates(found), found["rows_dropped"]) == ([0, 16], 1)


def test_a_large_file_keeps_its_row_numbers_and_loses_its_totals(tmp_path):
    rows = [f"a,{k},{2 * k + k % 3}" for k in range(60_000)]
    total = f"Total,{sum(range(60_000))},{sum(2 * k + k % 3 for k in range(60_000))}"
    found = read(tmp_path, "\n".join(["item,x,y", *rows, total, "Source: made up"]), sections=["summary"])
    assert (found["n"], [part["rows"] for part in found["rows_left_out"]]) == (60_000, [[60_003], [60_002]])
    halves = [
        *rows[:30_000],
        f"Subtotal,{sum(range(30_000))},{sum(2 * k + k % 3 for k in range(30_000))}",
        *rows[30_000:],
    ]
    assert read(tmp_path, "\n".join(["item,x,y", *halves]), sections=["summary"])["n"] == 60_000
    rows[30_000] = "a,3O,1"
    with pytest.raises(DataError, match="row 30002, column 'x': '3O'"):
        read(tmp_path, "\n".join(["item,x,y", *rows]))
