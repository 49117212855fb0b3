// Keeps the pages of large allocations for the next ones. A fresh page costs a fault and must be
// cleared, which takes longer than most stages take to fill it.
#pragma once

#include <stddef.h>

namespace sylvite::runtime {

/// What every allocation is aligned to.
inline constexpr size_t alignment = 128;

/// Null if the size is one for the C library, or if the pool has no room.
void* take_from_pool(size_t bytes);

/// Returns whether the memory was the pool's.
bool return_to_pool(void* memory);

} // namespace sylvite::runtime
