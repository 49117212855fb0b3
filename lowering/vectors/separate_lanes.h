// Makes the iterations of a vectorized loop share nothing but buffers.
#pragma once

#include "lowering/vocabulary.h"

#include <optional>

namespace sylvite::lowering {

/// The loop's body, with a slot for each lane in every allocation, no binding that differs between
/// lanes, and inner loops that all lanes step through together where their extents agree. Each
/// statement of it may run for all lanes before the next does. Empty if there is no such form.
std::optional<Block> separate_lanes(Builder& builder, const ir::For& loop);

} // namespace sylvite::lowering
