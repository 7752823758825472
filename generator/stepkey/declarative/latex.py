"""Converts user-written LaTeX to a sketch, the maths markup that every output format renders."""

import re
from collections.abc import Collection

from stepkey.document.notations import LATEX_ACCENTS, LATEX_SYMBOLS
from stepkey.errors import InputError
from stepkey.expressions.parser import MAX_NESTING_DEPTH, MAX_TEXT_LENGTH

_FUNCTIONS = "ln log exp sin cos tan sec csc cot arcsin arccos arctan sinh cosh tanh min max lim "
_FUNCTIONS += "arg det gcd mod Pr"
_ALIASES = {
    " ": r"\left \right \left. \right. \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \limits "
    r"\displaystyle \textstyle \, \: \; \! ` \mathbf \boldsymbol \bm \mathit \mathcal",
    "~": r"\quad \qquad",
    "≤": r"<= \le \leqq \leqslant",
    "≥": r">= \ge \geqq \geqslant",
    "≠": r"!= \ne",
    "<": r"\lt",
    ">": r"\gt",
    "×": r"* \ast",
    "%": r"\%",
    "#": r"\#",
    "|": r"\lvert \rvert",
    "∥": r"\| \Vert \lVert \rVert",
    "…": r"\dots \ldots",
    "→": r"-> \rightarrow \longrightarrow",
    "⇒": r"=> \implies \Longrightarrow",
    "⇔": r"\iff",
    "∧": r"\wedge",
    "∨": r"\vee",
    "¬": r"\lnot",
    "∅": r"\varnothing",
    "ε": r"\epsilon",
    "φ": r"\phi",
    "/": "//",
    "⟦": "[",
    "⟧": "]",
    "⦃": r"\{ \lbrace",
    "⦄": r"\} \rbrace",
}
# These have no symbol in the notations, and are rendered as text.
_CHARACTERS = {r"\lfloor": "⌊", r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉", r"\degree": "°"}
_CHARACTERS |= {r"\xi": "ξ", r"\zeta": "ζ", r"\Gamma": "Γ", r"\Lambda": "Λ", r"\Theta": "Θ"}
_SYMBOLS = (
    {command: symbol for symbol, command in LATEX_SYMBOLS.items()}
    | {text: f'"{name}"' for name in _FUNCTIONS.split() for text in (name, f"\\{name}")}
    | {text: sign.strip() for sign, aliases in _ALIASES.items() for text in aliases.split()}
    | {command: f'"{character}"' for command, character in _CHARACTERS.items()}
    | {"\\ ": ""}
)
_ACCENTS = {command: accent for accent, command in LATEX_ACCENTS.items()}
_ACCENTS |= {r"\overline": _ACCENTS[r"\bar"], r"\widehat": _ACCENTS[r"\hat"]}
_NUMBER_SETS = dict(zip("NZQRC", "ℕℤℚℝℂ", strict=True))
_EMPTY_BASE = '" "'  # The base of a leading script, as in ₅C₂ or ³√8.
_SUPPORTED_SYMBOLS = {*LATEX_SYMBOLS, *_NUMBER_SETS.values(), "−", "…"}
_PRIME = r"(?:'|′|\\prime(?![a-z]))"
_PRIMES = re.compile(rf"\^ ?\{{(?: ?{_PRIME})+ ?\}}|(?:\^ ?)?{_PRIME}(?: ?{_PRIME})*")
_TEXT = re.compile(
    r"\\(?:text(?:rm|bf|it|tt|sf)?|math(?:rm|tt|sf)|mbox|operatorname) ?\{([^{}]*)\}"
)
_TOKEN = re.compile(
    rf"{_TEXT.pattern}|{_PRIMES.pattern}|\\(?:left|right)\.|\\[a-zA-Z]+|\\.|\{{\w+(?::[^{{}}]+)?\}}|[<>!]=|[-=]>|//"
    r"|[a-zA-Z]+|[가-힣]+|[0-9]+(?:\.[0-9]+)?|\S"
)


def convert_to_sketch(latex: str, names: Collection[str] = ()) -> str:
    """Return `latex` as a sketch, in which `{name}` stays a placeholder for each of `names`.

    Raises InputError if `latex` is malformed, unsupported, too long or nested too deeply.
    """
    if len(latex) > MAX_TEXT_LENGTH:
        raise InputError("too_long", length=len(latex), most=MAX_TEXT_LENGTH)
    return _LatexParser(" ".join(latex.split()), names).parse_sequence(0).strip()


class _LatexParser:
    """A recursive-descent parser. `tokens` is a stack with the next token on top."""

    def __init__(self, latex: str, names: Collection[str]) -> None:
        self.latex, self.names = latex, names
        self.tokens = [token[0] for token in _TOKEN.finditer(latex)][::-1]

    def parse_sequence(self, depth: int, closing_token: str = "") -> str:
        """Return the sketch of the items up to `closing_token`, which is consumed."""
        parts: list[str] = []
        scripts = ""  # Script markers on the last part. LaTeX allows one of each.
        while (token := self._peek_token()) != closing_token:
            if token in ("^", "_"):
                self._check_syntax(token not in scripts)
                scripts += token
                self.tokens.pop()
                parts = parts or [_EMPTY_BASE]
                parts[-1] += f"{token}[{self._parse_script(depth + 1)}]"
            elif _PRIMES.fullmatch(token):
                prime_count = len(re.findall(_PRIME, self.tokens.pop()))
                # In LaTeX, two primes or a prime after a power would be a double superscript.
                parts.append(
                    "'" if prime_count == 1 and "^" not in scripts else f'"{"’" * prime_count}"'
                )
            elif part := self._parse_item(depth):
                parts.append(part)
                scripts = ""
        del self.tokens[-1:]
        return " ".join(parts)

    def _peek_token(self) -> str:
        """Return the next token without consuming it, or "" at the end of the input."""
        return self.tokens[-1] if self.tokens else ""

    def _check_syntax(self, condition: bool) -> None:
        if not condition:
            raise InputError("bad_maths", text=self.latex)

    def _parse_item(self, depth: int) -> str:
        """Return the sketch of one token with its arguments, or of a group in braces."""
        self._check_syntax(self._peek_token() not in ("", "}", "^", "_", "&", "\\"))
        if depth > MAX_NESTING_DEPTH:
            raise InputError("too_deep", depth=f"≥ {depth}", most=MAX_NESTING_DEPTH)
        token, depth = self.tokens.pop(), depth + 1
        if token == "{":
            return f"[{self.parse_sequence(depth, '}') or _EMPTY_BASE}]"
        if token in (r"\frac", r"\dfrac", r"\tfrac", r"\cfrac"):
            return f"[[{self._parse_argument(depth)}]//[{self._parse_argument(depth)}]]"
        if token in (r"\binom", r"\dbinom", r"\tbinom"):
            return f"C({self._parse_argument(depth)}, {self._parse_argument(depth)})"
        if token in (r"\sqrt", "√"):
            return f"{self._parse_root_degree(depth)}√[{self._parse_item(depth)}]"
        if token in _ACCENTS:
            letters = self._parse_literal_argument(depth)
            self._check_syntax('"' not in letters)
            return re.sub(r"[^\W\d_]", rf"\g<0>{_ACCENTS[token]} ", letters)
        if token == r"\mathbb":
            name = self._parse_literal_argument(depth)
            return _NUMBER_SETS.get(name.strip("[]"), name)
        return self._convert_token(token)

    def _parse_argument(self, depth: int) -> str:
        r"""Return a command's argument. Without braces it is one character: \frac12 is 1/2."""
        if len(token := self._peek_token()) > 1 and token[0].isalnum():
            self.tokens[-1:] = [token[1:], token[0]]
        return self._parse_item(depth)

    def _parse_script(self, depth: int) -> str:
        """Return a script. p^kq and _nC_r follow LaTeX, but x^10 and x_max take the whole token."""
        is_product = re.fullmatch("[a-z][a-zA-Z]", self._peek_token())
        return self._parse_argument(depth) if is_product else self._parse_item(depth)

    def _parse_literal_argument(self, depth: int) -> str:
        r"""Return an argument without placeholders: \bar{x} is a symbol even if x is a given."""
        names, self.names = self.names, ()
        letters = self._parse_argument(depth)
        self.names = names
        return letters

    def _parse_root_degree(self, depth: int) -> str:
        """Return the optional [n] of a root as a leading superscript, or "" if absent."""
        if self._peek_token() != "[":
            return ""
        self.tokens.pop()
        return f"{_EMPTY_BASE}^[{self.parse_sequence(depth, ']')}] "

    def _convert_token(self, token: str) -> str:
        """Return the sketch of a token that takes no arguments."""
        if token[0] == "{":
            name, _, format_spec = token[1:-1].partition(":")
            if name not in self.names:
                return f"[{_LatexParser(token[1:-1], ()).parse_sequence(0)}]"
            if format_spec:
                raise InputError("form_in_maths", name=token)
            return token
        if text_match := _TEXT.fullmatch(token):
            text = re.sub(r"\\(?=[%&#_ ])", "", text_match[1]).replace('"', "”")
            return f'"{text}"' if text else ""
        if token in _SYMBOLS:
            return _SYMBOLS[token]
        if token[0] == "\\" or token == "$" or not token.isprintable():
            raise InputError("unknown_command", name=token)
        if token == '"' or _PRIMES.fullmatch(token):
            return '"”"' if token == '"' else '"’"'
        if not token.isascii() and token not in _SUPPORTED_SYMBOLS:
            return f'"{token}"'
        # As in LaTeX, ab is a times b. Longer runs and capitals, such as TP, are names.
        return " ".join(token) if re.fullmatch("[a-z]{2}", token) else token
