// Which types each operator accepts.
#pragma once

#include "ir/core/expr.h"

#include <optional>
#include <string>

namespace sylvite::ir {

/// Whether an operand needs only the width of the first, and may have either sign.
bool has_own_sign(Op op, size_t operand);

/// Why the node's operator does not apply to its operands, if it does not. This checks what is left
/// once operands that share a type are known to do so.
std::optional<std::string> misapplication(Expr e);

} // namespace sylvite::ir
