"""Fixtures and Hypothesis settings for all tests."""

import json
import os
import shutil

import pytest
from hypothesis import settings
from typer.testing import CliRunner
lazy from playwright.sync_api import sync_playwright

from stepkey.cli import app

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated_working_directory(tmp_path, monkeypatch):
    """Use a temporary working directory and STEPKEY_HOME."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STEPKEY_HOME", str(tmp_path / "home"))


@pytest.fixture
def run():
    """Return a function that runs a command with `typed` on stdin and asserts its exit `status`.

    The function returns the runner's result, or the parsed output of a `--json` command.
    """

    def run_command(*args, status=0, typed=None):
        result = CliRunner().invoke(app, list(map(str, args)), input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in args and status < 2 else result

    return run_command


@pytest.fixture(scope="session")
def program():
    """Return a function that finds the path of the first installed executable among `names`.

    If none is installed, the test is skipped, or fails in CI.
    """

    def find_executable(*names):
        for name in names:
            if path := shutil.which(name):
                return path
        message = f"{names[0]} is not installed"
        if os.environ.get("CI"):
            pytest.fail(message)
        pytest.skip(message)

    return find_executable


@pytest.fixture(scope="session")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
