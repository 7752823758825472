"""The LaTeX markup format, which escapes arbitrary text."""

import re

from stepkey.document import notations
from stepkey.document.notations import LATEX_SYMBOLS
from stepkey.rendering.text.markup import MarkupFormat, make_single_line_escaper

HANGUL_RANGES = "\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3\u2460-\u2473\u20a9\u203b"
HAN_RANGES = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
_ESCAPE_TABLE = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_"}
    | {char: rf"\ensuremath{{{command}}}" for char, command in LATEX_SYMBOLS.items()}
    | {char: rf"\textsubscript{{{digit}}}" for digit, char in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {char: rf"\textsuperscript{{{digit}}}" for digit, char in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\{",
        "}": r"\}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "−": r"\ensuremath{-}",
        "√": r"\ensuremath{\surd}",
        "·": r"\textperiodcentered{}",
    }
)
_LATEX_SCRIPTS = re.compile(
    f"(?P<hangul>[{HANGUL_RANGES}]+)|(?P<han>[{HAN_RANGES}])|(?P<otherscript>[^\x00-\u017f\u2010-\u2026€{HANGUL_RANGES}{HAN_RANGES}]+)"
)


def _escape_latex(text: str) -> str:
    """Return `text` escaped, with each non-Latin script wrapped in its font macro."""
    text = re.sub(r"([-<>,])(?=\1)", r"\1{}", text.translate(_ESCAPE_TABLE))  # -- is a ligature.
    return _LATEX_SCRIPTS.sub(lambda match: f"\\{match.lastgroup}{{{match[0]}}}", text)


LATEX = MarkupFormat(
    make_single_line_escaper(_escape_latex),
    "${}$".format,
    notations.create_latex_notation(make_single_line_escaper(_escape_latex)),
    typesets_figures=True,
)
