"""Reads the teacher's own wording from a template directory, for the record to keep."""

from pathlib import Path

from stepkey import wording
from stepkey.errors import add_error_location
from stepkey.exams.exam import Exam
from stepkey.parsing.files import parse_toml, read_text


def read_wording_overrides(template_directory: Path | None, exam: Exam) -> wording.WordingOverrides:
    """Return the entries of each wording file in `template_directory` that `exam` uses."""
    overrides: dict[str, dict[str, wording.Wording]] = {}
    for lang in wording.LANGUAGES if template_directory else ():
        assert template_directory
        paths = sorted((template_directory / "wording" / lang).glob("*.toml"))
        used_stems = _list_wording_files(exam, lang) if paths else ()
        for path in (path for path in paths if path.stem in used_stems):
            source = read_text(path)
            with add_error_location(str(path)):
                overrides.setdefault(lang, {})[path.stem] = wording.extract_entries(
                    parse_toml(source)
                )
    return overrides


def _list_wording_files(exam: Exam, lang: str) -> set[str]:
    stems = set(wording.list_layers(lang, "_page"))
    for kind in {question.kind for question in exam.questions}:
        stems.update(
            [kind.name] if kind.words else wording.list_layers(lang, kind.wording_file or kind.name)
        )
    return stems
