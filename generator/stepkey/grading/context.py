"""Reads a typed answer with what its item knows: the unit, the names of steps and the glossary."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

from stepkey import wording
from stepkey.answers.claims import Reading, normalize_word
from stepkey.errors import InputError
from stepkey.expressions.values import Value
from stepkey.problem.item import ExamItem, Part
from stepkey.problem.kind import Kind
from stepkey.problem.names import MAX_CACHED_KINDS, get_step_synonyms, normalize_name
from stepkey.problem.trace import Step

MAX_ANSWER_LENGTH = 20_000
COORDINATE_NAMES = frozenset("xyz")


def parse_part_answer(item: ExamItem, part_name: str, typed: str | Sequence[str]) -> list[Reading]:
    """Return every reading of `typed`, likeliest first. Raise InputError if there is none."""
    if (length := sum(map(len, typed))) > MAX_ANSWER_LENGTH:
        raise InputError("too_long", length=length, most=MAX_ANSWER_LENGTH)
    part = item.parts_by_name[part_name]
    parse = (
        part.answer_type.parse_answer if isinstance(typed, str) else part.answer_type.parse_items
    )
    return parse(typed, PartContext(item, part))  # type: ignore[arg-type]


@dataclass(frozen=True)
class PartContext:
    """The `AnswerContext` of one part."""

    item: ExamItem
    part: Part

    @property
    def expected(self) -> Value:
        return self.part.answer

    @property
    def unit(self) -> str | None:
        return self.part.unit

    @property
    def question_text(self) -> str:
        sentences = [
            text for words in (self.item.kind.words or {}).values() for text in words.values()
        ]
        givens = self.item.givens.to_table().values()
        return " ".join([*sentences, *(value for value in givens if isinstance(value, str))])

    @property
    def glossary(self) -> Mapping[str, Sequence[str]]:
        return get_glossary(self.item.kind)

    def is_foreign_label(self, label: str) -> bool:
        name, kind, steps = normalize_name(label), self.item.kind, self.item.trace.steps
        own_names = _list_step_names(kind, steps[self.part.name])
        if name in own_names:
            return False
        if name in COORDINATE_NAMES and own_names & COORDINATE_NAMES:
            return True
        other_parts = (step for step in steps.values() if step.symbol in kind.askable_ids)
        return any(name in _list_step_names(kind, step) for step in other_parts)


def _list_step_names(kind: Kind[Any], step: Step) -> set[str]:
    """Return the normalized labels that mean `step`: its id, synonyms and symbol with its index."""
    if step.is_list_item:
        return _list_step_names(kind, step.dependencies[0])
    names = {normalize_name(step.name), *get_step_synonyms(kind).get(step.symbol, ())}
    if variable := step.args.get("variable"):
        names.add(normalize_name(str(variable)))
    for lang in wording.LANGUAGES:
        words = kind.get_wording(lang)
        symbol = words.get(f"symbol.{step.symbol}") or kind.get_wording("en").get(
            f"symbol.{step.symbol}"
        )
        for index in (step.index, [words.get(f"word.{word}", word) for word in step.index]):
            filled = re.sub(r"\{(\d)\}", lambda match: index[int(match[1])], symbol or "")  # noqa: B023
            names.add(normalize_name(filled))
    return names - {""}


@lru_cache(maxsize=MAX_CACHED_KINDS)
def get_glossary(kind: Kind[Any]) -> dict[str, list[str]]:
    """Return a mapping from a normalized word in any language to the answers that it may mean."""
    meanings: dict[str, list[str]] = {}
    for lang, table in product(wording.LANGUAGES, ("word", "answer", "alias")):
        for word, entry in wording.get_section(kind.get_wording(lang), table).items():
            for spelling in entry.split(",") if table == "alias" else [entry]:
                meanings.setdefault(normalize_word(spelling).removesuffix("."), []).append(word)
    return meanings
