// Makes a vector load whose lanes are clamped an ordinary one, at the times when no clamp bites.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/core/stmt.h"

namespace sylvite::codegen {

/// Each such load becomes a lazy choice. Its other arm is the load as it was, which seldom runs.
void speculate_clamped_loads(ir::Builder& builder, ir::Block& body);

} // namespace sylvite::codegen
