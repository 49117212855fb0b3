// The one schedule that every format shares.
#pragma once

#include "quantized/algorithm.h"

namespace sylvite::quantized {

/// How many columns a mat-mul keeps in registers, which is also the fewest that it takes.
inline constexpr int tile_columns = 4;

enum class Work {
  MatVec, ///< Streams the weights once for each column.
  MatMul, ///< Unpacks a few rows, and uses them for all columns.
};

void schedule(Algorithm& algorithm, Work work, const Target& target);

} // namespace sylvite::quantized
