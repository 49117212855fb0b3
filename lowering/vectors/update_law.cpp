#include "lowering/vectors/update_law.h"

#include "ir/algebra/laws.h"
#include "ir/core/traverse.h"

namespace sylvite::lowering {
namespace {

/// A chain of `op` with the identity in place of `old`, or null unless `old` is one link of it and
/// no other link reads the buffer.
Expr remove_link(Builder& builder, Op op, Expr chain, Expr old, Expr identity) {
  if (chain == old) return identity;
  const bool subtracts = op == Op::Add && chain.is(Op::Sub);
  if (!chain.is(op) && !subtracts) return {};
  const bool in_left = ir::uses(chain[0], old.symbol());
  const bool in_right = ir::uses(chain[1], old.symbol());
  if (in_left == in_right || (subtracts && in_right)) return {};
  const Expr rest = remove_link(builder, op, chain[in_right], old, identity);
  if (!rest) return {};
  return builder.make(chain.op(), {in_left ? rest : chain[0], in_left ? chain[1] : rest});
}

std::optional<Accumulation> accumulation_under(ir::Type laws, Builder& builder, Expr value,
                                               Expr old) {
  const Op op = value.is(Op::Sub) ? Op::Add : value.op();
  if (!ir::is_associative(op, laws) || !ir::is_commutative(op, laws)) return std::nullopt;
  for (const size_t side : {0, 1}) {
    const Expr other = value[1 - side];
    if (value.is(op) && value[side] == old && !ir::uses(other, old.symbol())) {
      return Accumulation{op, other};
    }
  }
  const Expr identity = ir::identity_of(builder.arena(), op, laws.with_lanes(value.type().lanes));
  if (!identity) return std::nullopt;
  const Expr term = remove_link(builder, op, value, old, builder.cast(value.type(), identity));
  if (!term) return std::nullopt;
  return Accumulation{op, term};
}

} // namespace

std::optional<Accumulation> find_accumulation(Builder& builder, Expr value, Expr old) {
  return accumulation_under(value.type().element(), builder, value, old);
}

bool is_order_free(Builder& builder, Expr value, Expr old) {
  const ir::Type type = value.type();
  const bool is_half = type.is_floating() && type.bits == 16;
  return accumulation_under(is_half ? types::real : type, builder, value, old).has_value();
}

} // namespace sylvite::lowering
