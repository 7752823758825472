"""Text escaping and math delimiters for each markup language."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from stepkey.document import notations
from stepkey.document.notations import Notation
from stepkey.expressions.printing import LINE_WIDTH

MAX_CACHED_ESCAPES = 8192
_LINE_BREAKS = re.compile(r"[\t-\r\x85\u2028\u2029]+")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\ud800-\udfff\ufeff\ufffe\uffff]")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>#|~&]|^[-+=](?=[-+= ])|^\d+[.)](?= )")
_TYPST_SYNTAX = re.compile(r"[\\/*_`$#<@\[\]~=+]|-(?![^\W\d])|\.(?=\.)|(?<!\D)\.(?!\d)")


@dataclass(frozen=True, eq=False)
class MarkupFormat:
    """How one markup language represents text and math."""

    escape: Callable[[str], str]
    wrap_math: Callable[[str], str]  # Wraps printed maths for use inside a sentence.
    notation: Notation
    typesets_figures: bool = False  # If not, a figure is SVG with plain labels.
    line_width: float = LINE_WIDTH

    def escape_paragraphs(self, text: str) -> list[str]:
        """Return each non-blank line of `text`, escaped."""
        return [self.escape(line) for line in text.splitlines() if line.strip()]


def make_single_line_escaper(escape: Callable[[str], str]) -> Callable[[str], str]:
    """Return a cached `escape` that first removes line breaks and control characters."""
    return lru_cache(maxsize=MAX_CACHED_ESCAPES)(
        lambda text: escape(
            text if text.isprintable() else _UNPRINTABLE.sub("", _LINE_BREAKS.sub(" ", text))
        )
    )


def _escape_markdown(text: str) -> str:
    text = _MARKDOWN_SYNTAX.sub(lambda match: f"{match[0][:-1]}\\{match[0][-1]}", text)
    # GitHub finds maths after it has resolved escapes, so a backslash alone is not enough.
    return text.replace("$", r"<span>\$</span>")


def _escape_typst(text: str) -> str:
    return _TYPST_SYNTAX.sub(lambda match: f"\\{match[0]}", text)


def _wrap_typst_math(math: str) -> str:
    """Return `math` in delimiters. A short P(A | B) is boxed to prevent a line break."""
    return f"#box[${math}$];" if "∣" in math and len(math) < 50 else f"${math}$"


PLAIN = MarkupFormat(make_single_line_escaper(str), str, notations.UNICODE, line_width=84)
# The backticks keep GitHub from reading _ and \ as Markdown, and let a particle follow the maths.
MARKDOWN = MarkupFormat(
    make_single_line_escaper(_escape_markdown), "$`{}`$".format, notations.MATHJAX
)
NOTEBOOK = replace(MARKDOWN, wrap_math="${}$".format)
TYPST = MarkupFormat(
    make_single_line_escaper(_escape_typst),
    _wrap_typst_math,
    notations.TYPST,
    typesets_figures=True,
)
# A width of 0 makes each piece of a chain a line of its own. The browser then wraps them.
HTML = MarkupFormat(
    make_single_line_escaper(html.escape), "<math>{}</math>".format, notations.MATHML, line_width=0
)
