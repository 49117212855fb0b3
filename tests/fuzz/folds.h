// The algorithms on which the reduction directives are tried.
#pragma once

#include "fuzz/case.h"
#include "fuzz/dice.h"

namespace sylvite::fuzz {

// Each defines `f(x)`, whose update folds calls of `g` over `r1.x` and `r1.y`, and an output.

/// One fold, a Tuple of two, an argmin or a complex product. Returns whether its terms commute.
bool add_random_fold(Case& trial, Dice& dice);

/// A sum that nearly always ends on a limit of the type, or one to either side of it, if `p` is 3.
void add_sum_at_limit(Case& trial, Type type, Dice& dice);

} // namespace sylvite::fuzz
