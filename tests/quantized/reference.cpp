#include "reference.h"

#include <algorithm>
#include <cmath>

namespace sylvite::quantized {
namespace {

/// So many bits of a block, from this one on.
int bits_at(const uint8_t* block, int first, int count) {
  return block[first / 8] >> first % 8 & ((1 << count) - 1);
}

double half_at(const uint8_t* bytes) {
  return static_cast<float>(float16_t::make_from_bits(bytes[0] + 256 * bytes[1]));
}

float rounded_to_half(float value) {
  return static_cast<float>(float16_t(value));
}

bool has_bias(const Format& format) {
  return format.name.ends_with("_1");
}

double q4_k_weight(const uint8_t* block, int i) {
  const int group = i / 32;
  const auto six_bits = [&](int which) {
    const int byte = 4 + 4 * which + group % 4;
    if (group < 4) return bits_at(block, 8 * byte, 6);
    return 16 * bits_at(block, 8 * byte + 6, 2) + bits_at(block, 8 * (8 + group) + 4 * which, 4);
  };
  const int code = bits_at(block + 16, 8 * (i / 64 * 32 + i % 32) + group % 2 * 4, 4);
  return half_at(block) * six_bits(0) * code - half_at(block + 2) * six_bits(1);
}

double q6_k_weight(const uint8_t* block, int i) {
  const int low = bits_at(block, 8 * (i / 128 * 64 + i % 64) + i / 64 % 2 * 4, 4);
  const int high = bits_at(block + 128, 8 * (i / 128 * 32 + i % 32) + i / 32 % 4 * 2, 2);
  return half_at(block + 208) * static_cast<int8_t>(block[192 + i / 16]) * (16 * high + low - 32);
}

/// Less its bias.
double weight_at(const Format& format, const uint8_t* block, int i) {
  if (format.name == "Q4_K") return q4_k_weight(block, i);
  if (format.name == "Q6_K") return q6_k_weight(block, i);
  if (format.name == "Q8_0") return half_at(block) * static_cast<int8_t>(block[2 + i]);
  const uint8_t* nibbles = block + format.block_bytes - 16;
  int code = bits_at(nibbles, i % 16 * 8 + i / 16 * 4, 4);
  if (format.bits == 5) code += 16 * bits_at(nibbles - 4, i, 1);
  return half_at(block) * (has_bias(format) ? code : code - (1 << (format.bits - 1)));
}

struct Sum {
  double value = 0;
  double magnitude = 0;

  void add(double term) {
    value += term;
    magnitude += std::abs(term);
  }
};

void add_block(const Format& format, const uint8_t* block, std::span<const float> inputs,
               Sum& sum) {
  float peak = 0;
  for (const float input : inputs) peak = std::max(peak, std::abs(input));
  if (peak == 0) return;
  const float step = inputs.size() == 32 ? rounded_to_half(peak / 127) : peak / 127;
  float levels = 0;
  for (int i = 0; i < format.block_size; ++i) {
    const float level = std::nearbyint(inputs[i] * (127 / peak));
    sum.add(weight_at(format, block, i) * step * level);
    levels += level;
  }
  if (has_bias(format)) sum.add(half_at(block + 2) * rounded_to_half(peak / 127 * levels));
}

} // namespace

Problem::Problem(const Format& format, int rows, int depth, int columns)
    : format(format), rows(rows), depth(depth), bytes(rows * format.row_bytes(depth)),
      activations(depth, columns) {
  std::mt19937 random(rows + depth + columns);
  std::normal_distribution<float> normal;
  std::ranges::generate(bytes, [&] { return static_cast<uint8_t>(random()); });
  // Without the top bit of its exponent, a float16 is finite.
  for (size_t block = 0; block < bytes.size(); block += format.block_bytes) {
    bytes[block + (format.name == "Q6_K" ? 209 : 1)] &= 0xbf;
    if (has_bias(format) || format.name == "Q4_K") bytes[block + 3] &= 0xbf;
  }
  activations.for_each_element(
      [&](int k, int column) { activations(k, column) = normal(random) * (1 + k / 32 % 5); });
}

double Problem::error_of(const Buffer<float>& product) const {
  double greatest = 0;
  product.for_each_element([&](int row, int column) {
    Sum sum;
    const uint8_t* block = &bytes[row * format.row_bytes(depth)];
    for (int k = 0; k < depth; k += format.block_size, block += format.block_bytes) {
      add_block(format, block, std::span(&activations(k, column), format.block_size), sum);
    }
    const double error = std::abs(product(row, column) - sum.value);
    if (error != 0) greatest = std::isnan(error) ? 1 : std::max(greatest, error / sum.magnitude);
  });
  return greatest;
}

} // namespace sylvite::quantized
