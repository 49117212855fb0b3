// Holds the apps that filter an image to their textbook definitions.
#include "planes.h"

#include "blur_pipeline.h"
#include "camera_pipeline.h"
#include "equalize_pipeline.h"
#include "harris_pipeline.h"
#include "iir_blur_pipeline.h"
#include "resize_pipeline.h"
#include "stencil_chain_pipeline.h"
#include "unsharp_pipeline.h"

#include <doctest/doctest.h>

#include <array>
#include <numbers>
#include <numeric>

namespace apps {
namespace {

TEST_CASE("blur takes rounded means along rows and then down columns") {
  auto input = random_buffer<uint16_t>({width, height, 3});
  Buffer<uint16_t> output(width, height, 3);
  REQUIRE(blur(input, output) == 0);
  CHECK(greatest_error(output, [&](int x, int y, int c) {
          const auto row = [&](int dy) {
            const auto at = [&](int dx) { return sample(input, x + dx, y + dy, c); };
            return std::round((at(-1) + at(0) + at(1)) / 3);
          };
          return std::round((row(-1) + row(0) + row(1)) / 3);
        }) == 0);
}

TEST_CASE("unsharp adds the detail of the brightness to each channel") {
  auto input = random_buffer<float>({width, height, 3});
  Buffer<float> output(width, height, 3);
  REQUIRE(unsharp(input, 0.7F, output) == 0);
  const auto bell = [](int dx, int dy) { return std::exp(-(dx * dx + dy * dy) / (2 * 1.3 * 1.3)); };
  const double total = over_square(4, bell);
  const auto detail = plane(width, height, 0, [&](int x, int y) {
    const auto term = [&](int dx, int dy) { return bell(dx, dy) * luma(input, x + dx, y + dy); };
    return luma(input, x, y) - over_square(4, term) / total;
  });
  CHECK(greatest_error(output, [&](int x, int y, int c) {
          return input(x, y, c) + 0.7 * detail(x, y);
        }) < 1e-5);
}

TEST_CASE("harris gives the response of the structure tensor") {
  auto input = random_buffer<float>({width, height, 3});
  Buffer<float> output(width, height);
  REQUIRE(harris(input, 0.05F, output) == 0);
  const auto sobel = [&](bool along_x) {
    return plane(width, height, 1, [&](int x, int y) {
      return over_square(1, [&](int dx, int dy) {
        const int weight = along_x ? dx * (2 - dy * dy) : dy * (2 - dx * dx);
        return weight * luma(input, x + dx, y + dy) / 8;
      });
    });
  };
  const Buffer<double> gx = sobel(true), gy = sobel(false);
  CHECK(greatest_error(output, [&](int x, int y, int) {
          const auto moment = [&](const Buffer<double>& a, const Buffer<double>& b) {
            return over_square(
                1, [&](int dx, int dy) { return a(x + dx, y + dy) * b(x + dx, y + dy); });
          };
          const double xx = moment(gx, gx), xy = moment(gx, gy), yy = moment(gy, gy);
          return xx * yy - xy * xy - 0.05 * (xx + yy) * (xx + yy);
        }) < 1e-6);
}

TEST_CASE("equalize moves each brightness to its rank") {
  auto input = random_buffer<uint8_t>({width, height, 3});
  Buffer<uint8_t> output(width, height, 3);
  REQUIRE(equalize(input, output) == 0);
  const auto level = [&](int x, int y) {
    return (77 * input(x, y, 0) + 150 * input(x, y, 1) + 29 * input(x, y, 2) + 128) / 256;
  };
  std::array<int, 256> ranks{};
  for (int at = 0; at < width * height; ++at) ++ranks[level(at % width, at / width)];
  std::partial_sum(ranks.begin(), ranks.end(), ranks.begin());
  CHECK(greatest_error(output, [&](int x, int y, int c) {
          const int change = ranks[level(x, y)] * 255 / (width * height) - level(x, y);
          return std::clamp(input(x, y, c) + change, 0, 255);
        }) == 0);
}

TEST_CASE("iir_blur runs a one-pole filter both ways along each axis") {
  auto input = random_buffer<float>({width, height, 3});
  Buffer<float> output(width, height, 3);
  REQUIRE(iir_blur(input, 0.75F, output) == 0);
  const auto smooth = [](int count, auto at) {
    for (int i = 1; i < count; ++i) at(i) = 0.25F * at(i) + 0.75F * at(i - 1);
    for (int i = count - 2; i >= 0; --i) at(i) = 0.25F * at(i) + 0.75F * at(i + 1);
  };
  for (int c = 0; c < 3; ++c) {
    for (int x = 0; x < width; ++x) smooth(height, [&](int y) -> float& { return input(x, y, c); });
    for (int y = 0; y < height; ++y) smooth(width, [&](int x) -> float& { return input(x, y, c); });
  }
  CHECK(greatest_error(output, [&](int x, int y, int c) { return input(x, y, c); }) < 1e-5);
}

/// The Lanczos-weighted mean of `at(i)` about an output's place.
double resample(int place, double scale, auto at) {
  const auto sinc = [](double t) {
    return t == 0 ? 1 : std::sin(std::numbers::pi * t) / (std::numbers::pi * t);
  };
  const double centre = (place + 0.5) / scale - 0.5, stretch = std::max(1.0, 1 / scale);
  double sum = 0, total = 0;
  for (int i = static_cast<int>(std::ceil(centre - 3 * stretch)); i < centre + 3 * stretch; ++i) {
    const double weight = sinc((i - centre) / stretch) * sinc((i - centre) / stretch / 3);
    sum += weight * at(i);
    total += weight;
  }
  return sum / total;
}

TEST_CASE("resize shrinks and enlarges with a Lanczos window") {
  auto input = random_buffer<uint8_t>({width, height, 3});
  for (const float scale : {0.47F, 1.0F, 1.3F}) {
    CAPTURE(scale);
    Buffer<uint8_t> output(static_cast<int>(width * scale), static_cast<int>(height * scale), 3);
    REQUIRE(resize(input, scale, output) == 0);
    CHECK(greatest_error(output, [&](int x, int y, int c) {
            const auto row = [&](int j) {
              return resample(x, scale, [&](int i) { return sample(input, i, j, c); });
            };
            return std::clamp(resample(y, scale, row), 0.0, 255.0);
          }) < 0.52);
  }
}

TEST_CASE("stencil_chain applies its stencil 32 times") {
  auto input = random_buffer<uint8_t>({width, height});
  Buffer<uint8_t> output(width, height);
  REQUIRE(stencil_chain(input, output) == 0);
  constexpr int weights[5][5] = {
      {0, 1, 2, 1, 0}, {1, 4, 6, 4, 1}, {2, 6, 8, 6, 2}, {1, 4, 6, 4, 1}, {0, 1, 2, 1, 0}};
  auto heat = plane(width, height, 64, [&](int x, int y) { return 4 * sample(input, x, y); });
  for (int margin = 62; margin >= 0; margin -= 2)
    heat = plane(width, height, margin, [&](int x, int y) {
      const auto term = [&](int dx, int dy) {
        return weights[dy + 2][dx + 2] * heat(x + dx, y + dy);
      };
      return std::round(over_square(2, term) / 64);
    });
  CHECK(greatest_error(output, [&](int x, int y, int) { return std::round(heat(x, y) / 4); }) == 0);
}

/// Malvar, He and Cutler's filters in sixteenths, by the distances along y and x.
double demosaic(const Buffer<double>& mosaic, int x, int y, int c) {
  constexpr int green[3][3] = {{8, 4, -2}, {4, 0, 0}, {-2, 0, 0}};
  constexpr int opposite[3][3] = {{12, 0, -3}, {0, 4, 0}, {-3, 0, 0}};
  constexpr int in_this_row[3][3] = {{10, 8, -2}, {0, -2, 0}, {1, 0, 0}};
  const int measured = x % 2 + y % 2;
  if (measured == c) return mosaic(x, y);
  const double sum = over_square(2, [&](int dx, int dy) {
    const int i = std::abs(dx), j = std::abs(dy);
    const int at_green = c == 2 * (y % 2) ? in_this_row[j][i] : in_this_row[i][j];
    const int weight = measured == 1 ? at_green : c == 1 ? green[j][i] : opposite[j][i];
    return weight * mosaic(x + dx, y + dy);
  });
  return std::floor(sum / 16 + 0.5);
}

TEST_CASE("camera cleans, balances, demosaics and encodes a raw image") {
  constexpr int columns = 138, rows = 76, black = 2000, white = 60000;
  constexpr double gains[] = {1.25, 1, 1.5};
  auto raw = random_buffer<uint16_t>({columns + 8, rows + 8});
  auto matrix = random_buffer<float>({3, 3}, -0.3F, 0.9F);
  Buffer<uint8_t> output(columns, rows, 3);
  REQUIRE(camera(raw, matrix, black, white, gains[0], gains[2], 2.2F, output) == 0);

  const auto mosaic = plane(columns, rows, 2, [&](int x, int y) {
    const auto at = [&](int dx, int dy) -> int { return raw(x + 4 + dx, y + 4 + dy); };
    const auto [low, high] = std::minmax({at(-2, 0), at(2, 0), at(0, -2), at(0, 2)});
    const double signal = std::max(std::clamp(at(0, 0), low, high) - black, 0);
    const double gain = std::floor(1023 * 65536.0 / (white - black) * gains[(x & 1) + (y & 1)]);
    return std::min(std::floor(signal * gain / 65536), 1023.0);
  });
  CHECK(greatest_error(output, [&](int x, int y, int c) {
          double sum = 0;
          for (int from = 0; from < 3; ++from)
            sum += std::round(256 * matrix(from, c)) * demosaic(mosaic, x, y, from);
          return 255 *
                 std::pow(std::clamp(std::floor(sum / 256 + 0.5), 0.0, 1023.0) / 1023, 1 / 2.2);
        }) < 0.51);
}

} // namespace
} // namespace apps
