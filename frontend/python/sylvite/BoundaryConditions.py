"""Funcs that extend an image beyond its edges.

`bounds` has a min and an extent for each dimension, or two Nones to leave that dimension alone. By
default they are the image's own.
"""

from collections.abc import Sequence
from typing import TypeAlias

from . import _core
from ._aliases import BufferLike, ExprLike, FuncLike, RangeLike, TupleLike
from ._core import Buffer, Func, ImageParam
from ._errors import refuse

__all__ = ["constant_exterior", "mirror_image", "mirror_interior", "repeat_edge", "repeat_image"]

_Image: TypeAlias = "FuncLike | BufferLike"
_Bounds: TypeAlias = Sequence[RangeLike] | None


def _bounded(image: _Image, bounds: _Bounds) -> tuple[Func, Sequence[RangeLike]]:
    if isinstance(image, Func):
        if bounds is None:
            refuse(
                f"the Func `{image.name()}` has no edges of its own",
                "give its bounds, as in `repeat_edge(f, [(0, width), (0, height)])`",
            )
        return image, bounds
    source = image if isinstance(image, ImageParam | Buffer) else Buffer(image)
    own = [(source.dim(d).min(), source.dim(d).extent()) for d in range(source.dimensions())]
    return Func(source), own if bounds is None else bounds


def repeat_edge(f: _Image, bounds: _Bounds = None) -> Func:
    """1 1 | 1 2 3 | 3 3"""
    return _core._repeat_edge(*_bounded(f, bounds))


def repeat_image(f: _Image, bounds: _Bounds = None) -> Func:
    """2 3 | 1 2 3 | 1 2"""
    return _core._repeat_image(*_bounded(f, bounds))


def mirror_image(f: _Image, bounds: _Bounds = None) -> Func:
    """2 1 | 1 2 3 | 3 2"""
    return _core._mirror_image(*_bounded(f, bounds))


def mirror_interior(f: _Image, bounds: _Bounds = None) -> Func:
    """3 2 | 1 2 3 | 2 1"""
    return _core._mirror_interior(*_bounded(f, bounds))


def constant_exterior(f: _Image, exterior: ExprLike | TupleLike, bounds: _Bounds = None) -> Func:
    """v v | 1 2 3 | v v"""
    func, region = _bounded(f, bounds)
    values = (
        exterior if isinstance(exterior, Sequence | _core.Tuple | _core.FuncRef) else [exterior]
    )
    return _core._constant_exterior(func, values, region)
