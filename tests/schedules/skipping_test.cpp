#include "schedules/support.h"

namespace sylvite::testing {
namespace {

const Var x("x");
const Var y("y");

TEST_CASE("a Func that a parameter leaves unused is not computed, nor are its inputs") {
  Param<bool> wanted;
  Func source;
  Func g;
  Func f;
  source(x) = counted(x);
  g(x) = source(x) * 2;
  f(x) = select(wanted, g(x), -1);
  source.compute_root();
  g.compute_at(f, x);
  for (const bool value : {false, true}) {
    wanted.set(value);
    evaluations = 0;
    check_values<int>(f.realize({10}), [&](int i) { return value ? 2 * i : -1; });
    CHECK(evaluations == (value ? 10 : 0));
  }
}

TEST_CASE("a Func is computed only in the iterations that use it") {
  Func g;
  Func f;
  g(x, y) = counted(x + 10 * y);
  SUBCASE("behind a select") {
    f(x, y) = select(y % 3 == 0, g(x, y), -1);
  }
  SUBCASE("behind a where") {
    RDom r(0, 8, 0, 9);
    r.where(r.y % 3 == 0);
    f(x, y) = -1;
    f(r.x, r.y) = g(r.x, r.y);
    f.update().rename(r.y, RVar("y"));
  }
  g.compute_at(f, y);
  evaluations = 0;
  check_values<int>(f.realize({8, 9}), [](int i, int j) { return j % 3 == 0 ? i + 10 * j : -1; });
  CHECK(evaluations == 8 * 3);
}

TEST_CASE("a window slides rightly under a consumer that is sometimes skipped") {
  Func source;
  Func g;
  Func f;
  source(x) = x * x;
  g(x) = source(x) + source(x + 1);
  f(x) = select(x % 3 == 0, g(x), -1);
  g.compute_at(f, x);
  source.store_root().compute_at(g, x);
  check_values<int>(f.realize({20}),
                    [](int i) { return i % 3 == 0 ? i * i + (i + 1) * (i + 1) : -1; });
}

TEST_CASE("what only another specialization reads is not allocated, computed or checked") {
  Param<bool> wide;
  ImageParam image(Int(32), 1);
  Func far;
  Func f;
  far(x) = counted(x);
  f(x) = select(wide, far(x) + image(x + 1000), image(x));
  far.compute_root().store_in(MemoryType::Heap);
  f.specialize(wide);
  const Buffer<int> in = input({0}, {10});
  image.set(in);
  watch_allocations(f);
  evaluations = 0;

  wide.set(false);
  check_values<int>(f.realize({10}), [&](int i) { return in(i); });
  CHECK(evaluations == 0);
  CHECK(largest_allocation == 0);
  wide.set(true);
  CHECK_THROWS_AS(f.realize({10}), RuntimeError);
}

} // namespace
} // namespace sylvite::testing
