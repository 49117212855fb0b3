"""Each directive reaches the compiler with its arguments in the right places."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sylvite as hl

x, y, xo, yo, xi, yi, u = hl.vars("x y xo yo xi yi u")
GUARD = hl.TailStrategy.GuardWithIf


def lowered(f):
    return str(f.compile_to_module(f.infer_arguments(), "f"))


SCHEDULES = {
    "split": lambda p, f: f.split(x, xo, xi, 8, tail=GUARD).reorder(xi, y, xo).unroll(xi),
    "split_aligned": lambda p, f: f.split_aligned(x, xo, xi, 4, align=3, tail=GUARD),
    "tile": lambda p, f: f.tile(x, y, xo, yo, xi, yi, 8, 4).fuse(xo, yo, u).parallel(u),
    "tile_lists": lambda p, f: f.tile([x, y], [xi, yi], [8, 4]).reorder([yi, xi]),
    "tile_aligned": lambda p, f: f.tile_aligned(x, y, xi, yi, 4, 2, 1, 1, GUARD),
    "vectorize": lambda p, f: f.rename(x, u).vectorize(u, 8).parallel(y, 2),
    "partition": lambda p, f: f.never_partition(x, y),
    "level": lambda p, f: p.compute_at(hl.LoopLevel(f, y)),
    "bound": lambda p, f: f.bound(x, 0, 37),
    "in": lambda p, f: p.in_(f).compute_at(f, y),
    "clone_in": lambda p, f: p.clone_in([f]).compute_root(),
    "specialize": lambda p, f: f.specialize(f.output_buffer().width() > 8).vectorize(x, 8),
}

# These change nothing unless the producer is stored.
OF_STORED = {
    "store_root": lambda p, f: p.store_root(),
    "fold_storage": lambda p, f: p.fold_storage(y, 4),
    "hoist_storage": lambda p, f: p.hoist_storage_root(),
    "async": lambda p, f: p.async_(),
    "ring_buffer": lambda p, f: p.ring_buffer(2),
    "store_in": lambda p, f: p.store_in(hl.MemoryType.Stack),
    "reorder_storage": lambda p, f: p.reorder_storage(y, x),
    "align_storage": lambda p, f: p.align_storage(y, 8),
    "align_bounds": lambda p, f: p.align_bounds(x, 4),
    "memoize": lambda p, f: p.memoize(),
    "prefetch": lambda p, f: f.prefetch(p, x, x, 2),
}


@pytest.mark.parametrize("name", [*SCHEDULES, *OF_STORED])
def test_a_schedule_changes_the_loops_and_not_the_result(photo, name):
    edge = hl.BoundaryConditions.repeat_edge(hl.Buffer(photo))
    across, blur = hl.funcs("across blur")
    across[x, y] = hl.u16(edge[x, y]) + edge[x + 1, y]
    blur[x, y] = across[x, y] + across[x, y + 1]
    if name in OF_STORED:
        across.compute_at(blur, y)
    if name == "ring_buffer":
        across.hoist_storage_root().async_()
    before = lowered(blur)
    (SCHEDULES | OF_STORED)[name](across, blur)
    assert lowered(blur) != before
    padded = np.pad(photo, (0, 1), "edge").astype(int)
    sums = padded[:, :-1] + padded[:, 1:]
    assert_array_equal(blur.realize([37, 23]), sums[:-1] + sums[1:])


def test_eager_inline_leaves_no_call_of_the_producer():
    square, total = hl.funcs("square total")
    square[x] = x * x
    total[x] = square[x] + 1
    total.eager_inline(square)
    square.compute_root()
    assert "square" not in lowered(total)
    assert_array_equal(total.realize([3]), [1, 2, 5])


def test_compute_with_merges_the_loops_of_two_outputs():
    f, g = hl.lambda_func(x, y, x + y), hl.lambda_func(x, y, x - y)
    both = hl.Pipeline([f, g])
    before = lowered(both)
    assert g.compute_with(f, y, [(y, hl.LoopAlignStrategy.AlignStart)]) is g
    assert lowered(both) != before
    total, difference = both.realize([4, 3])
    assert (total[3, 2], difference[3, 2]) == (5, 1)


def test_the_reduction_directives_make_an_integer_dot_product(rng):
    weights, vector = (
        rng.integers(-127, 128, (16, 64), np.int8),
        rng.integers(-127, 128, 64, np.int8),
    )
    scales = rng.uniform(0.5, 2, 16).astype(np.float32)
    r, block, lane = hl.RDom([(0, 64)]), hl.RVar("block"), hl.RVar("lane")
    weight, result = hl.funcs("weight result")
    weight[x, y] = hl.Buffer(scales)[y] * hl.Buffer(weights)[x, y]
    result[y] += weight[r, y] * hl.Buffer(vector)[r]

    unscaled = result.update().split(r, block, lane, 4).eager_inline([weight]).hoist_invariants()
    dot = unscaled.update().rfactor([(block, u)]).change_type(hl.Int(32))
    dot.compute_root().update().atomic().vectorize(lane)

    assert dot.type() == hl.Int(32)
    assert_allclose(result.realize([16]), scales * (weights.astype(int) @ vector), rtol=1e-5)


def test_hoisting_lists_the_sums_that_rows_share(rng):
    data, vector = rng.integers(-9, 9, (5, 8), np.int32), rng.integers(-9, 9, 8, np.int32)
    r, f, shared = hl.RDom([(0, 8)]), hl.Func(), []
    f[y] += ((y + 2) * hl.Buffer(data)[r, y] + y) * hl.Buffer(vector)[r]
    f.update().hoist_invariants(shared)
    assert [each.dimensions() for each in shared] == [0]
    rows = np.arange(5)[:, None]
    assert_array_equal(f.realize([5]), ((rows + 2) * data + rows) @ vector)


def test_chains_of_loops_are_found_and_merged(rng: np.random.Generator) -> None:
    data = rng.integers(-9, 9, (5, 3), np.int32)
    f = hl.Func("f")
    f[x, y] = hl.Buffer(data)[x, y] * 2
    (chain,) = f.mergeable_loops()
    assert [loop.name() for loop in chain] == [x.name(), y.name()]
    f.merge_loops(chain, u).vectorize(u, 4)
    assert_array_equal(f.realize([3, 5]), data * 2)
