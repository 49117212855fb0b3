// A gap in the rules: an expression that is constant, though the simplifier does not find it so.
#pragma once

#include "ir/core/arena.h"

#include <optional>
#include <string>

namespace sylvite::tool {

/// If the expression is a gap: the smallest one that could be made from its parts, written as the
/// rule that is missing. Its variables have standard names, so that like gaps read alike.
std::optional<std::string> find_gap(ir::Arena& arena, ir::Expr e);

} // namespace sylvite::tool
