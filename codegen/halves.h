// The 16-bit floats. They are held as bits and computed in f32, which has more than twice their
// digits, so that rounding twice gives the IEEE result.
#pragma once

#include "codegen/unit.h"

namespace sylvite::codegen {

inline bool is_half(ir::Type type) {
  return type.is_floating() && type.bits == 16;
}

/// A 16-bit float as an f32. A value of any other type is returned as it is.
Value widen_half(const Unit& unit, Value value, ir::Type type);

/// An f32 or an f64 rounded to a 16-bit type. For any other type, the value as it is.
Value narrow_half(const Unit& unit, Value value, ir::Type type);

/// `x*y + z` of widened halves, as an f64 that narrows as the true value does.
Value half_multiply_add(const Unit& unit, Value x, Value y, Value z);

/// An integer as a float that narrows as the integer does.
Value integer_for_half(const Unit& unit, Value value, ir::Type type);

} // namespace sylvite::codegen
