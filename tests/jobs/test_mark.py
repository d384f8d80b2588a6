"""Each student's answers are worked here from their data file."""

import csv
import re
import shutil

import numpy as np
import openpyxl
import pytest
from scipy.stats import linregress

import reportgen
from reportgen.config.load import load_job
from reportgen.jobs.mark import mark
from reportgen.jobs.outcome import Listener
from tests.exercises.students import read_csv
from tests.support import LINE, pdf_text, run, snapshot, write_config

DATA = {"x": [2, 4, 5, 7, 7, 10, 11, 13], "y": [45, 61, 51, 69, 64, 83, 83, 100]}
QUESTIONS = [{"ask": "line", "points": 4}, {"ask": "predict", "points": 2}, "r_squared", "suitability"]
EXAM = {"name": "out", "data": {"columns": DATA}, **LINE, "template": "worksheet", "predict": [9], "formats": "html"}
EXAM |= {"worksheet": {"questions": QUESTIONS}, "variants": {"count": 3, "seed": 1}}
COLUMNS = ["slope", "intercept", "prediction_1", "r_squared"]


class Exam:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "built/out"

    def build(self, **keys):
        reportgen.build(write_config(self.folder, **EXAM | keys), output=self.folder / "built")
        return self

    def data(self, student):
        return np.array([[float(row[name]) for row in read_csv(self.out / f"students/{student}.csv")] for name in "xy"])

    def worked(self, student, slope=None):
        """Right, or else carried correctly from this slope."""
        x, y = self.data(student)
        slope = np.polyfit(x, y, 1)[0] if slope is None else slope
        intercept = y.mean() - slope * x.mean()
        return [
            float(f"{each:.4g}") for each in (slope, intercept, intercept + 9 * slope, np.corrcoef(x, y)[0, 1] ** 2)
        ]

    def mark(self, rows, header=("student", *COLUMNS), file="returned.csv", **settings):
        if rows is not None:
            with (self.folder / file).open("w", newline="", encoding="utf-8") as stream:
                csv.writer(stream).writerows([header, *rows])
        job = load_job(self.folder / "config.yaml", settings=settings)
        self.warnings = "\n".join(mark(job, self.folder / file, self.folder / "built", Listener()).warnings)
        return {row["student"]: row for row in read_csv(self.out / "marks/marks.csv")}

    def points(self, answers):
        row = self.mark([["01", *answers]])["01"]
        return [row[name] for name in COLUMNS]

    def edit(self, student, **cells):
        """As a spreadsheet would save it in French, with 1 for 01."""
        rows = [row | (cells if row["student"] == student else {}) for row in read_csv(self.out / "marks/marks.csv")]
        with (self.out / "marks/marks.csv").open("w", newline="", encoding="utf-8") as stream:
            writer = csv.DictWriter(stream, list(rows[0] | cells), delimiter=";")
            writer.writeheader()
            writer.writerows(row | {"student": row["student"].lstrip("0")} for row in rows)

    def page(self, name):
        html = (self.out / f"marks/{name}.html").read_text().partition("<body")[2]
        return " ".join(re.sub(r"<[^>]*>", " ", html).split())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Exam(tmp_path_factory.mktemp("exam")).build().folder


@pytest.fixture
def exam(built, tmp_path):
    return Exam(shutil.copytree(built, tmp_path / "exam"))


def test_a_slip_that_is_carried_through_costs_only_its_own_points(exam):
    right, carried = exam.worked("01"), exam.worked("01", slope=7.25)
    assert exam.points(right) == ["2", "2", "2", "3"]
    assert exam.points(carried) == ["0", "2", "2", "3"]
    assert "Follows from your earlier answer" in exam.page("01")
    assert exam.points([7.25, 50, 50 + 9 * 7.25, right[3]]) == ["0", "0", "2", "3"]
    assert exam.points([7.25, carried[1] + 3, carried[2] + 9, ""]) == ["0", "0", "0", "0"]
    assert exam.points([right[0], 50, right[2], right[3]]) == ["2", "0", "2", "3"]


@pytest.mark.parametrize("given", ["rows", "sums", "deviations", "moments", "anova"])
def test_a_wrong_value_is_followed_through_whatever_was_given(tmp_path, given):
    worksheet = {"given": given, "questions": ["test", "interval"] if given != "anova" else ["anova"]}
    exam = Exam(tmp_path).build(worksheet=worksheet, variants={"count": 1})
    x, y = np.loadtxt(next(exam.out.glob("*/01.csv")), delimiter=",", skiprows=1).T
    slope = np.polyfit(x, y, 1)[0]
    answers = {"slope_std_error": 2, "slope_t": slope / 2, "slope_conf_high": slope + 2.447 * 2}
    if given == "anova":
        answers = {"ss_residual": 60, "residual_variance": 10, "f_statistic": slope**2 * 8 * x.var() / 10}
    row = exam.mark([["01", *(f"{each:.4g}" for each in answers.values())]], ["student", *answers])["01"]
    assert [float(row[name]) > 0 for name in answers] == [False, *[True] * (len(answers) - 1)]


