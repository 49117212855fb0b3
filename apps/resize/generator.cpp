// Resamples an image by any scale, with a Lanczos window of three lobes (Duchon, 1979).
#include "common/generator.h"

#include <numbers>

namespace apps {

struct Resize : Generator<Resize> {
  Input<Buffer<uint8_t, 3>> input{"input"};
  Input<float> scale{"scale", 1.0F, 1.0F / 64, 64.0F};
  Output<Buffer<uint8_t, 3>> output{"output"};

  static constexpr int lobes = 3;

  Var k{"k"};
  RDom tap;
  // Both axes have one scale, so they share the filters: one for each place x in the output.
  Func first{"first"}, window{"window"}, total{"total"}, weight{"weight"};
  Func down{"down"}, across{"across"};

  static Expr lanczos(const Expr& distance) {
    const Expr angle = std::numbers::pi_v<float> * distance;
    return select(abs(distance) < 1e-4F, 1.0F, abs(distance) >= lobes, 0.0F,
                  lobes * sin(angle) * sin(angle / lobes) / (angle * angle));
  }

  void design_filters() {
    // To shrink without aliasing, the window widens.
    const Expr stretch = max(1.0F, 1 / scale);
    const Expr centre = (x + 0.5F) / scale - 0.5F;
    tap = RDom(0, i32(ceil(2 * lobes * stretch)));
    first(x) = i32(ceil(centre - lobes * stretch));
    window(x, k) = lanczos((first(x) + k - centre) / stretch);
    total(x) += window(x, tap);
    weight(k, x) = window(x, k) / total(x);
  }

  void generate() {
    design_filters();
    const Func image = repeat_edge(input);
    // Further out than this, every tap reads the same edge.
    const Expr column = clamp(first(x), input.dim(0).min() - tap.x.extent(), input.dim(0).max());
    down(x, y, c) += weight(tap, y) * image(x, first(y) + tap, c);
    across(x, y, c) += weight(tap, x) * down(column + tap, y, c);
    output(x, y, c) = u8_sat(across(x, y, c) + 0.5F);

    input.set_estimates(colour_photo());
    scale.set_estimate(0.5F);
    output.set_estimates(colour_photo(960, 540));
  }

  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<float>();
    first.compute_root().vectorize(x, lanes);
    weight.compute_root().parallel(x, 64, TailStrategy::GuardWithIf);
    for (Func stage : {window, total}) stage.compute_at(weight, x);

    // Neighbours in a row have different taps, so the second pass has its lanes down a column.
    output.split(y, strip, y, lanes).split(x, x, xi, 4 * lanes).reorder(xi, y, x, c, strip);
    output.vectorize(xi, lanes).parallel(strip);
    across.compute_at(output, x).reorder_storage(y, x, c).vectorize(y);
    across.update().split(x, x, xi, 4).reorder(y, xi, tap, x).vectorize(y).unroll(xi);

    Func turned = down.in(across);
    turned.compute_at(output, c).reorder_storage(y, x, c);
    turned.split(x, x, xi, 4 * lanes, TailStrategy::RoundUp).reorder(y, xi, x).vectorize(y);
    down.compute_at(turned, x).vectorize(x);
    down.update().reorder(x, tap, y).vectorize(x);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::Resize, resize)
