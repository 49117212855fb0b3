// Flattens the specializations of a definition into lists of schedules to choose among.
#pragma once

#include "lowering/stages/parameters.h"
#include "lowering/stages/stage_graph.h"

#include <vector>

namespace sylvite::lowering {

/// The variants that compute a definition in one way.
struct Branch {
  const pipeline::Definition* definition = nullptr;
  std::vector<Variant> variants;
};

/// There is one, unless `rfactor` or its kin rewrote only some specializations. Exactly one runs.
std::vector<Branch> branches_of(Builder& builder, Parameters& parameters,
                                const pipeline::Definition& definition);

} // namespace sylvite::lowering
