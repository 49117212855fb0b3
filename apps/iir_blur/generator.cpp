// A recursive blur, whose cost does not grow with its width: a one-pole filter runs down and up
// each column, and then both ways along each row.
#include "common/generator.h"

namespace apps {

struct IirBlur : Generator<IirBlur> {
  Input<Buffer<float, 3>> input{"input"};
  Input<float> feedback{"feedback"}; ///< From 0, which changes nothing, to nearly 1.
  Output<Buffer<float, 3>> output{"output"};

  Func columns{"columns"}, turned{"turned"}, rows{"rows"};

  void filter_columns(Func& result, const Func& image, const Expr& height) {
    const RDom step(1, height - 1);
    const auto follow = [&](const Expr& row, const Expr& previous) {
      result(x, row, c) = (1 - feedback) * result(x, row, c) + feedback * result(x, previous, c);
    };
    result(x, y, c) = image(x, y, c);
    follow(step, step - 1);
    follow(height - 1 - step, height - step);
  }

  void generate() {
    for (const int side : {0, 1}) input.dim(side).set_min(0);
    filter_columns(columns, repeat_edge(input), input.height());
    turned(x, y, c) = columns(y, x, c);
    filter_columns(rows, turned, input.width());
    output(x, y, c) = rows(y, x, c);

    input.set_estimates(colour_photo());
    feedback.set_estimate(0.9F);
    output.set_estimates(colour_photo());
  }

  /// Filters a band of columns that fits in the cache, and transposes it a square at a time.
  void schedule_pass(Func filtered, Func transposed) {
    const int lanes = natural_vector_size<float>();
    transposed.split(y, strip, y, 32).tile(x, y, xi, yi, lanes, lanes);
    transposed.reorder(xi, yi, x, y, strip, c).vectorize(xi).unroll(yi).parallel(strip);
    filtered.in(transposed).compute_at(transposed, x).vectorize(x).unroll(y);
    filtered.compute_at(transposed, strip).vectorize(x);
    for (const int direction : {0, 1}) filtered.update(direction).vectorize(x);
  }

  void schedule() {
    if (using_autoscheduler()) return;
    schedule_pass(columns, turned);
    schedule_pass(rows, output);
    turned.compute_at(output, c);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::IirBlur, iir_blur)
