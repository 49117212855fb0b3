#include "ir/core/traverse.h"
#include "workspace.h"

namespace sylvite::testing {
namespace {

/// `tile` is a multiple of 8, and `lane` is from 0 to 7.
void check_results(Examples examples) {
  for (const auto& [text, expected] : examples) {
    Workspace space;
    space.declare("tile", types::exact, {.modulus = 8});
    space.declare("lane", types::exact, {.min = 0, .max = 7});
    const Expr result = space.simplified(text);
    CHECK_MESSAGE(to_string(result) == to_string(space.raw(expected)), std::string(text));
  }
}

void check_facts(Expr e, const Value& value) {
  if (e.type().is_floating()) return;
  const Facts& facts = e.facts();
  for (const Scalar& lane : value) {
    const Integer excess = lane.integer - facts.remainder;
    const bool holds = (!facts.has_min() || facts.min <= lane.integer) &&
                       (!facts.has_max() || lane.integer <= facts.max) &&
                       (facts.modulus == 0 ? excess : excess % facts.modulus) == 0;
    if (!holds) FAIL("the facts of " << to_string(e) << " exclude " << to_string(lane));
  }
}

void check_equivalence(RandomExpressions& random, Expr raw) {
  const Expr result = random.builder.simplify(raw);
  REQUIRE(result.type() == raw.type());
  for (int i = 0; i < 6; ++i) {
    const Point point = random.point();
    const std::optional<Value> expected = value_at(raw, point);
    if (!expected) continue;
    if (value_at(result, point) != expected)
      FAIL(to_string(raw) << " became " << to_string(result));
    check_facts(result, *expected);
  }
}

TEST_CASE("like terms meet anywhere in a sum or a chain") {
  check_results({
      {"x + y + y", "x + y*2"},
      {"x + 3 + y - z - x + 4 + z", "y + 7"},
      {"x*4 + (z*4 + y)", "(x + z)*4 + y"},
      {"5 - x - (y - x)", "5 - y"},
      {"x - y*3", "x + y*-3"},
      {"(x + y)*4 - y*4", "x*4"},
      {"min(min(x + 1, y), min(z, x))", "min(min(x, y), z)"},
      {"a && x < y && b && !a", "false"},
      {"x < 5 && b && x < 3", "x < 3 && b"},
  });
}

TEST_CASE("a clamp cancels in every order of its operands") {
  for (const std::string op : {"min", "max"}) {
    Workspace space;
    const Expr expected = space.simplified(op + "(y, z - x)");
    for (const char* operands : {"(x + y, z)", "(y + x, z)", "(z, x + y)", "(z, y + x)"}) {
      CHECK(space.simplified(op + operands + " - x") == expected);
    }
  }
}

TEST_CASE("tile arithmetic is decided by ranges, alignment and correlation") {
  check_results({
      {"(x*8 + lane)/8", "x"},
      {"(x*8 + lane) % 8", "lane"},
      {"(tile + 7)/8*8", "tile"},
      {"x <= (x + 7)/8*8", "true"},
      {"(x + 7)/8*8 < x + 8", "true"},
      {"x/8*8 + x % 8", "x"},
      {"(x*4 - y)/2", "x*2 + (0 - y)/2"},
      {"(min(x*8 + 7, y) + 1)/8 - x", "min((y + 1)/8 - x, 1)"},
      {"min(x + 7, y) - min(x, y - 7)", "7"},
      {"min(x + 5, y + 2) - min(x + 3, y)", "2"},
      {"x % 0", "0"},
      {"-2048 <= i64(byte:i8) << 4", "true"},
      {"(min(x, tile) + 7)/8*8 <= tile", "true"},
      {"select(x < 9, max(x, 9) + y, 0)", "select(x < 9, y + 9, 0)"},
      {"x % 2 != 1", "x % 2 == 0"},
      {"tile == x*4 + 1", "false"},
  });
}

TEST_CASE("data keeps its shape, and wraps") {
  check_results({
      {"a:u8 + b:u8 + a", "a + b + a"},
      {"x:i8 - min(x - y:i8, 0)", "x - min(x - y, 0)"},
      {"x:i32 < x + 1", "x < x + 1"},
      {"x:u8 + 200 + 100", "x + 44"},
      {"u16(x:u8) + 1 < 257", "true"},
      {"x:f32*0", "x*0"},
      {"x:real*0", "real(0)"},
  });
}

TEST_CASE("conversions between coordinates and data are seen through") {
  check_results({
      {"exact(data(x))", "x"},
      {"data(3 + 4)", "i32(7)"},
      {"exact(i32(v:u8))", "exact(v)"},
      {"exact(min(data(x), v:i32))", "min(x, exact(v))"},
      {"exact(i32(v:u8)*2 + 1)", "exact(v)*2 + 1"},
  });
}

TEST_CASE("linear work on ramps and broadcasts stays a ramp") {
  check_results({
      {"ramp(x, 1, 8)*broadcast(y, 8) + broadcast(3, 8)", "ramp(x*y + 3, y, 8)"},
      {"ramp(x, 2, 8) - ramp(y, 2, 8)", "broadcast(x - y, 8)"},
      {"ramp(x*2, 2, 8)/2", "ramp(x, 1, 8)"},
      {"ramp(tile, 1, 8)/8", "broadcast(tile/8, 8)"},
      {"ramp(tile, 1, 8) % 8", "ramp(0, 1, 8)"},
      {"reduce_and(ramp(x, 1, 8) < broadcast(y, 8))", "x + 7 < y"},
      {"reduce_or(broadcast(x, 8) <= ramp(y, -1, 8))", "x <= y"},
      {"reduce_max(ramp(x, 3, 4))", "x + 9"},
  });
}

TEST_CASE("a constant condition picks its arm") {
  check_results({{"select(lane < 8, x, y)", "x"}, {"if_then_else(lane < 0, x, y)", "y"}});
}

TEST_CASE("likely stays until what it marks is decided") {
  for (const char* text : {"min(likely(x) + 1, y + 1)", "select(likely(x < y), x, y)",
                           "max(min(likely(x), y), 0)*2 - x"}) {
    CHECK(Workspace().simplified(text).has(HasLikely));
  }
  check_results({{"likely(lane < 8)", "true"}, {"min(likely(x + 1), x)", "x"}});
}

TEST_CASE("a fold that does not fit stops its rule") {
  check_results({{"x/65536/65536", "x/65536/65536"}, {"x:exact64/65536/65536", "x/4294967296"}});
}

TEST_CASE("a sum has its outermost terms first and its constant last") {
  Workspace space;
  space.declare("inner", types::exact, {}, 2);
  space.declare("outer", types::exact, {}, 1);
  space.declare("base");
  CHECK(space.simplified("3 + inner + outer*8 + base") == space.raw("base + outer*8 + inner + 3"));
}

TEST_CASE("a rule that is turned off does not fire") {
  Arena arena;
  Names names;
  Builder builder(arena, [](const RuleInfo& rule, Expr) { return rule.name != "double"; });
  CHECK(to_string(builder.simplify(parse_expr(arena, "x + x", names))) == "x + x");
}

TEST_CASE("a shared graph of depth 60 stays small") {
  for (const Op op : {Op::Add, Op::Sub, Op::Min, Op::Max}) {
    Workspace space;
    Builder& b = space.builder;
    const Expr y = space.raw("y");
    Expr e = space.raw("x");
    for (int depth = 0; depth < 60; ++depth) {
      const Expr left = b.div(b.add(e, y), b.coordinate(3));
      e = b.make(op, {b.min(left, y), b.max(b.add(e, depth), b.sub(y, e))});
    }
    CHECK(space.arena.node_count() < 20'000);
  }
}

TEST_CASE("a sum of 2000 terms cancels against itself in another order") {
  Workspace space;
  std::vector<Expr> terms;
  Expr sum = space.builder.coordinate(1);
  for (int i = 0; i < 2000; ++i) {
    terms.push_back(space.builder.variable(space.declare("v" + std::to_string(i))));
    sum = space.builder.add(sum, terms.back());
  }
  for (; !terms.empty(); terms.pop_back()) sum = space.builder.sub(sum, terms.back());
  CHECK(sum.is_integer(1));
}

TEST_CASE("a long sum makes few nodes, whatever the order of its terms") {
  Workspace space;
  Builder& b = space.builder;
  const Expr x = space.raw("x");
  Expr sum = x;
  for (int i = 2; i < 1000; ++i) sum = b.add(sum, b.div(x, b.coordinate(i)));
  CHECK(space.arena.node_count() < 100'000);
}

TEST_CASE("random coordinates keep their values, and obey their facts") {
  for (int seed = 0; seed < trials(2000); ++seed) {
    RandomExpressions random(seed);
    check_equivalence(random, random.coordinates(seed % 3 == 0 ? types::boolean : types::exact, 4));
  }
}

TEST_CASE("random expressions of every type keep their values, and obey their facts") {
  for (int seed = 0; seed < trials(3000); ++seed) {
    RandomExpressions random(seed);
    const Type type = random.any_type().with_lanes(seed % 3 == 0 ? 4 : 1);
    check_equivalence(random, random.any(type, 2 + seed % 3));
  }
}

} // namespace
} // namespace sylvite::testing
