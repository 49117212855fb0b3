// Keeps the 32-bit lanes of an index from overflowing under `large_buffers`.
#pragma once

#include "lowering/context.h"

namespace sylvite::lowering {

/// Makes a vectorized loop serial if its lanes access places that are not evenly spaced, and may be
/// 2^31 elements apart. Evenly spaced lanes are addressed by scalars, which have 64 bits.
void serialize_far_gathers(Context& context);

} // namespace sylvite::lowering
