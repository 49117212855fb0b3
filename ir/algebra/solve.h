// Isolates one variable of a condition, with the `solve` rules.
#pragma once

#include "ir/algebra/interval.h"

namespace sylvite::ir {

/// The values of a variable that lie in `interval`, provided that `holds`; otherwise none.
/// Neither part uses the variable.
struct Solution {
  Interval interval;
  Expr holds;
};

/// Values of an exact variable for which the condition is certainly true. At worst, none.
Solution solve_inner(Builder& builder, Expr condition, const Symbol* variable);

/// Values outside which the condition is certainly false. At worst, all.
Solution solve_outer(Builder& builder, Expr condition, const Symbol* variable);

} // namespace sylvite::ir
