// How stack storage works when its size is not known until the pipeline runs.
#pragma once

#include <cstdint>

namespace sylvite::lowering {

/// The bytes set aside for such an allocation. One that turns out larger uses the heap.
inline constexpr int64_t stack_reserve = int64_t{16} << 10;

} // namespace sylvite::lowering
