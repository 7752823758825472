"""Generates papers. A paper's draws depend on its index in the record, and on no later paper."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from stepkey.errors import InputError, OptionName
from stepkey.exams.planner import QuestionPlan, plan_questions
from stepkey.exams.record import Paper, Record, compute_code, to_letters
from stepkey.exams.sampler import ProblemSampler
from stepkey.problem.item import ExamItem
from stepkey.problem.kind import Kind
from stepkey.runtime.pool import ParentTracker, map_parallel
from stepkey.runtime.progress import ProgressReporter, ignore_progress

MAX_ITEM_COUNT = 50_000
MIN_PARALLEL_PAPERS = 8  # Fewer are generated faster than a worker can return them.
SECONDS_PER_ITEM = 0.002  # Approximate CPU time to generate one item.


class PaperAssignment(NamedTuple):
    """The id of a paper and its student. If `numbered`, the id is the student's number."""

    id: str
    name: str = ""
    numbered: bool = False


@dataclass(frozen=True, order=True)
class Shortage:
    """A question whose variants are exhausted, with the least and greatest use of a variant."""

    question: int
    variants: int
    fewest: int
    most: int


class _KindResult(NamedTuple):
    """All that is generated for one kind, by question number."""

    items: dict[int, list[ExamItem]]  # One for each paper.
    examples: dict[int, ExamItem]
    probe_fingerprints: dict[int, list[str]]
    shortages: list[Shortage]


def assign_letters(paper_count: int) -> list[PaperAssignment]:
    """Return assignments for papers A, B, C and so on."""
    return [PaperAssignment(to_letters(index)) for index in range(paper_count)]


def list_fingerprints(record: Record) -> list[str]:
    """Return the fingerprint of every example and item in `record`."""
    items = [*record.examples, *(item for paper in record.papers for item in paper.items)]
    return [item.problem.fingerprint for item in items]


