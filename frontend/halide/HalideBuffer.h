// Halide's name for <sylvite/runtime_buffer.h>.
#pragma once

#include "HalideRuntime.h"

#include <sylvite/runtime_buffer.h>

// Halide's header brings these in, and programs rely on it.
#include <algorithm>
#include <atomic>
#include <cassert>
#include <limits>

namespace Halide {
namespace Runtime = sylvite::Runtime;
} // namespace Halide
