#include "codegen/loads/byte_tables.h"

#include "codegen/loads/rewrites.h"
#include "codegen/loads/transpose.h"
#include "codegen/shuffles.h"
#include "ir/core/traverse.h"

#include <algorithm>
#include <unordered_map>

namespace sylvite::codegen {
namespace {

using namespace ir::types;
using ir::Expr;
using ir::Op;

constexpr int most_entries = 256;

/// An instruction that picks, for each lane, one byte of so many blocks.
struct Lookup {
  const ir::Callee* callee;
  int lanes;
  int blocks;
};

/// The widest comes first.
std::vector<Lookup> lookups_of(ir::Arena& arena, const Target& target) {
  std::vector<Lookup> lookups;
  const auto offer = [&](const char* name, int lanes, int blocks) {
    lookups.push_back({arena.declare({name, ir::Callee::Linkage::Instruction}), lanes, blocks});
  };
  if (target.arch == Target::ARM) {
    offer("llvm.aarch64.neon.tbl4.v16i8", 16, 4);
    return lookups;
  }
  if (target.has_feature(Target::AVX512_Skylake)) offer("llvm.x86.avx512.pshuf.b.512", 64, 1);
  if (target.has_feature(Target::AVX2)) offer("llvm.x86.avx2.pshuf.b", 32, 1);
  if (target.has_feature(Target::SSE41)) offer("llvm.x86.ssse3.pshuf.b.128", 16, 1);
  return lookups;
}

/// The entries that one gather can reach.
struct Table {
  ir::Arena& arena;
  const Lookup& lookup;
  Expr gather;

  int64_t first() const { return gather[0].facts().min; }
  int size() const { return static_cast<int>(gather[0].facts().max - first() + 1); }

  /// Repeated across a vector. Nothing is read past the last entry.
  Expr block(int start) const {
    start = std::min(start, size() - 1);
    const int count = std::min(block_bytes, size() - start);
    Expr index = arena.literal(exact, first() + start);
    if (count > 1)
      index = arena.make(Op::Ramp, exact.with_lanes(count), {index, arena.literal(exact, 1)});
    const Expr bytes =
        arena.make(Op::Load, gather.type().with_lanes(count), {index}, gather.node().payload);
    std::vector<int> lanes = lanes_from(0, lookup.lanes);
    for (int& lane : lanes) lane = std::min(lane % block_bytes, count - 1);
    return shuffle(arena, {&bytes, 1}, std::move(lanes));
  }

  /// The high bits of a place choose between the halves of `span` entries.
  Expr search(Expr places, int start, int span) const {
    const auto bits = [&](int mask) {
      return arena.make(Op::BitAnd, {places, arena.literal(places.type(), mask)});
    };
    if (span > lookup.blocks * block_bytes) {
      const int half = span / 2;
      const Expr low = search(places, start, half);
      if (start + half >= size()) return low;
      const Expr is_low = arena.make(Op::Eq, {bits(half), arena.literal(places.type(), 0)});
      return arena.make(Op::Select, {is_low, low, search(places, start + half, half)});
    }
    std::vector<Expr> operands;
    for (int at = start; at < start + span; at += block_bytes) operands.push_back(block(at));
    operands.push_back(bits(span - 1));
    return arena.intern(Op::Call, operands[0].type(), operands, ir::payload_of(lookup.callee));
  }

  Expr look_up() const {
    const int count = gather.type().lanes;
    const Expr offsets = arena.make(Op::Sub, {gather[0], arena.literal(gather[0].type(), first())});
    const Expr places = arena.make(Op::Cast, u8.with_lanes(count), {offsets});
    std::vector<Expr> slices;
    for (int at = 0; at < count; at += lookup.lanes) {
      slices.push_back(
          search(shuffle(arena, {&places, 1}, lanes_from(at, lookup.lanes)), 0, most_entries));
    }
    return shuffle(arena, slices, lanes_from(0, count));
  }
};

class Finder {
public:
  Finder(ir::Arena& arena, const Target& target)
      : arena_(arena), lookups_(lookups_of(arena, target)) {}

  void visit(ir::Stmt& stmt) {
    if (const auto* allocation = stmt.as<ir::Allocate>()) note(*allocation);
    auto* const store = stmt.as<ir::Store>();
    if (store != nullptr && !store->atomic && !sizes_.empty()) store->value = rewrite(store->value);
  }

private:
  void note(const ir::Allocate& allocation) {
    const ir::Type type = allocation.buffer->type;
    if (!type.is_wrapping() || type.bits != 8) return;
    ir::Integer size = 1;
    for (const Expr extent : allocation.extents) {
      if (!extent.is(Op::Literal) || !i32.can_store(size *= extent.integer())) return;
    }
    sizes_[allocation.buffer] = static_cast<int64_t>(size);
  }

  bool reads_table(Expr e) const {
    if (!e.is(Op::Load) || !sizes_.contains(e.symbol()) || e.type().bits != 8) return false;
    const ir::Facts& reach = e[0].facts();
    return e[0].has(ir::ReadsMemory) && !e[0].is(Op::Ramp) && reach.min >= 0 &&
           reach.max < sizes_.at(e.symbol()) && reach.max - reach.min < most_entries;
  }

  Expr rewrite(Expr e) {
    if (!e.has(ir::ReadsMemory)) return e;
    return rewritten_.of(arena_, e, [&] {
      const Expr plain = map_operands(arena_, e, [&](Expr x) { return rewrite(x); });
      const auto suits = [&](const Lookup& lookup) { return e.type().lanes % lookup.lanes == 0; };
      const auto lookup = std::ranges::find_if(lookups_, suits);
      return lookup != lookups_.end() && reads_table(e) ? Table{arena_, *lookup, plain}.look_up()
                                                        : plain;
    });
  }

  ir::Arena& arena_;
  std::vector<Lookup> lookups_;
  std::unordered_map<const ir::Symbol*, int64_t> sizes_; ///< Of the allocations of bytes.
  Rewrites rewritten_;
};

} // namespace

void shuffle_byte_tables(ir::Arena& arena, ir::Block& body, const Target& target) {
  Finder finder(arena, target);
  for_each_stmt(body, [&](ir::Stmt& stmt) { finder.visit(stmt); });
}

} // namespace sylvite::codegen
