"""Problem sampling: uniqueness, equal difficulty and determinism across papers."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from scipy.stats import chisquare

import stepkey
from stepkey.exams.exam import read_exam
from stepkey.exams.generator import PaperGenerator, assign_letters
from stepkey.exams.record import Record
from stepkey.expressions.rounding import round_half_up
from stepkey.problem.random_source import RandomSource
from tests.support import KINDS, MAIN_KINDS


def generate_record(questions, paper_count=1, seed=1, **exam_keys):
    """Return the record of an exam whose `questions` are kind names or question tables."""
    tables = [{"kind": entry} if isinstance(entry, str) else entry for entry in questions]
    generator = PaperGenerator(Record(read_exam({"question": tables, **exam_keys}), seed))
    return generator.generate_papers(assign_letters(paper_count))[0]


def serialize_givens(record):
    """Return the givens of each item as JSON, in first list per paper."""
    return [[json.dumps(item.givens.to_table()) for item in paper.items] for paper in record.papers]


def collect_distinct_givens(record):
    return {givens for paper in serialize_givens(record) for givens in paper}


def generate_givens(*args, **options):
    return serialize_givens(generate_record(*args, **options))


@pytest.mark.parametrize("kind", MAIN_KINDS)
def test_200_papers_have_no_duplicate_givens(kind):
    record = generate_record([{"kind": kind, "count": 3}], 200)
    assert len(collect_distinct_givens(record)) == 600


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "concepts"])
def test_papers_share_structure_and_have_distinct_givens(kind):
    record = generate_record([{"kind": kind, "count": 3}], 35)
    for question_items in zip(*(paper.items for paper in record.papers), strict=True):
        signatures = {
            (item.setting, item.points, *(part.split(".")[0] for part in item.part_names))
            for item in question_items
        }
        assert len(signatures) == 1
        assert len({item.precision for item in question_items}) == 1
    assert len(collect_distinct_givens(record)) == 105


def test_every_form_is_used_before_any_repeats():
    form_count = len(stepkey.describe("confusion-matrix")["levels"])
    (paper,) = generate_record([{"kind": "confusion-matrix", "count": form_count}]).papers
    signatures = {(*item.givens.list_present_names(), *item.part_names) for item in paper.items}
    assert len(signatures) == form_count


def test_rising_level_orders_forms_by_difficulty():
    (paper,) = generate_record([{"kind": "confusion-matrix", "count": 3}], level="rising").papers
    assert [item.givens.fn is not None for item in paper.items] == [True, False, False]
    assert paper.items[2].givens.tp is None


def test_samples_with_undetectable_mistakes_are_rejected():
    record = generate_record([{"kind": "confusion-matrix", "form": "matrix", "digits": 2}], 150)
    for (item,) in (paper.items for paper in record.papers):
        precision, recall, f1 = (item.answers[part] for part in ("precision", "recall", "f1"))
        assert round_half_up(precision, 2) != round_half_up(recall, 2)
        assert round_half_up(f1, 2) != round_half_up((precision + recall) / 2, 2)


@pytest.mark.parametrize("kind", ["confusion-matrix", "naive-bayes", "means", "token-type"])
def test_correct_option_position_and_rank_are_uniform(kind):
    record = generate_record([{"kind": kind, "count": 2, "style": "choice"}], 60)
    positions, ranks = Counter(), Counter()
    for item in (item for paper in record.papers for item in paper.items):
        for part, options in item.options.items():
            if len(options) == 4 and not isinstance(options[0], str):
                positions[item.parts_by_name[part].correct_letters] += 1
                ranks[sorted(options, key=float).index(item.answers[part])] += 1
    for counts in (positions, ranks):
        assert len(counts) == 4
        assert chisquare(list(counts.values())).pvalue > 0.001, counts


def test_exam_edits_preserve_givens_of_other_questions():
    matrix, means = {"kind": "confusion-matrix", "count": 2}, {"kind": "means"}
    original = generate_givens([matrix, means], 3)
    assert generate_givens([means, matrix], 3) == [[last, *others] for *others, last in original]
    assert [paper[1:] for paper in generate_givens(["token-type", matrix, means], 3)] == original
    assert [paper[:3] for paper in generate_givens([matrix, means, matrix], 3)] == original
    edited = generate_givens([matrix | {"points": 9}, means], 4, title="New", lang="ko")
    assert edited[:3] == original


def test_exam_code_depends_only_on_questions_and_seed():
    code = generate_record(["means"]).code
    assert generate_record(["means"], 3, title="Other", lang="ko", page="letter").code == code
    assert generate_record([{"kind": "means", "section": "Part A"}]).code == code
    assert code not in (
        generate_record(["means"], seed=2).code,
        generate_record(["means", "means"]).code,
    )


def test_consecutive_seeds_share_no_givens():
    first, second = (
        collect_distinct_givens(generate_record(["naive-bayes"], 20, seed)) for seed in (1, 2)
    )
    assert first & second == set()


def test_random_source_is_stable_across_python_versions():
    assert RandomSource("stepkey").sample(range(100), 5) == [79, 91, 98, 38, 72]


def test_output_bytes_are_independent_of_hash_seed():
    def generate_files(hash_seed):
        command = [
            sys.executable,
            "-m",
            "stepkey",
            "make",
            *KINDS,
            "--seed",
            "5",
            "--out",
            hash_seed,
        ]
        command += ["--style", "choice", "--format", "md,tex,pdf,html,docx,moodle,canvas"]
        subprocess.run(
            command, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": hash_seed}
        )
        paths = Path(hash_seed).rglob("*.*")
        return {path.relative_to(hash_seed): path.read_bytes() for path in paths}

    first, second = generate_files("1"), generate_files("2")
    assert [name for name in first if first[name] != second[name]] == []


def test_exhausted_variants_are_reported_and_reused_evenly(run):
    Path("tiny.toml").write_text(
        'title = "T"\ntext = "{a} and {b}"\ndraw = { a = "1..3", b = "5..8" }\n'
        '[[step]]\nname = "s"\nformula = "a + b"\nask = "Add."'
    )
    result = run("make", "tiny.toml", "--papers", 40, "--format", "md", "--out", "out")
    assert "only 12 different variants, so each is used 3 or 4 times" in result.stderr
    papers = json.loads(Path("out/record.json").read_bytes())["papers"]
    assert set(Counter(str(paper["problems"]) for paper in papers).values()) == {3, 4}
