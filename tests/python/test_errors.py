"""An error names the line of the script that is at fault."""

import re

import numpy as np
import pytest

import sylvite as hl

PRELUDE = """\
x, y = hl.vars("x y")
f, g, undefined = hl.funcs("f g undefined")
image = hl.ImageParam(hl.Int(32), 1, "image")
f[x] = x
"""

MISTAKES = [
    ("300 does not fit", "small = hl.u8(x)\nsmall + 300  # here"),
    ("needs a bool", "a = x + 1\nhl.select(a, 1, 2)  # here"),
    ("cannot choose", "hl.select(x > 0, (1, 2), (1, 2, 3))  # here"),
    ("1 dimension", "g[x] = f[x, y]  # here"),
    ("`undefined`", "g[x] = undefined[x] + 1  # here"),
    ("`undefined`", "hl.sqrt(undefined[x] * 2)  # here"),
    ("`y`", "g[x] = x + y  # here"),
    ("`y`", "f.reorder(x, y)  # here"),
    ("not supported", "f.gpu_tile(x, y, 8)  # here"),
    ("no edges", "hl.BoundaryConditions.repeat_edge(f)  # here"),
    ("bounds for 2", "hl.BoundaryConditions.repeat_edge(f, [(0, 1), (0, 1)])  # here"),
    ("nonsense", "hl.Target('nonsense')  # here"),
    ("1.5 does not fit `p`", "hl.Param(hl.Int(8), 'p').set(1.5)  # here"),
    ("no dimension 3", "hl.Buffer(hl.Int(8), [1]).dim(3)  # here"),
    ("cannot vectorize", "f.vectorize(x)  # here\nf.realize([9])"),
    ("`g`", "g[x] = x\nf.compute_at(g, x)  # here\nhl.lambda_func(x, f[x]).realize([9])"),
    ("`p` has no value", "p = hl.Param(hl.Int(8), 'p')\nhl.lambda_func(x, p).realize([9])  # here"),
    ("too small", "g[x] = hl.require(x > 3, x, 'too small')\ng.realize([9])  # here"),
    ("nowhere", "f.compile_to_object('/nowhere/f.o', [])  # here"),
    ("not supported", "hl.propagate_adjoints(f)  # here"),
]


@pytest.mark.parametrize(("words", "mistake"), MISTAKES)
def test_an_error_names_its_line(words, mistake):
    script = PRELUDE + mistake
    line = script[: script.index("# here")].count("\n") + 1
    with pytest.raises(hl.HalideError, match=re.escape(words)) as caught:
        exec(compile(script, "script.py", "exec"), {"hl": hl})
    assert str(caught.value).startswith(f"script.py:{line}: error: ")
    assert not re.search(r"\.(cpp|h):\d", str(caught.value))


def test_a_read_out_of_bounds_names_the_definition_that_makes_it():
    script = PRELUDE + "g[x] = image[x + 1]\nimage.set(np.zeros(9, np.int32))\ng.realize([9])"
    with pytest.raises(hl.PipelineError, match=r"script.py:5\b"):
        exec(compile(script, "script.py", "exec"), {"hl": hl, "np": np})


def test_help_is_spelled_for_python():
    with pytest.raises(hl.CompileError, match=re.escape("`i32(e)`")):
        hl.popcount(1.5)
    with pytest.raises(hl.CompileError, match=re.escape("`blur[x, y] = ...`")):
        hl.Func("blur").realize([3])
    with pytest.raises(hl.PipelineError, match=re.escape("BoundaryConditions.repeat_edge")):
        hl.Func(hl.Buffer(np.zeros(2))).realize([3])


def test_an_input_that_is_unset_or_of_numpys_default_type_is_explained():
    image = hl.ImageParam(hl.Float(32), 1, "image")
    copy = hl.lambda_func(image[hl._])
    with pytest.raises(hl.PipelineError, match=re.escape("`image.set(buffer)`")):
        copy.realize([3])
    with pytest.raises(hl.PipelineError, match="float32, and is given a buffer of float64"):
        copy.compile_to_callable([image])(np.zeros(3), np.zeros(3, np.float32))


def test_an_argument_of_the_wrong_kind_is_a_type_error():
    x = hl.Var()
    f = hl.lambda_func(x, x)
    for mistake in (
        lambda: x + "text",
        lambda: f.reorder(x, 3),
        lambda: f.realize(9),
        lambda: f[x:],
        lambda: list(f),
        lambda: hl.u8("text"),
        lambda: hl.Buffer([1, 2]),
    ):
        with pytest.raises(TypeError):
            mistake()
