// Proves that a rule's new constant is smaller than an old one, for the reduction order.
#pragma once

#include "verifier/rule.h"

namespace sylvite::verifier {

enum class Shrinking : uint8_t {
  Unknown,
  Holds,  ///< The magnitude does not grow.
  Halves, ///< It loses at least one bit.
};

/// Both are literals, constant wildcards or folds. It assumes those conjuncts of the guard that are
/// about constants alone.
Shrinking prove_shrinking(const Instance& rule, ir::Expr old, ir::Expr fresh);

} // namespace sylvite::verifier
