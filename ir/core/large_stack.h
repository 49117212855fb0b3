// Room for passes that recurse over the tallest expression that an Arena accepts.
#pragma once

#include <functional>

namespace sylvite::ir {

/// Runs `work` on a stack of its own and waits for it. An exception comes back to the caller.
void run_on_large_stack(const std::function<void()>& work);

} // namespace sylvite::ir
