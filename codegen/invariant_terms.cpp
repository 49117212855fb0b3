#include "codegen/invariant_terms.h"

#include "ir/algebra/laws.h"
#include "ir/core/traverse.h"

#include <optional>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Op;

/// A store of `old + (varying + invariant)`.
struct Step {
  ir::Store* store;
  Expr old;
  Expr varying;
  Expr invariant;
};

std::optional<Step> as_step(ir::Stmt& stmt, const ir::Symbol* variable) {
  auto* const store = stmt.as<ir::Store>();
  if (!store || store->mask || store->atomic || store->value.has(ir::HasEffect))
    return std::nullopt;
  const Expr value = store->value;
  const ir::Type type = value.type().element();
  if (!value.is(Op::Add) || !value.type().is_vector() || !type.is_wrapping() ||
      !ir::is_associative(Op::Add, type) || !ir::is_commutative(Op::Add, type)) {
    return std::nullopt;
  }
  const bool is_old_first = value[0].is(Op::Load);
  const Expr old = value[!is_old_first];
  const Expr terms = value[is_old_first];
  if (!old.is(Op::Load) || old.symbol() != store->buffer || old[0] != store->indices.front() ||
      !terms.is(Op::Add) || ir::uses(terms, store->buffer) || ir::uses(old[0], store->buffer) ||
      ir::uses(terms[1], variable)) {
    return std::nullopt;
  }
  return Step{store, old, terms[0], terms[1]};
}

void gather_in(ir::Arena& arena, ir::For& loop) {
  const auto add = [&](Expr a, Expr b) { return arena.make(Op::Add, {a, b}); };
  std::optional<Step> last;
  for (ir::Stmt& stmt : loop.body) {
    std::optional<Step> step = as_step(stmt, loop.variable);
    if (last && step && last->old == step->old) {
      step->invariant = add(last->invariant, step->invariant);
      last->store->value = add(last->old, last->varying);
      step->store->value = add(step->old, add(step->varying, step->invariant));
    }
    last = step;
  }
}

} // namespace

void gather_invariant_terms(ir::Arena& arena, ir::Block& body) {
  for_each_stmt(body, [&](ir::Stmt& stmt) {
    if (auto* const loop = stmt.as<ir::For>()) gather_in(arena, *loop);
  });
}

} // namespace sylvite::codegen
