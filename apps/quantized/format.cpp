#include "quantized/format.h"

#include <algorithm>
#include <cctype>

namespace sylvite::quantized {
namespace {

Scaling symmetric(const Fields& f) {
  return {.scale = f.d};
}

Scaling biased(const Fields& f) {
  return {.scale = f.d, .bias = f.m};
}

Scaling grouped(const Fields& f) {
  return {.scale = f.d * f.group_d};
}

Scaling grouped_with_offset(const Fields& f) {
  return {.scale = f.d * f.group_d, .offset = f.m * f.group_m};
}

uint16_t half_at(const uint8_t* bytes) {
  return bytes[0] | bytes[1] << 8;
}

/// Each run of bytes has one run of codes in its low nibbles, and the next in its high ones.
void read_nibbles(const uint8_t* bytes, int run, int count, Block& block) {
  for (int first = 0; first < count; first += 2 * run, bytes += run) {
    for (int i = 0; i < run; ++i) block.codes[first + i] = bytes[i] & 15;
    for (int i = 0; i < run; ++i) block.codes[first + run + i] = bytes[i] >> 4;
  }
}

void read_five_bits(const uint8_t* bytes, Block& block) {
  read_nibbles(bytes + 4, 16, 32, block);
  for (int i = 0; i < 32; ++i) block.codes[i] |= (bytes[i / 8] >> i % 8 & 1) << 4;
}

void read_q4_0(const uint8_t* bytes, Block& block) {
  block.d = half_at(bytes);
  read_nibbles(bytes + 2, 16, 32, block);
}

void read_q4_1(const uint8_t* bytes, Block& block) {
  block.d = half_at(bytes);
  block.m = half_at(bytes + 2);
  read_nibbles(bytes + 4, 16, 32, block);
}

void read_q5_0(const uint8_t* bytes, Block& block) {
  block.d = half_at(bytes);
  read_five_bits(bytes + 2, block);
}

void read_q5_1(const uint8_t* bytes, Block& block) {
  block.d = half_at(bytes);
  block.m = half_at(bytes + 2);
  read_five_bits(bytes + 4, block);
}

void read_q8_0(const uint8_t* bytes, Block& block) {
  block.d = half_at(bytes);
  for (int i = 0; i < 32; ++i) block.codes[i] = bytes[2 + i] + 128;
}

void read_q4_k(const uint8_t* bytes, Block& block) {
  block.d = half_at(bytes);
  block.m = half_at(bytes + 2);
  // Four six-bit numbers have a byte each. Four more have its top bits, and a nibble further on.
  // The format subtracts its minima.
  for (int i = 0; i < 4; ++i) {
    const int d = bytes[4 + i], m = bytes[8 + i], nibbles = bytes[12 + i];
    block.group_d[i] = static_cast<int8_t>(d % 64);
    block.group_m[i] = static_cast<int8_t>(-(m % 64));
    block.group_d[4 + i] = static_cast<int8_t>(d / 64 * 16 + nibbles % 16);
    block.group_m[4 + i] = static_cast<int8_t>(-(m / 64 * 16 + nibbles / 16));
  }
  read_nibbles(bytes + 16, 32, 256, block);
}

void read_q6_k(const uint8_t* bytes, Block& block) {
  read_nibbles(bytes, 64, 256, block);
  for (int run = 0; run < 8; ++run) {
    const uint8_t* tops = bytes + 128 + run / 4 * 32;
    for (int i = 0; i < 32; ++i) block.codes[32 * run + i] |= (tops[i] >> run % 4 * 2 & 3) << 4;
  }
  std::copy_n(bytes + 192, 16, block.group_d.begin());
  block.d = half_at(bytes + 208);
}

// clang-format off
constexpr auto all_formats = std::to_array<Format>({
    //       bits zero block group bytes m
    {"Q4_0", 4,   8,   32,   32,   18,   false, read_q4_0, symmetric},
    {"Q4_1", 4,   0,   32,   32,   20,   true,  read_q4_1, biased},
    {"Q5_0", 5,   16,  32,   32,   22,   false, read_q5_0, symmetric},
    {"Q5_1", 5,   0,   32,   32,   24,   true,  read_q5_1, biased},
    {"Q8_0", 8,   128, 32,   32,   34,   false, read_q8_0, symmetric},
    {"Q4_K", 4,   0,   256,  32,   144,  true,  read_q4_k, grouped_with_offset},
    {"Q6_K", 6,   32,  256,  16,   210,  false, read_q6_k, grouped},
});
// clang-format on

} // namespace

std::span<const Format> formats() {
  return all_formats;
}

const Format* find_format(std::string_view name) {
  const auto upper = [](unsigned char letter) { return std::toupper(letter); };
  const auto found = std::ranges::find_if(all_formats, [&](const Format& format) {
    return std::ranges::equal(format.name, name, {}, upper, upper);
  });
  return found == all_formats.end() ? nullptr : &*found;
}

} // namespace sylvite::quantized
