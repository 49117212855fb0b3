"""Saves a pipeline with its schedule. `deserialize_pipeline` loads it."""

from typing import Literal, overload

from . import _core
from ._aliases import PathLike
from ._core import Parameter, Pipeline

__all__ = ["serialize_pipeline"]


@overload
def serialize_pipeline(
    pipeline: Pipeline, *, get_params: Literal[False] | None = None
) -> bytes: ...
@overload
def serialize_pipeline(
    pipeline: Pipeline, *, get_params: Literal[True]
) -> tuple[bytes, dict[str, Parameter]]: ...
@overload
def serialize_pipeline(
    pipeline: Pipeline, filename: PathLike, *, get_params: Literal[False] | None = None
) -> None: ...
@overload
def serialize_pipeline(
    pipeline: Pipeline, filename: PathLike, *, get_params: Literal[True]
) -> dict[str, Parameter]: ...
def serialize_pipeline(
    pipeline: Pipeline, filename: PathLike | None = None, *, get_params: bool | None = None
) -> object:
    """Writes a file, or else returns bytes. `get_params` also returns the inputs by name."""
    if filename is None:
        data, parameters = _core._serialize(pipeline)
        return (data, parameters) if get_params else data
    parameters = _core._serialize_to_file(pipeline, filename)
    return parameters if get_params else None
