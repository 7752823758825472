"""Options that several commands take. Their help texts are in the wording file `_cli.toml`."""

from typing import Annotated, Any

from typer import Option

from stepkey import wording
from stepkey.cli.completion import KEY_SOURCES, LEVELS, STYLES


def create_choice_option(choices: tuple[str, ...]) -> Any:
    """Return an option that displays and completes `choices`.

    Validation is left to the library, whose errors are localized and suggest a value.
    """
    return Option(metavar="|".join(choices), autocompletion=lambda: choices)


LangOption = Annotated[str | None, create_choice_option(wording.LANGUAGES)]
KeyOption = Annotated[str | None, create_choice_option(KEY_SOURCES)]
LevelOption = Annotated[str | None, create_choice_option(LEVELS)]
StyleOption = Annotated[str | None, create_choice_option(STYLES)]
JsonOption = Annotated[bool, Option("--json")]
ForceOption = Annotated[bool, Option("--force")]
SeedOption = Annotated[str | None, Option(metavar="S")]
NumberOption = Annotated[str | None, Option(metavar="N")]  # Parsed by the library.
OutputDirectoryOption = Annotated[str | None, Option("--out", metavar="DIR")]
