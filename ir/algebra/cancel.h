// Rewrites differences of correlated terms so that interval arithmetic bounds them tightly.
#pragma once

#include "ir/algebra/builder.h"

namespace sylvite::ir {

/// An equal expression, by the `cancel` rules: `min(x + 7, y) - x` becomes `min(7, y - x)`.
Expr cancel_correlated(Builder& builder, Expr e);

} // namespace sylvite::ir
