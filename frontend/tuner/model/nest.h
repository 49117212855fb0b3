// The loops that a definition's choices give it over one region.
#pragma once

#include "frontend/tuner/analysis/work.h"
#include "frontend/tuner/model/machine.h"
#include "frontend/tuner/model/plan.h"

#include <vector>

namespace sylvite::tuner {

struct Loop {
  int dim;
  Tier tier;
  double trips;
  double step; ///< How many points along the dimension an iteration covers.
  /// False if there is just one block at any size, in a tile or in an RVar.
  bool exists = true;
};

struct Nest {
  /// A Func that is not at the root has no tiles, and is one block if it fits in registers.
  Nest(const Step& step, const Work& work, const Loops& loops, const Box& box, bool is_root,
       Dims guarded, const Machine& machine);

  Box box;
  Dims guarded; ///< The last block of these loops is cut short, and that of others is rounded up.
  int vector_dim = -1;
  int reduction_dim = -1; ///< An ordered RVar that has lanes.
  int merged_dim = -1;
  int merged_into = -1;
  PerDim<double> lanes = each_dim(1.0);
  PerDim<int> unroll = each_dim(1);
  Dims aligned = 0;        ///< Their blocks start at multiples of their size.
  std::vector<Loop> loops; ///< Those over blocks and over tiles, innermost first.
  bool is_one_block = false;
  bool is_parallel = false;
  bool merges_tiles = false;

  double block(int dim) const { return lanes[dim] * unroll[dim]; }
  double vector_lanes() const;
  double tasks() const;
  /// The loop in which a Func is computed. Past the last stands for once for the whole nest, and
  /// -1 means that there is no such loop.
  int level_of(const Place& place) const;
  /// The variables' ranges in a typical iteration of a loop, or for a level past the last, in all.
  Box slice(int level) const;

private:
  void choose_lanes(const Step& step, const Work& work, const Loops& choices,
                    const Machine& machine);
  void choose_unrolling(const Step& step, const Loops& choices, bool is_root, double bytes,
                        const Machine& machine);
  void add_loops(const Step& step, const Loops& choices, bool is_root);
};

/// The first variable of the set, or -1.
int first_of(Dims dims);

} // namespace sylvite::tuner
