#include "rulegen/emit.h"
#include "rulegen/parse_rules.h"
#include "rulegen/variant.h"
#include "scratch_folder.h"
#include "text.h"

#include <sylvite/error.h>

#include <doctest/doctest.h>

#include <algorithm>

namespace sylvite::rulegen {
namespace {

struct Emitted : testing::ScratchFolder {
  std::string code_of(const std::string& source) {
    const verifier::RuleFile file = parse_rules("test.rules", source);
    REQUIRE(file.faults.empty());
    emit({&file, 1}, path());
    return read("simplify.cpp");
  }
};

TEST_CASE_FIXTURE(Emitted, "types share one matcher, and rules share their common tests") {
  const std::string code = code_of("for i8, i16, u8, u16 { x/1 => x; x/0 => 0; }");
  CHECK(testing::occurrences(code, "m.fires(") == 2);
  CHECK(testing::occurrences(code, "e[1].is(Op::Literal)") == 1);
}

TEST_CASE("a rule that saturates a coordinate is compiled only for the width of its proof") {
  const auto has_exact64 = [](const std::string& rule) {
    const verifier::RuleFile file = parse_rules("test.rules", "for exact { " + rule + "; }");
    const verifier::Instance& instance = file.rules.at(0).instances.at(0);
    return std::ranges::any_of(variants_of(instance), [&](const Variant& variant) {
      return variant.type_of(instance.pattern[0]) == ir::types::exact64;
    });
  };
  CHECK(has_exact64("min(x, 7) <= 2147483647 => true"));
  CHECK_FALSE(has_exact64("exact(x:real) <= 2147483647 => true"));
  CHECK_FALSE(has_exact64("saturating_add(exact(x:i32), 1) <= 2147483647 => true"));
}

TEST_CASE_FIXTURE(Emitted, "a file that would not change is not written again") {
  code_of("for exact { x/1 => x; }");
  const std::filesystem::path file = *this / "simplify.cpp";
  const auto long_ago = std::filesystem::last_write_time(file) - std::chrono::hours(1);
  std::filesystem::last_write_time(file, long_ago);
  code_of("for exact { x/1 => x; }");
  CHECK((std::filesystem::last_write_time(file) == long_ago));
}

TEST_CASE_FIXTURE(Emitted, "a rule that the Builder would undo is refused at its line") {
  CHECK_THROWS_WITH_AS(code_of("for exact {\n (x + c0) + y => (x + y) + c0 if !is_literal(y); }"),
                       doctest::Contains("test.rules:2: error: cannot compile"), CompileError);
  CHECK(std::filesystem::is_empty(path()));
}

TEST_CASE_FIXTURE(Emitted, "a rule that answers another set's query is refused") {
  CHECK_THROWS_WITH_AS(
      code_of("set bounds; for exact { rising(x + y) => rising(x) && rising(y); }"),
      doctest::Contains("`set bounds` does not answer"), CompileError);
}

} // namespace
} // namespace sylvite::rulegen
