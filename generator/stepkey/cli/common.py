"""Input, output and error handling that the commands share."""

import json
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO

import typer

from stepkey import wording
from stepkey.errors import CONTROL_CHARACTER, InputError, escape_control_characters

EXIT_BAD_INPUT = 2
PROGRESS_DELAY_SECONDS = 1.0  # A stage that finishes sooner prints no progress.
TERMINAL_PROGRESS_INTERVAL_SECONDS = 0.1
LOG_PROGRESS_INTERVAL_SECONDS = 3.0


class _EscapingStream:
    """A text stream that writes control characters as escape sequences."""

    def __init__(self, stream: TextIO) -> None:
        self.unfiltered_stream = stream

    def write(self, text: str) -> int:
        self.unfiltered_stream.write(escape_control_characters(text))
        return len(text)

    def flush(self) -> None:
        self.unfiltered_stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unfiltered_stream, name)


def resolve_language(lang: str | None) -> str:
    """Return `lang` in lower case, or the default language if it is None or unsupported."""
    return lang.lower() if lang and lang.lower() in wording.LANGUAGES else wording.DEFAULT_LANGUAGE


@contextmanager
def handle_input_errors(lang: str | None) -> Iterator[str]:
    """Yield the message language for `lang`, and print an `InputError` from the block in it.

    Control characters printed inside the block are escaped, as they may come from a user's file.
    Raises `typer.Exit` with `EXIT_BAD_INPUT` after an `InputError` or if `lang` is unsupported.
    """
    message_lang = resolve_language(lang)
    try:
        if lang and lang.lower() != message_lang:
            raise (
                InputError("not_one_of", value=lang)
                .with_suggestion(lang, wording.LANGUAGES)
                .with_location("--lang")
            )
        with redirect_stdout(_EscapingStream(sys.stdout)):
            yield message_lang
    except InputError as error:
        error.rename_options("--{}".format)
        print(f"stepkey: {error.format_message(message_lang)}", file=sys.stderr)
        raise typer.Exit(EXIT_BAD_INPUT) from None


def print_message(lang: str, code: str, /, **details: object) -> None:
    """Print the message `code` in `lang`, formatted with `details`, to standard error."""
    print(escape_control_characters(wording.format_message(lang, code, **details)), file=sys.stderr)


def print_json(data: object) -> None:
    """Print `data` as JSON, also escaping the control characters that `json.dumps` does not."""
    text = json.dumps(data, ensure_ascii=False, indent=2)
    print(CONTROL_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def print_notices(notices: Sequence[InputError], lang: str) -> None:
    """Print each of `notices` in `lang` to standard error."""
    for notice in notices:
        print(notice.format_message(lang), file=sys.stderr)


def report_progress[T](items: Sequence[T], stage: str, lang: str) -> Iterator[T]:
    """Yield `items`, printing the progress message of `stage` in `lang` to standard error.

    A terminal gets one line that is overwritten, and any other stream a new line for each update.
    """
    is_terminal = sys.stderr.isatty()
    interval = TERMINAL_PROGRESS_INTERVAL_SECONDS if is_terminal else LOG_PROGRESS_INTERVAL_SECONDS
    next_update_time, has_printed = time.monotonic() + PROGRESS_DELAY_SECONDS, False
    try:
        for index, item in enumerate(items):
            if time.monotonic() >= next_update_time:
                line = wording.format_message(
                    lang, f"progress.{stage}", done=index, total=len(items)
                )
                print(line, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)
                next_update_time, has_printed = time.monotonic() + interval, True
            yield item
    finally:
        if has_printed and is_terminal:
            print("\x1b[K", end="", file=sys.stderr)


def read_input(prompt: str) -> str:
    """Return a stripped line of standard input, after printing `prompt` to standard error.

    Raises EOFError at the end of the input.
    """
    print(escape_control_characters(prompt), end=" ", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    if not (line and sys.stdin.isatty()):
        print(file=sys.stderr)
    if not line:
        raise EOFError
    return line.strip()
