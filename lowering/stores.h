// The statements at the innermost point of a nest.
#pragma once

#include "lowering/plan.h"

namespace sylvite::lowering {

/// Computes and stores one point, with the tails and predicates that act on single accesses.
Block build_stores(Context& context, const Nest& nest);

} // namespace sylvite::lowering
