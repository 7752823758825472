"""Checks that each InputError call supplies every placeholder of its message."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

from stepkey import wording

SOURCE_DIRECTORY = Path(__file__).parents[1] / "generator" / "stepkey"
# The wording file of each module whose error code has different messages in several files.
WORDING_FILE_BY_SITE = {
    ("kinds/algebra/am_gm/statement.py", "not_a_condition"): "am-gm",
    ("kinds/algebra/sequence/parser.py", "not_a_condition"): "sequence",
    ("kinds/metrics/_classes.py", "impossible"): "micro-macro",
    ("kinds/metrics/_trial.py", "impossible"): "_cells",
}


def extract_literal_codes(node: ast.expr) -> list[str]:
    """Return the string literals that `node` evaluates to, for both branches of a conditional."""
    match node:
        case ast.Constant(value=str(code)):
            return [code]
        case ast.IfExp(body=body, orelse=orelse):
            return extract_literal_codes(body) + extract_literal_codes(orelse)
    return []


def iterate_error_calls(tree: ast.AST) -> Iterator[tuple[str, ast.Call]]:
    """Yield the code and the node of each InputError call that has a literal code."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(
                func=ast.Name(id="InputError") | ast.Attribute(attr="InputError"), args=[first, *_]
            ):
                yield from ((code, node) for code in extract_literal_codes(first))


@cache
def collect_error_calls() -> list[tuple[str, str, ast.Call]]:
    """Return the module path, the code and the node of each InputError call in the source."""
    return [
        (path.relative_to(SOURCE_DIRECTORY).as_posix(), code, call)
        for path in sorted(SOURCE_DIRECTORY.rglob("*.py"))
        if "InputError(" in (source := path.read_text("utf-8"))
        for code, call in iterate_error_calls(ast.parse(source))
    ]


@cache
def load_placeholders(lang: str) -> dict[str, dict[str, set[str]]]:
    """Return the placeholder names of each error message, by code and then by file stem."""
    placeholders: dict[str, dict[str, set[str]]] = {}
    for path in (wording.TEMPLATE_DIRECTORY / "wording" / lang).glob("*.toml"):
        for code, text in wording.get_section(wording.load_layer(lang, path.stem), "error").items():
            names = {name for _, name, _, _ in Formatter().parse(text) if name}
            placeholders.setdefault(code, {})[path.stem] = names
    return placeholders


@pytest.mark.parametrize("lang", wording.LANGUAGES)
def test_error_calls_supply_every_placeholder(lang: str) -> None:
    assert collect_error_calls()
    failures = []
    for module, code, call in collect_error_calls():
        site = f"{module}:{call.lineno}: {code}"
        names_by_file = load_placeholders(lang).get(code, {})
        if stem := WORDING_FILE_BY_SITE.get((module, code)):
            names_by_file = {stem: names_by_file[stem]}
        if not names_by_file:
            failures.append(f"{site} has no message")
        supplied_names = {keyword.arg for keyword in call.keywords}
        if None in supplied_names:  # The keys of `**details` are unknown statically.
            continue
        failures += [
            f"{site} omits {sorted(missing_names)} of {stem}.toml"
            for stem, names in names_by_file.items()
            if (missing_names := names - supplied_names)
        ]
    assert failures == []


@pytest.mark.parametrize("lang", sorted(set(wording.LANGUAGES) - {wording.DEFAULT_LANGUAGE}))
def test_translations_have_the_same_placeholders(lang: str) -> None:
    assert load_placeholders(lang) == load_placeholders(wording.DEFAULT_LANGUAGE)
