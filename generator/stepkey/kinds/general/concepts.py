"""The concepts kind: written questions without computation, each with an explanation."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Annotated

from stepkey.kinds.general._bank import TOPICS, Question, list_question_names, load_questions
from stepkey.problem import (
    Block,
    Form,
    Givens,
    InputError,
    Kind,
    Label,
    Precision,
    Quote,
    RandomSource,
    SolutionTrace,
    Text,
)
from stepkey.problem.blocks import Inline
from stepkey.problem.givens import ParsedBy, make_choice_parser, parse_text
from stepkey.problem.kind import Level

FORM_NAMES: dict[Level, str] = {
    "easy": "true-or-false",
    "medium": "choose",
    "hard": "find-the-flaw",
}


def parse_topic(raw: object) -> str:
    """Return the topic id. Accepts `Naive Bayes`, and `algebra`, the kind list's name for means."""
    key = re.sub(r"[\s_]+", "-", parse_text(raw).lower())
    topic: str = make_choice_parser(*TOPICS).read("means" if key == "algebra" else key)
    return topic


class Selection(Givens):
    """A question, identified by its name or by its 1-based number within `topic`."""

    topic: Annotated[str, ParsedBy(parse_topic)] = ""
    question: Label = ""

    def check(self) -> None:
        self.find_question()

    def find_question(self) -> Question:
        """Return the selected question (the first by default), or raise `InputError`."""
        names = list_question_names(self.topic)
        names_by_number = {str(number): name for number, name in enumerate(names, 1)}
        key = self.question.lower() or names[0]
        if key.isdigit() and not self.topic:
            raise InputError("number_needs_topic", value=key).with_location("question")
        question = load_questions().get(names_by_number.get(key, key))
        if not question and key.isdigit():
            raise InputError("out_of_range", value=key, least=1, most=len(names)).with_location(
                "question"
            )
        if not question:
            raise (
                InputError("not_one_of", value=key)
                .with_suggestion(key, names)
                .with_location("question")
            )
        if question.name not in names:
            raise InputError(
                "other_topic", question=question.name, topic=question.topic
            ).with_location("topic")
        return question


def pose(givens: Selection) -> Iterator[Block]:
    question = givens.find_question()
    statement = Text(f"pose.{question.name}", **question.values)
    if question.level == "hard":
        yield from (Text("argument"), Quote(statement))
    else:
        yield statement


def solve(trace: SolutionTrace, givens: Selection) -> None:
    question = givens.find_question()
    mistakes = {f"{question.name}.{option}": option for option in question.wrong}
    answer = (
        trace.fact("answer", question.right, **mistakes)
        .as_choice(question.options)
        .tell(question.level)
    )
    answer.show(lambda: [Text(f"reason.{question.name}")])
    if question.steps:
        facts: dict[str, Inline] = {**question.texts, **question.values}
        trace.note("case").show(lambda: [Text(f"case.{question.name}", **facts)])
        steps = question.record_example(trace)
        answer.using(*steps)
        trace.note("upshot").show(
            lambda: [Text(f"upshot.{question.name}", **facts, **{s.name: s.value for s in steps})]
        )
    if len(mistakes) > 1:  # With one wrong option, the reason already covers it.
        trace.note("others").show(
            lambda: [
                Text("ruled_out", option=option, why=Text(f"mistake.{mistake}"))
                for mistake, option in mistakes.items()
            ]
        )


def sample_question(level: Level, rng: RandomSource, topic: str) -> Selection:
    return Selection(topic=topic, question=rng.pick(list_question_names(topic, level)))


KIND = Kind(
    "concepts",
    Selection,
    pose,
    solve,
    parts="answer",
    forms=[
        Form(name, level, partial(sample_question, level), "answer")
        for level, name in FORM_NAMES.items()
    ],
    set_in=TOPICS,
    example={"topic": "metrics"},
    digits=Precision(3, is_significant=True),
    setting_given="topic",
)
