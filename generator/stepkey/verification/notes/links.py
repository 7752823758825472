"""Splits a chain such as a = b ≈ c into links between numeric sides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from stepkey.verification.notes.sides import Side, parse_left_side, parse_right_side
from stepkey.verification.notes.statements import EQUALITY_SIGNS, is_binary, split_sides
from stepkey.verification.notes.tokens import Token

_UNCHECKED_RELATIONS = ("∝", "≡", ":=")


@dataclass(frozen=True)
class Link:
    """Two numeric sides and the relation between them."""

    left: Side
    relation: Token
    right: Side
    before: str = ""  # The relation ahead of the left side, if that is the whole of its side.
    follows_arithmetic: bool = False  # Whether the chain has had arithmetic in it so far.
    after: str = ""  # The stop that ends the statement.

    @property
    def sign(self) -> str:
        return "≈" if self.relation.text == "~" else self.relation.text

    @property
    def text(self) -> str:
        return f"{self.left.text} {self.sign} {self.right.text}"


def iter_links(statement: Sequence[Token], before: str, after: str) -> Iterator[Link]:
    """Yield the links of `statement`, including those across a symbolic side: `3/4 = p = 0.8`.

    `before` and `after` are the stops that delimit the statement.
    """
    sides, relations = split_sides(statement)
    left = parse_left_side(sides[0], before)
    previous_relation, has_arithmetic = "", False
    # Rows that each end in "=" are exercises with blanks, and not one chain.
    has_blanks = not sides[-1] and relations[0].line != relations[-1].line
    for relation, tokens in zip(relations, sides[1:], strict=True):
        right = parse_right_side(tokens)
        if left and right and relation.text not in _UNCHECKED_RELATIONS and not has_blanks:
            yield Link(left, relation, right, previous_relation, has_arithmetic, after)
        following = parse_left_side(tokens, relation.text)
        if following and right and following.text == right.text:
            has_arithmetic = (
                bool(left)
                and relation.text in EQUALITY_SIGNS
                and (has_arithmetic or _has_arithmetic(left))
            )
            left, previous_relation = replace(following, word="", units=right.units), relation.text
        elif not (
            left and _is_symbolic_side(left, relation, tokens) and not right and not following
        ):
            left, previous_relation, has_arithmetic = following, "", False


def _has_arithmetic(side: Side | None) -> bool:
    return side is not None and side.is_certain and not side.is_literal


def _is_symbolic_side(left: Side, relation: Token, tokens: Sequence[Token]) -> bool:
    """Return whether `tokens` are one symbolic expression, not prose that starts a statement."""
    is_single_expression = all(
        is_binary(previous)
        or is_binary(token)
        or not token.follows_space
        or (previous.in_math and token.in_math)
        or token.children
        for previous, token in pairwise(tokens)
    )
    return relation.text == "=" and bool(tokens) and is_single_expression and _has_arithmetic(left)
