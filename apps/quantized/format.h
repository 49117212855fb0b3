// GGML's formats of quantized weights: how each is stored, and what its numbers mean.
#pragma once

#include <sylvite/sylvite.h>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace sylvite::quantized {

/// The numbers in one block of a row, out of their bit fields. A format uses only some.
struct Block {
  uint16_t d = 0; ///< The bits of a float16, as are those of `m`.
  uint16_t m = 0;
  std::array<int8_t, 16> group_d{};
  std::array<int8_t, 16> group_m{};
  std::array<uint8_t, 256> codes{};
};

/// The same numbers for the weight at one place of a matrix, as floats.
struct Fields {
  Expr d, m, group_d, group_m;
};

/// A weight is `scale * (code - zero) + offset + bias`.
struct Scaling {
  Expr scale;
  Expr offset; ///< Optional.
  Expr bias;   ///< Optional. ggml multiplies it by a sum of activations that it has rounded.
};

struct Format {
  std::string_view name;
  int bits;       ///< Of a code.
  int zero;       ///< The code that stands for 0.
  int block_size; ///< How many weights share `d` and `m`, and how many activations share a scale.
  int group_size; ///< How many share `group_d` and `group_m`.
  int block_bytes;
  bool has_m;
  void (*read)(const uint8_t* bytes, Block& block);
  Scaling (*scaling)(const Fields& fields);

  int groups_in_block() const { return block_size / group_size; }
  size_t row_bytes(int depth) const {
    return static_cast<size_t>(depth / block_size) * block_bytes;
  }
};

std::span<const Format> formats();
/// By a name such as "Q4_0", in either case. Null if there is none.
const Format* find_format(std::string_view name);

} // namespace sylvite::quantized
