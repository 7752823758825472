"""The manual's examples, links and generated files."""

import re
import shlex
from pathlib import Path

import pytest

from stepkey.wording import TEMPLATE_DIRECTORY
from tests.docs.generated import ROOT, generate_files

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES_WITH_EXAMPLES = [
    page for page in PAGES if re.search(r"(?m)^(stepkey |import stepkey$)", page.read_text("utf-8"))
]


def test_generated_files_are_up_to_date():
    stale_paths = [
        name
        for name, text in generate_files().items()
        if not (ROOT / name).exists() or (ROOT / name).read_text("utf-8") != text
    ]
    assert stale_paths == [], "run: python -m tests.docs.generated"


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=lambda page: page.name)
def test_documented_examples_run(run, page, monkeypatch):
    """Run the code blocks in order. A block preceded by "`name`:" is written to that file."""
    monkeypatch.setattr(
        "werkzeug.serving.BaseWSGIServer.serve_forever", lambda server: server.server_close()
    )
    monkeypatch.setattr("webbrowser.open", lambda url: None)
    namespace = {}
    for name, language, block in re.findall(
        r"(?ms)(?:`([\w./]+)`:\n\n)?^```(\w*)\n(.*?)^```", page.read_text("utf-8")
    ):
        if name:
            Path(name).write_text(block, "utf-8")
        elif language == "python":
            exec(block, namespace)
        elif language == "sh":
            for line in re.findall(r"(?m)^stepkey .*", block.replace("\\\n", "")):
                stdin_text = "quit\n" if "practice" in line else "40 60\n"
                run(
                    *shlex.split(line, comments=True)[1:],
                    status=int("exits 1" in line),
                    typed=stdin_text,
                )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_link_targets_exist(page):
    targets = re.findall(
        r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8"))
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_author_guide_contains_starter_kind():
    starter = (
        (TEMPLATE_DIRECTORY / "starters" / "en" / "kind.toml").read_text("utf-8").split("\n", 1)[1]
    )
    assert starter in (ROOT / "docs" / "author.md").read_text("utf-8")
