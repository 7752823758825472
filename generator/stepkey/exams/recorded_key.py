"""Compares the answers and letters that a record stores with those that are computed again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from string import ascii_uppercase
from typing import Any, NamedTuple, override

from stepkey import wording
from stepkey.answers.claims import Claim, MatchLevel, get_claim_value, to_exact_claim
from stepkey.errors import InputError, OptionName, add_error_location
from stepkey.expressions.values import AnyOf, Ties, Value, as_json, wrap_ties
from stepkey.grading.context import parse_part_answer
from stepkey.problem.givens import make_choice_parser
from stepkey.problem.item import ExamItem, Part


class KeySource(StrEnum):
    RECORDED = "recorded"
    RECOMPUTED = "recomputed"


def read_key_source(name: str | None) -> KeySource | None:
    """Return the source that `name` spells, or None. Raise InputError for any other name."""
    with add_error_location(OptionName("key")):
        return None if name is None else KeySource(make_choice_parser(*KeySource).read(name))


class KeyDifference(NamedTuple):
    part: Part
    label: str
    field: str  # "answer" or "letter".
    recorded: Any
    recomputed: Any


class KeyMismatchError(InputError):
    """Names each difference, with the id of its paper."""

    def __init__(self, differences: Sequence[tuple[str, KeyDifference]]) -> None:
        super().__init__("key_differs", count=len(differences))
        self.differences = differences

    @override
    def format_cause(self, lang: str) -> str:
        lines = (
            wording.format_message(
                lang,
                f"key_difference.{difference.field}",
                paper=paper_id,
                label=difference.label,
                part=difference.part.name,
                recorded=difference.recorded,
                recomputed=difference.recomputed
                or wording.format_message(lang, "key_difference.none"),
            )
            for paper_id, difference in self.differences
        )
        return "\n  ".join([super().format_cause(lang), *lines])


def find_key_differences(item: ExamItem, stored: Mapping[str, Any]) -> Iterator[KeyDifference]:
    """Yield each answer and letter in the record's table `stored` that differs from `item`."""
    for part, (name, label) in zip(item.parts, stored["labels"].items(), strict=True):
        recorded, recomputed = stored["answers"][name], as_json(part.answer)
        if recorded != recomputed and not _is_same_answer(item, part, recorded):
            yield KeyDifference(part, label, "answer", recorded, recomputed)
        if part.options and stored["letters"][name] != part.correct_letters:
            yield KeyDifference(
                part, label, "letter", stored["letters"][name], part.correct_letters
            )


def _parse_stored_answer(item: ExamItem, part: Part, stored: Any) -> list[Claim]:
    """Return the claims of a stored value, which is never the letter of an option."""
    open_item = item.with_parts([replace(part, answer_type=part.value_type)])
    if isinstance(stored, list) and any(isinstance(each, list) for each in stored):
        return [to_exact_claim(part.value_type.deserialize_value(stored))]
    typed = list(map(str, stored)) if isinstance(stored, list) else str(stored)
    readings = parse_part_answer(open_item, part.name, typed)
    return [reading.claim for reading in readings if not reading.defect]


def _is_same_answer(item: ExamItem, part: Part, stored: Any) -> bool:
    try:
        claims = _parse_stored_answer(item, part, stored)
    except InputError:
        return False
    levels = (part.answer_type.compare_answer(claim, part.answer) for claim in claims)
    return MatchLevel.EXACT in levels


@dataclass
class KeyResolver:
    """Applies `source` to each item of a record, or collects the differences if it is None."""

    source: KeySource | None
    differences: list[tuple[str, KeyDifference]] = field(default_factory=list)

    def resolve_item(self, item: ExamItem, stored: Mapping[str, Any], paper_id: str) -> ExamItem:
        """Return `item` with the answers that apply."""
        for difference in find_key_differences(item, stored):
            part = item.parts_by_name[difference.part.name]
            if self.source is None:
                self.differences.append((paper_id, difference))
            elif self.source is KeySource.RECORDED:
                recorded_part = replace(part, answer=_read_recorded_answer(item, part, difference))
                # A stored answer that is none of the options leaves the letter to decide.
                if not part.options or recorded_part.correct_letters:
                    item = item.with_parts([recorded_part])
            elif part.options and not part.correct_letters:
                raise InputError("no_right_option", value=as_json(part.answer)).with_location(
                    difference.label
                )
        return item

    def raise_if_undecided(self) -> None:
        if self.differences:
            raise KeyMismatchError(self.differences)


def _read_recorded_answer(item: ExamItem, part: Part, difference: KeyDifference) -> Value:
    stored = difference.recorded
    if difference.field == "letter":
        options = dict(zip(ascii_uppercase, part.options, strict=False))
        letters = stored.split(", ")
        if not options.keys() >= set(letters):
            raise InputError("damaged_record", detail=f"letters.{part.name}")
        return wrap_ties([options[letter] for letter in letters])
    try:
        value = get_claim_value(_parse_stored_answer(item, part, stored)[0])
    except IndexError, InputError:
        if not part.input.is_textual:
            raise InputError("damaged_record", detail=f"answers.{part.name}") from None
        value = part.value_type.deserialize_value(stored)
    if not isinstance(value, tuple) or type(part.answer) is tuple:
        return value
    return AnyOf(value) if isinstance(part.answer, AnyOf) else Ties(value)
