"""The interactive form of `stepkey solve KIND`: prompts for the givens and the user's answers."""

from contextlib import suppress
from typing import Any

from stepkey import kinds
from stepkey.cli.common import print_message, print_notices, read_input
from stepkey.errors import InputError
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import PartResult
from stepkey.parsing.files import parse_value
from stepkey.problem.givens import parse_flag
from stepkey.problem.kind import Kind
from stepkey.services.exercise import Solution
from stepkey.services.listing import describe
from stepkey.wording import format_message


def prompt_for_givens(kind_name: str, lang: str) -> dict[str, Any]:
    """Return the givens of the kind `kind_name` that the user enters at prompts in `lang`.

    The givens of the kind's example come first. Other givens without a default are requested
    only while the problem is incomplete. Raises InputError if the kind is unknown.
    """
    kind, descriptions = kinds.find_kind(kind_name), describe(kind_name, lang)["givens"]
    defaults = kind.givens.get_defaults()
    example_keys = [key for key in defaults if key in kind.example]
    givens: dict[str, Any] = {}
    print_message(lang, "solve.intro")
    with suppress(EOFError):
        for key in dict.fromkeys([*example_keys, *defaults]):
            has_default = defaults[key] not in (None, [], {}, "")
            if key in example_keys or has_default or _find_validation_error(kind, givens):
                _prompt_for_given(kind, givens, key, descriptions[key], lang)
        if unset_keys := [key for key in defaults if key not in givens and key not in example_keys]:
            prompt = format_message(lang, "solve.more", names=", ".join(unset_keys))
            while (key := read_input(prompt)) in unset_keys:
                _prompt_for_given(kind, givens, key, descriptions[key], lang)
    return givens


def _prompt_for_given(
    kind: Kind[Any], givens: dict[str, Any], key: str, description: str, lang: str
) -> None:
    """Prompt until the input is empty or valid for `key`, and store a valid one in `givens`."""
    while text := read_input(f"{key} ({description}):"):
        error = _find_validation_error(kind, givens | {key: parse_value(text)})
        if not error or key not in error.locations:
            givens[key] = parse_value(text)
            return
        print_notices([error], lang)


def _find_validation_error(kind: Kind[Any], givens: dict[str, Any]) -> InputError | None:
    """Return the error that `kind` raises for `givens`, or None if they are valid."""
    try:
        kind.read_givens(givens)
    except InputError as error:
        return error
    return None


def grade_user_answers(solution: Solution) -> list[PartResult]:
    """Offer to read an answer to each part of `solution`, and return the graded answers."""
    item, lang = solution.item, solution.lang
    answers: dict[str, str] = {}
    with suppress(EOFError, InputError):
        if parse_flag(read_input(format_message(lang, "solve.check_first"))):
            for part in solution.view.parts:
                while answer := read_input(part.prompt):
                    (result,) = grade_answers(item, {part.name: answer})
                    if not result.error:
                        answers[part.name] = answer
                        break
                    print_notices([result.error], lang)
    return grade_answers(item, answers)
