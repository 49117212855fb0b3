#include "lowering/marks.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"

namespace sylvite::lowering {

void remove_hints(Context& context) {
  MarkRemover without_likely(context.builder, Op::Likely);
  replace_statements(context.module.body, context.builder, nullptr,
                     [&](Stmt& stmt) -> std::optional<Block> {
                       // A code that is not a literal passes on the failure of a call.
                       const auto* check = stmt.as<ir::Assert>();
                       if (check && !context.options.asserts && check->code.is(Op::Literal)) {
                         return Block{};
                       }
                       ir::for_each_expr(stmt, [&](Expr& e) { e = without_likely(e); });
                       return std::nullopt;
                     });
}

} // namespace sylvite::lowering
