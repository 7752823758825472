"""Tests of practice sessions, scheduling and stored progress."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import stepkey
from stepkey import wording
from stepkey.expressions.values import as_json
from stepkey.grading.mistakes import get_detectable_mistakes
from stepkey.services.practice import create_session_factory
from tests.support import KINDS


def start_session(*sources, **options):
    session = create_session_factory(sources, **{"seed": 1} | options)()
    session.advance()
    return session


def answer_correctly(session):
    while part := session.current.part:
        result = session.submit_answer(as_json(session.current.item.answers[part.name]))
        assert result.verdict == "correct"


def submit_mistaken_answer(session):
    item = session.current.item
    mistaken_answers = item.solver.get_mistaken_answers(get_detectable_mistakes(item)[0])
    while True:
        result = session.submit_answer(as_json(mistaken_answers[session.current.part.name]))
        if result.mistake:
            return result.mistake
        assert result.verdict == "correct"


def test_level_increases_on_success_and_decreases_on_failure():
    session, levels = start_session("confusion-matrix"), []
    for action in (
        answer_correctly,
        answer_correctly,
        answer_correctly,
        lambda session: session.skip_question(False),
        answer_correctly,
    ):
        levels.append(session.current.task.form.level)
        action(session)
        session.advance()
    assert levels == ["easy", "medium", "hard", "hard", "medium"]


def test_scheduler_revisits_mistake_until_corrected():
    mistake = submit_mistaken_answer(start_session("naive-bayes"))
    assert stepkey.progress()["next"] == {
        "kind": "naive-bayes",
        "level": "easy",
        "reason": "mistake",
    }
    session = start_session(seed=2)
    assert mistake in get_detectable_mistakes(session.current.item)
    answer_correctly(session)
    assert stepkey.progress()["next"]["reason"] == "unseen"
    assert stepkey.progress()["mistakes"] == [
        {"kind": "naive-bayes", "mistake": mistake, "times": 1}
    ]


def test_scheduler_prefers_least_recently_practised_kind(monkeypatch):
    now = time.time()
    for kind, days_ago in (("means", 30), ("token-type", 1)):
        monkeypatch.setattr(time, "time", lambda days_ago=days_ago: now - days_ago * 86_400)
        answer_correctly(start_session(kind))
    monkeypatch.setattr(time, "time", lambda: now)
    assert start_session("token-type", "means").current.item.kind.name == "means"


def test_unreadable_input_is_not_recorded():
    session = start_session("token-type")
    assert session.submit_answer("((").verdict == "unreadable"
    assert stepkey.progress()["kinds"] == []
    answer_correctly(session)
    assert session.counts["unaided"] == session.counts["parts"] == 2


def test_exam_practice_keeps_questions_and_resamples_givens():
    Path("exam.toml").write_text(
        'seed = 1\n[[question]]\nkind = "naive-bayes"\n'
        '[[question]]\nkind = "means"\ngiven = { values = [1, 4] }\nask = ["gm"]'
    )
    exam_items = stepkey.make("exam.toml", out="out", format="md").record.papers[0].items
    session = start_session("exam.toml")
    for item in exam_items:
        assert session.current.item.kind is item.kind
        assert len(session.current.item.part_names) == len(item.part_names)
        assert session.current.item.givens.to_table() != item.givens.to_table()
        session.advance()
    assert session.is_over


def test_concurrent_sessions_store_all_answers():
    def submit_wrong_answers(seed):
        session = start_session("token-type", seed=seed)
        for _ in range(25):
            session.submit_answer("999")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(submit_wrong_answers, range(4)))
    assert stepkey.progress()["kinds"][0]["answers"] == 100


def test_corrupt_or_newer_database_is_reported_and_unmodified(run):
    run("progress")
    sqlite3.connect("home/progress.sqlite").execute("PRAGMA user_version = 99")
    assert "format 99" in run("practice", status=2).stderr
    Path("home/progress.sqlite").write_text("not a database, but somebody's file")
    assert "move this file away" in run("progress", status=2).stderr
    assert Path("home/progress.sqlite").read_text().startswith("not a database")


@pytest.mark.parametrize("lang", wording.LANGUAGES)
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_runs_with_piped_input(run, kind, lang):
    input_text = "hint\nhint\n1\nsolution\n" * 3
    output = run(
        "practice",
        kind,
        "--lang",
        lang,
        "--level",
        "rising",
        "--count",
        3,
        "--seed",
        1,
        typed=input_text,
    ).stdout
    assert "\\" not in output
    assert "\x1b" not in output
    assert ("Summary" if lang == "en" else "결과:") in output
    assert run("progress", "--json")["kinds"][0]["questions"] == 3
