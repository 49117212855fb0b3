// What the tests of generators share.
#pragma once

#include <doctest/doctest.h>
#include <sylvite/sylvite.h>

#include <algorithm>
#include <random>

namespace sylvite::testing {

template <typename T>
Buffer<T> noise(const std::vector<int>& extents, unsigned seed) {
  std::mt19937 random(seed);
  Buffer<T> buffer(extents);
  buffer.for_each_value([&](T& value) { value = static_cast<T>(random() % 100); });
  return buffer;
}

/// Whether the output is what the sample `blur` should give.
inline bool is_blur_of(const Buffer<uint8_t>& output, const Buffer<uint8_t>& input, int radius,
                       int offset) {
  bool is_right = true;
  output.for_each_element([&](int x, int y) {
    int total = 0;
    for (int r = -radius; r <= radius; ++r)
      total += input(std::clamp(x + r, 0, input.width() - 1), y);
    is_right = is_right && output(x, y) == total / (2 * radius + 1) + offset;
  });
  return is_right;
}

} // namespace sylvite::testing
