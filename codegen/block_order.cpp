#include "codegen/block_order.h"

#include "codegen/loads/store_runs.h"
#include "codegen/loads/transpose.h"
#include "codegen/operators.h"
#include "codegen/selection.h"
#include "codegen/shuffles.h"
#include "ir/algebra/widening_laws.h"
#include "ir/core/traverse.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Op;
using ir::Type;

constexpr int blocks = 2; ///< In a register.
constexpr size_t most_sources = 4;

/// Some adjacent lanes of a vector. The count is given beside it.
struct Part {
  Expr vector;
  int first;

  bool operator==(const Part&) const = default;
};

/// One for each block of a register.
using Parts = std::vector<Part>;

bool is_data(Type type) {
  return type.is_wrapping() || type.is_floating();
}

/// Whether rules/ proves that padding with zeros gives the wide type, at the narrow one's sign.
bool widens_by_padding(Type from, Type to) {
  using namespace ir::laws;
  const int ratio = to.bits / from.bits;
  const ir::TypeSet proved = ratio == 2   ? pad_to_double
                             : ratio == 4 ? pad_to_fourfold
                                          : pad_to_eightfold;
  return proved.has(to.with_kind(from.kind));
}

bool are_adjacent(const Parts& parts, int count) {
  const auto has_gap = [&](const Part& a, const Part& b) {
    return b != Part{a.vector, a.first + count};
  };
  return std::ranges::adjacent_find(parts, has_gap) == parts.end();
}

/// How a part of a shuffle is made of equally long parts of its operands.
struct Mixture {
  Parts sources;
  std::vector<int> lanes; ///< Counted through the sources. Empty if there are no such parts.

  Mixture(const Part& part, int count) {
    if (!part.vector.is(Op::Shuffle)) return;
    std::vector<int> found;
    for (int lane : std::span(part.vector.shuffled_lanes()).subspan(part.first, count)) {
      const Expr* operand = part.vector.operands().data();
      while (lane >= operand->type().lanes) lane -= operand++->type().lanes;
      if (lane < 0 || operand->type().lanes % count != 0) return;
      const Part source{*operand, lane / count * count};
      const auto index = std::ranges::find(sources, source) - sources.begin();
      if (index == std::ssize(sources)) sources.push_back(source);
      found.push_back(static_cast<int>(index) * count + lane % count);
    }
    if (sources.size() <= most_sources) lanes = std::move(found);
  }

  bool is_copy() const { return !lanes.empty() && lanes == lanes_from(0, std::ssize(lanes)); }
};

class Orderer {
public:
  explicit Orderer(ir::Arena& arena) : arena_(arena) {}

  /// How many moves between blocks have been saved, less those that have been added.
  int gain() const { return gain_; }

  /// The same value, with its lanes in their usual order.
  Expr ordered(Expr e) {
    if (!e.has(ir::ReadsMemory)) return e;
    if (const Expr* known = ordered_.find(e)) return *known;
    const Type type = e.type();
    const bool fills_registers =
        is_data(type) && type.lanes * type.bytes() % (blocks * block_bytes) == 0;
    const Expr result =
        fills_registers && !is_opaque(e) ? by_registers(e) : with_ordered_operands(e);
    if (result.id() > e.id()) arena_.learn(result, e.facts());
    ordered_.set(e, result);
    return result;
  }

private:
  static bool is_opaque(Expr e) {
    return !is_lane_by_lane(e) && !e.is(Op::Shuffle) && !e.is(Op::Reinterpret) &&
           !is_instruction(e);
  }

  Expr with_ordered_operands(Expr e) {
    return map_operands(arena_, e, [&](Expr operand) { return ordered(operand); });
  }

  /// If it interleaves some vectors, that many registers share the blocks that they are made from.
  Expr by_registers(Expr e) {
    const int count = block_bytes / e.type().bytes();
    const int total = e.type().lanes / count / blocks;
    int period = e.is(Op::Shuffle) ? static_cast<int>(e.operands().size()) : 1;
    if (total % period != 0 || Mixture({e, 0}, count).is_copy()) period = 1;
    if (period > 1) gain_ -= total;

    std::vector<Expr> registers;
    std::vector<int> lanes(e.type().lanes);
    for (int at = 0; at < total; ++at) {
      Parts parts;
      for (int block = 0; block < blocks; ++block) {
        const int first = ((at / period * blocks + block) * period + at % period) * count;
        std::iota(&lanes[first], &lanes[first] + count, (at * blocks + block) * count);
        parts.push_back({e, first});
      }
      const Expr joined = join(parts, count);
      registers.push_back(period > 1 ? fenced(arena_, joined) : joined);
    }
    return total == 1 ? registers.front() : shuffle(arena_, registers, std::move(lanes));
  }

