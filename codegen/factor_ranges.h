// Carries the ranges of bytes through memory, to the rules that select dot products by them.
#pragma once

#include "ir/core/arena.h"
#include "ir/core/stmt.h"

namespace sylvite::codegen {

/// Tells each vector of bytes that is multiplied what it can hold, if it is loaded from memory that
/// only the body writes, or is a shuffle.
void learn_factor_ranges(ir::Arena& arena, const ir::Block& body);

} // namespace sylvite::codegen
