"""Candidates for shell completion.

Typer filters the candidates by prefix, and every shell completes file names if there are none.
The values are repeated here because the modules that validate them import SymPy.
"""

import os
from contextlib import suppress
from pathlib import Path

from typer._click.shell_completion import CompletionItem, ShellComplete, add_completion_class
from typer._completion_classes import BashComplete, FishComplete, PowerShellComplete, ZshComplete
from typer._completion_shared import COMPLETION_SCRIPT_ZSH, _completion_scripts

from stepkey import wording
lazy from stepkey import kinds

LEVELS = ("easy", "medium", "hard", "rising")
STYLES = ("open", "choice")
PAGE_SIZES = ("a4", "letter")
KEY_SOURCES = ("recorded", "recomputed")
DOCUMENT_FORMATS = ("md", "tex", "pdf", "html", "docx")
FORMATS = (*DOCUMENT_FORMATS, "moodle", "canvas")
# When zsh autoloads Typer's script, the first Tab only defines the function. This also calls it.
_ZSH_AUTOLOAD_CALL = "if [[ $funcstack[1] == _%(prog_name)s ]]; then %(complete_func)s; fi"


def complete_kind_or_file(incomplete: str) -> list[str]:
    """Return the kinds and files that start with `incomplete`, or nothing if no kind does.

    Without candidates the shell completes paths itself, with its own quoting.
    """
    names = _find_kind_names(
        incomplete, [*kinds.list_builtin_kinds(), *kinds.list_installed_kinds()]
    )
    if names:
        with suppress(OSError):
            names += sorted(
                path.name + os.sep * path.is_dir()
                for path in Path().iterdir()
                if path.name.startswith(incomplete)
                and not path.name.startswith(".")
                and (path.is_dir() or path.suffix.lower() in (".toml", ".json"))
            )
    return names


def complete_template_name(incomplete: str) -> list[str]:
    """Return the arguments of `stepkey templates` that start with `incomplete`."""
    return _find_kind_names(
        incomplete, ["header", "page", *DOCUMENT_FORMATS, *kinds.list_builtin_kinds()]
    )


def complete_format_list(incomplete: str) -> list[str]:
    """Return the comma-separated list `incomplete` with each unused format as its last item."""
    previous_formats = incomplete.split(",")[:-1]
    return [",".join([*previous_formats, name]) for name in FORMATS if name not in previous_formats]


def complete_starter_name() -> list[str]:
    """Return the names of the starter files."""
    directory = wording.TEMPLATE_DIRECTORY / "starters" / wording.DEFAULT_LANGUAGE
    return sorted(path.stem for path in directory.glob("*.toml"))


def _find_kind_names(prefix: str, names: list[str]) -> list[str]:
    """Return the `names` that start with `prefix`, or the kind titles if `prefix` is not ASCII.

    Titles lose their spaces and punctuation, so that they need no quoting.
    """
    if not prefix.isascii():
        names = ["".join(filter(str.isalnum, title)) for title in kinds.get_names_by_title()]
    return [name for name in names if name.startswith(prefix)]


class _BashComplete(BashComplete):
    """Completes `--option=value`, which Bash splits into three words."""

    def get_completion_args(self) -> tuple[list[str], str]:
        args, incomplete = super().get_completion_args()
        return [arg for arg in args if arg != "="], incomplete


class _WholeWordComplete(ShellComplete):
    """Completes `--option=value` in the shells that replace the whole word by a candidate."""

    def get_completions(self, args: list[str], incomplete: str) -> list[CompletionItem]:
        items = super().get_completions(args, incomplete)
        flag, separator, _ = incomplete.partition("=")
        if flag.startswith("--") and separator:
            return [CompletionItem(f"{flag}={item.value}", help=item.help) for item in items]
        return items


class _ZshComplete(_WholeWordComplete, ZshComplete):
    pass


class _FishComplete(_WholeWordComplete, FishComplete):
    pass


class _PowerShellComplete(_WholeWordComplete, PowerShellComplete):
    pass


def configure_shells() -> None:
    """Register the completion classes that accept `--option=value`, and the zsh script."""
    _completion_scripts["zsh"] = COMPLETION_SCRIPT_ZSH + _ZSH_AUTOLOAD_CALL
    add_completion_class(_BashComplete, "bash")
    add_completion_class(_ZshComplete, "zsh")
    add_completion_class(_FishComplete, "fish")
    add_completion_class(_PowerShellComplete, "powershell")
