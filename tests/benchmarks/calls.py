"""In-process benchmarks: the Python API, sampling, practice and grading."""

import gc
from collections import Counter
from importlib.util import find_spec
from itertools import count

lazy from math_verify import parse, verify  # Optional: used only if it is installed.

import stepkey
from stepkey.exams.sampler import ProblemSampler
from stepkey.grading.grader import grade_answers
from stepkey.practice.store import ProgressStore
from stepkey.problem.kind import LEVELS
from stepkey.services.practice import create_session_factory
from tests.benchmarks.inputs import (
    EXAM_PATH,
    iter_typed_answers,
    make_papers,
    write_answer_sheet,
    write_key_table,
)
from tests.benchmarks.timing import print_header, print_row, time_call, time_command
from tests.support import KINDS, list_plans


def benchmark_python_api():
    seeds, exam, key = count(), make_papers(30), write_key_table(200)
    record, answers = exam.folder / "record.json", write_answer_sheet(exam.record, 30)
    calls = {
        "solve": (lambda: stepkey.solve("means", values=[next(seeds) + 1, 60]).answers, 200),
        "draw": (lambda: stepkey.draw("confusion-matrix", seed=next(seeds)), 200),
        "make, 30 papers to Markdown": (
            lambda: stepkey.make(EXAM_PATH, papers=30, seed=next(seeds), format="md"),
            3,
        ),
        "verify, 200 rows": (lambda: stepkey.verify(key), 3),
        "grade, 30 students": (lambda: stepkey.grade(record, answers), 3),
    }
    print_header("Python call", "ms")
    for name, (function, runs) in calls.items():
        print_row(name, time_call(function, runs))


def benchmark_sampling():
    print_header("Kind, ms a problem", *LEVELS)
    for name in KINDS:
        # A kind with fixed multiple-choice questions has too few of them for 30 papers.
        item = ProblemSampler(list_plans(name)[0], Counter()).sample_item("0")
        is_always_choice = len(item.options) == len(item.parts)
        cells = []
        for level in LEVELS:
            samplers = [
                ProblemSampler(plan, Counter())
                for plan in list_plans(name, seed="benchmark")
                if plan.form.level == level
            ]
            paper_count = 3 if is_always_choice else 30
            total = time_call(
                lambda samplers=samplers, paper_count=paper_count: [
                    sampler.sample_item(str(paper_id))
                    for sampler in samplers
                    for paper_id in range(paper_count)
                ]
            )
            cells.append(total / paper_count / len(samplers))
        print_row(name, *cells)
        gc.freeze()  # So that one kind's problems don't slow the next one's collections.


def benchmark_practice():
    print_header(
        "Stored answers", "First question, s", "Verdict, ms", "Slowest verdict, ms", "progress, s"
    )
    for stored in (0, 10_000):
        progress = ProgressStore()
        for number in range(stored // 4):
            question = progress.add_question(KINDS[number % len(KINDS)], "form", "easy", 4, [])
            for part in "abcd":
                progress.add_answer(question, part, "1", "correct", None, True)
        first, _ = time_command("practice", stdin_bytes=b"quit\n", runs=9)
        verdicts = []
        for name in KINDS:
            session = create_session_factory([name], seed=1)()
            session.advance()
            verdicts += [
                time_call(
                    lambda session=session, typed=typed: (
                        session.answer(typed) if session.turn.part else None
                    )
                )
                for typed in ("0.123", "17/19")
            ]
        print_row(
            stored,
            first,
            sum(verdicts) / len(verdicts),
            max(verdicts),
            time_command("progress", runs=3)[0],
        )


def benchmark_grader():
    cases = list(iter_typed_answers())
    graders = {
        "stepkey": lambda item, typed: (
            grade_answers(item, {"precision": typed})[0].verdict == "correct"
        )
    }
    if find_spec("math_verify"):
        keys = {item: parse(f"${item.answers['precision']}$") for item, _, _ in cases}
        for decimal_places in (6, 3):
            graders[f"Math-Verify, to {decimal_places} places"] = (
                lambda item, typed, decimal_places=decimal_places: verify(
                    keys[item],
                    parse("$" + typed.replace("%", r"\%") + "$"),
                    float_rounding=decimal_places,
                )
            )
    print_header("Marker", "Checks a second", f"Judged rightly, of {len(cases)}")
    for name, grader in graders.items():
        grader(cases[0][0], "1/(2)")
        verdicts = []
        milliseconds = time_call(
            lambda grader=grader, verdicts=verdicts: verdicts.extend(
                grader(item, typed) for item, typed, _ in cases
            )
        )
        print_row(
            name,
            1000 * len(cases) / milliseconds,
            sum(verdict == case[2] for verdict, case in zip(verdicts, cases, strict=True)),
        )
