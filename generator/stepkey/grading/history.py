"""One person's earlier answers to an item, from which follow-through and diagnosis are derived."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from stepkey.answers.claims import Claim, MatchLevel, get_claim_value, has_diagnostic_digits
from stepkey.errors import InputError
from stepkey.expressions.values import UNDEFINED, Value, are_equal, is_constant
from stepkey.grading.early_rounding import is_inexact
from stepkey.grading.verdicts import PartResult, Verdict
from stepkey.problem.item import ExamItem
from stepkey.problem.trace import SolutionTrace


@dataclass
class AnswerHistory:
    """The values and mistakes in the parts that are already graded, in step order."""

    item: ExamItem
    claimed_values: dict[str, Value] = field(default_factory=dict)
    wrong_values: dict[str, Value] = field(default_factory=dict)
    mistakes: list[str] = field(default_factory=list)

    def add_result(self, result: PartResult) -> None:
        assert result.reading
        value = self.claimed_values[result.part] = get_claim_value(result.reading.claim)
        if result.verdict in (Verdict.WRONG, Verdict.FOLLOW_THROUGH):
            self.wrong_values[result.part] = value
        if result.mistake and result.mistake not in self.mistakes:
            self.mistakes.append(result.mistake)

    def is_from_rounded_answers(self, part_name: str, claim: Claim) -> bool:
        """Return whether `claim` follows from the rounded values that were written earlier."""
        rounded_values = self._get_rounded_values() if is_inexact(claim) else None
        return bool(rounded_values) and self._matches_trace(
            self.item.solver.replay(claims=rounded_values), part_name, claim
        )

    def find_follow_through(self, part_name: str, claim: Claim) -> Value | None:
        """Return the value to which the earlier wrong values lead, if `claim` is that value."""
        if not self._list_wrong_inputs(part_name):
            return None
        # Repeating a mistake in this very step is not follow-through.
        own_mistakes = self.item.trace.steps[part_name].mistakes
        earlier_mistakes = [mistake for mistake in self.mistakes if mistake not in own_mistakes]
        for mistakes in ([], earlier_mistakes) if earlier_mistakes else ([],):
            for trace in self._replay_answers(mistakes):
                if self._matches_trace(trace, part_name, claim):
                    return trace.steps[part_name].result
        return None

    def is_trivial_follow_through(self, part_name: str, value: Value) -> bool:
        """Return whether the earlier wrong values left nothing to calculate in this step."""
        if not is_constant(value):
            return value is UNDEFINED
        step = self.item.trace.steps[part_name]
        if step.is_count or any(are_equal(step.result, used.result) for used in step.dependencies):
            return False
        inputs = [self.claimed_values.get(used.name, used.result) for used in step.dependencies]
        if len(inputs) > 1 and all(are_equal(each, value) for each in inputs):
            return True
        return value in (0, 1) and any(
            each in (0, 1) for each in self._list_wrong_inputs(part_name)
        )

    def is_exact_mistake(self, part_name: str, claim: Claim) -> bool:
        """Return whether `claim` is, without rounding, the value that a known mistake gives."""
        traces = (self.item.solver.replay([mistake]) for mistake in self._known_mistakes)
        return any(self._matches_trace(each, part_name, claim, MatchLevel.EXACT) for each in traces)

    def diagnose_mistake(
        self, part_name: str, claim: Claim, all_claims: Mapping[str, Claim]
    ) -> str | None:
        """Return the known mistake that gives `claim` and explains the most of `all_claims`."""
        solver, step = self.item.solver, self.item.trace.steps[part_name]
        matches = [
            mistake
            for mistake in self._known_mistakes
            if self._is_explained(mistake, part_name, claim)
        ]

        def rank_mistake(mistake: str) -> tuple[bool, int, bool]:
            trace = solver.replay([mistake])
            support = sum(self._matches_trace(trace, *entry) for entry in all_claims.items())
            return mistake in self.mistakes, support, mistake in step.mistakes

        best_match = max(matches, key=rank_mistake, default=None)
        # With two classes, every mistake gives the other one.
        is_binary = len(step.allowed_values) == 2 and step.result in step.allowed_values
        is_coincidence = is_binary and best_match not in (*self.mistakes, *step.mistakes)
        return None if is_coincidence else best_match

    @property
    def _known_mistakes(self) -> Collection[str]:
        solver = self.item.solver
        return solver.mistakes if solver.detectable_mistakes is None else solver.detectable_mistakes

    def _is_explained(self, mistake: str, part_name: str, claim: Claim) -> bool:
        min_level = MatchLevel.ROUNDED if has_diagnostic_digits(claim) else MatchLevel.EXACT
        trace = self.item.solver.replay([mistake])
        if self._matches_trace(trace, part_name, claim, min_level):
            return True
        step = trace.steps.get(part_name)
        if not self.wrong_values or (step and are_equal(step.result, self.item.answers[part_name])):
            return False
        combined_mistakes = list(dict.fromkeys([*self.mistakes, mistake]))
        traces = self._replay_answers(combined_mistakes)
        return any(self._matches_trace(each, part_name, claim, min_level) for each in traces)

    def _get_rounded_values(self) -> dict[str, Value]:
        return {
            name: value
            for name, value in self.claimed_values.items()
            if name not in self.wrong_values and not are_equal(value, self.item.answers[name])
        }

    def _list_wrong_inputs(self, part_name: str) -> list[Value]:
        steps = self.item.trace.get_required_steps([part_name]) if self.wrong_values else ()
        return [self.wrong_values[step.name] for step in steps if step.name in self.wrong_values]

    def _replay_answers(self, mistakes: Sequence[str]) -> Iterator[SolutionTrace]:
        """Yield traces that continue from the values as written, or as a calculator holds them."""
        if self.wrong_values:
            yield self.item.solver.replay(mistakes, self.wrong_values)
            if self._get_rounded_values():
                yield self.item.solver.replay(mistakes, self.claimed_values)
        if mistakes:
            yield self.item.solver.replay(mistakes)

    def _matches_trace(
        self,
        trace: SolutionTrace,
        part_name: str,
        claim: Claim,
        min_level: MatchLevel = MatchLevel.ROUNDED,
    ) -> bool:
        if part_name not in trace.steps:
            return False
        answer_type = self.item.parts_by_name[part_name].answer_type
        try:
            return answer_type.compare_answer(claim, trace.steps[part_name].result) >= min_level
        except InputError:  # The claimed values exceed the limits on size.
            return False
