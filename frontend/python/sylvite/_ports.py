"""What the body of a generator's class declares: parameters, inputs and outputs.

A declaration is shared by every instance of the class. Each instance hides it behind a value, an
ImageParam, a Param or a Func of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, Self, TypeAlias, TypeVar

from ._core import (
    BFloat,
    Bool,
    Buffer,
    Expr,
    Float,
    Func,
    Handle,
    ImageParam,
    Int,
    LoopLevel,
    Operand,
    Param,
    Type,
    UInt,
)
from ._errors import refuse

__all__ = ["GeneratorParam", "InputBuffer", "InputScalar", "OutputBuffer", "OutputScalar"]

_T = TypeVar("_T")
_TypeLike: TypeAlias = Type | type[bool | int | float] | str

_TYPES: dict[object, Type] = {bool: Bool(), int: Int(32), float: Float(32), "handle": Handle()}
_TYPES |= {str(kind(bits)): kind(bits) for kind in (Int, UInt) for bits in (8, 16, 32, 64)}
_TYPES |= {str(each): each for each in (Bool(), BFloat(16), Float(16), Float(32), Float(64))}


def _types_of(given: _TypeLike | Sequence[_TypeLike] | None) -> tuple[Type, ...]:
    if given is None:
        return ()
    if isinstance(given, str) and "," in given:
        given = given.split(",")
    if isinstance(given, list | tuple):
        return tuple(each for part in given for each in _types_of(part))
    if not isinstance(given, Type) and given not in _TYPES:
        refuse(
            f"Expected a Halide Type, but saw: {given!r}", "write one as in `uint8` or `UInt(8)`"
        )
    return (given if isinstance(given, Type) else _TYPES[given],)


def _converted(default: object, value: Any) -> object:
    """The value, which may be text from a command line, as the type of the default."""
    if isinstance(default, bool):
        return {"true": True, "1": True, "false": False, "0": False}[str(value).lower()]
    if isinstance(default, Enum):
        return value if isinstance(value, type(default)) else type(default)[value]
    if isinstance(default, int):
        return int(str(value))
    if isinstance(default, float | str):
        return type(default)(value)
    if isinstance(default, Type):
        return value if isinstance(value, Type) else _TYPES[value]
    if isinstance(default, LoopLevel) and isinstance(value, str):
        return {"root": LoopLevel.root, "inlined": LoopLevel.inlined}[value]()
    if isinstance(value, type(default)):
        return value
    raise TypeError


class GeneratorParam(Generic[_T]):
    """A value that is fixed when the generator runs: a bool, a number, text, an Enum or a Type."""

    def __init__(self, value: _T) -> None:
        self._default = value

    if TYPE_CHECKING:

        def __get__(self, generator: object, owner: object = None) -> _T: ...

    def _parse(self, name: str, value: object) -> object:
        try:
            return _converted(self._default, value)
        except (KeyError, TypeError, ValueError):
            pass
        refuse(f"the GeneratorParam `{name}` takes {self._kind()}, not {value!r}")

    def _kind(self) -> str:
        if isinstance(self._default, Enum):
            return "one of " + ", ".join(type(self._default).__members__)
        return "a value of type " + type(self._default).__name__


@dataclass(frozen=True)
class Port:
    """An input or an output. What its declaration leaves open is empty or None."""

    is_input: bool
    is_buffer: bool
    types: tuple[Type, ...]
    dimensions: int | None

    def __str__(self) -> str:
        types = ", ".join(map(str, self.types)) or "any type"
        count = "any number of" if self.dimensions is None else self.dimensions
        return f"buffer of {types}, {count} dimensions" if self.is_buffer else types

    def is_open(self, field: str) -> bool:
        return not self.types if field == "type" else self.dimensions is None

    def with_setting(self, name: str, field: str, value: Any) -> Self:
        """The port once `name.type` or `name.dim` is set."""
        if field == "type":
            return replace(self, types=_types_of(value))
        if not str(value).isdecimal():
            refuse(f"`{name}.dim` takes a number of dimensions, not {value!r}")
        return replace(self, dimensions=int(value))

    def check(self, name: str, types: Sequence[Type], dimensions: int) -> None:
        if self.types and self.types != tuple(types):
            expected, seen = (", ".join(map(str, each)) for each in (self.types, types))
            refuse(f"Type mismatch for {name}: expected {expected} saw {seen}")
        if self.dimensions not in (None, dimensions):
            refuse(f"Dimensions mismatch for {name}: expected {self.dimensions} saw {dimensions}")

    def new_input(self, name: str) -> ImageParam | Param:
        if len(self.types) != 1 or self.dimensions is None:
            field, what = ("dim", "dimensions have") if self.types else ("type", "type has")
            refuse(
                f"No {what} been specified for {name}.",
                f"give it in the declaration, or set the GeneratorParam `{name}.{field}`",
            )
        if self.is_buffer:
            return ImageParam(self.types[0], self.dimensions, name)
        return Param(self.types[0], name)

    def new_output(self, name: str) -> Func:
        if not self.types or self.dimensions is None:
            return Func(name)
        return Func(self.types, self.dimensions, name)

    def given_input(self, name: str, value: Any) -> ImageParam | Func | Param | Expr:
        """What stands for this input when the generator is called with that value."""
        given = self._image(name, value) if self.is_buffer else self._scalar(name, value)
        dimensions = given.dimensions() if isinstance(given, ImageParam | Func) else 0
        self.check(name, given.types() if isinstance(given, Func) else [given.type()], dimensions)
        return given

    def _image(self, name: str, value: Any) -> ImageParam | Func:
        if isinstance(value, ImageParam | Func):
            return value
        try:
            buffer = value if isinstance(value, Buffer) else Buffer(value)
        except TypeError:
            buffer = None
        if buffer is None:
            refuse(
                f"Input {name} requires an ImageParam or Buffer argument when using call(), "
                f"but saw {value!r}"
            )
        image = ImageParam(buffer.type(), buffer.dimensions(), name)
        image.set(buffer)
        return image

    def _scalar(self, name: str, value: Any) -> Param | Expr:
        if isinstance(value, Operand):
            return value if isinstance(value, Param) else Expr(value)
        if not hasattr(value, "__float__"):
            refuse(
                f"Input {name} requires a Param (or scalar literal) argument when using call(), "
                f"but saw {value!r}"
            )
        return Param(self.types[0] if self.types else Expr(value).type(), name, value)


class InputBuffer(ImageParam):
    """An input image. None leaves the GeneratorParam `name.type` or `name.dim` to be set."""

    def __init__(self, type: _TypeLike | None, dimensions: int | None) -> None:
        self._port = Port(True, True, _types_of(type), dimensions)
        if self._port.types and dimensions is not None:
            super().__init__(self._port.types[0], dimensions)
        else:
            super().__init__()


class InputScalar(Param):
    """An input number."""

    def __init__(self, type: _TypeLike | None) -> None:
        self._port = Port(True, False, _types_of(type), 0)
        super().__init__(self._port.types[0] if self._port.types else Handle())


class OutputBuffer(Func):
    """An output image, which has several types if it is a Tuple. None leaves a part open."""

    def __init__(
        self, types: _TypeLike | Sequence[_TypeLike] | None, dimensions: int | None
    ) -> None:
        self._port = Port(False, True, _types_of(types), dimensions)
        super().__init__(self._port.new_output(""))


class OutputScalar(OutputBuffer):
    """An output of no dimensions, defined as in `output[()] = value`."""

    def __init__(self, types: _TypeLike | Sequence[_TypeLike] | None) -> None:
        super().__init__(types, 0)
