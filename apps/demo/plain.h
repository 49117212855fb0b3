// The demo's two computations in plain C++, on dense arrays.
#pragma once

#include <cstdint>

namespace sylvite::apps::plain {

/// Defined for uint8_t and uint16_t.
template <typename Sample>
void sharpen(const Sample* photo, Sample* sharp, int width, int height, int channels);

/// The matrix is stored row by row. The scales are taken out of the sum by hand.
void matrix_times_vector(const int8_t* matrix, const float* row_scale, const int8_t* vector,
                         float input_scale, float* out, int size);

} // namespace sylvite::apps::plain
