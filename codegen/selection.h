// Instruction selection: applies the lift rules and then the select rules to vector arithmetic.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/core/stmt.h"

#include <sylvite/target.h>

namespace sylvite::codegen {

/// Afterwards, each Call of an instruction is named for its LLVM intrinsic and
/// has that intrinsic's width. `target` must have its implied features.
void select_instructions(ir::Builder& builder, ir::Block& body, const Target& target);

} // namespace sylvite::codegen
