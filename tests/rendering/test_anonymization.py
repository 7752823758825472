"""Published files have no personal data, and students can still find their solutions."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from pypdf import PdfReader

import stepkey
from stepkey.exams.record import Paper
from stepkey.rendering.anonymization import anonymize_papers

RELEASED_TEMPLATES = Path(__file__).parents[1] / "stored" / "format-1" / "templates"
FORMATS = ["md", "tex", "pdf", "html", "docx"]
STUDENTS = {"20270417": "Annabel", "20270533": "김민준"}
PERSONAL_DATA = [*STUDENTS, *STUDENTS.values()]


def read_text(path):
    if path.suffix == ".pdf":
        return " ".join(page.extract_text() for page in PdfReader(path).pages)
    if path.suffix in (".docx", ".zip"):
        with zipfile.ZipFile(path) as archive:
            return " ".join(
                archive.read(name).decode(errors="replace") for name in archive.namelist()
            )
    return path.read_text("utf-8")


def make_exam(students=STUDENTS, **options):
    rows = "".join(f"{number},{name}\n" for number, name in students.items())
    Path("roster.csv").write_text(f"student id,name\n{rows}", "utf-8")
    return stepkey.make("means", roster="roster.csv", seed=1, out="out", **options).record


def get_versions(record):
    return [paper.id for paper in anonymize_papers(record)]


@pytest.mark.parametrize("lang", ["en", "ko"])
@pytest.mark.parametrize("templates", [None, RELEASED_TEMPLATES])
def test_version_replaces_personal_data_in_published_files(lang, templates):
    record = make_exam(format=[*FORMATS, "moodle", "canvas"], lang=lang, templates=templates)
    for path in [*Path("out").glob("solutions.*"), Path("out/moodle.xml"), Path("out/canvas.zip")]:
        assert [text for text in PERSONAL_DATA if text in read_text(path)] == [], path
    for extension in FORMATS:
        for document in ("worksheet", "key", "solutions"):
            text = read_text(Path(f"out/{document}.{extension}"))
            missing = [version for version in get_versions(record) if version not in text]
            assert missing == [], (document, extension)
        key_text = read_text(Path(f"out/key.{extension}"))
        assert [text for text in PERSONAL_DATA if text not in key_text] == [], extension


def test_version_identifies_the_same_questions_in_worksheet_and_solutions():
    make_exam(format="md", split=True)
    sections = read_text(Path("out/solutions.md")).split("Version ")[1:]
    for (number, name), section in zip(STUDENTS.items(), sections, strict=True):
        worksheet = read_text(Path(f"out/handouts/{number}-{name}/worksheet.md"))
        (version,) = re.findall(r"Version (\w+)", worksheet)
        statement = worksheet.partition("## 1.")[2].split("\n\n")[1]
        assert section.startswith(version) and statement in section
        assert f"{name} · Version {version}" in read_text(Path("out/key.md"))


def test_custom_solutions_templates_receive_no_personal_data():
    Path("own/md").mkdir(parents=True)
    fields = "<< paper.name >> << paper.student_number >> << paper.id >> << paper.paper.name >>"
    Path("own/md/solutions.md").write_text(fields)
    Path("own/md/document.md").write_text(
        f"<% for paper, sheet in sheets %>{fields} << sheet.text >> <% endfor %>"
    )
    versions = get_versions(make_exam(format="md", templates="own"))
    assert set(read_text(Path("out/solutions.md")).split()) == set(versions)


def test_roster_without_numbers_uses_paper_letters():
    Path("roster.csv").write_text("name\nAnnabel\n")
    stepkey.make("means", roster="roster.csv", format="md", out="out")
    solutions = read_text(Path("out/solutions.md"))
    assert "Paper A" in solutions and "Annabel" not in solutions
    assert "Paper A · Annabel" in read_text(Path("out/key.md"))


def test_versions_are_unique_and_stable_when_papers_are_added_or_removed():
    record = make_exam(format="md")
    versions = get_versions(record)
    assert get_versions(replace(record, papers=record.papers[1:])) == versions[1:]
    late_papers = [Paper(str(number), [], numbered=True) for number in range(5000)]
    extended = get_versions(replace(record, papers=[*record.papers, *late_papers]))
    assert extended[:2] == versions and len(set(extended)) == 5002
