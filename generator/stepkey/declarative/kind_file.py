"""Parses a kind file: distributions, conditions, wording, step formulas and mistakes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from stepkey.declarative.formulas import DefinedNames, iter_names, parse_condition, parse_formula
from stepkey.declarative.sampling import (
    Distribution,
    WordChoice,
    collect_defined_names,
    parse_draw_table,
)
from stepkey.declarative.schema import MAX_ITEM_COUNT, KindTable, MistakeTable
from stepkey.declarative.words import CustomWording, derive_symbol
from stepkey.errors import ErrorLocation, InputError, add_error_location
from stepkey.expressions.rounding import Precision
from stepkey.expressions.terms import Chain, Term
from stepkey.parsing.validation import FoldedKeys, validate_table
from stepkey.problem.kind import DEFAULT_PRECISION

DEFAULT_FORM_NAME = "any"  # The only form of a file with no levels.
_ANY_STEP = "any"  # Wording under this id would apply to every step.


@dataclass(frozen=True)
class LevelSpec:
    """The distributions, conditions and parts of a level. `draw_conditions` need no solving."""

    draws: dict[str, Distribution]
    draw_conditions: list[Chain]
    step_conditions: list[Chain]
    ask: list[str]


@dataclass(frozen=True)
class Formula:
    """The formula of a step, with its mistaken variants and its unit."""

    term: Term
    is_integer: bool
    mistakes: dict[str, Term]
    unit: str | None


# Maps the sentence keys of a step to their wording ids.
_WORDING_IDS = {"label": "name", "ask": "ask", "why": "why", "means": "result"}
_WORDING_IDS |= {"convention": "convention"}


class KindFile:
    """A parsed kind file. The constructor raises InputError with the location of any error."""

    def __init__(self, raw: object) -> None:
        table = validate_table(KindTable, raw, FoldedKeys(numbered_keys=("step",)))
        self.digits = Precision(
            table.get("digits", DEFAULT_PRECISION.digit_count), table.get("significant", False)
        )
        self.words = CustomWording()
        self.steps: dict[str, Formula] = {}
        self.parts: list[str] = []
        self.draws = self._load_draws(table["draw"])
        with add_error_location("title"):
            self.words.add_sentence("title", table["title"], None)
        with add_error_location("text"):
            self.words.add_sentence("text", table["text"], self.draws)
        for step_number, step in enumerate(table["step"], 1):
            with add_error_location(ErrorLocation("step", step_number)):
                self._add_step(step)
        if not self.parts:
            raise InputError("nothing_asked")
        levels: Mapping[str, Any] = table.get("level", {})
        default_spec = self._build_level_spec(DEFAULT_FORM_NAME, table, {})
        self.level_specs = {} if levels else {DEFAULT_FORM_NAME: default_spec}
        for level, level_table in levels.items():
            with add_error_location(f"level.{level}"):
                self.level_specs[level] = self._build_level_spec(level, table, level_table)

    def _load_draws(self, table: Mapping[str, Any]) -> dict[str, Distribution]:
        """Return the distributions in `table`, and register their symbols and translations."""
        draws = parse_draw_table(table)
        for name, distribution in draws.items():
            self.words.add_symbol(name)
            self.words.add_entry(f"given.{name}", "")
            if not isinstance(distribution, WordChoice):
                continue
            for word, translation in distribution.translations:
                if len(translation) > 1:
                    self.words.add_entry(f"answer.{word}", translation)
        return draws

    def _add_step(self, step: Mapping[str, Any]) -> None:
        name, defined_names = step["name"], collect_defined_names(self.draws, *self.steps)
        if name in self.draws or name in self.steps:
            raise InputError("twice", name=name)
        if name == _ANY_STEP:
            raise InputError("reserved_name", name=name)
        with add_error_location("formula"):
            term = parse_formula(step["formula"], defined_names)
        mistakes = {}
        for mistake, mistake_table in step.get("mistakes", {}).items():
            with add_error_location("mistakes", mistake):
                mistakes[mistake] = self._load_mistake(mistake, mistake_table, defined_names)
        self.steps[name] = Formula(term, step.get("whole", False), mistakes, step.get("unit"))
        mistake_count = sum(len(formula.mistakes) for formula in self.steps.values())
        if mistake_count > MAX_ITEM_COUNT:
            raise InputError(
                "too_many_mistakes", count=mistake_count, most=MAX_ITEM_COUNT
            ).with_location("mistakes")
        if "ask" in step:
            self.parts.append(name)
        self._add_step_wording(name, step)

    def _load_mistake(self, name: str, mistake: MistakeTable, defined_names: DefinedNames) -> Term:
        """Return the formula of `mistake`, and register its explanation."""
        try:
            self.words.add_sentence(f"mistake.{name}", mistake["why"], ())
        except InputError as error:
            is_drawn = error.code == "unknown_placeholder" and error.details["name"] in self.draws
            cause = InputError("value_in_mistake", **error.details) if is_drawn else error
            raise cause.with_location("why") from None
        with add_error_location("formula"):
            return parse_formula(mistake["formula"], defined_names)

    def _add_step_wording(self, name: str, step: Mapping[str, Any]) -> None:
        with add_error_location("symbol"):
            self.words.add_symbol(name, step.get("symbol", ""))
        default_label = (
            name.replace("_", " ").capitalize() if len(name) > 2 else f"${derive_symbol(name)}$"
        )
        self.words.add_entry(f"step.{name}.name", default_label)
        for key, wording_id in _WORDING_IDS.items():
            # Only `means` is printed after the result, so only it may refer to the result.
            names = [*self.draws, *self.steps, "value"] if key == "means" else self.draws
            if key in step:
                with add_error_location(key):
                    self.words.add_sentence(f"step.{name}.{wording_id}", step[key], names)

    def _build_level_spec(
        self, level: str, table: Mapping[str, Any], level_table: Mapping[str, Any]
    ) -> LevelSpec:
        """Return the spec of `level`, where `level_table` extends the file's top-level `table`."""
        for name in level_table.get("ask", ()):
            if name not in self.parts:
                raise (
                    InputError("unknown_part", name=name)
                    .with_suggestion(name, self.parts)
                    .with_location("ask")
                )
        self.words.add_entry(f"form.{level}", "")
        if "text" in level_table:
            with add_error_location("text"):
                self.words.add_sentence(f"setting.{level}.text", level_table["text"], self.draws)
        draws = (
            self._merge_level_draws(table["draw"], level_table["draw"])
            if "draw" in level_table
            else self.draws
        )
        defined_names = collect_defined_names(draws, *self.steps)
        level_spec = LevelSpec(draws, [], [], level_table.get("ask") or self.parts)
        for text in (*table.get("conditions", ()), *level_table.get("conditions", ())):
            with add_error_location("conditions"):
                condition = parse_condition(text, defined_names)
            needs_steps = any(name in self.steps for name in iter_names(condition))
            if needs_steps:
                level_spec.step_conditions.append(condition)
            else:
                level_spec.draw_conditions.append(condition)
        return level_spec

    def _merge_level_draws(
        self, common_draws: Mapping[str, Any], level_draws: Mapping[str, Any]
    ) -> dict[str, Distribution]:
        """Return `common_draws` overridden by `level_draws`.

        Raises InputError if an override adds a name or switches between words and numbers.
        """
        for name in level_draws:
            if name not in common_draws:
                raise (
                    InputError("unknown_key", name=name)
                    .with_suggestion(name, common_draws)
                    .with_location("draw")
                )
        draws = self._load_draws({**common_draws, **level_draws})
        for name in level_draws:
            if isinstance(draws[name], WordChoice) != isinstance(self.draws[name], WordChoice):
                raise InputError("words_or_numbers").with_location("draw", name)
        return draws
