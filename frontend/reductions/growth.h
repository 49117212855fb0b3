// How far the updates of a Func can take one of its components from where it starts.
#pragma once

#include "frontend/reductions/value_ranges.h"

#include <optional>
#include <vector>

namespace sylvite::frontend {

/// The fold in a value of an update, seen through a `strict_float` round all of it.
std::optional<Fold> fold_through_strict(FoldFinder& finder, const TermPtr& value, int component);

/// For `f(r) + f(r - 1)` and its kin, where the update visits no point twice. The term is the call
/// at the point that is updated, which still has the value that it had before.
std::optional<Fold> scan_in_place(const FoldFinder& finder, const pipeline::Definition& update,
                                  int component);

/// The first update's fold, if the Func starts from a constant that each of its terms replaces.
std::optional<Fold> fold_that_replaces_start(ValueRanges& ranges, const Function& function,
                                             int component);

struct Growth {
  Growth(ValueRanges& ranges, const Function& function, int component);

  /// An update that adds or subtracts.
  struct Sum {
    ValueRange step;              ///< It holds 0, and so it also bounds a part of the steps.
    std::vector<TermPtr> extents; ///< A value has at most their product of steps behind it.
  };

  enum class Extents : uint8_t { Greatest, LeastNotEmpty };

  /// The start, and every value that an update may put in its place.
  ValueRange base_from(const ValueRange& start) const;
  /// Holds every value that is ever stored, if nothing wraps, rounds or saturates.
  ValueRange range_from(const ValueRange& start, Extents extents = Extents::Greatest) const;

  std::vector<Sum> sums;
  std::optional<ValueRange> replacements;
  bool is_bitwise = false; ///< Then the range only shows which integer types hold the values.
  bool is_modular = true;  ///< It only adds and subtracts, so the low bits need no others.
  std::optional<size_t> unsupported; ///< The first definition of any other shape.

private:
  bool add(const Function& function, const pipeline::Definition& update, int component);
  void add_sum(const pipeline::Definition& update, const TermPtr& old, const ValueRange& step);
  ValueRange step_of(const Fold& fold) const;
  void add_replacement(const TermPtr& term);

  ValueRanges& ranges_;
};

} // namespace sylvite::frontend
