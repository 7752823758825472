"""Tests for fixed questions."""

import re
from pathlib import Path

import pytest

import stepkey


@pytest.mark.parametrize("answer", ["1592-1598", "2024-01-02", "0110", "3×4"])
def test_non_arithmetic_answer_is_not_evaluated(answer):
    assert stepkey.solve("own", text="Which?", answer=answer).answers["answer"] == answer


def test_display_math_may_span_lines():
    output = str(stepkey.solve("own", text="Find\n$$\n\\frac{1}{2}\n$$\nnow.", answer=1))
    assert "Find\n1/2\nnow." in output


def test_fixed_questions_sections_and_an_essay(run):
    questions = [
        {
            "section": "Part A",
            "instructions": "No notes.",
            "text": r"From $5 to $9: $\frac{x^2}{2}$ {x}",
            "answer": "3/4",
            "points": 2,
        },
        {"kind": "token-type", "ask": ["types"]},
        {"text": "Pick.", "options": ["stem", "lemma", "neither"], "answer": "b"},
        {"text": "Name it.", "answer": ["recall", "sensitivity"]},
        {"text": "Discuss.", "points": 5},
    ]
    stepkey.make({"question": questions}, out="out", format="md,pdf")
    worksheet = Path("out/worksheet.md").read_text("utf-8")
    assert re.search(
        r"(?s)## Part A\n\nNo notes.*</span>9: \$`\\frac\{x\^2\}\{2\}`\$ \{x\}.*\*\*C.\*\* neither",
        worksheet,
    )
    Path("class.csv").write_text(
        "student,1,3,4,5,5 mark\nAnn,75%,B,Sensitivity,Well…,4\nBo,1,a,recal,Well…,", "utf-8"
    )
    report = run("grade", "out/record.json", "class.csv", "--json")
    assert [student["score"] for student in report["students"]] == [8, 0]
    assert "give your own points" in report["notices"][-1]
    run("verify", "out/record.json")
