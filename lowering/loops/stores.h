// The statements at the innermost point of a nest.
#pragma once

#include "lowering/plan/plan.h"

namespace sylvite::lowering {

/// Whether a nest's atomic update spans several stores, so that only a lock can make it one step.
bool needs_lock(const Nest& nest);

/// Computes and stores one point, with the tails and predicates that act on single accesses.
Block build_stores(Context& context, const Nest& nest);

} // namespace sylvite::lowering
