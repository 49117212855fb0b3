// The choices that make up a schedule. The optimizations edit them, and all else follows from them.
#pragma once

#include "frontend/tuner/analysis/form.h"

#include <vector>

namespace sylvite::tuner {

/// The loops of a definition, from the inside out: those of one vector, those that are unrolled
/// into a block, those over the blocks of a tile, and those over the tiles.
enum class Tier : uint8_t { Vector, Unrolled, Blocks, Tiles };

/// Where a Func is computed.
struct Place {
  enum class Kind : uint8_t { Inlined, Root, Loop };

  Kind kind = Kind::Root;
  int stage = -1;      ///< Whose loop.
  int dim = -1;        ///< Which loop over blocks, or -1 for each tile.
  bool slides = false; ///< It is stored one loop further out.

  bool operator==(const Place&) const = default;
};

/// How the loops of one definition are arranged.
struct Loops {
  int8_t vector_dim = -1;
  int8_t vector_scale = 0;     ///< The natural width is doubled this many times, or halved.
  uint8_t reduction_lanes = 1; ///< How many terms along the first ordered RVar a vector holds.
  int8_t merged_dim = -1;      ///< This loop is merged into the vector's, whose inner part it is.
  uint8_t reduction_depth = 0; ///< How many of the loops over points are inside the ordered ones.
  bool is_parallel = false;
  bool merges_tiles = true; ///< The loops over tiles are one range of tasks.

  PerDim<uint8_t> order{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}; ///< Innermost first.
  PerDim<uint8_t> unroll = each_dim<uint8_t>(1);
  PerDim<int> tile{}; ///< In points, or 0 for the whole extent. Only Funcs at the root have tiles.

  bool operator==(const Loops&) const = default;
};

struct Plan {
  std::vector<Place> places; ///< For each Func.
  std::vector<Loops> loops;  ///< For each definition.
};

} // namespace sylvite::tuner
