// The `.tmp` files of Halide's tools: four extents, the code of a type, and the elements.
#pragma once

#include <sylvite/internal/array_file.h>

namespace sylvite::Internal {

inline constexpr int tmp_dimensions = 4;

inline Runtime::Buffer<> read_tmp(std::FILE* file) {
  std::vector<int> extents(tmp_dimensions);
  for (int& extent : extents) extent = read_word<int32_t>(file);
  const auto code = read_word<uint32_t>(file);
  if (code >= std::size(plain_types)) throw ImageError("its header is damaged");
  return read_elements(file, plain_types[code], extents);
}

inline void write_tmp(const Runtime::Buffer<>& array, std::FILE* file) {
  if (array.dimensions() > tmp_dimensions) throw ImageError("the format holds 4 dimensions");
  std::string header;
  for (int d = 0; d < tmp_dimensions; ++d)
    append_word<int32_t>(header, d < array.dimensions() ? array.extent(d) : 1);
  append_word<int32_t>(header, plain_index(array.type()));
  write_elements(file, header, array);
}

} // namespace sylvite::Internal
