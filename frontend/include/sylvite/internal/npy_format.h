// NumPy's files. The axes are reversed, so that `array[y, x]` there is `buffer(x, y)` here.
#pragma once

#include <sylvite/internal/array_file.h>

#include <algorithm>
#include <cctype>
#include <string_view>

namespace sylvite::Internal {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

inline halide_type_t nearest_npy_type(halide_type_t type) {
  return type.code == halide_type_bfloat ? halide_type_of<float>() : type;
}

/// NumPy's name for a type, without the byte order.
inline std::string npy_type_name(halide_type_t type) {
  return (type.bits == 1 ? 'b' : "iufOV"[type.code]) + std::to_string(type.bytes());
}

/// The Python dictionary that follows the magic word.
class NpyHeader {
public:
  explicit NpyHeader(std::FILE* file) {
    constexpr uint32_t longest = 1 << 16;
    std::string magic(npy_magic.size(), '\0');
    read_bytes(file, magic.data(), magic.size());
    if (magic != npy_magic) throw ImageError("it is not a NumPy file");
    const int version = read_word<uint16_t>(file) & 0xff;
    if (version > 3) throw ImageError("it is of a newer version of the format than 3");
    const uint32_t size = version == 1 ? read_word<uint16_t>(file) : read_word<uint32_t>(file);
    if (size > longest) throw ImageError("its header is longer than the limit of 64 KiB");
    text_.resize(size);
    read_bytes(file, text_.data(), size);
    text_.erase(std::remove(text_.begin(), text_.end(), ' '), text_.end());
    std::replace(text_.begin(), text_.end(), '"', '\'');
  }

  bool is_big_endian() const { return between("'descr':'", "'")[0] == '>'; }
  bool has_first_axis_innermost() const { return between("'fortran_order':", ",}") == "True"; }

  halide_type_t type() const {
    const std::string name = between("'descr':", ",}");
    std::vector<halide_type_t> types{halide_type_of<bool>(), {halide_type_float, 16}};
    types.insert(types.end(), std::begin(plain_types), std::end(plain_types));
    for (const halide_type_t type : types)
      if (name.size() > 2 && name.substr(2) == npy_type_name(type) + "'") return type;
    throw ImageError("its elements are not bools, integers or floats of up to 64 bits");
  }

  std::vector<int> shape() const {
    const std::string list = between("'shape':(", ")");
    std::vector<int> extents;
    for (const char* at = list.c_str(); *at != '\0';) {
      char* end = nullptr;
      const long long extent = std::strtoll(at, &end, 10);
      if (end == at || extent < 0) throw ImageError("its header is damaged");
      if (extent > INT32_MAX)
        throw ImageError("an axis of it is longer than the limit of 2^31 - 1");
      extents.push_back(static_cast<int>(extent));
      at = end + std::strspn(end, "L,");
    }
    return extents;
  }

private:
  std::string between(std::string_view key, const char* ends) const {
    const size_t found = text_.find(key);
    if (found == std::string::npos) throw ImageError("its header is damaged");
    const size_t start = found + key.size();
    return text_.substr(start, text_.find_first_of(ends, start) - start);
  }

  std::string text_;
};

inline Runtime::Buffer<> read_npy(std::FILE* file) {
  const NpyHeader header(file);
  const halide_type_t type = header.type();
  std::vector<int> extents = header.shape();
  if (!header.has_first_axis_innermost()) std::reverse(extents.begin(), extents.end());
  Runtime::Buffer<> array = read_elements(file, type, extents);
  if (header.is_big_endian()) {
    const halide_buffer_t& raw = *array.raw_buffer();
    for (uint8_t* at = raw.begin(); at != raw.end(); at += type.bytes())
      std::reverse(at, at + type.bytes());
  }
  if (!header.has_first_axis_innermost()) return array;
  for (int d = 0; d < array.dimensions() / 2; ++d) array.transpose(d, array.dimensions() - 1 - d);
  return array.copy_to_planar();
}

inline void write_npy(const Runtime::Buffer<>& array, std::FILE* file) {
  constexpr size_t alignment = 64;
  constexpr size_t bytes_before_text = npy_magic.size() + 4;
  std::string text = array.type().bytes() == 1 ? "{'descr': '|" : "{'descr': '<";
  text += npy_type_name(array.type()) + "', 'fortran_order': False, 'shape': (";
  for (int d = array.dimensions() - 1; d >= 0; --d) text += std::to_string(array.extent(d)) + ",";
  text += ")}";
  text.append(alignment - 1 - (bytes_before_text + text.size()) % alignment, ' ') += '\n';

  std::string header(npy_magic);
  append_word<uint16_t>(header, 1); // The version.
  append_word(header, static_cast<uint16_t>(text.size()));
  write_elements(file, header + text, array);
}

} // namespace sylvite::Internal
