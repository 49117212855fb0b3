// MATLAB's level 5 files, of one real array without compression.
#pragma once

#include <sylvite/internal/array_file.h>

namespace sylvite::Internal {

/// The file is a header, and then nested elements that each have a type and a size.
class MatFile {
public:
  static Runtime::Buffer<> read(std::FILE* file) {
    constexpr uint32_t is_complex = 0x800;
    char text[text_bytes];
    read_bytes(file, text, sizeof text);
    if (read_word<uint32_t>(file) != version_and_byte_order)
      throw ImageError("it is not a little-endian MAT-file of level 5");
    if (read_tag(file).type != matrix)
      throw ImageError("it does not start with an uncompressed array; save it with -v6");

    const std::vector<int> flags = read_words(file);
    if (flags.empty() || (flags[0] & is_complex) != 0 || (flags[0] & 0xff) < classes[1])
      throw ImageError("its array is not a dense one of real numbers");
    const std::vector<int> extents = read_words(file);
    read_words(file); // The name.
    const Tag data = read_tag(file);
    for (size_t i = 0; i < std::size(plain_types); ++i)
      if (data_types[i] == data.type) return read_elements(file, plain_types[i], extents);
    throw ImageError("its elements are not numbers");
  }

  static void write(const Runtime::Buffer<>& array, std::FILE* file) {
    const int index = plain_index(array.type());
    const size_t bytes = array.number_of_elements() * array.type().bytes();
    if (bytes > INT32_MAX) throw ImageError("the format holds at most 2 GiB");
    std::string flags;
    append_word<uint64_t>(flags, classes[index]);
    std::string extents;
    for (int d = 0; d < std::max(array.dimensions(), 2); ++d)
      append_word<int32_t>(extents, d < array.dimensions() ? array.extent(d) : 1);
    const std::string fields = element(uint32, flags) + element(int32, extents) +
                               element(int8, "image") + tag(data_types[index], bytes);

    std::string header = "MATLAB 5.0 MAT-file";
    header.resize(text_bytes, ' ');
    append_word(header, version_and_byte_order);
    const std::string end = padding(bytes);
    write_elements(file, header + tag(matrix, fields.size() + bytes + end.size()) + fields, array);
    write_bytes(file, end.data(), end.size());
  }

private:
  static constexpr size_t text_bytes = 124;
  static constexpr uint32_t version_and_byte_order = 0x4d490100;
  static constexpr uint32_t int8 = 1, int32 = 5, uint32 = 6, matrix = 14;
  // For each of `plain_types`.
  static constexpr uint32_t data_types[] = {7, 9, 2, 1, 4, 3, 6, 5, 13, 12};
  static constexpr int classes[] = {7, 6, 9, 8, 11, 10, 13, 12, 15, 14};

  struct Tag {
    uint32_t type;
    uint32_t bytes;
    bool is_short; ///< It and its data fit in 8 bytes.
  };

  static Tag read_tag(std::FILE* file) {
    const auto first = read_word<uint32_t>(file);
    if (first >> 16 != 0) return {first & 0xffff, first >> 16, true};
    return {first, read_word<uint32_t>(file), false};
  }

  static std::vector<int> read_words(std::FILE* file) {
    const Tag tag = read_tag(file);
    if (tag.bytes > 4 * most_array_dimensions) throw ImageError("its header is damaged");
    std::vector<int> words(tag.is_short ? 1 : (tag.bytes + 7) / 8 * 2);
    for (int& word : words) word = read_word<int32_t>(file);
    words.resize(tag.bytes / 4);
    return words;
  }

  static std::string padding(size_t bytes) { return std::string(-bytes % 8, '\0'); }

  static std::string tag(uint32_t type, size_t bytes) {
    std::string text;
    append_word<uint64_t>(text, type | uint64_t{bytes} << 32);
    return text;
  }

  static std::string element(uint32_t type, const std::string& data) {
    return tag(type, data.size()) + data + padding(data.size());
  }
};

} // namespace sylvite::Internal
