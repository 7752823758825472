"""Imports the large analyzers of the `language` extra on demand."""

from importlib import import_module
from types import ModuleType

from stepkey.problem import InputError


def import_optional(module_name: str, input_text: str) -> ModuleType:
    """Return the module, or raise `InputError` quoting the `input_text` that requires it."""
    try:
        return import_module(module_name)
    except ImportError:
        raise InputError("needs_extra", text=input_text[:40]) from None
