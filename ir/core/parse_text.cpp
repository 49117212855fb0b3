// Reads IR text. text.h declares these functions.
#include "ir/core/elaborate.h"
#include "ir/core/large_stack.h"
#include "ir/core/text.h"

namespace sylvite::ir {
namespace {

constexpr int max_text_height = 10'000;

} // namespace

Expr parse_expr(Arena& arena, std::string_view text, Names& names) {
  Expr result;
  run_on_large_stack([&] {
    Parser parser(text, max_text_height);
    const Syntax syntax = parser.expression();
    if (!parser.at_end()) parser.expected("an operator or the end of the expression");
    Elaborator elaborator(arena, names);
    const Elaborator::Draft draft = elaborator.read(syntax);
    elaborator.solve();
    result = elaborator.build(draft);
  });
  return result;
}

} // namespace sylvite::ir
