// A 3x3 box blur, as a pass along the rows and a pass down the columns.
#include "common/generator.h"

namespace apps {

struct Blur : Generator<Blur> {
  Input<Buffer<uint16_t, 3>> input{"input"};
  Output<Buffer<uint16_t, 3>> output{"output"};

  Func across{"across"};

  static Expr mean(const Expr& before, const Expr& here, const Expr& after) {
    return u16((u32(before) + here + after + 1) / 3);
  }

  void generate() {
    const Func image = repeat_edge(input);
    across(x, y, c) = mean(image(x - 1, y, c), image(x, y, c), image(x + 1, y, c));
    output(x, y, c) = mean(across(x, y - 1, c), across(x, y, c), across(x, y + 1, c));

    input.set_estimates(colour_photo());
    output.set_estimates(colour_photo());
  }

  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<uint16_t>();
    output.split(y, strip, y, 60).reorder(x, y, c, strip).vectorize(x, lanes).parallel(strip);
    across.store_at(output, c).compute_at(output, y).vectorize(x, lanes);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::Blur, blur)
