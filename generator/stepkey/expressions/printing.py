"""Formats terms in any notation, with bracket insertion and line breaking."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from stepkey.document.notations import MINUS, THIN, UNICODE, Notation
from stepkey.document.sketches import (
    SCRIPT_SIZE,
    SIGN_WIDTH,
    MathBox,
    Precedence,
    estimate_text_width,
    format_sketch,
    get_sketch_precedence,
    join_boxes,
)
from stepkey.expressions.terms import Chain, Name, Num, Op, Term

LINE_WIDTH = 88  # In digits.
MAX_NESTED_WIDTH = 50  # A wider sum in a fraction or root has its middle replaced by ⋯.
MAX_LABEL_LENGTH = 24
MAX_DISPLAYED_OPERANDS = 30  # Per sum or product.
BOX_CACHE_SIZE = 4096


_EMPTY_BOX = MathBox("", 0)


class TermPrinter:
    """Formats terms and chains in `notation`.

    `symbols` maps a name to its sketch, and `word` translates the label in a name's index.
    """

    def __init__(
        self,
        notation: Notation,
        symbols: Mapping[str, str] | None = None,
        word: Callable[[str], str] = str,
    ) -> None:
        self.notation, self.symbols, self.word = notation, symbols or {}, word
        self._get_number_box = lru_cache(maxsize=BOX_CACHE_SIZE)(self._format_number)
        self._get_name_box = lru_cache(maxsize=BOX_CACHE_SIZE)(self._format_name)

    def format_inline(self, expression: Term | Chain) -> str:
        if isinstance(expression, Term) or not expression.relations:
            return self.format_term(
                expression if isinstance(expression, Term) else expression.terms[0]
            ).text
        return self.notation.row(
            [box.text for link in self._format_links(expression) for box in link]
        )

    def format_lines(self, expression: Chain, width: float = LINE_WIDTH) -> tuple[str, list[str]]:
        """Return the prefix and the lines aligned after it, broken at relations if possible."""
        first, *links = self._format_links(expression)
        prefix = join_boxes(self.notation, first)
        if prefix.width > width / 3:
            prefix, links = MathBox("", 0), [first, *links]
        lines: list[list[str]] = [[]]
        remaining_width = available_width = width - prefix.width
        for link in links:
            link_box = join_boxes(self.notation, link)
            for index, box in enumerate([link_box] if link_box.width <= available_width else link):
                if (box.width if index else link_box.width) > remaining_width and lines[-1]:
                    lines.append([])
                    remaining_width = available_width
                lines[-1].append(box.text)
                remaining_width -= box.width
        return prefix.text, [self.notation.row(line) for line in lines]

    def format_label(self, word: str) -> MathBox:
        """Return the box for a class name, word or position inside a symbol."""
        word = self.word(word)
        if word.replace(".", "", 1).isdecimal():
            return MathBox(self.notation.number(word), len(word))
        if len(word) > MAX_LABEL_LENGTH:
            word = word[: MAX_LABEL_LENGTH - 1] + "…"
        return MathBox(self.notation.text(word), estimate_text_width(word))

    def format_term(self, term: Term) -> MathBox:
        if isinstance(term, Num):
            value = term.value
            return self._get_number_box(value.p, value.q, term.text)
        if isinstance(term, Name):
            return self._get_name_box(term.symbol, term.index)
        assert isinstance(term, Op)
        if term.op in ("+", "*", "·"):
            precedence = Precedence.SUM if term.op == "+" else Precedence.PRODUCT
            return join_boxes(self.notation, self._format_elided_operands(term), precedence)
        return self._format_operation(term.op, *map(self.format_term, term.args))

    def _format_links(self, expression: Chain) -> list[list[MathBox]]:
        """Return the boxes of each link, omitting an equality that repeats the previous text."""
        links: list[list[MathBox]] = []
        previous = ""
        for relation, term in zip(("", *expression.relations), expression.terms, strict=True):
            is_splittable = isinstance(term, Op) and term.op in ("+", "*")
            pieces = self._format_operands(term) if is_splittable else []
            if not 0 < len(pieces) <= MAX_DISPLAYED_OPERANDS:
                pieces = [self.format_term(term)]
            text = "".join([piece.text for piece in pieces]).replace(" ", "")
            if text != previous or relation != "=":
                links.append([self._prepend_sign(relation, pieces[0]), *pieces[1:]])
            previous = text
        return links

    def _prepend_sign(self, sign: str, box: MathBox) -> MathBox:
        if not sign:
            return box
        return MathBox(
            self.notation.row([self.notation.sign(sign), box.text]), box.width + SIGN_WIDTH
        )

    def _format_operands(self, series: Term) -> list[MathBox]:
        """Return the operands of a sum or product, each with its preceding sign."""
        assert isinstance(series, Op)
        boxes: list[MathBox] = []
        for arg in series.args:
            if series.op == "+" and boxes and isinstance(arg, Op) and arg.op == "-":
                sign = MINUS
                box = self._add_brackets(self.format_term(arg.args[0]), Precedence.PRODUCT)
            elif series.op == "+":
                precedence = Precedence.PRODUCT if boxes else Precedence.NEGATIVE
                sign, box = "+", self._add_brackets(self.format_term(arg), precedence)
            else:
                sign, box = self._format_factor(series.op, arg, is_first=not boxes)
            boxes.append(self._prepend_sign(sign if boxes else "", box))
        return boxes

    def _format_factor(self, op: str, factor: Term, is_first: bool) -> tuple[str, MathBox]:
        """Return the multiplication sign that `factor` needs, if any, and its box."""
        box = self.format_term(factor)
        if op == "*":
            return "×", self._add_brackets(
                box, Precedence.NEGATIVE if is_first else Precedence.PRODUCT
            )
        bracketed = self._add_brackets(
            box, Precedence.FRACTION if self.notation.stacked else Precedence.POWER
        )
        # Without a sign, 2 · 3 would read as 23, and 2 · 1/3 as a mixed number.
        needs_sign = (
            bracketed is box or box.precedence is Precedence.NEGATIVE
        ) and not _can_omit_sign(factor)
        return "×" if needs_sign else "", bracketed

    def _format_elided_operands(self, series: Op) -> list[MathBox]:
        """Return the operand boxes, with the middle ones replaced by ⋯ if `series` is too wide."""
        boxes = self._format_operands(series)
        if len(boxes) < (4 if self.notation.stacked else MAX_DISPLAYED_OPERANDS):
            return boxes
        if sum(box.width for box in boxes) <= MAX_NESTED_WIDTH:
            return boxes
        ellipsis = self._prepend_sign(
            "+" if series.op == "+" else "×", MathBox(self.notation.sign("⋯"), 2.4)
        )
        leading_count = (
            2 if boxes[0].width + boxes[1].width + boxes[-1].width < MAX_NESTED_WIDTH else 1
        )
        return [*boxes[:leading_count], ellipsis, boxes[-1]]

    def _add_brackets(self, box: MathBox, precedence: Precedence) -> MathBox:
        """Return `box`, in brackets if its precedence is lower than `precedence`."""
        if box.precedence >= precedence:
            return box
        return MathBox(self.notation.brackets(box.text), box.width + 2)

    def _format_number(self, numerator: int, denominator: int, text: str) -> MathBox:
        if numerator < 0:
            return self._format_operation(
                "-", self._get_number_box(-numerator, denominator, text.lstrip("-"))
            )
        if text or denominator == 1:
            text = text or str(numerator)
            return MathBox(self.notation.number(text), len(text))
        return self._format_operation(
            "/", self._get_number_box(numerator, 1, ""), self._get_number_box(denominator, 1, "")
        )

    def _format_name(self, symbol: str, labels: tuple[str, ...]) -> MathBox:
        sketch = self.symbols.get(symbol, symbol)
        box = format_sketch(
            sketch, self.notation, lambda index: self.format_label(labels[int(index)])
        )
        return MathBox(box.text, box.width, get_sketch_precedence(sketch))

    def _format_operation(self, op: str, first: MathBox, second: MathBox = _EMPTY_BOX) -> MathBox:
        notation, sign = self.notation, self.notation.sign
        match op:
            case "()":
                return first
            case "-":
                negative = self._prepend_sign("−", self._add_brackets(first, Precedence.PRODUCT))
                return MathBox(negative.text, negative.width, Precedence.NEGATIVE)
            case "/":
                if not notation.stacked:
                    first = self._add_brackets(first, Precedence.POWER)
                    second = self._add_brackets(second, Precedence.POWER)
                width = (max if notation.stacked else sum)((first.width, second.width)) + 0.6
                return MathBox(
                    notation.fraction(first.text, second.text), width, Precedence.FRACTION
                )
            case "^":
                base = self._add_brackets(first, Precedence.ATOM)
                text = notation.power(base.text, second.text)
                return MathBox(text, base.width + SCRIPT_SIZE * second.width, Precedence.POWER)
            case "root":
                if second.text == notation.number("2"):
                    return MathBox(
                        notation.square_root(first.text), first.width + 2, Precedence.POWER
                    )
                return MathBox(
                    notation.root(second.text, first.text), first.width + 3, Precedence.POWER
                )
            case "%" | "factorial":
                parts = [
                    self._add_brackets(first, Precedence.ATOM).text,
                    sign("%" if op == "%" else "!"),
                ]
            case "max" | "min" | "round":
                pair = notation.row([first.text, sign(","), second.text])
                parts = [notation.text(op), notation.brackets(pair)]
            case "abs":
                parts = [sign("|"), first.text, sign("|")]
            case "binomial":
                pair = notation.row([first.text, sign(","), second.text])
                parts = [notation.variable("C"), notation.brackets(pair)]
            case _:
                parts = [notation.text(op), notation.brackets(first.text)]
                if notation.stacked:
                    parts.insert(1, sign(THIN))
        return MathBox(notation.row(parts), first.width + second.width + 4, Precedence.POWER)


def _can_omit_sign(factor: Term) -> bool:
    """Return whether `factor` can follow another factor without a multiplication sign."""
    if isinstance(factor, Op):
        return factor.op != "/" and (factor.op == "root" or _can_omit_sign(factor.args[0]))
    return isinstance(factor, Name)


def format_plain(expression: Term | Chain) -> str:
    """Return `expression` as one line of Unicode text."""
    return TermPrinter(UNICODE).format_inline(expression)
