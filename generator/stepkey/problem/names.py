"""The names by which users refer to the steps and givens of a kind, in every language."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from stepkey.problem.kind import Kind
from stepkey.wording import LANGUAGES, Wording, get_section

MAX_CACHED_KINDS = 64
_EQUIVALENT_CHARACTERS = str.maketrans(
    {"∣": "|", "’": "'", "′": "'", "–": "-", "‐": "-", "−": "-", "β": "beta", "κ": "kappa"}
)
# A minus sign and a prime change the meaning, so only a hyphen and a possessive's apostrophe match.
_SEPARATORS = re.compile(r"""[\s_${}\\"“”]|(?<=\w)-|-(?![\d.])|'(?=s)|[.:]$""")
_PLACEHOLDER = re.compile(r"\{[^{}]+\}")
_STEP_NAME_KEY = re.compile(r"step\.(?!any\.)([^.]+)\.(?:[^.]+\.)?name")


def normalize_name(text: str) -> str:
    """Return `text` without case, width, spacing and markup: `$F_1$-Score` gives `f1score`.

    Brackets and operators are kept, so `P(A|B)` and `P(A∩B)` remain different.
    """
    folded = unicodedata.normalize("NFKC", text).casefold().strip()
    return _SEPARATORS.sub("", folded.translate(_EQUIVALENT_CHARACTERS))


@lru_cache(maxsize=MAX_CACHED_KINDS)
def get_step_synonyms(kind: Kind[Any]) -> Mapping[str, frozenset[str]]:
    """Return the normalized names of each step of `kind`, by step id, in all languages.

    They are the id, the entries of `synonym.ID`, and each `step.ID.name` and `symbol.ID` that has
    no placeholder. Several steps may share a name, such as `mean` in the kind `means`.
    """
    names: dict[str, list[str]] = {step_id: [] for step_id in kind.askable_ids}
    for step_id, name in get_step_name_templates(kind):
        names.setdefault(step_id, []).append(name)
    for step_id, step_names in names.items():
        step_names += (wording.get(f"symbol.{step_id}", "") for wording in _get_wordings(kind))
    return MappingProxyType(
        {step_id: _collect_names(kind, step_id, extra) for step_id, extra in names.items()}
    )


@lru_cache(maxsize=MAX_CACHED_KINDS)
def get_given_synonyms(kind: Kind[Any]) -> Mapping[str, frozenset[str]]:
    """Return the normalized names of each given of `kind`, by given id, in all languages.

    A given that has the id of a step also has that step's names.
    """
    step_synonyms = get_step_synonyms(kind)
    return MappingProxyType(
        {
            given_id: _collect_names(kind, given_id) | step_synonyms.get(given_id, frozenset())
            for given_id in kind.givens.get_defaults()
        }
    )


@lru_cache(maxsize=MAX_CACHED_KINDS)
def get_synonym_conditions(kind: Kind[Any]) -> Mapping[str, tuple[str, str]]:
    """Return (given id, required value) for each normalized name that holds only for that value.

    The wording lists them as `synonym_condition.GIVEN.VALUE`: `f2` requires that `beta` is 2.
    """
    conditions: dict[str, tuple[str, str]] = {}
    for wording in _get_wordings(kind):
        for key, names in get_section(wording, "synonym_condition").items():
            given_id, _, value = key.partition(".")
            conditions |= {normalize_name(name): (given_id, value) for name in names.split(",")}
    return MappingProxyType(conditions)


def get_step_name_templates(kind: Kind[Any]) -> Iterator[tuple[str, str]]:
    """Yield (step id, `name` entry) for every step, variant and language of `kind`."""
    for wording in _get_wordings(kind):
        for key, template in wording.items():
            if match := _STEP_NAME_KEY.fullmatch(key):
                yield match[1], template


def _get_wordings(kind: Kind[Any]) -> list[Wording]:
    return [kind.get_wording(lang) for lang in LANGUAGES]


def _collect_names(kind: Kind[Any], name_id: str, extra: Iterable[str] = ()) -> frozenset[str]:
    names = [name_id, *(name for name in extra if not _PLACEHOLDER.search(name))]
    for wording in _get_wordings(kind):
        names += wording.get(f"synonym.{name_id}", "").split(",")
    return frozenset(filter(None, map(normalize_name, names)))
