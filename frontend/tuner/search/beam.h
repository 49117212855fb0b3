// Improves on the cost model by measuring. It keeps the few quickest schedules, and tries those of
// their neighbours that the model likes best.
#pragma once

#include "frontend/tuner/candidate.h"
#include "frontend/tuner/search/progress.h"

#include <vector>

namespace sylvite::tuner {

/// `starts` are the model's choices, best first. If nothing could be timed, the result is the first
/// of them that was not seen to be at fault.
Script search(const Candidate& plain, const std::vector<Candidate>& starts, uint64_t seed,
              Progress& progress);

} // namespace sylvite::tuner
