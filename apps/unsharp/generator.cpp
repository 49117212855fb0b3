// An unsharp mask: adds to each channel the detail that a Gaussian blur takes from the brightness.
#include "common/generator.h"

#include <cmath>

namespace apps {

struct Unsharp : Generator<Unsharp> {
  GeneratorParam<float> sigma{"sigma", 1.3F};
  Input<Buffer<float, 3>> input{"input"};
  Input<float> amount{"amount"};
  Output<Buffer<float, 3>> output{"output"};

  Func luma{"luma"}, down{"down"}, blurred{"blurred"};

  /// The mean of `sample(offset)` under the bell curve, out to three deviations.
  Expr gaussian(auto sample) {
    const float deviation = sigma;
    Expr sum = sample(0);
    float total = 1;
    for (int offset = 1; offset <= std::ceil(3 * deviation); ++offset) {
      const float weight = std::exp(-0.5F * offset * offset / (deviation * deviation));
      sum += weight * (sample(-offset) + sample(offset));
      total += 2 * weight;
    }
    return sum * (1 / total);
  }

  void generate() {
    const Func image = repeat_edge(input);
    luma(x, y) = luma_of(image);
    down(x, y) = gaussian([&](int offset) -> Expr { return luma(x, y + offset); });
    blurred(x, y) = gaussian([&](int offset) -> Expr { return down(x + offset, y); });
    output(x, y, c) = image(x, y, c) + amount * (luma(x, y) - blurred(x, y));

    input.set_estimates(colour_photo());
    amount.set_estimate(1.5F);
    output.set_estimates(colour_photo());
  }

  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<float>();
    output.bound(c, 0, 3).split(y, strip, y, 60).reorder(c, x, y, strip);
    output.unroll(c).vectorize(x, lanes).parallel(strip);
    luma.store_at(output, strip).compute_at(output, y).vectorize(x, lanes);
    down.store_at(output, strip).compute_at(output, y).vectorize(x, lanes);
    blurred.compute_at(output, x).vectorize(x);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::Unsharp, unsharp)
