"""Roster parsing, and assignment of papers to the students of a roster."""

import json
from pathlib import Path

import openpyxl
import pytest

import stepkey
from stepkey.assessment.roster import read_roster

EXPECTED_STUDENTS = [("007", "김민준"), ("12", "이서연"), ("13", "김민준")]


def load_roster(text, encoding="utf-8"):
    """Write `text` to roster.csv, and return the parsed (id, name) pairs."""
    Path("roster.csv").write_bytes(text.encode(encoding))
    return [(assignment.id, assignment.name) for assignment in read_roster(Path("roster.csv"))]


def read_papers():
    return json.loads(Path("out/record.json").read_bytes())["papers"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "학번,이름\n007,김민준\n12,이서연\n13,김민준\n",
        "2027학년도 명렬표\r\n\r\n번호;성 명;학번\r\n1;김민준;007\r\n"
        ";;\r\n2; 이서연 ;12\r\n3;김민준;13\r\n;합계;3",
        'STUDENT ID\tSurname\tFirst name\n"007"\t김\t민준\n12\t이\t서연\n13\t김\t민준\n',
        "Student,ID,Section\nPoints Possible,,\n김민준,007,A\n이서연,12,A\n김민준,13,A\n",
    ],
)
def test_school_export_is_parsed_in_each_encoding(text, encoding):
    assert load_roster(text, encoding) == EXPECTED_STUDENTS


def test_split_names_and_korean_roll_numbers_are_joined():
    assert load_roster("id;first name;last name\n1;Zoë;Müller\n2;José;Gonçalves\n", "cp1252") == [
        ("1", "Zoë Müller"),
        ("2", "José Gonçalves"),
    ]
    assert load_roster("학년,반,번호,이름\n2,3,1,가나\n2,4,1,다라\n") == [
        ("2-3-1", "가나"),
        ("2-4-1", "다라"),
    ]


def test_roster_is_found_on_second_worksheet():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet()
    for row in [
        [],
        [None, "학번", "이름"],
        [None, "007", "김민준"],
        [None, 12, "이서연"],
        [None, 13.0, "김민준"],
    ]:
        sheet.append(row)
    workbook.save("roster.xlsx")
    assert [assignment[:2] for assignment in read_roster(Path("roster.xlsx"))] == EXPECTED_STUDENTS


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("Ann\nBo\n", "No row has a heading"),
        ("id,name\n", "from 1 to"),
        ("id,name\n1,Ann\n1,Bo\n", "row 3: 1 is also in row 2"),
        ("id,name\n1,Ann\n,Bo\n", "row 3: “Bo” has no student number"),
        ("id,name\n1,Lee, Ann\n", "row 2: This row has more cells"),
    ],
)
def test_invalid_roster_is_rejected(text, expected_message):
    with pytest.raises(stepkey.InputError, match=expected_message):
        load_roster(text)


@pytest.mark.parametrize("source", ["means", "out/record.json"])
@pytest.mark.parametrize(
    ("original_roster", "updated_roster"),
    [
        ("id,name\n007,Ann\n9,Cy\n", "id,name\n8,Bo\n7,Ann\n9,Cy\n"),
        ("name\nAnn\nCy\n", "name\nAnn\nAnn\nCy\n"),
    ],
)
def test_adding_student_preserves_recorded_papers(source, original_roster, updated_roster):
    load_roster(original_roster)
    stepkey.make("means", seed=1, roster="roster.csv", out="out", format="md")
    original_papers = read_papers()
    load_roster(updated_roster)
    stepkey.make(
        source, seed=1 if source == "means" else None, roster="roster.csv", out="out", format="md"
    )
    assert read_papers()[:2] == original_papers
    assert len(read_papers()) == 3


def test_renumbered_roster_is_rejected():
    load_roster("번호,이름\n1,가나\n2,마바\n")
    stepkey.make("means", seed=1, roster="roster.csv", out="out", format="md")
    load_roster("번호,이름\n1,가나\n2,다라\n3,마바\n")
    with pytest.raises(stepkey.InputError, match="마바 has the number 3, but has paper 2"):
        stepkey.make("out/record.json", roster="roster.csv", format="md")


def test_split_paths_are_unique_and_inside_output_directory():
    load_roster("name\n../../evil\n/etc/passwd\nAnn\nann\nCON\n")
    stepkey.make("means", roster="roster.csv", out="deep/out", split=True, format="md,pdf")
    outside_files = {
        path.name
        for path in Path().rglob("*")
        if path.is_file() and Path("deep/out") not in path.parents
    }
    assert outside_files == {"roster.csv"}
    handouts = list(Path("deep/out/handouts").iterdir())
    assert len({directory.name.lower() for directory in handouts}) == 5
    for directory in handouts:
        assert {path.name for path in directory.iterdir()} == {"worksheet.md", "worksheet.pdf"}
        assert Path("deep/out/keys", directory.name, "solutions.pdf").exists()


def test_adding_student_updates_existing_formats_with_custom_header(run):
    Path("custom/md").mkdir(parents=True)
    Path("custom/md/header.md").write_text("Hill School: << paper.name >>\n")
    load_roster("name\nAnn\n")
    options = ["--templates", "custom", "--split", "--format", "md", "--out", "out"]
    run("make", "means", "--roster", "roster.csv", *options)
    load_roster("name\nAnn\nBo\n")
    run("make", "out/record.json", "--roster", "roster.csv", "--format", "html")
    assert "Hill School: Bo" in Path("out/worksheet.md").read_text("utf-8")
    assert "Hill School: Bo" in Path("out/handouts/B-Bo/worksheet.md").read_text("utf-8")