def test_a_line_too_rough_for_years_is_rounded_too_early(tmp_path):
    years = {"x": [2010 + x for x in DATA["x"]], "y": [y / 10 for y in DATA["y"]]}
    exam = Exam(tmp_path).build(data={"columns": years}, predict=[2019], variants=None)
    slope, intercept = (float(f"{each:.3g}") for each in np.polyfit(*years.values(), 1))
    assert exam.points([slope, intercept, round(intercept + 2019 * slope, 2), ""]) == ["2", "2", "0", "0"]
    assert "rounded too early" in exam.page("01")


def test_an_impossible_value_does_not_follow(exam):
    x, y = exam.data("01")
    assert exam.points([2, "", "", 4 * x.var() / y.var()])[3] == "3"
    assert exam.points([9, "", "", 81 * x.var() / y.var()])[3] == "0"


def test_slips_are_named_to_the_student_and_counted_for_the_teacher(exam):
    (x, y), (_, intercept, fitted, r_squared) = exam.data("01"), exam.worked("02")
    rows = [["01", round(np.polyfit(y, x, 1)[0], 3)], ["02", intercept, -intercept, fitted * 10, r_squared**0.5]]
    exam.mark([*rows, ["03", round(exam.worked("03")[0])]])
    assert "x and y swapped" in exam.page("01")
    for slip in ("the answer for “Intercept”", "wrong sign", "decimal point misplaced", "r given for R²"):
        assert slip in exam.page("02")
        assert f"{slip} 1" in exam.page("summary")
    assert "too few significant figures" in exam.page("03")
    assert "(a) Slope 2 0.00 0 0 3 0 0 0" in exam.page("summary")


def test_feedback_has_the_student_s_own_solution_and_nothing_for_the_marker(exam):
    exam.mark([["01", 1], ["02", 1]])
    for student, other in (("01", "02"), ("02", "01")):
        own, others = (f"{np.dot(*exam.data(each)):.0f}" for each in (student, other))
        assert own in exam.page(student)
        assert others not in exam.page(student)
        assert "Accept" not in exam.page(student)


def test_what_cannot_be_read_is_listed_and_not_scored(exam):
    slope, intercept, _, r_squared = exam.worked("01")
    marks = exam.mark([["1", str(slope).replace(".", ","), f"a = {intercept}", "<b>70 or 80", f"{r_squared:.1%}"]])
    assert [marks["01"][name] for name in (*COLUMNS, "question_d", "total")] == ["2", "2", "", "3", "", "7"]
    assert marks["01"]["to_mark"] == "prediction_1 question_d"
    assert "'<b>70 or 80' cannot be read" in exam.warnings
    assert "&lt;b&gt;70 or 80" in exam.page("summary")
    assert "7 out of 11, with 4 still to be marked" in exam.page("01")


def test_an_unquoted_decimal_comma_and_a_misspelt_heading_score_nobody_0(exam):
    (exam.folder / "returned.csv").write_text("Student,Slope,intercpt\n01,4,5,34\n02,4.5,34\n")
    marks = exam.mark(None)
    assert [marks["01"]["slope"], marks["01"]["total"], marks["02"]["intercept"]] == ["", "", ""]
    assert "Did you mean 'intercpt'?" in exam.warnings


def test_unknown_repeated_and_absent_students_are_named(exam):
    right = exam.worked("01")
    marks = exam.mark([["01", *right], ["1", right[0], 5, "", right[3]], ["02", "", "", " "], ["=cmd()", 1]])
    assert [marks["01"][name] for name in COLUMNS] == ["2", "", "2", "3"]
    assert [(student, row["total"]) for student, row in marks.items()] == [("01", "7"), ("02", ""), ("03", "")]
    for said in ("row 5: '=cmd()' is no one", "'01' is listed more than once, in rows 2, 3", "by '02', '03'"):
        assert said in exam.warnings
    assert "'5' disagree, so there is no mark" in exam.warnings
    assert sorted(snapshot(exam.out / "marks")) == ["01.html", "marks.csv", "summary.html"]


