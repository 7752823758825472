"""Benchmarks of whole commands, including process startup."""

import shutil
import statistics
import subprocess

from stepkey.rendering.format_registry import EXPORT_FORMATS, PRINTED_FORMATS
from tests.benchmarks.inputs import (
    EXAM_PATH,
    make_papers,
    write_answer_sheet,
    write_key_table,
    write_roster,
    write_training_set,
)
from tests.benchmarks.timing import (
    BENCHMARK_DIRECTORY,
    print_header,
    print_row,
    time_command,
    time_process,
)

ROUND_COUNT = 3


def time_make(papers, format, runs=5):
    return time_command(
        "make", EXAM_PATH, "--papers", papers, "--format", format, "--out", "{out}", runs=runs
    )


def benchmark_peer():
    """Compare with R/exams. The runs alternate, so that machine load affects both equally."""
    check = ["Rscript", "-e", "library(exams)"]
    is_installed = (
        shutil.which("Rscript") and not subprocess.run(check, capture_output=True).returncode
    )
    print_header("Papers", "Format", "stepkey, s", "R/exams, s", "Times faster")
    for papers, format in ((30, "md"), (30, "moodle"), (30, "pdf"), (1, "pdf")):
        job, stepkey_times, peer_times = ["Rscript", "run.R", format, papers, "{out}"], [], []
        for _ in range(ROUND_COUNT):
            stepkey_times.append(time_make(papers, format, 3)[0])
            if is_installed:
                peer_times.append(time_process(job, 1, BENCHMARK_DIRECTORY / "peer")[0])
        stepkey_median, peer_median = (
            statistics.median(stepkey_times),
            statistics.median(peer_times or [0]),
        )
        print_row(
            papers,
            format,
            stepkey_median,
            *((peer_median, peer_median / stepkey_median) if is_installed else ("absent", "")),
        )


def benchmark_formats():
    print_header("Format", "1 paper, s", "30 papers, s")
    for format in [*PRINTED_FORMATS, *EXPORT_FORMATS, "md,tex,pdf"]:
        print_row(format, time_make(1, format, 3)[0], time_make(30, format, 3)[0])


def benchmark_scale():
    print_header("Format", "300 papers, s", "3,000 papers, s", "Ratio", "Peak, MB")
    for format in ("md", "pdf"):
        (small, _), (large, peak) = time_make(300, format, 1), time_make(3000, format, 1)
        print_row(format, small, large, large / small, peak)


def benchmark_commands():
    print_header("Command", "s")
    jobs = {
        "--help": ["--help"],
        "list": ["list"],
        "list KIND": ["list", "naive-bayes"],
        "new": ["new"],
        "templates": ["templates", "mine", "pdf"],
        "make, with no argument": ["make"],
        "make, 30 papers split": ["make", EXAM_PATH, "--papers", 30, "--split"],
        "solve": ["solve", "confusion-matrix", "tp=40", "fp=10", "fn=5", "tn=45"],
        "solve am-gm": ["solve", "am-gm", "expression=x+4/x+x/(x^2+4)"],
        "test, 200 draws a form": ["test", "token-type"],
    }
    for name, args in jobs.items():
        print_row(name, time_command(*args, runs=3)[0])


def benchmark_growth():
    """Time each job at its base size and at ten times that size."""

    def build_grade_arguments(students, papers):
        exam = make_papers(papers)
        return [
            "grade",
            exam.folder / "record.json",
            write_answer_sheet(exam.record, students),
            "--out",
            "{out}",
        ]

    to_markdown = "--format", "md", "--out", "{out}"
    jobs = {
        ("make, students on a roster", 30): lambda size: [
            "make",
            EXAM_PATH,
            "--roster",
            write_roster(size),
            *to_markdown,
        ],
        ("make, papers in a record", 30): lambda size: [
            "make",
            make_papers(size).folder / "record.json",
            *to_markdown,
        ],
        ("make, questions on a paper", 50): lambda size: [
            "make",
            "confusion-matrix",
            "--count",
            size,
            *to_markdown,
        ],
        ("solve means, values", 100): lambda size: [
            "solve",
            "means",
            f"values={list(range(1, size + 1))}",
        ],
        ("solve naive-bayes, documents", 100): lambda size: ["solve", write_training_set(size)],
        ("verify, rows of a key", 200): lambda size: ["verify", write_key_table(size)],
        ("verify, papers in a record", 30): lambda size: [
            "verify",
            make_papers(size).folder / "record.json",
        ],
        ("verify, papers of solutions as notes", 2): lambda size: [
            "verify",
            make_papers(size).folder / "solutions.md",
        ],
        ("grade, students on two papers", 30): lambda size: build_grade_arguments(size, 2),
        ("grade, students on their own papers", 30): lambda size: build_grade_arguments(size, size),
    }
    print_header("Job", "Size", "s", "At ten times the size, s", "Ratio")
    for (name, base_size), build_arguments in jobs.items():
        small, large = (
            time_command(*build_arguments(size), runs=3)[0] for size in (base_size, 10 * base_size)
        )
        print_row(name, base_size, small, large, large / small)
