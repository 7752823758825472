"""The exam model, and the functions that read it from a file or a table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from sympy import Expr, Integer, Rational

from stepkey import wording
from stepkey.errors import ErrorLocation, InputError, OptionName, add_error_location
from stepkey.exams.schema import (
    MAX_PAPERS,
    MAX_QUESTIONS,
    ExamTable,
    QuestionDefaults,
    QuestionTable,
    read_answers,
)
from stepkey.kinds import OWN_QUESTION_KIND, KindRegistry
from stepkey.parsing.files import parse_toml, read_text
from stepkey.parsing.validation import as_table, normalize_keys, validate_table
from stepkey.problem.givens import Givens, serialize_value
from stepkey.problem.item import ExamItem, build_item
from stepkey.problem.kind import Kind
from stepkey.problem.problem import Problem

__all__ = [
    "DEFAULT_CREDIT",
    "MAX_PAPERS",
    "MAX_QUESTIONS",
    "Exam",
    "Question",
    "open_exam",
    "read_answers",
    "read_exam",
    "read_options",
    "read_question",
]

_HEADING_KEYS = ("section", "instructions")
_OWN_QUESTION_KEYS = ("title", "text", "answer", "options", "solution", "unit", "case_sensitive")
DEFAULT_CREDIT = {"imprecise": Rational(1, 2), "follow_through": Integer(1)}


@dataclass(frozen=True)
class Question:
    """One [[question]] table. It is the same on every paper if it has `given`, otherwise drawn."""

    kind: Kind[Any]
    count: int = 1
    level: str = ""
    form: str = ""
    setting: str = ""
    ask: tuple[str, ...] = ()
    style: str = ""
    points: Expr | None = None
    digits: int | None = None
    note: str = ""
    section: str = ""  # A heading above the question, with `instructions` under it.
    instructions: str = ""
    given: Givens | None = None
    answers: Mapping[str, str | list[str]] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle `given` inside a `Problem`, as a kind file creates its class at run time."""
        problem = None if self.given is None else Problem(self.kind, self.given, self.setting)
        return _restore_question, (vars(self) | {"given": None}, problem)

    def build_own_item(self, patterns: Iterable[str] = ()) -> ExamItem:
        """Return the item for the user's own givens, with the parts `patterns` or else `ask`."""
        if self.given is None:
            raise InputError("missing", name="given")
        problem = Problem(self.kind, self.given, self.setting)
        return build_item(problem, tuple(patterns) or self.ask, self.digits, self.points)

    def to_table(self) -> dict[str, Any]:
        """Return the question as a table of an exam file, without `note` and `answers`."""
        keys = (
            "count",
            "level",
            "form",
            "setting",
            "ask",
            "style",
            "points",
            "digits",
            *_HEADING_KEYS,
        )
        table = {
            key: serialize_value(getattr(self, key))
            for key in keys
            if getattr(self, key) not in (None, "", ())
        }
        if self.given:
            table["given"] = self.given.to_table()
        return {"kind": self.kind.name, **table}


def _restore_question(fields: dict[str, Any], problem: Problem | None) -> Question:
    return replace(Question(**fields), given=problem.givens if problem else None)


@dataclass(frozen=True)
class Exam:
    """The questions and top-level keys of an exam file."""

    questions: tuple[Question, ...] = ()
    title: str = ""
    lang: str = wording.DEFAULT_LANGUAGE
    seed: int | str | None = None
    papers: int | None = None
    page: str = "a4"
    instructions: str = ""
    example: bool = False
    credit: Mapping[str, Expr] = field(default_factory=DEFAULT_CREDIT.copy)

    @property
    def own_kinds(self) -> dict[str, Any]:
        """The parsed kind files that the questions use, by kind name."""
        return {q.kind.name: q.kind.source for q in self.questions if q.kind.source}

    def get_definition(self) -> list[Any]:
        """Return the data that determines the papers.

        The title and section headings are excluded, so that editing them does not change the
        papers.
        """
        tables = (question.to_table() for question in self.questions)
        return [
            *({k: v for k, v in table.items() if k not in _HEADING_KEYS} for table in tables),
            self.own_kinds,
        ]

    def get_section_starts(self) -> dict[int, Question]:
        """Return the questions that start a section, by their number on the paper."""
        numbers = accumulate((question.count for question in self.questions), initial=1)
        return {
            number: question
            for number, question in zip(numbers, self.questions, strict=False)
            if question.section or question.instructions
        }

    def to_table(self) -> dict[str, Any]:
        """Return the exam as the table of an exam file, without `seed` and `papers`."""
        keys = ("title", "lang", "page", "instructions", "example", "credit")
        table = {key: serialize_value(getattr(self, key)) for key in keys}
        return {**table, "question": [question.to_table() for question in self.questions]}


