// Histogram equalization of the brightness, which keeps each pixel's colour differences.
#include "common/generator.h"

namespace apps {

struct Equalize : Generator<Equalize> {
  Input<Buffer<uint8_t, 3>> input{"input"};
  Output<Buffer<uint8_t, 3>> output{"output"};

  Var level{"level"};
  RDom pixel;
  Func luma{"luma"}, counts{"counts"}, at_most{"at_most"}, curve{"curve"}, change{"change"};

  void generate() {
    const Func image = repeat_edge(input);
    const auto channel = [&](int index) { return u16(image(x, y, index)); };
    luma(x, y) = u8((77 * channel(0) + 150 * channel(1) + 29 * channel(2) + 128) >> 8);

    pixel = RDom(input.dim(0).min(), input.width(), input.dim(1).min(), input.height());
    counts(level) = 0;
    counts(luma(pixel.x, pixel.y)) += 1;

    const RDom higher(1, 255);
    at_most(level) = counts(level);
    at_most(higher) += at_most(higher - 1);
    curve(level) = u8(i64(at_most(level)) * 255 / at_most(255));

    change(x, y) = i16(curve(luma(x, y))) - luma(x, y);
    output(x, y, c) = u8_sat(image(x, y, c) + change(x, y));

    input.set_estimates(colour_photo());
    output.set_estimates(colour_photo());
  }

  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<uint8_t>();
    luma.compute_root().vectorize(x, lanes).parallel(y, 60);

    const RVar band("band"), row("row");
    Func partial = counts.update().split(pixel.y, band, row, 60).rfactor(band, strip);
    partial.compute_root().vectorize(level, lanes);
    partial.update().parallel(strip).unroll(pixel.x, 4);
    counts.compute_root().vectorize(level, lanes).update().vectorize(level, lanes);
    at_most.compute_root();
    curve.compute_root();

    output.bound(c, 0, 3).reorder(c, x, y).unroll(c).vectorize(x, lanes).parallel(y, 60);
    change.compute_at(output, x).vectorize(x);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::Equalize, equalize)