  /// The parts, end to end.
  Expr join(Parts parts, int count) {
    std::vector<int64_t> key{count};
    for (Part& part : parts) {
      for (Mixture mixture(part, count); mixture.is_copy(); mixture = {part, count}) {
        part = mixture.sources.front();
      }
      key.insert(key.end(), {part.vector.id(), part.first});
    }
    Expr& result = joined_[key];
    if (result) return result;

    const Expr e = parts.front().vector;
    const bool is_one_vector =
        std::ranges::all_of(parts, [&](const Part& part) { return part.vector == e; });
    const uint32_t old_count = arena_.node_count();
    if (e.is(Op::Shuffle)) {
      result = join_shuffles(parts, count);
    } else if (is_instruction(e)) {
      result = join_instructions(parts, count);
    } else if (is_one_vector) {
      result = join_within(e, parts, count);
    }
    if (!result) result = extract(parts, count);
    if (is_one_vector && result.id() >= old_count) arena_.learn(result, e.facts());
    return result;
  }

  Expr extract(const Parts& parts, int count) {
    if (!are_adjacent(parts, count)) gain_ -= blocks;
    std::vector<Expr> pieces;
    for (const auto& [vector, first] : parts) {
      const Expr whole = with_ordered_operands(vector);
      if (are_adjacent(parts, count) && vector.type().lanes == blocks * count) return whole;
      if (whole.id() > vector.id()) arena_.learn(whole, vector.facts());
      pieces.push_back(shuffle(arena_, {&whole, 1}, lanes_from(first, count)));
    }
    return shuffle(arena_, pieces, lanes_from(0, blocks * count));
  }

  /// Takes from each operand what lies under the parts. Null if that is not a whole count of lanes.
  Expr join_operands(const Parts& parts, int count) {
    const Expr e = parts.front().vector;
    std::vector<Expr> operands;
    for (size_t i = 0; i < e.operands().size(); ++i) {
      const int lanes = e[i].type().lanes;
      if (count * lanes % e.type().lanes != 0) return {};
      Parts below;
      for (const auto& [vector, first] : parts)
        below.push_back({vector[i], first * lanes / e.type().lanes});
      operands.push_back(join(below, count * lanes / e.type().lanes));
    }
    return arena_.intern(e.op(), e.type().with_lanes(blocks * count), operands, e.node().payload);
  }

  /// Each of x86's works block by block.
  Expr join_instructions(const Parts& parts, int count) {
    const Expr e = parts.front().vector;
    const auto is_alike = [&](const Part& part) {
      return is_instruction(part.vector) && part.vector.callee().name == e.callee().name;
    };
    const bool suits = e.type().lanes == blocks * count && count * e.type().bytes() == block_bytes;
    return suits && std::ranges::all_of(parts, is_alike) ? join_operands(parts, count) : Expr{};
  }

  Expr join_shuffles(const Parts& parts, int count) {
    const Type type = parts.front().vector.type();
    const Mixture low(parts[0], count);
    const Mixture high(parts[1], count);
    if (!is_block(type, count) || low.lanes.empty() || high.lanes.empty()) return {};
    // Blocks that are shuffled differently still stay in place, if each can load all that it needs.
    const auto is_load = [](const Part& source) { return source.vector.is(Op::Load); };
    const bool repeats = low.sources == high.sources && std::ranges::all_of(low.sources, is_load);
    if (low.lanes != high.lanes && !repeats) return {};

    std::vector<Expr> registers;
    bool are_in_order = true;
    for (size_t i = 0; i < low.sources.size(); ++i) {
      const Parts source{low.sources[i], high.sources[i]};
      are_in_order = are_in_order && are_adjacent(source, count);
      registers.push_back(join(source, count));
    }
    if (low.lanes != high.lanes || !repeats) gain_ += are_adjacent(parts, count) != are_in_order;
    return shuffle_blocks(registers, low.lanes, high.lanes);
  }

  /// The lanes are counted through one block of each register.
  Expr shuffle_blocks(std::span<const Expr> registers, std::span<const int> low,
                      std::span<const int> high) {
    const auto count = static_cast<int>(low.size());
    std::vector<int> lanes;
    for (const int lane : low) lanes.push_back(lane + lane / count * count);
    for (const int lane : high) lanes.push_back(lane + lane / count * count + count);
    return shuffle(arena_, registers, std::move(lanes));
  }

  static bool is_block(Type type, int count) {
    return is_data(type) && count * type.bytes() == block_bytes;
  }

