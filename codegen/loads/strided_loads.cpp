#include "codegen/loads/strided_loads.h"

#include "codegen/loads/rewrites.h"
#include "codegen/loads/store_runs.h"
#include "ir/core/traverse.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Integer;
using ir::Op;

constexpr int widest_stride = 8;

/// A load of `ramp(stem + offset, stride, lanes)`.
struct StridedLoad {
  Expr load;
  Expr stem;
  Integer offset;
  int stride;

  /// The same for loads that differ only in their offsets.
  auto family() const {
    const ir::Type type = load.type();
    return std::tuple(load.symbol()->id, stem.id(), stride, type.bits, type.lanes);
  }
};

class Sharer {
public:
  Sharer(ir::Arena& arena, std::span<ir::Stmt> stores) : arena_(arena), stores_(stores) {}

  void run() {
    ir::Visited visited;
    for (const ir::Stmt& store : stores_) {
      for_each_expr(store, [&](Expr e) { collect(e, visited); });
    }
    if (reaches_.empty()) return;
    for (ir::Stmt& store : stores_) for_each_expr(store, [&](Expr& e) { e = rewrite(e); });
  }

private:
  /// The least and the greatest offset of a family.
  struct Reach {
    Integer least;
    Integer greatest;
  };

  std::optional<StridedLoad> as_strided(Expr e) const {
    if (!e.is(Op::Load) || !e[0].is(Op::Ramp) || !e[0][1].is(Op::Literal)) return std::nullopt;
    const Integer step = e[0][1].integer();
    if (step < 2 || step > widest_stride || step * e.type().lanes > ir::Type::max_lanes) {
      return std::nullopt;
    }
    const Expr base = e[0][0];
    const auto stride = static_cast<int>(step);
    if (base.is(Op::Literal)) return {{e, arena_.literal(base.type(), 0), base.integer(), stride}};
    if (base.is(Op::Add) && base[1].is(Op::Literal))
      return {{e, base[0], base[1].integer(), stride}};
    return {{e, base, 0, stride}};
  }

  /// A load in an arm of a lazy conditional may not happen, so it vouches for no memory.
  void collect(Expr root, ir::Visited& visited) {
    walk(root, visited, [&](Expr e) {
      if (const std::optional<StridedLoad> strided = as_strided(e)) {
        const Integer offset = strided->offset;
        Reach& reach = reaches_.try_emplace(strided->family(), Reach{offset, offset}).first->second;
        reach = {std::min(reach.least, offset), std::max(reach.greatest, offset)};
      }
      return e.has(ir::ReadsMemory) && !e.is(Op::If);
    });
  }

  Expr rewrite(Expr e) {
    if (!e.has(ir::ReadsMemory) || e.is(Op::If)) return e;
    return rewritten_.of(arena_, e, [&] {
      const std::optional<StridedLoad> strided = as_strided(e);
      return strided ? share(*strided)
                     : map_operands(arena_, e, [&](Expr x) { return rewrite(x); });
    });
  }

  Expr share(const StridedLoad& strided) const {
    const auto& [load, stem, offset, stride] = strided;
    const auto [least, greatest] = reaches_.at(strided.family());
    const Integer last_start = greatest - stride + 1;
    if (last_start < least) return load;
    const Integer start = std::min(offset - (offset - least) % stride, last_start);

    const int count = load.type().lanes * stride;
    const Expr base = arena_.make(Op::Add, {stem, arena_.literal(stem.type(), start)});
    const Expr index = arena_.make(Op::Ramp, base.type().with_lanes(count),
                                   {base, arena_.literal(base.type(), 1)});
    const Expr dense =
        arena_.make(Op::Load, load.type().with_lanes(count), {index}, load.node().payload);
    std::vector<int> lanes;
    for (auto at = static_cast<int>(offset - start); at < count; at += stride) lanes.push_back(at);
    return arena_.make(Op::Shuffle, load.type(), {dense}, arena_.lanes_payload(std::move(lanes)));
  }

  ir::Arena& arena_;
  std::span<ir::Stmt> stores_;
  std::map<decltype(StridedLoad{}.family()), Reach> reaches_;
  Rewrites rewritten_;
};

} // namespace

void share_strided_loads(ir::Arena& arena, ir::Block& block) {
  for_each_store_run(block, [&](std::span<ir::Stmt> stores) { Sharer(arena, stores).run(); });
}

} // namespace sylvite::codegen
