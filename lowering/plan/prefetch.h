// Asks the processor early for what a later iteration of a loop will read.
#pragma once

#include "lowering/plan/regions.h"

namespace sylvite::lowering {

/// Adds a nest's prefetches to the start of their loops. Every Func must be planned.
///
/// A prefetch cannot fault on any supported processor, so all PrefetchBoundStrategy values are met
/// by the same code.
void add_prefetches(Context& context, Regions& regions, Nest& nest);

} // namespace sylvite::lowering
