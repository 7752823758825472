"""Handles words inside an expression: units (3 kg + 4 kg) and operators (3 times 4)."""

from collections.abc import Sequence
from dataclasses import replace

from stepkey.verification.notes.statements import (
    is_binary,
    is_numeric,
    is_operand_end,
    is_operand_start,
)
from stepkey.verification.notes.tokens import Token, TokenCategory
from stepkey.verification.notes.vocabulary import find_stem, get_words, is_korean

_OPERATOR_WORD_KEYS = {"*": "times", "+": "plus", "-": "minus", "÷": "divided"}


def normalize_words(tokens: Sequence[Token]) -> tuple[list[Token], frozenset[str]]:
    """Return `tokens` with operator words converted and inner units removed, and those units."""
    result: list[Token] = []
    units: set[str] = set()
    for index, token in enumerate(tokens):
        previous, lookahead = result[-1] if result else None, tokens[index + 1 : index + 3]
        if token.category is TokenCategory.GROUP:
            children, inner_units = normalize_words(token.children)
            token = replace(token, children=children)
            if is_numeric(token):
                units |= inner_units
        elif token.text == "_" and previous and previous.text == "log":
            result[-1] = replace(previous, text="log_")
            continue
        elif token.text == "e" and lookahead and lookahead[0].text == "^":
            token = replace(token, category=TokenCategory.NUMBER)
        elif token.text == "%" and lookahead and lookahead[0].category is TokenCategory.NUMBER:
            token = replace(token, is_ambiguous=token.follows_space == lookahead[0].follows_space)
        elif token.category is TokenCategory.WORD and previous and is_operand_end(previous):
            if (
                lookahead
                and is_operand_start(lookahead[0])
                and (sign := _get_word_operator(previous, token))
            ):
                is_variable = token.in_math or (
                    not token.follows_space and lookahead[0].category is TokenCategory.GROUP
                )
                token = replace(
                    token, category=TokenCategory.OPERATOR, text=sign, is_ambiguous=is_variable
                )
            elif (
                is_numeric(previous)
                and _is_continuation(lookahead)
                and is_unit(token)
                and not is_filler(token.text)
            ):
                units.add(normalize_unit(token.text))
                continue
        result.append(token)
    return result, frozenset(units)


def _get_word_operator(previous: Token, word: Token) -> str:
    """Return the operator that `word` denotes after `previous`, or an empty string."""
    if word.text in ("x", "X") or (previous.text == "%" and word.text == "of"):
        return "*"
    return next(
        (s for s, key in _OPERATOR_WORD_KEYS.items() if word.text in get_words(f"typed.{key}")), ""
    )


def _is_continuation(lookahead: Sequence[Token]) -> bool:
    """Return whether `lookahead` is empty or continues the expression with a binary operator."""
    if len(lookahead) < 2:
        return not lookahead
    return is_binary(lookahead[0]) and lookahead[0].text != "^" and is_operand_start(lookahead[1])


def is_unit(word: Token) -> bool:
    """Return whether `word`, after a number, can be a unit and not a variable or a function."""
    if word.text.lower() in get_words("typed.binders"):
        return False
    if is_korean(word.text) or word.text[0] == "°":
        return True
    if len(word.text) == 1:
        return (
            word.follows_space and not word.in_math and bool(find_stem("typed.measures", word.text))
        )
    return bool(find_stem("typed.measures", word.text)) or (word.follows_space and not word.in_math)


def is_filler(word: str) -> bool:
    return word in get_words("typed.leads") or bool(find_stem("typed.fillers", word))


def normalize_unit(word: str) -> str:
    """Return the stem of a unit, which is equal for apple and apples, and for 원 and 원이다."""
    return find_stem("typed.measures", word) or (
        word[0] if is_korean(word) else word.removesuffix("s")
    )
