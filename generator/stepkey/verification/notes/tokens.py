"""Tokenizes lines, and tracks whether each token is in math mode or in prose."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from stepkey.document.notations import LATEX_SYMBOLS
from stepkey.expressions.normalization import CANONICAL_SPELLINGS, COMBINATORICS_PATTERN
from stepkey.verification.notes.preprocessing import Line


class TokenCategory(Enum):
    """The lexical category of a token."""

    NUMBER = auto()
    WORD = auto()
    SYMBOL = auto()  # Maths that has no value here: ∑, ±, a date, 0x1F.
    OPERATOR = auto()
    FUNCTION = auto()
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    GROUP = auto()  # Brackets, with what is inside them.
    GAP = auto()  # Layout, which ends a statement unless the expression continues.
    STOP = auto()


@dataclass(slots=True)
class Token:
    """A lexical unit with its source position. A GROUP holds its contents in `children`."""

    category: TokenCategory
    text: str
    line: int
    follows_space: bool = False
    in_math: bool = False
    is_ambiguous: bool = False  # If set, a false statement is skipped, not reported.
    is_boundary: bool = False  # A new statement may begin here.
    column: int = 0
    name_id: str = ""  # The id of a known name or of a variable.
    children: list[Token] = field(default_factory=list)


LINE_BREAK, PARAGRAPH_BREAK, DELIMITER = "\n", "\n\n", "$"

_TOKEN = re.compile(
    rf"""(?P<space>\s+|\\[,;:!\ ]|\\(?:left|right)\.)
    |(?P<currency>\\\$|[€£¥₩]|\$(?=\d[^$]*(?:$|\$\d)))
    |(?P<edge>\$\$?|\\[][()]|`+)
    |(?P<row>\\\\(?:\[[\d.a-z-]{{1,9}}\])?|\\(?:cr|newline)\b)
    |(?P<environment>\\(?:begin|end)\{{[a-zA-Z*]{{1,30}}\}}(?:\[\w{{1,4}}\])?(?:\{{[lcr|\d\ ]+\}})?)
    |(?P<wrapper>\\(?:text[a-z]{{0,6}}|math(?:rm|bf|it|sf|tt)|mbox|boxed|fbox|emph|bm
        |boldsymbol|underline|operatorname)\ ?\{{)
    |(?P<counting>{COMBINATORICS_PATTERN}|C\(\d{{1,4}},\ ?\d{{1,4}}\)|\d{{1,9}}\ ?분의\ ?\d+)
    |(?P<code>\d{{4}}-\d\d?-\d\d?(?!\d)|\d\d?/\d\d?/(?:19|20)\d\d(?!\d)|(?:19|20)\d\d/\d\d?/\d\d?
        |\d+(?:\.\d+){{2,}}|\d+(?::\d+)+|0[xXbo][\da-fA-F]+|0\d+(?![.,]?\d)
        |\d+\.\d*(?:\\(?:overline|bar|dot)|[\u0305\u0307])|\d+\.\(\d+\))
    |(?P<number>(?:\d{{1,3}}\.\d{{3}},\d+|\d+(?:,\d+)*(?:\.\d+)?|(?<![\w.)])\.\d+)(?:[eE][-+]?\d+)?
        (?:\.{{2,}}|\ ?(?:⋯|\\[lc]?dots\b)(?!\ ?[-+*×\\]))?)
    |(?P<times>(?<=[\d)%])[xX](?=[\d(.]))
    |(?P<word>(?:km/h|m/s)(?![a-zA-Z])|log_?(?:2|10)(?=\ ?\()
        |[a-zA-Z][a-zA-Z\d]*(?:'[a-z]+)?|[가-힣]+|[^\W\d_]|°[CF]?)
    |(?P<sign>\\[a-zA-Z]+|\\.|\.{{2,}}|<?[-=]{{1,2}}>|<--?(?=\s)|[<>~:+*/=-]=|(?<![\d)])!=|=~
        |\*\*|//|<<|>>|&&|.)
    """,
    re.VERBOSE,
)
_CATEGORY_TEXTS = {
    TokenCategory.OPERATOR: r"+ - * / ^ % ! | \over \choose",
    TokenCategory.FUNCTION: r"√ ∛ ∜ \frac \binom ln log exp sqrt cbrt abs log2 log10 log_2 log_10",
    TokenCategory.RELATION: "= ≈ < > ≤ ≥ ≠ ∝ ≡ ~ :=",
    TokenCategory.OPEN: "( [ {",
    TokenCategory.CLOSE: ") ] }",
    TokenCategory.NUMBER: "π",
    TokenCategory.GAP: r"& && \quad \qquad",
    TokenCategory.STOP: r"-> --> => ==> <=> <-> <- <-- → ← ⇒ ⇔ ↔ ⟹ ⟶ ∴ ∵ — \Rightarrow "
    r"\implies \iff \par "
    r"\rightarrow \Longrightarrow \therefore \because \checkmark \hline \item \noindent \hfill",
    TokenCategory.SYMBOL: "_ @ ' ... // << >> += -= *= /= ′ □ ⌊ ⌋ ⌈ ⌉ ‰",
}
_CATEGORY_BY_TEXT = {
    text: category for category, texts in _CATEGORY_TEXTS.items() for text in texts.split()
}
_STYLE_COMMANDS = r"\relax \nonumber \notag \limits \bf \rm \it \large \Large \small \#"
_CANONICAL_SIGNS = (
    {command: symbol for symbol, command in LATEX_SYMBOLS.items()}
    | {old: new.strip() for old, new in CANONICAL_SPELLINGS.items() if old != "—"}
    | {r"\sim": "~", r"\equiv": "≡", r"\quad": r"\quad", r"\qquad": r"\quad", r"\&": "@"}
    | dict.fromkeys(_STYLE_COMMANDS.split(), "")
)
_DISPLAY_ENVIRONMENT = re.compile(r"equation|align|gather|multline|eqnarray|displaymath|\bmath\b")
_COMMENT = re.compile(r"(?<!\S)% ?(?:[^\W\d]|\()")
_BRACKET_ENVIRONMENT = re.compile(r"matrix|cases")


class _Lexer:
    """A tokenizer whose math mode and brace stack persist across lines."""

    def __init__(self) -> None:
        self.in_math = self.in_display = self.in_code = self.follows_space = False
        self.braces: list[bool | None] = []  # For a wrapper such as \text{, the mode outside it.
        self.environment_depth = 0

    def tokenize_line(self, line: Line) -> Iterator[Token]:
        """Yield the tokens of `line`, omitting LaTeX comments in math mode."""
        self.line, self.follows_space, self.in_code = line, True, line.is_code
        if not line.text or line.marker == "#":
            self.in_math = self.in_display = self.in_display and line.marker != "#"
            self.braces.clear()
        if self.in_math and line.marker in ("+", "-", "*"):
            yield self._create_token(TokenCategory.OPERATOR, line.marker)
        elif line.marker or (line.is_table_row and not self.in_math):
            yield self._create_token(TokenCategory.STOP, LINE_BREAK + line.marker)
        elif not self.in_math:
            yield self._create_token(
                TokenCategory.GAP, LINE_BREAK if line.text else PARAGRAPH_BREAK
            )
        self.follows_space = True
        in_comment = False
        for match in _TOKEN.finditer(line.text):
            opens_comment = self.in_math and _COMMENT.match(line.text, match.start())
            in_comment = bool(opens_comment) or (in_comment and match.lastgroup != "edge")
            if in_comment:
                continue
            if token := self._handle_match(str(match.lastgroup), match[0]):
                token.column = match.start()
                yield token
        if line.marker == "#":
            yield self._create_token(TokenCategory.STOP, PARAGRAPH_BREAK)

    def _create_token(
        self, category: TokenCategory, text: str, is_ambiguous: bool = False
    ) -> Token:
        follows_space, self.follows_space = self.follows_space, category is TokenCategory.GAP
        return Token(category, text, self.line.number, follows_space, self.in_math, is_ambiguous)

    def _handle_match(self, group: str, text: str) -> Token | None:
        """Return the token for a match of the `_TOKEN` group `group`, or None if it yields none."""
        match group:
            case "space":
                self.follows_space = True
            case "currency" if text == "$" and self.in_math:
                return self._handle_delimiter(text)
            case "edge":
                return self._handle_delimiter(text)
            case "row":
                return self._create_token(TokenCategory.GAP, LINE_BREAK)
            case "environment":
                return self._handle_environment(text)
            case "wrapper":
                self.braces.append(self.in_math)
                if text.startswith((r"\text", r"\mbox", r"\mathrm")):
                    self.in_math, self.follows_space = False, True
            case "number" | "counting":
                is_unambiguous = re.fullmatch(r"[^,]*|0,\d+\D*|\d{1,3}(,\d{3})+(\D.*)?", text)
                return self._create_token(
                    TokenCategory.NUMBER, text, is_ambiguous=not is_unambiguous
                )
            case "code":
                return self._create_token(TokenCategory.SYMBOL, text)
            case "times":
                return self._create_token(TokenCategory.WORD, text)
            case "word":
                text = _CANONICAL_SIGNS.get(text, text)
                return self._create_token(_CATEGORY_BY_TEXT.get(text, TokenCategory.WORD), text)
            case "sign":
                return self._handle_sign(text)
        return None

    def _handle_delimiter(self, text: str) -> Token:
        """Return a GAP for a math or code delimiter, and switch the mode."""
        if text[0] == "`":
            self.in_code = not self.in_code
        elif not (self.braces and self.braces[-1] and text == "$"):
            self.in_math = (not self.in_math) if text[0] == "$" else text in (r"\(", r"\[")
            self.in_display = self.in_math and text in ("$$", r"\[")
            self.environment_depth = 0
        return self._create_token(TokenCategory.GAP, DELIMITER)

    def _handle_environment(self, text: str) -> Token:
        """Return the token for the start or end of a LaTeX environment, and switch the mode."""
        begins = text.startswith(r"\begin")
        if _BRACKET_ENVIRONMENT.search(text):
            return (
                self._create_token(TokenCategory.OPEN, "⟦")
                if begins
                else self._create_token(TokenCategory.CLOSE, "⟧")
            )
        if _DISPLAY_ENVIRONMENT.search(text) and (
            self.environment_depth or (begins and not self.in_math)
        ):
            self.environment_depth += 1 if begins else -1
            self.in_math = self.in_display = self.environment_depth > 0
        return self._create_token(TokenCategory.GAP, DELIMITER)

    def _handle_sign(self, source: str) -> Token | None:
        """Return the token for a symbol or command, or None for a style or a wrapper's closing
        brace.
        """
        if source == "{":
            self.braces.append(None)
        elif source == "}" and self.braces and (outer_mode := self.braces.pop()) is not None:
            self.in_math = outer_mode
            return None
        text = _CANONICAL_SIGNS.get(source, source)
        if not text:
            return None
        if source == "|" and not self.in_math and self.line.is_table_row:
            return self._create_token(TokenCategory.STOP, text)
        if source == "~" or (text in ("&", "&&") and self.in_code):
            return self._create_token(TokenCategory.SYMBOL, text)
        if len(text) == 1 and text.isalpha():
            return self._create_token(_CATEGORY_BY_TEXT.get(text, TokenCategory.WORD), text)
        is_symbol = text[0] == "\\" or unicodedata.category(text[0]) in ("Sm", "Mn")
        category = _CATEGORY_BY_TEXT.get(
            text, TokenCategory.SYMBOL if is_symbol else TokenCategory.STOP
        )
        # == and != are comparisons in source code, and in code ^ may be exclusive or.
        is_ambiguous = source in ("==", "!=", r"\sim")
        is_ambiguous |= self.in_code and (source == "^" or text in "<>≤≥")
        return self._create_token(category, "÷" if source in ("÷", r"\div") else text, is_ambiguous)


def tokenize_lines(lines: Iterable[Line]) -> Iterator[Token]:
    lexer = _Lexer()
    for line in lines:
        yield from lexer.tokenize_line(line)
