// Moves one loop among the others, or the loops of a reduction among those of the points.
#include "frontend/tuner/optimizations/optimization.h"

namespace sylvite::tuner {
namespace {

class Reorder : public LoopOptimization {
  std::vector<Loops> choices(const Subject& subject) const override {
    const std::vector<int> free = subject.dims(subject.step.free);
    Loops loops = subject.loops;
    const auto is_free = [&](int d) { return has(subject.step.free, d); };
    const auto others = std::ranges::copy_if(subject.loops.order, loops.order.begin(), is_free).out;
    std::ranges::remove_copy_if(subject.loops.order, others, is_free);
    const int count = static_cast<int>(free.size());

    std::vector<Loops> all;
    for (int from = 0; from < count; ++from) {
      for (int to = 0; to < count; ++to) {
        if (to == from || to == from - 1) continue;
        const auto first = all.emplace_back(loops).order.begin();
        from < to ? std::rotate(first + from, first + from + 1, first + to + 1)
                  : std::rotate(first + to, first + from, first + from + 1);
      }
    }
    for (int depth = 0; subject.step.ordered != 0 && depth <= count; ++depth) {
      if (depth != loops.reduction_depth) all.emplace_back(loops).reduction_depth = depth;
    }
    return all;
  }
};

const Reorder instance;

} // namespace

const Optimization& reorder = instance;

} // namespace sylvite::tuner
