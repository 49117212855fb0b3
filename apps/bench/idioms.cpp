// Small pipelines of the kinds that people write most, which keep the compiler from being tuned to
// the apps alone. It compiles against either compiler's Halide.h.
//
//   idioms                    prints their names
//   idioms FOLDER [NAME...]   writes NAME.o and NAME.stmt for each, or with no name, runtime.o
#include "Halide.h"

#include <cstdio>
#include <map>

namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using namespace Halide::BoundaryConditions;

constexpr int width = 1920, height = 1080;
const Target target = get_host_target();
const Var x("x"), y("y"), c("c"), xi("xi"), yi("yi"), strip("strip");

ImageParam image(Type type, const std::vector<int>& extents = {width, height},
                 const std::string& name = "input") {
  ImageParam in(type, static_cast<int>(extents.size()), name);
  for (int d = 0; const int extent : extents) in.dim(d++).set_estimate(0, extent);
  return in;
}

void interleave(OutputImageParam buffer, int channels) {
  buffer.dim(0).set_bounds(0, channels).dim(1).set_stride(channels);
}

ImageParam pixels(int channels, const std::string& name = "input") {
  const ImageParam in = image(UInt(8), {channels, width, height}, name);
  interleave(in, channels);
  return in;
}

template <typename T>
Expr parameter(T estimate) {
  Param<T> value;
  value.set_estimate(estimate);
  return value;
}

/// An output, in vectors along its rows.
Func rows(const Expr& value, int columns = width, int lines = height) {
  Func out;
  out(x, y) = value;
  out.set_estimates({{0, columns}, {0, lines}});
  return out.vectorize(x, target.natural_vector_size(value.type()));
}

Func rows_of_pixels(const Expr& value, int channels) {
  Func out;
  out(c, x, y) = value;
  interleave(out.output_buffer(), channels);
  out.set_estimates({{0, channels}, {0, width}, {0, height}});
  return out.bound(c, 0, channels).unroll(c).vectorize(x, target.natural_vector_size<uint8_t>());
}

/// Computes the rows of `stage` as `out` needs them.
Func sliding(Func stage, Func out) {
  stage.store_at(out, strip).compute_at(out, y);
  stage.vectorize(x, target.natural_vector_size(stage.type()));
  return out.split(y, strip, y, 60);
}

Func transposed(Type type) {
  Func block, out;
  block(x, y) = image(type, {height, width})(x, y);
  out(x, y) = block(y, x);
  out.tile(x, y, xi, yi, 8, 8).vectorize(xi).unroll(yi);
  block.compute_at(out, x).vectorize(x).unroll(y);
  return out.set_estimates({{0, width}, {0, height}});
}

Expr median(const Expr& a, const Expr& b, const Expr& d) {
  return max(min(a, b), min(max(a, b), d));
}

