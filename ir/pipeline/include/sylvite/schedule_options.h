// The choices that scheduling directives take.
#pragma once

namespace sylvite {

/// What a split does when its factor does not divide the extent.
enum class TailStrategy {
  RoundUp,              ///< Computes past the end.
  GuardWithIf,          ///< Skips the points past the end.
  Predicate,            ///< Skips them by masking vector loads and stores.
  PredicateLoads,       ///< Stores past the end, but does not load for those points.
  PredicateStores,      ///< Loads past the end, but does not store those points.
  ShiftInwards,         ///< Moves the last tile back, and so computes some points twice.
  ShiftInwardsAndBlend, ///< Moves it back, and stores the old value at points already done.
  RoundUpAndBlend,      ///< Goes past the end, and stores the old value there.
  Auto,
};

/// How `compute_with` lines up the iterations of the loops that it merges.
enum class LoopAlignStrategy { AlignStart, AlignEnd, NoAlign, Auto };

/// What a prefetch does near the edge of its buffer.
enum class PrefetchBoundStrategy { Clamp, GuardWithIf, NonFaulting };

/// Whether a loop is split into a steady state and its edges.
enum class Partition { Auto, Never, Always };

/// Where a Func is stored. Those after Register are for other devices, and are not supported.
enum class MemoryType {
  Auto,
  Heap,
  Stack,
  Register,
  GPUShared,
  GPUTexture,
  LockedCache,
  VTCM,
  AMXTile,
};

} // namespace sylvite
