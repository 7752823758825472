"""Runs a problem's solution as written and in replays, and caches the results."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from stepkey.errors import InputError, add_error_location
from stepkey.expressions.parser import parse_number
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import Value
from stepkey.parsing.validation import normalize_key
from stepkey.problem.problem import Problem
from stepkey.problem.trace import (
    DEFAULT_REPLAY,
    FROM_END_SUFFIX,
    LIST_ITEM,
    Replay,
    SolutionTrace,
    Step,
    StopReplay,
)

MAX_CACHED_TRACES = 3_000  # The problems of a larger class are solved again as they are printed.


class Solver:
    """Solves `problem` for the parts that `patterns` name, or for all of its usual parts.

    A pattern is a part's name, an id such as `score` for all of `score.*`, or a list's name with
    a position, such as `tokens.3`. Raises InputError for a pattern that names no part.
    """

    def __init__(self, problem: Problem, patterns: Iterable[str] = ()) -> None:
        self.problem = problem
        # The mistakes that change an answer. `get_detectable_mistakes` or a record sets this.
        self.detectable_mistakes: Sequence[str] | None = None
        self._is_full = False  # Whether the kind must also record its less usual steps.
        self._item_paths: tuple[tuple[str, tuple[int, ...]], ...] = ()
        self._replays: dict[tuple[frozenset[str], Precision | None], SolutionTrace] = {}
        self._mistaken_answers: dict[str, dict[str, Value]] = {}
        names = dict.fromkeys(name for pattern in patterns for name in self.find_parts(pattern))
        self.part_names = tuple(names or self._list_askable_steps(self.trace))

    def __getstate__(self) -> dict[str, Any]:
        """Omit the traces, which hold closures."""
        return {**vars(self), "_replays": {}}

    @property
    def trace(self) -> SolutionTrace:
        """The solution as written."""
        return _solve_as_written(self.problem, self._is_full, self._item_paths)

    @property
    def steps(self) -> list[Step]:
        """The steps of the worked solution."""
        return _get_required_steps(self)

    @cached_property
    def mistakes(self) -> list[str]:
        """The known mistakes that lie on the way to an asked part."""
        step_mistakes = {mistake for step in self.steps for mistake in step.mistakes}
        return [
            mistake
            for mistake, changes_control_flow in self.trace.mistakes.items()
            if changes_control_flow or mistake in step_mistakes
        ]

    def replay(
        self,
        mistakes: Iterable[str] = (),
        claims: Mapping[str, Value] | None = None,
        rounding: Precision | None = None,
    ) -> SolutionTrace:
        """Return the trace with `mistakes`, with `claims` at earlier steps, or with `rounding`."""
        cache_key = frozenset(mistakes), rounding
        if not claims and cache_key in self._replays:
            return self._replays[cache_key]
        replay = Replay(cache_key[0], claims or {}, rounding, self._final_steps)
        trace = _run_solution(self.problem, replay, self._is_full, self._item_paths)
        if not claims:
            self._replays[cache_key] = trace
        return trace

    @cached_property
    def _final_steps(self) -> frozenset[str]:
        """The steps that `solve` must record before a replay may stop."""
        steps = (self.trace.steps[name] for name in self.part_names)
        return frozenset(
            step.dependencies[0].name if step.is_list_item else step.name for step in steps
        )

    def clear_replays(self) -> None:
        """Free the cached replays, which take ten times the memory of the problem."""
        self._replays.clear()

    def get_mistaken_answers(self, mistake: str) -> Mapping[str, Value]:
        """Return the answers of someone who makes `mistake` and no other."""
        if mistake not in self._mistaken_answers:
            steps = self.replay([mistake]).steps
            self._mistaken_answers[mistake] = {
                name: steps[name].result for name in self.part_names if name in steps
            }
        return self._mistaken_answers[mistake]

    def compute_all_answers(self) -> dict[str, Value]:
        """Return the answer of every part that can be asked, including the less usual ones."""
        trace = _run_solution(self.problem, DEFAULT_REPLAY, True, ())
        return {name: trace.steps[name].result for name in self._list_askable_steps(trace)}

    def find_parts(self, pattern: str) -> list[str]:
        """Return the names of the parts that `pattern` means. Raise InputError if there is none."""
        askable_ids, trace = self.problem.kind.askable_ids, self.trace
        if (step := trace.steps.get(pattern)) and (step.symbol in askable_ids or step.is_list_item):
            return [pattern]
        names = self._list_askable_steps(trace)
        if pattern in askable_ids:
            matches = [name for name in names if name.startswith(f"{pattern}.")]
        else:
            target = _normalize_part_name(pattern)
            matches = [name for name in names if _normalize_part_name(name) == target]
            matches = matches or [
                name for name in names if _normalize_part_name(name).startswith(f"{target}.")
            ]
        if matches := matches or self._add_list_item(pattern, names):
            return matches
        if not self._is_full:
            self._is_full, self._replays = True, {}
            return self.find_parts(pattern)
        if pattern in askable_ids:
            raise InputError("part_unavailable", name=pattern).with_suggestion("", names)
        raise InputError("unknown_part", name=pattern).with_suggestion(pattern, names)

    def can_ask_from_end(self, name: str) -> bool:
        """Return whether there is wording for negative positions in the list `name`."""
        wording_id = f"step.{LIST_ITEM}.{self.trace.steps[name].symbol}{FROM_END_SUFFIX}.ask"
        return wording_id in self.problem.kind.get_wording("en")

    def _add_list_item(self, pattern: str, names: Sequence[str]) -> list[str]:
        """Register `pattern` and return it, if it names an item of one of the parts `names`."""
        for name in names:
            positions = pattern.removeprefix(f"{name}.").split(".")
            from_end = self.can_ask_from_end(name)
            unsigned = [positions[0].removeprefix("-" * from_end), *positions[1:]]
            if pattern.startswith(f"{name}.") and all(map(_is_position, unsigned)):
                path = tuple(map(int, positions))
                if self.trace.steps[name].has_item(path):
                    self._item_paths += ((name, path),)
                    return [pattern]
        return []

    def _list_askable_steps(self, trace: SolutionTrace) -> list[str]:
        askable_ids = self.problem.kind.askable_ids
        return [name for name, step in trace.steps.items() if step.symbol in askable_ids]


def _is_position(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 6 and not text.startswith("0")


def _run_solution(
    problem: Problem,
    replay: Replay,
    is_full: bool,
    item_paths: Sequence[tuple[str, tuple[int, ...]]],
) -> SolutionTrace:
    trace = SolutionTrace(replay, is_full)
    try:
        problem.kind.solve(trace, problem.givens)
    except (InputError, StopReplay) as error:
        # A replay may reach a dead end. Its later steps are then missing.
        if replay is DEFAULT_REPLAY:
            with add_error_location(own_wording=problem.kind.get_wording):
                raise error
    for list_name, path in item_paths:
        trace.add_list_item(list_name, path)
    return trace


@lru_cache(maxsize=MAX_CACHED_TRACES)
def _solve_as_written(
    problem: Problem, is_full: bool, item_paths: tuple[tuple[str, tuple[int, ...]], ...]
) -> SolutionTrace:
    return _run_solution(problem, DEFAULT_REPLAY, is_full, item_paths)


@lru_cache(maxsize=MAX_CACHED_TRACES)
def _get_required_steps(solver: Solver) -> list[Step]:
    return solver.trace.get_required_steps(solver.part_names)


def _normalize_part_name(name: str) -> str:
    """Return `name` in lower case, with a numeric index taken by value: 0.50 is 0.5."""
    step_id, dot, index = unicodedata.normalize("NFC", name).strip().casefold().partition(".")
    if index[:1].isdigit() or index[:1] in ("-", "."):
        index = index.strip()
        with suppress(InputError):
            index = str(parse_number(index))
    return normalize_key(step_id) + dot + index
