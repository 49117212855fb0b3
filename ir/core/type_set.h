// A set of element types in one word, which rulegen writes and the generated matchers test.
#pragma once

#include "ir/core/type.h"

#include <bit>

namespace sylvite::ir {

struct TypeSet {
  uint32_t bits = 0;

  /// Each kind has at most four widths.
  static constexpr TypeSet of(Type type) {
    return {uint32_t{1} << (4 * static_cast<int>(type.kind) + std::countr_zero(type.bits) % 4)};
  }

  constexpr bool has(Type type) const { return (bits & of(type).bits) != 0; }
  constexpr void insert(Type type) { bits |= of(type).bits; }
  constexpr int size() const { return std::popcount(bits); }
};

} // namespace sylvite::ir
