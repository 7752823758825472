"""`stepkey list`."""

import json
import shlex
from itertools import groupby
from typing import Annotated, Any

from typer import Argument

from stepkey import wording
from stepkey.cli.common import handle_input_errors, print_json
from stepkey.cli.completion import complete_kind_or_file
from stepkey.cli.options import JsonOption, LangOption
lazy from stepkey.services import listing

MAX_LISTED_MISTAKES = 30


def list_kinds(
    kind: Annotated[
        str | None, Argument(metavar="[KIND]", autocompletion=complete_kind_or_file)
    ] = None,
    as_json: JsonOption = False,
    lang: LangOption = None,
) -> None:
    """Print the description of `kind`, or all kinds by family if it is None."""
    with handle_input_errors(lang) as message_lang:
        entries = (
            [listing.describe(kind, message_lang)] if kind else listing.list_kinds(message_lang)
        )
        if as_json:
            print_json({"kinds": entries})
        elif kind:
            _print_kind(entries[0], kind, message_lang)
        else:
            for family, members in groupby(entries, key=lambda entry: entry["family"]):
                rows = {member["kind"]: member["title"] for member in members}
                _print_rows(
                    wording.format_message(message_lang, f"family.{family}"), rows, min_width=24
                )
            print(wording.format_message(message_lang, "list.more"))


def _print_rows(heading: str, rows: dict[str, str], min_width: int = 0) -> None:
    """Print `heading` and `rows` in two columns, the first at least `min_width` wide."""
    width = max([min_width, *map(len, rows)])
    lines = (f"  {name:{width}}  {text}".rstrip() for name, text in rows.items())
    print(heading, *lines, "", sep="\n")


def _print_kind(description: dict[str, Any], kind_argument: str, lang: str) -> None:
    """Print a kind's `description` in `lang`, with an example that solves `kind_argument`."""

    def get_heading(name: str) -> str:
        return wording.format_message(lang, f"list.{name}")

    print(f"{description['kind']}: {description['title']}\n")
    _print_rows(get_heading("givens"), description["givens"])
    _print_rows(get_heading("parts"), {" ".join(description["parts"]): ""})
    tasks = {f"{form['level']:6}  {form['form']}": form["task"] for form in description["levels"]}
    _print_rows(get_heading("levels"), tasks)
    if description["settings"]:
        _print_rows(get_heading("settings"), {" ".join(description["settings"]): ""})
    if 0 < len(description["mistakes"]) <= MAX_LISTED_MISTAKES:
        _print_rows(get_heading("mistakes"), description["mistakes"])
    assignments = " ".join(
        f"{name}={shlex.quote(_format_value(value))}"
        for name, value in description["example"].items()
    )
    print(get_heading("example"))
    print(f"  stepkey solve {shlex.quote(kind_argument)} {assignments}")


def _format_value(value: object, is_nested: bool = False) -> str:
    """Return `value` as inline TOML. A string is quoted only if `is_nested`."""
    if isinstance(value, dict):
        pairs = (
            f"{_format_key(key)} = {_format_value(item, is_nested=True)}"
            for key, item in value.items()
        )
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, str) and not is_nested:
        return value
    return json.dumps(value, ensure_ascii=False)


def _format_key(key: object) -> str:
    """Return `key` as a TOML key, quoted unless it consists of ASCII letters and digits."""
    text = str(key)
    return text if text.isascii() and text.isalnum() else _format_value(key, is_nested=True)
