#include "demosaic/demosaic.h"

#include <vector>

namespace sylvite::apps {
namespace {

using ConciseCasts::i32;
using ConciseCasts::u16_sat;

constexpr int green_channel = 1;

struct Site {
  int x;
  int y;
};

/// `sample(0, 0)` if the site has that filter. Otherwise, the rounded mean of `sample(dx, dy)` over
/// those of its eight neighbours that do.
Expr mean_nearby(const FilterPattern& pattern, Site site, int channel, auto sample) {
  if (pattern.channel_at(site.x, site.y) == channel) return sample(0, 0);
  Expr sum = 0;
  int count = 0;
  for (const int dy : {-1, 0, 1})
    for (const int dx : {-1, 0, 1})
      if (pattern.channel_at(site.x + dx, site.y + dy) == channel) {
        sum += sample(dx, dy);
        ++count;
      }
  return (sum + count / 2) / count;
}

/// Picks `value(site)` for the site of the pattern that lies at (`x`, `y`).
Expr by_site(const FilterPattern& pattern, const Expr& x, const Expr& y, auto value) {
  std::vector<Expr> rows;
  for (int row = 0; row < pattern.period; ++row) {
    std::vector<Expr> sites;
    for (int column = 0; column < pattern.period; ++column) sites.push_back(value({column, row}));
    rows.push_back(mux(x % pattern.period, sites));
  }
  return mux(y % pattern.period, rows);
}

} // namespace

Func demosaic(const ImageParam& raw, const FilterPattern& pattern, const Expr& offset_x,
              const Expr& offset_y, const Target& target) {
  const Var x("x"), y("y"), c("c");
  Func green("green"), rgb("rgb");
  const auto raw_at = [&](int dx, int dy) { return i32(raw(x + dx, y + dy)); };
  const auto above_green = [&](int dx, int dy) { return raw_at(dx, dy) - green(x + dx, y + dy); };

  green(x, y) = by_site(pattern, x - offset_x, y - offset_y, [&](Site site) {
    return mean_nearby(pattern, site, green_channel, raw_at);
  });
  const auto following_green = [&](int channel) {
    return by_site(pattern, x - offset_x, y - offset_y, [&](Site site) {
      return green(x, y) + mean_nearby(pattern, site, channel, above_green);
    });
  };
  rgb(x, y, c) = u16_sat(mux(c, {following_green(0), green(x, y), following_green(2)}));

  // Tiles that start where the pattern does give each unrolled row, and each lane, a fixed site.
  // No choice between sites is then left to run time, whatever the offsets are. The tiles are
  // large, so testing each for being whole costs less than compiling copies of it for the edges.
  const Var xo("xo"), yo("yo"), xi("xi"), yi("yi"), strip("strip");
  const int width = pattern.period * target.natural_vector_size<int32_t>();
  for (Func stage : {green, rgb})
    stage
        .tile_aligned(x, y, xo, yo, xi, yi, width, pattern.period, offset_x, offset_y,
                      TailStrategy::GuardWithIf)
        .vectorize(xi)
        .unroll(yi);
  rgb.bound(c, 0, 3)
      .reorder(xi, c, xo, yi, yo)
      .unroll(c)
      .split(yo, strip, yo, 48 / pattern.period, TailStrategy::GuardWithIf)
      .parallel(strip)
      .never_partition_all();
  green.compute_at(rgb, strip).reorder(xi, xo, yi, yo).never_partition_all();
  return rgb;
}

} // namespace sylvite::apps
