// What lowering does unasked to make loops faster. Each case checks the lowered text and the
// values.
#include "schedules/support.h"

namespace sylvite::testing {
namespace {

const Var x("x"), y("y"), xi("xi"), yi("yi");

TEST_CASE("the last vector of a row is split off, though a producer is computed for each row") {
  const Buffer<int> in = input({0, 0}, {40, 9});
  Func g("g");
  Func f("f");
  g(x, y) = in(x, y) * 2;
  f(x, y) = g(x, y) + g(x + 1, y);
  f.vectorize(x, 8);
  g.compute_at(f, y);
  CHECK(contains(lowered(f), "f.x.tail"));
  check_values<int>(f.realize({37, 9}),
                    [&](int i, int j) { return 2 * (in(i, j) + in(i + 1, j)); });
}

TEST_CASE("taps that start at a place from a table lose their clamp inside the image") {
  const Buffer<int> in = input({0, 0}, {8, 20});
  const Buffer<int> starts = uniform_buffer<int>({50}, -12, 25, 3);
  Param<int> count("count");
  const RDom tap(0, count, "tap");
  Func f("f");
  f(x, y) += BoundaryConditions::repeat_edge(in)(x, starts(y) + tap) * (tap + 1);
  f.bound(x, 0, 8).update().reorder(x, tap, y).vectorize(x);
  CHECK_FALSE(contains(loop_body(lowered(f), ".steady, "), "min("));
  for (const int taps : {0, 1, 7, 30}) {
    count.set(taps);
    check_values<int>(f.realize({8, 50}), [&](int i, int j) {
      int sum = 0;
      for (int t = 0; t < taps; ++t) sum += in(i, std::clamp(starts(j) + t, 0, 19)) * (t + 1);
      return sum;
    });
  }
}

TEST_CASE("the rows that an upsampler reads slide, so each is computed once") {
  Func g("g");
  Func f("f");
  g(x, y) = counted(x + 10 * y);
  f(x, y) = g(x, y / 2 - 1 + 2 * (y % 2)) + 3 * g(x, y / 2);
  g.store_root().compute_at(f, y);
  evaluations = 0;
  check_values<int>(f.realize({1, 20}),
                    [](int, int j) { return 10 * (j / 2 * 4 - 1 + j % 2 * 2); });
  CHECK(evaluations == 12);
}

TEST_CASE("long rows of vectors are padded to a whole count of them, unless the user aligns them") {
  for (const auto [alignment, row] : {std::pair{0, 104}, {3, 102}}) {
    Func g("g");
    Func f("f");
    g(x, y) = x + 1000 * y;
    f(x, y) = g(x, y);
    g.compute_root().vectorize(x, 8);
    if (alignment > 0) g.align_storage(x, alignment);
    watch_allocations(f);
    check_values<int>(f.realize({101, 5}), [](int i, int j) { return i + 1000 * j; });
    CHECK(largest_allocation == row * 5 * sizeof(int));
  }
}

TEST_CASE("a short loop over the columns of a tile is unrolled") {
  const Buffer<int> in = input({0, 0}, {19, 21});
  Func f("f");
  f(x, y) = in(y, x);
  f.tile(x, y, xi, yi, 8, 8).vectorize(xi);
  CHECK_FALSE(contains(lowered(f), "for f.yi"));
  check_values<int>(f.realize({21, 19}), [&](int i, int j) { return in(j, i); });
}

} // namespace
} // namespace sylvite::testing
