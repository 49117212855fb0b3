"""Buffers, and the memory that they share with arrays."""

import array
import gc
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sylvite as hl
import sylvite.imageio

x, y = hl.vars("x y")


def copier(element):
    """A Callable that copies any layout to any other."""
    image = hl.ImageParam(element, 2, "image")
    f = hl.lambda_func(x, y, image[x, y])
    for buffer in (image, f.output_buffer()):
        buffer.dim(0).set_stride(hl.Expr())
    return f.compile_to_callable([image])


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]
)
def test_a_buffer_and_its_array_are_one_memory(rng, dtype):
    data = rng.integers(0, 2 if dtype == "?" else 100, (3, 5)).astype(dtype)
    buffer = hl.Buffer(data)
    assert (buffer.width(), buffer.height(), buffer[4, 1]) == (5, 3, data[1, 4])
    buffer[0, 2] = 1
    assert data[2, 0] == 1
    view = np.asarray(buffer)
    assert np.shares_memory(view, data)
    assert_array_equal(view, data, strict=True)
    buffer.fill(1)
    assert buffer.all_equal(1) and not buffer.all_equal(0) and data.all()


@pytest.mark.parametrize(
    "view",
    [
        lambda a: a[2:19:3, 1::2],
        lambda a: a[::-1, ::-2],
        lambda a: a.T,
        lambda a: np.broadcast_to(a[:, :1], (23, 9)),
        lambda a: a[:0],
    ],
)
def test_strided_arrays_are_read_and_written_in_place(photo, view):
    source = view(photo)
    height, width = source.shape
    assert_array_equal(hl.Func(hl.Buffer(source)).realize([width, height]), source)
    canvas = np.zeros((2 * width, height), np.uint8)
    copier(hl.UInt(8))(source, canvas[::-2].T)
    assert_array_equal(canvas[::-2].T, source)
    assert not canvas[::2].any()


def test_a_pipeline_sees_later_changes_to_an_array(photo):
    f = hl.Func(hl.Buffer(photo))
    f.realize([37, 23])
    photo[5, 7] ^= 0xFF
    assert f.realize([37, 23])[7, 5] == photo[5, 7]


def test_axes_are_reversed_unless_asked(photo):
    assert hl.Buffer(photo, reverse_axes=False)[3, 30] == photo[3, 30]
    assert_array_equal(hl.Buffer(photo).reverse_axes(), photo.T)


def test_other_objects_with_the_buffer_protocol_are_buffers():
    assert hl.Buffer(b"abc")[1] == ord("b")
    assert hl.Buffer(array.array("f", [1, 2.5]))[1] == 2.5
    assert bytes(hl.Buffer(b"abcd").cropped(0, 1, 2)) == b"bc"


def test_an_array_lives_as_long_as_anything_that_reads_it(photo):
    data = photo.copy()
    alive = weakref.ref(data)
    f = hl.Func(hl.Buffer(data).sliced(1, 4))
    del data
    gc.collect()
    assert alive() is not None
    assert_array_equal(f.realize([37]), photo[4])
    del f
    assert alive() is None


def test_an_array_keeps_memory_that_its_buffer_gives_up():
    buffer = hl.Buffer(hl.Int(32), [1 << 20])
    buffer.fill(7)
    view = np.asarray(buffer)
    buffer.deallocate()
    with pytest.raises(hl.HalideError, match="no memory"):
        buffer[0]
    del buffer
    assert (view == 7).all()


def test_a_read_only_array_is_an_input_but_never_written(photo):
    photo.flags.writeable = False
    result = np.empty_like(photo)
    copy = copier(hl.UInt(8))
    copy(photo, result)
    assert_array_equal(result, photo)
    buffer = hl.Buffer(photo).cropped(0, 0, 9)
    assert not np.asarray(buffer).flags.writeable
    for write in (
        lambda: copy(result, photo),
        lambda: hl.Func(hl.Buffer(result)).realize(buffer),
        lambda: buffer.fill(0),
        lambda: buffer.copy_from(result),
        lambda: buffer.__setitem__((0, 0), 1),
    ):
        with pytest.raises(hl.HalideError, match="read-only"):
            write()
    buffer.copy().fill(0)


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (np.zeros(3, complex), "format"),
        (np.zeros(3, ">i4"), "byte order"),
        (np.zeros(3, object), "format"),
        (np.zeros(3, "u1,i4")["f1"], "aligned"),
        (np.broadcast_to(np.uint8(0), 1 << 31), "31 bits"),
    ],
)
def test_an_array_that_cannot_be_viewed_is_refused(data, problem):
    with pytest.raises(ValueError, match=problem):
        hl.Buffer(data)


def test_views_keep_their_coordinates_and_check_them(photo):
    part = hl.Buffer(photo).cropped([(5, 10), (2, 3)]).translated(1, 100)
    assert (part.left(), part.top(), part[6, 103]) == (5, 102, photo[3, 6])
    assert_array_equal(part.transposed(0, 1).embedded(0), photo[2:5, 5:15].T[..., None])
    points = []
    part.sliced(0, 5).for_each_element(points.append)
    assert points == [[102], [103], [104]]
    for reach in (lambda: part[4, 102], lambda: part[5, 105], lambda: part.crop(0, 5, 11)):
        with pytest.raises(IndexError):
            reach()
    with pytest.raises(hl.HalideError, match="256 does not fit"):
        part[5, 102] = 256


def test_images_are_planar_once_read(rng, tmp_path):
    planar = rng.integers(0, 256, (3, 20, 30), np.uint8)
    sylvite.imageio.imwrite(tmp_path / "noise.png", hl.Buffer(planar))
    assert_array_equal(sylvite.imageio.imread(tmp_path / "noise.png"), planar)
    assert_array_equal(sylvite.imageio.copy_to_interleaved(planar), planar.transpose(1, 2, 0))
