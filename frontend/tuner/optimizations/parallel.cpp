// Shares the tiles of a Func at the root among the cores, or keeps them on one.
#include "frontend/tuner/optimizations/optimization.h"

namespace sylvite::tuner {
namespace {

class Parallel : public LoopOptimization {
  std::vector<Loops> choices(const Subject& subject) const override {
    if (subject.place.kind != Place::Kind::Root || subject.work->has_effects) return {};
    Loops loops = subject.loops;
    loops.is_parallel = !loops.is_parallel;
    if (!loops.is_parallel || loops.tile != PerDim<int>{}) return {loops};

    // There must be tiles to share.
    std::vector<Loops> all;
    const double tasks = 4.0 * subject.candidate.machine().cores;
    for (const int d : subject.dims(subject.step.free)) {
      all.emplace_back(loops).tile[d] =
          static_cast<int>(std::ceil(std::min(subject.extent(d), 1e9) / tasks));
    }
    return all;
  }
};

const Parallel instance;

} // namespace

const Optimization& parallel = instance;

} // namespace sylvite::tuner
