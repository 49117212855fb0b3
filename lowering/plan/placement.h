// Finds the sites where a Func is computed and stored, and refuses places that cannot work.
#pragma once

#include "lowering/plan/plan.h"

#include <span>
#include <vector>

namespace sylvite::lowering {

/// Adds the Func's instances and storages to the plan, with no regions yet. `consumers` is every
/// nest that reads it.
std::vector<Storage*> place(Context& context, const Func& func, std::span<Nest* const> consumers);

} // namespace sylvite::lowering
