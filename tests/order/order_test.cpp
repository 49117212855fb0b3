#include "rulegen/parse_rules.h"
#include "verifier/order.h"

#include <doctest/doctest.h>

namespace sylvite::verifier {
namespace {

/// Of the first rule that has one, or nothing.
std::string violation(const std::string& source) {
  const RuleFile file = rulegen::parse_rules("test.rules", source);
  REQUIRE_MESSAGE(file.faults.empty(), source);
  for (const Rule& rule : file.rules) {
    for (const Instance& instance : rule.instances) {
      if (const auto reason = find_order_violation(file.set, instance)) return *reason;
    }
  }
  return {};
}

std::string exact(const std::string& rules) {
  return "for exact { " + rules + "; }";
}

void check_names(const std::string& source, const std::string& measure) {
  const std::string reason = violation(source);
  CHECK_MESSAGE(reason.find(measure) != std::string::npos, source << " gave: " << reason);
}

TEST_CASE("rules that drop a variable, a product or weight descend") {
  for (const char* rule : {
           "x + y + y => x + y*2",
           "x*c0 + (z*c0 + y) => (x + z)*c0 + y",
           "min(x + y, z) - x => min(y, z - x)",
           "max(z, y + x) - x => max(y, z - x)",
           "(x*c0 + y)/c1 => y/c1 + x*fold(c0/c1) if c1 > 0 && c0 % c1 == 0",
           "(x*c0 - y)/c1 => (0 - y)/c1 + x*fold(c0/c1) if c1 > 0 && c0 % c1 == 0",
           "(min(x*c0 + c1, y) + c2)/c0 - x => min((y + c2)/c0 - x, fold((c1 + c2)/c0)) if c0 > 0",
           "(0 - x)/c0 + (x % c0 + c1)/c0 => fold(c1/c0) - x/c0 if c0 > 0 && (c1 + 1) % c0 == 0",
           "(0 - x % 2)/2*2 + x % 2 => 0 - x % 2",
           "(x + c0) + y => (x + y) + c0 if !is_literal(y)",
           "x - c0 => x + fold(-c0)",
           "ramp(x, y, c0)*broadcast(z, c0) => ramp(x*z, y*z, c0)",
           "reduce_or(broadcast(x, c0) < ramp(y, z, c0)) => x < y + max(z*fold(c0 - 1), 0)",
       }) {
    CHECK_MESSAGE(violation(exact(rule)) == "", std::string(rule));
  }
}

TEST_CASE("a rule that only shrinks a constant needs a guard that shows it") {
  const std::string rule = "(x + c0)/c1 => (x + fold(c0 % c1))/c1 + fold(c0/c1) if c1 > 0";
  CHECK(violation(exact(rule + " && c0 >= c1")) == "");
  check_names(exact(rule), "weight (W)");
}

TEST_CASE("a violation names the measure that grew, and the case in which it does") {
  check_names(exact("x*2 => x + x"), "variables (V) grows, since `x` occurs more often");
  check_names(exact("(x + y)*c0 => x*c0 + y*c0"), "products and quotients (M)");
  check_names(exact("x/c0 + c1 => (x + fold(c0*c1))/c0 if c0 > 0"), "weight (W)");
  check_names(exact("(x + c0) + y => (x + y) + c0"), "when `y` is a literal");
  check_names(exact("x + y => y + x"), "no measure falls");
  check_names(exact("broadcast(x + y, c0) => broadcast(x, c0) + broadcast(y, c0)"), "vector nodes");
}

TEST_CASE("a set of rules that loops has one that violates the order") {
  for (const std::string& source : {
           exact("x - (y - z) => x + (z - y); x + (z - y) => x - (y - z)"),
           exact("min(x, min(y, z)) => min(min(x, y), z)"),
           exact("x + y*c0 => x - y*fold(-c0) if c0 < 0; x - y*c0 => x + y*fold(-c0) if c0 > 0"),
           exact("x < c0 => x <= fold(c0 - 1); x <= c0 => x < fold(c0 + 1)"),
           exact("(x + c0) % c1 => (x + fold(c0 - c1)) % c1 if c1 > 0"),
           exact("(x + c0) % c1 => (x + fold(c0 % c1)) % c1 if c0 >= 0"),
           exact("x*c0 => (0 - x)*fold(-c0)"),
           std::string("for u8 { u16(x:u8) + 0 => u16(x + 0); u16(x:u8 + 0) => u16(x) + 0; }"),
           std::string("for bool { !(x && y) => !x || !y; !x || !y => !(x && y); }"),
       }) {
    CHECK_MESSAGE(violation(source) != "", source);
  }
}

TEST_CASE("solving must lighten the sides that vary") {
  const std::string set = "set solve; ";
  CHECK(violation(set + exact("x + y <= z => x <= z - y if !varies(y) && !varies(z)")) == "");
  CHECK(violation(set + exact("min(x, y) <= z => x <= z || y <= z if !varies(z)")) == "");
  check_names(set + exact("x + y <= z => x <= z - y"), "on the sides that vary");
}

TEST_CASE("an analysis may ask only about parts of its pattern") {
  CHECK(violation("set bounds; " + exact("lower(x - y) => lower(x) - upper(y)")) == "");
  check_names("set bounds; " + exact("lower(x + y) => lower(y + x)"), "depth does not fall");
  check_names("set inequalities; " +
                  exact("known(min(x, y)*c0 + z <= 0) => known(min(y, x)*c0 + z <= 0)"),
              "depth does not fall");
}

TEST_CASE("lifting must lower the cost") {
  CHECK(violation("set lift; for u8 { wide(x) + wide(y) => widening_add(x, y); }") == "");
  check_names("set lift; for u8 { widening_add(x, y) => wide(x) + wide(y); }", "cost");
}

} // namespace
} // namespace sylvite::verifier
