"""Localized help and the top-level `--lang` option."""

import re

import pytest

from stepkey import wording
from stepkey.cli import COMMANDS
from stepkey.cli.localization import get_display_width


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_is_korean_for_any_position_of_lang_option(run, command):
    expected = run(*command, "--help", "--lang", "ko").stdout
    assert run("--lang", "ko", *command, "--help").stdout == expected
    assert run(*command, "--lang=KO", "-h").stdout == expected
    assert expected.startswith("사용법: ")
    assert not re.search("Usage|Options|Arguments|Commands|Show|default", expected)
    assert max(map(get_display_width, expected.splitlines())) <= 80
    assert run(*command, "--help").stdout.startswith("Usage: ")


def test_help_entries_exist_in_both_languages():
    english, korean = (wording.load_wording(lang, "_cli") for lang in ("en", "ko"))
    assert english.keys() == korean.keys()
    assert [key for key, text in korean.items() if not re.search("[가-힣]", text)] == []


def test_top_level_lang_is_the_default_of_the_command(run):
    assert "혼동 행렬" in run("--lang", "ko", "list").stdout
    assert "Confusion matrix" in run("--lang", "ko", "list", "--lang", "en").stdout
    assert "Usage" in run("--lang", "ko", "list", "--lang", "en", "--help").stdout
    assert "--lang" in run("--lang", "fr", "list", status=2).stderr
