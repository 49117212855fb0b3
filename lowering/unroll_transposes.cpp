#include "ir/core/traverse.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

constexpr int64_t most_stores = 32;
constexpr uint32_t largest_value = 200; ///< In nodes.
/// The back end makes vectors with shorter strides from dense loads, and gathers the rest.
constexpr int widest_dense_stride = 4;

/// How often the loop runs, if it holds just a few small stores and may be unrolled. Otherwise 0.
int64_t count_copies(Builder& builder, const ir::For& loop) {
  const auto is_small_store = [](const Stmt& stmt) {
    const auto* store = stmt.as<ir::Store>();
    return store && !store->atomic && !store->value.has(ir::HasEffect) &&
           store->value.size() <= largest_value;
  };
  if (loop.kind != ir::LoopKind::Serial || loop.origin.is_reduction ||
      !std::ranges::all_of(loop.body, is_small_store)) {
    return 0;
  }
  const Expr last = builder.sub(loop.max, loop.min);
  if (!last.is(Op::Literal) || last.integer() < 0) return 0;
  const ir::Integer count = last.integer() + 1;
  return count * std::ssize(loop.body) <= most_stores ? static_cast<int64_t>(count) : 0;
}

/// Whether a vector runs down a column, and the next iteration reads the column beside it.
bool reads_columns(Builder& builder, const ir::For& loop) {
  const Expr next = builder.add(builder.variable(loop.variable), 1);
  bool found = false;
  const auto examine = [&](Expr e) {
    if (e.is(Op::Load) && e[0].is(Op::Ramp)) {
      const Expr base = e[0][0];
      const Expr stride = e[0][1];
      found |= (!stride.is(Op::Literal) || stride.integer() > widest_dense_stride) &&
               builder.sub(ir::substitute(builder, base, loop.variable, next), base).is_integer(1);
    }
    return e.has(ir::ReadsMemory) && !e.is(Op::If);
  };
  ir::for_each_stmt(loop.body, [&](const Stmt& stmt) {
    if (const auto* store = stmt.as<ir::Store>()) ir::walk(store->value, examine);
  });
  return found;
}

} // namespace

void unroll_transposes(Context& context) {
  Builder& builder = context.builder;
  replace_statements(context.module.body, builder, nullptr,
                     [&](Stmt& stmt) -> std::optional<Block> {
                       const auto* loop = stmt.as<ir::For>();
                       const int64_t count = loop ? count_copies(builder, *loop) : 0;
                       if (count == 0 || !reads_columns(builder, *loop)) return std::nullopt;
                       Block copies;
                       for (int64_t step = 0; step < count; ++step) {
                         append(copies, body_at(builder, *loop, builder.add(loop->min, step)));
                       }
                       return copies;
                     });
}

} // namespace sylvite::lowering
