"""The functions of the language that take any number of arguments, or Tuples as well as Exprs."""

from collections.abc import Callable, Sequence, Sized
from functools import reduce
from typing import Any, overload

from . import _core
from ._aliases import ExprLike, TupleLike
from ._core import Expr, Func, FuncRef, Operand, Var
from ._errors import refuse

__all__ = [
    "evaluate",
    "evaluate_may_gpu",
    "funcs",
    "lambda_func",
    "max",
    "memoize_tag",
    "min",
    "mux",
    "print",
    "print_when",
    "require",
    "select",
    "vars",
]


def _words(names: str) -> list[str]:
    return names.replace(",", " ").split()


def vars(names: str) -> tuple[Var, ...]:
    """A Var for each name. Spaces or commas part them."""
    return tuple(map(Var, _words(names)))


def funcs(names: str) -> tuple[Func, ...]:
    """A Func for each name. Spaces or commas part them."""
    return tuple(map(Func, _words(names)))


def lambda_func(*variables_then_value: Any) -> Func:
    """A Func of these Vars, or with none given, of the implicit variables in the value."""
    if not variables_then_value:
        raise ValueError("lambda_func() must have at least 1 argument")
    *variables, value = variables_then_value
    func = Func()
    func[variables or Var("_")] = value
    return func


def _fold(name: str, pair: Callable[[Any, Any], Expr], values: Sequence[ExprLike]) -> Expr:
    if len(values) < 2:
        raise ValueError(f"{name}() must have at least 2 arguments")
    return reduce(lambda rest, value: pair(value, rest), values[-3::-1], pair(*values[-2:]))


def min(*values: ExprLike) -> Expr:
    """The least of two or more values. An int counts as an int32."""
    return _fold("min", _core._min, values)


def max(*values: ExprLike) -> Expr:
    """The greatest of two or more values. An int counts as an int32."""
    return _fold("max", _core._max, values)


def _is_tuple(value: object) -> bool:
    if isinstance(value, FuncRef):
        return len(value) > 1
    return isinstance(value, Sized) and not isinstance(value, Operand | str)


def _by_component(
    function: Callable[..., Expr], choosers: Sequence[Any], values: Sequence[Any]
) -> Expr | tuple[Expr, ...]:
    """Calls `function(choosers, values)`, once for each component if the values are Tuples."""
    if not any(map(_is_tuple, [*choosers, *values])):
        return function(choosers, values)
    sizes = {len(value) if _is_tuple(value) else 0 for value in values}
    sizes |= {len(chooser) for chooser in choosers if _is_tuple(chooser)}
    if len(sizes) > 1:
        refuse("cannot choose between values that are not all Tuples of one size")
    if len(set(map(_is_tuple, choosers))) > 1:
        refuse("select() on Tuples may not mix Expr and Tuple for the condition elements.")
    return tuple(
        function([c[i] if _is_tuple(c) else c for c in choosers], [v[i] for v in values])
        for i in range(sizes.pop())
    )


def _select(conditions: Sequence[ExprLike], values: Sequence[Any]) -> Expr:
    result: Expr = values[-1]
    for condition, value in zip(conditions[::-1], values[-2::-1], strict=True):
        result = _core._select(condition, value, result)
    return result


@overload
def select(condition: ExprLike, value: ExprLike, /, *rest: ExprLike) -> Expr: ...  # type: ignore[overload-overlap]
@overload
def select(
    condition: ExprLike | TupleLike, value: TupleLike, /, *rest: ExprLike | TupleLike
) -> tuple[Expr, ...]: ...
def select(*arguments: Any) -> Expr | tuple[Expr, ...]:
    """The value after the first condition that holds, or else the last value."""
    if len(arguments) < 3:
        raise ValueError("select() must have at least 3 arguments")
    if len(arguments) % 2 == 0:
        raise ValueError("select() must have an odd number of arguments")
    return _by_component(_select, arguments[:-1:2], [*arguments[1::2], arguments[-1]])


@overload
def mux(index: ExprLike, values: TupleLike) -> Expr: ...  # type: ignore[overload-overlap]
@overload
def mux(index: ExprLike, values: Sequence[TupleLike]) -> tuple[Expr, ...]: ...
def mux(index: ExprLike, values: Any) -> Expr | tuple[Expr, ...]:
    """The value at that index, or the last one if the index is out of range."""
    choices = [values[i] for i in range(len(values))] if _is_tuple(values) else list(values)
    return _by_component(lambda at, parts: _core._mux(at[0], parts), [index], choices)


def _printable(parts: Sequence[ExprLike | str]) -> list[ExprLike]:
    return [Expr(part) if isinstance(part, str) else part for part in parts]


def print(*values: ExprLike | str) -> Expr:
    """Gives the first value, and writes a line of them all to `sys.stdout` when it is computed."""
    return _core._print(_printable(values))


def print_when(condition: ExprLike, *values: ExprLike | str) -> Expr:
    """The same as `print`, but it writes only where the condition holds."""
    return _core._print_when(condition, _printable(values))


def require(condition: ExprLike, value: ExprLike, *message: ExprLike | str) -> Expr:
    """Gives the value where the condition holds. Elsewhere the pipeline fails."""
    return _core._require(condition, _printable([value, *message]))


def memoize_tag(result: ExprLike, *keys: ExprLike) -> Expr:
    """The result. A memoized Func takes it to depend on the parameters in the keys alone."""
    return _core._memoize_tag(result, keys)


def evaluate(expr: ExprLike | TupleLike) -> Any:
    """Compiles and runs an expression that uses no Var. A Tuple gives a tuple."""
    func = Func("evaluated")
    func[()] = expr
    result = func.realize()
    values = tuple(buffer[()] for buffer in (result if func.outputs() > 1 else [result]))
    return values if _is_tuple(expr) else values[0]


evaluate_may_gpu = evaluate