  Expr join_within(Expr e, Parts parts, int count) {
    if (e.is(Op::Literal) || e.is(Op::Broadcast)) {
      return arena_.intern(e.op(), e.type().with_lanes(blocks * count), e.operands(),
                           e.node().payload);
    }
    if (e.is(Op::Load)) return join_loads(e, parts, count);
    if (is_data(e.type()) && !is_block(e.type(), count)) return {};
    if (e.is(Op::Reinterpret)) return is_data(e[0].type()) ? join_operands(parts, count) : Expr{};
    if (!is_lane_by_lane(e)) return {};

    const Type from = e[0].type();
    if (e.type().is_wrapping() && from.is_wrapping() && from.bits != e.type().bits) {
      if (from.bits > e.type().bits) return narrow(e, parts, count);
      if (const Expr expansion = expansion_of(arena_, e)) {
        for (Part& part : parts) part.vector = expansion;
        return join(parts, count);
      }
      if (const Expr widened = widen(e, parts, count)) return widened;
    }
    return join_operands(parts, count);
  }

  Expr join_loads(Expr e, const Parts& parts, int count) {
    const Expr index = e[0];
    if (!index.is(Op::Ramp) || !index[1].is_integer(1) || count == 1) return {};
    const auto load = [&](int first, int lanes) {
      Expr base = with_ordered_operands(index[0]);
      if (first > 0) base = arena_.make(Op::Add, {base, arena_.literal(base.type(), first)});
      const Expr ramp = arena_.make(Op::Ramp, index.type().with_lanes(lanes), {base, index[1]});
      return arena_.make(Op::Load, e.type().with_lanes(lanes), {ramp}, e.node().payload);
    };
    if (are_adjacent(parts, count)) return load(parts.front().first, blocks * count);
    gain_ -= parts[0] != parts[1];
    std::vector<Expr> pieces;
    for (const Part& part : parts) pieces.push_back(load(part.first, count));
    return fenced(arena_, shuffle(arena_, pieces, lanes_from(0, blocks * count)));
  }

  /// A pack instruction fills each block from that block of its operands. LLVM follows it with a
  /// shuffle that puts the lanes in order, which the one here undoes.
  Expr narrow(Expr e, const Parts& parts, int count) {
    const int share = block_bytes / e[0].type().bytes();
    std::vector<Expr> registers;
    for (int at = 0; at < count; at += share) {
      Parts below;
      for (const Part& part : parts) below.push_back({e[0], part.first + at});
      registers.push_back(join(below, share));
    }
    ++gain_;
    const Expr wide = shuffle(arena_, registers, lanes_from(0, blocks * count));
    arena_.learn(wide, e[0].facts());
    const Expr packed = arena_.make(e.op(), e.type().with_lanes(blocks * count), {wide});
    std::vector<int> lanes;
    for (int lane = 0; lane < blocks * count; ++lane) {
      lanes.push_back((lane % count / share * blocks + lane / count) * share + lane % share);
    }
    return shuffle(arena_, {&packed, 1}, std::move(lanes));
  }

  /// Applies a law of rules/widening_laws.rules to each block.
  Expr widen(Expr e, const Parts& parts, int count) {
    const Type from = e[0].type();
    const int ratio = e.type().bits / from.bits;
    const int block = count * ratio;
    const int offset = parts.front().first % block;
    if (from.lanes % block != 0 || !widens_by_padding(from, e.type())) return {};
    Parts below;
    for (const Part& part : parts) {
      if (part.first % block != offset) return {};
      below.push_back({e[0], part.first - offset});
    }
    gain_ += !e[0].is(Op::Load);
    const Expr source = join(below, block);
    const int place = from.is_signed_integer() ? ratio - 1 : 0;
    std::vector<int> lanes;
    for (int lane = 0; lane < block; ++lane) {
      lanes.push_back((lane % ratio == place ? 0 : block) + offset + lane / ratio);
    }
    const Expr padded =
        shuffle_blocks(std::array{source, arena_.literal(source.type(), 0)}, lanes, lanes);
    const Type type = e.type().with_lanes(blocks * count);
    Expr wide = arena_.make(Op::Reinterpret, type.with_kind(from.kind), {padded});
    if (place > 0)
      wide = arena_.make(Op::Shr, {wide, arena_.literal(wide.type(), place * from.bits)});
    return wide.type() == type ? wide : arena_.make(Op::Reinterpret, type, {wide});
  }

  ir::Arena& arena_;
  int gain_ = 0;
  ir::ExprMap<Expr> ordered_;
  std::map<std::vector<int64_t>, Expr> joined_;
};

} // namespace

void order_by_blocks(ir::Arena& arena, ir::Block& body) {
  for_each_store_run(body, [&](std::span<ir::Stmt> stores) {
    Orderer orderer(arena);
    std::vector<Expr> values;
    for (const ir::Stmt& store : stores)
      values.push_back(orderer.ordered(store.as<ir::Store>()->value));
    if (orderer.gain() <= 0) return;
    for (size_t i = 0; i < stores.size(); ++i) stores[i].as<ir::Store>()->value = values[i];
  });
}

} // namespace sylvite::codegen
