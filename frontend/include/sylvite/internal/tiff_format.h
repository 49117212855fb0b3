// Uncompressed TIFF files, with samples of any type. As in Halide, they can only be written.
#pragma once

#include <sylvite/internal/array_file.h>

namespace sylvite::Internal {

inline Pixels read_tiff(std::FILE*) {
  throw ImageError("reading TIFF is not supported");
}

/// The pixels come first, in one strip, and then the directory and its longer values.
inline void write_tiff(const Pixels& pixels, std::FILE* file) {
  using Values = std::vector<uint32_t>;
  constexpr uint32_t header_bytes = 8, entry_bytes = 12;
  constexpr uint16_t type_long = 4;
  if (pixels.size_in_bytes() > INT32_MAX) throw ImageError("the format holds at most 2 GiB");
  const auto bytes = static_cast<uint32_t>(pixels.size_in_bytes());
  const uint32_t width = pixels.width(), height = pixels.height(), channels = pixels.channels();
  const uint32_t colours = channels >= 3 ? 3 : 1;
  const halide_type_t type = pixels.type();
  const uint32_t kind = type.code == halide_type_float ? 3 : type.code == halide_type_int ? 2 : 1;
  std::vector<std::pair<uint16_t, Values>> entries{{256, {width}},
                                                   {257, {height}},
                                                   {258, Values(channels, type.bits)},
                                                   {259, {1}}, // No compression.
                                                   {262, {colours == 3 ? 2U : 1U}}, // RGB or grey.
                                                   {273, {header_bytes}}, // Where the strip is.
                                                   {277, {channels}},
                                                   {278, {height}}, // The rows of the strip.
                                                   {279, {bytes}},
                                                   {339, Values(channels, kind)}};
  if (channels > colours) {
    const uint32_t meaning = channels == colours + 1 ? 2 : 0; // Alpha, or unspecified.
    entries.insert(entries.end() - 1, {338, Values(channels - colours, meaning)});
  }

  const uint32_t directory_start = header_bytes + bytes + bytes % 2;
  const size_t values_start = directory_start + 2 + entry_bytes * entries.size() + 4;
  std::string directory(bytes % 2, '\0');
  std::string long_values;
  append_word(directory, static_cast<uint16_t>(entries.size()));
  for (const auto& [tag, values] : entries) {
    append_word(directory, tag);
    append_word(directory, type_long);
    append_word(directory, static_cast<uint32_t>(values.size()));
    if (values.size() > 1)
      append_word(directory, static_cast<uint32_t>(values_start + long_values.size()));
    for (const uint32_t value : values)
      append_word(values.size() > 1 ? long_values : directory, value);
  }
  append_word<uint32_t>(directory, 0); // There is no other.
  directory += long_values;

  std::string header("II*", 4);
  append_word(header, directory_start);
  write_bytes(file, header.data(), header.size());
  write_bytes(file, pixels.data(), bytes);
  write_bytes(file, directory.data(), directory.size());
}

} // namespace sylvite::Internal
