// ggml's own mat-mul, to check ours against and to time it beside.
#pragma once

#include "quantized/format.h"

#include <ggml-cpp.h>
#include <ggml-cpu.h>

#include <memory>

namespace sylvite::quantized {

ggml_type ggml_type_of(const Format& format);

/// From a normal distribution.
Buffer<float> random_floats(int width, int height, unsigned seed);

/// ggml's threads, which last between products.
class PeerThreads {
public:
  explicit PeerThreads(int count);

  /// They poll for work for a long while unless they are told to sleep. A product wakes them.
  void sleep() const { ggml_threadpool_pause(pool_.get()); }

private:
  friend class PeerProduct;
  int count_;
  std::unique_ptr<ggml_threadpool, decltype(&ggml_threadpool_free)> pool_;
};

/// One way for ggml to multiply some weights by some activations. It holds copies of both.
class PeerProduct {
public:
  /// One for the weights as they are, and one for each layout that ggml can repack them in.
  static std::vector<PeerProduct> every_path(const Format& format, std::span<const uint8_t> weights,
                                             int rows, const Buffer<float>& activations);

  std::string_view path() const;
  void plan(const PeerThreads& threads);
  void run();
  /// The norm of the difference from the last result, as a fraction of that result's. It is an
  /// Error if rounding cannot explain it.
  double checked_difference(const Buffer<float>& product) const;

private:
  PeerProduct(ggml_type type, int rows, const Buffer<float>& activations);
  bool load(ggml_backend_buffer_type_t layout, std::span<const uint8_t> weights);

  ggml_context_ptr context_;
  ggml_backend_buffer_ptr weights_memory_;
  ggml_backend_buffer_ptr other_memory_;
  ggml_tensor* weights_;
  ggml_tensor* activations_;
  ggml_tensor* product_;
  ggml_cgraph* graph_;
  ggml_cplan plan_{};
  std::vector<uint8_t> scratch_;
};

} // namespace sylvite::quantized
