"""Renders Jinja templates. A custom template overrides the built-in one of the same name."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import (
    Environment,
    FileSystemBytecodeCache,
    FileSystemLoader,
    StrictUndefined,
    TemplateError,
)
from jinja2.bccache import Bucket
from jinja2.sandbox import SandboxedEnvironment

from stepkey import wording
from stepkey.errors import ErrorLocation, InputError

MAX_CACHED_ENVIRONMENTS = 16


class _BestEffortBytecodeCache(FileSystemBytecodeCache):
    """A bytecode cache that ignores write errors, such as a full disk."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@lru_cache(maxsize=MAX_CACHED_ENVIRONMENTS)
def get_environment(template_directory: Path | None = None) -> Environment:
    """Return the Jinja environment, sandboxed if there is a custom `template_directory`.

    The delimiters are <% %> and << >>, because LaTeX and Typst use braces and #.
    """
    search_path = (
        [template_directory, wording.TEMPLATE_DIRECTORY]
        if template_directory
        else [wording.TEMPLATE_DIRECTORY]
    )
    environment_class = SandboxedEnvironment if template_directory else Environment
    return environment_class(
        loader=FileSystemLoader(search_path, encoding="utf-8-sig"),
        bytecode_cache=None
        if template_directory
        else _BestEffortBytecodeCache(pattern="stepkey-%s.cache"),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=bool(template_directory),
        undefined=StrictUndefined,
    )


def stream_template(
    template: str, template_directory: Path | None = None, /, **context: Any
) -> Iterator[str]:
    """Yield the output in chunks, as a large document may not fit in memory.

    Raises `InputError` if rendering fails and `template_directory` is given.
    """
    try:
        yield from get_environment(template_directory).get_template(template).generate(**context)
    except (TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        if template_directory is None:
            raise
        source_path = getattr(error, "filename", None) or str(template_directory)
        line_locations = [ErrorLocation("line", error.lineno)] if hasattr(error, "lineno") else []
        raise InputError("template", reason=error).with_location(
            source_path, *line_locations
        ) from None


def render_template(
    template: str, template_directory: Path | None = None, /, **context: Any
) -> str:
    """Return the output of `stream_template` as one string."""
    return "".join(stream_template(template, template_directory, **context))
