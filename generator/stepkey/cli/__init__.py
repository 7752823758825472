"""The command line. Each command parses its arguments, calls the library and prints the result.

The library is imported lazily, so that help, completion and `list` do not load SymPy.
"""

import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Annotated
lazy from importlib.metadata import version

import typer

from stepkey.cli import checking, listing, making, practice, solving, testing
from stepkey.cli.common import EXIT_BAD_INPUT
from stepkey.cli.localization import LocalizedCommand, LocalizedGroup
from stepkey.cli.options import LangOption
from stepkey.errors import InputError

COMMANDS: dict[str, Callable[..., None]] = {
    "list": listing.list_kinds,
    "new": making.create_starter_file,
    "make": making.make_exam,
    "solve": solving.solve_problems,
    "verify": checking.verify_key,
    "grade": checking.grade_answer_sheet,
    "practice": practice.start_practice,
    "progress": practice.show_progress,
    "test": testing.check_kind,
    "templates": making.export_templates,
}

app = typer.Typer(
    cls=LocalizedGroup,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command_name, command_function in COMMANDS.items():
    app.command(command_name, cls=LocalizedCommand)(command_function)


def print_version(context: typer.Context, is_requested: bool) -> None:
    """Print the installed version and exit if `is_requested`, except during shell completion."""
    if is_requested and not context.resilient_parsing:
        print(f"stepkey {version('stepkey')}")
        raise typer.Exit


@app.callback()
def handle_global_options(
    context: typer.Context,
    lang: LangOption = None,
    show_version: Annotated[
        bool, typer.Option("--version", callback=print_version, is_eager=True)
    ] = False,
) -> None:
    """Make a `lang` that precedes the command the default of the command's own `--lang`."""
    context.default_map = {name: {"lang": lang} for name in COMMANDS}


def main() -> None:
    """Run the command in `sys.argv` with UTF-8 streams, and end the process with its status."""
    if sys.getfilesystemencoding() == "ascii":  # Korean arguments and paths would not decode.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Importing SymPy and generating papers allocate many objects and few reference cycles.
    gc.set_threshold(400_000)
    try:
        exit_status = _run_app()
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, closed the pipe.
        exit_status = 1
    except OSError as error:
        failure = InputError("cannot_write", reason=error.strerror).with_location(
            error.filename or "stdout"
        )
        print(f"stepkey: {failure}", file=sys.stderr)
        exit_status = EXIT_BAD_INPUT
    sys.stderr.flush()
    os._exit(exit_status)  # Skips interpreter finalization, which takes 5% of a short run.


def _run_app() -> int:
    """Run the Typer application and return its exit status."""
    try:
        app(prog_name="stepkey")
    except SystemExit as exit_request:
        return int(exit_request.code or 0)
    return 0
