"""Normalizes plain text, LaTeX and Unicode math to the syntax of the grammar."""

import re
import unicodedata
from collections.abc import Callable

from stepkey.errors import InputError

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n")
_SPELLINGS = {
    "-": "− – — ‐ ‑ ‒",
    "*": r"× · ⋅ ∗ ∙ • ✕ \times \cdot \ast",
    "/": r"÷ ⁄ ∕ \div",
    "^": "**",
    "=": "==",
    "≈": r"≒ ≃ ≅ ≐ ~= =~ \approx \simeq \fallingdotseq \doteq",
    "≤": r"<= =< ≦ ⩽ \le \leq \leqq \leqslant",
    "≥": r">= ≧ ⩾ \ge \geq \geqq \geqslant",
    "≠": r"!= \ne \neq",
    "<": r"\lt",
    ">": r"\gt",
    "%": r"\%",
    ",": "{,}",
    "|": r"\vert \lvert \rvert",
    "(": r"\{",
    ")": r"\}",
    "π": r"\pi",
    "√": r"\sqrt 루트",
    "...": r"⋯ \ldots \dots \cdots",
    r"\frac": r"\dfrac \tfrac \cfrac",
    r"\binom": r"\dbinom \tbinom",
    " ": r"\left \right \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \displaystyle \textstyle "
    r"\quad \qquad \; \: \! \( \) \[ \] $ ` \boxed \mathbf \mathrm \text \textbf \operatorname",
    " ln ": r"\ln",
    " log": r"\log",
    " exp ": r"\exp",
}
CANONICAL_SPELLINGS = {old: new for new, olds in _SPELLINGS.items() for old in olds.split()}
_SPELLING_PATTERN = re.compile(
    "|".join(
        re.escape(old) + ("(?![a-zA-Z])" if old[-1].isascii() and old[-1].isalpha() else "")
        for old in sorted(CANONICAL_SPELLINGS, key=len, reverse=True)
    )
)
# ₅C₂, {}_5C_2 and 5C2, and the same with P.
COMBINATORICS_PATTERN = (
    r"(?:\{\ ?\})?_?\{?(\d{1,4})\}?\ ?(?:\\mathrm|\\text)?\{?([CP])\}?_?(\{\d{1,4}\}|\d{1,4})"
)
_SCRIPT = r"(?:\{[^{}]*\}|\([^()]*\)|-?[\d.]++|«\w+»|[a-z](?![a-z]))"
# A function argument without brackets: ln 2³ is the logarithm of 8, and ln 2π that of 2π.
_OPERAND = rf"(?:[\d.]++|«\w+»|[a-zπ])(?:\^{_SCRIPT}|[%!])"
_MULTIPLE = rf"[\d.]++(?:π|pi|«\w+»|[a-z](?![a-z\d]|[-+]\d| ?\())(?:\^{_SCRIPT})?"
_THOUSANDS_NUMERATOR = r"0\d\d|\d{3} ?/ ?\d\d?(?!\d)"  # 1 250/2 is not a mixed number.
_FUNCTION = rf"(?<!«)(?:ln|log(?:_{_SCRIPT})?|exp|floor|ceil(?:ing)?)"


def _rewrite_combinatorics(match: re.Match[str]) -> str:
    """Return a matched nCk or nPk in terms of `binom`."""
    n, k = match[1], match[3].strip("{}")
    combinations = f"binom({n};{k})"
    return combinations if match[2] == "C" else f"({combinations}*{k}!)"


