import csv
import io
import re

import numpy as np
import pdfplumber
import pikepdf
import pytest

import reportgen
from tests.support import FIVE, LINE, MODELS, RIVER, build, sample_frame, snapshot

pytestmark = pytest.mark.usefixtures("either_way")
CLASS = {**RIVER, "template": "worksheet", "worksheet": {"questions": ["line"]}}
COARSE = {"x": [1, 1, 2, 2, 3], "y": [2, 4, 5, 8, 9]}


def student_tables(folder):
    tables = {}
    for path in sorted((folder / "built/out/students").glob("*.html")):
        table = re.search(r'data-table="fit".*?</table>', path.read_text(), re.S)[0]
        tables[path.stem] = [
            tuple(re.findall(r"<td[^>]*>([-\d.]+)", row.replace("−", "-"))[:2]) for row in table.split("<tr")[2:-1]
        ]
    return tables


def test_each_student_s_data_is_new_and_like_the_teacher_s(tmp_path):
    build(tmp_path, {**CLASS, "variants": {"count": 30, "seed": 1}}, "html")
    tables = student_tables(tmp_path)
    with (tmp_path / "built/out/keys/answers.csv").open(encoding="utf-8-sig") as file:
        answers = {row["student"]: row for row in csv.DictReader(file)}
    assert len({frozenset(rows) for rows in tables.values()}) == len(answers) == 30
    for student, rows in tables.items():
        assert all(re.fullmatch(r"\d+\.\d", cell) for row in rows for cell in row)
        x, y = np.array(rows, dtype=float).T
        assert (len(x), x.min(), x.max()) == (10, pytest.approx(23.1, abs=4.5), pytest.approx(52.5, abs=4.5))
        assert (y.min(), y.max()) == pytest.approx((10.5, 24.9), abs=2.2)
        assert np.corrcoef(x, y)[0, 1] == pytest.approx(0.934, abs=0.025)
        assert float(answers[student]["slope"]) == pytest.approx(np.polyfit(x, y, 1)[0], abs=5.1e-4)


def test_coarse_data_still_gives_every_student_their_own(tmp_path):
    build(tmp_path, {**CLASS, **LINE, "data": {"columns": FIVE}, "variants": {"count": 60}}, "html")
    assert len({tuple(sorted(rows)) for rows in student_tables(tmp_path).values()}) == 60


@pytest.mark.parametrize("model", ["repeats", "origin", "weighted", "logs", "interaction", "dates"])
def test_other_kinds_of_model(tmp_path, model):
    config = {"response": "y", **MODELS[model], "template": "worksheet", "compare": []}
    teacher = build(tmp_path / "teacher", config, data=sample_frame(0, 15)).analyses[0]
    for (student,) in build(tmp_path, config | {"variants": {"count": 3}}, data=sample_frame(0, 15)).results.values():
        assert student["r_squared"] == pytest.approx(teacher["r_squared"], abs=0.0401)
        assert student["r_squared"] != teacher["r_squared"]


def test_a_sheet_survives_changes_to_the_roster(tmp_path):
    config = {**CLASS, "variants": {"roster": tmp_path / "names.txt", "seed": 5}}
    (tmp_path / "names.txt").write_text("Name\nStudent B\n../C\n=D\n")
    build(tmp_path, config, "html")
    before = snapshot(tmp_path / "built/out")
    assert b"'=D" in before["keys/answers.csv"]
    (tmp_path / "names.txt").write_text("Student A\nStudent B\n")
    build(tmp_path, config, "html", force=True)
    after = snapshot(tmp_path / "built/out")
    assert after["students/Student B.html"] == before["students/Student B.html"]
    assert sum(name.startswith("superseded/students/") for name in after) == 4


def test_a_name_listed_twice_is_refused(tmp_path):
    (tmp_path / "names.txt").write_text("A\nB\nA\n")
    with pytest.raises(reportgen.DataError, match="'A' is listed more than once"):
        build(tmp_path, {**CLASS, "variants": {"roster": tmp_path / "names.txt"}})


def test_each_booklet_holds_its_own_folder_s_pages_and_the_students_one_no_key(tmp_path):
    def pages(*paths):
        texts = (page.extract_text() for path in paths for page in pdfplumber.open(io.BytesIO(path.read_bytes())).pages)
        return list(filter(None, texts))

    build(tmp_path, {**CLASS, "variants": {"count": 2}}, "pdf")
    students, keys = (tmp_path / "built/out" / name for name in ("students", "keys"))
    for folder in (students, keys):
        assert pages(folder / "all.pdf") == pages(folder / "01.pdf", folder / "02.pdf")
    assert "answer key" in pages(keys / "all.pdf")[0] and "answer key" not in "".join(pages(students / "all.pdf"))


def test_the_booklet_starts_each_student_on_a_fresh_sheet(tmp_path):
    config = {**CLASS, "worksheet": {"questions": ["suitability"]}, "variants": {"count": 3}}
    build(tmp_path, config, "pdf")
    booklet = tmp_path / "built/out/students/all.pdf"
    with pdfplumber.open(booklet) as pdf:
        assert [re.findall(r"Sheet (\d+)", page.extract_text()) for page in pdf.pages] == [
            ["01"],
            [],
            ["02"],
            [],
            ["03"],
            [],
        ]
    with pikepdf.open(booklet) as pdf:
        parents = dict(zip(*[iter(pdf.Root.StructTreeRoot.ParentTree.Nums)] * 2, strict=True))
        assert all(parents[page.obj.StructParents][0].Pg.objgen == page.obj.objgen for page in pdf.pages[::2])
    before = booklet.read_bytes()
    build(tmp_path, config | {"variants": {"count": 2}}, "pdf")
    build(tmp_path, config, "pdf")
    assert booklet.read_bytes() == before


def test_students_whose_data_would_collide_draw_again(tmp_path):
    def tables(folder, names):
        (tmp_path / "names.txt").write_text("\n".join(names))
        variants = {"roster": tmp_path / "names.txt"}
        build(tmp_path / folder, {**CLASS, **LINE, "data": {"columns": COARSE}, "variants": variants}, "html")
        return student_tables(tmp_path / folder)

    names = [f"Pupil {first}{second}" for first in "ABCDE" for second in "abcdef"]
    together = tables("together", names)
    assert len({tuple(sorted(rows)) for rows in together.values()}) == len(names)
    assert tables("reversed", names[::-1]) == together
    alone = {name: tables(name, [name])[name] for name in names}
    firsts = [sorted(rows) for rows in alone.values()]
    moved = [name for name in names if together[name] != alone[name]]
    assert len(moved) == len(firsts) - len(set(map(tuple, firsts))) > 0
    assert all(firsts.count(sorted(alone[name])) > 1 for name in moved)
