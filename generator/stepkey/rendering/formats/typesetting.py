"""Runs the embedded Typst compiler, which needs no TeX installation."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal

import typst

from stepkey.errors import InputError
from stepkey.wording import TEMPLATE_DIRECTORY

FIXED_TIMESTAMP = 946_684_800  # Makes the output reproducible.
THREAD_COUNT = min(os.cpu_count() or 1, 8)
TYPST_CACHE_MAX_AGE = 10  # In compilations.
PNG_PIXELS_PER_INCH = 200
_MISSING_GLYPH = re.compile(r'text `?"(.+?)"`? could not be displayed', re.IGNORECASE)


@cache
def _load_fonts(include_system_fonts: bool) -> typst.Fonts:
    return typst.Fonts(
        include_system_fonts=include_system_fonts, font_paths=[TEMPLATE_DIRECTORY / "fonts"]
    )


def compile_typst(
    source: str, root: Path | None = None, to: Literal["pdf", "png"] = "pdf"
) -> bytes:
    """Return `source` compiled to the format `to`, with paths resolved against `root`.

    System fonts differ between machines, so they are used only if the bundled fonts lack a glyph.
    Raises `InputError` if compilation fails or no font has a glyph.
    """
    for include_system_fonts in (False, True):
        compiler = typst.Compiler(
            root=root or TEMPLATE_DIRECTORY, font_paths=_load_fonts(include_system_fonts)
        )
        try:
            # PDF/A makes a missing glyph an error instead of a placeholder box.
            result = compiler.compile(
                source.encode(),
                format=to,
                ppi=PNG_PIXELS_PER_INCH,
                pdf_standards="a-2b",
                pdf_tags=False,
                timestamp=FIXED_TIMESTAMP,
            )
        except typst.TypstError as error:
            if not (missing_glyph := _MISSING_GLYPH.search(error.message)):
                raise InputError("typst", reason=error.message) from None
        else:
            assert isinstance(result, bytes)
            return result
    assert missing_glyph
    raise InputError("missing_glyph", text=missing_glyph[1])


def evict_typst_cache() -> None:
    """Free Typst's layout cache by compiling empty documents until its entries expire."""
    compiler = typst.Compiler(root=TEMPLATE_DIRECTORY, font_paths=_load_fonts(False))
    for _ in range(TYPST_CACHE_MAX_AGE + 1):
        compiler.compile(b"", format="svg")


@contextmanager
def create_typst_pool() -> Iterator[Executor]:
    """Yield a thread pool. Typst releases the GIL, so threads compile in parallel."""
    pool = ThreadPoolExecutor(THREAD_COUNT)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
