// Holds the apps that smooth an image and keep its edges to their textbook definitions.
#include "planes.h"

#include "bilateral_grid_pipeline.h"
#include "local_laplacian_pipeline.h"
#include "nl_means_pipeline.h"

#include <doctest/doctest.h>

namespace apps {
namespace {

/// What a pixel in `cell` gives to a place on the grid: a binomial blur, sampled linearly.
double grid_weight(double cell, double place) {
  const auto binomial = [&](double node) {
    constexpr double weights[] = {6, 4, 1, 0};
    return weights[std::min(3, static_cast<int>(std::abs(node - cell)))];
  };
  const double below = std::floor(place);
  return std::lerp(binomial(below), binomial(below + 1), place - below);
}

TEST_CASE("bilateral_grid weighs pixels by their distance in space and in brightness") {
  constexpr int bins = 7, cell = 8;
  auto input = random_buffer<float>({width, height});
  Buffer<float> output(width, height);
  REQUIRE(bilateral_grid(input, bins, output) == 0);
  const auto cell_of = [](int at) { return std::floor((at + cell / 2.0) / cell); };
  CHECK(greatest_error(output, [&](int x, int y, int) {
          double sum = 0, total = 0;
          for (int j = y - 4 * cell; j < y + 4 * cell; ++j) {
            const double row_weight = grid_weight(cell_of(j), 1.0 * y / cell);
            for (int i = x - 4 * cell; row_weight > 0 && i < x + 4 * cell; ++i) {
              const double value = sample(input, i, j);
              const double weight = row_weight * grid_weight(cell_of(i), 1.0 * x / cell) *
                                    grid_weight(std::round(value * bins), input(x, y) * bins);
              sum += weight * value;
              total += weight;
            }
          }
          return sum / total;
        }) < 1e-4);
}

TEST_CASE("nl_means weighs pixels by how alike their patches are") {
  constexpr float strength = 0.25F;
  auto input = random_buffer<float>({width, height, 3});
  Buffer<float> output(width, height, 3);
  REQUIRE(nl_means(input, 2, strength, output) == 0);
  CHECK(greatest_error(output, [&](int x, int y, int c) {
          double total = 0;
          const double sum = over_square(2, [&](int sx, int sy) {
            const double distance = over_square(2, [&](int dx, int dy) {
              double squares = 0;
              for (int k = 0; k < 3; ++k)
                squares += std::pow(sample(input, x + dx, y + dy, k) -
                                        sample(input, x + sx + dx, y + sy + dy, k),
                                    2);
              return squares;
            });
            const double weight = std::exp(-distance / (3 * 25) / (strength * strength));
            total += weight;
            return weight * sample(input, x + sx, y + sy, c);
          });
          return sum / total;
        }) < 1e-3);
}

constexpr int levels = 8;
using Pyramid = std::vector<Buffer<double>>;

/// A level with the margin that the coarser ones need.
Buffer<double> level_of(int level, auto formula) {
  const int margin = (4 << (levels - 1 - level)) - 1;
  return plane((((width >> 7) + 1) << 7) >> level, (((height >> 7) + 1) << 7) >> level, margin,
               formula);
}

Pyramid gaussian_pyramid(auto image) {
  constexpr double weights[] = {0.125, 0.375, 0.375, 0.125};
  Pyramid pyramid{level_of(0, image)};
  for (int level = 1; level < levels; ++level)
    pyramid.push_back(level_of(level, [&](int x, int y) {
      double sum = 0;
      for (int at = 0; at < 16; ++at)
        sum += weights[at % 4] * weights[at / 4] *
               pyramid.back()(2 * x - 1 + at % 4, 2 * y - 1 + at / 4);
      return sum;
    }));
  return pyramid;
}

double enlarged(const Buffer<double>& coarse, int x, int y) {
  const double u = x / 2.0 - 0.25, v = y / 2.0 - 0.25;
  const int i = static_cast<int>(std::floor(u)), j = static_cast<int>(std::floor(v));
  const auto row = [&](int at) { return std::lerp(coarse(i, at), coarse(i + 1, at), u - i); };
  return std::lerp(row(j), row(j + 1), v - j);
}

TEST_CASE("local_laplacian takes each coefficient from the pyramids of the nearest tones") {
  constexpr int tones = 4;
  constexpr float boost = 0.8F;
  auto input = random_buffer<uint16_t>({width, height, 3});
  Buffer<uint16_t> output(width, height, 3);
  REQUIRE(local_laplacian(input, tones, boost, output) == 0);

  const Pyramid grey = gaussian_pyramid([&](int x, int y) { return luma(input, x, y) / 65535; });
  std::vector<Pyramid> remapped;
  for (int tone = 0; tone < tones; ++tone)
    remapped.push_back(gaussian_pyramid([&](int x, int y) {
      const double distance = std::floor(grey[0](x, y) * (tones - 1) * 256) / 256 - tone;
      return grey[0](x, y) + boost * distance * std::exp(-distance * distance / 2) / (tones - 1);
    }));

  Buffer<double> result;
  for (int level = levels - 1; level >= 0; --level)
    result = plane((width >> level) + 1, (height >> level) + 1, 2, [&](int x, int y) {
      const bool is_top = level == levels - 1;
      double sum = is_top ? 0 : enlarged(result, x, y);
      for (int tone = 0; tone < tones; ++tone) {
        const double share = std::max(0.0, 1 - std::abs(grey[level](x, y) * (tones - 1) - tone));
        const double coarser = is_top ? 0 : enlarged(remapped[tone][level + 1], x, y);
        sum += share * (remapped[tone][level](x, y) - coarser);
      }
      return sum;
    });
  // Rounding may pick the next entry of the table, which is 68 levels away at most.
  CHECK(greatest_error(output, [&](int x, int y, int c) {
          return std::clamp(input(x, y, c) + 65535 * (result(x, y) - grey[0](x, y)), 0.0, 65535.0);
        }) < 70);
}

} // namespace
} // namespace apps