const std::map<std::string, Func (*)()> idioms{
    {"sobel",
     [] {
       const Func in = repeat_edge(image(UInt(8)));
       const auto at = [&](int dx, int dy) { return u16(in(x + dx, y + dy)); };
       const auto row = [&](int dy) { return at(-1, dy) + 2 * at(0, dy) + at(1, dy); };
       const auto column = [&](int dx) { return at(dx, -1) + 2 * at(dx, 0) + at(dx, 1); };
       return rows(u8_sat(absd(row(-1), row(1)) + absd(column(-1), column(1))));
     }},
    {"binomial",
     [] {
       const Func in = mirror_interior(image(UInt(8)));
       const auto filter = [](auto at) {
         return at(-2) + 4 * at(-1) + 6 * at(0) + 4 * at(1) + at(2);
       };
       Func down;
       down(x, y) = filter([&](int dy) { return u16(in(x, y + dy)); });
       return sliding(
           down, rows(u8((filter([&](int dx) -> Expr { return down(x + dx, y); }) + 128) >> 8)));
     }},
    {"box",
     [] {
       const ImageParam in = image(UInt(16), {width + 2, height + 2});
       Func across;
       across(x, y) = (in(x, y) + in(x + 1, y) + in(x + 2, y)) / 3;
       return sliding(across, rows((across(x, y) + across(x, y + 1) + across(x, y + 2)) / 3));
     }},
    {"median",
     [] {
       const Func in = constant_exterior(image(UInt(8)), 0);
       const auto column = [&](int dx) {
         return median(in(x + dx, y - 1), in(x + dx, y), in(x + dx, y + 1));
       };
       return rows(median(column(-1), column(0), column(1)));
     }},
    {"kernel_3x3",
     [] {
       const Func in = repeat_edge(image(UInt(8)));
       const ImageParam kernel = image(Int(8), {3, 3}, "kernel");
       Expr total = 0;
       for (int at = 0; at < 9; ++at)
         total += i32(in(x + at % 3 - 1, y + at / 3 - 1)) * kernel(at % 3, at / 3);
       return rows(u8_sat(total >> 7));
     }},
    {"kernel_5x5",
     [] {
       const RDom tap(-2, 5, -2, 5);
       const ImageParam kernel = image(Float(32), {5, 5}, "kernel");
       return rows(sum(mirror_image(image(Float(32)))(x + tap.x, y + tap.y) *
                       kernel(tap.x + 2, tap.y + 2)));
     }},
    {"fir",
     [] {
       const RDom tap(0, 16);
       const ImageParam in = image(Int(16), {width + 15, height}),
                        taps = image(Int(16), {16}, "taps");
       return rows(i16_sat((sum(i32(in(x + tap, y)) * (taps(tap) >> 4)) + 16384) >> 15));
     }},
    {"grey",
     [] {
       const ImageParam in = pixels(3);
       return rows(
           u8((77 * u32(in(0, x, y)) + 150 * u32(in(1, x, y)) + 29 * u32(in(2, x, y))) >> 8));
     }},
    {"yuv_to_rgb",
     [] {
       const ImageParam chroma = image(UInt(8), {width / 2, height / 2, 2}, "chroma");
       const Expr luma = 298 * (i32(image(UInt(8))(x, y)) - 16) + 128;
       const Expr u = i32(chroma(x / 2, y / 2, 0)) - 128, v = i32(chroma(x / 2, y / 2, 1)) - 128;
       Func out = rows_of_pixels(
           u8_sat(mux(c, {luma + 409 * v, luma - 100 * u - 208 * v, luma + 516 * u}) >> 8), 3);
       out.output_buffer().dim(1).set_bounds(0, out.output_buffer().dim(1).extent() / 2 * 2);
       return out;
     }},
    {"interleave", [] { return rows_of_pixels(image(UInt(8), {width, height, 3})(x, y, c), 3); }},
    {"composite",
     [] {
       const ImageParam top = pixels(4), below = pixels(4, "below");
       const Expr alpha = u16(top(3, x, y));
       return rows_of_pixels(
           u8((top(c, x, y) * alpha + below(c, x, y) * (255 - alpha) + 127) / 255), 4);
     }},
    {"sepia",
     [] {
       const ImageParam in = pixels(3);
       const Expr luma = 0.299F * in(0, x, y) + 0.587F * in(1, x, y) + 0.114F * in(2, x, y);
       return rows_of_pixels(u8(clamp(luma * mux(c, {1.2F, 1.0F, 0.8F}), 0.0F, 255.0F)), 3);
     }},
    {"fade",
     [] {
       const Expr other = image(UInt(8), {width, height}, "other")(x, y);
       return rows(lerp(image(UInt(8))(x, y), other, parameter<uint8_t>(77)));
     }},
    {"byte_table", [] { return rows(image(UInt(8), {256}, "table")(image(UInt(8))(x, y))); }},
    {"float_table",
     [] {
       const ImageParam table = image(Float(32), {1025}, "table");
       const Expr place = image(Float(32))(x, y) * 1024, below = clamp(i32(place), 0, 1023);
       return rows(lerp(table(below), table(below + 1), place - below));
     }},
    {"halve",
     [] {
       const ImageParam in = image(UInt(8));
       const auto pair = [&](int dy) {
         return u16(in(2 * x, 2 * y + dy)) + in(2 * x + 1, 2 * y + dy);
       };
       return rows(u8((pair(0) + pair(1) + 2) / 4), width / 2, height / 2);
     }},
    {"third", [] { return rows(image(UInt(16))(3 * x, y), width / 3); }},
    {"enlarge",
     [] {
       const Func in = repeat_edge(image(Float(32), {width / 2, height / 2}));
       Func wide;
       wide(x, y) = 0.25F * in(x / 2 - 1 + 2 * (x % 2), y) + 0.75F * in(x / 2, y);
       return sliding(wide,
                      rows(0.25F * wide(x, y / 2 - 1 + 2 * (y % 2)) + 0.75F * wide(x, y / 2)));
     }},
    {"flip",
     [] {
       const ImageParam in = image(UInt(8));
       return rows(in(in.width() - 1 - x, y));
     }},
    {"transpose_bytes", [] { return transposed(UInt(8)); }},
    {"transpose_floats", [] { return transposed(Float(32)); }},
    {"rotate",
     [] {
       const Func in = repeat_edge(image(Float(32)));
       const Expr angle = parameter(0.2F);
       const Expr u = cos(angle) * x - sin(angle) * y, v = sin(angle) * x + cos(angle) * y;
       const Expr left = i32(floor(u)), top = i32(floor(v));
       const auto row = [&](int dy) {
         return lerp(in(left, top + dy), in(left + 1, top + dy), u - left);
       };
       return rows(lerp(row(0), row(1), v - top));
     }},
    {"gamma", [] { return rows(pow(image(Float(32))(x, y), parameter(0.45F))); }},
    {"sigmoid", [] { return rows(1 / (1 + exp(-image(Float(32))(x, y)))); }},
    {"normalize",
     [] {
       const Expr value = f32(image(UInt(16))(x, y)) / parameter(4095.0F);
       return rows(u8_sat(round(255 * sqrt(value))));
     }},
    {"requantize",
     [] {
       const Expr scaled =
           rounding_mul_shift_right(image(Int(32))(x, y), parameter(1518500250), 31);
       return rows(i8_sat(rounding_shift_right(scaled, 15) - 3));
     }},
    {"divide", [] { return rows(image(UInt(16))(x, y) / parameter<uint16_t>(23)); }},
    {"summed_area",
     [] {
       const RDom column(1, width - 1), row(1, height - 1);
       Func out = rows(i32(image(UInt(8))(x, y)));
       out(column, y) += out(column - 1, y);
       out(x, row) += out(x, row - 1);
       out.update(0).unscheduled();
       out.update(1).reorder(x, row).vectorize(x, target.natural_vector_size<int>());
       return out;
     }},
    {"histogram",
     [] {
       const ImageParam in = image(UInt(8));
       const RDom all(in);
       Func out;
       out(x) = 0;
       out(in(all.x, all.y)) += 1;
       return out.set_estimates({{0, 256}});
     }},
    {"best_match",
     [] {
       const ImageParam left = image(UInt(8)),
                        right = image(UInt(8), {width + 15, height}, "right");
       const RDom shift(0, 16);
       return rows(u8(argmin(absd(left(x, y), right(x + shift, y)))[0]));
     }},
    {"unscheduled",
     [] {
       const Func in = repeat_edge(image(Float(32)));
       Func out;
       out(x, y) = 4 * in(x, y) - in(x - 1, y) - in(x + 1, y) - in(x, y - 1) - in(x, y + 1);
       return out.set_estimates({{0, width}, {0, height}});
     }},
};

} // namespace

int main(int count, char** words) try {
  if (count == 1) {
    for (const auto& [name, define] : idioms) std::puts(name.c_str());
    return 0;
  }
  const std::string folder = std::string(words[1]) + "/";
  if (count == 2) compile_standalone_runtime(folder + "runtime.o", target);
  for (int at = 2; at < count; ++at) {
    const std::string name = words[at];
    Func out = idioms.at(name)();
    out.compile_to({{OutputFileType::object, folder + name + ".o"},
                    {OutputFileType::stmt, folder + name + ".stmt"}},
                   out.infer_arguments(), name, target.with_feature(Target::NoRuntime));
  }
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