_REWRITES: list[tuple[re.Pattern[str], str]] = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\[, ]", " "),
        (r"\)(?=\d)", ")*"),
        (r"(?<=\d) [eE] ?(?=\d)", "e"),
        (r"(\\frac|\\binom)\s*(\w)", r"\1{\2}"),
        (r"((?:\\frac|\\binom)\s*\{\w\})\s*(\w)", r"\1{\2}"),
        (r"\{([^{}]*)\\over(?![a-z])([^{}]*)\}", r"\\frac{\1}{\2}"),
        (r"\{([^{}]*)\\choose([^{}]*)\}", r"\\binom{\1}{\2}"),
        (r"\{(ln|log|exp)\}", r" \1"),
        (r"log(2|10)(?= ?\()", r"log_\1"),
        (r"⌊|\\lfloor(?![a-z])", "floor("),
        (r"⌈|\\lceil(?![a-z])", "ceil("),
        (r"[⌋⌉]|\\r(?:floor|ceil)(?![a-z])", ")"),
        (rf"({_FUNCTION}\s*)({_MULTIPLE}|{_OPERAND})", r"\1(\2)"),
        (r"(?<![\d.,])(\d+)\s*분의\s*(\d+)", r"(\2/\1)"),
        (r"\b(?:binomial|binom|choose|C) ?\((?=[^;]*[,;])", "binom("),
        (
            rf"(?<![\d.,/^])(\d+) +(?!{_THOUSANDS_NUMERATOR})(\d+) ?/ ?(\d+)(?![\d.^])",
            r"(\1+\2/\3)",
        ),
        (r"(?<=\d) (?=\d{3}(?!\d))", ""),
        (r"^\s*[=≈~]|(?<=[\d)%}])(?<!\.\.)[.。]\s*$", ""),
        (r"~", "≈"),
    ]
]
_CALL = re.compile(r"\\?(binom|max|min|round)\s*\(", re.IGNORECASE)
_NUMBER_WITH_COMMAS = re.compile(r"\d+(?:\.\d{3})*(?:,\d+)+(?:\.\d+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_MIXED_NUMBER = re.compile(r"(?<![\d.^])(\d+)\s*\\frac\s*\{(\d+)\}\s*\{(\d+)\}")


# 0.1\overline{6}, 0.\dot{1}4285\dot{7}, the same with combining marks, and 0.(3).
_REPEATING = re.compile(
    r"(\d{1,30})\.(?:(\d{0,30}?)((?:\\(?:overline|bar|dot)\{\d{1,30}\}|\d[\u0304\u0305\u0307])"
    r"(?:\d{0,30}?(?:\\dot\{\d\}|\d[\u0304\u0305\u0307])){0,30})|\((\d{1,30})\))"
)
_REPEATING_OR_PRODUCT = re.compile(r"(\d{1,30})\.(\d{1,30})()\((\d{1,30})\)")


def _to_fraction(match: re.Match[str]) -> str:
    """Return the repeating decimal that `match` found as a fraction."""
    whole, fixed, marked_period, bracketed_period = match.groups("")
    period = re.sub(r"\D", "", marked_period or bracketed_period)
    numerator = int(whole + fixed + period) - int(whole + fixed)
    return f"({numerator}/{'9' * len(period)}{'0' * len(fixed)})"


def _rewrite_vulgar_fraction(match: re.Match[str]) -> str:
    fraction = unicodedata.normalize("NFKC", match[2])
    return f"({match[1]}+{fraction})" if match[1] else f"({fraction})"


def normalize_unicode(text: str) -> str:
    """Return `text` with full-width, superscript, subscript and invisible characters replaced."""
    if text.isascii():
        return text
    # Before NFKC, which alone would turn 2² into 22, 1½ into 11⁄2 and ①2 into 12.
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ]+", lambda m: f"^({m[0].translate(_SUPERSCRIPTS)})", text)
    text = re.sub(r"(?:(?<![\d.])(\d+) ?)?([¼-¾⅐-⅞])", _rewrite_vulgar_fraction, text)
    text = re.sub("[₀-₉]+", lambda m: f"_{{{m[0]}}}", text)
    text = re.sub("[①-⒛]", ";", text)
    return re.sub("[\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", text))


