"""Shell completion, and startup without importing SymPy."""

import os
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from typer.testing import CliRunner

from stepkey.cli import app, completion
from stepkey.errors import InputError
from stepkey.exams.exam import read_options
from stepkey.rendering.format_registry import parse_formats

SYMPY_IMPORT_SCRIPT = """
import sys
from stepkey.cli import app
try:
    app(prog_name="stepkey")
except SystemExit as exit_request:
    print(exit_request.code, "sympy" in sys.modules)
"""


def get_completion_environment(line, shell="bash"):
    words = line.split(" ")
    return {
        "_STEPKEY_COMPLETE": f"complete_{shell}",
        "COMP_WORDS": line,
        "COMP_CWORD": str(len(words) - 1),
        "_TYPER_COMPLETE_ARGS": line,
        "_TYPER_COMPLETE_FISH_ACTION": "get-args",
        "_TYPER_COMPLETE_WORD_TO_COMPLETE": words[-1],
    }


def get_completion_output(line, shell="bash"):
    environment = get_completion_environment(f"stepkey {line}", shell)
    result = CliRunner().invoke(app, env=environment, prog_name="stepkey", catch_exceptions=False)
    return result.stdout


@pytest.mark.parametrize(
    ("args", "environment"),
    [
        (["--lang", "ko", "--help"], {}),
        (["--version"], {}),
        (["list"], {}),
        ([], get_completion_environment("stepkey make ")),
        ([], get_completion_environment("stepkey make --", "zsh")),
    ],
)
def test_sympy_is_not_imported(args, environment):
    command = [sys.executable, "-c", SYMPY_IMPORT_SCRIPT, *args]
    output = subprocess.check_output(command, env=os.environ | environment, encoding="utf-8")
    assert output.splitlines()[-1] == "0 False"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pr", "practice progress"),
        ("--version ma", "make"),
        ("--lang k", "ko"),
        ("--lang ko make --le", "--level"),
        ("make --level ", "easy medium hard rising"),
        ("make --level = h", "hard"),
        ("practice --style c", "choice"),
        ("make --format md,m", "md,moodle"),
        ("make --page l", "letter"),
        ("grade --key ", "recorded recomputed"),
        ("new --starter q", "quiz"),
        ("make means mi", "micro-macro midterm.toml"),
        ("solve 혼", "혼동행렬"),
        ("templates out h", "header html"),
        ("make mid", ""),  # Without candidates, the shell completes file names.
        ("make --roster ", ""),
    ],
)
def test_bash_completion_returns_expected_candidates(line, expected):
    Path("midterm.toml").touch()
    assert get_completion_output(line).split() == expected.split()


@pytest.mark.parametrize("shell", ["zsh", "fish", "powershell"])
def test_completion_supports_other_shells(shell):
    assert "confusion-matrix" in get_completion_output("make conf", shell)
    assert "--level=hard" in get_completion_output("make --level=h", shell)
    assert "용지 크기" in get_completion_output("--lang ko make --pag", shell)


def test_completed_values_are_valid():
    choices = {
        "level": completion.LEVELS,
        "style": completion.STYLES,
        "page": completion.PAGE_SIZES,
    }
    for option, values in choices.items():
        with pytest.raises(InputError) as raised:
            read_options({option: "?"})
        assert set(raised.value.choices) == set(values)
    with pytest.raises(InputError) as raised:
        parse_formats("?")
    assert set(raised.value.choices) == set(completion.FORMATS)


def test_installed_completion_works_in_bash(program, tmp_path):
    Path("my exam.toml").touch()
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"HOME": str(tmp_path), "PATH": search_path, "TERM": "dumb"}
    with pexpect.spawn(program("bash"), ["--norc"], env=environment, timeout=60) as shell:
        shell.sendline("stepkey --install-completion && source ~/.bashrc; echo status=$?")
        shell.expect_exact("status=0")
        shell.send("stepkey mak\t--level=h\tmy\t")
        shell.expect_exact(r"stepkey make --level=hard my\ exam.toml")
