"""Encoding detection for text files."""

from pathlib import Path

import pytest

from stepkey.errors import InputError
from stepkey.parsing.files import read_text

CSV_TEMPLATE = "student,name,paper,1a\n1,{},A," + "0.75,3/4," * 20


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        *((name, "utf-8 utf-8-sig utf-16 cp949") for name in ("중간고사", "김민준", "한똠방")),
        *((name, "utf-8 utf-16 cp1252") for name in ("Zoë Müller", "O’Brien")),
        *(
            (text, "utf-8 utf-16")
            for text in ("−4", "√2", "m²", "Ángel Núñez", "∛2", "√3≈1.73×10⁻¹", "🙂")
        ),
    ],
)
def test_encoding_is_detected_in_mostly_ascii_text(text, encodings):
    for encoding in encodings.split():
        for content in (CSV_TEMPLATE.format(text), f'title = "{text}"'):
            Path("file").write_bytes(content.encode(encoding))
            assert read_text(Path("file")) == content, encoding


def test_utf8_is_detected_after_long_ascii_prefix():
    text = "a,b\n" * 100_000 + "−"
    Path("file").write_text(text, "utf-8")
    assert read_text(Path("file")) == text


@pytest.mark.parametrize("text", ["", "a,+AGE-b", "a\n~{abcd~}\n", "a,b\n\x1b[2Jx,y\n"])
def test_ascii_is_not_decoded_as_escape_encoding(text):
    Path("file").write_text(text, "utf-8")
    assert read_text(Path("file")) == text


def test_binary_file_is_rejected():
    Path("file").write_bytes(bytes(range(256)) * 4)
    with pytest.raises(InputError, match="not text"):
        read_text(Path("file"))
