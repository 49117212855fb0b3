// Sliding windows: a Func stored outside a loop skips what earlier iterations have computed.
#pragma once

#include "lowering/plan/regions.h"

namespace sylvite::lowering {

/// Shrinks the instance's region along each loop between its storage and its site where that is
/// provably safe, and records the directions.
void slide(Context& context, Regions& regions, Instance& instance);

} // namespace sylvite::lowering
