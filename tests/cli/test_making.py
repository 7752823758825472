"""Output, overwrite protection and error messages of the `make` command."""

import json
import re
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from stepkey import wording
from tests.support import KINDS

MAKE_ARGS = ("make", "means", "token-type", "--seed", 1, "--out", "out", "--format", "md")


def read_record(directory="out"):
    return json.loads(Path(directory, "record.json").read_bytes())


def read_all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_make_without_arguments_writes_all_default_documents(run):
    result = run("make")
    (directory,) = Path("output").iterdir()
    record = read_record(directory)
    assert directory.name == f"worksheet-{record['code']}"
    for document in ("worksheet", "key", "solutions"):
        assert {path.suffix for path in directory.glob(f"{document}.*")} == {".md", ".tex", ".pdf"}
    assert record["seed"] > 10**17
    assert str(record["seed"]) in result.stderr
    for path in directory.glob("worksheet.*"):
        assert str(record["seed"]).encode() not in path.read_bytes(), path


def test_solve_accepts_recorded_givens(run):
    run(*MAKE_ARGS)
    item = read_record()["papers"][0]["problems"][0]
    pairs = [f"{name}={json.dumps(value)}" for name, value in item["given"].items()]
    (solution,) = run("solve", item["kind"], *pairs, "--json")["problems"]
    assert solution["answers"].items() >= item["answers"].items()
    assert set(item["labels"]) == set(item["answers"])


@pytest.mark.parametrize("lang", wording.LANGUAGES)
@pytest.mark.parametrize(
    "starter", ["quiz", "metrics", "naive-bayes", "means", "text", "midterm", "kind"]
)
def test_every_starter_makes_papers_that_verify(run, starter, lang):
    run("new", "custom.toml", "--starter", starter, "--lang", lang)
    run("make", "custom.toml", "--out", "out", "--format", "md", "--lang", lang)
    run("verify", "out/record.json")
    assert "exists already" in run("new", "custom.toml", status=2).stderr


def test_record_reproduces_identical_documents(run):
    options = ["--style", "choice", "--example", "--papers", 2, "--out", "out", "--format", "md"]
    run("make", *KINDS, *options)
    run("make", "out/record.json", "--out", "reprint", "--format", "md")
    for name in ("record.json", "worksheet.md", "key.md", "solutions.md"):
        assert Path("reprint", name).read_bytes() == Path("out", name).read_bytes()


def test_redraw_changes_one_question_and_the_code(run):
    run(*MAKE_ARGS, "--papers", 3)
    run("make", "out/record.json", "--redraw", 2, "--out", "new", "--format", "md")
    assert read_record("new")["code"] != read_record()["code"]
    for old_paper, new_paper in zip(
        read_record()["papers"], read_record("new")["papers"], strict=True
    ):
        assert new_paper["problems"][0] == old_paper["problems"][0]
        assert new_paper["problems"][1]["given"] != old_paper["problems"][1]["given"]


def test_avoid_excludes_problems_of_earlier_record(run):
    run(*MAKE_ARGS, "--papers", 5)
    run(*MAKE_ARGS, "--papers", 5, "--out", "late", "--avoid", "out/record.json")
    original_givens, makeup_givens = (
        {
            str(problem["given"])
            for paper in read_record(directory)["papers"]
            for problem in paper["problems"]
        }
        for directory in ("out", "late")
    )
    assert not original_givens & makeup_givens
    assert read_record("late")["code"] != read_record()["code"]


def test_worked_examples_differ_from_all_questions(run):
    run(*MAKE_ARGS, "--papers", 5, "--example")
    question_givens = [
        problem["given"] for paper in read_record()["papers"] for problem in paper["problems"]
    ]
    assert [example["given"] in question_givens for example in read_record()["examples"]] == [
        False,
        False,
    ]
    assert "Worked example" in Path("out/worksheet.md").read_text("utf-8")


def test_filled_answer_sheet_is_preserved_without_blocking_make(run):
    run(*MAKE_ARGS)
    workbook = openpyxl.load_workbook("out/answers.xlsx")
    workbook.active["D2"] = "3/4"
    workbook.save("out/answers.xlsx")
    filled_sheet = Path("out/answers.xlsx").read_bytes()
    run(*MAKE_ARGS, "--format", "tex", "--papers", 2)
    assert Path("out/worksheet.tex").exists()
    run(*MAKE_ARGS, "--seed", 2, "--force")
    assert Path("out/answers.xlsx").read_bytes() == filled_sheet
    assert not Path("out/key.tex").exists(), "the previous exam's key must be removed"


