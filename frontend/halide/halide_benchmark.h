// Halide's name for <sylvite/benchmark.h>.
#pragma once

#include <sylvite/benchmark.h>

namespace Halide {
namespace Tools = sylvite::Tools;
} // namespace Halide