def test_a_paper_of_dashes_scores_0_and_an_empty_row_is_an_absence(exam):
    marks = exam.mark([["01", "-", "-", "–", "-"], ["02", "", "", "", ""], ["03", "-"]])
    assert [row["total"] for row in marks.values()] == ["0", "", "0"]
    assert "Nothing was returned by '02'." in exam.warnings
    assert "No answer" in exam.page("01")


def test_rounding_is_not_blamed_for_what_it_cannot_give(exam):
    slope, intercept, fitted, _ = exam.worked("01")
    assert exam.points([slope, intercept + 17, fitted - 23, ""]) == ["2", "0", "0", "0"]
    assert "Likely slip" not in exam.page("01")


def test_answers_from_another_sheet_are_shown_to_the_teacher_alone(exam):
    exam.mark([["01", *exam.worked("01")], ["02", *exam.worked("03")], ["03", *exam.worked("03", slope=7.25)]])
    assert exam.warnings == "The answers of '02' do not fit their own sheet, but all fit '03'."
    assert "Sheet that the answers fit 02 03" in exam.page("summary")
    assert "Wrong" in exam.page("02")
    assert "slip" not in exam.page("02")


def test_a_deduction_does_not_reach_another_question_s_points(tmp_path):
    exam = Exam(tmp_path).build(worksheet={"questions": ["line", "test"]})
    line = linregress(*exam.data("01"))
    rows, header = [["01", line.slope, "-", "-"]], ["student", "slope", "slope_std_error", "slope_t"]
    earned = exam.mark(rows, header)["01"]["total"]
    exam.edit("01", deduct_b="1")
    row = exam.mark(rows, header)["01"]
    assert (row["total"], row["deduct_b"]) == (earned, "-1")
    assert float(earned) > 0


def test_the_words_of_a_test_are_left_to_the_teacher(tmp_path):
    exam = Exam(tmp_path).build(worksheet={"questions": ["test"]})
    line = linregress(*exam.data("01"))
    rows, header = [["01", line.stderr, line.slope / line.stderr]], ["student", "slope_std_error", "slope_t"]
    row = exam.mark(rows, header)["01"]
    assert (row["total"], row["to_mark"]) == ("4", "deduct_a")
    assert "4 out of 4, before your conclusions are checked" in exam.page("01")
    assert "take off, or 0, under deduct_a" in exam.page("summary")
    for typed, total in (("1", "3"), ("-1,5", "2.5"), ("6", "0"), ("0", "4")):
        exam.edit("01", deduct_a=typed)
        for _ in range(2):
            row = exam.mark(rows, header)["01"]
            assert (row["total"], row["to_mark"]) == (total, "")


def test_a_teacher_s_marks_outlast_later_runs(exam):
    rows = [[student, *exam.worked(student)] for student in ("01", "02")]
    exam.mark(rows)
    exam.edit("01", question_d="1,5", slope="1", note="=late")
    for _ in range(2):
        marks = exam.mark([["01", rows[0][1], 0, *rows[0][3:]], rows[1]])
        assert [marks["01"][name] for name in ("slope", "intercept", "total", "note")] == ["1", "0", "7.5", "'=late"]
        assert "7.5 out of 11 " in exam.page("01")
    exam.edit("01", slope="")
    exam.mark(rows)
    exam.edit("02", total="3")
    for _ in range(2):
        assert [row["total"] for row in exam.mark(rows).values()] == ["10.5", "3", ""]
    assert len(snapshot(exam.out / "superseded")) == 3


def test_marks_that_a_new_table_or_exam_does_not_replace_are_kept(exam):
    exam.mark([["01", 1], ["02", 1]])
    before = (exam.out / "marks/marks.csv").read_bytes()
    exam.mark([["02", 1]])
    assert (exam.out / "superseded/marks/marks.csv").read_bytes() == before
    exam.edit("02", question_d="2")
    before = (exam.out / "marks/marks.csv").read_bytes()
    assert exam.build(variants={"count": 3, "seed": 2}).mark([["02", 1]])["02"]["question_d"] == ""
    assert before in snapshot(exam.out / "superseded").values()


def test_an_edit_is_kept_but_not_moved_to_another_question(exam):
    exam.mark([["01", 1]])
    exam.edit("01", question_d="2")
    exam.mark(None)
    before = (exam.out / "marks/marks.csv").read_bytes()
    exam.build(worksheet={"questions": [*QUESTIONS[:3], {"text": "Why?"}]})
    assert exam.mark(None)["01"]["question_d"] == ""
    assert before in snapshot(exam.out / "superseded").values()


