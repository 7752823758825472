"""Backward compatibility with files written by each release. Never regenerate these files."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import stepkey
from stepkey.exams.planner import QuestionPlan

RELEASES = sorted((Path(__file__).parent / "stored").iterdir())
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def test_released_exam_file_is_accepted(run, release):
    run("make", release / "exam.toml", "--format", "md", "--papers", 1)
    run("verify", release / "exam.toml")


@pytest.mark.parametrize("subdirectory", [".", "choice"])
def test_released_record_is_reprinted_without_sampling(run, release, subdirectory, monkeypatch):
    release /= subdirectory
    monkeypatch.delattr(QuestionPlan, "iterate_problems")
    run("verify", release / "record.json")
    run("make", release / "record.json", "--out", "out", "--format", "md")
    released_record, reprinted_record = (
        json.loads(Path(directory, "record.json").read_bytes()) for directory in (release, "out")
    )
    assert reprinted_record["code"] == released_record["code"]
    preserved_fields = (
        "kind",
        "setting",
        "given",
        "answers",
        "labels",
        "points",
        "options",
        "letters",
    )
    for old_paper, new_paper in zip(
        released_record["papers"], reprinted_record["papers"], strict=True
    ):
        assert (new_paper["id"], new_paper["name"]) == (old_paper["id"], old_paper["name"])
        for old_problem, new_problem in zip(
            old_paper["problems"], new_paper["problems"], strict=True
        ):
            assert list(map(new_problem.get, preserved_fields)) == list(
                map(old_problem.get, preserved_fields)
            )


# Case now counts in `normalization`, so these answers with `kept_case` are no longer correct.
# The tie of classes in 42d follows from the wrong scores before it.
CORRECTED_MARKS = {(".", "first mistake"): {"42d", "105a", "105c", "106a", "106c"}}


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("subdirectory", [".", "choice"])
def test_stored_answers_receive_released_marks(run, release, subdirectory):
    directory = release / subdirectory
    rows = zip(
        read_rows(directory / "answers.csv"), read_rows(directory / "marks.csv"), strict=True
    )
    for answers, expected in rows:
        case = answers.pop("case")
        with Path(f"{case}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([answers, answers.values()])
        report = run("grade", directory / "record.json", f"{case}.csv", "--out", case, "--json")
        (student,) = report["students"]
        marks = {
            result[
                "label"
            ]: f"{result['verdict']} {result['points']} {result['mistake'] or ''}".strip()
            for result in student["results"]
        }
        differences = {
            label: (answers[label], actual, expected[label])
            for label, actual in marks.items()
            if actual != expected[label]
        }
        assert differences.keys() == CORRECTED_MARKS.get((subdirectory, case), set()), differences


def test_released_progress_database_is_readable(release):
    Path("home").mkdir()
    shutil.copy(release / "progress.sqlite", "home")
    progress = stepkey.progress()
    assert [(row["kind"], row["questions"], row["answers"]) for row in progress["kinds"]] == [
        ("confusion-matrix", 2, 5)
    ]
    assert progress["mistakes"] == [
        {"kind": "confusion-matrix", "mistake": "forgot_negatives", "times": 1}
    ]
