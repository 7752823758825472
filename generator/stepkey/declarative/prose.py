"""Converts user-written text with placeholders and LaTeX to a wording template."""

import re
from collections.abc import Collection

from stepkey.declarative.latex import convert_to_sketch
from stepkey.document.sketches import INLINE_MATH_PATTERN
from stepkey.errors import InputError
from stepkey.problem.blocks import Prose

_MATH_PATTERNS = (
    r"\$\$([^$]+)\$\$",
    r"\\\(((?:(?!\\[()])[^$])+)\\\)",
    r"\\\[((?:(?!\\[][])[^$])+)\\\]",
    r"(?<!\S)\$ ((?=[^$]*[\\^_=])[^$]+|[a-zA-Z]) \$(?![\d{])",  # But "5 $ or 6 $" is money,
    r"(?!\$\{[^${}]+\}[^$]?\$\{)" + INLINE_MATH_PATTERN,  # and so is "${low}-${high}".
)
_MARKUP = re.compile(
    rf"(?<!\\)(?:{'|'.join(_MATH_PATTERNS)})|(?P<code>`[^`$\n]+`)|\{{(?P<braced>[^{{}}$]+)\}}"
    r"|\\(?P<escaped>[{}$%])|[{$]"
)
_PLACEHOLDER = re.compile(r"([^\W\d]\w*)(:.*)?")
_FORMAT_SPEC = re.compile(r":(?:%|~|[0-9]|[^/]+/[^/]+)")


def parse_prose(text: str, names: Collection[str] | None = None) -> Prose:
    """Return `text` as Prose.

    If `names` is given, `{name}` is a placeholder, and any other name in braces raises InputError.
    """
    return Prose(text, _convert_sentence(text, names))


def _convert_sentence(text: str, names: Collection[str] | None) -> str:
    """Return `text` with its maths converted, and literal braces and dollar signs escaped."""

    def convert_match(match: re.Match[str]) -> str:
        math_groups = match.groups()[: len(_MATH_PATTERNS)]
        if latex := next((group for group in math_groups if group), None):
            maths = convert_to_sketch(latex, names or ())
            if not maths:
                return ""
            # A dollar sign directly before a digit would not close the maths.
            is_before_digit = text[match.end() : match.end() + 1].isdigit()
            return f"${maths}$ " if is_before_digit else f"${maths}$"
        if match["code"] and "\\" not in match["code"]:
            return f"`{_convert_sentence(match['code'][1:-1], names)}`"
        if match["braced"] and names is not None and _is_placeholder(match["braced"], names):
            return match[0]
        if match["braced"]:
            return rf"\{{{_convert_sentence(match['braced'], None)}}}"
        return re.sub("[{$]", r"\\\g<0>", match["escaped"] or match[0])

    return _MARKUP.sub(convert_match, text)


def _is_placeholder(braced: str, names: Collection[str]) -> bool:
    """Return whether `braced` is a placeholder rather than literal text such as {1, 2}.

    Raises InputError for an unknown name, an invalid format spec or arithmetic on a name.
    """
    if placeholder := _PLACEHOLDER.fullmatch(braced):
        name, format_spec = placeholder.groups()
        if name not in names and name[0].lower() + name[1:] not in names:
            raise InputError("unknown_placeholder", name=name).with_suggestion(name, names)
        if format_spec and not _FORMAT_SPEC.fullmatch(format_spec):
            raise InputError("unknown_form", name=braced)
        return True
    has_name = any(word in names for word in re.findall(r"[^\W\d]\w*", braced))
    if has_name and re.fullmatch(r"[-+*/^()\w. ]+(:.*)?", braced):
        raise InputError("sum_in_braces", name=f"{{{braced}}}")
    return False
