// Holds the apps that multiply matrices and run networks to plain loops.
#include "planes.h"
#include "resnet50/network.h"

#include "conv_layer_pipeline.h"
#include "resnet50_pipeline.h"
#include "sgemm_pipeline.h"

#include <doctest/doctest.h>

#include <array>
#include <limits>

namespace apps {
namespace {

TEST_CASE("sgemm scales a product and adds a matrix") {
  constexpr int depth = 53;
  auto a = random_buffer<float>({depth, height}, -1, 1);
  auto b = random_buffer<float>({width, depth}, -1, 1);
  auto addend = random_buffer<float>({width, height}, -1, 1);
  Buffer<float> output(width, height);
  REQUIRE(sgemm(1.5F, a, b, -0.25F, addend, output) == 0);
  CHECK(greatest_error(output, [&](int x, int y, int) {
          double sum = 0;
          for (int k = 0; k < depth; ++k) sum += a(k, y) * b(x, k);
          return 1.5 * sum - 0.25 * addend(x, y);
        }) < 1e-4);
}

TEST_CASE("conv_layer correlates, adds the bias and rectifies") {
  auto input = random_buffer<float>({5, 15, 8, 2}, -1, 1);
  auto filters = random_buffer<float>({37, 5, 3, 2}, -1, 1);
  auto bias = random_buffer<float>({37}, -1, 1);
  Buffer<float> output(37, 13, 7, 2);
  REQUIRE(conv_layer(input, filters, bias, output) == 0);
  for (int n = 0; n < 2; ++n)
    CHECK(greatest_error(output.sliced(3, n), [&](int c, int x, int y) {
            double sum = bias(c);
            filters.sliced(0, c).for_each_element([&](int from, int dx, int dy) {
              sum += filters(c, from, dx, dy) * input(from, x + dx, y + dy, n);
            });
            return std::max(sum, 0.0);
          }) < 1e-5);
}

/// By channel, x and y.
using Maps = Buffer<float>;

Maps rectified(Maps maps) {
  maps.for_each_value([](float& value) { value = std::max(value, 0.0F); });
  return maps;
}

/// Runs layers, whose weights it takes in turn.
struct Network {
  const float* next;

  /// One group of filters at one place.
  void apply_group(const Maps& in, int side, int left, int top, float* out) const {
    const int channels = in.dim(0).extent();
    std::array<float, resnet::group> sums{};
    for (int tap = 0; tap < side * side; ++tap) {
      if (!in.contains(0, left + tap % side, top + tap / side)) continue;
      const float* const values = &in(0, left + tap % side, top + tap / side);
      const float* row = next + tap * channels * resnet::group;
      for (int from = 0; from < channels; ++from, row += resnet::group)
        for (int i = 0; i < resnet::group; ++i) sums[i] += values[from] * row[i];
    }
    const float* const scales = next + side * side * channels * resnet::group;
    for (int i = 0; i < resnet::group; ++i)
      out[i] = sums[i] * scales[i] + scales[resnet::group + i];
  }

  Maps convolve(const Maps& in, int channels, int side, int stride = 1) {
    const int size = in.dim(1).extent() / stride;
    Maps out(channels, size, size);
    for (int c = 0; c < channels; c += resnet::group) {
      for (int y = 0; y < size; ++y)
        for (int x = 0; x < size; ++x)
          apply_group(in, side, x * stride - side / 2, y * stride - side / 2, &out(c, x, y));
      next += (side * side * in.dim(0).extent() + 2) * resnet::group;
    }
    return out;
  }

  Maps block(const Maps& in, int channels, int stride, bool is_first) {
    const Maps shortcut = is_first ? convolve(in, 4 * channels, 1, stride) : in;
    Maps out = rectified(convolve(in, channels, 1));
    out = rectified(convolve(out, channels, 3, stride));
    out = convolve(out, 4 * channels, 1);
    out.for_each_value([](float& sum, float other) { sum += other; }, shortcut);
    return rectified(out);
  }

  Maps scores(const Maps& image) {
    const Maps stem = rectified(convolve(image, 64, 7, 2));
    Maps maps(64, 56, 56);
    maps.fill([&](int c, int x, int y) {
      float most = 0;
      for (int at = 0; at < 9; ++at)
        most = std::max(most,
                        stem(c, std::max(2 * x - at % 3 + 1, 0), std::max(2 * y - at / 3 + 1, 0)));
      return most;
    });
    for (const auto& [blocks, channels, stride] : resnet::sections)
      for (int at = 0; at < blocks; ++at)
        maps = block(maps, channels, at == 0 ? stride : 1, at == 0);
    Maps mean(2048, 1, 1);
    mean.fill(0.0F);
    maps.for_each_element([&](int c, int x, int y) { mean(c, 0, 0) += maps(c, x, y) / 49; });
    return convolve(mean, 1008, 1);
  }
};

TEST_CASE("resnet50 gives the softmax of a plain network's scores") {
  constexpr int size = resnet::image_size;
  auto input = random_buffer<float>({size, size, 3});
  auto weights = random_buffer<float>({resnet::group, resnet::weight_rows}, -0.35F, 0.35F);
  Buffer<float> output(resnet::classes);
  REQUIRE(resnet50(input, weights, output) == 0);

  constexpr float means[] = {0.485F, 0.456F, 0.406F}, deviations[] = {0.229F, 0.224F, 0.225F};
  Maps image(3, size, size);
  image.fill([&](int c, int x, int y) { return (input(x, y, c) - means[c]) / deviations[c]; });
  Network network{weights.data()};
  const Maps scores = network.scores(image);
  CHECK(network.next == weights.end());

  double total = 0;
  for (int c = 0; c < resnet::classes; ++c) total += std::exp(double{scores(c, 0, 0)});
  int wrong = 0;
  for (int c = 0; c < resnet::classes; ++c) {
    const double expected = std::exp(double{scores(c, 0, 0)}) / total;
    wrong +=
        !(std::abs(output(c) - expected) < 1e-3 * expected + std::numeric_limits<float>::min());
  }
  CHECK(wrong == 0);
}

} // namespace
} // namespace apps
