"""Tests that generated solutions pass as notes, and that most of their arithmetic is checked."""

import re

import pytest

import stepkey
from stepkey.verification.notes import check_notes
from tests.support import KINDS

# A printed result: a number or a fraction, a relation, and then a decimal.
RESULT = re.compile(r"(?:\d|\\frac\{\d+\}\{\d+\}) &?(?:=|\\approx) \d+\.\d")


@pytest.mark.parametrize("lang", ["en", "ko"])
@pytest.mark.parametrize("kind", KINDS)
def test_generated_solutions_pass_verification(tmp_path, kind, lang):
    stepkey.make(kind, count=6, level="rising", seed=1, lang=lang, format="md,tex", out=tmp_path)
    for path in (tmp_path / "solutions.md", tmp_path / "solutions.tex"):
        report = check_notes(path)
        assert [(failure.line, failure.text) for failure in report.failures] == []
        ambiguous = [skipped.text for skipped in report.skipped if skipped.reason != "letters"]
        assert len(ambiguous) <= len(report.results) / 10, ambiguous
        lines = enumerate(path.read_text("utf-8").split("\n"), 1)
        result_lines = {number for number, line in lines if RESULT.search(line)}
        checked_lines = result_lines & {result.line for result in report.results}
        assert len(checked_lines) >= 0.8 * len(result_lines), sorted(result_lines - checked_lines)
