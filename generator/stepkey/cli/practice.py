"""`stepkey practice` and `stepkey progress`."""

import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated
lazy import webbrowser
lazy from threading import Thread

from typer import Argument, Option

from stepkey.cli.common import handle_input_errors, print_json, print_message
from stepkey.cli.completion import complete_kind_or_file
from stepkey.cli.options import (
    JsonOption,
    LangOption,
    LevelOption,
    NumberOption,
    SeedOption,
    StyleOption,
)
lazy from stepkey.practice import terminal, views
lazy from stepkey.rendering.reports.terminal import create_console
lazy from stepkey.rendering.text.markup import PLAIN
lazy from stepkey.rendering.views.formatters import get_formatters
lazy from stepkey.services import practice
lazy from stepkey.web.practice import ADDRESS, PracticeSite, create_server


def start_practice(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[KIND... | EXAM.toml]", autocompletion=complete_kind_or_file),
    ] = None,
    use_web: Annotated[bool, Option("--web")] = False,
    count: NumberOption = None,
    seed: SeedOption = None,
    level: LevelOption = None,
    style: StyleOption = None,
    port: Annotated[int, Option(metavar="N")] = 0,
    open_browser: Annotated[bool, Option("--browser/--no-browser")] = True,
    lang: LangOption = None,
) -> None:
    """Run a practice session on `sources`, in the terminal or, if `use_web`, on a local server."""
    with handle_input_errors(lang):
        create_session = practice.create_session_factory(
            sources or (), count=count, seed=seed, level=level, style=style, lang=lang
        )
        if use_web:
            _serve_site(PracticeSite(create_session, create_session()), port, open_browser)
        else:
            terminal.run_session(create_session(), _read_answer)


def _read_answer(prompt: str) -> str:
    """Return the line entered at `prompt`, and echo it if standard input is not a terminal."""
    if sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")  # Enables line editing in input().
        return input(prompt)
    answer = input(prompt)
    print(answer)
    return answer


def _serve_site(site: PracticeSite, port: int, open_browser: bool) -> None:
    """Serve `site` on `port` until interrupted, and open its URL if `open_browser`."""
    site.session.advance()
    server = create_server(site, port)
    url = f"http://{ADDRESS}:{server.port}/"
    print(url, flush=True)
    print_message(site.session.lang, "practice.serving")
    if open_browser:
        Thread(target=webbrowser.open, args=[url], daemon=True).start()
    server.serve_forever()


def show_progress(as_json: JsonOption = False, lang: LangOption = None) -> None:
    """Print the mastery of each kind, the most frequent mistakes and the recommended kind."""
    with handle_input_errors(lang) as message_lang:
        overview = practice.progress()
        if as_json:
            print_json(overview)
        else:
            view = views.ProgressView(overview, get_formatters(message_lang, PLAIN))
            create_console().print(terminal.render_progress(view))
