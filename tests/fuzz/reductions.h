// Makes a random reduction, and a random series of the directives that rewrite one.
#pragma once

#include "fuzz/case.h"
#include "fuzz/dice.h"

namespace sylvite::fuzz {

Case random_reduction(Dice& dice);

} // namespace sylvite::fuzz
