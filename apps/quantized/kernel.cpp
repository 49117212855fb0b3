#include "quantized/kernel.h"

#include <fmt/core.h>

namespace sylvite::quantized {

void Kernel::multiply(const Weights& weights, const Buffer<float>& activations,
                      Buffer<float>& product) {
  if (weights.layout != layout_) {
    throw Error(fmt::format("error: these {} weights were not loaded for this {} kernel",
                            weights.layout.format.name, layout_.format.name));
  }
  if (product.width() != weights.rows) {
    throw Error(fmt::format("error: the weights have {} rows, but the product has {}", weights.rows,
                            product.width()));
  }
  const Work work = activations.height() < tile_columns ? Work::MatVec : Work::MatMul;
  Callable& code = work == Work::MatVec ? mat_vec_ : mat_mul_;
  if (!code.defined()) {
    Algorithm algorithm(layout_);
    schedule(algorithm, work, target_);
    code = algorithm.product.compile_to_callable(algorithm.arguments(), target_);
  }
  code(Internal::JITSharedRuntime::get_num_threads(), activations, weights.codes, weights.d,
       weights.m, weights.group_d, weights.group_m, product);
}

} // namespace sylvite::quantized