class PaperGenerator:
    """Adds papers to `record`, and changes nothing that is already in it."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self._example_fingerprints = {example.problem.fingerprint for example in record.examples}
        self._use_counts = Counter(record.avoided)
        plans = plan_questions(record.exam.questions, record.seed)
        self._samplers = [
            self._create_sampler(plan, number) for number, plan in enumerate(plans, 1)
        ]
        for paper in record.papers:
            if len(paper.items) != len(self._samplers):
                raise InputError("damaged_record", detail=f"papers.{paper.id}")
            for sampler, item in zip(self._samplers, paper.items, strict=True):
                sampler.add_recorded_item(item)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the record, from which the samplers' initial state is rebuilt."""
        return PaperGenerator, (self.record,)

    def _create_sampler(self, plan: QuestionPlan, number: int) -> ProblemSampler:
        if redraw_count := self.record.redraws.get(str(number)):
            plan = replace(plan, salt=f"/redraw {redraw_count}")
        return ProblemSampler(plan, self._use_counts, self._example_fingerprints)

    def generate_papers(
        self,
        assignments: Sequence[PaperAssignment],
        track: ProgressReporter = ignore_progress,
        preload: Callable[[], object] | None = None,
    ) -> tuple[Record, list[Shortage]]:
        """Return the record with a paper for each assignment that has none. Call this only once.

        `preload` runs in this process while workers generate.
        """
        if (item_count := len(assignments) * len(self._samplers)) > MAX_ITEM_COUNT:
            raise InputError("too_many_problems", count=item_count, most=MAX_ITEM_COUNT)
        record, names = self.record, {each.id: each.name for each in assignments}
        papers = [replace(paper, name=names.get(paper.id) or paper.name) for paper in record.papers]
        existing_ids = {paper.id for paper in papers}
        pending = [each for each in assignments if each.id not in existing_ids]
        # No draw depends on those of another kind, so kinds are generated in parallel.
        kinds = list(dict.fromkeys(sampler.plan.question.kind for sampler in self._samplers))
        indexes = range(len(papers), len(papers) + len(pending))
        generate = partial(self._generate_kind, indexes, ParentTracker(track))
        if len(pending) < MIN_PARALLEL_PAPERS:
            results = list(map(generate, kinds))
        else:
            results = map_parallel(
                generate,
                kinds,
                estimated_seconds=len(pending) * len(self._samplers) * SECONDS_PER_ITEM,
                shared_objects=kinds,
                preload=preload,
            )
        columns = _merge_in_order(result.items for result in results)
        for assignment, *items in zip(pending, *columns, strict=True):
            papers.append(Paper(assignment.id, items, assignment.name, assignment.numbered))
        new_examples = _merge_in_order(result.examples for result in results)
        examples = (record.examples or new_examples) if record.exam.example else []
        record = replace(record, papers=papers, examples=examples)
        probes = _merge_in_order(result.probe_fingerprints for result in results)
        shortages = sorted(shortage for result in results for shortage in result.shortages)
        return replace(record, code=record.code or compute_code(record, probes)), shortages

    def _generate_kind(
        self, paper_indexes: range, track: ProgressReporter, kind: Kind[Any]
    ) -> _KindResult:
        samplers = {
            number: sampler
            for number, sampler in enumerate(self._samplers, 1)
            if sampler.plan.question.kind is kind
        }
        columns: dict[int, list[ExamItem]] = {number: [] for number in samplers}
        for paper_index in track(paper_indexes, "dealing"):
            neighbors: list[ExamItem] = []
            for number, sampler in samplers.items():
                neighbors.append(sampler.sample_item(str(paper_index), neighbors))
                columns[number].append(neighbors[-1])
        needs_example = self.record.exam.example and not self.record.examples
        return _KindResult(
            columns,
            self._sample_example(samplers) if needs_example else {},
            {n: _list_probes(each) for n, each in samplers.items() if not self.record.code},
            [self._describe_shortage(n, each) for n, each in samplers.items() if each.is_exhausted],
        )

    def redraw_question(self, number: int) -> Record:
        """Return the record with question `number` drawn again on every paper, under a new code."""
        if not 1 <= number <= len(self._samplers):
            error = InputError("out_of_range", value=number, least=1, most=len(self._samplers))
            raise error.with_location(OptionName("redraw"))
        plan, record = self._samplers[number - 1].plan, self.record
        if not plan.form:
            raise InputError("not_drawn", number=number).with_location(OptionName("redraw"))
        redraws = {**record.redraws, str(number): record.redraws.get(str(number), 0) + 1}
        self.record = replace(record, redraws=redraws)
        sampler = self._samplers[number - 1] = self._create_sampler(plan, number)
        papers = []
        for paper_index, paper in enumerate(record.papers):
            items = list(paper.items)
            items[number - 1] = sampler.sample_item(str(paper_index), paper.items)
            papers.append(replace(paper, items=items))
        record = replace(self.record, papers=papers)
        self.record = replace(
            record, code=compute_code(record, [[record.code], _list_probes(sampler)])
        )
        return self.record

    def _describe_shortage(self, number: int, sampler: ProblemSampler) -> Shortage:
        use_counts = [self._use_counts[fingerprint] for fingerprint in sampler.variants]
        return Shortage(number, len(use_counts), min(use_counts), max(use_counts))

    def _sample_example(self, samplers: Mapping[int, ProblemSampler]) -> dict[int, ExamItem]:
        """Return an item like the first question that has a variant which is on no paper."""
        plans = [sampler.plan for sampler in samplers.values()]
        fixed = {
            plan.question.build_own_item().problem.fingerprint for plan in plans if not plan.form
        }
        for number, plan in zip(samplers, plans, strict=True):
            if plan.form:
                open_plan = replace(plan, question=replace(plan.question, style=""))
                sampler = ProblemSampler(open_plan, self._use_counts.copy(), fixed)
                item = sampler.sample_item("example")
                if not sampler.is_exhausted:
                    return {number: item}
        return {}


def _list_probes(sampler: ProblemSampler) -> list[str]:
    return [probe.problem.fingerprint for probe in sampler.probes] if sampler.plan.form else []


def _merge_in_order[T](tables: Iterable[Mapping[int, T]]) -> list[T]:
    """Return the values of all `tables`, sorted by question number."""
    merged = {number: value for table in tables for number, value in table.items()}
    return [merged[number] for number in sorted(merged)]
