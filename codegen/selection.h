// Instruction selection: applies the lift rules and then the select rules to vector arithmetic.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/core/stmt.h"

#include <sylvite/target.h>

namespace sylvite::codegen {

class RuleTrail;

/// Afterwards, each Call of an instruction is named for its LLVM intrinsic and
/// has that intrinsic's width. `target` must have its implied features. If there is a trail, the
/// builder has its monitor.
void select_instructions(ir::Builder& builder, ir::Block& body, const Target& target,
                         RuleTrail* trail = nullptr);

inline bool is_instruction(ir::Expr e) {
  return e.is(ir::Op::Call) && e.callee().linkage == ir::Callee::Linkage::Instruction;
}

} // namespace sylvite::codegen
