"""Halide's functions that Sylvite lacks. Each says so, where an AttributeError would not."""

from collections.abc import Callable
from typing import Any

from ._errors import refuse

__all__ = ["link_modules", "propagate_adjoints"]


def _lacking(name: str, reason: str) -> Callable[..., Any]:
    return lambda *arguments, **keywords: refuse(f"`{name}` is not supported: {reason}")


link_modules = _lacking("link_modules", "compile each Module, and link the objects")
propagate_adjoints = _lacking("propagate_adjoints", "Sylvite does not take derivatives")
