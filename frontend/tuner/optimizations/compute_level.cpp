// Inlines a Func, or computes and stores it at the root or in a loop of its consumers.
#include "frontend/tuner/optimizations/optimization.h"

namespace sylvite::tuner {
namespace {

class ComputeLevel : public PlaceOptimization {
  std::vector<Place> choices(const Subject& subject) const override {
    std::vector<Place> all = loops_around_consumers(subject);
    all.push_back({Place::Kind::Root});
    if (subject.node.can_be_inlined()) all.push_back({Place::Kind::Inlined});
    std::erase(all, subject.place);
    return all;
  }
};

const ComputeLevel instance;

} // namespace

const Optimization& compute_level = instance;

} // namespace sylvite::tuner
