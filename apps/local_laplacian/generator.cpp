// The local Laplacian filter of Paris, Hasinoff and Kautz (2011), in the fast form of Aubry and
// others (2014). The brightness is remapped about each of a few tones, and each coefficient of the
// result's pyramid is interpolated from the pyramids of the two tones nearest to it.
#include "common/generator.h"

namespace apps {

struct LocalLaplacian : Generator<LocalLaplacian> {
  GeneratorParam<int> levels{"levels", 8, 2, 12};
  Input<Buffer<uint16_t, 3>> input{"input"};
  Input<int> tones{"tones", 8, 2, 64};
  Input<float> boost{"boost"}; ///< Positive to bring out detail, and negative to smooth it.
  Output<Buffer<uint16_t, 3>> output{"output"};

  static constexpr int table_steps = 256; ///< From one tone to the next.

  Var tone{"tone"};
  Func bump{"bump"}, change{"change"};
  std::vector<Func> luma, remapped, result; ///< Gaussian pyramids, from the finest level.
  std::vector<Func> half_height;            ///< The first step to each level of `remapped`.

  /// The filter 1 3 3 1, at half the rate.
  static Expr decimate(const Var& along, auto at) {
    return (at(2 * along - 1) + at(2 * along + 2) + 3 * (at(2 * along) + at(2 * along + 1))) / 8;
  }

  /// Linear interpolation, at twice the rate.
  static Expr interpolate(const Var& along, auto at) {
    return lerp(at((along - 1) / 2), at((along + 1) / 2), 0.75F - 0.5F * (along % 2));
  }

  static Func shrink(const Func& fine, Func rows, const std::string& name) {
    Func coarse(name);
    rows(x, y, _) = decimate(y, [&](const Expr& row) -> Expr { return fine(x, row, _); });
    coarse(x, y, _) = decimate(x, [&](const Expr& column) -> Expr { return rows(column, y, _); });
    return coarse;
  }

  static Expr expand(const Func& coarse, const auto&... rest) {
    return interpolate(y, [&](const Expr& row) {
      return interpolate(x,
                         [&](const Expr& column) -> Expr { return coarse(column, row, rest...); });
    });
  }

  void build_pyramids(const Func& image) {
    luma = {Func("luma_0")};
    luma[0](x, y) = luma_of(image) * (1.0F / 65535);

    // The remapping stretches differences of up to about one tone, and leaves edges alone.
    const Expr distance = f32(x) / table_steps;
    bump(x) = boost * distance * exp(-0.5F * distance * distance) / (tones - 1);
    const Expr top = (tones - 1) * table_steps;
    const Expr step = clamp(i32(luma[0](x, y) * top), 0, top);
    remapped = {Func("remapped_0")};
    remapped[0](x, y, tone) = luma[0](x, y) + bump(step - tone * table_steps);

    for (int level = 1; level < levels; ++level) {
      const std::string suffix = "_" + std::to_string(level);
      half_height.emplace_back("half_height" + suffix);
      luma.push_back(shrink(luma.back(), Func("luma_rows" + suffix), "luma" + suffix));
      remapped.push_back(shrink(remapped.back(), half_height.back(), "remapped" + suffix));
    }
  }

  Expr coefficient(int level) {
    const Expr position = luma[level](x, y) * (tones - 1);
    const Expr below = clamp(i32(position), 0, tones - 2);
    const auto laplacian = [&](const Expr& which) {
      const Expr gaussian = remapped[level](x, y, which);
      return level == levels - 1 ? gaussian : gaussian - expand(remapped[level + 1], which);
    };
    return lerp(laplacian(below), laplacian(below + 1), position - below);
  }

  void generate() {
    const Func image = repeat_edge(input);
    build_pyramids(image);
    for (int level = levels - 1; level >= 0; --level) {
      Func finer("result_" + std::to_string(level));
      finer(x, y) = result.empty() ? coefficient(level) : coefficient(level) + expand(result[0]);
      result.insert(result.begin(), finer);
    }
    change(x, y) = 65535 * (result[0](x, y) - luma[0](x, y));
    output(x, y, c) = u16(clamp(image(x, y, c) + change(x, y) + 0.5F, 0.0F, 65535.0F));

    input.set_estimates(colour_photo());
    tones.set_estimate(8);
    boost.set_estimate(1.0F);
    output.set_estimates(colour_photo());
  }

  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<float>();
    output.bound(c, 0, 3).split(y, strip, y, 60).reorder(c, x, y, strip);
    output.unroll(c).vectorize(x, lanes).parallel(strip);
    change.compute_at(output, y).align_bounds(x, 2).vectorize(x, lanes, TailStrategy::RoundUp);
    bump.compute_root().vectorize(x, lanes);
    luma[0].compute_root().vectorize(x, lanes).parallel(y, 32);

    for (int level = 1; level < levels; ++level) {
      Func& stack = remapped[level];
      luma[level].compute_root().vectorize(x, lanes);
      stack.compute_root().reorder_storage(x, _0, y).vectorize(x, lanes);
      half_height[level - 1].compute_at(stack, y).vectorize(x, lanes);
      result[level].compute_root().align_bounds(x, 2).vectorize(x, lanes, TailStrategy::RoundUp);
      if (level > 3) continue;
      luma[level].parallel(y, 8);
      stack.split(y, strip, y, 64 >> level).reorder(x, y, _0, strip).parallel(strip);
      result[level].parallel(y, 8);
    }
    Func finest = remapped[0].in(half_height[0]);
    finest.store_at(remapped[1], _0).compute_at(remapped[1], y).vectorize(x, lanes);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::LocalLaplacian, local_laplacian)
