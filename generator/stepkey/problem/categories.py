"""Decides which typed labels denote the same class or the same value of a feature."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from stepkey.errors import InputError
from stepkey.problem.label_typos import check_label_typos

MAX_NUMBER_LENGTH = 100
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_IGNORED_CHARACTERS = re.compile(r"[\s\xad\u200b-\u200d\u2060\ufeff]")

type Scope = int | None  # The index of a feature, or None for the classes.


class TypedCategory(str):
    """A label as typed. `unify_categories` replaces it with its category's canonical spelling."""


class TypedClassLabel(TypedCategory):
    """The class of one case."""


class TypedClassName(TypedClassLabel):
    """A label that declares a class: an item of a list of classes, or the key of a table."""


class TypedFeatureValue(TypedCategory):
    """A value of the feature whose index is the value's index in the innermost enclosing list."""


def normalize_label(label: str) -> str:
    """Return the key that `label` shares with its variants in case, spacing, width and numeral."""
    folded = unicodedata.normalize("NFKC", label).casefold().replace("−", "-").replace("’", "'")
    folded = _IGNORED_CHARACTERS.sub("", folded)
    is_number = len(folded) <= MAX_NUMBER_LENGTH and _NUMBER.fullmatch(folded)
    # Other keys have no spaces, so the label 1/2 stays distinct from 0.5.
    return str(Fraction(folded)).replace("/", " / ") if is_number else folded


def check_distinct_labels(
    labels: Iterable[str], normalize: Callable[[str], str] = normalize_label
) -> None:
    """Raise InputError if two of `labels`, which are declared as distinct, are equivalent."""
    seen: dict[str, str] = {}
    for label in labels:
        key = normalize(label)
        if key in seen:
            raise InputError("equivalent_labels", one=seen[key], other=label)
        seen[key] = label


def unify_categories(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of `values` that contain a `TypedCategory`, with one spelling per category.

    Raises InputError if labels that are evidently distinct would be merged, or if an undeclared
    class is probably a misspelling of another.
    """
    labels: dict[Scope, list[str]] = defaultdict(list)
    fields: dict[str, Any] = {}
    for name, value in values.items():

        def collect_label(label: str, scope: Scope, name: str = name) -> str:
            labels[scope].append(label)
            fields[name] = values[name]
            return label

        _map_categories(value, collect_label)
    spellings = {scope: _choose_spellings(typed) for scope, typed in labels.items()}
    classes = labels.get(None, [])
    if not any(isinstance(label, TypedClassName) for label in classes):
        check_label_typos(Counter(spellings[None][label] for label in classes))
    return {
        name: _map_categories(value, lambda label, scope: spellings[scope][label])
        for name, value in fields.items()
    }


def _choose_spellings(labels: list[str]) -> dict[str, str]:
    """Return each label's canonical spelling: the declared one, or else the most frequent."""
    declared = [label for label in labels if isinstance(label, TypedClassName)]
    keys = {label: normalize_label(label) for label, _ in Counter(labels).most_common()}
    canonical: dict[str, str] = {}
    for label in (*declared, *keys):
        canonical.setdefault(keys[label], str(label))
    if len(canonical) == 1:
        # Merging would leave a single category, so case is what distinguishes AA, Aa and aa.
        check_distinct_labels(keys, str.casefold)
    return {label: canonical[key] for label, key in keys.items()}


def _map_categories(value: Any, convert: Callable[[str, Scope], str], index: int = 0) -> Any:
    """Return a copy of `value` with `convert` applied to every `TypedCategory` in it."""
    if isinstance(value, TypedCategory):
        return convert(value, index if isinstance(value, TypedFeatureValue) else None)
    if type(value) in (list, tuple):
        return type(value)(_map_categories(item, convert, i) for i, item in enumerate(value))
    if type(value) is dict:
        return {
            _map_categories(key, convert, index): _map_categories(item, convert, index)
            for key, item in value.items()
        }
    return value
