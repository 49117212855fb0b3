// Binary PGM and PPM files.
#pragma once

#include <sylvite/internal/image_file.h>

#include <cctype>

#include <arpa/inet.h>

namespace sylvite::Internal {

/// Reads a number of the header, and the one space after it.
inline int64_t read_netpbm_number(std::FILE* file) {
  int c = std::getc(file);
  for (bool in_comment = false; c != EOF && (in_comment || c == '#' || std::isspace(c));
       c = std::getc(file))
    in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');

  int64_t number = 0;
  for (; std::isdigit(c) && number <= INT32_MAX; c = std::getc(file))
    number = 10 * number + c - '0';
  if (!std::isspace(c)) throw ImageError("its header is damaged");
  return number;
}

/// As in Halide, samples are not scaled: a 10-bit file gives values up to 1023.
template <int Channels>
Pixels read_netpbm(std::FILE* file) {
  char magic[2];
  read_bytes(file, magic, sizeof magic);
  if (magic[0] != 'P' || magic[1] != (Channels == 1 ? '5' : '6'))
    throw ImageError(Channels == 1 ? "it is not a binary PGM file" : "it is not a binary PPM file");
  const int64_t width = read_netpbm_number(file);
  const int64_t height = read_netpbm_number(file);
  const int64_t white = read_netpbm_number(file);
  if (white < 1 || white > UINT16_MAX) throw ImageError("its maximum value is out of range");

  Pixels pixels = allocate_pixels(white > UINT8_MAX ? 16 : 8, width, height, Channels);
  read_bytes(file, pixels.data(), pixels.size_in_bytes());
  if (white > UINT8_MAX)
    pixels.as<uint16_t>().for_each_value([](uint16_t& sample) { sample = ntohs(sample); });
  return pixels;
}

template <int Channels>
void write_netpbm(const Pixels& pixels, std::FILE* file) {
  if (pixels.channels() != Channels)
    throw ImageError(Channels == 1 ? "PGM holds 1 channel" : "PPM holds 3 channels");
  const std::string header = (Channels == 1 ? "P5\n" : "P6\n") + std::to_string(pixels.width()) +
                             " " + std::to_string(pixels.height()) + "\n" +
                             std::to_string((1 << pixels.type().bits) - 1) + "\n";
  write_bytes(file, header.data(), header.size());
  Pixels samples = pixels;
  if (pixels.type().bits == 16) {
    samples = pixels.copy();
    samples.as<uint16_t>().for_each_value([](uint16_t& sample) { sample = htons(sample); });
  }
  write_bytes(file, samples.data(), samples.size_in_bytes());
}

} // namespace sylvite::Internal
