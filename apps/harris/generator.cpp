// The corner response of Harris and Stephens (1988), from Sobel gradients over a 3x3 window.
#include "common/generator.h"

namespace apps {

struct Harris : Generator<Harris> {
  Input<Buffer<float, 3>> input{"input"};
  Input<float> sensitivity{"sensitivity"};
  Output<Buffer<float, 2>> output{"output"};

  Func luma{"luma"}, gradient{"gradient"}, moments{"moments"};

  void generate() {
    luma(x, y) = luma_of(repeat_edge(input));

    const auto rise_x = [&](int dy) { return luma(x + 1, y + dy) - luma(x - 1, y + dy); };
    const auto rise_y = [&](int dx) { return luma(x + dx, y + 1) - luma(x + dx, y - 1); };
    gradient(x, y) = {(rise_x(-1) + 2 * rise_x(0) + rise_x(1)) / 8,
                      (rise_y(-1) + 2 * rise_y(0) + rise_y(1)) / 8};

    const auto column = [&](int i, int j) {
      const auto product = [&](int dy) { return gradient(x, y + dy)[i] * gradient(x, y + dy)[j]; };
      return product(-1) + product(0) + product(1);
    };
    moments(x, y) = {column(0, 0), column(0, 1), column(1, 1)};

    const auto window = [&](int i) {
      return moments(x - 1, y)[i] + moments(x, y)[i] + moments(x + 1, y)[i];
    };
    const Expr xx = window(0), xy = window(1), yy = window(2);
    output(x, y) = xx * yy - xy * xy - sensitivity * (xx + yy) * (xx + yy);

    input.set_estimates(colour_photo());
    sensitivity.set_estimate(0.04F);
    output.set_estimates(grey_photo());
  }

  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<float>();
    output.split(y, strip, y, 60).vectorize(x, lanes).parallel(strip);
    for (Func stage : {luma, gradient, moments})
      stage.store_at(output, strip).compute_at(output, y).vectorize(x, lanes);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::Harris, harris)
