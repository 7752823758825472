"""Infers the value, type and unit of the answer to a fixed question."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from sympy import Expr

from stepkey.answers.base import AnswerType
from stepkey.answers.expression import ExpressionType
from stepkey.answers.number import NumberType
from stepkey.answers.units import split_unit
from stepkey.answers.word import WordType
from stepkey.declarative.literals import parse_number_or_word
from stepkey.declarative.prose import parse_prose
from stepkey.errors import InputError
from stepkey.expressions.parser import parse_term
from stepkey.expressions.values import Value
from stepkey.problem.kind import DEFAULT_PRECISION

_VARIABLE_LABEL = re.compile(r"\$?\s*([a-zA-Z](?:_\w|\([a-z]\))?)\s*=\s*([^=]+?)\$?")
_FUNCTION_NAME = re.compile(r"\\[a-zA-Z]+|sqrt|cbrt|ln|log|exp|abs|pi")
# A hyphen or a slash between letters, as in n-d or I/O, does not indicate a formula.
_FORMULA_SIGN = re.compile(r"[+^*√²³]|\d ?[a-z(]|\d ?[-−/]|[-−/] ?\d|\s[-−/]\s|\\frac|sqrt|\)\(")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th|s|d)")


class OwnAnswer(NamedTuple):
    """A parsed answer to a fixed question."""

    value: Value
    answer_type: AnswerType
    unit: str | None = None
    variable: str = ""  # The label that the teacher wrote, as in x = 2.
    is_plain: bool = True  # The value prints as it was written.


def parse_own_answer(text: str, is_case_sensitive: bool) -> OwnAnswer:
    """Return `text` as a number, a quantity with a unit, a formula or else a phrase."""
    if (label := _VARIABLE_LABEL.fullmatch(text)) and not is_case_sensitive:
        answer = parse_own_answer(label[2], is_case_sensitive)
        if isinstance(answer.value, Expr):
            return answer._replace(variable=label[1], is_plain=False)
    number_text, unit = split_unit(text)
    is_quantity = unit and unit.powers and not re.fullmatch(r"\d+[a-z]", text)
    if unit and is_quantity and isinstance(value := parse_number_or_word(number_text), Expr):
        return OwnAnswer(value, _get_number_type(number_text), unit.text, is_plain=False)
    if isinstance(value := parse_number_or_word(text), Expr):
        return OwnAnswer(value, _get_number_type(text))
    if not is_case_sensitive and (formula := _try_parse_formula(text)) is not None:
        return OwnAnswer(formula, ExpressionType(), is_plain=False)
    return OwnAnswer(parse_prose(text), WordType(is_case_sensitive, is_free_text=True))


def _get_number_type(text: str) -> NumberType:
    """Return the answer type for `text`.

    A decimal is treated as rounded unless it is a short or round number such as 0.4 or 1.25.
    """
    if not (match := re.fullmatch(r"[-−+]?(\d*\.(\d+))\s*(%?)", text.strip(" $"))):
        return NumberType()
    decimal_places = len(match[2]) + 2 * len(match[3])
    has_three_digits = len(Decimal(match[1]).as_tuple().digits) >= 3
    is_irregular = len(match[2]) == 2 and has_three_digits and match[2][-1] not in "05"
    is_high_precision = (
        decimal_places >= DEFAULT_PRECISION.digit_count
        and len(Decimal(match[1]).as_tuple().digits) > 1
    )
    return NumberType(
        key_decimal_places=decimal_places if is_high_precision or is_irregular else None
    )


def _try_parse_formula(text: str) -> Expr | None:
    """Return `text` as an expression, or None if it looks like a word or a name."""
    letters = re.findall(r"[^\W\d_²³]+", _FUNCTION_NAME.sub(" ", text))
    has_only_variables = all(len(run) <= 2 and run.isascii() and run.islower() for run in letters)
    if has_only_variables and _FORMULA_SIGN.search(text) and not _ORDINAL.fullmatch(text):
        with suppress(InputError):
            value = parse_term(text, letters=True).value
            if isinstance(value, Expr) and value.free_symbols:
                return value
    return None
