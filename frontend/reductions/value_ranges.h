// Constant bounds on the values of terms, through the Funcs that they call.
#pragma once

#include "frontend/reductions/fold.h"
#include "frontend/scratch_ir.h"

#include <map>
#include <string>
#include <unordered_map>

namespace sylvite::frontend {

/// Both ends are inclusive. Those of a float are rounded outwards.
struct ValueRange {
  /// An end that is this far out is no bound at all.
  static constexpr ir::Integer endless = ir::Integer{1} << 100;

  ir::Integer min = -endless;
  ir::Integer max = endless;
  bool is_whole = false; ///< Every value is an integer.

  /// The integers that the type holds exactly, with no gap among them.
  static ValueRange of(ir::Type type);
  static ValueRange point(ir::Integer value) { return {value, value, true}; }

  bool is_within(const ValueRange& whole) const {
    return is_whole && whole.min <= min && max <= whole.max;
  }
  bool operator==(const ValueRange&) const = default;
};

ValueRange hull(const ValueRange& a, const ValueRange& b);
ValueRange intersection(const ValueRange& a, const ValueRange& b);
/// As in "[0, 255]".
std::string to_string(const ValueRange& range);

/// Arithmetic is bounded by the `bounds` rules, that of floats by way of the integers around them.
/// Choices, casts and rounding are followed by hand, and are only tested. It recurses, so use it
/// under `ir::run_on_large_stack`.
class ValueRanges {
public:
  ValueRange of(const TermPtr& term);
  /// Of an operator on unbounded integers.
  ValueRange of(Op op, const std::vector<ValueRange>& operands);

private:
  ValueRange find(const TermPtr& term);
  ValueRange of_operation(Op op, const Term& term);
  ValueRange of_wrapping(Op op, const Term& term, const std::vector<ValueRange>& operands);
  ValueRange of_component(const Function& function, int component);

  ScratchIr scratch_;
  std::unordered_map<TermPtr, ValueRange> terms_;
  std::map<std::pair<const Function*, int>, ValueRange> components_;
};

} // namespace sylvite::frontend
