#include "demosaic/demosaic.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace sylvite::apps {
namespace {

/// The algorithm as its header describes it, one sample at a time.
struct Reference {
  const Buffer<uint16_t>& raw;
  FilterPattern pattern;
  int offset_x;
  int offset_y;

  int filter(int x, int y) const {
    return pattern.channel_at((x - offset_x) % pattern.period, (y - offset_y) % pattern.period);
  }

  int mean(int x, int y, int channel, auto sample) const {
    double sum = 0;
    int count = 0;
    for (int v = y - 1; v <= y + 1; ++v)
      for (int u = x - 1; u <= x + 1; ++u)
        if (filter(u, v) == channel) sum += sample(u, v), ++count;
    return static_cast<int>(std::floor(sum / count + 0.5));
  }

  int green(int x, int y) const { return filter(x, y) == 1 ? raw(x, y) : mean(x, y, 1, raw); }

  int operator()(int x, int y, int channel) const {
    if (filter(x, y) == channel) return raw(x, y);
    if (channel == 1) return green(x, y);
    const int above = mean(x, y, channel, [&](int u, int v) { return raw(u, v) - green(u, v); });
    return std::clamp(green(x, y) + above, 0, UINT16_MAX);
  }
};

void check_at_every_offset(const FilterPattern& pattern) {
  const ImageParam input(UInt(16), 2, "raw");
  const Param<int> x_parameter("offset_x"), y_parameter("offset_y");
  const Callable run = demosaic(input, pattern, x_parameter, y_parameter, get_host_target())
                           .compile_to_callable({input, x_parameter, y_parameter});

  std::mt19937 random(pattern.period);
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int site = 0; site < pattern.period * pattern.period; ++site) {
    // The first is wide enough for whole vectors and tall enough for several tasks.
    Buffer<uint16_t> raw(site == 0 ? 250 : between(5, 200), site == 0 ? 110 : between(5, 20));
    raw.set_min(between(-9, 9), between(-9, 9));
    raw.for_each_value([&](uint16_t& sample) { sample = static_cast<uint16_t>(random()); });
    Buffer<uint16_t> rgb(raw.width() - 2 * demosaic_margin, raw.height() - 2 * demosaic_margin, 3);
    rgb.set_min(raw.left() + demosaic_margin, raw.top() + demosaic_margin);

    const Reference reference{raw, pattern, site % pattern.period - 3, site / pattern.period + 5};
    run(raw, reference.offset_x, reference.offset_y, rgb);
    int wrong = 0;
    rgb.for_each_element([&](int x, int y, int c) { wrong += rgb(x, y, c) != reference(x, y, c); });
    CAPTURE(site);
    CHECK(wrong == 0);
  }
}

TEST_CASE("the Bayer demosaic matches its reference wherever the pattern starts") {
  check_at_every_offset(bayer);
}

TEST_CASE("the X-Trans demosaic matches its reference wherever the pattern starts") {
  check_at_every_offset(x_trans);
}

} // namespace
} // namespace sylvite::apps
