#include "rulegen/format.h"
#include "rulegen/halide_form.h"
#include "rulegen/parse_rules.h"

#include <doctest/doctest.h>

namespace sylvite::rulegen {
namespace {

const std::string tidy = R"(# A heading.
set lift;

for u8, i8 with (op, dual) in (min, max) {  # Why.
  # A group.
  name: op(x:u16*-1, -y) - 3  =>  saturating_cast<u16>(~x)  if !(c0 % 2 < 1);  # A note.

  x + 0
    =>  x;
}
)";

TEST_CASE("formatting changes only white space, and keeps comments") {
  CHECK(format_rules("\xEF\xBB\xBF\r\n# A heading. \r\nset lift ;\r\n\r\n\r\n"
                     "for u8,i8 with(op,dual)in(min,max){# Why.\r\n\t# A group.\r\n"
                     "name : op( x : u16 * - 1,- y )-3=>saturating_cast < u16 >(~ x)if!(c0%2<1);"
                     "# A note.\r\n\r\nx+0\r\n=>x;}") == tidy);
}

TEST_CASE("formatting twice changes nothing more") {
  CHECK(format_rules(tidy) == tidy);
  CHECK(format_rules("").empty());
}

TEST_CASE("Halide's rewrites become rules on their own lines") {
  const std::string source = translate_halide_rules(R"(// rewrite(old, rule)
    if (rewrite(min(x, x + c0), x, c0 > 0) ||  /* rewrite(a, b) */
-       rewrite(x - x, 1) ||
+       rewrite(h_max(broadcast(x, lanes), 1), x, can_prove(x < 3, this))) {)",
                                                    "exact, u8");
  const verifier::RuleFile file = parse_rules("patch.diff", source);
  CHECK(file.faults.empty());
  REQUIRE(file.rules.size() == 2);
  CHECK(file.rules[0].text == "min(x, x + c0) => x if c0 > 0");
  CHECK(file.rules[0].position.line == 2);
  CHECK(file.rules[0].instances.size() == 2);
  CHECK(file.rules[1].text == "reduce_max(broadcast(x, c9), 1) => x if known(x < 3)");
  CHECK(file.rules[1].position.line == 4);
}

} // namespace
} // namespace sylvite::rulegen
