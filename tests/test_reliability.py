"""Behavior under signals, full disks, an ASCII locale and oversized input."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import xlsxwriter

import stepkey

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

MAKE_ARGS = ["make", "means", "--seed", "1", "--out", "out", "--format", "md,html"]
GRADE_ARGS = ["grade", "out/record.json", "answers.csv"]
FILE_SIZE_LIMIT_SCRIPT = "resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))"
RESOURCE_LIMITS_SCRIPT = "resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))\n"
RESOURCE_LIMITS_SCRIPT += "resource.setrlimit(resource.RLIMIT_CPU, (20, 20))"
SIGNAL_SCRIPT = """
from stepkey.storage.spool import SpooledContent
original, call_count = {function}, 0
def signal_and_call(*args):
    global call_count
    if call_count == {call_index}:
        os.kill(os.getpid(), {signal_number})
    call_count += 1
    return original(*args)
{function} = signal_and_call
"""


def build_signal_script(function, call_index, signal_number=9):
    """Return code that makes the process signal itself at call `call_index` of `function`."""
    return SIGNAL_SCRIPT.format(
        function=function, call_index=call_index, signal_number=signal_number
    )


def run_with_setup(setup_script, *args, input_text="", **environment):
    """Run the CLI with `args` in a subprocess that first executes `setup_script`."""
    code = f"import os, resource\nfrom pathlib import Path\n{setup_script}\n"
    code += "from stepkey.cli import main\nmain()"
    command = [sys.executable, "-B", "-c", code, *args]
    return subprocess.run(
        command,
        input=input_text,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
    )


def read_visible_files():
    return {
        path: path.read_bytes()
        for path in Path("out").rglob("*")
        if path.is_file() and "/." not in path.as_posix()
    }


@pytest.fixture(params=["make", "grade"])
def rerun_args(request, run):
    """Run `make` and `grade`, and return the arguments of a command that changes their output."""
    run(*MAKE_ARGS)
    Path("answers.csv").write_text("paper,1a\nA,1\n")
    run(*GRADE_ARGS)
    Path("answers.csv").write_text("paper,1a\nA,2\n")
    return [*MAKE_ARGS, "--papers", "2"] if request.param == "make" else GRADE_ARGS


@pytest.mark.parametrize(
    ("function", "call_index"), [("SpooledContent.save", 2), ("Path.replace", 3)]
)
def test_sigkill_leaves_files_atomic_and_rerun_recovers(run, rerun_args, function, call_index):
    before = read_visible_files()
    assert run_with_setup(build_signal_script(function, call_index), *rerun_args).returncode == -9
    interrupted = read_visible_files()
    run(*rerun_args)
    after = read_visible_files()
    assert before.keys() <= interrupted.keys()
    for path, data in interrupted.items():
        assert data in (before.get(path), after[path]), path
    assert not list(Path("out").rglob(".stepkey-partial*"))


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_termination_signal_is_deferred_until_commit_completes(run, rerun_args, signal_number):
    setup_script = build_signal_script("Path.replace", 3, signal_number.value)
    before = read_visible_files()
    assert run_with_setup(setup_script, *rerun_args).returncode in (
        -signal_number,
        128 + signal_number,
    )
    interrupted = read_visible_files()
    run(*rerun_args)
    assert before != interrupted == read_visible_files()
    assert not list(Path("out").rglob(".stepkey-partial*"))


def test_added_paper_uses_existing_formats_after_sigkill(run):
    run(*MAKE_ARGS)
    add_paper_args = ["make", "out/record.json", "--papers", "2"]
    assert run_with_setup(build_signal_script("Path.replace", 3), *add_paper_args).returncode == -9
    run(*add_paper_args)
    keys = {path.suffix: path.read_text("utf-8") for path in Path("out").glob("key.*")}
    assert keys.keys() == {".md", ".html"}
    assert [suffix for suffix, text in keys.items() if "Paper B" not in text] == []


def test_full_disk_leaves_output_unchanged(rerun_args):
    before = read_visible_files()
    process = run_with_setup(FILE_SIZE_LIMIT_SCRIPT.format(20_000), *rerun_args)
    assert (process.returncode, read_visible_files()) == (2, before)
    assert "can't be written" in process.stderr


def test_full_disk_leaves_no_partial_exam_file_and_preserves_progress(run):
    assert run_with_setup(FILE_SIZE_LIMIT_SCRIPT.format(100), "new").returncode == 2
    assert not Path("exam.toml").exists()
    run("practice", "token-type", typed="999\n")
    process = run_with_setup(
        FILE_SIZE_LIMIT_SCRIPT.format(100), "practice", "token-type", input_text="998\n"
    )
    assert process.returncode == 2
    assert "Progress can't be read or saved" in process.stderr
    assert stepkey.progress()["kinds"][0]["answers"] == 1


def test_stdout_write_failure_is_reported_without_traceback():
    process = run_with_setup('os.dup2(os.open("/dev/full", os.O_WRONLY), 1)', "list", "--json")
    assert process.returncode == 2
    assert "stdout" in process.stderr
    assert "Traceback" not in process.stderr


def test_korean_text_is_supported_in_ascii_locale():
    ascii_environment = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    Path("exam.toml").write_text(
        'title = "중간고사"\nlang = "ko"\n[[question]]\nkind = "means"', "utf-8"
    )
    assert run_with_setup("", "make", "exam.toml", **ascii_environment).returncode == 0
    process = run_with_setup(
        "", "solve", "token-type", "text=가 나 가", "--json", **ascii_environment
    )
    assert json.loads(process.stdout)["problems"][0]["given"] == {"text": "가 나 가"}


@pytest.mark.parametrize(
    ("name", "create_content", "args", "expected_message"),
    [
        ("a.toml", lambda: "a = " + "[" * 100_000, ["make"], "nested too deeply"),
        ("a.toml", lambda: '[[question]]\nkind = "means"\n' * 501, ["make"], "at most 500"),
        (
            "a.toml",
            lambda: 'papers = 9999\n[[question]]\nkind = "means"\ncount = 9',
            ["make"],
            "at most 50000",
        ),
        (
            "a.toml",
            lambda: f'[[question]]\nkind = "means"\ngiven.values = {[1] * 5001}',
            ["solve"],
            "5001 items, and the maximum is 5000",
        ),
        (
            "a.toml",
            lambda: '[[question]]\nkind = "means"\ngiven.values = [1e999999999, 2]',
            ["solve"],
            "too large",
        ),
        (
            "a.toml",
            lambda: f'[[question]]\nkind = "token-type"\ngiven.text = "{"a " * 60_000}"',
            ["solve"],
            "120000 characters, and the maximum is 100000",
        ),
        ("a.json", lambda: "[" * 100_000, ["verify"], "not a record"),
        (
            "a.csv",
            lambda: "kind,values,am\n" + "means,1 2,1.5\n" * 500_000,
            ["verify"],
            "more than 20000 rows",
        ),
        ("a.csv", lambda: "name\n" + "x" * 10**6, ["make", "means", "--roster"], "can't be read"),
    ],
)
def test_oversized_input_is_rejected_within_resource_limits(
    name, create_content, args, expected_message
):
    Path(name).write_text(create_content())
    process = run_with_setup(RESOURCE_LIMITS_SCRIPT, *args, name)
    assert process.returncode == 2, process.stderr
    assert expected_message in process.stderr


def test_spreadsheet_with_value_in_last_cell_is_rejected():
    with xlsxwriter.Workbook("a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["name", "Ann"])
        sheet.write("XFD1048576", "x")
    process = run_with_setup(RESOURCE_LIMITS_SCRIPT, "make", "means", "--roster", "a.xlsx")
    assert process.returncode == 2, process.stderr
    assert "Cell limit exceeded" in process.stderr
