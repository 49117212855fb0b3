#include "lowering/passes.h"
#include "lowering/provenance.h"
#include "lowering/vectors/widen.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

/// Leaves room to add up the products of several dimensions.
constexpr int64_t largest_safe_product = int64_t{1} << 28;

constexpr Obstacle may_be_far_apart{
    "under `large_buffers`, its lanes may be too far apart for 32-bit offsets",
    "vectorize along the dimension whose elements are adjacent"};

bool has_vectorized_loop(const Block& block) {
  bool found = false;
  ir::for_each_stmt(block, [&](const Stmt& stmt) {
    const auto* loop = stmt.as<ir::For>();
    found |= loop && loop->kind == ir::LoopKind::Vectorized;
  });
  return found;
}

bool has_mask(const Block& block) {
  bool found = false;
  ir::Visited visited;
  ir::for_each_stmt(block, [&](const Stmt& stmt) {
    const auto* branch = stmt.as<ir::If>();
    const auto* store = stmt.as<ir::Store>();
    found |= (branch && branch->prefers_masks) || (store && store->mask);
    ir::for_each_expr(stmt, [&](Expr root) {
      ir::walk(root, visited, [&](Expr e) { return !(found |= e.is(Op::If)); });
    });
  });
  return found;
}

/// Evenly spaced lanes are addressed by scalars, which have 64 bits. So are the rows of vectorized
/// loops within each other, unless a mask or a load keeps them from being taken apart.
class FarGatherSearch {
public:
  FarGatherSearch(Builder& builder, const ir::For& loop)
      : widen_(builder, {{loop.variable, static_cast<int>(loop.max.integer()) + 1}}),
        is_nest_(has_vectorized_loop(loop.body)), is_masked_(is_nest_ && has_mask(loop.body)) {
    ir::Visited visited;
    ir::for_each_stmt(loop.body, [&](const Stmt& stmt) {
      if (const auto* let = stmt.as<ir::Let>(); let && varies(let->value)) {
        varying_.push_back(let->symbol);
      }
      if (const auto* inner = stmt.as<ir::For>();
          inner && inner->kind == ir::LoopKind::Vectorized) {
        inner_.push_back(inner->variable);
      }
      if (const auto* store = stmt.as<ir::Store>()) inspect(store->indices.front());
      ir::for_each_expr(stmt, [&](Expr root) {
        ir::walk(root, visited, [&](Expr e) {
          if (e.is(Op::Load)) inspect(e[0]);
          return e.has(ir::ReadsMemory);
        });
      });
    });
  }

  bool has_found() const { return has_found_; }

private:
  /// Whether it may differ from lane to lane through a name, or through storage that each lane has.
  bool varies_unseen(Expr e) const {
    return e.has(ir::ReadsMutableMemory) ||
           std::ranges::any_of(varying_, [&](const Symbol* name) { return ir::uses(e, name); });
  }
  bool varies(Expr e) { return widen_.varies(e) || varies_unseen(e); }
  bool varies_inside(Expr e) const {
    return std::ranges::any_of(inner_, [&](const Symbol* inner) { return ir::uses(e, inner); });
  }

  void inspect(Expr index) {
    const bool stays_whole = is_masked_ || (is_nest_ && !is_about_coordinates(index));
    bool has_far_product = false;
    ir::walk(index, [&](Expr e) {
      if (e.is(Op::Load) || !(varies(e) || (stays_whole && varies_inside(e)))) return false;
      has_far_product |=
          e.is(Op::Mul) && e.type().is_exact() &&
          (e.facts().min < -largest_safe_product || e.facts().max > largest_safe_product);
      return true;
    });
    has_found_ |= has_far_product && (stays_whole || varies_unseen(index) ||
                                      index.has(ir::HasEffect) || !widen_(index).is(Op::Ramp));
  }

  Widener widen_;
  bool is_nest_;
  bool is_masked_;
  std::vector<const Symbol*> varying_;
  std::vector<const Symbol*> inner_; ///< The variables of the vectorized loops inside.
  bool has_found_ = false;
};

} // namespace

void serialize_far_gathers(Context& context) {
  if (!context.options.large_buffers) return;
  ir::for_each_stmt(context.module.body, [&](Stmt& stmt) {
    auto* const loop = stmt.as<ir::For>();
    if (!loop || loop->kind != ir::LoopKind::Vectorized) return;
    if (!FarGatherSearch(context.builder, *loop).has_found()) return;
    loop->kind = ir::LoopKind::Serial;
    context.module.provenance->leave_unvectorized(loop->origin, may_be_far_apart);
  });
}

} // namespace sylvite::lowering
