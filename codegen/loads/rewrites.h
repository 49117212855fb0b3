// The memo of a pass that gives nodes other forms with the same values.
#pragma once

#include "ir/core/arena.h"
#include "ir/core/traverse.h"

namespace sylvite::codegen {

class Rewrites {
public:
  /// Calls `make` once for each node. What it returns keeps the facts known of that node.
  ir::Expr of(ir::Arena& arena, ir::Expr e, const auto& make) {
    if (const ir::Expr* known = results_.find(e)) return *known;
    const ir::Expr result = make();
    if (result != e) arena.learn(result, e.facts());
    results_.set(e, result);
    return result;
  }

private:
  ir::ExprMap<ir::Expr> results_;
};

} // namespace sylvite::codegen
