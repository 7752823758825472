"""Groups tokens into brackets and statements, which may span several lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from stepkey.expressions.parser import MAX_NESTING_DEPTH
from stepkey.verification.notes.tokens import (
    DELIMITER,
    LINE_BREAK,
    PARAGRAPH_BREAK,
    Token,
    TokenCategory,
)
from stepkey.verification.notes.vocabulary import get_words

_CLOSERS = {"(": ")]", "[": ")]", "{": "}", "⟦": "⟧"}
EQUALITY_SIGNS = ("=", "≈")
_POSTFIX = ("%", "!", "|")
_OPERANDS = (TokenCategory.NUMBER, TokenCategory.GROUP)


def is_binary(token: Token) -> bool:
    return token.category is TokenCategory.OPERATOR and token.text not in _POSTFIX


def is_operand_end(token: Token) -> bool:
    return token.category in _OPERANDS or token.text in _POSTFIX


def is_operand_start(token: Token) -> bool:
    return token.category in (*_OPERANDS, TokenCategory.FUNCTION)


def is_numeric(token: Token) -> bool:
    if token.category is TokenCategory.GROUP:
        return token.text != "⟦" and bool(token.children) and all(map(is_numeric, token.children))
    return token.category in (TokenCategory.NUMBER, TokenCategory.OPERATOR, TokenCategory.FUNCTION)


def _resolve_gaps(tokens: Iterable[Token]) -> Iterator[Token]:
    """Yield `tokens` with each run of gaps dropped inside an expression, or else as one STOP."""
    previous: Token | None = None
    gaps: list[Token] = []
    for token in tokens:
        if token.category is TokenCategory.GAP:
            gaps.append(token)
            continue
        if gaps and previous:
            gap_texts = {gap.text for gap in gaps}
            if _is_continuation(previous, gap_texts, token):
                token.is_boundary = is_binary(token) and not is_binary(previous)
            else:
                widest = next(
                    (text for text in (PARAGRAPH_BREAK, LINE_BREAK) if text in gap_texts), DELIMITER
                )
                yield replace(gaps[0], category=TokenCategory.STOP, text=widest)
        yield token
        previous, gaps = token, []


def _is_continuation(previous: Token, gaps: set[str], following: Token) -> bool:
    """Return whether the expression continues from `previous` across `gaps` to `following`."""
    if following.category is TokenCategory.RELATION:
        is_aligned = previous.in_math and following.in_math and PARAGRAPH_BREAK not in gaps
        return following.text in "=≈∝" or is_aligned or gaps == {DELIMITER}
    if PARAGRAPH_BREAK in gaps:
        return (
            previous.in_math and following.in_math and (is_binary(previous) or is_binary(following))
        )
    if (
        previous.category in (TokenCategory.RELATION, TokenCategory.OPEN)
        or is_binary(previous)
        or following.category is TokenCategory.CLOSE
    ):
        return True
    if following.category is TokenCategory.OPERATOR:
        starts_statement = following.text == "-" and (
            LINE_BREAK in gaps or previous.category is TokenCategory.WORD
        )
        return not starts_statement or (previous.in_math and following.in_math and "&" in gaps)
    return (
        gaps == {DELIMITER} and following.category is TokenCategory.WORD and not following.in_math
    )


def nest_brackets(tokens: Iterable[Token]) -> list[Token]:
    """Return `tokens` with each bracket pair as one GROUP. A new block discards open brackets."""
    result: list[Token] = []
    open_indexes: list[int] = []
    for token in _resolve_gaps(tokens):
        if token.category is TokenCategory.OPEN:
            if len(open_indexes) < MAX_NESTING_DEPTH:
                open_indexes.append(len(result))
            token.category = TokenCategory.SYMBOL
        elif token.category is TokenCategory.CLOSE:
            if open_indexes and token.text in _CLOSERS[result[open_indexes[-1]].text]:
                index = open_indexes.pop()
                result[index].category, result[index].children = (
                    TokenCategory.GROUP,
                    result[index + 1 :],
                )
                del result[index + 1 :]
                continue
            token.category = TokenCategory.WORD
        elif (
            token.category is TokenCategory.STOP
            and token.text.startswith(LINE_BREAK)
            and token.text != LINE_BREAK
        ):
            open_indexes.clear()
        result.append(token)
    return result


def split_statements(tokens: Sequence[Token]) -> Iterator[tuple[str, list[Token], str]]:
    """Yield each statement as (preceding stop, tokens, following stop)."""
    before, statement = "", list[Token]()
    for index, token in enumerate(tokens):
        if _is_ratio(tokens, index):
            statement.append(replace(token, category=TokenCategory.SYMBOL))
        elif token.category is TokenCategory.STOP or _is_cell_separator(tokens, index):
            if statement:
                yield before, statement, token.text
            before, statement = token.text, []
        else:
            statement.append(token)
    if statement:
        yield before, statement, ""


def split_sides(statement: Sequence[Token]) -> tuple[list[list[Token]], list[Token]]:
    """Return the sides of `statement` and the relations between them. `= about` counts as ≈."""
    sides: list[list[Token]] = [[]]
    relations: list[Token] = []
    for token in statement:
        follows_equality = (
            bool(relations) and not sides[-1] and relations[-1].text in EQUALITY_SIGNS
        )
        if follows_equality and (
            token.text == "~" or token.text.lower() in get_words("typed.about")
        ):
            relations[-1] = replace(relations[-1], text="≈")
        elif token.category is TokenCategory.RELATION:
            sides.append([])
            relations.append(token)
        else:
            sides[-1].append(token)
    return sides, relations


def group_fraction_operands(tokens: Sequence[Token]) -> list[Token]:
    """Return `tokens` grouped around the last slash: `a + b/c + d` as (a + b)/(c + d)."""
    index = max((index for index, token in enumerate(tokens) if token.text == "/"), default=0)
    if not 0 < index < len(tokens) - 1:
        return list(tokens)
    return [create_group(tokens[:index]), tokens[index], create_group(tokens[index + 1 :])]


def create_group(tokens: Sequence[Token]) -> Token:
    return Token(
        TokenCategory.GROUP, "(", tokens[0].line, tokens[0].follows_space, children=list(tokens)
    )


def _is_ratio(tokens: Sequence[Token], index: int) -> bool:
    """Return whether the token at `index` is the colon of a ratio, such as 3 : 4."""
    colon = tokens[index]
    if colon.text != ":" or not 0 < index < len(tokens) - 1:
        return False
    before, after = tokens[index - 1], tokens[index + 1]
    between_numbers = {before.category, after.category} <= {
        TokenCategory.NUMBER,
        TokenCategory.GROUP,
        TokenCategory.FUNCTION,
    }
    return between_numbers and (colon.in_math or colon.follows_space == after.follows_space)


def _is_cell_separator(tokens: Sequence[Token], index: int) -> bool:
    bar = tokens[index]
    is_spaced_bar = bar.text == "|" and bar.follows_space and not bar.in_math
    return is_spaced_bar and index + 1 < len(tokens) and tokens[index + 1].follows_space


def flatten_tokens(tokens: Iterable[Token]) -> Iterator[Token]:
    """Yield `tokens` and their descendants in preorder."""
    for token in tokens:
        yield token
        if token.children:
            yield from flatten_tokens(token.children)


def format_source(tokens: Iterable[Token]) -> str:
    """Return `tokens` as text in the syntax of the expression parser."""
    pieces = []
    for token in tokens:
        text = (
            " "
            if token.category is TokenCategory.STOP and token.text[0] in (LINE_BREAK, DELIMITER)
            else token.text
        )
        if token.category is TokenCategory.GROUP:
            text += format_source(token.children) + _CLOSERS[text][-1 if text == "[" else 0]
        prefix = " " if token.follows_space else ""
        suffix = " " if token.category is TokenCategory.FUNCTION else ""
        pieces.append(prefix + text + suffix)
    return "".join(pieces).strip()


def format_display(tokens: Iterable[Token]) -> str:
    """Return `tokens` as text for a report, without LaTeX."""
    text = re.sub(r"\\frac *\{", "{", re.sub(r"\} *\{", "}/{", format_source(tokens)))
    text = re.sub(r"\{([\w.]*)\}", r"\1", text).replace("\\", " ")
    return " ".join(text.translate(str.maketrans("{}*", "()×")).split())
