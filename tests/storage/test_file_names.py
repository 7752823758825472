"""Conversion of student names to safe, unique file names."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stepkey.storage.file_names import MAX_NAME_BYTES, to_safe_name, to_safe_names


@pytest.mark.parametrize(
    "text",
    ["प्रिया शर्मा", "สมศักดิ์ ใจดี", "முருகன்", "مُحَمَّد", "علی\u200cرضا", "ශ්\u200dරී", "Ọlọ́run", "김민준"],
)
def test_name_retains_combining_marks_and_joiners(text):
    assert to_safe_name(text) == unicodedata.normalize("NFC", text).replace(" ", "-")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("../a_b\\c:d", "a-b-c-d"),
        ("❤️ Ann\u202e", "Ann"),
        ("\u0301", "untitled"),
        ("CON", "CON-"),
        ("a" * 47 + " b", "a" * 47),
        ("प्रि" * 60, "प्रि" * 16),
        ("a" + "\u0331" * 500, "untitled"),
    ],
)
def test_name_is_sanitized_and_truncated_at_grapheme_boundary(text, expected):
    assert to_safe_name(text) == expected


@given(st.text(st.characters(categories=["L", "M", "P", "Z", "C"]), min_size=40, max_size=300))
def test_name_fits_byte_limit_and_has_no_path_syntax(text):
    name = to_safe_name(text)
    assert 0 < len(name.encode()) <= MAX_NAME_BYTES
    assert set(name).isdisjoint('/\\.:*?"<>|\0 ')


def test_names_are_unique_ignoring_case():
    assert to_safe_names(["Ann", "ann", "Ann 2"]) == ["Ann", "ann-2", "Ann-2-2"]
