"""The `own` kind: a user-written question that is identical on every paper."""

import re
from functools import cached_property
from string import ascii_uppercase
from typing import Annotated

from stepkey.answers.union import UnionType
from stepkey.answers.word import WordType
from stepkey.declarative.answer_literals import OwnAnswer, parse_own_answer
from stepkey.declarative.prose import parse_prose
from stepkey.errors import InputError, add_error_location
from stepkey.expressions.values import AnyOf
from stepkey.parsing.validation import abbreviate_value
from stepkey.problem.blocks import Block, Prose, Text
from stepkey.problem.givens import (
    Flag,
    Givens,
    Label,
    Many,
    ParsedBy,
    Passage,
    parse_label,
    parse_text_or_list,
)
from stepkey.problem.kind import Kind
from stepkey.problem.trace import SolutionTrace, Step

MAX_OPTIONS = 8
_ASKED_VARIABLE = re.compile(
    r"\b(?i:for|value of|find|what is) \$?([xyz])\$?(?=[.,:?]|$| (?:if|when|such|in|that|given)\b)"
    r"|(?<![a-z] )\b([xyz])\$?(?:의 값|[을를] 구)"
)
Answer = Annotated[str | list[str], ParsedBy(parse_text_or_list)]


class FixedQuestion(Givens):
    """The text, answer and optional choices of a fixed question."""

    title: Passage = ""
    text: Label
    # Any item of a list is accepted. Without an answer, the question is graded manually.
    answer: Answer = ""
    options: Many[Label] | None = None
    solution: Passage = ""
    unit: Passage = ""
    case_sensitive: Flag = False

    @property
    def heading(self) -> str:
        return self.title

    def check(self) -> None:
        for name in ("text", "solution"):
            with add_error_location(name):
                parse_prose(getattr(self, name))
        if self.options is not None:
            with add_error_location("options"):
                distinct_options = {parse_prose(option).casefold() for option in self.options}
                if not 2 <= len(distinct_options) == len(self.options) <= MAX_OPTIONS:
                    raise InputError(
                        "options",
                        most=MAX_OPTIONS,
                        count=len(self.options),
                        distinct=len(distinct_options),
                    )
        with add_error_location("answer"):
            _ = self.accepted_answers

    @cached_property
    def accepted_answers(self) -> list[OwnAnswer]:
        """The correct answers. Empty for an essay question."""
        if self.options:
            return [OwnAnswer(parse_prose(self._find_correct_option(self.options)), WordType())]
        return [parse_own_answer(text, self.case_sensitive) for text in self.answer_texts]

    @property
    def answer_texts(self) -> list[str]:
        if isinstance(self.answer, list):
            return list(map(parse_label, self.answer))
        return [self.answer] if self.answer else []

    def _find_correct_option(self, options: list[str]) -> str:
        """Return the option that `answer` gives by text or by letter, or raise InputError."""
        if isinstance(self.answer, list):
            raise InputError(
                "one_option", value=abbreviate_value(f"[{', '.join(map(str, self.answer))}]")
            )
        if self.answer in options:
            return self.answer
        by_letter = dict(zip(ascii_uppercase, options, strict=False))
        if self.answer.upper() not in by_letter:
            raise InputError("not_one_of", value=self.answer).with_suggestion(self.answer, options)
        return by_letter[self.answer.upper()]


def _split_paragraphs(text: str) -> list[Block]:
    """Return one block per line. Maths is parsed first, because it may span lines."""
    lines = filter(str.strip, parse_prose(text).sentence.splitlines())
    return [Text("own", text=Prose(line, line)) for line in lines]


def pose(givens: FixedQuestion) -> list[Block]:
    return _split_paragraphs(givens.text)


def solve(trace: SolutionTrace, givens: FixedQuestion) -> None:
    if givens.solution:
        trace.note("solution").show(lambda: _split_paragraphs(givens.solution))
    values = [answer.value for answer in givens.accepted_answers]
    is_list = isinstance(givens.answer, list) and bool(values)
    step = trace.fact("answer", AnyOf(values) if is_list else next(iter(values), ""))
    if givens.options:
        step.as_choice([parse_prose(option) for option in givens.options]).tell("choice")
    elif values:
        _set_answer_type(step, givens)


def _set_answer_type(step: Step, givens: FixedQuestion) -> None:
    """Set the answer type, unit, variable label and display value of `step`."""
    answers = givens.accepted_answers
    distinct_types = dict.fromkeys(answer.answer_type for answer in answers)
    types = sorted(distinct_types, key=lambda answer_type: isinstance(answer_type, WordType))
    units = [givens.unit] if givens.unit else [answer.unit for answer in answers if answer.unit]
    step.with_type(
        types[0] if len(types) == 1 else UnionType(tuple(types)), "|".join(units) or None
    )
    variables = {answer.variable for answer in answers if answer.variable}
    variables = variables or {"".join(groups) for groups in _ASKED_VARIABLE.findall(givens.text)}
    if len(variables) == 1:
        step.tell(variable=variables.pop())
    if givens.unit or not all(answer.is_plain for answer in answers):
        texts = (
            f"{text} {givens.unit}" if givens.unit and not answer.unit else text
            for text, answer in zip(givens.answer_texts, answers, strict=True)
        )
        step.display_value = AnyOf(map(parse_prose, texts))


KIND = Kind(
    "own",
    FixedQuestion,
    pose,
    solve,
    "answer",
    forms=(),
    example={},
    wording_file="_own",
)
