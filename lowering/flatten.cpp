#include "ir/core/traverse.h"
#include "lowering/passes.h"
#include "lowering/plan/plan.h"
#include "lowering/stages/parameters.h"

#include <unordered_map>

namespace sylvite::lowering {
namespace {

class Flattener {
public:
  explicit Flattener(Context& context) : builder_(context.builder) {
    for (const Storage& storage : context.plan->storages) {
      Layout layout = storage.layout;
      for (Axis& axis : layout.shape) axis.stride = flatten(axis.stride);
      for (const Symbol* buffer : storage.buffers) layouts_[buffer] = layout;
    }
    for (const ExternalBuffer& buffer : context.parameters->buffers()) {
      layouts_[buffer.host] = {buffer.shape};
    }
  }

  void flatten(Stmt& stmt) {
    ir::for_each_expr(stmt, [&](Expr& e) { e = flatten(e); });
    auto* const store = stmt.as<ir::Store>();
    if (const auto layout = layouts_.find(store ? store->buffer : nullptr);
        layout != layouts_.end()) {
      store->indices = {index_of(builder_, layout->second, store->indices)};
    }
  }

private:
  Expr flatten(Expr e) {
    if (e.operands().empty() && !e.is(Op::Load)) return e;
    if (const Expr* known = memo_.find(e)) return *known;
    const Expr result = flatten_node(e);
    memo_.set(e, result);
    return result;
  }

  Expr flatten_node(Expr e) {
    if (e.is(Op::PromiseClamped)) return flatten(e[0]);
    const auto layout = layouts_.find(e.is(Op::Load) ? e.symbol() : nullptr);
    if (layout == layouts_.end()) {
      return ir::map_operands(builder_, e, [&](Expr operand) { return flatten(operand); });
    }
    std::vector<Expr> coordinates;
    for (const Expr coordinate : e.operands()) coordinates.push_back(flatten(coordinate));
    return builder_.make(Op::Load, e.type(), {index_of(builder_, layout->second, coordinates)},
                         ir::payload_of(e.symbol()));
  }

  Builder& builder_;
  std::unordered_map<const Symbol*, Layout> layouts_;
  ir::ExprMap<Expr> memo_;
};

} // namespace

void flatten(Context& context) {
  Flattener flattener(context);
  ir::for_each_stmt(context.module.body, [&](Stmt& stmt) { flattener.flatten(stmt); });
}

} // namespace sylvite::lowering
