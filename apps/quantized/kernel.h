// The compiled mat-vec and mat-mul of one format.
#pragma once

#include "quantized/schedule.h"

namespace sylvite::quantized {

/// Each of its two pipelines is compiled when it is first needed.
class Kernel {
public:
  explicit Kernel(const Format& format, const Target& target = get_jit_target_from_environment())
      : target_(target), layout_(format, target) {}

  /// Repacks a matrix that is stored as ggml stores it.
  Weights load(std::span<const uint8_t> bytes, int rows, int depth) const {
    return {layout_, bytes, rows, depth};
  }

  /// `product(row, column)` becomes the sum over k of `weights(k, row) * activations(k, column)`.
  void multiply(const Weights& weights, const Buffer<float>& activations, Buffer<float>& product);

private:
  Target target_;
  Layout layout_;
  Callable mat_vec_;
  Callable mat_mul_;
};

} // namespace sylvite::quantized
