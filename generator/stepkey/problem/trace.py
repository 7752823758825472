"""Records a solution as named steps.

A kind's `solve` is also replayed with mistakes, with a student's values, or with early rounding.
"""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Self

from sympy import Expr, Integer

from stepkey.answers.base import AnswerType, Bounds
from stepkey.answers.choice import ChoiceType
from stepkey.answers.defaults import get_default_type
from stepkey.answers.nearby_numbers import to_float
from stepkey.answers.number import NumberType
from stepkey.answers.sequence import SequenceType, iterate_items
from stepkey.errors import InputError
from stepkey.expressions.rounding import Precision
from stepkey.expressions.terms import Name, Term, as_term
from stepkey.expressions.values import UNDEFINED, AnyOf, Number, Value, is_constant
from stepkey.problem.blocks import Block, Inline

type StepKey = str | tuple[str | int, ...]
type StepSource = "Term | Value | int"
type BoundsGetter = Callable[[], Iterable[StepSource | None]]


class Derivation(NamedTuple):
    """A relation by which a student could check a part's options against those of `inputs`."""

    compute: Callable[..., Value]
    inputs: Sequence[Name]


@dataclass(frozen=True)
class Replay:
    """The ways in which a run of `solve` deviates from the correct solution."""

    mistakes: Collection[str] = ()
    claims: Mapping[str, Value] = field(default_factory=dict)  # Replacement values, by step name.
    rounding: Precision | None = None  # Applied to intermediate results.
    until: frozenset[str] = frozenset()  # The run may stop once these steps are recorded.


class StopReplay(Exception):
    """Raised to end a replay once every step in `Replay.until` is recorded."""


DEFAULT_REPLAY = Replay()
MAX_CACHED_KEYS = 4096
STRICT_COUNT_MARGIN = 1e-6
LIST_ITEM = "list-item"  # The id of a step that picks one item of an earlier list.
FROM_END_SUFFIX = "_from_end"  # Of the wording variant for an item at a negative position.


@lru_cache(maxsize=MAX_CACHED_KEYS)
def _split_key(key: StepKey) -> tuple[str, tuple[str, ...]]:
    """Return the id and the index of `key`, as strings."""
    return (key, ()) if isinstance(key, str) else (str(key[0]), tuple(map(str, key[1:])))


def _evaluate_source(source: StepSource | None) -> Value:
    if source is None:
        return UNDEFINED
    return as_term(source).value if isinstance(source, Term | int) else source


