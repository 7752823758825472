"""A kind of question: its givens, and the functions that pose, solve and draw it."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from importlib import import_module
from typing import Any, Literal

from stepkey.answers.number import NumberType
from stepkey.errors import InputError, add_error_location
from stepkey.expressions.rounding import Precision
from stepkey.problem.blocks import Block
from stepkey.problem.givens import Givens
from stepkey.problem.random_source import RandomSource
from stepkey.problem.trace import SolutionTrace, Step
from stepkey.wording import Wording, load_wording

Level = Literal["easy", "medium", "hard"]
LEVELS: tuple[Level, ...] = ("easy", "medium", "hard")
DEFAULT_PRECISION = Precision(3)
MAX_DIGITS = 10
MAX_RESTORED_KINDS = 64
DEFAULT_NUMBER_TYPE = NumberType()
NO_UNITS = frozendict({"*": ""})


@dataclass(frozen=True)
class Form[G: Givens]:
    """One task of a kind. `ask` lists its parts; an id such as `score` matches all of `score.*`."""

    name: str
    level: Level
    draw: Callable[[RandomSource, str], G]  # Called as `draw(rng, setting)`.
    ask: str | Callable[[G], Sequence[str]]
    settings: Sequence[str] = ("",)

    def list_part_patterns(self, givens: G) -> Sequence[str]:
        return self.ask.split() if isinstance(self.ask, str) else self.ask(givens)


def get_level_distance(form: Form[Any], level: str) -> int:
    """Return the number of levels between `form.level` and `level`."""
    ranks: dict[str, int] = {each: rank for rank, each in enumerate(LEVELS)}
    return abs(ranks[form.level] - ranks[level])


def filter_nearest_level[G: Givens](forms: Sequence[Form[G]], level: str) -> list[Form[G]]:
    """Return the `forms` closest to `level`. A custom kind need not have every level."""
    min_distance = min(get_level_distance(form, level) for form in forms)
    return [form for form in forms if get_level_distance(form, level) == min_distance]


@dataclass(frozen=True, eq=False)
class Kind[G: Givens]:
    """The definition of a question type. docs/python-kinds.md describes each field."""

    name: str
    givens: type[G]
    pose: Callable[[G], Iterable[Block]]
    solve: Callable[[SolutionTrace, G], None]
    parts: str  # The ids of the steps that can be asked.
    forms: Sequence[Form[G]]
    example: Mapping[str, Any]
    set_in: Collection[str] = ()  # The settings of each form that names none of its own.
    digits: Precision = DEFAULT_PRECISION
    number_type: NumberType = DEFAULT_NUMBER_TYPE  # Of each numeric part that is not a count.
    # By `PART`, `SETTING:PART`, `SETTING:*` or `*`. The unit "" is that of a pure number.
    units: Mapping[str, str] = frozendict()
    setting_given: str = ""  # A given that names a setting. If it is alone, the rest are drawn.
    wording_file: str = ""  # The file's stem, if it differs from `name`.
    words: Mapping[str, Wording] | None = None  # By language, for a kind that is not built in.
    source: Mapping[str, Any] | None = None  # The parsed kind file, if it has one.

    def __post_init__(self) -> None:
        if default_settings := tuple(self.set_in):
            forms = [
                form if any(form.settings) else replace(form, settings=default_settings)
                for form in self.forms
            ]
            object.__setattr__(self, "forms", forms)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the name, and the source of any kind file, for the registry to load."""
        return _restore_kind, (self.name, json.dumps(self.source))

    def get_wording(self, lang: str) -> Wording:
        """Return the wording in `lang`. If `words` lacks `lang`, its first language is used."""
        if self.words:
            return self.words.get(lang) or next(iter(self.words.values()))
        return load_wording(lang, self.wording_file or self.name)

    def read_givens(self, raw: Mapping[str, Any]) -> G:
        """Return the givens parsed from `raw`. Raise InputError in this kind's wording."""
        with add_error_location(own_wording=self.get_wording):
            return self.givens.from_table(raw)

    def get_unit(self, setting: str, step: Step) -> str | None:
        """Return the unit of `step` in `setting`, or None if the kind does not declare one."""
        names = (step.name, step.symbol, "*")
        keys = (*(f"{setting}:{name}" for name in names), *names)
        return next((self.units[key] for key in keys if key in self.units), None)

    @cached_property
    def askable_ids(self) -> list[str]:
        return self.parts.split()

    @property
    def has_authored_answers(self) -> bool:
        """Whether a teacher writes each answer, which may be rounded or have other wordings."""
        return not self.forms

    @property
    def settings(self) -> list[str]:
        """The distinct settings of all forms, in order of first use."""
        return list(dict.fromkeys(s for form in self.forms for s in form.settings if s))

    def get_form(self, name: str) -> Form[G]:
        """Return the form `name`. Raise InputError if there is none."""
        forms = {form.name: form for form in self.forms}
        if name not in forms:
            raise InputError("not_one_of", value=name).with_suggestion(name, forms)
        return forms[name]


@lru_cache(maxsize=MAX_RESTORED_KINDS)
def _restore_kind(name: str, source_json: str) -> Kind[Any]:
    source = json.loads(source_json)
    # The registry imports this package, so it is looked up by name.
    registry = import_module("stepkey.kinds").KindRegistry.from_record(
        {name: source} if source else {}
    )
    kind: Kind[Any] = registry.find_kind(name)
    return kind
