// Spreads independent pieces of work over the processors.
#pragma once

#include <cstddef>
#include <functional>

namespace sylvite::rulegen {

/// Calls `work` with each number below `count`. With 0 `jobs` there is a thread for each processor.
/// The first exception ends the work and comes back to the caller.
void in_parallel(size_t count, unsigned jobs, const std::function<void(size_t)>& work);

} // namespace sylvite::rulegen
