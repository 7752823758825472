"""Sketches: the lightweight syntax that wording files use for symbols and short formulas.

    P({1} ∣ {0})    F_1    "macro"-F_1    [a + b]//2 ≥ √[a b]

One letter is a variable, and longer words are upright. [ ] groups without printing brackets, _ and
^ attach scripts, // stacks a fraction, ~ is a space, and {name} is a placeholder. A sketch is only
printed, never evaluated.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from stepkey.document.notations import GAP, MINUS, THIN, Notation

_WORD = r"(?:[^\W\d_]{2,}|[가-힣])"
_TOKEN = re.compile(
    rf'\{{[\w.]+\}}|"[^"]*"|\d+(?:\.\d+)?|{_WORD}(?:[ -]{_WORD})*|//|\S[\u0300-\u036f\u20d7]?'
)
_SIGN_ALIASES = {"~": GAP, "⟦": "[", "⟧": "]", "⦃": "{", "⦄": "}"}
# As in Pandoc, so that "from $5 to $10" is not parsed as math.
INLINE_MATH_PATTERN = r"(?<!\\)\$(?=\S)([^$]+)(?<=[^\s\\])\$(?!\d)"
_WIDE_CHARACTERS = "mwMW%@&"
_OPENING_SIGNS = "([=≈<>≤≥,"
SIGN_WIDTH = 2.6  # An operator with its spaces. Widths are counted in digits.
SCRIPT_SIZE = 0.75


class Precedence(IntEnum):
    """Operator precedence of formatted math. A higher value binds more tightly."""

    SUM = 1
    NEGATIVE = 2
    PRODUCT = 3
    FRACTION = 4
    POWER = 5
    ATOM = 6


@dataclass(slots=True)
class MathBox:
    """Formatted math, with its estimated width in digits."""

    text: str
    width: float
    precedence: Precedence = Precedence.ATOM


@lru_cache(maxsize=4096)
def estimate_text_width(text: str) -> float:
    """Return an upper estimate of the width of `text`, in digits."""
    return sum(map(_estimate_character_width, text))


def _estimate_character_width(char: str) -> float:
    if char >= "\u1100":  # Hangul and later blocks count as full-width.
        return 2
    width = 1.0
    if char.isupper():
        width += 0.4
    if char in _WIDE_CHARACTERS or not char.isascii():
        width += 0.6
    return width


def join_boxes(
    notation: Notation, boxes: list[MathBox], precedence: Precedence = Precedence.ATOM
) -> MathBox:
    """Return `boxes` joined in one row with `precedence`. A single box is returned unchanged."""
    if len(boxes) == 1:
        return boxes[0]
    return MathBox(
        notation.row([box.text for box in boxes]), sum([box.width for box in boxes]), precedence
    )


def format_sketch(
    sketch: str, notation: Notation, format_placeholder: Callable[[str], MathBox]
) -> MathBox:
    """Return `sketch` formatted in `notation`. `format_placeholder` formats each {name}."""
    tokens = _TOKEN.findall(sketch)[::-1]

    def parse_sequence() -> MathBox:
        boxes: list[MathBox] = []
        previous = "("
        while tokens and (token := tokens.pop()) != "]":
            if token in ("_", "^", "//") and boxes:
                boxes.append(
                    apply_operator(token, boxes.pop(), parse_atom(tokens.pop() if tokens else "~"))
                )
            elif token in "-−":
                is_negation = previous in _OPENING_SIGNS
                boxes.append(MathBox(notation.sign("−" if is_negation else MINUS), SIGN_WIDTH))
            else:
                if len(previous) > 1 and previous.isalpha() and token[0].isalnum():
                    boxes.append(MathBox(notation.sign(THIN), 0.4))
                box = parse_atom(token)
                boxes.append(
                    add_brackets(box)
                    if box.precedence is Precedence.NEGATIVE
                    and previous not in _OPENING_SIGNS + "~⟦⦃|"
                    else box
                )
            previous = token
        return join_boxes(notation, boxes) if boxes else MathBox(notation.text(""), 0)

    def add_brackets(box: MathBox) -> MathBox:
        return MathBox(notation.brackets(box.text), box.width + 2)

    def apply_operator(operator: str, base: MathBox, operand: MathBox) -> MathBox:
        if operator == "//":
            parts = [
                part.text if notation.stacked else _wrap_fraction_operand(part.text)
                for part in (base, operand)
            ]
            return MathBox(notation.fraction(*parts), max(base.width, operand.width) + 0.6)
        base = (
            add_brackets(base) if operator == "^" and base.precedence < Precedence.POWER else base
        )
        join = notation.subscript if operator == "_" else notation.power
        return MathBox(join(base.text, operand.text), base.width + SCRIPT_SIZE * operand.width)

    def parse_atom(token: str) -> MathBox:
        if token == "[":
            return parse_sequence()
        if token == "√":
            body = parse_atom(tokens.pop() if tokens else "~")
            return MathBox(notation.square_root(body.text), body.width + 2)
        if len(token) > 1 and token[0] == "{":
            return format_placeholder(token[1:-1])
        if token[0].isdigit():
            return MathBox(notation.number(token), len(token))
        if token[1:].strip("\u0302\u0303\u0304\u20d7") or "가" <= token <= "힣":
            return MathBox(notation.text(token.strip('"')), estimate_text_width(token))
        if token[0].isalpha():
            return MathBox(notation.variable(token), 1.3)
        return MathBox(
            notation.sign(_SIGN_ALIASES.get(token, token)), 0.8 if token in "()|," else SIGN_WIDTH
        )

    return parse_sequence()


def get_sketch_precedence(sketch: str) -> Precedence:
    """Return the precedence of `sketch`, such as x - μ, as an operand of a formula."""
    top_level = re.sub(r'"[^"]*"|\([^()]*\)|[_^]\[[^]]*\]|' + f"{_WORD}(?:-{_WORD})+", "", sketch)
    if re.search(r"\S\s[-+−]\s", top_level):
        return Precedence.SUM
    if re.search("[/×]", top_level):
        return Precedence.FRACTION
    return Precedence.POWER if "^" in sketch else Precedence.ATOM


def _wrap_fraction_operand(text: str) -> str:
    """Return `text` in parentheses, unless it is a number, a name or a function call."""
    return text if re.fullmatch(r"[\d.]+|[^\W\d]\w*(\([^()]*\))?", text) else f"({text})"
