#include "rulegen/files.h"
#include "rulegen/parallel.h"
#include "rulegen/parse_rules.h"
#include "scale.h"
#include "verifier/soundness.h"

#include <doctest/doctest.h>

namespace {

using namespace sylvite;
using namespace sylvite::verifier;
using enum Soundness;

/// The finding for the first type at which the rule is not proved.
Finding finding_for(const RuleFile& file, const Rule& rule) {
  Prover prover;
  for (const Instance& instance : rule.instances) {
    Finding finding = check_soundness(prover, file, instance);
    if (finding.soundness != Proved) return finding;
  }
  return {Proved};
}

Finding finding_for(const std::string& source) {
  const RuleFile file = rulegen::parse_rules("test.rules", source);
  REQUIRE_MESSAGE(file.faults.empty(), file.faults[0].message);
  return finding_for(file, file.rules.at(0));
}

Soundness verdict(const std::string& set, const std::string& types, const std::string& rule) {
  return finding_for("set " + set + "; for " + types + " { " + rule + "; }").soundness;
}

void check_file(const std::string& name, Soundness expected) {
  const std::string source = rulegen::read_text(SYLVITE_SOURCE "/tests/verifier/rules/" + name);
  const RuleFile file = rulegen::parse_rules(name, source);
  REQUIRE(file.faults.empty());
  std::vector<Finding> findings(file.rules.size());
  rulegen::in_parallel(findings.size(), 0,
                       [&](size_t i) { findings[i] = finding_for(file, file.rules[i]); });
  for (size_t i = 0; i < findings.size(); ++i) {
    INFO(name, ":", file.rules[i].position.line, ": ", file.rules[i].text);
    CHECK(findings[i].soundness == expected);
    if (findings[i].soundness != Refuted) continue;
    const std::vector<Shown>& sides = findings[i].counterexample.sides;
    CHECK(sides.at(0).value.has_value());
    CHECK(sides.at(0).value != sides.at(1).value);
  }
}

TEST_CASE("true rules of every kind are proved") {
  for (const char* kind : {"integers", "bits", "floats", "lanes"}) {
    check_file(std::string("true_") + kind + ".rules", Proved);
  }
  if (testing::scale() > 1) check_file("true_but_slow.rules", Proved);
}

TEST_CASE("false rules of every kind are refuted by values at which the sides differ") {
  check_file("false.rules", Refuted);
}

TEST_CASE("a counterexample is as small as it can be") {
  const Finding finding = finding_for("for exact { min(x, y + 1000) => x if lower(y) >= 0; }");
  REQUIRE(finding.soundness == Refuted);
  CHECK(finding.counterexample.inputs.at(0).value->at(0).integer == 1001);
  CHECK(finding.counterexample.inputs.at(1).value->at(0).integer == 0);
}

TEST_CASE("a rule may remove an unspecified value but not introduce one") {
  CHECK(verdict("simplify", "u32", "(x << y) & 0 => 0") == Proved);
  CHECK(verdict("simplify", "u32", "min(x, y) & 0 => select(y < 32, x << y, 0) & 0") == Proved);
  CHECK(verdict("simplify", "u32", "min(x, y) & 0 => select(y < 33, x << y, 0) & 0") == Refuted);
  CHECK(verdict("simplify", "u32", "reduce_max(x) & 0 => reduce_min(x << x) & 0") == Refuted);
}

TEST_CASE("a fold that does not fit stops the rule, but arithmetic outside it wraps") {
  CHECK(verdict("simplify", "u8", "x/c0/c1 => x/fold(c0*c1)") == Proved);
  CHECK(verdict("simplify", "u8", "x/c0/c1 => x/(c0*c1)") == Refuted);
}

TEST_CASE("queries are told apart even if they are too long to be shown whole") {
  std::string zeros;
  for (int i = 0; i < 32; ++i) zeros += " + 0";
  const std::string guard = "gcd(c0" + zeros + ", 0) != gcd(c1" + zeros + ", 0)";
  CHECK(verdict("simplify", "exact", "x*c0 + c1 => x if " + guard) != Proved);
}

TEST_CASE("a result must divide its lanes into whole groups") {
  CHECK(verdict("simplify", "exact", "ramp(x, 0, c0)*c1 => reduce_min(broadcast(x*c1, 4), c0)") !=
        Proved);
}

TEST_CASE("a bound must hold between the ends of the wildcards") {
  CHECK(verdict("bounds", "exact, real", "lower(x - y) => lower(x) - upper(y)") == Proved);
  CHECK(verdict("bounds", "exact, real", "lower(x - y) => lower(x) - lower(y)") == Refuted);
  CHECK(verdict("bounds", "u8", "upper(x + y) => upper(x) + upper(y)") == Refuted);
  CHECK(verdict("bounds", "bool", "upper(!x) => !lower(x)") == Proved);
  CHECK(verdict("bounds", "bool", "upper(!x) => !upper(x)") == Refuted);
  CHECK(verdict("bounds", "real", "upper(round(x)) => round(upper(x))") == Proved);
  CHECK(verdict("bounds", "real", "upper(round(x)) => floor(upper(x))") == Refuted);
  CHECK(verdict("bounds", "real", "upper(sqrt(x)) => sqrt(upper(x))") == Proved);
  CHECK(verdict("bounds", "exact", "upper(ramp(x, y, c0)) => upper(x)") == Refuted);
}

TEST_CASE("a direction must hold between any two values of the wildcards") {
  CHECK(verdict("monotonicity", "exact", "rising(x - y) => rising(x) && falling(y)") == Proved);
  CHECK(verdict("monotonicity", "exact", "rising(x - y) => rising(x) && rising(y)") == Refuted);
  CHECK(verdict("monotonicity", "i16", "rising(x + c0) => rising(x)") == Refuted);
  CHECK(verdict("monotonicity", "exact", "falling(x/y) => falling(x) if lower(y) > 0") == Refuted);
  CHECK(verdict("monotonicity", "exact",
                "falling(x/y) => falling(x) if lower(y) > 0 && !varies(y)") == Proved);
}

TEST_CASE("a modulus must divide the distance between any two values") {
  CHECK(verdict("alignment", "exact", "modulus(x + y) => gcd(modulus(x), modulus(y))") == Proved);
  CHECK(verdict("alignment", "exact", "modulus(x + y) => modulus(x)") == Refuted);
  CHECK(verdict("alignment", "exact", "modulus(min(x, y)) => gcd(modulus(x), modulus(y))") ==
        Refuted);
  CHECK(verdict("alignment", "exact", "modulus(ramp(x, y, c0)) => modulus(x)") == Refuted);
  CHECK(verdict("alignment", "u8", "modulus(x + 1) => modulus(x)") == Refuted);
  CHECK(verdict("alignment", "exact", "remainder(x*y) => remainder(x)*remainder(y)") == Proved);
  CHECK(verdict("alignment", "exact", "remainder(x*y) => remainder(x)") == Refuted);
}

TEST_CASE("an inequality must follow from those that show it") {
  CHECK(verdict("inequalities", "exact", "known(min(x, y) <= z) => known(x <= z)") == Proved);
  CHECK(verdict("inequalities", "exact", "known(max(x, y) <= z) => known(x <= z)") == Refuted);
}

TEST_CASE("an instruction stands for its meaning") {
  const auto dot_product = [](const std::string& result) {
    return finding_for("set select;"
                       "instruction dot(sum:i32x16, a:u8x64, b:i8x64) ="
                       "  sum + reduce_add(i32(a)*i32(b), 16) as \"dot\" on x86;"
                       "for i32 { reduce_add(i32(widening_mul(a:i8x64, b:i8x64)), 16) => " +
                       result + "; }")
        .soundness;
  };
  CHECK(dot_product("dot(0 - dot(0, 128, b), u8(a) ^ 128, b)") == Proved);
  CHECK(dot_product("dot(0 - dot(0, 128, b), u8(a) + 128, b)") == Proved);
  CHECK(dot_product("dot(0, u8(a), b)") == Refuted);
}

} // namespace
