"""Generators by name, and the command line that runs them."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar, cast

from . import _core
from ._errors import refuse
from ._generator import Generator, GeneratorContext

__all__ = ["alias", "create_callable_from_generator", "generator", "main"]

_Class = TypeVar("_Class", bound=type)


class _Entry(NamedTuple):
    generator: type[Generator]
    values: Mapping[str, Any]


_registry: dict[str, _Entry] = {}


def _register(name: str, entry: _Entry) -> None:
    def origin(each: _Entry) -> tuple[str, str]:
        return each.generator.__module__, each.generator.__qualname__

    # A notebook runs one definition many times.
    if name in _registry and origin(_registry[name]) != origin(entry):
        refuse(f"The Generator name {name} is already in use.")
    _registry[name] = entry


def generator(name: str = "") -> Callable[[_Class], _Class]:
    """Makes a class a Generator. By default it has the class's name, after any module's."""
    if not isinstance(name, str):
        refuse("`generator` takes a name", "write `@generator()`, with the parentheses")

    def decorate(cls: _Class) -> _Class:
        module = "" if cls.__module__ == "__main__" else cls.__module__ + "."
        members = {key: getattr(cls, key) for key in ("__module__", "__qualname__", "__doc__")}
        members["_name"] = name or module + cls.__name__
        made = type(
            cls.__name__, (cls,) if issubclass(cls, Generator) else (cls, Generator), members
        )
        _register(members["_name"], _Entry(made, {}))
        return cast(_Class, made)

    return decorate


def alias(**values_by_name: Mapping[str, Any]) -> Callable[[_Class], _Class]:
    """Gives a generator more names, each with its own values of GeneratorParams."""

    def decorate(cls: _Class) -> _Class:
        if not issubclass(cls, Generator):
            refuse("`@alias` must come above `@generator`")
        for name, values in values_by_name.items():
            _register(name, _Entry(cls, values))
        return cls

    return decorate


def _create(
    name: str, context: _core._GeneratorContext, values: Mapping[str, Any] = {}
) -> Generator:
    if name not in _registry:
        refuse(f"there is no generator `{name}`", "there are: " + (", ".join(_registry) or "none"))
    entry = _registry[name]
    with GeneratorContext(context.target(), context.autoscheduler_params()):
        return entry.generator(generator_params={**entry.values, **values})


def create_callable_from_generator(
    context: GeneratorContext | _core.Target, name: str, generator_params: Mapping[str, Any] = {}
) -> _core.Callable:
    """Compiles the generator of that name just in time."""
    given = GeneratorContext(context) if isinstance(context, _core.Target) else context
    return _create(name, given, generator_params).compile_to_callable()


def main() -> None:
    """Runs the command line of a generator, on `sys.argv`. It exits if that fails."""
    sys.stdout.flush()
    if status := _core._run_command_line(sys.argv, list(_registry), _create):
        sys.exit(status)
