"""Escaping of control characters from input files in terminal output."""

from pathlib import Path

import pytest
from rich.padding import Padding
from rich.text import Text

import stepkey
from stepkey.cli.common import handle_input_errors
from stepkey.rendering.reports.terminal import render_plain_text

PAYLOAD = "\x1b[2J\x9b\u202e"
GRADE_ARGS = ["grade", "out/record.json", "input.csv"]


@pytest.mark.parametrize(
    ("content", "command", "status"),
    [
        (f"name,paper,1a,9{PAYLOAD}\n{PAYLOAD},A,{PAYLOAD},\nB,{PAYLOAD},1,\n", GRADE_ARGS, 0),
        (f"paper,1a\nA,{PAYLOAD}\n", [*GRADE_ARGS, "--json"], 0),
        (
            f"name,x\nAnn,\n,{PAYLOAD}\n",
            ["make", "means", "--format", "md", "--roster", "input.csv"],
            0,
        ),
        (f"kind,values,am\nmeans,1 2,{PAYLOAD}\n", ["verify", "input.csv"], 1),
        (f"kind,values,am\n{PAYLOAD},1 2,1\n", ["verify", "input.csv"], 2),
        (f"title = 1 {PAYLOAD}", ["solve", "input.toml"], 2),
    ],
)
def test_command_escapes_control_characters(run, content, command, status):
    stepkey.make("means", out="out", format="md")
    for name in ("input.csv", "input.toml"):
        Path(name).write_text(content, "utf-8")
    result = run(*command, status=status)
    if "--json" in command:
        assert result["students"][0]["results"][0]["claimed"] == PAYLOAD
    else:
        assert "\\x1b[2J" in result.output
        assert not set("\x1b\x9b\u202e") & set(result.output)


def test_plain_output_is_escaped(capsys):
    with handle_input_errors("en"):
        print(PAYLOAD)
    assert capsys.readouterr().out == "\\x1b[2J\\x9b\\u202e\n"


def test_nested_styled_text_is_escaped():
    assert render_plain_text(Padding(Text.assemble(("a\x1b", "bold"), "b"), 0)) == "a\\x1bb"