class Step(Name):
    """One named result. As a term it stands for that result in later steps.

    `symbol` is the step's id, which names its wording. `key` is the tuple of the id and the index,
    and `name` is that tuple with dots, as in `score.spam`.
    """

    # Most steps keep these defaults, and replays create thousands of steps.
    is_count = False
    is_note = False
    variant = ""
    allowed_values: Sequence[Value] = ()
    distractors: Callable[[], Iterable[Value]] | None = None
    required_distractors: Sequence[Value] = ()
    declared_type: AnswerType | None = None
    unit: str | None = None
    display_value: Value | None = None  # The answer as its author wrote it.
    derivation: Derivation | None = None
    _get_bounds: BoundsGetter | None = None
    _has_strict_bounds = False
    args: Mapping[str, Inline] = {}
    blocks: Callable[[], Iterable[Block]] | None = None
    _declared_dependencies: tuple[Step, ...] = ()
    _carried: Value | None = None

    def __init__(
        self, key: StepKey, source: StepSource, mistakes: Collection[str], replay: Replay
    ) -> None:
        self.symbol, self.index = _split_key(key)
        self.name = ".".join((self.symbol, *self.index))
        self.mistakes = mistakes
        self._source, self._replay = source, replay

    @property
    def key(self) -> tuple[str, ...]:
        return self.symbol, *self.index

    @property
    def is_list_item(self) -> bool:
        return self.symbol == LIST_ITEM

    @property
    def term(self) -> Term | None:
        """The formula, or None if the step has none."""
        return self._source if isinstance(self._source, Term) else None

    @property
    def result(self) -> Value:
        """The value computed from the carried values of earlier steps."""
        source = self._source
        if isinstance(source, Term):
            return source.value
        return Integer(source) if isinstance(source, int) else source

    @property
    def carried(self) -> Value:
        """The value that later steps use: `result`, unless the replay replaces or rounds it."""
        if self._carried is None:
            rounding, claim = self._replay.rounding, self._replay.claims.get(self.name)
            value = self.result if claim is None else claim
            if rounding and not self.allowed_values and is_constant(value) and not value.is_Integer:
                value = rounding.round_value(value)
            self._carried = value
        return self._carried

    @property
    def value(self) -> Number:
        """The carried value as a number, or UNDEFINED if it is a string or a tuple."""
        carried = self.carried
        return UNDEFINED if isinstance(carried, str | tuple) else carried

    @property
    def items(self) -> tuple[Value, ...]:
        """The carried value as a tuple. It is empty if a replay claims another type."""
        return self.carried if isinstance(self.carried, tuple) else ()

    @property
    def dependencies(self) -> list[Step]:
        """The steps in the formula, followed by those declared with `using`."""
        leaves = self.term.iterate_leaves() if self.term else ()
        return [*(leaf for leaf in leaves if isinstance(leaf, Step)), *self._declared_dependencies]

    def using(self, *steps: Term) -> Self:
        """Declare dependencies on `steps` that do not appear in the formula."""
        self._declared_dependencies += tuple(step for step in steps if isinstance(step, Step))
        return self

    def tell(self, variant: str = "", /, **args: Inline) -> Self:
        """Set the wording's placeholders. The entries of `variant` override the step's own."""
        self.variant, self.args = variant or self.variant, {**self.args, **args}
        return self

    def show(self, blocks: Callable[[], Iterable[Block]]) -> Self:
        """Attach tables, figures or maths. `blocks` is called only if the step is rendered."""
        self.blocks = blocks
        return self

    def out_of(self, options: Sequence[Value]) -> Self:
        """Declare that the result is one of `options`, such as a class or a listed threshold."""
        self.allowed_values = options
        return self

    def with_distractors(
        self, generate: Callable[[], Iterable[Value]], required: Sequence[Value] = ()
    ) -> Self:
        """Supply plausible wrong results. `generate` runs only if the part becomes a choice.

        Generated values in `required` are always offered. Steps with the same `generate` object
        get the same options.
        """
        self.distractors, self.required_distractors = generate, required
        return self

    def with_bounds(
        self,
        lower: StepSource | None = None,
        upper: StepSource | None = None,
        is_strict: bool = False,
    ) -> Self:
        """Declare the range that the question itself shows the result to lie in.

        A count may equal either end, unless `is_strict`.
        """
        return self.with_lazy_bounds(lambda: (lower, upper), is_strict)

    def with_lazy_bounds(self, get_bounds: BoundsGetter, is_strict: bool = False) -> Self:
        """Like `with_bounds`. `get_bounds` returns both ends, and runs only for a choice."""
        self._get_bounds, self._has_strict_bounds = get_bounds, is_strict
        return self

    def with_range_of(self, *values: StepSource) -> Self:
        """Declare that the result lies between the least and the greatest of `values`."""

        def get_bounds() -> list[StepSource | None]:
            numbers = [value for value in map(_evaluate_source, values) if is_constant(value)]
            return [extreme(numbers, key=to_float, default=None) for extreme in (min, max)]

        return self.with_lazy_bounds(get_bounds, is_strict=True)

    def with_derivation(self, compute: Callable[..., Value], *inputs: Name) -> Self:
        """Declare that the result is `compute` of the values of `inputs`, by a simple check.

        In a choice, every option then passes that check with some options of `inputs`.
        """
        self.derivation = Derivation(compute, inputs)
        return self

    def with_type(self, answer_type: AnswerType, unit: str | None = None) -> Self:
        """Declare the type of the answer, where the default for its value is wrong."""
        self.declared_type, self.unit = answer_type, unit
        return self

    def as_choice(self, options: Sequence[Value]) -> Self:
        """Declare a part that is a choice among `options` in every style."""
        self.out_of(options)
        value_type = get_default_type(options[0], NumberType(), candidates=options)
        return self.with_type(ChoiceType(value_type, tuple(options)))

    @property
    def bounds(self) -> Bounds | None:
        """The declared range as floats, or None. An end that is not a number is unbounded."""
        if self._get_bounds is None:
            return None
        ends = zip(map(_evaluate_source, self._get_bounds()), Bounds(), strict=True)
        lower, upper = (to_float(end) if is_constant(end) else default for end, default in ends)
        if self._has_strict_bounds and self.is_count:
            return Bounds(lower + STRICT_COUNT_MARGIN, upper - STRICT_COUNT_MARGIN)
        return Bounds(lower, upper)

    def get_answer_type(self, number_type: NumberType) -> AnswerType:
        """Return the declared type, or else the default. `number_type` is that of the kind."""
        if self.is_list_item:
            list_type = self.dependencies[0].get_answer_type(number_type)
            assert isinstance(list_type, SequenceType)
            return list_type.item_type
        return self.declared_type or get_default_type(
            self.result, number_type, self.is_count, self.allowed_values
        )

    def has_item(self, path: tuple[int, ...]) -> bool:
        """Return whether the result is an ordered list with an item at `path`."""
        is_ordered = isinstance(self.get_answer_type(NumberType()), SequenceType)
        return is_ordered and bool(self.get_items(path))

    def get_items(self, path: tuple[int, ...]) -> list[Value]:
        """Return the distinct items at `path` in the result, or in its alternatives."""
        alternatives = self.result if isinstance(self.result, AnyOf) else (self.result,)
        items = (dict(iterate_items(each, from_end=path[0] < 0)).get(path) for each in alternatives)
        return list(dict.fromkeys(item for item in items if item is not None))


