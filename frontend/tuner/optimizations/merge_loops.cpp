// Merges a short loop with the next, so that vectors are full, or the loops over tiles into one.
#include "frontend/tuner/optimizations/optimization.h"

namespace sylvite::tuner {
namespace {

constexpr int longest_short_loop = 16;

class MergeLoops : public LoopOptimization {
  std::vector<Loops> choices(const Subject& subject) const override {
    const Step& step = subject.step;
    std::vector<Loops> all;
    Loops loops = subject.loops;
    if (loops.is_parallel && std::ranges::count(loops.tile, 0) < max_dims - 1) {
      all.emplace_back(loops).merges_tiles = !loops.merges_tiles;
    }
    const auto can_merge = [&](Dims kind, int inner) {
      return has(kind & step.constant, inner) && has(kind, inner + 1) &&
             step.is_rvar(inner) == step.is_rvar(inner + 1) && subject.extent(inner) > 1 &&
             subject.extent(inner) <= longest_short_loop;
    };
    // Interleaved channels.
    if (can_merge(step.free, 0) && subject.extent(0) <= 4) {
      Loops& merged = all.emplace_back(loops);
      merged.merged_dim = 0;
      merged.vector_dim = 1;
      merged.reduction_lanes = 1;
      merged.unroll[0] = 1;
    }
    // A reduction over two loops.
    const int first = first_of(step.ordered);
    if (step.commutes && !step.scatters && can_merge(step.ordered, first)) {
      loops.merged_dim = static_cast<int8_t>(first);
      loops.vector_dim = -1;
      for (const int vectors : {1, 2, 4}) {
        const int lanes =
            vectors * subject.candidate.machine().vector_bytes / subject.work->narrowest;
        if (lanes <= UINT8_MAX) all.emplace_back(loops).reduction_lanes = lanes;
      }
    }
    return all;
  }
};

const MergeLoops instance;

} // namespace

const Optimization& merge_loops = instance;

} // namespace sylvite::tuner
