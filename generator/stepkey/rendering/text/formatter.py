"""Formats a kind's wording in one language and one markup.

A sentence holds {placeholders} and $sketches$ of math, and cannot execute code. A placeholder is
filled from the arguments, or else from the wording itself, where a setting's entries come first.

    {Items}             {items} with a capital        {value:%}   88.9%, or "about 88.9%"
    {n:word/words}      a count with its noun         {value:~}   a decimal, likewise
    {items:은/는}        a word with its particle      {value:2}   2,500.00, as for money
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from sympy import Expr, Integer

from stepkey import wording
from stepkey.document.sketches import INLINE_MATH_PATTERN, MathBox, format_sketch
from stepkey.errors import InputError
from stepkey.expressions.printing import TermPrinter
from stepkey.expressions.rounding import Precision, format_decimal, get_exact_decimal_places
from stepkey.expressions.terms import Chain, Num, Term, as_decimal, as_given
from stepkey.expressions.values import UNDEFINED, AnyOf, Value, choose_separator, is_constant
from stepkey.problem.blocks import Inline, Prose, Text
from stepkey.rendering.text import inflection
from stepkey.rendering.text.coefficients import normalize_coefficients
from stepkey.rendering.text.equations import build_result_chain, is_readable
from stepkey.rendering.text.markup import PLAIN, MarkupFormat

Args = Mapping[str, Inline]

MIN_GROUPED_INTEGER = 10_000  # Counts this large print as 10,000.
INLINE_PRECISION = Precision(3, is_significant=True)
MAX_REFERENCE_DEPTH = 8
MAX_CACHED_SENTENCES = 4096
MAX_CACHED_STEPS = 4096
_HUNDRED = Integer(100)
_TOKEN_PATTERN = re.compile(
    INLINE_MATH_PATTERN + r"|\{([\w.]+)(?::([^{}]+))?\}|(?:\\(?=[${]))?([^${\\]+|.)", re.DOTALL
)


class _Token(NamedTuple):
    """A math sketch, a placeholder with its format spec, or literal text. The rest is empty."""

    sketch: str
    name: str
    format_spec: str
    literal: str


@lru_cache(maxsize=MAX_CACHED_SENTENCES)
def _tokenize_sentence(sentence: str) -> list[_Token]:
    return [_Token(*groups) for groups in _TOKEN_PATTERN.findall(sentence)]


class MessageFormatter:
    """Formats wording entries and values in one language and one markup."""

    def __init__(self, words: wording.Wording, markup: MarkupFormat) -> None:
        self.words, self.markup = words, markup
        self._glossary = wording.get_section(words, "answer") | wording.get_section(words, "word")
        self.printer = TermPrinter(
            markup.notation, wording.get_section(words, "symbol"), self.translate_word
        )
        self._reference_depth = 0
        self._wording_by_owner: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for key, text in wording.get_section(words, "step").items():
            owner, _, aspect = key.rpartition(".")
            self._wording_by_owner[owner][aspect] = text
        self._step_wording_cache: dict[tuple[str, str], dict[str, str]] = {}
        self._placeholder_cache: dict[str, frozenset[str]] = {}
        self._constant_sentence_cache: dict[str, str] = {}

    @cached_property
    def plain(self) -> MessageFormatter:
        """The formatter with the same wording for plain text."""
        return self if self.markup is PLAIN else MessageFormatter(self.words, PLAIN)

    def translate_word(self, word: str) -> str:
        """Return the translation of a class name or label, or `word` if there is none."""
        return self._glossary.get(word, word)

    def get_step_wording(self, id: str, variant: str) -> Mapping[str, str]:
        """Return a step's entries by aspect.

        The entries of `variant` override those of the step `id`, which override those for any step.
        """
        if (id, variant) not in self._step_wording_cache:
            if len(self._step_wording_cache) >= MAX_CACHED_STEPS:
                self._step_wording_cache.clear()
            owners = ("any", f"any.{variant}", id, f"{id}.{variant}")
            self._step_wording_cache[id, variant] = {
                key: text
                for owner in owners
                for key, text in self._wording_by_owner.get(owner, {}).items()
            }
        return self._step_wording_cache[id, variant]

    def format_message(self, id: str, /, **args: Inline) -> str:
        """Return the wording entry `id` with its placeholders filled from `args`."""
        return self.format_sentence(self.words[id], args)

    def format_sentence(self, sentence: str, args: Args) -> str:
        """Return `sentence` with its placeholders filled. Cache it if it uses none of `args`."""
        # Evict here, because the recursion in `_find_placeholders` relies on its entries.
        if len(self._placeholder_cache) > MAX_CACHED_SENTENCES:
            self._placeholder_cache.clear()
        if not args.keys().isdisjoint(self._find_placeholders(sentence)):
            return self._expand_sentence(sentence, args)
        if sentence not in self._constant_sentence_cache:
            if len(self._constant_sentence_cache) >= MAX_CACHED_SENTENCES:
                self._constant_sentence_cache.clear()
            self._constant_sentence_cache[sentence] = self._expand_sentence(sentence, args)
        return self._constant_sentence_cache[sentence]

    def _find_placeholders(self, sentence: str) -> frozenset[str]:
        """Return the placeholder names in `sentence` and in the entries that it references."""
        if sentence not in self._placeholder_cache:
            names = re.findall(r"\{([\w.]+)", sentence)
            direct_names = frozenset([*names, *(name[0].lower() + name[1:] for name in names)])
            self._placeholder_cache[sentence] = (
                direct_names  # Ends the recursion on a circular reference.
            )
            self._placeholder_cache[sentence] = direct_names.union(
                *(
                    self._find_placeholders(self.words[name])
                    for name in direct_names
                    if name in self.words
                )
            )
        return self._placeholder_cache[sentence]

    def _expand_sentence(self, sentence: str, args: Args) -> str:
        fragments = []
        for sketch, name, format_spec, literal in _tokenize_sentence(sentence):
            if literal:
                fragments.append(self.markup.escape(literal))
            elif sketch:
                sketch, sketch_args = normalize_coefficients(sketch, args)
                box = format_sketch(
                    sketch,
                    self.markup.notation,
                    partial(self._format_math_argument, args=sketch_args),
                )
                fragments.append(self.markup.wrap_math(box.text))
            else:
                fragments.append(self._format_placeholder(name, format_spec, args))
        return "".join(fragments)

    def format_inline(self, item: Inline) -> str:
        """Return `item` formatted for use inside a sentence."""
        if isinstance(item, Prose):
            return self.format_sentence(item.sentence, {})
        if isinstance(item, str):
            return self.markup.escape(self.translate_word(item))
        if isinstance(item, (int, Integer)):
            digits = f"{int(item):,}" if abs(int(item)) >= MIN_GROUPED_INTEGER else str(int(item))
            return self.markup.escape(digits.replace("-", "−"))
        if isinstance(item, Text):
            return self.format_sentence(self.words[item.id], item.args)
        if item is UNDEFINED:
            return self.format_message("undefined")
        if isinstance(item, Term | Chain):
            return self.format_math(item)
        if isinstance(item, Sequence):
            return self.markup.escape(choose_separator(item)).join(map(self.format_inline, item))
        return (
            self.format_math(as_given(item))
            if is_readable(item)
            else self._format_approximation(item)
        )

    def format_math(self, expression: Term | Chain) -> str:
        """Return `expression` as inline math.

        Plain numbers are set as text, because 8/9 is more legible than a small stacked fraction.
        """
        terms = expression.terms if isinstance(expression, Chain) else (expression,)
        if all(isinstance(term, Num) for term in terms):
            return self.markup.escape(self.plain.printer.format_inline(expression))
        return self.markup.wrap_math(self.printer.format_inline(expression))

    def format_answer(self, value: Value, digits: Precision) -> str:
        """Return `value` as the key prints it: exact, and with its decimal."""
        if type(value) is tuple and value and type(value[0]) is tuple:  # The rows of a matrix.
            return self.markup.escape("; ").join(map(self.format_inline, value))
        if isinstance(value, tuple):
            separator = (
                self.format_message("or")
                if isinstance(value, AnyOf)
                else self.markup.escape(choose_separator(value))
            )
            texts = (
                self.format_inline(item)
                if is_constant(item) and len(value) > 2
                else self.format_answer(item, digits)
                for item in value
            )
            return separator.join(texts) or self.format_message("nothing")
        if isinstance(value, Expr):
            return self.format_math(build_result_chain(value, digits))
        return self.format_inline(value)

    def _format_placeholder(self, name: str, format_spec: str, args: Args) -> str:
        if name[0].isupper() and name not in args and name not in self.words:
            text = self._format_placeholder(name[0].lower() + name[1:], format_spec, args)
            return text[:1].upper() + text[1:]
        item = args.get(name)
        if is_constant(item) and format_spec in ("%", "~"):
            return (
                self._format_percent(item)
                if format_spec == "%"
                else self._format_approximation(item)
            )
        if is_constant(item) and format_spec.isdecimal():
            whole, point, fraction = format_decimal(item, int(format_spec)).partition(".")
            sign = "−" if whole.startswith("-") else ""
            return self.format_inline(f"{sign}{abs(int(whole)):,}{point}{fraction}")
        text = self._expand_reference(name, args) if item is None else self.format_inline(item)
        if format_spec.count("/") != 1:
            return text
        if inflection.is_particle(format_spec):
            plain_text = self.plain._format_placeholder(name, "", args)
            return text + self.markup.escape(inflection.select_particle(plain_text, format_spec))
        return text + self.markup.escape(f" {inflection.select_plural(item, format_spec)}")

    def _expand_reference(self, name: str, args: Args) -> str:
        """Return the wording entry `name`, formatted with `args`.

        Raises `InputError` if the entry is missing or nested deeper than `MAX_REFERENCE_DEPTH`.
        """
        if name not in self.words or self._reference_depth > MAX_REFERENCE_DEPTH:
            raise InputError("unknown_placeholder", name=name).with_suggestion(name, args)
        self._reference_depth += 1
        try:
            return self.format_sentence(self.words[name], args)
        finally:
            self._reference_depth -= 1

    def _format_math_argument(self, name: str, args: Args) -> MathBox:
        item = args.get(name)
        if isinstance(item, Chain):
            return MathBox(self.printer.format_inline(item), 0)
        if isinstance(item, Term):
            return self.printer.format_term(item)
        if isinstance(item, Expr | int):
            value = Integer(item) if isinstance(item, int) else item
            return self.printer.format_term(as_given(value))
        return self.printer.format_label(self.plain._format_placeholder(name, "", args))

    def _format_approximation(self, value: Expr) -> str:
        """Return `value` exactly if it has at most 4 decimal places, and rounded otherwise."""
        if get_exact_decimal_places(value, most=4) is not None:
            return self.format_inline(value)
        precision = Precision(2) if abs(value) >= 10 else INLINE_PRECISION
        return self.format_message("about", value=as_decimal(value, precision))

    def _format_percent(self, ratio: Expr) -> str:
        """Return `ratio` as a percentage, qualified with "about" or "almost" if it is rounded."""
        percent = ratio * _HUNDRED
        decimal_places = get_exact_decimal_places(percent, most=4)
        if decimal_places is not None and (decimal_places <= 2 or not 1 < percent < 99):
            return self.format_inline(
                f"{format_decimal(percent, decimal_places)}%".replace("-", "−")
            )
        decimal_places = min(max(INLINE_PRECISION.get_decimal_places(percent), 1), 6)
        text = format_decimal(percent, decimal_places)
        if float(text) in (0, 100):
            return self.format_message("almost", value=f"{float(text):.0f}%")
        return self.format_message("about", value=f"{text}%".replace("-", "−"))
