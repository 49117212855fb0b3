#include "ir/algebra/laws.h"

#include "ir/algebra/splits.h"

#include <algorithm>

namespace sylvite::ir {
namespace {

bool sums_regroup(Type type) {
  using namespace laws;
  const std::array signs{subtract_sum, subtract_difference, subtract_late, subtract_product,
                         subtract_constant};
  return std::ranges::all_of(signs, [&](TypeSet proved) { return proved.has(type); }) &&
         is_associative(Op::Mul, type) && distributes_over(Op::Mul, Op::Add, type) &&
         distributes_over(Op::Mul, Op::Sub, type);
}

} // namespace

bool distributes_over(Op outer, Op inner, Type type) {
  return std::ranges::any_of(laws::distributions(), [&](const laws::Distribution& law) {
    return law.outer == outer && law.inner == inner && law.types.has(type);
  });
}

Expr identity_of(Arena& arena, Op op, Type type) {
  for (const laws::Identity& law : laws::identities()) {
    if (law.op == op && law.type == type.element()) {
      return arena.intern(Op::Literal, type, {}, law.literal);
    }
  }
  return {};
}

bool chain_laws_are_proved() {
  for (const OpInfo& row : all_ops()) {
    const Type type = row.op == Op::And || row.op == Op::Or ? types::boolean : types::exact;
    const bool regroups = is_commutative(row.op, type) && is_associative(row.op, type);
    if (forms_chains(row.op, type) && !regroups) return false;
  }
  return sums_regroup(types::exact);
}

} // namespace sylvite::ir
