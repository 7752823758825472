"""Strips Markdown, HTML and LaTeX markup from each line, and removes code and comments."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from stepkey.expressions.normalization import normalize_unicode


@dataclass(frozen=True, slots=True)
class Line:
    """A source line without its markup. `number` is 1-based."""

    number: int
    text: str
    marker: str = ""  # The bullet or label of a list item, or # for a heading.
    is_code: bool = False

    @property
    def is_table_row(self) -> bool:
        return self.text.startswith("|") and self.text.endswith("|")


_PLAIN_FENCES = ("", "text", "txt", "plain", "plaintext", "latex", "tex", "markdown", "md", "none")
_FENCE = re.compile(r"(?:```++|~~~++)[ {.]*+([\w+#-]*+)[^`]*")
_HIDDEN_BLOCK_CLOSERS = {
    "<!--": "-->",
    "<script": "</script>",
    "<style": "</style>",
    r"\iffalse": r"\fi",
} | {
    rf"\begin{{{name}}}": rf"\end{{{name}}}"
    for name in ("lstlisting", "minted", "comment", "algorithmic", "python", "code")
}
_HIDDEN_BLOCK_OPENER = re.compile("|".join(map(re.escape, _HIDDEN_BLOCK_CLOSERS)))
_MARKER = re.compile(
    r"(#{1,6}|[-+*•◦▪●○·]|\d{1,3}[.)]|\(?[a-zA-E가나다라마][.)]"
    r"|\\item(?:\[[^\]]{0,40}\])?)(?: +|$)"
)
_TEX_HEADING = re.compile(r"\\(?:(?:sub)*section|chapter|paragraph|frametitle)\b")
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")
_TAGS = (
    "a|b|i|u|p|br|hr|em|strong|span|div|font|center|img|mark|code|pre|small|big|ul|ol|li|h[1-6]"
    "|table|thead|tbody|tr|td|th|details|summary|iframe|figure|figcaption|blockquote|video"
)
# Struck-out text, links, scripts, tags, bold, italics and escapes. " ; " ends a statement.
_MARKDOWN_SUBSTITUTIONS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"~~[^~]{1,300}~~|<(del|s|strike)>[^<]{0,300}</\1>", " ; "),
        (r"\]\([^()\s]{0,500}[a-z#][^()\s]{0,8}\)|\[\^\w{1,20}\]|\{[:%#][^{}]{0,200}\}", " "),
        (r"<sup>([^<]{1,40})</sup>", r"^(\1)"),
        (r"<sub>([^<]{1,40})</sub>", r"_{\1}"),
        (r"</?(?:b|i|u|em|strong|span|font|mark|code)(?: [a-z-]+ ?=[^<>]{0,500})?>", ""),
        (r"<br ?/?>", r" \\\\ "),
        (rf"</?(?:{_TAGS})(?: [a-z-]+ ?=[^<>]{{0,500}})? ?/?>", " ; "),
        (r"(?<![\w)*}])\*\*(?![\s*])((?:[^*]|\*(?!\*)){1,300})(?<!\s)\*\*(?![\d(])", r"\1"),
        (
            r"(?<![\w)*\\}\]%!])(?<![\d)]\|)(\*|__?)(?![\s*_])([^*_]{1,300})(?<![\s\\])\1(?![\da-z({*√])",
            r"\2",
        ),
        (r"\\([*_])", r"\1"),
        (r"\\\\(?=[][()])(.)", r"\\\1"),
        (r"\$`|`\$", "$"),
    ]
]
# Addresses, references and layout, and then LaTeX's ways to write a number.
_COMMON_SUBSTITUTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?:https?://|www\.)[^\s)}>]+", " ; "),
        (r"\\(?:label|tag|[hv]space|[hv]?phantom|color|index|cline)\*?\{[^{}]{0,200}\}", " "),
        (r"\\(?:(?:eq|c|page)?ref|cite[pt]?|url)\{[^{}]{0,200}\}", r"\\ref "),
        (r"\\(?:includegraphics|usepackage|documentclass)(?:\[[^\]]{0,200}\])?", " ; "),
        (r"\\textcolor\{\w{1,30}\}", r"\\mathbf"),
        (r"\\(?:text|mathrm|mbox)\{ ?([\d.,]{1,30}) ?\}", r"\1"),
        (r"(?<=\d)(?:\{,\}|,\\!)(?=\d)", ","),
        (r"(?<=\d)\\[,; ](?=\d{3}(?!\d))", ""),
        (r"\^ ?(?:\\circ\b|\{\\circ\})", "°"),
        (r"\\not ?=", "≠"),
    ]
]


def preprocess_lines(text: str, is_tex: bool) -> list[Line]:
    """Return one Line for each line of `text`, in order."""
    result: list[Line] = []
    fence: str | None = None
    for number, raw in enumerate(_iter_visible_lines(text, is_tex), 1):
        stripped = raw.strip() if is_tex else raw.lstrip("> \t").rstrip()
        fence_match = None if is_tex else _FENCE.fullmatch(stripped)
        language = fence or ""
        if fence_match and fence is None:
            language = fence_match[1].lower()
        if fence_match:
            fence = language if fence is None else None
            result.append(Line(number, "$$" if language == "math" else ""))
        elif fence == "math":
            result.append(Line(number, _strip_markup(stripped, is_markdown=False)))
        elif language not in _PLAIN_FENCES or (not stripped.strip("=-*_ ") and len(stripped) > 1):
            result.append(Line(number, ""))
        elif (
            raw[:1].isspace() and stripped[:1] in ("+", "*") and result and _is_open_sum(result[-1])
        ):
            result.append(Line(number, _strip_markup(stripped, is_markdown=False)))
        else:
            result.append(_parse_line(number, stripped, is_tex, is_code=fence is not None))
    return result


def _is_open_sum(line: Line) -> bool:
    """Return whether an indented + on the next line continues `line` instead of being a bullet."""
    is_sum = "=" in line.text or line.text.startswith(("+", "*"))
    return is_sum and not line.marker and line.text[-1] in "0123456789)"


def _iter_visible_lines(text: str, is_tex: bool) -> Iterator[str]:
    """Yield each line without comments and listings, which may span several lines."""
    closer = ""
    for line in text.split("\n"):
        if is_tex:
            line = _TEX_COMMENT.sub(_replace_tex_comment, line).replace("~", " ")
        segments, position = [], 0
        while True:
            if closer:
                if (end := line.find(closer, position)) < 0:
                    break
                position, closer = end + len(closer), ""
            opener = _HIDDEN_BLOCK_OPENER.search(line, position)
            if not opener or line[opener.start() - 1 : opener.start()] == "`":
                segments.append(line[position:])
                break
            segments.append(line[position : opener.start()])
            position, closer = opener.end(), _HIDDEN_BLOCK_CLOSERS[opener[0]]
        yield " ".join(segments)


def _replace_tex_comment(comment: re.Match[str]) -> str:
    """Return the replacement for `comment`. After a digit, % with more text is a percent sign."""
    follows_digit = comment.string[comment.start() - 1 : comment.start()].isdigit()
    return comment[0] if follows_digit and len(comment[0]) > 1 else r"\relax"


def _parse_line(number: int, text: str, is_tex: bool, is_code: bool) -> Line:
    """Return a Line with the list or heading marker split from `text`."""
    marker = _MARKER.match(text)
    if marker and not (is_tex and marker[1] in "-+*·"):
        text, label = text[marker.end() :], "#" if marker[1][0] == "#" else marker[1]
    else:
        label = "#" if _TEX_HEADING.match(text) else ""
    return Line(number, _strip_markup(text, not (is_tex or is_code)), label, is_code)


def _strip_markup(text: str, is_markdown: bool) -> str:
    substitutions = (
        _MARKDOWN_SUBSTITUTIONS + _COMMON_SUBSTITUTIONS if is_markdown else _COMMON_SUBSTITUTIONS
    )
    for pattern, replacement in substitutions:
        text = pattern.sub(replacement, text)
    return normalize_unicode(
        re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
    ).strip()
