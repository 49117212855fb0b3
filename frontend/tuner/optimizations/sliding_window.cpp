// Stores a Func outside the loop where it is computed, so that an iteration computes only what is
// new.
#include "frontend/tuner/optimizations/optimization.h"

namespace sylvite::tuner {
namespace {

class SlidingWindow : public PlaceOptimization {
  std::vector<Place> choices(const Subject& subject) const override {
    std::vector<Place> all;
    if (subject.node.whole_dims != 0) return all;
    for (Place place : loops_around_consumers(subject)) {
      // Vectors that wrap round a ring would have to be gathered.
      if (place.dim < 0 || place.dim == subject.candidate.plan.loops[place.stage].vector_dim)
        continue;
      place.slides = true;
      if (place != subject.place) all.push_back(place);
    }
    return all;
  }
};

const SlidingWindow instance;

} // namespace

const Optimization& sliding_window = instance;

} // namespace sylvite::tuner
