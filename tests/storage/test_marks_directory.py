"""Grading a second sheet never discards the marks of the first."""

import json
import shutil
from pathlib import Path

import pytest

import stepkey

HEADER = "student,name,paper,1a,1b,1c\n"
CLASS_A_ROWS = "1,Ann,A,1,2,3\n2,Bob,B,4,5,6\n3,Cyd,A,7,8,9\n"
OTHER_CLASSES = [
    "7,Dee,A,1,2,3\n8,Eve,B,4,5,6\n9,Fay,A,7,8,9\n",
    "1,Dee,A,1,2,3\n2,Eve,B,4,5,6\n3,Fay,A,7,8,9\n",
    "1,Ann,A,9,9,9\n2,Bob,B,9,9,9\n3,Cyd,A,1,1,1\n",
]
INCOMPLETE_SHEETS = [
    CLASS_A_ROWS.replace("2,Bob,B,4,5,6\n", ""),
    CLASS_A_ROWS.replace("4,5,6", ",,"),
    CLASS_A_ROWS.replace("4,5,6", "4,,"),
    CLASS_A_ROWS.replace("Bob,B", "Bob,Z"),
    "1,Ann,A,1,2,\n2,Bob,B,4,5,\n3,Cyd,A,7,8,\n",
]
MARKS_DIRECTORY = Path("quiz/marks")


@pytest.fixture(autouse=True)
def exam(isolated_working_directory):
    question = {"kind": "means", "given": {"values": [40, 60]}, "ask": ["am", "gm", "hm"]}
    stepkey.make({"seed": 1, "question": [question]}, papers=2, format="md", out="quiz")


def grade_sheet(path, rows, **options):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(HEADER + rows, "utf-8")
    return stepkey.grade("quiz/record.json", path, **options)


def read_files(directory=MARKS_DIRECTORY):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("[!.]*.*")}


@pytest.mark.parametrize("rows", [CLASS_A_ROWS, *OTHER_CLASSES])
def test_each_sheet_has_its_own_default_directory(rows):
    assert grade_sheet("A/answers.csv", CLASS_A_ROWS).folder == MARKS_DIRECTORY
    before = read_files()
    for _ in range(2):
        assert grade_sheet("B/answers.csv", rows).folder == Path("quiz/marks-B")
        assert grade_sheet("quiz/answers.csv", rows).folder == Path("quiz/marks-2")
        assert grade_sheet("A/late.csv", rows).folder == Path("quiz/marks-late")
        assert grade_sheet("B/late.csv", rows).folder == Path("quiz/marks-late-B")
    assert read_files() == before
    assert grade_sheet("A/answers.csv", CLASS_A_ROWS).folder == MARKS_DIRECTORY


@pytest.mark.parametrize("rows", [*OTHER_CLASSES, *INCOMPLETE_SHEETS])
def test_explicit_directory_rejects_other_sheet_and_archives_with_force(rows):
    grade_sheet("A/answers.csv", CLASS_A_ROWS, out=MARKS_DIRECTORY)
    before = read_files()
    with pytest.raises(stepkey.InputError, match=r"another sheet.*2 Bob"):
        grade_sheet("B/answers.csv", rows, out=MARKS_DIRECTORY)
    assert read_files() == before
    grade_sheet("B/answers.csv", rows, out=MARKS_DIRECTORY, force=True)
    assert read_files(MARKS_DIRECTORY / "previous-1") == before


@pytest.mark.parametrize("out", [None, MARKS_DIRECTORY])
def test_blank_sheet_is_rejected_after_filled_sheet(out):
    grade_sheet("answers.csv", CLASS_A_ROWS, out=out)
    before = read_files()
    with pytest.raises(stepkey.InputError, match="no student who can be marked"):
        stepkey.grade("quiz/record.json", "quiz/answers.xlsx", out=out)
    with pytest.raises(stepkey.InputError, match="no student who can be marked"):
        grade_sheet("answers.csv", "1,Ann,A,,,\n", out=out)
    assert read_files() == before


@pytest.mark.parametrize("rows", [*OTHER_CLASSES, *INCOMPLETE_SHEETS])
def test_overwritten_sheet_archives_previous_marks_with_notice(rows):
    grade_sheet("answers.csv", CLASS_A_ROWS)
    before = read_files()
    notice = str(grade_sheet("answers.csv", rows).grades.notices[-1])
    assert "previous-1" in notice
    assert "2 Bob" in notice
    grade_sheet("answers.csv", rows)
    assert read_files(MARKS_DIRECTORY / "previous-1") == before
    assert not (MARKS_DIRECTORY / "previous-2").exists()


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (CLASS_A_ROWS.replace("4,5,6", "50,5,6"), {}),
        (CLASS_A_ROWS.replace("4,5,6", "4,,6"), {}),
        (CLASS_A_ROWS.replace("Bob", "Rob"), {}),
        (CLASS_A_ROWS.replace("2,Bob", "22,Bob"), {}),
        (CLASS_A_ROWS.replace("Bob,B", "Bob,A"), {}),
        (CLASS_A_ROWS + "4,Dee,B,1,1,1\n", {}),
        (CLASS_A_ROWS, {"credit": "1b"}),
        (INCOMPLETE_SHEETS[-1], {"drop": "1c"}),
    ],
)
def test_correction_is_regraded_in_same_directory(rows, options):
    grade_sheet("answers.csv", CLASS_A_ROWS)
    before = read_files()
    result = grade_sheet("answers.csv", rows, **options)
    assert (result.folder, result.grades.notices) == (MARKS_DIRECTORY, [])
    assert read_files() != before
    assert len(list(MARKS_DIRECTORY.rglob("feedback/*"))) == rows.count("\n")


def test_sheet_is_recognized_after_it_is_moved():
    grade_sheet("A/answers.csv", CLASS_A_ROWS)
    shutil.rmtree("A")
    assert grade_sheet("quiz/answers.csv", CLASS_A_ROWS).folder == MARKS_DIRECTORY
    Path("quiz").rename("moved")
    Path("moved/answers.csv").write_text(HEADER + CLASS_A_ROWS.replace("4,5", "50,5"))
    assert stepkey.grade("moved/record.json", "moved/answers.csv").folder == Path("moved/marks")


def test_marks_without_grading_metadata_are_archived():
    grade_sheet("A/answers.csv", CLASS_A_ROWS)
    manifest = json.loads((MARKS_DIRECTORY / ".stepkey.json").read_text())
    del manifest["metadata"]
    (MARKS_DIRECTORY / ".stepkey.json").write_text(json.dumps(manifest))
    before = read_files()
    with pytest.raises(stepkey.InputError, match="no student who can be marked"):
        stepkey.grade("quiz/record.json", "quiz/answers.xlsx")
    assert "not recorded" in str(grade_sheet("B/answers.csv", OTHER_CLASSES[0]).grades.notices[-1])
    assert read_files(MARKS_DIRECTORY / "previous-1") == before
