// Gathers the terms of an unrolled sum that do not change in its loop, so that they are added once.
#pragma once

#include "ir/core/arena.h"
#include "ir/core/stmt.h"

namespace sylvite::codegen {

/// Where adjacent stores add to one vector of integers, the last gets such terms of them all.
/// Selection makes them, to correct dot products whose bytes had the wrong sign.
void gather_invariant_terms(ir::Arena& arena, ir::Block& body);

} // namespace sylvite::codegen
