// The demo's two computations in plain C++, on dense arrays.
#pragma once

#include <cstdint>

namespace sylvite::apps::plain {

/// Defined for uint8_t and uint16_t.
template <typename Sample>
void sharpen(const Sample* photo, Sample* sharp, int width, int height, int channels);

void matrix_times_vector(const int8_t* matrix, const int8_t* vector, int32_t* out, int size);

} // namespace sylvite::apps::plain
