"""Loads the language-independent word lists and passages that questions are sampled from."""

import tomllib
from functools import cache
from typing import Any

from stepkey.wording import TEMPLATE_DIRECTORY


@cache
def load_data(name: str) -> dict[str, Any]:
    """Return the parsed `data/<name>.toml`. The result is cached, so do not modify it."""
    return tomllib.loads((TEMPLATE_DIRECTORY / "data" / f"{name}.toml").read_text("utf-8"))
