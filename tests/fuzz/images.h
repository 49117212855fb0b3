// The buffers that a case is run on, whether in this process or under the emulator.
#pragma once

#include "fuzz/guarded_memory.h"

#include <sylvite/runtime_buffer.h>

#include <vector>

namespace sylvite::fuzz {

constexpr size_t heap_alignment = 64;

/// The memory lasts as long as the process.
inline Runtime::Buffer<> guarded_buffer(halide_type_t type, const std::vector<int>& mins,
                                        const std::vector<int>& extents, WatchedEnd end) {
  size_t bytes = type.bytes();
  for (const int extent : extents) bytes *= extent;
  Runtime::Buffer<> buffer(type, allocate_guarded(bytes, type.bytes(), end), extents);
  buffer.set_min(mins);
  return buffer;
}

/// Each element depends on its coordinates alone, so that any two regions agree.
template <typename T>
Runtime::Buffer<T> image(const std::vector<int>& mins, const std::vector<int>& extents,
                         WatchedEnd end) {
  Runtime::Buffer<T> buffer = guarded_buffer(halide_type_of<T>(), mins, extents, end);
  T* element = buffer.data();
  for (int y = mins[1]; y < mins[1] + extents[1]; ++y) {
    for (int x = mins[0]; x < mins[0] + extents[0]; ++x) {
      const uint32_t mixed = (x * 0x9E3779B1U ^ y * 0x85EBCA6BU) + 1;
      *element++ = static_cast<T>((mixed ^ mixed >> 15) * 0xC2B2AE35U >> 16);
    }
  }
  return buffer;
}

inline Runtime::Buffer<int16_t> tile_image(WatchedEnd end) {
  return image<int16_t>({1, -1}, {17, 6}, end);
}

/// Of the shape that a bounds query gave.
inline Runtime::Buffer<uint8_t> input_image(const halide_buffer_t& needed, WatchedEnd end) {
  return image<uint8_t>({needed.dim[0].min, needed.dim[1].min},
                        {needed.dim[0].extent, needed.dim[1].extent}, end);
}

} // namespace sylvite::fuzz
