import json
import resource
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pytest
import xlwt

from reportgen import DataError
from tests.support import FIVE, FIVE_CSV, LINE, build, estimates, read, run, write_config

FRAME = pd.DataFrame(FIVE)
ROWS = [["x", "y"], *FRAME.to_numpy().tolist()]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def save_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("d.xlsx", lambda path: FRAME.to_excel(path, startrow=3, startcol=2)),
        ("d.XLS", save_xls),
        ("d.ods", lambda path: FRAME.to_excel(path, index=False, engine="odf")),
        ("text.xls", lambda path: FRAME.to_csv(path, sep="\t")),
        ("d.parquet", FRAME.to_parquet),
        ("d.json", lambda path: FRAME.to_json(path, orient="records")),
        ("d.json", lambda path: path.write_text(json.dumps({"count": 5, "rows": FRAME.to_dict("records")}))),
        ("d.jsonl", lambda path: FRAME.to_json(path, orient="records", lines=True)),
    ],
)
def test_each_format(tmp_path, name, save):
    save(tmp_path / name)
    assert estimates(read(tmp_path, None, name)) == [1.1, 1.3]


def test_parquet_keeps_short_floats_dates_and_nulls(tmp_path):
    days = [date(2024, 1, day) for day in range(1, 7)]
    pd.DataFrame({"x": days, "y": pd.array([0.2, 0.5, 0.3, 0.8, 0.7, None], "Float32")}).to_parquet(
        tmp_path / "d.parquet"
    )
    found = read(tmp_path, None, "d.parquet")
    assert (estimates(found), found["rows_dropped"]) == ([0.24, 0.13], 1)


def test_the_sheet_with_the_columns_is_chosen(tmp_path):
    stored_as_text = [["Survey"], [], ["x", "y"], ["1", 2], [2, "5"], [3, 3], [4, " 8 "], [5, 7], ["Total", 25]]
    workbook(tmp_path / "d.xlsx", notes=[["read me"]], data=stored_as_text)
    found = read(tmp_path, None, "d.xlsx")
    assert (estimates(found), found["rows_left_out"]) == ([1.1, 1.3], [{"reason": "totals", "count": 1, "rows": [9]}])


def test_two_sheets_with_the_columns_need_a_choice(tmp_path):
    workbook(tmp_path / "d.xlsx", early=ROWS[:4], late=ROWS)
    with pytest.raises(DataError, match=r"'early', 'late'.*data\.sheet"):
        read(tmp_path, None, "d.xlsx")
    assert read(tmp_path, None, "d.xlsx", options={"sheet": "late"})["n"] == 5


def test_a_merged_label_belongs_to_each_of_its_rows(tmp_path):
    labels = ["g", "a", None, None, "b", None]
    book = workbook(tmp_path / "d.xlsx", data=[[label, *row] for label, row in zip(labels, ROWS, strict=True)])
    book.active.merge_cells("A2:A4")
    book.active.merge_cells("A5:A6")
    book.save(tmp_path / "d.xlsx")
    assert read(tmp_path, None, "d.xlsx", predictors=["x", "g"])["n"] == 5


def test_filters_and_exclusions(tmp_path):
    content = "id,day,shop,x,y\n" + "".join(
        f"{name},2024-03-{day:02} 09:30,{shop},{x},{y}\n"
        for name, day, shop, x, y in zip(
            "abcdefghi",
            range(1, 10),
            "eeeeeweee",
            [9, 1, 2, 3, 4, 9, 9, 5, 9],
            [0, 2, 5, 3, 8, 0, 0, 7, 0],
            strict=True,
        )
    )
    (tmp_path / "d.csv").write_text(content)
    config = {"data": tmp_path / "d.csv", **LINE, "id": "id", "exclude": {"ids": ["g", "z"]}}
    config["where"] = {"shop": "e", "day": {"min": "1 week ago", "max": "2024-03-08"}}
    made = build(tmp_path, config, as_of=date(2024, 3, 9))
    assert estimates(made.analyses[0]) == [1.1, 1.3]
    assert [(part["reason"], part["rows"]) for part in made.analyses[0]["rows_left_out"]] == [
        ("filtered", [2, 7, 10]),
        ("excluded", [8]),
    ]
    assert "no row has 'z'" in made.warnings[0]


def far_cell(folder):
    book = workbook(folder / "d.xlsx", data=ROWS)
    book.active["XFD1048576"] = 1
    book.save(folder / "d.xlsx")
    return {"data": "d.xlsx"}


def zip_bomb(folder):
    with (
        zipfile.ZipFile(folder / "d.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(1100):
            part.write(bytes(1 << 20))
    return {"data": "d.xlsx"}


def many_values(folder, count, **keys):
    (folder / "d.csv").write_text("x,y,g\n" + "".join(f"{k},{k % 7},g{k % count}\n" for k in range(3 * count)))
    return {"data": "d.csv", **keys}


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{k}: &a{k} [{', '.join([f'*a{k - 1}'] * 9)}]\n" for k in range(1, 12))
PAST_A_LIMIT = {
    "config size": (lambda folder: "# " + "x" * 1_000_001, "limit of 1,000,000 bytes"),
    "nesting": (lambda folder: "data: " + "[" * 100_000, "nested more than"),
    "a loop of aliases": (lambda folder: "data: &a [*a]", "nested more than"),
    "aliases": (lambda folder: ALIASES, "aliases expanded"),
    "a workbook's size": (zip_bomb, "unpacks to more than"),
    "a sheet's span": (far_cell, "spans more than"),
    "levels": (lambda folder: many_values(folder, 5000, predictors="g"), "too many for a category"),
    "coefficients": (
        lambda folder: many_values(folder, 200, predictors=["g", {"interaction": ["g", "x"]}]),
        "limit of 250",
    ),
    "groups": (lambda folder: many_values(folder, 10_001, by="g"), "limit of 10,000 groups"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_quickly(tmp_path, name):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (15, 15))

    make, message = PAST_A_LIMIT[name]
    config = make(tmp_path)
    if isinstance(config, str):
        (tmp_path / "config.yaml").write_text(config)
    else:
        write_config(tmp_path, **LINE | config)
    done = run(tmp_path, "build", "config.yaml", "--format", "json", preexec_fn=cap)
    assert message in done.stderr
    assert done.returncode in (1, 2)


def test_a_missing_file_suggests_the_near_one(tmp_path):
    (tmp_path / "rivers.csv").write_text(FIVE_CSV)
    with pytest.raises(DataError, match=r"Did you mean 'rivers\.csv'"):
        read(tmp_path, None, "river.csv")


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ({"max": "2024-02"}, 4),
        ({"max": "2024-Q1"}, 6),
        ({"min": "2024-02-01", "max": "1 Mar 2024"}, 4),
        (["2024-01-01"], 2),
    ],
)
def test_a_date_in_a_filter_covers_its_whole_period_by_the_local_clock(tmp_path, rule, count):
    moments = ["01-01T00:00", "01-01T18:00", "02-01T00:00", "02-29T23:00", "03-01T00:00", "03-01T23:30", "04-01T00:00"]
    content = "t,x,y\n" + "".join(f"2024-{moment}+09:00,{k},{k * k}\n" for k, moment in enumerate(moments))
    assert read(tmp_path, content, where={"t": rule})["n"] == count
