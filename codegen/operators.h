// The operators that neither touch memory nor branch, with the meanings of ir/core/evaluate.h.
#pragma once

#include "codegen/unit.h"

namespace sylvite::codegen {

/// Simpler operators to emit in place of `e`, or null if `emit_operator` takes it as it is.
ir::Expr expansion_of(ir::Arena& arena, ir::Expr e);

/// Appends the instructions of `e`, given the values of its operands. None of them can trap.
Value emit_operator(const Unit& unit, ir::Expr e, std::span<const Value> operands);

/// `facts` are those of the value.
Value emit_cast(const Unit& unit, Value value, ir::Type from, ir::Type to,
                const ir::Facts& facts = {});

Value emit_reinterpret(const Unit& unit, Value value, ir::Type from, ir::Type to);

} // namespace sylvite::codegen
