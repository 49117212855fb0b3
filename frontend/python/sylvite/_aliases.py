"""What may be given for each kind of parameter, as the type stubs name it."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsFloat, TypeAlias

from . import _core as hl

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = [
    "ArgumentLike",
    "BufferLike",
    "Coordinates",
    "ExprLike",
    "ExternArgumentLike",
    "FuncLike",
    "LoopLike",
    "PathLike",
    "RVarLike",
    "RangeLike",
    "StageLike",
    "TupleLike",
]

ExprLike: TypeAlias = hl.Operand | SupportsFloat
TupleLike: TypeAlias = hl.Tuple | hl.FuncRef | Sequence[ExprLike]
Coordinates: TypeAlias = ExprLike | Sequence[ExprLike]
RangeLike: TypeAlias = hl.Range | Sequence[ExprLike | None]
RVarLike: TypeAlias = hl.RVar | hl.RDom
LoopLike: TypeAlias = hl.Var | RVarLike | hl.VarOrRVar
FuncLike: TypeAlias = hl.Func | hl.ImageParam
StageLike: TypeAlias = hl.Stage | hl.Func
ArgumentLike: TypeAlias = hl.Argument | hl.Param | hl.OutputImageParam | hl.Parameter | hl.Buffer
ExternArgumentLike: TypeAlias = (
    hl.ExternFuncArgument | hl.Func | hl.OutputImageParam | hl.Buffer | ExprLike
)
PathLike: TypeAlias = str | os.PathLike[str]
# It is quoted so that importing Sylvite does not import NumPy.
BufferLike: TypeAlias = "hl.Buffer | NDArray[Any] | memoryview | bytes | bytearray"
