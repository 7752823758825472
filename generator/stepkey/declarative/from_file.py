"""Builds a Kind from a kind file."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import MISSING
from functools import partial
from typing import Any, ClassVar, Self

from sympy import Expr

from stepkey.declarative.formulas import bind_names, evaluate_condition
from stepkey.declarative.kind_file import DEFAULT_FORM_NAME, KindFile, LevelSpec
from stepkey.declarative.sampling import (
    Distribution,
    SampledValues,
    WordChoice,
    build_scope,
    sample_values,
)
from stepkey.declarative.schema import build_table_schema
from stepkey.errors import ErrorLocation, InputError, add_error_location
from stepkey.expressions.terms import Term
from stepkey.expressions.values import is_constant
from stepkey.parsing.validation import FoldedKeys, validate_table
from stepkey.problem.blocks import Block, Text
from stepkey.problem.givens import Givens, Label, Real, serialize_value
from stepkey.problem.kind import LEVELS, Form, Kind
from stepkey.problem.random_source import RandomSource, SampleRejected
from stepkey.problem.trace import SolutionTrace

MAX_EXAMPLE_ATTEMPTS = 2_000
MAX_EXAMPLE_STEPS = 40_000  # Across all attempts, so that a long file also fails quickly.
MAX_ROOT_DEPTH = 12  # Each additional level slows every later step.


class Values(Givens):
    """The givens of a kind file, stored in a dict because their names may be invalid in Python."""

    draws: ClassVar[Mapping[str, Distribution]]
    values: SampledValues

    def list_present_names(self) -> list[str]:
        return list(self.values)

    def to_table(self) -> dict[str, Any]:
        return {name: serialize_value(value) for name, value in self.values.items()}

    @classmethod
    def get_defaults(cls) -> dict[str, Any]:  # type: ignore[override]
        return dict.fromkeys(cls.draws, MISSING)

    @classmethod
    def from_table(cls, raw: Mapping[str, Any]) -> Self:
        """Return validated givens. Words and values derived by a formula are optional."""
        schema = build_table_schema(
            *(
                (
                    name,
                    Label if isinstance(distribution, WordChoice) else Real,
                    not isinstance(distribution, WordChoice | Term),
                )
                for name, distribution in cls.draws.items()
            )
        )
        table = {cls._resolve_name(key): value for key, value in raw.items()}
        validated = validate_table(schema, table, FoldedKeys(fold_keys=dict))
        values: SampledValues = {}
        for name, distribution in cls.draws.items():
            if name in validated:
                values[name] = validated[name]
            elif isinstance(distribution, WordChoice):
                values[name] = distribution.default_word
            elif isinstance(distribution, Term):
                with add_error_location(name):
                    values[name] = value = bind_names(distribution, build_scope(values)).value
                if not is_constant(value):
                    raise InputError("missing", name=name)
        return cls(values=values)

    @classmethod
    def _resolve_name(cls, key: str) -> str:
        """Return the declared name that matches `key`, exactly or ignoring case, or else `key`."""
        if key in cls.draws:
            return key
        return next((name for name in cls.draws if name.lower() == key.lower()), key)


def _pose_question(givens: Values) -> Iterator[Block]:
    yield Text("text", **givens.values)


def _solve_steps(kind_file: KindFile, trace: SolutionTrace, givens: Values) -> None:
    """Record each step in `trace`. Raise InputError if roots nest deeper than MAX_ROOT_DEPTH."""
    scope, placeholders = build_scope(givens.values), dict[str, Any](givens.values)
    for step_number, (name, formula) in enumerate(kind_file.steps.items(), 1):
        mistakes = {mistake: bind_names(term, scope) for mistake, term in formula.mistakes.items()}
        record_step = trace.count if formula.is_integer else trace.step
        scope[name] = step = record_step(name, bind_names(formula.term, scope), **mistakes)
        with add_error_location(ErrorLocation("step", step_number)):
            placeholders[name] = step.result
            if (
                is_constant(step.result)
                and (depth := _get_root_depth(step.result)) > MAX_ROOT_DEPTH
            ):
                raise InputError("too_deep", depth=depth, most=MAX_ROOT_DEPTH)
        step.tell(**placeholders)


def _get_root_depth(value: Expr) -> int:
    """Return the maximum nesting depth of non-integer powers in `value`."""
    is_root = value.is_Pow and not value.exp.is_Integer
    return int(is_root) + max(map(_get_root_depth, value.args), default=0)


def _sample_givens(
    kind_file: KindFile,
    level_spec: LevelSpec,
    givens_class: type[Values],
    rng: RandomSource,
    setting: str,
) -> Values:
    """Return random givens. Raise SampleRejected if a condition fails or a step is invalid."""
    givens, trace = givens_class(values=sample_values(level_spec.draws, rng)), SolutionTrace()
    scope = build_scope(givens.values)
    with add_error_location("conditions"):
        rng.require(
            all(evaluate_condition(condition, scope) for condition in level_spec.draw_conditions)
        )
    _solve_steps(kind_file, trace, givens)
    for name, step in trace.steps.items():
        value = step.value
        rng.require(is_constant(value) and (value.is_Integer or not step.is_count))
        scope[name] = step
    with add_error_location("conditions"):
        rng.require(
            all(evaluate_condition(condition, scope) for condition in level_spec.step_conditions)
        )
    return givens


def build_kind(name: str, table: Mapping[str, Any]) -> Kind[Values]:
    """Return the kind that `table` declares. Raise InputError if it is invalid or unsatisfiable."""
    kind_file = KindFile(table)
    givens_class: type[Values] = type("Values", (Values,), {"draws": kind_file.draws})
    forms = [
        Form(
            level,
            next((standard for standard in LEVELS if standard == level), "medium"),
            partial(_sample_givens, kind_file, level_spec, givens_class),
            " ".join(level_spec.ask),
            ["" if level == DEFAULT_FORM_NAME else level],
        )
        for level, level_spec in kind_file.level_specs.items()
    ]
    max_attempts = min(MAX_EXAMPLE_ATTEMPTS, MAX_EXAMPLE_STEPS // len(kind_file.steps))
    # Sample every form now, so that none first fails during paper generation.
    examples = [_sample_example(form, max_attempts) for form in forms]
    return Kind(
        name,
        givens_class,
        _pose_question,
        partial(_solve_steps, kind_file),
        " ".join(kind_file.parts),
        forms,
        example=examples[0].to_table(),
        digits=kind_file.digits,
        words=kind_file.words.by_language,
        source=table,
        units={name: step.unit for name, step in kind_file.steps.items() if step.unit is not None},
    )


def _sample_example(form: Form[Values], max_attempts: int) -> Values:
    """Return deterministic givens for `form`. Raise InputError after `max_attempts` rejections."""
    rng = RandomSource("example")
    with add_error_location("" if form.name == DEFAULT_FORM_NAME else f"level.{form.name}"):
        for _ in range(max_attempts):
            with suppress(SampleRejected):
                return form.draw(rng, "")
        raise InputError("conditions_never_hold", tries=max_attempts)
