#include "lowering/limits.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"

#include <fmt/core.h>

namespace sylvite::lowering {
namespace {

/// `fix_extents` has limited each loop, but those within each other multiply.
void check_copies(const Block& block, int64_t around) {
  for (const Stmt& stmt : block) {
    int64_t copies = around;
    if (const auto* loop = stmt.as<ir::For>(); loop && loop->kind == ir::LoopKind::Unrolled) {
      copies *= static_cast<int64_t>(loop->max.integer() - loop->min.integer() + 1);
      if (copies > most_unrolled_copies) {
        ir::fail({loop->origin.location,
                  fmt::format("cannot unroll `{}` of `{}`: with the unrolled loops around it, it "
                              "has more than {} iterations",
                              loop->origin.var, loop->origin.func, most_unrolled_copies)});
      }
    }
    ir::for_each_block(stmt, [copies](const Block& inner) { check_copies(inner, copies); });
  }
}

} // namespace

void unroll_loops(Context& context) {
  check_copies(context.module.body, 1);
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
