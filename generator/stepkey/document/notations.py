"""Math syntax of each output format. Bracket logic is shared, in `expressions.printing`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from html import escape

UnaryFormatter = Callable[[str], str]
BinaryFormatter = Callable[[str, str], str]

# Signs with no character of their own. "−" is the sign of a negative, MINUS that of subtraction.
MINUS, GAP, THIN = "minus", "gap", "thin"


@dataclass(frozen=True, eq=False)
class Notation:
    """The functions that format each math construct in one output format."""

    number: UnaryFormatter
    variable: UnaryFormatter
    text: UnaryFormatter
    sign: UnaryFormatter
    brackets: UnaryFormatter
    square_root: UnaryFormatter
    root: BinaryFormatter  # degree, body
    fraction: BinaryFormatter
    power: BinaryFormatter
    subscript: BinaryFormatter
    row: Callable[[list[str]], str] = " ".join
    # On one line a fraction needs brackets that a stacked one does not.
    stacked: bool = True


def _make_symbol_lookup(table: dict[str, str]) -> UnaryFormatter:
    return lambda symbol: table.get(symbol, symbol)


_GREEK = (
    "α alpha β beta γ gamma δ delta ε varepsilon θ theta κ kappa λ lambda μ mu π pi ρ rho "
    "σ sigma τ tau φ varphi η eta ν nu χ chi ψ psi ω omega Ω Omega Φ Phi Δ Delta Σ Sigma Π Pi"
)
_SIGNS = (
    "× times ÷ div · cdot ± pm ≈ approx ≤ leq ≥ geq ≠ neq ∣ mid | vert ∩ cap ∪ cup ∈ in → to "
    "← leftarrow ⇒ Rightarrow ⇔ Leftrightarrow ∞ infty ⋯ cdots ∝ propto ¬ neg ∑ sum ∏ prod "
    "{ lbrace } rbrace ∫ int ∂ partial ∼ sim ∘ circ ∠ angle ⊥ perp ∥ parallel ≡ equiv ∉ notin "
    "⊂ subset ⊆ subseteq ∅ emptyset ∀ forall ∃ exists ∧ land ∨ lor ∇ nabla"
)
LATEX_SYMBOLS = {
    symbol: f"\\{name}" for symbol, name in re.findall(r"(\S) (\w+)", f"{_GREEK} {_SIGNS}")
}
LATEX_ACCENTS = {"\u0304": r"\bar", "\u0302": r"\hat", "\u20d7": r"\vec", "\u0303": r"\tilde"}
_LATEX_SETS = {sign: rf"\mathbb{{{name}}}" for sign, name in zip("ℕℤℚℝℂ", "NZQRC", strict=True)}
_LATEX_SIGNS = {
    "−": "-",
    MINUS: "-",
    "%": r"\%",
    "#": r"\#",
    "<": r"\lt",
    ">": r"\gt",
    "…": r"\dots",
}
# MathJax supports few text-mode commands, so special characters are written outside \text.
_MATHJAX_SPECIALS = {char: f"\\{char}" for char in "#$%&_{}"} | {
    "\\": r"\backslash",
    "~": r"\sim",
    "^": r"\hat{}",
    "`": r"\prime",
    "|": r"\vert",
    "<": r"\lt",
    ">": r"\gt",
}


def _format_mathjax_text(text: str) -> str:
    pieces = [piece for piece in re.split(r"([#$%&_{}\\~^`|<>])", text) if piece]
    return " ".join(_MATHJAX_SPECIALS.get(piece) or rf"\text{{{piece}}}" for piece in pieces)


def _format_latex_variable(letter: str) -> str:
    if accent := LATEX_ACCENTS.get(letter[-1]):
        return f"{accent}{{{_format_latex_variable(letter[:-1])}}}"
    return LATEX_SYMBOLS.get(letter) or _LATEX_SETS.get(letter, letter)


def _group_latex_argument(body: str) -> str:
    return body if len(body) == 1 else f"{{{body}}}"


def _format_latex_brackets(body: str) -> str:
    return rf"\left({body}\right)" if r"\frac" in body else f"({body})"


MATHJAX = Notation(
    number=str,
    variable=_format_latex_variable,
    text=_format_mathjax_text,
    sign=_make_symbol_lookup(LATEX_SYMBOLS | _LATEX_SIGNS | {GAP: r"\quad", THIN: r"\,"}),
    brackets=_format_latex_brackets,
    square_root=r"\sqrt{{{}}}".format,
    root=r"\sqrt[{}]{{{}}}".format,
    fraction=r"\frac{{{}}}{{{}}}".format,
    power=lambda base, power: f"{base}^{_group_latex_argument(power)}",
    subscript=lambda base, index: f"{base}_{_group_latex_argument(index)}",
)


def create_latex_notation(escape_text: UnaryFormatter) -> Notation:
    """Return the notation for LaTeX documents. `escape_text` escapes words inside math."""
    signs = {"<": "<", ">": ">"}
    return replace(
        MATHJAX,
        text=lambda text: rf"\text{{{escape_text(text)}}}",
        sign=lambda sign: signs.get(sign) or MATHJAX.sign(sign),
    )


def quote_typst_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _format_typst_row(parts: list[str]) -> str:
    """Join `parts` with spaces, except between a word and a bracket or escaped sign.

    Typst prints a space that is adjacent to a word, as in "score (spam)" or "FP /5".
    """
    row = ""
    for part in parts:
        after_word = row.endswith('"') and part.startswith(("\\", "("))
        before_word = part.startswith('"') and row.endswith(("\\(", "\\[", "\\/"))
        row += part if after_word or before_word or not row else f" {part}"
    return row


TYPST = Notation(
    number=str,
    variable=lambda letter: (
        f'accent({letter[0]}, "{letter[1]}")' if letter[1:] in LATEX_ACCENTS else letter
    ),
    text=quote_typst_string,
    sign=_make_symbol_lookup(
        {char: f"\\{char}" for char in '()[]{},;/#&:$@_^\\"'}
        | {"|": r'class("normal", \|)', MINUS: "−", GAP: "quad", THIN: "thin"}
    ),
    brackets="({})".format,
    square_root="sqrt({})".format,
    root="root({}, {})".format,
    fraction="frac({}, {})".format,
    power="{}^({})".format,
    subscript="{}_({})".format,
    row=_format_typst_row,
)

_SUPERSCRIPTS = str.maketrans("0123456789−nc", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿᶜ")
_SUBSCRIPTS = str.maketrans("0123456789n", "₀₁₂₃₄₅₆₇₈₉ₙ")


def _wrap_compound(body: str) -> str:
    """Return `body` in parentheses, unless it is a number, a letter or already parenthesized."""
    return body if re.fullmatch(r"[\d.]+|[^\W\d]|\([^()]*\)", body) else f"({body})"


def _make_script_formatter(marker: str, translation: dict[int, int]) -> BinaryFormatter:
    """Return a formatter that attaches a superscript or subscript to a base.

    It uses `translation` if that covers every character, and otherwise `marker` (^ or _).
    """

    def attach_script(base: str, script: str) -> str:
        is_translatable = all(ord(char) in translation for char in script)
        fallback = script if script.isalpha() and marker == "_" else _wrap_compound(script)
        return base + (script.translate(translation) if is_translatable else marker + fallback)

    return attach_script


def _format_unicode_root(degree: str, body: str) -> str:
    if sign := {"3": "∛", "4": "∜"}.get(degree):
        return f"{sign}{_wrap_compound(body)}"
    return f"({_wrap_compound(body)}^(1/{_wrap_compound(degree)}))"


UNICODE = Notation(
    number=str,
    variable=str,
    text=str,
    sign=_make_symbol_lookup(
        {sign: f" {sign} " for sign in "+×÷·=≈<>≤≥≠∩∪∈→←⇒⇔∝"}
        | {MINUS: " − ", "∣": " | ", ",": ", ", GAP: "  ", THIN: " "}
    ),
    brackets="({})".format,
    square_root=lambda body: f"√{_wrap_compound(body)}",
    root=_format_unicode_root,
    fraction="{}/{}".format,
    power=_make_script_formatter("^", _SUPERSCRIPTS),
    subscript=_make_script_formatter("_", _SUBSCRIPTS),
    row="".join,
    stacked=False,
)


def _make_element_formatter(tag: str) -> Callable[..., str]:
    return lambda *parts: f"<{tag}>{''.join(parts)}</{tag}>"


def _format_mathml_sign(sign: str) -> str:
    if sign in (GAP, THIN):
        return f'<mspace width="{1 if sign == GAP else 0.17}em"/>'
    if sign in "()[]{}|/":
        return f'<mo stretchy="false" lspace="0" rspace="0">{sign}</mo>'
    # A long chain wraps as separate pieces, and each may begin with an operator.
    form = "prefix" if sign == "−" else "infix"
    return f'<mo form="{form}">{"−" if sign == MINUS else escape(sign)}</mo>'


MATHML = Notation(
    number=_make_element_formatter("mn"),
    variable=_make_element_formatter("mi"),
    # Next to an <mtext>, which counts as a space, operators lose their own spacing.
    text=lambda text: f'<mi mathvariant="normal">{escape(text)}</mi>',
    sign=_format_mathml_sign,
    brackets="<mrow><mo>(</mo>{}<mo>)</mo></mrow>".format,
    square_root=_make_element_formatter("msqrt"),
    root=lambda degree, body: f"<mroot>{body}{degree}</mroot>",
    fraction=_make_element_formatter("mfrac"),
    power=_make_element_formatter("msup"),
    subscript=_make_element_formatter("msub"),
    row=lambda parts: parts[0] if len(parts) == 1 else f"<mrow>{''.join(parts)}</mrow>",
)