class SolutionTrace:
    """The steps that one run of a kind's `solve` records.

    In the recording methods, each keyword argument is the id of a mistake and the value that it
    produces. `full` is False if only the default parts are needed, so that `solve` may skip the
    rest.
    """

    def __init__(self, replay: Replay = DEFAULT_REPLAY, full: bool = False) -> None:
        self.replay, self.full = replay, full
        self.steps: dict[str, Step] = {}
        # The mistakes declared so far. True if one changes control flow, False if only a value.
        self.mistakes: dict[str, bool] = {}

    @staticmethod
    def given(key: StepKey, value: Expr | int) -> Name:
        """Return `value` as a named term for formulas, without recording a step."""
        symbol, index = _split_key(key)
        return Name(symbol, Integer(value) if isinstance(value, int) else value, index)

    def slip(self, mistake: str) -> bool:
        """Declare a `mistake` that changes control flow, and return whether this run makes it."""
        self.mistakes[mistake] = True
        return mistake in self.replay.mistakes

    def step(self, key: StepKey, term: Term | Expr, /, **mistakes: StepSource) -> Step:
        """Record and return a number computed by the formula `term`."""
        return self.fact(key, as_term(term), **mistakes)

    def count(self, key: StepKey, source: Term | Expr | int, /, **mistakes: StepSource) -> Step:
        """Record and return an integer, either counted or computed by a formula."""
        step = self.fact(key, source, **mistakes)
        step.is_count = True
        return step

    def fact(self, key: StepKey, source: StepSource, /, **mistakes: StepSource) -> Step:
        """Record and return a result that needs no formula, such as a word or a list.

        Raise InputError if `key` is already used, and StopReplay if the replay is complete.
        """
        if self.replay.until and self.steps.keys() >= self.replay.until:
            raise StopReplay
        for mistake, mistaken_source in mistakes.items():
            self.mistakes.setdefault(mistake, False)
            if mistake in self.replay.mistakes:
                source = mistaken_source
        step = Step(key, source, mistakes.keys(), self.replay)
        if step.name in self.steps:
            self._disambiguate_name(step)
        self.steps[step.name] = step
        return step

    def _disambiguate_name(self, step: Step) -> None:
        """Quote the index of a step whose dotted name is taken. Raise InputError if its key is."""
        quoted_name = ".".join((step.symbol, *map(json.dumps, step.index)))
        if self.steps[step.name].key == step.key or quoted_name in self.steps:
            raise InputError("duplicate_step", name=step.name)
        step.name = quoted_name

    def add_list_item(self, list_name: str, path: tuple[int, ...]) -> None:
        """Record the item at `path` of the step `list_name` as a step, directly after that one."""
        if list_name not in self.steps:
            return
        list_step = self.steps[list_name]
        items = list_step.get_items(path)
        if not items:
            return
        value = AnyOf(items) if len(items) > 1 else items[0]
        step = Step((LIST_ITEM, *path), value, list_step.mistakes, self.replay).using(list_step)
        step.name = ".".join((list_name, *step.index))
        if path[0] < 0:
            step.tell(f"{list_step.symbol}{FROM_END_SUFFIX}", position=-path[0])
        else:
            step.tell("cell" if len(path) > 1 else list_step.symbol)
        entries = list(self.steps.items())
        entries.insert(list(self.steps).index(list_name) + 1, (step.name, step))
        self.steps = dict(entries)

    def note(self, key: StepKey, /, *subjects: Term) -> Step:
        """Record and return a step with no result, rendered whenever all of `subjects` are."""
        step = self.fact(key, "").using(*subjects)
        step.is_note = True
        return step

    def get_required_steps(self, names: Iterable[str]) -> list[Step]:
        """Return the steps `names`, their transitive dependencies and their notes, in order."""
        required_names = set(names)
        for step in reversed(self.steps.values()):
            if step.name in required_names:
                required_names.update(dependency.name for dependency in step.dependencies)
        for step in self.steps.values():
            if step.is_note and all(
                dependency.name in required_names for dependency in step.dependencies
            ):
                required_names.add(step.name)
        return [step for step in self.steps.values() if step.name in required_names]
