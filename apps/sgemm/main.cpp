#include "common/program.h"
#include "sgemm_pipeline.h"

#include <algorithm>
#include <cmath>
#include <numbers>

using namespace apps;
using Halide::Runtime::Buffer;

namespace {

Buffer<float> multiply(Buffer<float> a, Buffer<float> b) {
  Buffer<float> zeros(b.width(), a.height()), product(b.width(), a.height());
  check(sgemm(1, a, b, 0, zeros.fill(0.0F), product));
  return product;
}

Buffer<float> transpose(const Buffer<float>& matrix) {
  return matrix.transposed(0, 1).copy_to_planar();
}

/// The symmetric matrix that keeps the lowest cosines of `count` samples, padded with zeros.
Buffer<float> low_pass(int count, int padded_count, float fraction) {
  Buffer<float> cosines(padded_count, padded_count);
  cosines.fill([&](int at, int frequency) {
    if (at >= count || frequency > fraction * (count - 1)) return 0.0;
    const double norm = std::sqrt((frequency == 0 ? 1.0 : 2.0) / count);
    return norm * std::cos(std::numbers::pi * frequency * (at + 0.5) / count);
  });
  return multiply(transpose(cosines), cosines);
}

} // namespace

int main(int argc, char** argv) {
  Program program("Drops an image's high frequencies, by multiplying it with cosine matrices.");
  float fraction = 0.15F;
  program.option("--keep", fraction, 0, 1, "The part of the frequencies to keep on each axis");
  return program.run(argc, argv, [&] {
    const Image grey = program.load(halide_type_of<float>(), Channels::Grey);
    const Buffer<float> matrix = padded(grey, least_side, least_side);
    const Buffer<float> left = low_pass(grey.height(), matrix.height(), fraction);
    const Buffer<float> right = low_pass(grey.width(), matrix.width(), fraction);
    const Buffer<float> result = multiply(multiply(left, matrix), right);
    program.save(result.cropped(0, 0, grey.width()).cropped(1, 0, grey.height()));
  });
}
