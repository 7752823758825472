"""The answer type of a step whose kind declares none."""

from collections.abc import Sequence
from dataclasses import replace

from sympy import Expr

from stepkey.answers.base import AnswerType
from stepkey.answers.essay import EssayType
from stepkey.answers.expression import ExpressionType
from stepkey.answers.matrix import MatrixType
from stepkey.answers.number import NumberType
from stepkey.answers.sequence import SequenceType
from stepkey.answers.union import UnionType
from stepkey.answers.unordered import SetType
from stepkey.answers.word import WordType
from stepkey.expressions.values import UNDEFINED, AnyOf, Ties, Value

_COUNT_TYPE = NumberType(is_exact=True, is_integer=True)


def get_default_type(
    result: Value, number_type: NumberType, is_count: bool = False, candidates: Sequence[Value] = ()
) -> AnswerType:
    """Return the type of a step's `result` in the solution as written.

    `number_type` is the kind's type for numbers, and `candidates` are the step's `out_of` values.
    """

    def get_type(value: Value) -> AnswerType:
        return get_default_type(value, number_type, is_count, candidates)

    if isinstance(result, Expr):
        if not (result.is_Rational or result.is_number):
            return ExpressionType()
        if candidates:
            return replace(number_type, is_exact=True)
        return _COUNT_TYPE if is_count else number_type
    if result is UNDEFINED:
        return get_type(candidates[0]) if candidates else _COUNT_TYPE if is_count else number_type
    if isinstance(result, str):
        if not result:
            return EssayType()
        words = tuple(word for word in candidates if isinstance(word, str))
        return WordType(allowed_words=words if result in words else ())
    if isinstance(result, AnyOf):
        member_types = sorted(dict.fromkeys(map(get_type, result)), key=_is_textual)
        return member_types[0] if len(member_types) == 1 else UnionType(tuple(member_types))
    item_type = get_type(result[0]) if result else WordType()
    if isinstance(result, Ties):
        return SetType(item_type)
    if isinstance(item_type, SequenceType):
        return MatrixType(item_type.item_type)
    return SequenceType(item_type)


def _is_textual(answer_type: AnswerType) -> bool:
    return answer_type.describe_input().is_textual
