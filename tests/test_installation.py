"""Installation from a wheel and from a Git URL."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT_ROOT = Path(__file__).parents[1]
SOURCE_PATHS = ["generator", "templates", "pyproject.toml", "README.md", "LICENSE"]


def run_command(*command, **environment):
    """Run `command`, assert that it succeeds, and return its stdout."""
    process = subprocess.run(
        command, capture_output=True, env=os.environ | environment, encoding="utf-8"
    )
    assert process.returncode == 0, process.stderr
    return process.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_generates_identical_worksheet(program, source):
    clone_directory, pip_command = Path("clone").resolve(), [sys.executable, "-m", "pip", "-q"]
    clone_directory.mkdir()
    for name in SOURCE_PATHS:
        copy = shutil.copytree if (PROJECT_ROOT / name).is_dir() else shutil.copy
        copy(PROJECT_ROOT / name, clone_directory / name)
    if source == "wheel":
        run_command(*pip_command, "wheel", "--no-deps", clone_directory)
        (package,) = Path().glob("*.whl")
    else:
        author_options = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        git_command = [program("git"), "-C", clone_directory, *author_options]
        for git_args in (["init"], ["add", "."], ["commit", "-m", "All"]):
            run_command(*git_command, *git_args)
        package = f"git+{clone_directory.as_uri()}"
    run_command(*pip_command, "install", "--no-deps", "--no-compile", "--target", "site", package)

    location_script = (
        "from stepkey import wording; print(wording.__file__, wording.TEMPLATE_DIRECTORY)"
    )
    assert str(PROJECT_ROOT) not in run_command(
        sys.executable, "-c", location_script, PYTHONPATH="site"
    )
    make_command = [sys.executable, "-m", "stepkey", "make", "--seed", "1", "--lang", "ko", "--out"]
    run_command(*make_command, "from-source")
    run_command(*make_command, "from-package", PYTHONPATH="site")
    for name in ("worksheet.md", "worksheet.tex", "worksheet.pdf"):
        assert Path("from-package", name).read_bytes() == Path("from-source", name).read_bytes()
