// A raw camera pipeline in fixed point: defect removal, black level and white balance, the demosaic
// of Malvar, He and Cutler (2004), a colour matrix and a gamma curve.
//
// The sensor's filters are RG/GB. The output lacks a border of 4 pixels, and its sides are even.
#include "common/generator.h"

namespace apps {

struct Camera : Generator<Camera> {
  Input<Buffer<uint16_t, 2>> raw{"raw"};
  Input<Buffer<float, 2>> matrix{"matrix"}; ///< From the sensor's channel x to sRGB's channel y.
  Input<uint16_t> black{"black"}, white{"white"};
  Input<float> red_gain{"red_gain"}, blue_gain{"blue_gain"}, gamma{"gamma"};
  Output<Buffer<uint8_t, 3>> output{"output"};

  static constexpr int border = 4;
  static constexpr int brightest = 1023; ///< With 10 bits, the demosaic's sums fit in 16.

  Var site{"site"}; ///< A place in a square of the pattern: 0 is red, and 3 is blue.
  Func clean{"clean"}, gain{"gain"}, planes{"planes"}, rgb{"rgb"};
  Func weights{"weights"}, curve{"curve"};

  /// A sample outside the range of its four nearest of the same colour is taken for a defect.
  void remove_defects() {
    const auto at = [&](int dx, int dy) -> Expr { return raw(x + border + dx, y + border + dy); };
    clean(x, y) = clamp(at(0, 0), min(at(-2, 0), at(2, 0), at(0, -2), at(0, 2)),
                        max(at(-2, 0), at(2, 0), at(0, -2), at(0, 2)));
  }

  void balance() {
    const Expr scale = brightest * 65536.0F / (f32(white) - black);
    gain(site) = u16_sat(scale * mux(site, {red_gain, 1.0F, 1.0F, blue_gain}));
    const Expr signal = max(clean(2 * x + site % 2, 2 * y + site / 2), black) - black;
    planes(x, y, site) = i16(min(u16((u32(signal) * gain(site)) >> 16), brightest));
  }

  /// Channel c at one site of the square that holds (x, y). Each filter is a bilinear estimate,
  /// corrected by the curvature of the channel that was measured, in sixteenths.
  Expr demosaic(int column, int row) {
    const auto at = [&](int dx, int dy) -> Expr {
      const int across = column + dx, down = row + dy;
      return planes(x / 2 + (across >> 1), y / 2 + (down >> 1), (across & 1) + 2 * (down & 1));
    };
    const auto pair = [&](int dx, int dy) { return at(dx, dy) + at(-dx, -dy); };
    const auto scaled = [](const Expr& sum) { return (sum + 8) >> 4; };
    const Expr own = at(0, 0), corners = pair(1, 1) + pair(1, -1), far = pair(2, 0) + pair(0, 2);
    const auto between = [&](int dx, int dy) {
      return scaled(10 * own + 8 * pair(dx, dy) - 2 * (corners + pair(2 * dx, 2 * dy)) +
                    pair(2 * dy, 2 * dx));
    };
    if (column != row) return mux(c, {between(column, row), own, between(row, column)});
    const Expr green = scaled(8 * own + 4 * (pair(1, 0) + pair(0, 1)) - 2 * far);
    const Expr opposite = scaled(12 * own + 4 * corners - 3 * far);
    return row == 0 ? mux(c, {own, green, opposite}) : mux(c, {opposite, green, own});
  }

  void generate() {
    remove_defects();
    balance();
    rgb(x, y, c) = select(y % 2 == 0, select(x % 2 == 0, demosaic(0, 0), demosaic(1, 0)),
                          select(x % 2 == 0, demosaic(0, 1), demosaic(1, 1)));

    weights(x, y) = i16_sat(round(256 * matrix(x, y)));
    const auto term = [&](int channel) { return i32(weights(channel, c)) * rgb(x, y, channel); };
    const Expr corrected = i16_sat((term(0) + term(1) + term(2) + 128) >> 8);
    curve(x) = u8_sat(255 * pow(f32(x) / brightest, 1 / gamma) + 0.5F);
    output(x, y, c) = curve(clamp(corrected, 0, brightest));

    raw.set_estimates(grey_photo(1920 + 2 * border, 1080 + 2 * border));
    matrix.set_estimates({{0, 3}, {0, 3}});
    black.set_estimate(1024);
    white.set_estimate(65535);
    red_gain.set_estimate(1.8F);
    blue_gain.set_estimate(1.5F);
    gamma.set_estimate(2.2F);
    output.set_estimates(colour_photo());
  }

  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<int16_t>();
    // Whole squares of the pattern give each unrolled copy a fixed site.
    for (const int side : {0, 1}) output.dim(side).set_bounds(0, output.dim(side).extent() / 2 * 2);
    output.bound(c, 0, 3).split(y, strip, y, 60).split(y, y, yi, 2).split(x, x, xi, 2 * lanes);
    output.reorder(xi, c, yi, x, y, strip).vectorize(xi).unroll(c).parallel(strip);

    rgb.compute_at(output, x).tile(x, y, xi, yi, 2, 2, TailStrategy::RoundUp);
    rgb.reorder(x, xi, yi, c).vectorize(x).unroll(xi).unroll(yi).unroll(c);
    planes.store_at(output, strip).compute_at(output, y).fold_storage(y, 4);
    planes.reorder(site, x, y).unroll(site).vectorize(x, lanes);
    clean.compute_at(planes, x).vectorize(x).unroll(y);
    for (Func table : {gain, weights}) table.compute_root();
    curve.compute_root().vectorize(x, lanes);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::Camera, camera)
