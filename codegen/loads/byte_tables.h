// Looks up a small table of bytes with shuffles of its contents, rather than a load for each lane.
#pragma once

#include "ir/core/arena.h"
#include "ir/core/stmt.h"

#include <sylvite/target.h>

namespace sylvite::codegen {

/// Takes each gather that can reach at most 256 bytes, all within an allocation of constant size.
void shuffle_byte_tables(ir::Arena& arena, ir::Block& body, const Target& target);

} // namespace sylvite::codegen
