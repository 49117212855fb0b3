// Sliding, folding, hoisting, tasks and the cache: what is computed, how often, and in what memory.
#include "schedules/support.h"

namespace sylvite::testing {
namespace {

const Var x("x"), y("y"), yo("yo"), yi("yi");

/// Two vertical stencils in a row, on an input that is just large enough.
struct Stencils {
  static constexpr int width = 40;
  static constexpr int height = 24;

  Stencils() {
    a(x, y) = counted(in(x, y));
    b(x, y) = a(x, y - 1) - 2 * a(x, y + 1);
    out(x, y) = b(x, y - 1) + 3 * b(x, y + 1);
  }

  /// Checks the values, and returns how many rows of `a` were computed.
  int run() {
    watch_allocations(out);
    evaluations = 0;
    check_values<int>(out.realize({width, height}),
                      [&](int i, int j) { return in(i, j - 2) + in(i, j) - 6 * in(i, j + 2); });
    return evaluations / width;
  }

  static size_t rows(int count) { return sizeof(int) * width * count; }

  Buffer<int> in = input({0, -2}, {width, height + 4});
  Func a{"a"};
  Func b{"b"};
  Func out{"out"};
};

TEST_CASE_FIXTURE(Stencils, "sliding computes each row once, and folding keeps only the window") {
  a.store_root().compute_at(out, y);
  b.store_root().compute_at(out, y);
  CHECK(run() == height + 4);
  CHECK(largest_allocation == rows(5));
}

TEST_CASE_FIXTURE(Stencils, "folds that fit the steady state of a chain are enough") {
  a.store_root().compute_at(out, y).fold_storage(y, 3);
  b.store_root().compute_at(out, y).fold_storage(y, 3);
  CHECK(run() == height + 4);
  CHECK(largest_allocation == rows(3));
}

TEST_CASE_FIXTURE(Stencils, "a fold that is too small is an error, not a wrong value") {
  a.store_root().compute_at(out, y).fold_storage(y, 4);
  CHECK(contains(message_of<RuntimeError>([&] { run(); }), "`y` of `a` is folded to 4, but 5"));
}

TEST_CASE_FIXTURE(Stencils, "each strip starts its own window") {
  out.split(y, yo, yi, 8).parallel(yo);
  a.store_at(out, yo).compute_at(out, yi).fold_storage(y, 3);
  b.store_at(out, yo).compute_at(out, yi);
  CHECK(run() == height / 8 * (8 + 4));
}

TEST_CASE_FIXTURE(Stencils, "a window carries on from one strip to the next") {
  a.store_root().compute_at(out, yi);
  SUBCASE("when the strips abut") {
    out.split(y, yo, yi, 7, TailStrategy::GuardWithIf);
    CHECK(run() == height + 4);
  }
  SUBCASE("unless the last one is shifted back") {
    out.split(y, yo, yi, 7, TailStrategy::ShiftInwards);
    CHECK(run() == (21 + 4) + (7 + 4));
  }
  CHECK(largest_allocation == rows(5));
}

TEST_CASE("windows that do not overlap are folded in every dimension") {
  Func g("g");
  Func f;
  g(x, y) = x * y;
  f(x, y) = g(2 * x, 2 * y) + g(2 * x + 1, 2 * y + 1);
  g.store_root().compute_at(f, x);
  CHECK(contains(lowered(f), "allocate g: i32[2, 2] stack"));
  check_values<int>(f.realize({9, 7}), [](int i, int j) { return 8 * i * j + 2 * i + 2 * j + 1; });
}

TEST_CASE_FIXTURE(Stencils, "hoisted storage is allocated once, and does not slide") {
  a.compute_at(out, y).hoist_storage_root();
  const std::string text = lowered(out);
  CHECK(text.find("allocate a") < text.find("for out.y"));
  CHECK(run() == height * 5);
}

TEST_CASE_FIXTURE(Stencils, "an async producer has its own copy of the loops") {
  SUBCASE("sliding") {
    a.store_root().compute_at(out, y).async();
    CHECK(run() == height + 4);
  }
  SUBCASE("round a ring buffer") {
    a.compute_at(out, y).hoist_storage_root().ring_buffer(3).async();
    CHECK(run() == height * 5);
    CHECK(largest_allocation == rows(3 * 5));
  }
  SUBCASE("feeding another") {
    a.store_root().compute_at(out, y).async();
    b.store_root().compute_at(out, y).async();
    CHECK(run() == height + 4);
  }
  CHECK(contains(loop_body(lowered(out), "fork"), "for out.y"));
}

TEST_CASE_FIXTURE(Stencils, "a ring buffer has one slot if its producer cannot run ahead") {
  a.compute_at(out, y).hoist_storage_root().ring_buffer(3);
  CHECK(run() == height * 5);
  CHECK(largest_allocation == rows(5));
}

TEST_CASE_FIXTURE(Stencils, "a prefetch fetches a later iteration's rows and changes no value") {
  a.compute_root();
  out.prefetch(a, y, y, 2);
  CHECK(contains(loop_body(lowered(out), "for out.y"), "sylvite_prefetch"));
  CHECK(run() == height + 4);
}

TEST_CASE("a prefetch takes short rows that lie end to end as one") {
  ImageParam in(UInt(8), 3);
  in.dim(1).set_stride(4);
  const Var c("c"), x("x"), y("y"), within("within");
  Func f("f");
  f(c, x, y) = in(c, x, y);
  f.bound(c, 0, 4).split(x, x, within, 64).prefetch(in, x, y);
  const std::string text = lowered(f);
  CHECK(occurrences(text, "sylvite_prefetch") == 4);
  CHECK(!contains(text, "for prefetch"));
}

TEST_CASE_FIXTURE(Stencils, "an illegal placement names the line, the Funcs and a way out") {
  SUBCASE("outside a consumer") {
    b.compute_root();
    check_refused([&] { a.compute_at(out, y), out.compile_jit(); }, "`a.compute_at(b, y)`");
  }
  SUBCASE("at an inlined consumer") {
    check_refused([&] { a.compute_at(b, y), out.compile_jit(); }, "`b` is inlined");
  }
  SUBCASE("across a parallel loop") {
    out.parallel(y);
    check_refused([&] { a.compute_at(out, y).store_root(), out.compile_jit(); }, "would race");
  }
  SUBCASE("inside its compute level") {
    check_refused([&] { a.compute_at(out, y).store_at(out, x), out.compile_jit(); },
                  "cannot store `a`");
  }
  SUBCASE("on an inlined Func") {
    check_refused([&] { a.vectorize(x, 4), out.compile_jit(); }, "`a` is inlined");
  }
}

TEST_CASE_FIXTURE(Stencils, "an input that is too small names the chain that reads it") {
  a.compute_root();
  b.compute_root();
  const std::string message = message_of<RuntimeError>([&] { out.realize({width, height + 1}); });
  CHECK(contains(message, "dimension 1 holds [-2, 25], but [-2, 26] is accessed"));
  CHECK(contains(message, "it is read by `a` at " __FILE__));
  CHECK(contains(message, "for `b`, for `out`"));
}

TEST_CASE("a shifted tail does not overwrite what an outer loop has left for later") {
  Func source;
  Func g;
  Func f;
  source(x, y) = x * 7 + y;
  g(x, y) = source(x, y);
  f(x, y) = g(x, 1) - y;
  g.store_root().compute_at(f, x).vectorize(x, 8, TailStrategy::ShiftInwards);
  source.compute_at(g, y);
  check_values<int>(f.realize({20, 3}), [](int i, int j) { return i * 7 + 1 - j; });
}

TEST_CASE("a tail that stores zeros does not land on what an outer loop has left for later") {
  const Var xo("xo"), xi("xi");
  Func g;
  Func wide;
  Func f;
  g(x) = x + 100;
  wide(x) = g(x);
  f(x) = wide(x) - 2 * wide(x + 7);
  wide.compute_at(f, x).split(x, xo, xi, 4, TailStrategy::RoundUp);
  g.store_root().compute_at(wide, xo).split(x, xo, xi, 8, TailStrategy::PredicateLoads);
  check_values<int>(f.realize({9}), [](int i) { return -i - 114; });
}

TEST_CASE("junk computed for a consumer's tail is not kept for a later iteration") {
  const Var xo("xo"), xi("xi");
  Func source;
  Func g;
  Func rounded;
  Func f;
  source(x) = x * 3 + 1;
  g(x) = source(x);
  rounded(x) = g(x);
  f(x) = rounded(x);
  source.compute_at(f, x);
  rounded.compute_at(f, x).split(x, xo, xi, 4, TailStrategy::RoundUp);
  g.store_root().compute_at(rounded, xo);
  check_values<int>(f.realize({9}), [](int i) { return i * 3 + 1; });
}

TEST_CASE("rows that an update may overwrite are not kept for a later iteration") {
  const Var c("c");
  Func g;
  Func f;
  g(x, y) = x + y;
  g(x, 0) = -50;
  g(x, y) += 1;
  f(x, y, c) = g(x, y) + c;
  g.store_root().compute_at(f, y);
  const Buffer<int> out = f.realize({4, 3, 2});
  check_values<int>(out.sliced(2, 1), [](int i, int j) { return (j == 0 ? -50 : i + j) + 2; });
}

TEST_CASE("a window slides backwards too") {
  Func g;
  Func f;
  g(x) = counted(x * x);
  f(x) = g(-x) - g(2 - x);
  g.store_root().compute_at(f, x);
  evaluations = 0;
  check_values<int>(f.realize({30}), [](int i) { return 4 * i - 4; });
  CHECK(evaluations == 32);
}

TEST_CASE("a memoized Func is computed again only for new parameters or a new region") {
  Param<int> scale;
  Func g;
  Func f;
  g(x) = counted(x * scale);
  f(x) = g(x) + 1;
  g.compute_root().memoize();
  evaluations = 0;
  for (const auto& [factor, size] : {std::pair{2, 10}, {3, 10}, {2, 10}, {2, 5}}) {
    scale.set(factor);
    const int expected_factor = factor;
    check_values<int>(f.realize({size}), [&](int i) { return i * expected_factor + 1; });
  }
  CHECK(evaluations == 10 + 10 + 5);
}

TEST_CASE("undef skips a store") {
  Func f;
  f(x) = x;
  f(x) = select(x % 3 == 0, undef<int>(), -x);
  f.update().vectorize(x, 4);
  check_values<int>(f.realize({12}), [](int i) { return i % 3 == 0 ? i : -i; });
}

TEST_CASE("a Func that is scheduled inside its consumer can be realized by itself") {
  Func g;
  Func f;
  g(x) = x * 3;
  f(x) = g(x) + 1;
  g.compute_at(f, x);
  check_values<int>(g.realize({5}), [](int i) { return i * 3; });
  check_values<int>(f.realize({5}), [](int i) { return i * 3 + 1; });
}

} // namespace
} // namespace sylvite::testing
