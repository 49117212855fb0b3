// The part of the bit-level encoding that handles IEEE floats.
#pragma once

#include "ir/core/expr.h"

#include <z3++.h>

namespace sylvite::verifier::floats {

z3::expr from_bits(ir::Type type, const z3::expr& bits);

/// From a float or a signed bit-vector.
z3::expr convert(ir::Type type, const z3::expr& x);

/// Truncates and saturates to a bit-vector of the integer type's width. NaN gives 0.
z3::expr to_integer(ir::Type type, const z3::expr& x);

/// An arithmetic operator or a comparison.
z3::expr apply(ir::Op op, const z3::expr_vector& operands);

} // namespace sylvite::verifier::floats
