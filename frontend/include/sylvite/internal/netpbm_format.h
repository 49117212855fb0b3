// PGM and PPM files. They are written in the binary form, and read in the plain one too.
#pragma once

#include <sylvite/internal/image_file.h>

#include <cctype>

#include <arpa/inet.h>

namespace sylvite::Internal {

/// The next character. A comment is read as the line end that closes it.
inline int read_netpbm_character(std::FILE* file) {
  int c = std::getc(file);
  if (c == '#')
    while (c != EOF && c != '\n' && c != '\r') c = std::getc(file);
  return c;
}

inline int skip_netpbm_spaces(std::FILE* file) {
  int c = ' ';
  while (std::isspace(c)) c = read_netpbm_character(file);
  return c;
}

/// Reads a number, and the one space or line end after it.
inline int64_t read_netpbm_number(std::FILE* file) {
  int c = skip_netpbm_spaces(file);
  if (c == EOF) throw ImageError("the file ends too soon");

  int64_t number = 0;
  for (; std::isdigit(c) && number <= INT32_MAX; c = read_netpbm_character(file))
    number = 10 * number + c - '0';
  if (c != EOF && !std::isspace(c))
    throw ImageError("the number at byte " + std::to_string(std::ftell(file)) + " is damaged");
  if (c == '\r' && (c = std::getc(file)) != '\n') std::ungetc(c, file);
  return number;
}

template <typename Sample>
void read_plain_samples(std::FILE* file, Pixels& pixels, int64_t white) {
  pixels.as<Sample>().for_each_value([&](Sample& sample) {
    const int64_t number = read_netpbm_number(file);
    if (number > white) throw ImageError("a sample is above its maximum value");
    sample = static_cast<Sample>(number);
  });
}

/// As in Halide, samples are not scaled: a 10-bit file gives values up to 1023.
template <int Channels>
Pixels read_netpbm(std::FILE* file) {
  std::string magic(2, '\0');
  read_bytes(file, magic.data(), magic.size());
  if (magic == "\xef\xbb" && std::getc(file) == 0xbf) // An editor's byte order mark.
    read_bytes(file, magic.data(), magic.size());
  const bool is_plain = magic[1] == (Channels == 1 ? '2' : '3');
  if (magic[0] != 'P' || (!is_plain && magic[1] != (Channels == 1 ? '5' : '6')))
    throw ImageError(Channels == 1 ? "it is not a PGM file" : "it is not a PPM file");
  const int64_t width = read_netpbm_number(file);
  const int64_t height = read_netpbm_number(file);
  const int64_t white = read_netpbm_number(file);
  if (white < 1 || white > UINT16_MAX) throw ImageError("its maximum value is out of range");

  Pixels pixels = allocate_pixels(white > UINT8_MAX ? 16 : 8, width, height, Channels);
  if (is_plain) {
    const auto read =
        white > UINT8_MAX ? read_plain_samples<uint16_t> : read_plain_samples<uint8_t>;
    read(file, pixels, white);
    if (std::isdigit(skip_netpbm_spaces(file)))
      throw ImageError("it has more samples than its width and height allow");
    return pixels;
  }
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
