"""Lists the available kinds and describes each one."""

from typing import Any

from stepkey import kinds, wording
from stepkey.errors import InputError
lazy from stepkey.rendering.text.markup import PLAIN
lazy from stepkey.rendering.views.formatters import get_formatters


def list_kinds(lang: str = wording.DEFAULT_LANGUAGE) -> list[dict[str, str]]:
    """Return the name, title and family of each built-in and installed kind.

    If an installed kind fails to load, its title is the error message.
    """
    titles = {
        name: (wording.read_title(lang, name), family)
        for name, family in kinds.list_builtin_kinds().items()
    }
    for name in kinds.list_installed_kinds():
        try:
            titles[name] = kinds.find_kind(name).get_wording(lang)["title"], "installed"
        except InputError as error:
            titles[name] = error.format_cause(lang), "installed"
    return [
        {"kind": name, "title": title, "family": family} for name, (title, family) in titles.items()
    ]


def describe(name: str, lang: str = wording.DEFAULT_LANGUAGE) -> dict[str, Any]:
    """Return the givens, parts, levels, settings, mistakes and example of the kind `name`.

    Raise InputError if the kind is unknown or has no forms.
    """
    kind = kinds.find_kind(name)
    if not kind.forms:
        raise InputError("unknown_kind", name=name)
    formatter = get_formatters(lang, PLAIN).get_kind_formatter(kind)
    return {
        "kind": kind.name,
        "title": formatter.format_message("title"),
        "givens": {
            given: formatter.format_message(f"given.{given}")
            for given in kind.givens.get_defaults()
        },
        "parts": list(kind.askable_ids),
        "levels": [
            {
                "level": form.level,
                "form": form.name,
                "task": formatter.format_message(f"form.{form.name}"),
            }
            for form in kind.forms
        ],
        "settings": kind.settings,
        "mistakes": {
            mistake: formatter.format_message(f"mistake.{mistake}")
            for mistake in wording.get_section(formatter.words, "mistake")
        },
        "example": dict(kind.example),
    }
