// Halide's name for <sylvite/image_io.h>.
#pragma once

#include "HalideRuntime.h"

#include <sylvite/image_io.h>

namespace Halide {
namespace Tools = sylvite::Tools;
} // namespace Halide
