// The sizes past which lowering refuses a pipeline. docs/limits.md lists them with the others.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sylvite::lowering {

/// A chain of Funcs that each call the next twice would otherwise take all of memory.
inline constexpr size_t most_inlined_calls = 200'000;

/// A Func is computed anew in each update and each specialization of the consumer that it is at, so
/// a chain of those multiplies.
inline constexpr size_t most_loop_nests = 25'000;

/// Of one statement, by all the unrolled loops around it.
inline constexpr int64_t most_unrolled_copies = 16384;

inline constexpr size_t most_nested_loops = 300;

/// Each has a thread, and nests all that follows it one level deeper.
inline constexpr size_t most_async_storages = 256;

/// Statements are freed by recursion, on whatever thread owns them last.
inline constexpr int deepest_nesting = 1000;

} // namespace sylvite::lowering
