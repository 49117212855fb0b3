#include "ir/algebra/cancel.h"
#include "ir/algebra/laws.h"
#include "ir/algebra/monotonic.h"
#include "ir/algebra/solve.h"
#include "workspace.h"

namespace sylvite::testing {
namespace {

std::string text_of(const Interval& interval) {
  return (interval.min ? to_string(interval.min) : "") + " .. " +
         (interval.max ? to_string(interval.max) : "");
}

Interval interval_over(Builder& builder, Expr e, const Symbol* variable, Interval range) {
  return IntervalAnalysis(builder, [&](const Symbol* symbol) {
    return symbol == variable ? std::optional(range) : std::nullopt;
  })(e);
}

/// An end with no value limits nothing.
bool contains(const Interval& interval, Integer value, const Point& point) {
  const auto end = [&](Expr e) {
    const std::optional<Value> known = e ? value_at(e, point) : std::nullopt;
    return known ? known->front().integer : value;
  };
  return end(interval.min) <= value && value <= end(interval.max);
}

bool contains(const Solution& solution, Integer value, const Point& point) {
  return integer_at(solution.holds, point) != 0 && contains(solution.interval, value, point);
}

TEST_CASE("intervals are tight for the usual indices") {
  for (const auto& [text, expected] : Examples{
           {"x*2 + y", "a*2 + y .. b*2 + y"},
           {"3 - x/4", "3 - b/4 .. 3 - a/4"},
           {"x % 8", "0 .. 7"},
           {"max(min(likely(x), y), 0)", "max(min(a, y), 0) .. max(min(b, y), 0)"},
           {"x*y", "min(b*y, a*y) .. max(b*y, a*y)"},
           {"select(x < 3, y, 5)", "min(y, 5) .. max(y, 5)"},
           {"min(exact(table:u8[x]), y)", "min(y, 0) .. min(y, 255)"},
           {"exact(u16(table:u8[x]) >> 2)", "0 .. 63"},
           {"exact(table:i32[x] & 15)", "0 .. 15"},
           {"exact(i32(max(min(table:real[x], 9.5), 1.0)))", "1 .. 9"},
           {"exact(i32(real(x)*0.5))", "exact(i32(real(a)*0.5)) .. exact(i32(real(b)*0.5))"},
           {"promise_clamped(x, 0, y)", "max(a, 0) .. min(b, y)"},
           {"x + 1 <= y", "b + 1 <= y .. a + 1 <= y"},
       }) {
    Workspace space;
    const Interval range{space.raw("a"), space.raw("b")};
    const Symbol* const x = space.declare("x");
    const Interval result = interval_over(space.builder, space.simplified(text), x, range);
    CHECK_MESSAGE(text_of(result) == std::string(expected), std::string(text));
  }
}

TEST_CASE("a min with an unbounded operand keeps one end") {
  Workspace space;
  const Symbol* const x = space.declare("x");
  CHECK(text_of(interval_over(space.builder, space.simplified("min(x, 9)"), x, {})) == " .. 9");
}

TEST_CASE("the interval of a random expression holds its values") {
  for (int seed = 0; seed < trials(1500); ++seed) {
    RandomExpressions random(seed);
    const Type type = seed % 2 == 0 ? types::exact : random.any_type();
    const Type ranging = type.is_integer() ? type : types::exact;
    const Symbol* const x = random.variable(ranging, 0);
    const Expr raw = seed % 2 == 0 ? random.coordinates(type, 4) : random.any(type, 3);
    const Expr e = random.builder.simplify(raw);
    if (type.is_floating()) continue;
    const Interval range{
        random.builder.simplify(random.arena.variable(random.variable(ranging, 2))),
        random.builder.variable(random.variable(ranging, 1))};
    const Interval result = interval_over(random.builder, e, x, range);
    for (int i = 0; i < 8; ++i) {
      Point point = random.point();
      const Integer least = integer_at(range.min, point);
      const Integer greatest = integer_at(range.max, point);
      point[x].integer = i % 2 == 0 ? std::min<Integer>(least + i / 2, greatest) : greatest;
      const std::optional<Value> value = value_at(e, point);
      if (least > greatest || !value || contains(result, value->front().integer, point)) continue;
      FAIL(to_string(e) << " leaves " << text_of(result));
    }
  }
}

TEST_CASE("conditions that lowering makes are solved exactly") {
  for (const auto& [text, expected] : Examples{
           {"x + y < 10", " .. 9 - y"},
           {"0 <= x - 1 && x + 1 <= y", "1 .. y + -1"},
           {"likely(x*8 + 7 <= y)", " .. (y + -7)/8"},
           {"y <= x/2", "y*2 .. "},
           {"y <= x*-2", " .. (0 - y)/2"},
           {"max(x, x*2) <= 9", " .. 4"},
           {"!(x < 0 || y < x)", "0 .. y"},
           {"x == y", "y .. y"},
       }) {
    Workspace space;
    const Symbol* const x = space.declare("x");
    for (const auto solve : {solve_inner, solve_outer}) {
      const Solution solution = solve(space.builder, space.simplified(text), x);
      CHECK_MESSAGE(text_of(solution.interval) == std::string(expected), std::string(text));
      CHECK(solution.holds.is_true());
    }
  }
}

TEST_CASE("a random condition holds inside its inner solution and fails outside its outer one") {
  for (int seed = 0; seed < trials(1000); ++seed) {
    RandomExpressions random(seed);
    const Symbol* const x = random.variable(types::exact, 0);
    const Expr condition = random.builder.simplify(random.coordinates(types::boolean, 3));
    const Solution inner = solve_inner(random.builder, condition, x);
    const Solution outer = solve_outer(random.builder, condition, x);
    for (int i = 0; i < 10; ++i) {
      Point point = random.point();
      const Integer value = point[x].integer;
      const bool holds = integer_at(condition, point) != 0;
      point.erase(x);
      if (holds ? !contains(outer, value, point) : contains(inner, value, point)) {
        FAIL(to_string(condition) << " is solved wrongly");
      }
    }
  }
}

TEST_CASE("directions follow signs") {
  Workspace space;
  const Symbol* const x = space.declare("x");
  const auto way = [&](const char* text) {
    return direction(space.builder, space.simplified(text), x);
  };
  CHECK(way("y*y") == Direction::Constant);
  CHECK(way("min(x/2 + y, 9)") == Direction::Rising);
  CHECK(way("y - x*3") == Direction::Falling);
  CHECK(way("x < y") == Direction::Falling);
  CHECK(way("x*y") == Direction::Unknown);
  CHECK(way("x % 4") == Direction::Unknown);
}

TEST_CASE("a random expression moves the way that its direction says") {
  for (int seed = 0; seed < trials(1500); ++seed) {
    RandomExpressions random(seed);
    const Symbol* const x = random.variable(types::exact, 0);
    const Expr e = random.builder.simplify(random.coordinates(types::exact, 3));
    const Direction way = direction(random.builder, e, x);
    for (int i = 0; i < 6 && way != Direction::Unknown; ++i) {
      Point point = random.point();
      const Integer before = integer_at(e, point);
      point[x].integer += random.between(1, 9);
      const Integer change = integer_at(e, point) - before;
      if (change != 0 && way != (change > 0 ? Direction::Rising : Direction::Falling)) {
        FAIL(to_string(e) << " goes the other way");
      }
    }
  }
}

TEST_CASE("cancelling gives correlated differences a constant range") {
  for (const auto& [text, greatest] : {std::pair{"(x + 5)/4 - x/4", 2},
                                       {"(x + 7)/8*8 - x", 7},
                                       {"min(x + 7, y) - x", 7},
                                       {"z + (x + 9)/4 - (x + 2)/4 - z", 2}}) {
    Workspace space;
    CHECK(cancel_correlated(space.builder, space.simplified(text)).facts().max == greatest);
  }
}

TEST_CASE("cancelling keeps the value of a random expression") {
  for (int seed = 0; seed < trials(1000); ++seed) {
    RandomExpressions random(seed);
    const Expr e = random.builder.simplify(random.coordinates(types::exact, 4));
    const Expr cancelled = cancel_correlated(random.builder, e);
    for (int i = 0; i < 6 && cancelled != e; ++i) {
      const Point point = random.point();
      if (value_at(e, point) != value_at(cancelled, point)) FAIL(to_string(e) << " changes");
    }
  }
}

TEST_CASE("laws hold only for the types for which they are proved") {
  using namespace types;
  CHECK(is_commutative(Op::Add, f32));
  CHECK(!is_associative(Op::Add, f32));
  CHECK(is_associative(Op::Add, real64));
  CHECK(!is_commutative(Op::Min, f32));
  CHECK(!is_commutative(Op::Sub, exact));
  CHECK(distributes_over(Op::Mul, Op::Add, u8));
  CHECK(distributes_over(Op::Add, Op::Min, exact));
  CHECK(!distributes_over(Op::Add, Op::Min, i8));
  Arena arena;
  CHECK(identity_of(arena, Op::Max, i16).is_integer(-32768));
  CHECK(identity_of(arena, Op::Mul, real).floating() == 1);
  CHECK(!identity_of(arena, Op::Min, exact));
}

} // namespace
} // namespace sylvite::testing
