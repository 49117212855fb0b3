// Halide's name for <sylvite/image_io.h>.
#pragma once

#include "HalideRuntime.h"

#include <sylvite/image_io.h>

// Halide's header brings these in, and programs rely on it.
#include <cmath>
#include <cstdarg>
#include <functional>
#include <map>
#include <set>

namespace Halide {
namespace Tools = sylvite::Tools;
} // namespace Halide
