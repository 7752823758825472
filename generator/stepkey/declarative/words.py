"""The wording that a kind file defines: its sentences in each language, and its symbols."""

import re
from collections.abc import Collection

from stepkey import wording
from stepkey.declarative.latex import convert_to_sketch
from stepkey.declarative.prose import parse_prose
from stepkey.declarative.schema import Translated
from stepkey.document.notations import LATEX_SYMBOLS

_GREEK = {command[1:]: sign for sign, command in LATEX_SYMBOLS.items() if sign.isalpha()}


class CustomWording:
    """Wording entries by language, with the same ids as those of the built-in kinds."""

    def __init__(self) -> None:
        self.by_language: dict[str, dict[str, str]] = {lang: {} for lang in wording.LANGUAGES}

    def add_entry(self, entry_id: str, entry: Translated | str) -> None:
        """Store `entry` for every language. A missing translation falls back to the first one."""
        translations = {"": entry} if isinstance(entry, str) else entry
        for lang, entries in self.by_language.items():
            entries[entry_id] = translations.get(lang, next(iter(translations.values())))

    def add_sentence(
        self, entry_id: str, translations: Translated, names: Collection[str] | None
    ) -> None:
        """Store user-written text, in which `names` are the allowed placeholders."""
        self.add_entry(
            entry_id,
            {lang: parse_prose(text, names).sentence for lang, text in translations.items()},
        )

    def add_symbol(self, name: str, latex: str = "") -> None:
        """Store the symbol for `name`, from `latex` if given and otherwise derived from `name`."""
        self.add_entry(f"symbol.{name}", convert_to_sketch(latex.strip("$")) or derive_symbol(name))


def derive_symbol(name: str) -> str:
    """Return the sketch for `name`: mu is μ, x1 has a subscript, total_cost is two words."""
    base, _, subscript = re.sub(r"(?<=[^\W\d_])(\d+)$", r"_\1", name).partition("_")
    base, subscript = _GREEK.get(base, base), subscript.replace("_", " ").strip()
    return (
        f"{base}_[{subscript}]" if subscript and len(base) == 1 else f"{base} {subscript}".strip()
    )
