// How weights are repacked, so that a vector has a lane for each row and every load is dense.
#pragma once

#include "quantized/format.h"

#include <vector>

namespace sylvite::quantized {

/// How many neighbouring codes of a row stay together: the bytes that a dot product sums in a lane.
inline constexpr int word_size = 4;

/// Some bits of a code, which are `stored >> shift & mask`.
struct BitField {
  int code;   ///< Which word of codes, within a period.
  int stored; ///< Which stored word, likewise.
  int shift;
  int mask;
};

/// A panel has a vector of rows in each of these. A core reads from memory half as fast again when
/// it follows several long streams as when it follows one.
inline constexpr int streams = 4;

/// A vector's rows are interleaved word by word. Words of codes are packed into fewer stored words,
/// in a pattern that repeats.
struct Layout {
  Layout(const Format& format, const Target& target);

  bool operator==(const Layout& other) const {
    return &format == &other.format && lanes == other.lanes && is_signed == other.is_signed;
  }

  /// The stored code that stands for 0.
  int zero() const { return is_signed ? 0 : format.zero; }

  const Format& format;
  int lanes; ///< Of a vector of floats.
  int panel_rows;
  /// Whether codes are stored less their zero, for dot products that want signed bytes.
  bool is_signed;
  int code_period;   ///< So many words of codes...
  int stored_period; ///< ...take so many stored words.
  std::vector<BitField> bit_fields;
};

/// A matrix in a Layout. Its last panel is filled with zeros.
struct Weights {
  /// From the blocks of each row in turn, as ggml stores them.
  Weights(const Layout& layout, std::span<const uint8_t> bytes, int rows, int depth);

  Layout layout;
  int rows;
  int depth;
  Buffer<uint8_t> codes;           ///< By byte of the vector, panel and stream.
  Buffer<float16_t> d, m;          ///< By row of the panel, block and panel.
  Buffer<int8_t> group_d, group_m; ///< By row of the panel, group and panel.
};

/// Asks for large pages for memory that is not yet written, which makes it a tenth faster to read.
void prefer_huge_pages(void* memory, size_t bytes);

/// Whether the target has a dot product of unsigned bytes and signed ones, summed in 32 bits.
bool has_vnni(const Target& target);

} // namespace sylvite::quantized
