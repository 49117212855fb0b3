// A bilateral filter by the grid of Chen, Paris and Durand (2007): splat, blur and slice.
#include "common/generator.h"

namespace apps {

struct BilateralGrid : Generator<BilateralGrid> {
  GeneratorParam<int> cell_size{"cell_size", 8};
  Input<Buffer<float, 2>> input{"input"};
  Input<int> bins{"bins", 10, 1, 255}; ///< How many steps there are from black to white.
  Output<Buffer<float, 2>> output{"output"};

  // A cell holds the sum of its pixels at c = 0, and their number at c = 1.
  Var z{"z"};
  RDom pixel;
  Func grey{"grey"}, nearest{"nearest"}, grid{"grid"};
  Func blur_z{"blur_z"}, blur_y{"blur_y"}, blur_x{"blur_x"};

  static Expr binomial(auto at) { return 6 * at(0) + 4 * (at(-1) + at(1)) + (at(-2) + at(2)); }

  void generate() {
    const int size = cell_size;
    grey(x, y) = clamp(repeat_edge(input)(x, y), 0.0F, 1.0F);

    pixel = RDom(-size / 2, size, -size / 2, size);
    nearest(x, y) = i32(round(grey(x, y) * bins));
    const auto sample = [&](const Func& of) { return of(x * size + pixel.x, y * size + pixel.y); };
    grid(x, y, z, c) = 0.0F;
    grid(x, y, clamp(sample(nearest), 0, bins), c) += select(c == 0, sample(grey), 1.0F);

    blur_z(x, y, z, c) = binomial([&](int step) -> Expr { return grid(x, y, z + step, c); });
    blur_y(x, y, z, c) = binomial([&](int step) -> Expr { return blur_z(x, y + step, z, c); });
    blur_x(x, y, z, c) = binomial([&](int step) -> Expr { return blur_y(x + step, y, z, c); });

    const Expr depth = grey(x, y) * bins;
    const Expr bin = clamp(i32(depth), 0, bins - 1);
    const auto slice = [&](int part) {
      const auto along_x = [&](int dy, int dz) {
        const auto at = [&](int dx) {
          return blur_x(x / size + dx, y / size + dy, bin + dz, part);
        };
        return lerp(at(0), at(1), f32(x % size) / size);
      };
      const auto along_y = [&](int dz) {
        return lerp(along_x(0, dz), along_x(1, dz), f32(y % size) / size);
      };
      return lerp(along_y(0), along_y(1), depth - bin);
    };
    output(x, y) = slice(0) / slice(1);

    input.set_estimates(grey_photo());
    bins.set_estimate(10);
    output.set_estimates(grey_photo());
  }

  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<float>();
    // With whole cells in a vector, the weights along x are constants.
    output.dim(0).set_min(0);
    output.vectorize(x, lanes, TailStrategy::GuardWithIf).parallel(y, 24);

    blur_z.compute_root().reorder(x, z, c, y).vectorize(x, lanes).parallel(y, 4);
    grid.compute_at(blur_z, y).vectorize(x, lanes);
    grid.update().reorder(c, x, pixel.x, pixel.y, y).unroll(c);
    for (Func row : {nearest, grey.in(grid)}) row.compute_at(grid, pixel.y).vectorize(x, lanes);
    blur_x.compute_root().reorder(x, z, c, y).vectorize(x, lanes).parallel(y, 4);
    blur_y.compute_at(blur_x, y).vectorize(x, lanes);
    for (Func stage : {blur_z, blur_x}) stage.reorder_storage(x, c, z, y);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::BilateralGrid, bilateral_grid)
