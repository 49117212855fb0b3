// Transposes small vectors with shuffles that stay within 128 bits, which every target does fast.
#pragma once

#include "ir/core/arena.h"

#include <span>
#include <vector>

namespace sylvite::codegen {

/// The part of a register that such shuffles stay within.
inline constexpr int block_bytes = 16;

/// The chosen lanes of the vectors, end to end.
ir::Expr shuffle(ir::Arena& arena, std::span<const ir::Expr> vectors, std::vector<int> lanes);

/// How many lanes of such a vector are shuffled among themselves: a power of two.
int block_lanes(ir::Type type);

/// Lane `i` of result `j` is lane `j` of piece `i`. The pieces' count of lanes is a power of two,
/// and no more than `block_lanes` of a result.
std::vector<ir::Expr> transpose(ir::Arena& arena, std::span<const ir::Expr> pieces);

/// The same vector. LLVM would merge the shuffles on either side into ones that cost more.
ir::Expr fenced(ir::Arena& arena, ir::Expr e);

} // namespace sylvite::codegen
