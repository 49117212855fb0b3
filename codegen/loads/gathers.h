// Turns vector loads from scattered places into loads of their lanes, which share what they can.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/core/stmt.h"

namespace sylvite::codegen {

/// Gathers whose indices differ by scalars take their lanes out of one vector. Those that differ
/// by 1, as when a table is interpolated or a tile transposed, load their neighbours together.
/// The arms of lazy choices are left as they are.
void split_gathers(ir::Builder& builder, ir::Block& body);

} // namespace sylvite::codegen
