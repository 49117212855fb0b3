// Remembers which lift or select rule made each node, on its way through the back end.
#pragma once

#include "ir/algebra/rule_monitor.h"
#include "ir/core/stmt.h"
#include "ir/core/traverse.h"

#include <utility>
#include <vector>

namespace sylvite::codegen {

/// Usually one. Where a pass has remade the results of several rules, it is one of those.
using Rules = std::vector<const ir::RuleInfo*>;

class RuleTrail {
public:
  /// For the Builder that selects instructions. It also does what the environment asks for.
  ir::RuleMonitor monitor();

  /// Runs a matcher. While it lasts, `made` credits the rule that it has fired.
  ir::Expr match(const auto& matcher) {
    const ir::RuleInfo* const outer = std::exchange(firing_, nullptr);
    const ir::Expr result = matcher();
    firing_ = outer;
    return result;
  }
  void made(ir::Expr e);

  /// Credits the parts of `replacement` above the operands of `e` as `e` is credited.
  void expand(ir::Expr e, ir::Expr replacement);
  /// Credits a node like `e`, with other operands, as `e` is credited.
  void copy(ir::Expr e, ir::Expr other);
  /// Finds again the instructions that later passes have remade, among those of each statement.
  void follow(const ir::Block& selected, const ir::Block& remade);

  /// Null for a node that no rule made.
  const Rules* rules_of(ir::Expr e) const { return rules_.find(e); }

private:
  const ir::RuleInfo* firing_ = nullptr;
  ir::ExprMap<Rules> rules_;
};

/// Every statement at any depth, parents first. The back end changes expressions and never
/// statements, so a place in this list means the same before and after it.
std::vector<const ir::Stmt*> statements_of(const ir::Block& block);

/// Calls `enter` once on each node of the statement itself. It returns whether to go below.
void walk_nodes(const ir::Stmt& stmt, const auto& enter) {
  ir::Visited visited;
  for_each_expr(stmt, [&](ir::Expr root) { walk(root, visited, enter); });
}

} // namespace sylvite::codegen
