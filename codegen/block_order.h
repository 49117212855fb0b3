// Keeps AVX2's shuffles within the 16-byte blocks of its registers, where they are cheapest.
#pragma once

#include "ir/core/arena.h"
#include "ir/core/stmt.h"

namespace sylvite::codegen {

/// Works on each block of a register as if it were a vector of its own. So a value that fills two
/// registers has its blocks in the order 0 2 1 3, and is widened, narrowed and interleaved with no
/// move between blocks. Stores that would not gain are left alone. Runs after selection.
void order_by_blocks(ir::Arena& arena, ir::Block& body);

} // namespace sylvite::codegen
