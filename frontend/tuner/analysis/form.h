// Approximations, in plain numbers, of how a value follows the variables of a definition.
//
// They predict costs. Regions are inferred by lowering, from proved rules, whatever is said here.
#pragma once

#include "ir/core/op.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

namespace sylvite::tuner {

/// The variables of a definition are numbered: first the Func's arguments, and then the RVars.
inline constexpr int max_dims = 12;

template <typename T>
using PerDim = std::array<T, max_dims>;

template <typename T>
constexpr PerDim<T> each_dim(T value) {
  PerDim<T> all;
  all.fill(value);
  return all;
}

/// A set of variables.
using Dims = uint32_t;

constexpr Dims dim_bit(int dim) {
  return dim < 0 ? 0 : Dims{1} << dim;
}
constexpr bool has(Dims dims, int dim) {
  return (dims & dim_bit(dim)) != 0;
}

/// Both ends are included.
struct Span {
  static constexpr double far = 1e15;

  double min = 0;
  double max = 0;

  static Span everything() { return {-far, far}; }
  static Span of(ir::Type type);

  double extent() const {
    return std::max(std::floor(max + 1e-6) - std::floor(min + 1e-6) + 1, 1.0);
  }
  bool is_point() const { return min == max; }
  bool is_bounded() const { return max - min < 1 << 30; }
  bool holds(const Span& other) const { return min <= other.min && other.max <= max; }
  bool operator==(const Span&) const = default;
};

inline Span hull(const Span& a, const Span& b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max)};
}

using Box = PerDim<Span>;

inline double points_in(const Box& box, Dims dims) {
  double points = 1;
  for (int d = 0; dims >> d != 0; ++d) points *= has(dims, d) ? box[d].extent() : 1;
  return points;
}

/// A sum of multiples of the variables and an offset, which may then be clamped or may wrap round.
struct Form {
  PerDim<float> slopes{};
  Span offset;
  Span range;         ///< Its values in the whole pipeline.
  Span limit;         ///< Its values if the Vars went beyond their regions.
  Dims uses = 0;      ///< The variables on which it depends,
  Dims scrambles = 0; ///< and those of them that move it within the offset, not along a slope.
  Dims wobbles = 0;   ///< Their slopes pass through floats or estimates, so the compiler sees none.
  Dims stairs = 0;    ///< It stays level along these, and climbs at each multiple of `stair`.
  int stair = 1;
  Dims saws = 0; ///< Of those that scramble, it climbs by 1 along these, in runs of `tooth`.
  int tooth = 1;
  int period = 0; ///< Unless 0, it is taken modulo this.
  bool is_clamped = false;
  bool is_estimated = false; ///< It is a constant only because of the estimates.

  static Form constant(double value);
  static Form variable(int dim, Span range, Span limit);
  /// A value that may be anywhere in the range.
  static Form unknown(Dims uses, Span range, Span limit);

  bool is_constant() const { return uses == 0 && range.is_point(); }
  /// Whether it is free to compute as a part of an address.
  bool is_regular() const { return scrambles == 0 && wobbles == 0 && offset.is_point(); }
  /// Its values where the first `count` variables lie in the box, before any clamp or modulo.
  Span over(const Box& box, int count) const;
};

/// The form of an operation's result.
Form form_of(ir::Op op, ir::Type type, std::span<const Form* const> operands);

inline uint64_t mix(uint64_t seed, uint64_t value) {
  seed = (seed ^ value) * 0x9E3779B97F4A7C15 + 1;
  return seed ^ seed >> 29;
}

} // namespace sylvite::tuner
