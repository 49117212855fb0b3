// The non-local means of Buades, Coll and Morel (2005): each pixel becomes a mean of those near it,
// weighted by how alike their patches are.
#include "common/generator.h"

namespace apps {

struct NonLocalMeans : Generator<NonLocalMeans> {
  GeneratorParam<int> patch_radius{"patch_radius", 2};
  Input<Buffer<float, 3>> input{"input"};
  Input<int> search_radius{"search_radius", 3, 0, 32};
  Input<float> strength{"strength"}; ///< Patches that differ by this much have a weight of 1/e.
  Output<Buffer<float, 3>> output{"output"};

  Var dx{"dx"}, dy{"dy"};
  RDom search;
  Func image, difference{"difference"}, columns{"columns"}, sums{"sums"};

  Expr over_patch(auto at) {
    Expr total = at(0);
    for (int step = 1; step <= patch_radius; ++step) total += at(-step) + at(step);
    return total;
  }

  void generate() {
    image = repeat_edge(input);
    const auto squared = [&](int channel) {
      const Expr gap = image(x, y, channel) - image(x + dx, y + dy, channel);
      return gap * gap;
    };
    difference(x, y, dx, dy) = squared(0) + squared(1) + squared(2);
    columns(x, y, dx, dy) =
        over_patch([&](int step) -> Expr { return difference(x, y + step, dx, dy); });

    search = RDom(-search_radius, 2 * search_radius + 1, -search_radius, 2 * search_radius + 1);
    const int side = 2 * patch_radius + 1;
    const Expr distance =
        over_patch([&](int step) -> Expr { return columns(x + step, y, search.x, search.y); });
    const Expr exponent = distance * (-1 / (3 * side * side * strength * strength));
    const Expr weight = fast_exp(max(exponent, -40.0F));

    // The three channels, and then the sum of the weights.
    const auto add = [&](int channel) {
      return sums(x, y)[channel] + weight * image(x + search.x, y + search.y, channel);
    };
    sums(x, y) = {0.0F, 0.0F, 0.0F, 0.0F};
    sums(x, y) = {add(0), add(1), add(2), sums(x, y)[3] + weight};
    output(x, y, c) = mux(c, {sums(x, y)[0], sums(x, y)[1], sums(x, y)[2]}) / sums(x, y)[3];

    input.set_estimates(colour_photo(960, 540));
    search_radius.set_estimate(3);
    strength.set_estimate(0.3F);
    output.set_estimates(colour_photo(960, 540));
  }

  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<float>();
    output.bound(c, 0, 3).tile(x, y, xi, yi, 64, 30).reorder(c, xi, yi, x, y);
    output.unroll(c).vectorize(xi, lanes).parallel(y);
    image.compute_at(output, x).vectorize(_0, lanes);
    sums.compute_at(output, x).vectorize(x, lanes);
    sums.update().reorder(x, y, search.x, search.y).vectorize(x, lanes);
    for (Func stage : {difference, columns})
      stage.compute_at(sums, search.x).vectorize(x, lanes, TailStrategy::RoundUp);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::NonLocalMeans, nl_means)
