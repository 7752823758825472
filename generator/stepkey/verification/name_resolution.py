"""Resolves a name that a user typed in a key to the givens and parts that it may denote."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from stepkey.errors import InputError
from stepkey.parsing.validation import normalize_key
from stepkey.problem.givens import Givens
from stepkey.problem.item import ExamItem
from stepkey.problem.kind import Kind
from stepkey.problem.names import (
    MAX_CACHED_KINDS,
    get_given_synonyms,
    get_step_name_templates,
    get_step_synonyms,
    get_synonym_conditions,
    normalize_name,
)

MAX_NAME_LENGTH = 200
_GLOSSED_NAME = re.compile(r"([^()]+)\(([^()]+)\)")  # As in `재현율(recall)`.
_MARKUP = re.compile(r"""[$_"“”‘’']""")
_UNRESOLVED = ("unknown_part", "part_unavailable")


class Candidates(NamedTuple):
    """What a name may denote, as ids with their indexes, such as `priors.spam`."""

    givens: list[str]
    parts: list[str]


def find_candidates(kind: Kind[Any], name: str) -> Candidates:
    """Return the givens and parts of `kind` that `name` may denote. An id overrides a synonym."""
    head, dot, index = name.partition(".")
    name_id = normalize_key(head)
    given_synonyms = get_given_synonyms(kind)
    part_synonyms = {part: get_step_synonyms(kind)[part] for part in kind.askable_ids}
    if name_id in given_synonyms or name_id in part_synonyms:
        full_id = name_id + dot + index
        givens = [full_id] if name_id in given_synonyms else []
        parts = [full_id] if name_id in part_synonyms else []
        return Candidates(givens, parts)
    # The whole name comes first, because `f0.5` has no index.
    for text, suffix in ((name, ""), (head, dot + index)):
        givens, parts = (_match_synonyms(table, text) for table in (given_synonyms, part_synonyms))
        if givens or parts:
            return Candidates(
                [given + suffix for given in givens], [part + suffix for part in parts]
            )
    return Candidates([], _match_indexed_names(kind, name))


def resolve_part(item: ExamItem, name: str) -> str:
    """Return the one part of `item` that `name` denotes.

    Raises InputError if it denotes none or several, or contradicts the givens.
    """
    try:
        parts = item.solver.find_parts(name)
    except InputError as error:
        candidates = find_candidates(item.kind, name).parts
        if error.code not in _UNRESOLVED or not candidates:
            raise
        parts = _find_available_parts(item, candidates)
    if len(parts) > 1:
        raise InputError("several_parts", name=name).with_suggestion("", parts)
    check_name_matches_givens(item.kind, item.givens, name)
    return parts[0]


def check_name_matches_givens(kind: Kind[Any], givens: Givens, name: str) -> None:
    """Raise InputError if the synonym `name` requires other `givens`, as `f1` does with β = 2."""
    for text in re.split(r"[()]", name):
        if condition := get_synonym_conditions(kind).get(normalize_name(text)):
            given_id, value = condition
            if str(getattr(givens, given_id)) != value:
                raise InputError("name_contradicts_givens", name=name, given=given_id, value=value)


def _find_available_parts(item: ExamItem, candidates: list[str]) -> list[str]:
    """Return the parts of `item` that `candidates` denote. Raises InputError if there are none."""
    parts, errors = [], []
    for candidate in candidates:
        try:
            parts += item.solver.find_parts(candidate)
        except InputError as error:
            if error.code not in _UNRESOLVED:
                raise
            errors.append(error)
    if not parts:
        raise errors[0]
    return list(dict.fromkeys(parts))


def _match_synonyms(synonyms: Mapping[str, frozenset[str]], text: str) -> list[str]:
    """Return the ids that have the name `text`, or both names of `name (other name)`."""
    alternatives = [{normalize_name(text)}]
    if glossed := _GLOSSED_NAME.fullmatch(text.strip()):
        alternatives.append(set(map(normalize_name, glossed.groups())))
    return [
        name_id
        for name_id, names in synonyms.items()
        if any(typed <= names for typed in alternatives)
    ]


def _match_indexed_names(kind: Kind[Any], name: str) -> list[str]:
    """Return the parts whose printed name is `name`: `Prior of spam` gives `prior.spam`."""
    if len(name) > MAX_NAME_LENGTH:
        return []
    parts = []
    for step_id, pattern in _compile_indexed_names(kind):
        if match := pattern.fullmatch(name.strip()):
            indexes = (index.strip(" \"“”‘’'") for _, index in sorted(match.groupdict().items()))
            parts.append(".".join((step_id, *indexes)))
    return list(dict.fromkeys(parts))


@lru_cache(maxsize=MAX_CACHED_KINDS)
def _compile_indexed_names(kind: Kind[Any]) -> list[tuple[str, re.Pattern[str]]]:
    """Return a pattern for each part name whose only placeholders are its indexes."""
    patterns = []
    for step_id, template in get_step_name_templates(kind):
        placeholders = sorted(re.findall(r"\{([^{}]*)\}", template))
        if step_id in kind.askable_ids and placeholders in (["0"], ["0", "1"]):
            tokens = re.findall(r"\{\d\}|\S", _MARKUP.sub("", template))
            pieces = (
                f"(?P<i{token[1]}>.+?)" if len(token) > 1 else re.escape(token) for token in tokens
            )
            patterns.append((step_id, re.compile(r"[\s_$]*".join(pieces), re.IGNORECASE)))
    return patterns
