// Writes terms and updates at another type, in integer arithmetic where that gives the same value.
#pragma once

#include "frontend/reductions/value_ranges.h"

#include <unordered_map>

namespace sylvite::frontend {

/// It recurses, so use it under `ir::run_on_large_stack`.
class Retyper {
public:
  Retyper(ValueRanges& ranges, ir::Type type) : ranges_(ranges), type_(type) {}

  /// The term's value at the type. An integer that does not fit an integer type wraps.
  TermPtr operator()(const TermPtr& term);

  /// The fold at the type, or null if the type has no such operator. `may_saturate` is false if
  /// the ranges show that it never does.
  TermPtr fold(const Fold& fold, const TermPtr& old, bool may_saturate);

private:
  TermPtr find(const TermPtr& term);
  bool can_compute_at_type(Op op, const TermPtr& term);
  TermPtr convert(const TermPtr& term);

  ValueRanges& ranges_;
  ir::Type type_;
  std::unordered_map<TermPtr, TermPtr> retyped_;
};

} // namespace sylvite::frontend
