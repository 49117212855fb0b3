// What the plain references of the apps are written with: random images, and planes of doubles.
#pragma once

#include "HalideBuffer.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace apps {

using Halide::Runtime::Buffer;

/// No vector or tile divides these.
inline constexpr int width = 139, height = 77;

/// Integers take any value, and floats lie from `low` to `high`.
template <typename T>
Buffer<T> random_buffer(const std::vector<int>& extents, float low = 0, float high = 1) {
  Buffer<T> buffer(extents);
  std::minstd_rand random(buffer.number_of_elements());
  std::uniform_real_distribution<float> real(low, high);
  std::generate_n(buffer.data(), buffer.number_of_elements(), [&] {
    return std::is_integral_v<T> ? static_cast<T>(random() >> 8) : static_cast<T>(real(random));
  });
  return buffer;
}

/// One channel of an image whose edges go on for ever.
template <typename T>
double sample(const Buffer<T>& image, int x, int y, int c = 0) {
  x = std::clamp(x, 0, image.width() - 1);
  y = std::clamp(y, 0, image.height() - 1);
  return image.dimensions() == 2 ? image(x, y) : image(x, y, c);
}

template <typename T>
double luma(const Buffer<T>& rgb, int x, int y) {
  return 0.299 * sample(rgb, x, y, 0) + 0.587 * sample(rgb, x, y, 1) + 0.114 * sample(rgb, x, y, 2);
}

/// The values of `formula(x, y)` on a rectangle and a margin round it.
Buffer<double> plane(int columns, int rows, int margin, auto formula) {
  Buffer<double> values(columns + 2 * margin, rows + 2 * margin);
  values.set_min(-margin, -margin);
  for (int y = -margin; y < rows + margin; ++y)
    for (int x = -margin; x < columns + margin; ++x) values(x, y) = formula(x, y);
  return values;
}

/// The sum of `term(dx, dy)` over a square.
double over_square(int radius, auto term) {
  double sum = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    for (int dx = -radius; dx <= radius; ++dx) sum += term(dx, dy);
  return sum;
}

/// The greatest distance of an element from `expected(x, y, c)`, or NaN if there is one.
template <typename T>
double greatest_error(const Buffer<T>& image, auto expected) {
  double greatest = 0;
  for (int c = 0; c < image.channels(); ++c)
    for (int y = 0; y < image.height(); ++y)
      for (int x = 0; x < image.width(); ++x) {
        const double error = std::abs(sample(image, x, y, c) - expected(x, y, c));
        if (std::isnan(error) || error > greatest) greatest = error;
      }
  return greatest;
}

} // namespace apps
