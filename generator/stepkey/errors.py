"""The error that users see, with its location, its cause and an optional suggestion."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from stepkey import wording

MAX_LISTED_CHOICES = 24
OwnWording = Callable[[str], wording.Wording]  # Returns a kind's wording in a language.
# C0 and C1 controls except tab and newline, and the controls that reorder bidirectional text.
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_control_characters(text: str) -> str:
    """Return `text` with each control character replaced by its Python escape sequence."""
    return CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


class ErrorLocation:
    """A position that is translated when formatted, such as `ErrorLocation("question", 3)`."""

    def __init__(self, unit: str, position: object) -> None:
        self.unit, self.position = unit, position


class OptionName(str):
    """The name of a function's option, as a location or a detail. The CLI shows it as a flag."""

    __slots__ = ()


type Location = tuple[str | ErrorLocation, ...]


def format_locations(locations: Iterable[str | ErrorLocation], lang: str) -> str:
    """Return the non-empty `locations` in `lang`, separated by commas."""
    text = ", ".join(
        wording.format_message(lang, f"place.{location.unit}", at=location.position)
        if isinstance(location, ErrorLocation)
        else location
        for location in locations
        if location
    )
    return escape_control_characters(text)


class InputError(Exception):
    """Raised for invalid input.

    `code` names an entry under [error] in the kind's wording or in `_messages`, and `details` fill
    its placeholders.
    """

    def __init__(self, code: str, /, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self.details = details
        self.locations: list[str | ErrorLocation] = []
        self.own_wording: OwnWording | None = None
        self.suggestion = ""
        self.hint = ""
        self.choices: list[str] = []

    def with_location(self, *locations: str | ErrorLocation) -> InputError:
        """Return this error, with `locations` prepended to its own."""
        self.locations[:0] = locations
        return self

    def with_hint(self, code: str) -> InputError:
        """Return this error, with the [error] message `code` to follow its cause."""
        self.hint = code
        return self

    def rename_options(self, rename: Callable[[str], str]) -> None:
        """Replace each OptionName among the locations and details by `rename(name)`."""
        self.locations = [
            rename(location) if isinstance(location, OptionName) else location
            for location in self.locations
        ]
        self.details = {
            key: rename(value) if isinstance(value, OptionName) else value
            for key, value in self.details.items()
        }

    def with_suggestion(self, text: str, choices: Iterable[str], cutoff: float = 0.6) -> InputError:
        """Return this error, suggesting the one of `choices` that is most similar to `text`.

        If none has a similarity of at least `cutoff`, the message lists the choices instead.
        """
        self.choices = list(dict.fromkeys(choices))
        matches = get_close_matches(text.lower(), self.choices, n=1, cutoff=cutoff)
        self.suggestion = matches[0] if matches else ""
        return self

    def format_cause(self, lang: str) -> str:
        """Return the cause and the hint in `lang`, with control characters escaped."""
        hint = f" {wording.format_message(lang, f'error.{self.hint}')}" if self.hint else ""
        return escape_control_characters(self._format_cause(lang) + hint)

    def _format_cause(self, lang: str) -> str:
        details = dict(self.details)
        if isinstance(location := details.get("location"), tuple):
            details["location"] = format_locations(location, lang)
        key = f"error.{self.code}"
        kind_wording = self.own_wording(lang) if self.own_wording else {}
        template = kind_wording.get(key) or wording.load_wording(lang, "_messages")[key]
        cause = template.format(**details)
        if self.code == "missing":
            description = kind_wording.get(f"given.{self.details['name']}")
            if description:
                return f"{cause.removesuffix('.')}: {description}."
        if self.suggestion:
            return f"{cause} {wording.format_message(lang, 'did_you_mean', name=self.suggestion)}"
        if self.choices:
            names = self.choices[:MAX_LISTED_CHOICES]
            if len(self.choices) > MAX_LISTED_CHOICES:
                names.append("…")
            return f"{cause} {wording.format_message(lang, 'choose_from', names=', '.join(names))}"
        return cause

    def format_message(self, lang: str) -> str:
        """Return the locations and the cause in `lang`."""
        parts = format_locations(self.locations, lang), self.format_cause(lang)
        return ": ".join(part for part in parts if part)

    def __str__(self) -> str:
        return self.format_message(wording.DEFAULT_LANGUAGE)


@contextmanager
def add_error_location(
    *locations: str | ErrorLocation, own_wording: OwnWording | None = None
) -> Iterator[None]:
    """Prepend `locations` to any InputError raised in the body.

    `own_wording` is attached to the error unless it already has one.
    """
    try:
        yield
    except InputError as error:
        error.own_wording = error.own_wording or own_wording
        raise error.with_location(*locations) from None
