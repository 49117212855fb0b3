#include "ir/core/traverse.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"

namespace sylvite::lowering {
namespace {

constexpr int64_t most_stores = 32;
constexpr uint32_t largest_value = 200; ///< In nodes.
/// The back end makes vectors with shorter strides from dense loads, and gathers the rest.
constexpr int widest_dense_stride = 4;

/// How many stores there would be once every loop is unrolled, if there is nothing else.
std::optional<int64_t> count_stores(Builder& builder, const Stmt& stmt) {
  if (const auto* store = stmt.as<ir::Store>()) {
    const bool is_plain = !store->atomic && !store->value.has(ir::HasEffect);
    return is_plain && store->value.size() <= largest_value ? std::optional(1) : std::nullopt;
  }
  const auto* loop = stmt.as<ir::For>();
  if (!loop || loop->kind != ir::LoopKind::Serial || loop->origin.is_reduction) return std::nullopt;
  const Expr last = builder.sub(loop->max, loop->min);
  if (!last.is(Op::Literal) || last.integer() < 0 || last.integer() >= most_stores)
    return std::nullopt;
  int64_t total = 0;
  for (const Stmt& inner : loop->body) {
    const std::optional<int64_t> count = count_stores(builder, inner);
    if (!count) return std::nullopt;
    total += *count * static_cast<int64_t>(last.integer() + 1);
  }
  return total <= most_stores ? std::optional(total) : std::nullopt;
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

void unroll_into(Builder& builder, const Block& block, Block& out) {
  for (const Stmt& stmt : block) {
    const auto* loop = stmt.as<ir::For>();
    const Expr last = loop ? builder.sub(loop->max, loop->min) : Expr();
    if (!last || !last.is(Op::Literal)) {
      out.push_back(stmt);
      continue;
    }
    for (int64_t step = 0; step <= last.integer(); ++step) {
      unroll_into(builder, body_at(builder, *loop, builder.add(loop->min, step)), out);
    }
  }
}

} // namespace

void unroll_transposes(Context& context) {
  Builder& builder = context.builder;
  replace_statements(context.module.body, builder, nullptr,
                     [&](Stmt& stmt) -> std::optional<Block> {
                       const auto* loop = stmt.as<ir::For>();
                       if (!loop || !count_stores(builder, stmt) || !reads_columns(builder, *loop))
                         return std::nullopt;
                       Block copies;
                       unroll_into(builder, {stmt}, copies);
                       return copies;
                     });
}

} // namespace sylvite::lowering
