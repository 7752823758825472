"""Writes a starter exam file."""

from os import PathLike
from pathlib import Path

from stepkey.errors import InputError, OptionName
from stepkey.problem.random_source import generate_seed
from stepkey.storage.file_system import write_new_file
from stepkey.wording import DEFAULT_LANGUAGE, TEMPLATE_DIRECTORY

DEFAULT_STARTER = "quiz"


def new(
    file: str | PathLike[str] = "exam.toml",
    starter: str = DEFAULT_STARTER,
    lang: str = DEFAULT_LANGUAGE,
) -> Path:
    """Write the template `starter` to `file` with a new seed, and return the path.

    Raise InputError if `starter` is unknown or the file exists. An existing file is never replaced,
    because its seed may be the only way to reproduce an exam.
    """
    starters = {
        path.stem: path for path in sorted((TEMPLATE_DIRECTORY / "starters" / lang).glob("*.toml"))
    }
    if starter not in starters:
        raise (
            InputError("not_one_of", value=starter)
            .with_suggestion(starter, starters)
            .with_location(OptionName("starter"))
        )
    path = Path(file) if Path(file).suffix else Path(f"{file}.toml")
    text = starters[starter].read_text("utf-8").replace("seed = 0", f"seed = {generate_seed()}")
    if not write_new_file(path, text.encode()):
        raise InputError("exists").with_location(str(path))
    return path
