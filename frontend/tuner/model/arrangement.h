// What follows from the places of the Funcs alone: who reads whom, and who is computed inside whom.
#pragma once

#include "frontend/tuner/analysis/work.h"
#include "frontend/tuner/model/plan.h"

#include <memory>
#include <unordered_map>
#include <vector>

namespace sylvite::tuner {

/// Reads each definition once for each set of Funcs that is inlined into it.
class WorkCache {
public:
  explicit WorkCache(const Graph& graph) : graph_(graph) {}

  /// For each definition, or null for one of an inlined Func.
  std::vector<const Work*> works_under(const std::vector<Place>& places);

private:
  const Graph& graph_;
  std::unordered_map<uint64_t, Work> known_;
};

struct Arrangement {
  Arrangement(const Graph& graph, const std::vector<Place>& places, WorkCache& cache);

  std::vector<const Work*> works;
  std::vector<std::vector<int>> readers; ///< For each node, the definitions of others that load it.
  std::vector<int> heads;                ///< For each Func, the one at the root that it is inside.
  /// For each definition, the Funcs that are computed inside it at any depth, consumers first.
  std::vector<std::vector<int>> guests;
};

/// The place of the Func, or of one around it, that is among the loops of a definition. Null if the
/// Func is not inside that definition.
const Place* place_within(const Graph& graph, const std::vector<Place>& places, int func,
                          int stage);

} // namespace sylvite::tuner
