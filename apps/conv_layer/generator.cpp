// One layer of a convolutional network: a bank of filters, a bias and a rectifier, with no padding.
#include "common/generator.h"

namespace apps {

struct ConvLayer : Generator<ConvLayer> {
  Input<Buffer<float, 4>> input{"input"};     ///< By channel, x, y and image.
  Input<Buffer<float, 4>> filters{"filters"}; ///< By output channel, input channel, x and y.
  Input<Buffer<float, 1>> bias{"bias"};
  Output<Buffer<float, 4>> output{"output"}; ///< By channel, x, y and image.

  Var n{"n"};
  RDom tap;
  Func sums{"sums"};

  void generate() {
    tap = RDom(0, filters.dim(1).extent(), 0, filters.dim(2).extent(), 0, filters.dim(3).extent());
    sums(c, x, y, n) = bias(c);
    sums(c, x, y, n) += filters(c, tap.x, tap.y, tap.z) * input(tap.x, x + tap.y, y + tap.z, n);
    output(c, x, y, n) = max(sums(c, x, y, n), 0.0F);

    input.set_estimates({{0, 128}, {0, 62}, {0, 42}, {0, 2}});
    filters.set_estimates({{0, 128}, {0, 128}, {0, 3}, {0, 3}});
    bias.set_estimates({{0, 128}});
    output.set_estimates({{0, 128}, {0, 60}, {0, 40}, {0, 2}});
  }

  /// Twelve vectors of sums stay in registers, and their filters are copied to lie together.
  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<float>();
    output.tile(c, x, ci, xi, 2 * lanes, 6).reorder(ci, xi, x, y, n, c);
    output.vectorize(ci, lanes).unroll(ci).unroll(xi).parallel(c);
    sums.compute_at(output, x).vectorize(c, lanes).unroll(c).unroll(x);
    sums.update().reorder(c, x, tap.x, tap.y, tap.z).vectorize(c, lanes).unroll(c).unroll(x);
    filters.in().compute_at(output, c).vectorize(_0);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::ConvLayer, conv_layer)
