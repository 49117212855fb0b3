// Schedules a case by the autotuner's optimizations, in place of random directives.
#pragma once

#include "fuzz/case.h"
#include "fuzz/dice.h"

namespace sylvite::fuzz {

/// A random walk from the cost model's choice, for estimates that are unlike the sizes of the runs.
void add_tuned_schedule(Case& trial, Dice& dice);

} // namespace sylvite::fuzz
