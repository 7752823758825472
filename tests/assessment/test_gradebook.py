"""Scores, notices and output files of the `grade` command."""

import datetime
from pathlib import Path

import openpyxl
import pytest

import stepkey

MATRIX_QUESTION = {
    "kind": "confusion-matrix",
    "given": {"tp": 6, "fp": 2, "fn": 3, "tn": 9},
    "ask": ["precision", "recall", "f1"],
}
EXAM = {
    "seed": 1,
    "papers": 2,
    "question": [
        MATRIX_QUESTION | {"points": 6},
        {"kind": "means", "ask": ["am"], "style": "choice"},
    ],
}
GRADE_ARGS = ("grade", "out/record.json")


@pytest.fixture(autouse=True)
def correct_letters():
    """Make the exam, and return the correct options of question 2 by paper id."""
    record = stepkey.make(EXAM, out="out", format="md").record
    return {paper.id: paper.items[1].parts_by_name["am"].correct_letters for paper in record.papers}


def grade_csv(run, text, *options):
    Path("class.csv").write_text(text, "utf-8")
    return run(*GRADE_ARGS, "class.csv", "--json", *options)


def get_scores(report):
    return [(student["score"], student["out_of"]) for student in report["students"]]


def test_blank_sheet_has_text_cells_and_is_graded_when_filled(run, correct_letters):
    workbook = openpyxl.load_workbook("out/answers.xlsx")
    sheet = workbook.active
    assert [cell.value for cell in sheet[1]] == ["student", "name", "paper", "1a", "1b", "1c", "2"]
    assert {cell.number_format for cell in sheet[2]} == {"@"}
    for column, cell_text in zip(
        "DEFG", ["3/4", "0.667", "12/17", correct_letters["A"].lower()], strict=True
    ):
        sheet[f"{column}2"] = cell_text
    sheet["D3"] = datetime.date(2027, 3, 4)
    workbook.save("filled.xlsx")
    report = run(*GRADE_ARGS, "filled.xlsx", "--json")
    assert get_scores(report) == [(7, 7), (0, 7)]
    assert report["students"][1]["results"][0]["verdict"] == "unreadable"
    assert "cell D3, 1a" in report["notices"][0]
    assert "holds the date" in report["notices"][0]


def test_web_form_export_is_graded(run, correct_letters):
    text = (
        'Timestamp,Student ID,Your name,Paper,"1a. Find the precision.",1a [Score],Q1(b),1 c,2\n'
        f'2027/01/02 9:00,007,Ann,a,"0,75",0.00 / 1,2/3,0.706,{correct_letters["A"]}. 12.5\n'
    )
    report = grade_csv(run, text)
    assert get_scores(report) == [(7, 7)]
    assert (report["students"][0]["student"], report["notices"]) == ("007", [])


def test_imprecise_and_follow_through_credit_is_configurable(run):
    text = "student,paper,1a,1b,1c,2\n1,A,0.8,2/3,12/17,\n2,A,1/2,2/3,4/7,\n"
    assert get_scores(grade_csv(run, text)) == [(5, 7), (4, 7)]
    stepkey.make(
        EXAM | {"credit": {"imprecise": 1, "follow-through": "1/4"}}, out="out", format="md"
    )
    assert get_scores(grade_csv(run, text)) == [(6, 7), (2.5, 7)]


def test_teacher_marks_and_options_override_computed_scores(run):
    text = (
        "student,paper,1a,1b,1c,1a mark,1 mark,2 mark\n1,A,9,2/3,9,1.5,,1\n2,B,3/4,2/3,12/17,,3,0\n"
    )
    assert get_scores(grade_csv(run, text)) == [(4.5, 7), (3, 7)]
    assert get_scores(grade_csv(run, text, "--drop", "2", "--credit", "1c")) == [(5.5, 6), (4, 6)]
    assert get_scores(grade_csv(run, "paper,1 mark,2 mark\nA,5,1\n")) == [(6, 7)]
    assert "no question or part “9”" in run(*GRADE_ARGS, "class.csv", "--drop", 9, status=2).stderr


