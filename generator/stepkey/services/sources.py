"""Classifies the source arguments of commands as kinds, an exam or a record."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from stepkey import kinds
from stepkey.errors import InputError
from stepkey.exams.exam import Exam, open_exam, read_exam

PathName = str | PathLike[str]
Source = PathName | Mapping[str, Any]

DEFAULT_KINDS = ("confusion-matrix", "token-type", "means", "naive-bayes", "micro-macro", "am-gm")


def is_exam_file(source: Source) -> bool:
    """Return whether `source` is a path object, or a string with a dot or a slash.

    A kind's title with such punctuation inside it, as in `최대/최소`, is a file only if it exists.
    """
    if not isinstance(source, str):
        return isinstance(source, PathLike)
    if not any(character in source for character in "./\\"):
        return False
    is_title = re.fullmatch(r"\w.*\w", source) and kinds.resolve_title(source)
    return not is_title or Path(source).exists(follow_symlinks=False)


def get_record_path(sources: Sequence[Source]) -> Path | None:
    """Return the path of the record if `sources` is a single JSON file, otherwise None."""
    is_record = len(sources) == 1 and str(sources[0]).lower().endswith(".json")
    return Path(str(sources[0])) if is_record else None


def read_exam_from_sources(sources: Sequence[Source], options: Mapping[str, Any]) -> Exam:
    """Return the exam that `sources` specify, or one of DEFAULT_KINDS if there are none.

    Raise InputError if an exam file is combined with other sources.
    """
    if len(sources) == 1 and isinstance(sources[0], Mapping):
        return read_exam(sources[0], options)
    files = [source for source in sources if is_exam_file(source)]
    if files and len(sources) == 1:
        return open_exam(Path(str(files[0])), options)
    for file in files:  # Only kind files can be combined with other sources.
        exam = open_exam(Path(str(file)))
        if len(exam.questions) > 1 or not exam.own_kinds:
            raise InputError("one_file").with_location(str(file))
    table: dict[str, Any] = {"question": [{"kind": str(kind)} for kind in sources or DEFAULT_KINDS]}
    try:
        return read_exam(table if sources else table | {"level": "rising"}, options)
    except InputError as error:
        del error.locations[:2]  # "question 2, kind" would refer to a file that does not exist.
        raise
