// What the apps' generators share. They use Halide's API alone, so either compiler can build them.
#pragma once

#include "Halide.h"

#include <string>
#include <vector>

namespace apps {

using namespace Halide;
using namespace Halide::ConciseCasts;
using BoundaryConditions::repeat_edge;

inline const Var x("x"), y("y"), c("c"), xi("xi"), yi("yi"), ci("ci"), strip("strip");

/// The size that the schedules are tuned for, and that the benchmarks run.
inline Region grey_photo(int width = 1920, int height = 1080) {
  return {{0, width}, {0, height}};
}

inline Region colour_photo(int width = 1920, int height = 1080) {
  return {{0, width}, {0, height}, {0, 3}};
}

/// The brightness at (x, y), by ITU-R BT.601.
inline Expr luma_of(const Func& rgb) {
  return 0.299F * rgb(x, y, 0) + 0.587F * rgb(x, y, 1) + 0.114F * rgb(x, y, 2);
}

} // namespace apps
