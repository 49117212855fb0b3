// Reads a 16-bit float, on any processor.
#pragma once

#include <stdint.h>

namespace sylvite::runtime {

inline float half_to_float(uint32_t bits) {
  const uint32_t magnitude = (bits & 0x7fff) << 13;
  const bool finite = (bits & 0x7c00) != 0x7c00;
  const float value = finite ? __builtin_bit_cast(float, magnitude) * 0x1p112F
                             : __builtin_bit_cast(float, magnitude | 0x7f800000);
  return (bits & 0x8000) != 0 ? -value : value;
}

} // namespace sylvite::runtime
