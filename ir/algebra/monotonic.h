// Which way an expression moves as one variable grows, by the `monotonicity` rules.
#pragma once

#include "ir/algebra/builder.h"

namespace sylvite::ir {

/// Rising and Falling are not strict. For a condition, false is below true.
enum class Direction : uint8_t { Constant, Rising, Falling, Unknown };

Direction direction(Builder& builder, Expr e, const Symbol* variable);

} // namespace sylvite::ir