def test_invalid_rows_are_reported_and_valid_rows_are_graded(run):
    text = "student,name,paper,1a,1b,2\n1,Ann,Z,3/4,,\n2,Bo,A,9^9^9^9,2/3,\n2,Cy,B,3/4,,E\n"
    text += "3,Di,A,,,\n4,Ed,A,0,75,2/3,A\n"
    report = grade_csv(run, text)
    assert [(student["name"], student["score"]) for student in report["students"]] == [
        ("Bo", 2),
        ("Cy", 2),
        ("Di", 0),
    ]
    notices = "\n".join(report["notices"])
    for expected in (
        "C2: The record has no paper “Z”",
        "row 4: 2 is also in row 3",
        "cell D3",
        "no column “1c”",
        "no option E",
        "row 5: Di has no",
        "row 6: This row has more",
    ):
        assert expected in notices
    rows = list(openpyxl.load_workbook("out/marks-class/marks.xlsx").active.values)
    assert [row[3] for row in rows] == ["score", None, 2, 2, None, None]


def test_feedback_and_report_name_mistakes_and_escape_input(run):
    grade_csv(run, "student,name,paper,1a\n1,=SUM(A1),A,2/3\n2,<b>../x,B,2/3\n3,Cy,A,<i>\n")
    name_cell = openpyxl.load_workbook("out/marks-class/marks.xlsx").active["B2"]
    assert (name_cell.value, name_cell.data_type) == ("=SUM(A1)", "s")
    pages = [path.read_text("utf-8") for path in sorted(Path("out/marks-class/feedback").iterdir())]
    assert ["gives the recall" in page for page in pages] == [True, True, False]
    assert "&lt;b&gt;../x" in pages[1]
    assert "&lt;i&gt;" in pages[2]
    assert "SUM(" not in pages[1]
    report = Path("out/marks-class/report.html").read_text("utf-8")
    assert "gives the recall" in report
    assert "<svg" in report


def test_row_with_unquoted_decimal_comma_is_reported(run):
    report = grade_csv(run, "student,paper,1a,1b,1c\n1,A,0,75,2/3,\n2,B,3/4,2/3,,\n")
    assert [student["student"] for student in report["students"]] == ["2"]
    assert "row 2: This row has more cells" in report["notices"][0]


def test_grading_second_sheet_preserves_existing_marks(run):
    grade_csv(run, "student,paper,1a\n1,A,3/4\n")
    original_marks = Path("out/marks-class/marks.xlsx").read_bytes()
    Path("late.csv").write_text("student,paper,1a\n2,A,1\n")
    run(*GRADE_ARGS, "late.csv")
    assert Path("out/marks-class/marks.xlsx").read_bytes() == original_marks


def test_edited_marks_are_not_overwritten(run):
    grade_csv(run, "paper,1a\nA,3/4\n")
    Path("out/marks-class/marks.xlsx").write_text("mine")
    assert "edited" in run(*GRADE_ARGS, "class.csv", status=2).stderr


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "No row has the headings"),
        ("paper,1a\n", "no rows"),
        ("1a,1b\n1,2\n", "no column headed “paper”"),
        ("paper,1a,1A\nA,1,2", "mean the same"),
    ],
)
def test_invalid_sheet_is_rejected(run, text, expected_message):
    Path("class.csv").write_text(text)
    assert expected_message in run(*GRADE_ARGS, "class.csv", status=2).stderr


@pytest.mark.parametrize("cell_text", ["20240101.0", '"20,240,101"', "20 240 101"])
def test_spreadsheet_formatted_student_id_matches_paper(run, cell_text):
    Path("roster.csv").write_text("student id,name\n20240101.0,Ann\n20240102.0,Bo\n")
    run("make", "means", "--roster", "roster.csv", "--format", "md", "--out", "named")
    Path("sheet.csv").write_text(f"student,1a\n{cell_text},1\n")
    (student,) = run("grade", "named/record.json", "sheet.csv", "--json")["students"]
    assert (student["paper"], student["name"]) == ("20240101", "Ann")
