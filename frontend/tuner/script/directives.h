// Writes a plan out as directives.
#pragma once

#include "frontend/tuner/model/layout.h"
#include "frontend/tuner/script/script.h"

namespace sylvite::tuner {

/// They are right at any size: no tail reads or writes beyond a buffer that the caller gives.
Script directives_for(const Setting& setting);

} // namespace sylvite::tuner
