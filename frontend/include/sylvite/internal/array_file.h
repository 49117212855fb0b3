// What the formats of arrays share: a table of element types, and elements that follow a header.
#pragma once

#include <sylvite/internal/image_file.h>

#include <string>
#include <vector>

namespace sylvite::Internal {

/// The element types that every such format holds, in the order of their codes in a `.tmp` file.
inline constexpr halide_type_t plain_types[] = {
    {halide_type_float, 32}, {halide_type_float, 64}, {halide_type_uint, 8},  {halide_type_int, 8},
    {halide_type_uint, 16},  {halide_type_int, 16},   {halide_type_uint, 32}, {halide_type_int, 32},
    {halide_type_uint, 64},  {halide_type_int, 64}};

/// Its position among them, or -1.
inline int plain_index(halide_type_t type) {
  for (int i = 0; i < static_cast<int>(std::size(plain_types)); ++i)
    if (plain_types[i] == type) return i;
  return -1;
}

inline halide_type_t nearest_plain_type(halide_type_t type) {
  if (plain_index(type) >= 0) return type;
  return type.bits == 1 ? halide_type_of<uint8_t>() : halide_type_of<float>();
}

/// Every supported processor is little-endian, as these formats are.
template <typename Word>
Word read_word(std::FILE* file) {
  Word word;
  read_bytes(file, &word, sizeof word);
  return word;
}

template <typename Word>
void append_word(std::string& bytes, Word word) {
  bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

inline constexpr size_t most_array_dimensions = 64;

/// The first dimension is innermost in the file.
inline Runtime::Buffer<> read_elements(std::FILE* file, halide_type_t type,
                                       const std::vector<int>& extents) {
  if (extents.size() > most_array_dimensions) throw ImageError("it has over 64 dimensions");
  int64_t bytes = type.bytes();
  for (const int extent : extents) {
    if (extent < 0) throw ImageError("its header is damaged");
    if ((bytes *= extent) > INT32_MAX) throw ImageError("it holds more than the limit of 2 GiB");
  }
  Runtime::Buffer<> array(type, extents);
  if (bytes > 0) read_bytes(file, array.data(), array.size_in_bytes());
  return array;
}

inline void write_elements(std::FILE* file, const std::string& header,
                           const Runtime::Buffer<>& array) {
  const Runtime::Buffer<> dense = array.copy_to_planar();
  write_bytes(file, header.data(), header.size());
  write_bytes(file, dense.data(), dense.size_in_bytes());
}

} // namespace sylvite::Internal
