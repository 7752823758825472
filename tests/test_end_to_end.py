"""The full workflow, from a Korean roster to the graded class report."""

from pathlib import Path
from zipfile import ZipFile

import openpyxl
from pypdf import PdfReader

from stepkey.exams.record_file import open_record
from tests.support import format_submitted_answer

STUDENT_NAMES = [
    family_name + given_name
    for family_name in "김이박최정"
    for given_name in ("민준", "서연", "지호", "수아", "도윤", "하은", "민준")
]


def test_korean_roster_produces_papers_feedback_and_class_report(run):
    rows = [f"{index + 1:03},{name}" for index, name in enumerate(STUDENT_NAMES)]
    Path("명렬표.csv").write_bytes("\r\n".join(["학번,이름", *rows]).encode("cp949"))
    run("new", "이항.toml", "--starter", "kind", "--lang", "ko")
    Path("중간고사.toml").write_text(
        'title = "중간고사"\nlang = "ko"\nseed = 3\nquestion = [\n'
        '{ kind = "confusion-matrix", form = "story" }, { kind = "means" },'
        '{ kind = "이항.toml" }]',
        "utf-8",
    )
    run("make", "중간고사.toml", "--roster", "명렬표.csv", "--format", "pdf,docx", "--out", "시험")
    pdf_text = "".join(page.extract_text() for page in PdfReader("시험/worksheet.pdf").pages)
    docx_text = ZipFile("시험/worksheet.docx").read("word/document.xml").decode()
    assert [name for name in STUDENT_NAMES if name not in pdf_text] == []
    assert [name for name in STUDENT_NAMES if name not in docx_text] == []

    workbook = openpyxl.load_workbook("시험/answers.xlsx")
    papers = open_record(Path("시험/record.json")).papers
    for index, (row, paper) in enumerate(zip(list(workbook.active.rows)[1:], papers, strict=True)):
        mistake = "one_way" if index < 12 else ""
        answers = [
            value
            for item in paper.items
            for value in item.solver.get_mistaken_answers(mistake).values()
        ]
        for cell, value in zip(row[3:], answers, strict=True):
            cell.value = format_submitted_answer(value)
    workbook.save("시험/answers.xlsx")
    students = run("grade", "시험/record.json", "시험/answers.xlsx", "--json")["students"]

    assert [(student["student"], student["name"]) for student in students] == [
        tuple(row.split(",")) for row in rows
    ]
    assert [student["out_of"] - student["score"] for student in students] == [1] * 12 + [0] * 23
    assert len(list(Path("시험/marks/feedback").iterdir())) == 35
    report = Path("시험/marks/report.html").read_text("utf-8")
    assert "한 가지 경우의 확률만 구하였다." in report
    assert "<span>12</span>" in report
