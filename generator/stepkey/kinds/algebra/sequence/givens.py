"""The givens of a sequence, and their parsers."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from sympy import Expr, Symbol

from stepkey.errors import ErrorLocation, add_error_location
from stepkey.expressions.rounding import get_exact_decimal_places
from stepkey.expressions.terms import Letter, Name, as_given
from stepkey.kinds.algebra._working import FractionName
from stepkey.kinds.algebra.sequence.conditions import Condition, IndexedSymbol, make_equality
from stepkey.kinds.algebra.sequence.parser import ELLIPSES, parse_condition
from stepkey.kinds.algebra.sequence.progression import ARITHMETIC, GEOMETRIC, HARMONIC, TYPES
from stepkey.problem import Givens, InputError, Label, Real
from stepkey.problem.givens import (
    MAX_COUNT,
    ParsedBy,
    coerce_number,
    make_choice_parser,
    parse_list,
    parse_text,
)

MAX_TERMS, MAX_CONDITIONS = 200, 12
_TYPE_ALIASES = {"등차": ARITHMETIC, "등비": GEOMETRIC, "조화": HARMONIC}
_TYPE_ALIASES |= {"ap": ARITHMETIC, "gp": GEOMETRIC, "hp": HARMONIC}


def _parse_type(raw: object) -> str:
    return _TYPE_ALIASES.get(parse_text(raw).lower().removesuffix("수열").strip(), parse_text(raw))


def parse_position(raw: object) -> int:
    value = coerce_number(raw.lstrip("a_") if isinstance(raw, str) else raw)
    if not (value.is_Integer and 1 <= value <= MAX_COUNT):
        raise InputError("out_of_range", value=raw, least=1, most=MAX_COUNT)
    return int(value)


def parse_terms(raw: object) -> dict[int, Expr]:
    """Return the terms by position, from a mapping or a list that starts at the first term."""
    terms: dict[int, Expr] = {}
    entries = list(raw.items() if isinstance(raw, Mapping) else enumerate(_strip_ellipsis(raw), 1))
    for key, value in entries:
        if (position := parse_position(key)) in terms:
            raise InputError("twice", name=position)
        if len(terms) == MAX_TERMS:
            raise InputError("too_many", count=len(entries), most=MAX_TERMS)
        with add_error_location(ErrorLocation("item", position)):
            terms[position] = coerce_number(value)
    return dict(sorted(terms.items()))


def _strip_ellipsis(raw: object) -> list[object]:
    terms = parse_list(raw)
    return terms[:-1] if terms and terms[-1] in ELLIPSES else terms


def split_conditions(raw: object) -> list[str]:
    """Return the conditions in `raw`, split at commas and semicolons but not at spaces."""
    texts = [raw] if isinstance(raw, str) else parse_list(raw)
    parts = [
        part for text in texts for part in re.split(r";|,\s|,(?!\d)", parse_text(text)) if part
    ]
    if len(parts) > MAX_CONDITIONS:
        raise InputError("too_many", count=len(parts), most=MAX_CONDITIONS)
    return parts


class SequenceGivens(Givens):
    """The known terms of a sequence, and the conditions on it."""

    type: Annotated[str, make_choice_parser(*TYPES), ParsedBy(_parse_type, then=True)]
    terms: Annotated[dict[int, Expr], ParsedBy(parse_terms)] | None = None
    conditions: Annotated[list[Label], ParsedBy(split_conditions, then=True)] | None = None
    common_difference: Real | None = None
    common_ratio: Real | None = None
    n: Annotated[int, ParsedBy(parse_position)] | None = None
    last: Real | None = None

    @classmethod
    def from_table(cls, raw: Mapping[str, Any]) -> Self:
        """Return the parsed givens. Terms such as `3, 6, …, 99` also set `last`."""
        with add_error_location("terms"):
            terms = parse_list(raw.get("terms"))
        if len(terms) > 2 and terms[-2] in ELLIPSES and "last" not in raw:
            raw = {**raw, "terms": terms[:-2], "last": terms[-1]}
        return super().from_table(raw)

    def check(self) -> None:
        invalid_field = "common_difference" if self.type == GEOMETRIC else "common_ratio"
        if invalid_field in self.list_present_names():
            raise InputError("wrong_common", name=invalid_field)
        # At most one last term and one sum are allowed. A harmonic sum has no formula.
        finals = self._list_end_conditions(is_sum=False)
        totals = self._list_end_conditions(is_sum=True)
        max_finals = 1 if self.last is None else 0
        max_totals = 0 if self.type == HARMONIC else 1
        if excess := finals[max_finals:] + totals[max_totals:]:
            raise InputError("which_position", text=excess[-1][0])
        if self.type != ARITHMETIC:
            values = {f"a{position}": value for position, value in self.known_terms.items()}
            last_name = "an" if self.last is None else "last"
            values |= {last_name: self.last_term, "common_ratio": self.common_ratio}
            for name, value in values.items():
                if value == 0:
                    raise InputError("zero_term", name=name)

    @property
    def common_symbol(self) -> Symbol:
        return Symbol("r" if self.type == GEOMETRIC else "d")

    @property
    def common(self) -> Expr | None:
        return self.common_ratio if self.type == GEOMETRIC else self.common_difference

    @cached_property
    def known_terms(self) -> dict[int, Expr]:
        """The terms by position, including `last` if `n` is given."""
        last = {self.n: self.last} if self.n and self.last is not None else {}
        return dict(sorted((last | (self.terms or {})).items()))

    @cached_property
    def term_names(self) -> dict[int, Name]:
        """The known terms as names, which print all as decimals or all as fractions."""
        are_decimals = all(
            get_exact_decimal_places(term) is not None for term in self.known_terms.values()
        )
        name_class = Name if are_decimals else FractionName
        return {
            position: name_class("known", term, (str(position),))
            for position, term in self.known_terms.items()
        }

    @cached_property
    def _parsed_conditions(self) -> list[Condition]:
        conditions = []
        for index, text in enumerate(self.conditions or (), 1):
            with add_error_location("conditions", ErrorLocation("item", index)):
                conditions.append(parse_condition(text, self.common_symbol.name, self.n))
        return conditions

    def _list_end_conditions(self, is_sum: bool) -> list[tuple[str, Expr]]:
        """Return the text and value of each `S_n = 78` if `is_sum`, or else of each `a_n = 50`."""
        endings = ((c.text, *c.end_condition) for c in self._parsed_conditions if c.end_condition)
        return [(text, value) for text, name, value in endings if name.is_sum == is_sum]

    @cached_property
    def last_term(self) -> Expr | None:
        """The last term, whether given as such or as `a_n = 50`."""
        return next((value for _, value in self._list_end_conditions(is_sum=False)), self.last)

    @cached_property
    def total(self) -> Expr | None:
        """The sum of an unknown number of terms."""
        return next((value for _, value in self._list_end_conditions(is_sum=True)), None)

    @cached_property
    def rules(self) -> list[Condition]:
        """All conditions except the known terms, the last term and the total."""
        rules = [condition for condition in self._parsed_conditions if not condition.end_condition]
        if self.common is None:
            return rules
        return [
            make_equality(
                Letter(self.common_symbol.name, self.common_symbol), as_given(self.common)
            ),
            *rules,
        ]

    @cached_property
    def facts(self) -> list[Condition]:
        """The known terms as conditions, followed by `rules`."""
        terms = (
            make_equality(IndexedSymbol(str(position)), name.to_value_term())
            for position, name in self.term_names.items()
        )
        return [*terms, *self.rules]
