// Recovers full colour from a camera sensor that sees one colour at each pixel.
#pragma once

#include <sylvite/sylvite.h>

#include <string_view>

namespace sylvite::apps {

/// The square of colour filters that repeats across a sensor.
struct FilterPattern {
  int period;
  std::string_view filters; ///< `R`, `G` or `B`, row by row.

  /// 0 for red, 1 for green and 2 for blue. The coordinates may be as low as `-period`.
  int channel_at(int x, int y) const {
    const char filter = filters[(y + period) % period * period + (x + period) % period];
    return static_cast<int>(std::string_view("RGB").find(filter));
  }
};

inline constexpr FilterPattern bayer{2, "RG"
                                        "GB"};
inline constexpr FilterPattern x_trans{6, "GGRGGB"
                                          "GGBGGR"
                                          "BRGRBG"
                                          "GGBGGR"
                                          "GGRGGB"
                                          "RBGBRG"};

/// How far outside the output the raw image is read.
inline constexpr int demosaic_margin = 2;

/// Makes a uint16 image of x, y and channel from a uint16 image of x and y, in which a square of
/// the pattern starts at (`offset_x`, `offset_y`).
///
/// A missing green is the mean of the adjacent greens. Red and blue follow green's detail: a
/// missing one differs from green by the mean of that difference at the adjacent pixels that have
/// it.
Func demosaic(const ImageParam& raw, const FilterPattern& pattern, const Expr& offset_x,
              const Expr& offset_y, const Target& target);

} // namespace sylvite::apps
