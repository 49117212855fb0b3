#include "lowering/passes.h"
#include "lowering/rewrite.h"

namespace sylvite::lowering {

void unroll_loops(Context& context) {
  Builder& builder = context.builder;
  replace_statements(context.module.body, builder, nullptr,
                     [&](Stmt& stmt) -> std::optional<Block> {
                       const auto* loop = stmt.as<ir::For>();
                       if (!loop || loop->kind != ir::LoopKind::Unrolled) return std::nullopt;
                       Block copies;
                       for (ir::Integer i = loop->min.integer(); i <= loop->max.integer(); ++i) {
                         append(copies, body_at(builder, *loop, builder.coordinate(i)));
                       }
                       return copies;
                     });
}

} // namespace sylvite::lowering
