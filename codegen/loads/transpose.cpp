#include "codegen/loads/transpose.h"

#include "codegen/shuffles.h"

#include <array>
#include <numeric>

namespace sylvite::codegen {
namespace {

using namespace ir::types;
using ir::Expr;
using ir::Op;

/// Short pieces are joined as scalars, which can be loaded straight into their lanes.
Expr join(ir::Arena& arena, std::vector<Expr> pieces) {
  const ir::Type piece = pieces.front().type();
  const ir::Type whole = piece.with_lanes(piece.lanes * static_cast<int>(pieces.size()));
  const int bits = piece.bits * piece.lanes;
  const bool as_scalars = piece.is_vector() && bits <= 64;
  if (as_scalars) {
    const ir::Type word = bits == 64 ? f64 : u8.with_bits(bits);
    for (Expr& each : pieces) each = arena.make(Op::Reinterpret, word, {each});
  }
  const int count = as_scalars ? static_cast<int>(pieces.size()) : int{whole.lanes};
  const Expr joined = shuffle(arena, pieces, lanes_from(0, count));
  return as_scalars ? arena.make(Op::Reinterpret, whole, {joined}) : joined;
}

/// Shuffles each block of `a` with the same block of `b`. `source(i)` counts through the two.
Expr shuffle_blocks(ir::Arena& arena, Expr a, Expr b, auto source) {
  const int count = a.type().lanes;
  const int block = block_lanes(a.type());
  std::vector<int> lanes;
  for (int lane = 0; lane < count; ++lane) {
    const int from = source(lane % block);
    lanes.push_back(from / block * count + lane / block * block + from % block);
  }
  return shuffle(arena, std::array{a, b}, std::move(lanes));
}

// Within one block, number the elements through all the rows. A transposition rotates the bits of
// those numbers. Each of these two rotates them by one place, in opposite directions.

std::vector<Expr> unzip(ir::Arena& arena, const std::vector<Expr>& rows) {
  std::vector<Expr> result;
  for (const int odd : {0, 1}) {
    for (size_t row = 0; row < rows.size(); row += 2) {
      result.push_back(
          shuffle_blocks(arena, rows[row], rows[row + 1], [&](int at) { return 2 * at + odd; }));
    }
  }
  return result;
}

std::vector<Expr> zip(ir::Arena& arena, const std::vector<Expr>& rows) {
  const int block = block_lanes(rows.front().type());
  const size_t half = rows.size() / 2;
  std::vector<Expr> result;
  for (size_t row = 0; row < half; ++row) {
    for (const int first : {0, block / 2}) {
      result.push_back(shuffle_blocks(arena, rows[row], rows[half + row],
                                      [&](int at) { return at % 2 * block + first + at / 2; }));
    }
  }
  return result;
}

} // namespace

Expr shuffle(ir::Arena& arena, std::span<const Expr> vectors, std::vector<int> lanes) {
  const ir::Type type = vectors.front().type().with_lanes(static_cast<int>(lanes.size()));
  return arena.intern(Op::Shuffle, type, vectors, arena.lanes_payload(std::move(lanes)));
}

Expr fenced(ir::Arena& arena, Expr e) {
  const int bits = e.type().bits * e.type().lanes;
  if (bits % (8 * block_bytes) != 0) return e;
  const ir::Type floats = f32.with_lanes(bits / f32.bits);
  const ir::Callee* fence =
      arena.declare({"llvm.arithmetic.fence.v" + std::to_string(floats.lanes) + "f32",
                     ir::Callee::Linkage::Instruction});
  const Expr result = arena.make(Op::Call, floats, {arena.make(Op::Reinterpret, floats, {e})},
                                 ir::payload_of(fence));
  return arena.make(Op::Reinterpret, e.type(), {result});
}

int block_lanes(ir::Type type) {
  return std::gcd(static_cast<int>(type.lanes), block_bytes / type.bytes());
}

std::vector<Expr> transpose(ir::Arena& arena, std::span<const Expr> pieces) {
  const int size = pieces.front().type().lanes;
  const ir::Type type = pieces.front().type().with_lanes(static_cast<int>(pieces.size()));
  const int block = block_lanes(type);

  std::vector<std::vector<Expr>> parts(size);
  for (int at = 0; at < type.lanes; ++at) parts[at % block * size / block].push_back(pieces[at]);
  std::vector<Expr> rows;
  for (std::vector<Expr>& part : parts) rows.push_back(join(arena, std::move(part)));

  // On x86, unzipping narrow lanes takes three instructions, and zipping them one.
  const bool zips = size > 2 && type.bits < 32;
  for (int done = 1; done < (zips ? block : size); done *= 2) {
    for (Expr& row : rows) row = fenced(arena, row);
    rows = zips ? zip(arena, rows) : unzip(arena, rows);
  }
  return rows;
}

} // namespace sylvite::codegen
