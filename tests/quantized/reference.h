// Random quantized matrices, and their products worked out one weight at a time.
#pragma once

#include "quantized/format.h"

#include <random>
#include <vector>

namespace sylvite::quantized {

struct Problem {
  /// Any bits but those of the float16 scales, and normal activations of varying size.
  Problem(const Format& format, int rows, int depth, int columns);

  /// The greatest error of a product, as a fraction of the magnitudes that were summed for it.
  double error_of(const Buffer<float>& product) const;

  const Format& format;
  int rows;
  int depth;
  std::vector<uint8_t> bytes;
  Buffer<float> activations;
};

/// A few roundings of a float.
inline constexpr double tolerance = 3e-7;

} // namespace sylvite::quantized