def _validate_exam_table(raw: object) -> dict[str, Any]:
    """Return the ExamTable in `raw`, with the default for each key that its `credit` omits."""
    table: dict[str, Any] = {**validate_table(ExamTable, raw)}
    if "credit" in table:
        table["credit"] = DEFAULT_CREDIT | table["credit"]
    return table


def read_question(
    raw: object, defaults: Mapping[str, Any] | None = None, registry: KindRegistry | None = None
) -> Question:
    """Return the question in the table `raw`. Raise InputError if it is invalid.

    `defaults` supplies omitted keys. A table with `text` and no `kind` is a teacher's own question.
    """
    raw = dict(normalize_keys(as_table(raw)))
    if "kind" not in raw and "text" in raw:
        raw |= {
            "kind": OWN_QUESTION_KIND,
            "given": {key: raw.pop(key) for key in _OWN_QUESTION_KEYS if key in raw},
        }
    table: dict[str, Any] = {**(defaults or {}), **validate_table(QuestionTable, raw)}
    table["ask"] = tuple(table.get("ask", ()))
    with add_error_location("kind"):
        kind = table["kind"] = (registry or KindRegistry()).find_kind(table["kind"])
    if "given" in table or not kind.forms:
        with add_error_location("given" if kind.forms else ""):
            table["given"] = kind.read_givens(table.get("given", {}))
    if table.get("form"):
        with add_error_location("form"):
            kind.get_form(table["form"])
    if (setting := table.get("setting")) and setting not in kind.settings:
        raise (
            InputError("not_one_of", value=setting)
            .with_suggestion(setting, kind.settings)
            .with_location("setting")
        )
    return Question(**table)


def read_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return a command's `options`, validated as exam file keys. None values are omitted.

    Raise InputError, located at the option's name, if one is invalid.
    """
    try:
        return _validate_exam_table(
            {key: value for key, value in options.items() if value is not None}
        )
    except InputError as error:
        error.locations = [OptionName(error.locations[0])] if error.locations else []
        raise


def read_exam(
    raw: object, options: Mapping[str, Any] | None = None, registry: KindRegistry | None = None
) -> Exam:
    """Return the exam in the table `raw`. Raise InputError if it is invalid or has no questions.

    `options`, from `read_options`, override the keys of the exam and of its questions.
    """
    table = _validate_exam_table(raw) | dict(options or {})
    defaults = {key: table.pop(key) for key in QuestionDefaults.__annotations__ if key in table}
    overrides = {key: value for key, value in (options or {}).items() if key in defaults}
    registry = registry or KindRegistry()
    questions = []
    for number, raw_question in enumerate(table.pop("question", []), 1):
        with add_error_location(ErrorLocation("question", number)):
            question_table = {**normalize_keys(as_table(raw_question)), **overrides}
            question = read_question(question_table, defaults, registry)
        questions.append(_resolve_fixed_question(question))
    if not questions:
        raise InputError("no_questions")
    return Exam(tuple(questions), **table)


def _resolve_fixed_question(question: Question) -> Question:
    """Return `question` with a count of 1 if it has givens.

    If its only given names a setting, return a drawn question in that setting instead.
    """
    givens, name = question.given, question.kind.setting_given
    if givens and givens.list_present_names() == [name] and not question.answers:
        return replace(question, given=None, setting=getattr(givens, name))
    return replace(question, count=1) if givens else question


def open_exam(path: Path, options: Mapping[str, Any] | None = None) -> Exam:
    """Return the exam in the file `path`. A kind file is read as an exam of that one kind."""
    source = read_text(path)
    with add_error_location(str(path)):
        table = parse_toml(source)
        keys = normalize_keys(table).keys()
        if "question" in keys or not keys & {"step", "draw"}:
            return read_exam(table, options, KindRegistry(path.parent))
    registry = KindRegistry()
    return read_exam({"question": {"kind": registry.find_kind(str(path)).name}}, options, registry)
