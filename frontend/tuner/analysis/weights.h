// What operations cost, beside an addition of the same width.
#pragma once

#include "frontend/tuner/analysis/work.h"

namespace sylvite::tuner {

/// For an Operation or an ExternCall. It leaves `uses` to the caller.
Arithmetic weigh(const Term& term, bool has_constant_operand);

} // namespace sylvite::tuner
