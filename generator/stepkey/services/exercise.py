"""The objects that display, solve and check one problem in Python or in a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Any

from stepkey.errors import InputError
from stepkey.exams.exam import Question, read_answers
from stepkey.expressions.values import Value, as_json
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import PartResult, Verdict
from stepkey.problem.item import ExamItem
from stepkey.problem.trace import Step
from stepkey.rendering.text.equations import build_equation
from stepkey.rendering.text.markup import PLAIN
from stepkey.rendering.views.formatters import get_formatters
from stepkey.rendering.views.questions import QuestionView
from stepkey.verification.keys import check_answers
lazy from stepkey.rendering.formats.markdown import render_for_notebook
lazy from stepkey.rendering.reports import terminal
lazy from stepkey.rendering.views.feedback import FeedbackView


@dataclass(repr=False)
class Exercise:
    """A problem that displays as its question, without the solution."""

    item: ExamItem
    lang: str
    asked_parts_only: bool = True  # If False, `answers` has every part of the kind.

    @cached_property
    def answers(self) -> dict[str, Value]:
        """The exact values by part: SymPy numbers, words, tuples of those, or UNDEFINED."""
        return (
            self.item.answers if self.asked_parts_only else self.item.solver.compute_all_answers()
        )

    @property
    def solution(self) -> Solution:
        return Solution(self.item, self.lang, self.asked_parts_only)

    @cached_property
    def view(self) -> QuestionView:
        return get_formatters(self.lang, PLAIN).create_view(self.item)

    def check(self, *positional: object, **named: object) -> CheckResult:
        """Grade answers given in part order, by part name or letter, or as one mapping.

        For example, `check("4/5", "8/9")` answers parts (a) and (b), and `check(recall="8/9")`
        answers one part. Raise InputError if there are more positional answers than parts.
        """
        item = self.item
        if len(positional) == 1 and isinstance(table := positional[0], Mapping):
            return self.check(**table, **named)
        if len(positional) > len(item.part_names):
            raise InputError("too_many", count=len(positional), most=len(item.part_names))
        names_by_letter = dict(zip(ascii_lowercase, item.part_names, strict=False))
        named = {
            name if name in item.trace.steps else names_by_letter.get(name, name): named[name]
            for name in named
        }
        answers = read_answers(dict(zip(item.part_names, positional, strict=False)) | named)
        if answers.keys() <= set(item.part_names):
            return CheckResult(self, grade_answers(item, answers))
        question = Question(item.kind, given=item.givens, setting=item.setting)
        extended_item, results = check_answers(question, answers)
        return CheckResult(Exercise(extended_item, self.lang), results)

    def _repr_markdown_(self) -> str:
        return render_for_notebook(self.item, self.lang, "question")

    def __repr__(self) -> str:
        return terminal.render_plain_text(
            terminal.render_statement(self.view), *map(terminal.render_part, self.view.parts)
        )


class Solution(Exercise):
    """A problem that displays as its question and its worked solution."""

    def to_json(self) -> dict[str, Any]:
        """Return the kind, the givens, the answers and the steps as JSON values."""
        item = self.item
        steps = [self._serialize_step(step) for step in item.steps]
        answers = {part: as_json(value) for part, value in self.answers.items()}
        return {
            "kind": item.kind.name,
            "given": item.givens.to_table(),
            "answers": answers,
            "steps": steps,
        }

    def _serialize_step(self, step: Step) -> dict[str, Any]:
        explanation = self.view.format_step_text(step, "why")
        working = None
        if step.term:
            equation = build_equation(step, self.item.precision)
            working = self.view.formatter.printer.format_inline(equation)
        value = None if step.is_note else as_json(step.result)
        return {"name": step.name, "why": explanation, "working": working, "value": value}

    def _repr_markdown_(self) -> str:
        return render_for_notebook(self.item, self.lang, "solution")

    def __repr__(self) -> str:
        return terminal.render_plain_text(
            terminal.render_statement(self.view), terminal.render_solution(self.view)
        )


@dataclass(repr=False)
class CheckResult:
    """The result of `Exercise.check`, which is true if every answer is correct.

    It displays each verdict and its cause, but not the expected answer.
    """

    exercise: Exercise
    marks: Sequence[PartResult]

    def __bool__(self) -> bool:
        return {result.verdict for result in self.marks} == {Verdict.CORRECT}

    def __getitem__(self, index: int) -> PartResult:
        return self.marks[index]

    def __repr__(self) -> str:
        views = (FeedbackView(self.exercise.view, result) for result in self.marks)
        return "\n".join(
            f"{view.name}: {view.typed}. {view.verdict}. {view.why}".strip() for view in views
        )
