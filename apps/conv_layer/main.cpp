#include "common/program.h"
#include "conv_layer_pipeline.h"

#include <algorithm>
#include <cmath>
#include <numbers>

using namespace apps;
using Halide::Runtime::Buffer;

namespace {

constexpr int directions = 32;
constexpr int radius = 2;
constexpr float turn = 2 * std::numbers::pi_v<float>;

/// The slope of a Gaussian in each direction.
Buffer<float> edge_filters() {
  Buffer<float> filters(directions, 1, 2 * radius + 1, 2 * radius + 1);
  filters.fill([](int direction, int, int column, int row) {
    const float angle = turn * direction / directions, x = column - radius, y = row - radius;
    return (x * std::cos(angle) + y * std::sin(angle)) * std::exp(-(x * x + y * y) / 2);
  });
  return filters;
}

} // namespace

int main(int argc, char** argv) {
  Program program("Finds edges with a layer of 32 filters, and colours them by their direction.");
  return program.run(argc, argv, [&] {
    const Buffer<float> grey = program.load(halide_type_of<float>(), Channels::Grey);
    const int width = std::max(grey.width(), least_side), height = grey.height();
    Buffer<float> input(1, width + 2 * radius, height + 2 * radius, 1);
    input.fill([&](int, int x, int y, int) {
      return grey(std::clamp(x - radius, 0, grey.width() - 1),
                  std::clamp(y - radius, 0, height - 1));
    });
    Buffer<float> filters = edge_filters(), bias(directions), edges(directions, width, height, 1);
    check(conv_layer(input, filters, bias.fill(-0.05F), edges));

    Buffer<float> picture(grey.width(), height, 3);
    picture.fill([&](int x, int y, int c) {
      const float* const first = &edges(0, x, y, 0);
      const float* const strongest = std::max_element(first, first + directions);
      const float hue = static_cast<float>(strongest - first) / directions + c / 3.0F;
      return *strongest * (1 + std::cos(turn * hue));
    });
    program.save(picture);
  });
}
