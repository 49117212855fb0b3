// Predicts how many cycles a plan takes, with nothing compiled or measured.
#pragma once

#include "frontend/tuner/model/layout.h"

namespace sylvite::tuner {

/// For a Func at the root and all that is computed inside it. Infinite if the plan is not legal.
double cycles_of(const Setting& setting, int head);

/// For the instructions of one production, as if all memory were in the nearest cache.
double instruction_cycles(const Setting& setting, const Production& production);

/// For what one production, and those inside it, bring in from beyond a cache.
double memory_cycles(const Setting& setting, const Production& production, const Cache& cache);

} // namespace sylvite::tuner