def _normalize_syntax(text: str) -> str:
    text = normalize_unicode(text)
    text = _SPELLING_PATTERN.sub(lambda match: CANONICAL_SPELLINGS[match[0]], text)
    text = _REPEATING.sub(_to_fraction, text)
    text = re.sub(rf"(?<![\w.]){COMBINATORICS_PATTERN}", _rewrite_combinatorics, text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _CALL.sub(lambda call: f"{call[1].lower()}(", text)
    text = _replace_argument_commas(text) if "," in text else text
    return _replace_absolute_bars(text) if "|" in text else text


def _replace_argument_commas(text: str) -> str:
    """Return `text` with semicolons between arguments, to distinguish them from decimal commas."""
    chars = list(text)
    call_indexes = {call.end() - 1 for call in _CALL.finditer(text)}
    stack: list[tuple[int, list[int]]] = []  # Bracket index, and its separators' indexes.
    for index, char in enumerate(text):
        if char in "([{":
            stack.append((index, []))
        elif char in ",;" and stack:
            stack[-1][1].append(index)
        elif char in ")]}" and stack:
            start, separators = stack.pop()
            if start in call_indexes and all(text[separator] == "," for separator in separators):
                _check_commas([text[separator - 1 : separator + 3] for separator in separators])
                for separator in separators:
                    chars[separator] = ";"
    return "".join(chars)


def _check_commas(contexts: list[str]) -> None:
    """Raise `InputError` if an argument separator could be part of a number.

    `contexts` holds the characters around each comma. max(1,2,3) is unambiguous, but max(1,5, 2)
    and max(1,000,2) are not.
    """
    between_digits = [context for context in contexts if re.match(r"\d,\d", context)]
    is_spaced = any(context[2].isspace() for context in contexts)
    if (between_digits and is_spaced) or any(
        re.match(r"\d,0\d", context) for context in between_digits
    ):
        raise InputError("unclear_commas")


def _replace_absolute_bars(text: str) -> str:
    """Return `text` with |x| rewritten as abs(x).

    A bar is closing if it follows an operand and a bar is open within the same brackets.
    """
    stack: list[str] = []
    pieces, previous = [], ""
    for char in text:
        if char == "|":
            is_closing = stack[-1:] == ["|"] and previous not in "|+-*/^"
            char = ")" if is_closing else " abs("
            stack[-1:] = [] if is_closing else [*stack[-1:], "|"]
            previous = ")" if is_closing else "|"
        elif not char.isspace():
            if char in "([{":
                stack.append(char)
            elif char in ")]}":
                del stack[-1:]
            previous = char
        pieces.append(char)
    return "".join(pieces)


def _make_comma_rewriter(prefer_thousands: bool) -> Callable[[re.Match[str]], str]:
    """Return a `re.sub` callback that treats commas as thousands or decimal separators."""

    def rewrite_number(match: re.Match[str]) -> str:
        number = match[0]
        can_be_decimal = re.fullmatch(r"\d+(\.\d{3})*,\d+", number)
        if _THOUSANDS.fullmatch(number) and (prefer_thousands or not can_be_decimal):
            return number.replace(",", "")
        return number.replace(".", "").replace(",", ".") if can_be_decimal else number

    return rewrite_number


def list_spellings(text: str, has_variables: bool = False) -> list[str]:
    """Return each normalized interpretation of `text`, most likely first.

    1,250 has two, and so has 2\\frac{1}{3}.
    """
    text = _normalize_syntax(text)
    spellings = [
        _NUMBER_WITH_COMMAS.sub(_make_comma_rewriter(thousands), text)
        for thousands in (True, False)
    ]
    spellings[:0] = [_MIXED_NUMBER.sub(r"(\1+\2/\3)", spelling) for spelling in spellings]
    if not has_variables:  # 0.1(6) is 1/6, or 0.1 times 6.
        spellings[:0] = [
            _REPEATING_OR_PRODUCT.sub(_to_fraction, spelling) for spelling in spellings
        ]
    return list(dict.fromkeys(spellings))
