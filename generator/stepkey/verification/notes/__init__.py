"""Checks the arithmetic and the named formulas in anyone's notes: Markdown, LaTeX or plain text.

Text passes through `preprocessing`, `tokens` and `statements`, and then through two pipelines:

    arithmetic   `sides` → `links` → `link_checker`, with `tolerance`, `skip_reasons` and `mistakes`
    formulas     `names` → `definitions` → `formulas`, which evaluates them on `samples`
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from stepkey.errors import InputError, add_error_location
from stepkey.parsing.files import read_text
from stepkey.verification.notes.cues import Cues
from stepkey.verification.notes.definitions import iter_definitions
from stepkey.verification.notes.findings import Finding, NotesReport, Skipped
from stepkey.verification.notes.formulas import check_formula
from stepkey.verification.notes.link_checker import LinkChecker
from stepkey.verification.notes.links import iter_links
from stepkey.verification.notes.names import tag_names
from stepkey.verification.notes.preprocessing import preprocess_lines
from stepkey.verification.notes.statements import (
    flatten_tokens,
    format_display,
    nest_brackets,
    split_statements,
)
from stepkey.verification.notes.tokens import Token, TokenCategory, tokenize_lines

__all__ = ["NotesReport", "check_notes", "check_text"]

MAX_NOTES_LENGTH = 2_000_000  # Characters: a book of some 700 pages.
MAX_EXCERPT_LENGTH = 160


def check_notes(path: Path) -> NotesReport:
    """Return the report for `path`. Raises InputError if the file is unreadable or too long."""
    text = read_text(path)
    with add_error_location(str(path)):
        return check_text(text, is_tex=path.suffix.lower() == ".tex")


def check_text(text: str, is_tex: bool = False) -> NotesReport:
    """Return the report for `text`. Raises InputError above MAX_NOTES_LENGTH characters."""
    if len(text) > MAX_NOTES_LENGTH:
        raise InputError("too_long", length=f"{len(text):,}", most=f"{MAX_NOTES_LENGTH:,}")
    source_lines = preprocess_lines(text, is_tex)
    passage, cues = nest_brackets(tokenize_lines(source_lines)), Cues(source_lines)
    formula_findings = (
        check_formula(definition, cues) for definition in iter_definitions(tag_names(passage))
    )
    results = [finding for finding in formula_findings if finding]
    formula_lines = {finding.line for finding in results}
    skipped = []
    for outcome in _check_statements(passage, LinkChecker(cues), is_argument=False):
        if isinstance(outcome, Finding):
            results.append(outcome)
        elif outcome.reason != "letters" or outcome.line not in formula_lines:
            skipped.append(outcome)
    by_line = attrgetter("line")
    return NotesReport(tuple(sorted(results, key=by_line)), tuple(sorted(skipped, key=by_line)))


def _check_statements(
    passage: Sequence[Token], checker: LinkChecker, is_argument: bool
) -> Iterator[Finding | Skipped]:
    """Yield the outcome of each link in `passage`, including those inside brackets."""
    for before, statement, after in split_statements(passage):
        relations = [token for token in statement if token.category is TokenCategory.RELATION]
        if relations:
            outcomes = list(checker.check_chain(iter_links(statement, before, after)))
            yield from outcomes
            if not outcomes and not is_argument and _contains_math(statement):
                yield Skipped(relations[0].line, _format_excerpt(statement), "letters")
        for index, token in enumerate(statement):
            if token.children and token.text != "⟦":
                yield from _check_statements(
                    _get_group_tokens(statement, index), checker, _is_argument(statement, index)
                )


def _is_argument(statement: Sequence[Token], index: int) -> bool:
    """Return whether the group at `index` is an argument list, as in P(X = 1), and not prose."""
    group = statement[index]
    return group.in_math or (group.text != "{" and index > 0 and not group.follows_space)


def _get_group_tokens(statement: Sequence[Token], index: int) -> Sequence[Token]:
    """Return the children of the group at `index`; for `0.8 (= 40/50)`, with the leading number."""
    children = statement[index].children
    if children[0].category is not TokenCategory.RELATION or children[0].text not in "=≈":
        return children
    start = index
    while start and statement[start - 1].category in (TokenCategory.NUMBER, TokenCategory.OPERATOR):
        start -= 1
        if statement[start].follows_space:
            break
    return [*statement[start:index], *children]


def _contains_math(statement: Sequence[Token]) -> bool:
    if all(token.text == "~" for token in statement if token.category is TokenCategory.RELATION):
        return False
    return any(
        t.in_math or t.category in (TokenCategory.NUMBER, TokenCategory.OPERATOR)
        for t in flatten_tokens(statement)
    )


def _format_excerpt(statement: Sequence[Token]) -> str:
    text = format_display(statement)
    return text if len(text) <= MAX_EXCERPT_LENGTH else text[: MAX_EXCERPT_LENGTH - 1] + "…"
