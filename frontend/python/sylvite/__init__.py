"""A compiler for image and tensor pipelines, with Halide's API: `import sylvite as hl`."""

import os as _os

try:
    from ._core import *
except ImportError as _error:
    raise ImportError(
        f"cannot load Sylvite's compiler: {_error}\n"
        "  help: it uses the system's LLVM 22 and fmt, which on Debian are libllvm22 and libfmt9"
    ) from None

from . import BoundaryConditions as BoundaryConditions
from ._aliases import *
from ._core import __version__ as __version__
from ._generator import *
from ._language import *
from ._ports import *
from ._registry import *
from ._serialization import *
from ._unsupported import *

_ = Var("_")
"""Stands for as many of `_0`, `_1` and so on as a call needs."""
_0, _1, _2, _3, _4, _5, _6, _7, _8, _9 = map(Var.implicit, range(10))


def install_dir() -> str:
    """The prefix of the headers, the library and the CMake package that come with a wheel."""
    return _os.path.dirname(__file__)
