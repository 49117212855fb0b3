// `change_type`, at the limits of its proofs, and the dot products that it leads to.
#include "reductions/support.h"

namespace sylvite::testing {
namespace {

using namespace ConciseCasts;

const Var x("x"), y("y");

Func folded(const Expr& start, const std::function<Expr(Expr)>& step) {
  Func f("f");
  f(y) = start;
  f(y) = step(f(y));
  return f;
}

TEST_CASE("131,071 products of int8 fit an int32, through the Funcs that give them") {
  Buffer<int8_t> in(131072);
  in.fill(-128);
  Func value("value");
  value(x) = f32(in(x));
  const auto dot = [&](int terms) {
    const RDom r(0, terms);
    return folded(0.f, [&](Expr old) { return old + value(r) * f32(in(r)); });
  };
  check_values<int>(dot(131071).change_type(Int(32)).realize({1}),
                    [](int) { return 131071 * 16384; });
  check_refused([&] { dot(131072).change_type(Int(32)); }, "2147483648");
}

TEST_CASE("differences, saturating sums, scans, histograms and logic keep their values") {
  const Buffer<uint8_t> in = random_buffer<uint8_t>({100, 3}, 1);
  const RDom r(1, 99);
  const auto check = [&](Type type, int extent, const std::function<Func()>& make) {
    check_unchanged(
        [&](bool scheduled) {
          Func f = make();
          Func out("out");
          out(x) = f(x);
          if (scheduled) CHECK(f.change_type(type).compute_root().type() == type);
          return out;
        },
        {extent});
  };
  check(UInt(16), 3, [&] { return folded(30000, [&](Expr old) { return old - in(r, y); }); });
  check(Int(16), 3,
        [&] { return folded(0, [&](Expr old) { return saturating_add(old, i32(in(r, y))); }); });
  check(Int(32), 3, [&] {
    return folded(u8(0), [&](Expr old) { return saturating_add(old, in(r, y) / 50); });
  });
  check(UInt(8), 3, [&] { return folded(-1, [&](Expr old) { return old & i32(in(r, y) | 9); }); });
  check(Int(16), 3, [&] {
    const Expr term = i64(i8(in(r, y))) << u64(1);
    return folded(i64(0), [&](Expr old) { return old + term; });
  });
  check(Int(8), 3, [&] { return folded(y == 1, [&](Expr old) { return old || in(r, y) == 2; }); });
  check(UInt(16), 3, [&] {
    const Expr centred = f32(in(r, y) / 8) - 16;
    return folded(0.f, [&](Expr old) { return old + centred * centred; });
  });
  check(Int(16), 100, [&] {
    Func f("scan");
    f(x) = 0.f;
    f(0) = 5.f;
    f(r) = f(r - 1) + in(r, 0);
    return f;
  });
  check(UInt(16), 100, [&] {
    Func f("scan_in_place");
    f(x) = f32(in(x, 0));
    f(r) += f(r - 1);
    f(0) = 9000.f;
    f(r) = max(f(r - 1), f(r));
    return f;
  });
  check(Int(8), 256, [&] {
    Func f("histogram");
    f(in(r, 0)) += 1;
    return f;
  });
}

TEST_CASE("an infinite start may be dropped only where every point has a term") {
  const Buffer<int8_t> in = random_buffer<int8_t>({10, 3}, 2);
  Param<int> length;
  const RDom r(0, length);
  Func f = folded(Float(32).max(), [&](Expr old) { return min(old, in(r, y)); });
  f.change_type(Int(8)).compute_root();
  length.set(10);
  check_values<float>(f.realize({3}),
                      [&](int row) { return *std::min_element(&in(0, row), &in(0, row) + 10); });
  length.set(0);
  CHECK(contains(message_of<RuntimeError>([&] { f.realize({3}); }), "no terms"));

  Func histogram("histogram");
  histogram(x) = Float(32).max();
  histogram(r % 4) = min(histogram(r % 4), in(r, 0));
  check_refused([&] { histogram.change_type(Int(8)); }, "may leave");
  CHECK(histogram.change_type(Float(16)).type() == Float(16));
}

TEST_CASE("a Func that starts from infinity has the range of its terms, if each point has one") {
  const Buffer<int8_t> in = random_buffer<int8_t>({10, 3}, 2);
  const auto sum_of_minima = [&](const RDom& r) {
    const Func least = folded(Float(32).max(), [&](Expr old) { return min(old, in(r, y)); });
    return folded(0.0f, [&](Expr old) { return old + least(RDom(0, 3)); });
  };
  check_unchanged(
      [&](bool scheduled) {
        Func f = sum_of_minima(RDom(0, 10));
        if (scheduled) f.change_type(Int(16));
        return f;
      },
      {2});
  RDom filtered(0, 10);
  filtered.where(filtered < y);
  check_refused([&] { sum_of_minima(filtered).change_type(Int(16)); }, "may not be integers");
  check_refused([&] { sum_of_minima(RDom(0, Param<int>())).change_type(Int(16)); }, "may not be");
}

TEST_CASE("a run-time extent is checked when the pipeline starts, unless there are no asserts") {
  Param<int> width, height;
  const RDom r(0, width, 0, height);
  Func f = folded(0, [&](Expr old) { return old + (r.x + r.y) % 2; });
  f.change_type(UInt(8)).compute_root();
  width.set(15);
  height.set(17);
  check_values<int>(f.realize({1}), [](int) { return 127; });
  width.set(16);
  height.set(16);
  CHECK(contains(message_of<RuntimeError>([&] { f.realize({1}); }), "may not fit"));
  const Target unchecked = get_jit_target_from_environment().with_feature(Target::NoAsserts);
  check_values<int>(f.realize({1}, unchecked), [](int) { return 128; });
}

TEST_CASE("products and fractions are refused unless the change is unsafe") {
  const Buffer<uint8_t> in = uniform_buffer<uint8_t>({5}, 1, 4, 3);
  const RDom r(0, 5);
  Func product = folded(1.f, [&](Expr old) { return old * in(r); });
  Func halves = folded(0.f, [&](Expr old) { return old + in(r) * 0.5f; });
  check_refused([&] { product.change_type(Int(32)); }, "not a sum");
  check_refused([&] { halves.change_type(Int(32)); }, "may not be integers");
  Stage moved = product.update();
  product.change_type(Int(32), true);
  check_values<float>(product.realize({1}),
                      [&](int) { return in(0) * in(1) * in(2) * in(3) * in(4); });
  check_refused([&] { moved.unroll(r); }, "has moved");
}

TEST_CASE("a producer follows the loops that it was placed in") {
  const Buffer<uint8_t> in = random_buffer<uint8_t>({10, 3}, 6);
  check_unchanged(
      [&](bool scheduled) {
        const RDom r(0, 10);
        Func g("g");
        g(x, y) = in(x, y) / 2;
        Func f = folded(0, [&](Expr old) { return old + g(r, y); });
        if (!scheduled) return f;
        g.compute_at(f, r);
        f.compute_root().change_type(Int(16));
        return f;
      },
      {3});
}

/// A mat-vec of dequantized int8, scheduled with rows and lanes in one vector.
Func quantized_product(const Buffer<int8_t>& packed, const Buffer<int8_t>& quantized,
                       int rows_at_once) {
  const Var i("i"), k("k"), u("u"), row("row");
  const RVar block("block"), lane("lane");
  const RDom r(0, quantized.width());
  Func weight("weight"), input("input"), acc("acc");
  weight(i, k) = f32(i % 3 + 1) * packed(k % 4, i, k / 4);
  input(k) = 0.25f * quantized(k);
  acc(i) = 0.0f;
  acc(i) += weight(i, r) * input(r);
  if (rows_at_once == 0) return acc;

  acc.update().split(r, block, lane, 4);
  Func unscaled = acc.update().eager_inline(weight, input).hoist_invariants();
  Func dot = unscaled.update().rfactor(block, u).change_type(Int(32));
  unscaled.compute_root()
      .update()
      .split(i, i, row, rows_at_once)
      .reorder(row, block, i)
      .vectorize(row);
  dot.compute_at(unscaled, block).vectorize(i).update().atomic().vectorize(lane).vectorize(i);
  return acc;
}

TEST_CASE("the type of a wrapper cannot be changed") {
  const Var at;
  Func f;
  Func g;
  f(at) = at % 5;
  g(at) = f(at);
  for (Func wrapper : {f.in(), f.in(g)}) {
    CHECK(contains(message_of([&] { wrapper.change_type(Int(16)); }), "that `in` made"));
  }
  CHECK(g.change_type(Int(16), true).type() == Int(16));
}

TEST_CASE("the four directives together give dot-product instructions") {
  const Buffer<int8_t> packed = random_buffer<int8_t>({4, 32, 16}, 4);
  const Buffer<int8_t> quantized = random_buffer<int8_t>({64}, 5);
  check_unchanged([&](bool s) { return quantized_product(packed, quantized, s ? 16 : 0); }, {32});
  const ScratchFolder folder;
  const auto assembly = [&](int rows, const std::string& target) {
    quantized_product(packed, quantized, rows)
        .compile_to_assembly(folder / "f.s", {}, Target(target));
    return folder.read("f.s");
  };
  const std::string arm = assembly(4, "arm-64-linux-arm_dot_prod-no_runtime");
  CHECK(contains(arm, "sdot"));
  CHECK(!contains(arm, "uzp1"));
  CHECK(contains(assembly(16, "x86-64-linux-avx512_zen4"), "vpdpbusd"));
}

} // namespace
} // namespace sylvite::testing
