// Memory beside pages that fault when touched, so that a stray access is a crash.
#pragma once

#include <array>
#include <cstddef>

namespace sylvite::fuzz {

/// A block cannot touch both of its guards, so each run chooses which end to watch closely.
enum class WatchedEnd : bool { Start, End };
constexpr std::array watched_ends{WatchedEnd::End, WatchedEnd::Start};

/// The block is full of bytes that are not zero, so that reading what was never written shows.
void* allocate_guarded(size_t bytes, size_t alignment, WatchedEnd end);
void free_guarded(void* block);

} // namespace sylvite::fuzz
