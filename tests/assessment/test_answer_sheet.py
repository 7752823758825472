"""Grading of answer sheets exported from web forms, against a record with student names."""

from pathlib import Path

import openpyxl
import pytest

import stepkey
from stepkey.assessment.answer_columns import map_answer_columns
from stepkey.assessment.gradebook import grade_class, grade_submissions
from stepkey.assessment.submission import Response, Submission
from stepkey.rendering.reports.marks import iterate_mark_rows

QUESTION = {
    "kind": "confusion-matrix",
    "given": {"tp": 6, "fp": 2, "fn": 3, "tn": 9},
    "ask": ["precision", "recall"],
    "points": 4,
}


def make_record(roster="id,name\n1,Ann Lee\n2,Bob Ray\n"):
    Path("roster.csv").write_text(roster or "", "utf-8")
    options = {"roster": "roster.csv"} if roster else {}
    return stepkey.make({"question": [QUESTION]}, out="out", format="md", **options).record


def grade_text(text, record=None, encoding="utf-8"):
    Path("sheet.csv").write_text(text, encoding)
    return grade_class(record or make_record(), Path("sheet.csv"))


def get_scores(grades):
    return [(row.student, row.score if row.results else None) for row in grades.students]


def get_codes(grades):
    return [notice.code for notice in grades.notices]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("ID,Email,Name,1a,1b", "1,b@example.org,Bob Ray,3/4,2/3"),
        (
            "Id,Start time,Completion time,Email,Name,Total points,Quiz feedback,Name2,"
            "Points - Name2,1a,Points - 1a,Feedback - 1a,1b",
            "1,9:00,9:10,anonymous,,0,,ray bob,,3/4,0,,2/3",
        ),
        (
            "ID,시작 시간,완료 시간,전자 메일,이름,총 점수,학번을 입력하세요,1a,점수 - 1a,1b",
            "1,9:00,9:10,anonymous,,0,2,3/4,0,2/3",
        ),
        (
            "Timestamp,Username,Total score,What is your name?,What is your name? [Score],"
            "1a. Find the precision. [2],1a. Find the precision. [2] [Score],1b,1b [Feedback]",
            "9:00,b@example.org,0 / 4,Bob Ray,-- / 0,3/4,0 / 2,2/3,",
        ),
        ("타임스탬프,점수,학번 이름,1번 (a),1번 (b)", "9:00,0 / 4,2 Bob Ray,3/4,2/3"),
        ("Timestamp,Email Address,1. Find: [a],1. Find: [b]", "9:00,2@example.org,3/4,2/3"),
        ("student,1a,1b", '"Ray, Bob",3/4,2/3'),
    ],
)
def test_form_export_is_credited_to_its_student(header, row):
    grades = grade_text(f"{header}\n{row}\n")
    assert (get_scores(grades), get_codes(grades)) == ([("2", 4)], [])


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        *((text, "1a") for text in ("1a [3]", "Q. 1(a)", "1a (3 points)", "1a Precision", "1_a")),
        *((text, "2") for text in ("2. A coin is tossed", "2. If x = 3, find y", "Response 2")),
        *((text, "1a mark") for text in ("1a marks [3]", "1a mark (out of 3)", "1a 점수")),
        *((text, None) for text in ("1a [Score]", "2 [점수]", "Q. 2 /1.00", "2.5 times", "2nd")),
        *((text, None) for text in ("1a comment", "1. A coin is tossed", "2 [Total Pts: 3] |9")),
        ("2. Name", "name"),
    ],
)
def test_heading_is_mapped_to_column(heading, expected):
    assert map_answer_columns({"1a", "1b", "2"}, [heading]) == [expected]


def test_response_numbers_are_not_mapped_to_labels_of_multipart_exam():
    header = ["Question 2", "Response 1", "Response 2", "Response 3"]
    assert map_answer_columns({"1a", "1b", "2"}, header) == [None] * 4


def test_canvas_score_columns_are_not_mapped_to_answers():
    header = ["id", "sis_id", "101: 1. Find x.", "2.0", "102: 2. Find y.", "1.0"]
    assert map_answer_columns({"1", "2"}, header) == ["id", "student_id", "1", None, "2", None]


def test_units_row_is_skipped_and_reported():
    grades = grade_text("student,name,paper,1a,1b\n-,-,-,%,%\n1,-,1,3/4,2/3\n")
    assert (get_scores(grades), get_codes(grades)) == ([("1", 4)], ["skipped_row"])


