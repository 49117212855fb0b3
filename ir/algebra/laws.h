// The algebraic laws that rules/ proves, looked up by operator and element type.
#pragma once

#include "ir/core/arena.h"

namespace sylvite::ir {

bool is_commutative(Op op, Type type);
bool is_associative(Op op, Type type);

/// Whether `outer(x, inner(y, z))` equals `inner(outer(x, y), outer(x, z))`.
bool distributes_over(Op outer, Op inner, Type type);

/// The literal `e` for which `op(x, e)` is `x`, or null if there is none.
Expr identity_of(Arena& arena, Op op, Type type);

} // namespace sylvite::ir
