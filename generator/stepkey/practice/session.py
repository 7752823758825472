"""The state of a practice session, shared by the terminal and browser front ends."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from stepkey.grading.grader import grade_answers
from stepkey.grading.mistakes import get_detectable_mistakes
from stepkey.grading.verdicts import PartResult, Verdict
from stepkey.practice.scheduler import Task
from stepkey.practice.store import ProgressStore
from stepkey.problem.item import ExamItem
from stepkey.problem.trace import Step

MAX_STORED_ANSWER_LENGTH = 500


@dataclass
class PartState:
    """The attempts and hints of one part."""

    name: str
    attempts: list[PartResult] = field(default_factory=list)
    hints: list[Step] = field(default_factory=list)
    skipped: bool = False

    @property
    def is_correct(self) -> bool:
        return bool(self.attempts) and self.attempts[-1].verdict in (
            Verdict.CORRECT,
            Verdict.FOLLOW_THROUGH,
        )

    @property
    def is_unaided(self) -> bool:
        return self.is_correct and len(self.attempts) == 1 and not self.hints


@dataclass
class QuestionState:
    """The student's progress through one question."""

    task: Task
    parts: list[PartState]
    solution_shown: bool = False
    question_id: int | None = None

    @property
    def item(self) -> ExamItem:
        return self.task.item

    @property
    def part(self) -> PartState | None:
        """The first part that is neither correct nor skipped, or None."""
        return next((part for part in self.parts if not (part.is_correct or part.skipped)), None)


@dataclass
class PracticeSession:
    """A sequence of questions whose answers are graded and saved to `progress`."""

    tasks: Iterator[Task]
    progress: ProgressStore
    lang: str
    length: int | None = None  # The question count, or None to continue until the student quits.
    questions: list[QuestionState] = field(default_factory=list)
    is_over: bool = False

    @property
    def current(self) -> QuestionState:
        return self.questions[-1]

    def advance(self) -> None:
        """Start the next question, or end the session after `length` questions."""
        self.is_over = len(self.questions) == self.length
        if not self.is_over:
            task = next(self.tasks)
            self.questions.append(
                QuestionState(task, [PartState(name) for name in task.item.part_names])
            )

    def submit_answer(self, answer_text: str) -> PartResult:
        """Grade `answer_text` for the open part, and save it unless it is blank or unreadable."""
        part = self._get_open_part()
        answers = {
            state.name: state.attempts[-1].typed for state in self.current.parts if state.attempts
        }
        result = next(
            result
            for result in grade_answers(
                self.current.item, answers | {part.name: answer_text}, strict=True
            )
            if result.part == part.name
        )
        if result.verdict not in (Verdict.BLANK, Verdict.UNREADABLE):
            self._save_answer(part, result.typed, result.verdict, result.mistake)
            part.attempts.append(result)
        return result

    def take_next_hint(self) -> Step | None:
        """Record and return the open part's next unsolved, unhinted step, or None."""
        part, trace = self._get_open_part(), self.current.item.trace
        solved_names = {
            step.name
            for step in trace.get_required_steps(
                state.name for state in self.current.parts if state.is_correct
            )
        }
        # Steps of one id, such as the likelihoods, share one hint.
        hinted_symbols = {step.symbol for step in part.hints}
        steps = [
            step
            for step in trace.get_required_steps([part.name])
            if step.name not in solved_names or step.name == part.name
        ]
        target_step = trace.steps[part.name]
        for step in steps:
            if (
                not step.is_note
                and step.symbol not in hinted_symbols
                and (step is target_step or step.symbol != target_step.symbol)
            ):
                part.hints.append(step)
                return step
        return None

    def skip_part(self) -> None:
        part = self._get_open_part()
        self._save_answer(part, "", Verdict.BLANK, None)
        part.skipped = True

    def skip_question(self, show_solution: bool) -> None:
        """Skip the remaining parts of the current question."""
        while self.current.part:
            self.skip_part()
        self.current.solution_shown |= show_solution

    @property
    def counts(self) -> dict[str, int]:
        parts = [
            part
            for question in self.questions
            for part in question.parts
            if part.attempts or part.skipped
        ]
        return {
            "questions": sum(question.question_id is not None for question in self.questions),
            "parts": len(parts),
            "right": sum(part.is_correct for part in parts),
            "unaided": sum(part.is_unaided for part in parts),
        }

    @property
    def mistakes(self) -> list[tuple[ExamItem, str]]:
        distinct_mistakes = {
            (question.item.kind.name, result.mistake): (question.item, result.mistake)
            for question in self.questions
            for part in question.parts
            for result in part.attempts
            if result.mistake
        }
        return list(distinct_mistakes.values())

    def _get_open_part(self) -> PartState:
        part = self.current.part
        assert part, "the question is finished"
        return part

    def _save_answer(
        self, part: PartState, answer_text: str, verdict: Verdict, mistake: str | None
    ) -> None:
        question, form = self.current, self.current.task.form
        if question.question_id is None:
            detectable_mistakes = get_detectable_mistakes(question.item)
            question.question_id = self.progress.add_question(
                question.item.kind.name,
                form.name,
                form.level,
                len(question.parts),
                detectable_mistakes,
            )
        unaided = not (part.attempts or part.hints)
        self.progress.add_answer(
            question.question_id,
            part.name,
            answer_text[:MAX_STORED_ANSWER_LENGTH],
            verdict,
            mistake,
            unaided,
        )