def test_conflicting_row_gets_empty_score_and_notice():
    grades = grade_text("student,name,1a,1b\n1,Bob Ray,3/4,2/3\n1,Ann Lee,3/4,2/3\n")
    assert [row[3] for row in iterate_mark_rows(grades, "en")] == ["score", None, 4]
    (notice,) = grades.notices
    assert "row 2: “1” belongs to Ann Lee (1), but “Bob Ray” belongs to Bob Ray (2)" in str(notice)


def test_one_named_paper_is_not_shared():
    grades = grade_text("name,1a,1b\nAnn,3/4,2/3\nBob,3/4,2/3\n", make_record("id,name\n1,Ann\n"))
    assert get_scores(grades) == [("1", 4), ("", None)]


def test_one_unnamed_paper_is_shared():
    text = "email,1a,1b\n,%,%\na@example.org,3/4,2/3\nb@example.org,3/4,0\nTotal,2,1\n"
    grades = grade_text(text, make_record(None))
    assert get_scores(grades) == [("", None), ("a@example.org", 4), ("b@example.org", 2)]


def test_usernames_in_student_column_are_matched():
    grades = grade_text(
        "student,1a,1b\nbray,3/4,2/3\n", make_record("username,name\nalee,Ann\nbray,Bob\n")
    )
    assert get_scores(grades) == [("bray", 4)]


@pytest.mark.parametrize(("number", "expected"), [("20231", 4), ("7", None)])
def test_roll_number_must_match_only_if_record_uses_roll_numbers(number, expected):
    record = make_record(f"id,name\n{number},가람\n")
    assert get_scores(grade_text("번호,이름,1a,1b\n1,가람,3/4,2/3\n", record))[0][1] == expected


def test_repeated_student_is_flagged_in_both_rows():
    grades = grade_text("name,1a,1b\nAnn Lee,3/4,0\nlee ann,3/4,2/3\n")
    assert get_codes(grades) == ["student_twice"]
    assert [row[-1] for row in iterate_mark_rows(grades, "en")][1:] == ["has more than one row"] * 2


def test_hidden_row_with_answers_is_graded_and_reported():
    workbook = openpyxl.Workbook()
    for row in [["student", "1a", "1b"], [1, "3/4", "2/3"], [2]]:
        workbook.active.append(row)
    workbook.active.row_dimensions.group(2, 3, hidden=True)
    workbook.save("sheet.xlsx")
    grades = grade_class(make_record(), Path("sheet.xlsx"))
    assert get_scores(grades) == [("1", 4)]
    assert get_codes(grades) == ["read_hidden_row", "skipped_hidden_row"]


@pytest.mark.parametrize(
    ("text", "points", "code"),
    [
        *((text, 3, None) for text in ("3", "3/4", "75%", "3 pts", "3점")),
        ("7/2", 3.5, None),
        ("4+1", 5, None),
        *((text, 0, "mark_out_of_range") for text in ("44", "-1")),
        ("3/5", 0, "ambiguous_mark"),
    ],
)
def test_teacher_mark_counts_only_if_valid(text, points, code):
    grades = grade_text(f"student,1a,1b,1 mark\n1,3/4,2/3,{text}\n")
    (student,) = grades.students
    assert (float(student.score), get_codes(grades)) == (points, [code] if code else [])
    assert {result.ruling for result in student.results} == {"pending" if code else "teacher"}


def test_question_mark_that_contradicts_part_mark_is_reported():
    grades = grade_text("student,1a mark,1b mark,1 mark\n1,2,1,3\n2,2,,1\n")
    assert get_scores(grades) == [("1", 3), ("2", 1)]
    assert get_codes(grades) == ["question_mark_overrides"]


def test_unreadable_non_ascii_answer_advises_utf8():
    grades = grade_text("student,1a,1b\n1,√2,((\n", encoding="cp949")
    assert ["UTF-8" in str(notice) for notice in grades.notices] == [True, False]


def test_submissions_are_graded_without_sheet():
    record = make_record()
    answers = {"1a": Response("3/4"), "1b": Response("((", ("scan.pdf", "box 1b"))}
    grades = grade_submissions(record, [Submission("1", "Ann Lee", record.papers[0], answers)])
    assert get_scores(grades) == [("1", 2)]
    assert str(grades.notices[0]).startswith("scan.pdf, box 1b, 1b, Ann Lee: ")
