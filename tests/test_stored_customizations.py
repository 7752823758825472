"""Backward compatibility with a release's Python kind, header templates and wording."""

import shutil
import zipfile
from pathlib import Path

import pytest
from pypdf import PdfReader

from stepkey import kinds

RELEASE_DIRECTORY = Path(__file__).parent / "stored" / "format-1"


def read_document_text(path):
    if path.suffix == ".pdf":
        return " ".join(page.extract_text() for page in PdfReader(path).pages)
    if path.suffix == ".docx":
        return zipfile.ZipFile(path).read("word/document.xml").decode()
    return path.read_text("utf-8")


@pytest.mark.parametrize("output_format", ["md", "tex", "pdf", "html", "docx"])
def test_released_header_and_wording_are_applied(run, output_format):
    Path("exam.toml").write_text('[[question]]\nkind = "confusion-matrix"\nform = "matrix"')
    templates = RELEASE_DIRECTORY / "templates"
    run("make", "exam.toml", "--templates", templates, "--format", output_format, "--out", "out")
    text = " ".join(read_document_text(Path(f"out/worksheet.{output_format}")).split())
    for phrase in ("Hanbit High School", "Classifier results", "Our class tested it on"):
        assert phrase in text


def test_released_output_directory_accepts_late_paper(run):
    shutil.copytree(RELEASE_DIRECTORY / "branded", "quiz")
    shutil.copytree(RELEASE_DIRECTORY / "templates", "templates")
    released_worksheet = Path("quiz/worksheet.md").read_text("utf-8")
    run("make", "quiz/record.json", "--papers", 3)
    worksheet = Path("quiz/worksheet.md").read_text("utf-8")
    assert worksheet.startswith(released_worksheet)
    assert worksheet.count("Our class tested it on") == 3


def test_released_python_kind_works_in_every_command(run, tmp_path, monkeypatch):
    shutil.copytree(RELEASE_DIRECTORY / "python-kind", "released_kinds")
    Path("released_kinds-1.dist-info").mkdir()
    Path("released_kinds-1.dist-info/METADATA").write_text("Name: released-kinds\nVersion: 1")
    Path("released_kinds-1.dist-info/entry_points.txt").write_text(
        "[stepkey.kinds]\nodds = released_kinds.my_kinds:KIND"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(kinds, "list_installed_kinds", kinds.list_installed_kinds.__wrapped__)
    (item,) = run("solve", "odds", "wins=3", "games=5", "--json")["problems"]
    assert item["answers"] == {"odds": "3/2"}
    run("test", "odds", "--count", 50)
    run("make", "odds", "--style", "choice", "--papers", 9, "--format", "md,moodle", "--out", "out")
    run("verify", "out/record.json")
