"""The tables of an exam file. A command's options use the same keys."""

from collections.abc import Mapping
from typing import Annotated, Any, Required, TypedDict

from sympy import Expr

from stepkey import wording
from stepkey.parsing.validation import FoldedKeys, as_table, check_text_length
from stepkey.problem.givens import (
    Flag,
    Label,
    Many,
    ParsedBy,
    Passage,
    as_list,
    make_choice_parser,
    make_number_parser,
    make_range_parser,
    parse_label,
    parse_text,
    parse_text_or_list,
)
from stepkey.problem.kind import LEVELS, MAX_DIGITS

MAX_QUESTIONS = 500
MAX_PAPERS = 10_000
MAX_TITLE_LENGTH = 200


def _read_seed(raw: object) -> int | str:
    typed = parse_label(raw)
    return int(typed) if typed.isascii() and typed.isdigit() and len(typed) < 100 else typed


def _read_title(raw: object) -> str:
    return check_text_length(" ".join(parse_text(raw).split()), MAX_TITLE_LENGTH)


def read_answers(raw: object) -> dict[str, str | list[str]]:
    """Return the answers in the nested table `raw`, by dotted part name."""
    return {part: parse_text_or_list(typed) for part, typed in wording.flatten_table(as_table(raw))}


Title = Annotated[str, ParsedBy(_read_title)]
LowercaseLabel = Annotated[str, ParsedBy(lambda raw: parse_label(raw).lower())]
Points = Annotated[
    Expr, ParsedBy(make_number_parser("negative", lambda n: bool(n.is_Rational and n >= 0)))
]
Credit = Annotated[
    Expr, ParsedBy(make_number_parser("not_a_share", lambda n: bool(n.is_Rational and 0 <= n <= 1)))
]


class CreditTable(TypedDict, total=False):
    imprecise: Credit
    follow_through: Credit


class QuestionDefaults(TypedDict, total=False):
    """The keys that an exam sets for all of its questions, and that a question may override."""

    count: Annotated[int, ParsedBy(make_range_parser(MAX_QUESTIONS))]
    level: Annotated[str, make_choice_parser(*LEVELS, "rising")]
    style: Annotated[str, make_choice_parser("open", "choice")]
    digits: Annotated[int, ParsedBy(make_range_parser(MAX_DIGITS))]


class QuestionTable(QuestionDefaults, total=False):
    kind: Required[Label]
    form: LowercaseLabel
    setting: LowercaseLabel
    ask: Many[Label]
    points: Points
    note: Passage
    section: Title
    instructions: Passage
    given: Annotated[Mapping[str, Any], ParsedBy(as_table)]  # The kind declares its schema.
    answers: Annotated[dict[str, str | list[str]], ParsedBy(read_answers)]


class ExamTable(QuestionDefaults, total=False):
    title: Title
    lang: Annotated[str, make_choice_parser(*wording.LANGUAGES)]
    seed: Annotated[int | str, ParsedBy(_read_seed)]
    papers: Annotated[int, ParsedBy(make_range_parser(MAX_PAPERS))]
    page: Annotated[str, make_choice_parser("a4", "letter")]
    instructions: Passage
    example: Flag
    credit: Annotated[CreditTable, FoldedKeys()]
    # Each is validated as a QuestionTable after the command's options are merged into it.
    question: Annotated[list[Any], ParsedBy(as_list)]
