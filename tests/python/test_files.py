"""Compiling ahead of time, and serialization."""

import ctypes
import inspect
import re
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sylvite as hl

x, xo, xi = hl.vars("x xo xi")
image, gain = hl.ImageParam(hl.Int(32), 1, "image"), hl.Param(hl.Int(32), "gain")


@pytest.fixture
def scaled():
    f = hl.Func("scaled")
    f[x] = image[x] * gain
    return f.split_aligned(x, xo, xi, 4, 1, hl.TailStrategy.GuardWithIf)


def test_an_object_file_is_a_c_function(scaled, rng, tmp_path):
    scaled.compile_to_file(tmp_path / "scale", [image, gain], "scale")
    assert "int scale(" in (tmp_path / "scale.h").read_text()
    subprocess.run(["cc", "-shared", "scale.o", "-o", "scale.so"], cwd=tmp_path, check=True)
    data = rng.integers(-99, 99, 30, np.int32)
    buffers = hl.Buffer(data), hl.Buffer(hl.Int(32), [30])
    source, result = (ctypes.c_void_p(b._get_raw_halide_buffer_t()) for b in buffers)
    assert ctypes.CDLL(tmp_path / "scale.so").scale(source, 3, result) == 0
    assert_array_equal(buffers[1], data * 3)


def test_each_kind_of_file_is_written(scaled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inputs, arm = [image, gain], hl.Target("arm-64-linux")
    scaled.compile_to_assembly("a.s", inputs, arm)
    scaled.compile_to_lowered_stmt("a.html", inputs, hl.StmtOutputFormat.HTML)
    scaled.compile_to({hl.OutputFileType.llvm_assembly: tmp_path / "a.ll"}, inputs, "a", arm)
    scaled.compile_to_module(inputs, "a").compile({hl.OutputFileType.bitcode: "a.bc"})
    scaled.compile_to_multitarget_static_library(
        "a", inputs, [arm.with_feature(hl.TargetFeature.ARMDotProd), arm]
    )
    hl.compile_standalone_runtime("runtime.o", arm)
    marks = {"a.s": b"ret", "a.html": b"<html", "a.ll": b"aarch64", "a.bc": b"BC"}
    for name, mark in {
        **marks,
        "a.a": b"!<arch>",
        "a.h": b"int scaled(",
        "runtime.o": b"ELF",
    }.items():
        assert mark in (tmp_path / name).read_bytes(), name


def test_a_saved_pipeline_loads_with_new_or_given_inputs(scaled, rng, tmp_path):
    data = rng.integers(-99, 99, 30, np.int32)
    saved, parameters = hl.serialize_pipeline(hl.Pipeline(scaled), get_params=True)
    hl.serialize_pipeline(hl.Pipeline(scaled), tmp_path / "scaled.hlpipe")
    assert parameters["gain"].same_as(gain.parameter())
    for source in (saved, tmp_path / "scaled.hlpipe"):
        inputs = hl.deserialize_parameters(source)
        inputs["image"].set_buffer(data)
        inputs["gain"] = hl.Param(hl.Int(32), "gain", 5).parameter()
        assert_array_equal(hl.deserialize_pipeline(source, inputs).realize([30]), data * 5)
    with pytest.raises(hl.CompileError, match=re.escape(__file__)):
        hl.deserialize_pipeline(saved[:-9])


def test_remarks_name_the_line_of_the_script(tmp_path, capfd):
    sparse = hl.Func("sparse")
    sparse[x] = image[x * 9]
    sparse.print_remarks()
    assert capfd.readouterr().err == ""
    sparse.vectorize(x, 8)
    line = inspect.currentframe().f_lineno - 1
    sparse.print_remarks()
    printed = capfd.readouterr().err
    assert printed.startswith(f"{__file__}:{line}: remark: `x` of `sparse` gathers from `image`")
    sparse.compile_to({hl.OutputFileType.remarks: tmp_path / "remarks"}, [image], "sparse")
    assert (tmp_path / "remarks").read_text() == printed
