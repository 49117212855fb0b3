"""Expressions and definitions, as Python writes them."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sylvite as hl

x, y = hl.vars("x y")


def values_of(expression, count):
    return np.asarray(hl.lambda_func(x, expression).realize([count]))


@pytest.mark.parametrize(
    "formula",
    [
        lambda a, b: a + b * 3 - 7,
        lambda a, b: 100 - a // b + a % b,
        lambda a, b: 1000 // b + 1000 % b - -a,
        lambda a, b: (a & b) + (a | 5) + (9 ^ b) + ~a,
        lambda a, b: (a << 3) + (a >> 2) + (1 << b) + (4096 >> b) + (a >> b),
        lambda a, b: a**2,
        lambda a, b: (a < b) ^ (a >= 3) | (b < 7) & (a != b) | ~(a <= 0) & (b == 2),
    ],
)
def test_integer_operators_agree_with_numpy(rng, formula):
    a, b = rng.integers(-99, 99, 50, np.int32), rng.integers(1, 12, 50, np.int32)
    result = values_of(formula(hl.Buffer(a)[x], hl.Buffer(b)[x]), 50)
    assert_array_equal(result, formula(a, b), strict=True)


def test_float_operators_and_functions_agree_with_numpy(rng):
    a = rng.uniform(0.5, 9, 50).astype(np.float32)
    e = hl.Buffer(a)[x]
    result = values_of(e // 0.25 + 3 / e + 2**e + hl.sqrt(e) * hl.atan2(e, 2), 50)
    assert_allclose(result, a // 0.25 + 3 / a + 2**a + np.sqrt(a) * np.arctan2(a, 2), rtol=1e-5)


def test_an_int_takes_the_type_of_the_other_operand():
    byte = hl.u8(x)
    for e in (byte + 1, 2 * byte, byte >> 1, byte & np.int64(3), np.int64(3) * byte):
        assert e.type() == hl.UInt(8)
    assert hl.max(byte, 1).type() == hl.Int(32)
    with pytest.raises(hl.HalideError, match="300"):
        byte + 300


def test_numbers_become_literals_of_the_usual_types():
    numbers = (True, np.True_, 1, np.uint8(1), 2**31, 2**63, 0.5, np.float32(0.1))
    assert [str(hl.Expr(n).type()) for n in numbers] == (
        ["bool", "bool", "int32", "int32", "int64", "uint64", "float32", "float32"]
    )
    with pytest.raises(hl.HalideError, match="64 bits"):
        hl.Expr(2**64)


def test_a_float_that_is_rounded_warns_unless_it_is_cast():
    with pytest.warns(RuntimeWarning, match="0.1") as caught:
        hl.max(x, 0.1)
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert hl.evaluate((hl.f64(0.1), hl.f32(0.1) + 0.5)) == (0.1, np.float32(0.1) + 0.5)
        with pytest.raises(RuntimeWarning):
            x * 0.1


def test_a_numpy_scalar_on_the_left_gives_an_expr():
    f, r = hl.lambda_func(x, x), hl.RDom([(0, 3)])
    for operand in (x, f[x], r, r.x, hl.Param(hl.Int(32))):
        assert isinstance(np.float32(2) * operand, hl.Expr)


def test_an_expr_has_no_truth_value():
    with pytest.raises(ValueError, match="cannot be converted to a bool"):
        bool(x > 1)
    assert x != None and not x == None  # noqa: E711, SIM201


def test_updating_operators_first_define_the_identity(rng):
    data = rng.integers(0, 8, 100, np.int32)
    r = hl.RDom(hl.Buffer(data))
    counts, product = hl.funcs("counts product")
    counts[hl.clamp(hl.Buffer(data)[r], 0, 7)] += 1
    product[x] = product[x] * (x + 2)
    product[x] -= counts[x]
    assert_array_equal(product.realize([8]), np.arange(2, 10) - np.bincount(data))


def test_adding_to_a_named_call_leaves_its_func_alone():
    f = hl.lambda_func(x, x)
    total = f[x]
    total += 1
    assert isinstance(total, hl.Expr) and not f.has_update_definition()


def test_tuples_are_defined_updated_and_unpacked():
    f, g = hl.funcs("f g")
    f[x] = (x, x * 0.5)
    f[x] += (1, 2.0)
    f[x] += f[x]
    f[x][0] = f[x][0] + 1
    whole, half = f[x]
    g[x] = hl.select(x < 2, (half, whole), x < 3, hl.mux(x, [(1.0, 2), (3.0, 4)]), (0.0, 0))
    first, second = g.realize([4])
    assert_array_equal(first, [4, 5, 3, 0])
    assert_array_equal(second, [3, 5, 4, 0])


def test_reductions_agree_with_numpy(photo):
    image = hl.Buffer(photo)
    r = hl.RDom([(0, image.width())])
    r.where(r % 2 == 0)
    f = hl.Func()
    f[y] = (hl.sum(hl.u32(image[r, y])), hl.maximum(image[r, y]), hl.argmin(image[r, y])[0])
    total, greatest, place = f.realize([image.height()])
    assert_array_equal(total, photo[:, ::2].sum(1))
    assert_array_equal(greatest, photo[:, ::2].max(1))
    assert_array_equal(place, 2 * photo[:, ::2].argmin(1))


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("repeat_edge", "edge"),
        ("repeat_image", "wrap"),
        ("mirror_image", "symmetric"),
        ("mirror_interior", "reflect"),
        ("constant_exterior", "constant"),
    ],
)
def test_boundary_conditions_pad_as_numpy_does(photo, name, mode):
    extend = getattr(hl.BoundaryConditions, name)
    value = [0] if mode == "constant" else []
    image = hl.ImageParam(hl.UInt(8), 2)
    image.set(hl.Buffer(photo))
    whole = [(0, 37), (0, 23)]
    for f in (
        extend(image, *value),
        extend(image.get(), *value),
        extend(image.in_(), *value, whole),
    ):
        padded = hl.lambda_func(x, y, f[x - 4, y - 4]).realize([45, 31])
        assert_array_equal(padded, np.pad(photo, 4, mode))


def test_implicit_variables_stand_for_the_other_dimensions(photo):
    f = hl.Func()
    f[hl._] = hl.Buffer(photo)[hl._] / 2
    assert [var.name() for var in f.args()] == [hl._0.name(), hl._1.name()]
    assert_array_equal(f.realize([37, 23]), photo // 2)


def test_an_extern_stage_is_defined_from_python_values():
    f = hl.Func()
    f.define_extern("fill", [hl.lambda_func(x, x), 3, 1.5], hl.Int(8), [x])
    assert f.is_extern() and f.extern_function_name() == "fill" and f.type() == hl.Int(8)


def test_targets_and_types_compare_and_print_as_in_halide():
    target = hl.Target(hl.TargetOS.Linux, hl.TargetArch.X86, 64, [hl.TargetFeature.AVX2])
    assert target == hl.Target("x86-64-linux-avx2") != hl.Target()
    assert target.natural_vector_size(hl.Float(32)) == 8
    assert {hl.UInt(8): 1}[hl.Int(8).with_code(hl.TypeCode.UInt)] == 1
    assert [repr(each) for each in (x, x + 1, hl.Func("f"), hl.Bool(), target)] == [
        "<halide.Var 'x'>",
        "<halide.Expr of type int32: (x + 1)>",
        "<halide.Func 'f'>",
        "<halide.Type bool>",
        "<halide.Target x86-64-linux-avx2>",
    ]


def test_an_object_with_a_length_and_an_index_is_a_tuple():
    class Complex:
        def __init__(self, real, imaginary):
            self.real, self.imaginary = real, imaginary

        def __len__(self):
            return 2

        def __getitem__(self, index):
            return self.imaginary if index else self.real

    f, g = hl.funcs("f g")
    f[x] = Complex(x, 7)
    g[x] = hl.select(x == 0, Complex(hl.mux(1, Complex(4, 5)), 6), f[x])
    assert [np.asarray(part).tolist() for part in g.realize([2])] == [[5, 1], [6, 7]]


def test_spaces_or_commas_part_the_names_of_vars():
    assert [v.name() for v in hl.vars("x, y,c  t")] == ["x", "y", "c", "t"]
