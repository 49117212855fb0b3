// The machine instructions that rules/ declares.
#pragma once

#include "codegen/unit.h"

namespace sylvite::codegen {

inline bool is_instruction(ir::Expr e) {
  return e.is(ir::Op::Call) && e.callee().linkage == ir::Callee::Linkage::Instruction;
}

/// Emits a Call of an instruction, whose callee is named for its LLVM intrinsic.
inline Value emit_instruction(const Unit& unit, ir::Expr e, std::span<const Value> operands) {
  return unit.call(e.callee().name, unit.register_type(e.type()), operands);
}

} // namespace sylvite::codegen
