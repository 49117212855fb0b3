// Keeps the values of a `memoize` Func from one call of the pipeline to the next.
#pragma once

#include "lowering/plan/plan.h"

namespace sylvite::lowering {

/// Runs `production` only if the cache has nothing for the instance's region and parameters.
Block memoize(Context& context, const Instance& instance, Block production);

} // namespace sylvite::lowering
