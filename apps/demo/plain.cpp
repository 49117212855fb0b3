#include "demo/plain.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace sylvite::apps::plain {
namespace {

int binomial(auto at) {
  return at(-2) + at(2) + 4 * (at(-1) + at(1)) + 6 * at(0);
}

/// `blur_y` has room for two more at each end, so that neither loop over x needs a clamp, and the
/// C++ compiler can vectorize both.
template <typename Sample>
void sharpen_row(const Sample* plane, Sample* sharp, int* blur_y, ptrdiff_t width, int height,
                 int y) {
  const auto row = [&](int dy) { return plane + std::clamp(y + dy, 0, height - 1) * width; };
  for (ptrdiff_t x = 0; x < width; ++x) blur_y[x] = binomial([&](int dy) { return row(dy)[x]; });
  blur_y[-2] = blur_y[-1] = blur_y[0];
  blur_y[width + 1] = blur_y[width] = blur_y[width - 1];

  for (ptrdiff_t x = 0; x < width; ++x) {
    const int blur = (binomial([&](int dx) { return blur_y[x + dx]; }) + 128) / 256;
    sharp[y * width + x] = static_cast<Sample>(
        std::clamp<int>(3 * row(0)[x] - 2 * blur, 0, std::numeric_limits<Sample>::max()));
  }
}

} // namespace

template <typename Sample>
void sharpen(const Sample* photo, Sample* sharp, int width, int height, int channels) {
  std::vector<int> blur_y(width + 4);
  for (ptrdiff_t c = 0; c < channels; ++c) {
    const ptrdiff_t plane = c * width * height;
    for (int y = 0; y < height; ++y)
      sharpen_row(photo + plane, sharp + plane, &blur_y[2], width, height, y);
  }
}

template void sharpen(const uint8_t*, uint8_t*, int, int, int);
template void sharpen(const uint16_t*, uint16_t*, int, int, int);

void matrix_times_vector(const int8_t* matrix, const float* row_scale, const int8_t* vector,
                         float input_scale, float* out, int size) {
  for (ptrdiff_t i = 0; i < size; ++i) {
    int32_t sum = 0;
    for (int r = 0; r < size; ++r) sum += matrix[i * size + r] * vector[r];
    out[i] = row_scale[i] * input_scale * static_cast<float>(sum);
  }
}

} // namespace sylvite::apps::plain
