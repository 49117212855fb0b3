// Constant bounds of an integer, which spare the solver the cases that cannot happen.
#pragma once

#include "ir/core/type.h"

#include <algorithm>

namespace sylvite::verifier {

struct Range {
  /// An end this far out stands for no end.
  static constexpr ir::Integer infinity = ir::Integer{1} << 125;

  ir::Integer min = -infinity;
  ir::Integer max = infinity;

  /// Moves an end outwards if it is too large to keep.
  static Range between(ir::Integer min, ir::Integer max) {
    return {std::clamp(min, -infinity, infinity - 1), std::clamp(max, 1 - infinity, infinity)};
  }
  static Range of(ir::Type type) {
    return type.is_exact() ? Range{} : Range{type.min(), type.max()};
  }

  bool has_min() const { return min > -infinity; }
  bool has_max() const { return max < infinity; }
  bool contains(ir::Integer value) const { return min <= value && value <= max; }
  bool contains(const Range& other) const { return min <= other.min && other.max <= max; }
  ir::Integer magnitude() const { return std::max(-min, max); }

  Range intersection(const Range& other) const {
    return {std::max(min, other.min), std::min(max, other.max)};
  }
  Range hull(const Range& other) const {
    return {std::min(min, other.min), std::max(max, other.max)};
  }

  friend Range operator-(const Range& a) { return {-a.max, -a.min}; }
  friend Range operator+(const Range& a, const Range& b) {
    return between(a.has_min() && b.has_min() ? a.min + b.min : -infinity,
                   a.has_max() && b.has_max() ? a.max + b.max : infinity);
  }
  friend Range operator*(const Range& a, const Range& b) {
    const auto times = [](ir::Integer x, ir::Integer y) {
      ir::Integer product = 0;
      if (!__builtin_mul_overflow(x, y, &product)) return product;
      return (x < 0) == (y < 0) ? infinity : -infinity;
    };
    const auto [least, greatest] = std::minmax(
        {times(a.min, b.min), times(a.min, b.max), times(a.max, b.min), times(a.max, b.max)});
    return between(least, greatest);
  }
};

} // namespace sylvite::verifier
