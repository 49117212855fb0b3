"""Reads and writes image files through the `imageio` package, as planar arrays.

A planar array has the axes (channel, y, x), so as a Buffer it is indexed `[x, y, c]`.
"""

from typing import Any, TypeVar

import imageio.v2
import numpy as np
from numpy.typing import NDArray

from ._core import Buffer

__all__ = ["copy_to_interleaved", "copy_to_planar", "imread", "imwrite", "is_interleaved"]

_Image = TypeVar("_Image", Buffer, NDArray[Any])


def is_interleaved(im: _Image) -> bool:
    """Whether it has three axes, and the last is short enough to be the channels."""
    shape = np.asarray(im).shape
    return len(shape) == 3 and shape[2] <= 4


def _copy(im: _Image, source: int, destination: int) -> _Image:
    array = np.asarray(im)
    copy = (np.moveaxis(array, source, destination) if array.ndim == 3 else array).copy()
    return Buffer(copy) if isinstance(im, Buffer) else copy


def copy_to_planar(im: _Image) -> _Image:
    """A copy, with the channels as its first axis if they were its last."""
    return _copy(im, 2 if is_interleaved(im) else 0, 0)


def copy_to_interleaved(im: _Image) -> _Image:
    """A copy, with the channels as its last axis."""
    return _copy(im, 2 if is_interleaved(im) else 0, 2)


def imread(uri: Any, format: Any = None, **options: Any) -> NDArray[Any]:
    """The image as a planar array, or with the axes (y, x) if it is grey."""
    return copy_to_planar(np.asarray(imageio.v2.imread(uri, format, **options)))


def imwrite(uri: Any, im: _Image, format: Any = None, **options: Any) -> Any:
    """Writes an array or a Buffer that is planar, interleaved or grey."""
    return imageio.v2.imwrite(uri, np.asarray(copy_to_interleaved(im)), format, **options)
