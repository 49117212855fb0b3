// Symbolic bounds of an expression while some of its variables range over intervals.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/core/traverse.h"

#include <functional>
#include <memory>
#include <optional>

namespace sylvite::ir {

/// Both ends are inclusive and have the type of the value. A null end is infinite.
struct Interval {
  Expr min;
  Expr max;

  static Interval point(Expr e) { return {e, e}; }
  bool is_bounded() const { return min && max; }
  bool is_point() const { return min && min == max; }
  friend bool operator==(const Interval&, const Interval&) = default;
};

/// The least interval that holds both, and the greatest that both hold.
Interval hull(Builder& builder, const Interval& a, const Interval& b);
Interval intersection(Builder& builder, const Interval& a, const Interval& b);

/// Applies the `bounds` rules to scalar expressions. One memo serves every expression given to it.
///
/// The ends of a result use no ranging variable, no load and no call with an effect: those are
/// bounded by their facts and their type. A part that has none of them is a point, without its
/// `likely` marks. Bounds see through `likely`, and trust `promise_clamped`.
class IntervalAnalysis {
public:
  /// The interval of a variable, or nothing for one that stays fixed. It is asked once for each,
  /// and may call this analysis.
  using Ranges = std::function<std::optional<Interval>(const Symbol*)>;

  IntervalAnalysis(Builder& builder, Ranges ranges);
  IntervalAnalysis(IntervalAnalysis&&) noexcept;
  ~IntervalAnalysis();

  Interval operator()(Expr e);

private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

} // namespace sylvite::ir
