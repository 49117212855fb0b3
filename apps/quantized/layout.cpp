#include "quantized/layout.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>

namespace sylvite::quantized {
namespace {

constexpr uint32_t each_byte = 0x01010101;

/// One code takes the low bits of each byte, so that one mask unpacks it. Others fill the bits that
/// are left. Each of those comes straight after its last byte, so that few bytes wait in registers.
std::vector<BitField> fit_codes(int bits, int bytes) {
  std::vector<BitField> fields, pieces;
  int code = 0, filled = 0;
  for (int byte = 0; byte < bytes; ++byte) {
    fields.push_back({code++, byte, 0, (1 << bits) - 1});
    for (int bit = bits; bit < 8;) {
      const int width = std::min(8 - bit, bits - filled);
      pieces.push_back({0, byte, bit - filled, ((1 << width) - 1) << filled});
      bit += width;
      filled = (filled + width) % bits;
      if (filled != 0) continue;
      for (const BitField& piece : pieces)
        fields.push_back({code, piece.stored, piece.shift, piece.mask});
      pieces.clear();
      ++code;
    }
  }
  return fields;
}

void check_shape(const Format& format, size_t bytes, int rows, int depth) {
  if (rows <= 0 || depth <= 0 || depth % format.block_size != 0) {
    throw Error(fmt::format("error: a {} matrix cannot have {} rows of {} weights: it needs a row, "
                            "and whole blocks of {}",
                            format.name, rows, depth, format.block_size));
  }
  if (const size_t needed = rows * format.row_bytes(depth); bytes != needed) {
    throw Error(fmt::format("error: {} rows of {} {} weights take {} bytes, not {}", rows, depth,
                            format.name, needed, bytes));
  }
}

template <typename T, typename... Extents>
Buffer<T> zeros(Extents... extents) {
  Buffer<T> buffer(extents...);
  prefer_huge_pages(buffer.data(), buffer.size_in_bytes());
  std::fill_n(reinterpret_cast<uint8_t*>(buffer.data()), buffer.size_in_bytes(), 0);
  return buffer;
}

/// Writes the stored words of one block of a row, which has `to` as its first.
void pack_codes(const Layout& layout, const Block& block, uint8_t* to) {
  const uint32_t signs = layout.is_signed ? 128 * each_byte : 0;
  for (int first = 0; first < layout.format.block_size; first += layout.code_period * word_size) {
    std::array<uint32_t, 8> stored{};
    for (const BitField& field : layout.bit_fields) {
      uint32_t word = 0;
      std::memcpy(&word, &block.codes[first + field.code * word_size], word_size);
      stored[field.stored] |= ((word ^ signs) & field.mask * each_byte) << field.shift;
    }
    for (int i = 0; i < layout.stored_period; ++i, to += layout.lanes * word_size) {
      std::memcpy(to, &stored[i], word_size);
    }
  }
}

} // namespace

void prefer_huge_pages(void* memory, size_t bytes) {
  constexpr size_t page = 2 << 20;
  if (std::align(page, page, memory, bytes)) madvise(memory, bytes / page * page, MADV_HUGEPAGE);
}

bool has_vnni(const Target& target) {
  return target.with_implied_features().features_any_of({Target::AVXVNNI, Target::AVX512_Zen4});
}

Layout::Layout(const Format& format, const Target& target)
    : format(format), lanes(target.natural_vector_size<float>()), panel_rows(streams * lanes),
      is_signed(format.bits == 8 && !has_vnni(target)), code_period(8 / std::gcd(8, format.bits)),
      stored_period(code_period * format.bits / 8),
      bit_fields(fit_codes(format.bits, stored_period)) {}

Weights::Weights(const Layout& layout, std::span<const uint8_t> bytes, int rows, int depth)
    : layout(layout), rows(rows), depth(depth) {
  const Format& format = layout.format;
  check_shape(format, bytes.size(), rows, depth);
  const int height = layout.panel_rows;
  const int panels = (rows - 1) / height + 1;
  const int blocks = depth / format.block_size;
  const int groups = format.groups_in_block();
  const int block_bytes = layout.lanes * format.block_size * format.bits / 8;
  codes = zeros<uint8_t>(blocks * block_bytes, panels, streams);
  // A buffer with no memory would make the call a query for bounds.
  const auto allocate = [&]<typename T>(Buffer<T>& field, int count, bool is_used) {
    field = is_used ? zeros<T>(height, count, panels) : zeros<T>(height, 1, 1);
  };
  allocate(d, blocks, true);
  allocate(m, blocks, format.has_m);
  allocate(group_d, blocks * groups, groups > 1);
  allocate(group_m, blocks * groups, groups > 1 && format.has_m);

  Block block;
  const uint8_t* from = bytes.data();
  for (int row = 0; row < rows; ++row) {
    const int lane = row % height, panel = row / height;
    uint8_t* const to = &codes(lane % layout.lanes * word_size, panel, lane / layout.lanes);
    for (int b = 0; b < blocks; ++b, from += format.block_bytes) {
      format.read(from, block);
      pack_codes(layout, block, to + b * block_bytes);
      d(lane, b, panel) = float16_t::make_from_bits(block.d);
      if (format.has_m) m(lane, b, panel) = float16_t::make_from_bits(block.m);
      for (int g = 0; groups > 1 && g < groups; ++g) {
        group_d(lane, b * groups + g, panel) = block.group_d[g];
        if (format.has_m) group_m(lane, b * groups + g, panel) = block.group_m[g];
      }
    }
  }
}

} // namespace sylvite::quantized
