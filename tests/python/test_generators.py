"""Generators that are written in Python."""

import importlib
import subprocess
import sys
import sysconfig

import numpy as np
import pytest
import sample_generators
from numpy.testing import assert_array_equal
from sample_generators import Scale, Twice

import sylvite as hl

x = hl.Var("x")


@hl.generator()
class Summary:
    with_count = hl.GeneratorParam(False)
    total_type = hl.GeneratorParam(hl.Int(32))

    data = hl.InputBuffer(None, 1)
    ends = hl.OutputBuffer(None, None)
    total = hl.OutputScalar(None)

    def configure(self):
        if self.with_count:
            self.add_output("count", hl.OutputScalar(int))

    def generate(self):
        r = hl.RDom(self.data)
        self.ends[()] = (hl.minimum(self.data[r]), hl.maximum(self.data[r]))
        self.total[()] = hl.sum(hl.cast(self.total_type, self.data[r]))
        if self.with_count:
            self.count[()] = self.data.width()


@pytest.fixture(autouse=True)
def context():
    with hl.GeneratorContext(hl.get_jit_target_from_environment()) as active:
        yield active


def test_a_generator_compiles_to_a_callable(photo, context):
    result = np.empty(photo.shape, np.int32)
    for call, factor in [
        (Scale().compile_to_callable(), 2),
        (Scale(generator_params={"factor": "5", "vectorized": "false"}).compile_to_callable(), 5),
        (hl.create_callable_from_generator(context, "triple"), 3),
    ]:
        call(photo, scaled=result, offset=7)
        assert_array_equal(result, photo.astype(int) * factor + 7)
        with pytest.raises(hl.PipelineError, match="the offset is -1"):
            call(photo, -1, result)


def test_a_generator_calls_another_and_keeps_its_requirements(photo):
    call, result = Twice().compile_to_callable(), np.empty(photo.shape, np.int32)
    call(photo, 7, result)
    assert_array_equal(result, (photo * 2 + 7).astype(int) * 2 + 1)
    with pytest.raises(hl.PipelineError, match="the offset is -1"):
        call(photo, -1, result)


def test_types_and_outputs_can_be_left_to_the_caller(rng):
    data = rng.integers(-999, 999, 50, np.int16)
    values = {"with_count": True, "total_type": "float64"}
    ends, total, count = Summary.call(data, generator_params=values)
    assert [buffer[()] for buffer in ends.realize()] == [data.min(), data.max()]
    assert (total.type(), total.realize()[()], count.realize()[()]) == (
        hl.Float(64),
        data.sum(),
        50,
    )
    call = Summary(generator_params={"data.type": hl.UInt(8)}).compile_to_callable()
    assert [str(argument.type) for argument in call.arguments()] == ["uint8"] * 3 + ["int32"]


@pytest.mark.parametrize(
    ("words", "mistake"),
    [
        ("requires 2 args", lambda image: Scale.call(image)),
        ("at most 2", lambda image: Scale.call(image, 1, 2)),
        ("multiple times", lambda image: Scale.call(image, image=image)),
        ("Unknown input", lambda image: Scale.call(image, gain=1)),
        ("requires an ImageParam", lambda image: Scale.call(1, 1)),
        ("requires a Param", lambda image: Scale.call(image, "1")),
        ("Type mismatch", lambda image: Scale.call(image.astype(int), 1)),
        ("Dimensions mismatch", lambda image: Scale.call(image[0], 1)),
        ("`factor` takes", lambda image: Scale(generator_params={"factor": 1.5})),
        ("named: .*gain", lambda image: Scale(generator_params={"gain": 1}).compile_to_callable()),
        ("explicitly", lambda image: Scale.call(image, 1, generator_params={"image.dim": 3})),
        ("data.type", lambda image: Summary().compile_to_callable()),
        ("only be called from", lambda image: Scale().add_input("more", hl.InputScalar(int))),
        ("already in use", lambda image: hl.generator("scale")(Summary)),
    ],
)
def test_a_mistake_is_explained_at_the_callers_line(photo, words, mistake):
    with pytest.raises(hl.HalideError, match=words) as caught:
        mistake(photo)
    assert str(caught.value).startswith(f"{__file__}:{mistake.__code__.co_firstlineno}: error:")


def run(*words):
    command = [sys.executable, sample_generators.__file__, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_main_is_the_usual_command_line(tmp_path):
    result = run("-g", "scale", "-o", tmp_path, "-e", "static_library,c_header,stmt",
                 "target=arm-64-linux", "factor=77")  # fmt: skip
    assert (result.returncode, result.stderr) == (0, "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["scale.a", "scale.h", "scale.stmt"]
    assert "77" in (tmp_path / "scale.stmt").read_text()
    assert all(word in run("--help").stdout for word in ("twice", "factor=3", "offset"))
    assert " spare " in run("--help", "-g", "twice", "takes_spare=true").stdout


def test_main_fails_with_the_reason_and_no_files(tmp_path):
    result = run("-g", "scale", "-o", tmp_path, "target=host", "vectorized=perhaps")
    assert result.returncode != 0 and "'perhaps'" in result.stderr
    assert "Traceback" not in result.stderr and not list(tmp_path.iterdir())


def test_a_generator_becomes_an_extension_module(photo, tmp_path, monkeypatch):
    emit = ["-e", "static_library,python_extension"]
    assert run("-g", "triple", "-o", tmp_path, *emit, "target=host").returncode == 0
    flags = [
        "-shared",
        "-fPIC",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-I" + sysconfig.get_path("include"),
    ]
    command = ["c++", *flags, "triple.py.cpp", "triple.a", "-o", "triple.so"]
    subprocess.run(command, cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    triple = importlib.import_module("triple").triple

    expected = photo[::-2].astype(int) * 3 + 7
    result, columns = np.empty((12, 37), np.int32), np.empty((37, 12), np.int32, order="F")
    part = hl.Buffer(hl.Int(32), [20, 5]).translated([10, 3])
    for output in (result, columns, part):
        triple(photo[::-2], scaled=output, offset=7)
    assert_array_equal(result, expected)
    assert_array_equal(columns.T, expected)
    assert_array_equal(part, expected[3:8, 10:30])
    for error, words, arguments in [
        (RuntimeError, "the offset is -1", (photo, -1, result)),
        (RuntimeError, "dimensions", (photo[0], 1, result)),
        (ValueError, "`offset`", (photo, 2**31, result)),
        (ValueError, "`image`", (photo.view(np.int8), 1, result)),
        (ValueError, "read-only", (photo, 1, np.broadcast_to(result, result.shape))),
        (TypeError, "takes 3", (photo, 1)),
    ]:
        with pytest.raises(error, match=words):
            triple(*arguments)
