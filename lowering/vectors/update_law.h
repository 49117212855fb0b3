// Recognises an update that combines a place's old value with a term, in an order that is free.
#pragma once

#include "lowering/vocabulary.h"

#include <optional>

namespace sylvite::lowering {

/// `old op term`, where rules/ proves that `op` is associative and commutative.
struct Accumulation {
  Op op;
  Expr term; ///< Does not read the buffer.
};

/// `old` is the load of the place that `value` is stored to.
std::optional<Accumulation> find_accumulation(Builder& builder, Expr value, Expr old);

/// Whether the order of such updates changes nothing but the rounding of relaxed or 16-bit floats.
bool is_order_free(Builder& builder, Expr value, Expr old);

} // namespace sylvite::lowering
