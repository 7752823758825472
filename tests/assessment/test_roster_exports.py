"""Rosters in the layouts of gradebooks and school systems."""

from pathlib import Path

import openpyxl
import pytest

import stepkey
from stepkey.assessment.roster import read_roster


def load_roster(text, encoding="utf-8"):
    """Write `text` to roster.csv, and return the parsed (id, name) pairs and the notices."""
    Path("roster.csv").write_bytes(text.encode(encoding))
    notices = []
    return [assignment[:2] for assignment in read_roster(Path("roster.csv"), notices)], notices


EXPORTS = {
    "merged year and class": (
        "학년,반,번호,성명\n2,5,1,한가람\n,,2,오나래\n,6,1,서다온\n",
        [("2-5-1", "한가람"), ("2-5-2", "오나래"), ("2-6-1", "서다온")],
        [],
    ),
    "page footer": (
        "학년,반,번호,성명\n2,5,1,한가람\n,,1/2,새솔중학교\n"
        "학년,반,번호,성명\n,,2,오나래\n,,,총 2명\n",
        [("2-5-1", "한가람"), ("2-5-2", "오나래")],
        ["새솔중학교", "총 2명"],
    ),
    "NEIS class and roll number": ("학년,반/번호,성명\n2,5/1,한가람\n", [("2-5-1", "한가람")], []),
    "Classroom": (
        "Last Name,First Name,Email Address,Essay\nDate,,,2-Feb-27\nPoints,,,20\n"
        "Class average,,,15\nDate,Mei,mei@example.org,15\n",
        [("mei@example.org", "Mei Date")],
        ["2-Feb-27", "Points", "Class average"],
    ),
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Essay (9)\n,,,,,Muted\n"
        '  Points Possible,,,,,20\n"Ito, Mei",31,U7,mito,A,\n"Student, Test",39,,9c1f,A,\n',
        [("U7", "Ito, Mei")],
        ["Muted", "Points Possible", "Student, Test"],
    ),
    "Blackboard": (
        "Last Name,First Name,Username,Student ID\nIto,Mei,mito,7\n"
        "Fox_PreviewUser,J,j_previewuser,\n",
        [("7", "Mei Ito")],
        ["PreviewUser"],
    ),
    "two name columns": ("학번,성명(영문),성명\n7,HAN,한가람\n", [("7", "한가람")], []),
    "Korean Moodle": (
        "이름,성,ID 번호,이메일 주소\n가람,한,7,han@example.org\n",
        [("7", "한가람")],
        [],
    ),
    "Moodle with a blank id": (
        "First name,Last name,ID number,Email address\n"
        "Mei,Ito,7,m@example.org\nJo,Fox,,j@example.org\n",
        [("7", "Mei Ito"), ("j@example.org", "Jo Fox")],
        ["j@example.org"],
    ),
    "Microsoft Forms": (
        "ID,Start time,Completion time,Email,Name,Name2,Your student number\n"
        "1,,,anonymous,,Mei,7\n",
        [("7", "Mei")],
        [],
    ),
    "units and footer": (
        "id,name,height\n(number),(text),(cm)\n,,cm\n"
        "7,Mei,160\n8,Jo,170\nPrinted by the office,,\n",
        [("7", "Mei"), ("8", "Jo")],
        ["(text)", "cm", "Printed"],
    ),
    "shared email": (
        "name,email\nMei,a@example.org\nJo,a@example.org\n",
        [("", "Mei"), ("", "Jo")],
        [],
    ),
}


@pytest.mark.parametrize(("text", "expected", "expected_excerpts"), EXPORTS.values(), ids=EXPORTS)
def test_export_yields_students_and_reports_other_rows(text, expected, expected_excerpts):
    students, notices = load_roster(text)
    assert students == expected
    for notice, excerpt in zip(notices, expected_excerpts, strict=True):
        assert excerpt in notice.format_message("en")
        assert excerpt in notice.format_message("ko")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["王秀英", "李伟", "张敏"]),
        ("cp1251", ["Иван Петров", "Ольга Смирнова"]),
        ("cp1250", ["Łukasz Wiśniewski", "Jiří Dvořák"]),
        ("shift_jis", ["佐藤 花子", "鈴木 さくら"]),
    ],
)
def test_legacy_encoding_is_decoded_and_reported(encoding, names):
    students, (notice,) = load_roster("\n".join(["name", *names]), encoding)
    assert [name for _, name in students] == names
    assert names[0] in str(notice)


def test_make_reports_hidden_row_and_keeps_formatted_id(run):
    workbook = openpyxl.Workbook()
    for row in [["id", "name"], [7, "Mei"], [8, "Jo"]]:
        workbook.active.append(row)
    workbook.active["A2"].number_format = "000"
    workbook.active.row_dimensions[3].hidden = True
    workbook.save("roster.xlsx")
    result = run("make", "means", "--roster", "roster.xlsx", "--format", "md", "--out", "out")
    assert "roster.xlsx, row 3: “8, Jo” is in a hidden row" in result.stderr
    assert [assignment.id for assignment in read_roster(Path("roster.xlsx"))] == ["007"]


def test_side_by_side_lists_are_rejected():
    with pytest.raises(stepkey.InputError, match="mean the same"):
        load_roster("name,name\nMei,Jo\n")


@pytest.mark.parametrize(
    ("original_roster", "updated_roster"),
    [
        ("name\nMei\n", "name,email\nMei,m@example.org\n"),
        ("name,email\nMei,m@example.org\n", "id,name,email\n7,Mei,m@example.org\n"),
    ],
)
def test_adding_student_identifier_preserves_paper(original_roster, updated_roster):
    load_roster(original_roster)
    original = stepkey.make("means", roster="roster.csv", out="out", format="md").record
    load_roster(updated_roster)
    updated = stepkey.make("out/record.json", roster="roster.csv", format="md").record
    assert [paper.id for paper in updated.papers] == [paper.id for paper in original.papers]
