// Follows the lanes of a vector back through shuffles, to find those that repeat.
#pragma once

#include "ir/core/arena.h"

#include <span>

namespace sylvite::codegen {

std::vector<int> lanes_from(int first, int count);

/// Whether each lane of the result depends on that lane of the operands alone.
bool is_lane_by_lane(ir::Expr e);

/// The same value, with the shuffles of one vector at its root made into one.
ir::Expr merge_shuffles(ir::Arena& arena, ir::Expr e);

/// A vector that gives `e` if each slice of it is shuffled by `lanes`, or null if none is known.
/// `lanes` uses every lane of a slice.
ir::Expr unshuffle(ir::Arena& arena, ir::Expr e, std::span<const int> lanes);

/// Cuts each operand into as many slices as `lanes` goes into the result, and shuffles the first
/// slices together, then the second, and so on. Null if it does not go exactly.
ir::Expr shuffle_slices(ir::Arena& arena, ir::Type type, std::span<const ir::Expr> operands,
                        std::span<const int> lanes);

} // namespace sylvite::codegen
