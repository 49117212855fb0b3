// Chooses the loops that give a vector its lanes, and how many.
#include "frontend/tuner/optimizations/optimization.h"

namespace sylvite::tuner {
namespace {

class Vectorize : public LoopOptimization {
  std::vector<Loops> choices(const Subject& subject) const override {
    std::vector<int> terms{1};
    if (subject.step.commutes && !subject.step.scatters) {
      const int natural = subject.candidate.machine().vector_bytes / subject.work->narrowest;
      terms = {1, natural, 2 * natural};
      if (subject.work->factor_bytes > 0) terms.insert(terms.end(), {2, 4, natural / 2});
    }
    const auto is_all = [&](int count) {
      return count == subject.extent(first_of(subject.step.ordered));
    };
    std::vector<Loops> all;
    for (const int count : terms) {
      Loops loops = subject.loops;
      loops.reduction_lanes = count;
      loops.merged_dim = loops.vector_dim = -1;
      loops.vector_scale = 0;
      all.push_back(loops);
      for (const int d : subject.dims(count <= 4 || is_all(count) ? subject.step.free : 0)) {
        if (subject.extent(d) < 2) continue;
        loops.vector_dim = static_cast<int8_t>(d);
        loops.order = subject.loops.order;
        const auto own = std::ranges::find(loops.order, d);
        if (d != subject.loops.vector_dim) std::rotate(loops.order.begin(), own, own + 1);
        loops.vector_scale = 0;
        all.push_back(loops);
        if (count > 1) continue;
        // A wider one has a whole vector for each phase, and a narrower one suits wider arithmetic.
        if (subject.work->periods[d] > 1) all.emplace_back(loops).vector_scale = 1;
        if (subject.work->narrowest < 4) all.emplace_back(loops).vector_scale = -1;
      }
    }
    return all;
  }

  /// The vectors of the pure definition decide the layout of the storage, so it follows an update.
  std::optional<Candidate> apply(const Candidate& candidate, int stage, int n) const override {
    const Subject subject(candidate, stage);
    std::optional<Candidate> result = LoopOptimization::apply(candidate, stage, n);
    const Loops& chosen = result->plan.loops[stage];
    Loops& pure = result->plan.loops[subject.node.first_stage];
    if (chosen.vector_dim >= 0 && chosen.vector_dim < subject.step.rank &&
        chosen.vector_dim != pure.vector_dim) {
      pure.vector_dim = chosen.vector_dim;
      pure.merged_dim = -1;
      pure.order = chosen.order;
    }
    return result;
  }
};

const Vectorize instance;

} // namespace

const Optimization& vectorize = instance;

} // namespace sylvite::tuner
