"""The set type."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any, override

from sympy import Expr, Rational, gcd_list

from stepkey.answers.base import DistractorContext, OptionFeatures
from stepkey.answers.claims import Claim, MatchLevel
from stepkey.answers.collection import CollectionType
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import Ties, Value, is_constant

MAX_SUBSETS = 20


@dataclass(frozen=True)
class SetType(CollectionType):
    """Items that are all needed, in any order."""

    @override
    def compare_answer(
        self, claim: Claim, expected: Value, precision: Precision | None = None
    ) -> MatchLevel:
        unordered = Ties(expected) if type(expected) is tuple else expected
        return super().compare_answer(claim, unordered, precision)

    @override
    def deserialize_value(self, stored: Any) -> Value:
        value = super().deserialize_value(stored)
        return Ties(value) if isinstance(value, tuple) else value

    @override
    def get_written_form(self, value: Value, precision: Precision) -> Hashable:
        form = super().get_written_form(value, precision)
        return frozenset(form) if isinstance(value, tuple) and isinstance(form, tuple) else form

    @override
    def generate_distractors(self, answer: Value, context: DistractorContext) -> Iterable[Value]:
        """Return sets of the answer's size: other candidates, or multiples of the answer."""
        if not isinstance(answer, tuple):
            return []
        if len(context.candidates) > len(answer):
            subsets = combinations(context.candidates, len(answer))
            return [Ties(subset) for subset in islice(subsets, MAX_SUBSETS)]
        numbers = [item for item in answer if isinstance(item, Expr)]
        if context.candidates or not numbers or not all(map(is_constant, numbers)):
            return context.candidates
        is_rational = all(number.is_Rational for number in numbers)
        divisor = Rational(gcd_list(numbers)) if is_rational else Rational(1)
        step = divisor / max(divisor.p, 1) * max(1, divisor.p // 10)
        multiples = (divisor + offset * step for offset in range(-5, 6))
        return [
            Ties(n * multiple / divisor for n in numbers) for multiple in multiples if multiple > 0
        ]

    @override
    def describe_option(self, value: Value, precision: Precision) -> OptionFeatures:
        items = value if isinstance(value, tuple) else (value,)
        features = [self.item_type.describe_option(item, precision) for item in items]
        magnitudes = [abs(each.magnitude) for each in features if each.magnitude is not None]
        return OptionFeatures(
            ", ".join(each.text for each in features),
            max(magnitudes, default=None),
            sum(each.complexity for each in features),
        )
