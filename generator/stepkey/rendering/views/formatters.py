"""Creates message formatters from the built-in wording and the teacher's overrides."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from stepkey import wording
from stepkey.problem.item import ExamItem
from stepkey.problem.kind import Kind
from stepkey.rendering.text.formatter import MessageFormatter
from stepkey.rendering.text.markup import MarkupFormat
from stepkey.rendering.views.questions import QuestionView

MAX_CACHED_FORMATTERS = 1024


@dataclass
class FormatterSet:
    """The formatters of one language and one markup, created on demand."""

    lang: str
    markup: MarkupFormat
    overrides: Mapping[str, wording.Wording] = frozendict()  # By file stem.

    def __post_init__(self) -> None:
        self._get_formatter = lru_cache(maxsize=MAX_CACHED_FORMATTERS)(self._create_formatter)

    @property
    def page(self) -> MessageFormatter:
        """The formatter for text that belongs to no kind."""
        return self._get_formatter(None, "")

    def get_item_formatter(self, item: ExamItem) -> MessageFormatter:
        return self._get_formatter(item.kind, item.setting)

    def create_view(self, item: ExamItem, number: int = 1) -> QuestionView:
        return QuestionView(item, self.get_item_formatter(item), number)

    def get_kind_formatter(self, kind: Kind[Any]) -> MessageFormatter:
        return self._get_formatter(kind, "")

    def _create_formatter(self, kind: Kind[Any] | None, setting: str) -> MessageFormatter:
        words = self._load_layers("_page")
        if kind:
            # A translation lists only the symbols that differ from the default language.
            symbols = wording.get_section(kind.get_wording(wording.DEFAULT_LANGUAGE), "symbol")
            words |= {f"symbol.{name}": sketch for name, sketch in symbols.items()}
            if kind.words:
                words |= {**kind.get_wording(self.lang), **self._get_overrides(kind.name)}
            else:
                words |= self._load_layers(kind.wording_file or kind.name)
        if setting:
            words |= wording.get_section(words, f"setting.{setting}")
        else:  # User-supplied labels are not translated.
            words = {key: text for key, text in words.items() if not key.startswith("word.")}
        return MessageFormatter(words, self.markup)

    def _load_layers(self, name: str) -> dict[str, str]:
        """Return the merged layers of the wording file `name`, each with its overrides."""
        words: dict[str, str] = {}
        for layer in wording.list_layers(self.lang, name):
            words |= {**wording.load_layer(self.lang, layer), **self._get_overrides(layer)}
        return words

    def _get_overrides(self, name: str) -> wording.Wording:
        return self.overrides.get(name, {})


@cache
def _get_default_formatters(lang: str, markup: MarkupFormat) -> FormatterSet:
    return FormatterSet(lang, markup)


def get_formatters(
    lang: str, markup: MarkupFormat, overrides: wording.WordingOverrides | None = None
) -> FormatterSet:
    """Return the formatters for `lang` and `markup`, with the teacher's `overrides` applied."""
    language_overrides = (overrides or {}).get(lang)
    return (
        FormatterSet(lang, markup, language_overrides)
        if language_overrides
        else _get_default_formatters(lang, markup)
    )
