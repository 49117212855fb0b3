"""The base of generators: classes that make a pipeline from parameters that a build chooses."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextvars import ContextVar
from enum import Enum
from typing import Any, ClassVar, Self

from . import _core
from ._aliases import ExprLike
from ._core import AutoschedulerParams, Callable, Func, ImageParam, Param, Pipeline, Target, Type
from ._errors import refuse
from ._ports import GeneratorParam, InputBuffer, InputScalar, OutputBuffer, Port

__all__ = ["Generator", "GeneratorContext", "active_generator_context"]

_contexts: ContextVar[tuple["GeneratorContext", ...]] = ContextVar("contexts", default=())
_generating: ContextVar["Generator | None"] = ContextVar("generating", default=None)


class GeneratorContext(_core._GeneratorContext):
    """The target of the generators that are made or called inside its `with` block."""

    def __enter__(self) -> Self:
        _contexts.set((*_contexts.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _contexts.set(_contexts.get()[:-1])


def active_generator_context() -> GeneratorContext:
    if not _contexts.get():
        refuse(
            "There is no active GeneratorContext",
            "use the generator inside `with GeneratorContext(target):`",
        )
    return _contexts.get()[-1]


class Generator(ABC):
    """Define `generate`, and decorate the class with `@generator()`, which adds this base."""

    _name: ClassVar[str] = ""

    def __init__(self, generator_params: Mapping[str, Any] = {}) -> None:
        if not isinstance(generator_params, Mapping):
            refuse("generator_params must be a dict")
        self._context = active_generator_context()
        self._parameters: dict[str, GeneratorParam[Any]] = {}
        self._ports: dict[str, Port] = {}
        self._settings: dict[str, object] = {}
        self._requirements: list[tuple[ExprLike, tuple[ExprLike | str, ...]]] = []
        self._is_configuring = False
        self._pipeline: Pipeline | None = None

        members = {k: v for base in reversed(type(self).__mro__) for k, v in vars(base).items()}
        for name, member in members.items():
            if isinstance(member, GeneratorParam | InputBuffer | InputScalar | OutputBuffer):
                self._declare(name, member)
        for name, value in generator_params.items():
            self._set_value(name, value)

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self).get("_parameters", ()) or name in vars(self).get("_ports", ()):
            raise AttributeError(f"Invalid write to field '{name}'")
        super().__setattr__(name, value)

    # What a generator defines.

    def configure(self) -> None:  # noqa: B027 (it is optional)
        """May call `add_input` and `add_output`, once the GeneratorParams are known."""

    @abstractmethod
    def generate(self) -> None:
        """Defines and schedules the outputs."""

    def allow_out_of_order_inputs_and_outputs(self) -> bool:
        """Whether an input may be declared after an output with no warning."""
        return False

    # What it uses.

    def context(self) -> GeneratorContext:
        return self._context

    def target(self) -> Target:
        return self._context.target()

    def autoscheduler(self) -> AutoschedulerParams:
        return self._context.autoscheduler_params()

    def using_autoscheduler(self) -> bool:
        return bool(self.autoscheduler().name)

    def natural_vector_size(self, type: Type) -> int:
        return self.target().natural_vector_size(type)

    def add_input(self, name: str, io: InputBuffer | InputScalar) -> None:
        self._add("add_input", name, io, isinstance(io, InputBuffer | InputScalar))

    def add_output(self, name: str, io: OutputBuffer) -> None:
        self._add("add_output", name, io, isinstance(io, OutputBuffer))

    def add_requirement(self, condition: ExprLike, *message: ExprLike | str) -> None:
        """Checks a condition on the inputs before anything is computed."""
        self._requirements.append((condition, message))

    # What is done with it.

    def compile_to_callable(self) -> Callable:
        self._build_pipeline()  # Here an error keeps its traceback.
        return _core._compile_generator(self, self._context)

    @classmethod
    def call(cls, *args: Any, generator_params: Mapping[str, Any] = {}, **kwargs: Any) -> Any:
        """Runs the generator on these inputs. The result is a Func, or a tuple of several."""
        generator = cls(generator_params=generator_params)
        generator._configure()
        for name, value in generator._match_inputs(args, kwargs).items():
            vars(generator)[name] = generator._ports[name].given_input(name, value)
        outputs = generator._generate()
        if (outer := _generating.get()) is not None:
            outer._requirements += generator._requirements
        elif generator._requirements:
            warnings.warn("Funcs from call() do not check `add_requirement`", stacklevel=2)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    # The steps, in order. Those that the C++ side calls are in generators.cpp.

    def _declare(self, name: str, member: Any) -> None:
        if hasattr(Generator, name) or name in self._parameters or name in self._ports:
            refuse(f"the generator `{self._name}` cannot declare `{name}`: the name is taken")
        if isinstance(member, GeneratorParam):
            self._parameters[name] = member
            vars(self)[name] = member._default
        else:
            self._ports[name] = member._port

    def _set_value(self, name: str, value: object) -> None:
        if name == "target":
            refuse("the target is not a GeneratorParam", "give it in the GeneratorContext")
        if name in self._parameters:
            vars(self)[name] = self._parameters[name]._parse(name, value)
        else:
            self._settings[name] = value  # It may be for a port that `configure` adds.

    def _apply_settings(self, name: str) -> None:
        port = self._ports[name]
        for field in ("type", "dim"):
            if (value := self._settings.pop(f"{name}.{field}", None)) is None:
                continue
            if not port.is_open(field):
                refuse(
                    f"Cannot set the GeneratorParam {name}.{field} for {self._name} because the "
                    "value is explicitly specified in the Python source."
                )
            port = port.with_setting(name, field, value)
        self._ports[name] = port
        if not port.is_input:
            vars(self)[name] = port.new_output(name)
        elif not port.is_open("type") and not port.is_open("dim"):
            vars(self)[name] = port.new_input(name)

    def _add(self, method: str, name: str, member: object, is_right_kind: bool) -> None:
        if not self._is_configuring:
            refuse(f"`{method}` can only be called from `configure`")
        if not is_right_kind:
            refuse(f"`{method}` cannot add {member!r}")
        self._declare(name, member)
        self._apply_settings(name)

    def _configure(self) -> None:
        kinds = [port.is_input for port in self._ports.values()]
        if (
            kinds != sorted(kinds, reverse=True)
            and not self.allow_out_of_order_inputs_and_outputs()
        ):
            warnings.warn(
                f"the generator `{self._name}` declares an input after an output, but its compiled "
                "function takes all of the inputs first",
                stacklevel=3,
            )
        for name in self._ports:
            self._apply_settings(name)
        self._is_configuring = True
        with self._context:
            self.configure()
        self._is_configuring = False
        if self._settings:
            refuse(
                f"Generator {self._name} has no GeneratorParam(s) named: {list(self._settings)}",
                "it has " + (", ".join(item for item, _ in self._describe("parameters")) or "none"),
            )

    def _names(self, is_input: bool) -> list[str]:
        return [name for name, port in self._ports.items() if port.is_input == is_input]

    def _match_inputs(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        names = self._names(is_input=True)
        if len(args) > len(names):
            refuse(
                f"Generator '{self._name}' allows at most {len(names)} positional args, "
                f"but {len(args)} were specified."
            )
        given = dict(zip(names, args, strict=False))
        for name in kwargs:
            if name not in names:
                refuse(f"Unknown input '{name}' specified via keyword argument.")
            if name in given:
                refuse(f"Input {name} specified multiple times.")
        given |= kwargs
        if len(given) < len(names):
            refuse(
                f"Generator '{self._name}' requires {len(names)} args, "
                f"but {len(given)} were specified."
            )
        return given

    def _generate(self) -> list[Func]:
        outer = _generating.set(self)
        try:
            with self._context:
                self.generate()
        finally:
            _generating.reset(outer)
        outputs: dict[str, Func] = {name: vars(self)[name] for name in self._names(is_input=False)}
        for name, func in outputs.items():
            if not func.defined():
                refuse(f"Output '{name}' was not defined.")
            self._ports[name].check(name, func.types(), func.dimensions())
        return list(outputs.values())

    def _build_pipeline(self) -> Pipeline:
        if self._pipeline is None:
            self._configure()
            for name in self._names(is_input=True):
                if name not in vars(self):
                    vars(self)[name] = self._ports[name].new_input(name)
            self._pipeline = Pipeline(self._generate())
            for condition, message in self._requirements:
                self._pipeline.add_requirement(condition, *message)
        return self._pipeline

    def _input_arguments(self) -> list[ImageParam | Param]:
        return [vars(self)[name] for name in self._names(is_input=True)]

    def _describe(self, part: str) -> list[tuple[str, str]]:
        """An item and its detail for each of the "parameters", "inputs" or "outputs"."""
        if part != "parameters":
            return [(name, str(self._ports[name])) for name in self._names(part == "inputs")]
        lines = []
        for name, parameter in self._parameters.items():
            value = vars(self)[name]
            lines.append(
                (f"{name}={value.name if isinstance(value, Enum) else value}", parameter._kind())
            )
        for name, port in self._ports.items():
            fields = {"type": "as in uint8", "dim": "a number of dimensions"}
            lines += [(f"{name}.{f}", detail) for f, detail in fields.items() if port.is_open(f)]
        return lines
