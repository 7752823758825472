"""Extracts the arithmetic on each side of a relation, with its alternative readings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise

from stepkey.expressions.terms import Term
from stepkey.verification.notes.arithmetic import ELLIPSIS, parse_terms
from stepkey.verification.notes.statements import (
    flatten_tokens,
    format_display,
    format_source,
    is_binary,
    is_numeric,
    is_operand_end,
    is_operand_start,
)
from stepkey.verification.notes.tokens import Token, TokenCategory
from stepkey.verification.notes.units import is_filler, is_unit, normalize_unit, normalize_words
from stepkey.verification.notes.vocabulary import find_stem, get_words, is_korean

MAX_BOUNDARIES = 2
LOOKBEHIND_TOKENS = 5  # Prose before an expression that may affect its meaning.


@dataclass(frozen=True)
class Side:
    """One operand of a relation. `terms` holds its readings, most likely first."""

    tokens: Sequence[Token]
    terms: tuple[Term, ...]
    is_certain: bool  # Whether the side is complete and unambiguous.
    units: frozenset[str] = frozenset()
    word: str = ""  # The prose that it follows, or for a right side that follows it.
    is_hypothetical: bool = False  # It comes straight after "suppose that" or "if".

    @cached_property
    def text(self) -> str:
        return format_display(self.tokens)

    @property
    def is_literal(self) -> bool:
        """Whether the side is a single number with no operation."""
        return bool(re.fullmatch(r"\(?[-+]? ?[\d.,e]+(?:(?<=e)[-+]\d+)?⋯? ?%?\)?", self.text))

    @property
    def has_ellipsis(self) -> bool:
        """Whether a number in the side ends in an ellipsis."""
        return bool(ELLIPSIS.search(format_source(self.tokens)))


def parse_left_side(source_tokens: Sequence[Token], opener: str) -> Side | None:
    """Return the arithmetic that ends `source_tokens`, or None. `opener` precedes them."""
    tokens, units = normalize_words(source_tokens)
    start = len(tokens)
    while start and is_numeric(tokens[start - 1]):
        start -= 1
    run, before = tokens[start:], tokens[max(start - LOOKBEHIND_TOKENS, 0) : start]
    if not run:
        return None
    is_certain = not before or _is_start_unambiguous(before, run[0])
    if run[0].category is TokenCategory.OPERATOR and run[0].text != "|":
        if run[0].text != "-":
            return None
        is_dash = len(run) > 1 and run[1].follows_space and not run[0].in_math
        is_certain = is_certain and not is_dash
        run = run[1:] if is_dash and before and len(before[-1].text) > 1 else run
    if not is_certain and before and (before[-1].in_math or not run[0].follows_space):
        return None
    runs = [run, *(run[index:] for index in islice(_iter_boundaries(run), MAX_BOUNDARIES))]
    if (
        runs[1:]
        and re.fullmatch(r"[(\[]\d\d?[)\]]", format_source(run[:1]))
        and run[1].follows_space
    ):
        runs.reverse()  # The (1) in "(1) 3 + 4" is more likely a label than a factor.
    if not before and opener in ("\n-", "\n+"):  # The bullet may be a sign.
        runs.append([Token(TokenCategory.OPERATOR, opener[1], run[0].line), *run])
    units = (
        normalize_words(source_tokens[_find_token_index(source_tokens, run[0]) :])[1]
        if units
        else units
    )
    side = _build_side(runs, is_certain, units, before[-1].text if before else "")
    if side is None:
        return None
    return replace(side, is_hypothetical=_has_final_phrase("typed.supposing", before))


def _has_final_phrase(key: str, tokens: Sequence[Token]) -> bool:
    """Return whether the last one or two `tokens` are an entry of the word list `key`."""
    phrases = (" ".join(token.text.lower() for token in tokens[-count:]) for count in (1, 2))
    return not get_words(key).isdisjoint(phrases)


def _find_token_index(tokens: Sequence[Token], target: Token) -> int:
    """Return the index of `target` by identity, or 0 if it is absent."""
    return next((index for index, token in enumerate(tokens) if token is target), 0)


def _is_start_unambiguous(before: Sequence[Token], first: Token) -> bool:
    """Return whether the prose `before` is not part of the expression that starts at `first`."""
    word = before[-1]
    if word.category is TokenCategory.GROUP:
        return (
            first.follows_space
            and not word.in_math
            and first.category is not TokenCategory.OPERATOR
        )
    if word.category is not TokenCategory.WORD or word.in_math:
        return False
    if _has_final_phrase("typed.leads", before):
        return first.follows_space or is_korean(word.text)
    last_non_word = next(
        (t for t in reversed(before) if t.category is not TokenCategory.WORD), word
    )
    if last_non_word.text in ("+", "*"):
        return False
    if is_korean(word.text):
        has_whole = any(t.category is TokenCategory.NUMBER or t.in_math for t in before[-3:-1])
        is_partitive = has_whole and word.text.endswith(tuple(get_words("typed.binders")))
        return not is_partitive and (first.follows_space or first.category is TokenCategory.NUMBER)
    if first.category is TokenCategory.OPERATOR or len(word.text) == 1:
        return first.follows_space and (word.text == ")" or first.in_math)
    return first.follows_space and word.text.lower() not in get_words("typed.binders")


def parse_right_side(source_tokens: Sequence[Token]) -> Side | None:
    """Return the arithmetic that starts `source_tokens`, or None."""
    tokens, units = normalize_words(source_tokens)
    end = next((index for index, token in enumerate(tokens) if not is_numeric(token)), len(tokens))
    run, after = tokens[:end], tokens[end : end + 2]
    if run and after and after[0].text.lower() in get_words("typed.percent"):
        run, after = [*run, replace(after[0], category=TokenCategory.OPERATOR, text="%")], []
    is_certain = True
    if run and (is_binary(run[-1]) or run[-1].category is TokenCategory.FUNCTION):
        # A dash, or the star that closes italics.
        if run[-1].text not in ("-", "*") or run[-1].in_math or (after and run[-1].text == "*"):
            return None
        run, is_certain = run[:-1], run[-1].text == "*" and not run[-1].follows_space
    if not run or (after and after[0].in_math and not is_unit(after[0])):
        return None
    is_certain = is_certain and (not after or _is_end_unambiguous(run[-1], after))
    runs = [run, *(run[:index] for index in islice(_iter_boundaries(run), MAX_BOUNDARIES))]
    if (
        runs[1:]
        and run[-1].category is TokenCategory.GROUP
        and run[-1].follows_space
        and not run[-1].in_math
    ):
        runs.reverse()  # The (80%) in "0.8 (80%)" is more likely an aside than a factor.
    if run[-1].text == "!" and not run[-1].in_math:  # It may be an exclamation.
        runs.insert(0, run[:-1])
    word = after[0].text if after and after[0].category is TokenCategory.WORD else ""
    if units and after:
        units = normalize_words(source_tokens[: _find_token_index(source_tokens, after[0])])[1]
    has_unit = bool(word) and not is_filler(word)
    return _build_side(
        runs, is_certain, units | {normalize_unit(word)} if has_unit else units, word
    )


def _is_end_unambiguous(last: Token, after: Sequence[Token]) -> bool:
    """Return whether the prose `after` is not part of the expression that ends at `last`."""
    word, following = after[0], after[1] if after[1:] else None
    if word.category is TokenCategory.GROUP:
        is_gloss = (
            is_korean(t.text) or t.text in get_words("typed.measures") for t in word.children
        )
        return word.follows_space or any(is_gloss)
    if word.category is not TokenCategory.WORD:
        return False
    is_measure = bool(find_stem("typed.measures", word.text))
    is_preposition = word.text.lower() in get_words("typed.prepositions") and not word.in_math
    if following and following.category is TokenCategory.NUMBER:
        joins = is_measure or is_preposition or find_stem("typed.joiners", word.text)
        return ("." in last.text and word.text != "of") if joins else is_unit(word)
    if following and not is_measure and not is_korean(word.text):
        is_applied = following.category is TokenCategory.GROUP and not following.follows_space
        if is_applied or following.category is TokenCategory.SYMBOL or is_binary(following):
            return False
    is_prose = is_preposition and (is_korean(word.text) or bool(following and word.follows_space))
    return is_prose or is_unit(word) or word.text in (")", "}")


def _iter_boundaries(run: Sequence[Token]) -> Iterator[int]:
    """Yield each index at which a new expression may start, as in `(1) 3 + 4` or `0.8 (80%)`."""
    pending_arguments = 0  # Arguments of the last function not yet consumed.
    for index, (previous, token) in enumerate(pairwise(run), 1):
        if previous.category is TokenCategory.FUNCTION:
            pending_arguments = 2 if previous.text in (r"\frac", r"\binom", "log_") else 1
            pending_arguments += token.text == "["
        if pending_arguments:
            pending_arguments -= 1
        elif token.is_boundary:
            yield index
        elif is_operand_end(previous) and previous.text != "|" and not token.in_math:
            is_parenthetical = (
                token.category is TokenCategory.GROUP and token.children[-1].text == "%"
            )
            if is_operand_start(token) and (token.follows_space or is_parenthetical):
                yield index


def _build_side(
    runs: list[list[Token]], is_certain: bool, units: frozenset[str], word: str
) -> Side | None:
    """Return a Side with the readings of all `runs`, or None if none parses."""
    parsed_runs = [(run, terms) for run in runs if (terms := parse_terms(run))]
    if not parsed_runs:
        return None
    is_certain = is_certain and not any(
        token.is_ambiguous for run in runs for token in flatten_tokens(run)
    )
    return Side(
        parsed_runs[0][0],
        tuple(term for _, terms in parsed_runs for term in terms),
        is_certain,
        units,
        word,
    )
