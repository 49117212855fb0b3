// Aligned splits, tails, partitioning and vectors: the values, and the loops that give them.
#include "schedules/support.h"

namespace sylvite::testing {
namespace {

const Var x("x"), y("y"), xo("xo"), xi("xi"), yo("yo"), yi("yi");
constexpr TailStrategy guard = TailStrategy::GuardWithIf;

void check_has_no_choice(const std::string& body) {
  INFO(body);
  CHECK(contains(body, "] = "));
  for (const char* choice : {"select", "%", "if "}) CHECK_FALSE(contains(body, choice));
}

TEST_CASE("a split aligned to a pattern's phase leaves no choice in its steady loop") {
  const Buffer<int> in = input({-20}, {200});
  for (const int period : {2, 3, 6, 8}) {
    for (const bool vectorized : {false, true}) {
      INFO("period ", period, vectorized ? ", vectorized" : ", unrolled");
      Param<int> offset("offset");
      std::vector<Expr> cases;
      cases.reserve(period);
      for (int i = 0; i < period; ++i) cases.push_back(in(x + i) * (i + 2));
      Func f("f");
      f(x) = mux((x - offset) % period, cases);
      f.split_aligned(x, xo, xi, period * (vectorized ? 4 : 1), offset, guard);
      vectorized ? f.vectorize(xi) : f.unroll(xi);

      check_has_no_choice(loop_body(lowered(f), "in [f.xo.steady,"));
      for (const int shift : {-7, 0, 1, 13}) {
        offset.set(shift);
        Buffer<int> out = input({-5}, {101});
        f.realize(out);
        check_values<int>(out, [&](int i) {
          const int phase = floor_mod(i - shift, period);
          return in(i + phase) * (phase + 2);
        });
      }
    }
  }
}

TEST_CASE("aligned tiles resolve a 3x3 pattern at all nine offsets, with a producer in each tile") {
  const Buffer<int> in = input({-9, -9}, {60, 60});
  Param<int> left("left");
  Param<int> top("top");
  Func g("g");
  Func f("f");
  g(x, y) = in(x, y) + x;
  std::vector<Expr> cases;
  cases.reserve(9);
  for (int i = 0; i < 9; ++i) cases.push_back(g(x + i % 3 - 1, y + i / 3 - 1) * (i + 2));
  f(x, y) = mux((x - left) % 3 + 3 * ((y - top) % 3), cases);
  f.tile_aligned(x, y, xo, yo, xi, yi, 12, 3, left, top, guard).vectorize(xi).unroll(yi);
  g.compute_at(f, xo);

  // The first branch in the first loop over tiles is the steady state of both dimensions.
  const std::string steady = loop_body(loop_body(lowered(f), "for f.xo"), "if ");
  check_has_no_choice(steady.substr(steady.find("f[")));
  for (int offset = 0; offset < 9; ++offset) {
    left.set(offset % 3);
    top.set(offset / 3);
    check_values<int>(f.realize({41, 17}), [&](int i, int j) {
      const int u = floor_mod(i - offset % 3, 3);
      const int v = floor_mod(j - offset / 3, 3);
      return (in(i + u - 1, j + v - 1) + i + u - 1) * (u + 3 * v + 2);
    });
  }
}

TEST_CASE("special first and last iterations peel off, and leave a steady loop of three") {
  const Buffer<int> in = input({0}, {8});
  Func f("f");
  f(x) = select(x == 0, -1, x == 7, -2, likely(select(x % 2 == 0, in(x) * 2, in(x) * 3)));
  f.bound(x, 0, 8).split_aligned(x, xo, xi, 2, 1, guard).unroll(xi);

  const std::string text = lowered(f);
  check_has_no_choice(loop_body(text, "for f.xo in [0, 2]"));
  CHECK(text.find("for ") == text.rfind("for "));
  check_values<int>(f.realize({8}), [&](int i) {
    return i == 0 ? -1 : i == 7 ? -2 : in(i) * (2 + i % 2);
  });
}

TEST_CASE(
    "a producer aligned to a tile with predicated stores has a constant extent and no guard") {
  const Buffer<int> in = input({0}, {32});
  Func g("g");
  Func f("f");
  g(x) = in(x) * 2;
  f(x) = g(x) + 1;
  f.output_buffer().dim(0).set_min(0);
  f.split(x, xo, xi, 8, TailStrategy::PredicateStores);
  g.compute_at(f, xo).align_bounds(x, 8).unroll(x);

  const std::string text = lowered(f);
  CHECK(contains(text, "allocate g: i32[8] stack"));
  check_has_no_choice(loop_body(text, "produce g"));
  check_values<int>(f.realize({29}), [&](int i) { return in(i) * 2 + 1; });
}

TEST_CASE("nested guards and predicated stores allocate just the consumer's extent") {
  Func g("g");
  Func f("f");
  g(x) = x * 3;
  f(x) = g(x) + 1;
  f.split(x, xo, xi, 64, guard).split(xi, yo, yi, 8, TailStrategy::PredicateStores);
  g.compute_root();
  watch_allocations(f);
  check_values<int>(f.realize({1024}), [](int i) { return i * 3 + 1; });
  CHECK(largest_allocation == 1024 * sizeof(int));
}

TEST_CASE("a boundary condition costs nothing in the middle of a row") {
  const Buffer<int> in = input({3}, {50});
  const Func edge = BoundaryConditions::repeat_edge(in);
  Func f("f");
  f(x) = edge(x - 2) - 2 * edge(x + 1);
  f.vectorize(x, 8);

  const std::string steady = loop_body(lowered(f), "in [f.x.steady,");
  CHECK_FALSE(contains(steady, "min("));
  CHECK_FALSE(contains(steady, "max("));
  check_values<int>(f.realize({67}), [&](int i) {
    return in(std::clamp(i - 2, 3, 52)) - 2 * in(std::clamp(i + 1, 3, 52));
  });
}

TEST_CASE("an inline reduction inside a vectorized loop is vectorized with it") {
  const Buffer<int> in = input({0}, {40});
  const RDom r(0, 5);
  Func f("f");
  f(x) = sum(in(x + r) * r);
  f.vectorize(x, 8);
  CHECK(contains(loop_body(lowered(f), "reduction"), "[ramp("));
  check_values<int>(f.realize({35}), [&](int i) {
    return in(i + 1) + 2 * in(i + 2) + 3 * in(i + 3) + 4 * in(i + 4);
  });
}

TEST_CASE("an atomic vector reduction takes any extent, and a predicate") {
  const Buffer<int> in = input({0}, {100});
  Param<int> count;
  RDom r(0, count);
  r.where(r % 3 != 1);
  Func f;
  f() = 5;
  f() -= in(r);
  f.update().atomic().vectorize(r, 16);
  for (const int n : {0, 1, 16, 77}) {
    count.set(n);
    int expected = 5;
    for (int i = 0; i < n; ++i) expected -= i % 3 != 1 ? in(i) : 0;
    CHECK(Buffer<int>(f.realize())() == expected);
  }
}

TEST_CASE("parallel atomic updates lose nothing, for one value or for a Tuple") {
  const Buffer<uint8_t> in = random_buffer<uint8_t>({20000}, 3);
  const RDom r(in);
  Func counts;
  counts(x) = 0;
  counts(in(r) % 4) += 1;
  counts.update().atomic().parallel(r, 500);
  check_values<int>(counts.realize({4}), [&](int bin) {
    return std::count_if(in.begin(), in.end(), [&](int value) { return value % 4 == bin; });
  });

  Func best;
  const Expr key = cast<int>(in(r)) * 20000 + r;
  best() = Tuple(-1, -1);
  best() = Tuple(max(best()[0], key), select(best()[0] < key, r, best()[1]));
  best.update().atomic().parallel(r, 500);
  int last_largest = 0;
  for (int i = 0; i < 20000; ++i) last_largest = in(i) >= in(last_largest) ? i : last_largest;
  CHECK(Buffer<int>(best.realize()[1])() == last_largest);
}

TEST_CASE("a variant that does not run asks nothing of the buffers") {
  const Buffer<int> in = input({0}, {3});
  Func f;
  f(x) = in(x) + 1;
  f.specialize(f.output_buffer().width() >= 8).vectorize(x, 8);
  check_values<int>(f.realize({3}), [&](int i) { return in(i) + 1; });
}

TEST_CASE("stages computed with each other share one loop, and each covers its own region") {
  for (const auto alignment :
       {LoopAlignStrategy::Auto, LoopAlignStrategy::AlignStart, LoopAlignStrategy::AlignEnd}) {
    Func a("a");
    Func b("b");
    Func f("f");
    a(x, y) = counted(x + 3 * y);
    b(x, y) = counted(x - y);
    f(x, y) = a(x, y + 2) * b(x + 1, y - 3);
    a.compute_root();
    b.compute_root().compute_with(a, y, alignment);
    CHECK(contains(loop_body(lowered(f), "for a.y"), "b["));
    evaluations = 0;
    check_values<int>(f.realize({9, 7}),
                      [](int i, int j) { return (i + 3 * j + 6) * (i - j + 4); });
    CHECK(evaluations == 2 * 9 * 7);
  }
}

// LLVM's fault shows only at one depth of operators between a fold's mask and the load.
TEST_CASE("a gather from a fold parts each index from its neighbour in the word") {
  const Var merged("merged"), lane("lane");
  const RVar ri("ri");
  const RDom r(1, 5);
  Func one, sum, f;
  one(x, y) = 1.0f;
  sum(x, y) = 1.0f;
  sum(x, y) += one(x, y + r);
  f(x, y) = cast<uint8_t>(cast<int>(sum(1, y)));
  f.reorder(y, x).merge_loops({y, x}, merged).split(merged, xo, xi, 5).fuse(xi, xo, merged);
  f.split(merged, merged, lane, 2, TailStrategy::Predicate).vectorize(lane);
  sum.in(f).compute_at(f, lane).align_bounds(y, 2, 1);
  sum.update().split(y, yo, yi, 4, TailStrategy::PredicateLoads).unroll(yi);
  sum.update().split(r, r, ri, 4).atomic().vectorize(ri);
  one.in(sum).compute_at(LoopLevel(sum, yi, 1)).store_at(f, lane);
  check_values<uint8_t>(f.realize({1, 9}), [](int, int) { return 6; });
}

} // namespace
} // namespace sylvite::testing
