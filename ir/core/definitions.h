// The one definition of each derived operator, which the evaluator, the verifier and the back
// end share.
#pragma once

#include "ir/core/arena.h"

namespace sylvite::ir {

/// A node of a derived operator, stated in simpler operators of the same operands. Those may be
/// derived too, but repeating this ends with primitive ones.
Expr definition_of(Arena& arena, Expr e);

} // namespace sylvite::ir
