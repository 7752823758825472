"""A record and its exam code identify exactly the papers that were distributed."""

import json
import shutil
from pathlib import Path

import pytest

import stepkey
from stepkey.exams.planner import QuestionPlan

MATRIX = {"kind": "confusion-matrix", "form": "matrix", "ask": ["precision"]}
EXAM = {"seed": 4, "question": [MATRIX, MATRIX | {"style": "choice"}]}
SMALL_ANSWERS_KIND = """
title = "Rare event"
text = "An event has probability {p}. It is tried {n} times."
digits = 3
draw = { p = "0.15..0.85 step 0.01", n = "2..5" }
[[step]]
name = "chance"
formula = "p^n"
ask = "Find the probability that it happens every time."
"""


def read_record(directory):
    return json.loads(Path(directory, "record.json").read_bytes())


def list_problems(directory, index=0):
    return [paper["problems"][index] for paper in read_record(directory)["papers"]]


@pytest.fixture
def edited_record():
    """Return the recomputed and the recorded answers of a record whose key was changed."""
    stepkey.make(EXAM, format="md", out="quiz")
    record = read_record("quiz")
    number, choice = record["papers"][0]["problems"]
    recomputed = number["answers"]["precision"], choice["letters"]["precision"]
    recorded = "1/977", "B" if recomputed[1] == "A" else "A"
    number["answers"]["precision"], choice["letters"]["precision"] = recorded
    Path("edited.json").write_text(json.dumps(record))
    rows = [("name", "1", "2"), ("Recomputed", *recomputed), ("Recorded", *recorded)]
    Path("answers.csv").write_text("\n".join(map(",".join, rows)))
    return {"recomputed": recomputed, "recorded": recorded}


@pytest.mark.parametrize("command", [["make"], ["grade", "answers.csv"]], ids=lambda args: args[0])
def test_key_mismatch_error_lists_each_difference(run, edited_record, command):
    message = run(command[0], "edited.json", *command[1:], "--out", "out", status=2).stderr
    answer, letter = edited_record["recomputed"]
    assert (
        f"paper A, 1 (precision): the recorded answer is 1/977, and the recomputed one is {answer}"
        in message
    )
    assert (
        f"the recorded letter is {edited_record['recorded'][1]}, and the recomputed one is {letter}"
        in message
    )
    assert not Path("out").exists()


@pytest.mark.parametrize(("key", "scores"), [("recomputed", [2, 0]), ("recorded", [0, 2])])
def test_key_option_selects_key_for_grading_and_rendering(run, edited_record, key, scores):
    report = run("grade", "edited.json", "answers.csv", "--key", key, "--json")
    assert [student["score"] for student in report["students"]] == scores
    run("make", "edited.json", "--key", key, "--format", "md,moodle", "--out", "out")
    answer, letter = edited_record[key]
    printed_key = Path("out/key.md").read_text("utf-8")
    assert f"1. {answer} " in printed_key and f"2. {letter}: " in printed_key
    is_flagged = "as it was handed out" in Path("out/solutions.md").read_text("utf-8")
    assert is_flagged == (key == "recorded")


def test_verify_reports_answer_and_letter_mismatches(run, edited_record):
    results = run("verify", "edited.json", "--json", status=1)["results"]
    rejected_claims = [result["claimed"] for result in results if result["verdict"] != "correct"]
    assert rejected_claims == list(edited_record["recorded"])


def test_sampling_change_alters_code_but_preserves_existing_papers(monkeypatch):
    first = stepkey.make(EXAM, format="md", out="first")
    first_problems = list_problems("first")
    iterate_problems = QuestionPlan.iterate_problems
    monkeypatch.setattr(
        QuestionPlan, "iterate_problems", lambda plan, stream: iterate_problems(plan, stream + "!")
    )
    second = stepkey.make(EXAM, format="md", out="second")
    assert list_problems("second") != first_problems
    assert second.record.code != first.record.code
    extended = stepkey.make(EXAM, papers=2, format="md", out="first")
    assert extended.record.code == first.record.code
    assert list_problems("first")[:1] == first_problems


def test_record_preserves_wording_overrides_without_template_directory(run):
    wording_file = Path("mine/wording/en/confusion-matrix.toml")
    wording_file.parent.mkdir(parents=True)
    wording_file.write_text('step.precision.ask = "How many alarms were real?"')
    stepkey.make(EXAM, format="md", templates="mine", out="quiz")
    shutil.copy("quiz/record.json", "copy.json")
    shutil.rmtree("mine")
    worksheet = Path("quiz/worksheet.md").read_text("utf-8")
    assert "How many alarms were real?" in worksheet
    for index, source in enumerate(["quiz/record.json", "copy.json"]):
        run("make", source, "--format", "md", "--out", index)
        assert Path(f"{index}/worksheet.md").read_text("utf-8") == worksheet


@pytest.mark.parametrize("seed", range(4))
def test_question_has_one_rounding_rule_on_all_papers(seed):
    Path("rare.toml").write_text(SMALL_ANSWERS_KIND)
    stepkey.make("rare.toml", papers=45, seed=seed, format="md", out="quiz")
    stepkey.make("quiz/record.json", papers=50)
    worksheet = Path("quiz/worksheet.md").read_text("utf-8")
    counts = [worksheet.count(rule) for rule in ("3 decimal places", "3 significant digits")]
    assert sorted(counts) == [0, 50]


@pytest.mark.parametrize("kind", ["naive-bayes", "categorical-naive-bayes", "bayes-rule"])
def test_posterior_denominators_are_of_similar_size(kind):
    exam = {"question": [{"kind": kind, "ask": ["posterior"]}]}
    record = stepkey.make(exam, papers=45, seed=1, format="md", out="quiz").record
    sizes = [max(answer.q for answer in paper.items[0].answers.values()) for paper in record.papers]
    assert max(sizes) <= 36 * min(sizes)


def test_worked_example_differs_from_every_paper():
    exam = {"seed": 1, "example": True, "question": [{"kind": "concepts", "level": "hard"}]}
    stepkey.make(exam, format="md", out="quiz")
    stepkey.make("quiz/record.json", papers=30)
    stepkey.make("quiz/record.json", redraw=1, format="md", out="redrawn")
    for directory in ("quiz", "redrawn"):
        (example,) = read_record(directory)["examples"]
        assert example["given"] not in [problem["given"] for problem in list_problems(directory)]
