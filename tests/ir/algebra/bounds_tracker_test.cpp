#include "ir/algebra/bounds_tracker.h"
#include "workspace.h"

namespace sylvite::testing {
namespace {

/// Inside the loops of a split by 8 of `first .. last`.
struct Tile : Workspace {
  Tile() {
    declare("first");
    declare("last");
    const Symbol* const outer = declare("outer", types::exact, {}, 1);
    tracker.enter_loop(outer, raw("0"), simplified("(last - first)/8"));
    tracker.bind(declare("base", types::exact, {}, 1), simplified("outer*8 + first"));
    tracker.enter_loop(declare("inner", types::exact, {}, 2), raw("0"), raw("7"));
  }

  std::string in_context(const char* text) {
    return to_string(tracker.simplify_with_context(simplified(text)));
  }
  std::optional<int64_t> bound(const char* text, End end) {
    return tracker.find_constant_bound_aggressive(simplified(text), end);
  }

  BoundsTracker tracker{builder};
};

TEST_CASE_FIXTURE(Tile, "loop ranges and bindings decide clamps and divisions") {
  CHECK(in_context("min(base, last)") == "base");
  CHECK(in_context("max(base + inner, first)") == "base + inner");
  CHECK(in_context("min(base + inner, last)") == "min(last, base + inner)");
  CHECK(in_context("(outer*8 + inner)/8") == "outer");
  CHECK(in_context("(outer*8 + inner) % 8") == "inner");
  CHECK(in_context("select(inner < 8, first, last)") == "first");
}

TEST_CASE_FIXTURE(Tile, "a condition holds until its scope ends") {
  const Expr fits = simplified("base + inner <= last");
  {
    const BoundsTracker::Scope scope(tracker);
    tracker.assume(simplified("likely(base + 7 <= last && stride == 1 && !flag)"));
    CHECK(tracker.can_prove(fits));
    CHECK(in_context("inner*stride") == "inner");
    CHECK(in_context("select(flag, first, last)") == "last");
  }
  CHECK(!tracker.can_prove(fits));
  CHECK(in_context("inner*stride") == "stride*inner");
}

TEST_CASE_FIXTURE(Tile, "the extent of a clamped tile has constant bounds") {
  CHECK(tracker.find_constant_bound(simplified("inner*2 + 1"), End::Upper) == 15);
  CHECK(bound("min(outer*8 + first + 7, last) - (outer*8 + first) + 1", End::Upper) == 8);
  CHECK(bound("min(outer*8 + first + 7, last) - base + 1", End::Upper) == 8);
  CHECK(bound("min(base + 7, last) - base + 1", End::Lower) == 1);
  CHECK(bound("(base + 9)/2 - (base - 1)/2 + 1", End::Upper) == 6);
  CHECK(!bound("last - base", End::Upper));
}

TEST_CASE_FIXTURE(Tile, "what reads mutable memory is not remembered") {
  const Symbol* const buffer =
      arena.declare({.name = "buffer", .type = types::exact, .role = Symbol::Role::Buffer});
  const Expr load = builder.make(Op::Load, types::exact, {raw("0")}, payload_of(buffer));
  const Expr condition = builder.lt(raw("inner"), load);
  tracker.assume(condition);
  CHECK(!tracker.can_prove(condition));
}

/// Gives the symbols of the context values that its facts allow, if it can.
bool enter(Point& point, RandomExpressions& random, const Symbol* loop, Expr min, Expr max) {
  const Integer least = integer_at(min, point);
  const Integer greatest = integer_at(max, point);
  point[loop].integer = std::min(greatest, least + random.between(0, 9));
  return least <= greatest;
}

TEST_CASE("what a random context shows is true wherever it holds") {
  for (int seed = 0; seed < trials(500); ++seed) {
    RandomExpressions random(seed);
    Builder& builder = random.builder;
    const auto make = [&](Type type, int depth) {
      return builder.simplify(random.coordinates(type, depth));
    };
    const Expr aligned = builder.variable(random.variable(types::exact, 3));
    const Expr min = builder.div(aligned, builder.coordinate(random.between(1, 4)));
    const Expr max = builder.add(aligned, builder.variable(random.variable(types::exact, 2)));
    const Symbol* const loop = random.variable(types::exact, 0);
    const Symbol* const bound = random.variable(types::exact, 1);
    const Expr value = builder.min(builder.add(builder.variable(loop), random.between(-3, 3)), max);
    const Expr assumed = make(types::boolean, 2);
    BoundsTracker tracker(builder);
    tracker.enter_loop(loop, min, max);
    tracker.bind(bound, value);
    tracker.assume(assumed);

    const Expr e = make(types::exact, 3);
    const Expr condition = make(types::boolean, 3);
    const Expr simpler = tracker.simplify_with_context(e);
    const int64_t least = tracker.find_constant_bound_aggressive(e, End::Lower).value_or(INT64_MIN);
    const int64_t greatest =
        tracker.find_constant_bound_aggressive(e, End::Upper).value_or(INT64_MAX);
    const bool is_proved = tracker.can_prove(condition);
    for (int i = 0; i < 12; ++i) {
      Point point = random.point();
      if (!enter(point, random, loop, min, max)) continue;
      point[bound].integer = integer_at(value, point);
      if (integer_at(assumed, point) == 0) continue;
      const Integer actual = integer_at(e, point);
      if (integer_at(simpler, point) != actual || actual < least || greatest < actual) {
        FAIL("seed " << seed << ": wrong about " << to_string(e));
      }
      if (is_proved && integer_at(condition, point) == 0) FAIL("proved " << to_string(condition));
    }
  }
}

} // namespace
} // namespace sylvite::testing
