// Lets vector loads with a small constant stride share dense loads.
#pragma once

#include "ir/core/arena.h"
#include "ir/core/stmt.h"

namespace sylvite::codegen {

/// Where adjacent stores load strided vectors that begin at nearby places, makes each a shuffle of
/// one whole period's dense load. LLVM has instructions or good sequences for that form, such as
/// `ld3`. Each dense load lies between elements that were loaded anyway.
void share_strided_loads(ir::Arena& arena, ir::Block& block);

} // namespace sylvite::codegen
