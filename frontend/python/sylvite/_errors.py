"""Raises errors in the form that the compiler does."""

from typing import NoReturn

from . import _core


def refuse(message: str, help: str = "") -> NoReturn:
    """Raises a CompileError that names the user's line."""
    raise _core.CompileError(_core._located(message + (f"\n  help: {help}" if help else "")))
