// Diffusion, as a chain of 32 stencils of 5x5 in 16-bit arithmetic.
#include "common/generator.h"

namespace apps {

struct StencilChain : Generator<StencilChain> {
  GeneratorParam<int> length{"length", 32, 1, 1000};
  Input<Buffer<uint8_t, 2>> input{"input"};
  Output<Buffer<uint8_t, 2>> output{"output"};

  std::vector<Func> stages; ///< Of 10 bits, which leaves 6 for a weighted sum.

  static Expr diffuse(const Func& heat) {
    constexpr int weights[3][3] = {{8, 6, 2}, {6, 4, 1}, {2, 1, 0}};
    Expr sum = u16(32);
    for (int dy = -2; dy <= 2; ++dy)
      for (int dx = -2; dx <= 2; ++dx)
        sum += weights[std::abs(dy)][std::abs(dx)] * heat(x + dx, y + dy);
    return sum >> 6;
  }

  void generate() {
    stages = {Func("stage_0")};
    stages[0](x, y) = 4 * u16(repeat_edge(input)(x, y));
    for (int index = 1; index <= length; ++index) {
      Func next("stage_" + std::to_string(index));
      next(x, y) = diffuse(stages.back());
      stages.push_back(next);
    }
    output(x, y) = u8((stages.back()(x, y) + 2) >> 2);

    input.set_estimates(grey_photo());
    output.set_estimates(grey_photo());
  }

  /// A longer group would go to memory less often, but repeat more work at the edges of its strips.
  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<uint16_t>();
    constexpr int group = 4;
    const auto in_strips = [&](Func last, int rows) {
      return last.compute_root().split(y, strip, y, rows).vectorize(x, lanes).parallel(strip);
    };
    Func last = in_strips(output, 60);
    for (int index = length - 1; index >= 0; --index) {
      Func& stage = stages[index];
      if (index > 0 && index % group == 0) {
        last = in_strips(stage, 120);
      } else {
        stage.store_at(last, strip).compute_at(last, y).vectorize(x, lanes);
      }
    }
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::StencilChain, stencil_chain)
