// Halide's name for <sylvite/benchmark.h>.
#pragma once

#include <sylvite/benchmark.h>

#include <cassert> // Halide's header brings this in, and programs rely on it.

namespace Halide {
namespace Tools = sylvite::Tools;
} // namespace Halide
