#include "ir/core/text.h"
#include "rulegen/files.h"
#include "rulegen/parse_rules.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

namespace sylvite::rulegen {
namespace {

using ir::to_string;

/// A line for each fault, and then one for each instance.
std::string parsed(const std::string& source) {
  const verifier::RuleFile file = parse_rules("a.rules", source);
  std::string text;
  for (const verifier::Fault& fault : file.faults) {
    text += fmt::format("{}:{}: {}\n", fault.position.line, fault.position.column, fault.message);
  }
  for (const verifier::Rule& rule : file.rules) {
    for (const verifier::Instance& instance : rule.instances) {
      text += to_string(instance.pattern) + " => " + to_string(instance.result) +
              (instance.guard ? " if " + to_string(instance.guard) : "") + "\n";
    }
  }
  if (!text.empty()) text.pop_back();
  return text;
}

TEST_CASE("a rule has an instance for each type of its block, once") {
  const auto file = parse_rules("a.rules", "for integer, u8, float {\n  zero: x-x=>0; }");
  REQUIRE(file.rules.size() == 1);
  CHECK(file.rules[0].instances.size() == 13);
  CHECK(file.rules[0].name == "zero");
  CHECK(file.rules[0].text == "x - x => 0");
  CHECK(file.rules[0].position.line == 2);
  CHECK(file.rules[0].position.column == 3);
}

TEST_CASE("a byte order mark, CRLF and tabs change nothing") {
  CHECK(parsed("\xEF\xBB\xBF# note\r\nfor exact {\r\n\tx + 0 => x;\r\n}") == "x + 0 => x");
}

TEST_CASE("a rule may open with an annotation or with a name") {
  CHECK(parsed("for i32 { x:u8 + 0 => x; }") == "x:u8 + 0 => x:u8");
  CHECK(parsed("for u8 { x: u8(y) => y; }") == "u8(y:u8) => y:u8");
}

TEST_CASE("guards and folds compute in exact integers, and in floats as they are") {
  CHECK(parsed("for u8 { x*c0 => x*fold(c0*300) if c0 > -1; }") ==
        "x:u8*c0:u8 => x:u8*fold(exact(c0:u8)*300) if -1 < exact(c0:u8)");
  CHECK(parsed("for f32 { x/c0 => x*fold(1/c0) if c0 == 0.5; }") ==
        "x:f32/c0:f32 => x:f32*fold(1.0/c0:f32) if c0:f32 == 0.5");
}

TEST_CASE("a literal takes its type from its context") {
  CHECK(parsed("for u64 { x*-1 => x*18446744073709551615; }") ==
        "x:u64*18446744073709551615 => x:u64*18446744073709551615");
  CHECK(parsed("for u8, i8 { x & 255 => x; }") ==
        "1:18: `255` is not a value of type `i8` (for i8)");
}

TEST_CASE("a shift's amount has the block's type if that has the right width") {
  CHECK(parsed("for i8 { u8(x) >> c0 => 0; }") == "u8(x:i8) >> c0:i8 => u8(0)");
  CHECK(parsed("for i8 { u16(x) >> c0 => 0; }") == "u16(x:i8) >> c0:u16 => u16(0)");
}

TEST_CASE("a lane count may also be a value") {
  CHECK(parsed("for i8 { reduce_add(broadcast(x, c0)) => x*c0 if c0 < 300; }") ==
        "reduce_add(broadcast(x:i8, c0)) => x:i8*i8(c0) if c0 < 300");
}

TEST_CASE("constants and conditions fill a vector") {
  CHECK(parsed("for exact { ramp(x, y, 4) + c0 => ramp(x + c0, y, 4); }") ==
        "ramp(x, y, 4) + broadcast(c0, 4) => ramp(x + c0, y, 4)");
  CHECK(parsed("for exact { select(b, broadcast(x, 2), 0) => broadcast(select(b, x, 0), 2); }") ==
        "select(broadcast(b:bool, 2), broadcast(x, 2), 0) => broadcast(select(b, x, 0), 2)");
}

TEST_CASE("a reduced wildcard has a lane count that the rule does not name") {
  const auto file = parse_rules("a.rules", "for exact { reduce_max(x + 0) => reduce_max(x); }");
  CHECK(file.rules.at(0).instances.at(0).wildcards.at(0)->type.has_symbolic_lanes());
}

TEST_CASE("relative casts and operator lists make one rule serve several") {
  CHECK(parsed("for u8 { narrow(y + wide(x)) - x => narrow(y); }") ==
        "u8(y:u16 + u16(x:u8)) - x => u8(y:u16)");
  CHECK(parsed("for exact with (op, dual) in (min, max), (max, min) { op(x, dual(x, y)) => x; }") ==
        "min(x, max(x, y)) => x\nmax(x, min(x, y)) => x");
}

TEST_CASE("an instruction gives its types to the rule that uses it") {
  const auto file = parse_rules("a.rules", R"(version 1; set select;
    instruction dot(a:i8x16, b:i8x16) = reduce_add(i32(a)*i32(b), 4) as "llvm.dot" on one, two;
    for i8 { reduce_add(i32(x)*i32(y), 4) => dot(x, y); })");
  REQUIRE(file.faults.empty());
  CHECK(file.set == verifier::RuleSet::Select);
  CHECK(file.instructions.at(0).features == std::vector<std::string>{"one", "two"});
  CHECK(file.rules.at(0).instances.at(0).wildcards.at(0)->type == ir::types::i8.with_lanes(16));
}

TEST_CASE("a file of version 1 still means the same") {
  CHECK(
      parsed(read_text(FIXTURES "/sample.v1.rules")) ==
      R"rules(x:i32x4 + reduce_add(i32(y:i8x16)*i32(z:i8x16), 4) => call_instruction<i32x4>("dot", x:i32x4, y:i8x16, z:i8x16)
u8(x:i32) => saturating_cast<u8>(x:i32) if 0 <= exact(lower(x:i32)) && exact(upper(x)) <= 255
min(x, max(x, y)) => x
max(x, min(x, y)) => x
(x*c0 + y)/c1 => y/c1 + x*fold(c0/c1) if 0 < c1 && c0 % c1 == 0
x % c0 => fold(remainder(x) % c0) if 0 < c0 && gcd(modulus(x), c0) % c0 == 0
min(x, y) => x if known(x <= y) && !is_literal(x)
ramp(x, y, c0) - broadcast(x, c0) => ramp(0, y, c0)
u16(u32(x:u16) << 1) | ~y:u16 => (x:u16*2) | ~y:u16
i16(i32(x:i16) << 1) | ~y:i16 => (x:i16*2) | ~y:i16
select(x:u16 < type_max(x), x, y:u16) => x:u16 if exact(upper(x:u16)) < exact(type_max(x))
select(x:i16 < type_max(x), x, y:i16) => x:i16 if exact(upper(x:i16)) < exact(type_max(x))
u16(x:u8x2) => reinterpret<u16x2>(shuffle(x:u8x2, broadcast(u8(0), 2), [0, 2, 1, 2]))
-x:f32*1.5 => x:f32*-1.5
-x:real*1.5 => x:real*-1.5)rules");
}

TEST_CASE("each bad rule is one fault, and the rules after it are still read") {
  CHECK(parsed(R"(for u8 {
min(x => x;
x + 0 => x
x*0 => y;
x < y => x;
x:i8 + y => x;
x + y => x if y == 0;
x + fold(c0) => x;
x - 0 => x;
for u7 { x => x; }
for i8 { x*1 => x; })") == R"(2:7: expected `,` or `)`, but found `=>`
3:11: expected `;` at the end of the rule
4:8: the wildcard `y` does not appear in the pattern
5:10: this has type `u8`, but must have type `bool`
6:8: `y` has the block's type, `u8`, but is used as `i8`; if that is meant, write `y:i8`
7:15: `y` matches any expression, but a guard or a `fold` is worked out from constants (`c0` to `c9`) and queries such as `lower(y)` or `known(a <= b)`
8:5: `fold` belongs in a result or a guard, not in a pattern
10:1: expected `}`, but found `for`
10:5: expected a scalar type, `integer` or `float`, but found `u7`
x:u8 - 0 => x:u8
x:i8*1 => x:i8)");
}

TEST_CASE("a newer version and a rule past the limits are refused") {
  CHECK(parsed("version 2; for u8 { x => x; }").starts_with("1:9: expected 1, the only version"));
  CHECK(parsed("for u8 { " + std::string(100'000, '(') + "; }").ends_with("at most 64 deep"));
  std::string wide = "x";
  for (int level = 0; level < 8; ++level) wide = fmt::format("min({0}, {0})", wide);
  CHECK(parsed("for u8 { " + wide + " => x; }") == "1:10: a rule may have at most 600 tokens");
}

TEST_CASE("damaged text gives faults and never throws") {
  const std::string source = R"(instruction f(a:u8x4) = a + a as "f" on g;
    for u8, f32 with op in min, max { n: op(x*c0, -1) >> 2 => fold(c0/2) if lower(x) > 0.5; }
    for i16 { reduce_add(ramp(x, y:i16, c1), 2) => shuffle(wide(x), [0, 1]); abs(x) => f(x); })";
  std::mt19937 random(4);
  int faulty = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = source;
    const size_t at = random() % source.size();
    damaged.replace(at, random() % 6, source.substr(random() % source.size(), random() % 8));
    faulty += parse_rules("a.rules", damaged).faults.empty() ? 0 : 1;
  }
  CHECK(faulty > 1000);
}

} // namespace
} // namespace sylvite::rulegen
