#include "lowering/serialize_far_gathers.h"

#include "lowering/vectors/widen.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

/// Leaves room to add up the products of several dimensions.
constexpr int64_t largest_safe_product = int64_t{1} << 28;

class FarGatherSearch {
public:
  FarGatherSearch(Builder& builder, const ir::For& loop)
      : widen_(builder, {{loop.variable, static_cast<int>(loop.max.integer()) + 1}}) {
    ir::Visited visited;
    ir::for_each_stmt(loop.body, [&](const Stmt& stmt) {
      if (const auto* let = stmt.as<ir::Let>(); let && varies(let->value)) {
        varying_.push_back(let->symbol);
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

  void inspect(Expr index) {
    bool has_far_product = false;
    ir::walk(index, [&](Expr e) {
      if (e.is(Op::Load) || !varies(e)) return false;
      has_far_product |=
          e.is(Op::Mul) && e.type().is_exact() &&
          (e.facts().min < -largest_safe_product || e.facts().max > largest_safe_product);
      return true;
    });
    has_found_ |= has_far_product &&
                  (varies_unseen(index) || index.has(ir::HasEffect) || !widen_(index).is(Op::Ramp));
  }

  Widener widen_;
  std::vector<const Symbol*> varying_;
  bool has_found_ = false;
};

} // namespace

void serialize_far_gathers(Context& context) {
  if (!context.options.large_buffers) return;
  ir::for_each_stmt(context.module.body, [&](Stmt& stmt) {
    auto* const loop = stmt.as<ir::For>();
    if (!loop || loop->kind != ir::LoopKind::Vectorized) return;
    if (FarGatherSearch(context.builder, *loop).has_found()) loop->kind = ir::LoopKind::Serial;
  });
}

} // namespace sylvite::lowering
