// The algebraic laws that rules/ proves, looked up by operator and element type.
#pragma once

#include "ir/core/arena.h"
#include "ir/core/type_set.h"

#include <array>

namespace sylvite::ir {

/// What rulegen makes of the `laws` set.
namespace laws {

struct Distribution {
  Op outer;
  Op inner;
  TypeSet types;
};

struct Identity {
  Op op;
  Type type;
  Payload literal;
};

/// By operator, the types of the operands for which the law is proved.
extern const std::array<TypeSet, op_count> commutative;
extern const std::array<TypeSet, op_count> associative;
std::span<const Distribution> distributions();
std::span<const Identity> identities();

/// The types for which the laws with these names are proved. They give the terms of a sum their
/// signs and their factors.
extern const TypeSet subtract_sum, subtract_difference, subtract_late, subtract_product,
    subtract_constant;

} // namespace laws

inline bool is_commutative(Op op, Type type) {
  return laws::commutative[static_cast<int>(op)].has(type);
}

inline bool is_associative(Op op, Type type) {
  return laws::associative[static_cast<int>(op)].has(type);
}

/// Whether `outer(x, inner(y, z))` equals `inner(outer(x, y), outer(x, z))`.
bool distributes_over(Op outer, Op inner, Type type);

/// The literal `e` for which `op(x, e)` is `x`, or null if there is none.
Expr identity_of(Arena& arena, Op op, Type type);

/// Whether rules/ proves every law that chains and linear inequalities rest on.
bool chain_laws_are_proved();

} // namespace sylvite::ir
