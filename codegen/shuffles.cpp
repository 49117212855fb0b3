#include "codegen/shuffles.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Op;
using Lanes = std::vector<int>;

/// Where the lanes of a shuffle come from. A negative lane stays undefined.
Lanes sources(Expr shuffle, Lanes lanes) {
  for (int& lane : lanes) lane = lane < 0 ? lane : shuffle.shuffled_lanes()[lane];
  return lanes;
}

/// Picks lanes at the leaves and not at the root, so that equal lanes give equal nodes.
class LanePicker {
public:
  explicit LanePicker(ir::Arena& arena) : arena_(arena) {}

  Expr operator()(Expr e, const Lanes& lanes) {
    Expr& picked = picked_[{e.id(), lanes}];
    if (picked) return picked;
    const uint32_t old_count = arena_.node_count();
    picked = pick(e, lanes);
    if (picked.id() >= old_count) arena_.learn(picked, e.facts());
    return picked;
  }

private:
  Expr pick(Expr e, const Lanes& lanes) {
    const ir::Type type = e.type().with_lanes(static_cast<int>(lanes.size()));
    if (e.is(Op::Literal) || e.is(Op::Broadcast)) {
      return arena_.intern(e.op(), type, e.operands(), e.node().payload);
    }
    if (e.is(Op::Shuffle)) {
      if (e.operands().size() == 1 && e[0].type().is_vector())
        return (*this)(e[0], sources(e, lanes));
      return arena_.intern(Op::Shuffle, type, e.operands(),
                           arena_.lanes_payload(sources(e, lanes)));
    }
    if (is_lane_by_lane(e)) {
      std::vector<Expr> operands;
      for (const Expr operand : e.operands()) operands.push_back((*this)(operand, lanes));
      return arena_.intern(e.op(), type, operands);
    }
    if (lanes == lanes_from(0, e.type().lanes)) return e;
    return arena_.make(Op::Shuffle, type, {e}, arena_.lanes_payload(lanes));
  }

  ir::Arena& arena_;
  std::map<std::pair<uint32_t, Lanes>, Expr> picked_;
};

} // namespace

Lanes lanes_from(int first, int count) {
  Lanes lanes(count);
  std::iota(lanes.begin(), lanes.end(), first);
  return lanes;
}

bool is_lane_by_lane(Expr e) {
  const ir::Category category = info(e.op()).category;
  const auto has_its_lanes = [&](Expr x) { return x.type().lanes == e.type().lanes; };
  return (category == ir::Category::Primitive || category == ir::Category::Derived) &&
         std::ranges::all_of(e.operands(), has_its_lanes);
}

Expr merge_shuffles(ir::Arena& arena, Expr e) {
  while (e.is(Op::Shuffle) && e.operands().size() == 1 && e[0].is(Op::Shuffle)) {
    e = arena.intern(Op::Shuffle, e.type(), e[0].operands(),
                     arena.lanes_payload(sources(e[0], e.shuffled_lanes())));
  }
  return e;
}

Expr unshuffle(ir::Arena& arena, Expr e, std::span<const int> lanes) {
  const int count = e.type().lanes;
  const auto size = static_cast<int>(lanes.size());
  if (count % size != 0) return {};

  Lanes first_use(std::ranges::max(lanes) + 1);
  for (int at = size; at-- > 0;) first_use[lanes[at]] = at;
  Lanes distinct;
  Lanes repeated;
  for (int slice = 0; slice < count; slice += size) {
    for (const int at : first_use) distinct.push_back(slice + at);
    for (const int lane : lanes) repeated.push_back(slice + first_use[lane]);
  }
  LanePicker pick(arena);
  return pick(e, repeated) == pick(e, lanes_from(0, count)) ? pick(e, distinct) : Expr{};
}

Expr shuffle_slices(ir::Arena& arena, ir::Type type, std::span<const Expr> operands,
                    std::span<const int> lanes) {
  if (type.lanes % lanes.size() != 0) return {};
  const auto slices = static_cast<int>(type.lanes / lanes.size());
  Lanes all;
  for (int slice = 0; slice < slices; ++slice) {
    Lanes of_slice;
    for (int first = 0; const Expr operand : operands) {
      const int size = operand.type().lanes / slices;
      for (int at = 0; at < size; ++at) of_slice.push_back(first + slice * size + at);
      first += operand.type().lanes;
    }
    for (const int lane : lanes) all.push_back(lane < 0 ? lane : of_slice[lane]);
  }
  return arena.intern(Op::Shuffle, type, operands, arena.lanes_payload(std::move(all)));
}

} // namespace sylvite::codegen
