"""Realizations, Callables, printing and threads."""

import contextlib
import io
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sylvite as hl

x, y = hl.vars("x y")


def brightener():
    image, offset = hl.ImageParam(hl.UInt(8), 2, "image"), hl.Param(hl.UInt(8), "offset")
    bright = hl.Func("bright")
    bright[x, y] = image[x, y] + offset
    return image, offset, bright


def test_parameters_are_read_at_each_realization(photo):
    image, offset, bright = brightener()
    image.set(photo)
    result = np.empty_like(photo)
    for amount in (3, np.int64(200)):
        offset.set(amount)
        assert bright.realize(result) is None
        assert_array_equal(result, photo + np.uint8(amount))


def test_a_callable_takes_arguments_in_order_or_by_name(photo):
    image, offset, bright = brightener()
    call = bright.compile_to_callable([image, offset])
    first, second = np.empty_like(photo), hl.Buffer(hl.UInt(8), [37, 23])
    call(photo, 5, first)
    call(hl.Buffer(photo), bright=second, offset=5)
    assert_array_equal(first, photo + 5)
    assert_array_equal(second, photo + 5)
    for words, arguments, named in [
        ("exactly 3", (photo, 5), {}),
        ("at most 3", (photo, 5, first, first), {}),
        ("multiple times", (photo, 5, first), {"offset": 5}),
        ("Unknown argument 'gain'", (photo, 5, first), {"gain": 5}),
        ("offset was not specified", (photo,), {"bright": first}),
        ("does not fit `offset`", (photo, 256, first), {}),
        ("`image` needs a Buffer", (5, 5, first), {}),
        ("`image`.* type", (photo.view(np.int8), 5, first), {}),
    ]:
        with pytest.raises(hl.HalideError, match=words):
            call(*arguments, **named)


def test_bounds_queries_find_the_region_that_is_read():
    image = hl.ImageParam(hl.Int(16), 1)
    f = hl.lambda_func(x, image[2 * x + 1])
    query = hl.Buffer.make_bounds_query(hl.Int(16), [0])
    f.compile_to_callable([image])(query, np.empty(5, np.int16))
    f.infer_input_bounds([5])
    for buffer in (query, image.get()):
        assert (buffer.left(), buffer.right()) == (1, 9)


def test_a_requirement_stops_the_pipeline():
    count = hl.Param(hl.Int(32), "count", 4)
    pipeline = hl.Pipeline(hl.lambda_func(x, x + count))
    pipeline.add_requirement(count < 5, "count is", count)
    assert pipeline.realize([2])[1] == 5
    count.set(7)
    with pytest.raises(hl.PipelineError, match="count is 7"):
        pipeline.realize([2])


def test_print_writes_to_sys_stdout_from_every_thread():
    f = hl.lambda_func(x, hl.print_when(x % 2 == 0, x, "is even"))
    with contextlib.redirect_stdout(io.StringIO()) as text:
        f.parallel(x).realize([100])
    assert sorted(text.getvalue().splitlines()) == sorted(f"{n} is even" for n in range(0, 100, 2))


def test_an_error_in_printing_is_raised_after_the_run():
    closed = io.StringIO()
    closed.close()
    with contextlib.redirect_stdout(closed), pytest.raises(ValueError, match="closed"):
        hl.evaluate(hl.print(1))


@pytest.mark.parametrize("step", ["compile_jit", "realize", "call"])
def test_other_threads_run_while_a_pipeline_compiles_or_runs(step):
    r = hl.RDom([(0, 3_000_000)])
    f = hl.lambda_func(x, hl.sum(hl.sqrt(r + x)))
    call, result = f.compile_to_callable([]), np.empty(8, np.float32)
    if step == "realize":
        f.compile_jit()
    work = {"compile_jit": f.compile_jit, "realize": lambda: f.realize(result)}
    gate, witness = threading.Lock(), []
    gate.acquire()
    thread = threading.Thread(target=lambda: witness.append(gate.acquire()))
    thread.start()
    # With so long an interval, the other thread runs only if this one gives up the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        gate.release()
        work.get(step, lambda: call(result))()
        assert witness
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_share_a_callable(rng):
    image, offset, bright = brightener()
    call = bright.parallel(y).compile_to_callable([image, offset])
    photos = rng.integers(0, 256, (64, 50, 60), np.uint8)
    results = np.empty_like(photos)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(call, photos, range(64), results))
    assert_array_equal(results, photos + np.arange(64, dtype=np.uint8)[:, None, None])
