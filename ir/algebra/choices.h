// Which operand a minimum or a maximum takes, by the laws of rules/laws.rules.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/core/type_set.h"

namespace sylvite::ir {

namespace laws {
extern const TypeSet min_takes_lesser, max_takes_greater;
} // namespace laws

/// A condition under which `op(taken, other)` is `taken`. It is false for a type with no such law.
inline Expr takes(Builder& builder, Op op, Expr taken, Expr other) {
  const TypeSet& proved = op == Op::Min ? laws::min_takes_lesser : laws::max_takes_greater;
  if (!proved.has(taken.type().element()))
    return builder.literal(types::boolean.with_lanes(taken.type().lanes), 0);
  return op == Op::Min ? builder.le(taken, other) : builder.le(other, taken);
}

} // namespace sylvite::ir