@pytest.mark.parametrize(
    "change",
    [
        {"variants.seed": 2},
        {"variants.count": 2},
        {"variants": None},
        {"predict": [8]},
        {"worksheet.questions.0.points": 5},
        {"data.columns.y.0": 46},
    ],
    ids=str,
)
def test_a_config_that_no_longer_gives_the_sheets_is_refused(exam, change):
    before = snapshot(exam.out)
    with pytest.raises(reportgen.OutputError, match="no longer gives the sheets"):
        exam.mark([["01", 1]], **change)
    assert snapshot(exam.out) == before


def test_a_new_title_or_student_is_no_obstacle(exam):
    assert list(exam.mark([["01", 1], ["04", 1]], title="Mended", **{"variants.count": 4})) == ["01", "02", "03"]


def test_a_roster_a_workbook_and_two_exercises(tmp_path):
    (tmp_path / "names.csv").write_text("Name,ID\n=Pupil One,1001\nPupil Two,1002\n")
    exam = Exam(tmp_path).build(variants={"roster": "names.csv"}, analyses=[{}, {"worksheet": {"questions": ["line"]}}])
    key = read_csv(exam.out / "keys/answers.csv")[0]
    book = openpyxl.Workbook()
    book.active.append(list(read_csv(exam.out / "blank-answers.csv")[0]))
    book.active.append([1001, float(key["1_slope"]), None, None, None, float(key["2_slope"])])
    book.save(tmp_path / "returned.xlsx")
    marks = exam.mark(None, file="returned.xlsx")
    assert {student: row["total"] for student, row in marks.items()} == {"'=Pupil One 1001": "4", "Pupil Two 1002": ""}


def test_one_sheet_for_everybody(tmp_path):
    marks = Exam(tmp_path).build(variants=None).mark([["A", np.polyfit(*DATA.values(), 1)[0]], ["B", 1]])
    assert {student: row["total"] for student, row in marks.items()} == {"A": "2", "B": "0"}


def test_the_command_prints_the_feedback(exam):
    (exam.folder / "returned.csv").write_text("student,slope\n2,1\n")
    assert run(exam.folder, "mark", "config.yaml", "returned.csv").returncode == 1
    assert not (exam.folder / "output").exists()
    done = run(exam.folder, "mark", "config.yaml", "returned.csv", "-o", "built", "--format", "pdf")
    assert (done.returncode, "Marked 1 of 3." in done.stdout) == (0, True)
    assert "Sheet 02" in pdf_text(exam.out / "marks/all.pdf")


def test_a_build_names_the_answers_that_could_be_copied_and_still_passes_strict(tmp_path):
    write_config(tmp_path, **EXAM | {"variants": {"count": 6, "seed": 1}})
    done = run(tmp_path, "build", "config.yaml", "--strict")
    keys = read_csv(tmp_path / "output/out/keys/answers.csv")
    accepted = [
        float(own["r_squared_from"]) <= float(other["r_squared"]) <= float(own["r_squared_to"])
        for own in keys
        for other in keys
        if other is not own
    ]
    assert done.returncode == 0
    assert f"'r_squared' ({np.mean(accepted):.0%})" in done.stdout


def test_an_answer_in_dollars_is_right_where_the_unit_is_thousands(tmp_path):
    exam = Exam(tmp_path).build(labels={name: {"unit": "thousand dollars"} for name in "xy"})
    assert "Answer in thousand dollars." in (exam.out / "students/01.html").read_text()
    slope, intercept, estimate, share = exam.worked("01")
    for typed in (f"${1000 * estimate:,.0f}", f"{1000 * estimate:.0f} dollars", f"{estimate} thousand dollars"):
        assert exam.points([slope, intercept, typed, share])[2] == "2"
    assert exam.points([slope, intercept, round(1000 * estimate), share])[2] == ""
    assert "in another unit" in exam.warnings
    assert exam.points([slope, intercept, intercept + 9000 * slope, share])[2] == "0"
    assert "x put in with the wrong unit" in exam.page("01")


def test_slips_that_the_key_does_not_list_are_still_named(tmp_path):
    exam = Exam(tmp_path).build(worksheet={"questions": ["line", "test"]})
    x, y = exam.data("01")
    fit = linregress(x, y)
    answers = [fit.slope, y.mean() + fit.slope * x.mean(), fit.stderr * (6 / 7) ** 0.5]
    exam.mark([["01", *answers]], header=("student", "slope", "intercept", "slope_std_error"))
    assert "added, not taken off" in exam.page("01")
    assert "divided by n − 1, not by n − 2" in exam.page("01")
    assert exam.page("summary").count("deduct_b") == 1
