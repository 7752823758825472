"""Command classes that take their help from the wording file `_cli.toml`, in `--lang`."""

from collections.abc import Mapping, Sequence
from typing import Any, override
from unicodedata import east_asian_width

from typer._click import Command, Context, HelpFormatter, Parameter
from typer._click.shell_completion import CompletionItem
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from stepkey import wording
from stepkey.cli.common import resolve_language
from stepkey.cli.completion import configure_shells

INDENT = "  "
MAX_TERM_WIDTH = 24  # A wider option or argument is on a line above its description.
_LANGUAGE_KEY = "stepkey.lang"  # In `Context.meta`, which a command shares with its group.


def find_language_option(args: Sequence[str]) -> str | None:
    """Return the value of the last `--lang` that precedes any `--` in `args`, or None."""
    lang = None
    remaining_args = iter(args)
    for arg in remaining_args:
        if arg == "--":
            break
        if arg == "--lang":
            lang = next(remaining_args, lang)
        elif arg.startswith("--lang="):
            lang = arg.removeprefix("--lang=")
    return lang


def get_display_width(text: str) -> int:
    """Return the number of terminal columns of `text`. A Hangul syllable takes two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def wrap_text(text: str, max_width: int) -> list[str]:
    """Return `text` broken at spaces into lines of at most `max_width` terminal columns."""
    lines: list[str] = []
    for word in text.split():
        if lines and get_display_width(f"{lines[-1]} {word}") <= max_width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _get_text(context: Context, key: str) -> str:
    """Return the entry `key` of `_cli.toml` in the language of `context`."""
    return wording.load_wording(resolve_language(context.meta.get(_LANGUAGE_KEY)), "_cli")[key]


def _get_section(context: Context) -> str:
    """Return the name of the table in `_cli.toml` for the command of `context`."""
    return str(context.command.name) if context.parent else "stepkey"


def _get_parameter_help(context: Context, parameter: Parameter) -> str:
    """Return the help of `parameter` from its command's table, or else from `[shared]`."""
    name = max(parameter.opts, key=len).removeprefix("--")
    try:
        return _get_text(context, f"{_get_section(context)}.{name}")
    except KeyError:
        return _get_text(context, f"shared.{name}")


def _format_term(parameter: Parameter) -> str:
    """Return `parameter` as it is typed, such as `--out DIR`."""
    if not isinstance(parameter, TyperOption):
        return str(parameter.metavar)
    flags = " / ".join([", ".join(sorted(parameter.opts, key=len)), *parameter.secondary_opts])
    return flags if parameter.is_flag else f"{flags} {parameter.metavar}"


def _write_section(formatter: HelpFormatter, heading: str, rows: Mapping[str, str]) -> None:
    """Write `heading` and the terms and descriptions in `rows`, unless `rows` is empty."""
    if not rows:
        return
    term_width = max((len(term) for term in rows if len(term) <= MAX_TERM_WIDTH), default=0)
    formatter.write(f"\n{heading}:\n")
    for term, description in rows.items():
        lines = wrap_text(description, formatter.width - term_width - 2 * len(INDENT))
        if len(term) > term_width:
            lines.insert(0, "")
        for index, line in enumerate(lines):
            row = f"{INDENT}{'' if index else term:{term_width}}{INDENT}{line}"
            formatter.write(f"{row.rstrip()}\n")


class _LocalizedHelp(Command):
    """Formats usage, help and completion descriptions in the language of the context."""

    @override
    def format_usage(self, ctx: Context, formatter: HelpFormatter) -> None:
        pieces = [ctx.command_path, _get_text(ctx, "usage.options")]
        pieces += [_format_term(p) for p in self.params if isinstance(p, TyperArgument)]
        if isinstance(self, TyperGroup):
            pieces.append(_get_text(ctx, "usage.command"))
        formatter.write(f"{_get_text(ctx, 'heading.usage')}: {' '.join(pieces)}\n")

    @override
    def format_help(self, ctx: Context, formatter: HelpFormatter) -> None:
        self.format_usage(ctx, formatter)
        formatter.write("\n")
        summary = _get_text(ctx, f"{_get_section(ctx)}.summary")
        for line in wrap_text(summary, formatter.width - len(INDENT)):
            formatter.write(f"{INDENT}{line}\n")
        for heading, parameter_class in (("arguments", TyperArgument), ("options", TyperOption)):
            rows = {
                _format_term(parameter): _get_parameter_help(ctx, parameter)
                for parameter in self.get_params(ctx)
                if isinstance(parameter, parameter_class)
            }
            _write_section(formatter, _get_text(ctx, f"heading.{heading}"), rows)
        _write_section(formatter, _get_text(ctx, "heading.commands"), self._get_summaries(ctx))

    @override
    def shell_complete(self, ctx: Context, incomplete: str) -> list[CompletionItem]:
        descriptions = self._get_summaries(ctx) | {
            flag: _get_parameter_help(ctx, parameter)
            for parameter in self.get_params(ctx)
            for flag in (*parameter.opts, *parameter.secondary_opts)
        }
        items = super().shell_complete(ctx, incomplete)
        return [CompletionItem(item.value, help=descriptions[item.value]) for item in items]

    def _get_summaries(self, context: Context) -> dict[str, str]:
        """Return the summary of each subcommand, by name."""
        names = self.list_commands(context) if isinstance(self, TyperGroup) else []
        return {name: _get_text(context, f"{name}.summary") for name in names}


class LocalizedCommand(_LocalizedHelp, TyperCommand):
    """A command of a `LocalizedGroup`."""


class LocalizedGroup(_LocalizedHelp, TyperGroup):
    """The top-level command, which selects the help language for itself and its commands."""

    @override
    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        # `--help` is eager: it exits before the parser reaches `--lang`.
        ctx.meta[_LANGUAGE_KEY] = find_language_option(args)
        return super().parse_args(ctx, args)

    @override
    def main(self, *args: Any, **kwargs: Any) -> Any:
        configure_shells()  # Typer resets the completion classes each time it builds the group.
        return super().main(*args, **kwargs)