@pytest.mark.parametrize(
    ("rerun_args", "expected_message"),
    [
        (["--seed", 2, "--papers", 3], "another exam"),
        (["--papers", 2], "would drop 1"),
        (["--papers", 4], "edited"),
    ],
)
def test_destructive_rerun_requires_force(run, rerun_args, expected_message):
    run(*MAKE_ARGS, "--papers", 3)
    if expected_message == "edited":
        Path("out/key.md").write_text("mine")
    before = read_all_files()
    assert expected_message in run(*MAKE_ARGS, *rerun_args, status=2).stderr
    assert read_all_files() == before
    run(*MAKE_ARGS, *rerun_args, "--force")
    assert read_all_files() != before


@pytest.mark.parametrize(
    ("args", "expected_pattern"),
    [
        (["confusion-matrx"], "no kind “confusion-matrx”. Did you mean confusion-matrix"),
        (["means", "--count", "-1"], "--count: -1 is not a whole number from 1"),
        (["means", "--papers", "10000000"], "--papers: .* from 1 to 10000"),
        (["means", "--level", "hrad"], "--level: .*Did you mean hard"),
        (["means", "--format", "pfd"], "--format: "),
        (["means", "--lang", "fr"], "--lang: .*en, ko"),
        (["means", "--redraw", "1"], "--redraw: This needs a record"),
        (["means", "--out", "file/inside"], "inside: It can't be written"),
        (["missing.toml"], "missing.toml: There is no such file"),
        (["mean", "--lang", "ko"], "유형은 없습니다"),
    ],
)
def test_invalid_option_is_rejected(run, args, expected_pattern):
    Path("file").write_text("")
    assert re.search(expected_pattern, run("make", *args, status=2).stderr)
    assert not Path("output").exists()


@pytest.mark.parametrize(
    ("text", "expected_pattern"),
    [
        ('title = "A\n', "exam.toml, line 1: This is not valid TOML"),
        ("title = “Quiz”\n", "line 1: This line has curly quotes"),
        (
            '[[question]]\nkind = "means"\ngiven = { values = [1, 2], weights = 1/2 }',
            "line 3: Put a fraction",
        ),
        ('titel = "A"', "exam.toml: “titel” is not a known key. Did you mean title"),
        ('[[question]]\nknid = "means"', "question 1: “knid” .* Did you mean kind"),
        (
            '[[question]]\nkind = "means"\n[[question]]\nkind = "means"\ncount = -2',
            "question 2, count: -2",
        ),
        (
            '[[question]]\nkind = "confusion-matrix"\nask = ["recal"]',
            "question 1, ask: .*Did you mean recall",
        ),
        (
            '[[question]]\nkind = "means"\ngiven = { values = [1, -2] }',
            "question 1, given, values, item 2: -2",
        ),
        ('[[question]]\nkind = "means"\ngiven = { value = [1, 2] }', "Did you mean values"),
        ("", r"There is no \[\[question\]\]"),
    ],
)
def test_invalid_exam_file_is_rejected(run, text, expected_pattern):
    Path("exam.toml").write_text(text, "utf-8")
    assert re.search(expected_pattern, run("make", "exam.toml", status=2).stderr)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp949", "utf-16"])
def test_exam_file_encoding_case_and_decimal_comma_are_normalized(run, encoding):
    text = 'title = "중간고사"\nseed = 1\n[[question]]\n'
    text += 'kind = "means"\ngiven = { values = [0.1, 2] }\n'
    Path("clean.toml").write_text(text, "utf-8")
    variant_text = (
        text.replace("\n", "\r\n")
        .replace("kind", "Kind")
        .replace("means", "Means")
        .replace("0.1", '"0,1"')
    )
    Path("typed.TOML").write_bytes(variant_text.encode(encoding))
    run("make", "clean.toml", "--out", "clean", "--format", "md")
    run("make", "typed.TOML", "--out", "typed", "--format", "md")
    assert read_record("typed") == read_record("clean")


@pytest.mark.parametrize("args", [["--help"], ["list"], ["make", "--help"]])
def test_help_and_list_do_not_import_sympy(args):
    command = [sys.executable, "-X", "importtime", "-m", "stepkey", *args]
    imports = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    assert "typer" in imports
    assert "sympy" not in imports


def test_progress_is_reported_after_delay(run, monkeypatch):
    monkeypatch.setattr("stepkey.cli.common.PROGRESS_DELAY_SECONDS", 0)
    assert "Dealing papers: 0 of 2" in run(*MAKE_ARGS, "--papers", 2).stderr


def test_adding_format_preserves_paper_count(run):
    run(*MAKE_ARGS, "--papers", 3)
    run(*MAKE_ARGS, "--format", "html")
    assert len(read_record()["papers"]) == 3


def test_adding_paper_is_rejected_if_worksheet_was_edited(run):
    run("make", "means", "--format", "md,html", "--out", "out")
    Path("out/worksheet.md").write_text("Mine")
    assert "worksheet.md" in run("make", "out/record.json", "--papers", 2, status=2).stderr
