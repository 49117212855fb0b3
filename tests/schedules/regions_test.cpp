// The regions that indices need, and the regions that extern stages are given.
#include "schedules/support.h"

namespace {
std::atomic<int> mirror_calls;
int last_row;
} // namespace

extern "C" int note_row(int row) {
  last_row = std::max(last_row, row);
  return row;
}

/// `out(x, y) = in(-x, y)`
extern "C" int mirror_columns(halide_buffer_t* in, halide_buffer_t* out) {
  if (in->is_bounds_query()) {
    in->dim[0] = {1 - out->dim[0].min - out->dim[0].extent, out->dim[0].extent, 0};
    in->dim[1] = out->dim[1];
    return 0;
  }
  ++mirror_calls;
  const sylvite::Runtime::Buffer<int> from(*in);
  sylvite::Runtime::Buffer<int> to(*out);
  to.for_each_element([&](int x, int y) { to(x, y) = from(-x, y); });
  return 0;
}

namespace sylvite::testing {
namespace {

HalideExtern_1(int, note_row, int);

const Var x("x"), y("y"), xi("xi"), yi("yi");

/// The first and the last coordinate that an index reaches for x from 0 to 15.
std::pair<int, int> reach(const Expr& index) {
  ImageParam in(Int(32), 1);
  Func f;
  f(x) = in(index);
  f.infer_input_bounds({16});
  return {in.get().dim(0).min(), in.get().dim(0).max()};
}

TEST_CASE("an index is bounded through floats, wide integers and narrow data") {
  const Buffer<int8_t> offsets = random_buffer<int8_t>({16}, 1);
  const Buffer<int> wide = random_buffer<int>({16}, 2);
  const Param<float> scale("scale", 0.3F);
  const Expr position = cast<int>(floor(x * scale));
  CHECK(reach(position * 2 + 1) == std::pair{1, 9});
  CHECK(reach(clamp(position + 1, 0, 100)) == std::pair{1, 5});
  CHECK(reach(cast<int>(strict_float(floor(x * 0.3F + 1)))) == std::pair{1, 5});
  CHECK(reach(cast<int>(x / scale)).second >= 49);
  CHECK(reach(cast<int>(abs(x - 5))) == std::pair{0, 10});
  CHECK(reach(cast<int>(cast<int64_t>(x) * 3 / 2)) == std::pair{0, 22});
  CHECK(reach(x + offsets(x)) == std::pair{-128, 142});
  CHECK(reach(x + clamp(wide(x), -2, 2)) == std::pair{-2, 17});
}

TEST_CASE("data wraps inside an index that a clamp bounds") {
  const Buffer<int> keys = random_buffer<int>({64}, 3);
  const Buffer<int> table = input({0}, {10});
  Func f;
  f(x) = table(clamp(keys(x) * 77777 + x, 0, 9));
  check_values<int>(f.realize({64}), [&](int i) {
    return table(std::clamp(static_cast<int>(static_cast<uint32_t>(keys(i)) * 77777 + i), 0, 9));
  });
}

TEST_CASE("an index is bounded through shifts and `require`") {
  ImageParam table(Int(32), 1);
  Param<int> amount;
  amount.set(2);
  Func f;
  int last = 99;
  SUBCASE("require") {
    f(x) = table(require(x < 1000, x, "too far"));
  }
  SUBCASE("a shift by a parameter") {
    f(x) = table(x >> amount);
    last = 24;
  }
  SUBCASE("a rounding shift") {
    f(x) = table(rounding_shift_right(x, 3));
    last = 12;
  }
  f.infer_input_bounds({100});
  CHECK(table.get().dim(0).min() == 0);
  CHECK(table.get().dim(0).max() == last);
}

TEST_CASE("a `where` bounds a variable through another that a later `where` bounds") {
  ImageParam table(Int(32), 1);
  RDom r(0, 100, 0, 100);
  r.where(r.x < r.y);
  r.where(r.y < 20);
  Func f;
  f() = sum(table(r.x));
  f.infer_input_bounds(std::vector<int>{});
  CHECK(table.get().dim(0).max() == 18);
}

TEST_CASE("a bound on the extent of each tile does not limit what producers further out compute") {
  const Buffer<int> in = input({0}, {40});
  Func source;
  Func g;
  Func f;
  source(x) = in(x);
  g(x) = source(x) + 1;
  f(x) = g(x);
  f.split(x, x, xi, 8);
  g.compute_at(f, x).bound_extent(x, 8);
  source.compute_root();
  check_values<int>(f.realize({40}), [&](int i) { return in(i) + 1; });
}

TEST_CASE("a bound on an extent must hold the whole of a sliding window") {
  Func source;
  Func g;
  Func f;
  source(x) = x;
  g(x) = source(x);
  f(x) = g(0) + g(x);
  g.store_root().compute_at(f, x);
  source.store_root().compute_at(f, x).bound_extent(x, 8);
  check_values<int>(f.realize({8}), [](int i) { return i; });
  CHECK_THROWS_WITH_AS(f.realize({9}), doctest::Contains("is bounded to"), RuntimeError);
}

TEST_CASE("an index that nothing bounds is refused") {
  ImageParam table(Int(32), 1);
  Func f;
  f(x) = table(cast<int>(tan(x) * 5));
  CHECK_THROWS_WITH_AS(f.infer_input_bounds({100}), doctest::Contains("has no bounds"),
                       CompileError);
}

TEST_CASE("the target can have a promise checked") {
  const Buffer<int> in = input({0}, {10});
  Param<int> shift;
  Func f;
  f(x) = in(unsafe_promise_clamped(x + shift, 0, 9));
  const Target target = get_jit_target_from_environment().with_feature(Target::CheckUnsafePromises);
  shift.set(2);
  check_values<int>(f.realize({8}, target), [&](int i) { return in(i + 2); });
  shift.set(3);
  CHECK_THROWS_WITH_AS(f.realize({8}, target), doctest::Contains("was given 10"), RuntimeError);
}

TEST_CASE("an extern stage is called for each tile of its consumer, or of its own") {
  const Buffer<int> in = input({-40, 0}, {41, 17});
  Func source;
  Func mirrored;
  Func f;
  source(x, y) = in(x, y) + x;
  mirrored.define_extern("mirror_columns", {source}, Int(32), {x, y});
  f(x, y) = mirrored(x, y) - 2 * mirrored(x + 1, y + 1);
  source.compute_root();
  mirrored.compute_root();
  int calls = 1;
  SUBCASE("once") {}
  SUBCASE("inside its consumer") {
    f.tile(x, y, xi, yi, 10, 8);
    mirrored.compute_at(f, x);
    source.compute_at(f, y).vectorize(x, 4, TailStrategy::GuardWithIf);
    calls = 4 * 2;
  }
  SUBCASE("tiled") {
    mirrored.tile(x, y, xi, yi, 16, 8, TailStrategy::GuardWithIf).parallel(y);
    calls = 3 * 3;
  }
  SUBCASE("with folded buffers") {
    mirrored.store_root().compute_at(f, y).fold_storage(y, 2);
    source.store_root().compute_at(f, y).fold_storage(y, 2);
    calls = 17;
  }
  mirror_calls = 0;
  check_values<int>(f.realize({40, 16}),
                    [&](int i, int j) { return in(-i, j) - i - 2 * (in(-i - 1, j + 1) - i - 1); });
  CHECK(mirror_calls == calls);
}

TEST_CASE("the input of an extern stage inside a loop has a region, whatever its tails") {
  const Buffer<int> in = input({-20, 0}, {40, 4});
  Param<int> offset;
  offset.set(4);
  Func source;
  Func mirrored;
  Func f;
  source(x, y) = in(x, y);
  mirrored.define_extern("mirror_columns", {source}, Int(32), {x, y});
  f(x, y) = mirrored(x, y);
  mirrored.compute_at(f, x);
  source.compute_at(f, x).split_aligned(x, x, xi, 3, offset, TailStrategy::RoundUp);
  check_values<int>(f.realize({8, 4}), [&](int i, int j) { return in(-i, j); });
}

TEST_CASE("an async Func waits for an extern stage that is stored outside its loops") {
  const Buffer<int> in = input({-20, 0}, {40, 6});
  Func source;
  Func mirrored;
  Func g;
  Func f;
  source(x, y) = in(x, y);
  mirrored.define_extern("mirror_columns", {source}, Int(32), {x, y});
  g(x, y) = mirrored(x, y) + 1;
  f(x, y) = g(x, y);
  f.split(y, y, yi, 3);
  g.store_root().compute_at(f, yi).async();
  mirrored.store_root().compute_at(f, y);
  source.compute_root();
  check_values<int>(f.realize({8, 6}), [&](int i, int j) { return in(-i, j) + 1; });
}

TEST_CASE("storage has room for the tails of an extern stage's input while windows warm up") {
  Func first;
  Func source;
  Func mirrored;
  Func f;
  first(x, y) = x + 10 * y;
  source(x, y) = first(x, y);
  mirrored.define_extern("mirror_columns", {source}, Int(32), {x, y});
  f(x, y) = mirrored(x, 1) + source(-9, -1);
  mirrored.store_at(f, y).compute_at(f, x);
  source.compute_at(f, x).split(x, x, xi, 5);
  first.store_root().compute_at(f, x).fold_storage(y, 8);
  check_values<int>(f.realize({3, 2}), [](int i, int) { return 10 - i - 19; });
}

TEST_CASE("a tile past the end asks an extern stage for no more than the whole does") {
  const Var yii("yii");
  Func first;
  Func source;
  Func mirrored;
  Func f;
  first(x, y) = x + note_row(y);
  source(x, y) = first(x, y) + first(x, 1);
  mirrored.define_extern("mirror_columns", {source}, Int(32), {x, y});
  f(x, y) = mirrored(x, y);
  f.split(y, y, yi, 8, TailStrategy::GuardWithIf).split(yi, yi, yii, 3, TailStrategy::GuardWithIf);
  for (Func producer : {first, source, mirrored}) producer.compute_at(f, yi);
  last_row = 0;
  check_values<int>(f.realize({2, 10}), [](int i, int j) { return j + 1 - 2 * i; });
  CHECK(last_row == 9);
}

TEST_CASE("an input has the rows that a tail reads while windows warm up") {
  ImageParam in(Int(32), 2);
  Func first;
  Func shifted;
  Func window;
  Func f;
  first(x, y) = 1;
  shifted(x, y) = first(1, 1) + in(x, y);
  window(x, y) = shifted(x, y + 1);
  f(x, y) = window(x, y) + shifted(x, y);
  const Var row("row");
  f.split(y, y, yi, 4, TailStrategy::GuardWithIf).split(yi, yi, row, 8, TailStrategy::GuardWithIf);
  for (Func slid : {first, window}) slid.store_at(f, yi).compute_at(f, row);
  first.fold_storage(y, 16);
  shifted.compute_at(f, row).split(y, y, yi, 3, TailStrategy::ShiftInwards);
  f.infer_input_bounds({1, 1});
  CHECK(in.get().dim(1).min() == -2);
}

TEST_CASE("a bound does not shrink the output that `realize` is asked for") {
  Func f;
  f(x) = x;
  f.bound(x, 0, 2);
  check_values<int>(f.realize({2}), [](int i) { return i; });
  CHECK_THROWS_WITH_AS(f.realize({3}), doctest::Contains("an extent of 2, but 3"), RuntimeError);
}

TEST_CASE("a fold holds all that is computed for a consumer that slides") {
  const Param<int> elsewhere(1);
  Func source;
  Func window;
  Func f;
  source(x, y) = 10 * x + y;
  window(x, y) = source(select(x < 5, x, elsewhere), 1);
  f(x, y) = window(x, y);
  for (Func producer : {source, window}) producer.store_at(f, y).compute_at(f, x);
  source.fold_storage(y, 3);
  check_values<int>(f.realize({8, 1}), [](int i, int) { return i < 5 ? 10 * i + 1 : 11; });
}

TEST_CASE("an aligned split computes nothing when a window leaves it no points") {
  Func source;
  Func g;
  Func f;
  source(x, y) = counted(x + 10 * y);
  g(x, y) = source(x, y);
  f(x, y) = g(x / 4, y);
  g.store_at(f, y).compute_at(f, x);
  source.compute_at(f, x).fuse(x, y, x).split_aligned(x, x, xi, 8, -1, TailStrategy::ShiftInwards);
  evaluations = 0;
  check_values<int>(f.realize({8, 1}), [](int i, int) { return i / 4; });
  CHECK(evaluations == 2 * 8);
}

TEST_CASE("an index loaded from a Func is bounded by that Func's values") {
  const Buffer<int> in = input({0}, {30});
  const Buffer<int> table = input({0}, {10});
  Func index;
  Func f;
  index(x) = clamp(in(x), 0, 9);
  f(x) = table(index(x));
  index.compute_root();
  check_values<int>(f.realize({30}), [&](int i) { return table(std::clamp(in(i), 0, 9)); });

  Func twice;
  twice(x) = table(clamp(table(index(x)), 0, 9));
  check_values<int>(twice.realize({30}),
                    [&](int i) { return table(std::clamp(table(std::clamp(in(i), 0, 9)), 0, 9)); });

  Func wild;
  check_refused([&] { wild(x) = table(in(x)), wild.compile_jit(); }, "has no bounds");
}

TEST_CASE("a clamp that changes no value still bounds an index") {
  const Buffer<int> in = input({0}, {32});
  const Expr start = x / 8 * 8;
  Func reversed;
  reversed(x) = in(clamp(2 * start + 7 - x, start, start + 7));
  check_values<int>(reversed.realize({32}), [&](int i) { return in(i ^ 7); });
}

} // namespace
} // namespace sylvite::testing
